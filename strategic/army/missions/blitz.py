"""During an offensive, one fast vehicle waits behind the army, and dashes to a target just before the deadline."""

import numpy as np
from py_trees.behaviour import Behaviour

from battlefield.arrays import nearest
from strategic.army.gauges import become, cells_to_go, offensive_under_way, squads
from strategic.army.missions.battery import march_behind_the_line
from strategic.army.missions.registry import Mission, register
from strategic.army.roster import Claim
from strategic.army.skills.combat import engage
from strategic.army.skills.march import gather
from strategic.army.squad import Army, Squad
from strategic.policy import Policy
from strategic.trees.nodes import FAILURE, RUNNING, SUCCESS, Progress, do, done_if, first_of, gauge, unless, when

_ENGAGE_CELLS = 5  # It stops to fight only this near to its target.


def keep_a_fast_vehicle_back(army: Army) -> Progress:
    """Take the fastest vehicle from the largest assault."""
    catalogue, assaults = army.field.catalogue, army.roster.of("assault")
    if not assaults or not army.objectives.offensive_tracker.under_way:
        return FAILURE
    fast = max(assaults, key=lambda squad: squad.value).units.having(catalogue.of("vehicle") & ~catalogue.indirect)
    fastest = fast.id[np.argsort(-catalogue.speed[fast.kind], kind="stable")].tolist()
    return done_if(army.roster.bid("blitz", fastest, Claim.ARMY, most=1))


def choose_a_prize(squad: Squad) -> Progress:
    prizes = squad.army.objectives.offensive_tracker.prizes
    squad.objective = complex(prizes[nearest(prizes, squad.centre)])
    return SUCCESS


@gauge
def ticks_to_spare(squad: Squad) -> float:
    """The ticks until the deadline, minus the time that it needs to drive to its target."""
    field, status = squad.field, squad.army.objectives.offensive_tracker.status
    drive = cells_to_go.read(squad) / float(field.catalogue.speed[squad.units.kind].min())
    return status.deadline - field.tick - drive if status else np.inf


def blitz(squad: Squad) -> Progress:
    assert squad.objective is not None
    if abs(squad.objective - squad.centre) <= _ENGAGE_CELLS and engage(squad):
        return RUNNING
    return gather(squad, squad.surface.snap(squad.objective, squad.surface.zone_at(squad.centre)))


def stay_in_reserve(squad: Squad) -> Progress:
    return march_behind_the_line(squad, squad.objective or squad.army.assessment.enemy)


def blitz_tree(policy: Policy) -> Behaviour:
    return first_of(
        "blitz",
        when(unless(offensive_under_way), become("reinforcement")),
        when(do(choose_a_prize), ticks_to_spare < policy.setting("offensive.blitz_ticks"), do(blitz)),
        do(stay_in_reserve),
    )


def _blitzes(policy: Policy) -> bool:
    return policy.config.offensive.blitz and bool(policy.doctrine.offensive)


def muster_blitz(policy: Policy) -> Behaviour:
    return when(squads("blitz") < 1, do(keep_a_fast_vehicle_back))


register(Mission("blitz", blitz_tree, None, _blitzes, rank=71, muster=muster_blitz, reach="attack"))
