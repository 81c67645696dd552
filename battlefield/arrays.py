"""Array types, and positions: a position is the complex number x + iy, in cells."""

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.distance import cdist

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Mask = NDArray[np.bool_]
Places = NDArray[np.complex128]

TINY = 1e-6  # Keeps a divisor from being zero.
_CLUSTER_CELLS = 3  # Cells within which all count about equally toward a group's middle.
_CROWD_PAIRS = 10_000  # With fewer pairs, it is quicker to measure them all.


def centre_of(x: int, y: int) -> complex:
    return complex(x + 0.5, y + 0.5)


def cell_of(place: complex) -> tuple[int, int]:
    return int(place.real), int(place.imag)


def gaps(these: Places, those: Places) -> Floats:
    """The distance from each of these (rows) to each of those (columns)."""
    return cdist(these[:, None].view(float), those[:, None].view(float))


def clearance(these: Places, those: Places) -> Floats:
    """The distance from each of these to the nearest of those; infinite if there are none."""
    return gaps(these, those).min(axis=1, initial=np.inf)


def clearance_up_to(cells: float, these: Places, those: Places) -> Floats:
    """As `clearance`, but infinite beyond so many cells. It is quicker for crowds, as it skips those out of reach."""
    found = np.full(len(these), np.inf)
    rows = np.flatnonzero(_in_box(these, those, cells)) if len(these) * len(those) > _CROWD_PAIRS else slice(None)
    found[rows] = clearance(these[rows], those)
    return np.where(found <= cells, found, np.inf)


def _in_box(places: Places, others: Places, margin: float) -> Mask:
    """Which places are within a margin of the others' bounding box."""
    x, y = places.real, places.imag
    across = (x >= others.real.min() - margin) & (x <= others.real.max() + margin)
    return across & (y >= others.imag.min() - margin) & (y <= others.imag.max() + margin)


def square(centre: complex, cells: int) -> Places:
    """The places up to so many cells from a centre in each direction."""
    span = np.arange(-cells, cells + 1)
    return (centre + span[:, None] + 1j * span).ravel()


def nearest(places: Places, place: complex) -> int:
    return int(np.abs(places - place).argmin())


def middle(places: Places) -> complex:
    """The most central of the places. Unlike their mean, it is always somewhere that a unit can stand."""
    near = places[nearest(places, places.sum() / len(places))]
    pull = 1 / (np.abs(places - near) + _CLUSTER_CELLS)
    return complex(places[nearest(places, (places * pull).sum() / pull.sum())])


def toward(start: complex, goal: complex, cells: float) -> complex:
    return start + (goal - start) * cells / max(abs(goal - start), TINY)
