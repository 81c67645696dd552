"""The orders' tree: a branch for each order, side by side."""

from collections.abc import Callable
from functools import wraps

from py_trees.behaviour import Behaviour

from groundwork.problems import InputError
from operational.doctrine.clashes import without_waiting_for
from operational.doctrine.orders import (
    BuildOrder,
    LimitOrder,
    PostureOrder,
    StandingOrder,
    TaskOrder,
    parts_of,
    prerequisites,
)
from operational.doctrine.wording import clock
from strategic.base.limits import named
from strategic.orders import task_squads  # noqa: F401 (it registers the tasks' mission)
from strategic.orders.base_tasks import BASE_TASKS, check_base_task, expansion_to_come, wait_for_the_expansion
from strategic.orders.build_orders import build_the_list
from strategic.orders.conditions import THE_TICK, compiled, failed_prerequisites
from strategic.orders.postures import carry_out_the_posture
from strategic.orders.production_orders import check_buildable, keep_to_the_limit
from strategic.orders.task_branch import carry_out_the_task
from strategic.orders.task_production import prepare_the_task
from strategic.orders.tasks import check_task
from strategic.orders.tracker import FINAL_STATUSES, OrderState
from strategic.policy import branch_name
from strategic.trees.cause import NEVER, Reading, spoken
from strategic.trees.nodes import (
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

_BEACON_TICKS, _BEACON_WAIT_TICKS = 375, 750  # Time to type an order after a beacon, and to place one after an order.

over = Gauge[OrderState]("over", lambda order_state: order_state.status in FINAL_STATUSES)
checked = Gauge[OrderState]("checked", lambda order_state: order_state.checked)
begun = Gauge[OrderState]("begun", lambda order_state: order_state.first_began != NEVER)


def _check(order_state: OrderState) -> None:
    order, field = order_state.order, order_state.field
    for comparison in (one for when_ in (order.when, order.until) if when_ for one in when_.comparisons):
        named(field, *comparison.of)
        if comparison.where:
            order_state.find(comparison.where)
    match order:
        case LimitOrder():
            named(field, *order.of)
            if order.at_least or order.least_share:
                check_buildable(order_state, order.of)
        case BuildOrder():
            for item in order.items:
                check_buildable(order_state, (item.of,))
        case PostureOrder():
            named(field, *order.first)
            for place in order.keep_out:
                order_state.find(place)
        case TaskOrder():
            (check_base_task if order.do in BASE_TASKS else check_task)(order_state)


def _names_a_beacon(order: StandingOrder) -> bool:
    places = (order.where, order.via) if isinstance(order, TaskOrder) else getattr(order, "keep_out", ())
    return any(place and parts_of(place)[1] == "beacon" for place in places)


@gauge
def beacon_to_come(order_state: OrderState) -> float:
    """Whether to wait for a beacon: an ally could place one, and none is recent enough to be the one meant."""
    beacon = order_state.field.beacon
    return bool(order_state.field.hello.allies) and (beacon is None or beacon.tick < order_state.given - _BEACON_TICKS)


def wait_for_a_beacon(order_state: OrderState) -> Progress:
    if order_state.field.tick - order_state.given > _BEACON_WAIT_TICKS:
        return order_state.report("failed", "no beacon was placed")
    return order_state.report("waiting", "a beacon")


def check_that_it_can_be_done(order_state: OrderState) -> Progress:
    """If the order is impossible, end it and succeed. Otherwise fail, so that the next branch runs."""
    order_state.checked = True
    try:
        _check(order_state)
    except InputError as error:
        return order_state.report("impossible", str(error).rstrip("."))
    return FAILURE


def begin(order_state: OrderState) -> Progress:
    """Start the order. It succeeds, so that the work runs, unless another order has suspended or replaced it."""
    if not order_state.begun:
        order_state.began = order_state.field.tick
        order_state.first_began = order_state.began if order_state.first_began == NEVER else order_state.first_began
        order_state.tracker.settle()
    return SUCCESS if order_state.active else RUNNING


@gauge
def can_never_begin(order_state: OrderState) -> float:
    failed = failed_prerequisites(order_state)
    return bool(failed) and without_waiting_for(order_state.written, failed) is None


def give_up_waiting(order_state: OrderState) -> Progress:
    number = failed_prerequisites(order_state)[0]
    if (status := order_state.tracker.status_of(number)) in ("failed", "impossible"):
        return order_state.report("failed", f"order {number}, which comes first, was not carried out")
    return order_state.report("withdrawn", f"order {number}, which it waited for, is {status}")


def _unmet(reading: Reading) -> str:
    if reading.question.label == THE_TICK and ">" in reading.question.sign:
        return f"it is not yet {clock(reading.threshold)}"
    return spoken(*reading.plain())


def wait(order_state: OrderState) -> Progress:
    before = order_state.order.after and order_state.tracker.status_of(order_state.order.after)
    unmet = [one for one in order_state.tracker.orders.cause().readings if not one.held and not one.question.yes_or_no]
    reasons = [f"order {order_state.order.after} to be done"] if before and before != "done" else []
    awaited = order_state.order.when
    read = len(awaited.comparisons) if awaited and awaited.any else 1  # Those before them are of `until`.
    return order_state.report("waiting", "; ".join(reasons or [_unmet(one) for one in unmet[-read:]]))


def _work(order: StandingOrder) -> Callable[[OrderState], Progress]:
    if isinstance(order, TaskOrder):
        work = BASE_TASKS.get(order.do, carry_out_the_task)
    else:
        work = {"limit": keep_to_the_limit, "build": build_the_list, "posture": carry_out_the_posture}[order.kind]

    @wraps(work)
    def run(order_state: OrderState) -> Progress:
        progress, order_state.fresh = work(order_state), False
        return progress

    return run


def _branch(order: StandingOrder) -> Behaviour:
    after = Gauge[OrderState](
        f"order {order.after} done", lambda order_state: order_state.tracker.status_of(order.after) == "done"
    )
    due = all_of("due", holds(after) if order.after else None, compiled(order.when))
    until = compiled(order.until, ending=True)
    prepares = isinstance(order, TaskOrder) and order.do not in BASE_TASKS and order.when
    life = first_of(
        "next step",
        when(unless(checked), holds(beacon_to_come), do(wait_for_a_beacon)) if _names_a_beacon(order) else None,
        when(unless(checked), holds(expansion_to_come), do(wait_for_the_expansion)),
        when(unless(checked), do(check_that_it_can_be_done)),
        until and when(until, do(lambda order_state: order_state.report("done", "its time is up"), "end")),
        when(first_of("ready to begin", holds(begun), due) if due.children else None, do(begin), do(_work(order))),
        when(holds(can_never_begin), do(give_up_waiting)) if prerequisites(order) else None,
        do(prepare_the_task) if prepares else None,
        do(wait),
    )
    return for_each(branch_name(order), lambda tracker: [tracker.order_states[order.id]], when(unless(over), life))


def orders_tree(orders: tuple[StandingOrder, ...]) -> Behaviour:
    return side_by_side("orders", *map(_branch, orders))
