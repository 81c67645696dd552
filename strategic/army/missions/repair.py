"""Damaged vehicles go to the depot to be repaired."""

import numpy as np
from py_trees.behaviour import Behaviour

from battlefield.actors import ACTIVITY, RESUPPLY
from battlefield.arrays import nearest
from bridge.commands import RepairUnit
from strategic.army.gauges import age, count, join, nerve
from strategic.army.missions.registry import Mission, opened_by, register
from strategic.army.roster import Claim
from strategic.army.squad import Army, Squad
from strategic.policy import Policy
from strategic.trees.nodes import FAILURE, RUNNING, Gauge, Progress, do, done_if, first_of, when

_REPAIR_TICKS = 1500  # A vehicle that is not repaired by then gives up: it is stuck, or we cannot pay.
_CHECK_TICKS = 96  # How often it looks for damaged vehicles.


def send_for_repair(army: Army) -> Progress:
    """Send damaged vehicles to the depot, from further away the worse the damage.

    None is taken from an attack that has been ordered not to retreat.
    """
    field, catalogue, config = army.field, army.field.catalogue, army.config.detachments
    depot = field.buildings.having(catalogue.of("depot")).pos[0]
    worth = Claim.ARMY if nerve(army.policy).value else Claim.SPARE
    vehicles = army.roster.free("vehicle", worth=worth).having(catalogue.armed)
    damage_share = 1 - vehicles.hp / catalogue.hp[vehicles.kind] / config.repair_health
    going = vehicles.id[(damage_share > 0) & (np.abs(vehicles.pos - depot) < config.depot_cells * (1 + damage_share))]
    return done_if([army.roster.bid("repair", [unit], worth) for unit in going.tolist()])


def visit_the_depot(squad: Squad) -> Progress:
    field, units = squad.field, squad.units
    if not len(depots := field.buildings.having(field.catalogue.of("depot"))):
        return FAILURE
    if units.column(ACTIVITY)[0] != RESUPPLY:
        squad.orders.tell(units.ids, RepairUnit, repair_building_id=int(depots.id[nearest(depots.pos, squad.centre)]))
    return RUNNING


def repair_tree(policy: Policy) -> Behaviour:
    damage = Gauge[Squad]("damage", lambda squad: (squad.field.catalogue.hp[squad.units.kind] - squad.units.hp).sum())
    return first_of("repair", when(damage > 0, age < _REPAIR_TICKS, do(visit_the_depot)), join("reserve"))


def muster_repair(policy: Policy) -> Behaviour:
    return when(count("depot") > 0, do(send_for_repair))


_repairs = opened_by("vehicle_weight", "repair")
register(
    Mission("repair", repair_tree, None, _repairs, rank=72, every=_CHECK_TICKS, muster=muster_repair, reach="home")
)
