"""`stavka serve` and `stavka launch`: games that the user plays in, or watches."""

import contextlib
from collections.abc import Callable, Iterator
from functools import partial
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from groundwork.problems import InputError
from stavka.cli.options import Art, Installed, Json, PlayerOptions, Record, Seed, WatchOptions, option

if TYPE_CHECKING:
    from bridge.match import Agent
    from stavka.memory import MemoryFile
    from stavka.player import Watcher

NoMemory = Annotated[bool, option(None, "Do not read or update the memory of human opponents.", "--no-memory")]


def _memory(given: Path | None, no_memory: bool, lockstep: bool) -> "MemoryFile | None":
    """The memory for live games. If the default file cannot be used, play goes on without it.

    A game in lockstep has no human players, so it gets a memory only if one is named.
    """
    from stavka.cli.output import say
    from stavka.memory import MemoryFile

    if given and no_memory:
        raise InputError("Give only one of --memory and --no-memory.")
    if given or no_memory or lockstep:
        return MemoryFile(given).checked() if given else None
    try:
        memory = MemoryFile().checked()
    except InputError as error:
        say(f"{error} Games are played without a memory; --memory FILE names another.")
        return None
    say(f"Games against people are remembered in {memory.path}. See `stavka memory`, and --no-memory.")
    return memory


@contextlib.contextmanager
def _players(
    side: PlayerOptions,
    watch_options: WatchOptions,
    seed: int,
    record: Path | None,
    as_json: bool,
    no_memory: bool,
    lockstep: bool = False,
) -> Iterator[Callable[[], "Agent"]]:
    """Yield a function that makes the player for each game. All options are checked before the first game."""
    from groundwork.files import check_writable
    from operational.doctrine.library import check_names
    from stavka.cli.keyboard import Keyboard
    from stavka.cli.output import ProgressPrinter, ReportPrinter, say, show_result
    from stavka.match.results import MatchInfo
    from stavka.memory import MatchMemory
    from stavka.player import Player
    from stavka.recording import Recorder

    setup = side.setup().loaded()
    Player(setup, MatchInfo(), [Recorder(record)] if record else []).operations.staff.check()
    if doctrine := setup.first_doctrine:
        try:
            check_names(doctrine)
        except InputError as error:
            say(f"{error} That order will work only on a map that adds such a unit.")
    if record:
        check_writable(record)
    memory = _memory(setup.memory, no_memory, lockstep)
    seeds, keyboard = count(seed), Keyboard()

    def new_player() -> Player:
        watchers: list[Watcher] = [ProgressPrinter(), ReportPrinter(), *live, keyboard]
        if record:
            names = (record.with_stem(f"{record.stem}-{number}") if number > 1 else record for number in count(1))
            watchers.insert(0, Recorder(next(name for name in names if not name.exists())))
        match_info = MatchInfo(seed=next(seeds))
        match_memory = MatchMemory(memory, only_people=not setup.memory) if memory else None
        on_end = partial(show_result, as_json=as_json)
        return Player(setup, match_info, watchers, lockstep=lockstep, on_end=on_end, memory=match_memory)

    with watch_options.opened(side.config) as live:
        yield new_player


def serve(
    side: PlayerOptions,
    watch_options: WatchOptions,
    socket: Annotated[Path, option("PATH", "Where to listen. The base mod connects to /tmp/vimy.sock.")],
    lockstep: Annotated[
        bool,
        option(None, "For games that wait for each reply, as headless ones do: wait for the model too.", "--lockstep"),
    ] = False,
    seed: Seed = 1,
    record: Record = None,
    as_json: Json = False,
    no_memory: NoMemory = False,
) -> None:
    """Listen on a socket, and play each game that connects, until Ctrl-C."""
    from bridge import dialect, server
    from stavka.cli.output import say

    def ready() -> None:
        say("If the game has the base mod and not Stavka's own:" + "".join(f"\n- {one}" for one in dialect.LIMITS))
        say(f"Listening on {socket}. Ctrl-C stops.")

    players = _players(side, watch_options, seed, record, as_json, no_memory, lockstep)
    with contextlib.suppress(KeyboardInterrupt), players as new_player:
        server.serve(socket.expanduser(), new_player, ready=ready)


def launch(
    side: PlayerOptions,
    watch_options: WatchOptions,
    openra: Installed = None,
    art: Art = None,
    seed: Seed = 1,
    record: Record = None,
    as_json: Json = False,
    no_memory: NoMemory = False,
) -> None:
    """Start OpenRA in a window, with Stavka among the lobby's bots."""
    from bridge.openra.launch import play_live
    from stavka.cli.output import say
    from stavka.match.engines import openra_folder

    with _players(side, watch_options, seed, record, as_json, no_memory) as new_player:
        say("Starting OpenRA. In a skirmish lobby, give a slot to Stavka, or to one of its levels.")
        play_live(openra_folder(openra), new_player, art=art)
