"""The first buildings: the lists in the config, and then the order that does best in a simulation of this match."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from py_trees.behaviour import Behaviour

from battlefield.field import Battlefield
from strategic.base.build_simulation import Arm, Building, BuildSimulation, Harvester, Position, Unit
from strategic.base.context import Base, count, want
from strategic.base.economy import refineries_wanted, ticks_to_pay_back_in
from strategic.base.mining import MINE_CREDITS_PER_TICK, Mining
from strategic.base.mix import preferred, usual_kinds
from strategic.base.payback import FURTHEST_FACTOR
from strategic.base.queues import FACTORIES
from strategic.base.wants import ESSENTIAL, Want
from strategic.policy import Policy
from strategic.trees.nodes import FAILURE, SUCCESS, Progress, Threshold, side_by_side, when

_ACCOUNTS = {"power": "economy", "refinery": "economy", "tower": "defence", "anti_air_tower": "defence"}
_ACCOUNTS |= {factory: arm for arm, factory in FACTORIES.items()}
_MOST = {"refinery": 5, "barracks": 4, "factory": 2}  # The most that an opening has. It has one of any other building.
_SPEED_UPS = {"infantry": 1 / 6, "vehicle": 1 / 3, "air": 1 / 6}
"""The share by which each further factory speeds up its queue, which the game does not report."""
_URGENCY = 0.4  # The opening comes after what orders and squads ask for, and before the base's other wants.
_ESSENTIAL_REFINERIES = 3  # These come first even so, since everything else needs their income.
_LEAST_DRIVE_CELLS = 3  # No refinery stands nearer than this to its ore.


@dataclass
class _Opening:
    made_for: tuple[object, ...] = ()
    """The opening is simulated again when this changes."""
    wants: Sequence[tuple[str, int]] = ()
    """Each role in turn, with how many there should then be."""


def listed_opening(policy: Policy, key: str, condition: Behaviour | None = None) -> Behaviour | None:
    """Wants each building of a list in the config that we lack.

    The steps are pressing until every role has come up. Later ones wait for money, and their refineries are optional.
    """
    steps: tuple[str, ...] = getattr(policy.config.construction, key)
    branches, so_far = [], Counter[str]()
    for role in steps:
        pressing = len(so_far) < len(set(steps))
        so_far[role] += 1
        short = count(role) < Threshold(so_far[role], f"construction.{key}")
        needed = count(role) < refineries_wanted if role == "refinery" and not pressing else None
        branches.append(when(short, needed, want(role, _ACCOUNTS.get(role, "tech"), ESSENTIAL, pressing=pressing)))
    return when(condition, side_by_side(key.replace("_", " "), *branches)) if branches else None


def _needs(field: Battlefield, kind: int) -> frozenset[str]:
    """The roles of all the buildings that lead to a kind. Production adds power plants by itself."""
    return frozenset(field.catalogue.role[step] for step in field.tech.steps_to(kind, field.tech.kinds("yard"))) - {
        "power"
    }


def _arms(base: Base) -> Iterator[Arm]:
    field, weights = base.field, {arm: weight for arm, weight in base.force_plan.arms.items() if arm in _SPEED_UPS}
    for arm, weight in weights.items():
        parts = usual_kinds(field, base.policy, arm)
        if (first := next(filter(None, map(field.tech.nearest, preferred(base.policy, arm))), None)) is not None:
            parts[first] = parts.get(first, 0) + sum(parts.values()) * base.config.mix.lead
        parts = {kind: part for kind, part in parts.items() if not base.production.against(kind, base.policy)}
        types = [field.catalogue.types[kind] for kind in parts]
        if types:
            speed = sum(one.cost for one in types) / max(1, sum(one.build_ticks for one in types))
            units = tuple(Unit(part / sum(parts.values()), _needs(field, kind)) for kind, part in parts.items())
            share = weight / sum(weights.values())
            yield Arm(share, FACTORIES[arm], speed / field.handicaps.delay, _SPEED_UPS[arm], units)


def _buildings(base: Base, roles: set[str]) -> Iterator[Building]:
    field, types = base.field, base.field.catalogue.types
    config = base.config.construction
    allowed = {"barracks": config.most_barracks, "factory": config.most_factories}
    plant = None if (kind := field.tech.nearest("power")) is None else types[kind]
    for role in sorted(roles):
        if (kind := field.tech.nearest(role)) is not None and not base.production.against(kind, base.policy):
            plants = max(0, -types[kind].power) / plant.power if plant else 0
            cost = types[kind].cost + plants * (plant.cost if plant else 0)
            ticks = types[kind].build_ticks + plants * (plant.build_ticks if plant else 0)
            most = min(usual := _MOST.get(role, 1), allowed.get(role, usual))
            yield Building(role, cost, ticks * field.handicaps.delay, _needs(field, kind), most)


def _mining(base: Base, harvester: int) -> Mining:
    """The ore that the first yard's refineries could work."""
    field, catalogue = base.field, base.field.catalogue
    radius = max((catalogue.types[kind].base_radius for kind in field.tech.kinds("yard")), default=0)
    home = field.land.nearest_cells()[field.land.index(base.assessment.home)]
    cells = np.array([ore.distance[home] - radius for ore in field.ore_fields]).clip(_LEAST_DRIVE_CELLS)
    drives = np.where(
        cells <= FURTHEST_FACTOR * base.config.economy.worked_cells, cells / catalogue.speed[harvester], np.inf
    )
    growth = np.array([ore.mines * MINE_CREDITS_PER_TICK for ore in field.ore_fields])
    return Mining(field.ore_by_field, growth, drives, 0, 0)


def _simulate(base: Base, end_tick: float) -> list[tuple[str, int]]:
    field, types = base.field, base.field.catalogue.types
    truck, refinery = field.tech.nearest("harvester"), field.tech.nearest("refinery")
    if truck is None or refinery is None:
        return []
    arms = list(_arms(base))
    roles = {"refinery", "factory", *(arm.factory for arm in arms)}
    if base.policy.doctrine.tech_priority > 0:
        roles.update(*(unit.needs for arm in arms for unit in arm.units))
    if not base.policy.opens("tech_priority", "tech"):
        roles.discard("tech")
    ticks, each = types[truck].build_ticks * field.handicaps.delay, base.config.economy.per_refinery
    harvester = Harvester(types[truck].cost, ticks, "factory", each, bool(types[refinery].free_unit))
    simulation = BuildSimulation(
        list(_buildings(base, roles)), arms, harvester, _mining(base, truck), end_tick, ticks_to_pay_back_in(base)
    )
    counts = Counter({role: field.count(role) for role in roles})
    steps = simulation.best_order(Position(field.tick, field.money, field.count("harvester"), counts, (0,) * len(arms)))
    return [(role, counts[role] + steps[: index + 1].count(role)) for index, role in enumerate(steps)]


def _end_tick(base: Base) -> float:
    """When the first attack is due. The opening makes us as strong as possible by then."""
    early = base.config.construction.early_opening_share if base.force_plan.early_attack else 1
    return early * base.field.handicaps.delay * base.policy.scaled_by("aggression", "construction.opening_ticks").value


def follow_the_simulated_opening(base: Base) -> Progress:
    """Want the next building of the opening that is best for this map, these rules and this doctrine."""
    field, opening, end_tick = base.field, base.notes(_Opening), _end_tick(base)
    if field.tick >= end_tick or not field.count("yard") or base.assessment.alarm:
        return FAILURE
    if (made_for := (base.policy, end_tick)) != opening.made_for:
        opening.made_for, opening.wants = made_for, _simulate(base, end_tick)
    for role, wanted in opening.wants:
        if field.count(role) < wanted and not any(map(base.production.queues.barred, field.tech.kinds(role))):
            urgency = ESSENTIAL if role == "refinery" and wanted <= _ESSENTIAL_REFINERIES else _URGENCY
            base.wants.state(Want(role, None, urgency, "the base", "economy"))
            return SUCCESS
    return FAILURE
