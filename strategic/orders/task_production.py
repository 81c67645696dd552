"""Asks production for the units that a task lacks, ahead of time if the task has a set time."""

import numpy as np

from operational.doctrine.clashes import takes_all
from operational.doctrine.orders import TaskOrder
from strategic.base.limits import named
from strategic.orders.production_orders import ask_for, kinds_of
from strategic.orders.task_units import linked_tasks, units_held
from strategic.orders.tasks import (
    DEFAULT_ROLES,
    TaskState,
    eligible,
    task_of,
)
from strategic.orders.tracker import OrderState
from strategic.trees.nodes import FAILURE, Progress

_LEAD_TIME_FACTOR = 2.0
"""Units for a set time are begun this many times their build time ahead, since money may be short."""
_URGENT_TIME_FACTOR = 1.4  # With only this many times their build time left, they go before the economy's growth.


def buildable_names(order_state: OrderState) -> tuple[str, ...]:
    order = task_of(order_state)
    names = ("engineer",) if order.do == "capture" else order.who or DEFAULT_ROLES.get(order.do, ())
    return tuple(name for name in names if kinds_of(order_state.field, name))


def order_missing_units(order_state: OrderState, missing: int) -> bool:
    """Ask production for this many more of the task's units. Returns whether any, or a prerequisite, is in a queue."""
    field, kinds, production = order_state.field, eligible(order_state), order_state.tracker.production
    if not (names := buildable_names(order_state)):
        return False
    if task_of(order_state).who:
        name = min(names, key=lambda one: int(field.counts @ named(field, one)))
    else:
        name = min(names, key=lambda one: field.catalogue.cost[kinds_of(field, one)[0]])
    queued = production.limits.count(kinds) - int(field.counts @ kinds)
    if missing > queued:
        ask_for(order_state, name, missing - queued, order_state.notes(TaskState).hurried)
    return queued > 0 or any(map(production.queues.queued, missing_prerequisites(order_state, name)))


def missing_prerequisites(order_state: OrderState, name: str) -> list[int]:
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
    if (due := _set_time(task_of(order_state))) is None or not (names := buildable_names(order_state)):
        return FAILURE
    alike = [part for part in linked_tasks(order_state) if part.checked and (eligible(part) == kinds).all()]
    detached = [one for one in order_state.tracker.standing if one.squads and not takes_all(one.order)]
    missing = sum(max(1, task_of(part).count) for part in alike) - int(field.counts @ kinds)
    missing += sum(units_held(one, kinds) for one in detached)
    if missing > 0:
        work = [*missing_prerequisites(order_state, names[0]), *[kinds_of(field, names[0])[-1]] * missing]
        ticks = sum(field.catalogue.types[kind].build_ticks for kind in work)
        state.preparing |= due - field.tick <= _LEAD_TIME_FACTOR * ticks
        state.hurried |= due - field.tick <= _URGENT_TIME_FACTOR * ticks
        if state.preparing:
            order_missing_units(order_state, missing)
    return FAILURE
