"""Allocates units to squads. Missions bid for units, and each unit has one squad."""

import math
from collections import deque
from collections.abc import Callable, Sequence
from enum import IntEnum
from functools import cached_property
from typing import Generic, NamedTuple, TypeVar

from battlefield.actors import Actors
from battlefield.arrays import middle
from battlefield.field import Battlefield
from battlefield.terrain import Surface
from strategic.army.bid_log import BidLog, Holding
from strategic.trees.cause import Cause, Trace
from strategic.trees.state import HasNotes

_KEPT_SQUAD_CHANGES = 500  # Far more than one step makes; a recorder takes them after each.


class Claim(IntEnum):
    """Priorities for bids and holds. A bid takes a unit from a squad only if it is above that squad's hold."""

    RESERVE = 0
    SPARE = 1
    """The default bid. It gets only units that are in the reserve or in no squad."""
    DETAIL = 2
    """The hold of a squad that is near home and easily formed again."""
    URGENT = 3
    """The bid of home defence, and of an order to attack."""
    DEFENCE = 3
    """The name of `URGENT` in the manual of 0.2.0."""
    LINE = 4
    """The hold of a squad in the field. Only the army's own needs break one up."""
    ARMY = 5
    BUSY = 6
    """The default hold: the squad's work would be lost if it were broken up."""
    OUTRIGHT = 7
    ORDERED = 8
    """The hold of a squad that carries out an order. Orders bid above this, in the order of their precedence."""


class BaseSquad(HasNotes):
    """The part of a squad that the roster manages. Its members and notes are kept when its tree is replaced."""

    def __init__(self, field: Battlefield, number: int, mission: str, origin: Cause) -> None:
        self.field, self.number, self.mission = field, number, mission
        self.origin = origin
        """The cause that gave it its mission."""
        self.members: dict[int, None] = {}
        """Its units' ids, in the order in which they joined, including any that are inside a transport."""
        self.objective: complex | None = None
        self.order = 0
        """The id of the order that it carries out, or 0."""
        self.ordered_hold: float = Claim.ORDERED
        """If it does, its hold against the bids of other orders."""

    @property
    def name(self) -> str:
        return f"{self.mission} {self.number}"

    def refresh(self) -> None:
        """Drop the cached values that depend on its members."""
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
        mission_hold: Callable[[str], float],
    ) -> None:
        self._field, self._trace, self._new_squad, self._mission_hold = field, trace, new_squad, mission_hold
        self.squads: list[AnySquad] = []
        self.owner: dict[int, AnySquad] = {}
        self.squad_changes: deque[SquadChange] = deque(maxlen=_KEPT_SQUAD_CHANGES)
        """The changes made in this step."""
        self.bid_log = BidLog(trace, self.holding_of)
        self._formed = 0

    def hold_against(self, squad: AnySquad, worth: float) -> float:
        """What a bid of this worth must exceed to take units from the squad.

        A mission that was ordered by name keeps its own hold against other missions, so that it can still hand
        units to them, as aircraft do to rearm.
        """
        return squad.ordered_hold if squad.order and worth > Claim.ORDERED else self._mission_hold(squad.mission)

    def holding_of(self, unit: int, worth: float = math.inf) -> Holding:
        """Who has this unit, and its hold against a bid of this worth."""
        squad = self.owner.get(unit)
        return Holding(squad.mission, self.hold_against(squad, worth), squad.order) if squad else Holding()

    def of(self, *missions: str) -> list[AnySquad]:
        return [squad for squad in self.squads if squad.mission in missions and squad.members]

    def free(self, *roles: str, worth: float = Claim.SPARE, exact: bool = False) -> Actors:
        """The units of these roles, arms or types that a bid of this worth would get.

        A role that our faction lacks also matches what production builds in its place, unless `exact` is set.
        """
        if not exact:
            roles = tuple(dict.fromkeys((*roles, *filter(None, map(self._field.tech.substitute, roles)))))
        return self.free_among(self._field.units.having(self._field.catalogue.of(*roles)), worth, roles)

    def free_among(self, units: Actors, worth: float, roles: tuple[str, ...] = ()) -> Actors:
        """Those of these units that a bid of this worth would get. `roles` describes them in the log of bids."""
        held, ids = self._held(worth), units.ids
        rows = [row for row, unit in enumerate(ids) if self.owner.get(unit) not in held]
        if worth > Claim.RESERVE:
            self.bid_log.note_search(roles, worth, ids, bool(rows))
        return units[rows]

    def _held(self, worth: float) -> set[AnySquad]:
        return {squad for squad in self.squads if self.hold_against(squad, worth) >= worth}

    def bid(
        self,
        into: AnySquad | str,
        units: Sequence[int],
        worth: float = Claim.SPARE,
        most: int | None = None,
        least: int = 1,
    ) -> AnySquad | None:
        """Ask for up to `most` of these units, best first. `into` is a squad, or the mission of a new one.

        Returns the squad. If fewer than `least` can be had, no unit moves, and it returns None.
        """
        held, field = self._held(worth) if len(units) else (), self._field
        won = [
            int(unit)
            for unit in units
            if (owner := self.owner.get(unit)) is not into and owner not in held and (owner or unit in field.row)
        ][: most if most is None else max(0, most)]
        self.bid_log.note_bid(into if isinstance(into, str) else into.mission, units, won, worth, least, most)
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
        """Bid for units to add to the mission's first squad, which is formed if there is none."""
        return self.bid(next(iter(self.of(mission)), mission), units, worth, most)

    def form(self, mission: str, units: Sequence[int]) -> AnySquad:
        """Form a new squad from these units, whoever has them, unless they are carrying out an order."""
        squad = self._form(mission)
        return self.bid(squad, units, Claim.OUTRIGHT) or squad

    def _form(self, mission: str) -> AnySquad:
        self._mission_hold(mission)
        self._formed += 1
        self.squads.append(squad := self._new_squad(self._formed, mission, self._trace.cause()))
        self.squad_changes.append(SquadChange(squad.number, mission, "formed", squad.origin))
        return squad

    def reassign(self, squad: AnySquad, mission: str) -> None:
        """Give a squad another mission. It keeps its members and its notes."""
        self._mission_hold(mission)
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
        """Remove the units that no longer exist, and any squads that are now empty."""
        field, trace = self._field, self._trace
        self.squad_changes.clear()
        self.bid_log.close_searches()
        trace.node, trace.readings = "", []
        self.release([unit for unit in self.owner.keys() - field.row.keys() if unit not in field.aboard], "gone")
        self.squads = [squad for squad in self.squads if squad.members]
        for squad in self.squads:
            squad.refresh()
