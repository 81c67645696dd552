"""What stands on the map when a case begins."""

from collections.abc import Sequence
from typing import Annotated, Literal

import numpy as np
from pydantic import Field
from scipy import ndimage

from battlefield.arrays import Mask
from bridge.match import Placed, Scenario
from operational.doctrine.model import Doctrine
from operational.doctrine.orders import Clause
from stavka.lab.obedience.landmarks import Landmark, Landmarks, NoSuchLandmark

USUAL_ARMY = 30
"""The size for which a scene's armies are written."""
CAMERA = "camera"
_YARD_ROOM = 3


class Placement(Clause):
    """Actors that are put as near to a place as there is room."""

    actors: dict[str, Annotated[int, Field(ge=1, le=200)]]
    side: Literal["ours", "theirs"] = "ours"
    at: Literal["muster"] | Landmark = "our_base"
    tick: int = Field(default=0, ge=0)
    army: bool = False
    """Whether the numbers grow with the size of army asked for."""


class Scene(Clause):
    faction: Literal["england", "france", "germany", "russia", "ukraine"] = "england"
    cash: int = Field(default=0, ge=0, le=1_000_000)
    charged_powers: bool = False
    muster: Landmark = "way 0.2"
    opening: Doctrine | None = None
    """Starting leanings, chosen so that the case's order differs from what Stavka would do anyway."""
    groups: tuple[Placement, ...] = ()

    @classmethod
    def joined(cls, parts: Sequence["Scene"]) -> "Scene":
        """Merge scenes: all their groups are kept, and for any other key the last value wins."""
        keys = {key: getattr(part, key) for part in parts for key in part.model_fields_set}
        return cls.model_validate(keys | {"groups": [group for part in parts for group in part.groups]})

    def scenario(self, landmarks: Landmarks, units: int) -> Scenario:
        """Build the scenario. Buildings are placed first, with a free lane around each."""
        plot, catalogue = _Plot(landmarks), landmarks.field.catalogue
        wanted = [
            (group, name)
            for group in self.groups
            for name, count in group.actors.items()
            for _ in range(round(count * units / USUAL_ARMY) if group.army else count)
        ]
        wanted.sort(key=lambda one: one[1] == CAMERA or not catalogue.fixed[catalogue.kind[one[1]]])
        actors = [
            Placed(
                int(group.side == "theirs"),
                name,
                *plot.room(name, landmarks.point(self.muster if group.at == "muster" else group.at)),
                tick=group.tick,
            )
            for group, name in wanted
        ]
        return Scenario(tuple(actors), self.cash, self.charged_powers)


class _Plot:
    """The cells that are still free."""

    def __init__(self, landmarks: Landmarks) -> None:
        self._field = field = landmarks.field
        self._free: Mask = field.land.passable.copy()
        for spawn in (field.home, landmarks.enemy):
            self._take(int(spawn.real) - _YARD_ROOM, int(spawn.imag) - _YARD_ROOM, *[2 * _YARD_ROOM + 1] * 2)
        for site in field.terrain.info.sites:
            self._take(site.x - 1, site.y - 1, 4, 4)

    def room(self, name: str, place: complex) -> tuple[int, int]:
        if name == CAMERA:
            return int(place.real), int(place.imag)
        field = self._field
        footprint = field.catalogue.types[field.catalogue.kind[name]].footprint
        width, height, lane = (len(footprint[0]), len(footprint), 1) if footprint else (1, 1, 0)
        fits = self._free
        if footprint:
            ground = self._free & field.terrain.buildable & (field.ore == 0)
            corner = (-(height // 2), -(width // 2))
            fits = ndimage.minimum_filter(ground, (height, width), mode="constant", origin=corner)
        cells = np.flatnonzero(fits.ravel() & (field.land.zone == field.land.zone_at(place)))
        if not len(cells):
            raise NoSuchLandmark(f"{field.terrain.info.name} has no room for another {name}")
        centres = field.land.places(cells) + complex(width - 1, height - 1) / 2
        y, x = divmod(int(cells[np.abs(centres - place).argmin()]), field.land.width)
        self._take(x - lane, y - lane, width + 2 * lane, height + 2 * lane)
        return x, y

    def _take(self, x: int, y: int, width: int, height: int) -> None:
        self._free[max(0, y) : y + height, max(0, x) : x + width] = False
