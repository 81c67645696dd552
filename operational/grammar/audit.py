"""Checks that each thing, number, place and time of a clause is in an order that the clause gave."""

from typing import Any

from operational.grammar.effects import Give
from operational.grammar.phrases import Noun, Spot
from operational.grammar.reference import Saying
from operational.grammar.tokens import Token
from operational.names import overlap

_IMPLIED = {"ore": ("harvester", "refinery"), "expand": ("mcv", "refinery", "yard"), "capture": ("engineer",)}
"""What a place or a task says without naming it."""


def unused(saying: Saying) -> list[Token]:
    """The reply is to name these, whichever rule it was that let them fall."""
    frame, effects = saying.frame, saying.effects or []
    orders = [effect.fields for effect in effects if isinstance(effect, Give)]
    if not orders:
        return [frame.until] if effects and frame.until and frame.until.end else []
    parts = [part for order in orders for part in (order, *order.get("items", ()))]
    lost: list[Token] = [noun for noun in frame.nouns if not (_named(noun, parts) and _counted(noun, parts))]
    lost += [spot for spot in frame.spots if spot.prep != "from" and not _placed(spot, parts)]
    return [token for token in lost if token.end]


def _values(parts: list[dict[str, Any]], *keys: str) -> list[Any]:
    found = [part[key] for part in parts for key in keys if part.get(key) is not None]
    return [one for value in found for one in (value if isinstance(value, tuple | list) else [value])]


def _named(noun: Noun, parts: list[dict[str, Any]]) -> bool:
    said = " ".join(_values(parts, "do", "where")).split()
    implied = [name for word in said for name in _IMPLIED.get(word, ())] + ["defence"] * ("fortify" in said)
    return not noun.names or overlap(noun.names, _values(parts, "of", "who", "target", "first") + implied)


def _counted(noun: Noun, parts: list[dict[str, Any]]) -> bool:
    """ "Over five" and "a fifth" may be one away."""
    numbers = _values(parts, "count", "at_least", "at_most")
    numbers += [sum(numbers)] * (noun.prep == "with")
    counted = (noun.count or 0) < 2 or any(abs(number - (noun.count or 0)) <= 1 for number in numbers)
    shares = _values(parts, "share", "least_share", "most_share")
    shares += [sum(shares)] * (noun.prep == "with")
    return counted and (not noun.share or any(abs(share - noun.share) < 0.02 for share in shares))


def _placed(spot: Spot, parts: list[dict[str, Any]]) -> bool:
    """Building and postures need not name a base."""
    places = _values(parts, "where", "via", "keep_out", "target", "first")
    if not spot.feature and spot.anchor in ("base", "our_base", "enemy_base"):
        return True
    return any(word and word in place for place in places for word in (spot.feature or spot.anchor, spot.avenue))
