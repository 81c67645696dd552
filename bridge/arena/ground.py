"""The map in play: what stands on each cell, its ore, and the ways round obstacles. Grids are flat, row by row."""

from functools import lru_cache

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from bridge.arena.kinds import AIR, LAND, Array, cells_of
from bridge.rules import ActorType, MapInfo

BARRIER = 1000.0
"""The cost of a blocked cell. It is finite, so that the way to an unreachable place leads as near as it can."""
NEARBY = 14.0


class Landscape:
    def __init__(self, info: MapInfo) -> None:
        self.info, self.width, self.height = info, info.width, info.height
        self.letters = np.array(list("".join(info.cells)))
        y, x = np.divmod(np.arange(self.letters.size), self.width)
        self.middle = x + 0.5 + 1j * (y + 0.5)
        self.open = np.array([np.isin(self.letters, list(ground)) for ground in (".:b", "~", "~b", ".:b~#")])
        """By domain: land, sea, shallows and air."""
        self._terrain = self.open.copy()
        self.building = np.zeros(self.letters.size, int)
        """The id of the building on each cell."""
        self.ore = np.zeros(self.letters.size, int)
        for column, row, credits in info.ore:
            self.ore[row * self.width + column] = credits
        steps = np.array([1, -1, 1j, -1j, 1 + 1j, 1 - 1j, -1 + 1j, -1 - 1j])
        self._lengths = abs(steps)
        self._neighbours = [self.cell(self.middle[:, None] + step) for step in (steps, steps.real, 1j * steps.imag)]
        self.ways = lru_cache(256)(self._ways)
        self._graph = lru_cache(AIR)(self._connect)

    def cell(self, place: Array) -> Array:
        """The cell of each place; the nearest one for a place off the map."""
        x = np.minimum(np.maximum(place.real.astype(int), 0), self.width - 1)
        return np.asarray(np.minimum(np.maximum(place.imag.astype(int), 0), self.height - 1) * self.width + x)

    def stamp(self, kind: ActorType, corner: complex, building: int) -> None:
        """Mark a building's cells as occupied, or free them if the id is 0."""
        whole, solid = (
            self.cell(np.array([corner + complex(*cell) for cell in cells], complex))
            for cells in (cells_of(kind), cells_of(kind, "xX"))
        )
        self.building[whole] = building
        self.open[:AIR, solid] = False if building else self._terrain[:AIR, solid]
        self.ways.cache_clear()
        self._graph.cache_clear()

    def nearest_open(self, place: complex, domain: int = LAND) -> complex:
        return complex(self.middle[np.argmin(abs(self.middle - place) + BARRIER * ~self.open[domain])])

    def _connect(self, domain: int) -> "csr_array[np.float64]":
        free = self.open[domain]
        to, beside, below = self._neighbours
        cost = self._lengths * np.where(free[:, None] & free[to] & free[beside] & free[below], 1, BARRIER)
        starts = np.arange(0, to.size + 1, 8, dtype=np.int32)
        return csr_array((cost.ravel(), to.ravel().astype(np.int32), starts), shape=(free.size, free.size))

    def next_cell(self, domain: int, here: int, goal: int) -> int:
        """Return the next cell on the shortest path.

        A short search is enough for most moves in a fight, and is much cheaper.
        """
        if abs(self.middle[here] - self.middle[goal]) < NEARBY / 2:
            onward = self.ways(domain, goal, NEARBY)[1][here]
            if onward >= 0:
                return int(onward)
        return int(self.ways(domain, goal)[1][here])

    def _ways(self, domain: int, goal: int, limit: float = np.inf) -> tuple[Array, Array]:
        """From each cell within `limit`, the distance to the goal and the next cell on the way."""
        (distance,), (onward,) = dijkstra(self._graph(domain), indices=[goal], return_predecessors=True, limit=limit)
        onward[goal] = goal
        return distance, onward
