"""The damage that a unit can expect at a place: a sum of named exposures, each with a learned weight.

An exposure is damage a tick: by the rules, from the foes that stand in some relation to the place; or else a guess at
those that are not seen.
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
    """By [unit, place, exposure], for these units, each at its own row of `places` while the rest stay put."""
    smarting = (fight.field.tick - fight.ours.column(HURT) < _RECENT_TICKS) & (fight.ours.column(HURT) > 0)
    open_to = np.where(fight.their_dps > 0, fight.gap, np.inf)
    nearest = open_to.min(axis=0)
    reached, foremost = fight.margins < 0, open_to < nearest + _ABREAST_CELLS
    runner_up = np.partition(open_to, 1, axis=0)[1] if len(open_to) > 1 else np.inf

    def rivals(among: Mask) -> Floats:
        """How many share each foe's fire with the unit, itself included."""
        counts: Floats = (among.sum(axis=0) - among[rows] + 1.0)[:, None]
        return counts

    gap = np.abs(places[:, :, None] - fight.foes.pos) - fight.bulk
    margin = gap - fight.their_reach[rows, None]
    fire = (fight.their_dps[rows] * fight.edge)[:, None]
    within = fire * (margin < 0)
    closing = fire * ((margin >= 0) & (margin < _APPROACH_CELLS) & ~fight.fixed)
    ahead = np.where(open_to[rows] == nearest, runner_up, nearest)[:, None] - gap
    first = np.where(ahead > _ABREAST_CELLS, 1, (ahead > -_ABREAST_CELLS) / rivals(foremost))
    parts = {
        "nearest": within * first,
        "next": closing * first,
        "shared": within / rivals(reached),
        "targeted": within * smarting[rows, None, None] / rivals(reached & smarting[:, None]),
    }
    sums = {name: part.sum(axis=2) for name, part in parts.items()}
    near = gaps(places.ravel(), fight.ours.pos) < _NEARBY_CELLS
    whole = fight.catalogue.hp[fight.ours.kind[rows], None] / HORIZON_TICKS
    sums["wounds"] = whole * ((near & smarting).sum(axis=1) / near.sum(axis=1).clip(1)).reshape(places.shape)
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
    """Of this health, within the horizon, to so much damage a tick. It nears 1, since fire on the dead is wasted."""
    return -np.expm1(-HORIZON_TICKS * damage / health)
