"""Places each building on the best-scoring legal spot that blocks no path."""

from itertools import compress, product

import numpy as np
from scipy import ndimage

from battlefield.arrays import Floats, Ints, Mask, Places, cell_of, clearance, gaps, middle, nearest
from battlefield.field import Battlefield
from battlefield.footprints import cells_of
from bridge.rules import Cell
from strategic.assessment.assessment import Assessment
from strategic.force_plan import ForcePlan
from strategic.trees.cause import NEVER

_SPOTS_TRIED = 12  # If this many of the best spots block a path, the rest are not tried.
_REFUSAL_TICKS = 500  # A spot that the game refused is avoided for this long.
_WATER_SEARCH_TICKS = 120  # The search for water is slow, and its answer changes only with a new yard.
_HALF = 0.5 + 0.5j  # From a cell's corner to its middle.
_EDGE_CELLS = 1.1  # Kept inside a yard's radius, as the game measures from other points than we do.
_LANE_SQUARE_CELLS = 3  # The side of the square that a building's cell keeps free of others.
_NOOK_CELLS, _OPEN_AREA_CELLS = 6, 40  # A smaller pocket may be walled off; a larger area must stay open.
_LOCAL_CELLS = 25  # Ore that is further from home, or from a refinery's site, is ignored.
_TOWER_GAP_CELLS, _GAIN_PER_GAP_CELL = 4, 0.3
"""Cells between towers beyond which more gains nothing, and each one's gain."""
_ANTI_AIR_GAP_CELLS, _ANTI_AIR_COVER_CELLS = 8, 7
"""The same for anti-air, and the cells within which it covers a building."""
_SEA_ROOM_CELLS, _COST_PER_SEA_CELL = 4, 0.1
"""Open water that a shipyard can use, and what each cell from home costs it."""
_ORE_SPREAD_CELLS, _GAIN_PER_CELL_OFF_ORE = 5, 1.5  # Ore spreads this far, so each cell of that is worth keeping clear.
_CREEP_ORE_DIVISOR, _CREEP_STOP_CELLS = 3, 4.5
"""When the base grows toward a site, ore counts this many times less, and the growth stops this far from the site."""
_RALLY_ROOM_CELLS, _COST_PER_RALLY_CELL = 7, 2.0  # Room kept round the rally point, and what each cell into it costs.
_GAIN_PER_CELL_FROM_RALLY = 0.4  # What each cell from the rally point gains a building that is no factory.
_TIE_BREAK = 0.001  # Of equal refinery sites, the nearest to home.
_SHARED_CELLS, _SHARED_REACH_FACTOR = 12, 1.5
"""A refinery gets all of a field within half of this drive, and none of one beyond 1.5 times it."""
_COST_PER_SHARER, _ORE_EXPONENT = 0.04, 0.7
"""What a site loses for each other refinery that shares its ore; and the exponent of the amount of ore."""
_CREEP_GAIN_FACTOR = 1.06  # The base grows toward a site that pays this many times the best one in reach.
_APPROACH_CELLS, _BASE_EDGE_CELLS, _GATE_CELLS = 30, 6, 8
"""How far an enemy's route is followed; how near to a building the base begins; how near a tower guards an entrance."""
_TRIP_CELLS = 14.0
"""A harvester's loading and unloading take as long as driving this far and back."""
_RICH_FIELD_CREDITS = 9000.0
"""The credits of ore that keep one refinery busy for as long as it matters."""
_MINE_CREDITS = 3000.0  # What an ore mine adds to its field while it matters.


class Placer:
    def __init__(self, field: Battlefield, assessment: Assessment, force_plan: ForcePlan) -> None:
        self._force_plan = force_plan
        self._field, self._assessment, self._searched_water = field, assessment, NEVER
        self._refused = np.full(field.land.passable.shape, -_REFUSAL_TICKS)
        self._water: Places = np.zeros(0, complex)

    def shun(self, cell: Cell) -> None:
        """Avoid this cell for a while: the game refused to build there, for a reason that we cannot see."""
        self._refused[max(0, cell[1] - 1) : cell[1] + 2, max(0, cell[0] - 1) : cell[0] + 2] = self._field.tick

    def shunned(self, cells: Ints) -> Mask:
        return self._refused.ravel()[cells] > self._field.tick - _REFUSAL_TICKS

    def spot(self, kind: int, near: complex | None = None) -> Cell | None:
        """The top left cell at which to build: the best for the building's role, or the nearest to a given place."""
        for roomy in (True, False):
            corners = self._legal(kind, roomy)
            if len(corners):
                places = corners + self._field.catalogue.offset[kind]
                unfit = self._field.under_towers(places) | self._assessment.allies.own(places)
                scores = self._scores(kind, corners) if near is None else -np.abs(corners - near)
                best = corners[np.lexsort((-scores, unfit))[:_SPOTS_TRIED]]
                if corner := next((corner for corner in best.tolist() if self._blocks_nothing(kind, corner)), None):
                    return cell_of(corner)
        return None

    def best_refinery_place(self, kind: int) -> complex | None:
        """The middle of a refinery on the best spot that is free now."""
        corners = self._legal(kind, roomy=True)
        if not len(corners):
            return None
        return complex(corners[self._yields(kind, corners).argmax()] - _HALF + self._field.catalogue.offset[kind])

    def _refinery_yield(self, kind: int) -> float:
        """From 0 to 1, how well the best spot for another refinery would pay."""
        corners = self._legal(kind, roomy=True)
        return float(self._yields(kind, corners).max(initial=0)) if self._field.ore_fields else 0.5

    def _grid(self, flat: Mask) -> Mask:
        return flat.reshape(self._field.land.passable.shape)

    def _legal(self, kind: int, roomy: bool, anywhere: bool = False) -> Places:
        """The top left cells at which the game would allow it. A roomy spot also leaves a lane on every side."""
        field, catalogue, land = self._field, self._field.catalogue, self._field.land
        actor, ground = catalogue.types[kind], field.footprints.of(field.buildings, field.enemies, field.allies)
        yards = field.buildings.having(catalogue.of("yard"))
        if not len(yards):
            return np.zeros(0, complex)
        radius = catalogue.types[yards.kind[0]].base_radius - _EDGE_CELLS
        span = np.arange(-int(radius + 1) - 2, int(radius + 1) + 2)
        corners = land.places(np.unique(land.indices((yards.pos[:, None, None] + span[:, None] + 1j * span).ravel())))
        centre = complex(len(actor.footprint[0]), len(actor.footprint)) / 2 - _HALF
        corners = corners[clearance(corners + centre, yards.pos) < radius]

        free = (field.terrain.sea.passable if actor.on_water else field.terrain.buildable & (field.ore == 0)).ravel()
        free = free & ~ground.built & ~ground.doors
        if not anywhere:
            free[land.indices((field.units + field.in_sight + field.allies).having(~catalogue.of("air")).pos)] = False
        cells = land.indices(corners[:, None] + cells_of(actor.footprint, "xX=+"))
        fits = free[cells].all(axis=1) & ~self.shunned(land.indices(corners))
        if roomy:
            lanes = ndimage.maximum_filter(self._grid(ground.solid), _LANE_SQUARE_CELLS).ravel()
            fits &= ~lanes[land.indices(corners[:, None] + cells_of(actor.footprint, "xX"))].any(axis=1)
        if not anywhere:
            givers = field.buildings[["buildable_area" in catalogue.types[k].abilities for k in field.buildings.kind]]
            base = np.zeros(land.passable.size, bool)
            base[ground.cells(givers, "xX=+")] = True
            fits &= ndimage.maximum_filter(self._grid(base), 2 * actor.adjacent + 1).ravel()[cells].any(axis=1)
        if actor.on_water and self._assessment.geography.sea_zone:
            fits &= field.terrain.sea.zone[cells[:, 0]] == self._assessment.geography.sea_zone
        legal: Places = corners[fits]
        return legal

    def _blocks_nothing(self, kind: int, corner: complex) -> bool:
        """Whether every door, including its own, would still lead to the rally point, with no unit walled in."""
        field, land = self._field, self._field.land
        actor = field.catalogue.types[kind]
        if actor.on_water:
            return True
        open_ = land.passable.ravel() & ~field.footprints.solid
        before = ndimage.label(self._grid(open_))[0].ravel()
        walls = cells_of(actor.footprint, "xX")
        open_[land.indices(corner + walls)] = False
        after = ndimage.label(self._grid(open_))[0].ravel()
        own = land.indices(corner + np.setdiff1d(np.array([complex(*door) for door in actor.doors], complex), walls))
        around = land.indices(corner + cells_of(actor.footprint, "xX=+"))
        area = np.bincount(before[around]).argmax()
        parts = np.bincount(after[(before == area) & open_], minlength=1)
        stranded = (before == area) & open_ & (after != parts.argmax())
        return bool(
            stranded.sum() < _NOOK_CELLS
            and not (stranded & field.footprints.doors).any()
            and (after[own] == parts.argmax()).all()
            and parts.max() > _OPEN_AREA_CELLS
        )

    def _scores(self, kind: int, corners: Places) -> Floats:
        field, assessment, catalogue = self._field, self._assessment, self._field.catalogue
        places, role = corners - _HALF + catalogue.offset[kind], catalogue.role[kind]
        from_home = np.abs(places - assessment.home)
        if role == "refinery":
            return self._yields(kind, corners) - _TIE_BREAK * from_home
        if role == "tower":
            return -np.abs(places - self._gate()) + _GAIN_PER_GAP_CELL * self._apart(places, "tower", _TOWER_GAP_CELLS)
        if role == "anti_air_tower":
            covered = gaps(places, field.buildings.pos) < _ANTI_AIR_COVER_CELLS
            return self._apart(places, "anti_air_tower", _ANTI_AIR_GAP_CELLS) + 0.5 * covered.sum(axis=1)
        if role == "shipyard":
            return (
                np.minimum(field.terrain.sea.clearance[field.land.indices(places)], _SEA_ROOM_CELLS)
                - _COST_PER_SEA_CELL * from_home
            )
        ore = field.land.places(np.flatnonzero(field.ore))
        scores: Floats = _GAIN_PER_CELL_OFF_ORE * clearance(
            places, ore[np.abs(ore - assessment.home) < _LOCAL_CELLS]
        ).clip(max=_ORE_SPREAD_CELLS)
        if role in ("power", "barracks", "factory") and (stake := self._out_of_reach()) is not None:
            return scores / _CREEP_ORE_DIVISOR - np.abs(np.abs(places - stake) - _CREEP_STOP_CELLS)
        scores -= _COST_PER_RALLY_CELL * (_RALLY_ROOM_CELLS - np.abs(places - assessment.rally)).clip(0)
        if role in ("barracks", "factory"):
            return scores - 0.5 * np.abs(places - assessment.rally)
        return scores - from_home + _GAIN_PER_CELL_FROM_RALLY * np.abs(places - assessment.rally)

    def _apart(self, places: Places, role: str, enough: float) -> Floats:
        others = self._field.buildings.having(self._field.catalogue.of(role))
        return clearance(places, others.pos).clip(max=enough)

    def _yields(self, kind: int, corners: Places) -> Floats:
        """How well a refinery would pay at each place, from the length of the trip and the ore that others leave."""
        field = self._field
        dock = next(iter(field.catalogue.types[kind].doors), (0, 0))
        docks: Ints = field.land.indices(corners + complex(*dock))
        refineries = field.buildings.having(field.catalogue.of("refinery"))
        yields = np.zeros(len(corners))
        allied = self._assessment.allies.own(np.array([ore.centre for ore in field.ore_fields], complex))
        for ore in compress(field.ore_fields, ~allied):
            if len(corners) and np.abs(corners - ore.centre).min() < _LOCAL_CELLS:
                drives = ore.distance[field.land.nearest_cells()[field.land.indices(refineries.pos + 1j)]]
                sharing = np.clip(_SHARED_REACH_FACTOR - drives / _SHARED_CELLS, 0, 1).sum()
                plenty = min(
                    1.0, (field.ore_left(ore) + _MINE_CREDITS * ore.mines) / (_RICH_FIELD_CREDITS * (1 + sharing))
                )
                plenty /= 1 + _COST_PER_SHARER * sharing
                yields = np.maximum(yields, plenty**_ORE_EXPONENT * _TRIP_CELLS / (_TRIP_CELLS + ore.distance[docks]))
        return yields

    def water_in_radius(self) -> Places:
        """Where a shipyard could stand within a yard's radius."""
        kind = self._field.tech.nearest("shipyard")
        if kind is not None and self._field.tick - self._searched_water >= _WATER_SEARCH_TICKS:
            self._searched_water = self._field.tick
            self._water = self._legal(kind, roomy=False, anywhere=True)
        return self._water

    def berth_to_reach(self) -> complex | None:
        """Water for the first shipyard that lies within the yard's radius, but not yet near enough to a building."""
        field, kind = self._field, self._field.tech.nearest("shipyard")
        if (
            kind is None
            or "naval" not in self._force_plan.arms
            or field.count("shipyard")
            or len(self._legal(kind, False))
        ):
            return None
        corners = self.water_in_radius()
        return complex(corners[nearest(corners, self._assessment.home)]) if len(corners) else None

    def _out_of_reach(self) -> complex | None:
        """A much better site for a refinery than any that we can build at now. The base grows toward it."""
        if (berth := self.berth_to_reach()) is not None:
            return berth
        kind = self._field.tech.nearest("refinery")
        if kind is None or not len(corners := self._legal(kind, roomy=True, anywhere=True)):
            return None
        yields = self._yields(kind, corners)
        if yields.max() < _CREEP_GAIN_FACTOR * self._refinery_yield(kind):
            return None
        return complex(corners[yields.argmax()] + self._field.catalogue.offset[kind])

    def _gate(self) -> complex:
        """Where a tower is needed: at the attackers, or else at the base's least guarded entrance."""
        field, assessment, land = self._field, self._assessment, self._field.land
        raiders = assessment.intruders.having(field.catalogue.of("infantry", "vehicle"))
        if len(raiders):
            return middle(raiders.pos)
        core = field.buildings.having(field.catalogue.vital)
        gates = []
        yards = field.buildings.having(field.catalogue.of("yard")).pos.tolist()
        for yard, spawn in product(
            yards or [assessment.home], assessment.geography.enemy_spawns.tolist() or [assessment.enemy]
        ):
            way = land.places(np.array(land.follow(land.field(spawn, land.zone_at(yard))[1], yard, _APPROACH_CELLS)))
            inside = np.flatnonzero(clearance(way, core.pos) < _BASE_EDGE_CELLS)
            gates.append(complex(way[inside.max(initial=0)]))
        towers = field.buildings.having(field.catalogue.of("tower"))
        return min(gates, key=lambda gate: len(towers.within(_GATE_CELLS, gate)))
