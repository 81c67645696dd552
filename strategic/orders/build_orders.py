"""Works through a list of things to build, one step after another."""

from collections.abc import Sequence
from dataclasses import dataclass
from dataclasses import field as default

import numpy as np

from bridge.messages import PERCENT
from operational.doctrine.orders import BuildOrder, Item
from strategic.base.queues import FACTORIES
from strategic.base.wants import BEFORE_ALL, ORDERED, Batch, Want
from strategic.orders.production_orders import account_for, ask_for_a_factory, choose_kind, kinds_of, production_delay
from strategic.orders.tracker import OrderState
from strategic.policy import branch_name
from strategic.trees.nodes import Progress

_DELIVERY_TICKS = 120  # An item that has been out of its queue this long, and has not appeared, is lost.


@dataclass
class _Steps:
    items: Sequence[Item] = ()
    batches: list[Batch] = default(default_factory=list)
    done: int = 0

    def follow(self, items: Sequence[Item], near: complex | None) -> None:
        """When the list is amended or cut, what has been built for the items that remain still counts."""
        if items == self.items:
            return
        old = list(zip(self.items, self.batches, strict=True))
        self.items, self.batches, self.done = items, [], 0
        for item in items:
            same = next((index for index, (one, _) in enumerate(old) if one.of == item.of), None)
            batch = Batch(item.count, near) if same is None else old.pop(same)[1]
            batch.size = item.count
            self.batches.append(batch)


def _delivered(order_state: OrderState, batch: Batch) -> int:
    """How many of a step's items the game has delivered.

    One that left its queue and never appeared is started again.
    """
    production = order_state.tracker.production
    arrived = sum(max(0, production.built(kind) - before) for kind, before in batch.baseline.items())
    if any(map(production.queues.queued, batch.baseline)):
        batch.last_queued = order_state.field.tick
    elif (
        order_state.field.tick - batch.last_queued
        > _DELIVERY_TICKS + order_state.army.config.attention.ticks_between_decisions
    ):
        batch.started = min(batch.started, arrived)
    return min(batch.started, arrived)


def _clear_the_queue(order_state: OrderState, kind: int) -> None:
    """Cancel a building that the base has only just begun, to free the queue. The game refunds it."""
    queues = order_state.tracker.production.queues
    other = queues.barely_begun_by_the_base(order_state.field.catalogue.types[kind].queue)
    if other is not None and other != kind and queues.offered(kind):
        queues.cancel(other)


def _take_over(order_state: OrderState, batch: Batch, kind: int) -> None:
    """If the base began a step's building while the steps before were under way, it counts for the step."""
    production = order_state.tracker.production
    begun_since = production.queues.queued(kind) and kind not in production.queues.queued_before(order_state.began + 1)
    if order_state.field.catalogue.fixed[kind] and begun_since and not batch.started and batch.near is None:
        batch.baseline[kind], batch.started = production.built(kind), 1


def _goes_first(order_state: OrderState, kind: int, count: int) -> bool:
    """Whether a step goes before the base's essentials.

    A single item does. Several do not if they need a larger economy, nor prerequisites that delay the first troops.
    """
    field, config = order_state.field, order_state.army.config.treasury
    needed = list(field.tech.steps_to(kind, np.flatnonzero(field.counts).tolist()))
    factories = [FACTORIES[arm] for arm in order_state.army.force_plan.arms]
    if len(needed) > 1 and factories and not field.count(*factories):
        return False
    cost = count * field.catalogue.cost[kind] + field.catalogue.cost[needed].sum()
    return count + len(needed) == 1 or bool(cost <= field.money + field.income * config.order_ticks)


def _queues_needed_soon(order_state: OrderState, kind: int, count: int, later: Sequence[Item]) -> frozenset[str]:
    """The queues of the later steps whose turn is near, while `count` of a kind are still to come.

    A queue of units is kept free for no longer than the next step's unit takes to build.
    """
    field, types, most = (
        order_state.field,
        order_state.field.catalogue.types,
        order_state.army.config.construction.reserve_ticks,
    )
    if field.tech.next_step(kind, np.flatnonzero(field.counts).tolist()) is not None:
        return frozenset()
    ticks, soon, queue = float(count * types[kind].build_ticks), set(), field.queues.get(types[kind].queue)
    if queue and (current := field.catalogue.kind.get(queue.current_item)) is not None:
        ticks += types[current].build_ticks * ((current != kind) - queue.current_progress / PERCENT)
    for item in later:
        actor = types[kinds_of(field, item.of)[0]]
        if ticks <= (most if actor.domain == "fixed" else min(most, actor.build_ticks)):
            soon.add(actor.queue)
        ticks += item.count * actor.build_ticks
    return frozenset(soon)


def build(order_state: OrderState, items: Sequence[Item], near: complex | None = None) -> Progress:
    """Build the items in order. Each step is finished before the next begins."""
    field, steps, order = order_state.field, order_state.notes(_Steps), order_state.order
    steps.follow(items, near)
    while steps.done < len(items) and _delivered(order_state, steps.batches[steps.done]) >= items[steps.done].count:
        steps.done += 1
    if steps.done == len(items):
        return order_state.report("done")
    item, batch = items[steps.done], steps.batches[steps.done]
    kind = choose_kind(order_state, item.of, cheapest=True)[0]
    if steps.done:
        _take_over(order_state, batch, kind)
    short = max(0, batch.size - batch.started)
    refused = any(one.want.batch is batch and one.state == "refused" for one in order_state.tracker.production.verdicts)
    first = not short or _goes_first(order_state, kind, short)
    to_come, later = (
        short + sum(map(order_state.tracker.production.queues.queued, batch.baseline)),
        items[steps.done + 1 :],
    )
    batch.reserves = _queues_needed_soon(order_state, kind, to_come, later) if first and not refused else frozenset()
    if first and not batch.started and not refused:
        _clear_the_queue(order_state, kind)
    urgency, account = BEFORE_ALL if first else ORDERED, account_for(field, kind)
    order_state.tracker.wants.state(Want(kind, None, urgency, branch_name(order), account, True, True, order, batch))
    ask_for_a_factory(order_state, kind, short)
    progress = f"{item.of.replace('_', ' ')}, {batch.started} of {batch.size} begun"
    return (
        order_state.report("waiting", production_delay(order_state))
        if refused
        else order_state.report("under_way", progress)
    )


def build_the_list(order_state: OrderState) -> Progress:
    assert isinstance(order_state.order, BuildOrder)
    return build(order_state, order_state.order.items)
