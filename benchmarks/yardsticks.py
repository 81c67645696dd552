"""Measures playing strength on real OpenRA, for the table in docs/results.md.

python -m benchmarks.yardsticks --openra DIR --out results.jsonl                  # every row
python -m benchmarks.yardsticks --openra DIR --out results.jsonl --rows stock     # one row
python -m benchmarks.yardsticks --openra DIR --out results.jsonl --rows release --release SOCKET

For the row `release`, first start the earlier release with `stavka serve --lockstep --socket SOCKET`.
You can stop at any time, and the same command resumes. The rows take turns, so a partial run samples each of them.
"""

import argparse
import math
import re
import statistics
from collections.abc import Iterator, Sequence
from itertools import count, cycle, islice, pairwise
from pathlib import Path
from typing import NamedTuple

from bridge.match import STOCK_BOTS
from groundwork.problems import InputError
from operational.doctrine.library import opponent_names, ready_names
from stavka import Match, MatchResult
from stavka.cli.output import result_line
from stavka.lab.ladder.results_file import ResultsFile
from stavka.lab.ladder.run import run_ladder
from stavka.lab.ladder.standings import Standing
from stavka.match.difficulty import LEVELS
from stavka.match.engines import Engines
from stavka.match.workers import Workers

TEST_MAPS = (
    *("Siberian-Pass", "code-19", "discovery", "forgotten-plains", "ensio-kaivo", "pitfight", "shadowfiend-II"),
    *("sunstroke", "trapped", "ysmir", "chernobyl", "climax-rev15", "collaboration", "mad-science"),
)
"""The maps for duels. The list is fixed, whatever the results on it. Choose settings on other maps."""
TEAM_MAPS = (
    *("crossfire", "doublestep", "maelstrom", "minor-pressure", "operation-goldmine", "outdoor-trails"),
    *("tournament-island", "x-lake", "vegetation"),
)
"""For four players or more, with no two spawn points within a walk of 30 cells."""
ISLANDS = (
    *(("bombardment-islands", (2, 6)), ("shuriken-island", (1, 4)), ("countercross", (1, 7))),
    *(("bombardment-islands", (4, 3)), ("shuriken-island", (5, 2))),
)
FOUND_BY_TICK, ESTIMATE_FROM_TICK = 4500, 6000
LEAD_FACTOR, LEAST_LEAD_CREDITS = 4, 4000
"""We lead once our army is this many times the enemy's, and worth at least this much."""


class Row(NamedTuple):
    size: int
    matches: Iterator[Match]
    """Endless. The first `size` are played."""


def rounds(base: Match, opponents: tuple[str, ...], maps: tuple[str, ...] = TEST_MAPS) -> Iterator[Match]:
    """The maps in turn, each match with the next seed. Each map meets every opponent before it meets one again."""
    for turn in count():
        lap, place = divmod(turn, len(maps))
        yield base.but(map=maps[place], opponent=opponents[(place + lap) % len(opponents)], seed=base.seed + turn)


def from_both_sides(base: Match, opponent: str, first_map: int = 0) -> Iterator[Match]:
    """Each start twice, with the players' spawn points swapped."""
    first = first_map % len(TEST_MAPS)
    for match in rounds(base, (opponent,), TEST_MAPS[first:] + TEST_MAPS[:first]):
        yield from (match.but(spawns=spawns) for spawns in ((1, 2), (2, 1)))


def overseas(base: Match) -> Iterator[Match]:
    for turn, ((name, spawns), rival) in enumerate(zip(cycle(ISLANDS), cycle(STOCK_BOTS))):
        yield base.but(map=name, spawns=spawns, opponent=rival, seed=base.seed + turn)


def rows_of(base: Match, release: Path | None) -> dict[str, Row]:
    slow = base.but(settings={"strategic": {"attention": {"orders_per_minute": 100}}})
    rows = {
        "stock": Row(48, rounds(base, STOCK_BOTS)),
        "handicap-50": Row(48, rounds(base.but(handicap=50), STOCK_BOTS)),
        "handicap-65": Row(48, rounds(base.but(handicap=65), STOCK_BOTS)),
        "islands": Row(20, overseas(base)),
        "two-bots": Row(20, rounds(base, ("normal+rush", "normal+turtle"), TEAM_MAPS)),
        "three-bots": Row(30, rounds(base, ("normal+rush+turtle",), TEAM_MAPS)),
        "100-orders": Row(24, rounds(slow, STOCK_BOTS)),
    }
    if release:
        rows["release"] = Row(40, from_both_sides(base, f"socket:{release}"))
    for turn, name in enumerate([*ready_names(), *opponent_names()]):
        allied = base.but(opponent_faction="england") if name == "commando" else base
        rows[f"doctrine:{name}"] = Row(12, from_both_sides(allied, f"doctrine:{name}", turn))
    for turn, (weaker, stronger) in enumerate(pairwise(LEVELS)):
        player = base.but(difficulty=stronger)
        rows[f"level:{stronger}"] = Row(12, from_both_sides(player, f"level:{weaker}", 3 * turn))
    return rows


def chosen_rows(rows: dict[str, Row], names: Sequence[str]) -> dict[str, Row]:
    """The rows with these names, or all of them. `doctrine`, `level` and `handicap` each stand for their group."""
    groups = {row: re.split("[:-]", row)[0] for row in rows}
    for name in names:
        if name not in rows and name not in groups.values():
            hint = "It needs --release SOCKET." if name == "release" else f"Choose from: {', '.join(rows)}."
            raise InputError(f"There is no row {name!r}. {hint}")
    return {name: row for name, row in rows.items() if not names or name in names or groups[name] in names}


def table(results: dict[str, list[MatchResult]], max_ticks: int) -> str:
    """As Markdown."""
    columns = ("Row", "Wins", "Tick limit", "Losses", "Timeouts", "Interval", "Median win, ticks", "Exchange")
    lines = [(*columns, "Errors and faults")]
    for name, played in results.items():
        wins, _, interval, losses, timeouts, _, median, exchange = Standing.of(played).cells
        faults = sum(bool(one.error) + one.faults for one in played)
        lines.append((name, wins, f"{max_ticks:,}", losses, timeouts, interval, median, exchange, str(faults)))
    return _markdown(lines)


def _markdown(lines: Sequence[Sequence[str]]) -> str:
    heading, *rows = lines
    return "\n".join(f"| {' | '.join(line)} |" for line in (heading, ["---"] * len(heading), *rows))


def _ticks_from_lead_to_win(result: MatchResult) -> float | None:
    """None if we never led, and infinite if we led but did not win."""
    for moment in result.timeline:
        if moment.ours.army >= max(LEAD_FACTOR * moment.theirs.army, LEAST_LEAD_CREDITS):
            return result.ticks - moment.tick if result.result == "win" else math.inf
    return None


def conduct_table(results: dict[str, list[MatchResult]]) -> str:
    """How well it scouted, estimated and finished, as Markdown. The last three columns are medians."""
    lines = [
        ("Row", f"Base found by tick {FOUND_BY_TICK:,}", "Estimate's error", "Lead to win, ticks", "Share of time")
    ]
    for name, played in results.items():
        found = sum((one.base_found_tick or math.inf) <= FOUND_BY_TICK for one in played)
        moments = (moment for one in played for moment in one.timeline if moment.tick >= ESTIMATE_FROM_TICK)
        errors = [abs(moment.estimate / moment.theirs.army - 1) for moment in moments if moment.theirs.army]
        finishes = [ticks for one in played if (ticks := _ticks_from_lead_to_win(one)) is not None]
        shares = [one.commander_seconds / (one.commander_seconds + one.engine_seconds) for one in played if one.ticks]
        medians = (
            format(statistics.median(values), form) if values else "-"
            for values, form in ((errors, ".0%"), (finishes, ",.0f"), (shares, ".0%"))
        )
        lines.append((name, f"{found} of {len(played)}", *medians))
    return _markdown(lines)


def play(base: Match, rows: dict[str, Row], share: float, jobs: int, out: Path) -> dict[str, list[MatchResult]]:
    with Engines() as engines:
        turns = [
            (turn / size, name, match.settled(engines.of(base)))
            for name, (size, matches) in rows.items()
            for turn, match in enumerate(islice(matches, max(1, round(size * share))))
        ]
    turns.sort(key=lambda turn: turn[0])
    results: dict[str, list[MatchResult]] = {name: [] for name in rows}
    with Workers(jobs) as workers:
        for index, result in run_ladder([match for *_, match in turns], workers, ResultsFile(out)):
            name = turns[index][1]
            results[name].append(result)
            print(f"{name}: {result_line(result)}", flush=True)
    return results


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--openra", type=Path, required=True, help="the folder of a built or installed OpenRA")
    parser.add_argument("--out", type=Path, required=True, help="the results file; use a new one for new code")
    parser.add_argument("--release", type=Path, help="the socket on which an earlier Stavka listens")
    parser.add_argument("--rows", nargs="+", default=[], help="the rows to play; by default all")
    parser.add_argument("--share", type=float, default=1, help="the part of each row to play, such as 0.25")
    parser.add_argument("--first-seed", type=int, default=5001)
    parser.add_argument("--max-ticks", type=int, default=Match().max_ticks, help="the tick limit of each match")
    parser.add_argument("--jobs", type=int, default=2, help="how many matches to play at a time")
    given = parser.parse_args()

    base = Match(openra=given.openra, seed=given.first_seed, max_ticks=given.max_ticks)
    try:
        rows = chosen_rows(rows_of(base, given.release), given.rows)
        results = play(base, rows, given.share, given.jobs, given.out)
        print(table(results, given.max_ticks), conduct_table(results), sep="\n\n")
    except InputError as error:
        parser.error(str(error))


if __name__ == "__main__":
    main()
