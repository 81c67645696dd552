"""The raids on our base and on our allies', and the gauges by which the defence judges each."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from battlefield.actors import HURT, NOBODY, Actors
from battlefield.arrays import clearance, nearest
from strategic.army.gauges import SMARTING_TICKS
from strategic.army.roster import Claim
from strategic.army.skills.find_hidden_gun import unseen_gun
from strategic.army.squad import Army, Squad
from strategic.trees.nodes import (
    FAILURE,
    Gauge,
    Progress,
    done_if,
    gauge,
)

_DANGEROUS_ALONE = ("engineer", "demo_truck", "minelayer", "tanya", "siege")  # Even one counts as a raid.
_MAX_RAIDS = 3  # More guards than this would each be too weak.
COVER_CELLS = 7  # Towers and buildings this near to a place take part in what happens there.
_RAID_MEMORY_TICKS, _RAID_FRINGE_CELLS = 300, 4
"""A raid includes those seen this lately, and this much beyond its own spread."""
_SUITED_DAMAGE_SHARE = 0.15  # A weapon suits a target to which it does this share of its best damage.
_COLUMN_CELLS = 25  # Enemies this near to a raid are taken to be following it.
_UNDER_FIRE_TICKS = 300  # A building is under fire for this long after it is hit.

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
        near = (field.buildings + field.allies).within(COVER_CELLS, self.place)
        return near + (self.guard.units if self.guard else NOBODY)

    def call_up(self, units: list[int], worth: float) -> Progress:
        guard = self.army.roster.bid(self.guard or "guard", units, worth)
        self.guard = guard or self.guard
        return watch(self) if guard else FAILURE


@dataclass
class Watch:
    tick: int = 0
    """The last tick at which the guard had a raid to answer.

    After aircraft or ships it is set later, as they return.
    """


def watch(raid: Intrusion) -> Progress:
    if raid.guard:
        stay = raid.army.config.defence.picket_ticks * int(from_off_the_land.read(raid))
        raid.guard.objective, raid.guard.notes(Watch).tick = raid.place, raid.army.field.tick + stay
    return done_if(raid.guard)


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


def raids_to_answer(army: Army) -> list[Intrusion]:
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
            if together.sum() >= least or dangerous or cause == "tower" or len(hurt.within(COVER_CELLS, place)):
                raids.append(Intrusion(army, place, cause))
            left = left[~together]
    raids += _strikes(army) if len(assessment.intruders) else []
    if (gun := unseen_gun(army)) is not None and all(abs(raid.place - gun) > COVER_CELLS for raid in raids):
        raids.append(Intrusion(army, gun, "unseen"))
    guards = army.roster.of("guard")
    for raid in raids[: min(_MAX_RAIDS, len(guards))]:
        raid.guard = min(guards, key=lambda squad: abs(squad.centre - raid.place))
        guards.remove(raid.guard)
    return raids[:_MAX_RAIDS]


def draftable(raid: Intrusion) -> Actors:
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
    "odds with all at hand", lambda raid: raid.army.field.odds(raid.defenders + draftable(raid), raid.force)
)
odds_against_the_raid = Gauge[Intrusion](
    "odds against the raid", lambda raid: raid.army.field.odds(raid.defenders, raid.force)
)


@gauge
def credits_behind_it(raid: Intrusion) -> float:
    """The enemy's ground fighters that are known to be at a raid on our base, or on their way to it."""
    field = raid.army.field
    ground = field.catalogue.of("infantry", "vehicle") & field.catalogue.armed
    return field.value(field.enemies.having(ground).within(_COLUMN_CELLS, raid.place)) * (raid.cause == "ours")


@gauge
def buildings_under_fire(raid: Intrusion) -> float:
    field = raid.army.field
    near = field.buildings.having(~field.catalogue.of("derrick")).within(
        raid.army.config.defence.raid_cells, raid.place
    )
    return int((field.tick - near.column(HURT) < _UNDER_FIRE_TICKS).sum())


cells_from_the_line = Gauge[Intrusion]("cells from the line", lambda raid: abs(raid.place - raid.army.assessment.rally))
odds_at_home = Gauge[Intrusion]("odds at home", lambda raid: raid.army.assessment.threats.odds_at_home)
