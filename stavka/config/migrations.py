"""Carries a user's values over from config keys that have moved since a release."""

import logging
from collections.abc import Mapping
from typing import Any

from groundwork.problems import InputError, spelling

log = logging.getLogger(__name__)

_OLD_OPENING = {"refineries_before_barracks": (1, 0, 3), "refineries_before_factory": (3, 1, 6)}
"""Each with its default and its bounds."""
_NOW_UNDER_FIRE = ("tower_first", "gun_first", "unit_first")
"""These moved from [siege] in strategic.toml to [fire] in tactical.toml."""
_OLD_CELL_PRICE = 0.003
"""The default of assault.cell_price, which is gone."""


def migrated(layer: str, table: Mapping[str, Any], source: str) -> list[tuple[str, Mapping[str, Any]]]:
    """A user's table for a layer in today's keys, as layers with their changes. Some keys now belong to another."""
    if layer != "strategic":
        return [(layer, table)]
    strategic, fire = dict(table), {}
    for name, keys in table.items():
        if not isinstance(keys, Mapping):
            continue
        if spelling(name) == "construction":
            keys = _opening(keys, source)
        elif spelling(name) == "siege":
            fire = {key: value for key, value in keys.items() if spelling(key) in _NOW_UNDER_FIRE}
            keys = {key: value for key, value in keys.items() if key not in fire}
        elif spelling(name) == "assault":
            keys = _without_cell_price(keys, source)
        strategic[name] = keys
    return [(layer, strategic), *([("tactical", {"fire": fire})] if fire else [])]


def _without_cell_price(assault: Mapping[str, Any], source: str) -> Mapping[str, Any]:
    """A user who had changed it is told that it does nothing."""
    if any(spelling(key) == "cell_price" and value != _OLD_CELL_PRICE for key, value in assault.items()):
        log.warning(
            "%s: assault.cell_price is ignored, because the army no longer picks a side to attack from. "
            "Use the doctrine's spread, or an order that names the way.",
            source,
        )
    return {key: value for key, value in assault.items() if spelling(key) != "cell_price"}


def _opening(construction: Mapping[str, Any], source: str) -> Mapping[str, Any]:
    """Two counts of refineries became the list `opening`."""
    old = {spelling(key): value for key, value in construction.items() if spelling(key) in _OLD_OPENING}
    rest = {key: value for key, value in construction.items() if spelling(key) not in old}
    if not old:
        return construction
    if "opening" in map(spelling, rest):
        raise InputError(f"{source}: construction.opening replaces construction.{next(iter(old))}. Keep one.")
    counts = []
    for key, (default, low, high) in _OLD_OPENING.items():
        value = old.get(key, default)
        if isinstance(value, bool) or str(value).strip().removesuffix(".0") not in map(str, range(low, high + 1)):
            raise InputError(f"{source}: construction.{key} must be a whole number from {low} to {high}.")
        counts.append(int(float(value)))
    first, in_all = counts
    return rest | {"opening": ["power", *["refinery"] * first, "barracks", *["refinery"] * (in_all - first)]}
