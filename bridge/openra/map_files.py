"""Reads a map's basic facts without the engine."""

import hashlib
import re
import zipfile
import zlib
from dataclasses import dataclass
from pathlib import Path

from groundwork.problems import InputError

ENDING = ".oramap"


@dataclass(frozen=True)
class MapFile:
    path: Path
    spawns: int
    conquest: bool
    title: str = ""

    @classmethod
    def read(cls, path: Path) -> "MapFile":
        """An `.oramap`, or a folder with a `map.yaml`."""
        try:
            if path.is_dir():
                yaml = (path / "map.yaml").read_bytes()
            else:
                with zipfile.ZipFile(path) as package:
                    yaml = package.read("map.yaml")
        except PermissionError:
            raise InputError(f"The map {path} cannot be read: permission denied.") from None
        except (OSError, KeyError, zipfile.BadZipFile, zlib.error, NotImplementedError, RuntimeError):
            raise InputError(f"{path} is not a map: that is an {ENDING} file, or a folder, with a map.yaml.") from None
        text = yaml.decode(errors="replace")
        title = re.search(r"^Title:(.*)", text, re.M)
        return cls(
            path,
            min(text.count(": mpspawn"), text.count("Playable: True")),
            bool(re.search(r"^Categories:.*Conquest", text, re.M)),
            title[1].strip() if title else "",
        )

    @property
    def name(self) -> str:
        return self.path.name if self.path.is_dir() else self.path.stem

    def digest(self) -> str:
        """A hash of the map's contents, so that an edited map counts as a different one."""
        files = sorted(filter(Path.is_file, self.path.rglob("*"))) if self.path.is_dir() else [self.path]
        return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()[:16]


def existing(written: str) -> Path | None:
    """The file or folder that this names, if there is one."""
    try:
        return Path(written).expanduser().resolve(strict=True)
    except (OSError, RuntimeError, ValueError):
        return None


def maps_in_folder(folder: Path) -> dict[str, MapFile]:
    """List a folder's maps for two or more players, by name. Other files are ignored, as the game ignores them."""
    found = {}
    for path in sorted(folder.iterdir()) if folder.is_dir() else ():
        try:
            file = MapFile.read(path)
        except InputError:
            continue
        if file.spawns > 1:
            found[file.name] = file
    return found
