"""Carries a user's values over from config keys that have moved since a release."""

from collections.abc import Mapping
from typing import Any

from groundwork.problems import InputError, spelling

_OLD_OPENING = {"refineries_before_barracks": (1, 0, 3), "refineries_before_factory": (3, 1, 6)}
"""Each with its default and its bounds."""
_NOW_UNDER_FIRE = ("tower_first", "gun_first", "unit_first")
"""These moved from [siege] in strategic.toml to [fire] in tactical.toml."""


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
        strategic[name] = keys
    return [(layer, strategic), *([("tactical", {"fire": fire})] if fire else [])]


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
