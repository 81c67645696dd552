"""One connection between a game and an agent. It turns received bytes into bytes to send."""

import hmac
import logging
import time
from collections.abc import Callable, Sequence

from bridge.commands import Ack, Command, Configure
from bridge.dialect import BaseDialect
from bridge.framing import FrameReader, ProtocolError, decode, frame, payload_of
from bridge.match import Agent
from bridge.messages import Envelope, GameEnd, GameState, Hello, Message, Result

log = logging.getLogger(__name__)

MOST_UNKNOWN_TYPES = 10
"""The most unknown message types that are logged for each connection."""
_ACK = frame(payload_of(Ack(status="ok")))


class Connection:
    """One game's connection.

    The agent is created at the first state, because with the base mod every stock bot also connects and says hello.
    """

    def __init__(self, new_agent: Callable[[], Agent], token: str | None = None) -> None:
        self.agent: Agent | None = None
        self.outbox = bytearray()
        self.has_spoken = False
        self.tick = 0
        self.decode_seconds = 0.0
        self._new_agent = new_agent
        self._token = token
        self._reader = FrameReader()
        self._hello: Hello | None = None
        self._ended = False
        self._unknown: set[str] = set()

    def receive(self, data: bytes) -> None:
        """Answer what has arrived, into `outbox`. Of several states in a row, the agent gets only the newest."""
        skipped: list[GameState] = []
        for payload in self._reader.feed(data):
            started = time.perf_counter()
            message = decode(payload)
            self.decode_seconds += time.perf_counter() - started
            if self._token is not None:
                self._admit(message)
            elif isinstance(message, GameState):
                skipped.append(message)
            else:
                self._step(skipped)
                self._take(message)
            self.has_spoken = True
        self._step(skipped)

    def hung_up(self) -> None:
        if self._reader.midway:
            raise ProtocolError("the game hung up in the middle of a frame")

    def finish(self, result: Result | None = None) -> None:
        """Tell the agent that its game is over, unless the game has already said so."""
        self._end(GameEnd(result=result, tick=self.tick))

    def _admit(self, message: Message | Envelope) -> None:
        data = message.data if isinstance(message, Envelope) and message.type == "token" else None
        offered = str(data.get("token")) if isinstance(data, dict) else ""
        if not hmac.compare_digest(offered.encode(), str(self._token).encode()):
            raise ProtocolError("it did not begin with the token")
        self._token = None

    def _take(self, message: Hello | GameEnd | Envelope) -> None:
        if isinstance(message, Hello):
            if self.agent:
                raise ProtocolError("a second hello, in the middle of a match")
            self._hello = message
            if message.rules_error:
                name, cause = message.map.name[:80] if message.map else "", message.rules_error[:1000]
                log.warning("The rules of the map %r do not load, so the game is on the stock rules: %r", name, cause)
            self._reply([Configure(tables=True)] if message.protocol else [])
        elif isinstance(message, GameEnd):
            self._end(message)
            self._reply([])
        elif (name := message.type[:80]) not in self._unknown and len(self._unknown) < MOST_UNKNOWN_TYPES:
            self._unknown.add(name)
            log.warning("Ignoring messages of unknown type %r", name)

    def _step(self, states: list[GameState]) -> None:
        if not states:
            return
        newest = states[-1]
        if len(states) > 1:
            # The game sends these two only once.
            ore = {(x, y): credits for state in states for x, y, credits in state.ore}
            newest.ore = [(x, y, credits) for (x, y), credits in ore.items()]
            newest.refusals = [refusal for state in states for refusal in state.refusals]
        self.tick = newest.tick
        self._reply([] if self._ended else (self.agent or self._begin()).step(newest), acks=len(states))
        states.clear()

    def _begin(self) -> Agent:
        extended = self._hello and self._hello.protocol
        self.agent = self._new_agent() if extended else BaseDialect(self._new_agent())
        if self._hello:
            self.agent.hello(self._hello)
        return self.agent

    def _end(self, end: GameEnd) -> None:
        ended, self._ended = self._ended, True
        if self.agent and not ended:
            self.agent.end(end)

    def _reply(self, commands: Sequence[Command], acks: int = 1) -> None:
        self.outbox += b"".join(frame(payload_of(command)) for command in commands) + _ACK * acks
