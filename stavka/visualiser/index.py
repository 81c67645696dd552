"""Indexes a recording incrementally: where the battles were, and when each actor had a command."""

import time
from bisect import bisect_right
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from battlefield.actors import SEEN, Actors
from groundwork.problems import InputError
from stavka.recording import Recording
from stavka.recording.frames import SentCommand
from stavka.recording.schema import Place, SquadState, place

_LULL_TICKS, _APART_CELLS = 180, 20
"""Hits that are further apart than this in time or in distance belong to different fights."""
_GUNSHOT_CELLS = 10
"""An actor that vanishes this near to an armed opponent was destroyed. Others have boarded, deployed or been sold."""
_MAX_HITS, _MAX_OPEN_FIGHTS = 40, 200
"""The most hits examined in one state, and the most recent fights that a hit may be added to."""


@dataclass
class Battle:
    """Health lost by either side, in one place and with no long lull."""

    start: int
    end: int
    air: bool
    """Whether aircraft dealt or took the damage."""
    latest: Place
    credits: float = 0.0
    """The worth of the health that both sides lost."""
    tick: int = 0
    place: Place = (0, 0)
    squad: int = 0
    """With its tick and place, the moment to show: the first hit near a fighting squad, or else the first hit."""
    engaged: bool = False


class RecordingIndex:
    def __init__(self, recording: Recording) -> None:
        self.battles: list[Battle] = []
        self._recording = recording
        self._commanded: dict[int, list[int]] = defaultdict(list)
        self._read = 0
        self._before: tuple[Actors, Actors] | None = None
        types = recording.header["hello"].catalogue
        self._armed = np.array([bool(actor.weapons) for actor in types], bool)
        self._flies = np.array([actor.domain == "air" for actor in types], bool)
        self._price = [actor.cost / max(1, actor.hp) if abs(actor.cost) < 2**31 else 0 for actor in types]

    @property
    def whole(self) -> bool:
        return self._read == len(self._recording.ticks)

    def advance(self, seconds: float) -> None:
        until = time.monotonic() + seconds
        while not self.whole and time.monotonic() < until:
            with suppress(InputError):  # A damaged record is reported when the page seeks into it.
                self._index_state(self._read)
            self._read += 1

    def last_command(self, actor: int, tick: int) -> SentCommand | None:
        recording, ticks = self._recording, self._commanded.get(actor, [])
        if not self.whole and (found := recording.last_command(actor, tick, recording.ticks[self._read])):
            return found
        at = bisect_right(ticks, tick)
        return recording.last_command(actor, ticks[at - 1], ticks[at - 1]) if at else None

    def commands_round(self, actor: int, tick: int) -> tuple[int | None, int | None]:
        """Return the ticks of the actor's previous and next commands, among those indexed so far."""
        ticks = self._commanded.get(actor, [])
        before, after = bisect_right(ticks, tick - 1), bisect_right(ticks, tick)
        known = self.whole or self._recording.ticks[self._read] >= tick
        return ticks[before - 1] if before and known else None, ticks[after] if after < len(ticks) else None

    def _index_state(self, at: int) -> None:
        frames, index = self._recording.locate(at)
        tick, actors = frames.ticks[index], frames.actors(index)
        for actor in {actor for commanded in frames.commands(index) for actor in commanded.actors}:
            self._commanded[actor].append(tick)
        ours, known = actors["units"] + actors["buildings"], actors["enemies"]
        before, self._before = self._before, (ours, known[known.column(SEEN) == tick])
        if before:
            squads = frames.frames[index]["squads"]
            self._record_hits(tick, before[0], ours, before[1], before[0], squads)
            self._record_hits(tick, before[1], known, before[0], before[0], squads)

    def _record_hits(
        self, tick: int, were: Actors, are: Actors, by: Actors, ours: Actors, squads: list[SquadState]
    ) -> None:
        health = dict(zip(are.ids, are.hp.tolist(), strict=True))
        left = zip(were.ids, were.hp.tolist(), strict=True)
        hurt = [(row, hp - health.get(actor, 0)) for row, (actor, hp) in enumerate(left) if health.get(actor, 0) < hp]
        by = by.having(self._armed) if hurt else by
        for row, lost in hurt[:_MAX_HITS]:
            spot, kind = complex(were.pos[row]), int(were.kind[row])
            shooter = _nearest(by, spot, _GUNSHOT_CELLS)
            survived = int(were.id[row]) in health
            if shooter is None and not (survived and _nearest(ours, spot, _APART_CELLS) is not None):
                continue
            air = bool(self._flies[kind] or (shooter is not None and self._flies[by.kind[shooter]]))
            battle = self._battle_at(tick, spot, air)
            battle.end, battle.latest, battle.credits = tick, place(spot), battle.credits + lost * self._price[kind]
            if not battle.engaged:
                unit = int(were.id[row] if were is ours else 0 if shooter is None else by.id[shooter])
                squad = next((squad for squad in squads if unit in squad["members"]), None)
                battle.engaged = bool(squad and squad["intent"])
                if battle.engaged or not battle.tick:
                    battle.tick, battle.place, battle.squad = tick, place(spot), squad["number"] if squad else 0

    def _battle_at(self, tick: int, spot: complex, air: bool) -> Battle:
        for battle in reversed(self.battles[-_MAX_OPEN_FIGHTS:]):
            if (
                battle.air == air
                and tick - battle.end <= _LULL_TICKS
                and abs(complex(*battle.latest) - spot) < _APART_CELLS
            ):
                return battle
        self.battles.append(Battle(tick, tick, air, place(spot)))
        return self.battles[-1]


def _nearest(actors: Actors, spot: complex, cells: float) -> int | None:
    gaps = np.abs(actors.pos - spot)
    return int(gaps.argmin()) if len(gaps) and gaps.min() <= cells else None
