"""Plays many matches at once in worker processes, on this machine or on a Dask cluster."""

import contextlib
import os
import subprocess
import sys
import threading
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ThreadPoolExecutor, wait
from itertools import islice
from pathlib import Path
from typing import Self

from groundwork.problems import InputError
from stavka.match.options import Match
from stavka.match.results import MatchResult
from stavka.util.threads import ONE_THREAD

REFUSED = b"refused: "
_GRACE_SECONDS = 10
_CONNECT_SECONDS = 10


class WorkerProcess:
    """One `stavka.match.worker_main` process. It ends when its input closes, so it never outlives us."""

    def __init__(self, match: Match) -> None:
        self.plugins = match.plugins
        paths = [str(Path(__file__).parents[2]), *filter(None, [os.environ.get("PYTHONPATH")])]
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "stavka.match.worker_main"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | ONE_THREAD | {"PYTHONPATH": os.pathsep.join(paths)},
            start_new_session=True,
        )

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def play(self, match: Match) -> MatchResult:
        assert self._process.stdin and self._process.stdout
        with contextlib.suppress(BrokenPipeError):
            self._process.stdin.write(match.model_dump_json().encode() + b"\n")
            self._process.stdin.flush()
        answer = self._process.stdout.readline()
        if answer.startswith(REFUSED):
            raise InputError(answer.removeprefix(REFUSED).decode("unicode_escape").strip())
        if not answer.endswith(b"\n"):
            return match.failed(f"The worker process ended with status {self._process.wait()}.")
        return MatchResult.model_validate_json(answer)

    def stop(self) -> None:
        assert self._process.stdin
        with contextlib.suppress(BrokenPipeError):
            self._process.stdin.close()
        try:
            self._process.wait(_GRACE_SECONDS)
        except subprocess.TimeoutExpired:
            self._process.kill()
            self._process.wait()


class Pool:
    """One worker process for each calling thread. It is reused between matches, so its engine starts only once."""

    def __init__(self) -> None:
        self._workers: dict[int, WorkerProcess] = {}
        self._lock = threading.Lock()
        self._open = True

    def play(self, match: Match) -> MatchResult:
        with self._lock:
            if not self._open:
                return match.failed("The run was stopped.")
            worker = self._workers.get(threading.get_ident())
            if not worker or not worker.alive or worker.plugins != match.plugins:
                if worker:
                    worker.stop()
                worker = self._workers[threading.get_ident()] = WorkerProcess(match)
        return worker.play(match)

    def close(self, permanently: bool = True) -> None:
        with self._lock:
            self._open = not permanently
            while self._workers:
                self._workers.popitem()[1].stop()


_CLUSTER_POOL = Pool()


def _play_on_cluster(match: Match) -> MatchResult:
    return _CLUSTER_POOL.play(match)


def _leave_cluster() -> None:
    _CLUSTER_POOL.close(permanently=False)


class Workers:
    """Plays `jobs` matches at a time. By default that is one for each core, or for each thread of the cluster."""

    def __init__(self, jobs: int | None = None, cluster: str | None = None) -> None:
        self._stack = contextlib.ExitStack()
        self._executor: Executor
        self._play: Callable[[Match], MatchResult]
        if cluster:
            self.jobs = self._join(cluster, jobs)
        else:
            self.jobs = jobs or os.cpu_count() or 1
            pool = Pool()
            self._executor, self._play = self._stack.enter_context(ThreadPoolExecutor(self.jobs)), pool.play
            self._stack.callback(pool.close)

    def _join(self, address: str, jobs: int | None) -> int:
        try:
            from distributed import Client
        except ImportError:
            raise InputError('--cluster needs Dask. Run: pip install "stavka[cluster]"') from None
        try:
            client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise InputError(f"No Dask scheduler answers at {address}: {error}") from None
        self._stack.enter_context(client)
        if not (threads := sum(client.nthreads().values())):
            self._stack.close()
            raise InputError(f"The cluster at {address} has no workers. Start some with: dask worker {address}")
        try:
            client.run(exec, "import stavka.match.workers", {})
        except ImportError as error:
            self._stack.close()
            raise InputError(f"A worker of the cluster at {address} cannot import Stavka: {error}") from None
        self._stack.callback(client.run, _leave_cluster, on_error="ignore")
        self._executor, self._play = client.get_executor(pure=False), _play_on_cluster
        return int(jobs or threads)

    def play(self, matches: Iterable[Match]) -> Generator[tuple[int, MatchResult], None, None]:
        """Yield each match's index and result as it ends. The matches must be settled.

        If one raises `InputError`, the running matches still yield their results before it is raised here.
        """
        refusal: InputError | None = None
        waiting = enumerate(matches)
        running: dict[Future[MatchResult], int] = {}
        while True:
            for index, match in islice(waiting, 0 if refusal else self.jobs - len(running)):
                running[self._executor.submit(self._play, match)] = index
            if not running:
                break
            for future in sorted(wait(running, return_when=FIRST_COMPLETED).done, key=running.__getitem__):
                index, error = running.pop(future), future.exception()
                if isinstance(error, InputError):
                    refusal = refusal or error
                else:
                    yield index, future.result()
        if refusal:
            raise refusal

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()
