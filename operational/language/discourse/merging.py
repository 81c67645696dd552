"""When two clauses in a row give one order. Each rule returns that order, or None if it does not apply."""

from dataclasses import dataclass

from operational.doctrine.orders import BuildOrder, LimitOrder, StandingOrder, TaskOrder
from operational.language.discourse.traits import deed, goes_out, is_plain_attack, names_in
from operational.language.verbs.effects import changed
from operational.language.verbs.production import crowded, with_bound


@dataclass(frozen=True)
class Pair:
    last: StandingOrder
    new: StandingOrder
    joint: str
    first: bool
    """Whether the new clause says "first"."""
    restates: bool
    """Whether it names its things only as "one" or "four of them"."""
    vague: bool
    """Whether the clause before asked for things without saying how many."""

    @property
    def same_time(self) -> bool:
        return all(getattr(self.last, key) == getattr(self.new, key) for key in ("when", "until", "after"))

    @property
    def side_by_side(self) -> bool:
        return self.joint in ("", ",", "and")


def merged(pair: Pair) -> StandingOrder | None:
    return next(filter(None, (rule(pair) for rule in _RULES)), None)


def _said_twice(pair: Pair) -> StandingOrder | None:
    """ "Save the nuke, don't fire it". Orders for so many more add up, and are not said twice."""
    adds_up = isinstance(pair.new, BuildOrder) or (isinstance(pair.new, TaskOrder) and pair.new.count)
    same = pair.new.model_copy(update={key: getattr(pair.last, key) for key in ("id", "by", "text")}) == pair.last
    return pair.last if same and not adds_up else None


def _given_a_number(pair: Pair) -> StandingOrder | None:
    """ "We need flak trucks, build four"; "more harvesters, get to six"."""
    producing = isinstance(pair.new, BuildOrder | LimitOrder) and names_in(pair.last) == names_in(pair.new)
    return pair.new if producing and pair.restates and pair.vague else None


def _next_step(pair: Pair) -> StandingOrder | None:
    """ "Power, then build a barracks"; "four dogs, but a kennel first"; "we need a radar, get one"."""
    last, new = pair.last, pair.new
    if not (isinstance(last, BuildOrder) and isinstance(new, BuildOrder)):
        return None
    if not (pair.same_time or (pair.joint == "then" and not (new.when or new.until or new.after))):
        return None
    earlier = last.items[:-1] if pair.restates and new.items[0].of == last.items[-1].of else last.items
    return changed(last, items=new.items + earlier if pair.first else earlier + new.items)


def _another_bound(pair: Pair) -> StandingOrder | None:
    """ "At least 4 harvesters, and no more than 8"; "two refineries is plenty, don't build more refineries"."""
    last, new = pair.last, pair.new
    if not (isinstance(last, LimitOrder) and isinstance(new, LimitOrder) and pair.same_time):
        return None
    if crowded(last, new):
        return changed(last, of=last.of + new.of)
    return last if last.of == new.of and last.at_most and new.at_most == 0 else with_bound(last, new)


def _sold_as_unneeded(pair: Pair) -> StandingOrder | None:
    """ "We don't need the radar, sell it"."""
    unneeded = getattr(pair.last, "at_most", None) == 0 and "need" in pair.last.text
    return pair.new if unneeded and deed(pair.new) == "sell" and names_in(pair.last) == names_in(pair.new) else None


def _some_are_kept(pair: Pair) -> StandingOrder | None:
    """ "Sell the coils, but keep two"; "keep two coils, and sell the coils"."""
    for sale, limit in ((pair.last, pair.new), (pair.new, pair.last)):
        sells_all = isinstance(sale, TaskOrder) and sale.do == "sell" and not (sale.count or sale.keep)
        if sells_all and isinstance(limit, LimitOrder) and limit.at_least and names_in(sale) == limit.of:
            return changed(sale, keep=limit.at_least)
    return None


def _stays_there(pair: Pair) -> StandingOrder | None:
    """ "Six riflemen to the bridge, and keep them there"; "don't attack, just defend until 10:00"."""
    last, new = pair.last, pair.new
    if not (isinstance(new, TaskOrder) and new.do == "defend"):
        return None
    if isinstance(last, TaskOrder) and last.do == "gather" and pair.same_time:
        return new if (last.who, last.count, last.where) == (new.who, new.count, new.where) else None
    ends_it = deed(last) == "come_home" and new.until and not (last.until or new.who or new.count)
    return changed(last, until=new.until) if ends_it and new.where == "our_base" else None


def _one_attack(pair: Pair) -> StandingOrder | None:
    """ "Tanks left, infantry right, attack"; "move out and attack at 7:00"."""
    if is_plain_attack(pair.new) and goes_out(pair.last) and pair.same_time and pair.side_by_side:
        return pair.last
    opens = is_plain_attack(pair.last) and not (pair.last.when or pair.last.after) and pair.joint in (",", "and")
    return pair.new if opens and deed(pair.new) in ("attack", "press") and "again" not in pair.new.text else None


_RULES = (
    _said_twice,
    _given_a_number,
    _next_step,
    _another_bound,
    _sold_as_unneeded,
    _some_are_kept,
    _stays_there,
    _one_attack,
)
