"""Strength, by the yardsticks of docs/results.md, on maps that the defaults were not tuned on.

python -m benchmarks.yardsticks --openra DIR --out results.jsonl --release SOCKET

Stop it at any time: the same command resumes. The rows take turns, and any first part of a row is a fair sample of it.
"""

import argparse
from collections.abc import Iterator
from itertools import count, cycle, islice, pairwise
from pathlib import Path

from bridge.match import STOCK_BOTS
from operational.doctrine.library import opponent_names, ready_names
from stavka import Match, MatchResult
from stavka.lab.ladder.results_file import ResultsFile
from stavka.lab.ladder.run import run_ladder
from stavka.lab.ladder.standings import Standing
from stavka.match.difficulty import LEVELS
from stavka.match.engines import Engines
from stavka.match.workers import Workers

FRESH = (
    *("Siberian-Pass", "code-19", "discovery", "forgotten-plains", "ensio-kaivo", "pitfight"),
    *("shadowfiend-II", "sunstroke", "trapped", "ysmir"),
)
ROOMY = (
    *("crossfire", "doublestep", "maelstrom", "minor-pressure", "operation-goldmine", "outdoor-trails"),
    *("tournament-island", "x-lake", "vegetation"),
)
"""For four players or more, with no two spawn points within a walk of 30 cells."""
ISLANDS = (
    *(("bombardment-islands", (2, 6)), ("shuriken-island", (1, 4)), ("countercross", (1, 7))),
    *(("bombardment-islands", (4, 3)), ("shuriken-island", (5, 2))),
)
Row = tuple[int, Iterator[Match]]
"""How many matches it has, and those."""


def rounds(base: Match, opponents: tuple[str, ...], maps: tuple[str, ...] = FRESH) -> Iterator[Match]:
    """The maps in turn, each time with the next opponent and the next seed."""
    for turn in count():
        rival = opponents[(turn + turn // len(maps)) % len(opponents)]
        yield base.but(map=maps[turn % len(maps)], opponent=rival, seed=base.seed + turn)


def from_both_sides(base: Match, opponent: str, first_map: int = 0) -> Iterator[Match]:
    for match in rounds(base, (opponent,), FRESH[first_map % len(FRESH) :] + FRESH[: first_map % len(FRESH)]):
        yield from (match.but(spawns=spawns) for spawns in ((1, 2), (2, 1)))


def overseas(base: Match) -> Iterator[Match]:
    for turn, ((name, spawns), rival) in enumerate(zip(cycle(ISLANDS), cycle(STOCK_BOTS))):
        yield base.but(map=name, spawns=spawns, opponent=rival, seed=base.seed + turn)


def rows_of(base: Match, release: str | None) -> dict[str, Row]:
    slow = base.but(settings={"strategic": {"attention": {"orders_per_minute": 100}}})
    rows = {
        "stock": (48, rounds(base, STOCK_BOTS)),
        "handicap-50": (48, rounds(base.but(handicap=50), STOCK_BOTS)),
        "handicap-65": (48, rounds(base.but(handicap=65), STOCK_BOTS)),
        "islands": (20, overseas(base)),
        "two-bots": (20, rounds(base, ("normal+rush", "normal+turtle"), ROOMY)),
        "three-bots": (30, rounds(base, ("normal+rush+turtle",), ROOMY)),
        "100-orders": (24, rounds(slow, STOCK_BOTS)),
    }
    if release:
        rows["release"] = (60, from_both_sides(base, f"socket:{release}"))
    for turn, name in enumerate([*ready_names(), *opponent_names()]):
        allied = base.but(opponent_faction="england") if name == "commando" else base
        rows[f"doctrine:{name}"] = (12, from_both_sides(allied, f"doctrine:{name}", turn))
    for turn, (weaker, stronger) in enumerate(pairwise(LEVELS)):
        rows[f"level:{stronger}"] = (12, from_both_sides(base.but(difficulty=stronger), f"level:{weaker}", 3 * turn))
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--openra", type=Path, required=True, help="the folder of a built or installed OpenRA")
    parser.add_argument("--out", type=Path, required=True, help="the results so far; use a new file for new code")
    parser.add_argument("--release", help="the socket of an earlier Stavka, which runs `serve --lockstep`")
    parser.add_argument("--rows", nargs="+", default=[""], help="those whose names begin so; by default all")
    parser.add_argument("--share", type=float, default=1, help="how much of each row to play")
    parser.add_argument("--first-seed", type=int, default=5001)
    parser.add_argument("--max-ticks", type=int, default=Match().max_ticks)
    parser.add_argument("--jobs", type=int, default=2)
    given = parser.parse_args()

    base = Match(openra=given.openra, seed=given.first_seed, max_ticks=given.max_ticks)
    rows = {name: row for name, row in rows_of(base, given.release).items() if name.startswith(tuple(given.rows))}
    with Engines() as engines:
        turns = [
            (turn / size, name, match.settled(engines.of(base)))
            for name, (size, matches) in rows.items()
            for turn, match in enumerate(islice(matches, max(1, round(size * given.share))))
        ]
    turns.sort(key=lambda turn: turn[0])
    results: dict[str, list[MatchResult]] = {name: [] for name in rows}
    with Workers(given.jobs) as workers:
        for index, result in run_ladder([match for *_, match in turns], workers, ResultsFile(given.out)):
            results[turns[index][1]].append(result)
            print(f"{turns[index][1]}: {result.result} at {result.ticks} on {result.map}", result.error, flush=True)
    print("| Row | Wins | Losses | Interval | Median win, ticks | Exchange | Errors and faults |\n" + "|---" * 7 + "|")
    for name, played in results.items():
        wins, _, interval, *_, median, exchange = Standing.of(played).cells
        lost, faults = sum(one.result == "loss" for one in played), sum(bool(one.error) + one.faults for one in played)
        print(f"| {name} | {wins} | {lost} | {interval} | {median} | {exchange} | {faults} |")


if __name__ == "__main__":
    main()
