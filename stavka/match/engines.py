"""Starts each game engine once, and reuses it between matches."""

from pathlib import Path
from typing import Self

from bridge.arena import Arena
from bridge.match import Engine
from bridge.openra.host import OpenRA
from stavka.match.options import Match


def openra_folder(given: Path | None) -> Path | None:
    """The folder that `--openra` names, or None for `auto`, which means the installed game."""
    return None if given == Path("auto") else given


class Engines:
    def __init__(self) -> None:
        self._open: dict[tuple[Path | None, Path | None], Engine] = {}

    def of(self, match: Match) -> Engine:
        if (key := (match.openra, match.art)) not in self._open:
            self._open[key] = OpenRA(openra_folder(match.openra), art=match.art or True) if match.openra else Arena()
        return self._open[key]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        while self._open:
            self._open.popitem()[1].close()
