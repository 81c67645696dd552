"""`stavka serve` and `stavka launch`: games that the user plays in, or watches."""

import contextlib
from collections.abc import Callable, Iterator
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from stavka.cli.options import Art, Installed, Json, Record, Seating, Seed, Watching, option

if TYPE_CHECKING:
    from bridge.match import Agent
    from stavka.player import Watcher


@contextlib.contextmanager
def _players(
    side: Seating, watching: Watching, seed: int, record: Path | None, as_json: bool, lockstep: bool = False
) -> Iterator[Callable[[], "Agent"]]:
    """Makes a player for each game. Everything that can be wrong is found before the first."""
    from groundwork.files import check_writable
    from stavka.cli.keyboard import Keyboard
    from stavka.cli.screen import Commentary, show_result
    from stavka.player import Billing, Player
    from stavka.recording import Recorder

    arrangement = side.arrangement().loaded()
    Player(arrangement, Billing(), [Recorder(record)] if record else []).operations.staff.check()
    if record:
        check_writable(record)
    seeds, keyboard = count(seed), Keyboard()

    def new_player() -> Player:
        watchers: list[Watcher] = [Commentary(), *live, keyboard]
        if record:
            names = (record.with_stem(f"{record.stem}-{number}") if number > 1 else record for number in count(1))
            watchers.insert(0, Recorder(next(name for name in names if not name.exists())))
        billing = Billing(seed=next(seeds))
        return Player(
            arrangement, billing, watchers, lockstep=lockstep, on_end=lambda result: show_result(result, as_json)
        )

    with watching.opened(side.config) as live:
        yield new_player


def serve(
    side: Seating,
    watching: Watching,
    socket: Annotated[Path, option("PATH", "Where to listen. The base mod connects to /tmp/vimy.sock.")],
    lockstep: Annotated[
        bool, option(None, "The game waits for us, as a headless one does; so wait for the model.", "--lockstep")
    ] = False,
    seed: Seed = 1,
    record: Record = None,
    as_json: Json = False,
) -> None:
    """Play the games that connect to a socket, until Ctrl-C."""
    from bridge import dialect, server
    from stavka.cli.screen import say

    def ready() -> None:
        say("If the game has the base mod and not Stavka's own:" + "".join(f"\n- {one}" for one in dialect.LIMITS))
        say(f"Listening on {socket}. Ctrl-C stops.")

    players = _players(side, watching, seed, record, as_json, lockstep)
    with contextlib.suppress(KeyboardInterrupt), players as new_player:
        server.serve(socket.expanduser(), new_player, ready=ready)


def launch(
    side: Seating,
    watching: Watching,
    openra: Installed = None,
    art: Art = None,
    seed: Seed = 1,
    record: Record = None,
    as_json: Json = False,
) -> None:
    """Start OpenRA in a window, with Stavka among the lobby's bots."""
    from bridge.openra.launch import play_live
    from stavka.cli.screen import say
    from stavka.engines import openra_folder

    with _players(side, watching, seed, record, as_json) as new_player:
        say("Starting OpenRA. In a skirmish lobby, give a slot to Stavka, or to one of its levels.")
        play_live(openra_folder(openra), new_player, art=art)
