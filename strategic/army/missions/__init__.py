"""The kinds of squad. Each module registers its own."""

from strategic.army.missions import (
    air,
    capture,
    chrono_strike,
    close_spawn,
    crates,
    defence,
    escort,
    ground_army,
    landing,
    navy,
    raid,
    scout,
    sentry,
    specialists,
    spotter,
    support,
    transport,
)
from strategic.army.missions.registry import MISSIONS, Mission, register

__all__ = [
    "MISSIONS", "Mission", "air", "capture", "chrono_strike", "close_spawn", "crates", "defence", "escort",
    "ground_army", "landing", "navy", "raid", "register", "scout", "sentry", "specialists", "spotter", "support",
    "transport",
]  # fmt: skip
