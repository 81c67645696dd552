"""Raises the money for a refinery or a harvester when the base has no income and cannot pay for one."""

from dataclasses import dataclass

from py_trees.behaviour import Behaviour

from bridge.commands import RepairBuilding, Sell
from strategic.base.context import Base
from strategic.base.income import derrick_income
from strategic.base.wants import ESSENTIAL, Want
from strategic.policy import Policy
from strategic.trees.nodes import SUCCESS, Gauge, Progress, do, done_if, first_of, holds, side_by_side, unless, when


@dataclass
class _Shortage:
    since: int = 0
    """The last tick at which money was not short, or at which we raised some."""


_short = Gauge[Base]("short of money to start harvesting", lambda base: base.production.income.short)
_ticks_short = Gauge[Base]("ticks short of money", lambda base: base.field.tick - base.notes(_Shortage).since)


def plan_the_income(base: Base) -> Progress:
    production = base.production
    production.income.renew(base.policy, lambda kind: not production.against(kind, base.policy))
    return done_if(production.income.plan)


def want_the_next_building(base: Base) -> Progress:
    """Want the next building of the income fund's plan. The economy's own branch wants the vehicles."""
    plan = base.production.income.plan
    if wanted := plan and base.field.catalogue.fixed[plan[0]]:
        base.wants.state(Want(plan[0], None, ESSENTIAL, "the base", "economy", pressing=True))
    return done_if(wanted)


def cancel_other_production(base: Base) -> Progress:
    """Cancel what is not part of the plan. The game refunds what has been paid."""
    items = base.production.income.other_items()
    for item in items:
        base.production.queues.cancel(item.kind)
    return done_if(items)


def stop_repairs(base: Base) -> Progress:
    repairing = [building.id for building in base.field.state.buildings if building.repairing]
    for building in repairing:
        base.orders.send(RepairBuilding(actor_id=building))
    return done_if(repairing)


def sell_spare_buildings(base: Base) -> Progress:
    """Sell just enough buildings, allowing for what derricks will pay while the plan is built."""
    field, income = base.field, base.production.income
    ticks = sum(field.catalogue.types[kind].build_ticks for kind in income.plan)
    if sold := income.buildings_to_sell(income.plan, income.shortfall - derrick_income(field) * ticks, base.policy):
        base.orders.send(Sell(actor_ids=tuple(sold)))
    return done_if(sold)


def _restart_the_wait(base: Base) -> Progress:
    base.notes(_Shortage).since = base.field.tick
    return SUCCESS


def recovery(policy: Policy) -> Behaviour:
    raise_money = side_by_side("raise money", do(stop_repairs), do(sell_spare_buildings), do(_restart_the_wait))
    overdue = _ticks_short >= policy.setting("economy.sell_after_ticks")
    return side_by_side(
        "restore the income",
        do(plan_the_income),
        when(holds(_short), first_of("find the money", do(cancel_other_production), when(overdue, raise_money))),
        when(unless(_short), do(_restart_the_wait)),
    )
