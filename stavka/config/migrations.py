"""Carries a user's values over from config keys that have moved since a release."""

import logging
from collections.abc import Mapping
from typing import Any

from groundwork.problems import InputError, spelling

log = logging.getLogger(__name__)

_OLD_OPENING = {"refineries_before_barracks": (1, 0, 3), "refineries_before_factory": (3, 1, 6)}
"""Each with its default and its bounds."""
_NO_SIEGE = "artillery is now aimed by the same scores as every other unit"
_NO_LINE = "the reserve no longer waits in a line"
_NO_PROBES = "squads no longer send units into the fog after a death"
_BY_PAYBACK = "harvesters, refineries and yards are now bought by how soon they pay back (economy.payback_high)"
REMOVED = {
    ("strategic", "assault", "cell_price"): (0.003, "the army no longer picks a side to attack from"),
    ("strategic", "assault", "probes"): (4, _NO_PROBES),
    ("strategic", "assault", "probe_ticks"): (66, _NO_PROBES),
    ("strategic", "defence", "line_files"): (0.7, _NO_LINE),
    ("strategic", "defence", "standoff_odds"): (1.6, _NO_LINE),
    ("strategic", "defence", "standoff_ticks"): (400, _NO_LINE),
    ("strategic", "economy", "fair_yield"): (0.45, _BY_PAYBACK),
    ("strategic", "economy", "growth_from"): (7000, _BY_PAYBACK),
    ("strategic", "economy", "growth_ticks"): (2200, _BY_PAYBACK),
    ("strategic", "economy", "ore_per_harvester"): (3300, _BY_PAYBACK),
    ("strategic", "economy", "ore_to_expand"): (6000, _BY_PAYBACK),
    ("strategic", "estimate", "hidden_ticks"): (6000, "the unseen army now shrinks by what scouting fails to find"),
    ("strategic", "estimate", "in_sight"): (0.85, "units that were seen are now counted until they are destroyed"),
    ("strategic", "siege", "gun_first"): (9.0, _NO_SIEGE),
    ("strategic", "siege", "guns"): (3, _NO_SIEGE),
    ("strategic", "siege", "patience_ticks"): (1500, _NO_SIEGE),
    ("strategic", "siege", "screen_cells"): (3.5, _NO_SIEGE),
    ("strategic", "siege", "sortie"): (900, _NO_SIEGE),
    ("strategic", "siege", "storm_odds"): (4.0, _NO_SIEGE),
    ("strategic", "siege", "tower_first"): (5.0, _NO_SIEGE),
    ("strategic", "siege", "tower_margin"): (2.0, _NO_SIEGE),
    ("strategic", "siege", "troops"): (1000, _NO_SIEGE),
    ("strategic", "siege", "unit_first"): (3.0, _NO_SIEGE),
    ("tactical", "manoeuvre", "probe"): (12.0, _NO_PROBES),
}
"""Settings that are gone, by layer, section and key: the last default, and the reason to give the user."""

Table = Mapping[str, Any]


def migrated(layer: str, table: Table, present: Table, source: str) -> Table:
    """A user's table for a layer in today's keys.

    `present` is the layer's current table. A removed key is kept if a plugin has added it there.
    """
    sections = dict(table)
    for name, keys in table.items():
        if not isinstance(keys, Mapping):
            continue
        section = spelling(name)
        keys = _without_removed(layer, section, keys, present.get(section, {}), source)
        if (layer, section) == ("strategic", "construction"):
            keys = _opening(keys, source)
        sections[name] = keys
    return sections


def _without_removed(layer: str, section: str, keys: Table, present: Table, source: str) -> Table:
    """A user who had changed a removed setting is told that it does nothing."""
    kept = dict(keys)
    for written, value in keys.items():
        key = spelling(written)
        if (layer, section, key) in REMOVED and key not in present:
            default, reason = REMOVED[layer, section, key]
            del kept[written]
            if value != default:
                log.warning("%s: %s.%s is ignored, because %s.", source, section, key, reason)
    return kept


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
