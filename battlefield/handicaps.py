"""What the lobby's handicaps leave of each side's firepower and health."""

from collections.abc import Sequence

import numpy as np

from battlefield.actors import OWNER, Actors
from battlefield.arrays import Floats
from bridge.messages import PERCENT


class Handicaps:
    def __init__(self, ours: int = 0, theirs: Sequence[int] = ()) -> None:
        # The last is for what no opponent owns, whose owner is -1.
        self._by_owner = (PERCENT - np.array([*(theirs or [0]), 0])) / (PERCENT - ours)
        self.strongest = int(self._by_owner[:-1].argmax())
        self.worst = float(self._by_owner[self.strongest])
        """The strongest opponent, and its `edge`."""
        self.delay = 1 + ours / PERCENT
        """How many times the usual time we take to build."""

    def edge(self, enemies: Actors) -> Floats:
        """For each, how many times harder than the rules say it hits us, and how many times softer we hit it."""
        edges: Floats = self._by_owner[enemies.column(OWNER)]
        return edges
