"""Logs sightings, enemy attacks and losses from each state's tables of actors."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from battlefield.actors import ACTIVITY, ENTER, NOBODY, OWNER, SEEN, Actors
from battlefield.arrays import Floats, clearance
from battlefield.catalogue import Catalogue
from operational.memory.entries import SABOTEURS

_LOOK_TICKS = 24
_BASE_CELLS, _HARVESTER_CELLS = 12, 8
"""An enemy this near to a building or a harvester is on our ground."""
_FEWEST_CREDITS, _SHARE_OF_OURS, _ALWAYS_CREDITS = 400, 0.25, 1500
"""Intruders are an attack, and not scouts, from this share of our army's worth, held between those two sums."""
_ARRIVAL_TICKS = 600
"""Those who come later are not counted in an attack's forces."""
_LULL_TICKS = 400
_STRAY_CELLS = 3
"""A killer may have been this much nearer when it fired, and a saboteur is this near to its building."""
_LOST_SIGHT_TICKS = 12
"""A unit that is forgotten later than this after its last sighting has only gone away."""


class Loss(NamedTuple):
    """An actor that was destroyed or captured."""

    tick: int
    ours: bool
    role: str
    credits: float
    place: complex


class Score(NamedTuple):
    tick: int
    destroyed: float
    lost: float


@dataclass
class EnemyAttack:
    start: int
    end: int
    at_base: bool = False
    place: complex = 0j
    kinds: dict[int, int] = field(default_factory=dict)
    """By id."""
    harm: float = 0.0


class BattleLog:
    def __init__(self, catalogue: Catalogue, roles: Sequence[str]) -> None:
        self.catalogue, self.roles = catalogue, roles
        self.theirs: dict[int, int] = {}
        self.ours: dict[int, int] = {}
        """These two are the kind of every actor so far, by id."""
        self.first_seen: dict[str, int] = {}
        """By role, in the order of their ticks."""
        self.falls: list[Loss] = []
        self.attacks: list[EnemyAttack] = []
        self.scores: list[Score] = []
        self.killers: dict[bool, Floats] = {side: np.zeros(len(roles)) for side in (True, False)}
        """By whether they are ours, and by kind, the credits that they were seen to destroy."""
        self.tick = 0

        def of(*names: str) -> np.ndarray:
            return np.isin(roles, names)

        self._holdings = catalogue.fixed & ~of("derrick", "tech_site", "wall", "mine")
        self._harvesters, self._deploys, self.saboteurs = of("harvester"), of("mcv"), of(*SABOTEURS)
        self._frail = np.array([actor.shares_cell for actor in catalogue.types], bool)
        self.forces = (catalogue.armed | ~catalogue.fixed) & ~of("harvester", "mcv", "wreck", "other", "mine")
        """By kind, whether it is part of an army or a defence."""
        self._before: tuple[Actors, Actors, Actors] | None = None
        self._next_look = 0

    def take(self, tick: int, units: Actors, buildings: Actors, enemies: Actors) -> None:
        """Each state in turn. The enemies are all those known."""
        before, self._before, self.tick = self._before or (NOBODY,) * 3, (units, buildings, enemies), tick
        if any(now.id.tobytes() != then.id.tobytes() for now, then in zip(self._before, before, strict=True)):
            ours = units + buildings
            self._enrol(ours, enemies[enemies.column(OWNER) >= 0])
            self._count_the_fallen(before[0] + before[1], before[2], ours, enemies)
        if tick >= self._next_look:
            self._next_look = tick + _LOOK_TICKS
            self._look(units, buildings, enemies)

    def by_role(self, by_kind: Floats) -> dict[str, int]:
        """The largest first."""
        sums: Counter[str] = Counter()
        for kind in np.flatnonzero(by_kind > 0).tolist():
            sums[self.roles[kind]] += by_kind[kind]
        return {role: round(amount) for role, amount in sums.most_common() if round(amount)}

    def counts(self, kinds: dict[int, int]) -> Floats:
        """By kind, of those that are forces."""
        counts = np.bincount(np.fromiter(kinds.values(), np.int64), minlength=len(self.roles))
        return np.where(self.forces, counts, 0.0)

    def _enrol(self, ours: Actors, theirs: Actors) -> None:
        self.ours.update(zip(ours.ids, ours.kind.tolist(), strict=True))
        for actor, kind in zip(theirs.ids, theirs.kind.tolist(), strict=True):
            self.theirs[actor] = kind
            self.first_seen.setdefault(self.roles[kind], self.tick)

    def _look(self, units: Actors, buildings: Actors, enemies: Actors) -> None:
        cost, present = self.catalogue.cost, enemies.column(SEEN) > self.tick - _LOOK_TICKS
        foes = enemies[present & self.forces[enemies.kind] & (enemies.column(OWNER) >= 0)]
        if not len(foes):
            return
        holdings = buildings.having(self._holdings)
        at_base = clearance(foes.pos, holdings.pos) < _BASE_CELLS
        intruders = foes[at_base | (clearance(foes.pos, units.having(self._harvesters).pos) < _HARVESTER_CELLS)]
        army = cost[units.having(self.forces).kind].sum()
        enough = min(_ALWAYS_CREDITS, max(_FEWEST_CREDITS, _SHARE_OF_OURS * army))
        if cost[intruders.kind].sum() < enough and not self.saboteurs[intruders.kind].any():
            return
        if not self.attacks or self.tick - self.attacks[-1].end > _LULL_TICKS:
            self.attacks.append(EnemyAttack(self.tick, self.tick, place=complex(intruders.pos.mean())))
        attack = self.attacks[-1]
        attack.end = self.tick
        if self.tick - attack.start <= _ARRIVAL_TICKS:
            attack.kinds.update(zip(intruders.ids, intruders.kind.tolist(), strict=True))
            attack.at_base |= bool(cost[foes.kind[at_base]].sum() >= cost[intruders.kind].sum() / 2)

    def _count_the_fallen(self, were: Actors, they_were: Actors, are: Actors, they_are: Actors) -> None:
        catalogue = self.catalogue
        missing = _missing(were, are)
        if len(missing := missing[(missing.column(ACTIVITY) != ENTER)]):
            hurt, suspects = missing.hp < catalogue.hp[missing.kind], they_are + _missing(they_were, they_are)
            # A building that is whole and alone was sold, and a construction vehicle has deployed.
            doubtful = (catalogue.fixed[missing.kind] | self._deploys[missing.kind]) & ~hurt
            beset = clearance(missing.pos, suspects.having(self.saboteurs).pos) < 2 * _STRAY_CELLS
            self._enter(missing[~doubtful | beset], suspects, ours=True)
        if len(missing := _missing(they_were, they_are)):
            watched = self.tick - missing.column(SEEN) <= _LOST_SIGHT_TICKS
            mortal = (missing.hp < catalogue.hp[missing.kind]) | self._frail[missing.kind]
            dead = (catalogue.fixed[missing.kind] | (watched & mortal)) & (missing.column(OWNER) >= 0)
            self._enter(missing[dead], were, ours=False)

    def _enter(self, dead: Actors, suspects: Actors, *, ours: bool) -> None:
        """Each is shared among those in reach of it, by their fire."""
        catalogue = self.catalogue
        for kind, place in zip(dead.kind.tolist(), dead.pos.tolist(), strict=True):
            credits, gaps = float(catalogue.cost[kind]), np.abs(suspects.pos - place)
            blame = catalogue.dps[suspects.kind, kind] * (gaps <= catalogue.reach[suspects.kind, kind] + _STRAY_CELLS)
            if catalogue.fixed[kind] and (inside := self.saboteurs[suspects.kind] & (gaps < _STRAY_CELLS)).any():
                blame = inside * 1.0
            if blame.any():
                np.add.at(self.killers[not ours], suspects.kind, credits * blame / blame.sum())
            self.falls.append(Loss(self.tick, ours, self.roles[kind], credits, place))
            attack = self.attacks[-1] if ours and self.attacks else None
            if attack and self.tick - attack.end <= _LULL_TICKS and self._on_our_ground(place, kind):
                attack.harm += credits

    def _on_our_ground(self, place: complex, kind: int) -> bool:
        assert self._before
        near = (
            (self._before[0] + self._before[1]).having(self._holdings | self._harvesters).within(2 * _BASE_CELLS, place)
        )
        return bool(len(near) or self._holdings[kind] or self._harvesters[kind])


def _missing(were: Actors, are: Actors) -> Actors:
    present = set(are.ids)
    return were[[row for row, actor in enumerate(were.ids) if actor not in present]]
