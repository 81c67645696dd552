"""Plays one match, from its options to its result."""

import traceback
from collections.abc import Iterable
from dataclasses import replace

from bridge.match import Agent, Engine
from groundwork.files import check_writable
from groundwork.problems import InputError
from stavka.match.engines import Engines
from stavka.match.options import Match
from stavka.match.results import MatchResult
from stavka.match.skirmish import staged
from stavka.memory import MatchMemory, MemoryFile
from stavka.player import Player, Watcher
from stavka.recording import Recorder


def play(match: Match | None = None, watchers: Iterable[Watcher] = ()) -> MatchResult:
    """Play a match to its end. Bad input raises `InputError`; a crash gives a result of `error`, with the cause."""
    match = match or Match()
    with Engines() as engines:
        return play_settled(checked(match, engines.of(match)), engines.of(match), watchers)


def checked(match: Match, engine: Engine) -> Match:
    """Settle the match, and check that its staff works."""
    match = match.settled(engine)
    match.new_staff().check()
    return match


def play_settled(match: Match, engine: Engine, watchers: Iterable[Watcher] = ()) -> MatchResult:
    spec, match_info = match.spec(engine), replace(match.match_info, engine=engine.name)
    if match.record:
        watchers = [Recorder(match.record), *watchers]
        check_writable(match.record)
    memory = MatchMemory(MemoryFile(match.memory).checked()) if match.memory else None
    player = Player(match, match_info, watchers, memory=memory)
    others: dict[int, Agent] = {
        seat: Player(setup, replace(match_info, seed=match.seed + seat))
        for seat, setup in match.other_stavkas().items()
    }
    try:
        if match.skirmish:
            spec, others = staged(spec, engine)
        outcome = engine.play(spec, {0: player, **others})
    except (InputError, KeyboardInterrupt) as stop:
        player.finish(player.unfinished(str(stop) or "The match was interrupted."))
        raise
    except Exception:
        outcome = player.unfinished(traceback.format_exc())
    return player.finish(outcome)
