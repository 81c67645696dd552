"""Which ore is safe to work, and where a new yard should go."""

from itertools import compress

import numpy as np

from battlefield.arrays import toward
from battlefield.regions import OreField
from strategic.base.context import Base

_SIGHTING_TICKS = 600  # Ore is not safe if an enemy was seen near it within this time.
_SHORT_DRIVE_CELLS = 15  # Within this many cells, one field is about as near as another.
_UNSAFE_CELLS, _SAFE_CELLS = 20, 45  # Cells from the enemy at which a field cannot be held, and at which it is safe.
_EVEN_FIGHT_ODDS = 1.0  # Better odds than these let us hold ore that is nearer to the enemy than to us.
_BESIDE_ORE_CELLS = 7  # A new yard stands this many cells from the field's middle, on our side.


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
