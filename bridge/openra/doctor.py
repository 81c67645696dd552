"""Checks each part that real OpenRA needs, and says how to fix any that is missing."""

from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from bridge.match import FACTIONS, STOCK_BOTS, MatchSpec, Seat
from bridge.openra import toolchain, version
from bridge.openra.build import build
from bridge.openra.host import OpenRA
from bridge.openra.install import Install
from groundwork.problems import InputError

TRIAL_TICKS = 50


@dataclass(frozen=True)
class Check:
    name: str
    ok: bool
    detail: str
    mend: str = ""
    """What to do, if the check failed or more is possible."""


def checks(folder: Path | None = None, art: Path | None = None) -> list[Check]:
    """Run the checks in order, skipping those that depend on a failed one.

    The last compiles our C# if needed, and plays a short match.
    """
    try:
        install = Install.find(folder, art)
    except InputError as error:
        return [
            Check("OpenRA", False, str(error), "Give the folder of a supported OpenRA with --openra or OPENRA_DIR.")
        ]
    needed = "Mono, with its class library" if install.dotnet is None else f"the .NET SDK, {install.dotnet} or later"
    found = [
        Check("OpenRA", True, f"{install.version} in {install.root}, with {len(install.maps)} maps"),
        _art(install),
        _try("Runtime", lambda: toolchain.runtime(install), f"Install {needed}."),
        _try("C# compiler", lambda: " ".join(toolchain.compiler()), "Install the .NET SDK, or set STAVKA_CSC."),
    ]
    mend = f"Try a fresh copy of {version.RELEASE}, with {needed}."
    for name, step in (
        ("Stavka's C#", lambda: f"built in {build(install)}"),
        ("Match", lambda: _trial(install, folder, art)),
    ):
        if all(check.ok for check in found):
            found.append(_try(name, step, mend))
    return found


def _try(name: str, step: Callable[[], str], mend: str) -> Check:
    try:
        return Check(name, True, step())
    except InputError as error:
        return Check(name, False, str(error), mend)


def _art(install: Install) -> Check:
    if install.art:
        return Check("Game art", True, f"in {install.art}")
    mend = "For live games and replays, start Red Alert once and let it install its content, or give --art."
    return Check("Game art", True, f"none in {install.support}; headless matches use blanks", mend)


def _trial(install: Install, folder: Path | None, art: Path | None) -> str:
    name = next((name for name, file in install.maps.items() if file.conquest), None)
    if name is None:
        raise InputError(f"There is no Conquest map in {install.root / 'mods' / 'ra' / 'maps'}.")
    seats = tuple(Seat(STOCK_BOTS[0], FACTIONS[0], spawn, spawn) for spawn in (1, 2))
    with closing(OpenRA(folder, art=art or True)) as engine:
        outcome = engine.play(MatchSpec(name, 1, seats, TRIAL_TICKS), {})
    if outcome.error:
        raise InputError(outcome.error)
    return f"played {outcome.ticks} ticks on {name}"
