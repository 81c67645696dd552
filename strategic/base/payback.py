"""How soon another harvester, refinery or yard would earn its price, by the rules' figures and the ore left."""

from collections.abc import Callable
from dataclasses import dataclass
from dataclasses import field as default

import numpy as np

from battlefield.arrays import Floats, Places
from strategic.base.context import Base
from strategic.base.mining import MINE_CREDITS_PER_TICK, Mining
from strategic.base.ore_sites import expansion_site, safe_fields
from strategic.trees.cause import NEVER
from strategic.trees.nodes import SUCCESS, Gauge, Progress

_RENEW_TICKS = 250  # Paybacks are worked out this often, or when something is built.
FURTHEST_FACTOR = 2  # Harvesters are not sent to ore beyond this many times `economy.worked_cells`.
_DOCK_OFFSET = 1j  # From a refinery's middle to where harvesters unload.


@dataclass
class _Paybacks:
    ticks: dict[str, float] = default(default_factory=dict)
    """By the role to buy."""
    tick: int = NEVER
    owned: tuple[int, int] = (0, 0)


def _drives(base: Base, refineries: Places, speed: float) -> Floats:
    """By ore field, the ticks from the nearest of these refineries. Infinite if it is too far, or not safe."""
    field, safe = base.field, safe_fields(base)
    docks = field.land.nearest_cells()[field.land.indices(refineries + _DOCK_OFFSET)]
    cells = np.array([ore.distance[docks].min(initial=np.inf) if ore in safe else np.inf for ore in field.ore_fields])
    return np.where(cells <= FURTHEST_FACTOR * base.config.economy.worked_cells, cells / speed, np.inf)


def _steps(base: Base, kind: int) -> list[int]:
    """The kind, after whichever of its prerequisites we lack."""
    owned = np.flatnonzero(base.field.counts).tolist()
    steps: list[int] = []
    while (step := base.field.tech.next_step(kind, owned + steps)) is not None and step not in steps:
        steps.append(step)
    return [*steps, kind]


def _payback(base: Base, now: Mining, change: Callable[[Mining], Mining], kinds: list[int], drive: float = 0) -> float:
    """The ticks to build these kinds in turn and drive to the site, plus those for the extra income to pay for them."""
    types, horizon = [base.field.catalogue.types[kind] for kind in kinds], base.config.economy.horizon_ticks
    ready = drive + sum(one.build_ticks for one in types) * base.field.handicaps.delay
    then = now.later(ready)
    gain, cost = change(then).income(horizon) - then.income(horizon), sum(one.cost for one in types)
    return ready + cost / gain if gain * horizon > cost else np.inf


def _work_out(base: Base) -> dict[str, float]:
    field, catalogue = base.field, base.field.catalogue
    harvester, refinery, vehicle = map(field.tech.nearest, ("harvester", "refinery", "mcv"))
    if harvester is None or refinery is None or not field.ore_fields:
        return {}
    speed, refineries = catalogue.speed[harvester], field.buildings.having(catalogue.of("refinery")).pos
    growth = np.array([ore.mines * MINE_CREDITS_PER_TICK for ore in field.ore_fields])
    harvesters = base.production.queues.coming(harvester)
    now = Mining(field.ore_by_field, growth, _drives(base, refineries, speed), harvesters, len(refineries))

    def refinery_at(place: complex) -> Callable[[Mining], Mining]:
        drives = _drives(base, np.array([place]), speed)
        comes_with_a_harvester = bool(catalogue.types[refinery].free_unit)
        return lambda mining: (mining.with_harvester() if comes_with_a_harvester else mining).with_refinery(drives)

    ticks = {"harvester": _payback(base, now, Mining.with_harvester, [harvester])}
    if (place := base.placer.best_refinery_place(refinery)) is not None:
        ticks["refinery"] = _payback(base, now, refinery_at(place), [refinery])
    if vehicle is not None and (site := expansion_site(base)) is not None:
        drive = field.land.distances(base.assessment.home, np.array([site]))[0] / catalogue.speed[vehicle]
        ticks["mcv"] = _payback(base, now, refinery_at(site), [*_steps(base, vehicle), refinery], drive)
    return ticks


def work_out_paybacks(base: Base) -> Progress:
    field, kept = base.field, base.notes(_Paybacks)
    owned = (len(field.buildings), sum(map(base.production.queues.coming, field.catalogue.kinds("harvester"))))
    if field.tick - kept.tick >= _RENEW_TICKS or kept.owned != owned:
        kept.ticks, kept.tick, kept.owned = _work_out(base), field.tick, owned
    return SUCCESS


def payback(role: str) -> Gauge[Base]:
    """The ticks until one more `harvester`, `refinery` or `mcv` has paid for itself. Infinite if it never would."""
    name = f"ticks for a {'yard' if role == 'mcv' else role} to pay back"
    return Gauge(name, lambda base: base.notes(_Paybacks).ticks.get(role, np.inf), "economy.horizon_ticks")
