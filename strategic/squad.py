"""Squads, and the roster that gives each unit one owner."""

from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from battlefield.actors import NOBODY, Actors
from battlefield.arrays import Ints, middle
from battlefield.terrain import Surface
from strategic.config import StrategicConfig
from strategic.tree import Tree
from tactical.fight import Intent, foes_of

if TYPE_CHECKING:
    from strategic.post import Post


Notes = TypeVar("Notes")


class Squad:
    """Its members and its state outlive any one tree."""

    def __init__(self, post: "Post", number: int, mission: str) -> None:
        self.post, self.field = post, post.field
        self.number = number
        self.mission = mission
        self.members: dict[int, None] = {}
        """Ids, in the order they joined, with those aboard a transport."""
        self.tree: Tree | None = None
        self.ticked = self.planned = self.scouted = -(10**6)
        """The ticks at which its tree last ran, its waypoint was set, and its route was checked for enemies."""
        self.objective: complex | None = None
        self.via: complex | None = None
        """A place to pass on the way to the objective."""
        self.waypoint: complex | None = None
        self.places: dict[int, complex] = {}
        """By member, its place in line at the waypoint."""
        self.heading_for: complex | None = None
        self.detour: Ints | None = None
        self.phase = ""
        """For missions that go through stages."""
        self.phase_tick = post.field.tick
        self.refuge: complex | None = None
        """Where it has withdrawn to."""
        self.needs = 0.0
        """The credits that it must grow to before it leaves its refuge."""
        self.waited = 0
        """Ticks for which its front has held back in this fight."""
        self.intent: Intent | None = None
        """What it asked of the tactical layer in this step, if anything."""
        self._notes: dict[type, Any] = {}

    @property
    def name(self) -> str:
        return f"{self.mission} {self.number}"

    @property
    def config(self) -> StrategicConfig:
        return self.post.config

    def notes(self, kind: type[Notes]) -> Notes:
        """What a mission keeps about this squad from step to step: one of this class, made on first use."""
        if kind not in self._notes:
            self._notes[kind] = kind()
        notes: Notes = self._notes[kind]
        return notes

    def refresh(self) -> None:
        for name in ("units", "centre", "foes", "odds"):
            self.__dict__.pop(name, None)

    def become(self, mission: str) -> None:
        self.mission, self.tree = mission, None

    def enter(self, phase: str) -> None:
        if phase != self.phase:
            self.phase, self.phase_tick = phase, self.field.tick

    @property
    def phase_ticks(self) -> int:
        return self.field.tick - self.phase_tick

    @cached_property
    def units(self) -> Actors:
        row = self.field.row
        return self.field.units[[row[member] for member in self.members if member in row]]

    @cached_property
    def centre(self) -> complex:
        return middle(self.units.pos) if len(self.units) else self.post.situation.rally

    @property
    def value(self) -> float:
        return self.field.value(self.units)

    @property
    def surface(self) -> Surface:
        return self.field.terrain.surface(self.field.catalogue.types[self.units.kind[0]].domain)

    @property
    def rear(self) -> complex:
        situation = self.post.situation
        return situation.rear(self.centre) if self.surface is self.field.land else situation.home

    @cached_property
    def foes(self) -> Actors:
        return foes_of(self.field, self.units, self.post.tactics) if len(self.field.enemies) else NOBODY

    @cached_property
    def odds(self) -> float:
        """Of the fight that it is in, with everyone on both sides who is near enough to join."""
        field = self.field
        armed = self.foes.having(field.catalogue.armed & ~field.catalogue.of("air"))
        if not len(armed):
            return field.odds(self.units, armed)
        scene = complex(armed.pos[np.abs(armed.pos - self.centre).argmin()])
        known = field.recent(self.post.tactics.contact.memory_ticks)
        away = np.abs(known.pos - scene)
        theirs = known[away < np.where(field.catalogue.fixed[known.kind], 7, self.config.assault.backing_cells)]
        away = np.abs(field.everyone.pos - scene)
        ours = field.everyone[
            away < np.where(field.catalogue.fixed[field.everyone.kind], 8, self.config.assault.backing_cells + 6)
        ]
        return field.odds(ours, theirs)


class Roster:
    def __init__(self, post: "Post") -> None:
        self._post = post
        self.squads: list[Squad] = []
        self.owner: dict[int, Squad] = {}
        self._formed = 0

    def of(self, *missions: str) -> list[Squad]:
        return [squad for squad in self.squads if squad.mission in missions and squad.members]

    def form(self, mission: str, units: list[int]) -> Squad:
        self._formed += 1
        squad = Squad(self._post, self._formed, mission)
        self.squads.append(squad)
        self.assign(units, squad)
        return squad

    def join(self, mission: str, units: list[int]) -> None:
        """Add units to the mission's one squad, forming it if need be."""
        if units:
            self.assign(units, next(iter(self.of(mission)), None) or self.form(mission, []))

    def assign(self, units: list[int], squad: Squad) -> None:
        self.release(units)
        for unit in units:
            self.owner[unit] = squad
            squad.members[unit] = None
        squad.refresh()

    def release(self, units: list[int]) -> None:
        for unit in units:
            if squad := self.owner.pop(unit, None):
                del squad.members[unit]
                squad.refresh()

    def disband(self, squad: Squad) -> None:
        self.release(list(squad.members))

    def free(self, *roles: str, drawing_on: tuple[str, ...] = ("reserve",)) -> Actors:
        """Units in these roles or arms that have no squad, or are in one that others may draw on."""
        units = self._post.field.units.having(self._post.field.catalogue.of(*roles))
        owner = self.owner
        return units[
            [row for row, unit in enumerate(units.ids) if unit not in owner or owner[unit].mission in drawing_on]
        ]

    def call_roll(self) -> None:
        """Strike off the dead, and the squads that they leave empty."""
        field = self._post.field
        self.release([unit for unit in self.owner.keys() - field.row.keys() if unit not in field.aboard])
        self.squads = [squad for squad in self.squads if squad.members]
        for squad in self.squads:
            squad.refresh()
            squad.intent = None
