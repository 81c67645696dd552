"""Generated maps. Each is symmetric, so that no spawn point is better than another."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from bridge.arena.kinds import Array
from bridge.rules import Cell, MapInfo

BALE = 25
"""The value of one bale of ore, in credits."""
FULL_CELL = 12 * BALE
BASE_CLEARING = 12
FIELD_RADIUS = 5.0


@dataclass(frozen=True)
class Layout:
    """One player's part of a map, and the reflections or rotations that make the other players' parts."""

    side: int
    images: Callable[[Array], list[Array]]
    spawn: complex
    mines: tuple[complex, ...]
    sea_from: int | None = None
    """The row at which a sea begins."""

    @property
    def players(self) -> int:
        return len(self.images(np.zeros((1, 1))))


LAYOUTS = {
    "plains": Layout(72, lambda g: [g, np.rot90(g, 2)], 14 + 14j, (26 + 8j, 8 + 27j, 50 + 17j)),
    "bay": Layout(80, lambda g: [g, np.fliplr(g)], 13 + 48j, (8 + 36j, 26 + 43j, 24 + 14j), sea_from=58),
    "crossroads": Layout(96, lambda g: [np.rot90(g, -n) for n in range(4)], 16 + 16j, (28 + 9j, 9 + 29j, 37 + 33j)),
}


def generate(name: str, seed: int) -> MapInfo:
    layout, rng = LAYOUTS[name], np.random.default_rng(seed)
    side = layout.side
    y, x = np.mgrid[:side, :side]
    place = x + 1j * y

    def noise(grain: float) -> Array:
        field: Array = np.sum(layout.images(ndimage.gaussian_filter(rng.normal(size=(side, side)), grain)), axis=0)
        return np.asarray(np.round(field / field.std(), 6))

    def distance(*points: complex) -> Array:
        return np.asarray(np.min(layout.images(np.min([abs(place - point) for point in points], axis=0)), axis=0))

    def copies(point: complex) -> list[Cell]:
        return [(int(x[image][0]), int(y[image][0])) for image in layout.images(place == point)]

    mines = [mine + complex(*rng.integers(-1, 2, 2)) for mine in layout.mines]
    to_mine, to_spawn = distance(*mines), distance(layout.spawn)
    roads = np.concatenate([np.linspace(layout.spawn, end, 40) for end in (*mines, complex(side, side) / 2)])
    wild = (to_spawn > BASE_CLEARING) & (to_mine > FIELD_RADIUS + 2) & (distance(*roads) > 3)
    cells = np.full((side, side), ".")
    cells[wild & (abs(noise(5)) < 0.25) & (noise(4) > 0.2)] = "#"
    cells[wild & (noise(3) > 1.6)] = "~"
    if layout.sea_from:
        cells[y >= layout.sea_from + np.clip(noise(4), -1, 1)] = "~"
    cells[(cells == ".") & ndimage.binary_dilation(cells == "~")] = "b"
    cells[[0, -1]] = cells[:, [0, -1]] = cells[to_mine == 0] = "#"
    regions = ndimage.label(np.isin(cells, [".", "b"]))[0]
    cells[(regions > 0) & (regions != regions[to_spawn == 0][0])] = "#"
    bales = np.clip((FIELD_RADIUS + 0.5 * noise(1.5) - to_mine) * 8, 0, FULL_CELL // BALE).astype(int) * (cells == ".")
    spawns = copies(layout.spawn)
    return MapInfo(
        name=name,
        width=side,
        height=side,
        bounds=(1, 1, side - 1, side - 1),
        cells=["".join(row) for row in cells],
        ore=[(column, row, int(bales[row, column]) * BALE) for row, column in np.argwhere(bales).tolist()],
        mines=[cell for mine in mines for cell in copies(mine)],
        spawns=spawns,
        home=spawns[0],
    )
