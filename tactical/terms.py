"""The score terms. A score is the product of its terms, each positive and raised to a weight from the config.

The config, the tuner and the visualiser all learn of a term from the two registries here.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, TypeVar

import numpy as np

from battlefield.actors import TARGET
from battlefield.arrays import Floats
from tactical.fight import Fight, Tiles

Scores = Floats
"""Anything that broadcasts to [unit, foe] or [unit, tile]."""
Subject = TypeVar("Subject", Fight, Tiles)


@dataclass(frozen=True)
class Term(Generic[Subject]):
    name: str
    reason: str
    score: Callable[[Subject], Scores]
    weight: float = 1.0
    """Used where the config gives none."""


TARGET_TERMS: dict[str, Term[Fight]] = {}
TILE_TERMS: dict[str, Term[Tiles]] = {}


def _term(score: Callable[[Subject], Scores]) -> Term[Subject]:
    return Term(score.__name__, " ".join((score.__doc__ or score.__name__).split()).rstrip("."), score)


def target_term(score: Callable[[Fight], Scores]) -> Callable[[Fight], Scores]:
    """Add a term to every target's score. The function's name is its config key, and its docstring its reason."""
    TARGET_TERMS[score.__name__] = _term(score)
    return score


def tile_term(score: Callable[[Tiles], Scores]) -> Callable[[Tiles], Scores]:
    """Add a term to every tile's score. The function's name is its config key, and its docstring its reason."""
    TILE_TERMS[score.__name__] = _term(score)
    return score


@target_term
def damage(fight: Fight) -> Scores:
    """Favour the target that we would destroy soonest."""
    return 100 * fight.dps / np.maximum(fight.foes.hp, 2 * fight.volley_damage + 1)


@target_term
def right_weapon(fight: Fight) -> Scores:
    """Leave a target to the units whose weapons suit its armour."""
    return fight.dps / np.maximum(fight.catalogue.best_dps[fight.ours.kind, None], 1)


@target_term
def finishing_blow(fight: Fight) -> Scores:
    """Favour a target that one volley kills: the dead stop shooting."""
    return np.where(fight.volley_damage >= fight.foes.hp, 2.0, 1.0)


@target_term
def threat(fight: Fight) -> Scores:
    """Favour the target that would cost us most while it lives. A tower that reaches nobody can be left alone."""
    fire = fight.config.fire
    let_be = fight.fixed & (fight.margins.min(axis=0) > 0) & (fight.ticks_to_kill > fire.storm_ticks)
    return np.where(let_be, fire.harmless / 4, fight.threat + fire.harmless)


@target_term
def value(fight: Fight) -> Scores:
    """Favour dear targets, and the buildings that make more of them."""
    kinds, catalogue = fight.foes.kind, fight.catalogue
    return (catalogue.cost[kinds] + 50) / 500 * (1 + 3 * catalogue.of("yard", "barracks", "factory", "mcv")[kinds])


@target_term
def near_objective(fight: Fight) -> Scores:
    """Favour targets near the squad's objective."""
    return 1 / (1 + np.abs(fight.foes.pos - fight.intent.objective) / 20)


@target_term
def cannot_shoot_back(fight: Fight) -> Scores:
    """Put off targets that cannot hurt any of us."""
    return np.where(fight.threat > 0, 1.0, 0.5)


@target_term
def indirect_fire(fight: Fight) -> Scores:
    """Favour, for siege guns, the towers that they can shell from safety."""
    guns = fight.catalogue.indirect[fight.ours.kind, None]
    return 1.0 + 3.0 * (guns & fight.fixed & (fight.their_dps > 0) & (fight.reach > fight.their_reach))


@target_term
def walk(fight: Fight) -> Scores:
    """Put off targets by the time it takes to get in range, which is never less than a whole step."""
    speed = np.maximum(fight.catalogue.speed[fight.ours.kind, None], 1e-3)
    return 1 / (1 + (fight.walk + (fight.walk > 0)) / (speed * fight.config.fire.walk_ticks))


@target_term
def exposure(fight: Fight) -> Scores:
    """Put off targets that would draw the unit past other enemies."""
    beyond = np.maximum(fight.walk - np.maximum(fight.margin, 0)[:, None], 0)
    return 1 / (1 + beyond / 3)


@target_term
def loyalty(fight: Fight) -> Scores:
    """Favour the target that the unit already has: a new order takes time to arrive."""
    return 1.0 + (fight.ours.column(TARGET)[:, None] == fight.foes.id)


@tile_term
def progress(tiles: Tiles) -> Scores:
    """Favour tiles nearer to the objective."""
    away = np.abs(tiles.places - tiles.fight.intent.objective)
    return np.exp(0.05 * (away[:, :1] - away))


@tile_term
def cover(tiles: Tiles) -> Scores:
    """Favour tiles outside all enemy reach."""
    return 1.0 + 0.3 * (tiles.danger == 0)


@tile_term
def in_range(tiles: Tiles) -> Scores:
    """Favour tiles from which the unit can shoot its target."""
    fight = tiles.fight
    inside = np.abs(tiles.places - fight.foes.pos[tiles.quarry, None]) <= fight.reach[tiles.rows, tiles.quarry, None]
    return 1.0 + 0.3 * (inside & (tiles.quarry >= 0)[:, None])


@tile_term
def behind_friends(tiles: Tiles) -> Scores:
    """Favour tiles that have a sturdier friend nearer to the enemy."""
    ours = tiles.fight.ours
    depth = np.abs(ours.pos - tiles.enemy_centre)
    shield = np.where(ours.hp > tiles.units.hp[:, None], depth, np.inf).min(axis=1)
    return 1.0 + 0.1 * (np.abs(tiles.places - tiles.enemy_centre) > shield[:, None] + 1)


@tile_term
def objective(tiles: Tiles) -> Scores:
    """Favour tiles on the objective itself."""
    return 1.0 + 0.1 * (np.abs(tiles.places - tiles.fight.intent.objective) < 3)


@tile_term
def danger(tiles: Tiles) -> Scores:
    """Shun tiles by the share of the unit's health that they could cost, and by how near the enemy they are."""
    closer = np.abs(tiles.places[:, :1] - tiles.enemy_centre) - np.abs(tiles.places - tiles.enemy_centre)
    return np.exp(-0.2 * closer * (tiles.danger[:, :1] > 0)) / (
        1 + 150 * tiles.danger / tiles.units.hp.clip(1)[:, None]
    )


@tile_term
def crowding(tiles: Tiles) -> Scores:
    """Shun tiles where friends already stand."""
    fight = tiles.fight
    room = np.where(fight.catalogue.of("infantry")[fight.ours.kind], 0.15, 2.0)
    taken = np.bincount(fight.surface.indices(fight.ours.pos), room, fight.surface.passable.size)[tiles.cells]
    taken[:, 0] -= room[tiles.rows]
    return 1 / (1 + taken)


@tile_term
def doorway(tiles: Tiles) -> Scores:
    """Shun factory exits and refinery docks."""
    return np.where(tiles.buildings.doors[tiles.cells], 0.5, 1.0)
