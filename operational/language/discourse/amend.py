"""Changes one part of an order that stands: its number, its units, its place or its time."""

import math
from typing import Any

from operational.doctrine.names import besides, overlap
from operational.doctrine.orders import BuildOrder, LimitOrder, PostureOrder, StandingOrder, TaskOrder, parts_of
from operational.doctrine.wording import TICKS_A_SECOND
from operational.language.phrases.fields import Refused, require
from operational.language.phrases.groups import Group
from operational.language.phrases.places import SAME_FEATURE, Place
from operational.language.verbs.effects import Amend, changed

_Keys = dict[str, Any]
_UNITS = {"at_least": 1, "at_most": 1, "least_share": 100, "most_share": 100}
"""The bounds of a limit, and what each is multiplied by when it is said."""


def amended(old: StandingOrder, amend: Amend, timing: _Keys | None) -> StandingOrder:
    """`timing` is `amend.timing`, as keys of an order. Raises `Refused` if the order has no such part."""
    changes = {} if timing is None else _timing(old, timing)
    if amend.delay:
        changes |= _threshold(old, "tick", amend.delay, added=True)
    if amend.odds is not None:
        changes |= {"odds": amend.odds} if getattr(old, "odds", None) else _threshold(old, "odds", amend.odds)
    if amend.place or amend.via:
        changes |= _place(old, amend.place, amend.via)
    if amend.power:
        held = bool(getattr(old, "hold_powers", ()))
        require(held or getattr(old, "do", "") == "power")
        changes["hold_powers" if held else "target"] = [amend.power]
    if amend.factor:
        changes |= _number(old, math.ceil(_amount(old) * amend.factor))
    if amend.number is not None:
        changes |= _number(old, amend.number, amend.added)
    if amend.group:
        changes |= _GROUPS[old.kind](old, amend.group, amend)
    return changed(old, **changes)


def _timing(old: StandingOrder, timing: _Keys) -> _Keys:
    """A new time for an order that only has an end is its new end. No time at all means now."""
    require(timing or old.when or old.after)
    if old.until and not old.when and "when" in timing:
        return {"until": timing["when"]}
    return timing if "until" in timing else {"when": None, "after": 0} | timing


def _threshold(old: StandingOrder, gauge: str, value: float, added: bool = False, **keys: Any) -> _Keys:
    """Changes the number in the order's one condition."""
    key, when = ("when", old.when) if old.when else ("until", old.until)
    if not when or [one.gauge for one in when.comparisons] != [gauge]:
        raise Refused
    comparison = when.comparisons[0]
    return {
        key: {"comparisons": [comparison.model_dump() | {"value": max(0, value + added * comparison.value)} | keys]}
    }


def _place(old: StandingOrder, place: Place | None, via: Place | None) -> _Keys:
    if isinstance(old, PostureOrder) and place and len(old.keep_out) == 1:
        return {"keep_out": [place.name]}
    if not isinstance(old, TaskOrder):
        raise Refused
    if place and old.via and not via and old.where == "enemy_base" and not place.feature:
        place, via = None, place
    changes = {"via": via.avenue or via.name} if via else {}
    require(not (place and place.friendly and old.do in ("attack", "raid", "capture", "power")))
    if place:  # After "the north bridge", "the south" is a bridge too.
        same = place.feature == SAME_FEATURE or place.name.startswith(("north", "south", "east", "west"))
        changes["where"] = Place(place.anchor, parts_of(old.where)[0] if same else place.feature).name
    return changes


def _bounds(limit: LimitOrder) -> dict[str, float]:
    return {key: getattr(limit, key) * unit for key, unit in _UNITS.items() if getattr(limit, key)}


def _amount(old: StandingOrder) -> float:
    """The one count or percentage that the order has."""
    counts = [item.count for item in old.items] if isinstance(old, BuildOrder) else [getattr(old, "count", 0)]
    counts = list(set(_bounds(old).values())) if isinstance(old, LimitOrder) else counts
    require(len(counts) == 1 and counts[0])
    return counts[0]


def _number(old: StandingOrder, number: float, added: bool = False) -> _Keys:
    """A bare number changes the one number that the order has."""
    condition = old.when or old.until
    match old:
        case BuildOrder():
            return {"items": [{"of": old.items[0].of, "count": number + added * _amount(old)}]}
        case LimitOrder() if _bounds(old):
            return {key: (number + added * _amount(old)) / _UNITS[key] for key in _bounds(old)}
        case PostureOrder() if old.odds and not added:
            return {"odds": number}
        case TaskOrder() if old.count or not condition:
            return {"count": number + (_amount(old) if added else 0), "share": 0}
    gauge = condition.comparisons[0].gauge if condition else ""
    return _threshold(old, gauge, number * (60 * TICKS_A_SECOND if gauge == "tick" else 1), added)


def _in_build(old: BuildOrder, group: Group, amend: Amend) -> _Keys:
    fitting = [item for item in old.items if overlap([item.of], amend.replaces or group.names)]
    fitting = fitting or list(() if amend.replaces or amend.added else old.items)
    require(len(fitting) == 1 and len(group.names) == 1 and not group.share and not (amend.added and amend.otherwise))
    (item,) = fitting
    name = item.of if amend.added or amend.count_only else group.names[0]
    new = {"of": name, "count": (group.count or item.count) + amend.added * item.count}
    return {"items": [new if one is item else one for one in old.items]}


def _in_limit(old: LimitOrder, group: Group, amend: Amend) -> _Keys:
    require(not (amend.count_only or (amend.added and amend.otherwise)))
    require(not amend.replaces or overlap(old.of, amend.replaces))
    names = {"of": (*besides(old.of, amend.replaces or old.of), *group.names)} if group.names else {}
    if not group.measured:
        return names
    require(_bounds(old) and all(key.endswith("share") == (group.share is not None) for key in _bounds(old)))
    return names | _number(old, group.count or round(100 * (group.share or 0), 4), amend.added)


def _in_posture(old: PostureOrder, group: Group, amend: Amend) -> _Keys:
    if not old.first:  # "Attack when we have 10 tanks", and then "make that 15 tanks".
        require(group.count and not (amend.added or amend.count_only))
        return _threshold(old, "our_count", group.count or 0, of=group.names)
    require(group.plain and (not amend.replaces or overlap(old.first, amend.replaces)))
    return {"first": (*besides(old.first, amend.replaces or (() if amend.added else old.first)), *group.names)}


def _in_task(old: TaskOrder, group: Group, amend: Amend) -> _Keys:
    aims = group.fixed or group.owner == "their" or overlap(old.target, amend.replaces)
    key, named = ("target", old.target) if aims else ("who", old.who)
    require(named or not aims)
    require(not (amend.replaces or amend.added) or overlap(named, amend.replaces or group.names))
    require(aims or old.do != "guard" or old.who or group.measured)  # Else it may be who guards, or what is guarded.
    changes: _Keys = {key: group.names} if group.names and not (amend.added or amend.count_only) else {}
    if group.share:
        return changes | {"share": group.share, "count": 0}
    return changes | ({"count": group.count + (_amount(old) if amend.added else 0), "share": 0} if group.count else {})


_GROUPS: dict[str, Any] = {"build": _in_build, "limit": _in_limit, "posture": _in_posture, "task": _in_task}
