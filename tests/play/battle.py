"""Seeded scenarios in which the whole commander plays. Places are on `singles`, where we start at (12, 16).

A story is judged by the states and the orders. Whatever it must know of the commander, it asks of `Insight`.
"""

from collections import Counter
from contextlib import suppress
from dataclasses import replace
from functools import cached_property

import numpy as np
from scipy import ndimage

from bridge.commands import Deploy
from bridge.match import Placed
from operational.doctrine.model import Doctrine
from stavka.commander import Commander
from stavka.config.model import Config
from strategic.orders.tasks import SquadTask
from tests.support import Script, duel, ours

QUIET = {"scout_priority": 0, "capture_priority": 0, "ground_defense_priority": 0, "air_defense_priority": 0}
BOLD = QUIET | {"aggression": 1, "ground_attack_group_size": 3}
EAGER = {"strategic": {"assault": {"army_low": 6000, "army_high": 500}}}
"""With an aggression of 1, any group of the doctrine's size attacks."""
CAREFUL = {"strategic": {"assault": EAGER["strategic"]["assault"] | {"odds_to_hurry": 25}}}
"""The same, but the attack keeps its formation however weak the enemy is."""


class Insight:
    """The only code in the stories that knows the commander's insides."""

    def __init__(self, hello, config, doctrine):
        self._commander = Commander(hello, config.strategic, config.tactical, doctrine, seed=1)

    def step(self, state):
        commands = self._commander.step(state)
        assert not self._commander.faults, self._commander.faults[0]
        return commands

    def adopt(self, doctrine):
        self._commander.adopt(doctrine)

    def sent(self):
        """The last step's commands, each with its causes."""
        return self._commander.sent

    def squads(self):
        """The mission and the members' ids of each."""
        return [(squad.mission, tuple(squad.members)) for squad in self._commander.army.roster.squads if squad.members]

    def errands(self):
        """The id of the order and the members' ids of each squad that was formed for a task."""
        squads = ((squad.notes(SquadTask).order_state, squad) for squad in self._commander.army.roster.squads)
        return [
            (order_state.order.id, tuple(squad.members))
            for order_state, squad in squads
            if order_state and squad.members
        ]

    def roles_asked_for(self):
        """By squads, of production."""
        return {verdict.want.what for verdict in self.verdicts() if verdict.want.asker != "the base"}

    def verdicts(self):
        return self._commander.headquarters.base.production.verdicts

    def catalogue(self):
        return self._commander.field.catalogue

    def goal(self):
        """The place to which it plans its avenues."""
        return self._commander.army.objectives.goal

    def doing(self, mission):
        return next((squad.tree.doing for squad in self._commander.army.roster.of(mission) if squad.tree), "")

    def reports(self):
        """By id, each order's status and the reason."""
        return {report.id: (report.status, report.reason) for report in self._commander.status.orders}

    def needs(self):
        """The arms that it reports that it needs."""
        return {need.arm for need in self._commander.status.needs}

    def offensive_outcome(self):
        return self._commander.status.offensive.outcome

    def count(self, role):
        """How many it believes that it has."""
        return self._commander.field.count(role)

    def casualties(self):
        """How many deaths it believes that it has seen."""
        return len(self._commander.field.memory.casualties)


class Over(Exception):
    """The story has come to its end."""


class Battle:
    """The agent, and afterwards the record of all that it saw and said.

    `on_step(battle)` is called after each state, and may return commands of its own.
    """

    def __init__(self, doctrine=None, config=None, on_step=None):
        self.doctrine = Doctrine(**(doctrine or {}))
        self.config = Config.load().changed(config or {})
        self.on_step = on_step
        self.states, self.orders, self.ending = [], [], None
        self.rosters = []
        """The squads after each state."""

    def hello(self, hello):
        self.greeting = hello
        self.types = {kind.name: kind for kind in hello.catalogue}
        self.insight = Insight(hello, self.config, self.doctrine)

    def step(self, state):
        commands = self.insight.step(state)
        self.states.append(state)
        self.orders += [(state.tick, command) for command in commands]
        self.rosters.append(self.insight.squads())
        return [*commands, *((self.on_step and self.on_step(self)) or ())]

    def end(self, end):
        self.ending = end

    def given(self, kind):
        return [command for _, command in self.orders if isinstance(command, kind)]

    def own(self, type, state=-1):
        state = self.states[state]
        return [actor for actor in (*state.units, *state.buildings) if actor.type == type]

    def places(self, type, state=-1):
        return np.array([place(actor) for actor in self.own(type, state)])

    def track(self, type):
        """Every place in which one of ours of this type was, as x + iy."""
        return np.array([place(unit) for state in self.states for unit in state.units if unit.type == type])

    def squads(self, mission, state=-1):
        """The members' ids of each squad with this mission."""
        return [members for name, members in self.rosters[state] if name == mission]

    def sizes(self, mission):
        """Of every squad with this mission, in every state."""
        return [len(members) for roster in self.rosters for name, members in roster if name == mission]

    def most_squads(self, mission):
        return max(len(self.squads(mission, state)) for state in range(len(self.rosters)))

    @property
    def built(self):
        """By type, what has become ours since the first state."""
        types = {actor.id: actor.type for state in self.states for actor in (*state.units, *state.buildings)}
        first = {actor.id for actor in (*self.states[0].units, *self.states[0].buildings)}
        return Counter(type for actor, type in types.items() if actor not in first)

    def spent(self, queue):
        """On what has come out of this queue."""
        return sum(self.types[type].cost * n for type, n in self.built.items() if self.types[type].queue == queue)

    @property
    def tick(self):
        return self.states[-1].tick

    @property
    def kills(self):
        return self.states[-1].player.kills_cost

    @property
    def losses(self):
        return self.states[-1].player.deaths_cost

    @property
    def won(self):
        return self.ending is not None and self.ending.result == "win"

    @cached_property
    def land(self):
        """By row and column, whether the map lets one walk there."""
        return np.isin([list(row) for row in self.greeting.map.cells], list(".:b"))

    @cached_property
    def _islands(self):
        nearest = ndimage.distance_transform_edt(~self.land, return_distances=False, return_indices=True)
        return ndimage.label(self.land, np.ones((3, 3)))[0][tuple(nearest)]

    def island(self, x, y):
        """A number for the land at this cell, or nearest to it."""
        return self._islands[y, x]


class _Until:
    """Leaves the game once the story is over. OpenRA plays on with an idle seat, which is cheaper than a restart."""

    def __init__(self, battle, over, stops):
        self.battle, self.over, self.stops, self.done = battle, over, stops, False
        self.hello, self.end = battle.hello, lambda end: self.done or battle.end(end)

    def step(self, state):
        if self.done:
            return []
        commands = self.battle.step(state)
        self.done = bool(self.over(self.battle))
        if self.done and self.stops:
            raise Over
        return commands


def battle(
    game, *actors, doctrine=None, config=None, on_step=None, until=None, their_story=None, their_spawn=2, **options
):
    """Play for `ticks`, or until `until(battle)` holds, which it then must within that time.

    `ally` is the spawn point of a third seat, on our team, that gives no orders.
    """
    ally, collapses = options.pop("ally", None), options.pop("collapses", ())
    agent = Battle(doctrine, config, on_step)
    spec = duel(*actors, **{"cash": 0} | options)
    spec = replace(spec, seats=(spec.seats[0], replace(spec.seats[1], spawn=their_spawn)))
    spec = replace(spec, scenario=replace(spec.scenario, collapses=collapses))
    others = {1: Script(their_story)} if spec.seats[1].bot == "stavka" else {}
    if ally:
        spec, others[2] = replace(spec, seats=(*spec.seats, replace(spec.seats[0], spawn=ally))), Script()
    seat = _Until(agent, until, stops=game.name == "arena") if until else agent
    with suppress(Over):
        outcome = game.play(spec, {0: seat} | others)
        assert not outcome.error, outcome.error
    assert not until or seat.done, f"the story had not come to its end by tick {agent.tick}"
    return agent


def killed(credits):
    """For `until`."""
    return lambda fight: fight.kills >= credits


def settles(game):
    """For `their_story`."""
    yield Deploy(actor_ids=game.ids("mcv"))


def place(actor):
    return complex(actor.x, actor.y)


def width(places):
    """The greatest distance between two of them."""
    return np.abs(places[:, None] - places).max()


def many(seat, type, count, x, y, **more):
    """In rows of four."""
    return [Placed(seat, type, x + n % 4, y + n // 4, **more) for n in range(count)]


def walled_in(x, y):
    return [Placed(-1, "brik", x + dx, y + dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1) if dx or dy]


def base(*extras, allied=False):
    """Power, barracks, a refinery and a war factory, and these further buildings."""
    lots = [(7, 12), (21, 9), (25, 9), (29, 10), (33, 13), (29, 14), (25, 14), (33, 17)]
    core = [("apwr", 6, 17), ("apwr", 6, 21), ("apwr", 10, 10), ("apwr", 14, 10), ("proc", 9, 22), ("weap", 20, 14)]
    buildings = [
        *core,
        ("tent" if allied else "barr", 16, 15),
        *((name, *lot) for name, lot in zip(extras, lots, strict=False)),
    ]
    return [ours(*building) for building in buildings]
