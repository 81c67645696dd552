"""`stavka play`, `stavka view` and `stavka why`."""

from pathlib import Path
from typing import Annotated

import typer

from stavka.cli.options import Game, Json, NoBrowser, Plugins, Port, Record, Seating, Seed, Watching, option


def play(
    side: Seating,
    game: Game,
    watching: Watching,
    map: Annotated[str | None, option("NAME|PATH", "By default, the first small map with room for all.")] = None,
    opponent: Annotated[
        str, option("NAME", "normal, rush, turtle, naval, stavka, doctrine:NAME or socket:PATH. Join a team with +.")
    ] = "normal",
    seed: Seed = 1,
    record: Record = None,
    replay: Annotated[Path | None, option("FILE", "With --openra, save an .orarep for the game's own viewer.")] = None,
    as_json: Json = False,
) -> None:
    """Play one match, in the arena or on headless OpenRA."""
    from stavka import referee
    from stavka.cli.keyboard import Keyboard
    from stavka.cli.screen import Afterword, Commentary, show_result
    from stavka.engines import Engines

    match = game.match(side, map=map, opponent=opponent, seed=seed, record=record, replay=replay)
    keyboard = Keyboard()
    # A progress bar would wipe out what is being typed in a match that is slow enough to steer.
    commentary = Commentary(None if keyboard.interactive and watching.watch else match.max_ticks)
    with Engines() as engines:
        match = referee.cleared(match, engines.of(match))
        with watching.opened(side.config, wait=True) as live:
            keyboard.on_enter += [one.go_on for one in live]
            result = referee.play_settled(match, engines.of(match), [commentary, Afterword(), *live, keyboard])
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
    tick: Annotated[int, option("N", "The moment to explain.")],
    unit: Annotated[int | None, option("ID", "One unit or building. Without it, all that was decided then.")] = None,
) -> None:
    """Print the causes of a moment's commands, from the doctrine down."""
    from stavka import recording
    from stavka.cli.screen import printable

    with recording.Recording(file) as opened:
        print(printable(recording.why(opened, tick, unit)))
