"""Looks ahead at an attack: how it would go at each place, and from each side."""

from typing import NamedTuple

import numpy as np

from battlefield.actors import Actors
from battlefield.arrays import clearance, toward
from battlefield.avenues import Avenue
from battlefield.field import Battlefield
from battlefield.forecast import Prognosis

_JUMPING_OFF = 13  # Cells from the nearest defender at which an attack forms up.
_GARRISON = 24  # Cells from a place within which enemies defend it.


class Approach(NamedTuple):
    via: complex | None
    """Where to form up; None by the direct way."""
    prognosis: Prognosis


def prospects_at(field: Battlefield, army: Actors, place: complex, start: complex) -> Prognosis:
    """Against what is known there, coming straight from a start."""
    return field.forecast.fight(army, field.enemies.within(_GARRISON, place), toward(place, start, _GARRISON))


def best_approach(field: Battlefield, army: Actors, foes: Actors, goal: complex, cell_price: float) -> Approach:
    """The avenue with the best trade, less so many credits for each cell of its length."""
    foes = foes.within(_GARRISON, goal)

    def by(avenue: Avenue) -> tuple[float, Approach]:
        outside = np.flatnonzero(clearance(avenue.path, foes.pos) > _JUMPING_OFF)
        at = complex(avenue.path[outside.max(initial=0)])
        ahead = field.forecast.fight(army, foes, at)
        return ahead.their_loss - ahead.our_loss - cell_price * len(avenue.path), Approach(at, ahead)

    options = [by(avenue) for avenue in field.avenues(goal)]
    if not options:
        return Approach(None, prospects_at(field, army, goal, field.home))
    best = max(range(len(options)), key=lambda index: options[index][0])
    return options[best][1] if best else options[0][1]._replace(via=None)
