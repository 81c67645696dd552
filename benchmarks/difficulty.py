"""Shows that the difficulty levels are in order, and that `adaptive` settles near a half.

python benchmarks/difficulty.py --openra auto --maps singles,blitz --seeds 6 --adaptive 40
"""

import argparse
import statistics
import tempfile
from itertools import pairwise
from pathlib import Path

from stavka.lab.ladder.run import combinations
from stavka.lab.ladder.standings import PairedDifference, Standing, paired
from stavka.match.difficulty import ADAPTIVE, LEVELS
from stavka.match.engines import Engines
from stavka.match.options import Match
from stavka.match.results import MatchResult
from stavka.match.workers import Workers


def played(workers: Workers, matches: list[Match]) -> list[MatchResult]:
    results = dict(workers.play(matches))
    if errors := [result.error for result in results.values() if result.error]:
        raise SystemExit(errors[0])
    return [results[index] for index in range(len(matches))]


def levels_in_order(matches: list[Match], jobs: int) -> None:
    results = {}
    print("| Level | Wins | 95% interval | Median win, ticks | Exchange |\n|---|---|---|---|---|")
    with Workers(jobs) as workers:
        for level in LEVELS:
            results[level] = played(workers, [match.but(difficulty=level) for match in matches])
            wins, _, interval, *_, median, exchange = Standing.of(results[level]).cells
            print(f"| {level} | {wins} | {interval} | {median} | {exchange} |", flush=True)
    for weaker, stronger in pairwise(LEVELS):
        gain = PairedDifference.of(paired(results[stronger], results[weaker])).margin
        print(f"Margin of {stronger} less {weaker}: {gain.written('+.2f')}")


def adaptive_settles(matches: list[Match]) -> None:
    """One at a time, since each match sets the next one's level."""
    with tempfile.TemporaryDirectory() as folder, Workers(1) as workers:
        history = Path(folder, "history.jsonl")
        results = played(workers, [match.but(difficulty=ADAPTIVE, history=history) for match in matches])
    print("Adaptive, level and result:", " ".join(f"{one.level:.2f}{one.result[0].upper()}" for one in results))
    settled = results[len(results) // 4 :]
    standing, level = Standing.of(settled), statistics.fmean(one.level or 0 for one in settled)
    print(f"After the first quarter: {standing.cells[0]} won, {standing.rate.written('.0%')}, at level {level:.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--openra", type=Path, help="a folder or `auto`; by default the arena")
    parser.add_argument("--maps", default="")
    parser.add_argument("--opponent", default="normal")
    parser.add_argument("--seeds", type=int, default=8, help="for each level and map; 0 skips the levels")
    parser.add_argument("--first-seed", type=int, default=1)
    parser.add_argument("--adaptive", type=int, default=40, help="matches; 0 skips them")
    parser.add_argument("--max-ticks", type=int, default=Match().max_ticks)
    parser.add_argument("--jobs", type=int, default=2)
    given = parser.parse_args()
    template = Match(openra=given.openra, max_ticks=given.max_ticks)
    with Engines() as engines:
        grid = (template, engines.of(template), given.maps.split(","), [given.opponent])
        ordered = combinations(*grid, range(given.first_seed, given.first_seed + given.seeds))
        adaptive = combinations(*grid, range(given.first_seed, given.first_seed + given.adaptive))[: given.adaptive]
    print(f"Engine: {template.engine_name}. Opponent: {given.opponent}.")
    if ordered:
        levels_in_order(ordered, given.jobs)
    if adaptive:
        adaptive_settles(adaptive)


if __name__ == "__main__":
    main()
