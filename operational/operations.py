"""Runs the operational layer through one match: when to ask the staff, and when its answer takes effect."""

import logging
import threading
import time
from collections import deque
from concurrent.futures import Future, wait
from dataclasses import dataclass

from battlefield.field import Battlefield
from groundwork.problems import InputError
from operational.briefing import Briefing, Spell
from operational.budget import Budget
from operational.config import OperationalConfig
from operational.dispatches import Dispatch, OffensiveStatus
from operational.doctrine import SEED_DOCTRINE, Doctrine
from operational.events import Watch
from operational.ledger import Sample
from operational.records import DoctrineChange, Event, ModelCall, Source, Usage
from operational.situation import Situation, assess
from operational.staff.base import Advice, Staff

MOST_DIRECTIVE_CHARACTERS = 1000
_GRACE_SECONDS = 10
"""Beyond the model's own timeout, for a staff that does not keep to it."""
_KEPT_SPELLS = 4
_NO_NEWS = Dispatch()

log = logging.getLogger("stavka.operational")


def clean_directive(text: str) -> str:
    """The directive on one line."""
    text = " ".join(text.encode(errors="replace").decode().split())
    if len(text) > MOST_DIRECTIVE_CHARACTERS:
        raise InputError(f"The directive has {len(text)} characters; the limit is {MOST_DIRECTIVE_CHARACTERS}.")
    return text


def doctrine_for(
    directive: str, staff: Staff, config: OperationalConfig, opening: Doctrine | None = None
) -> DoctrineChange:
    """The doctrine that a staff writes for a directive with no battle. With nothing to play on, failure is an error."""
    advice = staff.advise(Briefing(clean_directive(directive), opening or SEED_DOCTRINE, config, first=True))
    if advice.failed:
        raise InputError(advice.warning)
    return _opening(advice, staff, opening)


def _opening(advice: Advice, staff: Staff, opening: Doctrine | None) -> DoctrineChange:
    source: Source = staff.source if advice.doctrine else "file" if opening else "seed"
    doctrine = advice.doctrine or opening or SEED_DOCTRINE
    return DoctrineChange(tick=0, doctrine=doctrine, source=source, trigger="start", notes=advice.notes)


@dataclass(frozen=True)
class _Question:
    briefing: Briefing
    answer: Future[Advice]


class Operations:
    """All but `set_directive` is for the game's thread.

    `opening` plays from the first tick in the seed's place. If `frozen`, the staff is never asked.
    """

    def __init__(
        self,
        config: OperationalConfig,
        staff: Staff,
        directive: str = "",
        opening: Doctrine | None = None,
        frozen: bool = False,
        lockstep: bool = True,
    ) -> None:
        self.config = config
        self.staff = staff
        self.directive = clean_directive(directive)
        self.doctrine = opening or SEED_DOCTRINE
        self.frozen = frozen
        self.history: list[DoctrineChange] = []
        self.events: list[Event] = []
        self.calls: list[ModelCall] = []
        self.situation: Situation | None = None
        """As the staff was last told it."""
        self.waited_seconds = 0.0
        """For which a lockstep game has stood still for the staff."""
        self._opening = opening
        self._lockstep = lockstep
        self._watch = Watch(config.events)
        self._budget = Budget()
        self._directives: deque[str] = deque(maxlen=1)
        self._unanswered: list[Event] = []
        self._question: _Question | None = None
        self._straggler: Future[Advice] | None = None
        """An answer that lockstep gave up waiting for. The staff is busy until it comes."""
        self._marks = [Sample(0, 0, 0, 0)]
        """The score at each change of doctrine."""
        self._told: set[str] = set()
        self._first = True
        self._failures = self._tick = self._next_look = self._next_review = self._quiet_until = 0
        self._drained_events = self._drained_calls = 0

    @property
    def usage(self) -> Usage:
        return self._budget.usage

    @property
    def thinking(self) -> bool:
        return self._question is not None

    def start(self) -> DoctrineChange:
        """What plays from tick 0. Only an instant staff has a say in it."""
        if not self.history:
            advice = Advice()
            if self.staff.instant and not self.frozen:
                advice = self._advise(Briefing(self.directive, self.doctrine, self.config, first=True))
                self._first, self._next_review = False, self.config.timing.review_ticks
                self._tell(advice.warning)
            self.history.append(_opening(advice, self.staff, self._opening))
            self.doctrine = self.history[0].doctrine
        return self.history[0]

    def update(self, field: Battlefield, dispatch: Dispatch = _NO_NEWS) -> DoctrineChange | None:
        """Call with every state. Returns the change, if the doctrine changes now."""
        self._tick = tick = field.tick
        self._note(self._watch.dispatch(tick, dispatch))
        if self._directives:
            self._take_directive(self._directives.pop())
        if tick >= self._next_look:
            self.start()
            self._next_look = tick + self.config.timing.watch_ticks
            self._note(self._watch.look(field))
            self._check_region(field)
            if self._should_ask():
                self._ask(field, dispatch.offensive)
        return self._hear(self._question) if self._question else None

    def set_directive(self, text: str) -> None:
        """From any thread. It counts from the next state, and a reply to the old directive is dropped."""
        self._directives.append(clean_directive(text))

    def reconfigure(self, config: OperationalConfig) -> None:
        self.config, self._watch.config = config, config.events

    def drain_events(self) -> list[Event]:
        """Those since the last time."""
        fresh, self._drained_events = self.events[self._drained_events :], len(self.events)
        return fresh

    def drain_calls(self) -> list[ModelCall]:
        """Those that have ended since the last time."""
        fresh, self._drained_calls = self.calls[self._drained_calls :], len(self.calls)
        return fresh

    def close(self) -> None:
        """Asks no more and waits for nothing. A call still in flight is counted, without its tokens."""
        self.frozen = True
        if question := self._question:
            self._question = None
            self._charge(self._answer(question.briefing, question.answer, "the match ended first").call)

    def _note(self, events: list[Event]) -> None:
        self.events += events
        self._unanswered += events

    def _tell(self, warning: str) -> None:
        """Warnings that begin alike, up to a colon, are one warning."""
        if warning and (gist := warning.partition(": ")[0]) not in self._told:
            self._told.add(gist)
            self.events.append(Event(tick=self._tick, kind="notice", text=warning))
            log.warning("%s", warning)

    def _check_region(self, field: Battlefield) -> None:
        """A doctrine file is written before the map is known."""
        name = self.doctrine.offensive.region if self.doctrine.offensive else ""
        if name and field.regions.named(name) is None:
            known = ", ".join(region.name for region in field.regions.all)
            self._tell(f"This map has no region {name!r}, so headquarters picks the offensive's. It has: {known}.")

    def _take_directive(self, text: str) -> None:
        if text == self.directive:
            return
        self.directive, self._next_look = text, 0
        if self.frozen:
            self._tell("The doctrine is frozen for this match, so the directive changes nothing.")
        if not self._failures:
            self._quiet_until = 0
        self._note([Event(tick=self._tick, kind="directive_changed", text="The directive has changed", subject=text)])

    def _should_ask(self) -> bool:
        urgent = self._first or bool(self._unanswered)
        if self.frozen or self._question or self._tick < self._quiet_until:
            return False
        if not urgent and self._tick < self._next_review:
            return False
        if self.staff.source != "llm":
            return True
        if cap := self._budget.cap_reached(self.config.budget):
            self._tell(f"The model is asked no more: this match has reached budget.{cap} of operational.toml.")
            return False
        return self._budget.affords(self._tick, self.config.budget, urgent=urgent)

    def _ask(self, field: Battlefield, offensive: OffensiveStatus | None) -> None:
        self.situation = assess(field, self._watch, offensive, self.config)
        marks = [*self._marks, self._watch.ledger.now]
        spells = [
            Spell(change.doctrine.name, start.tick, end.tick, end.destroyed - start.destroyed, end.lost - start.lost)
            for change, start, end in zip(self.history, marks, marks[1:], strict=False)
        ]
        briefing = Briefing(
            self.directive,
            self.doctrine,
            self.config,
            self.situation,
            events=tuple(self._unanswered),
            earlier_events=tuple(e for e in self.events if e.kind != "notice" and e not in self._unanswered),
            spells=tuple(spells[-_KEPT_SPELLS:]),
            first=self._first,
        )
        answer: Future[Advice] = Future()
        self._question = _Question(briefing, answer)
        if self.staff.instant:
            answer.set_result(self._advise(briefing))
        elif self._straggler and not self._straggler.done():
            answer.set_result(self._answer(briefing, answer, "the last question is still open"))
        else:  # A daemon, unlike an executor's thread, does not hold up the program's exit.
            threading.Thread(
                target=lambda: answer.set_result(self._advise(briefing)), name="staff", daemon=True
            ).start()

    def _advise(self, briefing: Briefing) -> Advice:
        try:
            advice = self.staff.advise(briefing)
            if not isinstance(advice, Advice):
                raise TypeError(f"advise() must return an Advice, not {type(advice).__name__}")
            if advice.doctrine:
                advice.doctrine.amended()  # A copy made with model_copy has not been validated.
        except Exception as error:
            log.log(logging.DEBUG if self._failures else logging.ERROR, "The staff raised an error", exc_info=True)
            return Advice(warning=f"The staff raised {type(error).__name__}: {error}"[:300], failed=True)
        return advice

    def _hear(self, question: _Question) -> DoctrineChange | None:
        briefing, timing = question.briefing, self.config.timing
        age = self._tick - briefing.tick
        if self._lockstep and not self.staff.instant:
            if age < timing.reply_ticks:
                return None
            started = time.perf_counter()
            if not wait([question.answer], self.config.model.timeout_seconds + _GRACE_SECONDS).done:
                self._straggler = question.answer
            self.waited_seconds += time.perf_counter() - started
        elif not question.answer.done():
            return None
        self._question = None
        advice = self._answer(briefing, question.answer, "its time ran out")
        self._charge(advice.call)
        self._tell(advice.warning)
        if not self._lockstep and age > timing.stale_ticks and not advice.failed:
            self._tell(f"A reply came too late and was dropped: it was {age} ticks old.")
        elif briefing.directive != self.directive:
            self._next_look = 0
            return None
        elif not advice.failed:
            return self._adopt(briefing, advice)
        self._quiet_until = self._tick + min(timing.most_backoff_ticks, timing.backoff_ticks * 2**self._failures)
        self._failures += 1
        return None

    def _answer(self, briefing: Briefing, answer: Future[Advice], why_not: str) -> Advice:
        """The answer if it has come. Otherwise a failure, kept as a call so that a replay fails there too."""
        if answer.done():
            return answer.result()
        call = ModelCall(tick=briefing.tick, trigger=briefing.trigger, error=f"no answer: {why_not}")
        warning = f"The staff gave {call.error}. Play goes on under the last doctrine."
        return Advice(warning=warning, failed=True, call=call if self.staff.source == "llm" else None)

    def _charge(self, call: ModelCall | None) -> None:
        if call:
            self.calls.append(call)
            self._budget.charge(call)

    def _adopt(self, briefing: Briefing, advice: Advice) -> DoctrineChange | None:
        timing = self.config.timing
        self._first, self._failures = False, 0
        self._quiet_until, self._next_review = briefing.tick + timing.quiet_ticks, briefing.tick + timing.review_ticks
        del self._unanswered[: len(briefing.events)]
        if not advice.doctrine or advice.doctrine == self.doctrine:
            return None
        self.doctrine = advice.doctrine
        self._marks.append(self._watch.ledger.now)
        change = DoctrineChange(
            tick=self._tick,
            doctrine=self.doctrine,
            source=self.staff.source,
            trigger=briefing.trigger,
            notes=advice.notes,
        )
        self.history.append(change)
        return change
