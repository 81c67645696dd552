"""Shows a recording."""

import gc
import sys
import time
from contextlib import suppress
from pathlib import Path

from groundwork.problems import InputError
from stavka.recording import Recording
from stavka.visualiser.server import PageServer
from stavka.visualiser.viewer import Viewer


def view(path: Path | str, port: int = 0, open_browser: bool = True) -> None:
    """Serve the page until Ctrl-C."""
    with Recording(path) as recording:
        if not recording.ticks:
            raise InputError(f"{path} ends before the match's first state, so there is nothing to show.")
        if recording.damage:
            print(f"{recording.damage} The part before that is shown.", file=sys.stderr)
        elif not recording.result:
            print(f"{path} stops at tick {recording.ticks[-1]:,}, before the match's end.", file=sys.stderr)
        with PageServer(port, Viewer(recording)) as server, suppress(KeyboardInterrupt):
            gc.freeze()  # Otherwise a full garbage collection would sometimes delay a seek.
            server.announce(open_browser)
            while True:
                time.sleep(3600)
