"""The doctrine in effect: the one that was given, with its weights changed to suit the orders that are under way."""

from collections.abc import Sequence

from battlefield.field import Battlefield
from battlefield.roles import ARMS
from operational.doctrine.model import ARMY_ARMS, Doctrine
from operational.doctrine.orders import LimitOrder, PostureOrder, StandingOrder
from strategic.base.limits import named, troops
from strategic.policy import Override


def overrides_for(
    doctrine: Doctrine, active: Sequence[StandingOrder], field: Battlefield, least_weight: float
) -> dict[str, Override]:
    """By doctrine field, what these orders change. `least_weight` is the weight under which an arm is not built."""
    given = {name: float(getattr(doctrine, name)) for name in ("aggression", *(f"{arm}_weight" for arm in ARMY_ARMS))}
    current = {name: Override(value, ()) for name, value in given.items()}
    for order in active:
        changes: dict[str, float] = {}
        if isinstance(order, PostureOrder) and order.stance:
            current["aggression"] = Override(doctrine.aggression, ())  # Only the last stance counts.
            changes = {"aggression": 1.0} if order.stance in ("attack", "press") else {}
        elif isinstance(order, LimitOrder):
            weights = {arm: current[f"{arm}_weight"].value for arm in ARMY_ARMS}
            changes = {f"{arm}_weight": new for arm, new in _weights_under(order, weights, field, least_weight).items()}
        for name, value in changes.items():
            if value != current[name].value:
                current[name] = Override(value, (*current[name].orders, order.id))
    return {name: override for name, override in current.items() if override.value != given[name]}


def _weights_under(
    limit: LimitOrder, weights: dict[str, float], field: Battlefield, least_weight: float
) -> dict[str, float]:
    """An arm whose units are all banned gets no weight. A least share goes to the arms of the units that it names."""
    is_troop, is_named = troops(field), named(field, *limit.of)
    arm_of = {kind: ARMS[field.catalogue.arm[kind]] for kind in field.tech.possible if is_troop[kind]}
    arms = {arm for kind, arm in arm_of.items() if is_named[kind]}
    if limit.at_most == 0 or limit.most_share == 0:
        return weights | dict.fromkeys(arms - {arm for kind, arm in arm_of.items() if not is_named[kind]}, 0.0)
    if not (limit.least_share and arms):
        return weights
    scale = (1 - limit.least_share) / (sum(weights.values()) or 1)
    scaled = {arm: max(weight * scale, min(weight, least_weight) * bool(scale)) for arm, weight in weights.items()}
    return scaled | {arm: min(1, max(least_weight, scaled[arm] + limit.least_share / len(arms))) for arm in arms}
