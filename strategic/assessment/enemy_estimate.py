"""Estimates the enemy's army: what is known, plus what it has had time to build, less what we destroyed."""

import numpy as np

from battlefield.actors import AMMO, COLUMNS, HP, KIND, NOBODY, OWNER, PX, PY, Actors
from battlefield.arrays import Floats
from battlefield.field import Battlefield
from bridge.match import STOCK_BOTS
from bridge.messages import SUBCELLS
from strategic.config.general import EnemyEstimateConfig

_USUAL = ("rifleman", "rocket_soldier", "medium_tank")
_LEAST_PRICE = 50  # Anything cheaper is a civilian.


class EnemyEstimate:
    def __init__(self, field: Battlefield) -> None:
        self._field = field
        catalogue = field.catalogue
        self._combat_units = catalogue.fighter & (catalogue.cost > _LEAST_PRICE)
        self._ground = catalogue.of("infantry", "vehicle") & self._combat_units
        self._usual: Floats = np.zeros(len(catalogue.cost))
        for role in _USUAL:
            kinds = [kind for kind in catalogue.kinds(role) if catalogue.buildable[kind]]
            self._usual[kinds] += 1 / max(1, len(kinds)) / len(_USUAL)
        self.shown: Floats = np.zeros(len(catalogue.cost))
        """By kind, the enemy's expected mix in credits: every fighter ever seen, plus some of the usual kinds."""
        self.informed = False
        """Whether more has been seen than is assumed."""
        self.army = self.coming = NOBODY
        """The enemy's ground fighters, known or presumed: now, and by the time that we could have prepared for them."""

    def update(self, config: EnemyEstimateConfig, rivals: int, base: complex) -> None:
        field, cost = self._field, self._field.catalogue.cost
        ever = np.bincount(np.fromiter(field.enemy_kinds_seen.values(), np.int64), minlength=len(cost))
        seen = ever * cost * self._combat_units
        self.shown, self.informed = seen + config.usual * self._usual, bool(seen.sum() > config.usual)
        stock = all(party.bot in STOCK_BOTS for party in field.hello.opponents)
        pace, start = (config.stock_pace, config.stock_from_tick) if stock else (config.pace, config.from_tick)
        arming, known, earned = field.tick - start, field.enemies.having(self._ground), field.state.player.earned
        raised = min(pace * arming, np.inf if earned is None else config.income_share * earned)
        raised = max(raised, float(seen.sum()) / config.in_sight / field.opponents)
        accounted = (field.memory.score(field.state.player)[0] + field.value(known)) / field.opponents
        unseen = float(np.clip(raised - accounted, 0, pace * config.hidden_ticks))
        more = min(pace, config.income_share * field.income) * min(
            arming + config.foresight_ticks, config.foresight_ticks
        )
        sides = 1 + config.per_opponent * (rivals - 1)
        self.army, self.coming = (
            known + self._presumed_units(sides * credits, base) for credits in (unseen, unseen + more)
        )

    def _presumed_units(self, credits: float, place: complex) -> Actors:
        """Presumed ground units worth this many credits, in the mix that the enemy has shown."""
        field, mix = self._field, self.shown * self._ground
        if credits <= 0 or not mix.any():
            return NOBODY
        counts = credits * mix / mix.sum() / np.maximum(field.catalogue.cost, 1)
        kinds = np.repeat(np.arange(len(counts)), counts.round().astype(np.int64))
        table = np.zeros((len(kinds), len(COLUMNS)), np.int64)
        table[:, KIND], table[:, HP], table[:, AMMO] = kinds, field.catalogue.hp[kinds], -1
        table[:, [PX, PY, OWNER]] = place.real * SUBCELLS, place.imag * SUBCELLS, field.handicaps.strongest
        return Actors(table)
