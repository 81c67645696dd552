"""Scouts find the enemy's bases, then keep an eye on wherever it has been active."""

from dataclasses import dataclass

import numpy as np
from py_trees.behaviour import Behaviour

from battlefield.arrays import clearance
from strategic.army.gauges import armed_foes, danger, outmatched, squads
from strategic.army.missions.registry import Mission, opened_by, register
from strategic.army.skills.march import flee, slip, still_fleeing
from strategic.army.squad import Post, Squad, Stint
from strategic.brief import Brief
from strategic.trees.cause import NEVER
from strategic.trees.nodes import RUNNING, SUCCESS, Gauge, Limit, Progress, do, first_of, holds, unless, when

_LOOK_TICKS = 2500  # After so long, a place is as good as never seen; or if it is the goal, it cannot be got at.
_SPAWN_SCORE, _MOST_HEAT_SCORE, _HEAT_PER_POINT = 30.0, 4, 1000
"""A spawn point's pull, the most that sightings add, and a unit of them."""
_TAKEN_CELLS, _GUARDED_CELLS = 6, 14  # A place this near to another scout's, or to an enemy building, is shunned.
_SHUNNED_DIVISOR, _SHORT_WALK_CELLS = 100, 20
"""How many times less it then scores; the cells within which all are as near."""
_SCOUT_URGENCY = 0.3  # The urgency of a scout.


@dataclass
class _Scouting:
    full: int = NEVER
    """The last tick at which all the scouts were out."""


class _Look(Stint):
    pass


spawns_in_doubt = Gauge[Post](
    "spawn points in doubt", lambda post: len(post.situation.enemy_spawns) > post.field.opponents
)


def note_that_all_are_out(post: Post) -> Progress:
    post.notes(_Scouting).full = post.field.tick
    return SUCCESS


def send_a_scout(post: Post) -> Progress:
    """The fastest cheap unit at hand."""
    field, spare = post.field, post.roster.free("rifleman", "ranger", "dog")
    if post.roster.bid(
        "scout", spare.id[np.argsort(-field.catalogue.speed[spare.kind], kind="stable")].tolist(), most=1
    ):
        return SUCCESS
    post.request("rifleman", field.count("rifleman") + 1, _SCOUT_URGENCY, "scout")
    return RUNNING


def muster(brief: Brief) -> Behaviour:
    """While several spawn points are in doubt, one more goes, and a lost one is replaced at once."""
    priority, config = brief.doctrine.scout_priority, brief.config.detachments
    usual = max(1, round(priority * config.scouts))
    wanted = Gauge[Post](
        "scouts wanted", lambda post: usual + spawns_in_doubt.read(post), "scout_priority, detachments.scouts"
    )
    short = Gauge[Post]("ticks short of a scout", lambda post: post.field.tick - post.notes(_Scouting).full)
    due = short >= Limit(config.scout_ticks / priority, "scout_priority, detachments.scout_ticks")
    return first_of(
        "scouts",
        when(squads("scout") >= wanted, do(note_that_all_are_out)),
        when(unless(outmatched), first_of("time for a scout", holds(spawns_in_doubt), due), do(send_a_scout)),
    )


def _next_look(squad: Squad) -> complex:
    """An unexplored spawn point, or else the hotspot or region that has gone longest unseen."""
    post, field, spawns = squad.post, squad.field, squad.post.objectives.unexplored_spawns()
    places = np.concatenate((spawns, field.hotspots))
    pull = np.concatenate(
        (np.full(len(spawns), _SPAWN_SCORE), 1 + np.minimum(field.heat / _HEAT_PER_POINT, _MOST_HEAT_SCORE))
    )
    stale = np.minimum(field.tick - field.memory.last_seen[field.land.indices(places)], _LOOK_TICKS) + 1
    others = np.array([other.objective for other in post.roster.of("scout") if other.objective is not None], complex)
    shunned = (clearance(places, others) < _TAKEN_CELLS) | (clearance(places, field.enemy_bases.pos) < _GUARDED_CELLS)
    shunned |= field.threats.at(field.danger, places, squad.units.kind[0]) > 0
    shunned |= ~post.situation.hazards.open_to_us(places)
    scores = (
        pull * stale * post.objectives.reachable(squad, places) / (_SHORT_WALK_CELLS + np.abs(places - squad.centre))
    )
    return complex(places[(scores / (1 + _SHUNNED_DIVISOR * shunned)).argmax()])


def look(squad: Squad) -> Progress:
    stint = squad.amid(_Look, _LOOK_TICKS)
    if not stint or squad.objective is None or squad.field.sees(squad.objective):
        stint, squad.objective = _Look(squad.field.tick), _next_look(squad)
    squad.carry_on(stint)
    return slip(squad, squad.objective)


def scout_tree(brief: Brief) -> Behaviour:
    return first_of("scout", when(holds(still_fleeing), do(flee)), when(armed_foes > 0, danger > 0, do(flee)), do(look))


register(Mission("scout", scout_tree, gate=opened_by("scout_priority", "scout"), rank=40, muster=muster))
