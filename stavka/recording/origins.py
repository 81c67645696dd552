"""Traces a recorded cause back to its squad, orders, doctrine and events."""

import re

from stavka.recording.reader import Recording
from stavka.recording.schema import CauseNote, Change, SquadChangeNote, Table

_ORDER = re.compile(r"order (\d{1,7})(?::|$)")


def orders_named(*names: str) -> list[int]:
    """Return the order ids mentioned in these names of branches, requesters and threshold sources."""
    return list(dict.fromkeys(int(found[1]) for name in names if (found := _ORDER.match(name))))


def orders_behind(cause: CauseNote) -> list[int]:
    asker = cause["want"]["asker"] if "want" in cause else ""
    sources = [reading[-1] for reading in cause["readings"]]
    return orders_named(*cause["node"].split("/"), cause.get("subject", ""), asker, *sources)


def squad_change_of(recording: Recording, squad: int, tick: int) -> SquadChangeNote | None:
    """Return the change that gave a squad the mission that it had at this tick."""
    return next(
        (
            one
            for one in reversed(recording.notes["postings"])
            if one["squad"] == squad and one["event"] in ("formed", "reassigned") and one["cause"]["tick"] <= tick
        ),
        None,
    )


def doctrine_behind(recording: Recording, tick: int) -> Change | None:
    """Return the doctrine behind a decision. A doctrine adopted at a tick applies from the next state."""
    change: Change | None = recording.in_force("doctrines", max(0, tick - 1))
    return change


def events_behind(recording: Recording, change: Change) -> list[Table]:
    """Return the events that triggered a change of doctrine: the latest of each kind before the staff was asked."""
    calls = [call.get("tick") for call in recording.notes["calls"] if call.get("trigger") == change["trigger"]]
    earlier = [tick for tick in calls if isinstance(tick, int) and tick <= change["tick"]]
    asked = max(earlier) if earlier and change["source"] == "llm" else change["tick"]
    found = []
    for kind in dict.fromkeys(change["trigger"].split(",")):
        events = [one for one in recording.notes["events"] if one["kind"] == kind and one["tick"] <= asked]
        found += [one for one in events if one["tick"] == events[-1]["tick"]]
    return [dict(event) for event in found]
