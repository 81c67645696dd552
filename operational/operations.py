"""Runs the operational layer through one match: when to ask the staff, and what comes of its answer."""

import logging
from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from battlefield.field import Battlefield
from bridge.rules import ActorType
from groundwork.problems import InputError
from operational.config import OperationalConfig
from operational.dialogue.answers import Answers
from operational.dialogue.conversation import Conversation, Line, clean_line
from operational.dialogue.questions import is_no, is_yes, sort_line
from operational.dialogue.read_back import read_back
from operational.doctrine.library import check_order_names
from operational.doctrine.model import SEED_DOCTRINE, Doctrine
from operational.doctrine.names import NO_MAP_TYPES, map_types_of
from operational.memory.entries import Recollection
from operational.order_log import OrderLog
from operational.records import DoctrineChange, Event, ModelCall, Source, Usage
from operational.reports import StatusReport
from operational.situation.assessment import Situation, assess
from operational.situation.combat_log import Sample
from operational.situation.events import EventDetector
from operational.staff.base import Advice, Staff
from operational.staff.briefing import Briefing, DoctrinePeriod
from operational.staff.budget import Budget
from operational.staff.offline.lines import offer_for
from operational.staff.offline.staff import OfflineStaff
from operational.staff.review_timer import ReviewTimer
from operational.staff.runner import StaffRunner

_KEPT_PERIODS = 4
_NO_NEWS = StatusReport()
_FROZEN = "--doctrine is frozen for this match, so that changes nothing. To give orders, use --opening instead."
_A_QUESTION = "I took that for a question, so nothing changes."

log = logging.getLogger("stavka.operational")


def doctrine_for(
    directive: str, staff: Staff, config: OperationalConfig, opening: Doctrine | None = None
) -> DoctrineChange:
    """The doctrine that a staff writes for a directive with no battle. With nothing to play on, failure is an error."""
    return Operations(config, staff, directive, opening).rehearse()


@dataclass(frozen=True)
class _Request:
    """The part of a line that is for the staff, and the answer to the rest."""

    line: Line
    said: str
    answered: str = ""
    opens: bool = False
    confirmed: bool = False
    """Whether the line was "yes", and `said` is the line before it."""


class Operations:
    """All but `say` is for the game's thread.

    `opening` plays from the first tick in the seed's place. If `frozen`, the staff is never asked.
    `script` is lines to hear, by tick.
    """

    def __init__(
        self,
        config: OperationalConfig,
        staff: Staff,
        directive: str = "",
        opening: Doctrine | None = None,
        frozen: bool = False,
        lockstep: bool = True,
        script: Iterable[tuple[int, str]] = (),
    ) -> None:
        self.config, self.staff, self.frozen = config, staff, frozen
        self.directive = clean_line(directive)
        self.doctrine = opening or SEED_DOCTRINE
        if self.doctrine.orders:
            self.doctrine = self.doctrine.amended(orders=[dict(one) | {"by": "user"} for one in self.doctrine.orders])
        self.history: list[DoctrineChange] = []
        self.events: list[Event] = []
        self.calls: list[ModelCall] = []
        self.conversation = Conversation(script)
        self.order_log = OrderLog()
        self.order_log.enter(self.doctrine, 0, 0)
        self.situation: Situation | None = None
        """As the staff was last told it."""
        self.recalled: Recollection | None = None
        """What a memory gives to this match. Set it before `start`."""
        self.map_types = NO_MAP_TYPES
        """The names that the match's rules add to the stock ones."""
        self._source: Source = "file" if opening else "seed"
        self._runner = StaffRunner(staff, lockstep)
        self._detector = EventDetector(config.events)
        self._budget = Budget()
        self._field: Battlefield | None = None
        self._status = _NO_NEWS
        self._requests: deque[_Request] = deque()
        self._lines: list[str] = []
        self._before: Doctrine | None = None
        self.offered: dict[str, str] = {}
        """By speaker, the line whose nearest order a "yes" would give. The user is the empty name."""
        self._unanswered: list[Event] = []
        self._marks: list[Sample] = []
        """The score at each change of doctrine."""
        self._told: set[str] = set()
        self._timer = ReviewTimer()
        self._tick = self._next_look = 0
        self._drained_events = self._drained_calls = 0

    @property
    def usage(self) -> Usage:
        return self._budget.usage

    @property
    def thinking(self) -> bool:
        return self._runner.asked is not None

    @property
    def waited_seconds(self) -> float:
        """For which a lockstep game has stood still for the staff."""
        return self._runner.waited_seconds

    def learn_rules(self, types: Sequence[ActorType], *, strict: bool = True) -> None:
        """Call before `start`, so that the directive and the opening doctrine can name a map's own units.

        An unknown name in the opening doctrine is an `InputError` if `strict`, and otherwise a warning.
        """
        self.map_types = map_types_of(types)
        orders = list(self.doctrine.orders)
        for index, order in enumerate(orders):
            try:
                orders[index] = check_order_names(order, self.doctrine.name, self.map_types)
            except InputError as error:
                if strict:
                    raise
                self._tell(str(error))
        self.doctrine = self.doctrine.amended(orders=orders)
        self.order_log = OrderLog(self.map_types)
        self.order_log.enter(self.doctrine, 0, 0)

    def start(self) -> DoctrineChange:
        """What plays from tick 0. Only an instant staff has a say in it."""
        if not self.history:
            briefing = self._open()
            if self.staff.instant and not self.frozen:
                self._settle(briefing, self._runner.advise(briefing))
            elif self._requests:
                self._acknowledge(self._requests[0].line)
            if not self.history:
                self._change(self.doctrine, self._source, "start", (), 0)
        return self.history[0]

    def rehearse(self) -> DoctrineChange:
        """In place of a match: the staff's first answer, waited for. Raises `InputError` if there is none."""
        briefing = self._open()
        advice = self.staff.advise(briefing)
        if advice.failed:
            raise InputError(advice.warning)
        self._settle(briefing, advice)
        return self.history[0]

    def update(self, field: Battlefield, status: StatusReport = _NO_NEWS) -> DoctrineChange | None:
        """Call with every state. Returns the last change, if the doctrine changes now."""
        self.start()
        self._field, self._status, self._tick, known = field, status, field.tick, len(self.history)
        self._note(self._detector.from_status(self._tick, status))
        for news in self.order_log.follow(status.orders, self._tick):
            self.conversation.remark(self._tick, "report", news)
        if looks := self._tick >= self._next_look:
            self._next_look = self._tick + self.config.timing.watch_ticks
            self._note(self._detector.look(field))
            self._check_region(field)
        for line in self.conversation.take(self._tick):
            self._hear(line)
        self._consult()
        if looks and self._should_ask():
            self._runner.ask(self._briefing())
            self._consult()
        return self.history[-1] if len(self.history) > known else None

    def say(self, text: str, speaker: str = "") -> Line:
        """From any thread. The line is heard at the next state. `speaker` names an ally, and is empty for the user."""
        return self.conversation.post(text, speaker)

    set_directive = say

    def briefing(self) -> Briefing:
        """What the staff would be told now."""
        return self._briefing()

    def reconfigure(self, config: OperationalConfig) -> None:
        self.config, self._detector.config = config, config.events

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
        if self.thinking:
            self._charge(self._runner.hang_up("the match ended first").call)
        self._requests.clear()
        self.conversation.close(self._tick)

    def debrief(self, report: str) -> tuple[str, ...]:
        """After `close`: the lessons that the staff draws from the after-action report, if the budget allows a call."""
        if not (most := self.config.memory.new_lessons) or self._obstacle():
            return ()
        hindsight = self._runner.debrief(self._briefing(), report)
        self._charge(hindsight.call)
        if hindsight.call and hindsight.call.error:
            log.warning("The model wrote no lesson: it failed with %s.", hindsight.call.error.rstrip("."))
        return hindsight.lessons[:most]

    def _note(self, events: list[Event]) -> None:
        self.events += events
        self._unanswered += events

    def _tell(self, warning: str) -> None:
        """Warnings that begin alike, up to a colon, are one warning."""
        if warning and (gist := warning.partition(": ")[0]) not in self._told:
            self._told.add(gist)
            self.events.append(Event(tick=self._tick, kind="notice", text=warning))
            self.conversation.remark(self._tick, "notice", warning)
            log.warning("%s", warning)

    def _check_region(self, field: Battlefield) -> None:
        """A doctrine file is written before the map is known."""
        name = self.doctrine.offensive.region if self.doctrine.offensive else ""
        if name and field.regions.named(name) is None:
            known = ", ".join(region.name for region in field.regions.all)
            self._tell(f"This map has no region {name!r}, so headquarters picks the offensive's. It has: {known}.")

    def _open(self) -> Briefing:
        if not self.directive or self.frozen:
            return self._briefing()
        self._requests.append(_Request(self.conversation.hear(Line(self.directive), 0), self.directive, opens=True))
        return self._briefing(self._requests[0])

    def _hear(self, line: Line) -> None:
        self.conversation.hear(line, self._tick)
        offered = self.offered.pop(line.speaker, "")
        confirmed = bool(offered) and is_yes(line.text)
        topics, said = ([], offered) if confirmed else sort_line(line.text, from_ally=bool(line.speaker))
        assert self._field
        answered = Answers(self._field, self._status, self.doctrine.name, self.order_log.standing).to(topics)
        if offered and is_no(line.text):
            answered, said = "Nothing changes.", ""
        elif topics and not (said or self.frozen or line.speaker):
            answered = self._with_offer(line, answered, answerable=topics != ["unknown"])
        if not said or self.frozen:
            reply = f"{answered} {_FROZEN if said else ''}".strip() or "That line is empty, so nothing changes."
            self.conversation.answer(line, self._tick, reply)
            return
        self._requests.append(_Request(line, said, answered, confirmed=confirmed))
        if not self.thinking:
            self._consult()
        if not line.reply.done():
            self._acknowledge(line)

    def _with_offer(self, question: Line, answer: str, answerable: bool) -> str:
        """A question is never an order, but the answer to "can we attack?" offers one."""
        if not (offer := offer_for(question.text, self._briefing(_Request(question, question.text), line_only=True))):
            return answer
        self.offered[question.speaker] = question.text
        return f"{answer if answerable else _A_QUESTION} {offer}"

    def _acknowledge(self, line: Line) -> None:
        text = f"Received. {self._whom.capitalize()} will read it{' in its turn' * (len(self._requests) > 1)}."
        self.conversation.remark(self._tick, "received", text, line.number)

    @property
    def _whom(self) -> str:
        return "the model" if self.staff.source == "llm" else "the staff"

    def _consult(self) -> None:
        """Takes the answer that is due, and puts the lines that wait, one at a time."""
        while self.thinking or self._requests:
            if briefing := self._runner.asked:
                if not (advice := self._runner.hear(self._tick, self.config, pressed=bool(self._requests))):
                    return
                self._settle(briefing, advice)
            elif self._requests[0].confirmed and not isinstance(self.staff, OfflineStaff):
                self._read_offline("")
            elif obstacle := self._obstacle():
                self._fall_back(obstacle)
            else:
                self._runner.ask(self._briefing(self._requests[0]))

    def _obstacle(self) -> str:
        """Why the staff cannot be given a line now."""
        if self._timer.backs_off(self._tick) and not self.staff.instant:
            return f"{self._whom.capitalize()} has lately failed"
        if self.staff.source != "llm":
            return ""
        if cap := self._budget.cap_reached(self.config.budget):
            return f"This match has reached budget.{cap} of operational.toml"
        return (
            "" if self._budget.affords_line(self._tick, self.config.budget) else "The model's tokens are spent for now"
        )

    def _should_ask(self) -> bool:
        urgent = self._timer.first or bool(self._unanswered)
        if self.frozen or self.thinking or not self._timer.is_due(self._tick, urgent=urgent):
            return False
        if self.staff.source != "llm":
            return True
        if cap := self._budget.cap_reached(self.config.budget):
            self._tell(f"The model is asked no more: this match has reached budget.{cap} of operational.toml.")
            return False
        return self._budget.affords(self._tick, self.config.budget, urgent=urgent)

    def _briefing(self, request: _Request | None = None, *, line_only: bool = False) -> Briefing:
        """An instant staff is given a line by itself. Any other costs time or money, so it gets the events too."""
        if self._field:
            self.situation = assess(self._field, self._detector, self._status.offensive, self.config)
        marks = [*self._marks, self._detector.combat_log.now]
        periods = [
            DoctrinePeriod(
                change.doctrine.name, start.tick, end.tick, end.destroyed - start.destroyed, end.lost - start.lost
            )
            for change, start, end in zip(self.history, marks, marks[1:], strict=False)
        ]
        events = [] if request and (line_only or self.staff.instant) else list(self._unanswered)
        if request and not request.opens:
            events.append(
                Event(tick=self._tick, kind="directive_changed", text="The directive has changed", subject=request.said)
            )
        doctrine = self.order_log.with_room(self.doctrine, for_user=bool(request))
        return Briefing(
            request.said if request else self.directive,
            doctrine,
            self.config,
            self.situation,
            events=tuple(events),
            earlier_events=tuple(e for e in self.events if e.kind != "notice" and e not in self._unanswered),
            periods=tuple(periods[-_KEPT_PERIODS:]),
            first=request.opens if request and line_only else self._timer.first,
            said=request.said if request else "",
            speaker=request.line.speaker if request else "",
            confirmed=bool(request and request.confirmed),
            earlier_lines=tuple(self._lines),
            before=self._before,
            reports=self.order_log.reports(doctrine),
            next_id=self.order_log.next_id,
            recalled=None if line_only else self.recalled,
            map_names={name: added.arm for name, added in self.map_types.items()},
            map_types=self.map_types,
        )

    def _charge(self, call: ModelCall | None) -> None:
        if call:
            self.calls.append(call)
            self._budget.charge(call)

    def _settle(self, briefing: Briefing, advice: Advice) -> None:
        self._charge(advice.call)
        if not (briefing.said and advice.warning in advice.notes):
            self._tell(advice.warning)
        if advice.failed:
            self._timer.failed(self._tick, self.config.timing)
            if briefing.said:
                self._fall_back(f"{self._whom.capitalize()} failed")
            return
        if briefing.first or not (briefing.said and self.staff.instant):
            self._timer.reviewed(briefing.tick, self.config.timing)
        self._timer.answered()
        self._unanswered = [event for event in self._unanswered if event not in briefing.events]
        self._adopt(briefing, advice, self.staff.source)

    def _fall_back(self, why: str) -> None:
        if isinstance(self.staff, OfflineStaff):
            briefing = self._briefing(self._requests[0], line_only=True)
            self._adopt(briefing, Advice(unread=(briefing.said,)), "offline", f"{why}.")
        else:
            self._read_offline(f"{why}, so the offline staff read this line.")

    def _read_offline(self, preface: str) -> None:
        briefing = self._briefing(self._requests[0], line_only=True)
        self._adopt(briefing, StaffRunner(OfflineStaff(), lockstep=True).advise(briefing), "offline", preface)

    def _adopt(self, briefing: Briefing, advice: Advice, source: Source, preface: str = "") -> None:
        old = new = self.doctrine
        request = self._requests.popleft() if briefing.said else None
        if advice.doctrine and advice.doctrine != briefing.doctrine:
            new, notes = self.order_log.guarded(briefing.doctrine, advice.doctrine, briefing.said, briefing.speaker)
            advice = replace(advice, notes=(*advice.notes, *notes))
        ended = [order.id for order in old.orders if self.order_log.has_ended(order.id)]
        if new != old or not self.history:
            given = request.line.tick if request else self._tick
            self._change(new, source if advice.doctrine else self._source, briefing.trigger, advice.notes, given)
        if not request:
            return
        if advice.offer:
            self.offered[request.line.speaker] = request.said
        if new != old:
            self._before = old
        if new != old or not advice.unread:
            self.directive = request.said
            self._lines.append(request.said)
            self.events += briefing.happened("directive_changed")
        reply = " ".join(filter(None, (request.answered, preface, read_back(old, new, advice, ended))))
        self.conversation.answer(request.line, self._tick, reply, advice.unread)

    def _change(self, doctrine: Doctrine, source: Source, trigger: str, notes: tuple[str, ...], given: int) -> None:
        self.doctrine = doctrine
        self.order_log.enter(doctrine, self._tick, given)
        self._marks.append(self._detector.combat_log.now if self.history else Sample(0, 0, 0, 0))
        self.history.append(
            DoctrineChange(tick=self._tick, doctrine=doctrine, source=source, trigger=trigger, notes=notes)
        )
