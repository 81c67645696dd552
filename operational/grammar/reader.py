"""Reads a line against the standing orders."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from operational.grammar.audit import unused
from operational.grammar.book import Book, order_of
from operational.grammar.conditions import Gate, timed
from operational.grammar.discourse import sayings_of
from operational.grammar.effects import Amend, Effect, Give, Lean, Permit, Undo, Withdraw, doing
from operational.grammar.lexicon import amounts
from operational.grammar.reference import Saying
from operational.grammar.swaps import swap
from operational.grammar.tokens import Unsure, at, tokens_of
from operational.names import overlap
from operational.orders import MOST_ORDERS, BuildOrder, LimitOrder, StandingOrder, TaskOrder
from operational.wording import TICKS_A_SECOND

_ENDLESS = ("defend", "guard", "press", "hold", "come_home", "")
_ERRANDS = ("expand", "scout", "attack", "raid", "defend", "gather")
_PURPOSE = re.compile(r"\bso(?= (?:you|we) )", re.IGNORECASE)
"""After an order this begins its purpose. After a report it begins the order: "he has no air, so you can sell AA"."""
_REPORTING = ("thing", "them", "subject", "owner", "feature", "compass", "site", "be", "it")


@dataclass
class Interpretation:
    book: Book
    stages: list[dict[str, bool]] = field(default_factory=lambda: [{}])
    """For each step of a plan of leanings, its ideas and whether each is wanted."""
    notes: list[str] = field(default_factory=list)
    unread: list[str] = field(default_factory=list)
    undone: bool = False
    """Whether the last line was taken back."""


def read_line(
    line: str,
    book: Book,
    now: int = 0,
    phases: Sequence[int] = (),
    before: Sequence[StandingOrder] | None = None,
    from_ally: bool = False,
) -> Interpretation:
    """`phases` are the ticks at which the game's phases begin, and `before` the orders as they were a line ago."""
    tokens, mended, passed = tokens_of(line, from_ally)
    reader, sayings = _Reader(line, book, now, phases, before), sayings_of(line, tokens, now)
    reader.hear_all(sayings)
    if not reader.understood and at(tokens, 0).kind in _REPORTING and (purpose := _PURPOSE.search(line)):
        parted, _, _ = tokens_of(f"{line[: purpose.end()]},{line[purpose.end() + 1 :]}", from_ally)
        sayings = sayings_of(line, parted, now)
        reader = _Reader(line, book, now, phases, before)
        reader.hear_all(sayings)
    reading = reader.reading
    remarks = [saying.words for saying in sayings if saying.remark]
    if not reader.understood:
        reading.unread = [saying.words for saying in sayings] or [line]
    elif remarks:
        reading.notes.append(f"Taken as a remark, not an order: {_quoted(remarks)}.")
    reading.unread += [word for word in passed if word not in " ".join(reading.unread)]
    reading.unread = list(dict.fromkeys(reading.unread))
    if used := [
        f'"{slip}" as "{word}"' for slip, word in mended.items() if slip not in " ".join(reading.unread).casefold()
    ]:
        reading.notes.append(f"Read {', '.join(used)}.")
    return reading


def _quoted(parts: list[str]) -> str:
    return ", ".join(f'"{part}"' for part in parts)


class _Reader:
    def __init__(
        self, line: str, book: Book, now: int, phases: Sequence[int], before: Sequence[StandingOrder] | None
    ) -> None:
        self.line, self.reading, self.now, self.phases, self.before = line, Interpretation(book), now, phases, before
        self.understood = False
        self._given: list[StandingOrder] = []
        """By the last clause."""
        self._leant = self._failed = False

    def hear_all(self, sayings: list[Saying]) -> None:
        waiting = [saying for saying in sayings if not saying.remark]
        while waiting:
            saying = waiting.pop(0)
            if waiting and self._swaps(saying, waiting[0]):
                waiting.pop(0)
            else:
                self._hear(saying)

    def _swaps(self, chosen: Saying, refused: Saying) -> bool:
        try:
            swapped = swap(self.reading.book, chosen, refused)
        except Unsure:
            return False
        self.understood |= swapped
        return swapped

    def _hear(self, saying: Saying) -> None:
        """A clause takes effect wholly or not at all."""
        reading = self.reading
        book, stages, notes = reading.book.copy(), [dict(stage) for stage in reading.stages], list(reading.notes)
        try:
            if saying.effects is None or (self._failed and saying.joint in ("then", "else")):
                raise Unsure
            if saying.effects:
                self._apply(saying, saying.effects)
            if len(reading.book.orders) > MOST_ORDERS:
                notes.append(f'A doctrine holds at most {MOST_ORDERS} orders, so "{saying.words}" is not added.')
                raise Unsure
            self.understood, self._failed = True, False
            reading.unread += [saying.passed] if saying.passed else []
            reading.unread += [self.line[token.start : token.end] for token in unused(saying)]
        except Unsure:
            reading.book, reading.stages, reading.notes = book, stages, notes
            reading.unread.append(saying.words)
            self._given, self._leant, self._failed = [], False, True

    def _apply(self, saying: Saying, effects: Sequence[Effect]) -> None:
        reading, frame = self.reading, saying.frame
        if "context" in frame.marks and any(
            isinstance(one, Give) and not ({"first", "odds", "keep_out"} & one.fields.keys()) for one in effects
        ):
            raise Unsure
        follows = saying.joint == "then" and not frame.when
        if follows and "opens" in frame.marks and "later" not in frame.marks:
            last = reading.book.latest(lambda _: True)
            self._given = [last] if last and not (_endless(last) or last.id in reading.book.ended) else []
        gives = [effect for effect in effects if isinstance(effect, Give)]
        timing = self._timing(saying, gives, follows) if gives else {}
        if (
            "instead" in frame.marks
            and gives
            and not any(getattr(order, "at_most", None) == 0 for order in self._given)
            and (
                old := reading.book.latest(
                    lambda order: (order.kind in ("limit", "build")) == (gives[0].fields["kind"] in ("limit", "build"))
                )
            )
        ):
            reading.book.put(old, None)
        leans = [effect for effect in effects if isinstance(effect, Lean) and not effect.aside]
        if (
            leans
            and follows
            and (
                self._leant
                or "later" in frame.marks
                or (self._given and all(map(_endless, self._given)) and reading.stages[-1])
            )
        ):
            reading.stages.append({})
        given = []
        for effect in effects:
            if isinstance(effect, Give):
                given.append(reading.book.add(order_of(effect.fields | timing | {"text": saying.words[:300]})))
            elif frame.when and not (isinstance(effect, Lean | Withdraw) and (effect.aside or gives)):
                if not self._ends_later(effect, frame.when):
                    raise Unsure
            elif not (timing.get("when") or timing.get("after")) or not isinstance(effect, Lean | Withdraw):
                self._do(effect, saying)
        if frame.deadline or "roughly" in frame.marks:
            how = "is done as soon as it can be" if frame.deadline else "is taken to mean that place as a whole"
            reading.notes.append(f'"{saying.words}" {how}.')
        self._given, self._leant = given, bool(leans)

    def _ends_later(self, effect: Effect, when: Gate) -> bool:
        """ "Stop raiding at 8:00" gives the raid an end."""
        book = self.reading.book
        old = book.latest(effect.matches) if isinstance(effect, Withdraw) else None
        if old:
            book.put(old, order_of(old.model_dump() | {"until": self._condition(when)}))
        return bool(old)

    def _do(self, effect: Effect, saying: Saying) -> None:
        reading = self.reading
        if isinstance(effect, Lean):
            stage = reading.stages[-1]
            stage[effect.idea] = stage.get(effect.idea, effect.wanted) if effect.aside else effect.wanted
        elif isinstance(effect, Withdraw):
            new = reading.book.first_new if effect.aside else reading.book.next_id
            if (
                reading.book.withdraw(lambda order: order.id < new and effect.matches(order), effect.parts)
                or effect.aside
            ):
                return
            if effect.needed:
                raise Unsure
            if effect.otherwise:
                self._apply(saying, effect.otherwise)
            else:
                reading.notes.append(f'No standing order answers to "{saying.words}".')
        elif isinstance(effect, Permit) and not reading.book.permit(effect.names) and not effect.aside:
            reading.notes.append(f'No standing order stands in the way of "{saying.words}".')
        elif isinstance(effect, Amend) and effect.otherwise and not _fits(reading.book, effect):
            self._apply(saying, effect.otherwise)
        elif isinstance(effect, Amend) and effect.again:
            reading.book.repeat(effect, saying.words)
        elif isinstance(effect, Amend):
            reading.book.amend(effect, saying.words)
        elif isinstance(effect, Undo):
            self._undo(effect.everything)

    def _undo(self, everything: bool) -> None:
        reading, book = self.reading, self.reading.book
        if everything:
            if not book.withdraw(lambda order: order.by == "user"):
                reading.notes.append("You have no standing orders.")
        elif self._given or self._leant:
            book.withdraw(lambda order: order.id in [given.id for given in self._given])
            reading.stages[-1] = {} if self._leant or not book.orders else reading.stages[-1]
        elif self._failed:
            return
        elif self.before is not None:
            self._restore(self.before)
        elif last := book.latest(lambda _: True):
            book.put(last, None)
        else:
            reading.notes.append("There is nothing to take back.")

    def _restore(self, before: Sequence[StandingOrder]) -> None:
        """An order that the last line withdrew comes back under a new id."""
        book, self.reading.undone = self.reading.book, True
        ids = {order.id: order.id for order in book.orders}
        book.orders = [order for order in book.orders if order.by != "user"]
        for order in (order for order in before if order.by == "user"):
            if order.id not in ids:
                ids[order.id], book.next_id = book.next_id, book.next_id + 1
            book.orders.append(order.model_copy(update={"id": ids[order.id], "after": ids.get(order.after, 0)}))

    def _timing(self, saying: Saying, gives: list[Give], follows: bool) -> dict[str, Any]:
        frame, first = saying.frame, gives[0].fields
        timing: dict[str, Any] = {
            key: self._condition(gate) for key in ("when", "until") if (gate := getattr(frame, key))
        }
        if "early" in frame.marks and first["kind"] == "limit" and self.phases and self.now < self.phases[0]:
            timing.setdefault("until", self._condition(timed("until", self.phases[0])))
        if frame.deadline and first.get("stance") == "attack" and frame.deadline.tick:
            start = frame.deadline.tick - amounts()["times"]["march"] * TICKS_A_SECOND
            timing |= {"when": self._condition(timed("when", start))} if start > self.now else {}
            frame.deadline = None
        elif frame.deadline and frame.deadline.tick is None and first.get("kind") != "build":
            raise Unsure
        if follows:
            return timing | self._sequel(first, "later" in frame.marks)
        if saying.joint == "then" and frame.when:
            self._hand_over(first, timing["when"])
        elif (
            saying.joint == "and"
            and self._given
            and not timing
            and first["kind"] == "posture"
            and self._given[-1].after
        ):
            timing["after"] = self._given[-1].after
        return timing

    def _sequel(self, new: dict[str, Any], later: bool) -> dict[str, Any]:
        """When an order begins that was to follow the last clause."""
        last = self._given[-1] if self._given else None
        if (
            new.get("at_most") == 0
            and not (last and isinstance(last, LimitOrder | BuildOrder) and new["of"] == getattr(last, "of", ()))
            and not (last and isinstance(last, BuildOrder))
        ):
            return {}
        if new.get("first") or (last is None and not self._leant and not later):
            return {}
        if last and not _endless(last) and not later:
            return {"after": last.id}
        when: dict[str, Any] | None = None
        if (
            isinstance(last, LimitOrder)
            and not later
            and (last.at_least or (last.least_share and new["kind"] != "limit"))
        ):
            count = last.at_least or amounts()["counts"]["massed"]
            when = {"comparisons": [{"gauge": "our_count", "of": last.of, "value": count}]}
        elif (
            last
            and getattr(last, "stance", "") in ("come_home", "hold")
            and new.get("stance", new.get("do")) not in ("attack", "press", "raid")
        ) or (isinstance(last, LimitOrder) and not last.least_share and not later):
            return {}
        if when is None:
            since = max(
                [
                    self.now,
                    *(
                        one.value
                        for one in (last.when.comparisons if last and last.when else ())
                        if one.gauge == "tick"
                    ),
                ]
            )
            tick = next(
                (tick for tick in self.phases if tick > since), since + amounts()["times"]["later"] * TICKS_A_SECOND
            )
            when = self._condition(timed("when", tick))
        self._hand_over(new, when)
        return {"when": when}

    def _hand_over(self, new: dict[str, Any], when: dict[str, Any]) -> None:
        """What has no end of its own ends when its successor begins."""
        for old in self._given:
            rivals = bool(getattr(old, "least_share", 0) and (new.get("least_share") or new.get("at_most") == 0))
            if not old.until and (rivals or (doing("defend")(old) and new["kind"] in ("task", "posture"))):
                self.reading.book.put(old, order_of(old.model_dump() | {"until": when}))

    def _condition(self, gate: Gate) -> dict[str, Any]:
        tests = [dict(test) for test in gate.tests]
        for test in (test for test in tests if "about" in test):
            deed = test.pop("about")
            order = self.reading.book.latest(
                doing(deed) if deed and deed != "build" else lambda order: not _endless(order)
            )
            if deed.isdigit():
                order = next((one for one in self.reading.book.orders if one.id == int(deed)), None)
            if not order:
                raise Unsure
            test["order"] = order.id
        return {"comparisons": tests, "any": gate.either}


def _fits(book: Book, amend: Amend) -> bool:
    """Whether the latest order is one that these words could be meant to change."""
    order = book.latest(bool)
    if amend.of == "errand":
        return isinstance(order, TaskOrder) and order.do in _ERRANDS and order.id not in book.ended
    if order is None or order.kind != amend.of or order.id in book.ended:
        return False
    return not isinstance(order, BuildOrder) or overlap([item.of for item in order.items], amend.names)


def _endless(order: StandingOrder) -> bool:
    deed = order.do if isinstance(order, TaskOrder) else getattr(order, "stance", "build")
    return isinstance(order, LimitOrder) or deed in _ENDLESS
