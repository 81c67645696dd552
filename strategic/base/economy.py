"""How many harvesters the ore can keep busy, and where more of it could be worked."""

from dataclasses import dataclass
from itertools import compress

import numpy as np
from py_trees.behaviour import Behaviour

from battlefield.arrays import toward
from battlefield.regions import OreField
from strategic.base.context import Base, money, tick
from strategic.policy import Policy
from strategic.trees.cause import NEVER
from strategic.trees.nodes import FAILURE, SUCCESS, Gauge, Progress, all_of, first_of, gauge, holds, when

_LEAST_HARVESTERS = 4  # Little ore or spare money does not stop the economy before it has this many.
_FAR_ORE_FACTOR = 1.5
"""Ore counts up to this many times `economy.worked_cells` away, and each harvester needs that much less of it."""
_HARVESTERS_PER_STEP = 2  # Harvesters added in each `economy.growth_ticks`, at an economy_priority of 1.
_EARLY_TICKS = 7000  # By then, an early attack has set out.
_RATING_TICKS = 250  # The best site for a refinery is worked out this often, or when something is built.
_SIGHTING_TICKS = 600  # Ore is not safe if an enemy was seen near it within this time.
_SHORT_DRIVE_CELLS = 15  # Within this many cells, one field is about as near as another.
_UNSAFE_CELLS, _SAFE_CELLS = 20, 45  # Cells from the enemy at which a field cannot be held, and at which it is safe.
_EVEN_FIGHT_ODDS = 1.0  # Better odds than these let us hold ore that is nearer to the enemy than to us.
_BESIDE_ORE_CELLS = 7  # A new yard stands this many cells from the field's middle, on our side.


@dataclass
class _RefineryRating:
    best_yield: float = 0.0
    tick: int = NEVER
    buildings: int = 0
    landlocked: bool = False


def first_harvesters(base: Base) -> float:
    """How many harvesters to build at first. A handicap that slows the queues lowers it, as they spend less."""
    usual = base.policy.scaled_by("economy_priority", "economy.harvesters").value + (
        base.policy.doctrine.stance == "expand"
    )
    return usual / base.field.handicaps.delay


def wanted_harvesters(base: Base) -> float:
    """How many harvesters to have. It grows with time and with the odds against us, as far as the ore allows."""
    field, economy, doctrine = base.field, base.config.economy, base.policy.doctrine
    more = economy.harvesters_per_opponent * (base.assessment.geography.rivals - 1 + base.assessment.geography.cut_off)
    wanted = first_harvesters(base) + more
    wanted += (
        _HARVESTERS_PER_STEP
        * doctrine.economy_priority
        * max(0, field.tick - economy.growth_from)
        / economy.growth_ticks
    )
    if field.ore_fields and field.count("refinery") and wanted > _LEAST_HARVESTERS:
        wanted = min(
            wanted,
            max(_LEAST_HARVESTERS, _FAR_ORE_FACTOR * _ore_within(base, _FAR_ORE_FACTOR) / economy.ore_per_harvester),
        )
    if field.money > economy.plenty and field.count("harvester") > _LEAST_HARVESTERS:
        wanted = min(wanted, field.count("harvester"))
    return int(min(wanted, economy.most_harvesters + more))


def _ore_within(base: Base, stretch: float) -> float:
    field = base.field
    return float(field.ore_by_field[field.refinery_gaps <= stretch * base.config.economy.worked_cells].sum())


long_game_ahead = Gauge[Base](
    "too weak to attack soon",
    lambda base: base.assessment.threats.odds_at_home_soon < base.config.assault.odds_to_launch,
    "assault.odds_to_launch",
)


@gauge
def ore_per_harvester(base: Base) -> float:
    """Credits of ore in reach for each harvester.

    It counts double while an early attack may end a duel before the ore does. Slow building lowers it.
    """
    field = base.field
    early = field.opponents == 1 and field.tick < _EARLY_TICKS and not long_game_ahead.read(base)
    ore = (1 + early) * _ore_within(base, 1) / field.handicaps.delay
    return ore / max(1, field.count("harvester")) if field.ore_fields and base.assessment.geography.has_ore else np.inf


@gauge
def odds_while_it_pays(base: Base) -> float:
    """The odds at home by the time that a new yard earns money. Slow queues raise them, as they leave money over."""
    return base.assessment.threats.odds_at_home_soon * base.field.handicaps.delay


def time_to_expand(policy: Policy) -> Behaviour:
    """The condition for a new yard: ore will run low before the match ends, and the army can spare the money."""
    early = policy.scaled_by("economy_priority", "economy.ore_to_invest")
    return all_of(
        "time to expand",
        first_of(
            "ore is running low",
            ore_per_harvester < policy.setting("economy.ore_to_expand"),
            when(
                holds(long_game_ahead),
                ore_per_harvester < early,
            ),
        ),
        first_of(
            "the army can wait",
            odds_while_it_pays >= policy.setting("economy.odds_to_expand"),
            money > policy.setting("treasury.hoard"),
            tick >= policy.setting("economy.expand_by"),
        ),
    )


def rate_refinery_sites(base: Base) -> Progress:
    """Work out how well another refinery would pay."""
    field, found, kind = base.field, base.notes(_RefineryRating), base.field.tech.nearest("refinery")
    if kind is None:
        return FAILURE
    if field.tick - found.tick >= _RATING_TICKS or found.buildings != len(field.buildings):
        found.best_yield, found.tick, found.buildings = (
            base.placer.refinery_yield(kind),
            field.tick,
            len(field.buildings),
        )
    return SUCCESS


def check_for_a_shipyard_site(base: Base) -> Progress:
    """Check whether the enemy is overseas while no yard of ours can build on the water."""
    field = base.field
    needed = base.assessment.geography.quay is not None and not field.count("shipyard") and field.count("yard") > 0
    base.notes(_RefineryRating).landlocked = needed and not len(base.placer.water_in_radius())
    return SUCCESS if needed else FAILURE


best_refinery_yield = Gauge[Base]("best refinery yield", lambda base: base.notes(_RefineryRating).best_yield)
landlocked = Gauge[Base]("no yard by the sea", lambda base: base.notes(_RefineryRating).landlocked)


def safe_fields(base: Base) -> list[OreField]:
    field = base.field
    armed, zone = field.recent(_SIGHTING_TICKS).having(field.catalogue.armed), field.land.zone_at(base.assessment.home)
    rivals, cells = np.append(armed.pos, base.assessment.geography.enemy_spawns), base.config.economy.safe_cells
    reachable = [ore for ore in field.ore_fields if field.land.zone_at(ore.centre) == zone]
    centres, assessment = np.array([ore.centre for ore in reachable], complex), base.assessment
    open_ = assessment.hazards.open_to_us(centres) & ~assessment.allies.own(centres)
    reachable = list(compress(reachable, open_))
    return [ore for ore in reachable if np.abs(rivals - ore.centre).min(initial=np.inf) > cells]


def expansion_site(base: Base) -> complex | None:
    """A site beside a rich and near ore field that our yards cannot build at, and that is on our side."""
    field, assessment, economy = base.field, base.assessment, base.config.economy
    yards = field.buildings.having(field.catalogue.of("yard"))
    rivals = np.concatenate((assessment.geography.enemy_spawns, field.enemy_bases.pos))
    best, site = 0.0, None
    for ore in safe_fields(base):
        away = float(ore.distance[field.land.nearest_cells()[field.land.index(assessment.home)]])
        theirs, left = np.abs(rivals - ore.centre).min(initial=np.inf), field.ore_left(ore)
        worth = left / (_SHORT_DRIVE_CELLS + away) * min(1, theirs / _SAFE_CELLS) ** 2
        their_walk = ore.distance[field.land.nearest_cells()[field.land.indices(rivals)]].min(initial=np.inf)
        ours = away < their_walk * max(1.0, assessment.threats.odds_at_home / _EVEN_FIGHT_ODDS)
        open_ = ours and theirs > _UNSAFE_CELLS and not len(yards.within(economy.worked_cells, ore.centre))
        if worth > best and open_ and left > economy.least_field:
            best, site = worth, toward(ore.centre, assessment.home, _BESIDE_ORE_CELLS)
    return site
