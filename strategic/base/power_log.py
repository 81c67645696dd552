"""The support powers that we have used, and what follows from them."""

from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from strategic.trees.cause import NEVER


class Teleported(NamedTuple):
    """The units that the Chronosphere last moved, and the tick at which they return."""

    units: tuple[int, ...] = ()
    until: int = NEVER


class PowerLog:
    """Only `powers.fire` writes to it."""

    def __init__(self, announce_blast: Callable[[complex, float, int], None]) -> None:
        self.used: Counter[str] = Counter()
        """By kind of power, how often it was used."""
        self.teleported = Teleported()
        self.announce_blast = announce_blast
        """Tells our units to keep so many cells from a place, until a blast that is so many ticks away is over."""
