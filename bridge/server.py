"""Listens for games, and gives each to an agent."""

import logging
import selectors
import socket
import time
from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path

from bridge.connection import Connection
from bridge.framing import MAX_FRAME, ProtocolError
from bridge.listener import Listener
from bridge.match import Agent
from bridge.messages import Result
from groundwork.problems import InputError

log = logging.getLogger(__name__)

MOST_CONNECTIONS = 64
MOST_UNSENT = 4 * MAX_FRAME
"""Bytes of replies that a game may leave unread."""
SILENT_SECONDS = 60.0
"""The time that a client has to send its first message. After that it may be silent, as a paused game is."""
_POLL_SECONDS = 0.2


class Server:
    """Serves games.

    With `forgiving`, an error in a game or its agent is logged and closes that connection. Otherwise it is raised.
    """

    def __init__(self, *, forgiving: bool = False) -> None:
        self.connections: dict[socket.socket, Connection] = {}
        self.decode_seconds = 0.0
        """The time spent decoding on connections that have closed."""
        self.tick = 0
        """The tick of the latest state."""
        self.selector = selectors.DefaultSelector()
        self._forgiving = forgiving
        self._listeners: list[Listener] = []
        self._deadlines: dict[socket.socket, float] = {}

    def listen(self, path: Path, new_agent: Callable[[], Agent]) -> str:
        """Start listening. Returns the address to give the game."""
        listener = Listener(path)
        self._listeners.append(listener)
        self.selector.register(listener.socket, selectors.EVENT_READ, partial(self._accept, listener, new_agent))
        return str(path)

    def poll(self, timeout: float) -> bool:
        """Handle whatever arrives within `timeout` seconds. False if nothing did."""
        ready = self.selector.select(timeout)
        now = time.monotonic()
        for key, _ in ready:
            key.data()
        for peer in [peer for peer, deadline in self._deadlines.items() if deadline < now]:
            self._drop(peer, f"it sent no message in {SILENT_SECONDS:.0f} s")
        return bool(ready)

    def finish(self, result: Result | None = None) -> None:
        """Tell the agents of unfinished games that their games are over."""
        for connection in self.connections.values():
            connection.finish(result)

    def close(self) -> None:
        for listener in self._listeners:
            listener.close()
        for peer in self.connections:
            peer.close()
        self.selector.close()

    def _accept(self, listener: Listener, new_agent: Callable[[], Agent]) -> None:
        try:
            peer = listener.socket.accept()[0]
        except (BlockingIOError, ConnectionError):
            return
        if len(self.connections) >= MOST_CONNECTIONS:
            spare = next((old for old, connection in self.connections.items() if not connection.agent), None)
            if spare is None:
                log.warning("Refused a connection: %d games are being played", MOST_CONNECTIONS)
                peer.close()
                return
            self._drop(spare, f"it has not started a game, and all {MOST_CONNECTIONS} places are taken")
        peer.setblocking(False)
        if listener.token:
            peer.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.connections[peer] = Connection(new_agent, listener.token)
        self._deadlines[peer] = time.monotonic() + SILENT_SECONDS
        self.selector.register(peer, selectors.EVENT_READ, partial(self._handle_peer, peer))

    def _handle_peer(self, peer: socket.socket) -> None:
        if peer not in self.connections:
            return
        try:
            self._exchange(peer, self.connections[peer])
        except (ProtocolError, InputError) as error:
            if not self._forgiving:
                raise
            self._drop(peer, str(error))
        except Exception:
            if not self._forgiving:
                raise
            log.exception("Closed a connection: its agent failed")
            self._forget(peer)

    def _exchange(self, peer: socket.socket, connection: Connection) -> None:
        data = _read(peer)
        if data == b"":
            connection.hung_up()
            connection.finish(None if self._forgiving else "error")
            self._forget(peer)
            return
        if data:
            connection.receive(data)
            self.tick = max(self.tick, connection.tick)
        if connection.has_spoken:
            self._deadlines.pop(peer, None)
        _write(peer, connection.outbox)
        if len(connection.outbox) > MOST_UNSENT:
            raise ProtocolError("it does not read its replies")
        events = selectors.EVENT_READ | (selectors.EVENT_WRITE if connection.outbox else 0)
        self.selector.modify(peer, events, self.selector.get_key(peer).data)

    def _drop(self, peer: socket.socket, why: str) -> None:
        log.warning("Closed a connection: %s", why)
        try:
            self.connections[peer].finish("error")
        except Exception:
            log.exception("Its agent failed at the end")
        self._forget(peer)

    def _forget(self, peer: socket.socket) -> None:
        self.decode_seconds += self.connections.pop(peer).decode_seconds
        self._deadlines.pop(peer, None)
        self.selector.unregister(peer)
        peer.close()


def serve(
    path: Path,
    new_agent: Callable[[], Agent],
    *,
    until: Callable[[], bool] = lambda: False,
    ready: Callable[[], object] = lambda: None,
) -> None:
    """Play every game that connects at `path`, each with its own agent, until `until()` or an interrupt.

    `ready` is called once the path is listening. Every agent that has not failed is told of its end.
    """
    with closing(Server(forgiving=True)) as server:
        server.listen(path, new_agent)
        try:
            ready()
            while not until():
                server.poll(_POLL_SECONDS)
        finally:
            server.finish()


def _read(peer: socket.socket) -> bytes | None:
    """Read from a socket. Returns empty bytes if the game has disconnected, and None if nothing has arrived."""
    try:
        return peer.recv(MAX_FRAME)
    except BlockingIOError:
        return None
    except ConnectionError:
        return b""


def _write(peer: socket.socket, outbox: bytearray) -> None:
    try:
        del outbox[: peer.send(outbox) if outbox else 0]
    except BlockingIOError:
        pass
    except ConnectionError:
        outbox.clear()  # The game has disconnected, but its last messages may still be unread.
