"""Reads the data in `seeds/`."""

import tomllib
from pathlib import Path
from typing import Any

import seeds

FOLDER = Path(seeds.__file__).parent


def bundled(name: str) -> dict[str, Any]:
    """The bundled TOML file of this name, such as `tactical` or `doctrines/rush`."""
    return tomllib.loads((FOLDER / f"{name}.toml").read_text(encoding="utf-8"))
