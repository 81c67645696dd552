"""A task's branch of the orders' tree: it gets or builds the units, sends them out, and reinforces them."""

import math
from collections.abc import Sequence

import numpy as np

from battlefield.arrays import Mask, middle
from groundwork.problems import choose
from operational.doctrine.clashes import WITHOUT_UNITS, takes_all
from operational.doctrine.orders import BASES, TASKS, TaskOrder, parts_of, rank
from operational.doctrine.wording import many
from strategic.army.missions import MISSIONS
from strategic.army.skills.boarding import Ride
from strategic.base.limits import named
from strategic.orders.production_orders import ask_for, hindrance, kinds_of
from strategic.orders.tasks import (
    MOST_CAPTURE_SITES,
    USUAL,
    SquadTask,
    TaskState,
    eligible,
    outcome_of,
    prizes,
    task_of,
    where_of,
)
from strategic.orders.tracker import FINAL_STATUSES, OrderState
from strategic.trees.cause import NEVER
from strategic.trees.nodes import FAILURE, Progress

_STANDING = ("defend", "guard", "gather")
"""With no count, these take in whoever is built later."""
_ENGINEERS_PER_BASE, _MOST_TRANSPORTS = 3, 6  # Engineers for a base; transports for a task.
_LEAD_TIME_FACTOR = 2.0
"""Units for a set time are begun this many times their build time ahead, since money may be short."""
_URGENT_TIME_FACTOR = 1.4  # With only this many times their build time left, they go before the economy's growth.
_MOST_WAIT_FACTOR = 4
"""Times `detachments.muster_ticks`: a task that has some units waits no longer, even if more come."""


def _parts(order_state: OrderState) -> list[OrderState]:
    """The tasks that are parts of one order with this one, itself included, as the doctrine lists them."""
    tasks = [one for one in order_state.tracker.order_states.values() if isinstance(one.order, TaskOrder)]
    links = [{one.order.id, task_of(one).together_with} for one in tasks if task_of(one).together_with]
    ids = {order_state.order.id}
    while more := {id for link in links if link & ids for id in link} - ids:
        ids |= more
    parts = (one for one in tasks if one.order.id in ids and task_of(one).do not in WITHOUT_UNITS)
    return [one for one in parts if one.status not in FINAL_STATUSES and not one.suspended]


def _wanted(order_state: OrderState) -> int:
    """How many it takes; 0 for all that there are."""
    order, config = task_of(order_state), order_state.army.config
    there_are = len(order_state.field.units.having(eligible(order_state)))
    if order.count or order.share:
        return order.count or max(1, int(order.share * there_are + 0.5))
    if order.do == "capture":
        return (
            max(1, min(len(prizes(order_state)), MOST_CAPTURE_SITES))
            if where_of(order) != "enemy_base" or order.target
            else _ENGINEERS_PER_BASE
        )
    usual = {"scout": 1, "raid": config.detachments.raiders, "guard": config.defence.escort}
    return min(usual.get(order.do, 0), there_are or 1) * (not order.who or not there_are or order.do == "scout")


def _needed(order_state: OrderState, at_once: bool) -> int:
    """How many it waits for. With no number, it goes at once with whoever there is, or else later as a group."""
    order = task_of(order_state)
    if not order.share and (wanted := _wanted(order_state)):
        return wanted
    few_will_do = at_once or order.share or order.do in _STANDING or len(_parts(order_state)) > 1
    return 1 if few_will_do else order_state.army.policy.doctrine.ground_attack_group_size


def _may_take(order_state: OrderState, other: OrderState | None) -> bool:
    """Whether a task may take units from another. A number comes before a name, and a name before the whole army."""
    if other is None or not other.active:
        return True
    mine, theirs = task_of(order_state), task_of(other)
    if rank(mine) != rank(theirs):
        return rank(mine) > rank(theirs)
    if other in _parts(order_state):
        return False
    later = (order_state.first_began, mine.id) > (other.first_began, theirs.id)
    if not takes_all(theirs):
        return bool(mine.who) and order_state.fresh and order_state.first_began > other.first_began
    return not takes_all(mine) or (bool(mine.who) and (later or not theirs.who))


def _candidates(order_state: OrderState, kinds: Mask) -> list[int]:
    """The ids of those that it could take: first those at leisure, and near to the place or to their transports."""
    order, field, roster = task_of(order_state), order_state.field, order_state.army.roster
    serves = {squad: squad.notes(SquadTask).order_state for squad in roster.squads}
    closed = {
        squad for squad, other in serves.items() if squad in order_state.squads or not _may_take(order_state, other)
    }
    units = field.units.having(kinds)
    units = units[[row for row, unit in enumerate(units.ids) if roster.owner.get(unit) not in closed]]
    busy = [MISSIONS[roster.owner[unit].mission].hold if unit in roster.owner else 0 for unit in units.ids]
    fast = -field.catalogue.speed[units.kind] * (order.do in USUAL)
    carriers = field.units.having(field.catalogue.of("apc") & order.ride)
    near = middle(carriers.pos) if len(carriers) else order_state.notes(TaskState).place
    by_kind = units.kind * takes_all(order)  # So that parts which are dealt to in turn each get some of every kind.
    ids: list[int] = units.id[np.lexsort((np.abs(units.pos - near), fast, np.array(busy), by_kind))].tolist()
    return ids


def _enlist(order_state: OrderState, ids: Sequence[int], apart: bool = False) -> None:
    """Into a squad each for land, sea and air; with `apart`, into new ones."""
    field, roster = order_state.field, order_state.army.roster
    units = field.units[[field.row[unit] for unit in ids]]
    domains = np.array([field.catalogue.types[kind].domain for kind in units.kind])
    for domain in np.unique(domains).tolist():
        ids, surface = units.id[domains == domain].tolist(), field.terrain.surface(domain)
        for other in {roster.owner[unit].notes(SquadTask).order_state for unit in ids if unit in roster.owner} - {
            None,
            order_state,
        }:
            assert other
            other.notes(TaskState).taken_by = order_state.order.id
        same = (one for one in order_state.squads if len(one.units) and one.surface is surface and not apart)
        if (squad := roster.bid(next(same, "task"), ids, np.inf)) and squad not in order_state.squads:
            squad.notes(SquadTask).order_state = order_state
            order_state.squads.append(squad)


def _have(order_state: OrderState, kinds: Mask) -> int:
    return sum(int(kinds[squad.units.kind].sum()) for squad in order_state.squads)


def _strength(order_state: OrderState) -> int:
    return sum(len(squad.members) for squad in order_state.squads)


def _share_out(parts: Sequence[OrderState]) -> None:
    """Deal the units one at a time: first to parts with a number, then with a name, and each time to the emptiest."""
    wanted = {part: _wanted(part) for part in parts}
    have = {part: _have(part, eligible(part)) for part in parts}
    offers = {part: iter(_candidates(part, eligible(part))) for part in parts}
    dealt: dict[int, OrderState] = {}
    while hungry := [part for part in offers if not wanted[part] or have[part] < wanted[part]]:
        part = min(hungry, key=lambda one: (not wanted[one], not task_of(one).who, have[one] / (wanted[one] or 1)))
        if (unit := next((unit for unit in offers[part] if unit not in dealt), None)) is None:
            del offers[part]
        else:
            dealt[unit], have[part] = part, have[part] + 1
    for part in parts:
        if units := [unit for unit, taker in dealt.items() if taker is part]:
            _enlist(part, units)
            state = part.notes(TaskState)
            state.last_hope = part.field.tick
            state.first_joined = part.field.tick if state.first_joined == NEVER else state.first_joined


def _buildable_names(order_state: OrderState) -> tuple[str, ...]:
    order = task_of(order_state)
    names = ("engineer",) if order.do == "capture" else order.who or USUAL.get(order.do, ())
    return tuple(name for name in names if kinds_of(order_state.field, name))


def _order_missing(order_state: OrderState, missing: int) -> bool:
    """Have so many more of its units built. Returns whether any are in a queue, or what they need is."""
    field, kinds, production = order_state.field, eligible(order_state), order_state.tracker.production
    if not (names := _buildable_names(order_state)):
        return False
    if task_of(order_state).who:
        name = min(names, key=lambda one: int(field.counts @ named(field, one)))
    else:
        name = min(names, key=lambda one: field.catalogue.cost[kinds_of(field, one)[0]])
    queued = production.limits.count(kinds) - int(field.counts @ kinds)
    if missing > queued:
        ask_for(order_state, name, missing - queued, order_state.notes(TaskState).hurried)
    return queued > 0 or any(map(production.queues.queued, _prerequisites(order_state, name)))


def _prerequisites(order_state: OrderState, name: str) -> list[int]:
    field = order_state.field
    return list(field.tech.steps_to(kinds_of(field, name)[0], np.flatnonzero(field.counts).tolist()))


def _set_time(order: TaskOrder) -> float | None:
    """The tick at which it begins at the latest, if the clock alone can decide that."""
    comparisons = order.when.comparisons if order.when and not order.after else ()
    ticks = [one.value for one in comparisons if (one.gauge, one.sign) == ("tick", ">=")]
    if not ticks or not order.when or not (order.when.any or len(ticks) == len(comparisons)):
        return None
    return min(ticks) if order.when.any else max(ticks)


def prepare_the_task(order_state: OrderState) -> Progress:
    """Have its missing units built in time for a task with a set time. It fails, so that the order goes on waiting."""
    field, state, kinds = order_state.field, order_state.notes(TaskState), eligible(order_state)
    if (due := _set_time(task_of(order_state))) is None or not (names := _buildable_names(order_state)):
        return FAILURE
    alike = [part for part in _parts(order_state) if part.checked and (eligible(part) == kinds).all()]
    detached = [one for one in order_state.tracker.standing if one.squads and not takes_all(one.order)]
    missing = sum(max(1, task_of(part).count) for part in alike) - int(field.counts @ kinds)
    missing += sum(_have(one, kinds) for one in detached)
    if missing > 0:
        work = [*_prerequisites(order_state, names[0]), *[kinds_of(field, names[0])[-1]] * missing]
        ticks = sum(field.catalogue.types[kind].build_ticks for kind in work)
        state.preparing |= due - field.tick <= _LEAD_TIME_FACTOR * ticks
        state.hurried |= due - field.tick <= _URGENT_TIME_FACTOR * ticks
        if state.preparing:
            _order_missing(order_state, missing)
    return FAILURE


def _lacking(order_state: OrderState, parts: Sequence[OrderState]) -> str:
    """What one part still waits for, if anything. It asks production for that."""
    order, field, state, kinds = (
        task_of(order_state),
        order_state.field,
        order_state.notes(TaskState),
        eligible(order_state),
    )
    needed, have = _needed(order_state, order_state.fresh), _have(order_state, kinds)
    if have < needed:
        alike = [part for part in parts if (eligible(part) == kinds).all()]
        if _order_missing(order_state, sum(max(0, _needed(one, one.fresh) - _have(one, kinds)) for one in alike)):
            state.last_hope = field.tick
        return (
            f"it has {have} of {needed} {many(order.who or _buildable_names(order_state)[:1], either=True) or 'units'}"
        )
    carriers, soldiers = field.catalogue.of("apc", "ranger"), _have(order_state, field.catalogue.of("infantry"))
    if order.ride and soldiers and (carrier := field.tech.nearest("apc")) is not None:
        wanted = min(_MOST_TRANSPORTS, math.ceil(soldiers / field.catalogue.types[carrier].seats))
        _enlist(order_state, _candidates(order_state, carriers)[: max(0, wanted - _have(order_state, carriers))])
        if (short := wanted - _have(order_state, carriers)) > 0:
            queues = order_state.tracker.production.queues
            if (short := short - queues.coming(carrier) + int(field.counts[carrier])) > 0:
                ask_for(order_state, field.catalogue.role[carrier], short)
            if any(map(queues.queued, (carrier, *_prerequisites(order_state, "apc")))):
                state.last_hope = field.tick
            return f"it has {_have(order_state, carriers)} of {wanted} transports"
    return ""


def _out_of_patience(parts: Sequence[OrderState]) -> bool:
    """Whether those who have assembled have waited long enough for the rest."""
    tick, patience = parts[0].field.tick, parts[0].army.config.detachments.muster_ticks
    states = [part.notes(TaskState) for part in parts]
    if not any(map(_strength, parts)):
        return False
    first = min(state.first_joined for state in states if state.first_joined != NEVER)
    return tick - max(state.last_hope for state in states) > patience or tick - first > _MOST_WAIT_FACTOR * patience


def _set_out(order_state: OrderState) -> Progress:
    order, field, state = task_of(order_state), order_state.field, order_state.notes(TaskState)
    if not _strength(order_state):
        return order_state.report("failed", "it got no units, and the other parts have left")
    state.sent = True
    for squad in (squad for squad in order_state.squads if len(squad.units)):
        if order.ride and squad.surface is field.land and _have(order_state, field.catalogue.of("apc", "ranger")):
            squad.notes(SquadTask).riding = bool(_have(order_state, field.catalogue.of("infantry")))
            squad.notes(Ride).boarding_since = field.tick
        if order.do not in TASKS:
            squad.objective = state.place
            squad.become(choose("mission", order.do, MISSIONS))
    return order_state.report("under_way", f"{_strength(order_state)} strong")


def _muster(order_state: OrderState) -> Progress:
    """Get the units of all the parts of an order, and send the parts off together."""
    parts = [part for part in _parts(order_state) if not part.notes(TaskState).sent]
    late = [part for part in parts if not part.begun]
    if late and order_state.field.tick - order_state.began <= order_state.army.config.detachments.muster_ticks:
        return order_state.report("waiting", f"order {late[0].order.id}, which goes with it")
    parts = [part for part in parts if part.begun]
    _share_out(parts)
    lacking = {part: lack for part in parts if (lack := _lacking(part, parts))}
    if not lacking or _out_of_patience(parts):
        return {part: _set_out(part) for part in parts}[order_state]
    awaited = lacking.get(order_state) or f"order {next(iter(lacking)).order.id}, which goes with it"
    return order_state.report("waiting", "; ".join(filter(None, (awaited, hindrance(order_state)))))


def _reinforce(order_state: OrderState) -> None:
    """A task with no number takes in units that are built later. Of parts that want the same, the weakest does."""
    order, kinds = task_of(order_state), eligible(order_state)
    if not takes_all(order) or order.do not in (*_STANDING, "attack") or (order.do == "attack" and order.ride):
        return
    rivals = (part for part in _parts(order_state) if takes_all(part.order) and task_of(part).who == order.who)
    if any(0 < _strength(part) < _strength(order_state) for part in rivals):
        return
    units, wave = _candidates(order_state, kinds), order.do == "attack"
    if len(units) >= (order_state.army.policy.doctrine.ground_attack_group_size if wave else 1):
        _enlist(order_state, units, apart=wave)


def see_to_the_task(order_state: OrderState) -> Progress:
    order, army, state = task_of(order_state), order_state.army, order_state.notes(TaskState)
    order_state.squads, where = [squad for squad in order_state.squads if squad.members], where_of(order)
    if order_state.fresh and not order_state.squads:  # It may be resuming after it was suspended.
        state.sent, state.first_joined = False, NEVER
    if order_state.fresh or where in BASES or parts_of(where)[1] == "enemy_base":
        state.place = army.assessment.rally if where == "our_base" else order_state.find(where)
    if (state.sent or order.do == "capture") and (outcome := outcome_of(order_state)) is not None:
        return order_state.report("done", outcome)
    if not state.sent:
        return _muster(order_state)
    if not order_state.squads:
        if order.do not in TASKS:
            return order_state.report("done", "its squad has ended")
        return order_state.report(
            "failed", f"order {state.taken_by} took its units" if state.taken_by else "its units are lost"
        )
    _reinforce(order_state)
    return order_state.report("under_way", f"{_strength(order_state)} strong")
