"""What a recording says of a tree: its statuses at a tick, and its nodes' history."""

from collections import Counter
from itertools import groupby

import numpy as np

from stavka.recording import Recording
from stavka.recording.frames import Moment
from stavka.recording.schema import ARMY, BASE, ORDERS, Table, TreeStatuses
from stavka.visualiser.swaps import first_tick_under

_STANDING = {BASE: "base", ARMY: "army", ORDERS: "orders"}
_RUNNING, _SUCCESS, _UNVISITED = b"RSI"


def tree_at(recording: Recording, moment: Moment, owner: int, *, as_run: bool = False) -> Table | None:
    """Return the tree in force, which may not have run yet after a swap.

    With `as_run`, return the last tree that did run.
    """
    names = _STANDING | {squad["number"]: squad["mission"] for squad in moment.squads}
    if owner not in names:
        return None
    tick, name = moment.tick, names[owner]
    runs, plans = recording.runs_until(owner, tick), [one for one in recording.notes["plans"] if one["tick"] <= tick]
    replaced = bool(plans) and (not runs or runs[-1]["tick"] < first_tick_under(recording, plans[-1]["tick"]))
    about = {"name": name, "replaced": replaced and bool(runs)}
    if replaced and name in plans[-1]["shapes"] and not (as_run and runs):
        shape = plans[-1]["shapes"][name]
        unrun: TreeStatuses = {
            "tick": tick,
            "owner": owner,
            "shape": shape,
            "statuses": "I" * len(recording.shapes[shape]),
        }
        return about | unrun | history(recording, [*runs, unrun], tick) | {"unrun": True, "compiled": plans[-1]["tick"]}
    if not runs:
        return None
    ran = runs[-1]["tick"]
    compiled = next((one["tick"] for one in reversed(plans) if first_tick_under(recording, one["tick"]) <= ran), 0)
    return {
        **about,
        **runs[-1],
        **moment.readings.get(owner, {}),
        **history(recording, runs, tick),
        "compiled": compiled,
    }


def history(recording: Recording, runs: list[TreeStatuses], tick: int) -> Table:
    """Return how long each node has been running and when it flipped, across all versions of the tree.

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
