"""The damage that a unit can expect at a place: a sum of named exposures, each with a learned weight.

An exposure is damage per tick from one class of foes, such as those to which the unit would be the nearest target.
`ExposuresConfig` describes each. The config and the manual call the result *peril*.
"""

import numpy as np

from battlefield.actors import HURT
from battlefield.arrays import Floats, Ints, Mask, Places, gaps
from tactical.config import ExposuresConfig
from tactical.fight import Fight

HORIZON_TICKS = 48
"""How far ahead it looks: about one reload of a tank or a rocket."""
EXPOSURES = tuple(ExposuresConfig.model_fields)
_APPROACH_CELLS = 2.0  # Cells that a foe closes within the horizon.
_ABREAST_CELLS = 0.5  # A foe is as likely to pick any unit within this many cells of being its nearest.
_NEARBY_CELLS = 1.5  # Cells within which a friend's wound is a warning.
_RECENT_TICKS = 24  # A unit hurt within this many ticks is still somebody's target.


def exposures(fight: Fight, rows: Ints, places: Places) -> Floats:
    """By [unit, place, exposure]. Each unit in `rows` is tried at its row of `places`, with the others unmoved."""
    recently_hit = (fight.field.tick - fight.ours.column(HURT) < _RECENT_TICKS) & (fight.ours.column(HURT) > 0)
    open_to = np.where(fight.their_dps > 0, fight.gap, np.inf)
    nearest = open_to.min(axis=0)
    reached, foremost = fight.margins < 0, open_to < nearest + _ABREAST_CELLS
    runner_up = np.partition(open_to, 1, axis=0)[1] if len(open_to) > 1 else np.inf

    def sharing(among: Mask) -> Floats:
        """How many share each foe's fire with the unit, itself included."""
        counts: Floats = (among.sum(axis=0) - among[rows] + 1.0)[:, None]
        return counts

    gap = np.abs(places[:, :, None] - fight.foes.pos) - fight.bulk
    margin = gap - fight.their_reach[rows, None]
    fire = (fight.their_dps[rows] * fight.edge)[:, None]
    within = fire * (margin < 0)
    closing = fire * ((margin >= 0) & (margin < _APPROACH_CELLS) & ~fight.fixed)
    ahead = np.where(open_to[rows] == nearest, runner_up, nearest)[:, None] - gap
    first = np.where(ahead > _ABREAST_CELLS, 1, (ahead > -_ABREAST_CELLS) / sharing(foremost))
    parts = {
        "nearest": within * first,
        "next": closing * first,
        "shared": within / sharing(reached),
        "targeted": within * recently_hit[rows, None, None] / sharing(reached & recently_hit[:, None]),
    }
    sums = {name: part.sum(axis=2) for name, part in parts.items()}
    near = gaps(places.ravel(), fight.ours.pos) < _NEARBY_CELLS
    whole = fight.catalogue.hp[fight.ours.kind[rows], None] / HORIZON_TICKS
    sums["wounds"] = whole * ((near & recently_hit).sum(axis=1) / near.sum(axis=1).clip(1)).reshape(places.shape)
    sums["unseen"] = whole * np.ones(places.shape)
    return np.stack([sums[name] for name in EXPOSURES], axis=2)


def expected_damage(fight: Fight, rows: Ints, places: Places) -> Floats:
    """By [unit, place], the share of its present health that the unit can expect to lose within the horizon."""
    soldier, vehicle = (
        [getattr(weights, name) for name in EXPOSURES]
        for weights in (fight.config.soldier_peril, fight.config.vehicle_peril)
    )
    weights = np.where(fight.soldiers[rows, None], soldier, vehicle)
    damage = (exposures(fight, rows, places) * weights[:, None]).sum(axis=2)
    return share_lost(damage, fight.ours.hp[rows, None].clip(1))


def share_lost(damage: Floats, health: Floats | Ints) -> Floats:
    """The share of `health` that `damage` per tick takes within the horizon. It approaches 1, and never exceeds it."""
    return -np.expm1(-HORIZON_TICKS * damage / health)
