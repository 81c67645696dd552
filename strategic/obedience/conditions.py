"""An order's conditions, as gauges."""

from functools import partial

import numpy as np
from py_trees.behaviour import Behaviour

from battlefield.actors import Actors
from battlefield.arrays import Mask
from operational.orders import Comparison, When
from strategic.base.limits import named
from strategic.obedience.desk import Docket
from strategic.tree import Condition, Gauge, Limit, all_of, first_of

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


def _kinds(comparison: Comparison, docket: Docket) -> Mask:
    return named(docket.field, *comparison.of) if comparison.of else docket.field.catalogue.fighter


def _among(side: Actors, comparison: Comparison, docket: Docket) -> Actors:
    side = side.having(_kinds(comparison, docket))
    return side[docket.atlas.area(comparison.where)[docket.field.land.indices(side.pos)]] if comparison.where else side


def _read(comparison: Comparison, docket: Docket) -> float:
    field, catalogue = docket.field, docket.field.catalogue
    match comparison.gauge.partition("_"):
        case "tick" | "money" as name, _, _:
            return float(getattr(field, name))
        case "odds", _, _:
            theirs = field.enemies.having(~catalogue.of("air", "naval"))
            return field.odds(field.units, _among(theirs, comparison, docket) if comparison.where else theirs)
        case "intruders", _, _:
            intruders = docket.post.situation.intruders
            return len(_among(intruders, comparison, docket) if comparison.of else intruders)
        case "order", _, outcome:
            return docket.desk.status_of(comparison.order) == outcome
        case "enemy", _, "seen" if not comparison.where:
            return field.ever_seen(_kinds(comparison, docket))
        case "our", _, measure if not comparison.where:
            return float(
                field.counts
                * _kinds(comparison, docket)
                @ (catalogue.cost if measure == "value" else np.ones(len(catalogue.cost)))
            )
        case side, _, measure:
            actors = _among(field.everyone if side == "our" else field.enemies, comparison, docket)
            return field.value(actors) if measure == "value" else len(actors)
    raise AssertionError(comparison.gauge)


def _condition(comparison: Comparison) -> Behaviour:
    what = " and ".join(comparison.of).replace("_", " ") or "army"
    label = _LABELS.get(comparison.gauge, comparison.gauge).format(what=what, order=comparison.order)
    label += f" at {comparison.where.replace('_', ' ')}" * bool(comparison.where)
    return Condition(
        Gauge(label.replace("/", " "), partial(_read, comparison)), comparison.sign, Limit(comparison.value)
    )


def compiled(name: str, when: When | None) -> Behaviour | None:
    return (first_of if when.any else all_of)(name, *map(_condition, when.comparisons)) if when else None
