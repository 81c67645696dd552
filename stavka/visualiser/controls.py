"""The page's controls over a running match: saying a line, pausing, stepping and setting the speed."""

import threading
import time
from collections.abc import Callable
from typing import TYPE_CHECKING

from pydantic import BaseModel, ConfigDict, Field

from groundwork.problems import InputError
from stavka.recording.schema import Table

if TYPE_CHECKING:
    from stavka.player import Player

TICK_SECONDS = 0.04
"""The length of a tick at the game's normal speed."""
PAGE_SECONDS = 5.0
"""A page that has been silent this long counts as closed, and stops pausing or slowing the match."""
_POLL_SECONDS = 0.1
_STILL_SECONDS = 2.0
"""With no state for this long, the game is paused in its own window, or waits for something."""
_FROZEN = "This match takes no orders, as --doctrine froze its doctrine. To give orders, use --opening instead."


class ControlRequest(BaseModel):
    model_config = ConfigDict(extra="forbid")

    directive: str | None = None
    paused: bool | None = None
    step: bool = False
    pace: int | None = Field(default=None, ge=0, le=64)
    """A multiple of the game's normal speed; 0 is as fast as possible."""


class Controls:
    def __init__(self, pace: int = 0) -> None:
        self.player: Player | None = None
        """The player of the match being shown, while it runs."""
        self.config_error = ""
        self.paused = False
        self.pace = pace
        self.visited = False
        self._heard = -PAGE_SECONDS - 1
        self._steps = 0
        self._released = (0, time.monotonic())
        """The tick and the time at which the game last resumed."""
        self._changed = threading.Condition()

    @property
    def page_is_open(self) -> bool:
        return self.visited and time.monotonic() - self._heard < PAGE_SECONDS

    def heard_from_page(self) -> Table:
        """Note that the page is still open, and return the state of the controls."""
        self.visited, self._heard = True, time.monotonic()
        player = self.player
        return {
            "running": player is not None,
            "state": self._state(player),
            "deaf": _FROZEN if player and player.setup.doctrine else "",
            "lockstep": bool(player and player.lockstep),
            "paused": self.paused,
            "pace": self.pace,
            "unheard": player.operations.conversation.unheard if player else [],
            "config_error": self.config_error,
        }

    def _state(self, player: "Player | None") -> str:
        if not player:
            return "over"
        if self.paused:
            return "paused"
        if time.monotonic() - self._released[1] < _STILL_SECONDS:
            return "running"
        return "waiting for the staff" if player.lockstep and player.operations.thinking else "waiting for the game"

    def grant(self, wish: ControlRequest) -> Table:
        if not (player := self.player):
            raise InputError("No match is running.")
        if (wish.paused or wish.step or wish.pace) and not player.lockstep:
            raise InputError("This game runs in real time, so it cannot be paused or slowed from here.")
        if wish.directive is not None:
            player.say(wish.directive)
        with self._changed:
            if self.paused and wish.paused is False:
                self._released = (self._released[0], max(self._released[1], time.monotonic() - _STILL_SECONDS / 2))
            self.paused = wish.step or (self.paused if wish.paused is None else wish.paused)
            self._steps = self._steps + wish.step if self.paused else 0
            self.pace = self.pace if wish.pace is None else wish.pace
            state = self.heard_from_page()
            self._changed.notify_all()
        return state

    def take(self, player: "Player") -> None:
        """Attach the controls to a match that is starting."""
        self.release()
        self.player, self._released = player, (0, time.monotonic())

    def release(self) -> None:
        """Detach the controls from the match, because it has ended or another is being shown."""
        with self._changed:
            self.player, self.paused, self._steps = None, False, 0
            self._changed.notify_all()

    def hold(self, tick: int, meanwhile: Callable[[], None]) -> None:
        """On the game's thread: wait while the match is paused or ahead of its pace."""
        while (seconds := self._seconds_to_wait(tick)) > 0:
            meanwhile()
            with self._changed:
                self._changed.wait(min(seconds, self._seconds_to_wait(tick)))
        with self._changed:
            self._steps = max(0, self._steps - 1)
        self._released = (tick, time.monotonic())

    def _seconds_to_wait(self, tick: int) -> float:
        with self._changed:
            if not (self.page_is_open and self.player and self.player.lockstep):
                self.paused = False
                return 0
            if self.paused:
                return 0 if self._steps else _POLL_SECONDS
            then, when = self._released
            due = when + (tick - then) * TICK_SECONDS / self.pace if self.pace else 0
            return min(_POLL_SECONDS, due - time.monotonic())
