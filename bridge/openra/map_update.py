"""Copies of maps from earlier releases, rewritten by the engine's own updater."""

import shutil
import tempfile
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from bridge.openra.host import OpenRA
from bridge.openra.map_files import MapFile
from groundwork.problems import InputError


@dataclass(frozen=True)
class UpdatedMap:
    path: Path
    since: str
    """The release that it was taken to be from; empty if it needed no updater."""
    notes: list[str]
    """What was left out, and what the updater could not do by itself."""


def update_map(engine: OpenRA, file: MapFile, folder: Path) -> UpdatedMap:
    """Write a copy that loads into `folder`. A map does not name its release, so the latest is tried first."""
    target = folder / file.path.name
    if target.exists():
        raise InputError(f"{target} exists, and is left as it is.")
    for releases in count():
        with tempfile.TemporaryDirectory(prefix="stavka-") as scratch:
            copy = Path(scratch, file.path.name)
            if file.path.is_dir():
                shutil.copytree(file.path, copy, copy_function=shutil.copyfile)
            else:
                shutil.copyfile(file.path, copy)
            answer = engine.inquire({"update_map": copy, "releases": releases})
            if not answer["fault"]:
                folder.mkdir(parents=True, exist_ok=True)
                shutil.move(copy, target)
                return UpdatedMap(target, answer["since"], answer["notes"])
        if answer["oldest"]:
            break
    fault = answer["fault"].replace(str(copy), copy.name)
    raise InputError(f"{file.name} cannot be updated, even from {answer['since']}. {fault}")
