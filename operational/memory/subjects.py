"""Groups orders and weights by subject, so that the memory changes nothing that the user has given orders about."""

from collections.abc import Iterable

from operational.doctrine.names import fixed, overlap
from operational.doctrine.orders import BuildOrder, LimitOrder, StandingOrder, TaskOrder

_OF_LEANING = {
    "ground_defense_priority": "towers",
    "air_defense_priority": "anti-air",
    **dict.fromkeys(("economy_priority", "tech_priority", "superweapon_priority", "stance"), "base"),
}
_OF_NAME = {"tower": "towers", "anti_air_tower": "anti-air", "harvester": "base", "mcv": "base"}


def subjects(orders: Iterable[StandingOrder], leanings: Iterable[str] = ()) -> set[str]:
    """Which of `towers`, `anti-air`, `base`, `mix` (what the army is made of) and `moves` these affect."""
    return {*map(_of_leaning, leanings), *(subject for order in orders for subject in _of_order(order))}


def _of_leaning(key: str) -> str:
    return _OF_LEANING.get(key) or ("mix" if key.endswith("_weight") or key.startswith("preferred_") else "moves")


def _of_order(order: StandingOrder) -> set[str]:
    if isinstance(order, LimitOrder):
        return _of_names(order.of)
    if isinstance(order, BuildOrder):
        return {"base", *_of_names(item.of for item in order.items)}
    if isinstance(order, TaskOrder) and order.do in ("fortify", "sell", "expand"):
        return _of_names(order.target or order.who or ["defence" if order.do == "fortify" else "building"])
    return {"moves", *(_of_names(order.who) if isinstance(order, TaskOrder) else ())}


def _of_names(names: Iterable[str]) -> set[str]:
    found = set()
    for name in names:
        found |= {subject for role, subject in _OF_NAME.items() if overlap([name], [role]) and name != "vehicle"} or {
            "base" if fixed((name,)) else "mix"
        }
    return found
