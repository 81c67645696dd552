"""The rules as arrays. A *kind* is a type's index in them."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from battlefield.arrays import Floats, Mask
from battlefield.roles import ARMS, arm_of, roles_of
from battlefield.vocabulary import GROUPS, ROLE_NAMES
from bridge.messages import PERCENT
from bridge.rules import ActorType, Warhead, Weapon
from groundwork.problems import choose, spelling

_SORTIE_TICKS = 150
"""An aircraft's whole load counts as spread over this long."""
_MELEE_TICKS = 40
"""The least time between the kills of a weapon that has no projectile and no blast."""
_SOLDIER_RADIUS_CELLS, _VEHICLE_RADIUS_CELLS = 0.125, 0.4  # Of the stock hit shapes, which the game does not report.
_SOLDIERS_PER_BLAST = 10  # Soldiers that a blast of one cell's spread catches besides its target.


def spelt_name(text: str) -> str:
    """A title or a type code as orders write it: "Tanya's Bike (Mk. 2)" is `tanyas_bike_mk_2`."""
    words = re.findall(r"[^\W_]+(?:\.[^\W_]+)*", re.sub("['\N{RIGHT SINGLE QUOTATION MARK}]", "", text))
    return spelling(" ".join(words))


def _affects(weapon: Weapon | Warhead, target: ActorType) -> bool:
    return not set(weapon.targets).isdisjoint(target.target_types) and set(weapon.spares).isdisjoint(
        target.target_types
    )


def damage(weapon: Weapon, target: ActorType) -> float:
    """The damage of one shot that hits the target. It is negative for healing."""
    if not _affects(weapon, target):
        return 0
    heads = [head for head in weapon.warheads if _affects(head, target)]
    return sum(head.damage * head.versus.get(target.armor, PERCENT) / PERCENT for head in heads)


def spread_of(weapon: Weapon) -> float:
    return max((head.spread for head in weapon.warheads), default=0)


def _radius(actor: ActorType) -> float:
    if actor.footprint:
        return 0.5 * min(len(actor.footprint[0]), sum(bool(row.strip("=_")) for row in actor.footprint))
    return _SOLDIER_RADIUS_CELLS if actor.shares_cell else _VEHICLE_RADIUS_CELLS


def _kinds_by_name(types: Sequence[ActorType]) -> dict[str, list[int]]:
    """By type code and by spelt title. Several types may share a title, and a code hides a title."""
    titles: dict[str, list[int]] = {}
    for kind, actor in enumerate(types):
        if title := spelt_name(actor.title):
            titles.setdefault(title, []).append(kind)
    codes = {spelt_name(actor.name): [kind] for kind, actor in enumerate(types)}
    return titles | codes | {actor.name: [kind] for kind, actor in enumerate(types)}


class Armament(NamedTuple):
    kind: int
    weapon: Weapon
    cycle: float
    """Ticks from one volley to the next."""
    damage: Floats
    """By target."""


class Catalogue:
    """Figures by kind. Matrices are indexed [shooter, target]."""

    def __init__(self, types: Sequence[ActorType]) -> None:
        self.types = list(types)
        self.kind = {actor.name: kind for kind, actor in enumerate(types)}
        self._kinds_by_name = _kinds_by_name(types)
        self.role = roles_of(types)
        self.arm = np.array([ARMS.index(arm_of(actor)) for actor in types])
        self.cost = np.array([actor.cost for actor in types], float)
        self.hp = np.array([max(actor.hp, 1) for actor in types], float)
        self.speed = np.array([actor.speed for actor in types])
        self.sight = np.array([actor.sight for actor in types])
        self.radius = np.array([_radius(actor) for actor in types])
        self.fixed = np.array([actor.domain == "fixed" for actor in types])
        self.vital = np.array([actor.vital for actor in types])
        self.buildable = np.array([bool(actor.queue) for actor in types])
        self.crushes = np.array([actor.crushes for actor in types])
        self.indirect = np.array([actor.indirect for actor in types])
        self.turret = np.array(["turret" in actor.abilities for actor in types])
        self.cloaks = np.array(["cloak" in actor.abilities for actor in types])
        self.ammo = np.array([actor.ammo for actor in types])
        self.offset = np.array([self._centre(actor) for actor in types])
        """From an actor's cell to its centre."""

        shape = (len(types), len(types))
        self.volley = np.zeros(shape)
        """Damage that one volley can be expected to do."""
        self.dps = np.zeros(shape)
        """Sustained damage per tick, including splash on the target's neighbours."""
        self.reach = np.zeros(shape)
        self.min_reach = np.zeros(len(types))
        self.splash = np.zeros(len(types))
        self.armaments: list[Armament] = []
        for kind, actor in enumerate(types):
            for weapon in actor.weapons:
                self._add_weapon(kind, weapon)
        self.powers = {power.key: power for actor in types for power in actor.powers}
        self.power_kinds = {key: power.kind for key, power in self.powers.items()}
        self.armed: Mask = self.dps.sum(axis=1) > 0
        self.fighter: Mask = self.armed & ~self.fixed
        self.best_dps = self.dps[:, self.arm != ARMS.index("air")].max(axis=1, initial=0)
        self.range = self.reach[:, self.arm != ARMS.index("air")].max(axis=1, initial=0)
        """The longest reach against anything on the surface."""
        self._masks: dict[tuple[str, ...], Mask] = {}

    @staticmethod
    def _centre(actor: ActorType) -> complex:
        if not actor.footprint:
            return 0.5 + 0.5j
        return complex(len(actor.footprint[0]), len([row for row in actor.footprint if row.strip("=")])) / 2

    def _add_weapon(self, kind: int, weapon: Weapon) -> None:
        shooter = self.types[kind]
        spread = spread_of(weapon)
        self.splash[kind] = max(self.splash[kind], spread)
        self.min_reach[kind] = max(self.min_reach[kind], weapon.min_range)
        cycle: float = max(weapon.reload_ticks, 1 if spread else _MELEE_TICKS)
        shots = [damage(weapon, target) for target in self.types]
        self.armaments.append(Armament(kind, weapon, cycle, np.array(shots, float)))
        cycle = max(cycle, _SORTIE_TICKS * weapon.shots / (shooter.ammo or np.inf))
        for other, (target, shot) in enumerate(zip(self.types, shots, strict=True)):
            if shot <= 0:
                continue
            aim = 1 / (1 + 0.5 * (weapon.scatter / (self.radius[other] + 2 * spread)) ** 2)
            volley = min(shot * aim, self.hp[other]) * weapon.shots
            self.volley[kind, other] += volley
            self.dps[kind, other] += volley / cycle * (1 + _SOLDIERS_PER_BLAST * spread**2 if target.shares_cell else 1)
            self.reach[kind, other] = max(self.reach[kind, other], weapon.range)

    def of(self, *names: str) -> Mask:
        """By kind, whether it is of one of these roles, groups, arms, type codes or titles, tried in that order."""
        if names not in self._masks:
            known = [one for name in map(self.known, names) for one in GROUPS.get(name, (name,))]
            mask = np.isin(self.role, known) | np.isin(self.arm, [ARMS.index(name) for name in known if name in ARMS])
            types = [name for name in known if name not in (*ARMS, *ROLE_NAMES)]
            mask[[kind for name in types for kind in self._kinds_by_name.get(name, ())]] = True
            self._masks[names] = mask
        return self._masks[names]

    def kinds(self, *names: str) -> list[int]:
        kinds: list[int] = np.flatnonzero(self.of(*names)).tolist()
        return kinds

    def known(self, name: str) -> str:
        """The role, arm, type code or title that a name spells. Any other is an `InputError`, with the nearest."""
        if name in ROLE_NAMES or name in ARMS or name in GROUPS or name in self._kinds_by_name:
            return name
        return choose("role, arm or type", name, (*ROLE_NAMES, *ARMS, *GROUPS, *self._kinds_by_name))

    def title(self, kind: int) -> str:
        """What to call one of this kind in a sentence."""
        return f"{self.role[kind].replace('_', ' ')} ({self.types[kind].name})"
