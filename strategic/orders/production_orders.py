"""Orders that are carried out by production: limits and build orders."""

from collections.abc import Sequence
from dataclasses import dataclass
from dataclasses import field as default

import numpy as np

from battlefield.field import Battlefield
from battlefield.roles import ARMS
from bridge.messages import PERCENT
from groundwork.problems import InputError
from operational.doctrine.model import ARMY_ARMS, Doctrine
from operational.doctrine.orders import BuildOrder, Item, LimitOrder, PostureOrder, StandingOrder
from operational.doctrine.wording import many
from strategic.base.limits import named, troops
from strategic.base.mix import usual_mix
from strategic.base.queues import FACTORIES
from strategic.base.wants import BEFORE_ALL, ORDERED, PROMPT, Batch, Want
from strategic.orders.tracker import OrderState
from strategic.policy import branch_name
from strategic.trees.nodes import Progress

_DELIVERY_TICKS = 120  # An item that has been out of its queue this long, and has not appeared, is lost.
_SMALL_ORDER_COUNT = 3  # So many go before the economy's growth, which they hardly delay.


def kinds_of(field: Battlefield, *names: str) -> list[int]:
    """Those that our faction can come to build, cheapest first."""
    mask = named(field, *names)
    return [kind for kind in field.tech.possible if mask[kind] and field.catalogue.buildable[kind]]


def check_buildable(order_state: OrderState, names: Sequence[str]) -> None:
    """Raises `InputError` unless one of them can be had here."""
    field, catalogue, words = order_state.field, order_state.field.catalogue, many(names, either=True)
    if not (kinds := kinds_of(field, *names)):
        raise InputError(f"{field.hello.faction.title()} cannot build any {words}")
    if all(catalogue.of("naval", "shipyard")[kinds]) and not order_state.army.assessment.geography.home_waters:
        raise InputError(f"there is no water near our base for any {words}")


def _choose_kind(order_state: OrderState, name: str, cheapest: bool) -> tuple[int, int]:
    """Of a name's kinds, the one to start next, and the cheapest main one, whose prerequisites are worth building."""
    field, policy, production = order_state.field, order_state.army.policy, order_state.tracker.production
    catalogue, coming, kinds = field.catalogue, production.queues.coming, kinds_of(field, name)
    if not catalogue.fixed[kinds].any():
        kinds = [kind for kind in kinds if catalogue.armed[kind]] or kinds
    mix = {role: part for arm in ARMY_ARMS for role, part in usual_mix(policy, arm).items() if part}
    usual = {kind: mix[role] for role in mix if (kind := field.tech.nearest(role)) in kinds}
    parts = usual or dict.fromkeys([one for one in kinds if catalogue.armed[one]] or kinds, 1.0)
    parts = {kind: part for kind, part in parts.items() if not production.against(kind, policy)} or parts
    offered = [kind for kind in parts if production.queues.offered(kind)]
    mainstays = [kind for kind in parts if parts[kind] >= max(parts.values()) / 2]
    main = min(mainstays, key=lambda kind: catalogue.cost[kind])
    kind = min(offered, key=lambda kind: (coming(kind) + 0.5) * catalogue.cost[kind] / parts[kind], default=main)
    if cheapest and catalogue.fixed[kind] and not catalogue.armed[kind]:
        kind = min(offered, key=lambda kind: catalogue.cost[kind], default=main)
    return kind, main


def _account(field: Battlefield, kind: int) -> str:
    return "economy" if field.catalogue.of("harvester", "refinery", "mcv", "power")[kind] else "special"


def ask_for(order_state: OrderState, name: str, short: int | None, hurry: bool = False) -> None:
    """Want so many more of a name; with None, one more of a kind that is being massed.

    The last few, and any in a `hurry`, go before the economy's growth.
    """
    field, queues, order = order_state.field, order_state.tracker.production.queues, order_state.order
    if not kinds_of(field, name):
        return
    kind, main = _choose_kind(order_state, name, cheapest=False)
    hurry |= bool(short and short <= _SMALL_ORDER_COUNT)
    urgency = PROMPT if hurry and queues.offered(kind) and field.count("harvester") else ORDERED
    count, account = None if short is None else queues.coming(kind) + short, _account(field, kind)
    order_state.tracker.wants.state(Want(kind, count, urgency, branch_name(order), account, order=order))
    if short is None and main != kind:
        order_state.tracker.wants.state(Want(main, 0, urgency, branch_name(order), account, order=order))
    _ask_for_a_factory(order_state, kind, short or np.inf)


def _ask_for_a_factory(order_state: OrderState, kind: int, short: float) -> None:
    """Add a factory or a pad while the units still to come would keep it busy, and money is not what holds them up."""
    field, config, production = order_state.field, order_state.army.config.construction, order_state.tracker.production
    actor, arm = field.catalogue.types[kind], ARMS[field.catalogue.arm[kind]]
    factory = field.tech.nearest(FACTORIES[arm]) if arm in FACTORIES else None
    if factory is None or not production.queues.queued(kind):
        return
    most = (config.most_barracks, config.most_factories, config.most_airfields, config.most_shipyards)
    have = field.count(FACTORIES[arm])
    backlog = short * actor.build_ticks >= have * config.backlog_ticks and have < most[ARMY_ARMS.index(arm)]
    if short == np.inf:  # There is no finish to hasten, so another factory only pays if money lies idle.
        spare = field.money / config.factory_price
    else:
        surplus = field.income - have * actor.cost / max(1, actor.build_ticks)
        spare = field.money + surplus * order_state.army.config.treasury.order_ticks
    affordable = spare >= field.catalogue.cost[factory]
    no_pad = arm == "air" and have * config.aircraft_per_pad <= field.count("air")
    if (no_pad or (backlog and affordable)) and not production.against(factory, order_state.army.policy):
        urgency = PROMPT if field.money > order_state.army.config.treasury.hoard else ORDERED
        order_state.tracker.wants.state(
            Want(factory, None, urgency, branch_name(order_state.order), pressing=True, order=order_state.order)
        )


def hindrance(order_state: OrderState) -> str:
    """What production last said of its wants."""
    said = (
        one for one in order_state.tracker.production.verdicts if one.want.order == order_state.order and one.reason
    )
    return next((f"{one.what}: {one.reason}" for one in said), "")


def keep_to_the_limit(order_state: OrderState) -> Progress:
    """Production refuses whatever would break it. This asks for what it lacks."""
    order, production, field = order_state.order, order_state.tracker.production, order_state.field
    assert isinstance(order, LimitOrder)
    limits = production.limits
    if order.at_least is None and order.at_most is None and order.most_share != 0 and not limits.of_the_army(order):
        return order_state.report("impossible", f"a share is of the army, which has no {many(order.of, either=True)}")
    production.cancel_what_breaks(order, order_state.began)
    short = (order.at_least or 0) - limits.count(limits.mask(order))
    own, total = limits.spent(order) or (0, 0)
    names = sorted(order.of, key=lambda name: float(limits.bought @ named(field, name)))
    if short > 0:
        ask_for(order_state, next(name for name in names if kinds_of(field, name)), short)
    # The limit stops any other unit that would take its share too low, so it asks for its own until none would.
    dearest = field.catalogue.cost[[kind for kind in field.tech.possible if troops(field)[kind]]].max(initial=0)
    for name in names if order.least_share and own < order.least_share * (total + dearest) else ():
        if troops(field)[kinds_of(field, name)].any():
            ask_for(order_state, name, None)
    return order_state.report("under_way", hindrance(order_state))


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
    """How many of a step the game has delivered. One that left its queue and never appeared is started again."""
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
    """What the base has only just begun makes way, and is refunded."""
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
    kind = _choose_kind(order_state, item.of, cheapest=True)[0]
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
    urgency, account = BEFORE_ALL if first else ORDERED, _account(field, kind)
    order_state.tracker.wants.state(Want(kind, None, urgency, branch_name(order), account, True, True, order, batch))
    _ask_for_a_factory(order_state, kind, short)
    progress = f"{item.of.replace('_', ' ')}, {batch.started} of {batch.size} begun"
    return (
        order_state.report("waiting", hindrance(order_state)) if refused else order_state.report("under_way", progress)
    )


def work_down_the_list(order_state: OrderState) -> Progress:
    assert isinstance(order_state.order, BuildOrder)
    return build(order_state, order_state.order.items)


def doctrine_in_effect(
    doctrine: Doctrine, active: Sequence[StandingOrder], field: Battlefield, gate: float
) -> Doctrine:
    """The leanings that suit these orders: each arm's weight follows the limits, and an attack is made boldly."""
    weights = {arm: float(getattr(doctrine, f"{arm}_weight")) for arm in ARMY_ARMS}
    changes, army = {}, [kind for kind in field.tech.possible if troops(field)[kind]]
    for order in active:
        if isinstance(order, PostureOrder) and order.stance:
            changes["aggression"] = 1.0 if order.stance in ("attack", "press") else doctrine.aggression
        if not isinstance(order, LimitOrder):
            continue
        mask, arm_of = named(field, *order.of), {kind: ARMS[field.catalogue.arm[kind]] for kind in army}
        arms = {arm for kind, arm in arm_of.items() if mask[kind]}
        if order.at_most == 0 or order.most_share == 0:
            weights |= dict.fromkeys(arms - {arm for kind, arm in arm_of.items() if not mask[kind]}, 0.0)
        elif order.least_share and arms:
            rest = (1 - order.least_share) / (sum(weights.values()) or 1)
            weights = {arm: max(weight * rest, min(weight, gate) * bool(rest)) for arm, weight in weights.items()}
            weights |= {arm: min(1, max(gate, weights[arm] + order.least_share / len(arms))) for arm in arms}
    return doctrine.model_copy(update=changes | {f"{arm}_weight": weight for arm, weight in weights.items()})
