"""Power, the tech tree, the queues, and where a building fits."""

from collections import Counter

import numpy as np
from scipy import ndimage

from bridge.arena.kinds import AIR, DATA, Array, cells_of
from bridge.arena.world import ATTACK_MOVE, MOVE, STEP, Charging, ProductionLine, Side, World
from bridge.match import FACTIONS
from bridge.rules import ActorType

LOW_POWER_SLOWDOWN = 3


def take_stock(world: World) -> None:
    """Bring each player's power, storage, buildable items and support powers up to date. A damaged plant gives less."""
    actors, kinds = world.actors, world.kinds
    power = kinds.power[actors.kind]
    figures = (
        np.maximum(power, 0) * actors.hp // kinds.hp[actors.kind],
        np.maximum(-power, 0),
        kinds.storage[actors.kind],
    )
    totals = np.array([np.bincount(actors.owner, figure, len(world.sides)) for figure in figures], int)
    for side, total in zip(world.sides, totals.T.tolist(), strict=True):
        side.provided, side.drained, side.storage = total
        side.ore = min(side.ore, side.storage)
        if side.stale:
            _update_buildable(world, side)


def _update_buildable(world: World, side: Side) -> None:
    owned = [world.kinds.types[kind] for kind in world.holdings(side)]
    provisions = [p for kind in owned for p in kind.provides if not p.factions or side.faction in p.factions]
    met = {p.name for p in provisions if not p.requires} | {*world.rules.granted}
    met |= {p.name for p in provisions if met.issuperset(p.requires)}

    def allowed(kind: ActorType) -> bool:
        needs = [need.lstrip("~") for need in kind.prerequisites]
        return all((need.lstrip("!") in met) != need.startswith("!") for need in needs)

    side.stale, side.factories = False, Counter(product for kind in owned for product in kind.produces)
    side.powers = {
        power.key: side.powers.get(power.key) or Charging(power, "needs_power" in kind.abilities, power.charge_ticks)
        for kind in owned
        for power in kind.powers
        if side.faction in DATA["power_factions"].get(power.key, FACTIONS)
    }
    queues = sorted({kind.queue for kind in world.kinds.types} & set(side.factories))
    side.buildable = {queue: [k.name for k in world.kinds.types if k.queue == queue and allowed(k)] for queue in queues}
    for queue in queues:
        side.lines.setdefault(queue, ProductionLine())
    for queue, line in side.lines.items():
        for item in sorted(set(line.items) - set(side.buildable.get(queue, ()))):
            cancel(side, line, item, len(line.items))


def cancel(side: Side, line: ProductionLine, item: str, count: int) -> None:
    """Take the last of these items out, and refund what was paid."""
    for index in [i for i, name in enumerate(line.items) if name == item][::-1][:count]:
        if index:
            del line.items[index]
        else:
            side.cash += line.paid
            finish(line)


def finish(line: ProductionLine) -> None:
    line.items, line.progress, line.paid, line.paused = line.items[1:], 0.0, 0, False


def produce(world: World) -> None:
    for side in world.players:
        for queue, line in side.lines.items():
            if not line.items or line.paused or line.progress >= 1:
                continue
            kind = world.kinds.types[world.kinds.index[line.items[0]]]
            percents = DATA["speed_up"].get(queue, DATA["speed_up"]["default"])
            ticks = kind.build_ticks * percents[min(side.factories[kind.built_at], len(percents)) - 1] / 100
            ticks *= LOW_POWER_SLOWDOWN if side.drained > side.provided else 1
            ticks *= 1 + side.handicap / 100
            affordable = (line.paid + side.cash + side.ore) / kind.cost if kind.cost else 1.0
            line.progress = min(1.0, line.progress + STEP / max(ticks, 1) + 1e-9, max(affordable, line.progress))
            due = round(kind.cost * line.progress) - line.paid
            line.paid += due * side.pay(due)
            if line.progress >= 1 and not kind.footprint:
                _deliver(world, side, kind)
                finish(line)


def _deliver(world: World, side: Side, kind: ActorType) -> None:
    actors, kinds = world.actors, world.kinds
    factories = world.own(side, kinds.column(lambda t: kind.built_at in t.produces))[::-1]
    factory = factories[actors.primary[factories].argmax()]
    domain, door = kinds.domain[kinds.index[kind.name]], complex(world.door(factory))
    start = door if domain == AIR else world.ground.nearest_open(door, domain)
    row = world.create(side, kind.name, start - 0.5 - 0.5j)
    if actors.goal[factory] != actors.place[factory] and "harvest" not in kind.abilities:
        world.send(row, ATTACK_MOVE if kind.weapons else MOVE, actors.goal[factory], slack=1.0)


def room(world: World, side: Side, name: str, deploying: int | None = None) -> Array:
    """Return for each cell whether this building fits with its top left there.

    A building that a unit deploys into need not be near a base.
    """
    actors, kinds, ground = world.actors, world.kinds, world.ground
    index, shape = kinds.index[name], (ground.height, ground.width)
    kind = kinds.types[index]
    free = (ground.letters == ("~" if kind.on_water else ".")) & (ground.building == 0) & (ground.ore == 0)
    in_the_way = (kinds.domain[actors.kind] < AIR) & (np.arange(len(actors.id)) != deploying)
    free[ground.cell(actors.place[in_the_way | kinds.can["wreck"][actors.kind]])] = False

    def under(grid: Array) -> list[Array]:
        padded = np.pad(grid.reshape(shape), (0, len(kind.footprint) + len(kind.footprint[0])))
        return [padded[y : y + ground.height, x : x + ground.width].ravel() for x, y in cells_of(kind)]

    fits: Array = np.all(under(free), axis=0)
    if deploying is None:
        allied = actors.team == side.team if world.rules.ticked("allybuild") else actors.owner == side.index
        base = np.isin(ground.building, actors.id[allied & kinds.can["buildable_area"][actors.kind]])
        fits &= np.any(under(ndimage.maximum_filter(base.reshape(shape), 2 * kind.adjacent + 1)), axis=0)
    if deploying is None and world.rules.ticked("buildradius"):
        radius = kinds.column(lambda t: t.base_radius)[actors.kind] * allied
        middles = ground.middle[fits, None] + kinds.extent[index]
        fits[fits] = (abs(middles - actors.place[radius > 0]) <= radius[radius > 0]).any(axis=1)
    return fits
