"""How a squad gets from place to place."""

import numpy as np
from scipy import ndimage

from battlefield.arrays import gaps
from bridge.commands import AttackMove, CellOrder, Move
from strategic.missions.formation import line_abreast
from strategic.orders import ESCAPE, ROUTINE
from strategic.squad import Squad

_REPLAN_TICKS = 240
_DANGER_TOLL = 0.2
_MOST_TOLL = 30.0
_BERTH = 2
"""Cells that a way round keeps clear of danger, since the game cuts corners between waypoints."""


def gather(squad: Squad, place: complex, order: type[CellOrder] = AttackMove, urgency: int = ROUTINE) -> None:
    """Send to a place whoever is not yet about it."""
    units = squad.units
    away = np.abs(units.pos - place) > 1.5 + 0.4 * np.sqrt(len(units))
    squad.post.orders.go(units.id[away].tolist(), order, place, urgency)


def march(squad: Squad, goal: complex, order: type[CellOrder] = AttackMove, abreast: bool = False) -> None:
    """Go by short bounds, so that the fast wait for the slow. Only cells that can be reached are ever named."""
    surface, config, centre = squad.surface, squad.config.assault, squad.centre
    bound = config.line_bound_cells if abreast or squad.detour is not None else config.bound_cells
    turned = squad.heading_for is None or abs(goal - squad.heading_for) > 4
    stale = squad.field.tick - squad.planned > _REPLAN_TICKS
    if squad.waypoint is None or turned or stale or _closed_up(squad, squad.waypoint, bound):
        if turned:
            squad.detour = None
        if squad.detour is None and abs(goal - centre) < bound / 2:
            waypoint = surface.snap(goal, surface.zone_at(centre))
        else:
            way = surface.field(goal, surface.zone_at(centre))[1] if squad.detour is None else squad.detour
            waypoint = surface.place(surface.follow(way, centre, bound)[-1])
        if waypoint != squad.waypoint:
            squad.places = line_abreast(squad, waypoint, waypoint - centre) if abreast else {}
        squad.waypoint, squad.heading_for, squad.planned = waypoint, goal, squad.field.tick
    if not squad.places:
        return gather(squad, squad.waypoint, order)
    for unit, place in zip(squad.units.ids, squad.units.pos.tolist(), strict=True):
        if abs(place - (post := squad.places.get(unit, squad.waypoint))) > 1.5:
            squad.post.orders.go((unit,), order, post)


def _closed_up(squad: Squad, waypoint: complex, bound: int) -> bool:
    """Whether it is time for the next bound. A line waits until most of it is about in place."""
    if not squad.places:
        return abs(waypoint - squad.centre) < bound / 2
    config = squad.config.assault
    posts = np.array([squad.places.get(unit, waypoint) for unit in squad.units.ids])
    return bool((np.abs(posts - squad.units.pos) < config.line_slack).mean() >= config.line_share)


def blockers(squad: Squad, goal: complex) -> np.ndarray:
    """By known enemy, whether it covers the direct way, short of the goal's own surroundings."""
    field, surface = squad.field, squad.surface
    way = surface.places(
        np.array(surface.follow(surface.field(goal, surface.zone_at(squad.centre))[1], squad.centre)[::3])
    )
    way = way[np.abs(way - goal) > 10]
    reach = field.catalogue.reach[field.enemies.kind][:, squad.units.kind].max(axis=1, initial=0)
    return np.asarray((reach > 0) & (gaps(field.enemies.pos, way).min(axis=1, initial=np.inf) < reach + 1))


def find_detour(squad: Squad, goal: complex, longest: float) -> bool:
    """Take a way round what is known of the enemy, if it is at most so many times as long as the direct one."""
    field, surface = squad.field, squad.surface
    zone = surface.zone_at(squad.centre)
    danger = field.danger[:, :, field.threats.layer[squad.units.kind[0]]].astype(float)
    danger = ndimage.maximum_filter(danger, 2 * _BERTH + 1).ravel()
    source = np.array([surface.shore(zone)[surface.index(goal)]])
    way = surface.spread_from(source, 1 + np.minimum(_DANGER_TOLL * danger, _MOST_TOLL))[1]
    direct = len(surface.follow(surface.field(goal, zone)[1], squad.centre))
    short = len(surface.follow(way, squad.centre)) <= longest * direct
    squad.detour, squad.heading_for, squad.waypoint = way if short else None, goal, None
    return short


def slip(squad: Squad, goal: complex, order: type[CellOrder] = Move) -> None:
    """March, keeping out of harm's way where the ground allows."""
    turned = squad.heading_for is None or abs(goal - squad.heading_for) > 4
    if (turned or squad.field.tick - squad.scouted > _REPLAN_TICKS) and len(squad.field.enemies):
        squad.scouted = squad.field.tick
        if not (blockers(squad, goal).any() and find_detour(squad, goal, 3.0)):
            squad.detour = None
    march(squad, goal, order)


def flee(squad: Squad) -> None:
    squad.waypoint = None
    situation = squad.post.situation
    home = situation.rally if squad.surface is squad.field.land and squad.rear == situation.home else squad.rear
    if squad.refuge is None or abs(squad.refuge - squad.centre) < 4 or squad.phase != "fleeing":
        squad.refuge = squad.surface.ahead(squad.centre, home, squad.config.assault.withdraw_cells)
    squad.enter("fleeing")
    gather(squad, squad.refuge, Move, ESCAPE)


class _Anchors(dict[int, tuple[complex, int]]):
    """By straggler, where it has stood since which tick."""


def drop_the_stuck(squad: Squad) -> None:
    """A member far from the rest that has not moved for long is left to the reserve, so that nobody waits for it."""
    units, tick = squad.units, squad.field.tick
    far = np.abs(units.pos - squad.centre) > 12
    anchors = squad.notes(_Anchors)
    before, stuck = dict(anchors), []
    anchors.clear()
    for unit, place in zip(units.id[far].tolist(), units.pos[far].tolist(), strict=True):
        was, since = before.get(unit, (place, tick))
        if abs(was - place) >= 1.5:
            anchors[unit] = (place, tick)
        elif tick - since <= squad.config.assault.stuck_ticks:
            anchors[unit] = (was, since)
        else:
            stuck.append(unit)
    squad.post.roster.join("stranded", stuck)
