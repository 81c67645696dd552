"""Sets up a short fight between equal armies with no money, to measure tactics."""

import random
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from battlefield.field import Battlefield
from bridge.commands import AttackMove, Command
from bridge.match import AGENT, Agent, Engine, MatchSpec, Placed, Scenario
from bridge.messages import GameEnd, GameState, Hello

SKIRMISH_TICKS = 1200
_LINE = ("rifleman", "rocket_soldier")
_OTHERS = ("flamethrower", "light_tank", "medium_tank", "heavy_tank", "artillery", "flak_truck")
_ARMY_CREDITS = 6000
_OUR_STEPS, _THEIR_STEPS = 8, 24
"""Where the two armies start, in cells along the path from our yard to theirs."""
_ORDER_TICKS = 48


class AttackMoveAgent:
    """Attack-moves every idle unit at one cell, if it is given one. It keeps the game's hello."""

    greeting: Hello

    def __init__(self, goal: tuple[int, int] | None = None) -> None:
        self.goal = goal
        self._next = 0

    def hello(self, hello: Hello) -> None:
        self.greeting = hello
        self._armed = {actor.name for actor in hello.catalogue if actor.weapons}

    def step(self, state: GameState) -> Sequence[Command]:
        if not self.goal or state.tick < self._next:
            return []
        idle = tuple(unit.id for unit in state.units if unit.idle and unit.type in self._armed)
        if not idle:
            return []
        self._next = state.tick + _ORDER_TICKS
        return [AttackMove(actor_ids=idle, x=self.goal[0], y=self.goal[1])]

    def end(self, end: GameEnd) -> None:
        """Nothing to do at the end of a match."""


def survey(spec: MatchSpec, engine: Engine) -> Battlefield:
    """Get the map and the rules by starting a match that ends at once."""
    scout = AttackMoveAgent()
    outcome = engine.play(replace(spec, max_ticks=12, replay=None), {0: scout})
    if outcome.error:
        raise RuntimeError(outcome.error)
    return Battlefield(scout.greeting)


def army(field: Battlefield, draw: random.Random, credits: float) -> list[str]:
    """Riflemen, rocket soldiers and two more types, with an equal share of the credits each."""
    catalogue = field.catalogue
    line, others = ([k for k in catalogue.kinds(*roles) if catalogue.buildable[k]] for roles in (_LINE, _OTHERS))
    kinds = line + draw.choices(line + others, k=2)
    return [catalogue.types[k].name for k in kinds for _ in range(round(credits / len(kinds) / catalogue.cost[k]))]


def deployed(field: Battlefield, armies: Sequence[tuple[complex, Sequence[str]]]) -> tuple[Placed, ...]:
    """Each seat's army on the free cells nearest to its place, a unit to a cell."""
    taken = {field.land.index(field.home + complex(x, y)) for x in range(-3, 4) for y in range(-3, 4)}
    placed = []
    for seat, (place, names) in enumerate(armies):
        free = (cell for cell in np.argsort(field.land.field(place)[0], kind="stable").tolist() if cell not in taken)
        for name, cell in zip(names, free, strict=False):
            taken.add(cell)
            placed.append(Placed(seat, name, cell % field.land.width, cell // field.land.width))
    return tuple(placed)


def staged(spec: MatchSpec, engine: Engine) -> tuple[MatchSpec, dict[int, Agent]]:
    """Turn a match into a skirmish on the same map and seed. Also return the agent that leads the other army."""
    spec = replace(spec, seats=spec.seats[:2])
    field = survey(spec, engine)
    spawns = field.terrain.info.spawns
    enemy = complex(*spawns[spec.seats[1].spawn - 1])
    draw = random.Random(spec.seed)
    places = [field.land.ahead(field.home, enemy, steps) for steps in (_OUR_STEPS, _THEIR_STEPS)]
    actors = deployed(field, [(place, army(field, draw, _ARMY_CREDITS)) for place in places])
    seats = (spec.seats[0], replace(spec.seats[1], bot=AGENT, address=None))
    scenario = Scenario(actors, cash=0, until_wiped_out=True)
    spec = replace(spec, seats=seats, max_ticks=min(spec.max_ticks, SKIRMISH_TICKS), scenario=scenario)
    return spec, {1: AttackMoveAgent(field.terrain.info.home)}
