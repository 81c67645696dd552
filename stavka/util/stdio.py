"""Wraps standard output and error, so that a full disk or a closed pipe is handled cleanly."""

import errno
import io
import os
import stat
import sys
from typing import Any, TextIO, cast

from groundwork.problems import InputError


class PipeClosed(SystemExit):
    """The pipe on standard output was closed, as by `head`. The command ends with the status of a SIGPIPE."""

    def __init__(self) -> None:
        super().__init__(141)


class SafeStream:
    """Stands in for a stream. Once that fails, text goes to `spare`, after the cause; with no spare it is dropped."""

    def __init__(self, stream: TextIO | None, spare: "SafeStream | None" = None) -> None:
        self.diverted = False
        self._stream = stream or io.StringIO()
        self._closed_by_user = stream is None
        self._spare = spare
        if isinstance(stream, io.TextIOWrapper):
            # A stream of our own: an unbuffered one, as under `python -u`, says nothing when half a write fails.
            self._stream = os.fdopen(
                stream.fileno(), "w", encoding=stream.encoding, errors="backslashreplace", closefd=False
            )

    def write(self, text: str) -> int:
        if not (self.diverted or self._closed_by_user):
            try:
                self._stream.write(text)
                self._stream.flush()  # Only so is it known which text was not written.
            except OSError as error:
                self._give_up(error)
        if self.diverted and self._spare:
            self._spare.write(text)
        return len(text)

    def flush(self) -> None:
        """Each write has done so."""

    def _give_up(self, error: OSError) -> None:
        with open(os.devnull, "wb") as nowhere:  # noqa: PTH123
            os.dup2(nowhere.fileno(), self._stream.fileno())  # Python flushes the stream once more as it exits.
        if self._spare and isinstance(error, BrokenPipeError):
            raise PipeClosed from None
        self.diverted = True
        if self._spare:
            self._spare.write(f"stavka: {_said(error)} The rest follows here.\n")

    def check(self) -> None:
        """Raise `InputError` if it is known already that nothing can be written."""
        if self._closed_by_user or self._stream.isatty() or not hasattr(os, "fstatvfs"):
            return
        try:
            number = self._stream.fileno()
            if stat.S_ISCHR(mode := os.fstat(number).st_mode):
                os.write(number, b"")
            elif stat.S_ISREG(mode) and (disk := os.fstatvfs(number)).f_blocks and not disk.f_bfree:
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        except io.UnsupportedOperation:
            pass
        except OSError as error:
            raise InputError(_said(error)) from None

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)


def _said(error: OSError) -> str:
    return f"standard output: cannot be written: {error.strerror}."


def guard_streams() -> SafeStream:
    """Replaces each stream with a `SafeStream`, and returns that of standard output."""
    errors = SafeStream(sys.stderr)
    output = SafeStream(sys.stdout, errors)
    sys.stdout, sys.stderr = cast(TextIO, output), cast(TextIO, errors)
    return output
