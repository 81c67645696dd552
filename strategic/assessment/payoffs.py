"""What each kind of unit would add to our army for its price: by the forecast, and by how it has done so far."""

from collections.abc import Mapping
from dataclasses import dataclass
from dataclasses import field as default
from typing import Self

import numpy as np

from battlefield.arrays import TINY
from battlefield.field import Battlefield
from strategic.assessment.enemy_estimate import EnemyEstimate
from strategic.trees.cause import NEVER

PAYOFF_TICKS = 750  # The armies' mixes change too slowly to be worth a forecast more often.
_PRIOR_CREDITS = 3000  # Each kind starts as if it had destroyed and lost this much, so that one fight proves little.


@dataclass(frozen=True, eq=False)
class Payoffs:
    by_kind: Mapping[int, float] = default(default_factory=dict)
    """For each land or air fighter that our faction has, the gain from spending on it."""
    tick: int = NEVER

    @classmethod
    def forecast(cls, field: Battlefield, estimate: EnemyEstimate, experience: float, battle: float) -> Self:
        """`experience` is the exponent of each kind's exchange in this match.

        What pays depends on the size of the fight, so a smaller army of ours is filled up to `battle` credits.
        """
        catalogue = field.catalogue
        kinds = [kind for kind in field.tech.possible if catalogue.fighter[kind] and not catalogue.of("naval")[kind]]
        towers = np.bincount(field.enemies.having(catalogue.of("defence")).kind, minlength=len(catalogue.cost))
        theirs = estimate.shown * ~catalogue.of("naval") / catalogue.cost.clip(1) + towers
        filling = max(0, battle - field.army_value) * estimate.usual_mix / catalogue.cost.clip(1)
        gains = field.forecast.gains(field.counts * catalogue.fighter + filling, theirs, kinds).clip(TINY)
        exchange = (field.memory.destroyed_by + _PRIOR_CREDITS) / (field.memory.lost_of + _PRIOR_CREDITS)
        return cls(dict(zip(kinds, (gains * exchange[kinds] ** experience).tolist(), strict=True)), field.tick)

    def of(self, parts: Mapping[int, float]) -> float:
        """The mean payoff of a mix, which gives each kind's part. It is 0 if none of them has a payoff."""
        rated = {kind: part for kind, part in parts.items() if kind in self.by_kind}
        return sum(self.by_kind[kind] * part for kind, part in rated.items()) / (sum(rated.values()) or 1)
