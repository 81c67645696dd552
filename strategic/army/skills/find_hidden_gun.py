"""Finds a tower or gun that shoots our base, harvesters or squads from beyond their sight."""

from dataclasses import dataclass
from itertools import takewhile

import numpy as np

from battlefield.actors import HURT
from battlefield.arrays import Places, clearance, gaps, middle, square
from battlefield.field import Battlefield
from strategic.army.gauges import SMARTING_TICKS
from strategic.army.skills.march import gather
from strategic.army.squad import Army, Squad, Stint
from strategic.trees.nodes import FAILURE, Gauge, Progress

_SEARCH_RANGES_CELLS = (7, 13)  # Cells within which to look: for a tower, and failing that for a siege gun.
_FRESH_TICKS = 48  # Older damage has been looked into already.
_SEARCH_TICKS = 900  # Long enough to train a soldier, and for him to walk across the base.
_SQUAD_SEARCH_TICKS = 300  # Long enough for soldiers to walk the range of a siege gun.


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


@dataclass
class _Search(Stint):
    place: complex


def _unexplained_deaths(squad: Squad) -> list[complex]:
    """Where our units have just died near the squad, with no known enemy that could have killed them."""
    field = squad.field
    lately = takewhile(lambda one: field.tick - one.tick < SMARTING_TICKS, reversed(field.memory.casualties))
    near = (one for one in lately if abs(one.place - squad.centre) < _SEARCH_RANGES_CELLS[-1])
    return [one.place for one in near if one.ours and one.killer < 0]


killed_from_the_dark = Gauge[Squad]("killed from the dark", lambda squad: len(_unexplained_deaths(squad)))
searching_for_a_gun = Gauge[Squad](
    "searching for a gun", lambda squad: squad.amid(_Search, _SQUAD_SEARCH_TICKS) is not None
)


def search_for_the_gun(squad: Squad) -> Progress:
    """Attack-move into the fog that is within gunshot of the dead, and nearest to where the enemy's units come from.

    It fails once that place is in sight and nobody else has died.
    """
    field, surface, search = squad.field, squad.surface, squad.amid(_Search, _SQUAD_SEARCH_TICKS)
    if search is None or field.sees(search.place):
        if not (deaths := _unexplained_deaths(squad)):
            return FAILURE
        around = np.unique(surface.indices(square(deaths[0], _SEARCH_RANGES_CELLS[-1])))
        fog = field.memory.last_seen[around] < field.tick - SMARTING_TICKS
        places = surface.places(around[fog & (surface.zone[around] == surface.zone_at(squad.centre))])
        places = places[np.abs(places - deaths[0]) <= _SEARCH_RANGES_CELLS[-1]]
        if not len(places):
            return FAILURE
        sources = field.enemies.having(field.catalogue.of("factory")).pos
        from_source = clearance(places, sources if len(sources) else np.array([squad.army.assessment.enemy]))
        search = _Search(field.tick, complex(places[from_source.argmin()]))
    return gather(squad, squad.carry_on(search).place)
