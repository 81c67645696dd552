"""The orders' tree: a branch for each order, side by side."""

from collections.abc import Callable
from functools import wraps

from py_trees.behaviour import Behaviour

from groundwork.problems import InputError
from operational.clashes import without_waiting_for
from operational.orders import BuildOrder, LimitOrder, PostureOrder, StandingOrder, TaskOrder, parts_of, prerequisites
from operational.wording import clock
from strategic.base.limits import named
from strategic.brief import words_of
from strategic.cause import NEVER, Reading, spoken
from strategic.obedience import errands  # noqa: F401 (it registers the tasks' mission)
from strategic.obedience.conditions import THE_TICK, awaited_in_vain, compiled
from strategic.obedience.desk import OVER, Docket
from strategic.obedience.muster import prepare_the_task, see_to_the_task
from strategic.obedience.postures import take_up_the_posture
from strategic.obedience.supply import check_buildable, keep_to_the_limit, work_down_the_list
from strategic.obedience.tasks import check_task
from strategic.obedience.works import WORKS, check_work, expansion_to_come, wait_for_the_expansion
from strategic.tree import (
    FAILURE,
    RUNNING,
    SUCCESS,
    Gauge,
    Progress,
    all_of,
    do,
    first_of,
    for_each,
    gauge,
    holds,
    side_by_side,
    unless,
    when,
)

_BEACON_TICKS, _BEACON_PATIENCE = 375, 750  # Time to type an order after a beacon, and to place one after an order.

over = Gauge[Docket]("over", lambda docket: docket.status in OVER)
checked = Gauge[Docket]("checked", lambda docket: docket.checked)
begun = Gauge[Docket]("begun", lambda docket: docket.first_began != NEVER)


def _check(docket: Docket) -> None:
    order, field = docket.order, docket.field
    for comparison in (one for when_ in (order.when, order.until) if when_ for one in when_.comparisons):
        named(field, *comparison.of)
        if comparison.where:
            docket.find(comparison.where)
    match order:
        case LimitOrder():
            named(field, *order.of)
            if order.at_least or order.least_share:
                check_buildable(docket, order.of)
        case BuildOrder():
            for item in order.items:
                check_buildable(docket, (item.of,))
        case PostureOrder():
            named(field, *order.first)
            for place in order.keep_out:
                docket.find(place)
        case TaskOrder():
            (check_work if order.do in WORKS else check_task)(docket)


def _names_a_beacon(order: StandingOrder) -> bool:
    places = (order.where, order.via) if isinstance(order, TaskOrder) else getattr(order, "keep_out", ())
    return any(place and parts_of(place)[1] == "beacon" for place in places)


@gauge
def beacon_to_come(docket: Docket) -> float:
    """Whether there is an ally who could place one, and none is new enough to be the one that the order means."""
    beacon = docket.field.beacon
    return bool(docket.field.hello.allies) and (beacon is None or beacon.tick < docket.given - _BEACON_TICKS)


def wait_for_a_beacon(docket: Docket) -> Progress:
    if docket.field.tick - docket.given > _BEACON_PATIENCE:
        return docket.report("failed", "no beacon was placed")
    return docket.report("waiting", "a beacon")


def check_that_it_can_be_done(docket: Docket) -> Progress:
    """It succeeds, and so ends the order, if it cannot."""
    docket.checked = True
    try:
        _check(docket)
    except InputError as error:
        return docket.report("impossible", str(error).rstrip("."))
    return FAILURE


def begin(docket: Docket) -> Progress:
    """It succeeds, so that the order's work runs, unless another order has suspended or replaced it."""
    if not docket.begun:
        docket.began = docket.field.tick
        docket.first_began = docket.began if docket.first_began == NEVER else docket.first_began
        docket.desk.settle()
    return SUCCESS if docket.active else RUNNING


@gauge
def can_never_begin(docket: Docket) -> float:
    in_vain = awaited_in_vain(docket)
    return bool(in_vain) and without_waiting_for(docket.written, in_vain) is None


def give_up_waiting(docket: Docket) -> Progress:
    number = awaited_in_vain(docket)[0]
    if (status := docket.desk.status_of(number)) in ("failed", "impossible"):
        return docket.report("failed", f"order {number}, which comes first, was not carried out")
    return docket.report("withdrawn", f"order {number}, which it waited for, is {status}")


def _unmet(reading: Reading) -> str:
    if reading.question.label == THE_TICK and ">" in reading.question.sign:
        return f"it is not yet {clock(reading.threshold)}"
    return spoken(*reading.plain())


def wait(docket: Docket) -> Progress:
    before = docket.order.after and docket.desk.status_of(docket.order.after)
    unmet = [one for one in docket.desk.orders.cause().readings if not one.held and not one.question.yes_or_no]
    reasons = [f"order {docket.order.after} to be done"] if before and before != "done" else []
    awaited = docket.order.when
    read = len(awaited.comparisons) if awaited and awaited.any else 1  # Those before them are of `until`.
    return docket.report("waiting", "; ".join(reasons or [_unmet(one) for one in unmet[-read:]]))


def _work(order: StandingOrder) -> Callable[[Docket], Progress]:
    if isinstance(order, TaskOrder):
        work = WORKS.get(order.do, see_to_the_task)
    else:
        work = {"limit": keep_to_the_limit, "build": work_down_the_list, "posture": take_up_the_posture}[order.kind]

    @wraps(work)
    def run(docket: Docket) -> Progress:
        progress, docket.fresh = work(docket), False
        return progress

    return run


def _branch(order: StandingOrder) -> Behaviour:
    after = Gauge[Docket](f"order {order.after} done", lambda docket: docket.desk.status_of(order.after) == "done")
    due = all_of("due", holds(after) if order.after else None, compiled(order.when))
    until = compiled(order.until, ending=True)
    prepares = isinstance(order, TaskOrder) and order.do not in WORKS and order.when
    life = first_of(
        "how it stands",
        when(unless(checked), holds(beacon_to_come), do(wait_for_a_beacon)) if _names_a_beacon(order) else None,
        when(unless(checked), holds(expansion_to_come), do(wait_for_the_expansion)),
        when(unless(checked), do(check_that_it_can_be_done)),
        until and when(until, do(lambda docket: docket.report("done", "its time is up"), "end")),
        when(first_of("its time has come", holds(begun), due) if due.children else None, do(begin), do(_work(order))),
        when(holds(can_never_begin), do(give_up_waiting)) if prerequisites(order) else None,
        do(prepare_the_task) if prepares else None,
        do(wait),
    )
    return for_each(words_of(order), lambda desk: [desk.dockets[order.id]], when(unless(over), life))


def orders_tree(orders: tuple[StandingOrder, ...]) -> Behaviour:
    return side_by_side("orders", *map(_branch, orders))
