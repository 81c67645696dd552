"""Who would win a fight."""

import numpy as np

from battlefield.actors import AMMO, Actors
from battlefield.arrays import Floats
from battlefield.catalogue import Catalogue
from battlefield.handicaps import Handicaps

BEST_ODDS = 20.0  # No fight is called surer than this.
_FIGHT_TICKS = 200  # A usual exchange of fire: free shots count against this.
_MOST_FREE_FIRE = 2.0  # Even a tower that cannot answer is not shelled for ever: fights' worth of free shots.
_STRAY_FIRE = 0.05  # Our units that nothing can hit count as if this share of the enemy's fire could.


class Forecast:
    """Lanchester's square law. Only armed actors count, with the health and ammunition that they have left."""

    def __init__(self, catalogue: Catalogue, handicaps: Handicaps) -> None:
        self._catalogue, self._handicaps = catalogue, handicaps
        answer = np.where(catalogue.dps.T > 0, catalogue.reach.T, catalogue.range)
        closing = np.maximum(catalogue.reach - answer, 0) / np.maximum(catalogue.speed, np.finfo(float).eps)
        self._fire = catalogue.dps * (1 + np.minimum(closing / _FIGHT_TICKS, _MOST_FREE_FIRE))
        """By [shooter, target], with the shots that the shooter gets in while the target closes to its own range."""
        self._least_share = np.where(catalogue.of("air"), 1, _STRAY_FIRE)
        """Aircraft hold no ground, so that being out of reach makes their side last no longer."""

    def odds(self, ours: Actors, theirs: Actors) -> float:
        """How many times their force we could meet on even terms. A further enemy never raises it.

        It is 0 if any of them can hurt us and none of us can hurt it.
        """
        their_guns, their_health = self._strength(theirs, self._handicaps.edge(theirs))
        if not their_guns.any():
            return BEST_ODDS
        our_guns, our_health = self._strength(ours)
        if not our_guns.any():
            return 0.0
        us, them = np.flatnonzero(our_health), np.flatnonzero(their_health)
        harm = their_guns[them, None] * self._fire[them][:, us]
        if not harm.any():
            return BEST_ODDS
        fire = our_guns @ self._fire[:, them]
        if harm[fire == 0].any():
            return 0.0
        least = their_guns @ self._catalogue.best_dps * self._least_share[us]
        they_need = (our_health[us] / np.maximum(harm.sum(axis=0), np.maximum(least, 1))).sum()
        we_need = (their_health[them][fire > 0] / fire[fire > 0]).sum()
        return min(BEST_ODDS, float(np.sqrt(they_need / we_need)))

    def _strength(self, side: Actors, edge: Floats | float = 1.0) -> tuple[Floats, Floats]:
        """By kind, how many can shoot and their total health."""
        armed = self._catalogue.armed
        guns = np.bincount(side.kind, edge * (side.column(AMMO) != 0), len(armed)) * armed
        return guns.astype(float), (np.bincount(side.kind, edge * side.hp.clip(1), len(armed)) * armed).astype(float)
