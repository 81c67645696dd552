"""Asks production for units that counter what the army has met."""

import math
from dataclasses import dataclass

import numpy as np
from py_trees.behaviour import Behaviour

from battlefield.arrays import Floats
from strategic.army.gauges import each
from strategic.army.missions.assault import credits_wanted, searching
from strategic.army.squad import Army, Squad
from strategic.base.wants import UNLOCKING
from strategic.policy import Policy
from strategic.trees.nodes import (
    FAILURE,
    SUCCESS,
    Gauge,
    Progress,
    do,
    done_if,
    first_of,
    gauge,
    holds,
    side_by_side,
    when,
)

_MET_CELLS = 25  # Enemies this near to a squad are those that it will have to fight.
_MOST_COUNTER_URGENCY = 0.9  # Just under the urgency at which prerequisites would be built too.
_SHORE_CELLS, _SHORE_GUNS = 10, 2  # So many siege guns can sink a building this near to the shore.
_LAST_RESORT_URGENCY = 2.0  # The urgency of what the match cannot be won without.


def _met(squad: Squad) -> Floats:
    """By kind, the credits of armed enemies near."""
    catalogue = squad.field.catalogue
    met = squad.field.enemies.within(_MET_CELLS, squad.centre).having(catalogue.armed)
    return np.bincount(met.kind, catalogue.cost[met.kind], len(catalogue.cost)).astype(float)


def ask_for_counters(squad: Squad) -> Progress:
    """Anti-tank against tanks, anti-air against aircraft, and siege guns against towers."""
    army, catalogue, arms, mix = squad.army, squad.field.catalogue, squad.army.force_plan.arms, squad.config.mix
    if not (met := _met(squad)).any():
        return FAILURE
    asked = False
    for threat, wheels in (
        (catalogue.of("vehicle") & ~catalogue.indirect, "medium_tank"),
        (catalogue.of("air"), "flak_truck"),
    ):
        role, credits = "rocket_soldier" if "infantry" in arms else wheels, float(met @ threat)
        if credits and arms.keys() & {"infantry", "vehicle"} and (kind := army.field.tech.nearest(role)) is not None:
            wanted = math.ceil(credits * mix.counter / max(1, catalogue.cost[kind]))
            if wanted > (squad.units.kind == kind).sum():
                army.request(role, wanted, min(_MOST_COUNTER_URGENCY, credits / (squad.value + credits)), squad.name)
                asked = True
    guns = min(int(met @ catalogue.of("tower") / mix.towers_for_a_gun), mix.most_guns)
    if guns and "vehicle" in arms and army.policy.opens("vehicle_weight", "siege"):
        army.request("artillery", guns, UNLOCKING if credits_wanted.read(squad) else 0.5, squad.name)
        asked = True
    return done_if(asked)


@dataclass
class _Trail:
    warm: int | None = None
    """The last tick at which a squad had something to attack."""


def _largest(army: Army) -> Squad:
    return max(army.roster.of("assault", "hunt"), key=lambda squad: len(squad.units))


@gauge
def army_at_the_enemy(army: Army) -> float:
    landed = not army.assessment.geography.cut_off or army.reports.first_attack_tick is not None
    return landed and any(len(squad.units) for squad in army.roster.of("assault", "hunt"))


def note_the_trail(army: Army) -> Progress:
    trail = army.notes(_Trail)
    if trail.warm is None or not all(map(searching.read, army.roster.of("assault", "hunt"))):
        trail.warm = army.field.tick
    return SUCCESS


@gauge
def buildings_out_of_reach(army: Army) -> float:
    return int((~army.objectives.within_reach(_largest(army), army.field.enemy_bases)).sum())


def ask_for_aircraft(army: Army) -> Progress:
    army.request("basic_aircraft", army.config.detachments.searchers, _LAST_RESORT_URGENCY, _largest(army).name)
    return SUCCESS


def ask_for_reach(army: Army) -> Progress:
    if army.objectives.standoff(_largest(army), army.field.enemy_bases.pos).max() < _SHORE_CELLS:
        army.request("artillery", _SHORE_GUNS, UNLOCKING, _largest(army).name)
    return ask_for_aircraft(army)


def counters(policy: Policy) -> Behaviour:
    """The branch that asks for counters, and for aircraft if the army cannot reach or find a building."""
    cold = Gauge[Army]("ticks of fruitless search", lambda army: army.field.tick - (army.notes(_Trail).warm or 0))
    return side_by_side(
        "counters",
        each("assault", "guard", "reserve")(do(ask_for_counters)),
        when(
            holds(army_at_the_enemy),
            do(note_the_trail),
            first_of(
                "reach",
                when(buildings_out_of_reach > 0, do(ask_for_reach)),
                when(cold > policy.setting("detachments.search_ticks"), do(ask_for_aircraft)),
            ),
        ),
    )
