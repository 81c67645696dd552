"""The agent for one match: it runs the operational layer and the commander, and calls the watchers."""

import time
from array import array
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from hashlib import sha256
from typing import Protocol

import numpy as np

from battlefield.match_result import apparent_result
from bridge.commands import Chat, Command
from bridge.framing import payload_of
from bridge.match import Outcome, SeatOutcome
from bridge.messages import Accounts, GameEnd, GameState, Hello
from operational.dialogue.conversation import Line
from operational.memory.entries import Recollection
from operational.operations import Operations
from operational.records import DoctrineChange, OrderRecord, Remark
from operational.team_chat import TeamChat
from stavka.commander import Commander
from stavka.config.model import Config
from stavka.match.beliefs import Beliefs
from stavka.match.difficulty import ADAPTIVE, AdaptiveHistory, handicapped, level_of
from stavka.match.results import DoctrineUse, MatchInfo, MatchResult
from stavka.match.setup import PlayerSetup


class Watcher(Protocol):
    """Called on the game's thread. It may block, which pauses a lockstep match, and may steer the player."""

    def begin(self, player: "Player") -> None:
        """After the game's hello, before its first state."""

    def observe(
        self, player: "Player", state: GameState, commands: Sequence[Command], change: DoctrineChange | None
    ) -> None:
        """After each step. `change` is the doctrine that the next step will follow, if that is a new one."""

    def finish(self, player: "Player", result: MatchResult) -> None:
        """Once, however the match ends, if it began."""


class Memory(Protocol):
    """What a player needs of the memory between matches. `stavka.memory.MatchMemory` provides it."""

    @property
    def reviewer(self) -> Watcher:
        """Watches the match, if `recall` returned anything."""

    def recall(self, player: "Player", hello: Hello) -> Recollection | None:
        """What is known of this opponent, or None if the memory stays out of this match."""

    def keep(self, player: "Player", result: MatchResult) -> None:
        """Add the finished match."""


def _history_of(setup: PlayerSetup, insist: bool = False) -> AdaptiveHistory | None:
    return AdaptiveHistory(setup.history, insist=insist) if setup.difficulty == ADAPTIVE else None


class Player:
    """With `on_end`, it finishes when the game says so. Otherwise whoever runs the match calls `finish`."""

    hello_message: Hello
    commander: Commander
    """These two exist once the game has said hello."""

    def __init__(
        self,
        setup: PlayerSetup,
        match_info: MatchInfo,
        watchers: Iterable[Watcher] = (),
        *,
        lockstep: bool = True,
        on_end: Callable[[MatchResult], object] | None = None,
        memory: Memory | None = None,
    ) -> None:
        self.setup, self.match_info, self.lockstep = setup, match_info, lockstep
        self.watchers = list(watchers)
        self.config = setup.load_config()
        """In force, with the difficulty's limits once the match has begun."""
        self.operations = Operations(
            self.config.operational,
            setup.new_staff(),
            setup.directive,
            opening=setup.first_doctrine,
            frozen=setup.doctrine is not None,
            lockstep=lockstep,
            script=setup.script,
        )
        self._team_chat = TeamChat(self.operations)
        self.level: float | None = None
        self.begun = False
        self.timings: dict[str, float] = {}
        """Seconds by layer, in the last step."""
        self._on_end = on_end
        self._history = _history_of(setup, insist=lockstep)
        self._memory = memory
        self._seconds = array("f")
        self._digest = sha256()
        self._beliefs = Beliefs()
        self._tick = 0
        self._accounts = Accounts()

    def hello(self, hello: Hello) -> None:
        self.hello_message = hello
        self.operations.learn_rules(hello.catalogue, strict=self.lockstep)  # A live game goes on whatever we do.
        if self._memory and (recalled := self._memory.recall(self, hello)):
            self.setup = self.setup.but(recalled=recalled)
            self.watchers.append(self._memory.reviewer)
        self.operations.recalled = self.setup.recalled
        self.match_info = self.match_info.completed(hello)
        if hello.difficulty:
            self.setup = self.setup.but(difficulty=hello.difficulty)
            self._history = _history_of(self.setup)
        self.level = self._history.level_against(self._rival) if self._history else level_of(self.setup.difficulty)
        config = self.config = handicapped(self.config, self.level)
        self.operations.reconfigure(config.operational)
        doctrine = self.operations.start().doctrine
        self.commander = Commander(hello, config.strategic, config.tactical, doctrine, self.match_info.seed)
        self.begun = True
        for watcher in self.watchers:
            watcher.begin(self)

    def step(self, state: GameState) -> Sequence[Command]:
        started = time.perf_counter()
        commands = self.commander.step(state)
        commanded, waited = time.perf_counter(), self.operations.waited_seconds
        self._team_chat.listen(self.commander.field)
        change = self.operations.update(self.commander.field, self.commander.status)
        if change:
            self.commander.adopt(change.doctrine)
        self._beliefs.note(self.commander)
        for command in commands:
            self._digest.update(b"%d%b" % (state.tick, payload_of(command)))
        ended = time.perf_counter() - (self.operations.waited_seconds - waited)
        self._seconds.append(ended - started)
        self._tick, self._accounts = state.tick, state.player
        if self.watchers:
            self.timings = {**self.commander.timings, "operational": ended - commanded}
        for watcher in self.watchers:
            watcher.observe(self, state, commands, change)
        return [*commands, *(Chat(text=text) for text in self._team_chat.speak(state.tick))]

    def end(self, end: GameEnd) -> None:
        self._tick, self._accounts = max(self._tick, end.tick), end.player or self._accounts
        self._close()
        if self._on_end and self.begun:
            result = end.result or (None if self.hello_message.protocol else apparent_result(self.commander.field))
            outcome = self.unfinished("" if result else "The game ended without saying who won.")
            if result:
                seat = replace(outcome.seats[0], result=result, survived=result != "loss")
                outcome = replace(outcome, seats=(seat,), error="The connection broke." * (result == "error"))
            self._on_end(self.finish(outcome))

    def say(self, text: str) -> Line:
        """An order or a question, from any thread. It is heard at the next state, and the `Line` then gets its reply.

        Raises `InputError` if it is too long, if too many lines wait or have been said, or if the match is over.
        """
        return self.operations.say(text)

    set_directive = say

    def listen(self) -> None:
        """Between two steps, as in a pause: hear the lines that wait, as if they had come before the last state."""
        if change := self.operations.update(self.commander.field, self.commander.status):
            self.commander.adopt(change.doctrine)

    @property
    def conversation(self) -> list[Remark]:
        """All that has been said so far, by either side."""
        return list(self.operations.conversation.remarks)

    @property
    def orders(self) -> list[OrderRecord]:
        """Every order of the match so far, as it now stands."""
        return list(self.operations.order_log.records.values())

    def reconfigure(self, config: Config) -> None:
        """Between two steps, as from `Watcher.observe`. The difficulty's limits still hold."""
        assert self.level is not None, "the match has not begun"
        self.config = handicapped(config, self.level)
        self.operations.reconfigure(self.config.operational)
        self.commander.reconfigure(self.config.strategic, self.config.tactical)

    def unfinished(self, error: str) -> Outcome:
        """As much of an outcome as the player knows by itself."""
        ours, faction = self._accounts, self.hello_message.faction if self.begun else ""
        kills, losses = self.commander.field.memory.score(ours) if self.begun else (0, 0)
        seat = SeatOutcome("error", faction, 0, kills, losses, ours.earned or 0)
        return Outcome(self._tick, (seat,), error=error)

    def finish(self, outcome: Outcome) -> MatchResult:
        """The result for the outcome's first seat. The watchers are told of it."""
        self._close()
        result = self._result(outcome)
        if self.begun:
            if self._history and self.level is not None:
                self._history.add(self._rival, self.level, result.result)
            if self._memory and self._memory.reviewer in self.watchers:
                self._memory.keep(self, result)
                result = result.model_copy(update={"usage": self.operations.usage})
            for watcher in self.watchers:
                watcher.finish(self, result)
        return result

    def _close(self) -> None:
        self.operations.close()
        if self.begun:
            self.commander.shutdown()

    @property
    def _rival(self) -> str:
        return f"{self.match_info.engine}/{self.match_info.opponent}"

    def _result(self, outcome: Outcome) -> MatchResult:
        ours, *others = outcome.seats
        opponents = len(self.match_info.opponent.split("+"))
        theirs, allies = others[:opponents], others[opponents:]
        steps = np.array(self._seconds or [0.0])
        result = MatchResult(
            **vars(self.match_info),
            faction=ours.faction,
            result=ours.result,
            ticks=outcome.ticks,
            kills_value=ours.kills_value,
            losses_value=ours.losses_value,
            earned=ours.earned,
            doctrines=[
                DoctrineUse(tick=change.tick, name=change.doctrine.name, source=change.source)
                for change in self.operations.history
            ],
            orders=self.orders,
            conversation=self.conversation,
            usage=self.operations.usage,
            spawns=[seat.spawn for seat in outcome.seats if seat.spawn],
            opponent_factions=[seat.faction for seat in theirs],
            ally_factions=[seat.faction for seat in allies],
            survived=None if outcome.error else ours.survived,
            allies_survived=[] if outcome.error else [seat.survived for seat in allies],
            level=self.level,
            commander_seconds=round(float(steps.sum()) + outcome.decode_seconds, 3),
            engine_seconds=round(outcome.engine_seconds, 3),
            decision_ms_p99=round(1000 * (float(np.percentile(steps, 99)) + outcome.decode_seconds / len(steps)), 2),
            digest=self._digest.hexdigest()[:16],
            error=outcome.error,
        )
        if not self.begun:
            return result
        tally = self.commander.tally
        return result.model_copy(
            update={
                "built": dict(sorted(tally.built.items())),
                "spent": {account: round(credits) for account, credits in sorted(tally.spent.items())},
                "powers_used": dict(tally.powers_used),
                "first_attack_tick": tally.first_attack_tick,
                "base_found_tick": self._beliefs.base_found_tick,
                "timeline": self._beliefs.timeline(ours, theirs, self.commander.field.catalogue),
                "orders_per_minute": self.commander.headquarters.orders.apm_limit.busiest,
                "faults": self.commander.faults.total,
            }
        )
