"""The kinds of squad. Each module registers its own."""

from strategic.missions import (
    air,
    army,
    capture,
    defence,
    landing,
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
    "MISSIONS", "Mission", "air", "army", "capture", "defence", "landing", "navy", "neighbour", "raid", "register",
    "scout", "specialists", "support", "transport",
]  # fmt: skip
