"""Answers the page's questions about one recording."""

import base64
import logging
import secrets
import threading
from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np
from pydantic import BaseModel, Field, Json, NonNegativeInt

from battlefield.actors import ACTIVITIES, COLUMNS
from battlefield.arrays import Mask
from bridge.messages import SUBCELLS
from groundwork.problems import InputError
from stavka.recording import Recording
from stavka.recording.schema import BASE, Table
from stavka.visualiser import trees
from stavka.visualiser.scores import Scorer

_NEWS = ("ticks", "doctrines", "settings", "directives", "conversation", "events", "calls", "samples", "results")
_ORDER_TICKS = 1200
"""How far back a unit's last order is looked for."""

log = logging.getLogger(__name__)


class Query(BaseModel):
    tick: int = 0
    owner: int = BASE
    unit: int = Field(default=0, ge=0, lt=2**32)
    number: NonNegativeInt = 0
    threat: bool = False
    avenues: bool = False
    have: Json[dict[str, NonNegativeInt]] = Field(default_factory=dict)
    """By key, how many notes the page has already."""
    wait: bool = False


def _bitmap(mask: Mask) -> str:
    return base64.b64encode(np.packbits(mask).tobytes()).decode()


class Viewer:
    TOPICS = ("match", "news", "moment", "shape", "swap")

    def __init__(self, recording: Recording) -> None:
        self.recording = recording
        self._identity = secrets.token_hex(4)
        self._lock = threading.Lock()
        self._closed = False

    def answer(self, topic: str, query: Query) -> Table:
        with self._lock:
            answer: Table = {} if self._closed else getattr(self, f"_{topic}")(query)
        return answer

    def close(self) -> None:
        with self._lock:
            self._closed = True
            self.recording.close()

    def _match(self, query: Query) -> Table:
        header = self.recording.header
        hello = header["hello"]
        kinds = [
            {**kind, "name": actor.name, "hp": actor.hp, "cost": actor.cost, "footprint": actor.footprint}
            for kind, actor in zip(header["kinds"], hello.catalogue, strict=True)
        ]
        told = {key: value for key, value in header.items() if key != "hello"}
        sizes = {"columns": COLUMNS, "activities": ACTIVITIES, "subcells": SUBCELLS}
        return told | sizes | {"kinds": kinds, "faction": hello.faction, "terrain": hello.map}

    def _news(self, query: Query) -> Table:
        self.recording.refresh()
        notes = {key: self.recording.notes[key][query.have.get(key, 0) :] for key in _NEWS}
        return {"identity": self._identity, "notes": notes, "damage": self.recording.damage}

    def _moment(self, query: Query) -> Table:
        recording = self.recording
        moment = recording.moment(query.tick)
        tick, ore = moment.tick, np.flatnonzero(moment.ore)
        answer: Table = {
            "tick": tick,
            "actors": {side: actors.table.tolist() for side, actors in moment.actors.items()},
            "visible": _bitmap(moment.visible),
            "explored": _bitmap(moment.explored),
            "ore": [ore.tolist(), moment.ore[ore].tolist()],
            "squads": [{**squad, "doing": recording.doing(squad["number"], tick)} for squad in moment.squads],
            "orders": moment.orders,
            "outlook": moment.outlook,
        }
        squad = next((squad for squad in moment.squads if query.unit in squad["members"]), None)
        owner = squad["number"] if squad else query.owner
        alive = owner == BASE or any(squad["number"] == owner for squad in moment.squads)
        if alive and (runs := recording.runs_until(owner, tick)):
            answer["tree"] = {**runs[-1], **moment.readings.get(owner, {}), **trees.history(recording, runs, tick)}
        if query.unit:
            answer["order"] = self._last_order(query.unit, tick)
        if squad and query.unit in moment.actors["units"].ids:
            settings = (recording.in_force("settings", tick) or {"layers": {}})["layers"].get("tactical", {})
            answer |= self._worked_out("scores", lambda: self._scorer.unit(moment, squad, query.unit, settings))
        if query.threat:
            answer |= self._worked_out("threat", lambda: self._scorer.threat(moment, query.unit))
        if query.avenues:
            answer |= self._worked_out("avenues", lambda: self._scorer.avenues(moment))
        return answer

    def _shape(self, query: Query) -> Table:
        if query.number >= len(self.recording.shapes):
            raise InputError("The recording has no such tree.")
        return {"nodes": self.recording.shapes[query.number]}

    def _swap(self, query: Query) -> Table:
        """What the doctrine or config that came in at this tick changed in the trees."""
        old, new = (self.recording.in_force("plans", tick) for tick in (query.tick - 1, query.tick))
        return {"differences": trees.differences(self.recording, old, new) if old and new else []}

    def _last_order(self, unit: int, tick: int) -> Table | None:
        last = self.recording.last_command(unit, tick, tick - _ORDER_TICKS)
        return last.order | {"tick": last.tick} if last else None

    @cached_property
    def _scorer(self) -> Scorer:
        return Scorer(self.recording.header["hello"])

    def _worked_out(self, key: str, work: Callable[[], Any]) -> Table:
        """A plugin's term may raise anything, as may this release's code on another's data. The rest still shows."""
        try:
            with np.errstate(all="ignore"):
                return {key: work()}
        except Exception as error:
            log.debug("The %s could not be worked out.", key, exc_info=True)
            return {"trouble": f"The {key} could not be worked out: {type(error).__name__}: {error}"[:400]}
