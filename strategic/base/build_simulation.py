"""Simulates the first minutes of a base, and searches for the order of buildings that leaves us strongest."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from operator import itemgetter
from typing import NamedTuple

from strategic.base.mining import Mining
from strategic.base.mix import STOPGAP_SHARE

_STRIDE_TICKS = 1000  # Once nothing more is built, time is simulated in steps of this length.
_FIRST_LOAD_TICKS = 400  # A new harvester earns nothing for this long.
_TROOPS_SHARE = 0.3  # While buildings are waiting for money, troops still take this share of the income.
_SAVINGS_CREDITS = 3000  # Troops do not use this much of our cash, so that the next buildings need not wait.
_EXCESS_WORTH = 0.4  # What a credit is worth in an arm that already has its share of the army.
_IDLE_WORTH = 0.2  # What a credit is worth if the queues could not spend it.


class Building(NamedTuple):
    role: str
    cost: float
    ticks: float
    """Its cost and its time both include its part of a power plant."""
    needs: frozenset[str]
    most: int


class Unit(NamedTuple):
    part: float
    """Its share of its arm's mix."""
    needs: frozenset[str]


class Arm(NamedTuple):
    share: float
    """Its share of the army."""
    factory: str
    credits_per_tick: float
    """What one factory can spend."""
    speed_up: float
    """The share of that which each further factory adds."""
    units: tuple[Unit, ...]


class Harvester(NamedTuple):
    cost: float
    ticks: float
    factory: str
    per_refinery: float
    comes_with_refinery: bool


class Position(NamedTuple):
    """A simulated base at one moment. Harvesters are counted in fractions, as money is spent on them."""

    tick: float
    money: float
    harvesters: float
    counts: Mapping[str, int]
    army: tuple[float, ...]
    """Credits, for each arm."""
    built: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class BuildSimulation:
    buildings: Sequence[Building]
    arms: Sequence[Arm]
    harvester: Harvester
    mining: Mining
    end_tick: float
    """The tick at which the base should be strongest."""
    income_ticks: float
    """Income at that tick counts as much as what it would buy in this time."""

    def best_order(self, start: Position) -> tuple[str, ...]:
        """The roles to build, in order. Of all the orders that lead to the same buildings, only the best is kept."""
        run = _Run(self, self.end_tick - start.tick)
        best, frontier = (run.score(start), start.built), [start]
        while frontier:
            ways: dict[frozenset[tuple[str, int]], list[tuple[float, Position]]] = {}
            for position in frontier:
                for after in filter(None, (run.build(position, building) for building in self.buildings)):
                    ways.setdefault(frozenset(after.counts.items()), []).append((run.score(after), after))
            winners = [max(rivals, key=itemgetter(0)) for rivals in ways.values()]
            frontier = [position for _, position in winners]
            best = max([best, *((score, position.built) for score, position in winners)])
        return best[1]


class _Run:
    """The arithmetic of one search, with the figures that it needs many times kept."""

    def __init__(self, simulation: BuildSimulation, ticks: float) -> None:
        self._rules, self._ticks = simulation, max(ticks, 1)
        self._whole_income = cache(self._mined)

    def _mined(self, harvesters: int, refineries: int) -> float:
        mining = replace(self._rules.mining, harvesters=harvesters, refineries=refineries)
        return mining.income(self._ticks) if refineries else 0.0

    def _income(self, position: Position, more: float = 0) -> float:
        whole, part = divmod(position.harvesters + more, 1)
        refineries = position.counts["refinery"]
        low, high = self._whole_income(int(whole), refineries), self._whole_income(int(whole) + 1, refineries)
        return low + part * (high - low)

    def _unlocked(self, position: Position) -> list[float]:
        """By arm, the share of its mix that can be built."""
        owned = {role for role, count in position.counts.items() if count}
        return [sum(unit.part for unit in arm.units if unit.needs <= owned) for arm in self._rules.arms]

    def _queue_speeds(self, position: Position) -> list[float]:
        """By arm, the credits a tick that it can spend. It waits until enough of its mix is unlocked."""
        return [
            arm.credits_per_tick * (1 + arm.speed_up * (position.counts[arm.factory] - 1)) * (unlocked >= STOPGAP_SHARE)
            for arm, unlocked in zip(self._rules.arms, self._unlocked(position), strict=True)
        ]

    def build(self, position: Position, building: Building) -> Position | None:
        """The position once the building stands, or None if it cannot be built in time."""
        counts, harvester = position.counts, self._rules.harvester
        if counts[building.role] >= building.most or not all(counts.get(role) for role in building.needs):
            return None
        income, speeds = self._income(position), self._queue_speeds(position)
        saving, short = income - min(_TROOPS_SHARE * income, sum(speeds)), building.cost - position.money
        if short > 0 and saving <= 0:
            return None
        ticks = max(building.ticks, short / saving if short > 0 else 0)
        if position.tick + ticks > self._rules.end_tick:
            return None
        tick, money, harvesters, _, army, built = self._spend(position, ticks, building.cost, speeds)
        counts = {**counts, building.role: counts[building.role] + 1}
        after = Position(tick, money, harvesters, counts, army, (*built, building.role))
        if building.role != "refinery" or not harvester.comes_with_refinery:
            return after
        delayed = _FIRST_LOAD_TICKS * (self._income(after, 1) - self._income(after))
        return after._replace(harvesters=harvesters + 1, money=money - delayed)

    def _spend(self, position: Position, ticks: float, building_cost: float, speeds: list[float]) -> Position:
        """The building is paid first, then the harvesters that would pay back, and then the army."""
        harvester, arms, income = self._rules.harvester, self._rules.arms, self._income(position)
        money, bought = position.money + income * ticks - building_cost, 0.0
        gain = self._income(position, 1) - income
        time_left = self._rules.end_tick + self._rules.income_ticks - position.tick - ticks - _FIRST_LOAD_TICKS
        if position.counts[harvester.factory] and gain * time_left > harvester.cost:
            room = harvester.per_refinery * position.counts["refinery"] - position.harvesters
            cost = harvester.cost + gain * _FIRST_LOAD_TICKS
            bought = max(0, min(room, ticks / harvester.ticks, money / cost))
            money -= bought * cost
        limits = [
            speed * (ticks - bought * harvester.ticks * (arm.factory == harvester.factory))
            for arm, speed in zip(arms, speeds, strict=True)
        ]
        budget = max(0, min(money, sum(limits), max(income * ticks, money - _SAVINGS_CREDITS)))
        fair = [min(limit, arm.share * budget) for arm, limit in zip(arms, limits, strict=True)]
        fill = (budget - sum(fair)) / max(sum(limits) - sum(fair), 1)
        army = tuple(
            had + own + fill * (limit - own) for had, own, limit in zip(position.army, fair, limits, strict=True)
        )
        return Position(
            position.tick + ticks, money - budget, position.harvesters + bought, position.counts, army, position.built
        )

    def score(self, position: Position) -> float:
        """The worth in credits, at the end, of a base that puts up no more buildings."""
        speeds = self._queue_speeds(position)
        while (left := self._rules.end_tick - position.tick) > 0:
            position = self._spend(position, min(left, _STRIDE_TICKS), 0, speeds)
        whole = sum(position.army)
        shares = (arm.share * part for arm, part in zip(self._rules.arms, self._unlocked(position), strict=True))
        balanced = sum(min(own, share * whole) for own, share in zip(position.army, shares, strict=True))
        army = balanced + _EXCESS_WORTH * (whole - balanced)
        return army + _IDLE_WORTH * position.money + self._income(position) * self._rules.income_ticks
