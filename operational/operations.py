"""Runs the operational layer through one match: decides when to ask the staff, and applies its answers."""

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
_A_QUESTION = "I read that as a question, so nothing changes."

log = logging.getLogger("stavka.operational")


def doctrine_for(
    directive: str, staff: Staff, config: OperationalConfig, opening: Doctrine | None = None
) -> DoctrineChange:
    """Return the doctrine that a staff writes for a directive, without a match. Raises an error if the staff fails."""
    return Operations(config, staff, directive, opening).rehearse()


@dataclass(frozen=True)
class _Request:
    """The part of a line that goes to the staff, and the answer to any questions in it."""

    line: Line
    said: str
    answered: str = ""
    opens: bool = False
    confirmed: bool = False
    """Whether the line was "yes", and `said` is the line before it."""


class Operations:
    """The operational layer of one match.

    Only `say` may be called from outside the game's thread. `opening` replaces the default doctrine from the first
    tick. If `frozen`, the staff is never asked. `script` holds lines to say at given ticks.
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
        """The situation that the staff was last given."""
        self.recalled: Recollection | None = None
        """What the memory knows about this match's opponent. Set it before `start`."""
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
        """For each speaker, the line whose suggested order a "yes" would accept. The user's key is the empty string."""
        self._unanswered: list[Event] = []
        self._period_starts: list[Sample] = []
        """Credits destroyed and lost so far, noted at each change of doctrine."""
        self._warned: set[str] = set()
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
        """How long a lockstep game has waited for the staff."""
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
                self._warn_once(str(error))
        self.doctrine = self.doctrine.amended(orders=orders)
        self.order_log = OrderLog(self.map_types)
        self.order_log.enter(self.doctrine, 0, 0)

    def start(self) -> DoctrineChange:
        """Set the doctrine for tick 0. Only an instant staff answers in time to change it."""
        if not self.history:
            briefing = self._opening_briefing()
            if self.staff.instant and not self.frozen:
                self._apply_advice(briefing, self._runner.advise(briefing))
            elif self._requests:
                self._acknowledge(self._requests[0].line)
            if not self.history:
                self._change(self.doctrine, self._source, "start", (), 0)
        return self.history[0]

    def rehearse(self) -> DoctrineChange:
        """Wait for the staff's first answer, without playing a match. Raises `InputError` if the staff fails."""
        briefing = self._opening_briefing()
        advice = self.staff.advise(briefing)
        if advice.failed:
            raise InputError(advice.warning)
        self._apply_advice(briefing, advice)
        return self.history[0]

    def update(self, field: Battlefield, status: StatusReport = _NO_NEWS) -> DoctrineChange | None:
        """Call this with every game state. Returns the latest change of doctrine if there was one at this state."""
        self.start()
        self._field, self._status, self._tick, known = field, status, field.tick, len(self.history)
        self._add_events(self._detector.from_status(self._tick, status))
        for news in self.order_log.follow(status.orders, self._tick):
            self.conversation.remark(self._tick, "report", news)
        if looks := self._tick >= self._next_look:
            self._next_look = self._tick + self.config.timing.watch_ticks
            self._add_events(self._detector.look(field))
            self._check_region(field)
        for line in self.conversation.take(self._tick):
            self._read_line(line)
        self._run_staff()
        if looks and self._should_ask():
            self._runner.ask(self._briefing())
            self._run_staff()
        return self.history[-1] if len(self.history) > known else None

    def say(self, text: str, speaker: str = "") -> Line:
        """Queue a line, from any thread, to be read at the next state.

        `speaker` names an ally, and is empty for the user.
        """
        return self.conversation.post(text, speaker)

    set_directive = say

    def briefing(self) -> Briefing:
        """What the staff would be told now."""
        return self._briefing()

    def reconfigure(self, config: OperationalConfig) -> None:
        self.config, self._detector.config = config, config.events

    def drain_events(self) -> list[Event]:
        """Return the events since the last call."""
        fresh, self._drained_events = self.events[self._drained_events :], len(self.events)
        return fresh

    def drain_calls(self) -> list[ModelCall]:
        """Return the model calls that have finished since the last call."""
        fresh, self._drained_calls = self.calls[self._drained_calls :], len(self.calls)
        return fresh

    def close(self) -> None:
        """Stop asking the staff, without waiting for it. An unfinished call is counted, but its tokens are not."""
        self.frozen = True
        if self.thinking:
            self._charge(self._runner.hang_up("the match ended first").call)
        self._requests.clear()
        self.conversation.close(self._tick)

    def debrief(self, report: str) -> tuple[str, ...]:
        """Ask the staff for lessons from the after-action report, if the budget allows. Call this after `close`."""
        if not (most := self.config.memory.new_lessons) or self._why_unavailable():
            return ()
        hindsight = self._runner.debrief(self._briefing(), report)
        self._charge(hindsight.call)
        if hindsight.call and hindsight.call.error:
            log.warning("The model wrote no lesson: it failed with %s.", hindsight.call.error.rstrip("."))
        return hindsight.lessons[:most]

    def _add_events(self, events: list[Event]) -> None:
        self.events += events
        self._unanswered += events

    def _warn_once(self, warning: str) -> None:
        """Show a warning once. Warnings with the same text before the first colon count as the same."""
        if warning and (gist := warning.partition(": ")[0]) not in self._warned:
            self._warned.add(gist)
            self.events.append(Event(tick=self._tick, kind="notice", text=warning))
            self.conversation.remark(self._tick, "notice", warning)
            log.warning("%s", warning)

    def _check_region(self, field: Battlefield) -> None:
        """Warn if the offensive's region is not on this map, which a doctrine file cannot know in advance."""
        name = self.doctrine.offensive.region if self.doctrine.offensive else ""
        if name and field.regions.named(name) is None:
            known = ", ".join(region.name for region in field.regions.all)
            self._warn_once(f"This map has no region {name!r}, so headquarters picks the offensive's. It has: {known}.")

    def _opening_briefing(self) -> Briefing:
        if not self.directive or self.frozen:
            return self._briefing()
        self._requests.append(_Request(self.conversation.hear(Line(self.directive), 0), self.directive, opens=True))
        return self._briefing(self._requests[0])

    def _read_line(self, line: Line) -> None:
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
            self._run_staff()
        if not line.reply.done():
            self._acknowledge(line)

    def _with_offer(self, question: Line, answer: str, answerable: bool) -> str:
        """A question is never an order, but the answer to "can we attack?" offers one."""
        if not (offer := offer_for(question.text, self._briefing(_Request(question, question.text), line_only=True))):
            return answer
        self.offered[question.speaker] = question.text
        return f"{answer if answerable else _A_QUESTION} {offer}"

    def _acknowledge(self, line: Line) -> None:
        text = f"Received. {self._staff_name.capitalize()} will read it{' in its turn' * (len(self._requests) > 1)}."
        self.conversation.remark(self._tick, "received", text, line.number)

    @property
    def _staff_name(self) -> str:
        return "the model" if self.staff.source == "llm" else "the staff"

    def _run_staff(self) -> None:
        """Apply the staff's answer if it is due, and then give it the waiting lines one at a time."""
        while self.thinking or self._requests:
            if briefing := self._runner.asked:
                if not (advice := self._runner.hear(self._tick, self.config, pressed=bool(self._requests))):
                    return
                self._apply_advice(briefing, advice)
            elif self._requests[0].confirmed and not isinstance(self.staff, OfflineStaff):
                self._read_offline("")
            elif obstacle := self._why_unavailable():
                self._fall_back(obstacle)
            else:
                self._runner.ask(self._briefing(self._requests[0]))

    def _why_unavailable(self) -> str:
        """Why the staff cannot be given a line now."""
        if self._timer.backs_off(self._tick) and not self.staff.instant:
            return f"{self._staff_name.capitalize()} failed recently"
        if self.staff.source != "llm":
            return ""
        if cap := self._budget.cap_reached(self.config.budget):
            return f"This match has reached budget.{cap} of operational.toml"
        return (
            ""
            if self._budget.affords_line(self._tick, self.config.budget)
            else "The model's token allowance is used up for now"
        )

    def _should_ask(self) -> bool:
        urgent = self._timer.first or bool(self._unanswered)
        if self.frozen or self.thinking or not self._timer.is_due(self._tick, urgent=urgent):
            return False
        if self.staff.source != "llm":
            return True
        if cap := self._budget.cap_reached(self.config.budget):
            self._warn_once(
                f"The model will not be called again: this match has reached budget.{cap} of operational.toml."
            )
            return False
        return self._budget.affords(self._tick, self.config.budget, urgent=urgent)

    def _briefing(self, request: _Request | None = None, *, line_only: bool = False) -> Briefing:
        """Build a briefing. An instant staff gets a line alone; others also get the pending events, to save a call."""
        if self._field:
            self.situation = assess(self._field, self._detector, self._status.offensive, self.config)
        marks = [*self._period_starts, self._detector.combat_log.now]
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

    def _apply_advice(self, briefing: Briefing, advice: Advice) -> None:
        self._charge(advice.call)
        if not (briefing.said and advice.warning in advice.notes):
            self._warn_once(advice.warning)
        if advice.failed:
            self._timer.failed(self._tick, self.config.timing)
            if briefing.said:
                self._fall_back(f"{self._staff_name.capitalize()} failed")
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
        self._period_starts.append(self._detector.combat_log.now if self.history else Sample(0, 0, 0, 0))
        self.history.append(
            DoctrineChange(tick=self._tick, doctrine=doctrine, source=source, trigger=trigger, notes=notes)
        )
