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
from stavka.lab.ladder.results_file import ResultsFile
from stavka.match.options import Match
from stavka.match.results import MatchResult
from stavka.match.workers import Workers

MOST_MATCHES = 100_000


def combinations(
    template: Match,
    engine: Engine,
    maps: Sequence[str | None],
    opponents: Sequence[str],
    seeds: Sequence[int],
    times: int = 1,
) -> list[Match]:
    """Every combination once, checked and ready for workers. Seeds change slowest, so a part is a fair sample.

    `times` is how many such lists the run has.
    """
    if (total := times * len(maps) * len(opponents) * len(seeds)) > MOST_MATCHES:
        raise InputError(f"That makes {total:,} matches, and the most in one run is {MOST_MATCHES:,}.")
    settings = [template.but(map=name, opponent=rival).settled(engine) for name, rival in product(maps, opponents)]
    distinct = {(match.map, match.map_digest, match.opponent): match for match in settings}.values()
    return [match.but(seed=seed) for seed in dict.fromkeys(seeds) for match in distinct]


@dataclass(frozen=True)
class Recordings:
    folder: Path
    keep_wins: bool

    def path_for(self, match: Match) -> Path:
        """A name that no file has yet."""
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
    staffs: Sequence[str] = (),
) -> Iterator[tuple[int, MatchResult]]:
    """Each match's place in `matches` and its result: first those in the results file, then the rest as they end.

    If the results file cannot be written, no more are begun, and a `WriteError` follows those under way.
    `staffs`, one for each match, go into the results.
    """

    def named(index: int, result: MatchResult) -> MatchResult:
        return result.model_copy(update={"staff": staffs[index] if staffs else ""})

    setups = [match.fingerprint() for match in matches]
    played = results_file.played if results_file else {}
    left = [index for index, setup in enumerate(setups) if setup not in played]
    if results_file and left:
        check_writable(results_file.path)
    yield from ((index, named(index, played[setup])) for index, setup in enumerate(setups) if setup in played)
    asked = [matches[i].but(record=recordings.path_for(matches[i])) if recordings else matches[i] for i in left]
    try:
        for place, result in workers.play(takewhile(lambda _: not (results_file and results_file.fault), asked)):
            result = named(left[place], result)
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
