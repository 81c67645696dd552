"""A mission is a kind of squad: when it exists, how it bids for units, and its tree."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from py_trees.behaviour import Behaviour

from strategic.army.roster import Claim
from strategic.army.squad import Army
from strategic.policy import Policy


@dataclass(frozen=True)
class Mission:
    name: str
    tree: Callable[[Policy], Behaviour]
    """Builds a new behaviour tree for one squad. Its leaves are given the `Squad`."""
    recruit: Callable[[Army], object] | None = None
    """Called from the army's tree to get units: bid through `army.roster`, and order more through `army.request`."""
    gate: Callable[[Policy], bool] = lambda policy: True
    """Whether the doctrine calls for this mission. While it returns False, the mission does not recruit."""
    adopts: tuple[str, ...] = ()
    """Roles or arms that it recruits even while its gate is shut, so that such units are never left idle."""
    rank: int = 50
    """Lower ranks bid first. The reserve, at 90, takes every ground fighter that is left."""
    every: int = 0
    """The least number of ticks between two runs of `recruit` or `muster`. Its requests stand in between."""
    muster: Callable[[Policy], Behaviour] | None = None
    """An alternative to `recruit`: builds a whole branch of the army's tree, whose leaves are given the `Army`."""
    hold: float = Claim.BUSY
    """Another mission's bid must be above this to take units from its squads."""
    reach: Literal["home", "abroad", "attack"] = "abroad"
    """Which orders stop it: "come home" stops `abroad` and `attack`, and "hold" or "wait" stops only `attack`."""


MISSIONS: dict[str, Mission] = {}


def register(mission: Mission) -> Mission:
    """Add a mission, or replace the one of the same name."""
    MISSIONS[mission.name] = mission
    return mission


def opened_by(weight: str, gate: str) -> Callable[[Policy], bool]:
    """A `gate` that is open while a doctrine weight is at least the setting of this name under `[gates]`."""
    return lambda policy: policy.opens(weight, gate)
