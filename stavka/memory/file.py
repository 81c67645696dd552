"""The memory file: one entry a line, with a lock for writers. A crash loses at most the last line."""

import logging
import os
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from hashlib import sha256
from pathlib import Path
from typing import Self

from filelock import FileLock, Timeout
from platformdirs import user_data_path
from pydantic import ValidationError

from groundwork.files import WriteError, check_writable, rescue, write_file, writing
from groundwork.problems import InputError
from operational.memory.entries import MemoryEntry
from stavka.util.jsonl import append_line, read_lines

MAX_BYTES = 20_000_000
_LOCK_SECONDS = 10
_ID_LETTERS = 8

log = logging.getLogger(__name__)


def id_of(entry: MemoryEntry) -> str:
    """A hash of the entry, so it does not change when others are added or deleted."""
    return sha256(entry.model_dump_json(exclude_defaults=True).encode()).hexdigest()[:_ID_LETTERS]


class MemoryFile:
    """A memory file. Without a path, it is the default one in the user's data folder."""

    def __init__(self, path: Path | str | None = None) -> None:
        self.path = Path(path).expanduser() if path else user_data_path("stavka") / "memory.jsonl"
        self._lock = Path(f"{os.path.realpath(self.path)}.lock")

    def checked(self) -> Self:
        """Raises `InputError` unless it can be read and added to. Nothing is made or changed."""
        self.entries()
        for path in (self.path, self._lock):
            check_writable(path)
        return self

    def entries(self) -> dict[str, MemoryEntry]:
        """By id, oldest first."""
        try:
            if not self.path.exists():
                return {}
            if not self.path.is_file():
                raise InputError(f"{self.path} is not a file, so it cannot be a memory.")
            if self.path.stat().st_size > MAX_BYTES:
                raise InputError(f"{self.path} is over {MAX_BYTES // 10**6} MB. Delete its oldest lines, the first.")
            return {id_of(entry): entry for entry in read_lines(self.path, MemoryEntry, "an entry of a memory")}
        except OSError as error:
            raise InputError(f"{self.path}: cannot be read: {error.strerror}.") from None

    def add(self, entry: MemoryEntry) -> None:
        """Append an entry. If that fails, it is saved elsewhere, and a warning says where."""
        try:
            with self._locked():
                append_line(self.path, entry)
        except WriteError as error:
            log.warning("%s %s", error, rescue(self.path, entry.model_dump_json() + "\n"))

    def forget(self, ids: Collection[str]) -> int:
        """Delete these entries, and any line that was cut off. Returns how many entries there were."""
        if not self.path.exists():
            return 0
        with self._locked():
            gone, kept = self.entries().keys() & set(ids), []
            for line in self.path.read_text(encoding="utf-8-sig", errors="replace").split("\n"):
                with suppress(ValidationError):
                    kept += [] if id_of(MemoryEntry.model_validate_json(line)) in gone else [f"{line}\n"]
            write_file(self.path, "".join(kept))
        return len(gone)

    @contextmanager
    def _locked(self) -> Iterator[None]:
        """Hold the file's lock. The operating system releases it if this process dies."""
        with writing(self.path):
            try:
                self._lock.parent.mkdir(parents=True, exist_ok=True)
                with FileLock(self._lock, timeout=_LOCK_SECONDS):
                    yield
            except Timeout:
                raise WriteError(f"{self.path}: another program has held it for {_LOCK_SECONDS} s.") from None
