"""Picks targets, fires, lands the shots and counts the dead."""

import numpy as np

from bridge.arena.kinds import AIR, Array, gap
from bridge.arena.world import (
    ATTACK,
    ATTACK_ANYTHING,
    ATTACK_MOVE,
    DEFEND,
    HOLD_FIRE,
    IDLE,
    MOVE,
    NEUTRAL,
    SHELL,
    STEP,
    World,
)

FALLOFF = (1.0, 0.37, 0.14, 0.05, 0.0)
"""The share of the damage at each multiple of a warhead's spread."""
AIM_TICKS = 12
"""To turn to a new target."""
OVERRUN = 1.0
"""A marching vehicle rolls on by up to this many cells before it halts to fire, each by its own share."""
PRONE_TICKS = 50


def fight(world: World) -> None:
    _pursue(world)
    _choose(world)
    _fire(world)
    _land(world)
    np.maximum(world.actors.reload - STEP, 0, out=world.actors.reload)


def _pursue(world: World) -> None:
    """Follow an ordered target while it is visible, backing off if too near.

    Once it is hidden, go to where it was last seen.
    """
    actors, kinds = world.actors, world.kinds
    rows = np.flatnonzero(actors.order == ATTACK)
    if not rows.size:
        return
    quarry = world.row[actors.target[rows]]
    seen = world.seen[actors.team[rows], actors.target[rows]] & (quarry >= 0)
    away = actors.place[rows] - actors.place[quarry]
    least = kinds.min_range[kinds.weapon[actors.kind[rows], actors.kind[quarry]]]
    too_near = gap(away, kinds.extent[actors.kind[quarry]]) < least
    retreat = world.ground.middle[world.ground.cell(actors.place[rows] + 2 * np.exp(1j * np.angle(away)))]
    actors.goal[rows[seen]], actors.arrived[rows] = np.where(too_near, retreat, actors.place[quarry])[seen], False
    over = quarry < 0
    actors.order[rows[~seen]] = np.where(over[~seen], IDLE, ATTACK_MOVE)


def _choose(world: World) -> None:
    """Aim at the ordered target, or else keep the last one, or else take the nearest in range."""
    actors, kinds = world.actors, world.kinds
    order, kind = actors.order, actors.kind
    dark = np.array([side.drained > side.provided for side in world.sides])[actors.owner]
    able = kinds.armed[kind] & ~(dark & kinds.can["needs_power"][kind]) & ((actors.ammo >= 1) | (kinds.ammo[kind] == 0))
    watchful = (order == IDLE) | ((order == MOVE) & kinds.can["turret"][kind])
    free = ((order == ATTACK_MOVE) | (watchful & (actors.stance >= DEFEND))) & ~kinds.suicidal[kind]
    marching = (order == ATTACK_MOVE) & ~actors.engaged & ~kinds.on_foot[kind] & (kinds.domain[kind] != AIR)
    overrun = marching * OVERRUN * (actors.id * 0.618 % 1)
    aim = np.zeros_like(actors.aim)
    for team in range(world.teams):
        foes = np.flatnonzero(world.seen[team, actors.id] & world.hostile(team))
        rows = np.flatnonzero(able & (actors.team == team) & (free | (order == ATTACK)))
        if not foes.size or not rows.size:
            continue
        weapon = kinds.weapon[kind[rows, None], kind[foes]]
        apart = gap(actors.place[rows, None] - actors.place[foes], kinds.extent[kind[foes]])
        harmless = kinds.fixed[kind[foes]] & ~kinds.armed[kind[foes]]
        wanted = np.where(
            free[rows, None],
            kinds.prey[kind[foes]]
            & (~harmless | (actors.stance[rows, None] == ATTACK_ANYTHING) | actors.assault[rows, None]),
            actors.target[rows, None] == actors.id[foes],
        )
        valid = (
            wanted
            & (weapon > 0)
            & (apart <= kinds.range[weapon] - overrun[rows, None])
            & (apart >= kinds.min_range[weapon])
        )
        best = np.where(valid, apart * (actors.aim[rows, None] != actors.id[foes]), np.inf).argmin(axis=1)
        aim[rows] = actors.id[foes[best]] * valid.any(axis=1)
    turning = (aim > 0) & (aim != actors.aim)
    actors.reload[turning] = np.maximum(actors.reload[turning], AIM_TICKS)
    shelling = able & (order == SHELL)
    if shelling.any():
        weapon, apart = kinds.ground_weapon[kind], abs(actors.goal - actors.place)
        shelling &= apart <= kinds.range[weapon]
        order[shelling & (apart < kinds.min_range[weapon])] = IDLE
    actors.aim[:], actors.engaged[:] = aim, ((aim > 0) & (order != MOVE)) | (shelling & (order == SHELL))
    order[kinds.fixed[kind] & ~actors.engaged] = IDLE


def _fire(world: World) -> None:
    actors, kinds = world.actors, world.kinds
    rows = np.flatnonzero(((actors.aim > 0) | actors.engaged) & (actors.reload < STEP))
    if not rows.size:
        return
    victim, kind = world.row[actors.aim[rows]], actors.kind[rows]
    aimed = victim >= 0
    spent = rows[kinds.suicidal[kind]]
    actors.hp[spent], actors.hurt_by[spent] = 0, actors.owner[spent]
    weapon = np.where(aimed, kinds.weapon[kind, actors.kind[victim]], kinds.ground_weapon[kind])
    place = np.where(aimed, actors.place[victim], actors.goal[rows])
    volleys = np.ceil((STEP - actors.reload[rows]) / kinds.reload[weapon]).astype(int)
    shots = volleys * kinds.shots[weapon]
    shots = np.where(kinds.ammo[kind] > 0, np.minimum(shots, actors.ammo[rows].astype(int)), shots)
    actors.reload[rows] += volleys * kinds.reload[weapon]
    actors.ammo[rows] = np.maximum(actors.ammo[rows] - shots, 0)
    rows, weapon, place = rows.repeat(shots), weapon.repeat(shots), place.repeat(shots)
    distance, speed, scatter = abs(place - actors.place[rows]), kinds.shot_speed[weapon], kinds.scatter[weapon]
    miss = world.rng.triangular(-1, 0, 1, 2 * rows.size).view(complex) * scatter * distance / kinds.range[weapon]
    world.shots.add(
        rows.size,
        due=world.tick + distance / np.where(speed > 0, speed, np.inf),
        weapon=weapon,
        owner=actors.owner[rows],
        shooter=actors.id[rows],
        target=actors.aim[rows] * (scatter == 0),
        place=place + miss,
    )


def _land(world: World) -> None:
    """Apply a shot's damage. A shot that does not scatter follows its target, and splash also hurts friends."""
    actors, kinds, shots = world.actors, world.kinds, world.shots
    due = shots.due < world.tick + STEP
    if not due.any():
        return
    weapon, owner, target, shooter = shots.weapon[due], shots.owner[due], shots.target[due], shots.shooter[due]
    place = np.where(world.row[target] >= 0, actors.place[world.row[target]], shots.place[due])
    shots.keep(~due)
    near = place[:, None] - actors.place
    reach = np.maximum(4 * kinds.spread[weapon, None], 4)
    shot, row = np.nonzero((abs(near.real) < reach) & (abs(near.imag) < reach) & (actors.shielded <= world.tick))
    kind = actors.kind[row]
    apart = gap(near[shot, row], kinds.extent[kind]) - kinds.radius[kind]
    damage = kinds.damage[weapon[shot], kind] * np.interp(apart / kinds.spread[weapon[shot]], range(5), FALLOFF)
    damage *= world.vigour[owner[shot]] / world.vigour[actors.owner[row]]
    by_size = np.argsort(damage, kind="stable")[np.count_nonzero(damage <= 0) :]
    shot, row, damage = shot[by_size], row[by_size], damage[by_size]
    worst, culprit = np.zeros(len(actors.id)), np.zeros(len(actors.id), int)
    worst[row], culprit[row], actors.hurt_by[row] = damage, shooter[shot], owner[shot]
    total = np.bincount(row, damage, len(actors.id))
    # Infantry take the first hit in full, and then lie down and take half damage.
    on_foot = kinds.on_foot[actors.kind]
    actors.hp[:] -= np.where(on_foot, (total + worst * (actors.prone <= world.tick)) / 2, total)
    actors.prone[on_foot & (total > 0)] = world.tick + PRONE_TICKS + STEP
    _retaliate(world, np.flatnonzero(world.row[culprit] >= 0), culprit)


def _retaliate(world: World, rows: Array, culprit: Array) -> None:
    """Make an idle unit attack whoever hit it."""
    actors, kinds = world.actors, world.kinds
    for row, foe in zip(rows.tolist(), world.row[culprit[rows]].tolist(), strict=True):
        kind, team = actors.kind[row], actors.team[row]
        if actors.team[foe] == team:
            continue
        if kinds.fixed[kind] or not kinds.armed[kind]:
            world.sides[actors.owner[row]].alarm = actors.place[foe]
        elif actors.order[row] == IDLE and not actors.aim[row] and actors.stance[row] != HOLD_FIRE:
            weapon = kinds.weapon[kind, actors.kind[foe]] * ~kinds.suicidal[kind]
            near = abs(actors.place[foe] - actors.place[row]) <= kinds.range[weapon]
            if weapon and world.seen[team, actors.id[foe]] and (near or actors.stance[row] == ATTACK_ANYTHING):
                world.send(row, ATTACK, actors.place[foe], actors.id[foe])


def bury(world: World) -> None:
    actors, kinds = world.actors, world.kinds
    dead = np.flatnonzero(actors.hp < 1)
    for row in dead.tolist():
        kind, loser, killer = actors.kind[row], world.sides[actors.owner[row]], world.sides[actors.hurt_by[row]]
        riders = [rider["kind"] for rider in world.riders(actors.id[row])]
        for lost in [kind, *riders] if kinds.prey[kind] else []:
            group, cost = "buildings" if kinds.fixed[lost] else "units", int(kinds.cost[lost])
            loser.tally.update({f"{group}_dead": 1, "deaths_cost": cost})
            if loser.team not in (killer.team, NEUTRAL):
                killer.tally.update({f"{group}_killed": 1, "kills_cost": cost})
        loser.stale |= bool(riders)
        world.explode(kind, killer.index, actors.place[row])
    if dead.size:
        world.remove(dead)
