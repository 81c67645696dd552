"""A worker process's entry point: it reads a match from each line, and writes a result on each line."""

import _thread
import contextlib
import os
import queue
import signal
import sys
import threading

from groundwork.problems import InputError
from stavka.match.engines import Engines
from stavka.match.options import Match
from stavka.match.run import play_settled
from stavka.match.workers import REFUSED
from stavka.util.stdio import guard_streams


def _listen(lines: queue.SimpleQueue[bytes]) -> None:
    """Queue the requests. When the input closes, interrupt any running match as Ctrl-C would."""
    with os.fdopen(os.dup(0), "rb") as requests:
        for line in requests:
            lines.put(line)
    if hasattr(signal, "pthread_kill"):  # Only a real signal ends a wait, as for a slow model.
        signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGINT)
    else:
        _thread.interrupt_main()
    lines.put(b"")


def main() -> None:
    signal.signal(signal.SIGINT, signal.default_int_handler)
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # What a plugin prints must not be taken for a result.
    guard_streams()
    sys.stdout = sys.stderr
    lines: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    with contextlib.suppress(KeyboardInterrupt, BrokenPipeError), Engines() as engines:
        threading.Thread(target=_listen, args=(lines,), daemon=True).start()
        while line := lines.get():
            match = Match.model_validate_json(line)
            try:
                answer = play_settled(match, engines.of(match)).model_dump_json().encode()
            except InputError as refusal:
                answer = REFUSED + str(refusal).encode("unicode_escape")
            answers.write(answer + b"\n")
            answers.flush()


if __name__ == "__main__":
    main()
