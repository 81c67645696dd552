"""Does Stavka win under every lobby, on people's own maps? Each match has the next map and the next set of options.

python benchmarks/lobbies.py --openra DIR --maps FOLDER
"""

import argparse
from pathlib import Path

from stavka import Match
from stavka.lab.ladder.standings import Standing
from stavka.match.engines import Engines
from stavka.match.workers import Workers

LOBBIES = (
    {},
    {"explored": "True", "crates": "False", "bounty": "True"},
    {"startingcash": "2500"},
    {"startingcash": "20000"},
    {"fog": "False"},
    {"techlevel": "infantryonly"},
    {"techlevel": "low"},
    {"startingunits": "heavy"},
    {"shortgame": "False"},
    {"startingcash": "10000", "startingunits": "light", "techlevel": "medium"},
    {"explored": "True", "fog": "False", "techlevel": "nosuperweapons"},
)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--openra", type=Path, required=True, help="the folder of a built or installed OpenRA")
    parser.add_argument("--maps", type=Path, required=True, help="a folder of .oramap files")
    parser.add_argument("--matches", type=int, default=60)
    parser.add_argument("--first-seed", type=int, default=1)
    parser.add_argument("--max-ticks", type=int, default=30_000, help="a match this long is not a win")
    parser.add_argument("--jobs", type=int)
    options = parser.parse_args()

    maps, matches = sorted(options.maps.glob("*.oramap")), []
    with Engines() as engines:
        for seed in range(options.first_seed, options.first_seed + options.matches):
            match = Match(openra=options.openra, map=maps[seed % len(maps)], seed=seed, max_ticks=options.max_ticks)
            engine = engines.of(match)
            locked = {option.id for option in engine.lobby(str(match.map)) if option.locked}
            lobby = {name: value for name, value in LOBBIES[seed % len(LOBBIES)].items() if name not in locked}
            matches.append(match.but(options=lobby).settled(engine))

    results = []
    with Workers(options.jobs) as workers:
        for _, result in workers.play(matches):
            results.append(result)
            fault = f", {result.faults} faults {result.error}" if result.faults or result.error else ""
            print(
                f"{result.map}, seed {result.seed}, {result.options}: {result.result} at {result.ticks}{fault}",
                flush=True,
            )
    print(" | ".join(Standing.of(results).cells))


if __name__ == "__main__":
    main()
