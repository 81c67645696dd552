"""What a part of the army's play is worth: paired skirmishes on real OpenRA, with the part on and off.

python -m benchmarks.ablation OPENRA_DIR [--parts line peril] [--seeds 18]

The measure is credits destroyed less credits lost. The gain is its mean difference over the seeds, on less off.
"""

import argparse
import random
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple
from unittest.mock import patch

import numpy as np
from scipy import ndimage, stats

from battlefield.arrays import cell_of
from battlefield.field import Battlefield
from benchmarks.fights import FRESH, TUNED, Army, fight
from bridge.commands import AttackMove, Command, Deploy
from bridge.match import AGENT, Agent, Engine, MatchSpec, Placed, Scenario, Seat
from bridge.messages import GameEnd, GameState, Hello
from bridge.openra.host import OpenRA
from operational.doctrine.model import Doctrine
from stavka.commander import Commander
from stavka.config.model import Config
from stavka.match.skirmish import survey

MAPS = ("singles", "green-belt", "agenda", "warwind", "ore-lord", "sidestep")
SEATS = (Seat(AGENT, "england", 1, 1, chose_spawn=True), Seat(AGENT, "russia", 2, 2, chose_spawn=True))
TOWERS = ("pbox", "pbox", "gun", "ftur", "tsla")
TURRETED = {"1tnk", "2tnk", "3tnk", "4tnk", "jeep", "ftrk"}
QUIET = {"scout_priority": 0, "capture_priority": 0, "ground_defense_priority": 0, "air_defense_priority": 0}
EAGER = {"strategic": {"assault": {"army_low": 6000, "army_high": 3000, "odds_to_launch": 0.5}}}
FIRST_SEED, ORDER_TICKS, STATE_TICKS = 1200, 48, 6

Trade = tuple[int, int]
"""Credits destroyed and lost."""


@cache
def _ground(engine: Engine, name: str) -> Battlefield:
    return survey(MatchSpec(name, 0, SEATS), engine)


class Stage:
    """One seed's map, and the actors placed on it so far."""

    def __init__(self, engine: Engine, seed: int) -> None:
        self.seed, self.draw, self.map = seed, random.Random(seed), MAPS[seed % len(MAPS)]
        self.field = _ground(engine, self.map)
        self.home, self.enemy = self.field.home, complex(*self.field.terrain.info.spawns[1])
        self.actors: list[Placed] = []
        self._free = self.field.land.zone.reshape(self.field.land.passable.shape) == self.field.land.zone_at(self.home)
        for x, y in map(cell_of, (self.home, self.enemy)):
            self._free[y - 2 : y + 3, x - 2 : x + 3] = False

    def from_home(self, cells: int) -> complex:
        return self.field.land.ahead(self.home, self.enemy, cells)

    def from_enemy(self, cells: int) -> complex:
        way = self.field.avenues(self.enemy)[0].path
        return complex(way[max(0, len(way) - 1 - cells)])

    def put(self, seat: int, names: Sequence[str], place: complex, size: int = 1, tick: int = 0) -> None:
        """Each on the free square of `size` cells that is nearest to the place."""
        land = self.field.land
        order = np.argsort(land.field(place, land.zone_at(self.home))[0], kind="stable")
        for name in names:
            room = ndimage.minimum_filter(self._free, size, mode="constant", origin=-(size // 2))
            y, x = divmod(int(order[room.ravel()[order].argmax()]), land.width)
            self._free[y : y + size, x : x + size] = False
            self.actors.append(Placed(seat, name, x, y, tick=tick))

    def army(self, credits: float, guns: int = 0) -> list[str]:
        """Rifles, rockets and one kind of tank in random shares, and so many siege guns besides."""
        catalogue, draw = self.field.catalogue, self.draw
        shares = {
            "e1": draw.uniform(2, 4),
            "e3": draw.uniform(1, 3),
            draw.choice(("1tnk", "2tnk", "3tnk")): draw.uniform(1, 4),
        }
        each = credits / sum(shares.values())
        names = [
            name
            for name, share in shares.items()
            for _ in range(round(each * share / catalogue.cost[catalogue.kind[name]]))
        ]
        names += [draw.choice(("arty", "v2rl"))] * guns
        draw.shuffle(names)
        return names

    def base(self, seat: int, towers: int, guards: float = 0) -> None:
        """Power and a barracks by the spawn point, towers across the direct way in, and troops behind them."""
        spawn, front = (self.enemy, self.from_enemy(9)) if seat else (self.home, self.from_home(9))
        self.put(seat, ["apwr", "apwr", "apwr", "barr"], spawn - (front - spawn) / 3, size=4)
        across = (front - spawn) / abs(front - spawn) * 1j
        for index in range(towers):
            self.put(seat, [self.draw.choice(TOWERS)], front + across * 2.5 * (index - (towers - 1) / 2), size=2)
        self.put(seat, self.army(guards), spawn + (front - spawn) * 0.7)

    def play(self, engine: Engine, us: Agent, them: Agent, ticks: int) -> Trade:
        spec = MatchSpec(
            self.map, self.seed, SEATS, ticks, Scenario(tuple(self.actors), 0), options={"crates": "False"}
        )
        outcome = engine.play(spec, {0: us, 1: them})
        assert not outcome.error, outcome.error
        return outcome.seats[0].kills_value, outcome.seats[0].losses_value


class Player:
    """The whole commander, which either attacks with what it has or stays at home."""

    def __init__(self, config: Config, attacks: bool) -> None:
        self.doctrine = Doctrine.model_validate(QUIET | ({"spread": 0} if attacks else {"aggression": 0}))
        self.config = config.changed(EAGER) if attacks else config

    def hello(self, hello: Hello) -> None:
        self.commander = Commander(hello, self.config.strategic, self.config.tactical, self.doctrine, 0)

    def step(self, state: GameState) -> Sequence[Command]:
        commands = self.commander.step(state)
        assert not self.commander.faults, self.commander.faults[0]
        return commands

    def end(self, end: GameEnd) -> None:
        """The outcome has the score."""


class Scripted:
    """Deploys its yard. Its army stands still, or attack-moves at a goal."""

    def __init__(self, goal: complex | None = None) -> None:
        self.goal = goal

    def hello(self, hello: Hello) -> None:
        self._armed = {actor.name for actor in hello.catalogue if actor.weapons}

    def step(self, state: GameState) -> Sequence[Command]:
        commands: list[Command] = []
        idle = [unit for unit in state.units if unit.idle]
        if state.tick < 2 * STATE_TICKS and (mcvs := tuple(unit.id for unit in idle if unit.type == "mcv")):
            commands.append(Deploy(actor_ids=mcvs))
        army = tuple(unit.id for unit in idle if unit.type in self._armed)
        if self.goal is not None and army and state.tick % ORDER_TICKS < STATE_TICKS:
            x, y = cell_of(self.goal)
            commands.append(AttackMove(actor_ids=army, x=x, y=y))
        return commands

    def end(self, end: GameEnd) -> None:
        """It keeps no score."""


def attack_on_towers(engine: Engine, seed: int, config: Config) -> Trade:
    """With four to six siege guns. Stavka defends on every other round of the maps."""
    stage = Stage(engine, seed)
    stage.base(1, stage.draw.randint(4, 7), stage.draw.uniform(3000, 6000))
    stage.put(0, stage.army(7000, stage.draw.randint(4, 6)), stage.from_enemy(32))
    defender = Player(Config.load(), attacks=False) if seed // len(MAPS) % 2 else Scripted()
    return stage.play(engine, Player(config, attacks=True), defender, 2400)


def against_a_crowd(engine: Engine, seed: int, config: Config) -> Trade:
    """A mixed army with six siege guns meets Stavka with 80 riflemen, 16 rocket soldiers and five guns."""
    stage = Stage(engine, seed)
    stage.put(0, stage.army(13_000, 6), stage.from_home(9))
    stage.put(1, ["e1"] * 80 + ["e3"] * 16 + ["arty"] * 5, stage.from_enemy(8))
    return stage.play(engine, Player(config, attacks=True), Player(Config.load(), attacks=True), 2200)


def one_of(fights: Sequence[tuple[Army, Army]], engine: Engine, seed: int, config: Config) -> Trade:
    """These fights of `benchmarks.fights` in turn."""
    start = seed + seed // len(fights)
    return fight(engine, fights[seed % len(fights)], range(start, start + 1), config)


class Part(NamedTuple):
    scene: Callable[[Engine, int, Config], Trade]
    returns: dict[str, Any]
    """To switch it off: functions under `strategic.army`, each with what it returns instead."""
    settings: dict[str, Any]


FIGHTS = list((TUNED | FRESH).values())
NO_SPLASH = {"tactical": {"target": {"splash": 0}}}
PARTS = {
    "splash": Part(against_a_crowd, {}, NO_SPLASH),
    "splash-towers": Part(attack_on_towers, {}, NO_SPLASH),
    "line": Part(partial(one_of, list(FRESH.values())), {"skills.march.line_abreast": {}}, {}),
    "peril": Part(
        partial(one_of, [armies for armies in FIGHTS if TURRETED & armies[0].keys()]),
        {},
        {"tactical": {"manoeuvre": {"duck": 0}, "tile": {"survival": 0}}},
    ),
}


def measure(engine: Engine, part: Part, seeds: range) -> str:
    """The cells of the part's row in the table."""
    on = np.array([part.scene(engine, seed, Config.load()) for seed in seeds])
    with ExitStack() as patches:
        for name, result in part.returns.items():
            patches.enter_context(patch(f"strategic.army.{name}", return_value=result))
        off = np.array([part.scene(engine, seed, Config.load().changed(part.settings)) for seed in seeds])
    gains = (on - off) @ (1, -1)
    exchanges = " | ".join(f"{trades[:, 0].sum() / max(trades[:, 1].sum(), 1):.2f}" for trades in (on, off))
    return f"{len(gains)} | {gains.mean():+,.0f} | {stats.sem(gains):,.0f} | {exchanges}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("openra", type=Path)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=list(PARTS))
    parser.add_argument("--seeds", type=int, default=18)
    options = parser.parse_args()
    if options.seeds < 2:
        parser.error("--seeds must be at least 2")
    print("| Part | Pairs | Gain | Standard error | Exchange, on | Exchange, off |\n" + "|---" * 6 + "|")
    with closing(OpenRA(options.openra)) as engine:
        for name in options.parts:
            print(
                f"| {name} | {measure(engine, PARTS[name], range(FIRST_SEED, FIRST_SEED + options.seeds))} |",
                flush=True,
            )


if __name__ == "__main__":
    main()
