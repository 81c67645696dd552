"""What threatens our base: intruders, enemy towers, and the army that may come."""

from dataclasses import dataclass, replace

import numpy as np

from battlefield.actors import NOBODY, Actors
from battlefield.arrays import clearance, middle
from battlefield.field import Battlefield
from strategic.assessment.enemy_estimate import EnemyEstimate
from strategic.config.army import DefenceConfig
from strategic.config.base import EconomyConfig

_INTRUDER_MEMORY_TICKS = 150  # A raider that left our sight is taken to be there for this long.
_BUILDING_RADIUS_CELLS = 3  # From the middle of a building or an ore field to its edge.
_LEAST_ALARM_INTRUDERS = 3  # Fewer intruders than this raise no alarm, whatever the odds.
_HELP_CELLS = 30  # Our units this near to intruders can come in time.

SABOTEURS = ("engineer", "demo_truck", "minelayer")
"""The roles that count as intruders although they have no gun."""


def recent_attackers(field: Battlefield) -> Actors:
    """The enemy fighters and saboteurs that were seen lately."""
    return field.recent(_INTRUDER_MEMORY_TICKS).having(field.catalogue.fighter | field.catalogue.of(*SABOTEURS))


@dataclass(frozen=True, eq=False)
class Threats:
    intruders: Actors = NOBODY
    """Armed enemies near our buildings or harvesters."""
    alarm: bool = False
    """Whether the intruders outmatch what we have near them."""
    towers: Actors = NOBODY
    """Enemy towers that cover our buildings, or the ore that we work."""
    odds_at_home: float = np.inf
    """The odds of our towers and whole army against the enemy's estimated army."""
    odds_at_home_soon: float = np.inf
    """The same against what that army will soon be."""

    def with_intruders(self, field: Battlefield, enemies: Actors, home: complex, config: DefenceConfig) -> "Threats":
        """A copy in which `intruders` and `alarm` are up to date."""
        catalogue = field.catalogue
        if not len(enemies):
            return replace(self, intruders=enemies, alarm=False)
        assets = field.everyone.having(catalogue.vital | catalogue.of("harvester", "defence"))
        assets = assets[clearance(assets.pos, np.append(field.buildings.pos, home)) < config.our_ground]
        radius = np.maximum(config.radius, catalogue.range[enemies.kind] + 1)
        intruders = enemies[clearance(enemies.pos, assets.pos) < radius]
        ground = intruders.having(catalogue.of("infantry", "vehicle"))
        alarm = (
            len(ground) >= _LEAST_ALARM_INTRUDERS
            and field.odds(field.friends.within(_HELP_CELLS, middle(ground.pos)), ground) < config.alarm_odds
        )
        return replace(self, intruders=intruders, alarm=alarm)

    def with_towers(self, field: Battlefield, config: EconomyConfig) -> "Threats":
        """A copy in which `towers` is up to date."""
        catalogue = field.catalogue
        towers = field.enemies.having(catalogue.of("tower"))
        if len(towers):
            fields = np.array([ore.centre for ore in field.ore_fields], complex)
            worked = fields[field.refinery_gaps < config.worked_cells]
            ours = np.append(field.buildings.having(catalogue.vital).pos, worked)
            towers = towers[clearance(towers.pos, ours) < catalogue.range[towers.kind] + _BUILDING_RADIUS_CELLS]
        return replace(self, towers=towers)

    def with_odds(self, field: Battlefield, estimate: EnemyEstimate, cut_off: bool) -> "Threats":
        """A copy in which the odds at home are up to date. An army that cannot walk here is no threat."""
        ours = field.everyone.having(field.catalogue.armed & ~field.catalogue.of("naval"))
        now, soon = (np.inf if cut_off else field.odds(ours, theirs) for theirs in (estimate.army, estimate.coming))
        return replace(self, odds_at_home=now, odds_at_home_soon=soon)
