"""The kinds of squad. Each module registers its own."""

from strategic.missions import (
    air,
    capture,
    defence,
    escort,
    forage,
    landing,
    line,
    navy,
    neighbour,
    raid,
    scout,
    sentry,
    sortie,
    specialists,
    spotter,
    support,
    transport,
)
from strategic.missions.registry import MISSIONS, Mission, register

__all__ = [
    "MISSIONS", "Mission", "air", "capture", "defence", "escort", "forage", "landing", "line", "navy", "neighbour",
    "raid", "register", "scout", "sentry", "sortie", "specialists", "spotter", "support", "transport",
]  # fmt: skip
