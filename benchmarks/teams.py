"""Is Stavka worth having as an ally? Against three bots: Stavka alone, with a Normal bot, and two Normal bots.

python benchmarks/teams.py --openra DIR
"""

import argparse
from collections import Counter
from dataclasses import replace
from pathlib import Path

from stavka import Match
from stavka.match.engines import Engines
from stavka.match.run import play_settled

MAPS = (
    *("sudden-death", "synergy", "doughnut", "snow-town", "vegetation", "dusttown-battle"),
    *("pie-of-animosity", "union-sacree", "progress", "asymmetric-battle", "fortified", "jungle-law"),
)
THREE = "normal+rush+turtle"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--openra", type=Path, required=True, help="the folder of a built or installed OpenRA")
    parser.add_argument("--first-seed", type=int, default=1)
    parser.add_argument("--rounds", type=int, default=len(MAPS), help="each is three matches, on the next map")
    parser.add_argument("--max-ticks", type=int, default=24_000, help="a match this long is not a win")
    options = parser.parse_args()

    tally = Counter[str]()
    with Engines() as engines:
        for seed in range(options.first_seed, options.first_seed + options.rounds):
            terms = {"map": MAPS[seed % len(MAPS)], "opponent": THREE, "seed": seed, "max_ticks": options.max_ticks}
            alone = Match(openra=options.openra, **terms)
            engine = engines.of(alone)
            allied = alone.but(ally="normal").settled(engine)
            spec = allied.spec(engine)
            bots = engine.play(replace(spec, seats=(replace(spec.seats[0], bot="normal"), *spec.seats[1:])), {})
            solo, team = play_settled(alone.settled(engine), engine), play_settled(allied, engine)
            row = {
                "wins alone": solo.result == "win",
                "wins with an ally": team.result == "win",
                "the ally survives beside Stavka": all(team.allies_survived),
                "the ally survives beside a Normal bot": bots.seats[-1].survived,
                "errors and faults": sum(bool(one.error) + one.faults for one in (solo, team)),
            }
            tally.update({name: int(value) for name, value in row.items()})
            print(
                f"{team.map}, seed {seed}: {solo.result} at {solo.ticks}, {team.result} at {team.ticks}",
                row,
                flush=True,
            )
    for name, count in tally.items():
        print(f"| {name} | {count} of {options.rounds} |")


if __name__ == "__main__":
    main()
