"""Equal-cost fights on real OpenRA: tactical scoring against plain attack-move, with the same armies and seeds.

python -m benchmarks.fights OPENRA_DIR [--seeds 8] [--set tuned|fresh|all] [--handicap 50] [--config DIR]
"""

import argparse
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from functools import cache
from pathlib import Path

from battlefield.arrays import cell_of
from battlefield.field import Battlefield
from bridge.commands import Command
from bridge.match import AGENT, Engine, MatchSpec, Scenario, Seat
from bridge.messages import PERCENT, GameEnd, GameState, Hello
from bridge.openra.host import OpenRA
from operational.doctrine.model import SEED_DOCTRINE
from stavka.commander import Commander
from stavka.config.model import Config
from stavka.match.skirmish import AttackMoveAgent, deployed, survey
from strategic.army.skills.combat import engage
from strategic.army.skills.march import march
from strategic.trees.nodes import Tree, do, first_of

Army = dict[str, int]

TUNED: dict[str, tuple[Army, Army]] = {
    "rifles": ({"e1": 30}, {"e1": 30}),
    "mixed infantry": ({"e1": 21, "e3": 7}, {"e1": 21, "e3": 7}),
    "medium tanks": ({"2tnk": 7}, {"2tnk": 7}),
    "light against heavy tanks": ({"1tnk": 8}, {"3tnk": 5}),
    "infantry against tanks": ({"e1": 15, "e3": 12}, {"2tnk": 6}),
    "tanks against infantry": ({"3tnk": 4}, {"e1": 25, "e3": 7}),
    "combined arms": ({"2tnk": 3, "e1": 16, "e3": 6}, {"2tnk": 3, "e1": 16, "e3": 6}),
    "artillery behind tanks": ({"2tnk": 4, "arty": 2}, {"e1": 27, "e3": 8}),
    "V2s and flak": ({"v2rl": 2, "ftrk": 2, "3tnk": 2}, {"2tnk": 3, "e1": 15, "e3": 4}),
    "infantry against artillery": ({"e1": 24, "e3": 6, "jeep": 1}, {"arty": 2, "1tnk": 2, "e1": 16}),
    "infantry against towers": ({"e1": 18, "e3": 8}, {"pbox": 2, "ftur": 2, "e1": 12, "e3": 2}),
    "siege": ({"arty": 2, "jeep": 1, "e1": 11, "e3": 3}, {"tsla": 1, "pbox": 2, "gun": 1, "e1": 10}),
    "Mammoths": ({"4tnk": 3}, {"2tnk": 5, "e3": 6}),
    "flak trucks": ({"ftrk": 6}, {"e1": 24, "e3": 4}),
    "flames and rockets": ({"e4": 6, "e3": 6, "e1": 6}, {"apc": 2, "e2": 8, "e1": 13}),
    "rangers and light tanks": ({"jeep": 4, "1tnk": 4}, {"ftrk": 3, "v2rl": 2, "e1": 12}),
    "shock troopers": ({"shok": 10, "3tnk": 1}, {"1tnk": 3, "e1": 16, "e3": 3}),
    "rifles with medics": ({"e1": 24, "medi": 3}, {"e1": 22, "dog": 4}),
    "grenadiers against rifles": ({"e2": 20}, {"e1": 30}),
    "rockets against light tanks": ({"e3": 14}, {"1tnk": 6}),
    "APCs and flames": ({"apc": 2, "e4": 6, "e1": 5}, {"jeep": 4, "e1": 14, "e3": 2}),
    "heavy tanks": ({"3tnk": 5}, {"3tnk": 5}),
    "Tesla tanks": ({"ttnk": 3, "e1": 8}, {"2tnk": 3, "e1": 14, "e3": 3}),
    "whole armies": ({"e1": 44, "e3": 14, "2tnk": 3, "arty": 2}, {"e1": 44, "e3": 14, "2tnk": 3, "arty": 2}),
    "large infantry": ({"e1": 48, "e3": 14}, {"e1": 48, "e3": 14}),
    "Soviet army": ({"e1": 30, "e3": 9, "3tnk": 2, "v2rl": 1}, {"e1": 33, "e3": 10, "2tnk": 3}),
    "army against a base": (
        {"e1": 33, "e3": 11, "2tnk": 2},
        {"pbox": 2, "gun": 1, "ftur": 1, "e1": 28, "e3": 7, "2tnk": 1},
    ),
}
FRESH: dict[str, tuple[Army, Army]] = {
    "first waves": ({"e1": 27, "e3": 5}, {"e1": 24, "e3": 4, "e2": 4}),
    "infantry with a ranger": ({"e1": 34, "e3": 10, "jeep": 1}, {"e1": 36, "e3": 9, "ftrk": 1}),
    "hordes": ({"e1": 75, "e3": 22}, {"e1": 69, "e3": 24}),
    "infantry against a mixed army": ({"e1": 42, "e3": 14}, {"e1": 25, "e3": 6, "3tnk": 2, "v2rl": 1, "apc": 1}),
    "Allies against Soviets": (
        {"e1": 36, "e3": 12, "2tnk": 4, "arty": 1},
        {"e1": 32, "e3": 10, "3tnk": 3, "v2rl": 1, "ftrk": 1, "e4": 1},
    ),
    "Soviets against Allies": (
        {"e1": 40, "e3": 12, "3tnk": 3, "ftrk": 1, "v2rl": 1},
        {"e1": 38, "e3": 12, "2tnk": 3, "1tnk": 1, "jeep": 1, "arty": 2},
    ),
    "armour with an escort": ({"2tnk": 6, "1tnk": 2, "e1": 12, "e3": 4}, {"3tnk": 5, "ftrk": 1, "e1": 14, "e3": 4}),
    "late armies": (
        {"e1": 60, "e3": 20, "2tnk": 6, "arty": 3, "jeep": 1},
        {"e1": 54, "e3": 18, "3tnk": 4, "4tnk": 1, "v2rl": 3},
    ),
    "infantry against a Soviet base": ({"e1": 39, "e3": 13}, {"ftur": 2, "tsla": 1, "e1": 25, "e3": 6, "3tnk": 1}),
    "guns against an Allied base": (
        {"e1": 28, "e3": 8, "3tnk": 2, "v2rl": 2},
        {"pbox": 3, "gun": 2, "e1": 27, "e3": 8, "2tnk": 1},
    ),
}

MAP, ENDS, TICKS = "green-belt", (77.5 + 81.5j, 47.5 + 81.5j), 1400
SEATS = (Seat(AGENT, "england", 1, 1), Seat(AGENT, "russia", 2, 2))


class Scored:
    """One squad that marches on the enemy, with the tactical layer in charge from contact."""

    def __init__(self, config: Config, goal: complex) -> None:
        self.config, self.goal = config, goal

    def hello(self, hello: Hello) -> None:
        self.headquarters = Commander(hello, self.config.strategic, self.config.tactical, SEED_DOCTRINE, 0).headquarters

    def step(self, state: GameState) -> Sequence[Command]:
        headquarters, field, roster = self.headquarters, self.headquarters.field, self.headquarters.army.roster
        field.update(state)
        roster.remove_lost()
        roster.join("assault", roster.free("infantry", "vehicle").having(~field.catalogue.vital).ids)
        for squad in roster.of("assault"):
            squad.objective = self.goal
            charge = first_of("charge", do(engage), do(lambda squad: march(squad, self.goal, abreast=True)))
            squad.run(squad.tree or Tree(charge, squad, headquarters.trace), 0)
        return [sent.command for sent in headquarters.orders.flush(self.config.strategic.attention)]

    def end(self, end: GameEnd) -> None:
        """The outcome has the score."""


def fight(
    engine: Engine, armies: tuple[Army, Army], seeds: range, config: Config | None, handicap: int = 0
) -> tuple[int, int]:
    """Credits destroyed and lost over these seeds; with no config, by attack-move. Towers' guards stay by them.

    Any four seeds in a row give us each end of the ground from each seat, so that neither favours a side. At a
    handicap, the enemy has that many per cent fewer of each type, which keeps the fight about even.
    """
    field = _ground(engine)
    ours, theirs = (
        [name for name, count in army.items() for _ in range(round(count * share))]
        for army, share in zip(armies, (1, 1 - handicap / PERCENT), strict=True)
    )
    dug_in = any(field.catalogue.fixed[field.catalogue.kind[name]] for name in theirs)
    kills = losses = 0
    for seed in seeds:
        end, seat = seed % 2, seed // 2 % 2
        start, goal = ENDS[end] + (seed % 5 - 2) * 1j, ENDS[1 - end] + (seed % 3 - 1) * 2j
        sides = [(start, ours), (goal, theirs)]
        actors = deployed(field, sides[::-1] if seat else sides)
        agents = {
            seat: Scored(config, goal) if config else AttackMoveAgent(cell_of(goal)),
            1 - seat: AttackMoveAgent(None if dug_in else cell_of(start)),
        }
        seats = tuple(replace(one, handicap=handicap * (index == seat)) for index, one in enumerate(SEATS))
        outcome = engine.play(MatchSpec(MAP, seed, seats, TICKS, Scenario(actors, 0, until_wiped_out=True)), agents)
        assert not outcome.error, outcome.error
        kills, losses = kills + outcome.seats[seat].kills_value, losses + outcome.seats[seat].losses_value
    return kills, losses


@cache
def _ground(engine: Engine) -> Battlefield:
    return survey(MatchSpec(MAP, 0, SEATS), engine)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("openra", type=Path)
    parser.add_argument("--seeds", type=int, default=8)
    parser.add_argument("--set", choices=("tuned", "fresh", "all"), default="all")
    parser.add_argument("--handicap", type=int, default=0, help="ours, in per cent")
    parser.add_argument("--config", type=Path, help="a folder of config files; else the defaults")
    options = parser.parse_args()
    sides = None, Config.load(options.config)
    seeds = range(101, 101 + options.seeds)
    with closing(OpenRA(options.openra)) as engine:
        for title, kinds in (("tuned", TUNED), ("fresh", FRESH)):
            if options.set not in (title, "all"):
                continue
            print(f"| Fight ({title}) | Attack-move | Scoring | Ratio |\n|---|---|---|---|")
            totals = [0, 0, 0, 0]
            for name, armies in kinds.items():
                row = [toll for config in sides for toll in fight(engine, armies, seeds, config, options.handicap)]
                totals = [total + figure for total, figure in zip(totals, row, strict=True)]
                print(_line(name, row), flush=True)
            print(_line("**All**", totals))


def _line(name: str, row: list[int]) -> str:
    plain, scored = row[0] / max(row[1], 1), row[2] / max(row[3], 1)
    return f"| {name} | {plain:.2f} | {scored:.2f} | {scored / plain:.1f} |"


if __name__ == "__main__":
    main()
