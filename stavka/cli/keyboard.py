"""Passes lines from standard input to the match that started most recently."""

import codecs
import errno
import os
import signal
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence

from bridge.commands import Command
from bridge.messages import GameState
from groundwork.problems import InputError
from operational.dialogue.conversation import MOST_LINE_CHARACTERS, MOST_LINES
from operational.records import DoctrineChange
from stavka.cli.output import say
from stavka.match.results import MatchResult
from stavka.player import Player

_MAX_BYTES = 4 * MOST_LINES * MOST_LINE_CHARACTERS
"""Far more than anybody types. It stops an endless pipe from being read for ever."""
_RETRY_SECONDS = 0.3


class Keyboard:
    """A watcher that can serve several matches in turn. Lines are queued until a match can take them."""

    def __init__(self) -> None:
        self.interactive = False
        """Whether somebody may be typing."""
        self.on_enter: list[Callable[[], None]] = []
        """Called on the keyboard's thread when somebody ends a line, even an empty one."""
        self._lines: deque[str] = deque()
        self._player: Player | None = None
        try:
            descriptor = sys.stdin.fileno()
        except (AttributeError, OSError, ValueError):
            return
        self.interactive = os.isatty(descriptor)
        threading.Thread(target=self._read, args=(descriptor,), name="keyboard", daemon=True).start()

    def begin(self, player: Player) -> None:
        self._player = player
        if self.interactive:
            say("Type an order or a question at any time, and press Enter.")
        self._pass_on(player)

    def observe(
        self, player: Player, state: GameState, commands: Sequence[Command], change: DoctrineChange | None
    ) -> None:
        if self._lines and player is self._player:
            self._pass_on(player)

    def finish(self, player: Player, result: MatchResult) -> None:
        if player is self._player:
            self._player = None

    def _pass_on(self, player: Player) -> None:
        conversation = player.operations.conversation
        while self._lines and conversation.has_room:
            if conversation.exhausted:
                say(f"This match has had its limit of {MOST_LINES} lines, so the rest are not read.")
                self._player = None
                return
            try:
                player.say(self._lines.popleft())
            except InputError as refusal:
                say(str(refusal))

    def _read(self, descriptor: int) -> None:
        if hasattr(signal, "SIGTTIN"):  # In the background, a read then fails, where it would stop the process.
            signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGTTIN})
        rest = ""
        for text in codecs.iterdecode(self._chunks(descriptor), "utf-8-sig", "replace"):
            *lines, rest = (rest + text).replace("\r", "\n").split("\n")
            self._take(lines)
            for call in self.on_enter if lines and self.interactive else ():
                call()
        self._take([rest])

    def _take(self, lines: list[str]) -> None:
        self._lines.extend(line for line in lines if line.strip())
        if self.interactive and not self._player and any(line.strip() for line in lines):
            say("No match is running. That line will be given to the next one.")

    def _chunks(self, descriptor: int) -> Iterator[bytes]:
        read = 0
        while read < _MAX_BYTES:
            try:
                chunk = os.read(descriptor, 65_536)
            except OSError as error:
                if error.errno != errno.EAGAIN and not (error.errno == errno.EIO and os.isatty(descriptor)):
                    return
                time.sleep(_RETRY_SECONDS)
                continue
            if not chunk:
                return
            read += len(chunk)
            yield chunk
        say(f"Standard input is read no further than {_MAX_BYTES:,} bytes.")
