"""Speed and memory, as ratios from one run. Run it on an idle machine.

python benchmarks/speed.py --openra auto                # all parts
python benchmarks/speed.py --parts share,crowd,help     # some, in the arena
python benchmarks/speed.py --openra auto --against CHECKOUT   # the pace, beside that of another version
"""

import argparse
import gc
import json
import os
import random
import statistics
import subprocess
import sys
import time
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from itertools import cycle
from pathlib import Path
from unittest.mock import patch

import psutil

from bridge.commands import Command
from bridge.connection import Connection
from bridge.match import AGENT, Engine, Scenario
from bridge.messages import GameState
from operational.doctrine.library import load_doctrine, ready_names
from operational.records import DoctrineChange
from stavka.match.engines import Engines
from stavka.match.options import Match, usual_maps
from stavka.match.results import MatchInfo, MatchResult
from stavka.match.run import play_settled
from stavka.match.skirmish import AttackMoveAgent, deployed, survey
from stavka.player import Player

TICK_MS = 40
USUAL_ACTORS = 120
CROWD_TICKS = 300
STOCK_TICKS = 12_000
SWAPS = 1000


def share(match: Match, engine: Engine, given: argparse.Namespace) -> None:
    """The commander's part of whole matches, decoding included."""
    play_settled(match.but(max_ticks=12), engine)
    started = time.perf_counter()
    results = [play_settled(match.but(seed=seed), engine) for seed in range(1, given.seeds + 1)]
    wall = time.perf_counter() - started
    ours, slowest = sum(one.commander_seconds for one in results), max(one.decision_ms_p99 for one in results)
    print(f"Commander's share of wall time: {ours / wall:.0%} ({ours:.1f} of {wall:.1f} s, {len(results)} matches)")
    print(f"Slowest decisions (p99, worst match): {slowest / TICK_MS:.2f} of a game tick ({slowest:.1f} ms)")


class Watch:
    """Counts the actors of each state, and swaps the doctrine at each of them if it is given doctrines."""

    def __init__(self, doctrines: Sequence[str] = ()) -> None:
        self.actors: list[int] = []
        self.memory: list[float] = []
        self._doctrines = cycle([load_doctrine(name) for name in doctrines])

    def begin(self, player: Player) -> None:
        pass

    def observe(
        self, player: Player, state: GameState, commands: Sequence[Command], change: DoctrineChange | None
    ) -> None:
        self.actors.append(len(state.units) + len(state.buildings) + len(state.enemies))
        if doctrine := next(self._doctrines, None):
            player.commander.adopt(doctrine)
            if len(self.actors) % (SWAPS // 10) == 0:
                self.memory.append(megabytes())

    def finish(self, player: Player, result: MatchResult) -> None:
        pass


def battle(match: Match, engine: Engine, actors: int) -> tuple[list[int], MatchResult]:
    """Two armies fight between the bases. Gives the number of actors in each state, and our result."""
    spec = match.but(max_ticks=CROWD_TICKS).spec(engine)
    field = survey(spec, engine)
    enemy = complex(*field.terrain.info.spawns[spec.seats[1].spawn - 1])
    fighters = field.catalogue.of("rifleman", "rocket_soldier", "medium_tank")
    kinds = [one.name for one, fights in zip(field.catalogue.types, fighters, strict=True) if fights and one.queue]
    # A state holds our army and the front of theirs.
    names = random.Random(1).choices(kinds, k=actors * 7 // 8)
    armies = [(field.land.ahead(field.home, enemy, steps), names) for steps in (14, 34)]
    seats = (spec.seats[0], replace(spec.seats[1], bot=AGENT))
    watch = Watch()
    player = Player(match, MatchInfo(engine.name), [watch])
    staged = replace(spec, seats=seats, scenario=Scenario(deployed(field, armies)))
    result = player.finish(engine.play(staged, {0: player, 1: AttackMoveAgent(field.terrain.info.home)}))
    if result.error:
        raise SystemExit(result.error)
    return watch.actors, result


def crowd(match: Match, engine: Engine, given: argparse.Namespace) -> None:
    """A battle on the largest map, and then one with ten times as many."""
    match = match.but(map=given.largest or largest_map(engine))
    battles = [battle(match, engine, actors) for actors in (USUAL_ACTORS, 10 * USUAL_ACTORS)]
    (few, quick), (many, slow) = (
        (statistics.fmean(actors), 1000 * result.commander_seconds / len(actors)) for actors, result in battles
    )
    print(
        f"A decision with {many / few:.1f} times the actors takes {slow / quick:.1f} times as long "
        f"({few:.0f} actors {quick:.1f} ms, {many:.0f} actors {slow:.1f} ms; means, in battle, on {match.map})"
    )


def largest_map(engine: Engine) -> str:
    """Among those with the most spawn points, by playable area."""
    rooms = usual_maps(engine)
    roomy = [name for name in rooms if rooms[name] >= min(8, max(rooms.values()))]
    return max(roomy, key=lambda name: survey(Match(map=name).spec(engine), engine).terrain.sky.passable.sum())


def megabytes() -> float:
    gc.collect()
    return psutil.Process().memory_info().rss / 1e6


def memory(match: Match, engine: Engine, given: argparse.Namespace) -> None:
    """Of this process, which holds the commander and, for the arena, the game."""
    sizes = []
    for seed in range(given.matches):
        play_settled(match.but(seed=seed, max_ticks=given.match_ticks), engine)
        sizes.append(megabytes())
    warm = len(sizes) // 10
    print(
        f"Memory after {len(sizes)} matches of up to {given.match_ticks:,} ticks: {sizes[-1] / sizes[warm]:.2f} times "
        f"that after {warm + 1} ({sizes[-1]:.0f} MB; at most {max(sizes):.0f} MB; litellm: {'litellm' in sys.modules})"
    )
    watch = Watch(ready_names())
    play_settled(match.but(max_ticks=6 * SWAPS, opponent="turtle"), engine, [watch])
    print(
        f"Memory after {len(watch.actors)} doctrine swaps: {watch.memory[-1] / watch.memory[0]:.2f} times "
        f"that after {SWAPS // 10} ({watch.memory[-1]:.0f} MB)"
    )


def help_time(match: Match, engine: Engine, given: argparse.Namespace) -> None:
    def median_seconds(*arguments: str) -> float:
        times = []
        for _ in range(7):
            started = time.perf_counter()
            subprocess.run([sys.executable, *arguments], check=True, capture_output=True)
            times.append(time.perf_counter() - started)
        return statistics.median(times)

    ours, bare = median_seconds("-m", "stavka", "--help"), median_seconds("-c", "")
    print(f"stavka --help: {ours / bare:.1f} times a bare Python's start ({ours:.2f} s)")


@dataclass
class Pace:
    """So many ticks or decisions, and the seconds that they took."""

    count: int
    cpu: float
    clock: float
    note: str


def cpu_with_engine() -> float:
    return time.process_time() + sum(sum(child.cpu_times()[:2]) for child in psutil.Process().children())


def whole_matches(match: Match, engine: Engine, given: argparse.Namespace) -> Pace:
    """Ticks against a stock bot, with all that a match costs but the start of the engine's process."""
    play_settled(match.but(max_ticks=12), engine)
    cpu, clock = cpu_with_engine(), time.perf_counter()
    results = [play_settled(match.but(seed=seed), engine) for seed in range(1, given.seeds + 1)]
    if failed := [one.error for one in results if one.error]:
        raise SystemExit(failed[0])
    ticks = sum(one.ticks for one in results)
    return Pace(ticks, cpu_with_engine() - cpu, time.perf_counter() - clock, f"{ticks:,} ticks")


def stock_match(match: Match, engine: Engine, given: argparse.Namespace) -> Pace:
    """Ticks between two stock bots: the same game under any Stavka, as its hash shows."""
    spec = match.but(max_ticks=STOCK_TICKS).spec(engine)
    spec = replace(spec, seats=tuple(replace(seat, bot="normal") for seat in spec.seats))
    engine.play(replace(spec, max_ticks=12), {})
    cpu, clock = cpu_with_engine(), time.perf_counter()
    outcome = engine.play(spec, {})
    if outcome.error:
        raise SystemExit(outcome.error)
    return Pace(outcome.ticks, cpu_with_engine() - cpu, time.perf_counter() - clock, f"hash {outcome.sync_hash}")


def decisions(match: Match, engine: Engine, given: argparse.Namespace) -> Pace:
    """From a state's bytes to its orders' bytes, in the larger battle. The first state is left out."""
    pace, receive = Pace(0, 0, 0, ""), Connection.receive

    def timed(connection: Connection, data: bytes) -> None:
        ours, tick = isinstance(connection.agent, Player), connection.tick
        cpu, clock = time.process_time(), time.perf_counter()
        receive(connection, data)
        if ours:
            pace.count += connection.tick > tick
            pace.cpu += time.process_time() - cpu
            pace.clock += time.perf_counter() - clock

    with patch.object(Connection, "receive", timed):
        actors, _ = battle(match.but(map=given.largest or largest_map(engine)), engine, 10 * USUAL_ACTORS)
    return replace(pace, note=f"{statistics.fmean(actors):.0f} actors")


PACES = {"matches": whole_matches, "stock": stock_match, "decisions": decisions}


def compare(given: argparse.Namespace) -> None:
    """Each measure in a process of its own, by turns in this checkout and the other. Each runs its own copy of this."""
    for name in (given.parts or ",".join(PACES)).split(","):
        paces = []
        for who, checkout in (("this", Path(__file__).resolve().parents[1]), ("other", given.against.resolve())):
            command = [sys.executable, checkout / "benchmarks" / "speed.py", *sys.argv[1:], "--pace", name]
            variables = os.environ | {"PYTHONPATH": str(checkout)}
            paces.append(pace := Pace(**json.loads(subprocess.check_output(command, env=variables))))
            cpu, clock = (1000 * seconds / pace.count for seconds in (pace.cpu, pace.clock))
            print(f"{name}, {who}: {cpu:.3f} ms of CPU each, {clock:.3f} ms by the clock ({pace.note})")
        this, other = paces
        more = this.count / other.count
        print(
            f"{name}: {more * other.cpu / this.cpu:.2f} times as fast by CPU, "
            f"{more * other.clock / this.clock:.2f} by the clock",
            flush=True,
        )


PARTS = {"memory": memory, "share": share, "crowd": crowd, "help": help_time}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--openra", type=Path, help="a folder or `auto`; by default the arena")
    parser.add_argument("--parts", help=f"of {','.join(PARTS)}; with --against, of {','.join(PACES)}")
    parser.add_argument("--against", type=Path, metavar="CHECKOUT", help="a clone of Stavka 0.2.0 or later")
    parser.add_argument("--pace", choices=PACES, help="print this one measure, as JSON")
    parser.add_argument("--map")
    parser.add_argument("--largest", help="the map for the crowd; by default it is searched for")
    parser.add_argument("--seeds", type=int, default=3, help="whole matches for the share and the pace")
    parser.add_argument("--matches", type=int, default=100, help="matches for the memory")
    parser.add_argument("--match-ticks", type=int, default=3000, help="their length")
    given = parser.parse_args()
    if (given.against or given.pace) and not given.openra:
        parser.error("The pace is measured on OpenRA: give --openra.")
    if given.against and not given.pace:
        compare(given)
        return
    match = Match(openra=given.openra, map=given.map)
    with Engines() as engines:
        engine = engines.of(match)
        match = match.settled(engine)
        if given.pace:
            print(json.dumps(asdict(PACES[given.pace](match, engine, given))))
            return
        print(f"Engine: {engine.name}. Map: {match.map}.")
        for name in given.parts.split(",") if given.parts else PARTS:
            PARTS[name](match, engine, given)


if __name__ == "__main__":
    main()
