"""Does the offline staff rescue a poor opening? Plays each one frozen and adapting, on the same maps and seeds.

python benchmarks/adaptation.py --openra DIR
"""

import argparse
from collections import defaultdict
from pathlib import Path

from scipy.stats import binomtest

from stavka import Match, MatchResult
from stavka.match.engines import Engines
from stavka.match.workers import Workers

FOLDER = Path(__file__).parent / "openings"
OPPONENTS = {"aircraft": "normal", "artillery": "rush", "timid": "turtle"}
MAPS = (
    *("agenda", "a-nuclear-winter", "blitz", "desert-rats", "dual-cold-front", "green-belt"),
    *("keep-off-the-grass-2", "ore-lord", "polar-disorder", "sidestep", "singles", "warwind"),
)


def row(title: str, pairs: list[list[MatchResult]]) -> str:
    """The p-value is that of a one-sided sign test on the pairs that only one side won."""
    wins = [[result.result == "win" for result in pair] for pair in pairs]
    frozen, adapting = map(sum, zip(*wins, strict=True))
    rescued, spoilt = wins.count([False, True]), wins.count([True, False])
    chance = binomtest(rescued, rescued + spoilt, alternative="greater").pvalue if rescued + spoilt else 1.0
    errors = sum(result.result == "error" for pair in pairs for result in pair)
    return f"| {title} | {len(pairs)} | {frozen} | {adapting} | {rescued} | {spoilt} | {chance:.2g} | {errors} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--openra", type=Path, required=True, help="the folder of a built or installed OpenRA")
    parser.add_argument("--pairs", type=int, default=16, help="pairs of matches for each opening")
    parser.add_argument("--openings", nargs="+", choices=list(OPPONENTS), default=list(OPPONENTS))
    parser.add_argument("--first-seed", type=int, default=1)
    parser.add_argument("--max-ticks", type=int, default=Match().max_ticks, help="a match this long is not a win")
    parser.add_argument("--jobs", type=int)
    options = parser.parse_args()

    names, matches = [], []
    with Engines() as engines:
        for name in options.openings:
            for seed in range(options.first_seed, options.first_seed + options.pairs):
                match = Match(
                    openra=options.openra,
                    map=MAPS[seed % len(MAPS)],
                    opponent=OPPONENTS[name],
                    seed=seed,
                    max_ticks=options.max_ticks,
                )
                names.append(name)
                for how in ("doctrine", "opening"):
                    matches.append(match.but(**{how: FOLDER / f"{name}.toml"}).settled(engines.of(match)))

    results = {}
    with Workers(options.jobs) as workers:
        for index, result in workers.play(matches):
            results[index] = result
            how = f"adapted at {[use.tick for use in result.doctrines[1:]]}" if index % 2 else "frozen"
            print(
                f"{names[index // 2]}, {result.map}, seed {result.seed}, {how}: {result.result} at {result.ticks}",
                flush=True,
            )

    by_opening = defaultdict(list)
    for index, name in enumerate(names):
        by_opening[name].append([results[2 * index], results[2 * index + 1]])
    print("\n| Opening | Pairs | Frozen wins | Adapting wins | Only adapting | Only frozen | p | Errors |")
    print("|---" * 8 + "|")
    for name, pairs in by_opening.items():
        print(row(f"{name} against {OPPONENTS[name]}", pairs))
    print(row("All", [pair for pairs in by_opening.values() for pair in pairs]))


if __name__ == "__main__":
    main()
