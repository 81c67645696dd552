"""Demolition trucks drive at the richest target that is clear of our own forces."""

from functools import partial

from py_trees.behaviour import Behaviour

from battlefield.arrays import clearance, gaps, toward
from bridge.commands import Attack, Move
from strategic.army.command_buffer import COMBAT
from strategic.army.gauges import recruit_one_each
from strategic.army.missions.registry import Mission, register
from strategic.army.skills.march import gather, slip
from strategic.army.squad import Squad
from strategic.policy import Policy
from strategic.trees.nodes import FAILURE, RUNNING, Progress, do, first_of

_BLAST_CELLS = 5.0  # The radius of the blast. Our own forces must be twice as far away.
_DETERRENT_DAMAGE_PER_TICK = 50  # Enemy fire of this strength at a target halves its score.
_PARKED_CELLS = 12  # How far to one side of the rally point it waits.


def drive_at_the_richest_target(squad: Squad) -> Progress:
    """Attack the building where the blast would destroy most, and catch none of ours."""
    field = squad.field
    targets = field.enemies.having(field.catalogue.fixed)
    targets = targets[squad.army.objectives.reachable(squad, targets.pos)]
    caught = (gaps(targets.pos, field.enemies.pos) < _BLAST_CELLS) @ field.catalogue.cost[field.enemies.kind]
    caught *= clearance(targets.pos, field.friends.having(~field.catalogue.of("demo_truck")).pos) > 2 * _BLAST_CELLS
    if not caught.any():
        return FAILURE
    threat = field.threats.at(field.danger, targets.pos, squad.units.kind[0])
    best = int((caught / (1 + threat / _DETERRENT_DAMAGE_PER_TICK)).argmax())
    squad.objective = complex(targets.pos[best])
    if targets.id[best] not in field.in_sight.id:
        return slip(squad, squad.objective)
    squad.orders.tell(squad.units.ids, Attack, COMBAT, target_id=int(targets.id[best]))
    return RUNNING


def park_away_from_everyone(squad: Squad) -> Progress:
    assessment, land = squad.army.assessment, squad.field.land
    aside = assessment.rally + 1j * (toward(assessment.rally, assessment.enemy, _PARKED_CELLS) - assessment.rally)
    return gather(squad, land.snap(aside, land.zone_at(squad.centre)), Move)


def demolition_tree(policy: Policy) -> Behaviour:
    return first_of("demolition", do(drive_at_the_richest_target), do(park_away_from_everyone))


def _demolishes(policy: Policy) -> bool:
    return "demo_truck" in policy.doctrine.preferred_vehicle


_trucks = partial(recruit_one_each, "demolition", "demo_truck")
register(Mission("demolition", demolition_tree, _trucks, _demolishes, ("demo_truck",), rank=36, reach="attack"))
