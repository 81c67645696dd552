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
"""Intruders count as an attack from this share of our army's value, clipped to those two amounts."""
_ARRIVAL_TICKS = 600
"""Enemies that arrive later than this are not counted in an attack's forces."""
_LULL_TICKS = 400
_STRAY_CELLS = 3
"""How far a killer may have moved since it fired, and how near a saboteur must be to its building."""
_LOST_SIGHT_TICKS = 12
"""An enemy that is dropped more than this long after it was last seen is taken to have left, not died."""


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
    """Each attacker's kind, by its id."""
    harm: float = 0.0


class BattleLog:
    def __init__(self, catalogue: Catalogue, roles: Sequence[str]) -> None:
        self.catalogue, self.roles = catalogue, roles
        self.theirs: dict[int, int] = {}
        self.ours: dict[int, int] = {}
        """These two give the kind of every actor seen so far, by its id."""
        self.first_seen: dict[str, int] = {}
        """The tick at which each role was first seen, earliest first."""
        self.losses: list[Loss] = []
        self.attacks: list[EnemyAttack] = []
        self.scores: list[Score] = []
        self.killers: dict[bool, Floats] = {side: np.zeros(len(roles)) for side in (True, False)}
        """The credits that each kind was seen to destroy. The key is True for our side."""
        self.tick = 0

        def of(*names: str) -> np.ndarray:
            return np.isin(roles, names)

        self._base_buildings = catalogue.fixed & ~of("derrick", "tech_site", "wall", "mine")
        self._harvesters, self._deploys, self.saboteurs = of("harvester"), of("mcv"), of(*SABOTEURS)
        self._infantry = np.array([actor.shares_cell for actor in catalogue.types], bool)
        self.forces = (catalogue.armed | ~catalogue.fixed) & ~of("harvester", "mcv", "wreck", "other", "mine")
        """By kind, whether it is part of an army or a defence."""
        self._before: tuple[Actors, Actors, Actors] | None = None
        self._next_look = 0

    def take(self, tick: int, units: Actors, buildings: Actors, enemies: Actors) -> None:
        """Log one state. Call it for each in order. `enemies` are all that are known, in sight or not."""
        before, self._before, self.tick = self._before or (NOBODY,) * 3, (units, buildings, enemies), tick
        if any(now.id.tobytes() != then.id.tobytes() for now, then in zip(self._before, before, strict=True)):
            ours = units + buildings
            self._note_actors(ours, enemies[enemies.column(OWNER) >= 0])
            self._find_losses(before[0] + before[1], before[2], ours, enemies)
        if tick >= self._next_look:
            self._next_look = tick + _LOOK_TICKS
            self._look_for_attack(units, buildings, enemies)

    def by_role(self, by_kind: Floats) -> dict[str, int]:
        """Sum amounts by role, the largest first."""
        sums: Counter[str] = Counter()
        for kind in np.flatnonzero(by_kind > 0).tolist():
            sums[self.roles[kind]] += by_kind[kind]
        return {role: round(amount) for role, amount in sums.most_common() if round(amount)}

    def counts(self, kinds: dict[int, int]) -> Floats:
        """Count these actors by kind, leaving out those that are not `forces`."""
        counts = np.bincount(np.fromiter(kinds.values(), np.int64), minlength=len(self.roles))
        return np.where(self.forces, counts, 0.0)

    def _note_actors(self, ours: Actors, theirs: Actors) -> None:
        self.ours.update(zip(ours.ids, ours.kind.tolist(), strict=True))
        for actor, kind in zip(theirs.ids, theirs.kind.tolist(), strict=True):
            self.theirs[actor] = kind
            self.first_seen.setdefault(self.roles[kind], self.tick)

    def _look_for_attack(self, units: Actors, buildings: Actors, enemies: Actors) -> None:
        cost, present = self.catalogue.cost, enemies.column(SEEN) > self.tick - _LOOK_TICKS
        foes = enemies[present & self.forces[enemies.kind] & (enemies.column(OWNER) >= 0)]
        if not len(foes):
            return
        base = buildings.having(self._base_buildings)
        at_base = clearance(foes.pos, base.pos) < _BASE_CELLS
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

    def _find_losses(self, were: Actors, they_were: Actors, are: Actors, they_are: Actors) -> None:
        catalogue = self.catalogue
        missing = _missing(were, are)
        if len(missing := missing[(missing.column(ACTIVITY) != ENTER)]):
            hurt, suspects = missing.hp < catalogue.hp[missing.kind], they_are + _missing(they_were, they_are)
            # A building that is whole and alone was sold, and a construction vehicle has deployed.
            doubtful = (catalogue.fixed[missing.kind] | self._deploys[missing.kind]) & ~hurt
            near_saboteur = clearance(missing.pos, suspects.having(self.saboteurs).pos) < 2 * _STRAY_CELLS
            self._log_losses(missing[~doubtful | near_saboteur], suspects, ours=True)
        if len(missing := _missing(they_were, they_are)):
            watched = self.tick - missing.column(SEEN) <= _LOST_SIGHT_TICKS
            mortal = (missing.hp < catalogue.hp[missing.kind]) | self._infantry[missing.kind]
            dead = (catalogue.fixed[missing.kind] | (watched & mortal)) & (missing.column(OWNER) >= 0)
            self._log_losses(missing[dead], were, ours=False)

    def _log_losses(self, dead: Actors, suspects: Actors, *, ours: bool) -> None:
        """Log these losses. The credit for each is shared among the suspects in range, by their damage."""
        catalogue = self.catalogue
        for kind, place in zip(dead.kind.tolist(), dead.pos.tolist(), strict=True):
            credits, gaps = float(catalogue.cost[kind]), np.abs(suspects.pos - place)
            blame = catalogue.dps[suspects.kind, kind] * (gaps <= catalogue.reach[suspects.kind, kind] + _STRAY_CELLS)
            if catalogue.fixed[kind] and (inside := self.saboteurs[suspects.kind] & (gaps < _STRAY_CELLS)).any():
                blame = inside * 1.0
            if blame.any():
                np.add.at(self.killers[not ours], suspects.kind, credits * blame / blame.sum())
            self.losses.append(Loss(self.tick, ours, self.roles[kind], credits, place))
            attack = self.attacks[-1] if ours and self.attacks else None
            if attack and self.tick - attack.end <= _LULL_TICKS and self._on_our_ground(place, kind):
                attack.harm += credits

    def _on_our_ground(self, place: complex, kind: int) -> bool:
        assert self._before
        near = (
            (self._before[0] + self._before[1])
            .having(self._base_buildings | self._harvesters)
            .within(2 * _BASE_CELLS, place)
        )
        return bool(len(near) or self._base_buildings[kind] or self._harvesters[kind])


def _missing(were: Actors, are: Actors) -> Actors:
    present = set(are.ids)
    return were[[row for row, actor in enumerate(were.ids) if actor not in present]]
