"""Grids of the damage that a set of enemies can deal to each cell."""

import numpy as np
from numpy.typing import NDArray

from battlefield.actors import Actors
from battlefield.arrays import Floats, Ints, Places
from battlefield.catalogue import Catalogue
from battlefield.terrain import Surface

LAYERS = ("infantry", "light", "heavy", "air", "ship")
_FRINGE_CELLS = 2.0
"""Danger fades to nothing over this many cells beyond a weapon's reach."""
_PAD_CELLS = 24  # Cells round the map, so that the longest reach needs no clipping.

Grids = NDArray[np.float32]


class Threats:
    """One grid for each kind of victim, in damage a tick."""

    def __init__(self, catalogue: Catalogue, surface: Surface, edge: float) -> None:
        self._catalogue, self._edge = catalogue, edge
        self._surface = surface
        heavy = np.array([actor.armor == "Heavy" for actor in catalogue.types])
        choices = [catalogue.of("infantry"), catalogue.of("air"), catalogue.of("naval"), heavy]
        self.layer: Ints = np.select(
            choices, [LAYERS.index(name) for name in ("infantry", "air", "ship", "heavy")], LAYERS.index("light")
        )
        """By kind, the grid that it reads."""
        fighters = catalogue.armed & ~catalogue.fixed & (catalogue.cost > 0)
        self._victims = [np.flatnonzero(fighters & (self.layer == layer)) for layer in range(len(LAYERS))]
        self._kernels: dict[int, Grids] = {}

    def _kernel(self, kind: int) -> Grids:
        catalogue = self._catalogue
        figures = [
            (np.median(catalogue.dps[kind, victims]), np.median(catalogue.reach[kind, victims]))
            if len(victims)
            else (0, 0)
            for victims in self._victims
        ]
        dps, reach = np.array(figures).T[:, :, None, None]
        radius = min(_PAD_CELLS, int(reach.max() + _FRINGE_CELLS))
        span = np.arange(-radius, radius + 1)
        fade = np.clip((reach + _FRINGE_CELLS - np.hypot(span[:, None], span)) / _FRINGE_CELLS, 0, 1)
        self._kernels[kind] = kernel = (dps * self._edge * fade).astype(np.float32).transpose(1, 2, 0).copy()
        return kernel

    def grids(self, enemies: Actors) -> Grids:
        """Indexed [y, x, layer]."""
        height, width = self._surface.passable.shape
        grids = np.zeros((height + 2 * _PAD_CELLS, width + 2 * _PAD_CELLS, len(LAYERS)), np.float32)
        armed = enemies.having(self._catalogue.armed)
        for kind, cell in zip(armed.kind.tolist(), self._surface.indices(armed.pos).tolist(), strict=True):
            kernel = self._kernels[kind] if kind in self._kernels else self._kernel(kind)
            size = len(kernel)
            y, x = cell // width + _PAD_CELLS - size // 2, cell % width + _PAD_CELLS - size // 2
            grids[y : y + size, x : x + size] += kernel
        return grids[_PAD_CELLS:-_PAD_CELLS, _PAD_CELLS:-_PAD_CELLS]

    def at(self, grids: Grids, places: Places, kinds: Ints | int) -> Floats:
        """The danger to units of these kinds in these places."""
        y, x = np.divmod(self._surface.indices(places), self._surface.width)
        return grids[y, x, self.layer[kinds]].astype(float)
