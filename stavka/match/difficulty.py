"""Difficulty levels, and the adaptive level that follows a person's results."""

import logging
import math
from functools import cache
from pathlib import Path
from typing import Any, Literal

from platformdirs import user_data_path
from pydantic import BaseModel, Field

from bridge.match import DIFFICULTIES
from bridge.messages import Result
from groundwork.bundled import bundled
from groundwork.files import WriteError, check_writable
from groundwork.problems import choose
from stavka.config.model import Config
from stavka.config.text import nested, settings_of
from stavka.util.jsonl import append_line, read_lines, rescue_lines

FULL_STRENGTH, ADAPTIVE = DIFFICULTIES[-2:]
LEVELS = {name: level for level, name in enumerate(DIFFICULTIES[:-1], 1)}
"""Level 0 is weaker still, and only `adaptive` goes there."""
_TOP_LEVEL = LEVELS[FULL_STRENGTH]
_DECIMALS = 6  # Unrounded, a blend of two equal bounds can fall just outside them.

log = logging.getLogger(__name__)


@cache
def _table() -> dict[str, Any]:
    return bundled("difficulty")


def difficulty_named(name: str) -> str:
    return choose("difficulty", name, DIFFICULTIES)


def level_of(name: str) -> float:
    return LEVELS[difficulty_named(name)]


def handicapped(config: Config, level: float) -> Config:
    """The config within the limits of a level. Between two levels, numbers are blended in proportion."""
    if level >= _TOP_LEVEL:
        return config
    lower, part = int(level), level % 1
    changes = {}
    for setting in settings_of(config.strategic):
        if steps := _table()["strategic"].get(setting.name):
            weaker, stronger = [*steps, setting.value][lower : lower + 2]
            if isinstance(weaker, bool):
                changes[setting.name] = (stronger if part >= 0.5 else weaker) and setting.value
            else:
                blend = (1 + weaker) ** (1 - part) * (1 + stronger) ** part - 1
                # A user's own stricter limit stays.
                blend = (max if steps[0] > steps[-1] else min)(blend, setting.value)
                changes[setting.name] = round(blend, None if setting.whole else _DECIMALS)
    return config.changed({"strategic": nested(changes)}, "the difficulty")


class AdaptiveResult(BaseModel):
    version: Literal[1] = 1
    opponent: str
    level: float = Field(ge=0, le=_TOP_LEVEL)
    result: Result


class AdaptiveHistory:
    """A file with a line for each `adaptive` match. It only sets the level at which a match starts."""

    def __init__(self, path: Path | None = None, *, insist: bool = True) -> None:
        """Raises `WriteError` if the file cannot be written. Without `insist`, it only logs a warning."""
        self.path = path or user_data_path("stavka") / "adaptive.jsonl"
        try:
            check_writable(self.path)
        except WriteError as error:
            if insist:
                raise
            log.warning("%s This match will not change the adaptive level.", error)
        self._read()

    def _read(self) -> list[AdaptiveResult]:
        return read_lines(self.path, AdaptiveResult, "a past adaptive match") if self.path.is_file() else []

    def level_against(self, opponent: str) -> float:
        """A step down after a win and up after a loss. Steps shrink each time the direction turns."""
        rules = _table()["adaptive"]
        level, turns, last = rules["first_level"], 0, 0
        for past in self._read():
            if past.opponent == opponent:
                direction = -1 if past.result == "win" else 1
                turns, last = turns + (direction == -last), direction
                step = max(rules["least_step"], rules["first_step"] / math.sqrt(1 + turns))
                level = min(_TOP_LEVEL, max(0, past.level + direction * step))
        return round(float(level), 3)

    def add(self, opponent: str, level: float, result: Result) -> None:
        """Record a match. Errors are skipped. If the file cannot be written, the line is saved elsewhere."""
        if result != "error":
            past = AdaptiveResult(opponent=opponent, level=level, result=result)
            try:
                append_line(self.path, past)
            except WriteError as error:
                log.warning("%s %s", error, rescue_lines(self.path, [past]))
