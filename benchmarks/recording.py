"""What a recording costs to write, and how fast it opens and seeks. Times are in CPU seconds.

python benchmarks/recording.py [--openra DIR] [--map NAME] [--opponent NAME] [--seed N] [--max-ticks N] [--file FILE]

With --page, also the wall time that Chromium takes to show the first moment, and each moment sought.

"""

import argparse
import gc
import random
import resource
import shutil
import statistics
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from stavka import Match, play
from stavka.recording import Recorder, Recording
from stavka.recording.schema import encoded
from stavka.visualiser.server import PageServer
from stavka.visualiser.viewer import Query, Viewer

SEEKS = 200
SEEK = """(tick) => new Promise((done) => {
    const [scrub, clock] = ["scrub", "clock"].map((id) => document.getElementById(id));
    const started = performance.now();
    new MutationObserver((_, observer) => {
        if (clock.dataset.tick != tick) return;
        observer.disconnect();
        done(performance.now() - started);
    }).observe(clock, { attributes: true });
    scrub.value = tick;
    scrub.dispatchEvent(new Event("input"));
})"""


class Timed:
    """A watcher that times another."""

    def __init__(self, watcher: Recorder) -> None:
        self._watcher, self.seconds = watcher, 0.0

    def __getattr__(self, name: str) -> Callable[..., None]:
        def call(*arguments: Any) -> None:
            started = time.thread_time()
            getattr(self._watcher, name)(*arguments)
            self.seconds += time.thread_time() - started

        return call


def cpu_seconds() -> float:
    return sum(sum(resource.getrusage(who)[:2]) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))


def write(match: Match, path: Path) -> None:
    recorder, started = Timed(Recorder(path)), cpu_seconds()
    result = play(match, [recorder])
    rest = cpu_seconds() - started - recorder.seconds
    print(f"{result.engine}, {result.map} against {result.opponent}: {result.result} at tick {result.ticks:,}")
    print(f"recording: {recorder.seconds:.2f} s on top of {rest:.2f} s, or {recorder.seconds / rest:.1%}")


def read(path: Path) -> None:
    started = time.thread_time()
    with Recording(path) as recording:
        viewer = Viewer(recording)
        gc.freeze()  # As `stavka view` does.
        for topic in ("news", "match", "moment"):
            encoded(viewer.answer(topic, Query()))
        print(f"{recording.ticks[-1]:,} ticks in {path.stat().st_size / 1e6:.2f} MB")
        print(f"open: {time.thread_time() - started:.2f} s")
        started = time.thread_time()
        while not viewer.answer("fights", Query())["whole"]:
            pass
        print(f"finding the fights, between seeks: {time.thread_time() - started:.2f} s")
        ticks = random.Random(1).choices(recording.ticks, k=SEEKS)
        squads = {tick: [squad["members"] for squad in recording.moment(tick).squads] for tick in ticks}
        for name, chosen in (("seek", False), ("seek with a unit's chain and scores, and the threat layer", True)):
            times = []
            for tick in ticks:
                unit = (max(squads[tick], key=len, default=[]) or [0])[0] if chosen else 0
                started = time.thread_time()
                encoded(viewer.answer("moment", Query(tick=tick, unit=unit, threat=chosen)))
                times.append(1000 * (time.thread_time() - started))
            report(name, times)


def show(path: Path) -> None:
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-gpu"])
        page = browser.new_page(viewport={"width": 1440, "height": 900})
        started = time.perf_counter()
        with Recording(path) as recording, PageServer(0, Viewer(recording)) as server:
            page.goto(server.url)
            page.wait_for_selector("#clock[data-tick]")
            print(f"open in the page: {time.perf_counter() - started:.2f} s")
            while not server.viewer.answer("fights", Query())["whole"]:
                pass
            ticks = random.Random(1).sample(recording.ticks[1:], SEEKS)
            tools = page.context.new_cdp_session(page)
            tools.send("Performance.enable")

            def used() -> float:
                metrics = tools.send("Performance.getMetrics")["metrics"]
                return next(metric["value"] for metric in metrics if metric["name"] == "ProcessTime")

            before = used()
            report("seek in the page", [page.evaluate(SEEK, tick) for tick in ticks])
            print(f"the page's CPU time: {1000 * (used() - before) / SEEKS:.0f} ms a seek")


def report(name: str, times: list[float]) -> None:
    median, slow = statistics.median(times), statistics.quantiles(times, n=20)[-1]
    print(f"{name}: median {median:.0f} ms, 95th percentile {slow:.0f} ms, slowest {max(times):.0f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--file", type=Path, help="Read this recording. If it does not exist, it is recorded first.")
    for option in ("--openra", "--map", "--opponent", "--doctrine", "--directive", "--seed"):
        parser.add_argument(option, default=argparse.SUPPRESS)
    parser.add_argument("--max-ticks", default=12_000)
    parser.add_argument("--page", action="store_true")
    options = vars(parser.parse_args())
    in_page = options.pop("page")
    with tempfile.TemporaryDirectory() as folder:
        path = options.pop("file") or Path(folder) / "match.stavka"
        if not path.exists():
            write(Match(**options), path)
        read(path)
        if in_page:
            show(path)


if __name__ == "__main__":
    main()
