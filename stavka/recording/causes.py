"""Turns a step's causes and fights into data."""

from collections.abc import Iterable

import numpy as np

from battlefield.arrays import Floats, Ints
from stavka.recording.schema import CauseNote, FightNote, OrderStateNote, ScoreNote, WantNote, place
from strategic.army.command_buffer import SentCommand
from strategic.base.wants import Verdict
from strategic.orders.tracker import OrderState
from strategic.trees.cause import Cause
from tactical.decide import Decisions, Scored
from tactical.registry import Act

_ACTS = [act.name.lower() for act in Act]


def want_note(verdict: Verdict) -> WantNote:
    want = verdict.want
    return {
        "what": verdict.what,
        "count": want.count,
        "urgency": want.urgency,
        "asker": want.asker or verdict.cause.node,
        "state": verdict.state,
        "reason": verdict.reason,
        "owner": verdict.cause.owner,
        "node": verdict.cause.node,
    }


def order_state_note(order_state: OrderState) -> OrderStateNote:
    places = {name: place(point) for name, point in order_state.places.items()}
    return {"id": order_state.order.id, "status": order_state.status, "reason": order_state.reason, "places": places}


def cause_note(cause: Cause) -> CauseNote:
    readings = [reading.plain() for reading in cause.readings]
    note: CauseNote = {"tick": cause.tick, "owner": cause.owner, "node": cause.node, "readings": readings}
    if cause.subject:
        note["subject"] = cause.subject
    if isinstance(cause.detail, Verdict):
        note["want"] = want_note(cause.detail)
    elif isinstance(cause.detail, Decisions):
        note["scored"] = True
    return note


def causes_of(sent: Iterable[SentCommand]) -> tuple[list[CauseNote], list[list[int]]]:
    """Return the distinct causes, and for each command the indices of its causes in that list."""
    numbers: dict[int, int] = {}
    notes: list[CauseNote] = []
    because = []
    for _, causes in sent:
        for cause in causes:
            if id(cause) not in numbers:
                numbers[id(cause)] = len(notes)
                notes.append(cause_note(cause))
        because.append([numbers[id(cause)] for cause in causes])
    return notes, because


def _short(figures: Floats) -> list[float]:
    short: list[float] = figures.round(4).tolist()
    return short


def _picked(scored: Scored, units: Ints, rows: Ints, columns: Ints) -> ScoreNote:
    figures = np.empty((len(scored.terms), *scored.total.shape))
    for layer, term in zip(figures, scored.terms.values(), strict=True):
        layer[...] = term
    terms: list[list[float]] = figures[:, rows, columns].T.round(6).tolist()
    return {
        "units": units.tolist(),
        "names": list(scored.terms),
        "terms": terms,
        "scores": scored.total[rows, columns].tolist(),
    }


def fight_note(squad: int, decisions: Decisions, ordered: set[int]) -> FightNote:
    """Record every unit's decision, with the target and tile terms for units that were given a command."""
    fight = decisions.fight
    ids, foes = fight.ours.id, np.append(fight.foes.id, 0)
    note: FightNote = {
        "squad": squad,
        "units": ids.tolist(),
        "foes": fight.foes.ids,
        "manoeuvres": {name: _short(scores) for name, scores in decisions.appeals.items()},
        "taken": decisions.manoeuvre.tolist(),
        "acts": [_ACTS[act] for act in decisions.act.tolist()],
        "targets": foes[decisions.foe].tolist(),
        "x": decisions.place.real.astype(int).tolist(),
        "y": decisions.place.imag.astype(int).tolist(),
        "striding": ids[decisions.still_moving].tolist(),
    }
    told = np.array([unit in ordered for unit in note["units"]])
    if len(rows := np.flatnonzero(told & (decisions.foe >= 0))):
        note["target_scores"] = _picked(decisions.targets, ids[rows], rows, decisions.foe[rows])
    if decisions.tiles:
        scored = decisions.tiles[1]
        rows = np.arange(len(scored.total))
        note["tile_scores"] = _picked(scored, ids[decisions.stepping], rows, scored.total.argmax(axis=1))
        note["own_tiles"] = scored.total[:, 0].tolist()
    return note
