"""Actors as rows of numbers: reading an army by columns is far quicker than making an object of each soldier."""

import base64
from collections import UserList, defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from itertools import count
from operator import attrgetter
from typing import Generic, NamedTuple, Self, TypeVar

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from bridge.rules import Many, Report

A = TypeVar("A", bound=Report)


class Packed(Report):
    """A table on the wire."""

    rows: str
    """Little-endian 32-bit integers, in base 64."""
    words: Many[str]
    passengers: Many[tuple[int, int]] = Field(default_factory=list)
    """A carrier's row, and the id of one aboard."""


@cache
def layout(model: type[Report]) -> tuple[list[str], list[int]]:
    """The fields that have columns, in order; and the columns that hold the index of a word."""
    plain = {name: kind for name, field in model.model_fields.items() if (kind := field.annotation) in (int, bool, str)}
    return list(plain), [column for column, kind in enumerate(plain.values()) if kind is str]


class Columns(NamedTuple):
    rows: NDArray[np.int64]
    words: list[str]
    passengers: list[tuple[int, int]]

    @classmethod
    def unpacked(cls, packed: Packed, model: type[Report]) -> Self:
        """Decode a table. Raises `ValueError` if it is inconsistent."""
        names, worded = layout(model)
        rows = np.frombuffer(base64.b64decode(packed.rows), "<i4").reshape(-1, len(names)).astype(np.int64)
        if len(rows) and rows[:, worded].view(np.uint64).max() >= len(packed.words):
            raise ValueError("a row names a word that its table lacks")
        if not all(0 <= row < len(rows) for row, _ in packed.passengers):
            raise ValueError("a passenger is aboard a row that its table lacks")
        return cls(rows, packed.words, packed.passengers)

    @classmethod
    def of(cls, actors: Sequence[A], model: type[A]) -> "Columns":
        """Build the columns for a non-empty list of actors."""
        if isinstance(actors, LazyActors) and actors.untouched:
            return actors.columns
        names, worded = layout(model)
        index: defaultdict[str, int] = defaultdict(count().__next__)
        columns = list(zip(*map(attrgetter(*names), actors), strict=True))
        for column in worded:
            columns[column] = tuple(map(index.__getitem__, columns[column]))
        carried = enumerate(map(attrgetter("passengers"), actors) if "cargo_count" in names else ())
        aboard = [(row, one) for row, passengers in carried for one in passengers]
        return cls(np.array(columns, np.int64).T, list(index), aboard)


class LazyActors(UserList[A], Generic[A]):
    """A list of actors whose objects are created only when they are accessed."""

    columns: Columns
    _model: type[A]

    @classmethod
    def over(cls, columns: Columns, model: type[A]) -> Self:
        table = cls.__new__(cls)
        table.columns, table._model = columns, model
        return table

    @property
    def untouched(self) -> bool:
        return "data" not in vars(self)

    @cached_property
    def data(self) -> list[A]:  # type: ignore[override]
        (names, worded), (rows, words, passengers) = layout(self._model), self.columns
        actors = [dict(zip(names, row, strict=True)) for row in rows.tolist()]
        for name in (names[column] for column in worded):
            for actor in actors:
                actor[name] = words[actor[name]]
        for row, one in passengers:
            actors[row].setdefault("passengers", []).append(one)
        return list(map(self._model.model_validate, actors))

    def __len__(self) -> int:
        return len(self.columns.rows if self.untouched else self.data)

    def __iter__(self) -> Iterator[A]:
        return iter(self.data)

    def __copy__(self) -> Self:
        return type(self)(self.data)
