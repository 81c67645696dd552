"""A condition as one line of text, such as `our_count(tank at west) >= 10 or tick >= 9000`. It is parsed, never run."""

import math
import re
from typing import Any

from operational.doctrine.orders import Comparison, When

_JOINT = re.compile(r"\s(and|or|&&|\|\|)\s(?![^()]*\))")
_COMPARISON = re.compile(
    r"(?P<not>not )?(?P<gauge>[a-z_]+) ?(?:\((?P<about>[^()]*)\))?"
    r"(?: ?(?P<sign>[<>=]=?) ?(?P<value>\d{1,3}(?:[,_]\d{3})+|\d*\.?\d+))?",
    re.IGNORECASE,
)
_MOST_CHARACTERS = 600
_NEEDS_A_NUMBER = ("tick", "money", "odds", "our_value", "enemy_value")


def read_condition(text: str) -> dict[str, Any]:
    """Parse the text into the unvalidated keys of a `When`. Raises `ValueError` if it is malformed."""
    if len(text) > _MOST_CHARACTERS:
        raise ValueError(f"a condition may have {_MOST_CHARACTERS} characters")
    parts = _JOINT.split(" ".join(text.casefold().split()))
    either = {joint in ("or", "||") for joint in parts[1::2]}
    if len(either) > 1:
        raise ValueError("a condition is joined by 'and' or by 'or', and not by both")
    return {"comparisons": [_comparison(part) for part in parts[::2]], "any": True in either}


def _comparison(text: str) -> dict[str, Any]:
    found = _COMPARISON.fullmatch(text)
    if not found or (not found["sign"] and found["gauge"] in _NEEDS_A_NUMBER):
        raise ValueError(f"{text[:60]!r} is not a comparison such as 'tick >= 9000' or 'our_count(tank) < 5'")
    gauge, about = found["gauge"], (found["about"] or "").strip()
    sign, value = found["sign"] or ">=", float(re.sub("[,_]", "", found["value"] or "1"))
    if sign.startswith("="):
        if value and gauge not in ("tick", "order_done", "order_failed"):
            raise ValueError(f"{text[:60]!r} must compare with >= or <")
        sign = ">=" if value else "<="
    if sign in (">", "<=") and gauge != "odds":  # The other gauges are whole numbers.
        value = math.floor(value) + 1
    table = {"gauge": gauge, "sign": ">=" if sign.startswith(">") != bool(found["not"]) else "<", "value": value}
    if gauge.startswith("order_"):
        return table | {"order": about}
    names, _, place = f" {about}".partition(" at ")
    return table | {"of": names, "where": place}


def condition_text(when: When) -> str:
    return (" or " if when.any else " and ").join(_text(one) for one in when.comparisons)


def _text(one: Comparison) -> str:
    about = str(one.order) if one.order else f"{', '.join(one.of)}{f' at {one.where}' if one.where else ''}".strip()
    return f"{one.gauge}{f'({about})' if about else ''} {one.sign} {one.value:.10g}"
