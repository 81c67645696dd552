"""Where a building goes: the best-scoring legal spot that shuts nothing in."""

from typing import TYPE_CHECKING

import numpy as np
from scipy import ndimage

from battlefield.arrays import Floats, Ints, Mask, Places, cell_of, gaps, middle, nearest
from battlefield.ground import cells_of
from bridge.rules import Cell

if TYPE_CHECKING:
    from strategic.post import Post

_SPOTS_TRIED = 12
_REFUSAL_TICKS = 500
_SOUNDING_TICKS = 120
_HALF = 0.5 + 0.5j
_TRIP_CELLS = 14.0
"""A harvester's loading and unloading take as long as driving this far and back."""
_RICH = 9000.0
"""The credits of ore that keep one refinery busy for as long as it matters."""
_MINE_ORE = 3000.0


class Placer:
    def __init__(self, post: "Post") -> None:
        self._post, self._field = post, post.field
        self._refused = np.full(post.field.land.passable.shape, -_REFUSAL_TICKS)
        self._water: Places = np.zeros(0, complex)

    def shun(self, cell: Cell) -> None:
        """The game would not build here, for a reason that we cannot see."""
        self._refused[max(0, cell[1] - 1) : cell[1] + 2, max(0, cell[0] - 1) : cell[0] + 2] = self._field.tick

    def shunned(self, cells: Ints) -> Mask:
        return self._refused.ravel()[cells] > self._field.tick - _REFUSAL_TICKS

    def spot(self, kind: int) -> Cell | None:
        """The top left cell."""
        for roomy in (True, False):
            corners = self._legal(kind, roomy)
            if len(corners):
                shelled = self._field.under_towers(corners + self._field.catalogue.offset[kind])
                best = corners[np.lexsort((-self._scores(kind, corners), shelled))[:_SPOTS_TRIED]]
                if corner := next((corner for corner in best.tolist() if self._blocks_nothing(kind, corner)), None):
                    return cell_of(corner)
        return None

    def refinery_yield(self, kind: int) -> float:
        """From 0 to 1, how well the best spot for another refinery would pay."""
        corners = self._legal(kind, roomy=True)
        return float(self._yields(kind, corners).max(initial=0)) if self._field.ore_fields else 0.5

    def _grid(self, flat: Mask) -> Mask:
        return flat.reshape(self._field.land.passable.shape)

    def _legal(self, kind: int, roomy: bool, anywhere: bool = False) -> Places:
        """Top left cells. A roomy spot leaves a lane on every side."""
        field, catalogue, land = self._field, self._field.catalogue, self._field.land
        actor, ground = catalogue.types[kind], field.ground.of(field.buildings, field.enemies, field.allies)
        yards = field.buildings.having(catalogue.of("yard"))
        if not len(yards):
            return np.zeros(0, complex)
        radius = catalogue.types[yards.kind[0]].base_radius - 0.1
        span = np.arange(-int(radius) - 2, int(radius) + 2)
        corners = land.places(np.unique(land.indices((yards.pos[:, None, None] + span[:, None] + 1j * span).ravel())))
        centre = complex(len(actor.footprint[0]), len(actor.footprint)) / 2 - _HALF
        corners = corners[gaps(corners + centre, yards.pos).min(axis=1) < radius - 1]

        free = (field.terrain.sea.passable if actor.on_water else field.terrain.buildable & (field.ore == 0)).ravel()
        free = free & ~ground.built & ~ground.doors
        if not anywhere:
            free[land.indices((field.units + field.in_sight + field.allies).having(~catalogue.of("air")).pos)] = False
        cells = land.indices(corners[:, None] + cells_of(actor.footprint, "xX=+"))
        fits = free[cells].all(axis=1) & ~self.shunned(land.indices(corners))
        if roomy:
            lanes = ndimage.maximum_filter(self._grid(ground.solid), 3).ravel()
            fits &= ~lanes[land.indices(corners[:, None] + cells_of(actor.footprint, "xX"))].any(axis=1)
        if not anywhere:
            givers = field.buildings[["buildable_area" in catalogue.types[k].abilities for k in field.buildings.kind]]
            base = np.zeros(land.passable.size, bool)
            base[ground.cells(givers, "xX=+")] = True
            fits &= ndimage.maximum_filter(self._grid(base), 2 * actor.adjacent + 1).ravel()[cells].any(axis=1)
        if actor.on_water and self._post.situation.sea_zone:
            fits &= field.terrain.sea.zone[cells[:, 0]] == self._post.situation.sea_zone
        legal: Places = corners[fits]
        return legal

    def _blocks_nothing(self, kind: int, corner: complex) -> bool:
        """Whether every door, its own too, still leads to the rally point, with nobody walled in."""
        field, land = self._field, self._field.land
        actor = field.catalogue.types[kind]
        if actor.on_water:
            return True
        open_ = land.passable.ravel() & ~field.ground.solid
        before = ndimage.label(self._grid(open_))[0].ravel()
        open_[land.indices(corner + cells_of(actor.footprint, "xX"))] = False
        after = ndimage.label(self._grid(open_))[0].ravel()
        own = land.indices(np.array([corner + complex(*door) for door in actor.doors], complex))
        own = own[[actor.footprint[y][x] not in "xX" for x, y in actor.doors]] if len(own) else own
        around = land.indices(corner + cells_of(actor.footprint, "xX=+"))
        area = np.bincount(before[around]).argmax()
        parts = np.bincount(after[(before == area) & open_], minlength=1)
        stranded = (before == area) & open_ & (after != parts.argmax())
        return bool(
            stranded.sum() < 6
            and not (stranded & field.ground.doors).any()
            and (after[own] == parts.argmax()).all()
            and parts.max() > 40
        )

    def _scores(self, kind: int, corners: Places) -> Floats:
        field, situation, catalogue = self._field, self._post.situation, self._field.catalogue
        places, role = corners - _HALF + catalogue.offset[kind], catalogue.role[kind]
        from_home = np.abs(places - situation.home)
        if role == "refinery":
            return self._yields(kind, corners) - 0.001 * from_home
        if role == "tower":
            return -np.abs(places - self._gate()) + 0.3 * self._apart(places, "tower", 4)
        if role == "anti_air_tower":
            covered = gaps(places, field.buildings.pos) < 7
            return self._apart(places, "anti_air_tower", 8) + 0.5 * covered.sum(axis=1)
        if role == "shipyard":
            return np.minimum(field.terrain.sea.clearance[field.land.indices(places)], 4) - 0.1 * from_home
        ore = field.land.places(np.flatnonzero(field.ore))
        scores: Floats = 1.5 * np.minimum(
            gaps(places, ore[np.abs(ore - situation.home) < 25]).min(axis=1, initial=5), 5
        )
        if role in ("power", "barracks", "factory") and (stake := self._out_of_reach()) is not None:
            return scores / 3 - np.abs(np.abs(places - stake) - 4.5)
        if role in ("barracks", "factory"):
            return scores - 0.5 * np.abs(places - situation.rally)
        return scores - from_home + 0.4 * np.abs(places - situation.rally)

    def _apart(self, places: Places, role: str, enough: float) -> Floats:
        others = self._field.buildings.having(self._field.catalogue.of(role))
        return np.minimum(gaps(places, others.pos).min(axis=1, initial=enough), enough)

    def _yields(self, kind: int, corners: Places) -> Floats:
        """By the length of a harvester's trip, and the ore that other refineries leave."""
        field = self._field
        docks: Ints = field.land.indices(corners + complex(*field.catalogue.types[kind].doors[0]))
        refineries = field.buildings.having(field.catalogue.of("refinery"))
        yields = np.zeros(len(corners))
        for ore in field.ore_fields:
            if len(corners) and np.abs(corners - ore.centre).min() < 25:
                sharing = np.clip(
                    1.5 - ore.distance[field.land.shore()[field.land.indices(refineries.pos + 1j)]] / 12, 0, 1
                ).sum()
                plenty = min(1.0, (field.ore_left(ore) + _MINE_ORE * ore.mines) / (_RICH * (1 + sharing))) / (
                    1 + 0.04 * sharing
                )
                yields = np.maximum(yields, plenty**0.7 * _TRIP_CELLS / (_TRIP_CELLS + ore.distance[docks]))
        return yields

    def water_in_radius(self) -> Places:
        """Where a shipyard could stand within a yard's radius."""
        kind = self._field.tech.nearest("shipyard")
        if kind is not None and self._post.due("sounded", _SOUNDING_TICKS):
            self._water = self._legal(kind, roomy=False, anywhere=True)
        return self._water

    def berth_to_reach(self) -> complex | None:
        """Water for the first shipyard that lies within the yard's radius, but not yet near enough to a building."""
        field, kind = self._field, self._field.tech.nearest("shipyard")
        if (
            kind is None
            or "naval" not in self._post.situation.arms
            or field.count("shipyard")
            or len(self._legal(kind, False))
        ):
            return None
        corners = self.water_in_radius()
        return complex(corners[nearest(corners, self._post.situation.home)]) if len(corners) else None

    def _out_of_reach(self) -> complex | None:
        """A much better place for a refinery than any that our buildings now adjoin: the base grows toward it."""
        if (berth := self.berth_to_reach()) is not None:
            return berth
        kind = self._field.tech.nearest("refinery")
        if kind is None or not len(corners := self._legal(kind, roomy=True, anywhere=True)):
            return None
        yields = self._yields(kind, corners)
        if yields.max() < 1.06 * self.refinery_yield(kind):
            return None
        return complex(corners[yields.argmax()] + self._field.catalogue.offset[kind])

    def _gate(self) -> complex:
        """Where attackers are, or the least guarded place at which a way from an enemy enters the base."""
        field, situation, land = self._field, self._post.situation, self._field.land
        raiders = situation.intruders.having(field.catalogue.of("infantry", "vehicle"))
        if len(raiders):
            return middle(raiders.pos)
        core = field.buildings.having(field.catalogue.vital)
        gates = []
        for spawn in situation.enemy_spawns.tolist() or [situation.enemy]:
            way = land.places(
                np.array(land.follow(land.field(spawn, land.zone_at(situation.home))[1], situation.home, 30))
            )
            inside = np.flatnonzero(gaps(way, core.pos).min(axis=1, initial=99) < 6)
            gates.append(complex(way[inside.max(initial=0)]))
        towers = field.buildings.having(field.catalogue.of("tower"))
        return min(gates, key=lambda gate: len(towers.within(8, gate)))
