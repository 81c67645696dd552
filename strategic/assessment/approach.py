"""Forecasts an attack on each place and from each side."""

import numpy as np

from battlefield.actors import Actors
from battlefield.arrays import clearance, toward
from battlefield.avenues import Avenue
from battlefield.field import Battlefield
from battlefield.forecast import FightResult

_FORM_UP_CELLS = 13  # Cells from the nearest defender at which an attack forms up.
_GARRISON_CELLS = 24  # Cells from a place within which enemies defend it.


def prospects_at(field: Battlefield, army: Actors, place: complex, start: complex) -> FightResult:
    """Against what is known there, coming straight from a start."""
    return field.forecast.fight(
        army, field.enemies.within(_GARRISON_CELLS, place), toward(place, start, _GARRISON_CELLS)
    )


def best_approach(field: Battlefield, army: Actors, foes: Actors, goal: complex, cell_price: float) -> complex | None:
    """Where to form up, on the avenue with the best trade less a price for each cell. None is the direct one."""
    foes, avenues = foes.within(_GARRISON_CELLS, goal), field.avenues(goal)

    def jumping_off(avenue: Avenue) -> complex:
        return complex(avenue.path[np.flatnonzero(clearance(avenue.path, foes.pos) > _FORM_UP_CELLS).max(initial=0)])

    def trade(avenue: Avenue) -> float:
        ahead = field.forecast.fight(army, foes, jumping_off(avenue))
        return ahead.their_loss - ahead.our_loss - cell_price * len(avenue.path)

    best = max(avenues, key=trade, default=None)
    return jumping_off(best) if best and best is not avenues[0] else None
