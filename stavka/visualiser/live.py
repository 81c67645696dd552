"""Shows a running match. The game only writes a recording, and the page follows that as it grows."""

import sys
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from bridge.commands import Command
from bridge.messages import GameState
from groundwork.files import scratch_folder
from groundwork.problems import InputError
from operational.records import DoctrineChange
from stavka.config.model import Config
from stavka.recording import Recorder, Recording
from stavka.visualiser.config_watch import ConfigWatch
from stavka.visualiser.controls import Controls
from stavka.visualiser.server import PageServer
from stavka.visualiser.viewer import Viewer

if TYPE_CHECKING:
    from stavka.match.results import MatchResult
    from stavka.player import Player

_WRITE_SECONDS = 0.15
_WATCHING_PACE = 4
_OPENING_SECONDS = 15.0
WAIT_SECONDS = 60.0


class Live:
    """Shows running matches, always the one that began last.

    A lockstep match would be over in seconds, so the first one waits up to `wait` seconds for the page (by default a
    minute, if a browser is opened), and then runs at a watchable speed.
    """

    def __init__(
        self, config_dir: Path | str | None = None, port: int = 0, open_browser: bool = True, wait: float | None = None
    ) -> None:
        self._wait = WAIT_SECONDS * open_browser if wait is None else wait
        self._folder = scratch_folder("stavka-live-")
        self._going_on = threading.Event()
        self._controls = Controls(_WATCHING_PACE if open_browser or self._wait else 0)
        self._server = PageServer(port, controls=self._controls)
        self.url = self._server.url
        self._watch = ConfigWatch(Path(config_dir)) if config_dir else None
        self._configs: WeakKeyDictionary[Player, Config] = WeakKeyDictionary()
        self._numbers = count(1)
        self._recorders: dict[Player, Recorder] = {}
        self._expected_until = time.monotonic() + _OPENING_SECONDS * (open_browser or sys.stderr.isatty())
        self._server.announce(open_browser)

    def begin(self, player: "Player") -> None:
        recorder = Recorder(Path(self._folder.name) / f"match-{next(self._numbers)}.stavka", _WRITE_SECONDS)
        recorder.begin(player)
        self._recorders[player] = recorder
        with suppress(InputError):  # The disk is full, and the recorder has said so.
            self._show(Viewer(Recording(recorder.path)))
            self._controls.take(player)

    def observe(
        self, player: "Player", state: GameState, commands: Sequence[Command], change: DoctrineChange | None
    ) -> None:
        recorder = self._recorders[player]

        def meanwhile() -> None:
            heard = self._controls.paused and bool(player.operations.conversation.unheard)
            if heard:
                player.listen()
            if self._follow_config(player) or heard:
                for watcher in player.watchers:
                    if isinstance(watcher, Recorder):
                        watcher.flush()
            if self._controls.paused:
                recorder.flush()

        if player is self._controls.player:
            recorder.observe(player, state, commands, change)
            if player.lockstep and self._wait:
                recorder.flush()
                self._wait_for_the_page()
            self._controls.hold(state.tick, meanwhile)
        self._follow_config(player)

    def finish(self, player: "Player", result: "MatchResult") -> None:
        if recorder := self._recorders.pop(player, None):
            recorder.finish(player, result)
        if player is self._controls.player:
            self._controls.release()

    def go_on(self) -> None:
        """Stop waiting for the page. This may be called from any thread."""
        self._going_on.set()

    def linger(self) -> None:
        """Keep serving after the last match until the page is closed or Ctrl-C is pressed, and then close."""
        with suppress(KeyboardInterrupt):
            if self._wanted():
                print("The visualiser stays up until its page is closed, or Ctrl-C.", file=sys.stderr, flush=True)
            while self._wanted():
                time.sleep(0.2)
        self.close()

    def close(self) -> None:
        self.go_on()
        self._controls.release()
        self._server.server_close()
        self._show(None)
        self._folder.cleanup()

    def _wait_for_the_page(self) -> None:
        seconds, self._wait = self._wait, 0
        deadline = time.monotonic() + seconds
        if not self._controls.visited:
            sooner = ", or when you press Enter" if sys.stdin and sys.stdin.isatty() else ""
            said = f"The match waits for you to open {self.url}\nWithout the page, it goes on in {seconds:g} s{sooner}."
            print(said, file=sys.stderr, flush=True)
        while not (self._controls.visited or self._going_on.wait(0.05)) and time.monotonic() < deadline:
            pass

    def _wanted(self) -> bool:
        return self._controls.page_is_open if self._controls.visited else time.monotonic() < self._expected_until

    def _show(self, viewer: Viewer | None) -> None:
        old, self._server.viewer = self._server.viewer, viewer
        if old:
            old.close()
            with suppress(OSError):
                old.recording.path.unlink()

    def _follow_config(self, player: "Player") -> bool:
        """Apply any saved changes to the config, and return whether there were any."""
        if watch := self._watch:
            watch.look()
            self._controls.config_error = watch.error
            if watch.config and self._configs.get(player) is not watch.config:
                self._configs[player] = watch.config
                player.reconfigure(watch.config)
                return True
        return False
