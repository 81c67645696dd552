"""Scouts find the enemy's bases, then keep an eye on wherever it has been active."""

import numpy as np
from py_trees.behaviour import Behaviour

from battlefield.arrays import gaps
from bridge.commands import Move
from strategic.brief import Brief
from strategic.missions.drill import armed_foes
from strategic.missions.march import flee, slip
from strategic.missions.registry import Mission, register
from strategic.post import Post
from strategic.squad import Squad
from strategic.tree import do, first_of, gauge, holds, when

_LOOK_TICKS = 2500


def recruit(post: Post) -> None:
    """The fastest cheap unit at hand. While several spawn points are in doubt, one more goes."""
    field, priority, config = post.field, post.brief.doctrine.scout_priority, post.config.detachments
    in_doubt = len(post.situation.enemy_spawns) > field.opponents
    scouts = len(post.roster.of("scout"))
    if scouts >= max(1, round(priority * config.scouts)) + in_doubt:
        post.mark("scouts were out")
        return
    if post.situation.alarm or (post.since("scouts were out") < config.scout_ticks / priority and not in_doubt):
        return
    spare = post.roster.free("rifleman", "ranger", "dog")
    if len(spare):
        post.roster.form("scout", [int(spare.id[field.catalogue.speed[spare.kind].argmax()])])
    else:
        post.request("rifleman", field.count("rifleman") + 1, 0.3, "scout")


def _next_look(squad: Squad) -> complex:
    """An unexplored spawn point, or else the hotspot or region that has gone longest unseen."""
    post, field = squad.post, squad.field
    spawns = post.objectives.unexplored_spawns()
    places = np.concatenate((spawns, field.hotspots))
    pull = np.concatenate((np.full(len(spawns), 30.0), 1 + np.minimum(field.heat / 1000, 4)))
    stale = np.minimum(field.tick - field.memory.last_seen[field.land.indices(places)], _LOOK_TICKS) + 1
    others = np.array([other.objective for other in post.roster.of("scout") if other.objective is not None], complex)
    taken = gaps(places, others).min(axis=1, initial=99) < 6
    deadly = field.threats.at(field.danger, places, squad.units.kind[0]) > 0
    guarded = gaps(places, field.enemy_bases.pos).min(axis=1, initial=99) < 14
    scores = pull * stale * (post.objectives.standoff(squad, places) < 3) / (20 + np.abs(places - squad.centre))
    return complex(places[(scores / (1 + 100 * (taken | deadly | guarded))).argmax()])


def look(squad: Squad) -> None:
    field = squad.field
    done = squad.objective is None or field.memory.visible[field.land.index(squad.objective)]
    if done or squad.phase != "looking" or squad.phase_ticks > _LOOK_TICKS:
        squad.objective = _next_look(squad)
        squad.phase, squad.phase_tick = "looking", field.tick
    assert squad.objective is not None
    slip(squad, squad.objective, Move)


@gauge
def still_fleeing(squad: Squad) -> float:
    return squad.phase == "fleeing" and squad.phase_ticks < squad.config.detachments.flight_ticks


@gauge
def danger(squad: Squad) -> float:
    field, units = squad.field, squad.units
    return float(field.threats.at(field.danger, units.pos, units.kind).max())


def scout_tree(brief: Brief) -> Behaviour:
    return first_of("scout", when(holds(still_fleeing), do(flee)), when(armed_foes > 0, danger > 0, do(flee)), do(look))


register(Mission("scout", scout_tree, recruit, lambda brief: brief.opens("scout_priority", "scout"), rank=40))
