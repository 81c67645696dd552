"""What the strategic layer reports upward."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class OffensiveStatus:
    region: str
    taken: float
    """The share of the region's worth that we have taken."""
    wanted: float
    deadline: int
    outcome: Literal["under_way", "won", "overdue"]


@dataclass(frozen=True)
class Need:
    """A report that the strategic layer needs an arm that the doctrine forbids."""

    arm: str
    reason: str


OrderStatus = Literal["waiting", "under_way", "done", "failed", "impossible", "withdrawn"]


@dataclass(frozen=True)
class OrderReport:
    id: int
    status: OrderStatus
    reason: str = ""
    """What it waits for, what it is doing, or why it failed or cannot be done."""


@dataclass(frozen=True)
class Explanation:
    """What the strategic layer is doing and why, in plain sentences."""

    army: tuple[str, ...] = ()
    """Why the units at home are waiting or attacking."""
    squads: tuple[str, ...] = ()
    production: tuple[str, ...] = ()


@dataclass(frozen=True)
class StatusReport:
    offensive: OffensiveStatus | None = None
    needs: tuple[Need, ...] = ()
    orders: tuple[OrderReport, ...] = ()
    """One for each order of the doctrine in force."""
    explanation: Callable[[], Explanation] = Explanation
    """Computed only when the user asks a question."""
