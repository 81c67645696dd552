"""The runtime that runs an OpenRA's assemblies, and the compiler and class libraries to build against them."""

import os
import re
import shlex
import shutil
import subprocess
from collections.abc import Iterable
from pathlib import Path

from bridge.openra.install import GAME, Install
from bridge.openra.version import DOTNET
from groundwork.problems import InputError

_MONO_LIBRARIES = ("mscorlib", "System", "System.Core", "System.Xml", "System.Xml.Linq", "System.Runtime.Serialization")
_DOTNET_LIBRARIES = ("System*", "Microsoft.Win32*", "netstandard", "mscorlib")
_ASK_SECONDS = 60


def _get_sdk(major: int | None = None) -> str:
    return f"Install the .NET SDK, version {major or DOTNET} or later, from dotnet.microsoft.com/download"


def runtime(install: Install) -> str:
    """The program that runs this OpenRA's assemblies. The .NET inside an official install serves only that game."""
    if install.dotnet is None:
        if mono := shutil.which("mono"):
            return mono
        raise InputError(f"The OpenRA in {install.root} was built for Mono, and `mono` is not on the PATH. Install it.")
    if dotnet := _dotnet():
        return dotnet
    raise InputError(
        f"The OpenRA in {install.root} needs .NET, and `dotnet` is not on the PATH. {_get_sdk(install.dotnet)}."
    )


def compiler() -> list[str]:
    """A command that takes csc's flags: `STAVKA_CSC`, or else the newest .NET SDK's, or else `csc`."""
    if given := os.environ.get("STAVKA_CSC", "").strip():
        try:
            words = [given] if shutil.which(given) else shlex.split(given.replace("\\", "\\\\"))
        except ValueError as error:
            raise InputError(f"STAVKA_CSC is not a command line: {error}.") from None
        if not shutil.which(words[0]):
            raise InputError(f"STAVKA_CSC names {words[0]}, which is not a program that can be run.")
        return words
    if dotnet := _dotnet():
        for sdk in reversed(_installed(dotnet, "--list-sdks")):
            if (csc := sdk / "Roslyn" / "bincore" / "csc.dll").is_file():
                return [dotnet, str(csc)]
    if on_path := shutil.which("csc"):
        return [on_path]
    raise InputError(f"No C# compiler was found. {_get_sdk()}, or name a compiler for C# 9 in STAVKA_CSC.")


def references(install: Install) -> list[Path]:
    """The class libraries, the engine, and whichever other assemblies the engine names."""
    engine = [install.assemblies / name for name in (GAME, "OpenRA.Mods.Common.dll")]
    code = b"".join(path.read_bytes() for path in engine)

    def named(folder: Path) -> list[Path]:
        found = [path for path in sorted(folder.glob("*.dll")) if path.stem.encode() + b"\0" in code]
        return _managed(found)

    if install.dotnet is None:
        mono = Path(runtime(install)).resolve().parent.parent / "lib" / "mono" / "4.5"
        libraries = [*(mono / f"{name}.dll" for name in _MONO_LIBRARIES), mono / "Facades" / "netstandard.dll"]
        if missing := [path for path in libraries if not path.is_file()]:
            raise InputError(f"Mono's class library has no {missing[0]}. Install all of Mono (mono-complete).")
        spare = [*named(mono / "Facades"), *named(mono)]
    else:
        libraries, spare = _dotnet_libraries(install), []
    first_of_each_name = {path.name: path for path in reversed([*libraries, *engine, *named(install.assemblies)])}
    return sorted({**{path.name: path for path in spare}, **first_of_each_name}.values())


def _dotnet_libraries(install: Install) -> list[Path]:
    """Return the class libraries of the game's own .NET version if possible.

    Code built against a later one does not load in a live game.
    """
    major = install.dotnet or DOTNET
    runtimes = [
        path for path in _installed(runtime(install), "--list-runtimes", major) if "NETCore" in path.parent.name
    ]
    nuget = Path(os.environ.get("NUGET_PACKAGES") or Path.home() / ".nuget" / "packages")
    shelves = [*(path.parents[2] / "packs" / "Microsoft.NETCore.App.Ref" for path in runtimes)]
    shelves.append(nuget / "microsoft.netcore.app.ref")
    folders = [pack for shelf in shelves for pack in sorted(shelf.glob(f"{major}.*/ref/net*"))]
    if (install.assemblies / "System.Private.CoreLib.dll").is_file():
        folders.append(install.assemblies)
    if not runtimes:
        raise InputError(f"`dotnet` has no runtime of version {major} or later. {_get_sdk(major)}.")
    folder = [*folders, *runtimes][0]
    return _managed(path for name in _DOTNET_LIBRARIES for path in folder.glob(f"{name}.dll"))


def _managed(paths: Iterable[Path]) -> list[Path]:
    """Return only the managed assemblies, since on Windows native libraries also end in `.dll`."""
    return [path for path in paths if b"BSJB" in path.read_bytes()]


def _dotnet() -> str | None:
    """Find `dotnet` on the PATH, or where its installers put it."""
    homes = [os.environ.get("DOTNET_ROOT", ""), str(Path.home() / ".dotnet"), "/usr/local/share/dotnet"]
    return shutil.which("dotnet") or shutil.which("dotnet", path=os.pathsep.join(filter(None, homes)))


def _installed(dotnet: str, listing: str, least: int = DOTNET) -> list[Path]:
    """The folders of the SDKs or runtimes that are new enough, oldest first."""
    try:
        said = subprocess.run([dotnet, listing], capture_output=True, timeout=_ASK_SECONDS, check=True).stdout
    except (OSError, subprocess.SubprocessError) as error:
        raise InputError(f"`dotnet {listing}` failed: {error} {_get_sdk()}.") from None
    found = re.findall(r"((\d+)\.\d+\.\S+) \[(.+)\]", os.fsdecode(said))
    return [Path(folder, name) for name, major, folder in found if int(major) >= least]
