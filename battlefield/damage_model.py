"""The damage model: what each kind's fire does to each other kind, from the rules and a few fitted constants."""

import re
from typing import NamedTuple

import numpy as np

from battlefield.arrays import TINY, Floats
from battlefield.catalogue import Armament, Catalogue, damage, spread_of
from bridge.messages import PERCENT
from bridge.rules import Weapon

_PRONE = re.compile(r"Prone(\d+)Percent")
_MISSES = np.sqrt(-2 * np.log(np.linspace(0.1, 0.9, 5)))[:, None]
"""Five equally likely distances by which a shot misses, in standard deviations."""
_RING_SPREADS = 0.25
_RINGS = np.arange(_RING_SPREADS / 2, 4, _RING_SPREADS)[:, None]
"""A blast is summed over these rings, in spreads. It is about a third as strong at each spread, and ends at four."""


class Constants(NamedTuple):
    """What the rules do not say. `python -m benchmarks.forecast fit` fits them to fights on real OpenRA."""

    scatter: float = 0.169
    """The standard deviation of a miss, as a share of the weapon's scatter."""
    soldiers: float = 1.638
    vehicles: float = 0.3375
    """How many stand in each cell round a target, for splash damage."""
    blast: float = 1.194
    """The factor on the damage that a unit's explosion does to others of its kind."""
    dodge: float = 0.2308
    """How much a target's movement, while a shell is in flight, makes the shell miss."""
    tower: float = 0.781
    """The share of a tower's fire that hits."""
    pass_fire: float = 0.315
    """The share of an aeroplane's fire that hits, as it flies past."""
    fight_ticks: float = 37.2
    """The ticks of unanswered fire that double a unit's damage in a fight."""
    first_volley: float = 0.213
    """The volleys that a unit gains by arriving loaded."""


class DamageModel:
    """Matrices are indexed [shooter, target], and damage is a share of the target's full health."""

    def __init__(self, catalogue: Catalogue, constants: Constants) -> None:
        self.catalogue, self.constants = catalogue, constants
        self._soldier = np.array([actor.shares_cell for actor in catalogue.types])
        self._density = np.where(self._soldier, constants.soldiers, constants.vehicles * ~catalogue.fixed)
        shape = catalogue.dps.shape
        self.direct, self.splash = np.zeros(shape), np.zeros(shape)
        """Damage per tick to the target, and to its neighbours in a crowd."""
        self.cycle, self.dodge = np.ones(shape), np.zeros(shape)
        """The ticks between volleys, and how many shots miss a moving target for each that hits."""
        self.rounds = np.zeros(shape)
        """The share of a full load that is spent in a tick."""
        for armament in catalogue.armaments:
            self._add(armament)
        self.chain = np.zeros(len(catalogue.types))
        """By kind, the damage that its explosion does to others of its kind in a crowd."""
        for kind, actor in enumerate(catalogue.types):
            if (blast := actor.death_blast) and catalogue.fighter[kind] and actor.domain != "air":
                near = self._blast(damage(blast, actor) / catalogue.hp, spread_of(blast))
                self.chain[kind] = constants.blast * near[kind]

    def _add(self, armament: Armament) -> None:
        catalogue, (kind, weapon, cycle, _) = self.catalogue, armament
        rate, spread = weapon.shots / cycle, max(spread_of(weapon), TINY)
        shot = armament.damage / catalogue.hp
        hits, shot = shot > 0, shot.clip(TINY)
        prone = shot * np.where(self._soldier, _against_prone(weapon), 1)
        to_kill = 1 + np.ceil((1 - shot).clip(0) / prone - TINY)  # The first shot finds a soldier standing.
        wide = (_MISSES * self.constants.scatter * weapon.scatter - catalogue.radius).clip(0)
        aim = np.minimum(shot * np.exp(-wide / spread), 1).mean(axis=0) / np.minimum(shot, 1)
        shooter = catalogue.types[kind]
        landed = hits * rate * (self.constants.pass_fire if shooter.domain == "air" and not shooter.hovers else 1)
        landed *= self.constants.tower if catalogue.fixed[kind] else 1
        self.direct[kind] += landed * aim / to_kill
        self.splash[kind] += landed * self._blast(prone, spread)
        self.cycle[kind, hits] = cycle
        flight = weapon.range / weapon.speed if weapon.speed else 0
        if weapon.scatter:  # The others are guided, or too fast to dodge.
            travel = flight * catalogue.speed / (catalogue.radius + 2 * spread + weapon.scatter)
            self.dodge[kind, hits] = self.constants.dodge * travel[hits]
        self.rounds[kind, hits] = rate / (catalogue.ammo[kind] or np.inf)

    def _blast(self, shot: Floats, spread: float) -> Floats:
        """By kind, what a blast does to the neighbours of one that it lands on."""
        radius = self.catalogue.radius
        away = radius + _RINGS * spread
        area = 2 * np.pi * away * _RING_SPREADS * spread * (away > 2 * radius)
        return self._density * (np.minimum(shot * np.exp(-_RINGS), 1) * area).sum(axis=0)


def _against_prone(weapon: Weapon) -> float:
    found = (_PRONE.fullmatch(name) for head in weapon.warheads for name in head.damage_types)
    return max(min((int(match[1]) / PERCENT for match in found if match), default=1), TINY)
