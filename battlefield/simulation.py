"""Plays fights forward, many at once. A group is units of one kind that stand together, with one pool of health.

Each group walks at the nearest enemies that it can hurt, and stops to shoot at those that are in range and that its
side sees. Arrays are indexed [fight, side, group], and then by the other side's group.
"""

from typing import NamedTuple

import numpy as np

from battlefield.arrays import TINY, Floats, Ints, Places
from battlefield.gunnery import DamageModel

_LONGEST_TICKS = 1500  # A fight that is not over by then is judged as it stands.
_MOST_STEPS = 60
_STEP_CELLS, _STEP_LOSS, _STEP_TICKS = 1.2, 0.08, 150
"""A step ends when a group in contact has walked so far, or a side has lost such a share, or after so long."""
_BEATEN_SHARE = 0.02  # The share of its strength at which a side has lost.
_ALARM_SHARE = 0.05  # The share whose loss brings all who waited.
_PINNED_SHARE_PER_TICK = 0.002
"""The share of its health a tick at which fire halves the pace of soldiers, who lie down."""
_FAR_CELLS, _LEAST_PULL = 40, 1e-200
"""Beyond so many cells all are equally distant, so that no pull is as small as that."""


class Groups(NamedTuple):
    kind: Ints
    number: Floats
    """0 pads a side."""
    health: Floats
    """In whole units."""
    load: Floats
    """The share of its ammunition that is left."""
    edge: Floats
    """From the handicaps."""
    pos: Places
    waits: Floats
    roused: Floats
    """The tick until which it stands, and the share of its speed at which it advances sooner if its side is hit."""
    known: Floats
    """1 if the other side knows its place from the start."""


class SimulationResult(NamedTuple):
    lost: Floats
    """By [fight, side], in credits."""
    left: Floats
    """By [fight, side], the share of its strength. An aircraft that has spent its load has none."""
    ticks: Floats


def _theirs(values: Floats) -> Floats:
    """Each side's figures, laid out as the other side's targets."""
    return values[:, ::-1, None, :]


def _ramp(inside: Floats) -> Floats:
    return np.minimum(np.maximum(inside, 0), 1)


def _suffered(shooters: Floats, fire: Floats) -> Floats:
    """By target, the sum of what so many shooters each do."""
    return (shooters[..., None, :] @ fire)[:, ::-1, 0]


def simulate(gunnery: DamageModel, groups: Groups) -> SimulationResult:
    clash = _Clash(gunnery, groups)
    for _ in range(_MOST_STEPS):
        if not clash.step():
            break
    lost = gunnery.catalogue.cost[groups.kind] * (groups.number - clash.alive())
    return SimulationResult(lost.sum(axis=-1), clash.left()[..., 0], clash.ticks[:, 0, 0])


class _Clash:
    """Health and harm are shares of what a group began with."""

    def __init__(self, gunnery: DamageModel, groups: Groups) -> None:
        catalogue, fit, kind, count = gunnery.catalogue, gunnery.constants, groups.kind, groups.number
        self.fit, self.groups = fit, groups
        self.soldier, armed = gunnery.soldier[kind], catalogue.armed[kind]
        self.room = np.where(self.soldier, fit.footprint, 1.0 * catalogue.fighter[kind])
        driving = fit.traffic * np.where(catalogue.turret[kind], 1, fit.turning)
        self.speed = catalogue.speed[kind] * np.where(self.soldier, 1, driving)
        self.wounded = np.minimum(fit.wounded * np.sqrt(count), count)
        self.last = fit.last / count.clip(TINY)
        worth = catalogue.cost[kind].clip(1) * groups.health * armed
        self.worth = worth / worth.sum(axis=-1, keepdims=True).clip(TINY)

        pair = kind[..., None], kind[:, ::-1, None, :]
        edge = groups.edge[..., None] / _theirs(groups.edge * groups.health.clip(TINY))
        self.point_blank, self.splash = gunnery.point_blank[pair] * edge, gunnery.splash[pair] * edge
        self.astray = self.point_blank - gunnery.direct[pair] * edge
        self.cycle, self.rounds, self.dodge = gunnery.cycle[pair], gunnery.rounds[pair], gunnery.dodge[pair]
        self.flight, self.chain = fit.overkill * gunnery.flight[pair], gunnery.chain[kind]
        self.healing = gunnery.healing[kind[..., None], kind[..., None, :]]
        self.heals, self.carries = self.healing.any(), self.rounds.any()
        self.alike = (self.room[..., None] == self.room[..., None, :]) * 1.0
        self.jostle = 1 / (fit.frontage * catalogue.range[kind].clip(1))

        # A healer walks at any gun until it sees it.
        self.quarry = np.where(armed[..., None], self.point_blank > 0, _theirs(armed.astype(float))) * 1.0
        sight, least = catalogue.sight[kind][..., None], catalogue.min_reach[kind][..., None]
        self.reach = np.where(armed[..., None], catalogue.reach[pair], sight).clip(TINY)
        self.contact = np.maximum(self.reach, self.reach[:, ::-1].swapaxes(-1, -2))
        self.shells = catalogue.indirect[kind][..., None] * _theirs(1.0 * catalogue.fixed[kind])
        # A group has depth, so it comes into range or sight by degrees. These three are in such depths.
        depth = fit.depth * np.sqrt(count * self.room)
        self.depth = fit.fringe + depth[..., None] + _theirs(depth)
        self.in_reach = (self.reach - fit.roll * catalogue.speed[kind][..., None]) / self.depth + 0.5
        self.too_near = np.where(least > 0, fit.too_near * least / self.depth - 0.5, -1)
        self.in_sight = (sight + fit.glimpse) / self.depth + 0.5

        self.pos, self.load, self.ticks = groups.pos.copy(), groups.load.copy(), np.zeros((len(kind), 1, 1))
        self.health, self.loaded, self.harm = (count > 0) * 1.0, np.ones(count.shape), np.zeros(count.shape)
        self.kept, self.found = np.zeros(edge.shape), _theirs(groups.known)
        """The aim that stays on targets that still live, and how well each target has ever been seen."""

    def alive(self) -> Floats:
        health = self.health
        return self.groups.number * health + self.wounded * (1 - health) * health / (health + self.last)

    def left(self) -> Floats:
        return (self.worth * self.health * (self.load > 0)).sum(axis=-1, keepdims=True)

    def step(self) -> bool:
        """Whether any fight was still going."""
        left, groups, fit = self.left(), self.groups, self.fit
        going = (left.min(axis=1, keepdims=True) > _BEATEN_SHARE) & (self.ticks < _LONGEST_TICKS)
        if not going.any():
            return False
        alive = self.alive()
        there, shooters = np.minimum(2 * alive, 1), alive * (self.load > 0)
        way = self.pos[:, ::-1, None, :] - self.pos[..., None]
        gap = np.abs(way)
        apart = gap / self.depth
        near = self._in_range(apart, there)
        pull = np.exp(np.minimum(gap, _FAR_CELLS) / -fit.nearest) * _theirs(alive) * self.quarry

        heading = np.sign((pull * way).sum(axis=-1))
        pace = np.where(self.ticks < groups.waits, groups.roused * _ramp((1 - left) / _ALARM_SHARE), 1)
        upright = 1 - self.soldier * self.harm / (self.harm + _PINNED_SHARE_PER_TICK)
        moving = pace * (1 - near.max(axis=-1)) * upright * there * (heading != 0)

        near *= _ramp(apart - self.too_near)
        engaged = near.max(axis=-1)
        aim = self._aim(near, pull, engaged, shooters)
        fire, deaths = self._fire(aim, np.minimum(gap / self.reach, 1), alive, shooters, moving)
        self.harm = self._unhealed(_suffered(shooters, fire), alive)

        ticks = going * self._stride(gap, there, moving)
        opening = fit.first_volley * self.loaded * going
        self.health = np.maximum(self.health - self.harm * ticks - _suffered(shooters * opening, fire * self.cycle), 0)
        if self.carries:
            self.load -= (aim * self.rounds * (ticks[..., None] + opening[..., None] * self.cycle)).sum(axis=-1)
        self.loaded *= 1 - engaged
        self.kept = aim * _theirs(np.exp(deaths * ticks / -fit.loyalty))
        self.pos += heading * moving * self.speed * ticks
        self.ticks += ticks
        return True

    def _in_range(self, apart: Floats, there: Floats) -> Floats:
        """The share of each group that has each target in range and known. Siege guns remember a building's place."""
        seen = (_ramp(self.in_sight - apart) * there[..., None]).max(axis=-2, keepdims=True)
        self.found = np.maximum(self.found, seen)
        return _ramp(self.in_reach - apart) * np.maximum(seen, self.shells * self.found) * _theirs(there) * self.quarry

    def _aim(self, near: Floats, pull: Floats, engaged: Floats, shooters: Floats) -> Floats:
        """The share of each group that fires at each target. Those who have none take the nearest."""
        firing = engaged / (1 + self.jostle * (shooters * engaged * self.room).sum(axis=-1, keepdims=True))
        kept, fresh = np.minimum(self.kept, near), near * pull
        free = np.maximum(firing - kept.sum(axis=-1), 0)
        return kept + fresh * (free / (fresh.sum(axis=-1) + _LEAST_PULL))[..., None]

    def _fire(self, aim: Floats, far: Floats, alive: Floats, shooters: Floats, moving: Floats) -> tuple[Floats, Floats]:
        """The harm that one shooter does to each group in a tick, and how often one who is being shot at dies."""
        crowd = (self.alike @ alive[..., None])[..., 0]
        packed = np.maximum(crowd - 1, 0) / (crowd + self.fit.crowd)
        fire = aim * (self.point_blank - self.astray * far + self.splash * _theirs(packed))
        fire /= 1 + self.dodge * far * _theirs(moving)
        deaths = _suffered(shooters, fire) * self.groups.number / np.sqrt(np.maximum(alive, 1))
        wasted = (self.flight * far + self.fit.dawdle) * _theirs(deaths)
        return fire * _theirs(1 + self.chain * packed) / (1 + wasted), deaths

    def _unhealed(self, harm: Floats, alive: Floats) -> Floats:
        """Healers share themselves among those who are being hurt, and never quite keep up."""
        if not self.heals:
            return harm
        patients = (self.healing > 0) @ (harm * self.groups.health)[..., None]
        mended = (alive[..., None, :] @ (self.healing * harm[..., None, :] / (patients + TINY)))[..., 0, :]
        return harm * harm / (harm + mended + TINY)

    def _stride(self, gap: Floats, there: Floats, moving: Floats) -> Floats:
        """By fight, the ticks of this step."""
        clear = np.where(_theirs(there) > 0, gap - self.contact, np.inf).min(axis=-1)
        haste = (moving * self.speed / np.maximum(clear / 2, _STEP_CELLS)).max(axis=(1, 2), keepdims=True)
        bleeding = (self.harm * self.worth).sum(axis=-1, keepdims=True).max(axis=1, keepdims=True) / _STEP_LOSS
        return 1 / np.maximum(np.maximum(haste, bleeding), 1 / _STEP_TICKS)
