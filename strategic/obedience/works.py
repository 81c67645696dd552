"""The tasks that the base carries out: expanding, fortifying and selling. `WORKS` also lists the use of a power."""

import math
from dataclasses import dataclass

import numpy as np

from bridge.commands import Sell
from groundwork.problems import InputError
from operational.orders import Item, StandingOrder, TaskOrder, parts_of
from strategic.base.limits import named
from strategic.cause import NEVER
from strategic.obedience.desk import OVER, Desk, Docket
from strategic.obedience.power_tasks import check_power, use_the_power
from strategic.obedience.supply import ask_for, build, check_buildable, hindrance, kinds_of
from strategic.obedience.tasks import task_of
from strategic.tree import Progress, gauge

_A_STRONGPOINT = 3  # Towers, if the order gives no number.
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


def _site(docket: Docket) -> complex:
    """For an expansion with no place: the nearest ore that no refinery works."""
    order, field = task_of(docket), docket.field
    if order.where and not (order.do == "expand" and order.where.endswith("our_base")):
        return docket.find(order.where)
    if order.do != "expand":
        return docket.post.situation.rally
    ore, refineries = docket.atlas.find_all("ore near our_base"), field.buildings.having(field.catalogue.of("refinery"))
    worked = docket.post.config.economy.worked_cells
    ours = field.land.zones_at(ore) == field.land.zone_at(docket.post.situation.home)
    home = docket.post.situation.home
    fresh = [one for one in ore[ours].tolist() if not len(refineries.within(worked, one)) and abs(one - home) > worked]
    if not fresh:
        raise InputError("all the ore within our reach is worked already")
    docket.places["ore"] = complex(fresh[0])
    return docket.places["ore"]


def check_work(docket: Docket) -> None:
    """Raises `InputError` if it cannot be done here."""
    order, field = task_of(docket), docket.field
    if order.do == "power":
        check_power(docket)
    elif order.do == "sell":
        if not (named(field, *order.target or order.who) & field.catalogue.fixed).any():
            raise InputError("only buildings can be sold, and the order names none")
    else:
        check_buildable(docket, ("refinery",) if order.do == "expand" else order.target or ("tower",))
    place = np.array([_site(docket)])
    if order.do == "expand" and field.land.standoff(place, field.land.zone_at(field.home))[0] > _BUILDING_CELLS:
        raise InputError("no land leads there")


def _expand_orders(desk: Desk) -> list[Docket]:
    """Those that are done or may yet be, the latest first."""
    return [
        docket
        for docket in reversed(desk.dockets.values())
        if isinstance(docket.order, TaskOrder)
        and docket.order.do == "expand"
        and (docket.status == "done" or docket.status not in OVER)
    ]


def ordered_expansion(desk: Desk) -> complex | None:
    """The site of the latest order to expand that has chosen one."""
    return next((site for one in _expand_orders(desk) if (site := one.notes(_Site).place) is not None), None)


def _names_the_expansion(order: StandingOrder) -> bool:
    places = [order.where, order.via] if isinstance(order, TaskOrder) else list(getattr(order, "keep_out", ()))
    places += [one.where for when in (order.when, order.until) if when for one in when.comparisons]
    return any(parts_of(place)[1] == "expansion" for place in places)


@gauge
def expansion_to_come(docket: Docket) -> float:
    """Whether the order names the expansion, and the latest order to expand has yet to choose its site."""
    latest = next(iter(_expand_orders(docket.desk)), docket)
    unsited = latest is not docket and latest.status not in OVER and latest.notes(_Site).place is None
    return unsited and latest.order.after != docket.order.id and _names_the_expansion(docket.order)


def wait_for_the_expansion(docket: Docket) -> Progress:
    return docket.report("waiting", "the site of the expansion")


def _vehicles_built(docket: Docket) -> int:
    return sum(map(docket.desk.production.built, docket.field.catalogue.kinds("mcv")))


def _build_there(docket: Docket, items: list[Item]) -> Progress:
    """Out of every yard's reach, a construction vehicle goes first."""
    order, field, situation, site = task_of(docket), docket.field, docket.post.situation, docket.notes(_Site)
    yards = field.buildings.having(field.catalogue.of("yard"))
    if site.place is None:
        try:
            site.place = _site(docket)
        except InputError as error:  # The map has changed while the order waited.
            return docket.report("failed", str(error))
        situation.expansion = ordered_expansion(docket.desk)
    if not len(yards):
        return docket.report("waiting", "a construction yard")
    if not site.yards:
        site.yards, site.vehicles = tuple(yards.ids), _vehicles_built(docket)
    reach = _BUILDING_CELLS * (1 if order.do == "expand" or order.where == "expansion" else 2)
    slack = _DEPLOY_CELLS * ~np.isin(yards.id, site.yards)
    if (np.abs(yards.pos - site.place) <= reach + slack).any():
        return build(docket, items, site.place)
    situation.ordered_site = site.place
    if not docket.desk.production.limits.count(field.catalogue.of("mcv")):
        if _vehicles_built(docket) - site.vehicles >= _MOST_VEHICLES:
            return docket.report("failed", f"{_MOST_VEHICLES} construction vehicles did not get there")
        ask_for(docket, "mcv", 1)
    return docket.report("under_way", hindrance(docket) or "a construction vehicle is on its way")


def expand(docket: Docket) -> Progress:
    return _build_there(docket, [Item(of="refinery")])


def fortify(docket: Docket) -> Progress:
    """The count is divided among the kinds that the order names."""
    order = task_of(docket)
    names = [name for name in order.target or ("tower",) if kinds_of(docket.field, name)]
    each, extra = divmod(order.count or max(_A_STRONGPOINT, len(names)), len(names))
    counts = [each + (index < extra) for index in range(len(names))]
    return _build_there(docket, [Item(of=name, count=n) for name, n in zip(names, counts, strict=True) if n])


@dataclass
class _Sale:
    buildings: tuple[int, ...] = ()
    sent: int = NEVER
    tries: int = 0


def sell(docket: Docket) -> Progress:
    """Sell those nearest to the place named, or else to the enemy. It is done when they have gone."""
    order, field, sale = task_of(docket), docket.field, docket.notes(_Sale)
    if not sale.buildings:
        owned = field.buildings.having(named(field, *order.target or order.who))
        near = docket.find(order.where) if order.where else docket.post.situation.enemy
        if order.where and not order.count:
            owned = owned[docket.atlas.area(order.where)[field.land.indices(owned.pos)]]
        if not len(owned):
            return docket.report("failed", "we have none there" if order.where else "we have none")
        count = min(order.count or math.ceil((order.share or 1) * len(owned)), len(owned) - order.keep)
        if count <= 0:
            return docket.report("done", f"none sold, as we have only {len(owned)}")
        sale.buildings = tuple(owned.id[np.argsort(np.abs(owned.pos - near), kind="stable")[:count]].tolist())
    standing = tuple(one for one in sale.buildings if one in field.buildings.id)
    if not standing:
        return docket.report("done", f"{len(sale.buildings)} sold")
    if field.tick - max(sale.sent, docket.desk.orders.delayed) >= _SALE_TICKS or not sale.tries:
        if sale.tries == _SALE_TRIES:
            return docket.report("failed", f"the game would not sell {len(standing)} of {len(sale.buildings)}")
        docket.desk.orders.send(Sell(actor_ids=standing))
        sale.sent, sale.tries = field.tick, sale.tries + 1
    return docket.report("under_way", f"selling {len(standing)}")


WORKS = {"expand": expand, "fortify": fortify, "sell": sell, "power": use_the_power}
