"""The ground: where things can go, and how far it is. Grids are indexed [y, x]; flat indices run row by row."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from scipy import ndimage
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from battlefield.arrays import Floats, Ints, Mask, Places
from bridge.rules import MapInfo

NEIGHBOURS = np.ones((3, 3), bool)  # A cell and those that can be stepped to from it.
_KEPT_FIELDS = 64  # More than the goals that all squads have at once.
_WALL_STEP_COST, _GAP_STEP_COST = 0.3, 3.0  # What a step costs more along a wall, and in a narrow gap.
_GAP_SPAN_CELLS = 5  # A gap has no open ground within a square of this side.
_UNLIMITED_STEPS = 1 << 20  # More steps than any map has cells.
_GOAL_GRAIN_CELLS = 3
"""Goals this close share one distance field."""


class Surface:
    """The cells that one way of moving can use."""

    def __init__(self, passable: Mask) -> None:
        self.reshape(passable)

    def reshape(self, passable: Mask) -> None:
        """Replace the passable cells, and number the zones again."""
        for name in ("clearance", "graph"):
            self.__dict__.pop(name, None)
        self.passable = passable
        self.height, self.width = passable.shape
        self.zone: Ints = ndimage.label(passable, NEIGHBOURS)[0].ravel().astype(np.int64)
        """By flat index, which connected area a cell is in; 0 where impassable."""
        self._fields: dict[int, tuple[Floats, Ints]] = {}
        self._nearest_cells: dict[int, Ints] = {}

    def index(self, place: complex) -> int:
        x, y = min(max(int(place.real), 0), self.width - 1), min(max(int(place.imag), 0), self.height - 1)
        return y * self.width + x

    def indices(self, places: Places) -> Ints:
        x = np.minimum(np.maximum(places.real.astype(np.int64), 0), self.width - 1)
        return np.minimum(np.maximum(places.imag.astype(np.int64), 0), self.height - 1) * self.width + x

    def place(self, index: int) -> complex:
        return complex(index % self.width + 0.5, index // self.width + 0.5)

    def places(self, indices: Ints) -> Places:
        return (indices % self.width + 0.5) + 1j * (indices // self.width + 0.5)

    @cached_property
    def clearance(self) -> Floats:
        """By flat index, the distance to the nearest impassable cell."""
        return np.asarray(ndimage.distance_transform_edt(self.passable), float).ravel()

    @cached_property
    def graph(self) -> csr_array:
        """Steps between neighbouring cells: a little more costly along walls, and much more in narrow gaps."""
        cells = np.arange(self.passable.size).reshape(self.passable.shape)
        gap = ndimage.maximum_filter(self.clearance.reshape(cells.shape), _GAP_SPAN_CELLS).ravel() < 2
        step_cost = 1 + _WALL_STEP_COST * (self.clearance < 2) + _GAP_STEP_COST * gap
        starts, ends, costs = [], [], []
        for dy, dx in ((0, 1), (1, 0), (1, 1), (1, -1)):
            here = (slice(0, self.height - dy), slice(max(0, -dx), self.width - max(0, dx)))
            there = (slice(dy, None), slice(max(0, dx), self.width - max(0, -dx)))
            open_ = self.passable[here] & self.passable[there]
            a, b = cells[here][open_], cells[there][open_]
            starts += [a, b]
            ends += [b, a]
            costs += [np.hypot(dx, dy) * (step_cost[a] + step_cost[b]) / 2] * 2
        pairs = (np.concatenate(starts).astype(np.int32), np.concatenate(ends).astype(np.int32))
        return csr_array((np.concatenate(costs), pairs), shape=(cells.size, cells.size))

    def nearest_cells(self, zone: int = 0) -> Ints:
        """By flat index, the nearest cell of a zone, or of any zone."""
        if zone not in self._nearest_cells:
            wanted = (self.zone == zone if zone else self.zone > 0).reshape(self.passable.shape)
            y, x = np.asarray(ndimage.distance_transform_edt(~wanted, return_distances=False, return_indices=True))
            self._nearest_cells[zone] = np.maximum(y * self.width + x, 0).ravel().astype(np.int64)
        return self._nearest_cells[zone]

    def zone_at(self, place: complex) -> int:
        return int(self.zone[self.nearest_cells()[self.index(place)]])

    def zones_at(self, places: Places) -> Ints:
        return self.zone[self.nearest_cells()[self.indices(places)]]

    def snap(self, place: complex, zone: int = 0) -> complex:
        return self.place(int(self.nearest_cells(zone)[self.index(place)]))

    def standoff(self, places: Places, zone: int) -> Floats:
        """How near to each place one can get within a zone."""
        return np.abs(self.places(self.nearest_cells(zone)[self.indices(places)]) - places)

    def spread_from(self, sources: Ints, step_cost: Floats | None = None) -> tuple[Floats, Ints]:
        """By flat index, the distance to the nearest source and the next cell toward it. `step_cost` scales steps."""
        graph = self.graph
        if step_cost is not None:
            graph = csr_array((graph.data * step_cost[graph.indices], graph.indices, graph.indptr), shape=graph.shape)
        distance, following, _ = dijkstra(graph, indices=sources, min_only=True, return_predecessors=True)
        return distance, following.astype(np.int64)

    def field(self, goal: complex, zone: int = 0) -> tuple[Floats, Ints]:
        """The cached result of `spread_from` for the cell of a zone that is nearest to a goal."""
        grain = complex(goal.real // _GOAL_GRAIN_CELLS + 0.5, goal.imag // _GOAL_GRAIN_CELLS + 0.5) * _GOAL_GRAIN_CELLS
        nearest = self.nearest_cells(zone or self.zone_at(goal))
        source = int(nearest[self.index(grain if self.passable.flat[self.index(grain)] else goal)])
        found = self._fields.pop(source, None) or self.spread_from(np.array([source]))
        self._fields[source] = found
        if len(self._fields) > _KEPT_FIELDS:
            del self._fields[next(iter(self._fields))]
        return found

    def distances(self, origin: complex, places: Places) -> Floats:
        """The walk from `origin` to the nearest cell of its zone to each place."""
        zone = self.zone_at(origin)
        return self.field(origin, zone)[0][self.nearest_cells(zone)[self.indices(places)]]

    def follow(self, following: Ints, start: complex, steps: int = _UNLIMITED_STEPS) -> list[int]:
        """The path from `start`, as flat indices. `following` is the array of next cells from `field`."""
        path = [int(self.nearest_cells()[self.index(start)])]
        while len(path) <= steps and (step := following.item(path[-1])) >= 0:
            path.append(step)
        return path

    def ahead(self, start: complex, goal: complex, steps: int) -> complex:
        """Where so many steps from `start` lead on the way to `goal`, or to as near as can be reached."""
        return self.place(self.follow(self.field(goal, self.zone_at(start))[1], start, steps)[-1])


class Terrain:
    def __init__(self, info: MapInfo) -> None:
        self.info = info
        self._cells = np.frombuffer("".join(info.cells).encode(), "S1").reshape(info.height, info.width).copy()
        self.land, self.sea, self.shallows = map(Surface, self._read())
        """`shallows` is water and beach, where landing craft can go."""
        self.changes = 0
        """How often the ground has been seen to change."""
        playable = np.zeros(self._cells.shape, bool)
        left, top, right, bottom = info.bounds
        playable[top:bottom, left:right] = True
        self.sky = Surface(playable)

    def _read(self) -> tuple[Mask, Mask, Mask]:
        self.buildable: Mask = self._cells == b"."
        self.beach: Mask = self._cells == b"b"
        water = self._cells == b"~"
        return self.buildable | self.beach | (self._cells == b":"), water, water | self.beach

    def change(self, cells: Sequence[tuple[int, int, str]]) -> None:
        for x, y, letter in cells:
            self._cells.flat[self.land.index(complex(x, y))] = letter.encode()
        for surface, passable in zip((self.land, self.sea, self.shallows), self._read(), strict=True):
            surface.reshape(passable)
        self.changes += 1

    def surface(self, domain: str) -> Surface:
        return {"sea": self.sea, "air": self.sky}.get(domain, self.land)
