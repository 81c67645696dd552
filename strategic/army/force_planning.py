"""The first branch of the army's tree: it decides the attack's size, the army's cap and the arms' weights.

Each figure starts from the doctrine or the config. Every step that changes it is a node, and is recorded.
"""

from typing import cast, get_args

import numpy as np
from py_trees.behaviour import Behaviour

from groundwork.problems import choose
from operational.doctrine.model import ARMY_ARMS
from operational.reports import Need
from strategic.army.gauges import count, cut_off, outmatched, units_in_reserve
from strategic.army.squad import Army
from strategic.base.mix import usual_kinds
from strategic.force_plan import ARMY_CAP, ATTACK_SIZE, WEIGHT_OF, Operation
from strategic.policy import Policy
from strategic.trees.nodes import (
    SUCCESS,
    Gauge,
    Progress,
    Threshold,
    all_of,
    do,
    first_of,
    gauge,
    holds,
    steps,
    unless,
    when,
)

_MARCH_TICKS = 1500  # A usual march to the enemy.
_MOST_SHARE_OF_CAP = 0.7  # An attack that waited for more of the largest army that we can have might never set out.
_MOST_WAITING_CROSSINGS = 2  # With troops for more crossings than this at the quay, more would only queue.
_CLEAR_PREFERENCE_FACTOR = 1.75  # A doctrine clearly prefers an arm that has this many times the weight of another.
_MOST_ARM_FACTOR = 5.0  # The most that payoffs multiply or divide an arm's weight by.
_NOTHING = Threshold(0)

tick = Gauge[Army]("tick", lambda army: army.field.tick)
has_attacked = Gauge[Army]("has attacked", lambda army: bool(army.reports.first_attack_tick))
has_deadline = Gauge[Army](
    "the offensive has a deadline", lambda army: army.assessment.deployment.deadline is not None, "offensive"
)
has_ore = Gauge[Army]("ore within reach", lambda army: army.assessment.geography.has_ore, "economy.least_ore")
has_sea_route = Gauge[Army]("linked by sea", lambda army: bool(army.assessment.geography.sea_zone))
ticks_to_their_nuke = Gauge[Army]("ticks to their nuke", lambda army: army.field.ticks_to_their_nuke)
opponents = Gauge[Army]("opponents", lambda army: army.assessment.geography.rivals)
arms_in_use = Gauge[Army]("arms in use", lambda army: len(army.force_plan.arms))


def adjust(figure: str, operation: Operation, amount: Threshold | Gauge[Army], reason: str) -> Behaviour:
    """An action that changes one figure of the force plan, such as `attack size`. `reason` is its name in the tree."""
    figure = choose("figure", figure, (ATTACK_SIZE, ARMY_CAP, *WEIGHT_OF.values()))
    operation = cast(Operation, choose("operation", operation, get_args(Operation)))

    def apply(army: Army) -> Progress:
        value = amount.value if isinstance(amount, Threshold) else amount.read(army)
        army.force_plan.apply(figure, operation, value, reason, amount.source)
        return SUCCESS

    return do(apply, reason)


def _their_early_army(army: Army) -> float:
    config = army.config
    return army.assessment.estimate.built_by(config.assault.early_tick, config.estimate) * army.field.handicaps.worst


their_early_army = Gauge("their early army", _their_early_army, "estimate.pace, estimate.stock_pace")


def plan_an_early_attack(army: Army) -> Progress:
    army.force_plan.early_attack = True
    return SUCCESS


def _early_attack(policy: Policy) -> Behaviour:
    usual_size = policy.scaled_by("aggression", "assault.army")
    return when(
        tick < policy.setting("assault.early_tick"),
        unless(cut_off),
        their_early_army < usual_size,
        do(plan_an_early_attack),
    )


def _handicap_factor(army: Army) -> float:
    return army.field.handicaps.worst


def _opponents_factor(army: Army) -> float:
    return 1 + army.config.assault.army_per_opponent * (army.assessment.geography.rivals - 1)


def _deadline_factor(army: Army) -> float:
    """Falls from 1, three marches before the offensive's deadline, to 0 when only the time for the march is left."""
    spare_ticks = (army.assessment.deployment.deadline or 0) - army.field.tick - _MARCH_TICKS
    return min(max(spare_ticks / (2 * _MARCH_TICKS), 0), 1)


def _affordable_attack(army: Army) -> float:
    return _MOST_SHARE_OF_CAP * (army.field.army_value + army.field.money)


def _attack_size(policy: Policy) -> Behaviour:
    still_massing = first_of("still massing", tick < policy.setting("assault.massing_ticks"), holds(has_attacked))
    per_opponent = Gauge("factor", _opponents_factor, "assault.army_per_opponent")
    share_of_cap = policy.setting("attention.army_cap").times(_MOST_SHARE_OF_CAP)
    return steps(
        ATTACK_SIZE,
        adjust(ATTACK_SIZE, "set to", policy.scaled_by("aggression", "assault.army"), "the usual size"),
        adjust(ATTACK_SIZE, "times", gauge(_handicap_factor), "allow for handicaps"),
        when(opponents > 1, still_massing, adjust(ATTACK_SIZE, "times", per_opponent, "more for each opponent")),
        when(
            holds(has_deadline),
            adjust(ATTACK_SIZE, "times", Gauge("factor", _deadline_factor, "offensive"), "less as the deadline nears"),
        ),
        when(
            ticks_to_their_nuke < 2 * _MARCH_TICKS,
            adjust(ATTACK_SIZE, "times", policy.setting("assault.share_before_nuke"), "go before their nuke is ready"),
        ),
        adjust(ATTACK_SIZE, "at most", share_of_cap, "stay well under the cap"),
        when(
            unless(has_ore),
            count("derrick") < 1,
            adjust(ATTACK_SIZE, "at most", gauge(_affordable_attack), "no more than we can pay for"),
        ),
    )


@gauge
def can_build_a_nuke(army: Army) -> float:
    field = army.field
    return any(field.catalogue.types[kind].powers[0].kind == "nuke" for kind in field.tech.kinds("superweapon"))


@gauge
def first_nuke_has_fallen(army: Army) -> float:
    return army.powers.used["nuke"] > army.assessment.hazards.blast_expected


def wait_for_the_nuke(army: Army) -> Progress:
    army.force_plan.awaiting_nuke = True
    return SUCCESS


def _army_cap(policy: Policy) -> Behaviour:
    """A doctrine that relies on the nuke keeps only a garrison, at home, until the first has fallen."""
    doctrine, assault = policy.doctrine, policy.config.assault
    relies_on_the_nuke = doctrine.superweapon_priority >= assault.await_superweapon and not doctrine.offensive
    garrison = Gauge[Army]("garrison", lambda army: assault.garrison * army.force_plan.attack_size, "assault.garrison")
    save_for_the_nuke = all_of(
        "save for the nuke",
        holds(can_build_a_nuke),
        unless(first_nuke_has_fallen),
        tick < policy.setting("assault.last_wait_tick"),
        do(wait_for_the_nuke),
        adjust(ARMY_CAP, "at most", garrison, "only a garrison until the nuke"),
    )
    return steps(
        ARMY_CAP,
        adjust(ARMY_CAP, "set to", policy.setting("attention.army_cap"), "the usual cap"),
        save_for_the_nuke if relies_on_the_nuke else None,
    )


def _doctrine_weight(policy: Policy, arm: str) -> Behaviour:
    field = f"{arm}_weight"
    if policy.opens(field, "arm") or policy.forbids(arm):
        return adjust(WEIGHT_OF[arm], "set to", policy.weight(field), f"the doctrine's {arm} weight")
    return adjust(
        WEIGHT_OF[arm],
        "set to",
        Threshold(0, f"{policy.weight(field).source}, gates.arm"),
        f"the {arm} weight is under its gate",
    )


def _at_least(
    policy: Policy, arm: str, weight: Threshold | Gauge[Army], reason: str, cause: str = "no land leads to the enemy"
) -> Behaviour:
    """Raises an arm's weight. If the doctrine forbids the arm, the need and its cause are reported to the staff."""

    def report(army: Army) -> Progress:
        if (need := Need(arm, cause)) not in army.force_plan.needs:
            army.force_plan.needs.append(need)
        return SUCCESS

    if policy.forbids(arm):
        return do(report, f"report the need for the {arm} arm")
    return adjust(WEIGHT_OF[arm], "at least", weight, reason)


def _seats_soon(army: Army) -> float:
    craft = army.field.tech.nearest("landing_craft")
    seats = 0 if craft is None else army.config.detachments.landing_craft * army.field.catalogue.types[craft].seats
    return _MOST_WAITING_CROSSINGS * seats


def _navy_needed(army: Army) -> float:
    """It grows with the share of warships in what the enemy has shown."""
    config, shown = army.config.detachments, army.assessment.estimate.shown
    afloat = float(shown @ army.field.catalogue.of("warship") / max(1, shown.sum()))
    return min(1, config.overseas_navy + config.overseas_escort * round(afloat, 1))


def _overseas(policy: Policy) -> Behaviour:
    """Troops are of use only as fast as they can be shipped. The rest of the money goes to ships and aircraft."""
    infantry, vehicles, air = (policy.setting(f"detachments.overseas_{key}") for key in ("infantry", "vehicles", "air"))
    seats = Gauge("seats in the next crossings", _seats_soon, "detachments.landing_craft")
    navy = Gauge("navy needed", _navy_needed, "detachments.overseas_navy, detachments.overseas_escort")
    all_arms = Gauge[Army]("all arms together", lambda army: sum(army.force_plan.arms.values()))
    return steps(
        "overseas",
        _at_least(policy, "vehicle", vehicles, "vehicles to ship"),
        first_of(
            "infantry or aircraft",
            all_of(
                "enough troops wait",
                units_in_reserve > seats,
                unless(outmatched),
                adjust(WEIGHT_OF["infantry"], "set to", _NOTHING, "enough infantry wait to be shipped"),
                _at_least(policy, "air", air, "aircraft need no ship"),
            ),
            _at_least(policy, "infantry", infantry, "infantry to ship"),
        ),
        first_of(
            "by sea or by air",
            when(holds(has_sea_route), _at_least(policy, "naval", navy, "ships for the crossing")),
            _at_least(policy, "air", all_arms, "only aircraft can reach the enemy"),
        ),
    )


def _payoff(army: Army, arm: str) -> float:
    """The mean payoff of an arm's mix. For an early attack, only the part that is unlocked counts."""
    field, parts = army.field, usual_kinds(army.field, army.policy, arm)
    if army.force_plan.early_attack:
        owned = np.flatnonzero(field.counts).tolist()
        parts = {kind: part for kind, part in parts.items() if field.tech.next_step(kind, owned) is None}
    return army.assessment.payoffs.of(parts)


def _vehicle_factor(army: Army) -> float:
    infantry, vehicles = _payoff(army, "infantry"), _payoff(army, "vehicle")
    factor = (vehicles / infantry) ** army.config.mix.arm_tilt if infantry and vehicles else 1
    return float(np.clip(factor, 1 / _MOST_ARM_FACTOR, _MOST_ARM_FACTOR))


def _army_to_come(army: Army) -> float:
    """The enemy's army or, while it is still being built up, the one that we expect."""
    building_up = army.field.tick < army.config.assault.massing_ticks
    return max(army.assessment.estimate.credits * army.field.handicaps.worst, building_up * _their_early_army(army))


@gauge
def credits_of_aircraft(army: Army) -> float:
    field = army.field
    return field.value(field.units.having(field.catalogue.of("air") & field.catalogue.buildable))


def _favour_what_pays(policy: Policy) -> Behaviour | None:
    """Moves weight between infantry and vehicles, and adds aircraft, unless the doctrine clearly prefers an arm."""
    lesser, greater = sorted((policy.doctrine.infantry_weight, policy.doctrine.vehicle_weight))
    if not policy.config.mix.arm_tilt or lesser * _CLEAR_PREFERENCE_FACTOR <= greater:
        return None
    together = lesser + greater
    rescaled = Gauge[Army](
        "factor",
        lambda army: together / (sum(army.force_plan.arms.get(arm, 0) for arm in ("infantry", "vehicle")) or 1),
    )
    rest = Gauge[Army]("the rest", lambda army: together - army.force_plan.arms.get("infantry", 0))
    air = policy.setting("mix.large_battle_air")
    room_in_the_wing = credits_of_aircraft < policy.setting("mix.large_battle_wing")
    aircraft = _at_least(policy, "air", air, "aircraft for large battles", "large battles are ahead")
    large_battles = Gauge("the enemy army to come", _army_to_come, "estimate.pace") >= policy.setting(
        "mix.large_battle"
    )
    return steps(
        "favour what pays",
        adjust(WEIGHT_OF["vehicle"], "times", Gauge("factor", _vehicle_factor, "mix.arm_tilt"), "vehicles' payoff"),
        adjust(WEIGHT_OF["infantry"], "times", rescaled, "infantry's part of the ground army"),
        adjust(WEIGHT_OF["vehicle"], "set to", rest, "vehicles' part of the ground army"),
        None if policy.opens("air_weight", "arm") else when(large_battles, room_in_the_wing, aircraft),
    )


def _arm_weights(policy: Policy) -> Behaviour:
    fallback = [
        adjust(WEIGHT_OF[arm], "set to", policy.weight(f"{arm}_weight"), f"fall back on the {arm} arm")
        for arm in ARMY_ARMS
        if arm != "naval" and not policy.forbids(arm)
    ]
    return steps(
        "arm weights",
        *(_doctrine_weight(policy, arm) for arm in ARMY_ARMS),
        when(unless(cut_off), arms_in_use > 1, tilt) if (tilt := _favour_what_pays(policy)) else None,
        when(unless(has_sea_route), adjust(WEIGHT_OF["naval"], "set to", _NOTHING, "ships cannot reach the enemy")),
        when(holds(cut_off), _overseas(policy)),
        when(arms_in_use < 1, steps("no arm is left", *fallback)) if fallback else None,
    )


def start_afresh(army: Army) -> Progress:
    army.force_plan.start_afresh()
    return SUCCESS


def force_planning(policy: Policy) -> Behaviour:
    return steps(
        "force plan",
        do(start_afresh),
        _early_attack(policy),
        _attack_size(policy),
        _army_cap(policy),
        _arm_weights(policy),
    )
