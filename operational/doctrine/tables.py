"""Converts between orders and tables of keys and values. Reading is lenient, and writing omits defaults."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import product
from math import inf
from typing import Any

from groundwork.files import validated
from groundwork.problems import InputError, spelling, suggestion
from operational.doctrine.clashes import WITHOUT_UNITS, without_waiting_for
from operational.doctrine.conditions import condition_text, read_condition
from operational.doctrine.model import Doctrine
from operational.doctrine.names import fixed
from operational.doctrine.orders import (
    MOST_COMPARISONS,
    MOST_ORDERS,
    BuildOrder,
    LimitOrder,
    PostureOrder,
    StandingOrder,
    TaskOrder,
    When,
    awaited_by,
    numbered,
    prerequisites,
)

KINDS: dict[str, type[StandingOrder]] = {
    "limit": LimitOrder,
    "build": BuildOrder,
    "posture": PostureOrder,
    "task": TaskOrder,
}
_YES_OR_NO = ("ride", "any")
_LISTS = ("items", "keep_out", "comparisons")


def table_of(order: StandingOrder) -> dict[str, Any]:
    """Return an order's keys and values, without its text, its giver and any default values."""
    table = order.model_dump(mode="json", exclude_defaults=True, exclude={"text", "by"})
    conditions = {key: condition_text(when) for key in ("when", "until") if (when := getattr(order, key))}
    return {"id": order.id, "kind": order.kind} | table | conditions


def read_orders(written: Any, source: str, map_names: Collection[str] | None = None) -> tuple[StandingOrder, ...]:
    """Read the orders of a file. Errors name an order by its position in the file."""
    if not isinstance(written, list):
        raise InputError(f"{source}: orders must be a list. In TOML, begin each with [[orders]], in double brackets.")
    if len(written) > MOST_ORDERS:
        raise InputError(f"{source}: has {len(written)} orders; the limit is {MOST_ORDERS}.")
    orders = [read_order(table, f"{source}: order {place}", map_names) for place, table in enumerate(written, 1)]
    ids = [order.id for order in orders]
    for place, id in enumerate(ids, 1):
        if id and id in ids[: place - 1]:
            raise InputError(f"{source}: order {place}: id {id} is also that of order {ids.index(id) + 1}.")
    whole = numbered(tuple(orders))
    for place, order in enumerate(whole, 1):
        for id in awaited_by(order) - {other.id for other in whole if other is not order}:
            key = "after" if id == order.after else "a condition"
            raise InputError(f"{source}: order {place}: {key} names order {id}, but no other order has that id.")
        for fault in (*idle_keys(order).values(), *contradictions(order), *_faults_of_partner(order, whole)):
            raise InputError(f"{source}: order {place}: {fault}.")
    if stuck := deadlocked(whole):
        places = ", ".join(str(place) for place, order in enumerate(whole, 1) if order in stuck)
        raise InputError(f"{source}: orders {places} wait for each other, so none of them would ever begin.")
    return whole


def idle_keys(order: StandingOrder) -> dict[str, str]:
    """The keys that an order sets but has no use for, each with the reason."""
    if not isinstance(order, TaskOrder):
        return {}
    reasons = {} if order.do == "sell" else {"keep": f"keep is only for sell, not for {order.do}"}
    if order.count:
        reasons["share"] = "it has both a count and a share; give one"
    if order.do in WITHOUT_UNITS:
        reasons |= {key: f"{order.do} sends no squad, so it takes no {key}" for key in ("via", "ride", "together_with")}
    return {key: reason for key, reason in reasons.items() if getattr(order, key)}


def contradictions(order: StandingOrder) -> Iterator[str]:
    """List the ways in which an order contradicts itself.

    The models do not check these, so that old recordings still load.
    """
    if isinstance(order, LimitOrder):
        bounds = order.model_dump(exclude_none=True)
        for floor, ceiling in product(("at_least", "least_share"), ("at_most", "most_share")):
            comparable = floor.endswith("share") == ceiling.endswith("share") or bounds.get(ceiling) == 0
            if comparable and ceiling in bounds and bounds.get(floor, 0) > bounds[ceiling]:
                yield f"{floor} is {bounds[floor]:g}, which is more than {ceiling} = {bounds[ceiling]:g} allows"
        if order.least_share and fixed(order.of):
            yield "least_share is a share of the army's spending; for buildings, use at_least"
    for one in (one for when in (order.when, order.until) if when for one in when.comparisons):
        if one.gauge.startswith("order_") != bool(one.order):
            yield f"{one.gauge} {'asks about no order' if one.order else 'needs the id of an order'}"
    if order.when and order.until:
        start = max(_ticks(order.when), default=0) if not order.when.any else 0
        end = min(_ticks(order.until), default=inf) if order.until.any or len(order.until.comparisons) == 1 else inf
        if order.when == order.until or end <= start:
            yield "its `until` is true as soon as its `when` is, so it would never begin"


def _ticks(when: When) -> list[float]:
    return [one.value for one in when.comparisons if (one.gauge, one.sign) == ("tick", ">=")]


def _faults_of_partner(order: StandingOrder, orders: Sequence[StandingOrder]) -> Iterator[str]:
    if not (isinstance(order, TaskOrder) and order.together_with):
        return
    partner = next((one for one in orders if one.id == order.together_with != order.id), None)
    if not isinstance(partner, TaskOrder) or partner.do in WITHOUT_UNITS:
        yield f"together_with names order {order.together_with}, but no other task that sends a squad has that id"
    elif partner.id in prerequisites(order) or order.id in prerequisites(partner):
        yield f"it cannot go together with order {partner.id}, since one of the two waits for the other"


def deadlocked(orders: Sequence[StandingOrder]) -> list[StandingOrder]:
    """Find the orders that wait for each other, directly or through other orders."""

    def blocked(order: StandingOrder, by: set[int]) -> bool:
        met_at_first = {one.order for one in (order.when.comparisons if order.when else ()) if one.sign == "<"}
        return without_waiting_for(order, by - (met_at_first - {order.after})) is None

    stuck = list(orders)
    while len(rest := [one for one in stuck if blocked(one, {other.id for other in stuck})]) < len(stuck):
        stuck = rest
    return stuck


def read_order(written: Any, source: str, map_names: Collection[str] | None = None) -> StandingOrder:
    """Read one order. If `map_names` is given, even empty, every name must be in it or in the stock rules."""
    if not isinstance(written, dict):
        raise InputError(f"{source}: is {repr(written)[:60]}, but must be a table of keys and values.")
    table = tidied(written, source)
    if "kind" not in table:
        raise InputError(f"{source}: kind is missing. Choose from: {', '.join(KINDS)}.")
    if (kind := spelling(str(table["kind"]))) not in KINDS:
        raise InputError(f"{source}: kind cannot be {repr(table['kind'])[:60]}. {suggestion(kind, KINDS)}")
    for key in table.keys() & Doctrine.model_fields.keys() - KINDS[kind].model_fields.keys():
        raise InputError(f"{source}: {key} is a key of the doctrine. In TOML, it goes above the first [[orders]].")
    if isinstance(table.get("by"), str):
        table["by"] = spelling(table["by"])
    for key in ("when", "until"):
        table[key] = _condition(table.get(key), f"{source}: {key}")
    try:
        order: StandingOrder = validated(KINDS[kind], table | {"kind": kind}, source, map_names)
    # An error about the whole order has no key. A list with bad items is also reported as too short.
    except InputError as error:
        faults = str(error).replace(f"{source}: : ", f"{source}: ").splitlines()
        raise InputError("\n".join([one for one in faults if "after validation, not 0" not in one] or faults)) from None
    return order


def tidied(written: Mapping[str, Any], source: str) -> dict[str, Any]:
    """Normalise the spelling of keys and drop nulls, at every level. A single value is accepted in place of a list."""
    if len({spelling(key) for key in written}) < len(written):
        raise InputError(f"{source}: a key is given twice, in different spellings.")
    table = {spelling(key): value for key, value in written.items() if value is not None}
    for key, value in table.items():
        if isinstance(value, bool) and key not in _YES_OR_NO:
            raise InputError(f"{source}: {key[:80]} cannot be true or false.")
        if key in _LISTS and not isinstance(value, list):
            value = value.split(",") if key == "items" and isinstance(value, str) else [value] if value else []
        if isinstance(value, list):
            table[key] = [tidied(part, source) if isinstance(part, dict) else part for part in value]
        elif isinstance(value, dict):
            table[key] = tidied(value, source)
    return table


def _condition(written: Any, source: str) -> Any:
    """Read a condition from text, from a table, or from the table of a single comparison."""
    if isinstance(written, str) and written.strip():
        try:
            written = read_condition(written)
        except ValueError as error:
            raise InputError(f"{source}: {error}.") from None
    elif written in (None, "", [], {}) or isinstance(written, str):
        return None
    elif isinstance(written, list):
        written = {"comparisons": written}
    elif isinstance(written, dict) and "comparisons" not in written:
        written = {"comparisons": [written]}
    if not isinstance(written, dict):
        raise InputError(f'{source} is {repr(written)[:60]}, but must be a condition such as "tick >= 9000".')
    if (count := len(written["comparisons"])) > MOST_COMPARISONS:
        raise InputError(f"{source} has {count} comparisons; the limit is {MOST_COMPARISONS}.")
    return written
