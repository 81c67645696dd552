"""What a recording says of a tree: its statuses at a tick, its nodes' history, and what a swap changed."""

from collections import Counter
from itertools import groupby

import numpy as np

from stavka.recording import Recording
from stavka.recording.schema import Node, PlanNote, Run, Table

_RUNNING, _SUCCESS, _UNVISITED = b"RSI"


def history(recording: Recording, runs: list[Run], tick: int) -> Table:
    """For each node of the last run's tree, over all the trees that have had it: its ticks running, and its flips.

    A condition flips when its answer changes, and any other node when it starts or stops running.
    """
    ticks: Counter[str] = Counter()
    flips: Counter[str] = Counter()
    last: dict[str, int] = {}
    lengths, start = np.diff([run["tick"] for run in runs] + [tick]), 0
    for number, spell in groupby(runs, lambda run: run["shape"]):
        shape = recording.shapes[number]
        ids = [node["id"] for node in shape]
        letters = np.frombuffer("".join([run["statuses"] for run in spell]).encode(), np.uint8).reshape(-1, len(shape))
        asks = np.array([node["type"] == "condition" for node in shape])
        on = letters == np.where(asks, _SUCCESS, _RUNNING).astype(np.uint8)
        states = np.vstack(([last.get(node, -1) for node in ids], on)).astype(np.int8)
        states[1:][asks & (letters == _UNVISITED)] = -1
        rows = np.maximum.accumulate(np.where(states >= 0, np.arange(len(states))[:, None], 0))
        states = np.take_along_axis(states, rows, 0)
        changes = ((states[1:] != states[:-1]) & (states[:-1] >= 0)).sum(axis=0)
        ticks.update(dict(zip(ids, (lengths[start : start + len(on)] @ on).tolist(), strict=True)))
        flips.update(dict(zip(ids, changes.tolist(), strict=True)))
        last.update(zip(ids, states[-1].tolist(), strict=True))
        start += len(on)
    return {
        "ticks": [ticks[node] for node in ids],
        "flips": [flips[node] for node in ids],
        "age": tick - runs[0]["tick"],
    }


def differences(recording: Recording, old: PlanNote, new: PlanNote) -> list[Table]:
    """The trees and branches that came or went, and the thresholds that moved."""
    found: list[Table] = []
    for name in new["shapes"] | old["shapes"]:
        before, after = (
            recording.shapes[plan["shapes"][name]] if name in plan["shapes"] else [] for plan in (old, new)
        )
        found += [{"tree": name, "change": "added", "node": path} for path in _only_in(after, before)]
        found += [{"tree": name, "change": "removed", "node": path} for path in _only_in(before, after)]
        limits = {node["id"]: node["threshold"] for node in before if "threshold" in node}
        for node in after:
            if "threshold" in node and (was := limits.get(node["id"], node["threshold"])) != node["threshold"]:
                moved = {"was": was, "now": node["threshold"], "source": node.get("source", "")}
                found.append({"tree": name, "change": "moved", "node": node["id"], **moved})
    return found


def _only_in(these: list[Node], those: list[Node]) -> list[str]:
    """The top of each branch that `those` lack."""
    known = {node["id"] for node in those}
    return [
        node["id"]
        for node in these
        if node["id"] not in known and (node["parent"] < 0 or these[node["parent"]]["id"] in known)
    ]
