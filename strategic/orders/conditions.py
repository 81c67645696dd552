"""An order's conditions, as gauges."""

from functools import partial

import numpy as np
from py_trees.behaviour import Behaviour

from battlefield.actors import Actors
from battlefield.arrays import Mask
from operational.doctrine.orders import Comparison, When
from strategic.base.limits import named
from strategic.orders.tracker import FINAL_STATUSES, OrderState
from strategic.trees.nodes import Condition, Gauge, Threshold, all_of, first_of

THE_TICK = "the tick"
_LABELS = {
    "tick": THE_TICK,
    "our_count": "our {what} count",
    "our_value": "our {what} value",
    "enemy_count": "their {what} count",
    "enemy_value": "their {what} value",
    "enemy_seen": "their {what} seen so far",
    "order_done": "order {order} done",
    "order_failed": "order {order} failed",
}


def _kinds(comparison: Comparison, order_state: OrderState) -> Mask:
    return named(order_state.field, *comparison.of) if comparison.of else order_state.field.catalogue.fighter


def _among(side: Actors, comparison: Comparison, order_state: OrderState) -> Actors:
    side = side.having(_kinds(comparison, order_state))
    return (
        side[order_state.resolver.area(comparison.where)[order_state.field.land.indices(side.pos)]]
        if comparison.where
        else side
    )


def _read(comparison: Comparison, ending: bool, order_state: OrderState) -> float:
    field, catalogue = order_state.field, order_state.field.catalogue
    match comparison.gauge.partition("_"):
        case "tick" | "money" as name, _, _:
            return float(getattr(field, name))
        case "odds", _, _:
            theirs = field.enemies.having(~catalogue.of("air", "naval"))
            return field.odds(field.units, _among(theirs, comparison, order_state) if comparison.where else theirs)
        case "intruders", _, _:
            intruders = order_state.army.assessment.intruders
            return len(_among(intruders, comparison, order_state) if comparison.of else intruders)
        case "order", _, "failed":
            return order_state.tracker.status_of(comparison.order) in ("failed", "impossible")
        case "order", _, _:  # What lasts until an order is done also ends if that is withdrawn.
            return order_state.tracker.status_of(comparison.order) in (("done", "withdrawn") if ending else ("done",))
        case "enemy", _, "seen" if not comparison.where:
            return field.ever_seen(_kinds(comparison, order_state))
        case "our", _, measure if not comparison.where:
            return float(
                field.counts
                * _kinds(comparison, order_state)
                @ (catalogue.cost if measure == "value" else np.ones(len(catalogue.cost)))
            )
        case side, _, measure:
            actors = _among(field.everyone if side == "our" else field.enemies, comparison, order_state)
            return field.value(actors) if measure == "value" else len(actors)
    raise AssertionError(comparison.gauge)


def _condition(comparison: Comparison, ending: bool) -> Behaviour:
    what = " and ".join(comparison.of).replace("_", " ") or "army"
    label = _LABELS.get(comparison.gauge, comparison.gauge).format(what=what, order=comparison.order)
    label += f" at {comparison.where.replace('_', ' ')}" * bool(comparison.where)
    return Condition(
        Gauge(label.replace("/", " "), partial(_read, comparison, ending)), comparison.sign, Threshold(comparison.value)
    )


def compiled(when: When | None, *, ending: bool = False) -> Behaviour | None:
    """The tree condition for an order's `when` or, with `ending`, for its `until`."""
    if when is None:
        return None
    conditions = (_condition(comparison, ending) for comparison in when.comparisons)
    return (first_of if when.any else all_of)("until" if ending else "when", *conditions)


def failed_prerequisites(order_state: OrderState) -> list[int]:
    """The ids of the orders that this one waits for, and that have ended without the result that it needs."""
    order = order_state.written
    awaited = [Comparison(gauge="order_done", order=order.after), *(order.when.comparisons if order.when else ())]
    over = (one for one in awaited if one.order and order_state.tracker.status_of(one.order) in FINAL_STATUSES)
    return [one.order for one in over if (_read(one, False, order_state) >= one.value) != (one.sign == ">=")]
