"""Getting through an enemy's walls."""

import numpy as np

from battlefield.actors import NOBODY, Actors
from battlefield.arrays import clearance, nearest
from bridge.commands import AttackMove, ForceFire
from strategic.army.command_buffer import COMBAT
from strategic.army.squad import Squad
from strategic.trees.nodes import RUNNING, Gauge, Progress

_AHEAD_CELLS = 14  # So much of the way is looked at: a bound, and what its head can shoot.
_BREACH_CELLS = 1.5  # Walls this near to the way come down, which leaves a gap that an army can pass.


def _in_the_way(squad: Squad) -> Actors:
    """The walls that it can harm on the next stretch of the straight way to its objective."""
    field, surface = squad.field, squad.surface
    walls = field.enemies.having(field.catalogue.of("wall"))
    if not len(walls) or squad.objective is None or surface is not field.land:
        return NOBODY
    way = surface.follow(surface.field(squad.objective, surface.zone_at(squad.centre))[1], squad.centre, _AHEAD_CELLS)
    walls = walls.having(field.catalogue.dps[np.unique(squad.units.kind)].sum(axis=0) > 0)
    return walls[clearance(walls.pos, surface.places(np.array(way))) <= _BREACH_CELLS]


walls_in_the_way = Gauge[Squad]("walls in the way", lambda squad: len(_in_the_way(squad)))


def wall_to_breach(squad: Squad) -> complex | None:
    walls = _in_the_way(squad)
    return complex(walls.pos[nearest(walls.pos, squad.centre)]) if len(walls) else None


def breach(squad: Squad) -> Progress:
    """The game shoots a wall only if it is told to fire on its cell. Those who cannot harm it close up."""
    walls, units = _in_the_way(squad), squad.units
    row = nearest(walls.pos, squad.centre)
    able = squad.field.catalogue.dps[units.kind, walls.kind[row]] > 0
    squad.orders.go(units.id[able].tolist(), ForceFire, complex(walls.pos[row]), COMBAT)
    squad.orders.go(units.id[~able].tolist(), AttackMove, squad.centre)
    return RUNNING
