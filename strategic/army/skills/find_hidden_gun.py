"""Finds a tower or gun that shoots our base or harvesters from beyond their sight."""

from dataclasses import dataclass

import numpy as np

from battlefield.actors import HURT
from battlefield.arrays import Places, clearance, gaps, middle, square
from battlefield.field import Battlefield
from strategic.army.gauges import SMARTING_TICKS
from strategic.army.squad import Army

_SEARCH_RANGES_CELLS = (7, 13)  # Cells within which to look: for a tower, and failing that for a siege gun.
_FRESH_TICKS = 48  # Older damage has been looked into already.
_SEARCH_TICKS = 900  # Long enough to train a soldier, and for him to walk across the base.


@dataclass
class _Suspicion:
    place: complex | None = None
    until: int = -1


def _hiding_place(field: Battlefield, victim: complex, living: Places) -> complex | None:
    """Guns take the nearest target, so the shooter is in the fog where the victim was nearer than any of the living."""
    surface = field.land
    for cells in _SEARCH_RANGES_CELLS:
        around = np.unique(surface.indices(square(victim, cells)))
        places = surface.places(around[surface.passable.flat[around] & ~field.memory.visible[around]])
        away = np.abs(places - victim)
        places = places[(away <= cells) & (away <= clearance(places, living) + 1)]
        if len(places):
            return middle(places)
    return None


def unseen_gun(army: Army) -> complex | None:
    """Where to look for what has hurt a harvester or a building of the base with nothing in sight that could have."""
    field, catalogue, kept = army.field, army.field.catalogue, army.notes(_Suspicion)
    if kept.place is not None and field.tick < kept.until and not field.sees(kept.place):
        return kept.place
    kept.place, ours = None, field.everyone
    hurt = ours[(ours.column(HURT) > max(0, field.tick - _FRESH_TICKS))]
    if len(hurt := hurt.having(catalogue.vital | catalogue.of("harvester"))):
        guns = field.recent(SMARTING_TICKS).having(catalogue.armed)
        reach = np.where(
            catalogue.of("air")[guns.kind],
            _SEARCH_RANGES_CELLS[-1],
            catalogue.range[guns.kind] + _SEARCH_RANGES_CELLS[0] / 2,
        )
        hurt = hurt[(gaps(hurt.pos, guns.pos) <= reach).sum(axis=1) == 0]
        if len(hurt) and (place := _hiding_place(field, complex(hurt.pos[0]), ours.pos)):
            kept.place, kept.until = field.land.snap(place, field.land.zone_at(field.home)), field.tick + _SEARCH_TICKS
    return kept.place
