"""A file of match results, one a line, written as they arrive."""

import logging
from pathlib import Path

from groundwork.files import WriteError
from stavka.match.results import MatchResult
from stavka.util.jsonl import append_line, read_lines, rescue_lines

log = logging.getLogger(__name__)


class StoredResult(MatchResult):
    setup: str = ""
    """The fingerprint of the match that was asked for."""


def read(path: Path) -> list[StoredResult]:
    return read_lines(path, StoredResult, "the result of a match")


class ResultsFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.played = {one.setup: one for one in (read(path) if path.is_file() else ()) if one.result != "error"}
        """By fingerprint. A match that ended in an error is played again."""
        self.fault: WriteError | None = None
        """Why a result could not be added."""
        self._unwritten: list[StoredResult] = []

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
        """Keep elsewhere the results that the file would not take, and say where."""
        unwritten, self._unwritten = self._unwritten, []
        if unwritten:
            log.warning("%s lacks %d of the results. %s", self.path, len(unwritten), rescue_lines(self.path, unwritten))
