"""What each unit of a fight does now: shoot, move to its best tile, hold, or close up."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from battlefield.actors import HURT, RELOAD
from battlefield.arrays import Floats, Ints, Mask, Places, gaps
from tactical.fight import FAR, Fight, Tiles
from tactical.scoring import share_out, target_scores, tile_scores

_SHELL_SPLASH = 0.3


class Act(IntEnum):
    FOLLOW = 0
    """Nothing to shoot: keep up with the front."""
    ATTACK = 1
    MOVE = 2
    HOLD = 3


REASONS = (
    "",
    "waiting for the rest",
    "spreading out",
    "dodging a tank",
    "kiting",
    "falling back",
    "crushing",
    "screening",
)
"""Why a unit does not simply shoot. A later reason outranks an earlier one."""


@dataclass(frozen=True)
class Decisions:
    """By unit."""

    act: Ints
    quarry: Ints
    """The row of the foe that it shoots or would shoot; -1 for none."""
    place: Places
    reason: Ints
    """An index into `REASONS`."""


def decide(fight: Fight) -> Decisions:
    quarry = share_out(fight, target_scores(fight))
    act = np.where(quarry >= 0, Act.ATTACK, Act.FOLLOW)
    place = fight.ours.pos.copy()
    reason = np.zeros(len(act), np.int64)
    if fight.margin.min() == FAR:
        return Decisions(act, quarry, place, reason)

    firing = (quarry >= 0) & (fight.walk[np.arange(len(act)), quarry] == 0)
    urges = (_waiting(fight, firing), _crowded(fight), _dodging(fight), _kiting(fight, firing), _falling_back(fight))
    for code, urge in enumerate(urges, 1):
        reason[urge] = code
    if len(rows := np.flatnonzero(reason)):
        tiles = Tiles(fight, rows, quarry[rows])
        scores = tile_scores(tiles)
        best = scores.argmax(axis=1)
        better = scores.max(axis=1) > scores[:, 0] * fight.config.footwork.worth_moving
        better &= (reason[rows] != 1) | (fight.margin[rows] < 1)
        act[rows] = np.where(better, Act.MOVE, np.where(firing[rows], Act.ATTACK, Act.HOLD))
        place[rows] = tiles.places[np.arange(len(rows)), best]
    _crush(fight, quarry, act, place, reason)
    _screen(fight, quarry, act, place, reason)
    return Decisions(act, quarry, place, reason)


def _waiting(fight: Fight, firing: Mask) -> Mask:
    """The front stays outside the enemy's reach until enough have come up, and while siege guns clear the towers."""
    contact, ours = fight.config.contact, fight.ours
    mobile_margin = np.where(fight.fixed, FAR, fight.margins).min(axis=1)
    able: Mask = (fight.margin < contact.wait_margin) & (mobile_margin > 0) & ~fight.catalogue.indirect[ours.kind]
    if not fight.intent.patient or not able.any():
        return np.zeros(len(ours), bool)
    if fight.towers_besieged and mobile_margin.min() > contact.wait_margin:
        return able
    front = fight.margin < contact.front_depth
    cost = fight.catalogue.cost[ours.kind]
    committed = (mobile_margin <= 0).mean() > 1 / 6 or (fight.margin <= 0).mean() > 1 / 3
    if committed or cost[front].sum() >= contact.front_share * cost.sum():
        return np.zeros(len(ours), bool)
    return able & ~(firing & (fight.margin > 0)) & (fight.field.odds(ours[front], fight.foes) < contact.front_odds)


def _between_shots(fight: Fight) -> Mask:
    return fight.ours.column(RELOAD) > fight.config.footwork.step_ticks


def _crowded(fight: Fight) -> Mask:
    shells = fight.catalogue.splash[fight.foes.kind] > _SHELL_SPLASH
    if not shells.any():
        return np.zeros(len(fight.ours), bool)
    cells = fight.surface.indices(fight.ours.pos)
    packed = np.bincount(cells)[cells] >= fight.config.footwork.spread_crowd
    crowded: Mask = packed & (fight.margins[:, shells].min(axis=1) < 0) & _between_shots(fight)
    return crowded


def _dodging(fight: Fight) -> Mask:
    tanks = fight.catalogue.crushes[fight.foes.kind] & (fight.gap < fight.config.footwork.dodge_cells)
    dodging: Mask = tanks.any(axis=1) & fight.catalogue.of("infantry")[fight.ours.kind] & _between_shots(fight)
    return dodging


def _kiting(fight: Fight, firing: Mask) -> Mask:
    """Those who outrange the nearest threat, and can keep away from it or are too frail to stand."""
    catalogue, footwork, kinds = fight.catalogue, fight.config.footwork, fight.ours.kind
    rows, nearest = np.arange(len(kinds)), fight.margins.argmin(axis=1)
    edge = fight.reach[rows, nearest] - fight.their_reach[rows, nearest]
    guns = catalogue.indirect[kinds]
    nimble = catalogue.speed[kinds] >= catalogue.speed[fight.foes.kind[nearest]]
    free = catalogue.turret[kinds] | _between_shots(fight) | (guns & ~firing)
    kiting: Mask = (fight.margin < footwork.kite_margin) & free & (guns | (nimble & (edge >= footwork.kite_edge)))
    return kiting & ~catalogue.of("air")[kinds] & ~(fight.fixed[nearest] & (fight.margin > 0.5))


def _falling_back(fight: Fight) -> Mask:
    """The unarmed, and the wounded who are being shot at, until the enemy turns on somebody healthier."""
    catalogue, footwork, ours = fight.catalogue, fight.config.footwork, fight.ours
    by_layer = np.array(
        [footwork.infantry_health, footwork.light_health, footwork.tank_health, 0, footwork.light_health]
    )
    health = ours.hp / catalogue.hp[ours.kind]
    wounded = health < by_layer[fight.field.threats.layer[ours.kind]]
    shot_at = fight.field.tick - ours.column(HURT) < footwork.shaken_ticks
    relieved = health < health[catalogue.armed[ours.kind]].max(initial=0) - footwork.healthier
    falling: Mask = (wounded & shot_at & relieved & (fight.margin < 1)) | (
        ~catalogue.armed[ours.kind] & (fight.margin < 1)
    )
    return falling


def _crush(fight: Fight, quarry: Ints, act: Ints, place: Places, reason: Ints) -> None:
    """A tank whose target is a soldier drives through the thickest of them, firing as it goes.

    Not while a vehicle that can hurt it is in range, nor where our siege guns are about to shell.
    """
    catalogue, footwork, ours, foes = fight.catalogue, fight.config.footwork, fight.ours, fight.foes
    guns = catalogue.indirect[ours.kind] & (quarry >= 0) & (ours.column(RELOAD) < footwork.salvo_ticks)
    shelled = (gaps(foes.pos, foes.pos[quarry[guns]]) < footwork.blast_cells).any(axis=1)
    soldiers = catalogue.of("infantry")[foes.kind] & ~shelled
    able = catalogue.crushes[ours.kind] & catalogue.turret[ours.kind] & (reason == 0) & (quarry >= 0) & soldiers[quarry]
    able &= ~((fight.walk == 0) & (fight.their_dps > 0) & catalogue.of("vehicle")[foes.kind]).any(axis=1)
    if not able.any():
        return
    tanks = np.flatnonzero(able)
    crowd = (gaps(foes.pos, foes.pos) < 1) @ (soldiers * catalogue.cost[foes.kind])
    gap = fight.gap[tanks]
    appeal: Floats = crowd * (soldiers & fight.allowed[tanks] & (gap < footwork.crush_cells)) / (1 + gap) ** 2
    near = appeal.max(axis=1) > 0
    tanks, victims = tanks[near], foes.pos[appeal.argmax(axis=1)[near]]
    way = victims - ours.pos[tanks]
    act[tanks], reason[tanks] = Act.MOVE, REASONS.index("crushing")
    place[tanks] = victims + way / np.maximum(np.abs(way), 0.1)


def _screen(fight: Fight, quarry: Ints, act: Ints, place: Places, reason: Ints) -> None:
    """Soldiers who can hardly scratch a tower run up to it: they light it, draw its fire and leave room for rockets."""
    catalogue, ours, cells = fight.catalogue, fight.ours, fight.config.footwork.screen_cells
    rows = np.arange(len(ours))
    storming = (act == Act.ATTACK) & (reason == 0) & fight.fixed[quarry] & (fight.their_dps[rows, quarry] > 0)
    if not cells or not storming.any():
        return
    feeble = fight.dps[rows, quarry] < fight.config.footwork.feeble * catalogue.best_dps[ours.kind]
    able = storming & feeble & catalogue.of("infantry")[ours.kind] & (fight.gap[rows, quarry] > cells + 1)
    able &= np.isin(quarry, quarry[storming & ~feeble])
    towers = fight.foes.pos[quarry[able]]
    way = ours.pos[able] - towers
    act[able], reason[able] = Act.MOVE, REASONS.index("screening")
    place[able] = fight.surface.places(
        fight.surface.shore(fight.zone)[fight.surface.indices(towers + cells * way / np.abs(way))]
    )
