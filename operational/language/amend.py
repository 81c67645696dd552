"""Changes one part of an order that stands: its number, its units, its place or its time."""

import math
from typing import Any

from operational.language.effects import Amend, changed
from operational.language.fields import require
from operational.language.phrases import SAME_FEATURE, Group, Place
from operational.names import besides, overlap
from operational.orders import BuildOrder, LimitOrder, PostureOrder, StandingOrder, TaskOrder, When, parts_of
from operational.wording import TICKS_A_SECOND

_BOUNDS = ("at_least", "at_most", "least_share", "most_share")


def amended(old: StandingOrder, amend: Amend, timing: dict[str, Any] | None) -> StandingOrder:
    """`timing` is `amend.timing`, as keys of an order. Raises `Refused` if the order has no such part."""
    changes: dict[str, Any] = {}
    if timing is not None:
        ends = old.until and not old.when and timing.get("when")
        require(timing or old.when or old.after)
        changes |= (
            {"until": timing["when"]} if ends else timing if "until" in timing else {"when": None, "after": 0} | timing
        )
    if amend.delay:
        key, value = _threshold(old, "tick")
        changes |= _with_threshold(old, key, max(0, value + amend.delay))
    if amend.odds is not None:
        changes |= (
            {"odds": amend.odds}
            if getattr(old, "odds", None)
            else _with_threshold(old, _threshold(old, "odds")[0], amend.odds)
        )
    if amend.place or amend.via:
        changes |= _place(old, amend.place, amend.via)
    if amend.power:
        key = "hold_powers" if getattr(old, "hold_powers", ()) else "target"
        require(key == "hold_powers" or getattr(old, "do", "") == "power")
        changes[key] = [amend.power]
    if amend.factor:
        counts = [item.count for item in old.items] if isinstance(old, BuildOrder) else [getattr(old, "count", 0)]
        counts = (
            [was * (100 if "share" in key else 1) for key, was in _bounds(old).items()]
            if isinstance(old, LimitOrder)
            else counts
        )
        require(counts and counts[0])
        changes |= _number(old, math.ceil(counts[0] * amend.factor), added=False)
    if amend.number is not None:
        changes |= _number(old, amend.number, amend.added)
    if amend.group:
        changes |= _group(old, amend.group, amend)
    return changed(old, **changes)


def _threshold(order: StandingOrder, gauge: str = "") -> tuple[str, float]:
    """The key of its one condition, and that condition's number."""
    key = "when" if order.when else "until"
    when: When | None = getattr(order, key)
    require(when and len(when.comparisons) == 1 and gauge in ("", when.comparisons[0].gauge))
    assert when
    return key, when.comparisons[0].value


def _with_threshold(order: StandingOrder, key: str, value: float) -> dict[str, Any]:
    return {key: {"comparisons": [getattr(order, key).comparisons[0].model_dump() | {"value": value}]}}


def _place(old: StandingOrder, place: Place | None, via: Place | None) -> dict[str, Any]:
    if isinstance(old, PostureOrder) and place and len(old.keep_out) == 1:
        return {"keep_out": [place.name]}
    require(isinstance(old, TaskOrder))
    assert isinstance(old, TaskOrder)
    if place and old.via and not via and old.where == "enemy_base" and not place.feature:
        place, via = None, place
    changes = {"via": via.avenue or via.name} if via else {}
    if place:
        same = place.feature == SAME_FEATURE or place.name.startswith(("north", "south", "east", "west"))
        feature = parts_of(old.where)[0] if same else place.feature
        changes["where"] = Place(place.anchor, feature).name
    return changes


def _number(old: StandingOrder, number: float, added: bool) -> dict[str, Any]:
    """A bare number changes the one number that the order has."""
    if isinstance(old, BuildOrder):
        require(len(old.items) == 1)
        return {"items": [{"of": old.items[0].of, "count": number + added * old.items[0].count}]}
    if isinstance(old, LimitOrder) and (bounds := _bounds(old)):
        require(len(set(bounds.values())) == 1)
        return {key: number / (100 if "share" in key else 1) + added * was for key, was in bounds.items()}
    if getattr(old, "odds", None) and not added:
        return {"odds": number}
    if isinstance(old, TaskOrder) and (old.count or not (old.when or old.until)):
        require(old.count or not added)
        return {"count": number + added * old.count, "share": 0}
    key, was = _threshold(old)
    minutes = getattr(old, key).comparisons[0].gauge == "tick"
    return _with_threshold(old, key, number * (60 * TICKS_A_SECOND if minutes else 1) + added * was)


def _bounds(limit: LimitOrder) -> dict[str, float]:
    return {key: getattr(limit, key) for key in _BOUNDS if getattr(limit, key)}


def _group(old: StandingOrder, group: Group, amend: Amend) -> dict[str, Any]:
    named = amend.replaces or group.names
    require(isinstance(old, TaskOrder) or not (amend.added and amend.otherwise))
    if isinstance(old, BuildOrder):
        fitting = [item for item in old.items if overlap([item.of], named)]
        fitting = fitting or list(old.items if not (amend.replaces or amend.added) else ())
        require(len(fitting) == 1 and len(group.names) == 1 and not group.share)
        count = (group.count or fitting[0].count) + amend.added * fitting[0].count
        name = fitting[0].of if amend.added or amend.count_only else group.names[0]
        return {"items": [{"of": name, "count": count} if item is fitting[0] else item for item in old.items]}
    if isinstance(old, LimitOrder):
        require(not amend.count_only and (not amend.replaces or overlap(old.of, named)))
        names = {"of": (*besides(old.of, amend.replaces or old.of), *group.names)} if group.names else {}
        if not group.measured:
            return names
        require(all(("share" in key) == (group.share is not None) for key in _bounds(old)) and _bounds(old))
        return names | _number(old, group.count or round(100 * (group.share or 0), 4), amend.added)
    if isinstance(old, PostureOrder):
        if not old.first:
            return _counted_condition(old, group)
        require(group.plain and (not amend.replaces or overlap(old.first, named)))
        return {"first": (*besides(old.first, amend.replaces or (() if amend.added else old.first)), *group.names)}
    key = (
        "target" if group.fixed or group.owner == "their" or (amend.replaces and overlap(old.target, named)) else "who"
    )
    require(getattr(old, key) or key == "who")
    require(old.count or not amend.added)
    require(not (amend.replaces or amend.added) or overlap(getattr(old, key), named))
    require(not (key == "who" and old.do == "guard" and not old.who and not group.measured))
    changes: dict[str, Any] = {key: group.names} if group.names and not (amend.added or amend.count_only) else {}
    if group.share:
        return changes | {"share": group.share, "count": 0}
    return changes | ({"count": group.count + amend.added * old.count, "share": 0} if group.count else {})


def _counted_condition(old: StandingOrder, group: Group) -> dict[str, Any]:
    """ "Attack when we have 10 tanks", and then "make that 15 tanks"."""
    key, _ = _threshold(old, "our_count")
    require(group.count)
    comparison = getattr(old, key).comparisons[0].model_dump() | {"of": group.names, "value": group.count}
    return {key: {"comparisons": [comparison]}}
