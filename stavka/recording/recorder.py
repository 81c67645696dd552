"""Writes a recording as the match goes."""

import logging
import time
from collections.abc import Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import BinaryIO

from bridge.commands import Command
from bridge.messages import GameState
from groundwork.problems import InputError
from operational.records import DoctrineChange
from stavka.match.results import MatchResult
from stavka.player import Player
from stavka.recording.capture import RecordBuilder, header_of
from stavka.recording.container import START

_MOST_FRAMES = 50

log = logging.getLogger(__name__)


class Recorder:
    """Records one match, writing at least every `seconds`. If a write fails, the match continues."""

    def __init__(self, path: Path | str, seconds: float = 2.0) -> None:
        self.path = Path(path)
        self._seconds = seconds
        self._file: BinaryIO | None = None
        self._written = 0.0
        try:  # Report a bad path before the game starts, but create no file until it does.
            self.path.touch(exist_ok=False)
            self.path.unlink()
        except FileExistsError:
            raise InputError(f"{self.path} exists. Choose another name for the recording.") from None
        except OSError as error:
            raise InputError(f"Cannot record to {self.path}: {error.strerror}.") from None

    def begin(self, player: Player) -> None:
        self._builder = RecordBuilder(player)
        try:
            self._file = self._create()
        except OSError as error:
            self._give_up(error)
        self._write(START + header_of(player) + self._builder.drain())

    def observe(
        self, player: Player, state: GameState, commands: Sequence[Command], change: DoctrineChange | None
    ) -> None:
        if self._file:
            self._builder.add(state, commands)
            if len(self._builder) >= _MOST_FRAMES or time.monotonic() - self._written >= self._seconds:
                self.flush()

    def finish(self, player: Player, result: MatchResult) -> None:
        if self._file:
            self._builder.end(result.model_dump(mode="json"))
            self.flush()
        self.close()

    def flush(self) -> None:
        if self._file:
            self._write(self._builder.drain())

    def close(self) -> None:
        file, self._file = self._file, None
        if file:
            with suppress(OSError):
                file.close()

    def _create(self) -> BinaryIO:
        """Create the file. If another match has taken the name meanwhile, use the next free one."""
        wanted, numbers = self.path, count(2)
        while True:
            try:
                return self.path.open("xb")
            except FileExistsError:
                self.path = wanted.with_stem(f"{wanted.stem}-{next(numbers)}")
                log.warning("%s exists now, so the recording goes to %s.", wanted, self.path)

    def _write(self, records: bytes) -> None:
        self._written = time.monotonic()
        try:
            if self._file:
                self._file.write(records)
                self._file.flush()
        except OSError as error:
            self._give_up(error)

    def _give_up(self, error: OSError) -> None:
        log.warning("The recording %s stops here, and the match goes on: %s.", self.path, error.strerror)
        self.close()
