"""How the lobby's handicaps change each side's firepower, health and build time."""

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
        """The factor on our build times."""

    def edge(self, enemies: Actors) -> Floats:
        """By enemy, the factor by which handicaps multiply its damage to us, and divide ours to it."""
        edges: Floats = self._by_owner[enemies.column(OWNER)]
        return edges
