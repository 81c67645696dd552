"""Multiplies terms into scores, and shares targets out without overkill."""

from collections.abc import Iterator, Mapping

import numpy as np

from battlefield.arrays import Floats, Ints
from groundwork.settings import Section
from tactical.fight import Fight, Tiles
from tactical.terms import TARGET_TERMS, TILE_TERMS, Subject, Term

_CHOICES = 4


def weighted(terms: Mapping[str, Term[Subject]], weights: Section, subject: Subject) -> Iterator[tuple[str, Floats]]:
    """Each term that is switched on, raised to its weight."""
    for name, term in terms.items():
        if weight := getattr(weights, name, term.weight):
            scores = term.score(subject)
            yield name, scores if weight == 1 else scores**weight


def target_scores(fight: Fight) -> Floats:
    scores = fight.allowed.astype(float)
    for _, factor in weighted(TARGET_TERMS, fight.config.target, fight):
        scores *= factor
    return scores


def tile_scores(tiles: Tiles) -> Floats:
    scores = tiles.open.astype(float)
    for _, factor in weighted(TILE_TERMS, tiles.fight.config.tile, tiles):
        scores *= factor
    return scores


def share_out(fight: Fight, scores: Floats) -> Ints:
    """By unit, the foe to shoot, or -1. The keenest choose first; the rest pass over one as good as dead."""
    rows = np.arange(len(scores))[:, None]
    choices = np.argsort(-scores, axis=1, kind="stable")[:, :_CHOICES]
    appeal = scores[rows, choices]
    picks = np.where(appeal[:, 0] > 0, choices[:, 0], -1).tolist()
    blows = (fight.volley_damage[rows, choices] * ((fight.walk[rows, choices] < 1) | fight.fixed[choices])).tolist()
    worthwhile = (appeal > fight.config.fire.second_best * appeal[:, :1]).sum(axis=1).tolist()
    health = (fight.foes.hp * fight.config.fire.overkill).tolist()
    listed = choices.tolist()
    for unit in np.argsort(-appeal[:, 0], kind="stable").tolist():
        for choice in range(worthwhile[unit]):
            foe = listed[unit][choice]
            if health[foe] > 0:
                health[foe] -= blows[unit][choice]
                picks[unit] = foe
                break
    return np.array(picks)
