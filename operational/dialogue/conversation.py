"""Queues the lines that the user and allies type, and keeps the whole conversation."""

import threading
from collections import deque
from collections.abc import Iterable
from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import Literal

from groundwork.problems import InputError
from operational.records import Remark

MOST_LINE_CHARACTERS = 1000
MOST_WAITING = 32
"""The most lines that may be waiting for a reply."""
MOST_LINES = 500
"""The most lines in a match, not counting the directive and the script. Allies have a separate limit of this size."""
_ALLIES_WAITING = 8
"""An ally's line is refused while this many lines are waiting, so that allies cannot crowd out the user."""


def clean_line(text: str) -> str:
    """Return the user's text as one line."""
    text = " ".join(text.encode(errors="replace").decode().split())
    if len(text) > MOST_LINE_CHARACTERS:
        raise InputError(f"That line has {len(text)} characters; the limit is {MOST_LINE_CHARACTERS}.")
    return text


@dataclass(eq=False)
class Line:
    """One thing that the user or an ally said."""

    text: str
    speaker: str = ""
    """The ally's name in the game. Empty for the user."""
    number: int = 0
    tick: int = 0
    """This and `number` are set when the game reads the line."""
    reply: Future[Remark] = field(default_factory=Future)
    """Completed on the game's thread, so a watcher must not block on it."""


class Conversation:
    """The lines of one match. `post` and the properties are thread-safe; the rest is for the game's thread only."""

    def __init__(self, script: Iterable[tuple[int, str]] = ()) -> None:
        self.remarks: list[Remark] = []
        self._script = deque(script)
        self._inbox: deque[Line] = deque()
        self._open: list[Line] = []
        self._lock = threading.Lock()
        self._posted = self._allied = self._heard = 0
        self._closed = False

    @property
    def has_room(self) -> bool:
        return len(self._inbox) + len(self._open) < MOST_WAITING

    @property
    def exhausted(self) -> bool:
        return self._posted >= MOST_LINES

    @property
    def unheard(self) -> list[str]:
        with self._lock:
            return [line.text for line in self._inbox]

    def post(self, text: str, speaker: str = "") -> Line:
        line = Line(clean_line(text), speaker)
        with self._lock:
            if self._closed:
                raise InputError("The match is over.")
            if self._allied >= MOST_LINES if speaker else self.exhausted:
                raise InputError(f"This match has had its limit of {MOST_LINES} lines.")
            if speaker and len(self._inbox) + len(self._open) >= _ALLIES_WAITING:
                raise InputError("Too many lines wait for a reply.")
            if not self.has_room:
                raise InputError(f"{MOST_WAITING} lines wait for a reply, which is the limit. Say it again shortly.")
            self._posted += not speaker
            self._allied += bool(speaker)
            self._inbox.append(line)
        return line

    def take(self, tick: int) -> list[Line]:
        """Remove and return the lines that are due at this tick, scripted lines first."""
        lines = []
        while self._script and self._script[0][0] <= tick:
            lines.append(Line(self._script.popleft()[1]))
        return lines + [self.take_next() for _ in range(len(self._inbox))]

    def take_next(self) -> Line:
        with self._lock:
            return self._inbox.popleft()

    def hear(self, line: Line, tick: int) -> Line:
        self._heard += 1
        line.number, line.tick = self._heard, tick
        self._open.append(line)
        self.remarks.append(Remark(tick=tick, kind="line", text=line.text, line=line.number, speaker=line.speaker))
        return line

    def answer(self, line: Line, tick: int, text: str, unread: tuple[str, ...] = ()) -> None:
        self._open.remove(line)
        self.remarks.append(Remark(tick=tick, kind="reply", text=text, line=line.number, unread=unread))
        if not line.reply.cancelled():
            line.reply.set_result(self.remarks[-1])

    def remark(self, tick: int, kind: Literal["received", "report", "notice"], text: str, line: int = 0) -> None:
        self.remarks.append(Remark(tick=tick, kind=kind, text=text, line=line))

    def close(self, tick: int) -> None:
        """Reply to every waiting line that the match has ended."""
        with self._lock:
            self._closed = True
        while self._inbox:
            self.hear(self.take_next(), tick)
        for line in list(self._open):
            self.answer(line, tick, "The match ended before this line was read.")
