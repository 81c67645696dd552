"""Does every sort of match run with no error and no fault? Each draws its map, lobby, players and orders from its seed.

python -m benchmarks.soak --openra DIR --maps FOLDER --matches 100 --out soak.jsonl
"""

import argparse
import random
import sys
from collections import Counter
from pathlib import Path

from benchmarks.lobbies import LOBBIES
from bridge.match import STOCK_BOTS, Engine
from operational.doctrine.library import opponent_names, ready_names
from stavka import Match
from stavka.lab.ladder.results_file import ResultsFile
from stavka.lab.ladder.run import run_ladder
from stavka.lab.obedience.cases import load_cases
from stavka.match.difficulty import LEVELS
from stavka.match.engines import Engines
from stavka.match.workers import Workers

MOST_LINES = 8


def drawn(base: Match, engine: Engine, maps: list[str], lines: list[str]) -> Match:
    draw, doctrines = random.Random(base.seed), [*ready_names(), *opponent_names()]
    name = draw.choice(maps)
    players = [draw.choice(STOCK_BOTS) for _ in range(draw.randint(1, min(3, engine.venue(name).spawns - 1)))]
    if draw.random() < 0.2:
        players[0] = draw.choice([f"doctrine:{draw.choice(doctrines)}", f"level:{draw.choice(list(LEVELS))}"])
    ally = players.pop(0) if len(players) > 1 and draw.random() < 0.5 else ""
    offered = {option.id for option in engine.lobby(name) if not option.locked}
    lobby = {key: value for key, value in draw.choice(LOBBIES).items() if key in offered}
    ticks = sorted(draw.sample(range(1, base.max_ticks * 2 // 3), draw.randint(0, MOST_LINES)))
    return base.but(
        map=name,
        opponent="+".join(players),
        ally=ally,
        free_for_all=len(players) > 1 and draw.random() < 0.3,
        options=lobby,
        handicap=draw.choice([0, 0, 0, 30, 60]),
        difficulty=draw.choice([*LEVELS, *[base.difficulty] * 8]),
        opening=draw.choice([None, draw.choice(doctrines)]),
        directive=draw.choice(lines),
        say=[(tick, draw.choice(lines)) for tick in ticks],
    ).settled(engine)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--openra", type=Path, help="the folder of OpenRA; without it, the arena")
    parser.add_argument("--maps", type=Path, help="a folder of .oramap files; by default the engine's own")
    parser.add_argument("--out", type=Path, required=True, help="the results so far; the same command resumes")
    parser.add_argument("--matches", type=int, default=100)
    parser.add_argument("--first-seed", type=int, default=1)
    parser.add_argument("--max-ticks", type=int, default=15_000)
    parser.add_argument("--jobs", type=int)
    given = parser.parse_args()

    base = Match(openra=given.openra, max_ticks=given.max_ticks)
    lines = [line.text for case, _ in load_cases() for line in case.lines]
    with Engines() as engines:
        engine = engines.of(base)
        maps = sorted(map(str, given.maps.glob("*.oramap"))) if given.maps else sorted(engine.maps())
        seeds = range(given.first_seed, given.first_seed + given.matches)
        matches = [drawn(base.but(seed=seed), engine, maps, lines) for seed in seeds]
    totals = Counter[str]()
    with Workers(given.jobs) as workers:
        for _, one in run_ladder(matches, workers, ResultsFile(given.out)):
            totals.update({one.result: 1, "faults": one.faults, "orders": len(one.orders)})
            print(
                f"Seed {one.seed}, {one.map}: {one.result} at {one.ticks}, {one.faults} faults", one.error, flush=True
            )
    print(dict(totals))
    sys.exit(bool(totals["error"] or totals["faults"]))


if __name__ == "__main__":
    main()
