"""The map in parts that can be named: ore fields, regions round them, and chokepoints."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import ndimage
from scipy.sparse.csgraph import dijkstra

from battlefield.arrays import Floats, Ints, Places, centre_of, middle
from battlefield.terrain import NEIGHBOURS, Surface, Terrain

_MOST_REGIONS = 20  # As many as a staff's report has room for.
_REGION_SPACING_CELLS = 15.0  # The least cells between two centres: about a base.
_OPEN_SPACING_FACTOR = 1.4  # Times that, for a region with nothing in it but open ground.
_OPEN_CELLS, _OPEN_STEP_CELLS = 3, 7  # Ground this far from a cliff is open; every so many cells of it are tried.
_CHOKEPOINT_CELLS = 4.0  # With no more cells to each side, a way is a chokepoint.
_LEAST_FIELD_CREDITS = 1500  # Credits: less ore is not worth a trip.
_MINE_CELLS, _CORE_CELLS = 3, 9  # A mine this near feeds a field; the part of a field that one harvester works.
_ROWS, _COLUMNS = ("north", "", "south"), ("west", "", "east")


@dataclass(frozen=True, eq=False)
class OreField:
    centre: complex
    cells: Ints
    """Flat indices of where its ore lies or may grow."""
    mines: int
    land: Surface

    @cached_property
    def distance(self) -> Floats:
        """By flat index, the mean of the drives to the field's centre and to its edge, where harvesting starts."""
        edge = self.land.spread_from(self.cells[np.abs(self.land.places(self.cells) - self.centre) < _CORE_CELLS])[0]
        return (edge + self.land.spread_from(np.array([self.land.index(self.centre)]))[0]) / 2


@dataclass(frozen=True)
class Region:
    name: str
    centre: complex


@dataclass(frozen=True)
class Chokepoint:
    place: complex
    width: float
    regions: tuple[int, int]


def ore_fields(terrain: Terrain, ore: Floats) -> list[OreField]:
    land = terrain.land
    labels, count = ndimage.label(ndimage.binary_dilation(ore > 0) & land.passable)
    mines = np.array([centre_of(*mine) for mine in terrain.info.mines], complex)
    fields = []
    for label in range(1, count + 1):
        cells = np.flatnonzero((labels == label) & (ore > 0))
        if ore.flat[cells].sum() >= _LEAST_FIELD_CREDITS:
            places = land.places(cells)
            fed_by = sum(bool(np.abs(places - mine).min() < _MINE_CELLS) for mine in mines)
            fields.append(OreField(middle(places), cells, fed_by, land))
    return fields


class Regions:
    """Every cell belongs to the region whose centre is the shortest walk away."""

    def __init__(self, terrain: Terrain, fields: list[OreField]) -> None:
        self._land = land = terrain.land
        centres = self._centres(terrain, fields)
        self.all = [Region(name, centre) for name, centre in zip(self._names(terrain, centres), centres, strict=True)]
        self.centres: Places = np.array(centres)
        sources = land.indices(self.centres)
        origin = dijkstra(land.graph, indices=sources, min_only=True, return_predecessors=True)[2]
        by_source = np.zeros(land.passable.size, np.int64)
        by_source[sources] = np.arange(len(sources))
        unreached = (origin < 0).reshape(land.passable.shape)
        y, x = np.asarray(ndimage.distance_transform_edt(unreached, return_distances=False, return_indices=True))
        self.of_cell: Ints = by_source[origin[(y * land.width + x).ravel()]]
        """By flat index, the region."""

    def __len__(self) -> int:
        return len(self.all)

    def at(self, places: Places) -> Ints:
        return self.of_cell[self._land.indices(places)]

    def named(self, name: str) -> int | None:
        return next((index for index, region in enumerate(self.all) if region.name == name), None)

    @cached_property
    def chokepoints(self) -> list[Chokepoint]:
        """The widest spot of each narrow way between two stretches of open ground, or between two regions."""
        land = self._land
        open_ground = ndimage.label((land.clearance > _CHOKEPOINT_CELLS).reshape(land.passable.shape))[0].ravel()
        if not open_ground.any():
            return []
        origin = dijkstra(land.graph, indices=np.flatnonzero(open_ground), min_only=True, return_predecessors=True)[2]
        parts = (open_ground[origin.clip(0)] * len(self) + self.of_cell[origin.clip(0)]).reshape(land.passable.shape)
        grid = np.where(land.passable, parts, -1)
        beyond = ndimage.maximum_filter(grid, footprint=NEIGHBOURS)
        labels, count = ndimage.label(land.passable & (beyond > grid), NEIGHBOURS)
        found = []
        for label in range(1, count + 1):
            cells = np.flatnonzero(labels == label)
            widest = int(cells[land.clearance[cells].argmax()])
            if land.clearance[widest] <= _CHOKEPOINT_CELLS and origin[widest] >= 0:
                sides = (int(grid.flat[widest]) % len(self), int(beyond.flat[widest]) % len(self))
                found.append(Chokepoint(land.place(widest), 2 * float(land.clearance[widest]) - 1, sides))
        return found

    @staticmethod
    def _centres(terrain: Terrain, fields: list[OreField]) -> list[complex]:
        info, land = terrain.info, terrain.land
        spacing = max(_REGION_SPACING_CELLS, float(np.sqrt(land.passable.sum() / _MOST_REGIONS)))
        centres = [land.snap(centre_of(*spawn)) for spawn in info.spawns or [info.home]][:_MOST_REGIONS]
        landmarks = [field.centre for field in fields] + [centre_of(site.x, site.y) for site in info.sites]
        open_ground = land.places(np.flatnonzero(land.clearance >= _OPEN_CELLS)[::_OPEN_STEP_CELLS])
        for places, least in ((np.array(landmarks, complex), spacing), (open_ground, _OPEN_SPACING_FACTOR * spacing)):
            while len(places) and len(centres) < _MOST_REGIONS:
                room = np.abs(places[:, None] - np.array(centres)).min(axis=1)
                if room.max() < least:
                    break
                centres.append(land.snap(complex(places[room.argmax()])))
        return centres

    @staticmethod
    def _names(terrain: Terrain, centres: list[complex]) -> list[str]:
        left, top, right, bottom = terrain.info.bounds
        taken: Counter[str] = Counter()
        names = []
        for centre in centres:
            row = _ROWS[min(2, max(0, int(len(_ROWS) * (centre.imag - top) / max(1, bottom - top))))]
            column = _COLUMNS[min(2, max(0, int(len(_COLUMNS) * (centre.real - left) / max(1, right - left))))]
            name = "-".join(filter(None, (row, column))) or "centre"
            names.append(f"{name}-{chr(ord('a') + taken[name])}" if taken[name] else name)
            taken[name] += 1
        return names
