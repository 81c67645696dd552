"""Finds the attacks, the enemy's profile, each role's returns and the turning points in a battle log."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from operational.memory.entries import MOST_ATTACKS, Attack, OpponentProfile, Returns
from operational.situation.events import KEY_BUILDINGS
from stavka.after_action.battle_log import BattleLog, EnemyAttack, Score
from stavka.after_action.report import TurningPoint

_LEAST_HARM_CREDITS, _LEAST_ATTACK_CREDITS = 300, 1500
"""An attack with less than both, and no saboteur, is not reported."""
_LEAST_SWING_CREDITS, _SWING_SHARE = 1000, 0.06
"""The lead must move by this many credits, and this share of all that was destroyed, for the battle to have turned."""
_SETTLED_SHARE = 0.2
"""Of that, what a swing may have moved before it is said to begin, and after it is said to end."""
_MOST_SWINGS = 4

Locate = Callable[[complex], str]


def attacks_in(log: BattleLog) -> list[EnemyAttack]:
    def is_telling(attack: EnemyAttack) -> bool:
        counts = log.counts(attack.kinds)
        return bool(
            attack.harm >= _LEAST_HARM_CREDITS
            or counts @ log.catalogue.cost >= _LEAST_ATTACK_CREDITS
            or counts @ log.saboteurs
        )

    return list(filter(is_telling, log.attacks))


def enemy_profile(log: BattleLog) -> OpponentProfile:
    attacks = attacks_in(log)
    kept = [*attacks[:1], *sorted(attacks[1:], key=lambda one: -one.harm)[: MOST_ATTACKS - 1]]
    return OpponentProfile(
        attacks=tuple(_onslaught(log, one) for one in sorted(kept, key=lambda one: one.start)),
        first_seen=log.first_seen,
        massed=log.by_role(log.counts(log.theirs) * log.catalogue.cost),
        killers=log.by_role(log.killers[False]),
    )


def _onslaught(log: BattleLog, attack: EnemyAttack) -> Attack:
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
    for fall in log.falls:
        if fall.ours and fall.role in fielded:
            lost[fall.role] += round(fall.credits)
    return Returns(fielded=fielded, destroyed=log.by_role(log.killers[True]), lost=dict(lost.most_common()))


def turning_points(log: BattleLog, locate: Locate) -> list[TurningPoint]:
    """The largest, in order of time."""
    scores = [Score(0, 0, 0), *log.scores]
    least = max(_LEAST_SWING_CREDITS, _SWING_SHARE * (scores[-1].destroyed + scores[-1].lost))
    lead = np.array([score.destroyed - score.lost for score in scores])
    swings = sorted(_swings(lead.tolist(), least), key=lambda swing: -abs(lead[swing[1]] - lead[swing[0]]))
    points = []
    for first, last in sorted(swings[:_MOST_SWINGS]):
        gain = (lead[first : last + 1] - lead[first]) * np.sign(lead[last] - lead[first])
        begins = np.flatnonzero(gain <= _SETTLED_SHARE * least)[-1]
        ends = begins + np.flatnonzero(gain[begins:] >= gain[-1] - _SETTLED_SHARE * least)[0]
        points.append(_point(log, scores[first + begins], scores[first + ends], locate))
    return points


def _swings(lead: Sequence[float], least: float) -> Iterator[tuple[int, int]]:
    """From each low to the next high and back, where those are at least so far apart."""
    low = high = way = 0
    for at, value in enumerate(lead):
        low = at if way <= 0 and value < lead[low] else low
        high = at if way >= 0 and value > lead[high] else high
        if way <= 0 and value - lead[low] >= least:
            yield from [(high, low)] * abs(way)
            way, high = 1, at
        elif way >= 0 and lead[high] - value >= least:
            yield from [(low, high)] * abs(way)
            way, low = -1, at
    if way:
        yield min(low, high), max(low, high)


def _point(log: BattleLog, start: Score, end: Score, locate: Locate) -> TurningPoint:
    destroyed, lost = end.destroyed - start.destroyed, end.lost - start.lost
    falls = [fall for fall in log.falls if start.tick < fall.tick <= end.tick]
    regions: Counter[str] = Counter()
    for fall in falls:
        regions[locate(fall.place)] += round(fall.credits)
    losers = Counter(fall.role for fall in falls if fall.ours == (lost > destroyed))
    return TurningPoint(
        start=start.tick,
        end=end.tick,
        region=max(regions, key=regions.__getitem__, default=""),
        destroyed=round(destroyed),
        lost=round(lost),
        buildings={role: losers[role] for role in KEY_BUILDINGS if losers[role]},
    )
