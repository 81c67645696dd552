"""Base defence: drafts a guard squad for each attack, large enough to beat it."""

from dataclasses import dataclass

import numpy as np
from py_trees.behaviour import Behaviour

from battlefield.arrays import toward
from strategic.army.gauges import each, in_contact, join, odds, shot_from_the_dark, size
from strategic.army.missions.intrusions import (
    COVER_CELLS,
    Intrusion,
    Watch,
    a_tower,
    buildings_under_fire,
    cells_from_home,
    cells_from_the_line,
    credits_behind_it,
    draftable,
    from_off_the_land,
    guard_size,
    odds_against_the_raid,
    odds_at_home,
    odds_with_all_at_hand,
    on_our_base,
    raids_to_answer,
    unseen,
    watch,
)
from strategic.army.missions.registry import Mission, register
from strategic.army.roster import Claim
from strategic.army.skills.combat import engage, flush_out
from strategic.army.skills.march import NEAR_CELLS, gather, march
from strategic.army.squad import Squad
from strategic.base.wants import UNLOCKING
from strategic.policy import Policy
from strategic.trees.cause import NEVER
from strategic.trees.nodes import (
    FAILURE,
    RUNNING,
    SUCCESS,
    Gauge,
    Progress,
    do,
    first_of,
    for_each,
    gauge,
    holds,
    side_by_side,
    when,
)

_AT_THE_LINE_CELLS = 9  # An attack this near to the rally point has reached our troops.
_LEAST_LINE_UNITS = 30  # A guard this large advances in a line.
_DRIFT_CELLS = 7  # A line keeps its goal until the raid has moved this far.
_BUSY_GUARD_FACTOR = 4  # A guard that is still fighting waits this many times as long before it disbands.


@dataclass
class _Wait:
    since: int = NEVER
    last: int = NEVER
    """The first and the last tick at which the army waited for an attack that was in sight."""


def _ticks_waited(raid: Intrusion) -> float:
    wait, tick = raid.army.notes(_Wait), raid.army.field.tick
    return tick - wait.since if tick - wait.last < raid.army.config.defence.wait_ticks else 0


def wait_for_it(raid: Intrusion) -> Progress:
    """Call back any guard that set out before the size of the attack was known."""
    wait, tick = raid.army.notes(_Wait), raid.army.field.tick
    wait.since, wait.last = tick - int(_ticks_waited(raid)), tick
    if raid.guard:
        raid.guard.join("reserve")
    return SUCCESS


def draft_everyone(raid: Intrusion) -> Progress:
    return raid.call_up(draftable(raid).ids, Claim.URGENT)


def draft(raid: Intrusion) -> Progress:
    """Add the nearest free units to the guard, until the odds are good."""
    field, defenders, force = raid.army.field, raid.defenders, raid.force
    pool = draftable(raid)
    pool, taken = pool[np.argsort(np.abs(pool.pos - raid.place), kind="stable")], 2
    while taken < len(pool) and field.odds(defenders + pool[np.arange(taken)], force) < raid.army.config.defence.odds:
        taken += 1 + taken // 2
    return raid.call_up(pool.ids[:taken], Claim.URGENT)


def ask_for_soldiers(raid: Intrusion) -> Progress:
    army = raid.army
    for role in ("rifleman",) if raid.cause == "unseen" else ("rifleman", "rocket_soldier"):
        army.request(role, army.field.count(role) + 1, UNLOCKING, "home defence")
    return RUNNING


def _within_recall(raid: Intrusion) -> list[Squad]:
    """The attacking squads that could be recalled, nearest first.

    They must be near, not already at the enemy's buildings, and not far larger than the raid.
    """
    field, config, threat = raid.army.field, raid.army.config.defence, raid.army.field.value(raid.force)

    def fit(squad: Squad) -> bool:
        storming = squad.mission == "assault" and len(squad.foes.having(field.catalogue.fixed)) > 0
        cells = config.recall_cells if squad.mission == "assault" else config.recall_cells / 2
        return abs(squad.centre - raid.place) < cells and threat > config.recall_share * squad.value and not storming

    return sorted(
        filter(fit, raid.army.roster.of("reinforcement", "assault")), key=lambda one: abs(one.centre - raid.place)
    )


def recall(raid: Intrusion) -> Progress:
    return next((raid.call_up(list(squad.members), Claim.ARMY) for squad in _within_recall(raid)), FAILURE)


@gauge
def ticks_without_a_raid(guard: Squad) -> float:
    return (guard.field.tick - guard.notes(Watch).tick) / (_BUSY_GUARD_FACTOR if guard.fight else 1)


def _meet(policy: Policy, name: str, *more: Behaviour) -> Behaviour:
    short = odds_against_the_raid < policy.setting("defence.odds")
    return side_by_side(name, do(watch, "point its guard at it"), when(short, do(draft)), *more)


def _call_back(policy: Policy) -> Behaviour:
    at_hand = Gauge[Intrusion]("squads within recall", lambda raid: len(_within_recall(raid)), "defence.recall_cells")
    return when(odds_against_the_raid < policy.setting("defence.recall_odds"), at_hand > 0, do(recall))


def _meet_as_one(policy: Policy) -> Behaviour:
    """Against the enemy's main army, units that were drafted as it came into sight would meet it a few at a time."""
    patient = Gauge("ticks waited", _ticks_waited) < policy.setting("defence.wait_ticks")
    return when(
        credits_behind_it >= policy.setting("defence.main_attack"),
        odds_at_home < policy.setting("defence.sally_odds"),
        first_of(
            "meet its main army",
            when(cells_from_the_line > _AT_THE_LINE_CELLS, buildings_under_fire < 1, patient, do(wait_for_it)),
            side_by_side("meet it as one", do(watch, "point its guard at it"), do(draft_everyone), _call_back(policy)),
        ),
    )


def muster_guards(policy: Policy) -> Behaviour:
    winnable = odds_with_all_at_hand >= policy.setting("allies.odds")
    vital = policy.setting("defence.our_ground")
    quiet = ticks_without_a_raid > policy.setting("defence.stand_down_ticks")
    return side_by_side(
        "home defence",
        for_each(
            "each raid",
            raids_to_answer,
            first_of(
                "answer it",
                when(holds(unseen), first_of("look", when(guard_size > 1, do(watch)), do(draft), do(ask_for_soldiers))),
                when(holds(from_off_the_land), _meet(policy, "drive it off")),
                _meet_as_one(policy),
                when(
                    first_of("worth answering", when(holds(on_our_base), cells_from_home < vital), winnable),
                    _meet(policy, "meet it", _call_back(policy)),
                ),
                when(holds(a_tower), do(ask_for_soldiers)),
            ),
        ),
        each("guard")(when(quiet, join("reserve", "stand down"))),
    )


@gauge
def cells_from_cover(squad: Squad) -> float:
    buildings = squad.field.friends.having(squad.field.catalogue.vital)
    return float(np.abs(buildings.pos - squad.centre).min()) if len(buildings) else 0


def fall_back_on_the_base(squad: Squad) -> Progress:
    return gather(squad, squad.field.land.snap(toward(squad.army.assessment.home, squad.centre, NEAR_CELLS)))


def advance_in_line(squad: Squad) -> Progress:
    assert squad.objective is not None
    goal = squad.route.goal
    steady = goal is not None and abs(goal - squad.objective) < _DRIFT_CELLS
    return march(squad, goal if steady and goal else squad.objective, abreast=True)


def defend(squad: Squad) -> Progress:
    assert squad.objective is not None
    route, land = squad.route, squad.field.land
    if route.waypoint is None or abs(route.waypoint - squad.objective) > NEAR_CELLS:
        route.waypoint = land.snap(squad.objective, land.zone_at(squad.centre))
    return gather(squad, route.waypoint)


def guard_tree(policy: Policy) -> Behaviour:
    outmatched = odds < policy.setting("defence.cover_odds")
    return first_of(
        "guard",
        when(holds(in_contact), outmatched, cells_from_cover > COVER_CELLS, do(fall_back_on_the_base)),
        when(holds(in_contact), do(engage)),
        when(holds(shot_from_the_dark), do(flush_out)),
        when(size >= _LEAST_LINE_UNITS, do(advance_in_line)),
        do(defend),
    )


register(Mission("guard", guard_tree, muster=muster_guards, rank=10, reach="home"))
