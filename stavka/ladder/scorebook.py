"""A file of results, one a line, written as they come."""

from pathlib import Path

from stavka.lines import append_line, read_lines
from stavka.results import MatchResult


class KeptResult(MatchResult):
    setup: str = ""
    """The fingerprint of the match that was asked for."""


def read(path: Path) -> list[KeptResult]:
    return read_lines(path, KeptResult, "the result of a match")


class Scorebook:
    def __init__(self, path: Path) -> None:
        self.path = path
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch()
        self.played = {entry.setup: entry for entry in read(path) if entry.result != "error"}
        """By fingerprint. A match that ended in an error is played again."""

    def add(self, setup: str, result: MatchResult) -> None:
        entry = KeptResult(**dict(result), setup=setup)
        append_line(self.path, entry)
        if result.result != "error":
            self.played[setup] = entry
