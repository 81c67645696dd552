"""A table of actors, one row each."""

from collections.abc import Mapping, Sequence

import numpy as np

from battlefield.arrays import Ints, Mask, Places
from battlefield.catalogue import Catalogue
from bridge.messages import SUBCELLS, Actor, Foreign, Unit

COLUMNS = ("id", "kind", "px", "py", "hp", "seen", "owner", "activity", "target", "reload", "ammo", "cargo", "hurt")
ID, KIND, PX, PY, HP, SEEN, OWNER, ACTIVITY, TARGET, RELOAD, AMMO, CARGO, HURT = range(len(COLUMNS))
"""SEEN and HURT are the ticks at which it was last seen, and last lost health."""

ACTIVITIES = ("idle", "other", "move", "attack_move", "attack", "harvest", "resupply", "enter")
IDLE, OTHER, MOVE, ATTACK_MOVE, ATTACK, HARVEST, RESUPPLY, ENTER = range(len(ACTIVITIES))
_ACTIVITY = {name: code for code, name in enumerate(ACTIVITIES)}


class Actors:
    """`table` is all that there is to it, with `COLUMNS` across. Positions are of centres."""

    __slots__ = ("hp", "id", "kind", "pos", "table")

    def __init__(self, table: Ints, pos: Places | None = None) -> None:
        self.table = table
        self.id: Ints = table[:, ID]
        self.kind: Ints = table[:, KIND]
        self.hp: Ints = table[:, HP]
        self.pos: Places = (table[:, PX : PY + 1] / SUBCELLS).view(complex)[:, 0] if pos is None else pos

    def __len__(self) -> int:
        return len(self.table)

    def __getitem__(self, rows: Mask | Ints | list[int]) -> "Actors":
        return Actors(self.table[rows], self.pos[rows])

    def __add__(self, other: "Actors") -> "Actors":
        return Actors(np.concatenate((self.table, other.table)), np.concatenate((self.pos, other.pos)))

    def column(self, index: int) -> Ints:
        return self.table[:, index]

    def having(self, by_kind: Mask) -> "Actors":
        return self[by_kind[self.kind]]

    def within(self, cells: float, of: complex) -> "Actors":
        return self[np.abs(self.pos - of) <= cells]

    @property
    def ids(self) -> list[int]:
        ids: list[int] = self.id.tolist()
        return ids


NOBODY = Actors(np.zeros((0, len(COLUMNS)), np.int64))


class Reader:
    """Turns the lists of a state into tables. Types that the catalogue lacks, wrecks and markers are left out."""

    def __init__(self, catalogue: Catalogue) -> None:
        unwanted = catalogue.of("wreck")
        self._kinds: Mapping[str, tuple[int, int, int]] = {
            name: (kind, int(catalogue.offset[kind].real * SUBCELLS), int(catalogue.offset[kind].imag * SUBCELLS))
            for name, kind in catalogue.kind.items()
            if not unwanted[kind]
        }

    def units(self, units: Sequence[Unit], tick: int) -> Actors:
        flat: list[int] = []
        for unit in units:
            if known := self._kinds.get(unit.type):
                x, y = (unit.px, unit.py) if unit.px >= 0 else self._centre(unit, known)
                activity = _ACTIVITY.get(unit.activity, IDLE if unit.idle else OTHER)
                flat += (unit.id, known[0], x, y, unit.hp, tick, 0)
                flat += (activity, unit.target, unit.reload, unit.ammo, unit.cargo_count, 0)
        return self._table(flat)

    def others(self, actors: Sequence[Actor], tick: int, owners: Mapping[str, int] | None = None) -> Actors:
        flat: list[int] = []
        for actor in actors:
            if actor.max_hp and (known := self._kinds.get(actor.type)):
                x, y = (actor.px, actor.py) if actor.px >= 0 else self._centre(actor, known)
                owner = owners.get(actor.owner, -1) if owners and isinstance(actor, Foreign) else 0
                flat += (actor.id, known[0], x, y, actor.hp, tick, owner, OTHER, 0, 0, -1, 0, 0)
        return self._table(flat)

    @staticmethod
    def _centre(actor: Actor, known: tuple[int, int, int]) -> tuple[int, int]:
        return actor.x * SUBCELLS + known[1], actor.y * SUBCELLS + known[2]

    @staticmethod
    def _table(flat: list[int]) -> Actors:
        return Actors(np.array(flat, np.int64).reshape(-1, len(COLUMNS))) if flat else NOBODY
