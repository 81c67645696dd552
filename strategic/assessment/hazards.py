"""Areas to avoid: those that an order forbids, the targets of our own nuke or airstrike, and mines."""

from collections import Counter
from itertools import takewhile

import numpy as np
from scipy import ndimage

from battlefield.arrays import Floats, Ints, Mask, Places, clearance, middle, nearest, square
from battlefield.field import Battlefield
from battlefield.terrain import Surface
from strategic.trees.cause import NEVER

_CLEARANCE_CELLS, _TRESPASS_DETOUR_CELLS = 3, 200
"""Cells kept from what is off limits, and the cells of detour that one inside it is worth."""
_MINED_CELLS, _MINES_AHEAD_CELLS = 1.5, 20
"""Cells from a mine that count as mined; from which a squad begins to mind it."""
_MINEFIELD_CELLS, _MINE_TICKS = 2, 6000  # Cells round a blast, and ticks after it, in which more mines are expected.
_NO_SHOOTER_CELLS = 18  # Cells from which no gun, and nobody to spot for one, could have done it.
_NEARLY_READY_TICKS = 100  # A timer with fewer ticks left counts as ready.
_AFTERMATH_TICKS = 30  # A blast goes on spreading for about so long.


class Hazards:
    def __init__(self, field: Battlefield) -> None:
        self._field = field
        self.off_limits: Mask | None = None
        """By flat index, the cells that nobody may enter or shoot into, if there are any."""
        self._forbidden: list[Mask] = []
        self._blasts: dict[tuple[complex, float], int] = {}
        """By the centre and the radius of a blast, the tick until which we keep clear of it."""
        self._blast_area: Mask = np.zeros(field.land.passable.size, bool)
        self._exits: dict[Surface, tuple[Floats, Ints]] = {}
        self._mines: Places = np.zeros(0, complex)
        self._suspected: dict[complex, int] = {}
        self._looked = 0
        self._countdown = np.inf
        self.their_launch = NEVER
        """The tick at which an enemy last fired a nuke."""
        self._ways: dict[tuple[int, int, int], Ints] = {}

    def renew(self, forbidden: list[Mask]) -> None:
        field = self._field
        self._forbidden = forbidden = [area for area in forbidden if area.any()]
        self._blasts = {blast: until for blast, until in self._blasts.items() if until > field.tick}
        self._note_blasts()
        known = (field.friends + field.enemies).having(field.catalogue.of("mine")).pos
        self._mines = np.concatenate([known, *(square(place, _MINEFIELD_CELLS) for place in self._suspected)])
        self.off_limits, self._ways, self._exits = None, {}, {}
        if forbidden:
            self.off_limits = self._cells_from(np.any(forbidden, axis=0)) <= _CLEARANCE_CELLS
        self._blast_area = np.zeros_like(self._blast_area)
        for centre, cells in self._blasts:
            self._blast_area |= np.abs(field.land.places(np.arange(len(self._blast_area))) - centre) <= cells
            self.off_limits = self._blast_area if self.off_limits is None else self.off_limits | self._blast_area

    def _note_blasts(self) -> None:
        """Suspect mines where several of our units died at once with no enemy near."""
        field, since, self._looked = self._field, self._looked, self._field.tick
        self._suspected = {place: tick for place, tick in self._suspected.items() if field.tick - tick < _MINE_TICKS}
        fresh = takewhile(lambda dead: dead.tick > since, reversed(field.memory.casualties))
        unexplained = [dead for dead in fresh if dead.ours and dead.killer < 0]
        for tick, toll in Counter(dead.tick for dead in unexplained).items():
            place = middle(np.array([dead.place for dead in unexplained if dead.tick == tick]))
            if toll > 1 and not len(field.enemies.within(_NO_SHOOTER_CELLS, place)):
                self._suspected[place] = tick

    def watch_their_silos(self) -> None:
        """A timer that starts again has launched its nuke. Where it will fall is not shown."""
        field, before = self._field, self._countdown
        self._countdown = field.ticks_to_their_nuke
        if before < _NEARLY_READY_TICKS < self._countdown < np.inf:
            self.their_launch = field.tick

    def expect_a_blast(self, place: complex, cells: float, ticks: int) -> None:
        """Put the cells round a place off limits until a blast that is so many ticks away is over."""
        known = (place, cells) in self._blasts
        self._blasts[place, cells] = self._field.tick + ticks + _AFTERMATH_TICKS
        if not known:
            self.renew(self._forbidden)

    def in_blast(self, places: Places) -> Mask:
        return self._blast_area[self._field.land.indices(places)]

    def exits(self, surface: Surface) -> tuple[Floats, Ints]:
        """By flat index, the distance to safety from our own blasts, and the next cell on the way."""
        if surface not in self._exits:
            safe = np.flatnonzero((self._cells_from(self._blast_area) > _CLEARANCE_CELLS) & (surface.zone > 0))
            nowhere = np.full(len(surface.zone), np.inf), np.full(len(surface.zone), -1)
            self._exits[surface] = surface.spread_from(safe) if len(safe) else nowhere
        return self._exits[surface]

    @property
    def blast_expected(self) -> bool:
        return bool(self._blasts)

    def bear_on(self, place: complex) -> bool:
        """Whether a squad at this place has hazards to route round."""
        return self.off_limits is not None or bool((np.abs(self._mines - place) < _MINES_AHEAD_CELLS).any())

    def open_to_us(self, places: Places) -> Mask:
        if self.off_limits is None:
            return np.ones(len(places), bool)
        return ~self.off_limits[self._field.land.indices(places)]

    def nearest_open(self, surface: Surface, zone: int, place: complex) -> complex:
        """The nearest cell of a zone that is clear of what is off limits, if any is."""
        if self.off_limits is not None:
            clear = surface.places(
                np.flatnonzero((surface.zone == zone) & (self._cells_from(self.off_limits) > _CLEARANCE_CELLS))
            )
            place = complex(clear[nearest(clear, place)]) if len(clear) else place
        return surface.snap(place, zone)

    def near_mines(self, places: Places) -> Mask:
        return clearance(places, self._mines) < _MINED_CELLS + _CLEARANCE_CELLS

    def step_outside(self, surface: Surface, start: complex, goal: complex, steps: int, margin: float) -> complex:
        """So many steps along a way that keeps a margin from every hazard, or up to the edge of what is off limits."""
        source = int(surface.nearest_cells(surface.zone_at(start))[surface.index(goal)])
        barred = np.zeros(surface.passable.size, bool) if self.off_limits is None else self.off_limits
        if (key := (id(surface), source, cells := max(_CLEARANCE_CELLS, round(margin)))) not in self._ways:
            avoided = barred.copy()
            if len(self._mines) and surface is self._field.land:
                avoided[surface.indices(self._mines)] = True
                avoided |= self._cells_from(avoided & ~barred) <= _MINED_CELLS
            toll = (
                1
                + _TRESPASS_DETOUR_CELLS * avoided
                + _CLEARANCE_CELLS * (self._cells_from(avoided) < cells) * avoided.any()
            )
            self._ways[key] = surface.spread_from(np.array([source]), toll)[1]
        way = np.array(surface.follow(self._ways[key], start, steps))
        entering = np.flatnonzero(np.diff(barred[way].astype(int)) > 0)
        return surface.place(way[max(0, entering[0] - _CLEARANCE_CELLS)] if len(entering) else way[-1])

    def _cells_from(self, area: Mask) -> Floats:
        return np.ravel(ndimage.distance_transform_edt(~area.reshape(self._field.land.passable.shape)))
