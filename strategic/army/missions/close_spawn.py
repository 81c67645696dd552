"""Captures or destroys an enemy base that starts next to ours, before it has towers."""

import numpy as np
from py_trees.behaviour import Behaviour

from battlefield.actors import NOBODY, Actors
from battlefield.arrays import nearest
from bridge.commands import Capture, Move
from strategic.army.gauges import in_contact, nerve, odds, squads
from strategic.army.missions.registry import Mission, opened_by, register
from strategic.army.roster import Claim
from strategic.army.skills.combat import attack
from strategic.army.skills.march import gather
from strategic.army.squad import Army, Squad
from strategic.army.tree import line_units
from strategic.policy import Policy
from strategic.trees.nodes import (
    FAILURE,
    RUNNING,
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

_BASE_CELLS = 12.0  # Enemies this near to a spawn point count as the base there.
_CAPTURE_ROLES = ("yard", "barracks", "factory", "refinery")
"""The buildings to capture, the most valuable first."""
_ENGINEER_URGENCY = 0.95  # High, because the chance is gone once the enemy has anything that shoots.
_ESCORT_URGENCY = 0.96  # Riflemen come first, because one enemy soldier can stop an unescorted engineer.

enemy_next_door = Gauge[Army](
    "enemy next door", lambda army: army.assessment.geography.neighbour is not None, "neighbour.cells"
)


def _next_door(army: Army) -> Actors:
    place = army.assessment.geography.neighbour
    return NOBODY if place is None else army.field.enemies.within(_BASE_CELLS, place)


def _capture_targets(army: Army) -> Actors:
    """The buildings worth capturing. There are none once anything there could shoot an engineer."""
    catalogue, known = army.field.catalogue, _next_door(army)
    targets = NOBODY if len(known.having(catalogue.armed)) else known.having(catalogue.of(*_CAPTURE_ROLES))
    return targets[np.argsort([_CAPTURE_ROLES.index(catalogue.role[kind]) for kind in targets.kind], kind="stable")]


def _must_be_occupied(army: Army) -> bool:
    """Whether the spawn point next door, which nobody has seen yet, must be an opponent's."""
    place, field = army.assessment.geography.neighbour, army.field
    unseen = place is not None and not field.explored(np.array([place]))[0]
    return unseen and len(army.assessment.geography.enemy_spawns) <= field.opponents


@gauge
def engineers_short(army: Army) -> float:
    wanted = min(max(len(_capture_targets(army)), _must_be_occupied(army)), army.config.neighbour.engineers)
    return wanted - len(army.roster.of("seizure"))


def send_engineers_next_door(army: Army) -> Progress:
    army.request("engineer", army.field.count("engineer") + 1, _ENGINEER_URGENCY, "seizure")
    for engineer in army.roster.free("engineer").ids[: int(engineers_short.read(army))]:
        army.roster.bid("seizure", [engineer])
    return SUCCESS


def seize(squad: Squad) -> Progress:
    """Send the engineer to capture a building that no other engineer is going for."""
    army, targets = squad.army, _capture_targets(squad.army)
    turn = army.roster.of("seizure").index(squad)
    if turn >= len(targets) and not _must_be_occupied(army):
        return FAILURE
    squad.objective = complex(targets.pos[turn]) if turn < len(targets) else army.assessment.geography.neighbour
    assert squad.objective is not None
    if turn < len(targets) and targets.id[turn] in squad.field.in_sight.id:
        squad.orders.tell(squad.units.ids, Capture, target_id=int(targets.id[turn]))
    else:
        squad.orders.go(squad.units.ids, Move, squad.objective)
    return RUNNING


def stand_down(squad: Squad) -> Progress:
    gather(squad, squad.army.assessment.rally, Move)
    return squad.disband()


@gauge
def odds_next_door(army: Army) -> float:
    """The odds of our free units against the base next door. It is 0 if no building is known there."""
    field, known = army.field, _next_door(army)
    troops = sum((squad.units for squad in army.roster.of("eviction")), line_units(army))
    return (
        field.odds(troops, known.having(~field.catalogue.of("air"))) if len(known.having(field.catalogue.vital)) else 0
    )


def evict(army: Army) -> Progress:
    return done_if(army.roster.join("eviction", line_units(army).ids, Claim.SPARE))


def close_in(squad: Squad) -> Progress:
    if not len(bases := _next_door(squad.army).having(squad.field.catalogue.vital)):
        return FAILURE
    squad.objective = complex(bases.pos[nearest(bases.pos, squad.centre)])
    return gather(squad, squad.objective)


def eviction_tree(policy: Policy) -> Behaviour:
    return first_of(
        "eviction",
        when(holds(in_contact), odds < nerve(policy), do(stand_down)),
        when(holds(in_contact), do(attack, "engage")),
        do(close_in),
        do(stand_down),
    )


def ask_for_riflemen(army: Army) -> Progress:
    """Order riflemen, who are quickest to train, so that they reach the enemy's barracks before its troops come out."""
    if held := _must_be_occupied(army) or len(_next_door(army)) > 0:
        army.request("rifleman", army.config.neighbour.riflemen, _ESCORT_URGENCY, "eviction")
    return done_if(held)


def muster_eviction(policy: Policy) -> Behaviour:
    enough = odds_next_door >= policy.setting("neighbour.odds")
    steps = side_by_side("clear next door", do(ask_for_riflemen), when(enough, do(evict)))
    return when(holds(enemy_next_door), squads("assault") < 1, steps)


register(
    Mission(
        "seizure",
        lambda policy: first_of("seizure", do(seize), do(stand_down)),
        gate=opened_by("capture_priority", "capture"),
        rank=29,
        muster=lambda policy: when(holds(enemy_next_door), engineers_short > 0, do(send_engineers_next_door)),
        reach="attack",
    )
)
register(Mission("eviction", eviction_tree, muster=muster_eviction, rank=80, hold=Claim.DETAIL, reach="attack"))
