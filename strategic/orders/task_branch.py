"""A task's branch of the orders' tree: it gets or builds the units, sends them out, and reinforces them."""

import math
from collections.abc import Sequence

from groundwork.problems import choose
from operational.doctrine.clashes import takes_all
from operational.doctrine.orders import BASES, TASKS, parts_of
from operational.doctrine.wording import many
from strategic.army.missions import MISSIONS
from strategic.army.skills.boarding import Ride
from strategic.orders.production_orders import ask_for, production_delay
from strategic.orders.task_production import buildable_names, missing_prerequisites, order_missing_units
from strategic.orders.task_units import (
    STANDING_TASKS,
    candidates,
    enlist,
    held_elsewhere,
    linked_tasks,
    share_out,
    strength,
    units_held,
    units_needed,
)
from strategic.orders.tasks import (
    SquadTask,
    TaskState,
    eligible,
    outcome_of,
    task_of,
    where_of,
)
from strategic.orders.tracker import OrderState
from strategic.trees.cause import NEVER
from strategic.trees.nodes import Progress

_MOST_TRANSPORTS = 6  # For one task.
_MOST_WAIT_FACTOR = 4
"""A task that has some units waits at most this many times `detachments.muster_ticks`, even if more are coming."""


def _lacking_units(order_state: OrderState, parts: Sequence[OrderState]) -> str:
    """The units that one part still waits for, in words, or an empty string. It asks production for them."""
    kinds = eligible(order_state)
    needed, have = units_needed(order_state, order_state.fresh), units_held(order_state, kinds)
    if have >= needed:
        return ""
    alike = [part for part in parts if (eligible(part) == kinds).all()]
    if order_missing_units(
        order_state, sum(max(0, units_needed(one, one.fresh) - units_held(one, kinds)) for one in alike)
    ):
        order_state.notes(TaskState).last_progress = order_state.field.tick
    names = many(task_of(order_state).who or buildable_names(order_state)[:1], either=True) or "units"
    return ", and ".join(filter(None, (f"it has {have} of {needed} {names}", held_elsewhere(order_state, kinds))))


def _lacking_transports(order_state: OrderState) -> str:
    """The same for the transports of infantry who are to ride. It bids for those that exist."""
    order, field, state = task_of(order_state), order_state.field, order_state.notes(TaskState)
    carriers, soldiers = field.catalogue.of("apc", "ranger"), units_held(order_state, field.catalogue.of("infantry"))
    if order.ride and soldiers and (carrier := field.tech.nearest("apc")) is not None:
        wanted = min(_MOST_TRANSPORTS, math.ceil(soldiers / field.catalogue.types[carrier].seats))
        enlist(order_state, candidates(order_state, carriers)[: max(0, wanted - units_held(order_state, carriers))])
        if (short := wanted - units_held(order_state, carriers)) > 0:
            queues = order_state.tracker.production.queues
            if (short := short - queues.coming(carrier) + int(field.counts[carrier])) > 0:
                ask_for(order_state, field.catalogue.role[carrier], short)
            if any(map(queues.queued, (carrier, *missing_prerequisites(order_state, "apc")))):
                state.last_progress = field.tick
            return f"it has {units_held(order_state, carriers)} of {wanted} transports"
    return ""


def _out_of_patience(parts: Sequence[OrderState]) -> bool:
    """Whether the units that have assembled have waited long enough for the rest."""
    tick, patience = parts[0].field.tick, parts[0].army.config.detachments.muster_ticks
    states = [part.notes(TaskState) for part in parts]
    if not any(map(strength, parts)):
        return False
    first = min(state.first_joined for state in states if state.first_joined != NEVER)
    return tick - max(state.last_progress for state in states) > patience or tick - first > _MOST_WAIT_FACTOR * patience


def _set_out(order_state: OrderState) -> Progress:
    order, field, state = task_of(order_state), order_state.field, order_state.notes(TaskState)
    if not strength(order_state):
        return order_state.report("failed", "it got no units, and the other parts have left")
    state.sent = True
    for squad in (squad for squad in order_state.squads if len(squad.units)):
        if order.ride and squad.surface is field.land and units_held(order_state, field.catalogue.of("apc", "ranger")):
            squad.notes(SquadTask).riding = bool(units_held(order_state, field.catalogue.of("infantry")))
            squad.notes(Ride).boarding_since = field.tick
        if order.do not in TASKS:
            squad.objective = state.place
            squad.become(choose("mission", order.do, MISSIONS))
    return order_state.report("under_way", f"{strength(order_state)} strong")


def _assemble(order_state: OrderState) -> Progress:
    """Get the units of all the parts of an order, and send the parts off together."""
    parts = [part for part in linked_tasks(order_state) if not part.notes(TaskState).sent]
    late = [part for part in parts if not part.begun]
    if late and order_state.field.tick - order_state.began <= order_state.army.config.detachments.muster_ticks:
        return order_state.report("waiting", f"order {late[0].order.id}, which goes with it")
    parts = [part for part in parts if part.begun]
    share_out(parts)
    lacking = {part: lack for part in parts if (lack := _lacking_units(part, parts) or _lacking_transports(part))}
    if not lacking or _out_of_patience(parts):
        return {part: _set_out(part) for part in parts}[order_state]
    awaited = lacking.get(order_state) or f"order {next(iter(lacking)).order.id}, which goes with it"
    return order_state.report("waiting", "; ".join(filter(None, (awaited, production_delay(order_state)))))


def _reinforce(order_state: OrderState) -> None:
    """A task with no count takes the units that are built later. Of several such parts, the weakest gets them."""
    order, kinds = task_of(order_state), eligible(order_state)
    if not takes_all(order) or order.do not in (*STANDING_TASKS, "attack") or (order.do == "attack" and order.ride):
        return
    rivals = (part for part in linked_tasks(order_state) if takes_all(part.order) and task_of(part).who == order.who)
    if any(0 < strength(part) < strength(order_state) for part in rivals):
        return
    units, wave = candidates(order_state, kinds), order.do == "attack"
    if len(units) >= (order_state.army.policy.doctrine.ground_attack_group_size if wave else 1):
        enlist(order_state, units, apart=wave)


def carry_out_the_task(order_state: OrderState) -> Progress:
    order, army, state = task_of(order_state), order_state.army, order_state.notes(TaskState)
    order_state.squads, where = [squad for squad in order_state.squads if squad.members], where_of(order)
    if order_state.fresh and not order_state.squads:  # It may be resuming after it was suspended.
        state.sent, state.first_joined = False, NEVER
    if order_state.fresh or where in BASES or parts_of(where)[1] == "enemy_base":
        state.place = army.assessment.rally if where == "our_base" else order_state.find(where)
    if (state.sent or order.do == "capture") and (outcome := outcome_of(order_state)) is not None:
        return order_state.report("done", outcome)
    if not state.sent:
        return _assemble(order_state)
    if not order_state.squads:
        if order.do not in TASKS:
            return order_state.report("done", "its squad has ended")
        return order_state.report(
            "failed", f"order {state.taken_by} took its units" if state.taken_by else "its units are lost"
        )
    _reinforce(order_state)
    return order_state.report("under_way", f"{strength(order_state)} strong")
