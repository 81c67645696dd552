"""Harvesting, the growth of ore, derricks, repairs, healing and rearming."""

import numpy as np

from bridge.arena.ground import BARRIER
from bridge.arena.kinds import LAND, Array
from bridge.arena.maps import BALE, FULL_CELL
from bridge.arena.world import HARVEST, IDLE, MOVE, RESUPPLY, STEP, World

FULL_LOAD = 20 * BALE
TICKS_PER_BALE = 5
TURN_TICKS = 12
"""Ticks that a harvester loses turning at each cell that it digs."""
DOCK_TICKS = 60
WAIT_TICKS = 24
SEARCH_RADIUS = 15
"""A harvester looks for ore this far from its refinery, and from where it last dug or was sent."""
GROWTH_TICKS = 75
"""A mine adds one bale in this time."""
BUILDING_REPAIR, DEPOT_REPAIR = 700 / 24, 1000 / 7
"""Hit points a tick."""
REPAIR_PRICE = 0.2
"""A full repair costs this share of an actor's price."""
REARM_TICKS = 240
PAY_TICKS = 375
"""Between two payments of a derrick."""


def harvest(world: World) -> None:
    actors, ground = world.actors, world.ground
    for row in np.flatnonzero((actors.order == HARVEST) & actors.arrived & (actors.busy <= world.tick)).tolist():
        side, place = world.sides[actors.owner[row]], actors.place[row]
        cell = ground.cell(actors.goal[row] if abs(actors.goal[row] - place) < 1.5 else place)
        if taken := min(ground.ore[cell], FULL_LOAD - actors.load[row]):
            ground.ore[cell] -= taken
            actors.load[row] += taken
            actors.patch[row], actors.busy[row] = place, world.tick + TURN_TICKS + taken // BALE * TICKS_PER_BALE
            continue
        refineries = world.own(side, world.kinds.can["refine"])
        docks = world.door(refineries)
        if not refineries.size:
            actors.busy[row] = world.tick + WAIT_TICKS
            continue
        # A dock counts as farther for each harvester that is bound for it.
        others = actors.goal[(actors.order == HARVEST) & (actors.id != actors.id[row])]
        docked = actors.load[row] > 0 and abs(docks - place).min() < 1.5
        nearest = np.argmin(abs(docks - place) + (0 if docked else 3 * (docks[:, None] == others).sum(axis=1)))
        if docked:
            _unload(world, row, refineries[nearest])
        elif actors.load[row] < FULL_LOAD and (ore := _find_ore(world, row, docks[nearest], others)):
            world.send(row, HARVEST, ore)
        elif actors.load[row]:
            world.send(row, HARVEST, docks[nearest])
        else:
            actors.busy[row] = world.tick + WAIT_TICKS


def _find_ore(world: World, row: int, dock: complex, claimed: Array) -> complex | None:
    ground = world.ground
    ore = ground.ore > 0
    ore[ground.cell(claimed)] = False
    haul = ground.ways(LAND, int(ground.cell(np.array(dock))))[0]
    cells = np.flatnonzero(ore & (haul < BARRIER))
    if not world.sides[world.actors.owner[row]].prospects:
        cells = cells[abs(ground.middle[cells, None] - [dock, world.actors.patch[row]]).min(axis=1) <= SEARCH_RADIUS]
    if not cells.size:
        return None
    return complex(
        ground.middle[cells[np.argmin(abs(ground.middle[cells] - world.actors.patch[row]) + haul[cells] / 2)]]
    )


def _unload(world: World, row: int, refinery: int) -> None:
    """A dock takes one harvester at a time, and only as much as there is storage for."""
    actors, side = world.actors, world.sides[world.actors.owner[row]]
    if actors.busy[refinery] > world.tick:
        actors.busy[row] = actors.busy[refinery]
        return
    credits = int(min(actors.load[row], side.storage - side.ore))
    side.ore += credits
    side.tally["earned"] += credits
    actors.load[row] -= credits
    actors.busy[[row, refinery]] = world.tick + DOCK_TICKS


def grow_ore(world: World) -> None:
    """Add a bale of ore for each mine, at the first cell with room on a random walk from it."""
    if world.tick % GROWTH_TICKS >= STEP:
        return
    ground = world.ground
    mines = np.array([complex(*mine) for mine in ground.info.mines], complex)
    steps = world.rng.integers(-1, 2, (mines.size, 200)).astype(float).view(complex)
    walks = ground.cell(mines[:, None] + steps.cumsum(axis=1))
    has_room = (ground.ore[walks] < FULL_CELL) & (ground.letters[walks] == ".") & (ground.building[walks] == 0)
    ground.ore[walks[np.arange(mines.size), has_room.argmax(axis=1)][has_room.any(axis=1)]] += BALE


def pay_rents(world: World) -> None:
    if world.tick % PAY_TICKS >= STEP:
        return
    for side in world.players:
        credits = round(world.kinds.income[world.holdings(side)].sum() * PAY_TICKS)
        side.cash += credits
        side.tally["earned"] += credits


def heal(world: World) -> None:
    """Each healer that is not told to move tends the nearest wounded friend in its range."""
    actors, kinds = world.actors, world.kinds
    for row in np.flatnonzero(kinds.heals[actors.kind] & (actors.reload < STEP) & (actors.order != MOVE)).tolist():
        remedy, away = kinds.remedy[actors.kind[row], actors.kind], abs(actors.place - actors.place[row])
        wounded = (actors.team == actors.team[row]) & (actors.hp < kinds.hp[actors.kind])
        patients = np.flatnonzero(wounded & (remedy > 0) & (away <= kinds.range[remedy]) & (away > 0))
        if patients.size:
            patient = patients[away[patients].argmin()]
            weapon, kind = remedy[patient], actors.kind[patient]
            actors.hp[patient] = min(actors.hp[patient] - kinds.damage[weapon, kind], kinds.hp[kind])
            actors.reload[row] += kinds.reload[weapon]


def resupply(world: World, rows: Array) -> None:
    """Send each of these units to the nearest pad that rearms it, if there is one."""
    actors, kinds = world.actors, world.kinds
    for row in rows.tolist():
        names = kinds.types[actors.kind[row]].rearm_at
        pads = world.own(world.sides[actors.owner[row]], np.array([kind.name in names for kind in kinds.types]))
        if pads.size:
            pad = pads[np.argmin(abs(actors.place[pads] - actors.place[row]))]
            world.send(row, RESUPPLY, actors.place[pad], actors.id[pad])
        elif actors.engaged[row] or actors.target[row]:
            world.send(row, IDLE, actors.place[row])


def service(world: World) -> None:
    actors, kinds = world.actors, world.kinds
    for row in np.flatnonzero(actors.repairing).tolist():
        actors.repairing[row] = not _repair_step(world, row, BUILDING_REPAIR)
    dry = (kinds.ammo[actors.kind] > 0) & (actors.ammo < 1)
    resupply(world, np.flatnonzero(dry & (actors.target > 0) & (actors.order != RESUPPLY) | dry & actors.engaged))
    for row in np.flatnonzero((actors.order == RESUPPLY) & actors.arrived).tolist():
        host, full = world.row[actors.target[row]], kinds.ammo[actors.kind[row]]
        done = True
        if host >= 0 and abs(actors.place[host] - actors.place[row]) <= 4:
            if kinds.can["repair_units"][actors.kind[host]]:
                done = _repair_step(world, row, DEPOT_REPAIR)
            if kinds.types[actors.kind[host]].name in kinds.types[actors.kind[row]].rearm_at:
                actors.ammo[row] = min(full, actors.ammo[row] + full * STEP / REARM_TICKS)
                done &= actors.ammo[row] == full
        if done:
            world.send(row, HARVEST if kinds.can["harvest"][actors.kind[row]] else IDLE, actors.place[row])


def _repair_step(world: World, row: int, rate: float) -> bool:
    """Repair for one step, if the owner can pay. True once it is whole."""
    actors, kind = world.actors, world.kinds.types[world.actors.kind[row]]
    gain = min(rate * STEP, kind.hp - actors.hp[row])
    before, after = (int(hp / kind.hp * kind.cost * REPAIR_PRICE) for hp in (actors.hp[row], actors.hp[row] + gain))
    side = world.sides[actors.owner[row]]
    if side.cash + side.ore and side.pay(after - before):
        actors.hp[row] += gain
    return bool(actors.hp[row] >= kind.hp)
