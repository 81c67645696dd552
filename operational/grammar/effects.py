"""What a clause asks for."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from operational.names import overlap
from operational.orders import BuildOrder, StandingOrder


@dataclass
class Give:
    """A new order, as its fields."""

    fields: dict[str, Any]


@dataclass(frozen=True)
class Lean:
    """One of the ideas of `seeds/personalities.toml`."""

    idea: str
    wanted: bool = True
    aside: bool = False
    """It only backs an order, and so is left out where that order has to wait."""


@dataclass(frozen=True)
class Withdraw:
    matches: Callable[[StandingOrder], bool]
    otherwise: tuple[Give | Lean, ...] = ()
    """What to do if no order matches."""
    aside: bool = False
    """Whether it goes unremarked that none did."""
    needed: bool = False
    """Whether, if none did, the clause asked for what no order can say."""
    parts: tuple[str, ...] = ()
    """The names or places that it is about. An order that has others keeps those."""


@dataclass(frozen=True)
class Permit:
    """Lifts the limits that hold these back."""

    names: tuple[str, ...]
    aside: bool = False
    """Whether it goes unremarked that none did."""


@dataclass(frozen=True)
class Amend:
    """Changes the latest order that has such a part."""

    count: int | None = None
    share: float = 0
    tick: float | None = None
    odds: float = 0
    place: str = ""
    avenue: str = ""
    names: tuple[str, ...] = ()
    added: bool = False
    times: bool = False
    """Whether the count or the tick is to be added to the old one, or the count to multiply it."""
    order: int | None = None
    """The id of the order to change, where the line names one."""
    again: bool = False
    """Whether the old order stands, and the changed one is given as well."""
    otherwise: Sequence["Effect"] = ()
    """What the words mean by themselves. They do, unless the latest order is of the kind `of`."""
    of: str = "limit"
    """A kind of order, or `errand` for a task that sends units to a place."""


@dataclass(frozen=True)
class Undo:
    everything: bool = False


Effect = Give | Lean | Withdraw | Permit | Amend | Undo


def limit(names: tuple[str, ...], **bounds: float) -> Give:
    return Give({"kind": "limit", "of": names, **bounds})


def build(name: str, count: int) -> Give:
    return Give({"kind": "build", "items": [{"of": name, "count": count}]})


def posture(**fields: Any) -> Give:
    return Give({"kind": "posture", **fields})


def task(do: str, **fields: Any) -> Give:
    return Give({"kind": "task", "do": do, **fields})


def doing(*deeds: str) -> Callable[[StandingOrder], bool]:
    """Matches tasks by what they do, and postures by their stance."""
    return lambda order: getattr(order, "do", getattr(order, "stance", "")) in deeds


def about(names: tuple[str, ...]) -> Withdraw:
    """Withdraws what is ordered of these."""

    def matches(order: StandingOrder) -> bool:
        if isinstance(order, BuildOrder):
            return any(overlap([item.of], names) for item in order.items)
        return any(overlap(getattr(order, key, ()), names) for key in ("of", "who", "first"))

    return Withdraw(matches, parts=names)
