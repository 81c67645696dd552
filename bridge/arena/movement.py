"""Moves every unit towards its goal, round obstacles and apart from its neighbours."""

import numpy as np
from scipy.spatial import KDTree

from bridge.arena.kinds import AIR, Array
from bridge.arena.world import ATTACK_MOVE, IDLE, MOVE, STEP, World

VEHICLE_PACE = 0.9
"""The share of its speed that turning leaves a vehicle or a ship."""
PRONE_PACE = 0.5
SIDESTEP = 1 + 0.4j
"""A push is turned a little, so that units slip past each other."""
CRUSH_CHANCE = 0.25


def move(world: World) -> None:
    actors, kinds = world.actors, world.kinds
    domain = kinds.domain[actors.kind]
    speed = kinds.speed[actors.kind] * STEP
    held = actors.engaged | (actors.busy > world.tick)
    moving = (actors.order != IDLE) & ~held & ~actors.arrived & (speed > 0)
    pace = np.where(kinds.on_foot[actors.kind], np.where(actors.prone > world.tick, PRONE_PACE, 1), VEHICLE_PACE)
    speed *= np.where(domain == AIR, 1, pace)
    heading = actors.goal - actors.place
    stride = np.minimum(speed, abs(heading)) * moving
    if (rows := np.flatnonzero(moving & (domain < AIR))).size:
        _steer(world, rows, heading)
    wanted = actors.place + heading / np.maximum(abs(heading), 1e-9) * stride
    rows = np.flatnonzero(domain <= AIR)
    _advance(world, rows, wanted[rows])
    jostled = _crowd(world, rows, moving[rows], held[rows])
    actors.arrived[moving & (abs(actors.goal - actors.place) <= actors.slack + jostled)] = True
    actors.order[actors.arrived & ~actors.engaged & ((actors.order == MOVE) | (actors.order == ATTACK_MOVE))] = IDLE


def _steer(world: World, rows: Array, heading: Array) -> None:
    """Steer blocked units toward the next cell of their path. A unit that can get no nearer counts as arrived."""
    actors, ground = world.actors, world.ground
    domain, place = world.kinds.domain[actors.kind[rows]], actors.place[rows]
    along = np.linspace(0, 1, int(abs(heading[rows]).max()) + 2)
    line = ground.cell(place[:, None] + heading[rows, None] * along)
    sideways = np.diff(line % ground.width)
    swept = np.hstack([line, line[:, :-1] + sideways, line[:, 1:] - sideways])
    blocked = np.flatnonzero(~ground.open[domain[:, None], swept].all(axis=1))
    if not blocked.size:
        return
    rows, domain, here, goal = rows[blocked], domain[blocked], line[blocked, 0], line[blocked, -1]
    trips = zip(domain.tolist(), here.tolist(), goal.tolist(), strict=True)
    onward = np.array([ground.next_cell(*trip) for trip in trips])
    stuck = ground.open[domain, here] & ~ground.open[domain, onward]
    heading[rows] = np.where(stuck, 0, ground.middle[onward] - actors.place[rows])
    actors.arrived[rows[stuck]] = True


def _advance(world: World, rows: Array, wanted: Array) -> None:
    """Go to the wanted places, or slide along whatever is in the way."""
    ground, place = world.ground, world.actors.place[rows]
    wanted = wanted.real.clip(0, ground.width - 0.01) + 1j * wanted.imag.clip(0, ground.height - 0.01)
    options = np.array([wanted, wanted.real + 1j * place.imag, place.real + 1j * wanted.imag, place])
    free = ground.open[world.kinds.domain[world.actors.kind[rows]], ground.cell(options)]
    world.actors.place[rows] = options[free.argmax(axis=0), np.arange(rows.size)]


def _crowd(world: World, rows: Array, moving: Array, held: Array) -> Array:
    """Push overlapping units of a domain apart, and run infantry over. Returns which actors touched another."""
    actors, kinds = world.actors, world.kinds
    place, kind = actors.place[rows], actors.kind[rows]
    jostled = np.zeros(len(actors.id), bool)
    pairs = KDTree(np.column_stack([place.real, place.imag, 2 * kinds.domain[kind]])).query_pairs(
        1.0, output_type="ndarray"
    )
    one, other = np.concatenate([pairs, pairs[:, ::-1]]).T
    apart = place[one] - place[other] + 1e-3 * (one - other) * np.exp(1j * (one + other))
    overlap = kinds.elbow_room[kind[one]] + kinds.elbow_room[kind[other]] - abs(apart)
    if not (touching := overlap > 0.02).any():
        return jostled
    one, other, apart, overlap = one[touching], other[touching], apart[touching], overlap[touching]
    give = np.where(held, 0.05, 1.0) / kinds.elbow_room[kind]
    push = apart / abs(apart) * overlap * give[one] / (give[one] + give[other]) * np.where(moving[one], SIDESTEP, 1)
    total = np.zeros(rows.size, complex)
    np.add.at(total, one, push)
    _advance(world, rows, place + total / np.maximum(abs(total) / 0.4, 1))
    jostled[rows[one]] = True
    hostile = actors.team[rows[one]] != actors.team[rows[other]]
    under = hostile & moving[one] & kinds.crushes[kind[one]] & kinds.can["crushable"][kind[other]]
    for tank, victim in zip(rows[one[under]], rows[other[under]], strict=True):
        if world.rng.random() < CRUSH_CHANCE:
            actors.hp[victim], actors.hurt_by[victim] = 0, actors.owner[tank]
    return jostled
