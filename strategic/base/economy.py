"""When to invest in harvesters, refineries and yards."""

import math
from dataclasses import dataclass

from py_trees.behaviour import Behaviour

from strategic.base.context import Base, money, tick
from strategic.base.payback import payback
from strategic.policy import Policy
from strategic.trees.nodes import FAILURE, SUCCESS, Gauge, Progress, all_of, first_of, gauge

_LEAST_HARVESTERS = 4  # Little ore or spare money does not stop the economy before it has this many.


@dataclass
class _Harbour:
    landlocked: bool = False


early_attack = Gauge[Base](
    "an early attack is planned", lambda base: base.force_plan.early_attack, "assault.early_tick"
)


def ticks_to_pay_back_in(base: Base) -> float:
    """The time is short while an early attack may end the match."""
    usual = base.policy.scaled_by("economy_priority", "economy.payback").value
    return usual * (base.config.economy.early_payback_share if base.force_plan.early_attack else 1)


longest_payback = Gauge(
    "the longest payback", ticks_to_pay_back_in, "economy_priority, economy.payback_low, economy.payback_high"
)


def first_harvesters(base: Base) -> float:
    """How many harvesters to build at first. A handicap that slows the queues lowers it, as they spend less."""
    usual = base.policy.scaled_by("economy_priority", "economy.harvesters").value + (
        base.policy.doctrine.stance == "expand"
    )
    return usual / base.field.handicaps.delay


def most_harvesters(base: Base) -> float:
    geography, economy = base.assessment.geography, base.config.economy
    return economy.most_harvesters + economy.harvesters_per_opponent * (geography.rivals - 1 + geography.cut_off)


def wanted_harvesters(base: Base) -> float:
    """The first harvesters, and then one more whenever it would pay back in time and we can spend what it earns."""
    field, economy = base.field, base.config.economy
    have, first = field.count("harvester"), first_harvesters(base) + most_harvesters(base) - economy.most_harvesters
    pays = field.money < economy.plenty and payback("harvester").read(base) < longest_payback.read(base)
    return int(min(max(min(first, _LEAST_HARVESTERS), have + pays), most_harvesters(base)))


def _refineries_wanted(base: Base) -> float:
    """Without a factory, a refinery is the only way to get a harvester."""
    field, wanted = base.field, wanted_harvesters(base)
    if field.count("factory"):
        return math.ceil(wanted / base.config.economy.per_refinery)
    return field.count("refinery") + wanted - field.count("harvester")


refineries_wanted = Gauge("refineries wanted", _refineries_wanted, "economy_priority, economy.per_refinery")


@gauge
def odds_while_it_pays(base: Base) -> float:
    """The odds at home by the time that a new yard earns money. Slow queues raise them, as they leave money over."""
    return base.assessment.threats.odds_at_home_soon * base.field.handicaps.delay


def time_to_expand(policy: Policy) -> Behaviour:
    """The condition for a new yard: it pays back in time, and the army can spare the money."""
    return all_of(
        "time to expand",
        payback("mcv") < longest_payback,
        first_of(
            "the army can wait",
            odds_while_it_pays >= policy.setting("economy.odds_to_expand"),
            money > policy.setting("treasury.hoard"),
            tick >= policy.setting("economy.expand_by"),
        ),
    )


def check_for_a_shipyard_site(base: Base) -> Progress:
    """Check whether the enemy is overseas while no yard of ours can build on the water."""
    field = base.field
    needed = base.assessment.geography.quay is not None and not field.count("shipyard") and field.count("yard") > 0
    base.notes(_Harbour).landlocked = needed and not len(base.placer.water_in_radius())
    return SUCCESS if needed else FAILURE


landlocked = Gauge[Base]("no yard by the sea", lambda base: base.notes(_Harbour).landlocked)
