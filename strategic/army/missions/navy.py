"""Warships: they mass off our coast, then attack whatever their guns can reach from the water."""

import numpy as np
from py_trees.behaviour import Behaviour

from battlefield.actors import Actors
from battlefield.arrays import Places, nearest
from strategic.army.gauges import each, in_contact, join, nerve, odds, offensive_under_way, size
from strategic.army.missions.assault import Shortfall, credits_short, hunt, mass, withdraw, withdrawing
from strategic.army.missions.landing import Crossing
from strategic.army.missions.registry import Mission, opened_by, register
from strategic.army.roster import Claim
from strategic.army.skills.combat import attack
from strategic.army.skills.march import gather, march
from strategic.army.squad import Army, Squad
from strategic.policy import Policy
from strategic.trees.nodes import FAILURE, Gauge, Progress, do, done_if, first_of, gauge, holds, side_by_side, when

_WARSHIPS = ("submarine", "gunboat", "destroyer", "cruiser")
_JOINING_CELLS = 12  # New ships join a fleet that passes this near.
_ANCHORAGE_CELLS = 6  # They wait this far out, clear of the shipyard.
_SCREEN_CELLS = 8  # An escort keeps this far ahead of its convoy.
_SIGHTING_TICKS = 400  # Ships are slow, so one seen this lately is still about there.


class _Anchorage(list[complex]):
    """Where the squad waits. It is chosen once, and is empty until then."""


def take_in_ships(army: Army) -> Progress:
    return done_if(army.roster.join("harbour", army.roster.free(*_WARSHIPS).ids, Claim.SPARE))


@gauge
def cells_to_the_fleet(squad: Squad) -> float:
    return min((abs(fleet.centre - squad.centre) for fleet in squad.army.roster.of("fleet")), default=np.inf)


def muster(policy: Policy) -> Behaviour:
    enough, near = size >= policy.weight("naval_attack_group_size"), cells_to_the_fleet < _JOINING_CELLS
    sail = first_of("put to sea", when(enough, join("fleet")), when(near, join("fleet")))
    return side_by_side("navy", do(take_in_ships), None if policy.restraint else each("harbour")(sail))


def ride_at_anchor(squad: Squad) -> Progress:
    anchorage = squad.notes(_Anchorage)
    anchorage += [] if anchorage else [squad.surface.ahead(squad.centre, squad.army.assessment.enemy, _ANCHORAGE_CELLS)]
    squad.objective = anchorage[0]
    return gather(squad, squad.objective)


def _sail_for_the_nearest(squad: Squad, places: Places) -> Progress:
    if not len(places):
        return FAILURE
    squad.objective, squad.notes(Shortfall).credits = complex(places[nearest(places, squad.centre)]), 0
    return march(squad, squad.objective)


def _in_reach(squad: Squad) -> Actors:
    """The known enemies that a gun can reach from this water."""
    field = squad.field
    targets = field.recent(_SIGHTING_TICKS).having(field.catalogue.fixed | field.catalogue.of("naval"))
    return targets[squad.army.objectives.within_reach(squad, targets)]


def serve_the_offensive(squad: Squad) -> Progress:
    """Shell the offensive's region, or else sail to those of its key places that the guns can cover."""
    field, objectives, targets = squad.field, squad.army.objectives, _in_reach(squad).pos
    targets, prizes = targets[field.regions.at(targets) == objectives.region], objectives.offensive_tracker.prizes
    covered = objectives.standoff(squad, prizes) <= field.catalogue.range[squad.units.kind].max()
    return _sail_for_the_nearest(squad, targets if len(targets) else prizes[covered])


def bombard(squad: Squad) -> Progress:
    return _sail_for_the_nearest(squad, _in_reach(squad).pos)


def close_with_the_coast(squad: Squad) -> Progress:
    sea, assessment = squad.surface, squad.army.assessment
    spawns = np.append(assessment.geography.enemy_spawns, assessment.enemy)
    coast = sea.places(sea.nearest_cells(sea.zone_at(squad.centre))[sea.indices(spawns)])
    return _sail_for_the_nearest(squad, coast[~squad.field.explored(coast)])


def _convoys(squad: Squad) -> list[Squad]:
    """The convoys to escort. Ships in harbour always escort them, and a fleet does once an enemy warship is seen."""
    threatened = squad.mission == "harbour" or squad.field.ever_seen(squad.field.catalogue.of("warship"))
    convoys = squad.army.roster.of("convoy") if threatened else []
    return [convoy for convoy in convoys if len(convoy.units) and convoy.notes(Crossing).sailing]


def escort_the_convoy(squad: Squad) -> Progress:
    """Sail just ahead of the largest convoy."""
    convoy = max(_convoys(squad), key=lambda one: len(one.units))
    assert convoy.objective is not None
    sea = squad.surface
    squad.objective = sea.ahead(sea.snap(convoy.centre, sea.zone_at(squad.centre)), convoy.objective, _SCREEN_CELLS)
    return gather(squad, squad.objective)


def _escort() -> Behaviour:
    return when(Gauge[Squad]("convoys", lambda squad: len(_convoys(squad))) > 0, do(escort_the_convoy))


def fleet_tree(policy: Policy) -> Behaviour:
    return first_of(
        "fleet",
        when(holds(withdrawing), do(withdraw)),
        when(holds(in_contact), first_of("fight", when(odds < nerve(policy), do(withdraw)), do(attack, "engage"))),
        _escort(),
        when(credits_short > 0, do(mass)),
        when(holds(offensive_under_way), do(serve_the_offensive)),
        do(bombard),
        do(close_with_the_coast),
        do(hunt),
    )


def harbour_tree(policy: Policy) -> Behaviour:
    return first_of("harbour", when(holds(in_contact), do(attack, "engage")), _escort(), do(ride_at_anchor))


_sails = opened_by("naval_weight", "arm")
register(Mission("harbour", harbour_tree, gate=_sails, adopts=_WARSHIPS, rank=25, muster=muster, reach="home"))
register(Mission("fleet", fleet_tree, gate=_sails, rank=26, reach="attack"))
