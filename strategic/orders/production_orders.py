"""How an order asks production for units and buildings, and how a limit is kept."""

from collections.abc import Sequence

import numpy as np

from battlefield.field import Battlefield
from battlefield.roles import ARMS
from groundwork.problems import InputError
from operational.doctrine.model import ARMY_ARMS
from operational.doctrine.orders import LimitOrder
from operational.doctrine.wording import many
from strategic.base.limits import named, troops
from strategic.base.mix import usual_mix
from strategic.base.queues import FACTORIES
from strategic.base.wants import ORDERED, PROMPT, Want
from strategic.orders.tracker import OrderState
from strategic.policy import branch_name
from strategic.trees.nodes import Progress

_SMALL_ORDER_COUNT = 3  # This many units go before the economy's growth, which they hardly delay.


def kinds_of(field: Battlefield, *names: str) -> list[int]:
    """The kinds with these names that our faction can build, cheapest first."""
    mask = named(field, *names)
    return [kind for kind in field.tech.possible if mask[kind] and field.catalogue.buildable[kind]]


def check_buildable(order_state: OrderState, names: Sequence[str]) -> None:
    """Raises `InputError` unless one of them can be had here."""
    field, catalogue, words = order_state.field, order_state.field.catalogue, many(names, either=True)
    if not (kinds := kinds_of(field, *names)):
        raise InputError(f"{field.hello.faction.title()} cannot build any {words}")
    if all(catalogue.of("naval", "shipyard")[kinds]) and not order_state.army.assessment.geography.home_waters:
        raise InputError(f"there is no water near our base for any {words}")


def choose_kind(order_state: OrderState, name: str, cheapest: bool) -> tuple[int, int]:
    """Of the kinds with this name: the one to start next, and the cheapest main one, which is worth unlocking."""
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


def account_for(field: Battlefield, kind: int) -> str:
    return "economy" if field.catalogue.of("harvester", "refinery", "mcv", "power")[kind] else "special"


def ask_for(order_state: OrderState, name: str, short: int | None, hurry: bool = False) -> None:
    """Ask production for `short` more of a name or, with None, for one more of a kind that is being massed.

    The last few units, and any in a `hurry`, go before the economy's growth.
    """
    field, queues, order = order_state.field, order_state.tracker.production.queues, order_state.order
    if not kinds_of(field, name):
        return
    kind, main = choose_kind(order_state, name, cheapest=False)
    hurry |= bool(short and short <= _SMALL_ORDER_COUNT)
    urgency = PROMPT if hurry and queues.offered(kind) and field.count("harvester") else ORDERED
    count, account = None if short is None else queues.coming(kind) + short, account_for(field, kind)
    order_state.tracker.wants.state(Want(kind, count, urgency, branch_name(order), account, order=order))
    if short is None and main != kind:
        order_state.tracker.wants.state(Want(main, 0, urgency, branch_name(order), account, order=order))
    ask_for_a_factory(order_state, kind, short or np.inf)


def ask_for_a_factory(order_state: OrderState, kind: int, short: float) -> None:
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


def production_delay(order_state: OrderState) -> str:
    """Why production is not building what the order wants, or an empty string."""
    said = (
        one
        for one in order_state.tracker.production.verdicts
        if one.want.order == order_state.order and one.reason and one.state != "met"
    )
    return next((f"{one.what}: {one.reason}" for one in said), "")


def keep_to_the_limit(order_state: OrderState) -> Progress:
    """Ask for what the limit lacks. Production itself refuses whatever would break it."""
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
    return order_state.report("under_way", production_delay(order_state))
