"""The types of actor that the arena offers, as arrays indexed by kind."""

import tomllib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bridge.rules import ActorType, Warhead, Weapon, bundled_catalogue

Array = NDArray[Any]
DATA = tomllib.loads(Path(__file__).with_name("arena.toml").read_text(encoding="utf-8"))
LAND, SEA, AIR, FIXED = range(4)
DOMAINS = ("land", "sea", "air", "fixed")
MODELLED = {"harvest", "refine", "repair_units", "frontal", "turret", "crushable", "self_repair", "buildable_area"}
MODELLED |= {"needs_power"}
NOTHING = Weapon(range=0)


def _as_modelled(kind: ActorType) -> ActorType:
    """The type without what the arena leaves out, so that `hello` promises none of it."""
    unmodelled = ("seats", "carries", "captures", "capturable_as", "powers")
    changes = {name: ActorType.model_fields[name].default for name in unmodelled}
    changes["abilities"] = [ability for ability in kind.abilities if ability in MODELLED]
    if kind.footprint:
        changes["transforms_into"] = ""
    if kind.footprint or kind.domain == "air":
        changes["death_blast"] = None
    return kind.model_copy(update=changes)


def _affects(thing: Weapon | Warhead, victim: ActorType) -> bool:
    return any(t in thing.targets for t in victim.target_types) and set(thing.spares).isdisjoint(victim.target_types)


def _damage(weapon: Weapon, victim: ActorType) -> float:
    return sum(w.damage * w.versus.get(victim.armor, 100) / 100 for w in weapon.warheads if _affects(w, victim))


def cells_of(kind: ActorType, letters: str = "xX=+") -> list[tuple[int, int]]:
    """The x and y, from the top left, of the footprint's cells that have one of these letters."""
    return [(x, y) for y, row in enumerate(kind.footprint) for x, letter in enumerate(row) if letter in letters]


class Kinds:
    """Places and sizes are complex numbers: x + yj, in cells."""

    def __init__(self, types: list[ActorType]) -> None:
        self.types = types
        self.index = {kind.name: i for i, kind in enumerate(types)}
        self.cost, self.hp = self.column(lambda t: t.cost), self.column(lambda t: t.hp)
        self.speed, self.ammo = self.column(lambda t: t.speed), self.column(lambda t: t.ammo)
        self.power, self.storage = self.column(lambda t: t.power), self.column(lambda t: t.storage)
        self.vital, self.on_foot = self.column(lambda t: t.vital), self.column(lambda t: t.shares_cell)
        self.armed, self.crushes = self.column(lambda t: bool(t.weapons)), self.column(lambda t: t.crushes)
        self.domain = self.column(lambda t: DOMAINS.index(t.domain))
        self.fixed = self.domain == FIXED
        self.can = {ability: np.array([ability in t.abilities for t in types]) for ability in MODELLED}
        self.size = self.column(lambda t: complex(len(t.footprint[0]), len(t.footprint)) if t.footprint else 1 + 1j)
        self.door = self.column(lambda t: complex(*t.doors[0]) + 0.5 + 0.5j if t.doors else 0j)
        self.body = self.size - 1j * self.column(lambda t: bool(t.footprint) and set(t.footprint[-1]) == {"="})
        """The size without the apron."""
        self.extent = (self.body - 1 - 1j) / 2
        """From an actor's middle to the middle of its corner cell."""
        self.radius = np.where(self.on_foot, 0.125, np.where(self.fixed, 0.5, 0.42))
        self.elbow_room = np.where(self.on_foot, 0.22, 0.5)
        sight = self.column(lambda t: t.sight)[:, None]
        self.sight_rows = np.arange(-int(sight.max()), int(sight.max()) + 1)
        chord = sight**2 - self.sight_rows**2
        self.sight_width = np.where(chord < 0, -1, np.sqrt(np.abs(chord)).astype(int))
        """How far to each side it sees in each of `sight_rows`; -1 for not at all."""
        self._arm()

    def column(self, figure: Callable[[ActorType], object]) -> Array:
        return np.array([figure(kind) for kind in self.types])

    def _arm(self) -> None:
        """Number the weapons, and find the one that each kind uses on each other. Weapon 0 is none."""
        weapons = [NOTHING]
        self.weapon = np.zeros((len(self.types), len(self.types)), int)
        self.blast = np.zeros(len(self.types), int)
        self.ground_weapon = np.zeros(len(self.types), int)
        for i, kind in enumerate(self.types):
            for weapon in reversed(kind.weapons):
                self.weapon[i, [_affects(weapon, victim) for victim in self.types]] = len(weapons)
                if {"Ground", "Water"} & set(weapon.targets):
                    self.ground_weapon[i] = len(weapons)
                weapons.append(weapon.model_copy(update={"shots": weapon.shots * kind.weapons.count(weapon)}))
            if kind.death_blast:
                self.blast[i] = len(weapons)
                weapons.append(kind.death_blast)
        self.range, self.min_range, self.shot_speed, self.scatter, self.shots, self.reload = (
            np.array([getattr(weapon, name) for weapon in weapons])
            for name in ("range", "min_range", "speed", "scatter", "shots", "reload_ticks")
        )
        self.spread = np.array([max([0.01, *(w.spread for w in weapon.warheads)]) for weapon in weapons])
        self.damage = np.array([[_damage(weapon, victim) for victim in self.types] for weapon in weapons])


@cache
def offered() -> Kinds:
    return Kinds([_as_modelled(kind) for kind in bundled_catalogue() if kind.name in DATA["offered"]])
