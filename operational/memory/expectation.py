"""What to expect of an opponent, from the matches against it."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from operational.config import MemoryConfig
from operational.doctrine.names import members
from operational.memory.entries import Attack, OpponentProfile, PastMatch, Returns

SORTS = ("infantry", "vehicle", "air", "naval", "defence")


class WeightedMatch(NamedTuple):
    encounter: PastMatch
    weight: float


def expected(past: Sequence[WeightedMatch], cells: int, config: MemoryConfig) -> OpponentProfile:
    """The opponent's expected profile, on a map where the bases are this many cells apart."""
    sightings: dict[str, list[tuple[float, float]]] = {}
    for match, weight in past:
        for role, tick in match.enemy.first_seen.items():
            sightings.setdefault(role, []).append((tick, weight))
    return OpponentProfile(
        attacks=_attacks(past, cells, config),
        first_seen={role: _quantile(ticks, config.early_share) for role, ticks in sightings.items()},
        massed=_mean((encounter.enemy.massed, weight) for encounter, weight in past),
        killers=_mean((encounter.enemy.killers, weight) for encounter, weight in past),
    )


def usual_returns(past: Sequence[WeightedMatch]) -> Returns:
    return Returns(
        **{
            key: _mean((getattr(encounter.returns, key), weight) for encounter, weight in past)
            for key in Returns.model_fields
        }
    )


def share_of(credits: Mapping[str, int], *names: str) -> float:
    """The share of the total that belongs to these roles, groups or arms."""
    return sum(credits.get(role, 0) for name in names for role in members(name)) / (sum(credits.values()) or 1)


def traits(enemy: OpponentProfile, config: MemoryConfig) -> dict[str, float]:
    """How strongly the enemy shows each trait, from 0 to 1. All are 0 for an enemy that has not been seen."""
    first = enemy.attacks[0].tick if enemy.attacks else np.inf
    habits = {"early": first < config.early_tick, "passive": bool(enemy.massed) and first >= config.passive_tick}
    return {sort: share_of(enemy.massed, sort) for sort in SORTS} | {name: float(habits[name]) for name in habits}


def _attacks(past: Sequence[WeightedMatch], cells: int, config: MemoryConfig) -> tuple[Attack, ...]:
    attacked = [one for one in past if one.encounter.enemy.attacks]
    if not attacked or sum(one.weight for one in attacked) < config.habit * sum(one.weight for one in past):
        return ()
    firsts = [encounter.enemy.attacks[0] for encounter, _ in attacked]
    worsts = [max(encounter.enemy.attacks, key=lambda attack: attack.harm) for encounter, _ in attacked]
    first, worst = (_typical(attacks, attacked, cells, config) for attacks in (firsts, worsts))
    return (first, worst) if worst.tick > first.tick and worst.harm > first.harm else (first,)


def _typical(attacks: Sequence[Attack], past: Sequence[WeightedMatch], cells: int, config: MemoryConfig) -> Attack:
    """The typical attack, given one from each match. Its time is adjusted to this map's size, and errs early."""
    weights = [one.weight for one in past]

    def here(attack: Attack, encounter: PastMatch) -> float:
        march = (cells - encounter.cells) / attack.speed if attack.speed and encounter.cells else 0
        return attack.tick + max(-attack.tick / 2, min(attack.tick / 2, march))

    def quantile(values: Iterable[float], share: float = 0.5) -> int:
        return _quantile(list(zip(values, weights, strict=True)), share)

    return Attack(
        tick=quantile(
            (here(attack, one.encounter) for attack, one in zip(attacks, past, strict=True)), config.early_share
        ),
        target="harvesters" if quantile(attack.target == "harvesters" for attack in attacks) else "base",
        forces=_mean(zip((attack.forces for attack in attacks), weights, strict=True)),
        worth=quantile(attack.worth for attack in attacks),
        harm=quantile(attack.harm for attack in attacks),
    )


def _quantile(weighed: Sequence[tuple[float, float]], share: float) -> int:
    values, weights = zip(*weighed, strict=True)
    return min(2**32, round(float(np.quantile(np.array(values, float), share, weights=weights, method="inverted_cdf"))))


def _mean(weighed: Iterable[tuple[Mapping[str, int], float]]) -> dict[str, int]:
    """The weighted mean by role, the largest first. Roles that round to zero are dropped."""
    sums: Counter[str] = Counter()
    total = 0.0
    for amounts, weight in weighed:
        sums.update({role: amount * weight for role, amount in amounts.items()})
        total += weight
    return {role: min(2**32, mean) for role, amount in sums.most_common() if (mean := round(amount / total))}
