"""An agent that listens on a Unix socket, played in lockstep."""

import socket
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

from pydantic import ValidationError

from bridge.commands import COMMANDS, Ack, Command
from bridge.framing import FrameReader, ProtocolError, frame, payload_of
from bridge.messages import Envelope, GameEnd, GameState, Hello, Message, Refusal

ACK_SECONDS = 30.0
MOST_COMMANDS = 10_000


class RemoteFailure(Exception):
    """The agent could not be reached, fell silent or broke the protocol."""


class RemoteAgent:
    def __init__(self, address: str) -> None:
        self._address = address
        self._peer = socket.socket(socket.AF_UNIX)
        self._peer.settimeout(ACK_SECONDS)
        self._payloads = self._receive()
        self._early: list[Command] = []
        self._refusals: list[Refusal] = []

    def hello(self, hello: Hello) -> None:
        with self._failures():
            self._peer.connect(self._address)
        self._early = self._ask(hello)

    def step(self, state: GameState) -> Sequence[Command]:
        state.refusals += self._refusals
        early, self._early, self._refusals = self._early, [], []
        return early + self._ask(state)

    def end(self, end: GameEnd) -> None:
        with suppress(OSError):  # The result stands, even if the agent has left.
            self._peer.sendall(frame(payload_of(end)))

    def close(self) -> None:
        self._peer.close()

    @contextmanager
    def _failures(self) -> Iterator[None]:
        try:
            yield
        except (OSError, ProtocolError, ValidationError) as error:
            raise RemoteFailure(f"the agent at {self._address} failed: {error}") from error

    def _receive(self) -> Iterator[bytes]:
        reader = FrameReader()
        while data := self._peer.recv(1 << 16):
            yield from reader.feed(data)
        raise ProtocolError("it hung up")

    def _ask(self, message: Message) -> list[Command]:
        commands: list[Command] = []
        with self._failures():
            self._peer.sendall(frame(payload_of(message)))
            for _ in range(MOST_COMMANDS):
                envelope = Envelope.model_validate_json(next(self._payloads))
                if envelope.type == Ack.type:
                    return commands
                commands += self._command(envelope)
            raise ProtocolError(f"it sent {MOST_COMMANDS:,} commands without an ack")

    def _command(self, envelope: Envelope) -> list[Command]:
        data = envelope.data if isinstance(envelope.data, dict) else {}
        if "actor_id" in data:  # The base protocol names one actor.
            data = {"actor_ids": [data["actor_id"]]} | data
        try:
            return [COMMANDS[envelope.type].model_validate(data)]
        except KeyError:
            reason = "unknown command"
        except ValidationError as error:
            reason = "{loc[0]}: {msg}".format_map(error.errors()[0])
        self._refusals.append(Refusal(command=envelope.type, reason=reason))
        return []
