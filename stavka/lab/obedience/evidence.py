"""What happened in a case's match, taken from the game's states and not from the doctrine."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from battlefield.arrays import Ints, Mask, Places
from bridge.commands import Command, SupportPower
from bridge.match import Placed
from bridge.messages import Actor, GameState
from stavka.lab.obedience.landmarks import Landmarks

_SETTLING_TICKS = 30
"""A scene's actors, and a refinery's free harvester, appear within this of when they are due."""


@dataclass(frozen=True, eq=False)
class Snapshot:
    """Our units and buildings at one tick."""

    tick: int
    ids: Ints
    kinds: Ints
    places: Places
    aboard: Mask
    """A passenger is where its transport is."""


@dataclass(frozen=True)
class ActorEvent:
    """Something that happened to one actor."""

    tick: int
    kind: int
    place: complex


@dataclass(frozen=True)
class PowerUse:
    tick: int
    power: str
    place: complex


class Evidence:
    def __init__(self, landmarks: Landmarks, placed: Iterable[Placed] = ()) -> None:
        self.landmarks, self.catalogue = landmarks, landmarks.field.catalogue
        self.tick = 0
        self.snapshots: list[Snapshot] = []
        self.built: list[ActorEvent] = []
        self.sold: list[ActorEvent] = []
        """Our buildings that disappeared without being badly damaged."""
        self.harmed: list[ActorEvent] = []
        self.destroyed: list[ActorEvent] = []
        """This and `harmed` are about the enemy's actors."""
        self.fired: list[PowerUse] = []
        self._gifts = Counter((one.tick, one.type) for one in placed if one.seat == 0 and one.tick)
        self._kinds: dict[int, int] = {}
        self._buildings: dict[int, Actor] = {}
        self._theirs: dict[int, Actor] = {}

    def note_ours(self, state: GameState, commands: Sequence[Command] = ()) -> None:
        self.tick = state.tick
        actors = [actor for actor in (*state.buildings, *state.units) if actor.type in self.catalogue.kind]
        for actor in actors:
            if actor.id not in self._kinds:
                self._kinds[actor.id] = self.catalogue.kind[actor.type]
                if self._was_built(actor):
                    self.built.append(self._event_for(actor))
                    if free := self.catalogue.types[self._kinds[actor.id]].free_unit:
                        self._gifts[state.tick, free] += 1
        rows = [(actor.id, self._place(actor), False) for actor in actors]
        rows += [
            (one, self._place(unit), True) for unit in state.units for one in unit.passengers if one in self._kinds
        ]
        self.snapshots.append(
            Snapshot(
                state.tick,
                np.array([row[0] for row in rows], np.int64),
                np.array([self._kinds[row[0]] for row in rows], np.int64),
                np.array([row[1] for row in rows], complex),
                np.array([row[2] for row in rows], bool),
            )
        )
        standing: dict[int, Actor] = {one.id: one for one in state.buildings if one.id in self._kinds}
        gone = (one for one in self._buildings.values() if one.id not in standing)
        self.sold += [self._event_for(one) for one in gone if 2 * one.hp > one.max_hp]
        self._buildings = standing
        if self.fired and any(refusal.command == SupportPower.type for refusal in state.refusals):
            self.fired.pop()
        self.fired += [
            PowerUse(state.tick, self.catalogue.power_kinds.get(command.power_key, ""), complex(command.x, command.y))
            for command in commands
            if isinstance(command, SupportPower)
        ]

    def note_theirs(self, state: GameState) -> None:
        """Record the opponent's own state, which shows its actors regardless of fog."""
        self.tick = state.tick
        now = {actor.id: actor for actor in (*state.units, *state.buildings) if actor.type in self.catalogue.kind}
        for before in self._theirs.values():
            if before.id not in now:
                self.destroyed.append(self._event_for(before))
            if before.id not in now or now[before.id].hp < before.hp:
                self.harmed.append(self._event_for(before))
        self._theirs = now

    def between(self, after: int, by: int) -> list[Snapshot]:
        return [snapshot for snapshot in self.snapshots if after <= snapshot.tick <= by]

    def kinds(self, names: Sequence[str]) -> Mask:
        """Return a mask of the kinds with these names, or of the fighting units if there are no names."""
        return self.catalogue.of(*names) if names else self.catalogue.fighter

    def _was_built(self, actor: Actor) -> bool:
        for tick, name in +self._gifts:
            if name == actor.type and 0 <= self.tick - tick <= _SETTLING_TICKS:
                self._gifts[tick, name] -= 1
                return False
        kind = self.catalogue.kind[actor.type]
        for_sale = bool(self.catalogue.buildable[kind]) and self.catalogue.role[kind] != "yard"
        return for_sale and self.tick > _SETTLING_TICKS

    def _place(self, actor: Actor) -> complex:
        return complex(actor.x, actor.y) + complex(self.catalogue.offset[self.catalogue.kind[actor.type]])

    def _event_for(self, actor: Actor) -> ActorEvent:
        return ActorEvent(self.tick, self.catalogue.kind[actor.type], self._place(actor))
