"""Decides which order replaces which, whoever gave them.

`left_of` says what is left of one order while others hold. `resolve` applies it when orders are given, and `in_force`
applies it during the match, as orders that waited begin and orders with `until` end.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from operational.doctrine.model import ARMY_ARMS
from operational.doctrine.names import NO_MAP_TYPES, MapTypes, besides, covers, members, overlap
from operational.doctrine.orders import (
    MOST_NAMES,
    BuildOrder,
    LimitOrder,
    PostureOrder,
    StandingOrder,
    TaskOrder,
    awaited_by,
    parts_of,
    prerequisites,
    rank,
    repointed,
)
from operational.doctrine.wording import describe

_BOUNDS = {"at_least": "at_most", "least_share": "most_share"}
"""Maps the key of each minimum in a limit to the key of the matching maximum."""
_WORKERS = ("harvester", "mcv")
"""An order that names the arm `vehicle` does not mean these."""
_LEAST_SHARE_LEFT = 0.25
"""A share that later ones squeeze below this is withdrawn, not reduced."""
WITHOUT_UNITS = ("expand", "fortify", "sell", "power")
"""The tasks that need no squad."""
_WHOSE = {"user": "my owner's", "ally": "an ally's"}


def resolve(
    before: Sequence[StandingOrder],
    after: Sequence[StandingOrder],
    ended: Collection[int] = (),
    begun: Collection[int] = (),
    map_types: MapTypes = NO_MAP_TYPES,
) -> tuple[tuple[StandingOrder, ...], list[str]]:
    """Apply the clash rules after a staff has changed `before` into `after`.

    Returns the orders that stand, and notes for the user. `ended` holds the ids of finished orders, and `begun` those
    of orders whose `when` has come true. Clashes that depend on an order beginning or ending later are left to
    `in_force`.
    """
    stood = {order.id: order for order in before}
    given = sorted((order.id for order in after if stood.get(order.id) != order), key=lambda id: id not in stood)
    ended, begun = set(ended) - set(given), set(begun) - set(given)
    place = {order.id: index for index, order in enumerate(after)}
    live = {order.id: order for order in after if order.id not in ended}
    notes, repeated = [], {}

    def waits(order: StandingOrder) -> bool:
        return order.id not in begun and bool(order.when or (order.after and order.after not in ended))

    def displaces(new: StandingOrder, old: StandingOrder) -> bool:
        if waits(new) or new.until or old.id in awaited_by(new):
            return False
        if rank(new) != rank(old):
            newer = new.id in given or old.id in given
            return newer and rank(new) > rank(old) and (not waits(old) or _cancels_plan(new, old))
        if new.id not in given and old.id not in given:  # Several shares together may leave an older one no room.
            return isinstance(old, LimitOrder) and not old.when and not waits(old) and place[new.id] > place[old.id]
        if new.id not in given or (old.id in given and given.index(old.id) >= given.index(new.id)):
            return False
        if waits(old):
            return old.id not in given and _cancels_plan(new, old)
        return place[new.id] > place[old.id] or left_of(new, [old], map_types=map_types) != new

    for new in (order for order in after if order.id in given and order.id not in stood):
        for old in [one for one in live.values() if one.id not in given and _repeats(new, one)]:
            repeated[live.pop(old.id).id] = new.id
    newest_first = sorted(live.values(), key=lambda one: (rank(one), one.id in given, place[one.id]), reverse=True)
    for old in newest_first:
        stronger = [new for new in live.values() if displaces(new, old)]
        left = left_of(old, stronger, beside=given if old.id in given else (), map_types=map_types)
        if left is None:
            del live[old.id]
        else:
            live[old.id] = left
        if old.id in given and left != old:
            superiors = (
                new for new in stronger if rank(new) > rank(old) and left_of(old, [new], map_types=map_types) != old
            )
            notes += [_outranked(old, new) for new in superiors][:1]

    live = {id: repointed(order, repeated) for id, order in live.items()}
    gone = (stood.keys() | place.keys()) - live.keys() - ended
    while stranded := [order for order in live.values() if waits(order) and prerequisites(order) & gone]:
        for order in stranded:
            if left := without_waiting_for(order, gone):
                live[order.id] = left
            else:
                notes.append(
                    f"Order {order.id} waited for order {min(prerequisites(order) & gone)}, so it is withdrawn too."
                )
                gone.add(live.pop(order.id).id)
    return tuple(live.get(order.id, order) for order in after if order.id in live or order.id in ended), notes


class Remainder(NamedTuple):
    """What is left of an order that has begun."""

    for_good: StandingOrder | None
    for_now: StandingOrder | None
    """What applies at present, which is less than `for_good` while an order with `until` suspends a part."""
    cut_by: int
    """The id of an order that overrides part of this one, or 0."""


def in_force(
    orders: Sequence[StandingOrder], began: Mapping[int, int], map_types: MapTypes = NO_MAP_TYPES
) -> dict[int, Remainder]:
    """What is left of each of the orders that have begun, by id. They are listed as they were given, oldest first, and
    `began` has the tick at which each began."""
    place = {order.id: index for index, order in enumerate(orders)}

    def cuts(new: StandingOrder, old: StandingOrder, beside: Collection[int] = ()) -> bool:
        return left_of(old, [new], beside, map_types) != old

    def prevails(one: StandingOrder, other: StandingOrder) -> bool:
        """Whether `one` wins.

        The order that began later wins, unless the other was given later and is an exception or temporary.
        """
        if rank(one) != rank(other):
            return rank(one) > rank(other)
        first, second = sorted((one, other), key=lambda order: place[order.id])
        if began[first.id] <= began[second.id] or second.until:
            return one is second
        return one is (second if cuts(first, second) and not cuts(second, first) else first)

    applying: dict[int, StandingOrder | None] = {order.id: order for order in orders}
    outcome = {}
    for order in sorted(orders, key=lambda one: (rank(one), bool(one.until), began[one.id], place[one.id]))[::-1]:
        stronger = [rest for one in orders if one is not order and prevails(one, order) and (rest := applying[one.id])]
        beside = [one.id for one in stronger if began[one.id] == began[order.id]]
        kept = left_of(order, [one for one in stronger if not one.until], beside, map_types)
        now = kept and left_of(kept, stronger, beside, map_types)
        # A temporary ban delays a step of a build order, and does not remove it.
        if now and isinstance(kept, BuildOrder):
            now = kept
        causes = [one for one in stronger if cuts(one, order, beside)] or stronger
        applying[order.id], outcome[order.id] = now, Remainder(kept, now, causes[-1].id if now != order else 0)
    return outcome


def left_of(
    old: StandingOrder, newer: Sequence[StandingOrder], beside: Collection[int] = (), map_types: MapTypes = NO_MAP_TYPES
) -> StandingOrder | None:
    """Return the part of `old` that the `newer` orders leave, or None.

    `beside` holds the ids of orders that began with it.
    """
    left: StandingOrder | None = old
    for new in newer:
        match left:
            case LimitOrder():
                left = _limit_left(left, new, map_types)
            case BuildOrder():
                items = tuple(item for item in left.items if not forbids(new, item.of, map_types))
                left = _with(left, items=items) if items else None
            case PostureOrder():
                left = _posture_left(left, new)
            case TaskOrder():
                left = _task_left(left, new, new.id in beside and new.by == old.by, map_types)
    return _share_left(left, newer, map_types) if isinstance(left, LimitOrder) else left


def without_waiting_for(order: StandingOrder, gone: Collection[int]) -> StandingOrder | None:
    """Return the order without its waits for the withdrawn orders `gone`, or None if it can then never begin.

    For example, "when order 1 is done or at 9:00" can still begin.
    """
    if order.after in gone:
        return None
    if not order.when:
        return order
    rest = tuple(one for one in order.when.comparisons if one.order not in gone)
    if rest != order.when.comparisons and not (rest and order.when.any):
        return None
    return _with(order, when=order.when.model_copy(update={"comparisons": rest}))


def takes_all(order: StandingOrder) -> bool:
    """Whether an order is for every unit that it names, or for the whole army if it names none."""
    if not isinstance(order, TaskOrder):
        return bool(_stance(order))
    if order.count or order.share or order.do in (*WITHOUT_UNITS, "scout", "capture"):
        return False
    return bool(order.who) or order.do not in ("raid", "guard")


def _outranked(order: StandingOrder, superior: StandingOrder) -> str:
    giver = "An ally" if order.by == "ally" else "The staff"
    whose = "your" if (order.by, superior.by) == ("staff", "user") else _WHOSE[superior.by]
    return f'{giver} cannot overrule {whose} order {superior.id} ({describe(superior)}) with "{describe(order)}".'


def _repeats(new: StandingOrder, old: StandingOrder) -> bool:
    """Whether `new` repeats `old`, perhaps for another time. Orders with a count add up, so they never repeat."""

    def content(order: StandingOrder) -> dict[str, Any]:
        return order.model_dump(exclude={"id", "text", "by", "when", "until", "after", "together_with"})

    def trigger(order: StandingOrder) -> tuple[Any, ...]:
        comparisons = order.when.comparisons if order.when else ()
        return order.after, *(one.model_dump(exclude={"value"}) for one in comparisons)

    adds_up = isinstance(new, BuildOrder) or (isinstance(new, TaskOrder) and bool(new.count or new.share))
    if adds_up or rank(new) < rank(old) or old.id in awaited_by(new) or content(new) != content(old):
        return False
    attacks = _stance(new) in ("attack", "press") or (isinstance(new, TaskOrder) and new.do == "attack")
    return attacks or trigger(new) == trigger(old)


def _cancels_plan(new: StandingOrder, old: StandingOrder) -> bool:
    """Whether `new` also replaces an order that has not begun.

    A prohibition does. Other orders do not, so "attack" leaves "fall back if we are outnumbered" alone. The exception
    is a limit that waits only for `after`, which any order may replace.
    """
    if isinstance(new, PostureOrder):
        return new.stance not in ("attack", "press") and _stance(old) not in ("hold", "come_home")
    return _is_ban(new) or (isinstance(old, LimitOrder) and not old.when)


def _with(order: StandingOrder, **changes: Any) -> StandingOrder:
    return order.model_copy(update=changes)


def _stance(order: StandingOrder) -> str:
    return order.stance if isinstance(order, PostureOrder) else ""


def _whole_army(order: StandingOrder) -> bool:
    return takes_all(order) and not (isinstance(order, TaskOrder) and order.who)


def _at_home(order: StandingOrder) -> bool:
    return isinstance(order, TaskOrder) and order.do in ("defend", "gather") and order.where in ("", "our_base")


def _places(order: StandingOrder) -> set[str]:
    if not isinstance(order, TaskOrder) or order.do in ("sell", "power"):
        return set()
    return {order.where or ("enemy_base" if order.do == "attack" else ""), order.via}


def _posture_left(old: PostureOrder, new: StandingOrder) -> StandingOrder | None:
    """Remove the parts of a posture that `new` contradicts. Odds given with a stance are removed with that stance."""
    changes: dict[str, Any] = {"keep_out": tuple(place for place in old.keep_out if place not in _places(new))}
    if old.stance and _whole_army(new) and not (old.stance == "come_home" and _at_home(new)):
        changes |= {"stance": "", "odds": None}
    if isinstance(new, PostureOrder):
        changes |= ({"odds": None} if new.odds is not None else {}) | ({"first": ()} if new.first else {})
    left = old.model_copy(update=changes)
    return left if left.stance or left.odds is not None or left.first or left.keep_out or left.hold_powers else None


def _task_left(old: TaskOrder, new: StandingOrder, at_once: bool, map_types: MapTypes) -> StandingOrder | None:
    """Return the part of a task that `new` leaves.

    Units named in the same line as an order for the whole army keep their task.
    """
    if isinstance(new, PostureOrder):
        held = old.do == "power" and set(old.target or ("nuke",)) <= set(new.hold_powers)
        if held or _places(old) & set(new.keep_out):
            return None
    if old.do in WITHOUT_UNITS or not takes_all(new):
        return old
    if isinstance(new, TaskOrder):
        if {old.id, old.together_with} & {new.id, new.together_with} - {0}:
            return old
        if new.who:
            rest = tuple(name for name in old.who if not _covers(new.who, [name], map_types))
            return old if rest == old.who or not takes_all(old) else _with(old, who=rest) if rest else None
    if _whole_army(old):
        return old if _at_home(old) and _stance(new) == "come_home" else None
    return old if at_once or not _ends_detachment(new, old, map_types) else None


def _ends_detachment(new: StandingOrder, detachment: TaskOrder, map_types: MapTypes) -> bool:
    """Whether an order for the whole army ends a detachment's task. It never ends an escort."""
    if detachment.do == "guard":
        return False
    if _stance(new) == "hold":
        return detachment.do != "defend"
    if _stance(new) == "come_home":
        return not (detachment.do in ("defend", "gather") and parts_of(detachment.where)[1] in ("", "our_base"))
    on_land = isinstance(new, PostureOrder) or overlap(detachment.who, ("infantry", "vehicle"), map_types)
    return takes_all(detachment) and on_land and _at_home(detachment) != _at_home(new)


def _expand_vehicles(names: Iterable[str]) -> tuple[str, ...]:
    fighting_vehicles = [role for role in members("vehicle") if role not in _WORKERS]
    return tuple(part for name in names for part in (fighting_vehicles if name == "vehicle" else [name]))


def _covers(wide: Iterable[str], narrow: Iterable[str], map_types: MapTypes) -> bool:
    return covers(_expand_vehicles(wide), _expand_vehicles(narrow), map_types)


def _is_ban(order: StandingOrder) -> bool:
    return isinstance(order, LimitOrder) and 0 in (order.at_most, order.most_share)


def forbids(order: StandingOrder, name: str, map_types: MapTypes) -> bool:
    """Whether this order forbids building `name`, by a ban or by allowing only other fighting units."""
    if not isinstance(order, LimitOrder):
        return False
    if _is_ban(order):
        return _covers(order.of, [name], map_types)
    fights = _covers(ARMY_ARMS, [name], map_types) and not covers(["landing_craft"], [name], map_types)
    return (
        order.least_share == 1
        and fights
        and not overlap(_expand_vehicles(order.of), _expand_vehicles([name]), map_types)
    )


def _exceeds(floors: LimitOrder, ceilings: LimitOrder) -> bool:
    """Whether one limit asks for more than the other allows, if they are about the same things."""
    pairs = [(getattr(floors, floor), getattr(ceilings, ceiling)) for floor, ceiling in _BOUNDS.items()]
    return any(floor and (_is_ban(ceilings) or (ceiling is not None and floor > ceiling)) for floor, ceiling in pairs)


def _without_bounds(old: LimitOrder, keys: Iterable[str]) -> StandingOrder | None:
    left = old.model_copy(update=dict.fromkeys(keys))
    return left if any(getattr(left, key) is not None for pair in _BOUNDS.items() for key in pair) else None


def _limit_left(old: LimitOrder, new: StandingOrder, map_types: MapTypes) -> StandingOrder | None:
    if isinstance(new, BuildOrder):
        return _ceiling_without(old, [item.of for item in new.items], map_types) if _is_ban(old) else old
    if not isinstance(new, LimitOrder):
        return old
    if _covers(old.of, new.of, map_types) and _covers(new.of, old.of, map_types):
        if _is_ban(old) or _is_ban(new):
            return None
        replaced = []
        for floor, ceiling in _BOUNDS.items():
            least, most = getattr(new, floor), getattr(new, ceiling)
            lowered = least is not None and not new.until
            replaced += [floor] * (lowered or (most is not None and most < (getattr(old, floor) or 0)))
            replaced += [ceiling] * (most is not None or (least or 0) > (getattr(old, ceiling) or float("inf")))
        return _without_bounds(old, replaced)
    if old.least_share == new.least_share == 1:
        return _without_bounds(old, ["least_share"])
    if _exceeds(new, old) or (_is_ban(old) and not _is_ban(new)):
        return _ceiling_without(old, new.of, map_types)
    if not (old.at_least or old.least_share):
        return old
    rest = tuple(
        one
        for one in old.of
        if not (forbids(new, one, map_types) or (_exceeds(old, new) and _covers(new.of, [one], map_types)))
    )
    return _with(old, of=rest) if rest else _without_bounds(old, _BOUNDS)


def _ceiling_without(ceiling: LimitOrder, wanted: Iterable[str], map_types: MapTypes) -> StandingOrder | None:
    """Remove the `wanted` things from a maximum or ban. A narrower ban stays: "no Yaks" survives "go air"."""
    freed = [name for name in wanted if _covers(ceiling.of, [name], map_types)]
    if not freed:
        return ceiling
    rest = besides(
        _expand_vehicles(ceiling.of) if overlap(freed, ["vehicle"], map_types) else ceiling.of, freed, map_types
    )
    return ceiling if len(rest) > MOST_NAMES else _with(ceiling, of=rest) if rest else None


def _share_left(old: LimitOrder, newer: Sequence[StandingOrder], map_types: MapTypes) -> StandingOrder | None:
    """Reduce an older share so that the shares of different things add up to at most 1."""
    rivals: list[LimitOrder] = []
    shares = [new for new in newer if isinstance(new, LimitOrder) and new.least_share]
    for new in sorted(shares, key=lambda order: -(order.least_share or 0)):
        if not any(_covers(one.of, new.of, map_types) or _covers(new.of, one.of, map_types) for one in (old, *rivals)):
            rivals.append(new)
    room = round(1 - sum(rival.least_share or 0 for rival in rivals), 2)
    if not old.least_share or old.least_share <= room + 0.01:
        return old
    return _with(old, least_share=room) if room >= _LEAST_SHARE_LEFT else _without_bounds(old, ["least_share"])
