"""Scouts find the enemy's bases, then keep an eye on wherever it has been active."""

from dataclasses import dataclass
from itertools import islice

import numpy as np
from py_trees.behaviour import Behaviour

from battlefield.arrays import Places, clearance
from strategic.army.gauges import armed_foes, danger, outmatched, squads
from strategic.army.missions.registry import Mission, opened_by, register
from strategic.army.skills.march import flee, slip, still_fleeing
from strategic.army.squad import Army, Squad, Stint
from strategic.policy import Policy
from strategic.trees.cause import NEVER
from strategic.trees.nodes import RUNNING, SUCCESS, Gauge, Progress, Threshold, do, first_of, holds, unless, when

_LOOK_TICKS = 2500  # A place unseen this long counts as never seen. A goal not reached by then is given up.
_SPAWN_SCORE, _MAX_HEAT_SCORE, _HEAT_PER_POINT = 30.0, 4, 1000
"""The score of an unexplored spawn point, the most that sightings add to a place, and the sightings for a point."""
_TAKEN_CELLS, _GUARDED_CELLS = 6, 14  # A place this near to another scout's, or to an enemy building, is avoided.
_AVOIDED_DIVISOR, _SHORT_WALK_CELLS = 100, 20
"""The divisor of such a place's score; and a distance added to every walk, so that short ones count as equal."""
_SCOUT_URGENCY = 0.3
_AMBUSHES_AVOIDED = 8


@dataclass
class _Scouting:
    full: int = NEVER
    """The last tick at which all the scouts were out."""


class _Look(Stint):
    pass


def _spawns_to_check(army: Army) -> Places:
    """The unexplored spawn points on our land at which an enemy may be, but none has been seen."""
    field, spawns = army.field, army.objectives.unexplored_spawns()
    ours = field.land.zones_at(spawns) == field.land.zone_at(army.assessment.home)
    return spawns[ours & ~field.enemy_base_near(spawns)]


base_to_find = Gauge[Army]("a base is still to be found", lambda army: len(_spawns_to_check(army)) > 0)
seeking_a_base = Gauge[Squad]("seeking a base", lambda squad: squad.objective in _spawns_to_check(squad.army).tolist())


def note_that_all_are_out(army: Army) -> Progress:
    army.notes(_Scouting).full = army.field.tick
    return SUCCESS


def send_a_scout(army: Army) -> Progress:
    """Send the fastest free cheap unit, or else order a rifleman."""
    field, spare = army.field, army.roster.free("rifleman", "ranger", "dog", exact=True)
    if army.roster.bid(
        "scout", spare.id[np.argsort(-field.catalogue.speed[spare.kind], kind="stable")].tolist(), most=1
    ):
        return SUCCESS
    army.request("rifleman", field.count("rifleman") + 1, _SCOUT_URGENCY, "scout")
    return RUNNING


def muster(policy: Policy) -> Behaviour:
    """Until the enemy's base is found, one more scout goes out, and a lost one is replaced at once."""
    priority, config = policy.doctrine.scout_priority, policy.config.detachments
    usual = max(1, round(priority * config.scouts))
    wanted = Gauge[Army](
        "scouts wanted", lambda army: usual + base_to_find.read(army), "scout_priority, detachments.scouts"
    )
    short = Gauge[Army]("ticks short of a scout", lambda army: army.field.tick - army.notes(_Scouting).full)
    due = short >= Threshold(config.scout_ticks / priority, "scout_priority, detachments.scout_ticks")
    return first_of(
        "scouts",
        when(squads("scout") >= wanted, do(note_that_all_are_out)),
        when(unless(outmatched), first_of("time for a scout", holds(base_to_find), due), do(send_a_scout)),
    )


def _next_look(squad: Squad) -> complex:
    """An unexplored spawn point, or else the hotspot or region that has gone longest unseen."""
    army, field, spawns = squad.army, squad.field, squad.army.objectives.unexplored_spawns()
    places = np.concatenate((spawns, field.hotspots))
    interest = np.concatenate(
        (np.full(len(spawns), _SPAWN_SCORE), 1 + np.minimum(field.heat / _HEAT_PER_POINT, _MAX_HEAT_SCORE))
    )
    stale = np.minimum(field.tick - field.memory.last_seen[field.land.indices(places)], _LOOK_TICKS) + 1
    others = np.array([other.objective for other in army.roster.of("scout") if other.objective is not None], complex)
    avoided = (clearance(places, others) < _TAKEN_CELLS) | (clearance(places, field.enemy_bases.pos) < _GUARDED_CELLS)
    avoided |= field.threats.at(field.danger, places, squad.units.kind[0]) > 0
    avoided |= ~army.assessment.hazards.open_to_us(places)
    scores = (
        interest
        * stale
        * army.objectives.reachable(squad, places)
        / (_SHORT_WALK_CELLS + np.abs(places - squad.centre))
    )
    return complex(places[(scores / (1 + _AVOIDED_DIVISOR * avoided)).argmax()])


def _ambushes(squad: Squad) -> Places:
    """Where our last few units died. A scout that seeks a base does not flee, so it must not follow them there."""
    deaths = (one.place for one in reversed(squad.field.memory.casualties) if one.ours)
    return np.array([*islice(deaths, _AMBUSHES_AVOIDED if seeking_a_base.read(squad) else 0)], complex)


def look(squad: Squad) -> Progress:
    stint = squad.amid(_Look, _LOOK_TICKS)
    if not stint or squad.objective is None or squad.field.sees(squad.objective):
        stint, squad.objective = _Look(squad.field.tick), _next_look(squad)
    squad.carry_on(stint)
    return slip(squad, squad.objective, ambushes=_ambushes(squad))


def scout_tree(policy: Policy) -> Behaviour:
    """A scout runs from danger, unless it is on its way to find a base: that is worth more than the scout."""
    return first_of(
        "scout",
        when(holds(still_fleeing), do(flee)),
        when(armed_foes > 0, danger > 0, unless(seeking_a_base), do(flee)),
        do(look),
    )


register(Mission("scout", scout_tree, gate=opened_by("scout_priority", "scout"), rank=40, muster=muster))
