"""Plays the same scripts on OpenRA and in the arena, on the same map, and prints the two side by side.

Run from the repository's root: python -m benchmarks.arena_fidelity OPENRA_DIR
"""

import argparse
import time
from collections import Counter
from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path
from statistics import mean

from bridge.arena import Arena
from bridge.arena.maps import generate
from bridge.commands import AttackMove, Produce
from bridge.match import AGENT, FACTIONS, Engine, MatchSpec, Placed, Scenario, Seat
from bridge.openra.host import OpenRA
from tests.arena.agents import Builder, PlainScript, Recorder

MAP = "singles"
TOLERANCE = 0.2
FIGHT_TICKS = 1200
WEST, EAST, LAND_ROW, SEA_ROW, ROWS = 23, 36, 13, 45, 5
"""Open ground and water on the map, where the two forces line up."""
FIGHTS = {
    "Rifles": ({"e1": 15}, {"e1": 10}),
    "Tanks": ({"3tnk": 5}, {"2tnk": 5}),
    "Rockets and tanks": ({"e1": 5, "e3": 10}, {"2tnk": 4}),
    "Mixed armies": ({"2tnk": 4, "e1": 10, "e3": 4, "arty": 2}, {"3tnk": 3, "e1": 8, "e3": 3}),
    "Defences": ({"3tnk": 5, "e1": 10}, {"gun": 2, "pbox": 2}),
    "Helicopters": ({"mh60": 4}, {"ftrk": 3}),
    "Ships": ({"dd": 3}, {"pt": 4}),
}
Figures = dict[str, float]


def play(engine: Engine, seed: int, ticks: int, scenario: Scenario, ours: Recorder, theirs: Recorder) -> None:
    spawn = 1 if scenario.actors else 1 + seed % 2
    seats = (Seat(AGENT, "russia", spawn, 1), Seat(AGENT, "england", 3 - spawn, 2))
    if error := engine.play(MatchSpec(MAP, seed, seats, ticks, scenario), {0: ours, 1: theirs}).error:
        raise SystemExit(error)


def income(engine: Engine, seed: int) -> Figures:
    """Each refinery comes with one harvester. Training soldiers keeps the storage from filling."""

    def spend(state):
        idle = {queue.type for queue in state.production_queues if not queue.items}
        return [Produce(queue="Infantry", item="e3")] if "Infantry" in idle and state.player.resources > 500 else []

    agent = Builder(["powr", "proc", "barr", "proc", "powr", "proc"], spend)
    play(engine, seed, 9000, Scenario(), agent, Recorder())
    earned = {state.tick: state.player.earned for state in agent.states}
    return {f"Income: credits by tick {tick:,}": earned[tick] for tick in (4500, 8994)}


def build_times(engine: Engine, seed: int) -> Figures:
    def opening(buildings: str) -> Builder:
        def order(state):
            queues = [queue for queue in state.production_queues if "ftrk" in queue.buildable and not queue.items]
            ready = queues and state.tick % 30 == 0 and len(state.buildings) > len(agent.buildings)
            return [Produce(queue="Vehicle", item="ftrk", count=3)] if ready else []

        agent = Builder(buildings.split(), order)
        play(engine, seed, 7500, Scenario(cash=20_000), agent, Recorder())
        return agent

    def three_trucks(agent: Builder) -> int:
        ordered = agent.first_tick(lambda state: any("ftrk" in queue.items for queue in state.production_queues))
        return agent.first_tick(lambda state: Counter(unit.type for unit in state.units)["ftrk"] >= 3) - ordered

    plain = opening("powr barr proc weap")
    return {
        "Build: ticks to power, barracks, refinery and factory": plain.first_tick(lambda s: len(s.buildings) == 5),
        "Build: ticks for three flak trucks": three_trucks(plain),
        "Build: the same with two factories": three_trucks(opening("powr proc weap weap")),
        "Build: the same on low power": three_trucks(opening("powr proc weap fix barr")),
    }


def fight(name: str, engine: Engine, seed: int) -> Figures:
    """Both forces attack-move through each other. Damage is in credits: cost times the share of health lost."""
    first_row = SEA_ROW if name == "Ships" else LAND_ROW
    placed = [
        Placed(seat, kind, front + back * (i // ROWS), first_row + (i + seed) % ROWS)
        for seat, (force, front, back) in enumerate(zip(FIGHTS[name], (WEST, EAST), (-1, 1), strict=True))
        for i, kind in enumerate(Counter(force).elements())
    ]

    def force(state):
        return [actor for actor in state.units + state.buildings if actor.type != "mcv"]

    def charge(x: int, state):
        idle = [unit.id for unit in state.units if unit.idle and unit.type != "mcv"]
        return [AttackMove(actor_ids=idle, x=x, y=first_row + ROWS // 2)] if idle and state.tick % 60 == 12 else []

    agents = Recorder(partial(charge, EAST)), Recorder(partial(charge, WEST))
    play(engine, seed, FIGHT_TICKS, Scenario(tuple(placed)), *agents)
    figures = {}
    for agent, side, start in zip(agents, ("first", "second"), FIGHTS[name], strict=True):
        worth = sum(agent.types[kind].cost * count for kind, count in start.items())
        left = sum(agent.types[actor.type].cost * actor.hp / actor.max_hp for actor in force(agent.last))
        figures[f"{name}: damage to the {side} force"] = worth - left
    ends = [agent.first_tick(lambda state: state.tick > 12 and not force(state)) or FIGHT_TICKS for agent in agents]
    return figures | {f"{name}: ticks until one is dead": min(ends)}


def measure(engine: Engine, seeds: int) -> Figures:
    """The mean of each figure. Income and build times run once from each spawn point."""
    trials: list[tuple[Callable[[Engine, int], Figures], int]] = [(income, 2), (build_times, 2)]
    figures = {}
    for trial, count in trials + [(partial(fight, name), seeds) for name in FIGHTS]:
        runs = [trial(engine, seed) for seed in range(1, count + 1)]
        figures |= {name: mean(run[name] for run in runs) for name in runs[0]}
    return figures


def speed() -> str:
    """Four scripts on the largest map, each with 60 riflemen to start, so that the arena writes four states a step."""
    counts = []

    class Forgetful(PlainScript):
        def step(self, state):
            self.states.clear()
            counts.append(len(state.units) + len(state.buildings))
            return super().step(state)

    spawns = generate("crossroads", 1).spawns
    rifles = [Placed(i, "e1", x - 9 + n % 2, y + n // 6) for i, (x, y) in enumerate(spawns) for n in range(60)]
    seats = tuple(Seat(AGENT, FACTIONS[i], i + 1, i + 1) for i in range(4))
    spec = MatchSpec("crossroads", 1, seats, 12_000, Scenario(tuple(rifles), cash=20_000))
    started = time.process_time()
    outcome = Arena().play(spec, {i: Forgetful() for i in range(4)})
    actors = sum(counts) * 6 / outcome.ticks
    return f"{outcome.ticks:,} ticks, {actors:.0f} actors on average: {time.process_time() - started:.1f} s of CPU"


def table(real: Figures, arena: Figures) -> str:
    rows = [
        f"| {name} | {real[name]:,.0f} | {arena[name]:,.0f} | {arena[name] / real[name] - 1:+.0%} |" for name in real
    ]
    return "\n".join(["| Figure | OpenRA | Arena | Difference |", "|---|--:|--:|--:|", *rows])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("openra", type=Path, help="the folder of a built OpenRA")
    parser.add_argument("--seeds", type=int, default=5, help="how many times to play each fight")
    options = parser.parse_args()
    with closing(OpenRA(options.openra)) as openra:
        surveyor = Recorder()
        play(openra, 1, 12, Scenario(), surveyor, Recorder())
        real = measure(openra, options.seeds)
    arena = measure(Arena([surveyor.greeting.map]), options.seeds)
    print(table(real, arena), speed(), sep="\n\n")
    raise SystemExit(any(abs(arena[name] / real[name] - 1) > TOLERANCE for name in real))


if __name__ == "__main__":
    main()
