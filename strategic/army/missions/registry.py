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
    """Makes a fresh tree, whose leaves are given the `Squad`."""
    recruit: Callable[[Army], object] | None = None
    """Its action in the army's tree: it bids through `army.roster`, and asks production through `army.request`."""
    gate: Callable[[Policy], bool] = lambda policy: True
    adopts: tuple[str, ...] = ()
    """Roles or arms whose units it takes in even while its gate is shut, so that none stands unused."""
    rank: int = 50
    """Lower ranks bid first. The reserve, at 90, takes every ground fighter that is left."""
    every: int = 0
    """The least ticks between two runs of its branch. Its requests stand until the next."""
    muster: Callable[[Policy], Behaviour] | None = None
    """In place of `recruit`, makes a whole branch of the army's tree, whose leaves are given the `Army`."""
    hold: float = Claim.BUSY
    """What another's bid must exceed to break up one of its squads."""
    reach: Literal["home", "abroad", "attack"] = "abroad"
    """An order to come home recalls all squads but those of `home`. One to hold or to wait stops those of `attack`."""


MISSIONS: dict[str, Mission] = {}


def register(mission: Mission) -> Mission:
    """Add a mission, or replace the one of the same name."""
    MISSIONS[mission.name] = mission
    return mission


def opened_by(weight: str, gate: str) -> Callable[[Policy], bool]:
    return lambda policy: policy.opens(weight, gate)
