"""Finding a gun that kills from the fog. Soldiers see less far than a pillbox shoots, and it leaves no wounded."""

from dataclasses import dataclass, field
from itertools import islice

import numpy as np

from battlefield.arrays import gaps, middle
from bridge.commands import Move
from strategic.orders import ESCAPE
from strategic.squad import Squad

_RANGES = (7, 13)
"""Cells within which to look: for a tower, and failing that for a siege gun."""
_FRESH_TICKS = 24


@dataclass
class _Probe:
    until: int = -1
    place: complex = 0j
    units: list[int] = field(default_factory=list)


def _hiding_place(squad: Squad, victim: complex) -> complex | None:
    """Guns take the nearest target, so the shooter is in the fog where the victim was nearer than any of the living."""
    surface = squad.surface
    for cells in _RANGES:
        span = np.arange(-cells, cells + 1)
        around = np.unique(surface.indices((victim + span[:, None] + 1j * span).ravel()))
        places = surface.places(around[surface.passable.flat[around] & ~squad.field.memory.visible[around]])
        away = np.abs(places - victim)
        places = places[(away <= cells) & (away <= gaps(places, squad.units.pos).min(axis=1) + 1)]
        if len(places):
            return middle(places)
    return None


def _unseen_killer(squad: Squad) -> complex | None:
    """Its likely place, if one of ours has just fallen near the squad with no killer in sight."""
    battlefield = squad.field
    for dead in islice(reversed(battlefield.memory.casualties), 8):
        fresh = battlefield.tick - dead.tick < _FRESH_TICKS
        unexplained = fresh and dead.ours and dead.killer < 0 and abs(dead.place - squad.centre) < 10
        if unexplained and (place := _hiding_place(squad, dead.place)):
            return place
    return None


def light_up(squad: Squad) -> None:
    """After a death with no killer in sight, the nearest cheap units run toward the likely place."""
    catalogue, config, probe = squad.field.catalogue, squad.config.assault, squad.notes(_Probe)
    if squad.field.tick > probe.until:
        probe.units = []
        if place := _unseen_killer(squad):
            units = squad.units
            price = (np.abs(units.pos - place) + 2) * np.sqrt(catalogue.cost[units.kind]) / catalogue.sight[units.kind]
            probe.units = units.id[np.argsort(price, kind="stable")[: config.probes]].tolist()
            probe.place = squad.surface.snap(place, squad.surface.zone_at(squad.centre))
            probe.until = squad.field.tick + config.probe_ticks
    squad.post.orders.go([unit for unit in probe.units if unit in squad.members], Move, probe.place, ESCAPE)
