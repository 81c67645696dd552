"""Fits the expected-damage model to the health that units really lost in skirmishes."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import least_squares

from battlefield.arrays import Floats, Mask
from bridge.commands import Command
from bridge.messages import GameState
from operational.records import DoctrineChange
from stavka.match.results import MatchResult
from stavka.player import Player
from tactical.config import MOST_EXPOSURE, ExposuresConfig
from tactical.expected_damage import EXPOSURES, HORIZON_TICKS, exposures, share_lost

SECTIONS = {"soldier_peril": True, "vehicle_peril": False}
"""The sections of the tactical config that are fitted, and whether each is for soldiers."""
LEAST_SAMPLES = 50
_SOLDIER, _LOST, _HEALTH, _DANGER = range(4)  # A sample's columns. Its exposures follow.
_COLUMNS = 4 + len(EXPOSURES)


class Sampler:
    """Watches a match, and notes each exposed unit's position in a fight, and then what became of its health."""

    def __init__(self) -> None:
        self._open: list[tuple[int, list[int], Floats]] = []
        self._closed: list[Floats] = [np.zeros((0, _COLUMNS))]

    @property
    def samples(self) -> Floats:
        """Those whose horizon the match outlasted."""
        return np.concatenate(self._closed)

    def begin(self, player: Player) -> None:
        """There is nothing to see yet."""

    def observe(
        self, player: Player, state: GameState, commands: Sequence[Command], change: DoctrineChange | None
    ) -> None:
        field = player.commander.field
        while self._open and state.tick - self._open[0][0] >= HORIZON_TICKS:
            _, ids, table = self._open.pop(0)
            left = np.array([field.units.hp[field.row[unit]] if unit in field.row else 0 for unit in ids])
            table[:, _LOST] = np.maximum(1 - left / table[:, _HEALTH], 0)
            self._closed.append(table)
        for decisions in player.commander.headquarters.fights.values():
            fight, ours = decisions.fight, decisions.fight.ours
            danger = field.threats.at(field.danger, ours.pos, ours.kind)
            if not fight.flying and len(rows := np.flatnonzero(danger)):
                exposed = exposures(fight, rows, ours.pos[rows, None])[:, 0]
                table = np.column_stack((fight.soldiers[rows], 0 * rows, ours.hp[rows].clip(1), danger[rows], exposed))
                self._open.append((state.tick, ours.id[rows].tolist(), table))

    def finish(self, player: Player, result: MatchResult) -> None:
        """What is still open has no outcome."""


@dataclass(frozen=True)
class Fit:
    """Each figure is the share of the variance in health lost that is explained, on the held-out samples."""

    weights: dict[str, float]
    samples: int
    held_out: int
    learned: float
    present: float
    danger: float
    """By the grid of danger alone, at its best scale."""


def _errors(weights: Floats, samples: Floats, columns: slice) -> Floats:
    return share_lost(samples[:, columns] @ weights, samples[:, _HEALTH]) - samples[:, _LOST]


def _fitted(samples: Floats, columns: slice) -> Floats:
    start = np.full(samples[:, columns].shape[1], 0.1)
    weights: Floats = least_squares(_errors, start, bounds=(0, MOST_EXPOSURE), args=(samples, columns)).x.round(3)
    return weights


def _explained(weights: Floats, samples: Floats, columns: slice) -> float:
    return float(1 - (_errors(weights, samples, columns) ** 2).mean() / samples[:, _LOST].var())


def fit(training: Floats, held_out: Floats, soldiers: bool, present: ExposuresConfig) -> Fit | None:
    """None if either set has too few samples of such units, or nothing happened to them."""

    def theirs(samples: Floats) -> Mask:
        chosen: Mask = samples[:, _SOLDIER] == soldiers
        return chosen

    training, held_out = training[theirs(training)], held_out[theirs(held_out)]
    if any(len(samples) < LEAST_SAMPLES or not samples[:, _LOST].var() for samples in (training, held_out)):
        return None
    model, grid = slice(_DANGER + 1, None), slice(_DANGER, _DANGER + 1)
    weights = _fitted(training, model)
    return Fit(
        dict(zip(EXPOSURES, weights.tolist(), strict=True)),
        len(training),
        len(held_out),
        _explained(weights, held_out, model),
        _explained(np.array([getattr(present, name) for name in EXPOSURES]), held_out, model),
        _explained(_fitted(training, grid), held_out, grid),
    )
