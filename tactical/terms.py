"""The score terms. A score is the product of its terms, each positive and raised to a weight from the config.

The constants set each term's scale. How much it matters beside the others is its weight.
"""

import numpy as np

from battlefield.actors import TARGET
from battlefield.arrays import TINY, gaps
from tactical.expected_damage import expected_damage
from tactical.fight import STEPS, Fight, Tiles
from tactical.registry import Scores, target_term, tile_term

_BURST_TICKS = 100  # Damage is the share of a target that this long under fire takes.
_IGNORED_TOWER_SHARE = 0.25  # A tower that can be left alone counts as this share of an unarmed target.
_LEAST_PRICE, _USUAL_PRICE = 50, 500  # Credits that even a free target is worth, and those of a target that scores 1.
_PRIZE_FACTOR = 4.0
"""How many times an ordinary target a factory is worth, or to a siege gun, a tower that it outranges."""
_OBJECTIVE_CELLS = 20  # A target this far from the objective scores half.
_EXPOSURE_CELLS = 3  # So does one that draws the unit this far into others' reach.
_BLAST_CELLS, _CROWD_CREDITS = 2.0, 200
"""A shell's scatter and blast reach this far, and so many credits of units under it double its worth."""
_OVERRIDING_FACTOR = 1e6  # More than all the other terms together can make of a target.
_PASS_TICKS = 150  # The fire that aircraft bring to a target in one sortie.
_SAFE_RISK = 0.1  # Under this risk, one flight is about as safe as another.
_SHORT_FLIGHT_CELLS = 12  # Within this many cells, one target is about as near as another.
_GAIN_PER_CELL_NEARER, _LOSS_PER_CELL_EXPOSED = 0.05, 0.2
"""What a cell toward the objective gains, and toward the guns loses."""
_MAJOR_FACTOR, _TIE_BREAK_FACTOR = 1.3, 1.1
"""What a tile gains by something that matters, and by something that breaks a tie."""
_AT_OBJECTIVE_CELLS = 3
_STAY_TICKS = 150  # A tile's danger is the share of the unit's health that this long there would cost.
_SOLDIER_CROWDING, _VEHICLE_CROWDING = 0.15, 2.0  # How much one of each crowds a cell.

on_the_surface, in_the_air = target_term.on_the_surface, target_term.in_the_air


@on_the_surface
def damage(fight: Fight) -> Scores:
    """Favour the target that we would destroy soonest."""
    return _BURST_TICKS * fight.dps / np.maximum(fight.foes.hp, 2 * fight.volley_damage + 1)


@on_the_surface
def right_weapon(fight: Fight) -> Scores:
    """Favour targets whose armour suits the unit's weapon, and leave the others to better-suited units."""
    return fight.dps / np.maximum(fight.catalogue.best_dps[fight.ours.kind, None], 1)


@on_the_surface
def finishing_blow(fight: Fight) -> Scores:
    """Favour a target that one volley kills, since it then stops shooting."""
    return (fight.volley_damage >= fight.foes.hp).astype(float) + 1


@on_the_surface
def threat(fight: Fight) -> Scores:
    """Favour the target that is doing us most damage. A tower with none of our units in range can be left alone."""
    fire = fight.config.fire
    ignorable = fight.fixed & (fight.margins.min(axis=0) > 0) & (fight.ticks_to_kill > fire.storm_ticks)
    return np.where(ignorable, fire.harmless * _IGNORED_TOWER_SHARE, fight.threat + fire.harmless)


@on_the_surface
def value(fight: Fight) -> Scores:
    """Favour expensive targets, and production buildings."""
    kinds, catalogue = fight.foes.kind, fight.catalogue
    producers = catalogue.of("yard", "barracks", "factory", "mcv")[kinds]
    return (catalogue.cost[kinds] + _LEAST_PRICE) / _USUAL_PRICE * np.where(producers, _PRIZE_FACTOR, 1)


@on_the_surface
def near_objective(fight: Fight) -> Scores:
    """Favour targets near the squad's objective."""
    return 1 / (1 + np.abs(fight.foes.pos - fight.intent.objective) / _OBJECTIVE_CELLS)


@on_the_surface
def cannot_shoot_back(fight: Fight) -> Scores:
    """Avoid targets that cannot hurt any of our units."""
    return np.where(fight.threat > 0, 1.0, 0.5)


@on_the_surface
def indirect_fire(fight: Fight) -> Scores:
    """For artillery, favour towers that it can shell from outside their range."""
    if not (fight.guns.any() and fight.fixed.any()):
        return np.ones(1)
    outranged = fight.fixed & (fight.their_dps > 0) & (fight.reach > fight.their_reach)
    return np.where(fight.guns[:, None] & outranged, _PRIZE_FACTOR, 1)


@on_the_surface
def splash(fight: Fight) -> Scores:
    """For artillery, favour a target that has other units close round it, since the blast hits them too."""
    if not fight.guns.any():
        return np.ones(1)
    catalogue = fight.catalogue
    soft = fight.field.in_sight.having(catalogue.of("infantry") | catalogue.indirect)
    caught = np.clip(1 - gaps(fight.foes.pos, soft.pos) / _BLAST_CELLS, 0, 1) @ catalogue.cost[soft.kind]
    return np.where(fight.guns[:, None], 1 + caught / _CROWD_CREDITS, 1)


@on_the_surface
def walk(fight: Fight) -> Scores:
    """Avoid targets that it would take long to get in range of."""
    speed = fight.catalogue.speed[fight.ours.kind, None] + TINY
    return 1 / (1 + (fight.walk + (fight.walk > 0)) / (speed * fight.config.fire.walk_ticks))


@on_the_surface
def exposure(fight: Fight) -> Scores:
    """Avoid targets that would draw the unit past other enemies."""
    return 1 / (1 + np.maximum(fight.walk - np.maximum(fight.margin, 0)[:, None], 0) / _EXPOSURE_CELLS)


@target_term
def loyalty(fight: Fight) -> Scores:
    """Favour the unit's present target, since changing targets takes time."""
    had = np.full(1, fight.intent.quarry) if fight.flying else fight.ours.column(TARGET)
    return 1.0 + (had[:, None] == fight.foes.id)


@target_term
def ordered(fight: Fight) -> Scores:
    """Favour whatever an order says to shoot first, above everything else."""
    return np.where(fight.catalogue.of(*fight.intent.first)[fight.foes.kind], _OVERRIDING_FACTOR, 1.0)


@in_the_air
def harm(fight: Fight) -> Scores:
    """For aircraft, favour targets where one sortie destroys most value, and those that are vital or shoot back."""
    catalogue, foes = fight.catalogue, fight.foes
    credits = np.minimum(1, _PASS_TICKS / fight.ticks_to_kill.clip(TINY)) * catalogue.cost[foes.kind]
    return credits / _USUAL_PRICE * (1 + catalogue.vital[foes.kind] / 2) * (1 + (fight.threat > 0))


@in_the_air
def flak(fight: Fight) -> Scores:
    """For aircraft, avoid targets with anti-air over them or on the way."""
    return 1 / (1 + fight.risk / _SAFE_RISK)


@in_the_air
def flight(fight: Fight) -> Scores:
    """For aircraft, avoid targets that are far away."""
    return 1 / (1 + np.abs(fight.foes.pos - fight.centre) / _SHORT_FLIGHT_CELLS)


@tile_term
def progress(tiles: Tiles) -> Scores:
    """Favour tiles nearer to the objective."""
    away = np.abs(tiles.places - tiles.fight.intent.objective)
    return np.exp(_GAIN_PER_CELL_NEARER * (away[:, :1] - away))


@tile_term
def cover(tiles: Tiles) -> Scores:
    """Favour tiles that are out of range of every enemy."""
    return np.where(tiles.danger == 0, _MAJOR_FACTOR, 1)


@tile_term
def in_range(tiles: Tiles) -> Scores:
    """Favour tiles from which the unit can shoot its target."""
    fight = tiles.fight
    inside = np.abs(tiles.places - fight.foes.pos[tiles.quarry, None]) <= fight.reach[tiles.rows, tiles.quarry, None]
    return np.where(inside & (tiles.quarry >= 0)[:, None], _MAJOR_FACTOR, 1)


@tile_term
def behind_friends(tiles: Tiles) -> Scores:
    """Favour tiles that have a sturdier friend nearer to the enemy."""
    ours = tiles.fight.ours
    sturdiest = np.argsort(-ours.hp)
    foremost = np.minimum.accumulate(np.append(np.inf, np.abs(ours.pos[sturdiest] - tiles.enemy_centre)))
    shield = foremost[np.searchsorted(-ours.hp[sturdiest], -tiles.units.hp)]
    return np.where(np.abs(tiles.places - tiles.enemy_centre) > shield[:, None] + 1, _TIE_BREAK_FACTOR, 1)


@tile_term
def objective(tiles: Tiles) -> Scores:
    """Favour tiles on the objective itself."""
    return np.where(np.abs(tiles.places - tiles.fight.intent.objective) < _AT_OBJECTIVE_CELLS, _TIE_BREAK_FACTOR, 1)


@tile_term
def danger(tiles: Tiles) -> Scores:
    """Avoid tiles that are near the enemy, or where enemy fire could take much of the unit's health."""
    closer = np.abs(tiles.places[:, :1] - tiles.enemy_centre) - np.abs(tiles.places - tiles.enemy_centre)
    cost = _STAY_TICKS * tiles.danger / tiles.units.hp.clip(1)[:, None]
    return np.exp(-_LOSS_PER_CELL_EXPOSED * closer * (tiles.danger[:, :1] > 0)) / (1 + cost)


@tile_term
def survival(tiles: Tiles) -> Scores:
    """Avoid tiles where the learned model expects the unit to lose much of its health."""
    return 1 + TINY - expected_damage(tiles.fight, tiles.rows, tiles.places)


@tile_term
def crowding(tiles: Tiles) -> Scores:
    """Avoid tiles where our units already stand."""
    fight = tiles.fight
    room = np.where(fight.soldiers, _SOLDIER_CROWDING, _VEHICLE_CROWDING)
    taken = np.bincount(fight.surface.indices(fight.ours.pos), room, fight.surface.passable.size)[tiles.cells]
    taken[:, 0] -= room[tiles.rows]
    return 1 / (1 + taken)


@tile_term
def doorway(tiles: Tiles) -> Scores:
    """Avoid factory exits and refinery docks."""
    return np.where(tiles.buildings.doors[tiles.cells], 0.5, 1.0)


@tile_term
def standing(tiles: Tiles) -> Scores:
    """Favour the unit's own tile, by the factor footwork.worth_moving, since moving costs shots."""
    return np.where(STEPS == 0, tiles.fight.config.footwork.worth_moving, 1)
