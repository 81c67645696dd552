"""While the army attacks, a party that it can spare destroys the enemy's outlying buildings."""

import numpy as np
from py_trees.behaviour import Behaviour

from battlefield.actors import Actors
from battlefield.arrays import Places, clearance, nearest
from strategic.army.gauges import become, in_contact, nerve, odds, squads
from strategic.army.missions.registry import Mission, register
from strategic.army.roster import Claim
from strategic.army.skills.combat import attack
from strategic.army.skills.march import slip_to_the_objective
from strategic.army.squad import Army, Squad
from strategic.army.tree import line_units
from strategic.policy import Policy
from strategic.trees.nodes import FAILURE, SUCCESS, Progress, do, first_of, holds, when

_OUTPOST_CELLS = 22  # Buildings within this distance belong to the same base.
_ON_OUR_LAND_CELLS = 2  # Any unit can hit a building that is this near to our land.
_RECRUIT_TICKS = 240  # It bids only this often, because buildings are found slowly.
_GROWTH_FACTOR = 1.3  # Each party that is tried has this many times the units of the one before.


def _unattended(army: Army) -> Places:
    """The known enemy buildings on our land that are outside a main base, and that no squad is going to."""
    field, assessment = army.field, army.assessment
    places = field.enemy_bases.having(field.catalogue.fixed & ~field.catalogue.of("shipyard")).pos
    attackers = army.roster.of("assault", "hunt", "outpost_raid")
    taken = np.array([one.objective or one.centre for one in attackers], complex)
    fit = clearance(places, np.append(taken, assessment.geography.enemy_spawns)) > _OUTPOST_CELLS
    fit &= field.land.standoff(places, field.land.zone_at(assessment.home)) < _ON_OUR_LAND_CELLS
    return places[fit & assessment.hazards.open_to_us(places)]


def _party_for(army: Army, place: complex) -> Actors | None:
    """The fewest of the nearest units that would beat its defenders, unless the attack cannot spare so many."""
    field, config = army.field, army.config.assault
    towers = field.enemies.having(field.catalogue.of("tower")).within(_OUTPOST_CELLS, place)
    defenders = towers + army.assessment.estimate.part(config.outpost_share)
    pool = line_units(army, Claim.ARMY)
    pool, size = pool[np.argsort(np.abs(pool.pos - place), kind="stable")], 1
    while field.value(party := pool[np.arange(min(size, len(pool)))]) < config.outpost_army_share * field.value(pool):
        if field.value(party) >= config.outpost_party and field.odds(party, defenders) >= config.outpost_odds:
            return party
        size = int(np.ceil(size * _GROWTH_FACTOR))
    return None


def send_a_party(army: Army) -> Progress:
    """Send one to the outpost that is nearest to home."""
    if not len(places := _unattended(army)):
        return FAILURE
    place = complex(places[nearest(places, army.assessment.home)])
    party = _party_for(army, place)
    if party is None or not (squad := army.roster.bid("outpost_raid", party.ids, Claim.ARMY)):
        return FAILURE
    squad.objective = place
    return SUCCESS


def choose_the_next_building(squad: Squad) -> Progress:
    buildings = squad.field.enemy_bases.within(_OUTPOST_CELLS, squad.objective or squad.centre)
    places = buildings.pos[squad.army.objectives.within_reach(squad, buildings)]
    if not len(places := places[squad.army.assessment.hazards.open_to_us(places)]):
        return FAILURE
    squad.objective = complex(places[nearest(places, squad.objective or squad.centre)])
    return SUCCESS


def outpost_raid_tree(policy: Policy) -> Behaviour:
    return first_of(
        "outpost raid",
        when(holds(in_contact), odds < nerve(policy), become("reinforcement", "give up")),
        when(holds(in_contact), do(attack, "engage")),
        when(do(choose_the_next_building), do(slip_to_the_objective, "march")),
        become("reinforcement", "rejoin the attack"),
    )


def _may_split(policy: Policy) -> bool:
    """An offensive, or an order that names the first targets, keeps the whole army on one goal."""
    return not policy.doctrine.offensive and not policy.first


register(
    Mission(
        "outpost_raid",
        outpost_raid_tree,
        gate=_may_split,
        muster=lambda policy: when(squads("assault", "hunt") > 0, do(send_a_party)),
        rank=56,
        every=_RECRUIT_TICKS,
        reach="attack",
    )
)
