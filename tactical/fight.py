"""One squad and the enemies near it, as the arrays that manoeuvres and score terms read."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from battlefield.actors import AMMO, RELOAD, SEEN, Actors
from battlefield.arrays import TINY, Floats, Ints, Mask, Places, clearance, gaps, middle, nearest
from battlefield.catalogue import Catalogue
from battlefield.field import Battlefield
from tactical.config import TacticalConfig

FAR_CELLS = 99.0  # The margin from a foe that cannot hurt the unit.
AT_FRONT_CELLS = 3.0
"""A unit this near to the front has caught up. A smaller movement of the front is ignored."""
_MOST_DETOUR_CELLS = 8.0  # Cells by which the walk to a foe may exceed the straight line.
_SIEGE_SLACK_CELLS = 3.0  # A siege gun this near to having a tower in range counts as shelling it.
_SAME_AIM_CELLS = 4  # A target that has moved no further than this is not worth a new command.
_BLIND_FIRE_TICKS = 750  # A few guns destroy a tower in this time.
_OVER_TARGET_TICKS = 70  # How long a pass keeps aircraft under the target's guns.
_UNSEEN_CELLS = 3.0  # A unit that is out of sight is ranked as if it were this much further away.
_ALONG = np.linspace(0, 1, 12)  # The points of a flight at which its danger is read.


@dataclass(frozen=True)
class Intent:
    """What a squad's tree asks of the scorer: the objective, and how to fight for it."""

    objective: complex
    patient: bool = True
    """Whether the front may wait for the rest, and for siege guns."""
    front: complex | None = None
    """Where units with nothing to shoot were last sent."""
    risk: float = np.inf
    """The share of their health that aircraft may spend on a strike."""
    quarry: int = 0
    """The id of the current target of aircraft."""
    first: tuple[str, ...] = ()
    """The roles, arms or types that an order says to shoot first."""
    wall: complex | None = None
    """The place of a wall that blocks the way."""
    together: bool = False
    """Whether commands are rationed, so that the squad must act as one group."""
    aim: complex | None = None
    """Where the squad was last told to attack-move as one group."""


def foes_of(field: Battlefield, ours: Actors, config: TacticalConfig) -> Actors:
    """The enemies within the contact radius of any of ours, or within reach of our longest guns."""
    enemies = field.recent(config.contact.memory_ticks)
    radii = np.maximum(config.contact.radius, field.catalogue.range[ours.kind] + 1)
    near = np.zeros(len(enemies), bool)
    for radius in set(radii.tolist()):
        near |= clearance(enemies.pos, ours.pos[radii == radius]) <= radius
    return enemies[near & ~field.catalogue.of("wall", "mine")[enemies.kind]]


def most_pressing(field: Battlefield, ours: Actors, foes: Actors, intent: Intent, config: TacticalConfig) -> Actors:
    """The foes to score: at most `contact.most_foes`, so that the time taken grows only with our own numbers.

    Targets that an order names and the current target come first, then the foes that have us deepest in their range.
    """
    if len(foes) <= config.contact.most_foes:
        return foes
    catalogue = field.catalogue
    margin = clearance(foes.pos, ours.pos) - catalogue.range[foes.kind]
    margin += _UNSEEN_CELLS * ((foes.column(SEEN) < field.tick) & ~catalogue.fixed[foes.kind])
    margin += FAR_CELLS * (catalogue.dps[np.unique(ours.kind)].sum(axis=0)[foes.kind] == 0)
    margin -= FAR_CELLS * (catalogue.of(*intent.first)[foes.kind] | (foes.id == intent.quarry))
    return foes[np.sort(np.argsort(margin, kind="stable")[: config.contact.most_foes])]


def frail(catalogue: Catalogue, config: TacticalConfig) -> Mask:
    """By kind, whether it dies too easily for its price to be put in front."""
    return catalogue.hp < config.footwork.frail * catalogue.cost


class Fight:
    """Matrices are indexed [our unit, foe]. Distances are in cells, to the middle of the foe's nearest cell."""

    quarry: Ints
    """By unit, the row of its best target, or -1. Manoeuvres and tile terms may read it; target terms decide it."""

    def __init__(self, field: Battlefield, ours: Actors, foes: Actors, intent: Intent, config: TacticalConfig) -> None:
        self.field, self.ours, self.foes, self.intent, self.config = field, ours, foes, intent, config
        self.catalogue = catalogue = field.catalogue
        self.surface = field.terrain.surface(catalogue.types[ours.kind[0]].domain)
        self.flying = self.surface is field.terrain.sky
        self.rows: Ints = np.arange(len(ours))
        mine, theirs = ours.kind, foes.kind
        self.bulk: Floats = np.maximum(catalogue.radius[theirs] - 0.5, 0)
        """By foe, the cells from its centre to the middle of its outermost cell."""
        self.edge: Floats = field.handicaps.edge(foes)
        """By foe, what handicaps multiply its damage by, and divide ours by. `dps` and `their_dps` are without it."""
        self.gap: Floats = gaps(ours.pos, foes.pos) - self.bulk
        self.reach: Floats = catalogue.reach[:, theirs].take(mine, axis=0)
        self.dps: Floats = catalogue.dps[:, theirs].take(mine, axis=0)
        self.volley_damage: Floats = (catalogue.volley[:, theirs] / self.edge).take(mine, axis=0)
        self.their_dps: Floats = catalogue.dps[theirs].T.take(mine, axis=0)
        self.their_reach: Floats = catalogue.reach[theirs].T.take(mine, axis=0)
        self.walk: Floats = np.maximum(self.gap - self.reach, 0)
        """Cells to go before the unit can fire."""
        self.margins: Floats = np.where(self.their_dps > 0, self.gap - self.their_reach, FAR_CELLS)
        """How far the unit is outside the foe's reach."""
        self.margin: Floats = self.margins.min(axis=1)
        self.threatened = bool(self.margin.min() < FAR_CELLS)
        self.fixed: Mask = catalogue.fixed[theirs]
        self.in_sight: Mask = foes.column(SEEN) == field.tick
        self.guns: Mask = catalogue.indirect[ours.kind]
        """By unit, whether it is a siege gun."""
        self.soldiers: Mask = catalogue.of("infantry")[ours.kind]

    @cached_property
    def zone(self) -> int:
        return self.surface.zone_at(complex(self.ours.pos[0]))

    @cached_property
    def allowed(self) -> Mask:
        """The foes that each unit may target: it can damage them, and reach them without a long detour or high risk."""
        catalogue, surface = self.catalogue, self.surface
        able: Mask = (self.dps > 0) & (self.ours.column(AMMO)[:, None] != 0)
        if self.flying:
            return able & (self.risk < self.intent.risk)
        footing = surface.nearest_cells(self.zone)[surface.indices(self.foes.pos)]
        standoff = np.abs(surface.places(footing) - self.foes.pos) - catalogue.radius[self.foes.kind]
        from_home = surface.field(self.field.home, self.zone)[0]
        here = from_home[surface.nearest_cells(self.zone)[surface.indices(self.ours.pos)]]
        direct = (np.abs(here[:, None] - from_home[footing]) < self.gap + _MOST_DETOUR_CELLS) | self.fixed
        approachable = (standoff <= self.reach) & direct & ~catalogue.of("air")[self.foes.kind]
        clear = (self.gap >= catalogue.min_reach[self.ours.kind, None]) | ~self.guns[:, None]
        return able & (self.fixed | self.in_sight) & clear & ((self.walk == 0) | approachable)

    @cached_property
    def centre(self) -> complex:
        return middle(self.ours.pos)

    @cached_property
    def risk(self) -> Floats:
        """By foe, the share of a wing's health that the flight there and the attack may cost."""
        field, kind, way = self.field, self.ours.kind[0], self.foes.pos - self.centre
        danger = field.threats.at(field.danger, self.centre + way[:, None] * _ALONG, kind)
        flight = np.abs(way) / self.catalogue.speed[kind]
        return (danger.mean(axis=1) * flight + danger[:, -1] * _OVER_TARGET_TICKS) / self.ours.hp.sum()

    @cached_property
    def threat(self) -> Floats:
        """By foe, the credits a tick that it would cost us."""
        price = self.catalogue.cost[self.ours.kind] / self.catalogue.hp[self.ours.kind]
        return price @ self.their_dps * self.edge / len(price)

    @cached_property
    def enemy_centre(self) -> complex:
        weight = self.threat + TINY
        return complex((self.foes.pos * weight).sum() / weight.sum())

    @cached_property
    def ticks_to_kill(self) -> Floats:
        """By foe, how long it would last under the fire of the whole squad."""
        return self.foes.hp * self.edge / np.maximum(self.dps.sum(axis=0), 1)

    @cached_property
    def long_unseen(self) -> Mask:
        """By foe, whether it has been out of sight for so long that it may have fallen."""
        return self.field.tick - self.foes.column(SEEN) >= _BLIND_FIRE_TICKS

    @cached_property
    def towers_besieged(self) -> bool:
        """Whether enough of our siege guns are shelling the towers for the rest to stay out of their reach."""
        at_work = self.walk[self.guns][:, self.fixed & ~self.long_unseen & (self.threat > 0)] < _SIEGE_SLACK_CELLS
        return int(at_work.any(axis=1).sum()) >= self.config.contact.siege_guns

    @cached_property
    def frail(self) -> Mask:
        return frail(self.catalogue, self.config)[self.ours.kind]

    @cached_property
    def nearest_threat(self) -> Floats:
        """By unit, the cells to the nearest foe that can hurt any of us."""
        return self.gap.min(axis=1, initial=FAR_CELLS, where=self.threat > 0)

    @cached_property
    def between_shots(self) -> Mask:
        """By unit, whether it can take a step and lose no shot."""
        return self.ours.column(RELOAD) > self.config.footwork.step_ticks

    @cached_property
    def firing(self) -> Mask:
        """By unit, whether its target is in range."""
        return (self.quarry >= 0) & (self.walk[self.rows, self.quarry] == 0)

    @cached_property
    def wasted(self) -> Mask:
        """By unit, whether its weapon does little damage to its target."""
        best = self.catalogue.best_dps[self.ours.kind]
        return (self.quarry >= 0) & (self.dps[self.rows, self.quarry] < self.config.footwork.feeble * best)

    @cached_property
    def front(self) -> complex:
        """The place of the most central unit that has a target."""
        leaders, last = self.ours.pos[self.quarry >= 0], self.intent.front
        front = complex(leaders[nearest(leaders, self.centre)]) if len(leaders) else self.centre
        return last if last is not None and abs(front - last) <= AT_FRONT_CELLS else front

    def common_target(self, units: Mask) -> int:
        """The row of the foe that most of these units have as their best target, or -1 if none has a target."""
        targets = self.quarry[units & (self.quarry >= 0)]
        return int(np.bincount(targets).argmax()) if len(targets) else -1

    @cached_property
    def aim(self) -> complex:
        """Where to attack-move as one group: the common target, or the last such place if that is still near it."""
        others = self.common_target(~self.guns)
        place, last = complex(self.foes.pos[others if others >= 0 else self.common_target(self.guns)]), self.intent.aim
        return last if last is not None and abs(place - last) <= _SAME_AIM_CELLS else place


_DIRECTIONS = (1, 1 + 1j, 1j, -1 + 1j, -1, -1 - 1j, -1j, 1 - 1j)  # The eight ways to step.
_NEAR, _BEYOND = slice(1, 9), slice(9, None)  # A further tile is open only if the near one before it is.
STEPS: Places = np.array([0, *(cells * way for cells in (1, 3) for way in _DIRECTIONS)])
"""The tiles that a unit considers, from its own, which comes first."""


class Tiles:
    """The candidate tiles of some units of a fight. Matrices are indexed [unit, tile]."""

    def __init__(self, fight: Fight, rows: Ints) -> None:
        self.fight, self.rows = fight, rows
        self.quarry: Ints = fight.quarry[rows]
        """By unit, the foe that it would shoot; -1 for none."""
        self.units = fight.ours[rows]
        surface, field = fight.surface, fight.field
        self.cells: Ints = surface.indices(self.units.pos[:, None] + STEPS)
        self.places: Places = surface.places(self.cells)
        self.buildings = field.footprints.of(field.buildings, field.enemies, field.allies)
        self.open: Mask = (surface.zone[self.cells] == fight.zone) & ~self.buildings.solid[self.cells]
        self.open[:, _BEYOND] &= self.open[:, _NEAR]
        self.open[:, 0] = True

    @cached_property
    def danger(self) -> Floats:
        """Damage a tick that the unit could take there."""
        field = self.fight.field
        return field.threats.at(field.danger, self.places, self.units.kind[:, None])

    @property
    def enemy_centre(self) -> complex:
        return self.fight.enemy_centre
