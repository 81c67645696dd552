"""Turns actors, or counts by kind, into the groups that the simulation takes."""

from collections.abc import Sequence

import numpy as np

from battlefield.actors import AMMO, Actors
from battlefield.arrays import Floats, clearance, gaps
from battlefield.gunnery import DamageModel
from battlefield.simulation import Groups

_GROUP_CELLS = 5  # The side of the square whose units of a kind are one group. It doubles while there are too many.
_MOST_GROUPS = 14  # Of a side, unless it has more kinds than that.
_TOWER_CELLS = 5  # Beyond its range from where the sides meet, a tower still joins: a fight is about this deep.
_GUARD_CELLS = 8  # Units this near to a tower that joins stay by it.
_SIEGE_TICKS = 1000  # How long an army would let its guns shell towers before it went in.
_APART_CELLS, _RANK_CELLS = 14, 0.2
"""Armies with no places start so far apart, each kind so much further back for each cell of its range."""

Sides = tuple[Groups, Groups]
"""Ours and theirs, each with one dimension."""


def placed(gunnery: DamageModel, ours: Actors, theirs: Actors, edges: Floats, at: complex | None) -> Sides:
    """The fight that begins where the sides are nearest. Neither may be empty, and `edges` are theirs."""
    catalogue, fixed = gunnery.catalogue, gunnery.catalogue.fixed[ours.kind]
    apart = gaps(ours.pos if at is None else np.array([at], complex), theirs.pos)
    first, met = np.unravel_index(apart.argmin(), apart.shape)
    scene = theirs.pos[met]
    front = ours.pos[first] if at is None else scene
    if at is not None and not fixed.all():
        behind = np.abs(ours.pos - at)
        column = at + (behind - behind[~fixed].min()) * (np.sign(at - scene) or 1)
        ours = Actors(ours.table, np.where(fixed, ours.pos, column))

    def joined(side: Actors, edge: Floats, place: complex) -> Groups:
        within = np.abs(side.pos - place) <= catalogue.reach[side.kind].max(axis=1) + _TOWER_CELLS
        joins = gunnery.fights[side.kind] & (within | ~catalogue.fixed[side.kind])
        return _grouped(gunnery, side[joins], edge[joins])

    us, them = joined(ours, np.ones(len(ours)), front), joined(theirs, edges, scene)
    return _posted(gunnery, us, them, attacking=at is not None, may_wait=True)


def counted(gunnery: DamageModel, ours: Floats, theirs: Floats, edge: float, defending: bool) -> Sides:
    """Two whole armies by kind, face to face. If we have guns that outrange their towers, the rest let them work."""

    def drawn_up(counts: Floats, edge: float, way: int) -> Groups:
        kind = np.flatnonzero(counts * gunnery.fights)
        ones, back = np.ones(len(kind)), _APART_CELLS / 2 + _RANK_CELLS * gunnery.catalogue.range[kind]
        return Groups(kind, counts[kind], counts[kind], ones, edge * ones, way * back + 0j, 0 * ones, ones, ones)

    catalogue, us, them = gunnery.catalogue, drawn_up(ours, 1, -1), drawn_up(theirs, edge, 1)
    towers = (catalogue.range * catalogue.fixed)[them.kind].max(initial=0)
    guns = catalogue.indirect[us.kind] & (catalogue.range[us.kind] > towers)
    if towers and guns.any():
        us = us._replace(waits=np.where(guns, 0.0, _SIEGE_TICKS))
    return _posted(gunnery, us, them, attacking=False, may_wait=defending)


def stacked(fights: Sequence[Sides]) -> Groups:
    width = max(1, *(len(side.kind) for sides in fights for side in sides))
    whole = Groups._make(np.zeros((len(fights), 2, width), column.dtype) for column in fights[0][0])
    whole.edge[:] = 1
    for fight, sides in enumerate(fights):
        for index, side in enumerate(sides):
            for into, column in zip(whole, side, strict=True):
                into[fight, index, : len(column)] = column
    return whole


def _grouped(gunnery: DamageModel, side: Actors, edge: Floats) -> Groups:
    catalogue, cells = gunnery.catalogue, _GROUP_CELLS
    most, offset = max(_MOST_GROUPS, len(np.unique(side.kind))), side.pos - side.pos.sum() / max(len(side), 1)
    while True:
        square = np.round(offset / cells)
        keys, group = np.unique(square * len(catalogue.types) + side.kind, return_inverse=True)
        if len(keys) <= most:
            break
        cells *= 2
    kind, count, ones = np.zeros(len(keys), np.int64), np.bincount(group).astype(float), np.ones(len(keys))
    kind[group] = side.kind

    def mean(values: Floats) -> Floats:
        return np.bincount(group, values) / count

    ammo, full = side.column(AMMO), catalogue.ammo[side.kind]
    load = mean(np.where((ammo < 0) | (full == 0), 1, ammo / full.clip(1)))
    health, pos = count * mean(side.hp.clip(1)) / catalogue.hp[kind], mean(side.pos.real) + 1j * mean(side.pos.imag)
    return Groups(kind, count, health, load, mean(edge), pos, 0 * ones, ones, 0 * ones)


def _posted(gunnery: DamageModel, ours: Groups, theirs: Groups, *, attacking: bool, may_wait: bool) -> Sides:
    """A side waits if it has towers or is being attacked; if both would, we go."""
    fixed = gunnery.catalogue.fixed

    def waiting(side: Groups) -> Groups:
        guards = clearance(side.pos, side.pos[fixed[side.kind]]) < _GUARD_CELLS
        return side._replace(waits=side.waits + np.inf, roused=np.where(guards, gunnery.constants.sally, 1))

    if attacking or fixed[theirs.kind].any():
        return ours, waiting(theirs._replace(known=np.maximum(theirs.known, attacking)))
    return (waiting(ours) if may_wait and fixed[ours.kind].any() else ours), theirs
