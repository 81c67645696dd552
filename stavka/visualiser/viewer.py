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
from stavka.recording.frames import Moment
from stavka.recording.origins import events_behind
from stavka.recording.schema import ARMY, BASE, ORDERS, SquadState, Table
from stavka.visualiser.chain import aim_of, chain_of, worded
from stavka.visualiser.decision import recorded, with_options
from stavka.visualiser.index import RecordingIndex
from stavka.visualiser.orders import orders_at
from stavka.visualiser.scores import Scorer, tactics_from
from stavka.visualiser.swaps import swap_at
from stavka.visualiser.trees import tree_at

_NEWS = (
    *("ticks", "doctrines", "settings", "plans", "directives", "conversation"),
    *("events", "calls", "postings", "samples", "results"),
)
_READING_SECONDS = 0.02
"""The most time spent indexing at once, so that a seek is never kept waiting long."""

log = logging.getLogger(__name__)


class Query(BaseModel):
    identity: str = ""
    """Identifies the viewer that the page has been showing."""
    tick: int = 0
    owner: int | None = Field(default=None, ge=0, lt=2**32)
    """Whose tree to show. By default that of the unit's squad, or the base's."""
    as_run: bool = False
    unit: int = Field(default=0, ge=0, lt=2**32)
    command: NonNegativeInt = 0
    """The tick of the unit's command to follow upward, if that is not its last."""
    number: NonNegativeInt = 0
    threat: bool = False
    avenues: bool = False
    have: Json[dict[str, NonNegativeInt]] = Field(default_factory=dict)
    """How many notes of each key the page already has."""
    wait: bool = False


def _bitmap(mask: Mask) -> str:
    return base64.b64encode(np.packbits(mask).tobytes()).decode()


class Viewer:
    TOPICS = ("match", "news", "fights", "moment", "shape", "swap")

    def __init__(self, recording: Recording) -> None:
        self.recording = recording
        self.identity = secrets.token_hex(4)
        self._recording_index = RecordingIndex(recording)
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
            {**kind, "title": title, **actor.model_dump(include={"name", "hp", "cost", "footprint"})}
            for kind, title, actor in zip(header["kinds"], self.recording.titles, hello.catalogue, strict=True)
        ]
        told = {key: value for key, value in header.items() if key != "hello"}
        sizes = {"columns": COLUMNS, "activities": ACTIVITIES, "subcells": SUBCELLS}
        owners = {"base": BASE, "army": ARMY, "orders": ORDERS}
        return told | sizes | {"kinds": kinds, "faction": hello.faction, "terrain": hello.map, "owners": owners}

    def _news(self, query: Query) -> Table:
        recording = self.recording
        recording.refresh()
        notes = {key: recording.notes[key][query.have.get(key, 0) :] for key in _NEWS}
        notes["doctrines"] = [one | {"events": events_behind(recording, one)} for one in notes["doctrines"]]
        notes["postings"] = [one | {"cause": worded(one["cause"])} for one in notes["postings"]]
        return {"identity": self.identity, "notes": notes, "damage": recording.damage}

    def _fights(self, query: Query) -> Table:
        """Return the fights found so far. The page asks again until the answer is marked `whole`."""
        self._recording_index.advance(_READING_SECONDS)
        return {
            "fights": [dict(vars(battle)) for battle in self._recording_index.battles],
            "whole": self._recording_index.whole,
        }

    def _moment(self, query: Query) -> Table:
        recording = self.recording
        moment = recording.moment(query.tick)
        tick, ore = moment.tick, np.flatnonzero(moment.ore)
        squad = next((squad for squad in moment.squads if query.unit in squad["members"]), None)
        owner = query.owner if query.owner is not None else squad["number"] if squad else BASE
        answer: Table = {
            "tick": tick,
            "actors": {side: actors.table.tolist() for side, actors in moment.actors.items()},
            "visible": _bitmap(moment.visible),
            "explored": _bitmap(moment.explored),
            "ore": [ore.tolist(), moment.ore[ore].tolist()],
            "squads": [{**squad, "doing": recording.doing(squad["number"], tick)} for squad in moment.squads],
            "commands": moment.orders,
            "orders": orders_at(recording, moment),
            "outlook": moment.outlook,
            "owner": owner,
            "tree": tree_at(recording, moment, owner, as_run=query.as_run),
        }
        if query.unit:
            answer |= self._actor(moment, squad, query)
        if query.threat:
            answer["threat"] = self._recompute("threat", lambda: self._scorer.threat(moment, query.unit), answer)
        if query.avenues:
            answer["avenues"] = self._recompute("avenues", lambda: self._scorer.avenues(moment), answer)
        return answer

    def _actor(self, moment: Moment, squad: SquadState | None, query: Query) -> Table:
        unit, recording_index = query.unit, self._recording_index
        last = recording_index.last_command(unit, moment.tick)
        answer: Table = {"aim": aim_of(moment, unit, last)}
        if commanded := recording_index.last_command(unit, query.command) if query.command else last:
            earlier, later = recording_index.commands_round(unit, commanded.tick)
            answer["command"] = chain_of(self.recording, commanded, unit) | {"earlier": earlier, "later": later}
        if squad and unit in moment.actors["units"].ids:
            self._add_decision(answer, moment, squad, unit)
        return answer

    def _add_decision(self, answer: Table, moment: Moment, squad: SquadState, unit: int) -> None:
        """Add the unit's decision from its squad's last run. Recordings of 0.1.0 have none."""
        recording, aim = self.recording, answer["aim"]
        ran = squad.get("ran", moment.tick)
        then = recording.moment(ran) if 0 <= ran < moment.tick else moment
        squad = next((one for one in then.squads if one["number"] == squad["number"]), squad)
        if fight := next((fight for fight in then.fights if unit in fight["units"]), None):
            decision = recorded(fight, unit)
        elif not recording.has_causes and (squad["intent"] or aim["target"] in moment.actors["enemies"].ids):
            decision = {"recorded": False, "manoeuvres": {}, "footing": "", "fires": bool(aim["target"]), **aim}
        else:
            return
        settings = (recording.in_force("settings", max(0, then.tick - 1)) or {"layers": {}})["layers"].get(
            "tactical", {}
        )

        def again() -> Any:
            config, decision["missing"] = tactics_from(settings)
            return self._scorer.unit(then, squad, unit, config)

        explanation = self._recompute("other options' scores", again, answer)
        answer["decision"] = with_options(decision, explanation, then, unit, settings)

    def _shape(self, query: Query) -> Table:
        if query.number >= len(self.recording.shapes):
            raise InputError("The recording has no such tree.")
        return {"nodes": self.recording.shapes[query.number]}

    def _swap(self, query: Query) -> Table:
        return swap_at(self.recording, query.tick)

    @cached_property
    def _scorer(self) -> Scorer:
        return Scorer(self.recording.header["hello"])

    def _recompute(self, what: str, work: Callable[[], Any], answer: Table) -> Any:
        """Recompute a value, catching any error so that the rest of the page still shows.

        A plugin's term, or data from another release, may raise anything.
        """
        try:
            with np.errstate(all="ignore"):
                return work()
        except Exception as error:
            log.debug("The %s could not be worked out.", what, exc_info=True)
            answer["trouble"] = f"The {what} could not be worked out: {type(error).__name__}: {error}"[:400]
            return None
