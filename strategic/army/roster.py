"""Allocates units to squads. Missions bid for units, and each unit has one squad."""

from collections import deque
from collections.abc import Callable, Sequence
from enum import IntEnum
from functools import cached_property
from typing import Generic, NamedTuple, TypeVar

from battlefield.actors import Actors
from battlefield.arrays import middle
from battlefield.field import Battlefield
from battlefield.terrain import Surface
from strategic.trees.cause import Cause, Trace
from strategic.trees.state import HasNotes

_KEPT_SQUAD_CHANGES = 500  # Far more than one step makes; a recorder takes them after each.


class Claim(IntEnum):
    """What units are worth to a mission. A bid gets a unit only if it is worth more than its squad's hold."""

    RESERVE = 0
    SPARE = 1
    """A bid for whoever has nothing better to do."""
    DETAIL = 2
    """The hold of a squad that is near home and easily formed again."""
    DEFENCE = 3
    LINE = 4
    """The hold of a squad in the field: only what the army itself needs breaks one up."""
    ARMY = 5
    BUSY = 6
    """The hold of a squad whose errand is lost if it is broken up."""
    OUTRIGHT = 7
    ORDERED = 8
    """The hold of a squad that carries out an order."""


class BaseSquad(HasNotes):
    """What the allocator knows of a squad. Its members and its notes outlive any one tree."""

    def __init__(self, field: Battlefield, number: int, mission: str, origin: Cause) -> None:
        self.field, self.number, self.mission = field, number, mission
        self.origin = origin
        """Why it has its mission."""
        self.members: dict[int, None] = {}
        """Ids, in the order they joined, with those aboard a transport."""
        self.objective: complex | None = None

    @property
    def name(self) -> str:
        return f"{self.mission} {self.number}"

    def refresh(self) -> None:
        """Forget what was worked out about its members."""
        for name in ("units", "centre", "value", "foes", "odds"):
            self.__dict__.pop(name, None)

    @cached_property
    def units(self) -> Actors:
        row = self.field.row
        return self.field.units[[row[member] for member in self.members if member in row]]

    @cached_property
    def centre(self) -> complex:
        return middle(self.units.pos) if len(self.units) else self.field.home

    @cached_property
    def value(self) -> float:
        return self.field.value(self.units)

    @property
    def surface(self) -> Surface:
        return self.field.terrain.surface(self.field.catalogue.types[self.units.kind[0]].domain)


AnySquad = TypeVar("AnySquad", bound=BaseSquad)


class SquadChange(NamedTuple):
    """A squad was formed, took on another mission, or ended."""

    squad: int
    mission: str
    event: str
    cause: Cause


class Roster(Generic[AnySquad]):
    def __init__(
        self,
        field: Battlefield,
        trace: Trace,
        new_squad: Callable[[int, str, Cause], AnySquad],
        hold_of: Callable[[str], float],
    ) -> None:
        self._field, self._trace, self._new_squad, self._hold_of = field, trace, new_squad, hold_of
        self.squads: list[AnySquad] = []
        self.owner: dict[int, AnySquad] = {}
        self.squad_changes: deque[SquadChange] = deque(maxlen=_KEPT_SQUAD_CHANGES)
        """Those of this step."""
        self._formed = 0

    def of(self, *missions: str) -> list[AnySquad]:
        return [squad for squad in self.squads if squad.mission in missions and squad.members]

    def free(self, *roles: str, worth: float = Claim.SPARE) -> Actors:
        """The units of these roles, arms or types that a bid of this worth would get."""
        units = self._field.units.having(self._field.catalogue.of(*roles))
        held = self._held(worth)
        return units[[row for row, unit in enumerate(units.ids) if self.owner.get(unit) not in held]]

    def _held(self, worth: float) -> set[AnySquad]:
        return {squad for squad in self.squads if self._hold_of(squad.mission) >= worth}

    def bid(
        self,
        into: AnySquad | str,
        units: Sequence[int],
        worth: float = Claim.SPARE,
        most: int | None = None,
        least: int = 1,
    ) -> AnySquad | None:
        """Ask for `most` of these units, the best first, for a squad or for a new one of a mission.

        Returns the squad, or None if fewer than `least` could be had: then nobody moves.
        """
        held, field = self._held(worth), self._field
        won = [
            int(unit)
            for unit in units
            if (owner := self.owner.get(unit)) is not into and owner not in held and (owner or unit in field.row)
        ][: most if most is None else max(0, most)]
        if len(won) < least:
            return None
        squad = self._form(into) if isinstance(into, str) else into
        self.release(won, f"joined {squad.name}")
        self.owner |= dict.fromkeys(won, squad)
        squad.members |= dict.fromkeys(won)
        squad.refresh()
        return squad

    def join(
        self, mission: str, units: Sequence[int], worth: float = Claim.OUTRIGHT, most: int | None = None
    ) -> AnySquad | None:
        """A bid for the mission's one squad, which is formed if need be."""
        return self.bid(next(iter(self.of(mission)), mission), units, worth, most) if len(units) else None

    def form(self, mission: str, units: Sequence[int]) -> AnySquad:
        """A bid that cannot fail, for a new squad."""
        squad = self._form(mission)
        return self.bid(squad, units, Claim.OUTRIGHT) or squad

    def _form(self, mission: str) -> AnySquad:
        self._hold_of(mission)
        self._formed += 1
        self.squads.append(squad := self._new_squad(self._formed, mission, self._trace.cause()))
        self.squad_changes.append(SquadChange(squad.number, mission, "formed", squad.origin))
        return squad

    def reassign(self, squad: AnySquad, mission: str) -> None:
        """The squad keeps its members and its notes."""
        self._hold_of(mission)
        squad.mission, squad.origin = mission, self._trace.cause()
        self.squad_changes.append(SquadChange(squad.number, mission, "reassigned", squad.origin))

    def release(self, units: Sequence[int], fate: str = "disbanded") -> None:
        for unit in units:
            if squad := self.owner.pop(unit, None):
                del squad.members[unit]
                squad.refresh()
                if not squad.members:
                    self.squad_changes.append(SquadChange(squad.number, squad.mission, fate, self._trace.cause()))

    def remove_lost(self) -> None:
        """Strike off those who are gone, and the squads that they leave empty."""
        field, trace = self._field, self._trace
        self.squad_changes.clear()
        trace.node, trace.readings = "", []
        self.release([unit for unit in self.owner.keys() - field.row.keys() if unit not in field.aboard], "gone")
        self.squads = [squad for squad in self.squads if squad.members]
        for squad in self.squads:
            squad.refresh()
