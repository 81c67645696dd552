"""Finds an actor's current activity, and the chain of causes from its command up to the doctrine."""

from battlefield.actors import ACTIVITY, IDLE, TARGET
from stavka.recording import Recording
from stavka.recording.frames import Moment, SentCommand
from stavka.recording.origins import doctrine_behind, orders_behind, squad_change_of
from stavka.recording.schema import BASE, CauseNote, Table
from stavka.visualiser.decision import recorded
from strategic.trees.cause import spoken

_ON_ITS_WAY_TICKS = 12
"""For this long, the game's report may not yet show that a command has arrived."""


def aim_of(moment: Moment, unit: int, last: SentCommand | None) -> Table:
    """Return the actor's target and destination: from its command while that is new, then from the game's report."""
    units, enemies = moment.actors["units"], moment.actors["enemies"].ids
    if unit not in units.ids:
        return {"target": None, "tile": None, "sent": False}
    row = units.ids.index(unit)
    if last and moment.tick - last.tick <= _ON_ITS_WAY_TICKS:
        return {"target": last.target, "tile": last.tile, "sent": True}
    shooting = int(units.column(TARGET)[row])
    obeying = last if units.column(ACTIVITY)[row] != IDLE else None
    present = obeying and any(obeying.target in actors.ids for actors in moment.actors.values())
    target = shooting if shooting in enemies else obeying.target if obeying and present else None
    return {"target": target, "tile": obeying and obeying.tile, "sent": False}


def worded(cause: CauseNote) -> Table:
    """Return a cause with its readings put into words, and the orders that it names."""
    readings = [{"text": spoken(*one[:-1]), "held": one[4], "source": one[-1]} for one in cause["readings"]]
    readings = [*{(one["text"], one["source"]): one for one in readings}.values()]
    return {**cause, "readings": readings, "orders": orders_behind(cause)}


def chain_of(recording: Recording, commanded: SentCommand, actor: int) -> Table:
    then, cause = recording.moment(commanded.tick), commanded.cause_for(actor)
    kinds = {one: kind for side in then.actors.values() for one, kind in zip(side.ids, side.kind.tolist(), strict=True)}
    squad = next((squad for squad in then.squads if actor in squad["members"]), None)
    owner = cause["owner"] if cause else squad["number"] if squad else BASE
    posting = squad_change_of(recording, owner, commanded.tick)
    fight = next((one for one in then.fights if one["squad"] == owner and actor in one["units"]), None)
    score = recorded(fight, actor) if fight and cause and cause.get("scored") else None
    orders = [number for one in (cause, posting and posting["cause"]) if one for number in orders_behind(one)]
    change = doctrine_behind(recording, cause["tick"] if cause else commanded.tick)
    if change and score and score["target_score"] and score["target_score"]["terms"].get("ordered", 1) > 1:
        orders += _shoot_first(recording, change["doctrine"], commanded.tick)
    return {
        "tick": commanded.tick,
        "actor": actor,
        "kind": kinds.get(actor),
        "order": commanded.order,
        "target": commanded.target,
        "target_kind": kinds.get(commanded.target or -1),
        "tile": commanded.tile,
        "score": score,
        "cause": worded(cause) if cause else _inferred(recording, owner, commanded.tick),
        "squad": next(
            ({"number": owner, "mission": one["mission"]} for one in then.squads if one["number"] == owner), None
        ),
        "posting": posting and {**posting, "cause": worded(posting["cause"])},
        "orders": list(dict.fromkeys(orders)),
        "doctrine": next((at for at, one in enumerate(recording.notes["doctrines"]) if one is change), None),
    }


def _shoot_first(recording: Recording, doctrine: Table, tick: int) -> list[int]:
    """The latest order under way that says what to shoot first."""
    active, orders = (recording.in_force("plans", tick) or {}).get("active", []), doctrine.get("orders")
    saying = (
        [one.get("id") for one in orders if isinstance(one, dict) and one.get("first")]
        if isinstance(orders, list)
        else []
    )
    return [number for number in active if number in saying][-1:]


def _inferred(recording: Recording, owner: int, tick: int) -> Table | None:
    """Guess a cause where none was recorded, from the one action that the owner's tree was running."""
    run = recording.last_run(owner, tick)
    nodes = zip(recording.shapes[run["shape"]], run["statuses"], strict=True) if run else ()
    running = [node["id"] for node, status in nodes if status == "R" and node["type"] == "action"]
    cause = {"tick": tick, "owner": owner, "readings": [], "orders": [], "afresh": True}
    return cause | {"node": running[0]} if len(running) == 1 and owner != BASE else None
