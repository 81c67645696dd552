"""The games that matches are played on, each started once."""

from pathlib import Path
from typing import Self

from bridge.arena import Arena
from bridge.match import Engine
from bridge.openra.host import OpenRA
from stavka.match import Match


def openra_folder(given: Path | None) -> Path | None:
    """None stands for the one that is installed."""
    return None if given == Path("auto") else given


class Engines:
    def __init__(self) -> None:
        self._open: dict[Path | None, Engine] = {}

    def of(self, match: Match) -> Engine:
        if match.openra not in self._open:
            self._open[match.openra] = OpenRA(openra_folder(match.openra)) if match.openra else Arena()
        return self._open[match.openra]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        while self._open:
            self._open.popitem()[1].close()
