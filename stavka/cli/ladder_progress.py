"""Runs the stages of `stavka ladder`, with a progress bar and a line for each result."""

from collections.abc import Sequence
from typing import Self

from groundwork.wording import with_count
from stavka.cli.output import progress, say, show_result
from stavka.lab.ladder.entrants import Entrant
from stavka.lab.ladder.handicap import TRIAL_STAFF, find_handicap, trial_matches
from stavka.lab.ladder.reading_score import ReadingScorer
from stavka.lab.ladder.results_file import ResultsFile
from stavka.lab.ladder.run import Recordings, run_ladder
from stavka.lab.obedience.results import Totals
from stavka.match.options import Match
from stavka.match.results import MatchResult
from stavka.match.workers import Workers


class LadderProgress:
    def __init__(self, workers: Workers, results_file: ResultsFile | None, as_json: bool) -> None:
        self._workers, self._file, self._as_json = workers, results_file, as_json
        self._bar = progress()

    def __enter__(self) -> Self:
        self._bar.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._bar.stop()

    def find_handicap(self, matches: Sequence[Match]) -> int:
        say("Looking for a handicap at which the offline staff wins some and loses some. --handicap N skips this.")
        task = self._bar.add_task("handicap", total=None)

        def play(trials: Sequence[Match]) -> list[MatchResult]:
            entrants = [Entrant(match, TRIAL_STAFF) for match in trials]
            played = run_ladder(trials, self._workers, self._file, entrants=entrants)
            results = [result for _, result in self._bar.track(played, len(trials), task_id=task)]
            say(f"At {trials[0].handicap}% it won {sum(one.result == 'win' for one in results)} of {len(results)}.")
            return results

        handicap = find_handicap(trial_matches(matches), play)
        self._bar.remove_task(task)
        return handicap

    def play(
        self, matches: Sequence[Match], entrants: Sequence[Entrant], recordings: Recordings | None
    ) -> list[MatchResult]:
        """Return the results in the order of the matches."""
        if self._file and (known := sum(match.fingerprint() in self._file.played for match in matches)):
            say(f"{known} of the {len(matches)} matches are already in {self._file.path}.")
        task, results, won = self._bar.add_task("matches", total=len(matches)), {}, 0
        for index, result in run_ladder(matches, self._workers, self._file, recordings, entrants):
            results[index] = result
            show_result(result, self._as_json)
            won += result.result == "win"
            self._bar.update(task, advance=1, description=f"{won} won")
        return [results[index] for index in range(len(matches))]

    def score_reading(self, scorer: ReadingScorer, entrants: Sequence[Entrant]) -> dict[str, Totals]:
        """By staff, how well it read the test orders. A frozen doctrine takes no orders, so it is left out."""
        totals = {}
        for entrant in entrants:
            if scorer.cases and not entrant.template.doctrine:
                say(f"Testing how {entrant.staff} reads {with_count(len(scorer.cases), 'orders')}.")
                read = self._bar.track(scorer.score(entrant), len(scorer.cases), description="obedience")
                totals[entrant.staff] = Totals.of(list(read))
        return totals
