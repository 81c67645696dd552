"""Plays a list of matches, skipping those that an earlier run has played."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import count, product, takewhile
from pathlib import Path

from bridge.match import Engine
from groundwork.files import WriteError, check_writable, writing
from groundwork.problems import InputError
from stavka.lab.ladder.entrants import Entrant
from stavka.lab.ladder.results_file import ResultsFile
from stavka.match.options import Match
from stavka.match.results import MatchResult
from stavka.match.workers import Workers

MAX_MATCHES = 100_000


def combinations(
    template: Match,
    engine: Engine,
    maps: Sequence[str | None],
    opponents: Sequence[str],
    seeds: Sequence[int],
    times: int = 1,
) -> list[Match]:
    """One checked match for each combination. Seeds change slowest, so a partial run is still a fair sample.

    `times` is the number of entrants that will each play such a list. It counts toward the limit on a run's size.
    """
    if (total := times * len(maps) * len(opponents) * len(seeds)) > MAX_MATCHES:
        raise InputError(f"That makes {total:,} matches, and one run can play at most {MAX_MATCHES:,}.")
    settings = [template.but(map=name, opponent=rival).settled(engine) for name, rival in product(maps, opponents)]
    distinct = {(match.map, match.map_digest, match.opponent): match for match in settings}.values()
    return [match.but(seed=seed) for seed in dict.fromkeys(seeds) for match in distinct]


@dataclass(frozen=True)
class Recordings:
    folder: Path
    keep_wins: bool

    def path_for(self, match: Match) -> Path:
        """An unused file name for this match's recording."""
        with writing(self.folder):
            self.folder.mkdir(parents=True, exist_ok=True)
        return next(path for path in self._paths(match) if not path.exists())

    def of(self, matches: Sequence[Match], results: Sequence[MatchResult]) -> list[tuple[MatchResult, Path]]:
        """The latest recording of each match that has one, which an earlier run may have played."""
        return [
            (result, found[-1])
            for match, result in zip(matches, results, strict=True)
            if (self.keep_wins or result.result != "win") and (found := [*takewhile(Path.exists, self._paths(match))])
        ]

    def _paths(self, match: Match) -> Iterator[Path]:
        stem = re.sub(r"[^\w+-]+", "-", f"{match.map}-{match.opponent[:60]}-{match.seed}-{match.fingerprint()[:6]}")
        return (self.folder.resolve() / f"{stem}{f'-{attempt}' if attempt else ''}.stavka" for attempt in count())


def run_ladder(
    matches: Sequence[Match],
    workers: Workers,
    results_file: ResultsFile | None = None,
    recordings: Recordings | None = None,
    entrants: Sequence[Entrant] = (),
) -> Iterator[tuple[int, MatchResult]]:
    """Yield each match's index and result: first those already in the results file, then the rest as they end.

    `entrants` has one for each match, whose result is then marked as that entrant's. A baseline is not recorded.
    If the results file cannot be written, the running matches are finished, and then `WriteError` is raised.
    """

    def labelled(index: int, result: MatchResult) -> MatchResult:
        return (entrants[index] if entrants else Entrant(matches[index])).label(result)

    def with_recording(index: int) -> Match:
        if not recordings or (entrants and entrants[index].baseline):
            return matches[index]
        return matches[index].but(record=recordings.path_for(matches[index]))

    setups = [match.fingerprint() for match in matches]
    played = results_file.played if results_file else {}
    left = [index for index, setup in enumerate(setups) if setup not in played]
    if results_file and left:
        check_writable(results_file.path)
    yield from ((index, labelled(index, played[setup])) for index, setup in enumerate(setups) if setup in played)
    asked = [with_recording(index) for index in left]
    try:
        for place, result in workers.play(takewhile(lambda _: not (results_file and results_file.fault), asked)):
            result = labelled(left[place], result)
            if results_file:
                results_file.add(setups[left[place]], result)
            if recordings and not recordings.keep_wins and result.result == "win" and (file := asked[place].record):
                with suppress(OSError):
                    file.unlink()
            yield left[place], result
    finally:
        if results_file:
            results_file.rescue()
    if results_file and results_file.fault:
        raise WriteError(f"{results_file.fault} Add the lines that it lacks, and the same command resumes.")
