"""One squad and the enemies near it, as the arrays that score terms read."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from battlefield.actors import AMMO, SEEN, Actors
from battlefield.arrays import Floats, Ints, Mask, Places, gaps
from battlefield.field import Battlefield

if TYPE_CHECKING:
    from tactical.config import TacticalConfig

FAR = 99.0
_LONG_WAY_ROUND = 8.0
_SIEGE_SLACK = 3.0


@dataclass(frozen=True)
class Intent:
    """What the squad asks of its units."""

    objective: complex
    patient: bool = True
    """Whether the front may wait for the rest, and for siege guns."""


def foes_of(field: Battlefield, ours: Actors, config: "TacticalConfig") -> Actors:
    """The enemies within the contact radius of any of ours, or within reach of our longest guns."""
    enemies = field.recent(config.contact.memory_ticks)
    radius = np.maximum(config.contact.radius, field.catalogue.range[ours.kind] + 1)
    near = (gaps(ours.pos, enemies.pos) <= radius[:, None]).any(axis=0)
    return enemies[near & ~field.catalogue.of("wall", "mine")[enemies.kind]]


class Fight:
    """Matrices are indexed [our unit, foe]. Distances are in cells, to the middle of the foe's nearest cell."""

    def __init__(
        self, field: Battlefield, ours: Actors, foes: Actors, intent: Intent, config: "TacticalConfig"
    ) -> None:
        self.field, self.ours, self.foes, self.intent, self.config = field, ours, foes, intent, config
        self.catalogue = catalogue = field.catalogue
        self.surface = field.terrain.surface(catalogue.types[ours.kind[0]].domain)
        mine, theirs = ours.kind[:, None], foes.kind
        self.gap: Floats = gaps(ours.pos, foes.pos) - np.maximum(catalogue.radius[theirs] - 0.5, 0)
        self.reach: Floats = catalogue.reach[mine, theirs]
        self.dps: Floats = catalogue.dps[mine, theirs]
        self.volley_damage: Floats = catalogue.volley[mine, theirs]
        self.their_dps: Floats = catalogue.dps[theirs, mine]
        self.their_reach: Floats = catalogue.reach[theirs, mine]
        self.walk: Floats = np.maximum(self.gap - self.reach, 0)
        """Cells to go before the unit can fire."""
        self.margins: Floats = np.where(self.their_dps > 0, self.gap - self.their_reach, FAR)
        """How far the unit is outside the foe's reach."""
        self.margin: Floats = self.margins.min(axis=1)
        self.fixed: Mask = catalogue.fixed[theirs]

    @cached_property
    def zone(self) -> int:
        return self.surface.zone_at(complex(self.ours.pos[0]))

    @cached_property
    def allowed(self) -> Mask:
        """Foes that the unit can hurt, knows the place of, and can get within range of without a long way round."""
        catalogue, surface = self.catalogue, self.surface
        known = self.fixed | (self.foes.column(SEEN) == self.field.tick)
        footing = surface.shore(self.zone)[surface.indices(self.foes.pos)]
        standoff = np.abs(surface.places(footing) - self.foes.pos) - catalogue.radius[self.foes.kind]
        from_home = surface.field(self.field.home, self.zone)[0]
        here = from_home[surface.shore(self.zone)[surface.indices(self.ours.pos)]]
        direct = (np.abs(here[:, None] - from_home[footing]) < self.gap + _LONG_WAY_ROUND) | self.fixed
        approachable = (standoff <= self.reach) & direct & ~catalogue.of("air")[self.foes.kind]
        clear = (self.gap >= catalogue.min_reach[self.ours.kind, None]) | ~catalogue.indirect[self.ours.kind, None]
        loaded = self.ours.column(AMMO)[:, None] != 0
        allowed: Mask = (self.dps > 0) & known & clear & loaded & ((self.walk == 0) | approachable)
        return allowed

    @cached_property
    def threat(self) -> Floats:
        """By foe, the credits a tick that it would cost us."""
        price = self.catalogue.cost[self.ours.kind] / self.catalogue.hp[self.ours.kind]
        threat: Floats = price @ self.their_dps / len(price)
        return threat

    @cached_property
    def ticks_to_kill(self) -> Floats:
        """By foe, how long it would last under the fire of the whole squad."""
        ticks: Floats = self.foes.hp / np.maximum(self.dps.sum(axis=0), 1)
        return ticks

    @cached_property
    def towers_besieged(self) -> bool:
        """Whether enough of our siege guns are at work on the towers for the rest to stay out of their reach."""
        towers = self.fixed & (self.threat > 0)
        guns = self.catalogue.indirect[self.ours.kind]
        return int((self.walk[guns][:, towers] < _SIEGE_SLACK).any(axis=1).sum()) >= self.config.contact.siege_guns


STEPS: Places = np.array([0, *(r * d for r in (1, 3) for d in (1, 1 + 1j, 1j, -1 + 1j, -1, -1 - 1j, -1j, 1 - 1j))])
"""The tiles that a unit considers, from its own, which comes first."""


class Tiles:
    """The candidate tiles of some units of a fight. Matrices are indexed [unit, tile]."""

    def __init__(self, fight: Fight, rows: Ints, quarry: Ints) -> None:
        self.fight, self.rows = fight, rows
        self.quarry = quarry
        """By unit, the foe that it would shoot; -1 for none."""
        self.units = fight.ours[rows]
        surface, field = fight.surface, fight.field
        self.cells: Ints = surface.indices(self.units.pos[:, None] + STEPS)
        self.places: Places = surface.places(self.cells)
        self.buildings = field.ground.of(field.buildings, field.enemies, field.allies)
        open_ = (surface.zone[self.cells] == fight.zone) & ~self.buildings.solid[self.cells]
        open_[:, 9:] &= open_[:, 1:9]
        open_[:, 0] = True
        self.open: Mask = open_

    @cached_property
    def danger(self) -> Floats:
        """Damage a tick that the unit could take there."""
        field = self.fight.field
        return field.threats.at(field.danger, self.places, self.units.kind[:, None])

    @cached_property
    def enemy_centre(self) -> complex:
        weight = self.fight.threat + 1e-6
        return complex((self.fight.foes.pos * weight).sum() / weight.sum())
