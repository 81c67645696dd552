"""The offline staff's rules for adapting a doctrine.

Each rule responds to one kind of evidence, and changes only the weights that failed. The default doctrine is known to
work, so most rules move those weights toward its values.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from groundwork.files import bounds
from operational.config import OfflineConfig
from operational.doctrine.clashes import forbids
from operational.doctrine.model import BEATEN_BY, Doctrine
from operational.doctrine.model import SEED_DOCTRINE as SEED
from operational.doctrine.orders import LimitOrder
from operational.situation.assessment import Situation
from operational.staff.briefing import Briefing
from operational.staff.offline.lines import refused

Changes = dict[str, Any]
Remedies = Iterator[tuple[str, Changes]]
"""Pairs of a reason and the changes that it calls for."""

ADAPTED = " (adapted)"
"""Appended to the name of a doctrine that these rules have changed."""
_PREFERENCE = {"infantry": "preferred_infantry", "vehicle": "preferred_vehicle"}


@dataclass(frozen=True)
class Evidence:
    """The evidence, and the doctrine as the earlier rules have left it."""

    briefing: Briefing
    situation: Situation
    doctrine: Doctrine
    config: OfflineConfig

    @property
    def losing(self) -> bool:
        return self.situation.destroyed < self.config.working_exchange * self.situation.lost

    @property
    def limits(self) -> list[LimitOrder]:
        """The limits from the user and allies that are in force at present."""
        idle = {report.id for report in self.briefing.reports if report.status in ("done", "failed", "impossible")}
        idle |= {report.id for report in self.briefing.reports if report.status == "waiting"} & {
            order.id for order in self.doctrine.orders if order.when or order.after
        }
        users = (order for order in self.doctrine.orders if order.by != "staff" and order.id not in idle)
        return [order for order in users if isinstance(order, LimitOrder)]

    def ruling_out(self, arm: str) -> list[LimitOrder]:
        name = "warship" if arm == "naval" else arm
        return [order for order in self.limits if forbids(order, name, self.briefing.map_types)]

    def at_least_seed(self, *keys: str) -> Changes:
        return {key: max(getattr(self.doctrine, key), getattr(SEED, key)) for key in keys}

    def at_most_seed(self, *keys: str) -> Changes:
        return {key: min(getattr(self.doctrine, key), getattr(SEED, key)) for key in keys}

    def raised(self, key: str, step: float) -> Changes:
        value = max(getattr(self.doctrine, key) + step, getattr(SEED, key))
        return {key: round(min(value, bounds(Doctrine.model_fields[key])["le"]), 2)}

    def ground_army(self) -> Changes:
        return self.at_least_seed("infantry_weight", "vehicle_weight")

    def given_up(self, arm: str) -> Changes:
        """Return changes that move most of this arm's budget to the ground army."""
        return {
            f"{arm}_weight": round(getattr(self.doctrine, f"{arm}_weight") * self.config.cut, 2)
        } | self.ground_army()

    def steadied(self) -> Changes:
        return self.at_most_seed("aggression", "spread") | self.at_least_seed("ground_attack_group_size")


def countered_arm(case: Evidence) -> Remedies:
    config = case.config
    for event in case.briefing.happened("countered"):
        arm = event.subject
        if arm not in _PREFERENCE:
            bigger = case.raised(f"{arm}_attack_group_size", config.group_step)
            yield event.text, (case.given_up(arm) | bigger) if case.situation.land_route else bigger
        elif case.losing:  # In a winning army, heavy losses in one arm only mean that it is shielding the others.
            other = "vehicle" if arm == "infantry" else "infantry"
            changes = case.steadied() | case.at_most_seed(f"{arm}_weight") | {_PREFERENCE[arm]: ()}
            changes |= case.raised(f"{other}_weight", config.step) | case.at_least_seed("economy_priority")
            if event.cause == "defence":
                changes |= case.raised("ground_attack_group_size", config.group_step)
                changes |= case.at_least_seed("tech_priority")
            elif event.cause == "air":
                changes |= case.raised("air_defense_priority", config.step)
            yield event.text, changes


def reckless_attacks(case: Evidence) -> Remedies:
    for event in case.briefing.happened("army_devastated") if case.losing else ():
        yield event.text, case.steadied()


def starved_economy(case: Evidence) -> Remedies:
    situation = case.situation
    stalled = situation.phase != "opening" and not situation.enemy_buildings_destroyed
    if situation.economy_in_crisis or (stalled and situation.income < case.config.thin_income):
        yield "The income is too small to fight on", case.at_least_seed("economy_priority")


def base_in_danger(case: Evidence) -> Remedies:
    for event in case.briefing.happened("key_building_lost") if case.losing else ():
        if event.cause == "air":
            yield event.text, case.raised("air_defense_priority", case.config.step)
        else:
            yield event.text, case.at_least_seed("ground_defense_priority", "infantry_weight")


def no_ground_army(case: Evidence) -> Remedies:
    situation, doctrine = case.situation, case.doctrine
    thin = doctrine.share("infantry") + doctrine.share("vehicle") < case.config.thin_ground_share
    outnumbered = situation.enemy_army > situation.army["infantry"] + situation.army["vehicle"]
    if thin and situation.land_route and (outnumbered or case.briefing.happened("key_building_lost")):
        yield "The enemy can walk in, and there is no army to stop it", case.ground_army()


def idle_arm(case: Evidence) -> Remedies:
    """Cut aircraft or ships that achieve nothing.

    They get time to be built and to fight, counted from when the doctrine first wanted them.
    """
    situation, config = case.situation, case.config
    if not situation.land_route or (situation.enemy_buildings_destroyed and not case.losing):
        return
    planned = max((period.start for period in case.briefing.periods if not period.name.endswith(ADAPTED)), default=0)
    for arm in ("air", "naval"):
        fielded = situation.fielded.get(arm)
        due = planned + config.build_ticks if fielded is None else max(planned, fielded) + config.trial_ticks
        costly = case.doctrine.share(arm) >= config.idle_share
        if costly and situation.tick >= due and situation.exchanges[arm].destroyed < config.idle_kills:
            yield f"The {arm} arm takes much of the budget and finds little to destroy", case.given_up(arm)


def never_attacking(case: Evidence) -> Remedies:
    situation, config = case.situation, case.config
    waiting = case.doctrine.superweapon_priority > SEED.superweapon_priority and situation.phase != "late"
    strong = sum(situation.army.values()) >= max(config.passive_army, situation.enemy_army)
    if case.briefing.happened("superweapon_ready"):
        yield "The superweapon is ready, so the army follows it in", case.at_least_seed("aggression")
    elif situation.tick >= config.passive_tick and strong and not waiting and not situation.enemy_buildings_destroyed:
        yield "A strong army stands idle", case.at_least_seed("aggression")


def beaten_stance(case: Evidence) -> Remedies:
    theirs = case.situation.enemy_stance
    setback = case.losing and case.briefing.happened("countered", "army_devastated")
    if setback and theirs == BEATEN_BY[case.doctrine.stance]:
        yield f"The enemy's stance, {theirs}, beats ours", {"stance": BEATEN_BY[theirs]}


def finished_offensive(case: Evidence) -> Remedies:
    for event in case.briefing.happened("offensive_won", "offensive_overdue"):
        yield event.text, {"offensive": None}


def needed_arm(case: Evidence) -> Remedies:
    """Allow aircraft or ships when nothing else can reach the enemy, unless the user has forbidden them."""
    for event in case.briefing.happened("need"):
        arm, key = event.subject, f"{event.subject}_weight"
        closed = arm in ("air", "naval") and not getattr(case.doctrine, key)
        if closed and not case.ruling_out(arm) and key not in refused(case.briefing):
            yield event.text, {key: case.config.on_request}


RULES: tuple[Callable[[Evidence], Remedies], ...] = (
    never_attacking,
    countered_arm,
    reckless_attacks,
    starved_economy,
    base_in_danger,
    no_ground_army,
    idle_arm,
    beaten_stance,
    finished_offensive,
    needed_arm,
)
