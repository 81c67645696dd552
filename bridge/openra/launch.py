"""Starts the game in a window, with Stavka among the lobby's bots."""

import os
import subprocess
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

from platformdirs import user_data_path

from bridge.match import Agent
from bridge.openra import toolchain, version
from bridge.openra.build import ASSEMBLY, build
from bridge.openra.install import Install
from bridge.server import serve
from groundwork.files import check_writable, scratch_folder, write_file
from groundwork.problems import InputError

_QUIT_SECONDS = 10


def support_folder() -> Path:
    """Where a launched game keeps its settings, logs, saves and replays, apart from the player's own."""
    return user_data_path("stavka") / "openra"


def launch(
    folder: Path | None, socket: Path, arguments: Sequence[str] = (), art: Path | None = None
) -> subprocess.Popen[bytes]:
    """Start the game. Each Stavka bot in it keeps trying `socket` until an agent listens there.

    `arguments` are the game's own, such as `Graphics.Mode=Fullscreen`.
    """
    install = Install.find(folder, art)
    if not install.art:
        raise InputError(
            f"Red Alert's art is not installed in {install.support}. "
            "Start the game once to install it, or give its folder with --art."
        )
    program = _program(install)
    support = support_folder()
    check_writable(support / "game.log")
    support.mkdir(parents=True, exist_ok=True)
    if (settings := install.support / "settings.yaml").is_file() and not (support / settings.name).exists():
        write_file(support / settings.name, settings.read_bytes())
    command = [
        *program,
        f"Engine.EngineDir={install.root}",
        f"Engine.SupportDir={support}",
        f"Game.Mod={_write_mod(install)}",
        "Graphics.Mode=Windowed",
        *arguments,
    ]
    environment = {"DOTNET_ROLL_FORWARD": "Major", **os.environ, "STAVKA_SOCKET": str(socket.absolute())}
    try:
        with (support / "game.log").open("wb") as log:
            return subprocess.Popen(
                command, cwd=install.root, env=environment, stdin=subprocess.DEVNULL, stdout=log, stderr=log
            )
    except OSError as error:
        raise InputError(f"Cannot start {program[0]}: {error.strerror}.") from None


def play_live(
    folder: Path | None,
    new_agent: Callable[[], Agent],
    socket: Path | None = None,
    arguments: Sequence[str] = (),
    art: Path | None = None,
) -> None:
    """Start the game, and give each Stavka bot an agent until the player quits. An interrupt closes the game too."""
    games: list[subprocess.Popen[bytes]] = []
    with scratch_folder() as scratch:
        path = socket or Path(scratch, "socket")
        try:
            serve(
                path,
                new_agent,
                ready=lambda: games.append(launch(folder, path, arguments, art)),
                until=lambda: games[0].poll() is not None,
            )
        finally:
            for game in games:
                _close(game)
    if games[0].returncode:
        raise InputError(f"OpenRA ended with status {games[0].returncode}. Its logs are in {support_folder()}.")


def _close(game: subprocess.Popen[bytes]) -> None:
    game.terminate()
    try:
        game.wait(_QUIT_SECONDS)
    except subprocess.TimeoutExpired:
        game.kill()
        game.wait()


def _write_mod(install: Install) -> Path:
    """Write our mod.

    Only our own assembly is copied, since Mono would load a second copy of any engine assembly beside it.
    """
    built = build(install)
    # A comma would split the path in the game's list of assemblies.
    parent = Path(tempfile.mkdtemp(prefix="stavka-")) if "," in str(built) else built / "live"
    mod = parent / version.MOD
    version.write_mod(mod, install.manifest, str(mod / ASSEMBLY), install.art, headless=False)
    if not (mod / ASSEMBLY).exists():
        write_file(mod / ASSEMBLY, (built / ASSEMBLY).read_bytes())
    return mod


def _program(install: Install) -> list[str]:
    """The game's own launcher, as its packaging starts it."""
    home = install.assemblies
    game = home / "OpenRA.dll"
    if (windows := home / "RedAlert.exe").is_file():
        # Without this argument it restarts itself, and loses the quotes round the others.
        return [str(windows), f"Engine.LaunchPath={windows}"]
    if install.dotnet and (mac := home.parent / f"apphost-{home.name}").is_file():
        return [str(mac), str(home / "libhostfxr.dylib"), str(game)]
    if (home / "System.Private.CoreLib.dll").is_file() and (linux := home / "OpenRA").is_file():
        return [str(linux)]
    if game.is_file():
        return [toolchain.runtime(install), str(game)]
    raise InputError(f"The OpenRA in {install.root} has no launcher: {game} is missing.")
