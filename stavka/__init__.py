"""Stavka plays OpenRA Red Alert through three command layers.

These names are the public API. Each is imported when it is first used.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from stavka.util.import_check import check_imports as _check_imports

_check_imports()

if TYPE_CHECKING:
    from bridge.arena import Arena as Arena
    from bridge.match import MatchSpec as MatchSpec
    from bridge.match import Placed as Placed
    from bridge.match import Scenario as Scenario
    from bridge.match import Seat as Seat
    from bridge.openra.host import OpenRA as OpenRA
    from bridge.openra.launch import launch as launch
    from groundwork.problems import InputError as InputError
    from operational.dialogue.conversation import Line as Line
    from operational.doctrine.library import load_doctrine as load_doctrine
    from operational.doctrine.model import Doctrine as Doctrine
    from operational.doctrine.orders import BuildOrder as BuildOrder
    from operational.doctrine.orders import Comparison as Comparison
    from operational.doctrine.orders import Item as Item
    from operational.doctrine.orders import LimitOrder as LimitOrder
    from operational.doctrine.orders import PostureOrder as PostureOrder
    from operational.doctrine.orders import TaskOrder as TaskOrder
    from operational.doctrine.orders import When as When
    from operational.records import ModelCall as ModelCall
    from operational.records import OrderRecord as OrderRecord
    from operational.records import Remark as Remark
    from operational.reports import OrderReport as OrderReport
    from operational.staff import Advice as Advice
    from operational.staff import Briefing as Briefing
    from operational.staff import Hindsight as Hindsight
    from operational.staff import ReplayStaff as ReplayStaff
    from operational.staff import Staff as Staff
    from stavka.after_action import AfterAction as AfterAction
    from stavka.after_action import Reviewer as Reviewer
    from stavka.after_action import review as review
    from stavka.config.model import Config as Config
    from stavka.config.model import setting as setting
    from stavka.match.options import Match as Match
    from stavka.match.results import MatchResult as MatchResult
    from stavka.match.run import play as play
    from stavka.memory import MemoryFile as MemoryFile
    from stavka.player import Player as Player
    from stavka.player import Watcher as Watcher
    from stavka.plugins.loader import load_plugin as load_plugin
    from stavka.plugins.loader import staff as staff
    from stavka.recording import Recording as Recording
    from stavka.recording import why as why
    from stavka.visualiser import Live as Live
    from tactical.fight import Fight as Fight
    from tactical.fight import Tiles as Tiles
    from tactical.registry import Act as Act
    from tactical.registry import Proposal as Proposal
    from tactical.registry import Scores as Scores
    from tactical.registry import manoeuvre as manoeuvre
    from tactical.registry import target_term as target_term
    from tactical.registry import tile_term as tile_term

_HOMES = {
    "bridge.arena": ("Arena",),
    "bridge.match": ("MatchSpec", "Placed", "Scenario", "Seat"),
    "bridge.openra.host": ("OpenRA",),
    "bridge.openra.launch": ("launch",),
    "groundwork.problems": ("InputError",),
    "operational.dialogue.conversation": ("Line",),
    "operational.reports": ("OrderReport",),
    "operational.doctrine.model": ("Doctrine",),
    "operational.doctrine.library": ("load_doctrine",),
    "operational.doctrine.orders": (
        "BuildOrder",
        "Comparison",
        "Item",
        "LimitOrder",
        "PostureOrder",
        "TaskOrder",
        "When",
    ),
    "operational.records": ("ModelCall", "OrderRecord", "Remark"),
    "operational.staff": ("Advice", "Briefing", "Hindsight", "ReplayStaff", "Staff"),
    "stavka.config.model": ("Config", "setting"),
    "stavka.after_action": ("AfterAction", "Reviewer", "review"),
    "stavka.match.options": ("Match",),
    "stavka.memory": ("MemoryFile",),
    "stavka.player": ("Player", "Watcher"),
    "stavka.plugins.loader": ("load_plugin", "staff"),
    "stavka.recording": ("Recording", "why"),
    "stavka.match.run": ("play",),
    "stavka.match.results": ("MatchResult",),
    "stavka.visualiser": ("Live",),
    "tactical.fight": ("Fight", "Tiles"),
    "tactical.registry": ("Act", "Proposal", "Scores", "manoeuvre", "target_term", "tile_term"),
}

if not TYPE_CHECKING:
    __all__ = sorted(name for names in _HOMES.values() for name in names)

    def __getattr__(name: str) -> Any:
        for home, names in _HOMES.items():
            if name in names:
                _check_imports()  # The path may have changed since.
                found = globals()[name] = getattr(import_module(home), name)
                return found
        raise AttributeError(f"module 'stavka' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__
