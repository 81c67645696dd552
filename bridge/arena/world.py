"""The state of a match: the actors as parallel arrays, the players, and what each team sees."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from bridge.arena.ground import Landscape
from bridge.arena.kinds import AIR, DATA, Array, Kinds
from bridge.arena.lobby import HouseRules
from bridge.match import MatchSpec
from bridge.rules import MapInfo, PowerType

STEP = 6
"""Ticks that pass at once."""
ESCORT_CELLS = 4
"""From the construction vehicle to the other starting units."""
IDLE, MOVE, ATTACK_MOVE, ATTACK, SHELL, HARVEST, RESUPPLY, ENTER, UNLOAD, LAY = range(10)
NEUTRAL = -1
"""The team of what no player owns."""
STANCES = ("hold_fire", "return_fire", "defend", "attack_anything")
HOLD_FIRE, RETURN_FIRE, DEFEND, ATTACK_ANYTHING = range(4)


class Table:
    """Parallel arrays, one for each name."""

    def __init__(self, **columns: type) -> None:
        vars(self).update({name: np.zeros(0, dtype) for name, dtype in columns.items()})

    def __getattr__(self, name: str) -> Array:
        raise AttributeError(name)

    def add(self, count: int, **values: object) -> None:
        """Append rows, with zero in the columns not given."""
        for name, column in vars(self).items():
            vars(self)[name] = np.concatenate([column, np.full(count, values.get(name, 0), column.dtype)])

    def record(self, row: int) -> dict[str, Any]:
        """One row, as `add` takes it."""
        return {name: column[row] for name, column in vars(self).items()}

    def keep(self, rows: Array) -> None:
        vars(self).update({name: column[rows] for name, column in vars(self).items()})


@dataclass
class ProductionLine:
    """A production queue. Only its first item makes progress."""

    items: list[str] = field(default_factory=list)
    progress: float = 0.0
    paid: int = 0
    paused: bool = False


@dataclass
class Charging:
    """A support power, and the ticks until it is ready."""

    power: PowerType
    needs_power: bool
    remaining: int


@dataclass
class Side:
    """One player, or the owner of all that is neutral."""

    index: int
    name: str
    faction: str
    team: int
    home: complex
    cash: int
    handicap: int = 0
    bot: str = ""
    ore: int = 0
    storage: int = 0
    provided: int = 0
    drained: int = 0
    lost: bool = False
    prospects: bool = False
    """Whether its harvesters go to distant ore without orders, as a stock bot's do."""
    alarm: complex | None = None
    """Where the last attacker of a building or an unarmed unit stood."""
    tally: Counter[str] = field(default_factory=Counter)
    """Statistics, under the names that `Accounts` gives them."""
    lines: dict[str, ProductionLine] = field(default_factory=dict)
    buildable: dict[str, list[str]] = field(default_factory=dict)
    """What can be built in each queue that has a factory."""
    factories: Counter[str] = field(default_factory=Counter)
    stale: bool = True
    """Whether `buildable` has to be worked out again."""
    remembered: dict[int, complex] = field(default_factory=dict)
    """Where each enemy building that it has seen stood."""
    powers: dict[str, Charging] = field(default_factory=dict)
    """By key, the support powers that its buildings give."""

    def pay(self, price: int) -> bool:
        if price > self.cash + self.ore:
            return False
        from_ore = min(price, self.ore)
        self.ore, self.cash = self.ore - from_ore, self.cash - price + from_ore
        return True


class World:
    def __init__(self, info: MapInfo, spec: MatchSpec, kinds: Kinds, rng: np.random.Generator) -> None:
        self.kinds, self.ground, self.rng, self.tick = kinds, Landscape(info), rng, 0
        self.actors = Table(
            **dict.fromkeys(("id", "kind", "owner", "team", "order", "stance", "load", "hurt_by"), int),
            # The ids of its ordered target and of the actor that it is aiming at.
            **dict.fromkeys(("target", "aim"), int),
            # The ticks at which these effects end.
            **dict.fromkeys(("busy", "prone", "primary", "shielded"), int),
            # Ticks spent at the door of what it is to enter.
            worked=int,
            **dict.fromkeys(("hp", "reload", "ammo", "slack"), float),
            # A building's goal is its rally point, and `patch` is where a harvester last dug.
            **dict.fromkeys(("place", "goal", "patch"), complex),
            **dict.fromkeys(("engaged", "arrived", "assault", "repairing"), bool),
        )
        self.shots = Table(due=int, weapon=int, owner=int, shooter=int, target=int, place=complex)
        self.row = np.full(1, -1)
        """The row for each id ever assigned; -1 once the actor is gone, and for id 0."""
        self.cargo: dict[int, list[dict[str, Any]]] = {}
        """By a transport's id, the records of its riders, who have no row while aboard."""
        self.minefields: dict[int, list[complex]] = {}
        """By a minelayer's id, the places that it has yet to mine."""
        self.agenda: list[tuple[int, Callable[[], object]]] = []
        """Scheduled actions, each with its tick."""
        alliances = [seat.team or -1 - i for i, seat in enumerate(spec.seats)]
        self.teams = len(set(alliances))
        self.rules = HouseRules.of(spec.options)
        cash = self.rules.cash if spec.scenario.cash is None else spec.scenario.cash
        self.sides: list[Side] = []
        for i, seat in enumerate(spec.seats):
            team, home = sorted(set(alliances)).index(alliances[i]), complex(*info.spawns[seat.spawn - 1])
            self.sides.append(Side(i, f"Multi{i}", seat.faction, team, home, cash, seat.handicap, seat.bot))
            self.create(self.sides[i], DATA["start"], home)
            escort = self.rules.escort(seat.faction)
            for name, turn in zip(escort, np.linspace(0, 2 * np.pi, len(escort), endpoint=False), strict=True):
                place = self.ground.nearest_open(
                    home + ESCORT_CELLS * np.exp(1j * turn), kinds.domain[kinds.index[name]]
                )
                self.create(self.sides[i], name, place - 0.5 - 0.5j)
        self.players = list(self.sides)
        self.sides.append(Side(len(self.players), "Neutral", "", NEUTRAL, 0j, 0))
        for site in info.sites:
            if site.type in kinds.index:
                self.create(self.sides[NEUTRAL], site.type, complex(site.x, site.y))
        self.vigour = np.array([1 - side.handicap / 100 for side in self.sides])
        """For each owner, the share of firepower and health that its handicap leaves."""
        self.explored = np.full((self.teams, self.ground.letters.size), self.rules.ticked("explored"))
        self.look()

    def create(self, side: Side, name: str, corner: complex, health: float = 1.0) -> int:
        """Add an actor with its top left cell at `corner`, and any unit that comes with it. Returns its row."""
        kinds, index = self.kinds, self.kinds.index[name]
        kind, row, new_id = kinds.types[index], len(self.actors.id), len(self.row)
        place = corner + kinds.body[index] / 2
        self.actors.add(
            1,
            id=new_id,
            kind=index,
            owner=side.index,
            team=side.team,
            hp=max(1, kind.hp * health),
            ammo=kind.ammo,
            place=place,
            goal=place,
            patch=place,
            arrived=True,
            order=HARVEST if kinds.can["harvest"][index] else IDLE,
            stance=HOLD_FIRE if kinds.domain[index] == AIR or side.team == NEUTRAL else ATTACK_ANYTHING,
        )
        self.row = np.append(self.row, row)
        side.stale |= bool(kind.footprint or kind.limit)
        if kind.footprint:
            self.ground.stamp(kind, corner, new_id)
        if kind.free_unit:
            self.create(side, kind.free_unit, corner + complex(*kind.doors[0]))
        return row

    def corner(self, rows: Array | int) -> Array:
        return np.asarray(self.actors.place[rows] - self.kinds.body[self.actors.kind[rows]] / 2)

    def door(self, rows: Array | int) -> Array:
        return np.asarray(self.corner(rows) + self.kinds.door[self.actors.kind[rows]])

    def remove(self, rows: Array) -> None:
        actors = self.actors
        for row in rows.tolist():
            kind = self.kinds.types[actors.kind[row]]
            self.sides[actors.owner[row]].stale |= bool(kind.footprint or kind.limit)
            if kind.footprint:
                self.ground.stamp(kind, complex(self.corner(row)), 0)
            self.cargo.pop(actors.id[row], None)
        self.row[actors.id[rows]] = -1
        actors.keep(self.row[actors.id] >= 0)
        self.row[actors.id] = np.arange(len(actors.id))

    def explode(self, kind: int, owner: int, place: complex) -> None:
        """Set off what an actor of this kind does when it dies."""
        if weapons := self.kinds.blast[kind]:
            self.shots.add(len(weapons), weapon=weapons, owner=owner, place=place)

    def after(self, ticks: int, event: Callable[[], object]) -> None:
        self.agenda.append((self.tick + ticks, event))

    def keep_agenda(self) -> None:
        due = [event for tick, event in self.agenda if tick <= self.tick]
        self.agenda = [entry for entry in self.agenda if entry[0] > self.tick]
        for event in due:
            event()

    def hostile(self, team: int) -> Array:
        """Return for each row whether that actor is this team's enemy."""
        return np.asarray((self.actors.team != team) & (self.actors.team != NEUTRAL))

    def riders(self, transport: int) -> list[dict[str, Any]]:
        """Return the records of all passengers, including those inside a vehicle that is itself a passenger."""
        return [one for rider in self.cargo.get(transport, ()) for one in (rider, *rider["riders"])]

    def holdings(self, side: Side) -> Array:
        """The kind of each of a player's actors, with those aboard a transport."""
        aboard = [rider["kind"] for host in self.cargo for rider in self.riders(host) if rider["owner"] == side.index]
        kinds: Array = self.actors.kind[self.actors.owner == side.index]
        return np.append(kinds, aboard) if aboard else kinds

    def own(self, side: Side, kinds: Array | None = None) -> Array:
        """The rows of a player's actors, or of those whose kind is marked."""
        mine = self.actors.owner == side.index
        return np.flatnonzero(mine if kinds is None else mine & kinds[self.actors.kind])

    def send(self, rows: Array | int, order: int, goal: Array | complex, target: int = 0, slack: float = 0.1) -> None:
        """Replace what these actors are doing. They have arrived once within `slack` of the goal."""
        actors = self.actors
        actors.order[rows], actors.goal[rows], actors.target[rows] = order, goal, target
        actors.slack[rows], actors.arrived[rows], actors.worked[rows] = slack, False, 0

    def look(self) -> None:
        """Work out which cells are `visible` to each team, and which actors are `seen` by it."""
        actors, kinds, ground = self.actors, self.kinds, self.ground
        area = ground.letters.size
        cell = ground.cell(actors.place)
        y, x = np.divmod(cell[:, None], ground.width)
        y, reach = y + kinds.sight_rows, kinds.sight_width[actors.kind]
        lit = (reach >= 0) & (y >= 0) & (y < ground.height) & (actors.team != NEUTRAL)[:, None]
        start = actors.team[:, None] * area + y * ground.width
        first, last = start + np.maximum(x - reach, 0), start + np.minimum(x + reach + 1, ground.width)
        edges = np.bincount(first[lit], minlength=self.teams * area + 1)
        edges -= np.bincount(last[lit], minlength=self.teams * area + 1)
        self.visible = (edges.cumsum()[:-1] > 0).reshape(self.teams, area)
        self.explored |= self.visible
        if not self.rules.ticked("fog"):
            self.visible = self.explored
        extent = kinds.extent[actors.kind]
        corners = ground.cell(actors.place + np.array([0 * extent, extent, -extent, extent.conj(), -extent.conj()]))
        self.seen = np.zeros((self.teams, len(self.row)), bool)
        """Whether each team sees each actor, by id."""
        buried = kinds.can["mine"][actors.kind] & (actors.team != np.arange(self.teams)[:, None])
        self.seen[:, actors.id] = self.visible[:, corners].any(axis=1) & ~buried & ~kinds.unseen[actors.kind]
