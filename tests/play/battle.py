"""Seeded scenarios in which the whole commander plays. Places are on `singles`, where we start at (12, 16)."""

from collections import Counter
from dataclasses import replace

from bridge.match import Placed
from operational.doctrine import Doctrine
from stavka.commander import Commander
from stavka.config import Config
from tests.support import Script, duel, ours

QUIET = {"scout_priority": 0, "capture_priority": 0, "ground_defense_priority": 0, "air_defense_priority": 0}
BOLD = QUIET | {"aggression": 1, "ground_attack_group_size": 3}
EAGER = {"strategic": {"assault": {"army_low": 6000, "army_high": 500}}}
"""With an aggression of 1, any group of the doctrine's size attacks."""


class Battle:
    """The agent, and afterwards the record of all that it saw and said."""

    def __init__(self, doctrine=None, config=None, on_step=None):
        self.doctrine = Doctrine(**(doctrine or {}))
        self.config = Config.load().changed(config or {})
        self.on_step = on_step
        self.states, self.orders = [], []
        self.doings = Counter()
        """How many states each (mission, action) was running in."""
        self.most_squads = Counter()

    def hello(self, hello):
        self.greeting = hello
        self.commander = Commander(hello, self.config.strategic, self.config.tactical, self.doctrine, seed=1)
        self.field, self.post = self.commander.field, self.commander.post

    def step(self, state):
        commands = self.commander.step(state)
        assert not self.commander.faults, self.commander.faults[0]
        self.states.append(state)
        self.orders += [(state.tick, command) for command in commands]
        squads = self.post.roster.squads
        self.doings.update((squad.mission, squad.tree.doing) for squad in squads if squad.tree)
        self.most_squads |= Counter(squad.mission for squad in squads)
        if self.on_step:
            self.on_step(self)
        return commands

    def end(self, end):
        self.ending = end

    def given(self, kind):
        return [command for _, command in self.orders if isinstance(command, kind)]

    def own(self, type, state=-1):
        state = self.states[state]
        return [actor for actor in (*state.units, *state.buildings) if actor.type == type]

    def track(self, type):
        """Every place in which one of ours of this type was, as (tick, x + iy)."""
        return [(state.tick, complex(u.x, u.y)) for state in self.states for u in state.units if u.type == type]

    @property
    def kills(self):
        return self.states[-1].player.kills_cost

    @property
    def losses(self):
        return self.states[-1].player.deaths_cost

    @property
    def tally(self):
        return self.commander.tally


def battle(engine, *actors, doctrine=None, config=None, on_step=None, their_story=None, their_spawn=2, **options):
    agent = Battle(doctrine, config, on_step)
    spec = duel(*actors, **{"cash": 0} | options)
    spec = replace(spec, seats=(spec.seats[0], replace(spec.seats[1], spawn=their_spawn)))
    agents = {0: agent} | ({1: Script(their_story)} if spec.seats[1].bot == "stavka" else {})
    agent.outcome = engine.play(spec, agents)
    assert not agent.outcome.error, agent.outcome.error
    return agent


def many(seat, type, count, x, y, **more):
    """In rows of four."""
    return [Placed(seat, type, x + n % 4, y + n // 4, **more) for n in range(count)]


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
