"""`stavka ladder --staffs`."""

import json
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from rich.progress import Progress

from groundwork.files import write_or_rescue
from stavka.cli.output import printable, progress, say, show_result, show_table
from stavka.lab.ladder.calibrate import PILOT, calibrate_handicap, calibration_matches
from stavka.lab.ladder.comparison import GAIN_COLUMNS, SCORE_COLUMNS, StaffComparison
from stavka.lab.ladder.contenders import Contender
from stavka.lab.ladder.reading_score import ReadingScorer
from stavka.lab.ladder.report import html_report, view_command
from stavka.lab.ladder.results_file import ResultsFile
from stavka.lab.ladder.run import Recordings, run_ladder
from stavka.lab.obedience.results import CaseResult
from stavka.match.options import Match
from stavka.match.results import MatchResult
from stavka.match.workers import Workers

_STRENGTH_COLUMNS = 3


@dataclass(frozen=True)
class StaffLadder:
    contenders: Sequence[Contender]
    grids: Sequence[Sequence[Match]]
    """Each contender's matches: the same starts, in the same order."""
    reading_scorer: ReadingScorer
    results_file: ResultsFile | None
    recordings: Recordings | None
    as_json: bool

    def check(self, handicap: int | None) -> None:
        """Before play: that each staff works. A finished run is shown again without its models' servers."""
        self.reading_scorer.check(self.contenders)
        played = self.results_file.played if self.results_file else {}
        handicaps = {result.handicap for result in played.values()} if handicap is None else {handicap}
        for contender, grid in zip(self.contenders, self.grids, strict=True):
            done = any(all(one.but(handicap=each).fingerprint() in played for one in grid) for each in handicaps)
            if not done or self.reading_scorer.awaits(contender):
                contender.template.new_staff().check()

    def hold(self, workers: Workers, handicap: int | None, report: Path | None) -> bool:
        """Whether any match ended in an error. With no `handicap`, one is found first."""
        with progress() as bar:
            handicap = self._find_handicap(workers, bar) if handicap is None else handicap
            # Start by start, so that a run that is broken off has played pairs.
            matches = [match.but(handicap=handicap) for start in zip(*self.grids, strict=True) for match in start]
            results = self._play(matches, workers, bar)
            findings = {contender.name: self._hear(contender, bar) for contender in self.contenders}
        count = len(self.contenders)
        comparison = StaffComparison.of(
            {one.name: results[n::count] for n, one in enumerate(self.contenders)}, findings
        )
        if comparison:
            self._show(comparison)
        else:
            say("No start was played by every staff without an error, so there is nothing to compare.")
        kept = self.recordings.of(matches, results) if self.recordings else []
        if kept:
            say(f"Recordings kept: {len(kept)}. To open the first: {view_command(kept[0][1])}")
        if report:
            write_or_rescue(report, html_report(results, kept=kept, staffs=comparison))
            say(f"Wrote {report}.")
        return any(result.result == "error" for result in results)

    def _find_handicap(self, workers: Workers, bar: Progress) -> int:
        say("Looking for a handicap at which the offline staff wins some and loses some. --handicap N skips this.")
        task = bar.add_task("handicap", total=None)

        def play(matches: Sequence[Match]) -> list[MatchResult]:
            played = run_ladder(matches, workers, self.results_file, staffs=[PILOT] * len(matches))
            results = [result for _, result in bar.track(played, len(matches), task_id=task)]
            say(f"At {matches[0].handicap}% it won {sum(one.result == 'win' for one in results)} of {len(results)}.")
            return results

        handicap = calibrate_handicap(calibration_matches(self.grids[0]), play)
        bar.remove_task(task)
        return handicap

    def _play(self, matches: Sequence[Match], workers: Workers, bar: Progress) -> list[MatchResult]:
        if self.results_file and (known := sum(match.fingerprint() in self.results_file.played for match in matches)):
            say(f"{known} of the {len(matches)} matches are already in {self.results_file.path}.")
        names = [contender.name for contender in self.contenders] * len(self.grids[0])
        task, results = bar.add_task("matches", total=len(matches)), {}
        for index, result in run_ladder(matches, workers, self.results_file, self.recordings, names):
            results[index] = result
            show_result(result, self.as_json)
            bar.advance(task)
        return [results[index] for index in range(len(matches))]

    def _hear(self, contender: Contender, bar: Progress) -> list[CaseResult]:
        if contender.frozen or not self.reading_scorer.cases:
            return []
        say(f"Trying the obedience of {contender.name} on {len(self.reading_scorer.cases)} cases.")
        return list(
            bar.track(self.reading_scorer.hear(contender), len(self.reading_scorer.cases), description="obedience")
        )

    def _show(self, comparison: StaffComparison) -> None:
        if self.as_json:
            print(json.dumps({"comparison": comparison.as_json()}), flush=True)
        for part in (slice(_STRENGTH_COLUMNS), slice(_STRENGTH_COLUMNS, None)):  # Two tables fit a narrow terminal.
            rows = [(one.staff, *one.cells[part]) for one in comparison.showings]
            show_table(("Staff", *SCORE_COLUMNS[part]), rows, stderr=self.as_json)
        for yardstick in dict.fromkeys(row[1] for row in comparison.gain_rows):
            rows = [(staff, *cells) for staff, other, *cells in comparison.gain_rows if other == yardstick]
            show_table((f"{GAIN_COLUMNS[0]} {yardstick}", *GAIN_COLUMNS[1:]), rows, stderr=self.as_json)
        notes = printable("\n".join(("", comparison.heading, *comparison.cautions)))
        print(notes, file=sys.stderr if self.as_json else sys.stdout)
