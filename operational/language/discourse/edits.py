"""Applies the effects that are no new order: leanings, withdrawals, permissions and amendments."""

from dataclasses import dataclass, field, replace

from operational.doctrine.names import overlap
from operational.doctrine.orders import LimitOrder, StandingOrder
from operational.language.discourse.amend import amended
from operational.language.discourse.mentions import Mentions
from operational.language.discourse.orders import NO_SUCH_ORDER, Orders, without
from operational.language.discourse.schedule import Schedule
from operational.language.discourse.traits import can_end, deed, is_plain_attack, names_in
from operational.language.phrases.fields import Refused, require
from operational.language.phrases.groups import Group
from operational.language.phrases.references import LATEST
from operational.language.verbs.effects import Amend, Doubt, Effect, Lean, Permit, Undo, Withdraw, changed, order
from operational.language.verbs.production import crowded


@dataclass
class Edits:
    orders: Orders
    schedule: Schedule
    mentions: Mentions
    stages: list[dict[str, bool]] = field(default_factory=lambda: [{}])
    """The leanings of each step of a plan such as "turtle, then superweapons"."""
    doubtful: bool = False
    undone: bool = False
    """Whether the last line was taken back, and so its leanings too."""
    withdrew: bool = False

    def next_stage(self, even_if_empty: bool) -> None:
        if self.stages[-1] or even_if_empty:
            self.stages.append({})

    def apply(self, effect: Effect, text: str) -> None:
        match effect:
            case Doubt():
                self.doubtful = True
            case Lean():
                self.stages[-1].setdefault(effect.idea, effect.wanted)
            case Undo():
                self._undo()
            case Withdraw():
                self._withdraw(effect, text)
            case Permit():
                self.orders.permit(effect.names)
            case Amend(excepted=Group() as excepted):
                self._make_exception(excepted, text)
            case Amend():
                self._amend(effect, text)
            case _:
                self.orders.previous = [self.orders.give(effect, text)]

    def _undo(self) -> None:
        """Takes back the clause before, or else the line before."""
        if not (self.orders.previous or self.withdrew):
            self.orders.restore()
            self.undone = True
        for old in self.orders.previous:
            self.orders.replace(old, None)
        self.withdrew = True

    def _withdraw(self, effect: Withdraw, text: str) -> None:
        reference, orders = effect.orders, self.orders
        if reference == LATEST and self.withdrew:  # "Never mind, call it off".
            return
        found = orders.matching(reference) if reference else orders.own
        found = found if not reference or reference.ids else [one for one in found if orders.is_live(one)]
        found = [one for one in found if one.text == found[-1].text] if reference == LATEST else found
        expected = max(1, len(reference.ids) if reference else 0)
        require(effect.optional or effect.otherwise or len(found) >= expected, NO_SUCH_ORDER)
        if effect.recalls and not (found and all(map(orders.waits, found))):
            self.apply(order("posture", stance="come_home"), text)
        for other in () if found else effect.otherwise:
            self.apply(other, text)
        for old in found:
            orders.replace(old, without(old, reference.names) if reference and reference.names else None)
        self.withdrew = True

    def _make_exception(self, excepted: Group, text: str) -> None:
        """ "But not the artillery", after an attack or a limit."""
        old, self.mentions.things = self.orders.latest, (excepted,)
        if old and is_plain_attack(old):
            self.orders.give(order("task", do="defend", who=excepted.names, where="our_base", when=old.when), text)
        elif isinstance(old, LimitOrder) and overlap(old.of, excepted.names):
            self.orders.replace(old, without(old, excepted.names), text)
        else:
            raise Refused(NO_SUCH_ORDER)

    def _amend(self, amend: Amend, text: str) -> None:
        """Changes the latest order that has such a part. A new count goes to each that names those units."""
        self.doubtful |= not amend.plain
        candidates = self.orders.matching(amend.order)
        if amend.count_only or not amend.replaces:
            candidates = self.orders.of_last_line(candidates)
        recounted = amend.group.names if amend.group and amend.group.count and not amend.added else ()
        named = [one for one in candidates if overlap(names_in(one), recounted)]
        timing = None if amend.timing is None else self.schedule.keys(amend.timing)
        changes: list[tuple[StandingOrder, StandingOrder]] = []
        for old in reversed(named or candidates):
            try:
                changes.append((old, amended(old, amend, timing)))
            except Refused:
                continue
        for old, new in changes if named else changes[:1]:
            self._put(old, new, amend, text)
        if not changes and amend.added and amend.group and not amend.otherwise and deed(self.orders.latest) != "build":
            self._amend(replace(amend, added=False, repeats=True), text)  # Other units, for the same task.
        elif not changes:
            require(amend.otherwise, "The last order has no such part to change." if candidates else NO_SUCH_ORDER)
            for effect in amend.otherwise:
                self.apply(effect, text)

    def _put(self, old: StandingOrder, new: StandingOrder, amend: Amend, text: str) -> None:
        if not amend.repeats:
            self.orders.replace(old, new, text)
        elif crowded(old, new):  # "Only riflemen", and then "rockets too".
            self.orders.replace(old, changed(old, of=names_in(old) + names_in(new)), text)
        else:
            self.apply(changed(new, after=old.id) if amend.in_turn and can_end(old) else new, text)
        self.mentions.recall(new)
