"""One frames record, unpacked, and the moments in it."""

from collections.abc import Sized
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from battlefield.actors import COLUMNS, KIND, SEEN, Actors
from battlefield.arrays import Mask
from stavka.recording.container import CorruptRecord
from stavka.recording.schema import (
    FRAMES_TYPE,
    SIDES,
    CauseNote,
    FightNote,
    Frame,
    Header,
    OrderStateNote,
    SquadState,
    Table,
    TreeReading,
    decoded,
)


@dataclass(frozen=True)
class Moment:
    """What the commander knew at a tick, and what it did about it. Grids are by flat index."""

    tick: int
    actors: dict[str, Actors]
    """The actors, keyed by `SIDES`. The enemies include those remembered under fog."""
    visible: Mask
    explored: Mask
    ore: NDArray[np.uint16]
    squads: list[SquadState]
    orders: list[Table]
    readings: dict[int, TreeReading]
    outlook: Table
    """The latest strategic assessment, with the `tick` at which it was sampled."""
    fights: list[FightNote]
    dockets: list[OrderStateNote]


@dataclass(frozen=True)
class SentCommand:
    """A command that was sent."""

    tick: int
    order: Table
    causes: list[CauseNote]
    """One cause for each of its `actor_ids`, or one for all. None in a recording of 0.1.0."""

    @property
    def actors(self) -> list[int]:
        ids = self.order.get("actor_ids")
        return [one for one in (ids if isinstance(ids, list) else [self.order.get("actor_id")]) if isinstance(one, int)]

    @property
    def target(self) -> int | None:
        """The id of the actor that it is aimed at."""
        named = (self.order.get(key) for key in ("target_id", "transport_id", "repair_building_id"))
        return next((one for one in named if isinstance(one, int)), None)

    @property
    def tile(self) -> tuple[int, int] | None:
        x, y = self.order.get("x"), self.order.get("y")
        return (x, y) if isinstance(x, int) and isinstance(y, int) else None

    def cause_for(self, actor: int) -> CauseNote | None:
        return self.causes[min(self.actors.index(actor), len(self.causes) - 1)] if self.causes else None


def _causes_fit(frame: Frame) -> bool:
    because, causes = frame.get("because"), len(frame.get("causes", ()))
    if because and (len(because) != len(frame["orders"]) or any(n >= causes for numbers in because for n in numbers)):
        return False
    for fight in frame.get("fights", ()):
        by_unit: list[Sized] = [
            fight["units"],
            fight["acts"],
            fight["targets"],
            fight["x"],
            fight["y"],
            fight.get("taken", fight["units"]),
            *fight["manoeuvres"].values(),
        ]
        picks: list[list[Sized]] = [
            [one["units"], one["terms"], one["scores"]]
            for one in (fight.get("target_scores"), fight.get("tile_scores"))
            if one
        ]
        if "tile_scores" in fight:
            picks[-1].append(fight.get("own_tiles", []))
        if any(len({len(column) for column in columns}) > 1 for columns in (by_unit, *picks)):
            return False
    return True


class Frames:
    def __init__(self, content: bytes, ticks: list[int], header: Header) -> None:
        text, _, arrays = content.partition(b"\n")
        self.ticks, self.frames = ticks, decoded(FRAMES_TYPE, text)
        self.size = len(content)
        columns, info = header["columns"], header["hello"].map
        assert info, "the reader has checked the header"
        self._width, self._cells = info.width, info.width * info.height
        self._ends = np.cumsum([0, *(rows for frame in self.frames for rows in frame["rows"])])
        rows, bitmap = int(self._ends[-1]), (self._cells + 7) // 8
        tables_at = 2 * self._cells + (1 + len(ticks)) * bitmap
        if len(self.frames) != len(ticks) or len(arrays) != tables_at + 4 * rows * len(columns):
            raise CorruptRecord("a record's arrays are of the wrong size")
        self._ore = np.frombuffer(arrays, "<u2", self._cells)
        self._bitmaps = np.frombuffer(arrays[2 * self._cells : tables_at], np.uint8).reshape(-1, bitmap)
        stored = np.frombuffer(arrays[tables_at:], "<i4").reshape(rows, len(columns))
        self._table = np.zeros((rows, len(COLUMNS)), np.int32)
        for index, name in enumerate(COLUMNS):
            if name in columns:
                self._table[:, index] = stored[:, columns.index(name)]
        if ((self._table[:, KIND] < 0) | (self._table[:, KIND] >= len(header["kinds"]))).any():
            raise CorruptRecord("an actor is of no known kind")
        if not all(map(_causes_fit, self.frames)):
            raise CorruptRecord("its causes do not fit its orders")

    def actors(self, index: int) -> dict[str, Actors]:
        actors = {}
        for at, side in enumerate(SIDES, len(SIDES) * index):
            table = self._table[self._ends[at] : self._ends[at + 1]].astype(np.int64)
            table[:, SEEN] += self.ticks[index]
            actors[side] = Actors(table)
        return actors

    def moment(self, index: int) -> Moment:
        tick, so_far = self.ticks[index], self.frames[: index + 1]
        looked = next((at for at in reversed(range(index + 1)) if "outlook" in so_far[at]), None)
        ore = self._ore.copy()
        for frame in so_far:
            for x, y, credits in frame["ore"]:
                ore[(y * self._width + x) % self._cells] = min(max(credits, 0), 65535)
        return Moment(
            tick,
            self.actors(index),
            visible=self._mask(self._bitmaps[index + 1]),
            explored=self._mask(np.bitwise_or.reduce(self._bitmaps[: index + 2])),
            ore=ore,
            squads=so_far[-1]["squads"],
            orders=so_far[-1]["orders"],
            readings={reading["owner"]: reading for frame in so_far for reading in frame["readings"]},
            outlook={} if looked is None else so_far[looked]["outlook"] | {"tick": self.ticks[looked]},
            fights=so_far[-1].get("fights", []),
            dockets=next((frame["dockets"] for frame in reversed(so_far) if "dockets" in frame), []),
        )

    def commands(self, index: int) -> list[SentCommand]:
        frame = self.frames[index]
        because = frame.get("because") or [[] for _ in frame["orders"]]
        return [
            SentCommand(self.ticks[index], order, [frame["causes"][number] for number in numbers])
            for order, numbers in zip(frame["orders"], because, strict=True)
        ]

    def _mask(self, bitmap: NDArray[np.uint8]) -> Mask:
        return np.unpackbits(bitmap, count=self._cells).view(bool)
