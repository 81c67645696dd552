"""How many units a task needs, which it prefers, and its bids for them."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from battlefield.actors import Actors
from battlefield.arrays import Mask, middle
from operational.doctrine.clashes import WITHOUT_UNITS, takes_all
from operational.doctrine.orders import TaskOrder
from strategic.orders.tasks import (
    DEFAULT_ROLES,
    MOST_CAPTURE_SITES,
    SquadTask,
    TaskState,
    capture_targets,
    eligible,
    task_of,
    where_of,
)
from strategic.orders.tracker import FINAL_STATUSES, OrderState
from strategic.trees.cause import NEVER

STANDING_TASKS = ("defend", "guard", "gather")
"""If they give no count, these tasks also take the units that are built later."""
_ENGINEERS_PER_BASE = 3


def linked_tasks(order_state: OrderState) -> list[OrderState]:
    """The tasks that are parts of one order with this one, itself included, as the doctrine lists them."""
    tasks = [one for one in order_state.tracker.order_states.values() if isinstance(one.order, TaskOrder)]
    links = [{one.order.id, task_of(one).together_with} for one in tasks if task_of(one).together_with]
    ids = {order_state.order.id}
    while more := {id for link in links if link & ids for id in link} - ids:
        ids |= more
    parts = (one for one in tasks if one.order.id in ids and task_of(one).do not in WITHOUT_UNITS)
    return [one for one in parts if one.status not in FINAL_STATUSES and not one.suspended]


def _units_wanted(order_state: OrderState) -> int:
    """How many units the task takes; 0 for all that there are."""
    order, config = task_of(order_state), order_state.army.config
    there_are = len(order_state.field.units.having(eligible(order_state)))
    if order.count or order.share:
        return order.count or max(1, int(order.share * there_are + 0.5))
    if order.do == "capture":
        return (
            max(1, min(len(capture_targets(order_state)), MOST_CAPTURE_SITES))
            if where_of(order) != "enemy_base" or order.target
            else _ENGINEERS_PER_BASE
        )
    usual = {"scout": 1, "raid": config.detachments.raiders, "guard": config.defence.escort}
    return min(usual.get(order.do, 0), there_are or 1) * (not order.who or not there_are or order.do == "scout")


def units_needed(order_state: OrderState, at_once: bool) -> int:
    """How many units the task waits for.

    With no count, it leaves at once with any that exist, or else waits for a group.
    """
    order = task_of(order_state)
    if not order.share and (wanted := _units_wanted(order_state)):
        return wanted
    few_will_do = at_once or order.share or order.do in STANDING_TASKS or len(linked_tasks(order_state)) > 1
    return 1 if few_will_do else order_state.army.policy.doctrine.ground_attack_group_size


def _outside_the_order(order_state: OrderState, kinds: Mask) -> Actors:
    """The units of these kinds that serve neither this task nor another part of the same order."""
    parts = {order_state, *linked_tasks(order_state)}
    serving = [unit for part in parts for squad in part.squads for unit in squad.members]
    units = order_state.field.units.having(kinds)
    return units[~np.isin(units.id, serving)]


def candidates(order_state: OrderState, kinds: Mask) -> list[int]:
    """The ids that its bid would win: the least firmly held first, then the nearest to the place or the transports."""
    order, field, roster = task_of(order_state), order_state.field, order_state.army.roster
    units = roster.free_among(_outside_the_order(order_state, kinds), order_state.worth, order.who)
    holds = np.array([roster.holding_of(unit).hold for unit in units.ids])
    fast = -field.catalogue.speed[units.kind] * (order.do in DEFAULT_ROLES)
    carriers = field.units.having(field.catalogue.of("apc") & order.ride)
    near = middle(carriers.pos) if len(carriers) else order_state.notes(TaskState).place
    by_kind = units.kind * takes_all(order)  # Dealing in turn then gives each part some of every kind.
    ids: list[int] = units.id[np.lexsort((np.abs(units.pos - near), fast, holds, by_kind))].tolist()
    return ids


def held_elsewhere(order_state: OrderState, kinds: Mask) -> str:
    """Names the orders whose hold keeps such units from this one, as in "order 2 has 5". Empty if none does."""
    roster, worth = order_state.army.roster, order_state.worth
    holdings = map(roster.holding_of, _outside_the_order(order_state, kinds).ids)
    counts = Counter(holding.order for holding in holdings if holding.order and holding.hold >= worth)
    return ", ".join(f"order {number} has {count}" for number, count in sorted(counts.items()))


def enlist(order_state: OrderState, ids: Sequence[int], apart: bool = False) -> None:
    """Bid for these units, for a squad each on land, at sea and in the air. With `apart`, the squads are new ones."""
    field, roster = order_state.field, order_state.army.roster
    units = field.units[[field.row[unit] for unit in ids]]
    for number in {roster.holding_of(unit).order for unit in ids} & order_state.tracker.order_states.keys():
        order_state.tracker.order_states[number].notes(TaskState).taken_by = order_state.order.id
    domains = np.array([field.catalogue.types[kind].domain for kind in units.kind])
    for domain in np.unique(domains).tolist():
        surface = field.terrain.surface(domain)
        same = (one for one in order_state.squads if len(one.units) and one.surface is surface and not apart)
        squad = roster.bid(next(same, "task"), units.id[domains == domain].tolist(), order_state.worth)
        if squad and squad not in order_state.squads:
            squad.notes(SquadTask).order_state = order_state
            order_state.add_squad(squad)


def units_held(order_state: OrderState, kinds: Mask) -> int:
    return sum(int(kinds[squad.units.kind].sum()) for squad in order_state.squads)


def strength(order_state: OrderState) -> int:
    return sum(len(squad.members) for squad in order_state.squads)


def share_out(parts: Sequence[OrderState]) -> None:
    """Deal out the units one at a time: first to parts with a count, then to those that name units, emptiest first."""
    wanted = {part: _units_wanted(part) for part in parts}
    have = {part: units_held(part, eligible(part)) for part in parts}
    offers = {part: iter(candidates(part, eligible(part))) for part in parts}
    dealt: dict[int, OrderState] = {}
    while hungry := [part for part in offers if not wanted[part] or have[part] < wanted[part]]:
        part = min(hungry, key=lambda one: (not wanted[one], not task_of(one).who, have[one] / (wanted[one] or 1)))
        if (unit := next((unit for unit in offers[part] if unit not in dealt), None)) is None:
            del offers[part]
        else:
            dealt[unit], have[part] = part, have[part] + 1
    for part in parts:
        if units := [unit for unit, taker in dealt.items() if taker is part]:
            enlist(part, units)
            state = part.notes(TaskState)
            state.last_progress = part.field.tick
            state.first_joined = part.field.tick if state.first_joined == NEVER else state.first_joined
