"""Protects the money that a base with no harvesting needs in order to start, or to start again."""

from collections import Counter
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from battlefield.arrays import Ints
from battlefield.field import Battlefield
from battlefield.techtree import Plan
from bridge.messages import PERCENT
from strategic.assessment.assessment import Assessment
from strategic.base.limits import named
from strategic.base.queues import ORDER_TICKS, Queues
from strategic.policy import Policy


class QueuedItem(NamedTuple):
    kind: int
    unpaid: float
    """The game rounds progress down, so this can be too high by a hundredth of the cost."""
    finished: bool


def derrick_income(field: Battlefield) -> float:
    """Credits a tick that need no harvester."""
    return sum(field.catalogue.types[kind].income for kind in field.buildings.kind.tolist())


class IncomeFund:
    """While we lack a refinery or a harvester, holds the cheapest plan to get both, and reserves its cost."""

    def __init__(self, field: Battlefield, assessment: Assessment, queues: Queues) -> None:
        self._field, self._assessment, self._queues = field, assessment, queues
        self.plan: Plan = ()
        """What to build, in order. Empty if we harvest already, or if no plan is allowed and can be paid for."""
        self._claims: dict[str, tuple[int, float]] = {}
        """By queue, the tick and the cost of a purchase that may not show in the state yet."""

    def renew(self, policy: Policy, allowed: Callable[[int], bool]) -> None:
        field, queues, self.plan = self._field, self._queues, ()
        if not self._assessment.geography.has_ore or (field.count("refinery") and field.count("harvester")):
            return
        for plan in sorted(self._plans(), key=self._unpaid):
            permitted = all(queues.queued(kind) or (allowed(kind) and not queues.barred(kind)) for kind in plan)
            if permitted and self._affordable(plan, policy):
                self.plan = plan
                return

    def holds_back(self, kind: int) -> bool:
        """Whether buying this would leave too little for the plan."""
        if not self.plan or (kind in self.plan and not self._queues.queued(kind)):
            return False
        field, actor = self._field, self._field.catalogue.types[kind]
        claimed = sum(
            cost
            for queue, (tick, cost) in self._claims.items()
            if queue != actor.queue and field.tick - tick < ORDER_TICKS
        )
        return actor.cost + claimed + self.shortfall > 0

    def claim(self, kind: int) -> None:
        """Count a purchase from now, although it takes a moment to show in its queue."""
        actor = self._field.catalogue.types[kind]
        self._claims[actor.queue] = (self._field.tick, 0 if kind in self.plan else actor.cost)

    @property
    def shortfall(self) -> float:
        """Credits that we lack for the plan and everything else in the queues. Negative if there is money to spare."""
        return self._unpaid(self.plan) + sum(item.unpaid for item in self.other_items()) - self._field.money

    @property
    def short(self) -> bool:
        """Whether money is lacking, beyond the rounding of the queues' progress."""
        if not self.plan:
            return False
        costs = self._field.catalogue.cost
        rounding = sum(min(costs[item.kind] / PERCENT, item.unpaid - 1) for item in self._items() if not item.finished)
        return self.shortfall > rounding

    def other_items(self, plan: Plan | None = None) -> list[QueuedItem]:
        """The unfinished items in the queues that are not part of the plan."""
        wanted, others = Counter(self.plan if plan is None else plan), []
        for item in self._items():
            wanted[item.kind] -= 1
            if wanted[item.kind] < 0 and not item.finished:
                others.append(item)
        return others

    def buildings_to_sell(self, plan: Plan, credits: float, policy: Policy) -> list[int]:
        """The ids of the most expendable buildings that raise this much; none if all that can go would raise less."""
        field, catalogue = self._field, self._field.catalogue
        if not field.hello.protocol or self._assessment.alarm:
            return []
        kinds = dict(zip(field.buildings.ids, field.buildings.kind.tolist(), strict=True))
        health = dict(zip(field.buildings.ids, field.buildings.hp / catalogue.hp[field.buildings.kind], strict=True))
        refunds = {one: int(catalogue.types[kind].refund * health[one]) for one, kind in kinds.items()}
        counts, sold = field.counts.copy(), []
        while credits > 0:
            ranks = {kind: self._importance(kind, counts, plan) for kind in {*kinds.values()}}
            sellable = {kind for kind in ranks if not self._must_keep(kind, counts, plan, policy)}
            choices = [
                (ranks[kind], refunds[one] < credits, abs(refunds[one] - credits), one)
                for one, kind in kinds.items()
                if kind in sellable and refunds[one]
            ]
            if not choices:
                return []
            sold.append(best := min(choices)[-1])
            counts[kinds.pop(best)] -= 1
            credits -= refunds[best]
        return sold

    def _items(self) -> Iterator[QueuedItem]:
        catalogue = self._field.catalogue
        for queue in self._field.queues.values():
            for position, name in enumerate(queue.items):
                if (kind := catalogue.kind.get(name)) is not None:
                    left = 1 if position else 1 - queue.current_progress / PERCENT
                    yield QueuedItem(kind, float(catalogue.cost[kind] * left), left <= 0)

    def _unpaid(self, plan: Plan) -> float:
        items, costs = list(self._items()), self._field.catalogue.cost
        return sum(next((item.unpaid for item in items if item.kind == kind), float(costs[kind])) for kind in plan)

    def _affordable(self, plan: Plan, policy: Policy) -> bool:
        """Whether we could pay for the plan with our money, refunds and sales, or in time with derricks."""
        field = self._field
        paid = sum(field.catalogue.cost[item.kind] - item.unpaid for item in self.other_items(plan))
        lacking = self._unpaid(plan) - field.money - paid
        rounding = field.catalogue.cost[list(plan)].sum() / PERCENT
        return lacking <= rounding or derrick_income(field) > 0 or bool(self.buildings_to_sell(plan, lacking, policy))

    def _plans(self) -> Iterator[Plan]:
        """The ways to start harvesting: a new refinery, which may come with a harvester, or a harvester alone."""
        field = self._field
        refinery, harvester, mcv = map(field.tech.nearest, ("refinery", "harvester", "mcv"))
        goals: list[Plan] = []
        if refinery is not None and (field.count("harvester") or field.catalogue.types[refinery].free_unit):
            goals.append((refinery,))
        if harvester is not None and not field.count("harvester"):
            goals.append((harvester,))
        for goal in goals:
            plan = self._with_prerequisites(goal, field.counts)
            if field.count("yard", "mcv") or not field.catalogue.fixed[list(plan)].any():
                yield plan
            elif mcv is not None and self._queues.offered(mcv):
                yield (mcv, *plan)

    def _with_prerequisites(self, goal: Plan, counts: Ints) -> Plan:
        """What must be built for this, prerequisites first. It assumes that we have a yard."""
        owned = np.flatnonzero((counts > 0) | self._field.catalogue.of("yard")).tolist()
        plan: list[int] = []
        for kind in goal:
            plan += [*self._field.tech.steps_to(kind, owned + plan), kind]
        return tuple(plan)

    def _must_keep(self, kind: int, counts: Ints, plan: Plan, policy: Policy) -> bool:
        """Whether a building must not be sold: it stores our money, the plan needs it, or an order asks for it."""
        field, catalogue, fewer = self._field, self._field.catalogue, counts.copy()
        fewer[kind] -= 1
        if catalogue.types[kind].storage or self._with_prerequisites(plan, fewer) != plan:
            return True
        if catalogue.role[kind] == "yard" and not fewer @ catalogue.of("yard") and catalogue.fixed[list(plan)].any():
            return True
        floors = ((named(field, *order.of), order.at_least) for order in policy.limits if order.at_least)
        return any(mask[kind] and fewer @ mask < least for mask, least in floors)

    def _importance(self, kind: int, counts: Ints, plan: Plan) -> tuple[bool, bool, bool]:
        """The order of sale: surplus and support, towers, needed power or a last factory, a yard."""
        catalogue, actor = self._field.catalogue, self._field.catalogue.types[kind]
        power = np.array([one.power for one in catalogue.types])
        needed_power = actor.power > max(0, counts @ power + power[list(plan)].sum())
        last_factory = bool(actor.produces) and counts[kind] == 1
        return catalogue.role[kind] == "yard", bool(needed_power or last_factory), bool(catalogue.armed[kind])
