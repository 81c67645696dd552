"""What the strategic layer reports upward."""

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
    """Headquarters needs an arm that the doctrine forbids."""

    arm: str
    reason: str


@dataclass(frozen=True)
class Dispatch:
    offensive: OffensiveStatus | None = None
    needs: tuple[Need, ...] = ()
