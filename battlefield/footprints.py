"""Which cells buildings take up."""

import numpy as np

from battlefield.actors import Actors
from battlefield.arrays import Ints, Mask, Places
from battlefield.catalogue import Catalogue
from battlefield.terrain import Surface


def cells_of(footprint: list[str], letters: str) -> Places:
    """The cells of a footprint that bear these letters, from its top left."""
    return np.array(
        [complex(x, y) for y, row in enumerate(footprint) for x, cell in enumerate(row) if cell in letters], complex
    )


class Footprints:
    """Masks by flat index, worked out again only when the buildings change."""

    def __init__(self, catalogue: Catalogue, surface: Surface) -> None:
        self._catalogue = catalogue
        self._surface = surface
        self._key = b"?"
        self.solid: Mask = np.zeros(surface.passable.size, bool)
        self.built: Mask = self.solid.copy()
        """Solid, or a building's apron."""
        self.doors: Mask = self.solid.copy()
        """Exits and docks, and the cell in front of each."""

    def cells(self, buildings: Actors, letters: str) -> Ints:
        types = self._catalogue.types
        corners = buildings.pos - self._catalogue.offset[buildings.kind] + (0.5 + 0.5j)
        places = [
            corner + cells_of(types[kind].footprint, letters)
            for kind, corner in zip(buildings.kind, corners, strict=True)
        ]
        return self._surface.indices(np.concatenate([np.zeros(0, complex), *places]))

    def of(self, *tables: Actors) -> "Footprints":
        """Update the masks for the buildings in these tables, and return this object."""
        fixed = self._catalogue.fixed
        key = np.sort(np.concatenate([table.id[fixed[table.kind]] for table in tables])).tobytes()
        if key != self._key:
            self._key = key
            buildings = sum(tables[1:], tables[0]).having(fixed)
            self.solid, self.built, self.doors = map(np.zeros_like, (self.solid, self.built, self.doors))
            self.solid[self.cells(buildings, "xX")] = True
            self.built[self.cells(buildings, "xX=+")] = True
            for kind, place in zip(buildings.kind.tolist(), buildings.pos.tolist(), strict=True):
                corner = place - self._catalogue.offset[kind] + (0.5 + 0.5j)
                for x, y in self._catalogue.types[kind].doors:
                    self.doors[self._surface.indices(corner + complex(x, y) + np.array([0, 1j, 2j]))] = True
        return self
