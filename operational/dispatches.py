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
