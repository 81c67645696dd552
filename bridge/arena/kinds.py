"""The types of actor that the arena offers, as arrays indexed by kind."""

import tomllib
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bridge.rules import ActorType, Warhead, Weapon, bundled_catalogue

Array = NDArray[Any]
DATA = tomllib.loads(Path(__file__).with_name("arena.toml").read_text(encoding="utf-8"))
LAND, SEA, SHALLOWS, AIR, FIXED = range(5)
"""The movement domains. Landing craft use the shallows, which are the sea and its beaches."""
DOMAINS = ("land", "sea", "shallows", "air", "fixed")
MODELLED = {"harvest", "refine", "repair_units", "frontal", "turret", "crushable", "self_repair", "buildable_area"}
MODELLED |= {"needs_power", "radar", "capture", "demolish", "passenger", "chronoshiftable", "lay_mines"}
MODELLED |= {"mine", "wall", "wreck"}
NOTHING = Weapon(range=0)
CAMERA = ActorType(name="camera", hp=1, sight=10)
"""An invisible actor that reveals the map. As on OpenRA, it is not in the catalogue."""


def _as_modelled(kind: ActorType) -> ActorType:
    """Return the type without the abilities that the arena lacks, so that `hello` does not advertise them."""
    captures = [what for what in kind.captures if what == "building"]
    changes: dict[str, object] = {
        "abilities": [name for name in kind.abilities if name in MODELLED and (name != "capture" or captures)],
        "captures": captures,
        "capturable_as": [what for what in kind.capturable_as if what == "building"],
        "powers": [power for power in kind.powers if power.kind in DATA["powers"]],
    }
    if kind.footprint:
        changes |= {"transforms_into": "", "seats": 0, "carries": []}
    if kind.footprint or kind.domain == "air":
        changes["death_blast"] = None
    return kind.model_copy(update=changes)


def _affects(thing: Weapon | Warhead, victim: ActorType) -> bool:
    return any(t in thing.targets for t in victim.target_types) and set(thing.spares).isdisjoint(victim.target_types)


def _damage(weapon: Weapon, victim: ActorType) -> float:
    return sum(w.damage * w.versus.get(victim.armor, 100) / 100 for w in weapon.warheads if _affects(w, victim))


def _heals(weapon: Weapon) -> bool:
    return any(warhead.damage < 0 for warhead in weapon.warheads)


def gap(offset: Array, extent: Array) -> Array:
    """The distance to a box of this half size."""
    x, y = np.maximum(abs(offset.real) - extent.real, 0), np.maximum(abs(offset.imag) - extent.imag, 0)
    return np.asarray(np.sqrt(x * x + y * y))


def cells_of(kind: ActorType, letters: str = "xX=+") -> list[tuple[int, int]]:
    """The x and y, from the top left, of the footprint's cells that have one of these letters."""
    return [(x, y) for y, row in enumerate(kind.footprint) for x, letter in enumerate(row) if letter in letters]


class Kinds:
    """Places and sizes are complex numbers: x + yj, in cells."""

    def __init__(self, rules: Iterable[ActorType]) -> None:
        self.catalogue = [_as_modelled(kind) for kind in rules if kind.name in DATA["offered"]]
        self.types = types = [*self.catalogue, CAMERA]
        self.index = {kind.name: i for i, kind in enumerate(types)}
        self.cost, self.hp = self.column(lambda t: t.cost), self.column(lambda t: t.hp)
        self.speed, self.ammo = self.column(lambda t: t.speed), self.column(lambda t: t.ammo)
        self.power, self.storage = self.column(lambda t: t.power), self.column(lambda t: t.storage)
        self.vital, self.on_foot = self.column(lambda t: t.vital), self.column(lambda t: t.shares_cell)
        self.armed = self.column(lambda t: not all(map(_heals, t.weapons)))
        self.heals, self.crushes = self.column(lambda t: any(map(_heals, t.weapons))), self.column(lambda t: t.crushes)
        self.suicidal = self.column(lambda t: any(not weapon.warheads for weapon in t.weapons))
        """Whether it attacks by blowing itself up."""
        self.seats, self.income = self.column(lambda t: t.seats), self.column(lambda t: t.income)
        self.domain = self.column(lambda t: SHALLOWS if t.domain == "sea" and t.seats else DOMAINS.index(t.domain))
        self.fixed, self.building = self.domain == FIXED, self.column(lambda t: bool(t.footprint))
        self.can = {ability: np.array([ability in t.abilities for t in types]) for ability in MODELLED}
        self.unseen = self.can["wreck"] | self.column(lambda t: t is CAMERA)
        """Whether it is left out of every player's states."""
        self.prey = ~self.unseen & ~self.can["mine"] & ~self.can["wall"]
        """Whether units attack it without being ordered to."""
        self.capturable = self.column(lambda t: bool(t.capturable_as))
        self.carries = self.column(lambda t: [not set(t.carries).isdisjoint(rider.target_types) for rider in types])
        self.carries &= self.can["passenger"]
        """Whether each kind of transport can carry each kind of passenger."""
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
        self.remedy = np.zeros_like(self.weapon)
        self.blast: list[range] = []
        """The weapons that go off when it dies: one for each warhead, since their spreads differ."""
        self.ground_weapon = np.zeros(len(self.types), int)
        for i, kind in enumerate(self.types):
            for weapon in reversed(kind.weapons):
                table = self.remedy if _heals(weapon) else self.weapon
                table[i, [_affects(weapon, victim) for victim in self.types]] = len(weapons)
                if {"Ground", "Water"} & set(weapon.targets):
                    self.ground_weapon[i] = len(weapons)
                weapons.append(weapon.model_copy(update={"shots": weapon.shots * kind.weapons.count(weapon)}))
            warheads = (kind.death_blast or NOTHING).warheads
            self.blast.append(range(len(weapons), len(weapons) + len(warheads)))
            weapons += [Weapon(range=0, warheads=[warhead]) for warhead in warheads]
        self.range, self.min_range, self.shot_speed, self.scatter, self.shots, self.reload = (
            np.array([getattr(weapon, name) for weapon in weapons])
            for name in ("range", "min_range", "speed", "scatter", "shots", "reload_ticks")
        )
        self.spread = np.array([max([0.01, *(w.spread for w in weapon.warheads)]) for weapon in weapons])
        self.damage = np.array([[_damage(weapon, victim) for victim in self.types] for weapon in weapons])


@cache
def stock_kinds() -> Kinds:
    return Kinds(bundled_catalogue())
