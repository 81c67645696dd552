"""Tools for squads of aircraft: flying round anti-air, striking, and rearming."""

from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from battlefield.actors import ACTIVITY, AMMO, RESUPPLY, Actors
from battlefield.arrays import Ints, Mask, nearest
from battlefield.field import Battlefield
from bridge.commands import Move, ReturnToBase
from strategic.army.command_buffer import ESCAPE
from strategic.army.skills.combat import fight
from strategic.army.squad import Squad, Stint
from strategic.trees.nodes import FAILURE, RUNNING, Progress, gauge
from tactical.fight import Intent

_AT_HOME_CELLS = 14
_TURNING_CELLS = 2  # Routes keep this much further from anti-air, because planes turn in wide circles.
_COVERED_TOLL_CELLS, _NEAR_COVER_TOLL_CELLS = 50.0, 5.0
"""The detour that is worth making to avoid one cell that anti-air covers, and one within `_TURNING_CELLS` of that."""
_LEG_CELLS = 5  # The distance between the points of a route that are tried as waypoints.


@dataclass
class Sortie(Stint):
    """The stint of a squad that is attacking with `strike`."""

    target: int
    """The id of the enemy that most of it is attacking."""


class _Rearming(Stint):
    pass


def short_of_ammo(field: Battlefield, units: Actors) -> Mask:
    """By unit, whether it has limited ammunition and has fired some."""
    left = units.column(AMMO)
    short: Mask = (left >= 0) & (left < field.catalogue.ammo[units.kind])
    return short


@gauge
def ammo(squad: Squad) -> float:
    """The share of its ammunition that its emptiest member has left, from 0 to 1. Unlimited ammunition counts as 1."""
    left, full = squad.units.column(AMMO), squad.field.catalogue.ammo[squad.units.kind]
    return float(np.where(left < 0, 1, left / np.maximum(full, 1)).min())


@gauge
def needs_rearming(squad: Squad) -> float:
    """Yes from when every aircraft is empty, or `rearm` was called, until all are full. No if we have no airfield."""
    units = squad.units
    if squad.amid(_Rearming):
        needed = short_of_ammo(squad.field, units).any()
    else:
        needed = (units.column(AMMO) == 0).all() or (units.column(ACTIVITY) == RESUPPLY).all()
    return bool(needed) and squad.field.count("airfield") > 0


def rearm(squad: Squad) -> Progress:
    """Fly home round known anti-air, and land the aircraft that have fired. It fails if none needs to land, or can."""
    field, units, orders = squad.field, squad.units, squad.orders
    short, airfields = short_of_ammo(field, units), field.buildings.having(field.catalogue.of("airfield")).pos
    if not short.any() or not len(airfields):
        return FAILURE
    squad.carry_on(_Rearming(field.tick))
    sky, airfield = _SafeSky(squad), complex(airfields[nearest(airfields, squad.army.assessment.home)])
    activities = units.column(ACTIVITY).tolist()
    for unit, place, lands, activity in zip(units.ids, units.pos.tolist(), short.tolist(), activities, strict=True):
        away = abs(place - airfield) > _AT_HOME_CELLS
        waypoint = sky.waypoint(place, airfield) if away else None
        if waypoint is not None and waypoint != airfield:
            orders.go([unit], Move, waypoint, ESCAPE)
        elif lands and activity != RESUPPLY:
            orders.tell([unit], ReturnToBase, ESCAPE)
        elif away and not lands:
            orders.go([unit], Move, airfield, ESCAPE)
    return RUNNING


def send_home(squad: Squad, units: Actors) -> None:
    """Send these members straight to our base, unless they are there."""
    home = squad.army.assessment.home
    squad.orders.go(units.id[np.abs(units.pos - home) > _AT_HOME_CELLS].tolist(), Move, home, ESCAPE)


def strike(squad: Squad, targets: Actors, risk: float = 1.0, first: tuple[str, ...] = ()) -> Progress:
    """Attack the best of these targets, preferring the roles in `first`. It fails if none is safe enough.

    A target is safe enough if the known anti-air on the straight way to it, and over it, would cost the squad less
    than `risk` times the setting `detachments.air_risk` of its health.
    """
    sortie = squad.amid(Sortie)
    intent = Intent(
        squad.objective or squad.centre,
        risk=risk * squad.config.detachments.air_risk,
        quarry=sortie.target if sortie else 0,
        first=first or squad.army.policy.first,
    )
    if not (decisions := fight(squad, targets, intent)):
        return FAILURE
    targets = decisions.fight.foes
    best = int(np.bincount(decisions.foe[decisions.foe >= 0]).argmax())
    squad.objective = complex(targets.pos[best])
    squad.carry_on(Sortie(sortie.since if sortie else squad.field.tick, int(targets.id[best])))
    if decisions.fight.in_sight[best] and decisions.fight.fixed[best]:
        squad.army.reports.note_attack()
    return RUNNING


def fly(squad: Squad, place: complex) -> Progress:
    """Fly to a place, going round all known anti-air. It fails if anti-air covers the place or every way to it."""
    if (waypoint := _SafeSky(squad).waypoint(squad.centre, place)) is None:
        return FAILURE
    squad.objective, squad.route.waypoint = place, waypoint
    squad.orders.go(squad.units.ids, Move, waypoint)
    return RUNNING


@dataclass
class _Paths:
    """The last result of the path search, which is reused until the goal or the known anti-air changes."""

    key: tuple[complex, bytes] | None = None
    next_cell: Ints | None = None


class _SafeSky:
    """Finds ways round the anti-air that is known now."""

    def __init__(self, squad: Squad) -> None:
        field = squad.field
        covered = field.danger[:, :, field.threats.layer[squad.units.kind[0]]] > 0
        self._sky, self._paths, self._covered = field.terrain.sky, squad.notes(_Paths), covered.ravel()
        self._near_cover = ndimage.maximum_filter(covered, 2 * _TURNING_CELLS + 1).ravel()

    def waypoint(self, start: complex, goal: complex) -> complex | None:
        """The furthest point on a safe way to the goal that can be flown to in a straight line, if there is a way.

        From a start that anti-air covers, it is the way out.
        """
        if self._covered[self._sky.index(goal)]:
            return None
        if self._is_clear(start, goal):
            return goal
        cells = np.array(self._sky.follow(self._next_cells(goal), start))
        first_safe = int(self._covered[cells].argmin())
        if self._covered[cells[first_safe:]].any():
            return None
        ahead: list[complex] = self._sky.places(cells[first_safe:]).tolist()[_LEG_CELLS::_LEG_CELLS] or [goal]
        return next((place for place in reversed(ahead) if self._is_clear(start, place)), ahead[0])

    def _is_clear(self, start: complex, end: complex) -> bool:
        line = np.linspace(start, end, int(abs(end - start)) + 2, dtype=np.complex128)
        return not self._near_cover[self._sky.indices(line)].any()

    def _next_cells(self, goal: complex) -> Ints:
        sky, paths, key = self._sky, self._paths, (goal, self._covered.tobytes())
        if paths.next_cell is None or paths.key != key:
            toll = 1 + _COVERED_TOLL_CELLS * self._covered + _NEAR_COVER_TOLL_CELLS * self._near_cover
            paths.key, paths.next_cell = key, sky.spread_from(np.array([sky.index(sky.snap(goal))]), toll)[1]
        return paths.next_cell
