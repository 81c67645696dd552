"""The towers, silos and superweapons that the base wants."""

import math

import numpy as np
from py_trees.behaviour import Behaviour

from strategic.base.context import (
    Base,
    count,
    idle_money_in_danger,
    odds_at_home,
    odds_at_home_soon,
    queue_free,
    want,
    want_best,
)
from strategic.base.wants import Want
from strategic.policy import Policy
from strategic.trees.nodes import FAILURE, SUCCESS, Gauge, Progress, do, first_of, gauge, holds, side_by_side, when

_ANTI_AIR_PER_YARD = 3  # This many anti-air towers cover the ground that one yard can build on.
_FULL_DEFENCES_TICK = 10_000  # The config's numbers of towers are for this tick. They grow to twice that.
_SPARE_CREDITS_PER_TOWER = 1500  # Credits that the other queues cannot spend, for each tower that is built with them.

outmatched = Gauge[Base]("base outmatched", lambda base: base.assessment.alarm, "defence.alarm_odds")


@gauge
def storage_used(base: Base) -> float:
    player = base.field.state.player
    return player.resources / player.resource_capacity if player.resource_capacity else 0


def _anti_air_needed(base: Base) -> float:
    """How many anti-air towers the enemy's aircraft call for. Those of a support power do not count."""
    field, catalogue = base.field, base.field.catalogue
    credits = base.assessment.estimate.shown @ (catalogue.of("air") & catalogue.buildable) * field.handicaps.worst
    return min(math.ceil(credits / base.config.construction.aircraft_a_tower), _ANTI_AIR_PER_YARD * field.count("yard"))


flak_called_for = Gauge("called for by the aircraft seen", _anti_air_needed, "construction.aircraft_a_tower")


def _towers_wanted(policy: Policy, weight: str, setting: str) -> Gauge[Base]:
    priority = policy.weight(weight).value
    most, first = policy.setting(setting).value * priority**2, (1 - priority) * policy.config.construction.towers_from

    def read(base: Base) -> float:
        grown = max(0, base.field.tick - first) / (_FULL_DEFENCES_TICK - first)
        means = min(1, base.field.income / policy.config.construction.fair_income) if grown > 1 else 1
        return int(most * base.assessment.geography.rivals**0.5 * min(2, grown) * means)

    return Gauge("wanted", read, f"{weight}, {setting}")


def _best_tower(base: Base) -> int | None:
    """The kind that adds most against what the enemy has shown, given the towers that stand."""
    field, catalogue = base.field, base.field.catalogue
    kinds = [kind for kind in field.tech.kinds("tower") if base.production.may_start(kind, base.policy)]
    worth = base.assessment.estimate.shown * catalogue.of("infantry", "vehicle")
    harm = catalogue.dps * catalogue.cost / catalogue.hp
    standing = (field.counts * catalogue.of("tower")) @ harm + 0.5
    return max(kinds, key=lambda kind: worth @ np.log1p(harm[kind] / standing) / catalogue.cost[kind], default=None)


def want_a_superweapon(base: Base) -> Progress:
    """Want a superweapon that we lack, the nuke before the others."""
    types = base.field.catalogue.types
    for kind in sorted(base.field.tech.kinds("superweapon"), key=lambda kind: types[kind].powers[0].kind != "nuke"):
        if base.production.may_start(kind, base.policy):
            base.wants.state(Want(kind, None, 0, "the base", "tech", pressing=base.force_plan.awaiting_nuke))
            return SUCCESS
    return FAILURE


def fortification(policy: Policy) -> Behaviour:
    towers = _towers_wanted(policy, "ground_defense_priority", "construction.towers")
    flak = _towers_wanted(policy, "air_defense_priority", "construction.anti_air_towers")
    ground, air = policy.opens("ground_defense_priority", "towers"), policy.opens("air_defense_priority", "towers")
    rich = policy.setting("construction.rich")
    affordable = Gauge[Base](
        "towers that spare money buys",
        lambda base: (base.field.money - rich.value) // _SPARE_CREDITS_PER_TOWER,
        rich.source,
    )
    each = policy.setting("construction.most_towers")
    most = Gauge[Base]("most for our yards", lambda base: each.value * base.field.count("yard"), each.source)
    dire = when(count("factory") > 0, odds_at_home < policy.setting("construction.dire_odds"))
    first = when(
        count("tower") < 1, count("refinery") > 1, odds_at_home_soon < policy.setting("construction.first_tower_odds")
    )
    in_danger = first_of("in danger", idle_money_in_danger(policy), dire, first)
    guns = count("anti_air_tower")
    return when(
        queue_free("Defense"),
        side_by_side(
            "fortification",
            when(holds(outmatched), want_best("a tower", _best_tower, "defence")) if ground else None,
            when(storage_used > policy.setting("economy.silo_share"), want("silo", "economy")),
            do(want_a_superweapon) if policy.opens("superweapon_priority", "superweapon") else None,
            when(count("tower") < affordable, want_best("a tower", _best_tower, "defence")) if ground else None,
            when(count("tower") < most, in_danger, want_best("a tower", _best_tower, "defence")) if ground else None,
            when(count("tower") < towers, want_best("a tower", _best_tower, "defence")) if ground else None,
            when(guns < flak, want("anti_air_tower", "defence")) if air else None,
            when(guns < flak_called_for, want("anti_air_tower", "defence")) if air else None,
        ),
    )
