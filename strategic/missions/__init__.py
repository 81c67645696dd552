"""The kinds of squad. Each module registers its own."""

from strategic.missions import (
    air,
    capture,
    defence,
    landing,
    line,
    navy,
    neighbour,
    raid,
    scout,
    specialists,
    support,
    transport,
)
from strategic.missions.registry import MISSIONS, Mission, register

__all__ = [
    "MISSIONS", "Mission", "air", "capture", "defence", "landing", "line", "navy", "neighbour", "raid", "register",
    "scout", "specialists", "support", "transport",
]  # fmt: skip
