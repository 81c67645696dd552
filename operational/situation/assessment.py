"""A summary of the battle for the staff. It has only what our side knows, so nothing that fog hides."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from battlefield.field import Battlefield
from battlefield.region_value import region_values
from operational.config import OperationalConfig, StanceConfig
from operational.doctrine.model import ARMY_ARMS, Stance
from operational.reports import OffensiveStatus
from operational.situation.combat_log import Exchange
from operational.situation.events import EventDetector, Phase, phase_at


@dataclass(frozen=True)
class RegionView:
    name: str
    worth: float
    holder: str
    """`ours`, `enemy`, `contested` or `nobody`."""
    defences: float
    """Credits of known enemy defences."""


@dataclass(frozen=True)
class AvenueView:
    cells: int
    regions: tuple[str, ...]


@dataclass(frozen=True)
class Situation:
    """Amounts are in credits. Counts are by role, the most numerous first."""

    tick: int
    phase: Phase
    faction: str
    opponents: int
    money: int
    income: float
    """Credits a tick."""
    economy_in_crisis: bool
    power_provided: int
    power_drained: int
    army: dict[str, float]
    """By arm."""
    fielded: dict[str, int]
    """By arm, the tick of its first fighter, if it has had one."""
    units: dict[str, int]
    buildings: dict[str, int]
    queues: dict[str, tuple[str, ...]]
    enemy_army: float
    enemy_units: dict[str, int]
    """Those in sight or lately seen."""
    enemy_buildings: dict[str, int]
    enemies_ever_seen: dict[str, int]
    enemy_stance: Stance | None
    exchanges: dict[str, Exchange]
    """Recent fighting, by arm."""
    destroyed: float
    lost: float
    """These two are recent, and count buildings too."""
    enemy_buildings_destroyed: int
    regions: tuple[RegionView, ...]
    avenues: tuple[AvenueView, ...]
    land_route: bool
    """Whether an enemy base, known or possible, can be reached on foot."""
    water_share: float
    offensive: OffensiveStatus | None


def count_roles(field: Battlefield, kinds: Iterable[int]) -> dict[str, int]:
    """How many of these kinds have each role, the most numerous first."""
    return dict(Counter(field.catalogue.role[kind] for kind in kinds).most_common())


def assess(
    field: Battlefield, detector: EventDetector, offensive: OffensiveStatus | None, config: OperationalConfig
) -> Situation:
    catalogue, player, combat_log = field.catalogue, field.state.player, detector.combat_log
    fighters = catalogue.armed & ~catalogue.fixed

    values = region_values(field)
    worth = values.worth
    goals = np.concatenate((field.enemy_bases.having(catalogue.fixed).pos, field.enemy_spawns()))
    on_foot = [goal for goal in goals.tolist() if field.land.zone_at(goal) == field.land.zone_at(field.home)]
    destroyed, lost = combat_log.totals()
    return Situation(
        tick=field.tick,
        phase=phase_at(field.tick, config.events),
        faction=field.hello.faction,
        opponents=field.opponents,
        money=field.money,
        income=field.income,
        economy_in_crisis=detector.in_crisis,
        power_provided=player.power_provided,
        power_drained=player.power_drained,
        army={arm: field.value(field.units.having(fighters & catalogue.of(arm))) for arm in ARMY_ARMS},
        fielded=dict(combat_log.fielded),
        units=count_roles(field, field.units.kind),
        buildings=count_roles(field, field.buildings.kind),
        queues={
            name: tuple(catalogue.role[catalogue.kind[item]] for item in queue.items if item in catalogue.kind)
            for name, queue in field.queues.items()
            if queue.buildable or queue.items
        },
        enemy_army=field.value(field.enemies.having(fighters)),
        enemy_units=count_roles(field, field.enemies.having(~catalogue.fixed).kind),
        enemy_buildings=count_roles(field, field.enemies.having(catalogue.fixed).kind),
        enemies_ever_seen=count_roles(field, (kind for kind in field.enemy_kinds_seen.values() if fighters[kind])),
        enemy_stance=enemy_stance(field, config.stance),
        exchanges=combat_log.exchanges(),
        destroyed=destroyed,
        lost=lost,
        enemy_buildings_destroyed=sum(not entry.ours and entry.arm not in ARMY_ARMS for entry in combat_log.entries),
        regions=tuple(
            RegionView(region.name, float(worth[index]), values.holder(index), float(values.enemy_defences[index]))
            for index, region in enumerate(field.regions.all)
        ),
        avenues=_avenues(field, on_foot[0]) if on_foot else (),
        land_route=bool(on_foot) or not len(goals),
        water_share=float(field.terrain.sea.passable.mean()),
        offensive=offensive,
    )


def _avenues(field: Battlefield, goal: complex) -> tuple[AvenueView, ...]:
    regions = field.regions
    return tuple(
        AvenueView(len(avenue.path), tuple(dict.fromkeys(regions.all[index].name for index in regions.at(avenue.path))))
        for avenue in field.avenues(goal)
    )


def enemy_stance(field: Battlefield, config: StanceConfig) -> Stance | None:
    """Where the enemy's money has gone, going by what is known to stand. None until enough has been scouted."""
    catalogue, enemies = field.catalogue, field.enemies
    if field.value(enemies.having(catalogue.fixed)) < config.least_seen:
        return None

    def spent(*roles: str) -> float:
        return field.value(enemies.having(catalogue.of(*roles)))

    yards = np.sort(catalogue.cost[enemies.having(catalogue.of("yard", "mcv")).kind])[field.opponents :]
    investments: dict[Stance, float] = {
        "produce": field.value(enemies.having(catalogue.armed & ~catalogue.fixed)) + spent("barracks", "factory"),
        "expand": config.expand_weight * (spent("refinery", "harvester") + float(yards.sum())),
        "upgrade": config.upgrade_weight * spent("radar", "tech", "superweapon", "defence"),
    }
    return max(investments, key=lambda stance: investments[stance])
