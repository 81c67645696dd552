"""Sends one cheap unit at a time to collect crates that are near and safe."""

import numpy as np
from py_trees.behaviour import Behaviour

from battlefield.arrays import Places, clearance, nearest
from bridge.commands import Move
from strategic.army.gauges import danger, disband, outmatched, squads
from strategic.army.missions.registry import Mission, register
from strategic.army.roster import Claim
from strategic.army.squad import Army, Squad
from strategic.policy import Policy
from strategic.trees.nodes import FAILURE, RUNNING, Gauge, Progress, do, done_if, first_of, unless, when

_LOOK_TICKS = 120
_SAFE_CELLS = 15  # A crate with an armed enemy this near is left.


def _crates(army: Army) -> Places:
    field, assessment, crates = army.field, army.assessment, army.field.memory.crates
    if not len(crates):
        return crates
    land, armed = field.land, field.enemies.having(field.catalogue.armed)
    near = land.distances(assessment.rally, crates) < army.config.detachments.crate_cells
    near &= land.zone[land.indices(crates)] == land.zone_at(assessment.home)
    safe = (clearance(crates, armed.pos) > _SAFE_CELLS) & assessment.hazards.open_to_us(crates)
    return crates[near & safe & ~assessment.allies.own(crates)]


crates_at_hand = Gauge[Army]("crates at hand", lambda army: len(_crates(army)), "detachments.crate_cells")


def send_a_forager(army: Army) -> Progress:
    """Send the nearest cheap unit, because some crates explode."""
    spare = army.roster.free("rifleman", "dog")
    return done_if(
        army.roster.bid("forage", spare.id[np.argsort(clearance(spare.pos, _crates(army)))].tolist(), most=1)
    )


def fetch_the_nearest_crate(squad: Squad) -> Progress:
    if not len(crates := _crates(squad.army)):
        return FAILURE
    squad.objective = complex(crates[nearest(crates, squad.centre)])
    squad.orders.go(squad.units.ids, Move, squad.objective)
    return RUNNING


def muster(policy: Policy) -> Behaviour:
    return when(squads("forage") < 1, unless(outmatched), crates_at_hand > 0, do(send_a_forager))


def forage_tree(policy: Policy) -> Behaviour:
    return first_of("forage", when(danger <= 0, do(fetch_the_nearest_crate)), disband())


def _unrestricted(policy: Policy) -> bool:
    """No crates are collected while any limit stands, because a crate may give units that the limit forbids."""
    return not policy.limits


register(
    Mission("forage", forage_tree, gate=_unrestricted, muster=muster, rank=65, every=_LOOK_TICKS, hold=Claim.DETAIL)
)
