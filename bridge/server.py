"""The socket on which an agent listens, and its connections."""

import logging
import selectors
import socket
import time
from collections.abc import Callable
from pathlib import Path

from bridge.commands import Ack, Command, Configure
from bridge.framing import FrameReader, ProtocolError, decode, frame, payload_of
from bridge.match import Agent
from bridge.messages import GameEnd, GameState, Hello

log = logging.getLogger(__name__)

_ACK = frame(payload_of(Ack(status="ok")))


class Connection:
    """One game talking to one agent."""

    def __init__(self, peer: socket.socket, agent: Agent) -> None:
        self.peer = peer
        self.agent = agent
        self.decode_seconds = 0.0
        self._reader = FrameReader()

    def read(self) -> bool:
        """Answer what has arrived. False once the game has hung up."""
        try:
            data = self.peer.recv(1 << 20)
            for payload in self._reader.feed(data):
                self._answer(payload)
        except ConnectionError:
            return False
        if not data and self._reader.midway:
            raise ProtocolError("the game hung up in the middle of a frame")
        return bool(data)

    def _answer(self, payload: bytes) -> None:
        started = time.perf_counter()
        message = decode(payload)
        self.decode_seconds += time.perf_counter() - started
        commands: list[Command] = []
        if isinstance(message, GameState):
            commands += self.agent.step(message)
        elif isinstance(message, Hello):
            self.agent.hello(message)
            commands += [Configure()] if message.protocol else []
        elif isinstance(message, GameEnd):
            self.agent.end(message)
        else:
            log.warning("Ignored a message of unknown type %r", message.type[:80])
            return
        self.peer.sendall(b"".join(frame(payload_of(command)) for command in commands) + _ACK)


class Server:
    """Listens on Unix sockets, and gives each connection to an agent."""

    def __init__(self) -> None:
        self.connections: list[Connection] = []
        self.selector = selectors.DefaultSelector()

    def listen(self, path: Path, new_agent: Callable[[], Agent]) -> str:
        """Start listening. Returns the address to give the game."""
        listener = socket.socket(socket.AF_UNIX)
        listener.bind(str(path))
        listener.listen()

        def accept() -> None:
            connection = Connection(listener.accept()[0], new_agent())
            self.connections.append(connection)
            self.selector.register(connection.peer, selectors.EVENT_READ, lambda: self._read(connection))

        self.selector.register(listener, selectors.EVENT_READ, accept)
        return str(path)

    def poll(self, timeout: float) -> bool:
        """Handle whatever arrives within `timeout` seconds. False if nothing did."""
        ready = self.selector.select(timeout)
        for key, _ in ready:
            key.data()
        return bool(ready)

    def _read(self, connection: Connection) -> None:
        if not connection.read():
            self.selector.unregister(connection.peer)
            connection.peer.close()

    def close(self) -> None:
        for key in list(self.selector.get_map().values()):
            if isinstance(key.fileobj, socket.socket):
                key.fileobj.close()
        self.selector.close()
