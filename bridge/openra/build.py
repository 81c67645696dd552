"""Compiles our C# against an OpenRA's assemblies, into the user's cache."""

import hashlib
import json
import logging
import shutil
import subprocess
import tempfile
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from bridge.openra import toolchain, version
from bridge.openra.install import Install
from groundwork.files import check_writable
from groundwork.problems import InputError

log = logging.getLogger(__name__)

SOURCES = Path(__file__).parent / "csharp"
ASSEMBLY = "Stavka.dll"
_COMPILE_SECONDS = 900
_FLAGS = ("-nologo", "-nostdlib", "-optimize", "-langversion:9", "-nowarn:1701,1702")
_SETTINGS = {
    "System.GC.Concurrent": False,
    "System.Globalization.Invariant": True,
    "System.Globalization.PredefinedCulturesOnly": False,
}


def build(install: Install) -> Path:
    """The folder that holds our assembly for this OpenRA. The first process to ask compiles it, and others wait."""
    sources = sorted(SOURCES.rglob("*.cs"))
    digest = hashlib.sha256(b"".join([*map(Path.read_bytes, sources), install.digest.encode()])).hexdigest()[:16]
    cache = user_cache_path("stavka")
    folder = cache / f"build-{digest}"
    if (folder / ASSEMBLY).is_file():
        return folder
    check_writable(folder, folder=True)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / "lock"):
            if not (folder / ASSEMBLY).is_file():
                _compile(install, sources, folder)
    except OSError as error:
        raise InputError(f"Stavka's C# could not be built in {cache}: {error}") from None
    return folder


def _compile(install: Install, sources: list[Path], folder: Path) -> None:
    references, compiler = toolchain.references(install), toolchain.compiler()
    log.info("Compiling Stavka's C# for the OpenRA in %s. This happens once.", install.root)
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        # Only in a response file can a path be quoted, and so hold a comma.
        lines = [*_FLAGS, f"-out:{ASSEMBLY}", *(f'-r:"{path}"' for path in references), *(f'"{s}"' for s in sources)]
        Path(scratch, "flags.rsp").write_text("\n".join(lines), encoding="utf-8-sig")
        try:
            done = subprocess.run(
                [*compiler, "-noconfig", "@flags.rsp"], cwd=scratch, capture_output=True, timeout=_COMPILE_SECONDS
            )
        except subprocess.TimeoutExpired:
            raise InputError(f"The C# compiler, {compiler[0]}, was not done after {_COMPILE_SECONDS} s.") from None
        if done.returncode or not Path(scratch, ASSEMBLY).is_file():
            said = (done.stdout + done.stderr).decode(errors="replace").strip()[:3000]
            raise InputError(
                f"Stavka's C# did not compile against the OpenRA in {install.root} ({install.version}). "
                f"It is written in C# 9, for {version.RELEASE} and the builds of 2026.\n{said}"
            )
        # The engine looks for mod assemblies beside the program, and its YAML could not hold every path.
        for name in version.MOD_ASSEMBLIES:
            shutil.copyfile(install.assemblies / name, folder / name)
        framework = {"name": "Microsoft.NETCore.App", "version": f"{install.dotnet or version.DOTNET}.0.0"}
        options = {"framework": framework, "rollForward": "Major", "configProperties": _SETTINGS}
        (folder / ASSEMBLY).with_suffix(".runtimeconfig.json").write_text(json.dumps({"runtimeOptions": options}))
        Path(scratch, ASSEMBLY).replace(folder / ASSEMBLY)
