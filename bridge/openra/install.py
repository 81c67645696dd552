"""Where the parts of an OpenRA are."""

import hashlib
import os
import platform
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from bridge.openra import version
from bridge.openra.map_files import ENDING, MapFile, existing, maps_in_folder
from groundwork.problems import InputError, choose, spelling

GAME = "OpenRA.Game.dll"
SOURCE_BUILD = "a source build"
_FLATPAK = "net.openra.OpenRA"


@dataclass(frozen=True)
class Install:
    root: Path
    """The folder that contains `mods`."""
    assemblies: Path
    given_support: Path | None = None

    @classmethod
    def find(cls, folder: Path | None = None, art: Path | None = None) -> "Install":
        """Find OpenRA in `folder`, or else in `OPENRA_DIR`, or else in the usual places.

        `art`, or else `OPENRA_ART`, is its support folder or any folder between that and the art.
        """
        install = cls._located(folder)
        if not (given := art or os.environ.get("OPENRA_ART")):
            return install
        path = existing(str(given))
        for support in (path, *path.parents[: len(Path(version.CONTENT).parts)]) if path else ():
            if version.has_art(install.manifest, support):
                return replace(install, given_support=support)
        raise InputError(f"Red Alert's art is not in {given}. Give the folder that has {version.CONTENT}/conquer.mix.")

    @classmethod
    def _located(cls, folder: Path | None) -> "Install":
        if folder or os.environ.get("OPENRA_DIR"):
            return cls.at(folder or Path(os.environ["OPENRA_DIR"]))
        places = usual_places()
        refusals = []
        for place in filter(Path.is_dir, places):
            try:
                return cls.at(place)
            except InputError as refusal:
                refusals.append(refusal)
        if refusals:
            raise refusals[0]
        raise InputError(f"No OpenRA was found in OPENRA_DIR or in {', '.join(map(str, places))}. {version.ADVICE}")

    @classmethod
    def at(cls, folder: Path) -> "Install":
        """The OpenRA in this folder: a built source tree, or any of the ways in which it is packaged."""
        top = folder.expanduser().resolve()
        for root, assemblies in _layouts(top):
            if (assemblies / GAME).is_file() and (root / "mods" / "ra" / "mod.yaml").is_file():
                install = cls(root, assemblies)
                version.check(root, install.version, install.dotnet, install.manifest)
                if missing := [name for name in version.MOD_ASSEMBLIES if not (assemblies / name).is_file()]:
                    raise InputError(f"The OpenRA in {root} is incomplete: {assemblies} has no {missing[0]}.")
                return install
        raise InputError(f"{folder} is not an OpenRA with Red Alert: {_what_is_wrong(top)}")

    @cached_property
    def version(self) -> str:
        file = self.root / "VERSION"
        name = file.read_text(encoding="utf-8-sig").strip() if file.is_file() else ""
        return SOURCE_BUILD if name in ("", "{DEV_VERSION}") else name

    @cached_property
    def digest(self) -> str:
        """A hash of the engine's code."""
        names = (GAME, *version.MOD_ASSEMBLIES)
        return hashlib.sha256(b"".join((self.assemblies / name).read_bytes() for name in names)).hexdigest()[:16]

    @property
    def edition(self) -> str:
        """A name that distinguishes this OpenRA from others, even if it has no version."""
        return f"source-{self.digest[:8]}" if self.version == SOURCE_BUILD else self.version

    @cached_property
    def manifest(self) -> str:
        return (self.root / "mods" / "ra" / "mod.yaml").read_text(encoding="utf-8-sig")

    @cached_property
    def dotnet(self) -> int | None:
        """The major version of .NET that it was built for, or None if it was built for Mono."""
        game = (self.assemblies / GAME).read_bytes()
        if stated := re.search(rb"\.NETCoreApp,Version=v(\d+)", game):
            return int(stated[1])
        return version.DOTNET if b"\0System.Runtime.Loader\0" in game else None

    @property
    def support(self) -> Path:
        """Where the player's own game keeps its art, maps and settings."""
        home, system = Path.home(), platform.system()
        if self.given_support:
            return self.given_support
        if _FLATPAK in self.root.parts:
            folders = [home / ".var/app" / _FLATPAK / name for name in ("config/openra", ".openra")]
        elif "/snap/openra/" in self.root.as_posix():
            folders = [home / "snap/openra/current" / name for name in (".config/openra", ".openra")]
        elif system == "Windows":
            folders = [Path(os.environ.get("APPDATA", home), "OpenRA"), home / "Documents" / "OpenRA"]
        elif system == "Darwin":
            folders = [home / "Library" / "Application Support" / "OpenRA"]
        else:
            folders = [Path(os.environ.get("XDG_CONFIG_HOME") or home / ".config", "openra"), home / ".openra"]
        return next(filter(Path.is_dir, [self.root / "Support", *folders]), folders[0])

    @property
    def art(self) -> Path | None:
        """The support folder, if the game's art is installed there."""
        return self.support if version.has_art(self.manifest, self.support) else None

    @cached_property
    def maps(self) -> dict[str, MapFile]:
        """The maps that have spawn points, by file name without the ending."""
        return maps_in_folder(self.root / "mods" / "ra" / "maps")

    def map_file(self, written: str) -> MapFile:
        """Find a map by path, or else by name among the game's and the player's maps, or else by title among the
        player's.
        """
        path, name = existing(written), written.removesuffix(ENDING)
        stock = [file for known, file in self.maps.items() if spelling(known) == spelling(name)]
        if stock and not (path and name != written):
            return stock[0]
        if path:
            return MapFile.read(path)
        if Path(written).name != written:
            raise InputError(f"There is no map at {written[:200]}.")
        own = maps_in_folder(self.support / version.own_maps(self.manifest))
        known = {file.title: file for file in own.values() if file.title} | own | self.maps
        return known[choose("map", name, known)]


def usual_places() -> list[Path]:
    home, system = Path.home(), platform.system()
    if system == "Windows":
        return [
            Path(os.environ[name], "OpenRA") for name in ("PROGRAMFILES", "PROGRAMFILES(X86)") if name in os.environ
        ]
    if system == "Darwin":
        return [folder / "Applications" / "OpenRA - Red Alert.app" for folder in (Path("/"), home)]
    flatpaks = Path(os.environ.get("XDG_DATA_HOME") or home / ".local/share", "flatpak"), Path("/var/lib/flatpak")
    return [
        *(Path("/usr/local/lib/openra"), Path("/usr/lib/openra"), home / "OpenRA"),
        *(shelf / "app" / _FLATPAK for shelf in flatpaks),
        *(Path(shelf, "snap/openra") for shelf in ("/", "/var/lib/snapd")),
    ]


def _layouts(top: Path) -> Iterator[tuple[Path, Path]]:
    """Where `mods` and the assemblies would be, for each way in which OpenRA is packaged."""
    yield top, top / "bin"
    yield top.parent, top
    appimage, snap, flatpak = "squashfs-root/usr", "current/usr", "current/active/files"
    for flat in (top, *(top / prefix / "lib/openra" for prefix in ("usr", "files", appimage, snap, flatpak))):
        yield flat, flat
    native = "arm64" if platform.machine() == "arm64" else "x86_64"
    for build in (native, "mono"):
        yield top / "Contents" / "Resources", top / "Contents" / "MacOS" / build


def _what_is_wrong(top: Path) -> str:
    if not top.exists():
        return "there is no such folder."
    if top.suffix.lower() == ".appimage":
        return "run it once with --appimage-extract, and give the squashfs-root folder that this makes."
    if (top / "OpenRA.sln").is_file():
        return "this source tree has not been built. Run `make` in it."
    return f"it needs {GAME} and mods/ra/mod.yaml. {version.ADVICE}"
