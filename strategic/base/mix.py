"""Which unit each arm builds next."""

from collections.abc import Sequence

from strategic.base.context import Base
from strategic.brief import Brief

QUEUES = {"infantry": "Infantry", "vehicle": "Vehicle", "air": "Aircraft", "naval": "Ship"}
FACTORIES = {"infantry": "barracks", "vehicle": "factory", "air": "airfield", "naval": "shipyard"}
_MOST_OF = {"medic": 0.25, "engineer": 0.05, "demo_truck": 0.3, "tanya": 0.3}
"""The most of an arm that a preference can give to a role that cannot fight on its own."""


def preferred(brief: Brief, arm: str) -> Sequence[str]:
    doctrine = brief.doctrine
    by_arm = (
        doctrine.preferred_infantry,
        doctrine.preferred_vehicle,
        doctrine.preferred_aircraft,
        doctrine.preferred_naval,
    )
    return by_arm[list(QUEUES).index(arm)]


def usual_mix(brief: Brief, arm: str) -> dict[str, float]:
    """By role, its part of the arm's value."""
    mix = brief.config.mix
    if arm == "infantry":
        roles = {"rifleman": mix.rifleman, "rocket_soldier": mix.rocket_soldier, "medic": mix.medic}
        if brief.opens("specialized_infantry_weight", "specialists"):
            roles |= dict.fromkeys(
                ("shock_trooper", "flamethrower", "tanya"), mix.elite * brief.doctrine.specialized_infantry_weight / 2
            )
        return roles
    if arm == "vehicle":
        roles = {
            "ranger": mix.scout_car,
            "light_tank": mix.light_tank,
            "medium_tank": mix.medium_tank,
            "heavy_tank": mix.heavy_tank,
        }
        return roles | ({"artillery": mix.siege} if brief.opens("vehicle_weight", "siege") else {})
    if arm == "air":
        return {"basic_aircraft": mix.basic_aircraft, "advanced_aircraft": mix.advanced_aircraft}
    return {"gunboat": mix.gunboat, "destroyer": mix.destroyer, "cruiser": mix.cruiser}


def next_unit(base: Base, arm: str) -> int | None:
    """Of the kinds that can be built now, the one furthest below its part. Submarines need ships to hunt."""
    field, production, coming = base.field, base.production, base.production.queues.coming
    parts: dict[int, float] = {}
    for role, part in usual_mix(base.brief, arm).items():
        if part and (kind := field.tech.nearest(role)) is not None and production.may_start(kind, base.brief):
            parts[kind] = max(parts.get(kind, 0), part)
    for submarine in field.tech.kinds("submarine") if arm == "naval" else ():
        prey = field.ever_seen(field.catalogue.of("naval"))
        if coming(submarine) >= base.brief.doctrine.naval_attack_group_size + prey:
            parts.pop(submarine, None)
    rest = sum(parts.values()) or 1
    lead = rest * base.config.mix.lead
    for role in preferred(base.brief, arm):
        if (kind := field.tech.nearest(role)) is not None and production.may_start(kind, base.brief):
            parts[kind] = parts.get(kind, 0) + min(lead, rest * _MOST_OF.get(role, lead))
            lead /= 2
    return min(
        parts,
        key=lambda kind: (coming(kind) + 0.5) * field.catalogue.cost[kind] / parts[kind],
        default=None,
    )
