"""The kinds of squad. Each module registers its own."""

from strategic.army.missions import (
    air,
    battery,
    blitz,
    capture,
    chrono_strike,
    close_spawn,
    commando,
    crates,
    defence,
    demolition,
    escort,
    ground_army,
    landing,
    mines,
    navy,
    outposts,
    raid,
    repair,
    scout,
    sentry,
    spotter,
    transport,
    watch,
)
from strategic.army.missions.registry import MISSIONS, Mission, register

__all__ = [
    "MISSIONS", "Mission", "air", "battery", "blitz", "capture", "chrono_strike", "close_spawn", "commando", "crates",
    "defence", "demolition", "escort", "ground_army", "landing", "mines", "navy", "outposts", "raid", "register",
    "repair", "scout", "sentry", "spotter", "transport", "watch",
]  # fmt: skip
