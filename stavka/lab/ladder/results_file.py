"""A JSON Lines file of match results, each written as it arrives."""

import logging
from collections.abc import Sequence
from pathlib import Path

from groundwork.files import WriteError
from groundwork.problems import InputError
from stavka.lab.ladder.entrants import OFFLINE
from stavka.match.options import Match
from stavka.match.results import MatchResult
from stavka.util.jsonl import append_line, read_lines, rescue_lines

log = logging.getLogger(__name__)


class StoredResult(MatchResult):
    setup: str = ""
    """The fingerprint of the match that was asked for."""


def read(path: Path) -> list[StoredResult]:
    return read_lines(path, StoredResult, "the result of a match")


def read_baseline(path: Path) -> list[MatchResult]:
    """The results to compare another ladder with. Of a file with several staffs, these are the offline staff's."""
    if not (results := [result for result in read(path) if result.staff in ("", OFFLINE)]):
        raise InputError(f"{path} has no results to compare with.")
    return list(results)


class ResultsFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.played = {one.setup: one for one in (read(path) if path.is_file() else ()) if one.result != "error"}
        """By fingerprint. A match that ended in an error is played again."""
        self.fault: WriteError | None = None
        """Why a result could not be added."""
        self._unwritten: list[StoredResult] = []

    def has_all(self, matches: Sequence[Match], handicap: int | None) -> bool:
        """Whether every match has been played at this handicap, or without one, at any single handicap."""
        handicaps = {result.handicap for result in self.played.values()} if handicap is None else {handicap}
        return any(all(one.but(handicap=each).fingerprint() in self.played for one in matches) for each in handicaps)

    def add(self, setup: str, result: MatchResult) -> None:
        entry = StoredResult(**dict(result), setup=setup)
        try:
            append_line(self.path, entry)
        except WriteError as error:
            self.fault = error
            self._unwritten.append(entry)
        if result.result != "error":
            self.played[setup] = entry

    def rescue(self) -> None:
        """Save the results that could not be written to another file, and log where that is."""
        unwritten, self._unwritten = self._unwritten, []
        if unwritten:
            log.warning("%s lacks %d of the results. %s", self.path, len(unwritten), rescue_lines(self.path, unwritten))
