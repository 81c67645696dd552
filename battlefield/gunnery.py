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
_RING = 0.25
_RINGS = np.arange(_RING / 2, 4, _RING)[:, None]
"""A blast is summed over these rings, in spreads. It is about a third as strong at each spread, and ends at four."""


class Constants(NamedTuple):
    """What the rules do not say. `python -m benchmarks.forecast fit` fits them to fights on real OpenRA."""

    scatter: float = 0.169
    """The standard deviation of a miss, to the weapon's scatter."""
    soldiers: float = 1.82
    vehicles: float = 0.375
    """How many stand in a cell of a crowd."""
    crowd: float = 3.67
    """A group of this many is half as dense as a crowd."""
    blast: float = 2.15
    """How many times a death's blast counts, for the further deaths that it sets off."""
    dodge: float = 0.433
    """How much of its travel, while a shell flies, saves a target."""
    overkill: float = 0.84
    """How much of the fire that is in the air at a death is lost."""
    crush: float = 0.0238
    """Soldiers run over, at close quarters, for each cell that a tank could drive."""
    healing: float = 0.785
    """The share of its time that a healer is at work."""
    first_volley: float = 0.735
    """Volleys gained by coming loaded."""
    wounded: float = 0.499
    """How many of a group fight on with their health spent, by the root of its number."""
    last: float = 0.179
    """The health, in units, at which the last of a group is as likely dead as alive."""
    loyalty: float = 0.835
    """Deaths of a target after which about a third of the fire on its group has not looked for a nearer one."""
    traffic: float = 0.864
    """The share of its speed that a vehicle makes good."""
    turning: float = 0.895
    """The same again for one that has no turret."""
    roll: float = 3.86
    """Ticks for which a unit moves on after a target has come into range."""
    too_near: float = 0.566
    """The share of its least range within which a gun is silenced: it backs away from the rest."""
    tower: float = 0.737
    """The share of its fire that a tower lands."""
    pass_fire: float = 0.315
    """The share of its fire that an aeroplane lands, as it flies past."""
    dawdle: float = 3.44
    """Ticks lost in turning to a new target."""
    nearest: float = 0.286
    """Cells further off at which a target draws a third of the fire."""
    fringe: float = 1.83
    depth: float = 0.244
    """The cells over which a group comes into range: for one unit, and more by the root of the room that it takes."""
    glimpse: float = 0.6
    """Cells beyond the sight of a group's middle that its foremost see."""
    frontage: float = 4.3
    """Units for each cell of range at which half are in one another's way."""
    footprint: float = 0.308
    """The room that a soldier takes, to a vehicle's."""
    sally: float = 0.102
    """The pace at which towers' guards come out, once their side is hit."""
    fight_ticks: float = 37.2
    """For the quick odds: the ticks of free shots that double a unit's fire."""
    quick_volley: float = 0.213
    quick_splash: float = 0.9
    quick_dodge: float = 0.533
    quick_tower: float = 1.06
    """For the quick odds: volleys gained, a crowd's density, targets' movement, and the share of towers' fire."""


class DamageModel:
    """Matrices are indexed [shooter, target], and damage is in whole targets."""

    def __init__(self, catalogue: Catalogue, constants: Constants) -> None:
        self.catalogue, self.constants = catalogue, constants
        self.soldier = np.array([actor.shares_cell for actor in catalogue.types])
        self._density = np.where(self.soldier, constants.soldiers, constants.vehicles * ~catalogue.fixed)
        shape = catalogue.dps.shape
        self.direct, self.splash, self.healing = np.zeros(shape), np.zeros(shape), np.zeros(shape)
        """A tick: to the target, to its neighbours in a crowd, and for a friend."""
        self.point_blank = np.zeros(shape)
        """`direct` is at full range, and this at none: scatter grows with the distance."""
        self.cycle, self.flight, self.dodge = np.ones(shape), np.zeros(shape), np.zeros(shape)
        """Ticks between volleys and in the air, and how many shots miss a moving target for each that hits."""
        self.rounds = np.zeros(shape)
        """The share of a full load that is spent in a tick."""
        for armament in catalogue.armaments:
            self._add(armament)
        crushable = np.array(["crushable" in actor.abilities for actor in catalogue.types]) & (self.direct > 0)
        self.point_blank += constants.crush * (catalogue.crushes * catalogue.speed)[:, None] * crushable
        self.chain = np.zeros(len(catalogue.types))
        """By kind, what one's death does to its like in a crowd."""
        for kind, actor in enumerate(catalogue.types):
            if (blast := actor.death_blast) and catalogue.fighter[kind] and actor.domain != "air":
                near = self._blast(damage(blast, actor) / catalogue.hp, spread_of(blast))
                self.chain[kind] = constants.blast * near[kind]
        self.fights = catalogue.armed | self.healing.any(axis=1)

    def _add(self, armament: Armament) -> None:
        catalogue, (kind, weapon, cycle, _) = self.catalogue, armament
        rate, spread = weapon.shots / cycle, max(spread_of(weapon), TINY)
        shot = armament.damage / catalogue.hp
        self.healing[kind] += self.constants.healing * rate * (-shot).clip(0, 1)
        hits, shot = shot > 0, shot.clip(TINY)
        prone = shot * np.where(self.soldier, _against_prone(weapon), 1)
        to_kill = 1 + np.ceil((1 - shot).clip(0) / prone - TINY)  # The first shot finds a soldier standing.
        wide = (_MISSES * self.constants.scatter * weapon.scatter - catalogue.radius).clip(0)
        aim = np.minimum(shot * np.exp(-wide / spread), 1).mean(axis=0) / np.minimum(shot, 1)
        shooter = catalogue.types[kind]
        landed = hits * rate * (self.constants.pass_fire if shooter.domain == "air" and not shooter.hovers else 1)
        landed *= self.constants.tower if catalogue.fixed[kind] else 1
        self.direct[kind] += landed * aim / to_kill
        self.point_blank[kind] += landed / to_kill
        self.splash[kind] += landed * self._blast(prone, spread)
        self.cycle[kind, hits] = cycle
        self.flight[kind, hits] = flight = weapon.range / weapon.speed if weapon.speed else 0
        if weapon.scatter:  # The others are guided, or too fast to dodge.
            travel = flight * catalogue.speed / (catalogue.radius + 2 * spread + weapon.scatter)
            self.dodge[kind, hits] = self.constants.dodge * travel[hits]
        self.rounds[kind, hits] = rate / (catalogue.ammo[kind] or np.inf)

    def _blast(self, shot: Floats, spread: float) -> Floats:
        """By kind, what a blast does to the neighbours of one that it lands on."""
        radius = self.catalogue.radius
        away = radius + _RINGS * spread
        area = 2 * np.pi * away * _RING * spread * (away > 2 * radius)
        return self._density * (np.minimum(shot * np.exp(-_RINGS), 1) * area).sum(axis=0)


def _against_prone(weapon: Weapon) -> float:
    found = (_PRONE.fullmatch(name) for head in weapon.warheads for name in head.damage_types)
    return max(min((int(match[1]) / PERCENT for match in found if match), default=1), TINY)
