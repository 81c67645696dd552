"""Finds the attacks, the enemy's profile, each role's returns and the turning points in a battle log."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from operational.memory.entries import MOST_ATTACKS, Attack, OpponentProfile, Returns
from operational.situation.events import KEY_BUILDINGS
from stavka.after_action.battle_log import BattleLog, EnemyAttack, Score
from stavka.after_action.report import TurningPoint

_MIN_HARM_CREDITS, _MIN_ATTACK_CREDITS = 300, 1500
"""An attack is not reported if it is below both of these and has no saboteur."""
_MIN_SWING_CREDITS, _SWING_SHARE = 1000, 0.06
"""The lead must move by this many credits, and this share of all that was destroyed, for the battle to have turned."""
_TRIMMED_SHARE = 0.2
"""A swing's slow start and end are trimmed off, each up to this share of the least swing."""
_MAX_SWINGS = 4

Locate = Callable[[complex], str]


def attacks_in(log: BattleLog) -> list[EnemyAttack]:
    def is_notable(attack: EnemyAttack) -> bool:
        counts = log.counts(attack.kinds)
        return bool(
            attack.harm >= _MIN_HARM_CREDITS
            or counts @ log.catalogue.cost >= _MIN_ATTACK_CREDITS
            or counts @ log.saboteurs
        )

    return list(filter(is_notable, log.attacks))


def enemy_profile(log: BattleLog) -> OpponentProfile:
    attacks = attacks_in(log)
    kept = [*attacks[:1], *sorted(attacks[1:], key=lambda one: -one.harm)[: MOST_ATTACKS - 1]]
    return OpponentProfile(
        attacks=tuple(_summarise(log, one) for one in sorted(kept, key=lambda one: one.start)),
        first_seen=log.first_seen,
        massed=log.by_role(log.counts(log.theirs) * log.catalogue.cost),
        killers=log.by_role(log.killers[False]),
    )


def _summarise(log: BattleLog, attack: EnemyAttack) -> Attack:
    counts = log.counts(attack.kinds)
    worth = counts * log.catalogue.cost
    speeds = np.repeat(log.catalogue.speed, counts.astype(int))
    return Attack(
        tick=attack.start,
        target="base" if attack.at_base else "harvesters",
        forces=log.by_role(counts),
        worth=round(worth.sum()),
        harm=round(attack.harm),
        speed=round(float(np.median(speeds)), 4) if len(speeds) else 0,
    )


def returns_of(log: BattleLog) -> Returns:
    fielded = log.by_role(log.counts(log.ours) * log.catalogue.cost)
    lost: Counter[str] = Counter()
    for loss in log.losses:
        if loss.ours and loss.role in fielded:
            lost[loss.role] += round(loss.credits)
    return Returns(fielded=fielded, destroyed=log.by_role(log.killers[True]), lost=dict(lost.most_common()))


def turning_points(log: BattleLog, locate: Locate) -> list[TurningPoint]:
    """The largest swings in the score, in order of time."""
    scores = [Score(0, 0, 0), *log.scores]
    least = max(_MIN_SWING_CREDITS, _SWING_SHARE * (scores[-1].destroyed + scores[-1].lost))
    lead = np.array([score.destroyed - score.lost for score in scores])
    swings = sorted(_swings(lead.tolist(), least), key=lambda swing: -abs(lead[swing[1]] - lead[swing[0]]))
    points = []
    for first, last in sorted(swings[:_MAX_SWINGS]):
        gain = (lead[first : last + 1] - lead[first]) * np.sign(lead[last] - lead[first])
        begins = np.flatnonzero(gain <= _TRIMMED_SHARE * least)[-1]
        ends = begins + np.flatnonzero(gain[begins:] >= gain[-1] - _TRIMMED_SHARE * least)[0]
        points.append(_point(log, scores[first + begins], scores[first + ends], locate))
    return points


def _swings(lead: Sequence[float], least: float) -> Iterator[tuple[int, int]]:
    """Yield the start and end index of each rise or fall of at least `least`."""
    low = high = direction = 0
    for at, value in enumerate(lead):
        low = at if direction <= 0 and value < lead[low] else low
        high = at if direction >= 0 and value > lead[high] else high
        if direction <= 0 and value - lead[low] >= least:
            yield from [(high, low)] * abs(direction)
            direction, high = 1, at
        elif direction >= 0 and lead[high] - value >= least:
            yield from [(low, high)] * abs(direction)
            direction, low = -1, at
    if direction:
        yield min(low, high), max(low, high)


def _point(log: BattleLog, start: Score, end: Score, locate: Locate) -> TurningPoint:
    destroyed, lost = end.destroyed - start.destroyed, end.lost - start.lost
    losses = [loss for loss in log.losses if start.tick < loss.tick <= end.tick]
    regions: Counter[str] = Counter()
    for loss in losses:
        regions[locate(loss.place)] += round(loss.credits)
    losers = Counter(loss.role for loss in losses if loss.ours == (lost > destroyed))
    return TurningPoint(
        start=start.tick,
        end=end.tick,
        region=max(regions, key=regions.__getitem__, default=""),
        destroyed=round(destroyed),
        lost=round(lost),
        buildings={role: losers[role] for role in KEY_BUILDINGS if losers[role]},
    )
