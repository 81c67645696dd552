"""The path at which an agent listens: a Unix socket, or where there are none a file that names a loopback port."""

import os
import re
import secrets
import socket
import stat
from pathlib import Path

from groundwork.problems import InputError

UNIX_SOCKETS = hasattr(socket, "AF_UNIX")
_LOOPBACK = "127.0.0.1"
_PORT_FILE = re.compile(rb"tcp:(\d{1,5}):[0-9a-f]{32}\n")
_PROBE_SECONDS = 1.0


class Listener:
    """A listening socket that only this user can reach. It replaces a stale socket, but never any other file."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.token = None if UNIX_SOCKETS else secrets.token_hex(16)
        """What a game on the loopback port must say first, to show that it could read the file."""
        self.socket = _new_socket()
        try:
            _remove_if_stale(path)
            self._bind()
            self._identity = _identity(path)
        except OSError as error:
            self.socket.close()
            raise InputError(f"Cannot listen at {path}: {error.strerror or error}.") from None
        except InputError:
            self.socket.close()
            raise
        self.socket.setblocking(False)

    def _bind(self) -> None:
        if self.token is None:
            self.socket.bind(str(self.path))
            self.path.chmod(0o600)  # Nobody can connect before `listen`.
            self.socket.listen()
            return
        self.socket.bind((_LOOPBACK, 0))
        self.socket.listen()
        with os.fdopen(os.open(self.path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "wb") as file:
            file.write(f"tcp:{self.socket.getsockname()[1]}:{self.token}\n".encode())

    def close(self) -> None:
        ours = os.path.lexists(self.path) and _identity(self.path) == self._identity
        if ours:
            self.path.unlink()
        self.socket.close()


def _new_socket() -> socket.socket:
    return socket.socket(socket.AF_UNIX if UNIX_SOCKETS else socket.AF_INET)


def _identity(path: Path) -> tuple[int, int]:
    status = path.lstat()
    return status.st_ino, status.st_mtime_ns


def _address_in(path: Path) -> str | tuple[str, int] | None:
    """Return the address stored in a listener's file, or None if the file is not a listener's."""
    status = path.lstat()
    if UNIX_SOCKETS:
        return str(path) if stat.S_ISSOCK(status.st_mode) else None
    written = stat.S_ISREG(status.st_mode) and status.st_size < 100 and _PORT_FILE.fullmatch(path.read_bytes())
    return (_LOOPBACK, int(written[1])) if written and int(written[1]) < 1 << 16 else None


def _remove_if_stale(path: Path) -> None:
    if not os.path.lexists(path):
        return
    address = _address_in(path)
    if address is None:
        raise InputError(f"{path} exists and is not a socket, so it was left alone. Choose another path.")
    with _new_socket() as probe:
        # Windows takes two seconds to refuse a connection.
        probe.settimeout(_PROBE_SECONDS if UNIX_SOCKETS else 5 * _PROBE_SECONDS)
        try:
            probe.connect(address)
        except ConnectionRefusedError:
            path.unlink()
            return
        except (TimeoutError, BlockingIOError):
            pass
    raise InputError(f"Another agent is listening at {path}. Stop it, or choose another path.")
