"""Estimates the enemy's army: the units seen and not destroyed, plus those that it has had time to build unseen."""

import math

import numpy as np

from battlefield.actors import AMMO, COLUMNS, HP, KIND, NOBODY, OWNER, PX, PY, Actors
from battlefield.arrays import Floats, Ints
from battlefield.field import Battlefield
from bridge.match import STOCK_BOTS
from bridge.messages import SUBCELLS
from strategic.config.general import EnemyEstimateConfig

_USUAL = ("rifleman", "rocket_soldier", "medium_tank")
_LEAST_PRICE = 50  # Anything cheaper is a civilian.
_LEAST_BASE_CREDITS, _BASE_SHARE = 8000, 0.35
"""However little of it we have seen, a base is taken to have cost this much, plus this share of its army."""


class EnemyEstimate:
    def __init__(self, field: Battlefield) -> None:
        self._field = field
        catalogue = field.catalogue
        self._combat_units = catalogue.fighter & (catalogue.cost > _LEAST_PRICE)
        self._ground = catalogue.of("infantry", "vehicle") & self._combat_units
        self._base = catalogue.vital | catalogue.of("harvester")
        self.usual_mix: Floats = np.zeros(len(catalogue.cost))
        """By kind, its share of an ordinary army's value."""
        for role in _USUAL:
            kinds = [kind for kind in catalogue.kinds(role) if catalogue.buildable[kind]]
            self.usual_mix[kinds] += 1 / max(1, len(kinds)) / len(_USUAL)
        self.shown: Floats = np.zeros(len(catalogue.cost))
        """By kind, the enemy's expected mix in credits: every fighter ever seen, plus some of the usual kinds."""
        self.informed = False
        """Whether more has been seen than is assumed."""
        self.army = self.coming = NOBODY
        """The enemy's ground fighters, known or presumed: now, and by the time that we could have prepared for them."""
        self.confirmed = 0.0
        """Credits of the enemy's fighters that we have seen, and not destroyed."""
        self.presumed = 0.0
        """Credits of those that it probably has, but we have never seen. This is the uncertain part."""
        self._tick, self._spent, self._seen = 0, 0.0, 0.0
        """At the last update: the credits that an opponent had presumably spent, and those of all fighters seen."""

    @property
    def credits(self) -> float:
        """The value of all our opponents' armies."""
        return self.confirmed + self.presumed

    def part(self, share: float, coming: bool = False) -> Actors:
        """An evenly spread share of `army`, or of `coming`."""
        whole = self.coming if coming else self.army
        return whole[np.diff((np.arange(len(whole) + 1) * share).astype(np.int64)) > 0]

    def built_by(self, tick: int, config: EnemyEstimateConfig) -> float:
        """The credits of army that our opponents are assumed to have built by a tick, whatever we have seen."""
        pace, start = self._pace(config)
        return self._field.opponents * pace * max(0, tick - start)

    def _pace(self, config: EnemyEstimateConfig) -> tuple[float, int]:
        """The credits a tick that an opponent is assumed to spend on its army, and from which tick."""
        stock = all(party.bot in STOCK_BOTS for party in self._field.hello.opponents)
        return (config.stock_pace, config.stock_from_tick) if stock else (config.pace, config.from_tick)

    def update(self, config: EnemyEstimateConfig, rivals: int, base: complex) -> None:
        field, cost = self._field, self._field.catalogue.cost
        ever = np.bincount(np.fromiter(field.enemy_kinds_seen.values(), np.int64), minlength=len(cost))
        dead = np.bincount(np.fromiter(field.memory.enemy_dead.values(), np.int64), minlength=len(cost))
        seen = ever * cost * self._combat_units
        self.shown, self.informed = seen + config.usual * self.usual_mix, bool(seen.sum() > config.usual)
        pace, start = self._pace(config)
        base_built = max(
            float(ever @ (cost * self._base)), field.opponents * (_LEAST_BASE_CREDITS + _BASE_SHARE * self._spent)
        )
        standing = max(0.0, base_built - float(dead @ (cost * self._base)))
        pace *= standing / base_built

        self._update_presumed(config, pace * max(0, field.tick - max(start, self._tick)), float(seen.sum()), standing)
        in_memory = field.value(field.enemies.having(self._combat_units))
        self.confirmed, self._tick = max(in_memory, self._seen - self._destroyed(dead)), field.tick

        ground_share = float(self.shown @ self._ground / self.shown.sum()) if self.shown.any() else 1
        unseen = (self.credits - in_memory) * ground_share / field.opponents
        arming_ticks = float(np.clip(field.tick + config.foresight_ticks - start, 0, config.foresight_ticks))
        more = min(pace, config.income_share * field.income) * arming_ticks
        known, sides = field.enemies.having(self._ground), 1 + config.per_opponent * (rivals - 1)
        self.army, self.coming = (
            known + self._presumed_units(sides * credits, base) for credits in (unseen, unseen + more)
        )

    def _destroyed(self, dead: Ints) -> float:
        """Credits of the enemy's fighters that are dead. The game counts only our kills, so others' must be seen."""
        field, cost = self._field, self._field.catalogue.cost
        by_us = field.memory.score(field.state.player)[0] - dead @ (cost * ~self._combat_units)
        duel = field.opponents == 1 and not field.hello.allies
        return float(by_us if duel else max(by_us, dead @ (cost * self._combat_units)))

    def _update_presumed(self, config: EnemyEstimateConfig, spent: float, seen: float, standing: float) -> None:
        """Add what each opponent has `spent` since the last update, and take away what has come into sight.

        An army that fails to appear while we look at its base is written off. A look at one corner proves little.
        """
        field, earned = self._field, self._field.state.player.earned
        spent = spent if earned is None else float(np.clip(config.income_share * earned - self._spent, 0, spent))
        watched = min(1.0, field.value(field.in_sight.having(self._base)) / max(standing, 1))
        unrefuted = math.exp(-(watched**2) * (field.tick - self._tick) / config.search_ticks)
        self.presumed = max(0.0, self.presumed + spent * field.opponents - (seen - self._seen)) * unrefuted
        self._spent, self._seen = self._spent + spent, seen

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
