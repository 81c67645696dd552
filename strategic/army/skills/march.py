"""Squad movement: gathering, marching, detours, fleeing and dodging blasts."""

from dataclasses import dataclass

import numpy as np
from py_trees.behaviour import Behaviour
from scipy import ndimage

from battlefield.actors import Actors
from battlefield.arrays import Places, clearance
from bridge.commands import AttackMove, CellOrder, Move
from strategic.army.command_buffer import ESCAPE, ROUTINE
from strategic.army.skills.formation import line_abreast
from strategic.army.squad import Route, Squad, Stint
from strategic.trees.nodes import RUNNING, Gauge, Progress, do, gauge, holds, when

REPLAN_TICKS = 240  # A way is looked at afresh this often, even if nobody has arrived.
NEAR_CELLS = 4  # Cells within which a squad is at a place, and two goals are the same one.
_IN_PLACE_CELLS, _CROWD_CELLS = 1.5, 0.4  # Cells within which a unit has arrived; more by the root of a crowd's size.
_DEPTH_CELLS = 0.75  # Cells from the middle of a marching crowd to its head, by the root of its size.
_DANGER_DETOUR_CELLS, _MOST_DETOUR_CELLS = 0.2, 30.0
"""Cells of detour that a point of damage a tick is worth, and the most for a cell."""
_CLEARANCE_CELLS = 2  # Cells that a way round keeps clear of danger, since the game cuts corners between waypoints.
_CHECK_SPACING_CELLS = 3  # Cells of a way between the points at which it is checked: no gun reaches less far.
_AT_GOAL_CELLS = 10  # What stands this near to the goal is the goal, and cannot be gone round.
_STEALTH_DETOUR_FACTOR = 3.0  # One who slips past takes a way up to this many times as long.
_AMBUSH_CELLS, _AMBUSH_TOLL_CELLS = 8, 5.0
"""An unseen gun may cover this far round a place where it killed; and the detour that each such cell is worth."""
_NOWHERE: Places = np.zeros(0, complex)
_STRAGGLER_CELLS = 12  # Cells from the rest beyond which a member may be stuck.


def gather(squad: Squad, place: complex, order: type[CellOrder] = AttackMove, urgency: int = ROUTINE) -> Progress:
    """Send to a place whoever is not yet about it."""
    if abs(place - squad.centre) > squad.config.assault.bound_cells and squad.army.assessment.hazards.bear_on(
        squad.centre
    ):
        return march(squad, place, order)
    return _send(squad, place, order, urgency)


def _send(squad: Squad, place: complex, order: type[CellOrder], urgency: int = ROUTINE) -> Progress:
    units = squad.units
    away = np.abs(units.pos - place) > _IN_PLACE_CELLS + _CROWD_CELLS * np.sqrt(len(units))
    squad.orders.go(units.id[away].tolist(), order, place, urgency)
    return RUNNING


def depth(squad: Squad) -> float:
    """Cells from its middle to its head. With a nearer waypoint, the head stops there and blocks the rest."""
    return float(_DEPTH_CELLS * len(squad.units) ** 0.5)


def _turned(route: Route, goal: complex) -> bool:
    return route.goal is None or abs(goal - route.goal) > NEAR_CELLS


def march(squad: Squad, goal: complex, order: type[CellOrder] = AttackMove, abreast: bool = False) -> Progress:
    """Go by short bounds, so that the fast wait for the slow. Only cells that can be reached are ever named."""
    surface, config, centre, route = squad.surface, squad.config.assault, squad.centre, squad.route
    assessment, wary = squad.army.assessment, squad.army.assessment.hazards.bear_on(centre)
    bound = config.wary_bound_cells if wary or route.detour is not None else config.bound_cells
    if abreast := abreast and not wary and not squad.orders.scarce:
        bound = config.line_bound_cells
    lead = bound / 2 if abreast else max(bound / 2, depth(squad))
    bound = int(lead + bound / 2)
    turned = _turned(route, goal)
    stale = squad.field.tick - route.planned > (config.line_ticks if abreast else REPLAN_TICKS)
    if route.waypoint is None or turned or stale or _closed_up(squad, route.waypoint, lead):
        if turned:
            route.detour = None
        if wary:
            waypoint = assessment.hazards.step_outside(surface, centre, goal, bound, depth(squad))
        elif route.detour is None and abs(goal - centre) < lead:
            waypoint = surface.snap(goal, surface.zone_at(centre))
        else:
            way = surface.field(goal, surface.zone_at(centre))[1] if route.detour is None else route.detour
            waypoint = surface.place(surface.follow(way, centre, bound)[-1])
        if waypoint != route.waypoint:
            route.places = line_abreast(squad, waypoint, goal) if abreast else {}
        route.waypoint, route.goal, route.planned = waypoint, goal, squad.field.tick
    if not route.places:
        return _send(squad, route.waypoint, order)
    cause = squad.orders.cause()
    for unit, place in zip(squad.units.ids, squad.units.pos.tolist(), strict=True):
        if abs(place - (position := route.places.get(unit, route.waypoint))) > _IN_PLACE_CELLS:
            squad.orders.go((unit,), order, position, cause=cause)
    return RUNNING


def _closed_up(squad: Squad, waypoint: complex, lead: float) -> bool:
    """Whether it is time for the next bound. A line waits until most of it is about in place."""
    if not squad.route.places:
        return abs(waypoint - squad.centre) < lead
    config = squad.config.assault
    posts = np.array([squad.route.places.get(unit, waypoint) for unit in squad.units.ids])
    return bool((np.abs(posts - squad.units.pos) < config.line_slack).mean() >= config.line_share)


def blockers(squad: Squad, goal: complex) -> Actors:
    """The known enemies that cover the direct way, short of the goal's own surroundings."""
    field, surface = squad.field, squad.surface
    cells = surface.follow(surface.field(goal, surface.zone_at(squad.centre))[1], squad.centre)
    way = surface.places(np.array(cells[::_CHECK_SPACING_CELLS]))
    way = way[np.abs(way - goal) > _AT_GOAL_CELLS]
    reach = field.catalogue.reach[field.enemies.kind][:, squad.units.kind].max(axis=1, initial=0)
    return field.enemies[(reach > 0) & (clearance(field.enemies.pos, way) < reach + 1)]


def find_detour(squad: Squad, goal: complex, longest: float, ambushes: Places = _NOWHERE) -> bool:
    """Take a way round known enemies and `ambushes`, if it is at most so many times as long as the direct one."""
    field, surface, route = squad.field, squad.surface, squad.route
    zone = surface.zone_at(squad.centre)
    danger = field.danger[:, :, field.threats.layer[squad.units.kind[0]]].astype(float)
    danger = ndimage.maximum_filter(danger, 2 * _CLEARANCE_CELLS + 1).ravel()
    source = np.array([surface.nearest_cells(zone)[surface.index(goal)]])
    toll = 1 + np.minimum(_DANGER_DETOUR_CELLS * danger, _MOST_DETOUR_CELLS)
    for ambush in ambushes:
        toll += _AMBUSH_TOLL_CELLS * (np.abs(surface.places(np.arange(len(toll))) - ambush) < _AMBUSH_CELLS)
    way = surface.spread_from(source, toll)[1]
    direct = len(surface.follow(surface.field(goal, zone)[1], squad.centre))
    short = len(surface.follow(way, squad.centre)) <= longest * direct
    route.detour, route.goal, route.waypoint = way if short else None, goal, None
    return short


def slip(squad: Squad, goal: complex, order: type[CellOrder] = Move, ambushes: Places = _NOWHERE) -> Progress:
    """March, keeping clear of known enemies, and of the places in `ambushes`, where the ground allows."""
    route, field = squad.route, squad.field
    if (_turned(route, goal) or field.tick - route.scouted > REPLAN_TICKS) and (len(field.enemies) or len(ambushes)):
        route.scouted, blocked = field.tick, len(ambushes) or len(blockers(squad, goal))
        if not (blocked and find_detour(squad, goal, _STEALTH_DETOUR_FACTOR, ambushes)):
            route.detour = None
    return march(squad, goal, order)


def slip_to_the_objective(squad: Squad) -> Progress:
    assert squad.objective is not None
    return slip(squad, squad.objective)


@dataclass
class Retreat(Stint):
    refuge: complex


def flee(squad: Squad) -> Progress:
    """Run toward the rally point, or whatever else is its rear."""
    assessment, flight, squad.route.waypoint = squad.army.assessment, squad.amid(Retreat), None
    if not flight or abs(flight.refuge - squad.centre) < NEAR_CELLS:
        home = assessment.rally if squad.surface is squad.field.land and squad.rear == assessment.home else squad.rear
        refuge = squad.surface.ahead(squad.centre, home, squad.config.assault.withdraw_cells)
        flight = Retreat(flight.since if flight else squad.field.tick, refuge)
    return gather(squad, squad.carry_on(flight).refuge, Move, ESCAPE)


@dataclass
class _Evacuation(Stint):
    refuge: complex


@gauge
def their_nuke_in_flight(squad: Squad) -> float:
    flight = max(
        (power.delay_ticks for power in squad.field.catalogue.powers.values() if power.kind == "nuke"), default=0
    )
    return (
        squad.field.tick - squad.army.assessment.hazards.their_launch < flight + 2 * squad.config.attention.quiet_ticks
    )


def leave_the_spot(squad: Squad) -> Progress:
    """An army is a likely target, so it moves: outward if it is at the rally point, and otherwise toward home."""
    assessment, cells = squad.army.assessment, squad.config.assault.withdraw_cells
    goal = assessment.enemy if abs(squad.centre - assessment.rally) < cells else squad.rear
    moving = squad.amid(_Evacuation) or _Evacuation(squad.field.tick, squad.surface.ahead(squad.centre, goal, cells))
    return _send(squad, squad.carry_on(moving).refuge, Move, ESCAPE)


def dodge_their_nuke() -> Behaviour:
    return when(holds(their_nuke_in_flight), do(leave_the_spot))


members_in_our_blast = Gauge[Squad](
    "members in our blast", lambda squad: int(squad.army.assessment.hazards.in_blast(squad.units.pos).sum())
)


def get_clear(squad: Squad) -> Progress:
    """Each member that stands where our own strike is to fall takes the shortest way out."""
    hazards, surface = squad.army.assessment.hazards, squad.surface
    inside, way = squad.units[hazards.in_blast(squad.units.pos)], hazards.exits(surface)[1]
    for unit, place in zip(inside.ids, inside.pos.tolist(), strict=True):
        squad.orders.go((unit,), Move, surface.place(surface.follow(way, place)[-1]), ESCAPE)
    squad.route = Route(via=squad.route.via)
    return RUNNING


def dodge_our_blast() -> Behaviour:
    return when(members_in_our_blast > 0, do(get_clear))


still_fleeing = Gauge[Squad](
    "still fleeing",
    lambda squad: squad.amid(Retreat, squad.config.detachments.flight_ticks) is not None,
    "detachments.flight_ticks",
)


class _Anchors(dict[int, tuple[complex, int]]):
    """By straggler, where it has stood since which tick."""


def drop_the_stuck(squad: Squad) -> None:
    """A member far from the rest that has not moved for long is let go, so that nobody waits for it."""
    units, tick = squad.units, squad.field.tick
    far = np.abs(units.pos - squad.centre) > _STRAGGLER_CELLS
    anchors = squad.notes(_Anchors)
    before, stuck = dict(anchors), []
    anchors.clear()
    for unit, place in zip(units.id[far].tolist(), units.pos[far].tolist(), strict=True):
        was, since = before.get(unit, (place, tick))
        if abs(was - place) >= _IN_PLACE_CELLS:
            anchors[unit] = (place, tick)
        elif tick - since <= squad.config.assault.stuck_ticks:
            anchors[unit] = (was, since)
        else:
            stuck.append(unit)
    squad.army.roster.join("stranded", stuck)
