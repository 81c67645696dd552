"""Who would win a fight, at what cost, and what would change that."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from battlefield.actors import AMMO, Actors
from battlefield.arrays import TINY, Floats, Ints
from battlefield.catalogue import Catalogue
from battlefield.gunnery import Constants, DamageModel
from battlefield.handicaps import Handicaps
from battlefield.simulation import simulate
from battlefield.simulation_input import counted, placed, stacked

BEST_ODDS = 20.0  # No fight is called surer than this.
PURCHASE_CREDITS = 1000.0  # The credits whose worth `gains` tells.
_LEAST_PURCHASE_SHARE = 0.15  # For a large army it is worked out from this share of its cost: less would hardly show.
_ENEMY_SIZE_FACTORS = (0.85, 1.05, 1.3)  # It is the mean against enemies of these sizes, to one that is a match for us.
_FITTED = Constants()
_MOST_FREE_FIRE = 2.0  # Even a tower that cannot answer is not shelled for ever: fights' worth of free shots.
_STRAY_FIRE_SHARE = 0.05  # Our units that nothing can hit count as if this share of the enemy's fire could.


class FightResult(NamedTuple):
    """How a fight to the end would go."""

    odds: float
    """Above 1 if we would hold the ground; from 0 to `BEST_ODDS`, on the scale of `Forecast.odds`."""
    our_loss: float
    their_loss: float
    """In credits."""
    ticks: int
    """With the walk to it."""


class Forecast:
    """Only actors that shoot or heal count, with the health and ammunition that they have left."""

    def __init__(self, catalogue: Catalogue, handicaps: Handicaps, constants: Constants = _FITTED) -> None:
        self._catalogue, self._handicaps = catalogue, handicaps
        self.gunnery = gunnery = DamageModel(catalogue, constants)
        answer = np.where(catalogue.dps.T > 0, catalogue.reach.T, catalogue.range)
        closing = np.maximum(catalogue.reach - answer, 0) / np.maximum(catalogue.speed, np.finfo(float).eps)
        free = np.minimum(closing / constants.fight_ticks, _MOST_FREE_FIRE)
        firing = 1 + free + constants.quick_volley * gunnery.cycle / constants.fight_ticks
        firing = np.minimum(firing, 1 / (gunnery.rounds * constants.fight_ticks).clip(TINY))
        hits = (gunnery.direct + constants.quick_splash * gunnery.splash) / (1 + constants.quick_dodge * gunnery.dodge)
        hits *= np.where(catalogue.fixed, constants.quick_tower, 1)[:, None] * (1 + gunnery.chain / 2)
        self._fire = hits * firing * catalogue.hp
        """By [shooter, target], with the shots that the shooter gets in while the target closes to its own range."""
        self._least_share = np.where(catalogue.of("air"), 1, _STRAY_FIRE_SHARE)
        """Aircraft hold no ground, so that being out of reach makes their side last no longer."""

    def odds(self, ours: Actors, theirs: Actors) -> float:
        """How many times their force we could meet on even terms, wherever they stand. A further enemy never raises it.

        It is the square law, which costs a sixtieth of `fight`. It is 0 if any of them can hurt us and none of us can
        hurt it.
        """
        their_guns, their_health = self._strength(theirs, self._handicaps.edge(theirs))
        return self._odds(*self._strength(ours), their_guns, their_health) if their_guns.any() else BEST_ODDS

    def fight(self, ours: Actors, theirs: Actors, at: complex | None = None) -> FightResult:
        """Play the fight forward from where they all stand. It begins where the sides are nearest.

        Towers out of range of that place stay out of it, and a side with towers there waits by them. With `at`, our
        units come from that place, each as far behind the first as it is now, and the enemy waits until it is hit.
        Unarmed buildings among `theirs` do not fight, but may be where it begins.
        """
        armed = self._catalogue.armed
        if not len(ours) or not len(theirs):
            return FightResult(0.0 if armed[theirs.kind].any() else BEST_ODDS, 0.0, 0.0, 0)
        sides = placed(self.gunnery, ours, theirs, self._handicaps.edge(theirs), at)
        we_can, they_can = ((armed[side.kind] & (side.load > 0)).any() for side in sides)
        if not we_can or not they_can:
            return FightResult(0.0 if they_can else BEST_ODDS, 0.0, 0.0, 0)
        lost, left, ticks = simulate(self.gunnery, stacked([sides]))
        # The root of this ratio is about how many times their force would have made the fight even.
        we_spent, they_spent = (1 - left[0]).clip(0)
        odds = BEST_ODDS if we_spent < TINY else min(BEST_ODDS, float(np.sqrt(they_spent / we_spent)))
        return FightResult(odds, float(lost[0, 0]), float(lost[0, 1]), int(ticks[0]))

    def gains(self, ours: Floats | Ints, theirs: Floats | Ints, kinds: Sequence[int]) -> Floats:
        """For each of `kinds`, the credits by which `PURCHASE_CREDITS` more of it would better their loss less ours.

        The armies are counts by kind. Theirs keeps its mix but is sized to be about a match for ours, since a rout
        either way would end the same whatever was bought. We defend if we have towers and they have none, and a tower
        is worth little otherwise. Ships are taken to have water wherever they need it.
        """
        catalogue, gunnery, edge = self._catalogue, self.gunnery, self._handicaps.worst
        ours, theirs, cost = 1.0 * ours * gunnery.fights, 1.0 * theirs * gunnery.fights, catalogue.cost.clip(1)
        if not (theirs * catalogue.armed).any():
            return np.zeros(len(kinds))
        spent = max(PURCHASE_CREDITS, _LEAST_PURCHASE_SHARE * float(ours @ cost))
        theirs = theirs * max(ours @ cost, PURCHASE_CREDITS) / (theirs @ cost) / edge
        us, them = (ours * catalogue.armed).astype(float), theirs * catalogue.armed * edge
        theirs = theirs * np.clip(self._odds(us, us * catalogue.hp, them, them * catalogue.hp), 0.5, 2)
        armies = np.tile(ours, (len(kinds) + 1, 1))
        armies[np.arange(len(kinds)), list(kinds)] += spent / cost[list(kinds)]
        defending = bool(ours @ catalogue.fixed)
        fights = [
            counted(gunnery, army, size * theirs, edge, defending) for army in armies for size in _ENEMY_SIZE_FACTORS
        ]
        lost = simulate(gunnery, stacked(fights)).lost
        trade = (lost[:, 1] - lost[:, 0]).reshape(len(armies), -1).mean(axis=1)
        return (trade[:-1] - trade[-1]) * PURCHASE_CREDITS / spent

    def _odds(self, our_guns: Floats, our_health: Floats, their_guns: Floats, their_health: Floats) -> float:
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
