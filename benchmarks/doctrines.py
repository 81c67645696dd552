"""Each ready doctrine, frozen, against Normal on the two-player development maps: does it win, and play like its name?

python -m benchmarks.doctrines --openra DIR
"""

import argparse
from collections import Counter
from pathlib import Path
from statistics import median

from benchmarks.adaptation import MAPS
from operational.doctrine.library import ready_names
from operational.doctrine.model import ARMY_ARMS
from stavka import Match, MatchResult
from stavka.match.engines import Engines
from stavka.match.workers import Workers


def row(name: str, results: list[MatchResult]) -> str:
    spent = sum((Counter(result.spent) for result in results), Counter())
    army = sum(spent[arm] for arm in ARMY_ARMS)
    wins = [result.ticks for result in results if result.result == "win"]
    attacks = [result.first_attack_tick for result in results if result.first_attack_tick]
    powers = Counter(power for result in results for power in result.powers_used)
    cells = [
        f"`{name}`",
        f"{len(wins)} of {len(results)}",
        f"{median(wins or [0]):,.0f}",
        f"{median(attacks or [0]):,.0f}",
        *(f"{spent[arm] / army:.0%}" for arm in ARMY_ARMS),
        f"{spent['defence'] / len(results):,.0f}",
        f"{sum(result.built.get('oilb', 0) for result in results)}",
        ", ".join(f"{power} {count}" for power, count in powers.most_common()),
    ]
    return f"| {' | '.join(cells)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--openra", type=Path, required=True)
    parser.add_argument("--doctrines", nargs="+", default=ready_names())
    parser.add_argument("--seed", type=int, default=201)
    parser.add_argument("--max-ticks", type=int, default=36_000)
    options = parser.parse_args()

    print("| Doctrine | Wins | Median win | First attack | Infantry | Vehicles | Air | Navy ", end="")
    print("| Defences | Derricks | Powers |")
    print("|---" * 11 + "|")
    with Engines() as engines, Workers(None) as workers:
        for name in options.doctrines:
            base = Match(openra=options.openra, doctrine=name, max_ticks=options.max_ticks)
            matches = [base.but(map=map, seed=options.seed + n).settled(engines.of(base)) for n, map in enumerate(MAPS)]
            results = [result for _, result in workers.play(matches)]
            print(row(name, results), flush=True)
            for result in results:
                if result.result != "win" or result.faults or result.spent.get("naval"):
                    print("<!--", result.map, result.faction, result.result, result.faults, result.spent, "-->")


if __name__ == "__main__":
    main()
