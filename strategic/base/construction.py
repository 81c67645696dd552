"""The buildings that the base wants, the most urgent first.

A want has two separate priorities. Its urgency, such as `ESSENTIAL`, decides which want gets a free queue. `pressing`
decides about money: a pressing want starts even if its account cannot afford it, and any other waits until it can.
"""

import numpy as np
from py_trees.behaviour import Behaviour

from battlefield.arrays import centre_of, clearance
from bridge.messages import PERCENT
from operational.doctrine.model import ARMY_ARMS
from operational.doctrine.orders import BuildOrder, TaskOrder
from strategic.base.context import (
    Base,
    count,
    idle_money_in_danger,
    money,
    odds_at_home,
    queue_free,
    tick,
    unlock,
    uses,
    want,
)
from strategic.base.economy import (
    early_attack,
    landlocked,
    longest_payback,
    most_harvesters,
    refineries_wanted,
    time_to_expand,
)
from strategic.base.mix import preferred, usual_kinds, usual_mix
from strategic.base.opening import follow_the_simulated_opening, listed_opening
from strategic.base.payback import payback
from strategic.base.queues import FACTORIES, QUEUES
from strategic.base.recovery import want_the_next_building
from strategic.base.wants import ESSENTIAL, Want
from strategic.policy import Policy
from strategic.trees.nodes import (
    FAILURE,
    SUCCESS,
    Gauge,
    Progress,
    Threshold,
    all_of,
    do,
    first_of,
    gauge,
    holds,
    side_by_side,
    unless,
    when,
)

_BASICS = ("medium_tank", "artillery")
_ELITE = ("shock_trooper", "flamethrower", "tanya")
_WARSHIPS = ("destroyer", "cruiser")
_BEFORE_THE_OPENING = 0.45  # The urgency of tech that the doctrine stresses: just above the simulated opening's.
_LEAD_USED_SHARE = 0.8  # An arm that has used this share of its lead gets no further factory.
_EARLY_BARRACKS = 2  # This many are built before the economy grows, as they are cheap and speed up training.
_LOW_POWER_FACTOR = 3  # Without power, building takes this many times as long. The game does not report it.
_IDLE_CASH_FACTOR = 3  # With this many times `construction.idle_cash`, factories come before refineries.

slowness = Gauge[Base]("times the usual building time", lambda base: base.field.handicaps.delay)
enemy_next_door = Gauge[Base](
    "enemy next door", lambda base: base.assessment.geography.neighbour is not None, "neighbour.cells"
)
pads_wanted = Gauge[Base](
    "pads wanted",
    lambda base: (base.field.count("air") + 1) / base.config.construction.aircraft_per_pad,
    "construction.aircraft_per_pad",
)


@gauge
def walk_to_the_enemy(base: Base) -> float:
    assessment = base.assessment
    return (
        np.inf
        if assessment.geography.cut_off
        else float(base.field.land.distances(assessment.home, np.array([assessment.enemy]))[0])
    )


@gauge
def derricks_on_our_side(base: Base) -> float:
    field, assessment, catalogue = base.field, base.assessment, base.field.catalogue
    derricks = {catalogue.types[kind].name for kind in catalogue.kinds("derrick")}
    places = np.array(
        [centre_of(site.x, site.y) for site in field.terrain.info.sites if site.type in derricks], complex
    )
    return int(
        (field.land.distances(assessment.home, places) < clearance(places, assessment.geography.enemy_spawns)).sum()
    )


@gauge
def spare_power(base: Base) -> float:
    return base.field.spare_power


def _may_grow(base: Base, arm: str) -> bool:
    production = base.production
    within_its_share = production.treasury.lead(arm) < _LEAD_USED_SHARE * base.config.treasury.lead
    return arm in production.arms and (within_its_share or production.may_overspend(arm, base.policy))


def want_another_factory(base: Base) -> Progress:
    """Want a factory for the arm of greatest weight that is not ahead of its share, unless the army is at its cap."""
    field, config, arms = base.field, base.config.construction, base.force_plan.arms
    most = (config.most_barracks, config.most_factories, config.most_airfields, config.most_shipyards)
    for arm in sorted(arms, key=lambda arm: -arms[arm]) if field.army_value < base.force_plan.army_cap else ():
        kind = field.tech.nearest(FACTORIES[arm])
        room = _may_grow(base, arm) and field.count(FACTORIES[arm]) < most[ARMY_ARMS.index(arm)]
        if kind is not None and room and field.money > field.catalogue.cost[kind] * config.factory_price:
            base.wants.state(Want(FACTORIES[arm], None, 0, "the base", arm))
            return SUCCESS
    return FAILURE


def _shortfall(arm: str) -> Gauge[Base]:
    """What an arm has failed to spend of its share, if its queue is busy with its main units."""

    def read(base: Base) -> float:
        queues, parts = base.production.queues, usual_kinds(base.field, base.policy, arm)
        unlocked = sum(part for kind, part in parts.items() if queues.offered(kind)) > sum(parts.values()) / 2
        return -base.production.treasury.lead(arm) if unlocked and not queues.free(QUEUES[arm]) else 0

    return Gauge(f"{arm} credits left unspent", read)


def _relieve_the_queues(policy: Policy) -> list[Behaviour]:
    """Another factory for an arm that cannot spend its share. Money need not lie idle, since other arms spend it."""
    behind = policy.setting("treasury.lead")
    return [
        when(
            uses(arm),
            _shortfall(arm) > behind,
            count(FACTORIES[arm]) < policy.setting(f"construction.{most}"),
            want(FACTORIES[arm], arm),
        )
        for arm, most in (("vehicle", "most_factories"), ("infantry", "most_barracks"))
    ]


def make_way_for_power(base: Base) -> Progress:
    """Cancel the building under way, if it would be finished sooner by building a power plant first."""
    field, production, queue = base.field, base.production, base.field.queues.get("Building")
    kind, plant = field.catalogue.kind.get(queue.current_item if queue else ""), production.kind_for("power")
    if not queue or kind is None or plant is None or not production.may_start(plant, base.policy):
        return FAILURE
    if production.income.holds_back(plant):
        return FAILURE
    item, power = field.catalogue.types[kind], field.catalogue.types[plant]
    left = item.build_ticks * (1 - queue.current_progress / PERCENT)
    mends = item.power <= 0 and power.power + spare_power.read(base) >= 0
    if not mends or _LOW_POWER_FACTOR * left <= _LOW_POWER_FACTOR * power.build_ticks + item.build_ticks:
        return FAILURE
    production.queues.cancel(kind)
    return SUCCESS


def brownout(policy: Policy) -> Behaviour | None:
    """The branch that reacts to low power. It is left out while a build order says what comes first."""
    ordered = any(isinstance(order, BuildOrder | TaskOrder) for order in policy.active)
    return None if ordered else when(spare_power < 0, do(make_way_for_power))


def _by_weight(policy: Policy) -> list[str]:
    return sorted(ARMY_ARMS, key=lambda arm: -policy.weight(f"{arm}_weight").value)


def _funded(policy: Policy) -> list[str]:
    return [arm for arm in _by_weight(policy) if policy.opens(f"{arm}_weight", "arm")]


def _chosen(policy: Policy) -> list[str]:
    """The first two preferred roles of each arm, from the arm of greatest weight down."""
    return [role for arm in _funded(policy) for role in preferred(policy, arm)[:2]]


def _soldiers_first(policy: Policy) -> Behaviour:
    derricks = derricks_on_our_side >= policy.setting("construction.near_derricks")
    return first_of(
        "soldiers first",
        holds(enemy_next_door),
        when(uses("infantry"), walk_to_the_enemy < policy.setting("construction.near_cells")),
        when(uses("infantry"), derricks) if policy.opens("capture_priority", "capture") else None,
    )


def _first_factories(policy: Policy) -> Behaviour:
    accounts = {"infantry": "infantry", "vehicle": "economy", "naval": "naval", "air": "air"}
    return side_by_side(
        "first factories",
        *(
            when(uses(arm), count(FACTORIES[arm]) < 1, want(FACTORIES[arm], accounts[arm], ESSENTIAL))
            for arm in _by_weight(policy)
        ),
    )


def _essentials(policy: Policy) -> Behaviour:
    slow = all_of("slow queues", slowness >= policy.setting("construction.slow"), uses("vehicle"))
    return first_of(
        "essentials",
        when(spare_power < 0, want("power", "economy", ESSENTIAL, pressing=True)),
        listed_opening(policy, "opening_next_door", _soldiers_first(policy)),
        listed_opening(policy, "opening_rich", money > policy.setting("construction.rich")),
        when(
            idle_money_in_danger(policy),
            odds_at_home < policy.setting("construction.dire_odds"),
            count("barracks") < policy.setting("construction.hasty_barracks"),
            uses("infantry"),
            want("barracks", "infantry", ESSENTIAL),
        ),
        listed_opening(policy, "opening_slow", slow),
        listed_opening(policy, "opening"),
        do(follow_the_simulated_opening),
        _first_factories(policy),
    )


def _unlock_main_units(policy: Policy, most: int | None = None, urgency: float = 0) -> Behaviour | None:
    """Unlocks the tanks and siege guns of the mix, starting with the one that has the larger part."""
    mix = {role: part for arm in _funded(policy) for role, part in usual_mix(policy, arm).items() if role in _BASICS}
    return unlock("tanks and artillery", sorted(mix, key=lambda role: -mix[role])[:most], "vehicle", urgency)


def _room_to_grow(policy: Policy) -> Behaviour:
    return when(time_to_expand(policy), unlock("a new yard", ["mcv"], "economy"))


def _factories(policy: Policy) -> list[Behaviour | None]:
    idle = policy.setting("construction.idle_cash")
    infantry_may_grow = Gauge[Base]("infantry may grow", lambda base: _may_grow(base, "infantry"), "treasury.lead")
    techs = policy.doctrine.tech_priority > 0 and _unlock_main_units(policy) is not None
    warships = None if policy.opens("naval_weight", "arm") else money > idle.times(_IDLE_CASH_FACTOR)
    return [
        when(holds(landlocked), unlock("a yard by the sea", ["mcv"], "economy", ESSENTIAL)),
        when(money > idle, count("barracks") < _EARLY_BARRACKS, holds(infantry_may_grow), want("barracks", "infantry")),
        when(count("shipyard") > 0, warships, unlock("warships", _WARSHIPS, "naval")),
        when(uses("air"), count("airfield") < pads_wanted, want("airfield", "air")),
        unlock("the leading unit", _chosen(policy)[:1], "tech"),
        when(unless(early_attack), _unlock_main_units(policy, 1)) if techs else None,
        when(
            money > idle.times(_IDLE_CASH_FACTOR),
            side_by_side(
                "spend more",
                _unlock_main_units(policy, 1) if techs else None,
                when(count("barracks") > policy.setting("construction.hasty_barracks"), _room_to_grow(policy)),
                do(want_another_factory),
            ),
        ),
    ]


def _growth(policy: Policy) -> list[Behaviour]:
    return [
        when(
            money < policy.setting("economy.plenty"),
            count("harvester") < Gauge("the most harvesters", most_harvesters, "economy.most_harvesters"),
            payback("refinery") < longest_payback,
            first_of(
                "a better buy than a harvester",
                count("refinery") < refineries_wanted,
                payback("refinery") < payback("harvester"),
            ),
            want("refinery", "economy"),
        ),
        _room_to_grow(policy),
    ]


def _technology(policy: Policy) -> Behaviour:
    start, step = (
        policy.scaled_by("tech_priority", "construction.tech_tick"),
        policy.setting("construction.tech_step_ticks"),
    )
    late = Threshold(start.value + step.value, f"{start.source}, {step.source}")
    mix = [role for arm in _funded(policy) for role in usual_mix(policy, arm)]
    superweapons, centre = policy.opens("superweapon_priority", "superweapon"), policy.opens("tech_priority", "tech")
    urgency = _BEFORE_THE_OPENING if centre or superweapons else 0
    return when(
        tick >= start,
        side_by_side(
            "technology",
            when(count("tech") < 1, want("tech", "tech", urgency)) if superweapons else None,
            _unlock_main_units(policy, 1, urgency),
            when(tick >= late, _unlock_main_units(policy, None, urgency)) if _unlock_main_units(policy) else None,
            unlock("elite infantry", [role for role in mix if role in _ELITE], "tech"),
            when(tick >= late, count("tech") < 1, want("tech", "tech", urgency)) if centre else None,
        ),
    )


def construction(policy: Policy) -> Behaviour:
    return when(
        queue_free("Building"),
        side_by_side(
            "construction",
            _essentials(policy),
            do(want_the_next_building, "want what harvesting needs"),
            side_by_side("factories", *_factories(policy)),
            side_by_side("growth", *_growth(policy)),
            side_by_side("busy queues", *_relieve_the_queues(policy)),
            unlock("the preferred units", _chosen(policy), "tech"),
            _technology(policy),
            when(money > policy.setting("construction.idle_cash"), do(want_another_factory)),
        ),
    )
