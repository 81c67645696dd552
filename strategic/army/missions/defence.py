"""Base defence: drafts a guard squad for each attack, large enough to beat it."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from py_trees.behaviour import Behaviour

from battlefield.actors import HURT, NOBODY, Actors
from battlefield.arrays import clearance, nearest, toward
from strategic.army.gauges import SMARTING_TICKS, each, in_contact, join, odds, shot_from_the_dark
from strategic.army.missions.registry import Mission, register
from strategic.army.roster import Claim
from strategic.army.skills.combat import engage, flush_out
from strategic.army.skills.defensive_line import await_the_attack
from strategic.army.skills.find_hidden_gun import unseen_gun
from strategic.army.skills.march import NEAR_CELLS, gather
from strategic.army.skills.siege import bombard, credits_at_the_line, may_besiege, meet_the_sortie, siege_pays
from strategic.army.squad import Army, Squad
from strategic.base.wants import UNLOCKING
from strategic.policy import Policy
from strategic.trees.nodes import (
    FAILURE,
    RUNNING,
    Gauge,
    Progress,
    do,
    done_if,
    first_of,
    for_each,
    gauge,
    holds,
    side_by_side,
    when,
)

_DANGEROUS_ALONE = ("engineer", "demo_truck", "minelayer", "tanya", "siege")  # Even one counts as a raid.
_MAX_RAIDS = 3  # More guards than this would each be too weak.
_COVER_CELLS = 7  # Towers and buildings this near to a place take part in what happens there.
_RAID_MEMORY_TICKS, _RAID_FRINGE_CELLS = 300, 4
"""A raid includes those seen this lately, and this much beyond its own spread."""
_SUITED_DAMAGE_SHARE = 0.15  # A weapon suits a target to which it does this share of its best damage.
_BUSY_GUARD_FACTOR = 4  # A guard that is still fighting waits this many times as long before it disbands.


RaidKind = Literal["ours", "ally", "tower", "unseen", "air", "naval"]
"""An attack on our base or an ally's, a tower built on our ground, an unseen gun, or a strike by air or sea."""
_AIR_AND_SEA: tuple[RaidKind, ...] = ("air", "naval")
_ARMS = {"tower": ("infantry", "vehicle", "tower"), "air": ("air",), "naval": ("naval",)}


@dataclass
class Intrusion:
    """One group of attackers, and the guard squad that is nearest to it."""

    army: Army
    place: complex
    cause: RaidKind
    guard: Squad | None = None
    name = "a raid"

    @property
    def force(self) -> Actors:
        field, cells = self.army.field, self.army.config.defence.raid_cells + _RAID_FRINGE_CELLS
        kinds = _ARMS.get(self.cause, ("infantry", "vehicle"))
        return field.recent(_RAID_MEMORY_TICKS).within(cells, self.place).having(field.catalogue.of(*kinds))

    @property
    def defenders(self) -> Actors:
        field = self.army.field
        near = (field.buildings + field.allies).within(_COVER_CELLS, self.place)
        return near + (self.guard.units if self.guard else NOBODY)

    def call_up(self, units: list[int], worth: float) -> Progress:
        guard = self.army.roster.bid(self.guard or "guard", units, worth)
        self.guard = guard or self.guard
        return watch(self) if guard else FAILURE


@dataclass
class _Watch:
    tick: int = 0
    """The last tick at which the guard had a raid to answer.

    After aircraft or ships it is set later, as they return.
    """


def _strikes(army: Army) -> list[Intrusion]:
    """The raids by aircraft and by ships that have just damaged a building or a harvester."""
    field, catalogue, raids = army.field, army.field.catalogue, []
    assets = field.everyone.having(catalogue.vital | catalogue.of("harvester"))
    hurt = assets[assets.column(HURT) > max(0, field.tick - SMARTING_TICKS)]
    for arm in _AIR_AND_SEA if len(hurt) else ():
        strikers = army.assessment.intruders.having(catalogue.of(arm) & catalogue.buildable)
        strikers = strikers[clearance(strikers.pos, hurt.pos) < catalogue.range[strikers.kind] + _RAID_FRINGE_CELLS]
        if len(strikers):
            raids.append(Intrusion(army, complex(strikers.pos[nearest(strikers.pos, army.assessment.home)]), arm))
    return raids


def _raids(army: Army) -> list[Intrusion]:
    """The raids on our base and then on our allies', nearest first. A few intruders count only once they do damage."""
    field, assessment, config = army.field, army.assessment, army.config.defence
    least = round(army.policy.scaled_by("ground_defense_priority", "defence.intruders").value)
    raids: list[Intrusion] = []
    parties: dict[RaidKind, Actors] = {
        "ours": assessment.intruders,
        "tower": assessment.threats.towers,
        "ally": assessment.allies.intruders,
    }
    for cause, left in parties.items():
        if not len(left):
            continue
        left = left.having(~field.catalogue.of(*_AIR_AND_SEA))
        left = left[field.land.zones_at(left.pos) == field.land.zone_at(assessment.home)]
        left = left[clearance(left.pos, np.array([raid.place for raid in raids], complex)) >= config.raid_cells]
        hurt = field.friends[field.friends.hp < field.catalogue.hp[field.friends.kind]].having(~field.catalogue.armed)
        while len(left):
            place = complex(left.pos[nearest(left.pos, assessment.home)])
            together = np.abs(left.pos - place) < config.raid_cells
            dangerous = field.catalogue.of(*_DANGEROUS_ALONE)[left.kind[together]].any()
            if together.sum() >= least or dangerous or cause == "tower" or len(hurt.within(_COVER_CELLS, place)):
                raids.append(Intrusion(army, place, cause))
            left = left[~together]
    raids += _strikes(army) if len(assessment.intruders) else []
    if (gun := unseen_gun(army)) is not None and all(abs(raid.place - gun) > _COVER_CELLS for raid in raids):
        raids.append(Intrusion(army, gun, "unseen"))
    guards = army.roster.of("guard")
    for raid in raids[: min(_MAX_RAIDS, len(guards))]:
        raid.guard = min(guards, key=lambda squad: abs(squad.centre - raid.place))
        guards.remove(raid.guard)
    return raids[:_MAX_RAIDS]


def _draftable(raid: Intrusion) -> Actors:
    """The units that could be drafted. Against aircraft or ships, only those that can reach and hurt them."""
    field, catalogue = raid.army.field, raid.army.field.catalogue
    able = catalogue.armed
    if from_off_the_land.read(raid):
        kinds = np.unique(raid.force.kind)
        standoff = field.land.standoff(np.array([raid.place]), field.land.zone_at(raid.army.assessment.home))[0]
        suited = catalogue.dps[:, kinds] > _SUITED_DAMAGE_SHARE * catalogue.best_dps[:, None]
        able = (suited & (catalogue.reach[:, kinds] > standoff)).any(axis=1)
    return raid.army.roster.free("infantry", "vehicle", worth=Claim.URGENT).having(able)


on_our_base = Gauge[Intrusion]("it is on our base", lambda raid: raid.cause == "ours")
cells_from_home = Gauge[Intrusion](
    "cells from home",
    lambda raid: min(abs(raid.place - one) for one in (raid.army.assessment.home, raid.army.assessment.rally)),
)
from_off_the_land = Gauge[Intrusion]("it is by air or by sea", lambda raid: raid.cause in _AIR_AND_SEA)
a_tower = Gauge[Intrusion]("it is a tower", lambda raid: raid.cause == "tower")
unseen = Gauge[Intrusion]("the shooter is unseen", lambda raid: raid.cause == "unseen")
guard_size = Gauge[Intrusion]("guard size", lambda raid: len(raid.guard.units) if raid.guard else 0)
odds_with_all_at_hand = Gauge[Intrusion](
    "odds with all at hand", lambda raid: raid.army.field.odds(raid.defenders + _draftable(raid), raid.force)
)
odds_against_the_raid = Gauge[Intrusion](
    "odds against the raid", lambda raid: raid.army.field.odds(raid.defenders, raid.force)
)


def watch(raid: Intrusion) -> Progress:
    if raid.guard:
        stay = raid.army.config.defence.picket_ticks * int(from_off_the_land.read(raid))
        raid.guard.objective, raid.guard.notes(_Watch).tick = raid.place, raid.army.field.tick + stay
    return done_if(raid.guard)


def draft(raid: Intrusion) -> Progress:
    """Add the nearest free units to the guard, until the odds are good."""
    field, defenders, force = raid.army.field, raid.defenders, raid.force
    pool = _draftable(raid)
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
    return (guard.field.tick - guard.notes(_Watch).tick) / (_BUSY_GUARD_FACTOR if guard.fight else 1)


def _meet(policy: Policy, name: str, *more: Behaviour) -> Behaviour:
    short = odds_against_the_raid < policy.setting("defence.odds")
    return side_by_side(name, do(watch, "point its guard at it"), when(short, do(draft)), *more)


def muster_guards(policy: Policy) -> Behaviour:
    at_hand = Gauge[Intrusion]("squads within recall", lambda raid: len(_within_recall(raid)), "defence.recall_cells")
    call_back = when(odds_against_the_raid < policy.setting("defence.recall_odds"), at_hand > 0, do(recall))
    winnable = odds_with_all_at_hand >= policy.setting("allies.odds")
    vital = policy.setting("defence.our_ground")
    quiet = ticks_without_a_raid > policy.setting("defence.stand_down_ticks")
    return side_by_side(
        "home defence",
        for_each(
            "each raid",
            _raids,
            first_of(
                "answer it",
                when(holds(unseen), first_of("look", when(guard_size > 1, do(watch)), do(draft), do(ask_for_soldiers))),
                when(holds(from_off_the_land), _meet(policy, "drive it off")),
                when(
                    first_of("worth answering", when(holds(on_our_base), cells_from_home < vital), winnable),
                    _meet(policy, "meet it", call_back),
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


def defend(squad: Squad) -> Progress:
    assert squad.objective is not None
    route, land = squad.route, squad.field.land
    if route.waypoint is None or abs(route.waypoint - squad.objective) > NEAR_CELLS:
        route.waypoint = land.snap(squad.objective, land.zone_at(squad.centre))
    return gather(squad, route.waypoint)


def guard_tree(policy: Policy) -> Behaviour:
    outmatched = odds < policy.setting("defence.cover_odds")
    sortie = when(credits_at_the_line >= policy.setting("siege.sortie"), do(meet_the_sortie))
    return first_of(
        "guard",
        await_the_attack(policy, sallies=True),
        when(siege_pays(policy), first_of("besiege", sortie, do(bombard))) if may_besiege(policy) else None,
        when(holds(in_contact), outmatched, cells_from_cover > _COVER_CELLS, do(fall_back_on_the_base)),
        when(holds(in_contact), do(engage)),
        when(holds(shot_from_the_dark), do(flush_out)),
        do(defend),
    )


register(Mission("guard", guard_tree, muster=muster_guards, rank=10, reach="home"))
