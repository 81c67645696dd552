"""Which unit each arm builds next."""

from collections.abc import Sequence

import numpy as np

from battlefield.field import Battlefield
from strategic.base.context import Base
from strategic.base.queues import QUEUES
from strategic.policy import Policy

MOST_TILT_FACTOR = 3.0  # The most that one payoff counts, as a multiple of another.
STOPGAP_SHARE = 0.2  # If less of an arm's mix than this can be built, its money is saved.
_MOST_OF = {"medic": 0.25, "engineer": 0.05, "demo_truck": 0.3, "tanya": 0.3}
"""The largest share of an arm that a preference can give to a role that cannot fight on its own."""
_SPECIALISTS = (*_MOST_OF, "spy", "dog")


def preferred(policy: Policy, arm: str) -> Sequence[str]:
    doctrine = policy.doctrine
    by_arm = (
        doctrine.preferred_infantry,
        doctrine.preferred_vehicle,
        doctrine.preferred_aircraft,
        doctrine.preferred_naval,
    )
    return by_arm[list(QUEUES).index(arm)]


def usual_mix(policy: Policy, arm: str) -> dict[str, float]:
    """By role, its part of the arm's value."""
    mix = policy.config.mix
    if arm == "infantry":
        roles = {"rifleman": mix.rifleman, "rocket_soldier": mix.rocket_soldier, "medic": mix.medic}
        if policy.opens("specialized_infantry_weight", "specialists"):
            roles |= dict.fromkeys(
                ("shock_trooper", "flamethrower", "tanya"), mix.elite * policy.doctrine.specialized_infantry_weight / 2
            )
        return roles
    if arm == "vehicle":
        roles = {
            "ranger": mix.scout_car,
            "light_tank": mix.light_tank,
            "medium_tank": mix.medium_tank,
            "heavy_tank": mix.heavy_tank,
        }
        return roles | ({"artillery": mix.siege} if policy.opens("vehicle_weight", "siege") else {})
    if arm == "air":
        return {"basic_aircraft": mix.basic_aircraft, "advanced_aircraft": mix.advanced_aircraft}
    return {"gunboat": mix.gunboat, "destroyer": mix.destroyer, "cruiser": mix.cruiser}


def usual_kinds(field: Battlefield, policy: Policy, arm: str) -> dict[int, float]:
    """The usual mix, by the kinds that our faction builds for its roles."""
    parts: dict[int, float] = {}
    for role, part in usual_mix(policy, arm).items():
        if part and (kind := field.tech.nearest(role)) is not None:
            parts[kind] = max(parts.get(kind, 0), part)
    return parts


def _on_offer(base: Base, parts: dict[int, float]) -> dict[int, float]:
    """The kinds to choose from.

    Until most of the mix is unlocked, one of each will do, unless money is idle or the base is in danger.
    """
    queues = base.production.queues
    offered = {kind: part for kind, part in parts.items() if queues.offered(kind)}
    stopgaps = sum(offered.values()) < STOPGAP_SHARE * sum(parts.values())
    if stopgaps and base.field.money < base.config.treasury.hoard and not base.assessment.alarm:
        return {kind: part for kind, part in offered.items() if not queues.coming(kind)}
    return offered


def _tilted(base: Base, parts: dict[int, float]) -> dict[int, float]:
    """Shift the mix toward the kinds that pay best against the enemy's known units and towers."""
    payoffs, indirect = base.assessment.payoffs, base.field.catalogue.indirect
    if not base.assessment.estimate.informed or not (mean := payoffs.of(parts)):
        return parts

    def factor(kind: int) -> float:
        least = 1 if indirect[kind] else 1 / MOST_TILT_FACTOR  # The forecast ignores sieges.
        return float(np.clip(payoffs.by_kind.get(kind, mean) / mean, least, MOST_TILT_FACTOR) ** base.config.mix.tilt)

    return {kind: part * factor(kind) for kind, part in parts.items()}


def _substitutes(base: Base, arm: str) -> dict[int, float]:
    """Fighting units outside the usual mix, for money that the limits would otherwise leave unspent."""
    field, catalogue = base.field, base.field.catalogue
    if field.money < base.config.treasury.hoard:
        return {}
    fit = catalogue.of(arm) & catalogue.fighter & ~catalogue.of(*_SPECIALISTS)
    return {kind: 1.0 for kind in field.tech.possible if fit[kind] and base.production.may_start(kind, base.policy)}


def next_unit(base: Base, arm: str) -> int | None:
    """The kind that can be built now and is furthest below its part of the mix.

    Submarines are built only if there are ships to hunt, and unarmed units such as medics only along with armed ones.
    """
    field, production, coming = base.field, base.production, base.production.queues.coming
    parts = usual_kinds(field, base.policy, arm)
    offered = [kind for kind in parts if field.catalogue.armed[kind] and production.queues.offered(kind)]
    parts = {kind: part for kind, part in parts.items() if not production.against(kind, base.policy)}
    blocked = bool(offered) and parts.keys().isdisjoint(offered)
    parts = _tilted(base, _on_offer(base, parts))
    for submarine in field.tech.kinds("submarine") if arm == "naval" else ():
        prey = field.ever_seen(field.catalogue.of("naval"))
        if coming(submarine) >= base.policy.doctrine.naval_attack_group_size + prey:
            parts.pop(submarine, None)
    rest = sum(parts.values()) or 1
    lead = rest * base.config.mix.lead
    for role in preferred(base.policy, arm):
        if (kind := field.tech.nearest(role)) is not None and production.may_start(kind, base.policy):
            parts[kind] = parts.get(kind, 0) + min(lead, rest * _MOST_OF.get(role, lead))
            lead /= 2
    if blocked and not field.catalogue.armed[list(parts)].any():
        production.note_blocked(arm)
        parts = _substitutes(base, arm)
    return min(
        parts,
        key=lambda kind: (coming(kind) + 0.5) * field.catalogue.cost[kind] / parts[kind],
        default=None,
    )
