"""Tries many cases, in this process or in several."""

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
from stavka.engines import openra_folder
from stavka.obedience.cases import Case
from stavka.obedience.findings import Finding
from stavka.obedience.scenes import Scene
from stavka.obedience.trial import SEED, Examiner, Terms

_GROUND = bundled("obedience/maps")
_examiners: list[Examiner] = []
"""A worker process's own."""


def usual_map(openra: Path | None) -> str:
    return str(_GROUND["openra" if openra else "arena"]["map"])


def open_engine(openra: Path | None) -> Engine:
    """The arena gets one more map, as none of its own has derricks."""
    if openra:
        return OpenRA(openra_folder(openra))
    arena = _GROUND["arena"]
    sites = [Site(**site) for site in arena["sites"]]
    return Arena([generate(arena["like"], SEED).model_copy(update={"name": arena["map"], "sites": sites})])


def examine_all(
    cases: Sequence[tuple[Case, Scene]], terms: Terms, openra: Path | None = None, jobs: int = 1
) -> Iterator[Finding]:
    """In the order of the cases."""
    if min(jobs, len(cases)) <= 1:
        with closing(open_engine(openra)) as engine:
            examiner = Examiner(terms, engine)
            yield from (examiner.examine(*one) for one in cases)
        return
    pool = ProcessPoolExecutor(min(jobs, len(cases)), multiprocessing.get_context("spawn"))
    try:
        yield from pool.map(_examine, [(terms, openra, *one) for one in cases])
    finally:
        pool.shutdown(cancel_futures=True)


def _examine(job: tuple[Terms, Path | None, Case, Scene]) -> Finding:
    terms, openra, case, scene = job
    if not _examiners:
        engine = open_engine(openra)
        atexit.register(engine.close)
        _examiners.append(Examiner(terms, engine))
    return _examiners[0].examine(case, scene)
