"""Locates a case's places from the map alone, independently of the strategic layer."""

import re
from dataclasses import dataclass
from typing import Annotated

import numpy as np
from pydantic import AfterValidator

from battlefield.arrays import Floats, Places, centre_of, clearance
from battlefield.field import Battlefield
from groundwork.problems import InputError
from operational.doctrine.orders import parts_of

_COMPASS = {
    "-".join(filter(None, (row, column))) or "centre": complex(x, y)
    for y, row in enumerate(("north", "", "south"))
    for x, column in enumerate(("west", "", "east"))
}
_WAY = re.compile(r"way (0(?:\.\d+)?|1(?:\.0+)?)")
_CELL = re.compile(r"(\d{1,4}),(\d{1,4})")
_INSET_CELLS = 7
"""A point of the compass means its ninth of the map without a border of this many cells.

A check's `within` adds it back.
"""
_TIE_CELLS = 4
"""A feature counts as the nearest if it is at most this many cells further away than the nearest."""


def _known(place: str) -> str:
    feature, anchor = parts_of(place)
    if feature not in ("", "ore", "derrick") or not (
        anchor in ("our_base", "enemy_base", *_COMPASS) or _WAY.fullmatch(anchor) or _CELL.fullmatch(anchor)
    ):
        raise ValueError(
            "a place is our_base, enemy_base, centre, a point of the compass, X,Y or `way 0.4`, "
            "or the ore or derrick near one of those"
        )
    return place


Landmark = Annotated[str, AfterValidator(_known)]


class NoSuchLandmark(InputError):
    """The map lacks what a case needs."""


@dataclass(frozen=True, eq=False)
class Landmarks:
    field: Battlefield
    enemy: complex

    def cells(self, place: str) -> Places:
        """All that counts as this place."""
        feature, anchor = parts_of(place)
        cells = self._anchor(anchor)
        if not feature:
            return cells
        field = self.field
        derricks = [field.catalogue.types[kind].name for kind in field.catalogue.kinds("derrick")]
        found = np.array(
            [ore.centre for ore in field.ore_fields]
            if feature == "ore"
            else [centre_of(site.x, site.y) for site in field.terrain.info.sites if site.type in derricks],
            complex,
        )
        if not len(found):
            raise NoSuchLandmark(f"{field.terrain.info.name} has no {feature}")
        gaps = np.abs(found - cells.mean())
        return found[np.argsort(gaps, kind="stable")[: np.count_nonzero(gaps <= gaps.min() + _TIE_CELLS)]]

    def point(self, place: str) -> complex:
        cells = self.cells(place)
        return complex(cells[0] if parts_of(place)[0] else cells.mean())

    def gaps(self, positions: Places, place: str) -> Floats:
        return clearance(positions, self.cells(place))

    def bearings(self, positions: Places) -> Places:
        """Return positions relative to the midpoint between the bases: real toward the enemy, and imaginary to the
        right.
        """
        line = self.enemy - self.field.home
        return (positions - self.field.home - line / 2) / (line / abs(line))

    def _anchor(self, anchor: str) -> Places:
        field = self.field
        left, top, right, bottom = field.terrain.info.bounds
        if anchor in _COMPASS:
            width, height = (right - left) / 3, (bottom - top) / 3
            xs = (
                left + width * (_COMPASS[anchor].real + 0.5) + np.linspace(-1, 1, 15) * max(0, width / 2 - _INSET_CELLS)
            )
            ys = (
                top
                + height * (_COMPASS[anchor].imag + 0.5)
                + np.linspace(-1, 1, 15) * max(0, height / 2 - _INSET_CELLS)
            )
            return (xs[:, None] + 1j * ys).ravel()
        if way := _WAY.fullmatch(anchor):
            path = field.land.follow(field.land.field(self.enemy)[1], field.home)
            return np.array([field.land.place(path[round(float(way[1]) * (len(path) - 1))])])
        if cell := _CELL.fullmatch(anchor):
            if not (left <= int(cell[1]) < right and top <= int(cell[2]) < bottom):
                raise NoSuchLandmark(f"{anchor} lies off {field.terrain.info.name}")
            return np.array([centre_of(int(cell[1]), int(cell[2]))])
        return np.array([field.home if anchor == "our_base" else self.enemy])
