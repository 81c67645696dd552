"""One unit's decision, term by term. Worked out only when somebody asks."""

from dataclasses import dataclass

import numpy as np

from battlefield.arrays import cell_of
from tactical.decide import REASONS, Act, decide
from tactical.fight import Fight, Tiles
from tactical.scoring import target_scores, tile_scores, weighted
from tactical.terms import TARGET_TERMS, TILE_TERMS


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
    targets: list[Option]
    """Best first."""
    tiles: list[Option]


def explain(fight: Fight, unit_id: int, most_targets: int = 5) -> Explanation:
    row = fight.ours.ids.index(unit_id)
    decisions = decide(fight)
    act, quarry = Act(decisions.act[row]), int(decisions.quarry[row])

    scores = target_scores(fight)[row]
    terms = {
        name: np.broadcast_to(v, fight.gap.shape)[row] for name, v in weighted(TARGET_TERMS, fight.config.target, fight)
    }
    best = [foe for foe in np.argsort(-scores, kind="stable")[:most_targets].tolist() if scores[foe] > 0]
    targets = [
        Option(
            cell_of(fight.foes.pos[foe]),
            float(scores[foe]),
            {name: float(values[foe]) for name, values in terms.items()},
            act == Act.ATTACK and foe == quarry,
            int(fight.foes.id[foe]),
        )
        for foe in best
    ]

    ground = Tiles(fight, np.array([row]), np.array([quarry]))
    scores = tile_scores(ground)[0]
    terms = {
        name: np.broadcast_to(v, ground.cells.shape)[0] for name, v in weighted(TILE_TERMS, fight.config.tile, ground)
    }
    tiles = [
        Option(
            cell_of(ground.places[0, tile]),
            float(scores[tile]),
            {name: float(values[tile]) for name, values in terms.items()},
            bool(ground.places[0, tile] == decisions.place[row]) if act == Act.MOVE else tile == 0,
        )
        for tile in np.argsort(-scores, kind="stable").tolist()
        if scores[tile] > 0
    ]
    return Explanation(act.name.lower(), REASONS[decisions.reason[row]], targets, tiles)
