"""What each choice is worth against an opponent, by Thompson sampling.

A match's margin is taken to be the opponent's strength, the map's luck, the worth of each choice made in it, and noise.
A choice's worth has a part that holds everywhere, one for the kind of map and one for the opponent. All are Gaussian,
so every match tells something of every other, in proportion to what they share.
"""

import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from operational.config import BanditConfig


@dataclass(frozen=True)
class Attempt:
    """A past match, as evidence about the next one."""

    choices: Mapping[str, float]
    """The choices made in it, each with its prior value at the time."""
    margin: float
    weight: float
    rival: object
    """Equal for matches against one opponent."""
    odds: object
    """Equal for matches at one handicap and level."""
    ground: str
    map: str


@dataclass(frozen=True)
class Arm:
    prior: float
    scale: float = 1.0
    """How large its effect can be, relative to that of an opening."""


def worths(
    arms: Mapping[str, Arm],
    past: Sequence[Attempt],
    rival: object,
    ground: str,
    config: BanditConfig,
    curiosity: float,
    draw: random.Random,
) -> dict[str, float]:
    """Sample a value for each arm from the posterior. With a `curiosity` of 0, return the posterior mean."""

    def alike(key: str, here: object = None) -> np.ndarray:
        """For each pair of matches, whether they agree on this key. The coming match is last."""
        labels: dict[object, int] = {}
        codes = np.array([labels.setdefault(one, len(labels)) for one in (*(getattr(it, key) for it in past), here)])
        same: np.ndarray = codes[:, None] == codes
        return same

    same_rival = alike("rival", rival)
    shared = config.everywhere**2 + config.by_opponent**2 * same_rival + config.by_ground**2 * alike("ground", ground)
    luck = config.strength**2 * (same_rival & alike("odds")) + config.map_luck**2 * alike("map")
    scales = np.array([arm.scale for arm in arms.values()])
    made = np.array([[name in one.choices for name in arms] for one in past]).reshape(len(past), len(arms)) * scales
    noise = np.diag([config.noise**2 / one.weight for one in past])
    between = (made @ made.T) * shared[:-1, :-1] + luck[:-1, :-1] + noise
    bearing = made * scales * shared[:-1, -1:]
    gain = np.linalg.solve(between, bearing).T
    surprises = np.array([one.margin - sum(one.choices.values()) for one in past])
    mean = np.array([arm.prior for arm in arms.values()]) + gain @ surprises
    doubt = np.linalg.cholesky(np.diag(scales**2 * shared[-1, -1]) - gain @ bearing)
    drawn = mean + curiosity * doubt @ np.array([draw.gauss(0, 1) for _ in arms])
    return dict(zip(arms, drawn.tolist(), strict=True))
