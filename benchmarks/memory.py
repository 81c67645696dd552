"""Does the offline staff win more with a memory? Against each opponent it plays 20 matches in turn, from an empty one,
and matches 11 to 20 again without, on the same maps and seeds. Run it again with the same --out to carry on.

python -m benchmarks.memory --openra DIR --opponents doctrine:rush,normal --handicap 20,65 --out DIR
"""

import argparse
import sys
from dataclasses import dataclass, field
from pathlib import Path
from statistics import fmean

from scipy.stats import binomtest

from benchmarks.adaptation import MAPS
from stavka import InputError, Match, MatchResult, MemoryFile
from stavka.cli.options import listed
from stavka.lab.ladder.results_file import ResultsFile
from stavka.lab.ladder.run import run_ladder
from stavka.match.engines import Engines
from stavka.match.workers import Workers

SEEDS_A_SERIES = 100


@dataclass
class Series:
    title: str
    memory: MemoryFile
    plain: list[Match]
    pairs: list[tuple[MatchResult, MatchResult]] = field(default_factory=list)
    """Of the matches that count: with the memory, and without."""

    def remembering(self, number: int) -> Match:
        return self.plain[number].but(memory=self.memory.path)

    def rewind(self, results_file: ResultsFile) -> None:
        """Drops what the memory holds of matches whose results are not in the results file, as after a kill."""
        numbers = range(len(self.plain))
        played = {self.plain[n].seed for n in numbers if self.remembering(n).fingerprint() in results_file.played}
        self.memory.forget([id for id, entry in self.memory.entries().items() if entry.seed not in played])


def planned(options: argparse.Namespace) -> list[Series]:
    opponents, handicaps = listed(options.opponents, "--opponents"), listed(options.handicap, "--handicap")
    if len(handicaps) not in (1, len(opponents)) or not all(map(str.isdecimal, handicaps)):
        raise InputError("--handicap takes one number for all the opponents, or one each.")
    if not 0 <= options.learn < options.matches <= SEEDS_A_SERIES:
        raise InputError(f"--learn must be less than --matches, which may be {SEEDS_A_SERIES} at most.")
    template = Match(openra=options.openra, config=options.config, max_ticks=options.max_ticks)
    series = []
    with Engines() as engines:
        engine = engines.of(template)
        maps = listed(options.maps, "--maps") if options.maps else MAPS if options.openra else [*engine.maps()]
        for place, opponent in enumerate(opponents):
            handicap = int(handicaps[place % len(handicaps)])
            settled = [template.but(map=name, opponent=opponent, handicap=handicap).settled(engine) for name in maps]
            for first in range(
                options.first_seed, options.first_seed + options.series * SEEDS_A_SERIES, SEEDS_A_SERIES
            ):
                plain = [settled[seed % len(maps)].but(seed=seed) for seed in range(first, first + options.matches)]
                memory = MemoryFile(options.out.absolute() / f"memory-{plain[0].fingerprint()[:8]}.jsonl")
                series.append(Series(f"{settled[0].opponent} at {handicap}%", memory, plain))
    return series


def row(title: str, pairs: list[tuple[MatchResult, MatchResult]]) -> str:
    """The p-value is that of a one-sided sign test on the pairs that only one side won."""
    wins = [(ours.result == "win", plain.result == "win") for ours, plain in pairs]
    gained, spoilt = wins.count((True, False)), wins.count((False, True))
    chance = binomtest(gained, gained + spoilt, alternative="greater").pvalue if gained + spoilt else 1.0
    margin = fmean(ours.margin - plain.margin for ours, plain in pairs)
    counts = (len(pairs), *map(sum, zip(*wins, strict=True)), gained, spoilt)
    return f"| {title} | {' | '.join(map(str, counts))} | {chance:.2g} | {margin:+.2f} |"


def run(options: argparse.Namespace) -> None:
    series, results_file = planned(options), ResultsFile(options.out / "results.jsonl")
    for one in series:
        one.rewind(results_file)
    with Workers(options.jobs) as workers:
        for number in range(options.matches):
            counts = number >= options.learn
            matches = [one.remembering(number) for one in series] + [one.plain[number] for one in series] * counts
            results = dict(run_ladder(matches, workers, results_file))
            if errors := [result.error for result in results.values() if result.result == "error"]:
                sys.exit(f"Match {number + 1} ended in an error. Run this again to play it again.\n{errors[0]}")
            for place, one in enumerate(series):
                ours = results[place]
                line = f"{one.title}, match {number + 1}, {ours.map}: {ours.result} at {ours.ticks}"
                line += f" with {ours.doctrines[0].name} and {len(ours.orders)} orders"
                if counts:
                    one.pairs.append((ours, plain := results[len(series) + place]))
                    line += f"; without memory, {plain.result} at {plain.ticks}"
                print(line, flush=True)
    print(f"\nMatches {options.learn + 1} to {options.matches}, on {'OpenRA' if options.openra else 'the arena'}:\n")
    print("| Opponent | Pairs | Wins with memory | Without | Only with | Only without | p | Gain in margin |")
    print("|---" * 8 + "|")
    for title in dict.fromkeys(one.title for one in series):
        print(row(title, [pair for one in series if one.title == title for pair in one.pairs]))
    print(row("All", [pair for one in series for pair in one.pairs]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--openra", type=Path, help="the folder of OpenRA; without it, the arena")
    parser.add_argument("--opponents", required=True, help="a,b, named as for `stavka play`")
    parser.add_argument("--handicap", default="0", help="ours: one for all, or one for each opponent")
    parser.add_argument("--maps", help="a,b, taken in turn; by default the development maps, or the arena's")
    parser.add_argument("--out", type=Path, required=True, help="a folder for the results and the memories")
    parser.add_argument("--matches", type=int, default=20)
    parser.add_argument("--learn", type=int, default=10, help="the first matches, which do not count")
    parser.add_argument("--series", type=int, default=1, help="how often to begin again from an empty memory")
    parser.add_argument("--first-seed", type=int, default=1)
    parser.add_argument("--max-ticks", type=int, default=30_000, help="a match this long is not a win")
    parser.add_argument("--config", type=Path)
    parser.add_argument("--jobs", type=int)
    try:
        run(parser.parse_args())
    except InputError as error:
        parser.error(str(error))


if __name__ == "__main__":
    main()
