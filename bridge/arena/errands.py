"""What a unit does once it gets there: board, unload, capture, demolish, or lay a mine."""

import numpy as np

from bridge.arena.kinds import DATA, LAND, Array, gap
from bridge.arena.world import ENTER, IDLE, LAY, STEP, UNLOAD, World

REACH = 1.6
"""The distance in cells from which a unit can enter a transport or a building. It covers any neighbouring cell."""
CAPTURE_TICKS = 200
FUSE_TICKS = 45
MINE_RADIUS = 0.6
AROUND = np.array([1j, 1, -1, -1j, 1 + 1j, -1 + 1j, 1 - 1j, -1 - 1j, 0])


def run(world: World) -> None:
    if (mines := np.flatnonzero(world.kinds.can["mine"][world.actors.kind])).size:
        _detonate_mines(world, mines)
    if world.actors.order.max(initial=IDLE) >= ENTER:
        _enter(world)
        _unload(world)
        _lay_mines(world)


def _enter(world: World) -> None:
    """Follow the target until it is gone, and go in at its door."""
    actors, kinds = world.actors, world.kinds
    rows = np.flatnonzero((actors.order == ENTER) & (actors.hp >= 1))
    hosts = world.row[actors.target[rows]]
    actors.order[rows[hosts < 0]] = IDLE
    rows, hosts = rows[hosts >= 0], hosts[hosts >= 0]
    there = gap(actors.place[rows] - actors.place[hosts], kinds.extent[actors.kind[hosts]]) <= REACH
    actors.goal[rows], actors.arrived[rows] = actors.place[hosts], there
    actors.worked[rows] += STEP * there
    inside = [row for row, host in zip(rows[there], hosts[there], strict=True) if _go_in(world, row, host)]
    if inside:
        world.remove(np.array(inside))


def _go_in(world: World, row: int, host: int) -> bool:
    """Enter the target. Returns True if the unit stays inside."""
    actors, kinds = world.actors, world.kinds
    side, host_id = world.sides[actors.owner[row]], int(actors.id[host])
    if actors.team[host] == side.team:
        actors.order[row] = IDLE
        if len(world.cargo.get(host_id, ())) >= kinds.seats[actors.kind[host]]:
            return False
        # A transport that rides in another takes its own riders along.
        record = actors.record(row) | {"riders": world.cargo.get(actors.id[row], [])}
        world.cargo.setdefault(host_id, []).append(record)
        return True
    if kinds.can["demolish"][actors.kind[row]]:
        actors.order[row] = IDLE
        world.after(FUSE_TICKS, lambda: _blow_up(world, host_id, side.index))
        return False
    if actors.worked[row] < CAPTURE_TICKS:
        return False
    side.stale = world.sides[actors.owner[host]].stale = True
    actors.owner[host], actors.team[host], actors.repairing[host] = side.index, side.team, False
    actors.stance[host] = actors.stance[row]
    world.send(host, IDLE, actors.place[host])
    return True


def _blow_up(world: World, building: int, culprit: int) -> None:
    row = world.row[building]
    if row >= 0 and world.actors.shielded[row] <= world.tick:
        world.actors.hp[row], world.actors.hurt_by[row] = 0, culprit


def _unload(world: World) -> None:
    """Unload one passenger at a time, each on a different side.

    They stay aboard if there is no land next to the transport.
    """
    actors, ground = world.actors, world.ground
    for row in np.flatnonzero(actors.order == UNLOAD).tolist():
        riders, cells = world.cargo.get(actors.id[row]), ground.cell(actors.place[row] + AROUND)
        cells = cells[ground.open[LAND, cells]]
        if not riders or not cells.size:
            actors.order[row] = IDLE
            continue
        rider = riders.pop()
        world.row[rider["id"]] = len(actors.id)
        if rider["riders"]:
            world.cargo[int(rider["id"])] = rider["riders"]
        actors.add(1, **rider | {"place": ground.middle[cells[len(riders) % cells.size]], "target": 0, "aim": 0})


def plan_minefield(world: World, rows: Array, start: complex, end: complex) -> None:
    """Send these minelayers along a straight row of cells."""
    ground = world.ground
    cells = ground.cell(np.linspace(start, end, int(max(abs((end - start).real), abs((end - start).imag))) + 1))
    for actor in world.actors.id[rows].tolist():
        world.minefields[actor] = ground.middle[cells[ground.open[LAND, cells]]].tolist()
    world.send(rows, LAY, start)


def _lay_mines(world: World) -> None:
    actors = world.actors
    for row in np.flatnonzero((actors.order == LAY) & actors.arrived).tolist():
        places = world.minefields[actors.id[row]]
        if places and actors.goal[row] == places[0]:
            place = places.pop(0)
            mined = (actors.place[world.kinds.can["mine"][actors.kind]] == place).any()
            if not mined and actors.ammo[row] >= 1 and abs(actors.place[row] - place) < REACH:
                actors.ammo[row] -= 1
                world.create(world.sides[actors.owner[row]], DATA["mine"], place - 0.5 - 0.5j)
        if places and actors.ammo[row] >= 1:
            world.send(row, LAY, places[0])
        else:
            actors.order[row] = IDLE


def _detonate_mines(world: World, mines: Array) -> None:
    """Detonate mines under any vehicle except a minelayer, whoever laid them."""
    actors, kinds = world.actors, world.kinds
    heavy = ((kinds.domain == LAND) & ~kinds.on_foot & ~kinds.can["lay_mines"])[actors.kind]
    sprung = mines[(abs(actors.place[mines, None] - actors.place[heavy]) < MINE_RADIUS).any(axis=1)]
    actors.hp[sprung], actors.hurt_by[sprung] = 0, actors.owner[sprung]
