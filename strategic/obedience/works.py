"""The tasks that need no squad: expanding, fortifying, selling, and using a power."""

import numpy as np

from battlefield.arrays import middle, nearest
from bridge.commands import Sell
from groundwork.problems import InputError, choose
from operational.orders import POWERS, Item
from strategic.base.limits import named
from strategic.base.powers import fire, thickest
from strategic.obedience.desk import Docket
from strategic.obedience.supply import ask_for, build, check_buildable, hindrance, kinds_of
from strategic.obedience.tasks import task_of
from strategic.tree import Progress

_A_STRONGPOINT = 3  # Towers, if the order gives no number.
_BUILDING_CELLS = 14  # A yard builds about this far.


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


def _powers(docket: Docket) -> list[str]:
    return [choose("power", name, POWERS) for name in task_of(docket).target or ("nuke",)]


def _providers(docket: Docket) -> list[int]:
    field, kinds = docket.field, _powers(docket)
    have = np.flatnonzero(field.counts).tolist()
    return [
        one for one in (*have, *field.tech.possible) if any(p.kind in kinds for p in field.catalogue.types[one].powers)
    ]


def check_work(docket: Docket) -> None:
    """Raises `InputError` if it cannot be done here."""
    order, field = task_of(docket), docket.field
    if order.do == "power":
        if not _providers(docket):
            raise InputError(f"{field.hello.faction.title()} has no {' or '.join(_powers(docket))}")
    elif order.do == "sell":
        if not (named(field, *order.target or order.who) & field.catalogue.fixed).any():
            raise InputError("only buildings can be sold, and the order names none")
    else:
        check_buildable(docket, ("refinery",) if order.do == "expand" else order.target or ("tower",))
    place = np.array([_site(docket)])
    if order.do == "expand" and field.land.standoff(place, field.land.zone_at(field.home))[0] > _BUILDING_CELLS:
        raise InputError("no land leads there")


class _Site(list[complex]):
    """Chosen once."""


def _build_there(docket: Docket, items: list[Item]) -> Progress:
    """Out of every yard's reach, a construction vehicle goes first."""
    field, situation, site = docket.field, docket.post.situation, docket.notes(_Site)
    site += [] if site else [_site(docket)]
    reach = _BUILDING_CELLS * (1 if task_of(docket).do == "expand" else 2)
    if not len(field.buildings.having(field.catalogue.of("yard")).within(reach, site[0])) and field.count("yard"):
        situation.ordered_site = site[0]
        if not docket.desk.production.limits.count(field.catalogue.of("mcv")):
            ask_for(docket, "mcv", 1)
        return docket.report("under_way", hindrance(docket) or "a construction vehicle is on its way")
    return build(docket, items, site[0])


def expand(docket: Docket) -> Progress:
    return _build_there(docket, [Item(of="refinery")])


def fortify(docket: Docket) -> Progress:
    order = task_of(docket)
    names = [name for name in order.target or ("tower",) if kinds_of(docket.field, name)]
    count = order.count or _A_STRONGPOINT
    return _build_there(docket, [Item(of=name, count=-(-count // len(names))) for name in names])


def sell(docket: Docket) -> Progress:
    order, field = task_of(docket), docket.field
    buildings = field.buildings.having(named(field, *order.target or order.who))
    if not len(buildings):
        return docket.report("failed", "we have none")
    near = docket.find(order.where) if order.where else docket.post.situation.enemy
    sold = buildings.id[np.argsort(np.abs(buildings.pos - near), kind="stable")[: order.count or None]].tolist()
    docket.desk.orders.send(Sell(actor_ids=tuple(sold)))
    return docket.report("done", f"{len(sold)} sold")


def use_the_power(docket: Docket) -> Progress:
    order, field, situation, kinds = task_of(docket), docket.field, docket.post.situation, _powers(docket)
    powers = [one for one in field.state.support_powers if field.catalogue.power_kinds.get(one.key) in kinds]
    if not powers:
        if not any(map(docket.desk.production.queues.coming, providers := _providers(docket))):
            ask_for(docket, field.catalogue.types[providers[0]].name, 1)
        return docket.report("waiting", hindrance(docket) or "the building that gives it")
    if not (power := next((one for one in powers if one.ready), None)):
        return docket.report("waiting", f"{min(one.remaining_ticks for one in powers):,} ticks for it to charge")
    kind, tanks = field.catalogue.power_kinds[power.key], field.units.having(field.catalogue.of("tank"))
    if kind in ("shield", "chronoshift") and not len(tanks):
        return docket.report("waiting", "tanks to use it on")
    place = docket.find(order.where or "enemy_base")
    if order.where in ("", "enemy_base") and len(base := field.enemy_bases.within(_BUILDING_CELLS, place)):
        place = middle(base.pos)
    if kind == "shield":
        place = complex(tanks.pos[nearest(tanks.pos, place)]) if order.where else middle(tanks.pos)
    rules = field.catalogue.powers[power.key]
    source = thickest(field, rules, tanks)[0] if kind == "chronoshift" else None
    docket.desk.orders.send(command := fire(field, situation, docket.post.config, rules, (place, source)))
    return docket.report("done", f"used at {command.x},{command.y}")


WORKS = {"expand": expand, "fortify": fortify, "sell": sell, "power": use_the_power}
