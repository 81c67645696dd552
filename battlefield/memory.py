"""What is remembered under fog, and the record of who killed what."""

import base64
from collections import deque
from typing import NamedTuple

import numpy as np

from battlefield.actors import NOBODY, SEEN, Actors
from battlefield.arrays import Mask, Places, centre_of, gaps
from battlefield.catalogue import Catalogue
from battlefield.terrain import Surface
from bridge.messages import Accounts

_UNIT_MEMORY_TICKS = 900
"""Ticks for which a unit is assumed to be where it was last seen."""
_CRATE_MEMORY_TICKS = 2000  # About half the life of a stock crate.
_AROUND = np.array([0, 1, -1, 1j, -1j])
_KEPT_CASUALTIES = 2000  # More than die between two of the staff's reviews.
_INSCRIBED_SQUARE_SHARE = 0.7  # Half the side of the square within a circle of radius 1.
_SILENT_TICKS = 48  # A cloaked tower that does not fire for this long, at a target well in range, is not there.
_STRAY_CELLS = 2  # A killer may have been this much nearer when it fired.


class Casualty(NamedTuple):
    tick: int
    ours: bool
    kind: int
    place: complex
    killer: int
    """The kind most likely to have done it; -1 if none was in sight."""


def unpack(bitmap: str, cells: int) -> Mask:
    return np.unpackbits(np.frombuffer(base64.b64decode(bitmap), np.uint8), count=cells).view(bool)


class Memory:
    def __init__(self, catalogue: Catalogue, surface: Surface, explored: str) -> None:
        self._catalogue = catalogue
        self._surface = surface
        self.visible: Mask = np.zeros(surface.passable.size, bool)
        self.last_seen = np.full(surface.passable.size, -1, np.int32)
        """By flat index, the tick at which a cell was last in sight; -1 if never."""
        # Where the lobby shows the whole map, that does not tell where we have been.
        if explored and not (shown := unpack(explored, len(self.visible)))[surface.passable.ravel()].all():
            self.last_seen[shown] = 0
        self.enemies = NOBODY
        """Those in sight first, then the rest as last seen."""
        self.casualties: deque[Casualty] = deque(maxlen=_KEPT_CASUALTIES)
        self.enemy_dead: dict[int, int] = {}
        """By id, the kind of each enemy that seemed to die, and has not been seen since."""
        self._provoked: dict[int, int] = {}
        """By id of a cloaked tower, the tick since which it has had one of ours in range."""
        self.crates: Places = np.zeros(0, complex)
        self._crates: dict[complex, int] = {}
        self._credits_lost = {True: 0, False: 0}
        """The credits of all casualties, by whether they were ours."""
        self.destroyed_by, self.lost_of = np.zeros((2, len(catalogue.cost)))
        """By kind of ours, the credits of enemies that it seems to have destroyed, and the credits of it lost."""

    def look(self, tick: int, bitmap: str, ours: tuple[Actors, ...]) -> None:
        self.visible = unpack(bitmap, len(self.visible)) if bitmap else self._sight_of(ours)
        np.putmask(self.last_seen, self.visible, tick)

    def _sight_of(self, ours: tuple[Actors, ...]) -> Mask:
        """For a game that does not say what is in sight: the square that each actor surely sees."""
        seen = np.zeros(self._surface.passable.shape, bool)
        for actors in ours:
            for place, sight in zip(actors.pos.tolist(), self._catalogue.sight[actors.kind].tolist(), strict=True):
                x, y, half = int(place.real), int(place.imag), int(sight * _INSCRIBED_SQUARE_SHARE)
                seen[max(0, y - half) : y + half + 1, max(0, x - half) : x + half + 1] = True
        return seen.ravel()

    def update(self, tick: int, previous_tick: int, in_sight: Actors, ours: Actors, destroyed: int) -> None:
        """Forget enemies whose last place is seen to be empty, and units that have not been seen for a long time.

        `destroyed` is the credits that the game says we have destroyed since `previous_tick`.
        """
        for returned in self.enemy_dead.keys() & in_sight.ids:
            del self.enemy_dead[returned]
        if not len(old := self.enemies.without(in_sight)):
            self.enemies = in_sight
            return
        fixed, seen = self._catalogue.fixed[old.kind], old.column(SEEN)
        strayed = np.minimum(self._catalogue.speed[old.kind] * (tick - seen), 1.0)
        sight = self.visible[self._surface.indices(old.pos[:, None] + strayed[:, None] * _AROUND)]
        gone = np.where(fixed, sight[:, 0], sight.all(axis=1))
        gone &= ~self._cloaked(tick, old, ours, (seen == previous_tick) & (self._catalogue.cost[old.kind] <= destroyed))
        if gone.any():
            hurt = old.hp < self._catalogue.hp[old.kind]
            frail = self._catalogue.of("infantry")[old.kind]
            dead = old[gone & (fixed | ((seen == previous_tick) & (hurt | frail)))]
            self.enemy_dead.update(zip(dead.ids, dead.kind.tolist(), strict=True))
            self.record(tick, dead, ours, is_ours=False)
        self.enemies = in_sight + old[~gone & (fixed | (tick - seen < _UNIT_MEMORY_TICKS))]

    def _cloaked(self, tick: int, unseen: Actors, ours: Actors, just_destroyed: Mask) -> Mask:
        """Which of these are towers that hide between shots, and so may be there although their place looks empty."""
        catalogue = self._catalogue
        cloaked: Mask = (catalogue.cloaks & catalogue.fixed & catalogue.armed)[unseen.kind] & ~just_destroyed
        if not cloaked.any():
            self._provoked = {}
            return cloaked
        towers = unseen[cloaked]
        in_range = (gaps(towers.pos, ours.pos) < catalogue.reach[towers.kind][:, ours.kind] - 1).any(axis=1)
        self._provoked = {tower: self._provoked.get(tower, tick) for tower in towers.id[in_range].tolist()}
        cloaked[cloaked] = [tick - self._provoked.get(tower, tick) < _SILENT_TICKS for tower in towers.ids]
        return cloaked

    def note_crates(self, tick: int, in_sight: list[tuple[int, int]]) -> None:
        if in_sight or self._crates:
            unseen = (one for one in self._crates.items() if not self.visible[self._surface.index(one[0])])
            self._crates = {place: seen for place, seen in unseen if tick - seen < _CRATE_MEMORY_TICKS}
            self._crates |= {centre_of(x, y): tick for x, y in in_sight}
            self.crates = np.array([*self._crates], complex)

    def record(self, tick: int, dead: Actors, suspects: Actors, *, is_ours: bool) -> None:
        for kind, place in zip(dead.kind.tolist(), dead.pos.tolist(), strict=True):
            reach = self._catalogue.reach[suspects.kind, kind] + _STRAY_CELLS
            likelihood = self._catalogue.dps[suspects.kind, kind] * (np.abs(suspects.pos - place) <= reach)
            killer = int(np.bincount(suspects.kind, likelihood).argmax()) if likelihood.any() else -1
            self.casualties.append(Casualty(tick, is_ours, kind, place, killer))
            self._credits_lost[is_ours] += int(self._catalogue.cost[kind])
            if is_ours:
                self.lost_of[kind] += self._catalogue.cost[kind]
            elif killer >= 0:
                self.destroyed_by[killer] += self._catalogue.cost[kind]

    def score(self, player: Accounts) -> tuple[int, int]:
        """Credits destroyed and lost: by the game's count, or by ours if it keeps none."""
        if player.kills_cost is None or player.deaths_cost is None:
            return self._credits_lost[False], self._credits_lost[True]
        return player.kills_cost, player.deaths_cost
