"""The base's tree: what it wants of each queue, production's answer, and upkeep, side by side."""

from functools import partial

from py_trees.behaviour import Behaviour

from strategic.base import harvesting, powers, upkeep
from strategic.base.construction import brownout, construction
from strategic.base.context import Base, count, money, queue_free, uses, want, want_best
from strategic.base.economy import (
    check_for_a_shipyard_site,
    first_harvesters,
    landlocked,
    time_to_expand,
    wanted_harvesters,
)
from strategic.base.fortification import fortification
from strategic.base.mix import next_unit
from strategic.base.payback import work_out_paybacks
from strategic.base.queues import QUEUES
from strategic.base.recovery import recovery
from strategic.base.wants import ESSENTIAL
from strategic.base.yards import deploy, room_to_expand
from strategic.policy import Policy
from strategic.trees.nodes import Gauge, do, every, first_of, gauge, holds, side_by_side, unless, when

_UPKEEP_TICKS, _FIELD_TICKS, _RALLY_TICKS = 36, 144, 120  # How often each chore runs.
_LEAST_HARVESTERS = 2  # With fewer harvesters, another comes before anything else.
_IDLE_CASH_FACTOR, _SPARE_HARVESTER_URGENCY = 2, -1.0  # Above that times the idle cash, a harvester gets this urgency.
_EXTRA_HARVESTERS_PER_REFINERY = 0.5
"""Harvesters for each refinery beyond those that it serves, since some are always on the road."""


@gauge
def first_refinery_under_way(base: Base) -> float:
    """Whether troops should wait for the first refinery, so that they do not use the money for the second."""
    unhurried = base.assessment.geography.neighbour is None and not len(base.assessment.intruders)
    poor = base.field.money < base.config.construction.rich
    return poor and unhurried and not base.field.count("refinery") and _coming("refinery").read(base)


def _coming(role: str) -> Gauge[Base]:
    def read(base: Base) -> float:
        return sum(map(base.production.queues.coming, base.field.catalogue.kinds(role)))

    return Gauge(f"{role} count", read)


def _economy(policy: Policy) -> Behaviour:
    harvesters, vehicles = _coming("harvester"), _coming("mcv")
    source = "economy_priority, economy.harvesters_low, economy.harvesters_high"
    each = policy.config.economy.per_refinery + _EXTRA_HARVESTERS_PER_REFINERY
    served = Gauge[Base]("harvesters served", lambda base: base.field.count("refinery") * each, "economy.per_refinery")
    first = Gauge[Base]("the first harvesters", first_harvesters, source)
    train = partial(want, account="economy", urgency=ESSENTIAL, unlocks=False)
    return side_by_side(
        "economy",
        when(harvesters < _LEAST_HARVESTERS, train("harvester", pressing=True)),
        when(
            vehicles < 1,
            first_of(
                "a new yard",
                when(count("yard") < 1, train("mcv")),
                when(holds(landlocked), train("mcv", pressing=True)),
                when(
                    time_to_expand(policy),
                    first_of("worth the queue's time", count("yard") < 2, money < policy.setting("economy.plenty")),
                    holds(room_to_expand),
                    train("mcv"),
                ),
            ),
        ),
        when(
            harvesters < Gauge("harvesters wanted", wanted_harvesters, source),
            harvesters < served,
            first_of(
                "another harvester",
                when(money < policy.setting("construction.idle_cash").times(_IDLE_CASH_FACTOR), train("harvester")),
                when(harvesters < first, train("harvester")),
                want("harvester", "economy", _SPARE_HARVESTER_URGENCY, unlocks=False),
            ),
        ),
    )


def _training(policy: Policy, arm: str) -> Behaviour:
    mix = when(uses(arm), unless(first_refinery_under_way), want_best("the mix", partial(next_unit, arm=arm), arm))
    return when(
        queue_free(QUEUES[arm]), side_by_side(f"{arm} production", _economy(policy) if arm == "vehicle" else None, mix)
    )


def base_tree(policy: Policy) -> Behaviour:
    return side_by_side(
        "base",
        do(upkeep.register_new_actors),
        do(lambda base: base.production.queues.place(base.orders.cause()), "place finished buildings"),
        do(check_for_a_shipyard_site),
        do(work_out_paybacks),
        recovery(policy),
        brownout(policy),
        construction(policy),
        fortification(policy),
        *(_training(policy, arm) for arm in QUEUES),
        do(lambda base: base.production.settle(base.policy), "answer the wants"),
        when(count("mcv") > 0, do(deploy)),
        every(
            _UPKEEP_TICKS,
            "upkeep",
            do(harvesting.flee, "harvesters flee"),
            do(harvesting.keep_off, "harvesters keep off"),
            do(harvesting.resume, "harvesters find ore"),
            every(_FIELD_TICKS, "fields", do(harvesting.move_on, "harvesters leave bare fields")),
            do(upkeep.repair_buildings),
            every(_RALLY_TICKS, "rally points", do(upkeep.set_rally_points)),
            powers.powers(policy),
        ),
    )
