"""Tells an ally's orders to Stavka from the rest of the team's chat."""

import re

from operational.doctrine.orders import PostureOrder, StandingOrder, TaskOrder, parts_of
from operational.language.discourse.context import Context
from operational.language.reader import read

_NAMED = re.compile(r"\bstavka\b|^\W*(?:(?:hey|ok|yo)\W+)?(?:bot|ai)\b", re.IGNORECASE)
_ME = re.compile(r"\b(?:me|my)\b", re.IGNORECASE)


def names_stavka(line: str) -> bool:
    return bool(_NAMED.search(line))


def is_for_stavka(line: str) -> bool:
    """Whether the line names Stavka, or is an unmistakable call such as "help me" or "attack here"."""
    if names_stavka(line):
        return True
    reading = read(line, Context(from_ally=True), offer=False)
    if not reading.understood or reading.meanings[0].stages:
        return False
    orders = reading.meanings[0].orders
    return bool(orders) and all(_is_call(order) for order in orders)


def _is_call(order: StandingOrder) -> bool:
    """A task at the ally's base or beacon, the defence of a crossing, or joining the ally's attack."""
    if isinstance(order, PostureOrder):
        return order.stance == "attack" and bool(_ME.search(order.text))
    if not isinstance(order, TaskOrder) or order.do not in ("attack", "defend", "gather", "scout", "power"):
        return False
    feature, anchor = parts_of(order.where)
    return anchor in ("ally_base", "beacon") or (order.do == "defend" and feature in ("bridge", "choke"))
