"""The forecast against fights on real OpenRA. Outcomes are kept in a file, so that fitting and scoring need no engine.

python -m benchmarks.forecast play FILE --openra DIR --first-seed 12 --fights 300 [--stavka]
python -m benchmarks.forecast fit FILE      prints the values for `battlefield.damage_model.Constants`
python -m benchmarks.forecast score FILE
"""

import argparse
import json
import time
from collections.abc import Sequence
from contextlib import closing
from dataclasses import asdict
from pathlib import Path

import numpy as np

from battlefield.actors import ActorReader, Actors
from battlefield.arrays import Floats
from battlefield.catalogue import Catalogue
from battlefield.damage_model import Constants
from battlefield.forecast import Forecast
from battlefield.handicaps import Handicaps
from benchmarks.random_fights import TYPES, Record, cost, played
from bridge.messages import Actor
from bridge.openra.host import OpenRA

CATALOGUE = Catalogue(list(TYPES.values()))
RESTRAINT = 0.2
"""How hard a fit is held to the present constants."""
UPSET, PROBE, DAMPINGS = 0.3, 0.15, (0.03, 0.3, 3)
"""An error beyond the first counts less than its square. Slopes are taken over the second, in logarithms."""


class Case:
    """A recorded fight as the forecast is asked about it."""

    def __init__(self, record: Record) -> None:
        self.record, self.handicaps = record, Handicaps(record.handicaps[0], record.handicaps[1:])
        self.sides = tuple(map(_actors, record.armies))
        self.costs = np.array([cost([one[0] for one in army]) for army in record.armies])
        self.margin = record.ground_left[0] - record.ground_left[1]


def _actors(army: Sequence) -> Actors:
    actors = [
        Actor(id=0, type=name, x=x, y=y, hp=TYPES[name].hp * health // 100, max_hp=1) for name, x, y, health in army
    ]
    return ActorReader(CATALOGUE).others(actors, 0)


def read(file: Path) -> list[Case]:
    return [Case(Record(**json.loads(line))) for line in file.read_text().splitlines()]


def _forecasts(cases: Sequence[Case], constants: Constants) -> list[Forecast]:
    lobbies = {tuple(case.record.handicaps): case.handicaps for case in cases}
    made = {lobby: Forecast(CATALOGUE, handicaps, constants) for lobby, handicaps in lobbies.items()}
    return [made[tuple(case.record.handicaps)] for case in cases]


def _errors(cases: Sequence[Case], constants: Constants) -> Floats:
    odds = np.array([one.odds(*case.sides) for one, case in zip(_forecasts(cases, constants), cases, strict=True)])
    return np.tanh(2 * np.log(odds.clip(0.01))) - [case.margin for case in cases]


def fit(cases: Sequence[Case], rounds: int = 4) -> Constants:
    start = Constants()

    def scaled(logs: Floats) -> Constants:
        return Constants(*(np.array(start) * np.exp(logs)).tolist())

    def residuals(logs: Floats) -> Floats:
        return np.concatenate((_errors(cases, scaled(logs)), RESTRAINT * logs))

    def misfit(logs: Floats) -> float:
        return np.sqrt(1 + (residuals(logs) / UPSET) ** 2).sum()

    logs = np.zeros(len(start))
    for _ in range(rounds):
        # Gauss-Newton, with slopes over wide steps: shots to kill are whole numbers, so the errors jump.
        here, probes = residuals(logs), PROBE * np.eye(len(logs))
        slopes = np.array([residuals(logs + probe) - residuals(logs - probe) for probe in probes]) / (2 * PROBE)
        weighted = slopes / np.sqrt(1 + (here / UPSET) ** 2)
        steps = [
            np.linalg.solve(weighted @ slopes.T + damping * np.eye(len(logs)), weighted @ here) for damping in DAMPINGS
        ]
        logs = min([logs, *(logs - size * step for step in steps for size in (1, 2))], key=misfit)
    return scaled(logs)


def score(cases: Sequence[Case], constants: Constants) -> None:
    """Fights that end level are left out."""
    cases = [case for case in cases if case.margin]
    pairs = list(zip(_forecasts(cases, constants), cases, strict=True))
    began = time.process_time()
    odds = [forecast.odds(*case.sides) for forecast, case in pairs]
    seconds = (time.process_time() - began) / len(cases)
    won, sorts = np.array([case.margin > 0 for case in cases]), np.array([case.record.sort for case in cases])
    calls = {
        "`odds`": [one > 1 for one in odds],
        "The dearer side": [case.costs[0] > case.costs[1] for case in cases],
    }
    columns = {"all": sorts != ""} | {sort: sorts == sort for sort in np.unique(sorts)}
    print("| Names the winner |", " | ".join(f"{name} ({rows.sum()})" for name, rows in columns.items()), "|")
    print("|---" * (len(columns) + 1) + "|")
    for name, call in calls.items():
        print(f"| {name} |", " | ".join(f"{(call == won)[rows].mean():.1%}" for rows in columns.values()), "|")
    print(f"\nWe won {won.mean():.0%}. One call of `odds` takes {seconds * 1e6:.0f} us of CPU.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("action", choices=("play", "fit", "score"))
    parser.add_argument("file", type=Path)
    parser.add_argument("--openra", type=Path)
    parser.add_argument("--first-seed", type=int, default=12)
    parser.add_argument("--fights", type=int, default=300, help="rounded up to a multiple of four")
    parser.add_argument("--stavka", action="store_true", help="Stavka's tactics play our side")
    options = parser.parse_args()
    if options.action == "play":
        with closing(OpenRA(options.openra)) as engine, options.file.open("a") as file:
            for record in played(engine, options.first_seed, options.fights, options.stavka):
                print(json.dumps(asdict(record), separators=(",", ":")), file=file, flush=True)
    elif options.action == "fit":
        constants = fit(cases := read(options.file))
        print(*(f"{name} = {value:.3g}" for name, value in constants._asdict().items()), sep="\n")
        score(cases, constants)
    else:
        score(read(options.file), Constants())


if __name__ == "__main__":
    main()
