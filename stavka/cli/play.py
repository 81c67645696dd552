"""`stavka play`, `stavka view` and `stavka why`."""

from pathlib import Path
from typing import Annotated

import typer

from stavka.cli.options import (
    GameOptions,
    Json,
    NoBrowser,
    PlayerOptions,
    Plugins,
    Port,
    Record,
    Seed,
    WatchOptions,
    option,
)


def play(
    side: PlayerOptions,
    game: GameOptions,
    watch_options: WatchOptions,
    map: Annotated[str | None, option("NAME|PATH", "The map. By default the smallest with room for everyone.")] = None,
    opponent: Annotated[
        str,
        option(
            "NAME", "normal, rush, turtle, naval, stavka, level:NAME, doctrine:NAME or socket:PATH. Join a team with +."
        ),
    ] = "normal",
    seed: Seed = 1,
    record: Record = None,
    replay: Annotated[Path | None, option("FILE", "With --openra, save an .orarep for the game's own viewer.")] = None,
    as_json: Json = False,
) -> None:
    """Play one match without a window, in the built-in simulator (the arena) or on OpenRA."""
    from stavka.cli.keyboard import Keyboard
    from stavka.cli.output import ProgressPrinter, ReportPrinter, show_result
    from stavka.match import run
    from stavka.match.engines import Engines

    match = game.match(side, map=map, opponent=opponent, seed=seed, record=record, replay=replay)
    keyboard = Keyboard()
    # A progress bar would wipe out what is being typed in a match that is slow enough to steer.
    progress_printer = ProgressPrinter(None if keyboard.interactive and watch_options.watch else match.max_ticks)
    with Engines() as engines:
        match = run.checked(match, engines.of(match))
        with watch_options.opened(side.config, wait=True) as live:
            keyboard.on_enter += [one.go_on for one in live]
            result = run.play_settled(match, engines.of(match), [progress_printer, ReportPrinter(), *live, keyboard])
            engines.close()
            show_result(result, as_json)
    raise typer.Exit(result.result == "error")


def view(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A recording, from --record.")],
    port: Port = 0,
    no_browser: NoBrowser = False,
    plugins: Plugins = None,
) -> None:
    """Open a recording in the visualiser."""
    from stavka import load_plugin, visualiser

    for plugin in plugins or []:
        load_plugin(plugin)
    visualiser.view(file, port, not no_browser)


def why(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A recording, from --record.")],
    tick: Annotated[int, option("N", "The tick to explain.")],
    unit: Annotated[int | None, option("ID", "Explain only this unit or building.")] = None,
    mission: Annotated[
        str | None, option("NAME", "Explain only this kind of squad: its bids for units, and who won them.")
    ] = None,
) -> None:
    """Explain what was decided at one tick of a recording, and why."""
    from stavka import recording
    from stavka.cli.output import printable

    with recording.Recording(file) as opened:
        print(printable(recording.why(opened, tick, unit, mission)))
