"""What differs after a change of doctrine or config: fields, settings, orders and trees."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any

from stavka.recording import Recording
from stavka.recording.schema import Node, PlanNote, Table, TreeStatuses

_NOT_LEANINGS = ("name", "rationale", "orders")
_MOST_MEASURED = 40
"""The most measured thresholds that are compared, since each costs two seeks."""


def first_tick_under(recording: Recording, tick: int) -> int:
    """Return the first tick run by the trees compiled at this tick.

    Orders begin and end before that state's commands.
    """
    keys = ("doctrines", "settings") if recording.has_causes else ("doctrines",)
    return tick + any(note["tick"] == tick for key in keys for note in recording.notes[key])


def swap_at(recording: Recording, tick: int) -> Table:
    old, new = (recording.in_force("plans", at) for at in (tick - 1, tick))
    if not (old and new):
        return {"inputs": [], "differences": []}
    inputs = list(_inputs(recording, tick, old, new))
    return {
        "inputs": inputs,
        "differences": [*_reshaped(recording, old, new), *_measured(recording, tick, new, inputs)],
    }


def _flattened(table: Any, path: str = "") -> Table:
    if not isinstance(table, dict):
        return {path.removeprefix("."): table}
    return {key: value for name, part in table.items() for key, value in _flattened(part, f"{path}.{name}").items()}


def _changed(kind: str, old: Table, new: Table) -> Iterator[Table]:
    for name in new | old:
        if old.get(name) != new.get(name):
            yield {"kind": kind, "name": name, "was": old.get(name), "now": new.get(name)}


def _leanings(recording: Recording, tick: int) -> Table:
    doctrine = (recording.in_force("doctrines", tick) or {}).get("doctrine", {})
    return _flattened({key: value for key, value in doctrine.items() if key not in _NOT_LEANINGS})


def _given(recording: Recording, tick: int) -> Iterator[Table]:
    """The changes of the doctrine's leanings and of the settings."""
    yield from _changed("doctrine", _leanings(recording, tick - 1), _leanings(recording, tick))
    old, new = ((recording.in_force("settings", at) or {}).get("layers", {}) for at in (tick - 1, tick))
    if old is not new:
        yield from _changed("setting", _flattened(old), _flattened(new))


def _inputs(recording: Recording, tick: int, old: PlanNote, new: PlanNote) -> Iterator[Table]:
    yield from _given(recording, tick)
    sides, bent = ((tick - 1, old), (tick, new)), old.get("bent", {}) | new.get("bent", {})
    played = [_leanings(recording, at) | plan.get("bent", {}) for at, plan in sides]
    yield from (change for change in _changed("bent", *played) if change["name"] in bent)
    yield from _changed("order", *(_orders(recording, at, plan) for at, plan in sides))


def _orders(recording: Recording, tick: int, plan: PlanNote) -> Table:
    notes = {note["id"]: note for note in recording.notes["orders"] if note["tick"] <= tick}
    begun = dict.fromkeys(plan.get("active", ()), "in force")
    return {
        f"order {number}: {note['meaning']}": (
            begun.get(number, "not begun") if note["status"] in ("waiting", "under_way") else note["status"]
        )
        for number, note in notes.items()
    }


def _shape(recording: Recording, plan: PlanNote, name: str) -> list[Node]:
    return recording.shapes[plan["shapes"][name]] if name in plan["shapes"] else []


def _reshaped(recording: Recording, old: PlanNote, new: PlanNote) -> Iterator[Table]:
    """The trees and branches that came or went, and the fixed thresholds that moved."""
    for name in new["shapes"] | old["shapes"]:
        before, after = _shape(recording, old, name), _shape(recording, new, name)
        yield from ({"tree": name, "change": "added", "node": path} for path in _only_in(after, before))
        yield from ({"tree": name, "change": "removed", "node": path} for path in _only_in(before, after))
        limits = {node["id"]: node["threshold"] for node in before if "threshold" in node}
        for node in after:
            if "threshold" in node and (was := limits.get(node["id"], node["threshold"])) != node["threshold"]:
                moved = {"was": was, "now": node["threshold"], "source": node.get("source", "")}
                yield {"tree": name, "change": "moved", "node": node["id"], **moved}


def _only_in(these: list[Node], those: list[Node]) -> list[str]:
    """The top of each branch that `those` lack."""
    known = {node["id"] for node in those}
    return [
        node["id"]
        for node in these
        if node["id"] not in known and (node["parent"] < 0 or these[node["parent"]]["id"] in known)
    ]


def _reads(node: Node, inputs: Iterable[Table]) -> bool:
    sources = tuple(filter(None, node.get("source", "").split(", ")))
    return any(one["name"].removeprefix("strategic.").startswith(sources) for one in inputs)


def _measured(recording: Recording, tick: int, plan: PlanNote, inputs: list[Table]) -> Iterator[Table]:
    """Compare the measured thresholds that depend on a changed value: the last reading before, and the first after."""
    touched = [
        (name, node)
        for name in plan["shapes"]
        for node in _shape(recording, plan, name)
        if node["type"] == "condition" and "threshold" not in node and _reads(node, inputs)
    ]
    runs, given = recording.notes["runs"], cache(lambda at: list(_given(recording, at)))
    swaps = sorted({note["tick"] for key in ("doctrines", "settings") for note in recording.notes[key]})
    for name, node in touched[:_MOST_MEASURED]:
        since = next((at for at in reversed(swaps) if at < tick and _reads(node, given(at))), -1)
        until = next((at for at in swaps if at > tick and _reads(node, given(at))), 2**32)
        ticks = [first_tick_under(recording, at) for at in (since, tick, until)]
        first, middle, last = (bisect_left(runs, at, key=lambda run: run["tick"]) for at in ticks)
        was = _threshold(recording, node["id"], reversed(runs[first:middle]), ticks[1] - 1)
        now = _threshold(recording, node["id"], runs[middle:last], 0)
        yield {"tree": name, "change": "measured", "node": node["id"], "was": was, "now": now, "source": node["source"]}


def _threshold(recording: Recording, node: str, runs: Iterable[TreeStatuses], latest: int) -> Any:
    """Return the threshold from the first of these runs that reached the node, as it stood at `latest`, or None."""
    rows: dict[int, int] = {}
    for run in runs:
        shape, owner = recording.shapes[run["shape"]], run["owner"]
        if run["shape"] not in rows:
            rows[run["shape"]] = next((row for row, one in enumerate(shape) if one["id"] == node), -1)
        if (row := rows[run["shape"]]) < 0 or run["statuses"][row] == "I":
            continue
        ends = next((one["tick"] - 1 for one in recording.runs[owner] if one["tick"] > run["tick"]), latest)
        column = sum(one["type"] == "condition" for one in shape[:row])
        for tick in (max(run["tick"], min(ends, latest)), run["tick"]):
            if reading := recording.moment(tick).readings.get(owner):
                return next(iter(reading["thresholds"][column:]), None)
    return None
