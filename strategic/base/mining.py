"""The arithmetic of harvesting: what so many harvesters bring in from fields that run out."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from battlefield.arrays import TINY, Floats

LOAD_CREDITS = 500  # Credits in a stock harvester's load, which the game does not report.
MINE_CREDITS_PER_TICK = 25 / 75  # A stock mine adds one bale to its field at this rate.
_HANDLING_TICKS = 400  # Loading and unloading, without the drive.
_WAITING_TICKS = 60  # What each trip loses for every other harvester that uses the same refinery.


@dataclass(frozen=True, eq=False)
class Mining:
    """The ore fields and the means to work them. Each array is by field."""

    left: Floats
    """Credits of ore."""
    growth: Floats
    """Credits a tick."""
    drives: Floats
    """Ticks from the nearest refinery. Infinite for a field that is not worked."""
    harvesters: int
    refineries: int

    def income(self, ticks: float) -> float:
        """The mean credits a tick over this time."""
        return float(self._gathered(ticks).sum()) / ticks

    def later(self, ticks: float) -> Self:
        """The same means, with the ore that they will have left."""
        return replace(self, left=self.left + self.growth * ticks - self._gathered(ticks))

    def with_harvester(self) -> Self:
        return replace(self, harvesters=self.harvesters + 1)

    def with_refinery(self, drives: Floats) -> Self:
        return replace(self, drives=np.minimum(self.drives, drives), refineries=self.refineries + 1)

    def _gathered(self, ticks: float) -> Floats:
        """Harvesters take all that the nearest field gives in this time, and only then go to the next."""
        waiting = _WAITING_TICKS * max(0, self.harvesters / max(1, self.refineries) - 1)
        order = np.argsort(self.drives, kind="stable")
        rates = LOAD_CREDITS / (_HANDLING_TICKS + waiting + 2 * self.drives[order])
        needed = (self.left + self.growth * ticks)[order] / rates.clip(TINY) * (rates > 0)
        worked = np.clip(self.harvesters * ticks - (needed.cumsum() - needed), 0, needed)
        gathered: Floats = (worked * rates)[np.argsort(order)]
        return gathered
