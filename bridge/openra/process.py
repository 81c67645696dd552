"""The headless host as a child process: a line of JSON in, lines of JSON out."""

import json
import os
import socket
import subprocess
import threading
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

from groundwork.files import writing

_LOG_TAIL = 4000
_MONO_SETTINGS = {
    "MONO_GC_PARAMS": "nursery-size=64m,major=marksweep",
    # The engine's vectors and lists are small methods, just too long for Mono to inline, and shared generics never are.
    "MONO_INLINELIMIT": "100",
    "MONO_ENV_OPTIONS": "-O=-gshared,-aot",
    # The game runs on one thread, and needs no barrier at each store of a reference.
    "MONO_DEBUG": "weak-memory-model",
}


class EngineFailure(Exception):
    """The engine crashed or hung."""


class HostProcess:
    """The host's process. It exits when its standard input closes, so it cannot outlive us."""

    def __init__(self, command: Sequence[str], folder: Path) -> None:
        self._log = folder / "engine.log"
        with writing(self._log):
            log = self._log.open("wb")
        with log:
            self._child = subprocess.Popen(
                command,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                cwd=folder,
                env={**_MONO_SETTINGS, **os.environ},
                start_new_session=True,  # Ctrl-C is ours to handle, and must not look like a crash.
            )
        self.pid = self._child.pid
        # Windows cannot wait on a pipe and sockets at once, so a thread turns the pipe into a socket.
        self.output, relayed = socket.socketpair()
        self._relay = threading.Thread(target=_relay, args=(self._child.stdout, relayed), daemon=True)
        self._relay.start()
        self._unread = b""

    @property
    def alive(self) -> bool:
        return self._child.poll() is None

    def ask(self, request: dict[str, Any]) -> None:
        assert self._child.stdin
        # If it has died, `read` says why.
        with suppress(OSError):
            self._child.stdin.write(json.dumps(request, default=str).encode() + b"\n")
            self._child.stdin.flush()

    def read(self) -> list[dict[str, Any]]:
        """Return the messages that have arrived. Call this once `output` is readable."""
        data = self.output.recv(1 << 16)
        if not data:
            raise self.failure()
        *lines, self._unread = (self._unread + data).split(b"\n")
        # A crashing runtime writes its report here too.
        with suppress(OSError), self._log.open("ab") as log:
            log.writelines(line + b"\n" for line in lines if not line.startswith(b'{"type":'))
        return [json.loads(line) for line in lines if line.startswith(b'{"type":')]

    def failure(self) -> EngineFailure:
        status = self._child.wait()
        said = self._log.read_text(encoding="utf-8", errors="replace").strip()
        said = said if len(said) <= _LOG_TAIL else f"{said[: _LOG_TAIL // 2]}\n...\n{said[-_LOG_TAIL // 2 :]}"
        how = f"was killed by signal {-status}" if status < 0 else f"ended with status {status}"
        return EngineFailure(f"OpenRA {how}{': ' if said else '.'}{said}")

    def stop(self) -> None:
        assert self._child.stdin
        self._child.kill()
        with suppress(OSError):
            self._child.stdin.close()
        self.output.close()
        self._child.wait()
        self._relay.join()


def _relay(pipe: IO[bytes], relayed: socket.socket) -> None:
    with pipe, relayed, suppress(ConnectionError):
        for line in pipe:
            relayed.sendall(line)
