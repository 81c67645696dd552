"""Runs many cases, in this process or in several."""

import atexit
import multiprocessing
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from pathlib import Path

from bridge.arena import Arena
from bridge.arena.maps import generate
from bridge.match import Engine
from bridge.openra.host import OpenRA
from bridge.rules import Site
from groundwork.bundled import bundled
from stavka.lab.obedience.case_runner import SEED, CaseRunner, RunOptions
from stavka.lab.obedience.cases import Case
from stavka.lab.obedience.results import CaseResult
from stavka.lab.obedience.scenes import Scene
from stavka.match.engines import openra_folder

_GROUND = bundled("obedience/maps")
_runners: list[CaseRunner] = []
"""The runners that this worker process has opened."""


def usual_map(openra: Path | None) -> str:
    return str(_GROUND["openra" if openra else "arena"]["map"])


def open_engine(openra: Path | None) -> Engine:
    """Open the engine. The arena gets an extra map, since none of its own has oil derricks."""
    if openra:
        return OpenRA(openra_folder(openra))
    arena = _GROUND["arena"]
    sites = [Site(**site) for site in arena["sites"]]
    return Arena([generate(arena["like"], SEED).model_copy(update={"name": arena["map"], "sites": sites})])


def run_cases(
    cases: Sequence[tuple[Case, Scene]], terms: RunOptions, openra: Path | None = None, jobs: int = 1
) -> Iterator[CaseResult]:
    """Run the cases, and give their results in the same order."""
    if min(jobs, len(cases)) <= 1:
        with closing(open_engine(openra)) as engine:
            runner = CaseRunner(terms, engine)
            yield from (runner.examine(*one) for one in cases)
        return
    pool = ProcessPoolExecutor(min(jobs, len(cases)), multiprocessing.get_context("spawn"))
    try:
        yield from pool.map(_examine, [(terms, openra, *one) for one in cases])
    finally:
        pool.shutdown(cancel_futures=True)


def _examine(job: tuple[RunOptions, Path | None, Case, Scene]) -> CaseResult:
    terms, openra, case, scene = job
    if not _runners:
        engine = open_engine(openra)
        atexit.register(engine.close)
        _runners.append(CaseRunner(terms, engine))
    return _runners[0].examine(case, scene)
