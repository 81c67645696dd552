"""The context of the base's tree, and the leaves that its branches share."""

import random
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from py_trees.behaviour import Behaviour

from battlefield.field import Battlefield
from strategic.army.command_buffer import CommandBuffer
from strategic.army.reports import SquadReports
from strategic.assessment.assessment import Assessment
from strategic.assessment.places import OrderedSites
from strategic.base.placement import Placer
from strategic.base.power_log import PowerLog
from strategic.base.production import Production
from strategic.base.wants import Want, Wants
from strategic.config import StrategicConfig
from strategic.force_plan import ForcePlan
from strategic.policy import Policy
from strategic.trees.nodes import SUCCESS, Gauge, Progress, all_of, do, done_if, holds
from strategic.trees.state import HasNotes

_IDLE_CASH_FACTOR = 2.5  # Times `construction.idle_cash`: more than the queues still have to pay.


@dataclass(eq=False)
class Base(HasNotes):
    """What the leaves of the base's tree are given. It has no access to squads."""

    field: Battlefield
    policy: Policy
    assessment: Assessment
    force_plan: ForcePlan
    reports: SquadReports
    powers: PowerLog
    ordered_sites: OrderedSites
    wants: Wants
    production: Production
    placer: Placer
    orders: CommandBuffer
    random: random.Random

    @property
    def config(self) -> StrategicConfig:
        return self.policy.config


def count(role: str) -> Gauge[Base]:
    return Gauge(f"{role.replace('_', ' ')} count", lambda base: base.field.count(role))


tick = Gauge[Base]("tick", lambda base: base.field.tick)
money = Gauge[Base]("money", lambda base: base.field.money)
odds_at_home = Gauge[Base]("odds at home", lambda base: base.assessment.threats.odds_at_home)
odds_at_home_soon = Gauge[Base]("odds at home soon", lambda base: base.assessment.threats.odds_at_home_soon)


def idle_money_in_danger(policy: Policy) -> Behaviour:
    return all_of(
        "idle money, and an attack to fear",
        count("refinery") > 1,
        money > policy.setting("construction.idle_cash").times(_IDLE_CASH_FACTOR),
        odds_at_home_soon < policy.setting("construction.safe_odds"),
    )


def queue_free(name: str) -> Behaviour:
    return holds(Gauge[Base](f"{name.lower()} queue free", lambda base: base.production.queues.free(name)))


def uses(arm: str) -> Behaviour:
    return holds(Gauge[Base](f"{arm} is of use", lambda base: arm in base.force_plan.arms))


def want(role: str, account: str, urgency: float = 0, *, pressing: bool = False, unlocks: bool = True) -> Behaviour:
    """An action that asks production for one more of a role."""
    wanted = Want(role, None, urgency, "the base", account, unlocks, pressing)

    def state(base: Base) -> Progress:
        base.wants.state(wanted)
        return SUCCESS

    return do(state, f"want {role.replace('_', ' ')}")


def want_best(name: str, choose: Callable[[Base], int | None], account: str, urgency: float = 0) -> Behaviour:
    """An action that asks production for one more of the kind that a function picks."""

    def state(base: Base) -> Progress:
        if (kind := choose(base)) is not None:
            base.wants.state(Want(kind, None, urgency, "the base", account))
        return done_if(kind is not None)

    return do(state, f"want {name}")


def unlock(name: str, roles: Iterable[str], account: str, urgency: float = 0) -> Behaviour | None:
    """An action that asks production for the missing prerequisites of these roles."""
    wanted = [Want(role, 0, urgency, "the base", account) for role in roles]

    def state(base: Base) -> Progress:
        for one in wanted:
            base.wants.state(one)
        return SUCCESS

    return do(state, f"unlock {name}") if wanted else None
