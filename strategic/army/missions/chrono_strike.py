"""Squads for support powers: units that line up for one, and units that the Chronosphere has moved.

Units moved by the Chronosphere keep fighting until they are teleported home.
"""

from dataclasses import dataclass, field

from py_trees.behaviour import Behaviour

from bridge.commands import Move
from operational.doctrine.orders import TaskOrder
from strategic.army.gauges import disband, in_contact
from strategic.army.missions.registry import Mission, register
from strategic.army.roster import Claim
from strategic.army.skills.combat import attack
from strategic.army.skills.march import gather
from strategic.army.squad import Army, Squad
from strategic.policy import Policy
from strategic.trees.cause import NEVER
from strategic.trees.nodes import RUNNING, Gauge, Progress, do, done_if, first_of, gauge, holds, when

ticks_until_they_return = Gauge[Army | Squad](
    "ticks until they return",
    lambda at: (at.army if isinstance(at, Squad) else at).powers.teleported.until - at.field.tick,
)


def take_over_the_teleported(army: Army) -> Progress:
    return done_if(army.roster.join("sortie", army.powers.teleported.units))


def go_for_the_nearest(squad: Squad) -> Progress:
    squad.objective = squad.army.objectives.for_squad(squad) or squad.army.assessment.enemy
    return gather(squad, squad.objective)


def muster(policy: Policy) -> Behaviour:
    return when(ticks_until_they_return > 0, do(take_over_the_teleported))


def sortie_tree(policy: Policy) -> Behaviour:
    """The squad never retreats, because it will be teleported home sooner than it could drive there."""
    away = first_of("fight", when(holds(in_contact), do(attack, "engage")), do(go_for_the_nearest))
    return first_of("sortie", when(ticks_until_they_return > 0, away), disband())


@dataclass
class LineUp:
    """Where an order to use a power wants its units to stand."""

    cells: dict[int, complex] = field(default_factory=dict)
    """Each member's cell, by id."""
    until: int = NEVER
    """The order renews this for as long as it needs the squad."""


@gauge
def still_needed(squad: Squad) -> float:
    return squad.field.tick < squad.notes(LineUp).until


def line_up(squad: Squad) -> Progress:
    cells, land = squad.notes(LineUp).cells, squad.field.land
    for unit, place in zip(squad.units.ids, squad.units.pos.tolist(), strict=True):
        if unit in cells and land.index(place) != land.index(cells[unit]):
            squad.orders.go((unit,), Move, cells[unit])
    return RUNNING


def line_up_tree(policy: Policy) -> Behaviour:
    return first_of("line up", when(holds(still_needed), do(line_up, "take the cell")), disband())


def power_ordered(policy: Policy) -> bool:
    return any(isinstance(order, TaskOrder) and order.do == "power" for order in policy.doctrine.orders)


register(Mission("line up", line_up_tree, gate=power_ordered, hold=Claim.ORDERED, reach="home"))
register(Mission("sortie", sortie_tree, muster=muster, rank=15, hold=Claim.BUSY, reach="home"))
