"""The registries of manoeuvres, target terms and tile terms.

The config, the tuner and the visualiser all read them from here.
"""

from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum
from typing import Generic, Literal, NamedTuple, TypeVar

from battlefield.arrays import Floats, Ints, Mask, Places
from tactical.fight import Fight, Tiles

Scores = Floats
"""Anything that broadcasts to [unit, foe] or [unit, tile]."""
Domain = Literal["surface", "air", "any"]
Subject = TypeVar("Subject")
Result = TypeVar("Result")


class Act(IntEnum):
    STAY = 0
    """No order."""
    ATTACK = 1
    """Its target; or, if that is out of sight, the place of it."""
    MOVE = 2
    FOLLOW = 3
    """Go to the place, fighting on the way."""
    HOLD = 4
    SHELL = 5
    DEMOLISH = 6
    STEP = 7
    """Take the best tile. If that is its own, `STAND`."""
    STAND = 8
    """`ATTACK` if the target is in range, and else `HOLD`."""


class Proposal(NamedTuple):
    """What a manoeuvre would have each unit do."""

    appeal: Floats | Mask
    """By unit: 0 where it does not apply. Times the weight, it is the score; plain shooting scores 1."""
    act: Act | Ints
    place: Places | complex | None = None
    foe: Ints | None = None
    """By unit, the row of the foe to act on, if that is not its best target."""


@dataclass(frozen=True)
class RegistryEntry(Generic[Subject, Result]):
    name: str
    reason: str
    score: Callable[[Subject], Result]
    domain: Domain = "any"
    weight: float = 1.0
    """Used where the config gives none."""


class Registry(dict[str, RegistryEntry[Subject, Result]]):
    """A decorator that registers a function. Its name is its config key, and its docstring is the description."""

    def __call__(self, score: Callable[[Subject], Result], domain: Domain = "any") -> Callable[[Subject], Result]:
        reason = " ".join((score.__doc__ or score.__name__).split()).rstrip(".")
        self[score.__name__] = RegistryEntry(score.__name__, reason, score, domain)
        return score

    def on_the_surface(self, score: Callable[[Subject], Result]) -> Callable[[Subject], Result]:
        """Add one that is only for units on land or at sea."""
        return self(score, "surface")

    def in_the_air(self, score: Callable[[Subject], Result]) -> Callable[[Subject], Result]:
        """Add one that is only for aircraft."""
        return self(score, "air")


manoeuvre: Registry[Fight, Proposal | None] = Registry()
target_term: Registry[Fight, Scores] = Registry()
tile_term: Registry[Tiles, Scores] = Registry()
