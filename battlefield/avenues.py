"""Distinct land routes between two bases, found from the map alone."""

from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from battlefield.arrays import Places, gaps
from battlefield.terrain import Surface

MOST_AVENUES = 3  # Left, middle and right.
_MOST_DETOUR_FACTOR = 1.8  # A route more than this many times as long as the direct one is not worth taking.
_RESOURCE_CELLS, _RESOURCE_DISCOUNT_SHARE = 6, 0.15  # Steps this near to ore or a tech building cost this share less.
_USED_CELLS, _USED_STEP_COST = 12, 2  # Steps this near to a route already found cost this much more.
_DISTINCT_SHARE = 1 / 3  # The share of its length over which a route must keep `_APART_CELLS`.
_APART_CELLS = 9.0
"""How far a route must keep from the others to count as another."""


@dataclass(frozen=True, eq=False)
class Avenue:
    path: Places
    """Cell by cell, from our base to theirs."""

    @property
    def goal(self) -> complex:
        return complex(self.path[-1])

    def at(self, share: float) -> complex:
        return complex(self.path[round(share * (len(self.path) - 1))])


def find_avenues(land: Surface, home: complex, goal: complex, resources: Places) -> list[Avenue]:
    """The routes, most direct first. They favour `resources` (ore and tech buildings). Empty with no land route."""
    if land.zone_at(home) != land.zone_at(goal):
        return []

    def near(places: Places, cells: float) -> np.ndarray:
        away = np.ones(land.passable.size, bool)
        away[land.indices(places)] = False
        return np.asarray(ndimage.distance_transform_edt(away.reshape(land.passable.shape))).ravel() < cells

    step_cost = (
        1 - _RESOURCE_DISCOUNT_SHARE * near(resources, _RESOURCE_CELLS)
        if len(resources)
        else np.ones(land.passable.size)
    )
    target = np.array([land.index(land.snap(goal))])
    found: list[Avenue] = []
    for _ in range(MOST_AVENUES + 1):
        path = land.places(np.array(land.follow(land.spread_from(target, step_cost)[1], home)))
        if found and len(path) > _MOST_DETOUR_FACTOR * len(found[0].path):
            break
        if all((gaps(path, other.path).min(axis=1) > _APART_CELLS).mean() > _DISTINCT_SHARE for other in found):
            found.append(Avenue(path))
        step_cost = step_cost + _USED_STEP_COST * near(path, _USED_CELLS)
    return found[:MOST_AVENUES]
