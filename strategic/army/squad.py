"""What a mission's code is given: the `Army` when it recruits, and its `Squad` in the squad's own tree."""

import random
from dataclasses import dataclass
from dataclasses import field as default
from functools import cached_property
from typing import TypeVar

import numpy as np

from battlefield.actors import NOBODY, Actors
from battlefield.arrays import Ints, nearest
from battlefield.field import Battlefield
from strategic.army.command_buffer import CommandBuffer
from strategic.army.reports import SquadReports
from strategic.army.roster import BaseSquad, Roster
from strategic.assessment.assessment import Assessment
from strategic.assessment.objectives import Objectives
from strategic.base.power_log import PowerLog
from strategic.base.wants import UNLOCKING, Want, Wants
from strategic.config import StrategicConfig
from strategic.force_plan import ForcePlan
from strategic.policy import Policy
from strategic.trees.cause import NEVER, Cause, Trace
from strategic.trees.nodes import SUCCESS, Progress, Tree
from strategic.trees.state import HasNotes
from tactical.config import TacticalConfig
from tactical.decide import Decisions
from tactical.fight import foes_of

_TOWER_CELLS = 7  # Towers this near to a fight take part in it.
_OWN_SIDE_CELLS = 1, 6  # Our towers and our units count from this much further, as they stand behind the fight.


@dataclass(eq=False)
class Army(HasNotes):
    """What a mission can read, and its two ways to ask for units: bids to `roster`, and `request` to production."""

    field: Battlefield
    policy: Policy
    tactics: TacticalConfig
    assessment: Assessment
    force_plan: ForcePlan
    reports: SquadReports
    powers: PowerLog
    objectives: Objectives
    roster: "Roster[Squad]"
    random: random.Random
    _wants: Wants

    @property
    def config(self) -> StrategicConfig:
        return self.policy.config

    @property
    def brief(self) -> Policy:
        """The name of `policy` in the manual of 0.2.0."""
        return self.policy

    @property
    def situation(self) -> Assessment:
        """The name of `assessment` in the manual of 0.2.0."""
        return self.assessment

    def request(self, what: str, count: int, urgency: float = 0.5, asker: str = "", account: str = "special") -> None:
        """Ask production to bring a role or type up to a count.

        From an urgency of 1, its prerequisites are built too. For a role that our faction lacks, the nearest is built.
        """
        building = bool(self.field.catalogue.fixed[self.field.catalogue.of(what)].all())
        if count > 0:
            self._wants.state(Want(what, int(count), urgency, asker, account, urgency >= UNLOCKING or building))


@dataclass
class Stint:
    """The state of a short activity, such as a retreat. Subclass it, and use `Squad.carry_on` and `Squad.amid`.

    A squad has at most one. It is dropped after any run of the squad's tree that does not call `carry_on` with it.
    Built-in actions such as `flee` replace it with their own, so keep state that must outlast them in `notes`.
    """

    since: int


AnyStint = TypeVar("AnyStint", bound=Stint)


@dataclass
class Route:
    """How a squad is getting to where it is going."""

    goal: complex | None = None
    via: complex | None = None
    """A place to pass on the way."""
    waypoint: complex | None = None
    places: dict[int, complex] = default(default_factory=dict)
    """Each member's place in the line at the waypoint, by id."""
    detour: Ints | None = None
    planned: int = NEVER
    scouted: int = NEVER
    """The ticks at which the waypoint was set, and the way was checked for enemies."""


class Squad(BaseSquad):
    def __init__(
        self, army: Army, orders: CommandBuffer, trace: Trace, number: int, mission: str, origin: Cause
    ) -> None:
        super().__init__(army.field, number, mission, origin)
        self.army, self.orders, self.trace = army, orders, trace
        self.tree: Tree | None = None
        self.ticked = NEVER
        self.route = Route()
        self.fight: Decisions | None = None
        """What the tactical layer decided in the last run of its tree, if it was asked."""
        self._stint: Stint | None = None
        self._carried_on: Stint | None = None

    @property
    def config(self) -> StrategicConfig:
        return self.army.config

    @property
    def post(self) -> Army:
        """The name of `army` in the manual of 0.2.0."""
        return self.army

    @property
    def age(self) -> int:
        """The ticks since it was given its mission."""
        return self.field.tick - self.origin.tick

    def run(self, tree: Tree, period: int) -> None:
        self.tree, self.fight, self._carried_on = tree, None, None
        tree.tick(period=period)
        self._stint, self.ticked = self._carried_on, self.field.tick

    def amid(self, kind: type[AnyStint], ticks: float = np.inf) -> AnyStint | None:
        """Its stint from the last run of its tree, if that is of this class and began less than `ticks` ago."""
        stint = self._stint
        return stint if isinstance(stint, kind) and self.field.tick - stint.since < ticks else None

    def carry_on(self, stint: AnyStint) -> AnyStint:
        """Keep this stint until the next run of the tree."""
        self._carried_on = stint
        return stint

    def become(self, mission: str) -> Progress:
        self.army.roster.reassign(self, mission)
        return SUCCESS

    def disband(self) -> Progress:
        self.army.roster.release(list(self.members))
        return SUCCESS

    def join(self, other: "Squad | str") -> Progress:
        """Move all its members to another squad, or to a mission's first squad."""
        roster, members = self.army.roster, list(self.members)
        roster.join(other, members, np.inf) if isinstance(other, str) else roster.bid(other, members, np.inf)
        return SUCCESS

    @property
    def rear(self) -> complex:
        """Where it falls back to: home or, overseas, the beach where troops landed."""
        land, beach = self.field.land, self.army.reports.beachhead
        if self.surface is land and beach is not None and land.zone_at(self.centre) == land.zone_at(beach):
            return beach
        return self.army.assessment.home

    @cached_property
    def foes(self) -> Actors:
        return foes_of(self.field, self.units, self.army.tactics) if len(self.field.enemies) else NOBODY

    @cached_property
    def odds(self) -> float:
        """The odds of its present fight, counting everyone on both sides who is near enough to join.

        Enemy aircraft count only if we can shoot at them, because retreating from them would not help.
        """
        field, catalogue, backing = self.field, self.field.catalogue, self.config.assault.backing_cells
        grounded = ~catalogue.of("air")
        armed = self.foes.having(catalogue.armed & grounded)
        if not len(armed):
            return field.odds(self.units, armed)
        scene = complex(armed.pos[nearest(armed.pos, self.centre)])

        def near(side: Actors, towers: float = 0, units: float = 0) -> Actors:
            cells = np.where(catalogue.fixed[side.kind], _TOWER_CELLS + towers, backing + units)
            return side[np.abs(side.pos - scene) < cells]

        ours, theirs = near(field.friends, *_OWN_SIDE_CELLS), near(field.recent(self.army.tactics.contact.memory_ticks))
        return field.odds(ours, theirs.having(grounded | catalogue.dps[ours.kind].any(axis=0)))
