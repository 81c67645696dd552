"""How many harvesters the ore can keep busy, and the construction vehicles that open more of it."""

import numpy as np

from battlefield.actors import ACTIVITY, IDLE
from battlefield.arrays import nearest, toward
from battlefield.ground import cells_of
from battlefield.regions import OreField
from bridge.commands import Deploy, Move
from strategic.post import Post

_BERTH_CELLS = 12.0


def wanted_harvesters(post: Post) -> float:
    """Grows with time and with the odds against us, as far as the ore allows."""
    field, economy = post.field, post.config.economy
    wanted = post.brief.by("economy_priority", "economy.harvesters").value
    wanted += economy.harvesters_per_opponent * (post.situation.rivals - 1 + post.situation.cut_off)
    wanted += 2 * post.brief.doctrine.economy_priority * max(0, field.tick - economy.growth_from) / economy.growth_ticks
    wanted += post.brief.doctrine.stance == "expand"
    if field.ore_fields and field.count("refinery"):
        wanted = min(
            wanted,
            max(4.0, 1.5 * ore_in_reach(post, 1.5) / economy.ore_per_harvester),
        )
    if field.money > post.config.economy.plenty and field.count("harvester") > 4:
        wanted = min(wanted, field.count("harvester"))
    return int(min(wanted, economy.most_harvesters))


def ore_in_reach(post: Post, stretch: float = 1.0) -> float:
    field, cells = post.field, stretch * post.config.economy.worked_cells
    refineries = field.buildings.having(field.catalogue.of("refinery"))
    return sum(field.ore_left(ore) for ore in field.ore_fields if len(refineries.within(cells, ore.centre)))


def ore_per_harvester(post: Post) -> float:
    """Early in a duel it counts double: the match may well end before the ore does."""
    field = post.field
    early = field.opponents == 1 and field.tick < post.config.economy.growth_from
    return (1 + early) * ore_in_reach(post) / max(1, field.count("harvester")) if field.ore_fields else np.inf


def safe_fields(post: Post) -> list[OreField]:
    field = post.field
    armed, zone = field.recent(600).having(field.catalogue.armed), field.land.zone_at(post.situation.home)
    rivals = np.append(armed.pos, post.situation.enemy_spawns)
    reachable = [ore for ore in field.ore_fields if field.land.zone_at(ore.centre) == zone]
    return [
        ore for ore in reachable if np.abs(rivals - ore.centre).min(initial=np.inf) > post.config.economy.safe_cells
    ]


def expansion_site(post: Post) -> complex | None:
    """Beside the richest near field that no yard of ours can build at, and that is nearer to us than to the enemy."""
    field, situation = post.field, post.situation
    yards = field.buildings.having(field.catalogue.of("yard"))
    rivals = np.concatenate((situation.enemy_spawns, field.enemy_bases.pos))
    best, site = 0.0, None
    for ore in safe_fields(post):
        away = float(ore.distance[field.land.shore()[field.land.index(situation.home)]])
        theirs = np.abs(rivals - ore.centre).min(initial=99)
        worth = field.ore_left(ore) / (15 + away) * min(1, theirs / 45) ** 2
        if (
            worth > best
            and not len(yards.within(post.config.economy.worked_cells, ore.centre))
            and theirs > 20
            and field.ore_left(ore) > post.config.economy.least_field
        ):
            best, site = worth, toward(ore.centre, situation.home, 7)
    return site


def _harbour_site(post: Post) -> complex | None:
    """For a navy, the first yard moves to where it can build on the water, if the spawn point is too far from it."""
    situation, sea = post.situation, post.field.terrain.sea
    if situation.arms.get("naval", 0) < sum(situation.arms.values()) / 4 or post.field.count("refinery"):
        return None
    roads = sea.places(np.flatnonzero((sea.zone == situation.sea_zone) & (sea.clearance >= 2)))
    berth = complex(roads[nearest(roads, post.field.home)]) if len(roads) else post.field.home
    away = abs(berth - post.field.home)
    return toward(post.field.home, berth, away - _BERTH_CELLS) if away > _BERTH_CELLS + 2 else None


def landlocked(post: Post) -> bool:
    """Whether the enemy is overseas, and no yard of ours can build on the water."""
    if post.situation.quay is None or post.field.count("shipyard") or not post.field.count("yard"):
        return False
    return not len(post.works.placer.water_in_radius())


def _new_yard_site(post: Post) -> complex | None:
    quay = post.situation.quay
    if quay is not None and landlocked(post):
        return post.field.land.ahead(quay, post.situation.home, 5)
    return expansion_site(post)


def deploy(post: Post) -> bool:
    """The first yard goes up where its vehicle stands, or as near as there is room; later ones by fresh ore."""
    field = post.field
    vehicles = field.units.having(field.catalogue.of("mcv"))
    for unit, kind, place, activity in zip(
        vehicles.ids, vehicles.kind, vehicles.pos, vehicles.column(ACTIVITY), strict=True
    ):
        post.mark("expanded")
        if activity != IDLE:
            continue
        if post.orders.failures(unit):
            post.works.placer.shun((int(place.real), int(place.imag)))
        site = (_new_yard_site(post) if field.count("yard") else _harbour_site(post)) or place
        spot = _room_to_deploy(post, unit, kind, place if abs(site - place) < 1.5 or post.orders.told(unit) else site)
        if abs(spot - place) < 0.7:
            post.orders.tell([unit], Deploy)
        else:
            post.orders.go([unit], Move, spot)
    return len(vehicles) > 0


def _room_to_deploy(post: Post, unit: int, kind: int, near: complex) -> complex:
    field, land = post.field, post.field.land
    yard = field.catalogue.types[field.catalogue.kind[field.catalogue.types[kind].transforms_into]]
    free = (field.terrain.buildable & (field.ore == 0)).ravel() & ~field.ground.of(
        field.buildings, field.enemies, field.allies
    ).built
    free[land.indices((field.units[field.units.id != unit] + field.in_sight).pos)] = False
    steps = np.arange(-8, 9)
    cells = land.indices((near + steps[:, None] + 1j * steps).ravel())
    spots = land.places(cells)
    fits = free[land.indices(spots[:, None] + cells_of(yard.footprint, "xX=+") - (1 + 1j))].all(axis=1)
    fits = (fits | (not field.hello.protocol)) & ~post.works.placer.shunned(cells)
    return complex(spots[fits][nearest(spots[fits], near)]) if fits.any() else near
