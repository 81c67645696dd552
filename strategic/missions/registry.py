"""A mission is a kind of squad: when it exists, how it gets its units, and its tree."""

from collections.abc import Callable
from dataclasses import dataclass

from py_trees.behaviour import Behaviour

from strategic.brief import Brief
from strategic.post import Post


@dataclass(frozen=True)
class Mission:
    name: str
    tree: Callable[[Brief], Behaviour]
    """Makes a fresh tree, whose leaves are given the `Squad`."""
    recruit: Callable[[Post], None] = lambda post: None
    """Forms and fills its squads through `post.roster`, and asks production through `post.request`."""
    gate: Callable[[Brief], bool] = lambda brief: True
    adopts: tuple[str, ...] = ()
    """Roles or arms whose units it takes in even while its gate is shut, so that none stands unused."""
    rank: int = 50
    """Lower ranks recruit first. The reserve, at 90, takes every ground fighter that is left."""
    every: int = 0
    """The least ticks between two calls of `recruit`. Its requests stand until the next."""


MISSIONS: dict[str, Mission] = {}


def register(mission: Mission) -> Mission:
    """Add a mission, or replace the one of the same name."""
    MISSIONS[mission.name] = mission
    return mission
