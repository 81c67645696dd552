"""The value of each region, and who holds it."""

from dataclasses import dataclass

import numpy as np

from battlefield.actors import Actors
from battlefield.arrays import Floats, centre_of
from battlefield.field import Battlefield

SITE_CREDITS = 1500.0
"""Credits that a capturable tech building counts as."""
ORE_VALUE_SHARE = 0.1
"""What a credit of ore in the ground counts as."""


@dataclass(frozen=True)
class RegionValues:
    """Credits, by region."""

    ore: Floats
    sites: Floats
    enemy_buildings: Floats
    enemy_defences: Floats
    enemy_army: Floats
    our_buildings: Floats
    our_army: Floats

    @property
    def worth(self) -> Floats:
        return ORE_VALUE_SHARE * self.ore + self.sites + self.enemy_buildings + self.enemy_defences

    def holder(self, region: int) -> str:
        ours = self.our_buildings[region] + self.our_army[region]
        theirs = self.enemy_buildings[region] + self.enemy_defences[region] + self.enemy_army[region]
        if ours and theirs:
            return "contested"
        return "ours" if ours else "enemy" if theirs else "nobody"


def region_values(field: Battlefield) -> RegionValues:
    regions, catalogue = field.regions, field.catalogue

    def total(actors: Actors) -> Floats:
        return np.bincount(regions.at(actors.pos), catalogue.cost[actors.kind], len(regions)).astype(float)

    sites = np.array([centre_of(site.x, site.y) for site in field.terrain.info.sites], complex)
    army = catalogue.armed & ~catalogue.fixed
    return RegionValues(
        ore=np.bincount(regions.of_cell, field.ore.ravel(), len(regions)).astype(float),
        sites=SITE_CREDITS * np.bincount(regions.at(sites), minlength=len(regions)).astype(float),
        enemy_buildings=total(field.enemies.having(catalogue.of("building"))),
        enemy_defences=total(field.enemies.having(catalogue.of("defence"))),
        enemy_army=total(field.enemies.having(army)),
        our_buildings=total(field.buildings),
        our_army=total(field.units.having(army)),
    )
