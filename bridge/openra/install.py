"""Where the parts of an OpenRA are."""

import re
import zipfile
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from seeds.problems import InputError


@dataclass(frozen=True)
class MapFile:
    path: Path
    spawns: int
    conquest: bool


@dataclass(frozen=True)
class Install:
    root: Path
    """Holds `mods`."""
    assemblies: Path

    @classmethod
    def at(cls, folder: Path) -> "Install":
        root = folder.expanduser().resolve()
        if not (root / "bin" / "OpenRA.Game.dll").is_file() or not (root / "mods" / "ra" / "mod.yaml").is_file():
            raise InputError(f"{folder} is not a built OpenRA: it needs bin/OpenRA.Game.dll and mods/ra/mod.yaml.")
        return cls(root, root / "bin")

    @cached_property
    def maps(self) -> dict[str, MapFile]:
        """The maps that have spawn points, by file name without the ending."""
        found = {}
        for path in sorted((self.root / "mods" / "ra" / "maps").iterdir()):
            package = zipfile.Path(path) if path.suffix == ".oramap" else path
            if not (package / "map.yaml").is_file():
                continue
            text = (package / "map.yaml").read_text(encoding="utf-8")
            spawns = min(text.count(": mpspawn"), text.count("Playable: True"))
            if spawns > 1:
                found[path.stem] = MapFile(path, spawns, bool(re.search(r"^Categories:.*Conquest", text, re.M)))
        return found
