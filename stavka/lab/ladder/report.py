"""A ladder's results as one HTML page, with no scripts and nothing to fetch."""

import math
import os
import shlex
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from groundwork.files import check_writable
from groundwork.problems import InputError
from stavka.lab.ladder.comparison import GAIN_COLUMNS, SCORE_COLUMNS, StaffComparison
from stavka.lab.ladder.standings import COLUMNS, PairedDifference, Standing, standings
from stavka.match.results import MatchResult

_MARK = b'<meta name="generator" content="stavka ladder">'


@dataclass(frozen=True)
class Dot:
    """A match on the plot of trade against length. Both run from 0 to 1."""

    x: float
    y: float
    match: MatchResult


def claim(path: Path) -> None:
    """Before any match is played: a report replaces only an earlier report."""
    check_writable(path)
    if path.is_file():
        with path.open("rb") as file:
            if (head := file.read(400)) and _MARK not in head:
                raise InputError(f"{path} exists and is not a ladder's report. Choose another name.")


def view_command(recording: Path) -> str:
    words = ["stavka", "view", str(recording)]
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)


def html_report(
    results: Sequence[MatchResult],
    comparison: PairedDifference | None = None,
    kept: Sequence[tuple[MatchResult, Path]] = (),
    staffs: StaffComparison | None = None,
) -> str:
    """`kept` are the matches that have a recording."""
    longest = 4000 * (1 + max(result.ticks for result in results) // 4000)
    gains = [gain.margin for one in (staffs.showings if staffs else ()) for gain in one.gains.values()]
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent), autoescape=True, undefined=StrictUndefined
    )
    return environment.get_template("report.html").render(
        engines=" and ".join(sorted({"OpenRA" if one.engine == "openra" else "the arena" for one in results})),
        columns=COLUMNS,
        overall=Standing.of(results),
        groups={by: standings(results, by) for by in ("opponent", "map")},
        comparison=comparison,
        staffs=staffs,
        several=any(result.staff for result in results),
        showing_columns=SCORE_COLUMNS,
        gain_columns=GAIN_COLUMNS,
        gains=[*zip(staffs.gain_rows, gains, strict=True)] if staffs else [],
        reach=max([1, *(math.ceil(abs(end)) for gain in gains for end in vars(gain).values() if math.isfinite(end))]),
        longest=longest,
        dots=[Dot(result.ticks / longest, (result.trade + 1) / 2, result) for result in results],
        setbacks=[result for result in results if result.result != "win"],
        kept=[(result, path.name, view_command(path)) for result, path in kept],
    )
