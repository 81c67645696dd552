"""Compiles our C# against an OpenRA's assemblies, into the user's cache."""

import hashlib
import os
import re
import shlex
import shutil
import subprocess
import tempfile
from pathlib import Path

from platformdirs import user_cache_path

from bridge.openra.install import Install
from seeds.problems import InputError

SOURCES = Path(__file__).parent / "csharp"
ASSEMBLY = "Stavka.dll"
_ENGINE = ("OpenRA.Game.dll", "OpenRA.Mods.Common.dll", "Eluant.dll", "System.Collections.Immutable.dll")
_MONO = ("mscorlib", "System", "System.Core", "System.Xml", "System.Xml.Linq", "System.Runtime.Serialization")


def build(install: Install) -> Path:
    """The folder that holds our assembly for this OpenRA, compiled on first use."""
    sources = sorted(SOURCES.rglob("*.cs"))
    engine = [install.assemblies / name for name in _ENGINE]
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in [*sources, *engine])).hexdigest()[:16]
    folder = user_cache_path("stavka", ensure_exists=True) / f"build-{digest}"
    if (folder / ASSEMBLY).is_file():
        return folder
    mono = Path(shutil.which("mono") or "").resolve().parent.parent / "lib" / "mono" / "4.5"
    references = [*engine, *(mono / f"{name}.dll" for name in _MONO), mono / "Facades" / "netstandard.dll"]
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        flags = ["-nologo", "-noconfig", "-nostdlib", "-optimize", "-langversion:9", "-nowarn:1701,1702"]
        flags += [f"-out:{scratch}/{ASSEMBLY}", *(f"-r:{path}" for path in references)]
        done = subprocess.run(
            [*shlex.split(os.environ["STAVKA_CSC"]), *flags, *map(str, sources)], capture_output=True, text=True
        )
        if done.returncode:
            raise InputError(f"Our C# did not compile against {install.root}:\n{done.stdout}{done.stderr}")
        folder.mkdir(exist_ok=True)
        Path(scratch, ASSEMBLY).replace(folder / ASSEMBLY)
    return folder


_BOT_RULES = "Player:\n\tModularBot@Stavka:\n\t\tName: Stavka\n\t\tType: stavka\n\tStavkaBridge:\n"
_HEADLESS_RULES = "World:\n\tStavkaSeeder:\n\t-LoadWidgetAtGameStart:\n"


def write_mod(install: Install, built: Path, parent: Path) -> Path:
    """A mod that is the player's own Red Alert plus our bot."""
    folder = parent / "stavka"
    folder.mkdir()
    manifest = (install.root / "mods" / "ra" / "mod.yaml").read_text(encoding="utf-8")
    paths = [install.assemblies / "OpenRA.Mods.Common.dll", install.assemblies / "OpenRA.Mods.Cnc.dll", built / ASSEMBLY]
    for key, value in {
        "Assemblies": ", ".join(map(str, paths)),
        "SpriteSequenceFormat": "BlankSequence",
        "SpriteFormats": "Blank, ShpD2, ShpTD, TmpRA, TmpTD, ShpTS",
    }.items():
        manifest = re.sub(rf"^{key}:.*$", f"{key}: {value}", manifest, flags=re.M)
    manifest = manifest.replace("\t\t$ra: ra\n", "\t\t$ra: ra\n\t\t$stavka: stavka\n")
    manifest = re.sub(r"^Rules:\n(\t.*\n)+", r"\g<0>\tstavka|rules.yaml\n", manifest, flags=re.M)
    (folder / "mod.yaml").write_text(manifest, encoding="utf-8")
    (folder / "rules.yaml").write_text(_BOT_RULES + _HEADLESS_RULES, encoding="utf-8")
    return folder
