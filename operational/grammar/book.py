"""The standing orders while a line is read: what a new one replaces, and how one is amended."""

import math
from collections.abc import Callable, Collection
from dataclasses import replace
from typing import Any

from pydantic import TypeAdapter

from operational.grammar.effects import Amend
from operational.grammar.sorts import remainder
from operational.grammar.tokens import Unsure
from operational.names import covers, overlap
from operational.orders import MOST_NAMES, BuildOrder, LimitOrder, PostureOrder, StandingOrder, TaskOrder, When
from operational.wording import TICKS_A_SECOND

_ORDER: TypeAdapter[StandingOrder] = TypeAdapter(StandingOrder)
_STANCES = {"attack": "out", "press": "out", "hold": "in", "come_home": "in"}


def order_of(fields: dict[str, Any]) -> StandingOrder:
    try:
        return _ORDER.validate_python(fields)
    except ValueError as error:
        raise Unsure from error


def _changed(order: StandingOrder, **changes: Any) -> StandingOrder:
    return order_of(order.model_dump() | changes)


def _whole_army(order: StandingOrder) -> str:
    """Whether it takes the whole army `out`, keeps it `in`, or neither."""
    if isinstance(order, TaskOrder) and not (order.who or order.count or order.share):
        return {"attack": "out", "defend": "in", "gather": "in"}.get(order.do, "")
    return _STANCES.get(order.stance, "") if isinstance(order, PostureOrder) else ""


def _waits(order: StandingOrder) -> bool:
    return bool(order.when or order.after)


def _tick(when: When) -> float:
    return when.comparisons[0].value if [one.gauge for one in when.comparisons] == ["tick"] else math.inf


class Book:
    def __init__(self, orders: Collection[StandingOrder], next_id: int, ended: Collection[int] = ()) -> None:
        self.orders = list(orders)
        self.ended = set(ended)
        self.next_id = self.first_new = max([next_id, *(order.id + 1 for order in orders)])

    def copy(self) -> "Book":
        other = Book(self.orders, self.next_id, self.ended)
        other.first_new = self.first_new
        return other

    def latest(self, matches: Callable[[StandingOrder], bool]) -> StandingOrder | None:
        return next((order for order in reversed(self.orders) if order.by == "user" and matches(order)), None)

    def put(self, old: StandingOrder, new: StandingOrder | None) -> None:
        """What waited for a withdrawn order goes with it."""
        self.orders = [one for order in self.orders if (one := new if order.id == old.id else order)]
        if new is None:
            self.withdraw(lambda order: order.after == old.id)

    def withdraw(self, matches: Callable[[StandingOrder], bool], parts: tuple[str, ...] = ()) -> bool:
        found = [order for order in self.orders if order.id not in self.ended and matches(order)]
        for order in found:
            self.put(order, _rest_of(order, parts) if parts else None)
        return bool(found)

    def add(self, new: StandingOrder) -> StandingOrder:
        """Returns the order as it stands in the book, perhaps as one with an earlier order of the same line."""
        for old in [order for order in self.orders if order.id >= self.first_new][::-1]:
            if joint := self._joint(old, new, last=old is self.orders[-1]):
                self.orders.remove(old)
                new = joint
                break
        else:
            new, self.next_id = new.model_copy(update={"id": self.next_id}), self.next_id + 1
        for old in list(self.orders):
            if old.id not in self.ended and old.id != new.after and (left := self._left_of(old, new)) is not old:
                self.put(old, left)
        self.orders.append(new)
        return new

    @staticmethod
    def _joint(old: StandingOrder, new: StandingOrder, last: bool) -> StandingOrder | None:
        text = old.text if new.text in old.text else f"{old.text}, {new.text}"[:300]
        alike = (old.when, old.until, old.after) == (new.when, new.until, new.after)
        if isinstance(old, BuildOrder) and isinstance(new, BuildOrder):
            follows = last and (alike or (new.after == old.id and not new.when and not new.until))
            return _changed(old, items=old.items + new.items, text=text) if follows else None
        if not alike:
            return None
        if (
            _gist(old) == _gist(new)
            or (
                isinstance(old, TaskOrder)
                and isinstance(new, TaskOrder)
                and old.do == new.do in ("scout", "capture", "raid")
                and (old.where, old.target) == (new.where, new.target)
                and not (new.who or new.share or new.via)
            )
            or (isinstance(old, TaskOrder) and _whole_army(old) == "out" and getattr(new, "stance", "") == "attack")
        ):
            return old
        if isinstance(old, PostureOrder) and isinstance(new, PostureOrder) and old.first and new.first:
            return _changed(old, first=tuple(dict.fromkeys(old.first + new.first)), text=text)
        if not (isinstance(old, LimitOrder) and isinstance(new, LimitOrder)):
            return None
        was, now = _bounds(old), _bounds(new)
        crowded = was.keys() == now.keys() == {"least_share"} and was["least_share"] + now["least_share"] > 1.01
        vague = was == now and was == {"at_most": 0} and old.text == new.text
        if (crowded and was == now) or vague:
            share = {"least_share": max(was["least_share"], now["least_share"])} if crowded else {}
            return _changed(old, of=tuple(dict.fromkeys(old.of + new.of)), text=text, **share)
        if old.of == new.of and not was.keys() & now.keys() and not _clash(old, new):
            return _changed(old, text=text, **now)
        return None

    def _left_of(self, old: StandingOrder, new: StandingOrder) -> StandingOrder | None:
        """What still stands of an old order, once a new one is given."""
        earlier = old.id < self.first_new
        if (
            earlier
            and _gist(old) == _gist(new)
            and not isinstance(new, BuildOrder)
            and (_whole_army(new) or not _waits(new))
            and not (isinstance(new, TaskOrder) and new.count)
        ):
            return None
        if _whole_army(old) == "in" and isinstance(old, TaskOrder) and _whole_army(new) == "out" and new.when:
            return old if old.until else _changed(old, until=new.when)
        if (
            earlier
            and _whole_army(old) == "out"
            and old.when
            and _whole_army(new) == "in"
            and new.until
            and not _waits(new)
        ):
            return old if _tick(new.until) < _tick(old.when) < math.inf else _changed(old, when=new.until)
        if _waits(new) or (not earlier and (_waits(old) or new.until)):
            return old
        if earlier and _whole_army(new):
            sortie = isinstance(old, TaskOrder) and old.do in ("attack", "raid") and isinstance(new, PostureOrder)
            planned = _waits(old) and (isinstance(new, TaskOrder) or _whole_army(old) == "in")
            if (_whole_army(old) and not planned) or (sortie and _whole_army(new) == "in"):
                return None
        if isinstance(old, PostureOrder) and isinstance(new, PostureOrder) and not old.stance and earlier:
            return None if (old.first and new.first) or (old.odds is not None and new.odds is not None) else old
        if earlier and isinstance(old, TaskOrder) and old.where in getattr(new, "keep_out", ()):
            return None
        if isinstance(old, PostureOrder) and isinstance(new, TaskOrder) and earlier:
            sent = new.do == "attack" and _whole_army(old) == "in" and not (new.count or new.share or _waits(old))
            return None if sent or old.keep_out == (new.where,) else old
        if isinstance(old, BuildOrder) and isinstance(new, LimitOrder) and new.at_most == 0 and earlier:
            items = [item for item in old.items if not covers(new.of, [item.of])]
            return old if len(items) == len(old.items) else _changed(old, items=items) if items else None
        if isinstance(old, LimitOrder) and isinstance(new, BuildOrder) and old.at_most == 0:
            names = tuple(item.of for item in new.items)
            return _without(old, names) if earlier or not covers(names, old.of) else old
        if isinstance(old, LimitOrder) and isinstance(new, LimitOrder) and not _waits(old):
            return _limit_left(old, new, earlier)
        return old

    def permit(self, names: tuple[str, ...]) -> bool:
        before = list(self.orders)
        for old in before:
            if isinstance(old, LimitOrder) and not names:
                self.put(old, None)
            elif isinstance(old, LimitOrder) and (old.at_most is not None or old.most_share is not None):
                self.put(old, _without(old, names))
            elif isinstance(old, LimitOrder) and old.least_share == 1 and not covers(old.of, names):
                self.put(old, _changed(old, of=old.of + names))
        return self.orders != before

    def amend(self, amend: Amend, text: str) -> None:
        users = [order for order in reversed(self.orders) if order.by == "user"]
        if amend.order is not None:
            users = [order for order in users if order.id == amend.order]
        if amend.names and amend.times:
            users = [one for one in users if overlap(_names(one), amend.names) and getattr(one, "count", 1) != 0]
        elif amend.names:
            users.sort(key=lambda order: not overlap(_names(order), amend.names))
        for old in users[:3]:
            if changes := _amended(old, amend):
                self.put(old, _changed(old, **changes, text=f"{old.text}; {text}"[-300:]))
                return
        raise Unsure

    def repeat(self, amend: Amend, text: str) -> None:
        """Gives the latest order again, for other things or another place."""
        old = self.latest(bool)
        if not old or not (changes := _amended(old, amend)):
            raise Unsure
        if isinstance(old, LimitOrder) and (old.least_share or 0) > 0.5:
            self.put(old, _changed(old, of=old.of + amend.names, text=f"{old.text}; {text}"[-300:]))
            return
        if isinstance(old, BuildOrder):
            changes["items"] = [{"of": name, "count": old.items[-1].count} for name in amend.names]
        elif isinstance(old, TaskOrder) and old.target and "who" in changes:
            raise Unsure
        self.add(_changed(old, **changes, text=text[:300]))


def _gist(order: StandingOrder) -> dict[str, Any]:
    return order.model_dump(exclude={"id", "text", "by", "when", "until", "after"})


def _bounds(order: LimitOrder) -> dict[str, float]:
    return order.model_dump(include={"at_least", "at_most", "least_share", "most_share"}, exclude_none=True)


def _clash(cap: LimitOrder, floor: LimitOrder) -> bool:
    def below(one: LimitOrder, other: LimitOrder) -> bool:
        if one.at_most is not None and (
            one.at_most < (other.at_least or 0) or (not one.at_most and bool(other.least_share))
        ):
            return True
        return one.most_share is not None and one.most_share < (other.least_share or 0)

    return below(cap, floor) or below(floor, cap)


def _without(old: LimitOrder, names: tuple[str, ...]) -> StandingOrder | None:
    if not overlap(old.of, names):
        return old
    rest = remainder(old.of, (*names, "harvester", "mcv") if "vehicle" in old.of else names)
    return _changed(old, of=rest) if 0 < len(rest) <= MOST_NAMES else None


def _rest_of(old: StandingOrder, parts: tuple[str, ...]) -> StandingOrder | None:
    """What is left of a list, less these names or places."""
    if isinstance(old, BuildOrder):
        items = [item for item in old.items if not overlap([item.of], parts)]
        return _changed(old, items=items) if items else None
    key = "of" if isinstance(old, LimitOrder) else "keep_out" if getattr(old, "keep_out", ()) else "first"
    listed = getattr(old, key, ())
    gone = {*listed} & {*parts} or {part for part in listed if overlap([part], parts)}
    rest = [part for part in listed if part not in gone]
    return _changed(old, **{key: rest}) if rest else None


def _limit_left(old: LimitOrder, new: LimitOrder, earlier: bool) -> StandingOrder | None:
    if set(old.of) == set(new.of) and (
        _bounds(old).keys() & _bounds(new).keys() or _clash(old, new) or (old.at_most == 0) != (new.at_most == 0)
    ):
        return None
    if _clash(old, new):
        wants = bool(old.least_share or old.at_least)
        if wants and not any(covers(new.of, [name]) for name in old.of):
            return old
        return _without(old, new.of)
    if old.least_share and new.least_share and old.least_share + new.least_share > 1.01 and not covers(old.of, new.of):
        room = round(1 - new.least_share, 2)
        if new.least_share <= 0.5 or not earlier:
            return _changed(old, least_share=room) if room else None
        return None
    return old


def _names(order: StandingOrder) -> tuple[str, ...]:
    if isinstance(order, BuildOrder):
        return tuple(item.of for item in order.items)
    return tuple(getattr(order, "of", None) or getattr(order, "who", ()))


def _amended(old: StandingOrder, amend: Amend) -> dict[str, Any]:
    """The fields that change; none if the order has no such part."""
    changes: dict[str, Any] = {}
    names = () if amend.times else amend.names

    def counted(was: float) -> float:
        return was if amend.count is None else amend.count * was if amend.times else amend.count + was * amend.added

    key = "until" if old.until and not old.when else "when"
    gate = getattr(old, key)
    only = gate.comparisons[0].model_dump() if gate and len(gate.comparisons) == 1 else {}
    if amend.odds and only.get("gauge") == "odds":
        return {key: {"comparisons": [only | {"value": amend.odds}]}}
    if amend.odds:
        return {"odds": amend.odds} if getattr(old, "odds", None) else {}
    if amend.tick is not None:
        if only.get("gauge") != "tick" and not _whole_army(old) and not (old.when and amend.tick == 0):
            return {}
        if amend.added and only.get("gauge") != "tick":
            return {}
        tick = amend.tick + (only["value"] if amend.added else 0)
        changes[key] = {"comparisons": [{"gauge": "tick", "value": tick}]} if tick > 0 or key == "until" else None
    if amend.place:
        if not isinstance(old, TaskOrder):
            return {}
        feature, near, _ = old.where.partition(" near ")
        place = f"{feature} near {amend.place}" if near and " near " not in amend.place else amend.place
        changes |= (
            {"via": amend.avenue or amend.place}
            if old.via and (amend.avenue or old.where == "enemy_base")
            else {"where": place}
        )
    if amend.count is None and not amend.names and not amend.share:
        return changes
    if isinstance(old, BuildOrder) and not amend.share:
        items = [item.model_dump() for item in old.items]
        item = next((item for item in items if overlap([item["of"]], amend.names)), items[-1])
        item |= {"count": counted(item["count"])} | ({"of": names[0]} if names else {})
        return changes | {"items": items}
    if isinstance(old, LimitOrder):
        shared = all(key.endswith("share") for key in _bounds(old))
        if shared and not (amend.names or amend.added or amend.times) and (amend.count or 0) in range(10, 101, 5):
            amend = replace(amend, count=None, share=(amend.count or 0) / 100)
        keys = [key for key, value in _bounds(old).items() if value and key.endswith("share") == bool(amend.share)]
        if amend.share or amend.count is not None:
            changes |= {key: amend.share or counted(getattr(old, key)) for key in keys}
            if not keys:
                return {}
        return changes | ({"of": names} if names else {})
    if isinstance(old, TaskOrder) and (amend.names or old.count or old.share or not only or amend.share):
        changes |= {"count": 0, "share": amend.share} if amend.share else {}
        changes |= {"count": counted(old.count), "share": 0} if amend.count is not None else {}
        return changes | ({"target" if old.do in ("fortify", "sell") else "who": names} if names else {})
    if isinstance(old, PostureOrder) and old.first and amend.count is None and amend.names:
        return {"first": amend.names}
    if only and amend.count is not None:
        minute = 60 * TICKS_A_SECOND
        value = counted(only["value"] / minute) * minute if only["gauge"] == "tick" else counted(only["value"])
        return changes | {
            key: {"comparisons": [only | {"value": value} | ({"of": amend.names} if amend.names else {})]}
        }
    return {}
