"""Runs a match on its own thread and pauses it at each review, so that Gymnasium can step it."""

import os
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from queue import SimpleQueue

from pydantic import ConfigDict, Field

from bridge.commands import Command
from bridge.messages import GameState
from operational.doctrine.model import Doctrine
from operational.records import DoctrineChange
from operational.staff import Advice, OfflineStaff, Staff
from operational.staff.briefing import Briefing
from stavka.match.engines import Engines
from stavka.match.options import Match
from stavka.match.results import MatchResult
from stavka.match.run import checked, play_settled
from stavka.player import Player


@dataclass(frozen=True)
class StepResult:
    """The state at a review, or at the end of the match if it has a `result`."""

    briefing: Briefing | None
    """None if the game never began."""
    destroyed: float = 0
    lost: float = 0
    """These two are totals since the start of the match."""
    result: MatchResult | None = None


class _Abandoned(KeyboardInterrupt):
    """Ends a match as Ctrl-C would."""


class StepAdapter(Staff):
    """Acts as both staff and watcher of one match, passing each review to the Gymnasium thread and waiting for it."""

    instant = True

    def __init__(self, match: Match) -> None:
        self.match = match
        self.abandoned = False
        self.results: SimpleQueue[StepResult | BaseException] = SimpleQueue()
        self._answers: SimpleQueue[Doctrine | None] = SimpleQueue()
        self._player: Player | None = None

    def next_result(self) -> StepResult:
        if isinstance(result := self.results.get(), BaseException):
            raise result
        return result

    def answer(self, doctrine: Doctrine | None) -> None:
        self._answers.put(doctrine)

    def abandon(self) -> None:
        self.abandoned = True
        self._answers.put(None)

    def advise(self, briefing: Briefing) -> Advice:
        if briefing.said:  # A vector of numbers cannot answer words.
            return OfflineStaff().advise(briefing)
        self.results.put(StepResult(briefing, *self._score()))
        doctrine = self._answers.get()
        if self.abandoned:
            raise _Abandoned
        return Advice(doctrine)

    def begin(self, player: Player) -> None:
        self._player = player

    def observe(
        self, player: Player, state: GameState, commands: Sequence[Command], change: DoctrineChange | None
    ) -> None:
        if self.abandoned:
            raise _Abandoned

    def finish(self, player: Player, result: MatchResult) -> None:
        """Nothing to do: `final_result` reports the end."""

    def final_result(self, result: MatchResult) -> StepResult:
        return StepResult(self._player.operations.briefing() if self._player else None, *self._score(), result)

    def _score(self) -> tuple[float, float]:
        field = self._player.commander.field if self._player else None
        return field.memory.score(field.state.player) if field and field.tick else (0, 0)


class _SteppedMatch(Match):
    model_config = ConfigDict(arbitrary_types_allowed=True)
    adapter: StepAdapter = Field(exclude=True)

    def new_staff(self) -> Staff:
        return self.adapter


class MatchThread:
    """Plays one match after another, and keeps its engines between them."""

    def __init__(self) -> None:
        self._queue: SimpleQueue[StepAdapter | None] = SimpleQueue()
        self._adapter: StepAdapter | None = None
        self._process = os.getpid()
        self._thread = threading.Thread(target=self._play, name="stavka-env", daemon=True)
        self._thread.start()

    def start(self, match: Match) -> StepAdapter:
        """Start a match, abandoning any that is running."""
        self._abandon()
        self._adapter = StepAdapter(match)
        self._queue.put(self._adapter)
        return self._adapter

    def close(self) -> None:
        """The garbage collector may call it, on any thread, or in a forked process that does not own the engine."""
        if os.getpid() == self._process:
            self._abandon()
            self._queue.put(None)
            if threading.current_thread() is not self._thread:
                self._thread.join()

    def _abandon(self) -> None:
        if self._adapter:
            self._adapter.abandon()

    def _play(self) -> None:
        with Engines() as engines:
            while adapter := self._queue.get():
                try:
                    engine = engines.of(adapter.match)
                    match = _SteppedMatch(**dict(checked(adapter.match, engine)), adapter=adapter)
                    adapter.results.put(adapter.final_result(play_settled(match, engine, [adapter])))
                except BaseException as error:
                    adapter.results.put(error)
