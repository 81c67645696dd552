"""The tasks that the base carries out: expanding, fortifying, selling and using a power."""

import math
from dataclasses import dataclass

import numpy as np

from bridge.commands import Sell
from groundwork.problems import InputError
from operational.doctrine.orders import Item, StandingOrder, TaskOrder, parts_of
from strategic.base.limits import named
from strategic.orders.build_orders import build
from strategic.orders.power_tasks import check_power, use_the_power
from strategic.orders.production_orders import ask_for, check_buildable, kinds_of, production_delay
from strategic.orders.tasks import task_of
from strategic.orders.tracker import FINAL_STATUSES, OrderState, OrderTracker
from strategic.trees.cause import NEVER
from strategic.trees.nodes import Progress, gauge

_BUILDING_CELLS = 14  # A yard builds about this far.
_DEPLOY_CELLS = 5  # A new yard may stand this much further off, where there was room for it.
_MOST_VEHICLES = 2  # Construction vehicles that are built for one order.
_SALE_TICKS, _SALE_TRIES = 150, 3  # Long enough for a sold building to go; and how often the command is sent.


@dataclass
class _Site:
    place: complex | None = None
    """Chosen once, when the task begins."""
    yards: tuple[int, ...] = ()
    vehicles: int = 0
    """The ids of our yards at that time, and how many construction vehicles had been built."""


def _site(order_state: OrderState) -> complex:
    """Where the task builds. An expansion that names no place goes to the nearest ore that no refinery works."""
    order, field = task_of(order_state), order_state.field
    if order.where and not (order.do == "expand" and order.where.endswith("our_base")):
        return order_state.find(order.where)
    if order.do != "expand":
        return order_state.army.assessment.rally
    ore, refineries = (
        order_state.resolver.find_all("ore near our_base"),
        field.buildings.having(field.catalogue.of("refinery")),
    )
    worked = order_state.army.config.economy.worked_cells
    ours = field.land.zones_at(ore) == field.land.zone_at(order_state.army.assessment.home)
    home = order_state.army.assessment.home
    fresh = [one for one in ore[ours].tolist() if not len(refineries.within(worked, one)) and abs(one - home) > worked]
    if not fresh:
        raise InputError("all the ore within our reach is worked already")
    order_state.places["ore"] = complex(fresh[0])
    return order_state.places["ore"]


def check_base_task(order_state: OrderState) -> None:
    """Raises `InputError` if it cannot be done here."""
    order, field = task_of(order_state), order_state.field
    if order.do == "power":
        check_power(order_state)
    elif order.do == "sell":
        if not (named(field, *order.target or order.who) & field.catalogue.fixed).any():
            raise InputError("only buildings can be sold, and the order names none")
    else:
        check_buildable(order_state, ("refinery",) if order.do == "expand" else order.target or ("tower",))
    place = np.array([_site(order_state)])
    if order.do == "expand" and field.land.standoff(place, field.land.zone_at(field.home))[0] > _BUILDING_CELLS:
        raise InputError("no land leads there")


def _expand_orders(tracker: OrderTracker) -> list[OrderState]:
    """The orders to expand that are done or may still be, the latest first."""
    return [
        order_state
        for order_state in reversed(tracker.order_states.values())
        if isinstance(order_state.order, TaskOrder)
        and order_state.order.do == "expand"
        and (order_state.status == "done" or order_state.status not in FINAL_STATUSES)
    ]


def ordered_expansion(tracker: OrderTracker) -> complex | None:
    """The site of the latest order to expand that has chosen one."""
    return next((site for one in _expand_orders(tracker) if (site := one.notes(_Site).place) is not None), None)


def _names_the_expansion(order: StandingOrder) -> bool:
    places = [order.where, order.via] if isinstance(order, TaskOrder) else list(getattr(order, "keep_out", ()))
    places += [one.where for when in (order.when, order.until) if when for one in when.comparisons]
    return any(parts_of(place)[1] == "expansion" for place in places)


@gauge
def expansion_to_come(order_state: OrderState) -> float:
    """Whether the order names the expansion, and the latest order to expand has yet to choose its site."""
    latest = next(iter(_expand_orders(order_state.tracker)), order_state)
    unsited = latest is not order_state and latest.status not in FINAL_STATUSES and latest.notes(_Site).place is None
    return unsited and latest.order.after != order_state.order.id and _names_the_expansion(order_state.order)


def wait_for_the_expansion(order_state: OrderState) -> Progress:
    return order_state.report("waiting", "the site of the expansion")


def _vehicles_built(order_state: OrderState) -> int:
    return sum(map(order_state.tracker.production.built, order_state.field.catalogue.kinds("mcv")))


def _build_there(order_state: OrderState, items: list[Item]) -> Progress:
    """Build these at the task's site. If no yard can build there, a construction vehicle is sent first."""
    order, field, site = task_of(order_state), order_state.field, order_state.notes(_Site)
    yards = field.buildings.having(field.catalogue.of("yard"))
    if site.place is None:
        try:
            site.place = _site(order_state)
        except InputError as error:  # The map has changed while the order waited.
            return order_state.report("failed", str(error))
        order_state.tracker.sites.expansion = ordered_expansion(order_state.tracker)
    if not len(yards):
        return order_state.report("waiting", "a construction yard")
    if not site.yards:
        site.yards, site.vehicles = tuple(yards.ids), _vehicles_built(order_state)
    reach = _BUILDING_CELLS * (1 if order.do == "expand" or order.where == "expansion" else 2)
    slack = _DEPLOY_CELLS * ~np.isin(yards.id, site.yards)
    if (np.abs(yards.pos - site.place) <= reach + slack).any():
        return build(order_state, items, site.place)
    order_state.tracker.sites.next_yard = site.place
    if not order_state.tracker.production.limits.count(field.catalogue.of("mcv")):
        if _vehicles_built(order_state) - site.vehicles >= _MOST_VEHICLES:
            return order_state.report("failed", f"{_MOST_VEHICLES} construction vehicles did not get there")
        ask_for(order_state, "mcv", 1)
    return order_state.report("under_way", production_delay(order_state) or "a construction vehicle is on its way")


def expand(order_state: OrderState) -> Progress:
    return _build_there(order_state, [Item(of="refinery")])


def fortify(order_state: OrderState) -> Progress:
    """Build towers. The count is divided among the kinds that the order names."""
    order = task_of(order_state)
    names = [name for name in order.target or ("tower",) if kinds_of(order_state.field, name)]
    count = order.count or max(order_state.army.config.defence.ordered_towers, len(names))
    each, extra = divmod(count, len(names))
    counts = [each + (index < extra) for index in range(len(names))]
    return _build_there(order_state, [Item(of=name, count=n) for name, n in zip(names, counts, strict=True) if n])


@dataclass
class _Sale:
    buildings: tuple[int, ...] = ()
    sent: int = NEVER
    tries: int = 0


def sell(order_state: OrderState) -> Progress:
    """Sell those nearest to the place named, or else to the enemy. It is done when they have gone."""
    order, field, sale = task_of(order_state), order_state.field, order_state.notes(_Sale)
    if not sale.buildings:
        owned = field.buildings.having(named(field, *order.target or order.who))
        near = order_state.find(order.where) if order.where else order_state.army.assessment.enemy
        if order.where and not order.count:
            owned = owned[order_state.resolver.area(order.where)[field.land.indices(owned.pos)]]
        if not len(owned):
            return order_state.report("failed", "we have none there" if order.where else "we have none")
        count = min(order.count or math.ceil((order.share or 1) * len(owned)), len(owned) - order.keep)
        if count <= 0:
            return order_state.report("done", f"none sold, as we have only {len(owned)}")
        sale.buildings = tuple(owned.id[np.argsort(np.abs(owned.pos - near), kind="stable")[:count]].tolist())
    standing = tuple(one for one in sale.buildings if one in field.buildings.id)
    if not standing:
        return order_state.report("done", f"{len(sale.buildings)} sold")
    if field.tick - max(sale.sent, order_state.tracker.orders.delayed) >= _SALE_TICKS or not sale.tries:
        if sale.tries == _SALE_TRIES:
            return order_state.report("failed", f"the game would not sell {len(standing)} of {len(sale.buildings)}")
        order_state.tracker.orders.send(Sell(actor_ids=standing))
        sale.sent, sale.tries = field.tick, sale.tries + 1
    return order_state.report("under_way", f"selling {len(standing)}")


BASE_TASKS = {"expand": expand, "fortify": fortify, "sell": sell, "power": use_the_power}
