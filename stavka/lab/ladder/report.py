"""A ladder's results as one HTML page, with no scripts and nothing to fetch."""

import os
import shlex
import subprocess
from collections.abc import Sequence
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from groundwork.files import check_writable
from groundwork.problems import InputError
from stavka.lab.ladder.charts import charts
from stavka.lab.ladder.summary import Summary
from stavka.match.results import MatchResult

_GENERATOR_TAG = b'<meta name="generator" content="stavka ladder">'
_AXIS_STEP_TICKS = 4000


def check_report_path(path: Path) -> None:
    """Raise `InputError` unless the path can be written, and is either new or an earlier report."""
    check_writable(path)
    if path.is_file():
        with path.open("rb") as file:
            if (head := file.read(400)) and _GENERATOR_TAG not in head:
                raise InputError(f"{path} exists and is not a ladder's report. Choose another name.")


def view_command(recording: Path) -> str:
    words = ["stavka", "view", str(recording)]
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)


def html_report(summary: Summary, recordings: Sequence[tuple[MatchResult, Path]] = ()) -> str:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent), autoescape=True, undefined=StrictUndefined
    )
    return environment.get_template("report.html").render(
        summary=summary,
        charts=charts,
        longest=_AXIS_STEP_TICKS * (1 + max(result.ticks for result in summary.results) // _AXIS_STEP_TICKS),
        kept=[(result, path.name, view_command(path)) for result, path in recordings],
    )
