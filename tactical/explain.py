"""One unit's decision, term by term, read from the scores that made it."""

from dataclasses import dataclass

import numpy as np

from battlefield.arrays import cell_of
from tactical.decide import Decisions, Scored
from tactical.registry import Act

_MOST_TARGETS = 5  # How many of a unit's best targets are listed by default.


@dataclass(frozen=True)
class Option:
    cell: tuple[int, int]
    score: float
    terms: dict[str, float]
    """Each term raised to its weight: their product is the score."""
    chosen: bool
    target_id: int | None = None


@dataclass(frozen=True)
class Explanation:
    act: str
    reason: str
    """The manoeuvre that won."""
    manoeuvres: dict[str, float]
    """The score of each that applied."""
    targets: list[Option]
    """Best first, as are the tiles."""
    tiles: list[Option]
    stepping: bool
    """Whether the manoeuvre let the tiles decide. If not, they are scored only to be shown."""


def _terms(scored: Scored, row: int, column: int) -> dict[str, float]:
    return {name: float(np.broadcast_to(term, scored.total.shape)[row, column]) for name, term in scored.terms.items()}


def _best(scored: Scored, row: int) -> list[int]:
    scores = scored.total[row]
    return [column for column in np.argsort(-scores, kind="stable").tolist() if scores[column] > 0]


def explain(decisions: Decisions, unit_id: int, most_targets: int = _MOST_TARGETS) -> Explanation:
    fight, scored = decisions.fight, decisions.targets
    row = fight.ours.ids.index(unit_id)
    act, place, foe = Act(decisions.act[row]), decisions.place[row], decisions.foe[row]
    targets = [
        Option(
            cell_of(fight.foes.pos[column]),
            float(scored.total[row, column]),
            _terms(scored, row, column),
            bool(column == foe) and act in (Act.ATTACK, Act.SHELL),
            int(fight.foes.id[column]),
        )
        for column in _best(scored, row)[:most_targets]
    ]
    ground, scored = decisions.score_tiles(np.array([row]))
    tiles = [
        Option(
            cell_of(ground.places[0, tile]),
            float(scored.total[0, tile]),
            _terms(scored, 0, tile),
            cell_of(ground.places[0, tile]) == cell_of(place) if act == Act.MOVE else tile == 0,
        )
        for tile in _best(scored, 0)
    ]
    manoeuvres = {name: float(scores[row]) for name, scores in decisions.appeals.items() if scores[row]}
    winner = max(manoeuvres, key=manoeuvres.__getitem__, default="")
    return Explanation(act.name.lower(), winner, manoeuvres, targets, tiles, row in decisions.stepping)
