"""Who would win a fight, and which units would improve our chances."""

from collections.abc import Sequence

import numpy as np

from battlefield.actors import AMMO, Actors
from battlefield.arrays import TINY, Floats, Ints
from battlefield.catalogue import Catalogue
from battlefield.damage_model import Constants, DamageModel
from battlefield.handicaps import Handicaps

BEST_ODDS = 20.0  # Odds are capped at this.
PURCHASE_CREDITS = 1000.0  # `gains` tells the effect of spending this much.
_LEAST_PURCHASE_SHARE = 0.15  # For a large army, `gains` tries a purchase of this share of its cost, and scales it.
_FITTED = Constants()
_MOST_FREE_FIRE = 2.0  # Outranging a target adds at most this many times a unit's usual damage.
_SCREENED_GAIN, _FULL_SCREEN_CREDITS = 1.3, 8000
"""Siege guns fire for longer behind other units. They gain this share of their damage behind so many credits."""
_FRONT_UNITS, _CROWD_UNITS = 20, 45
"""So many units of one kind can all fire at once. With so many more behind them, only half of the whole can."""
_STRAY_FIRE_SHARE = 0.05  # Our units that nothing can hit count as if this share of the enemy's fire could.


def _firing_share(counts: Floats | Ints) -> Floats:
    """By kind, the share that can fire at once. Units with the same range get in each other's way."""
    return 1 / (1 + np.maximum(counts - _FRONT_UNITS, 0) / _CROWD_UNITS)


class Forecast:
    """Lanchester's square law over the armed actors, with the health and ammunition that they have left."""

    def __init__(self, catalogue: Catalogue, handicaps: Handicaps, constants: Constants = _FITTED) -> None:
        self._catalogue, self._handicaps = catalogue, handicaps
        model = DamageModel(catalogue, constants)
        return_range = np.where(catalogue.dps.T > 0, catalogue.reach.T, catalogue.range)
        closing = np.maximum(catalogue.reach - return_range, 0) / np.maximum(catalogue.speed, np.finfo(float).eps)
        free = np.minimum(closing / constants.fight_ticks, _MOST_FREE_FIRE)
        firing = 1 + free + constants.first_volley * model.cycle / constants.fight_ticks
        firing = np.minimum(firing, 1 / (model.rounds * constants.fight_ticks).clip(TINY))
        hits = (model.direct + model.splash) / (1 + model.dodge) * (1 + model.chain)
        self._fire = hits * firing * catalogue.hp
        """By [shooter, target], with the shots that the shooter gets in while the target closes to its own range."""
        self._least_share = np.where(catalogue.of("air"), 1, _STRAY_FIRE_SHARE)
        """Aircraft hold no ground, so being out of reach does not make their side last longer."""
        ground = catalogue.of("infantry", "vehicle")
        self._siege, self._screen_credits = ground & catalogue.indirect, catalogue.cost * (ground & ~catalogue.indirect)

    def odds(self, ours: Actors, theirs: Actors) -> float:
        """How many times their force we could meet on even terms, wherever the sides stand.

        Adding an enemy never raises it. It is 0 if one of them can hurt us and none of us can hurt it.
        """
        their_guns, their_health = self._strength(theirs, self._handicaps.edge(theirs))
        return self._odds(*self._strength(ours), their_guns, their_health) if their_guns.any() else BEST_ODDS

    def gains(self, ours: Floats | Ints, theirs: Floats | Ints, kinds: Sequence[int]) -> Floats:
        """For each of `kinds`, how many more credits of enemy we could meet if we spent `PURCHASE_CREDITS` on it.

        The armies are counts by kind. Theirs keeps its mix, but is scaled to cost as much as ours.
        """
        catalogue, cost = self._catalogue, self._catalogue.cost.clip(1)
        us, them = (ours * catalogue.armed).astype(float), (theirs * catalogue.armed).astype(float)
        if not them.any():
            return np.zeros(len(kinds))
        worth = max(float(us @ cost), PURCHASE_CREDITS)
        them *= worth / (them @ cost)
        spent = max(PURCHASE_CREDITS, _LEAST_PURCHASE_SHARE * worth)
        armies = np.tile(us, (len(kinds) + 1, 1))
        armies[np.arange(len(kinds)), list(kinds)] += (spent / cost * catalogue.armed)[list(kinds)]
        enemy = (them * _firing_share(them), them * catalogue.hp)
        odds = np.array([self._odds(army * _firing_share(army), army * catalogue.hp, *enemy) for army in armies])
        gains: Floats = (odds[:-1] - odds[-1]) * worth * PURCHASE_CREDITS / spent
        return gains

    def _odds(self, our_guns: Floats, our_health: Floats, their_guns: Floats, their_health: Floats) -> float:
        if not our_guns.any():
            return 0.0
        our_guns, their_guns = self._screened(our_guns), self._screened(their_guns)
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

    def _screened(self, guns: Floats) -> Floats:
        screen = min(1.0, guns @ self._screen_credits / _FULL_SCREEN_CREDITS)
        return guns * (1 + _SCREENED_GAIN * screen * self._siege)

    def _strength(self, side: Actors, edge: Floats | float = 1.0) -> tuple[Floats, Floats]:
        """By kind, how many can shoot and their total health."""
        armed = self._catalogue.armed
        loaded = side.column(AMMO) != 0
        firing = _firing_share(np.bincount(side.kind, loaded, len(armed)))
        guns = firing * armed * np.bincount(side.kind, edge * loaded, len(armed))
        return guns, (np.bincount(side.kind, edge * side.hp.clip(1), len(armed)) * armed).astype(float)
