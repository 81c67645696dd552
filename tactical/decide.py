"""The scorer. It picks each unit's target, then its manoeuvre, and then a tile if the manoeuvre takes a step."""

import traceback
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from battlefield.arrays import Floats, Ints, Mask, Places
from groundwork.settings import Section
from tactical.fight import Fight, Tiles
from tactical.registry import Act, Registry, Result, Subject, manoeuvre, target_term, tile_term

_TARGET_CHOICES = 4  # If this many of a unit's best targets already have enough shooters, it takes the best.


class Scored(NamedTuple):
    total: Floats
    terms: dict[str, Floats]
    """Each raised to its weight. Their product is the total, wherever that is not 0."""


class MoveInProgress(NamedTuple):
    """A move that a unit is in the middle of."""

    place: complex
    ticks: int


class Decisions:
    """What each unit does, with the scores behind the choice. The commands that are sent are exactly these."""

    def __init__(self, fight: Fight, moves: Mapping[int, MoveInProgress] | None = None) -> None:
        self.fight = fight
        self.faults: list[str] = []
        """The traceback of each term or manoeuvre that raised an exception, and so was left out."""
        self.targets = self._product(target_term, fight.config.target, fight, fight.allowed)
        fight.quarry = _assign_targets(fight, self.targets.total)
        self.foe: Ints = fight.quarry.copy()
        """The row of the foe that it acts on or would shoot; -1 for none."""
        self.act: Ints = np.full(len(fight.ours), Act.STAY)
        self.place: Places = fight.ours.pos.copy()
        self.appeals: dict[str, Floats] = {}
        """Each manoeuvre that applies to any unit, with its score for every unit."""
        self.manoeuvre: Ints = np.full(len(fight.ours), -1)
        """By unit, the index in `appeals` of the manoeuvre that won; -1 for none."""
        self._pick_manoeuvres()
        self.stepping: Ints = np.flatnonzero(self.act == Act.STEP)
        """The rows of the units whose tiles were scored."""
        self.tiles = self._pick_tiles() if len(self.stepping) else None
        self._aim()
        self.still_moving: list[int] = self._finish_moves(moves or {})
        """The rows of the units that finish their previous move first."""

    def taken(self, manoeuvre: str) -> bool:
        """Whether any unit takes it."""
        return manoeuvre in self.appeals and bool((self.manoeuvre == [*self.appeals].index(manoeuvre)).any())

    def score_tiles(self, rows: Ints) -> tuple[Tiles, Scored]:
        tiles = Tiles(self.fight, rows)
        return tiles, self._product(tile_term, self.fight.config.tile, tiles, tiles.open)

    def _evaluate(
        self, registry: Registry[Subject, Result], weights: Section, subject: Subject
    ) -> Iterator[tuple[str, float, Result]]:
        other_domain = "surface" if self.fight.flying else "air"
        for name, entry in registry.items():
            if entry.domain != other_domain and (weight := getattr(weights, name, entry.weight)):
                try:
                    result = entry.score(subject)
                except Exception:
                    self.faults.append(traceback.format_exc())
                else:
                    yield name, weight, result

    def _product(self, terms: Registry[Subject, Floats], weights: Section, subject: Subject, open_: Mask) -> Scored:
        total, by_column, factors = open_.astype(float), np.ones(open_.shape[1]), {}
        for name, weight, scores in self._evaluate(terms, weights, subject):
            factors[name] = scores if weight == 1 else scores**weight
            product = total if np.ndim(scores) > 1 else by_column
            product *= factors[name]
        total *= by_column
        return Scored(total, factors)

    def _pick_manoeuvres(self) -> None:
        best = np.zeros(len(self.act))
        winners = []
        for name, weight, proposal in self._evaluate(manoeuvre, self.fight.config.manoeuvre, self.fight):
            if proposal is not None and (scores := np.multiply(proposal.appeal, weight)).any():
                self.manoeuvre[scores > best] = len(self.appeals)
                self.appeals[name], best = scores, np.maximum(best, scores)
                winners.append(proposal)
        for index, proposal in enumerate(winners):
            won = self.manoeuvre == index
            for chosen, proposed in ((self.act, proposal.act), (self.place, proposal.place), (self.foe, proposal.foe)):
                if proposed is not None:
                    np.copyto(chosen, proposed, where=won)

    def _pick_tiles(self) -> tuple[Tiles, Scored]:
        tiles, scored = self.score_tiles(self.stepping)
        best = scored.total.argmax(axis=1)
        self.act[self.stepping] = np.where(best > 0, Act.MOVE, Act.STAND)
        self.place[self.stepping] = tiles.places[np.arange(len(best)), best]
        return tiles, scored

    def _aim(self) -> None:
        """The game refuses to attack a target that is out of sight, so force-fire at its place, or move there."""
        fight = self.fight
        np.copyto(self.act, np.where(fight.firing, Act.ATTACK, Act.HOLD), where=self.act == Act.STAND)
        self.act[(self.act == Act.ATTACK) & (self.foe < 0)] = Act.HOLD
        hidden = (self.act == Act.ATTACK) & ~fight.in_sight[self.foe]
        if hidden.any():
            blind = (fight.guns | fight.config.fire.blind) & bool(fight.field.hello.protocol and not fight.flying)
            np.copyto(self.act, np.where(blind, Act.SHELL, Act.MOVE), where=hidden)
            np.copyto(self.place, fight.foes.pos[self.foe], where=hidden)

    def _finish_moves(self, moves: Mapping[int, MoveInProgress]) -> list[int]:
        """Keep a move that has only just been ordered: a new one would make the unit turn on the spot."""
        fresh, rows = self.fight.config.footwork.stride_ticks, []
        for row, (place, ticks) in moves.items():
            act = self.act[row]
            if act == Act.HOLD or (act == Act.MOVE and ticks <= fresh):
                self.act[row], self.place[row] = Act.MOVE, place
                rows.append(row)
        return rows


def _assign_targets(fight: Fight, scores: Floats) -> Ints:
    """By unit, the foe to shoot, or -1. Units choose in order of score, and skip a foe that has enough shooters."""
    rows = fight.rows[:, None]
    choices, left = np.empty((len(rows), min(_TARGET_CHOICES, scores.shape[1])), np.int64), scores.copy()
    for column in choices.T:
        column[:] = left.argmax(axis=1)
        left[fight.rows, column] = -1
    appeal = scores[rows, choices]
    picks = np.where(appeal[:, 0] > 0, choices[:, 0], -1).tolist()
    damage = (fight.volley_damage[rows, choices] * ((fight.walk[rows, choices] < 1) | fight.fixed[choices])).tolist()
    worthwhile = (appeal > fight.config.fire.second_best * appeal[:, :1]).sum(axis=1).tolist()
    cover = np.where(fight.catalogue.of("infantry")[fight.foes.kind], fight.config.fire.prone, 1)
    health = (fight.foes.hp * fight.config.fire.overkill * cover).tolist()
    listed = choices.tolist()
    for unit in np.argsort(-appeal[:, 0], kind="stable").tolist():
        for choice in range(worthwhile[unit]):
            foe = listed[unit][choice]
            if health[foe] > 0:
                health[foe] -= damage[unit][choice]
                picks[unit] = foe
                break
    return np.array(picks)
