"""Turns the times and conditions of a clause into the `when`, `until` and `after` of an order."""

from dataclasses import dataclass, replace
from typing import Any

from operational.doctrine.orders import LimitOrder, StandingOrder
from operational.doctrine.wording import TICKS_A_SECOND
from operational.language.discourse.context import Context
from operational.language.discourse.mentions import Mentions
from operational.language.discourse.orders import NO_SUCH_ORDER, Orders
from operational.language.discourse.traits import can_end, deed, goes_out, holds_back, is_rule
from operational.language.phrases.fields import require
from operational.language.phrases.references import LATEST, Reference
from operational.language.phrases.timing import Condition, Test, Timing
from operational.language.verbs.effects import amount, changed

Keys = dict[str, Any]


@dataclass(frozen=True)
class Schedule:
    context: Context
    orders: Orders
    mentions: Mentions

    def keys(self, timing: Timing, order: StandingOrder | None = None, mood: str = "") -> Keys:
        """Only those that the timing sets. What "unless", "not before" and "by" mean depends on the order."""
        timing = self._plain(timing, order, mood)
        keys: Keys = {"after": self._awaited(timing.after).id} if timing.after else {}
        start: float | None = None if timing.after else self.context.tick
        if timing.when:
            keys["when"] = self._condition(timing.when, self.context.tick)
            start = next((one["value"] for one in keys["when"]["comparisons"] if one["gauge"] == "tick"), None)
        if timing.until:
            timed = any(test.gauge == "delay" for test in timing.until.tests)
            require(start is not None or not timed, "A length of time must begin at a known time.")
            keys["until"] = self._condition(timing.until, start or 0)
        return keys

    def after(self, old: StandingOrder, new: StandingOrder) -> Keys:
        """What an order waits for when "then" puts it after another. This may give that one an end."""
        if old.until:
            return {"when": old.until}
        if can_end(old):
            return {"after": old.id} if self.orders.is_live(old) else {}
        if new.when:
            return {}
        if isinstance(old, LimitOrder) and old.least_share and getattr(new, "least_share", None):
            self.orders.replace(old, changed(old, until=self.next_phase()))
            return {"when": self.next_phase()}
        if isinstance(old, LimitOrder) and (old.least_share or old.at_least):
            count = old.at_least or amount("counts", "massed")
            return {"when": {"comparisons": [{"gauge": "our_count", "of": old.of, "value": count}]}}
        require(not (goes_out(new) and holds_back(old)), "That order has no end, so nothing can come after it.")
        return {key: getattr(old, key) for key in ("when", "after") if getattr(old, key)}

    def next_phase(self) -> Keys:
        later = self.context.tick + amount("seconds", "later") * TICKS_A_SECOND
        tick = next((one for one in self.context.phases if one > self.context.tick), later)
        return {"comparisons": [{"gauge": "tick", "value": tick}]}

    def _plain(self, timing: Timing, order: StandingOrder | None, mood: str) -> Timing:
        """With nothing but `when`, `until` and `after`."""
        plain = Timing(timing.when, timing.until, timing.after)
        if timing.unless:  # What goes on does so until then. Anything else begins only if it is not so.
            goes_on = mood in ("not", "keep") or isinstance(order, LimitOrder) or holds_back(order)
            plain += Timing(until=timing.unless) if goes_on else Timing(when=timing.unless.opposite())
        if timing.not_before:  # "Attack, but not before 8:00" begins then, and "no tanks, not before 8:00" ends then.
            forbids = mood == "not" or (order is not None and is_rule(order)) or deed(order) == "come_home"
            plain += Timing(until=timing.not_before) if forbids else Timing(when=timing.not_before)
        if timing.deadline:
            require(goes_out(order), "An order can begin at a time, but cannot have a deadline.")
            early = max(0, timing.deadline.value - amount("seconds", "march") * TICKS_A_SECOND)
            plain += Timing(when=Condition((replace(timing.deadline, value=early),)))
        if deed(order) == "power" and plain.when and all(map(_asks_if_ready, plain.when.tests)):
            plain = replace(plain, when=None)  # A power waits for that in any case.
        if plain.after and not plain.after.ids and goes_out(self._awaited(plain.after)):
            ends = tuple(Test(f"order_{outcome}", order=plain.after) for outcome in ("done", "failed"))
            plain = replace(plain, after=None) + Timing(when=Condition(ends, any=True))  # "After the fight".
        return plain

    def _condition(self, condition: Condition, start: float) -> Keys:
        return {"comparisons": [self._comparison(test, start) for test in condition.tests], "any": condition.any}

    def _comparison(self, test: Test, start: float) -> Keys:
        require(test.gauge != "charged", "A condition cannot tell whether a support power is ready.")
        gauge, value = test.gauge, test.value
        if gauge == "delay":
            gauge, value = "tick", TICKS_A_SECOND * round((start + value) / TICKS_A_SECOND)
        elif gauge == "phase":
            gauge, value = "tick", self.context.phases[int(value)]
        return {
            "gauge": "order_done" if gauge == "order" else gauge,
            "of": self.mentions.counted(test.of).names if test.of else (),
            "where": self.mentions.located(test.where).name if test.where else "",
            "order": self._awaited(test.order).id if test.order else 0,
            "sign": ">=" if test.at_least else "<",
            "value": value,
        }

    def _awaited(self, reference: Reference) -> StandingOrder:
        found = self.orders.matching(reference)
        require(found and len(reference.ids) <= 1, NO_SUCH_ORDER)
        return found[-1]


def _asks_if_ready(test: Test) -> bool:
    """ "When the nuke is ready", "as soon as it is charged"."""
    return test.gauge == "charged" or (test.gauge == "order_done" and test.order == LATEST)
