"""A table of actors, one row each."""

from collections.abc import Mapping, Sequence

import numpy as np

from battlefield.arrays import Ints, Mask, Places
from battlefield.catalogue import Catalogue
from bridge.messages import SUBCELLS, Actor, Foreign, Unit
from bridge.tables import Columns, layout

COLUMNS = ("id", "kind", "px", "py", "hp", "seen", "owner", "activity", "target", "reload", "ammo", "cargo", "hurt")
ID, KIND, PX, PY, HP, SEEN, OWNER, ACTIVITY, TARGET, RELOAD, AMMO, CARGO, HURT = range(len(COLUMNS))
"""SEEN and HURT are the ticks at which it was last seen, and last lost health."""

ACTIVITIES = ("idle", "other", "move", "attack_move", "attack", "harvest", "resupply", "enter")
IDLE, OTHER, MOVE, ATTACK_MOVE, ATTACK, HARVEST, RESUPPLY, ENTER = range(len(ACTIVITIES))
_ACTIVITY = {name: code for code, name in enumerate(ACTIVITIES)}
_NO_ROWS = np.zeros(0, np.int64)


class Actors:
    """A row of `table` for each actor, with the columns in `COLUMNS`. `pos` holds the actors' centres."""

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
        index = np.asarray(rows) if len(rows) else _NO_ROWS
        if index.dtype == bool:
            index = index.nonzero()[0]
        return Actors(self.table.take(index, axis=0), self.pos.take(index))

    def __add__(self, other: "Actors") -> "Actors":
        return Actors(np.concatenate((self.table, other.table)), np.concatenate((self.pos, other.pos)))

    def column(self, index: int) -> Ints:
        return self.table[:, index]

    def having(self, by_kind: Mask) -> "Actors":
        return self[by_kind[self.kind]]

    def rows_of(self, ids: Ints) -> Ints:
        """The row of each id. An id that is missing gets an arbitrary row. The table must not be empty."""
        if self.id.tobytes() == ids.tobytes():
            return np.arange(len(ids))
        order = self.id.argsort(kind="stable")
        return order.take(self.id[order].searchsorted(ids), mode="clip")

    def without(self, others: "Actors") -> "Actors":
        if self.id.tobytes() == others.id.tobytes():
            return NOBODY
        return self[others.id[others.rows_of(self.id)] != self.id] if len(others) else self

    def within(self, cells: float, of: complex) -> "Actors":
        return self[np.abs(self.pos - of) <= cells]

    @property
    def ids(self) -> list[int]:
        ids: list[int] = self.id.tolist()
        return ids


NOBODY = Actors(np.zeros((0, len(COLUMNS)), np.int64))


_WIRE = {name: column for column, name in enumerate(layout(Unit)[0])}
_WIRE_OWNER = layout(Foreign)[0].index("owner")
_WIRE_CELL = slice(_WIRE["x"], _WIRE["y"] + 1)
_COPIED_FOR_ALL = np.array([(ID, PX, PY, HP), [_WIRE[name] for name in ("id", "px", "py", "hp")]])
_COPIED_FOR_UNITS = np.array(
    [(TARGET, RELOAD, AMMO, CARGO), [_WIRE[name] for name in ("target", "reload", "ammo", "cargo_count")]]
)
"""Two rows each: columns of our table, and the columns of the wire's table that they are copied from."""
_UNKNOWN = -1


class ActorReader:
    """Turns the lists of a state into tables. Types that the catalogue lacks, wrecks and markers are left out."""

    def __init__(self, catalogue: Catalogue) -> None:
        unwanted = catalogue.of("wreck")
        self._kinds = {name: kind for name, kind in catalogue.kind.items() if not unwanted[kind]}
        self._offsets = (np.column_stack((catalogue.offset.real, catalogue.offset.imag)) * SUBCELLS).astype(np.int64)

    def units(self, units: Sequence[Unit], tick: int) -> tuple[Actors, set[int]]:
        """Our units, and the ids of their passengers."""
        if not units:
            return NOBODY, set()
        wire = Columns.of(units, Unit)
        table = self._table(wire, tick)
        table[:, _COPIED_FOR_UNITS[0]] = wire.rows[:, _COPIED_FOR_UNITS[1]]
        activity = _coded(wire, _WIRE["activity"], _ACTIVITY)
        table[:, ACTIVITY] = np.where(
            activity == _UNKNOWN, np.where(wire.rows[:, _WIRE["idle"]], IDLE, OTHER), activity
        )
        return _kept(table, table[:, KIND] != _UNKNOWN), {passenger for _, passenger in wire.passengers}

    def others(self, actors: Sequence[Actor], tick: int, owners: Mapping[str, int] | None = None) -> Actors:
        """`owners` is for `Foreign` actors."""
        if not actors:
            return NOBODY
        wire = Columns.of(actors, Foreign if owners else Actor)
        table = self._table(wire, tick)
        if owners:
            table[:, OWNER] = _coded(wire, _WIRE_OWNER, owners)
        return _kept(table, (table[:, KIND] != _UNKNOWN) & (wire.rows[:, _WIRE["max_hp"]] != 0))

    def _table(self, wire: Columns, tick: int) -> Ints:
        table = np.empty((len(wire.rows), len(COLUMNS)), np.int64)
        table[:] = (0, 0, 0, 0, 0, tick, 0, OTHER, 0, 0, -1, 0, 0)
        table[:, _COPIED_FOR_ALL[0]] = wire.rows[:, _COPIED_FOR_ALL[1]]
        table[:, KIND] = kinds = _coded(wire, _WIRE["type"], self._kinds)
        if (cell_only := table[:, PX, None] < 0).any():
            np.copyto(
                table[:, PX : PY + 1], wire.rows[:, _WIRE_CELL] * SUBCELLS + self._offsets[kinds], where=cell_only
            )
        return table


def _kept(table: Ints, rows: Mask) -> Actors:
    return Actors(table.compress(rows, axis=0))


def _coded(wire: Columns, column: int, codes: Mapping[str, int]) -> Ints:
    return np.array([codes.get(word, _UNKNOWN) for word in wire.words])[wire.rows[:, column]]
