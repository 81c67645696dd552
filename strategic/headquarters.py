"""Runs the strategic layer for one step: the assessments, and then the trees."""

import random

import numpy as np

from battlefield.arrays import clearance_up_to
from battlefield.field import Battlefield
from bridge.commands import Configure
from groundwork.problems import choose
from operational.doctrine.orders import StandingOrder
from operational.reports import Explanation, StatusReport
from strategic.army.command_buffer import CommandBuffer, SentCommand
from strategic.army.missions import MISSIONS
from strategic.army.reports import SquadReports
from strategic.army.roster import Roster
from strategic.army.squad import Army, Squad
from strategic.assessment.assessment import Assessment, Deployment
from strategic.assessment.objectives import Objectives
from strategic.assessment.places import OrderedSites
from strategic.base.context import Base
from strategic.base.placement import Placer
from strategic.base.power_log import PowerLog
from strategic.base.production import Production
from strategic.base.queues import ORDER_TICKS
from strategic.base.wants import Wants
from strategic.compiler import Plan
from strategic.force_plan import ForcePlan
from strategic.orders.base_tasks import ordered_expansion
from strategic.orders.tracker import OrderTracker
from strategic.status import describe_status
from strategic.trees.cause import ARMY, BASE, NEVER, ORDERS, Cause, Trace
from strategic.trees.nodes import Tree
from tactical.config import TacticalConfig
from tactical.decide import Decisions

_STATE_TICKS = Configure().state_interval
_OBJECTIVE_TICKS = 96  # Regions are scored afresh only this often, which also keeps the army from wavering.


def _hold_of(mission: str) -> float:
    return MISSIONS[mission if mission in MISSIONS else choose("mission", mission, MISSIONS)].hold


class Headquarters:
    def __init__(self, field: Battlefield, plan: Plan, tactics: TacticalConfig, seed: int) -> None:
        self.field, self.trace = field, Trace()
        draw, wants, sites = random.Random(seed), Wants(field, self.trace), OrderedSites()
        self.orders = CommandBuffer(field, self.trace)
        assessment = Assessment(field, sites)
        reports, powers = SquadReports(field), PowerLog(assessment.hazards.expect_a_blast)
        force_plan = ForcePlan(self.trace, plan.doctrine)
        shared = (assessment, force_plan, reports, powers)
        roster = Roster(field, self.trace, self._new_squad, _hold_of)
        objectives = Objectives(field, assessment, draw)
        self.army = Army(field, plan.policy, tactics, *shared, objectives, roster, draw, wants)
        placer = Placer(field, assessment, force_plan)
        production = Production(field, assessment, force_plan, wants, placer, self.orders)
        self.base = Base(field, plan.policy, *shared, sites, wants, production, placer, self.orders, draw)
        self.tracker = OrderTracker(self.army, wants, production, self.orders, sites)
        self.fights: dict[int, Decisions] = {}
        """By squad, what the tactical layer decided in the last step."""
        self._ran: dict[str, int] = {}
        self.orders_tree: Tree | None = None
        self._standing_trees: tuple[Tree, ...] = ()
        self._squad_trees: dict[Squad, tuple[str, Tree]] = {}
        self.adopt(plan)

    def _new_squad(self, number: int, mission: str, origin: Cause) -> Squad:
        return Squad(self.army, self.orders, self.trace, number, mission, origin)

    def adopt(self, plan: Plan) -> None:
        """Replace the trees. No state is lost, as it is all kept in the trees' contexts."""
        self.tracker.take(plan.doctrine.orders)
        if self.orders_tree:
            self.orders_tree.shutdown()
        self.orders_tree = Tree(plan.orders(), self.tracker, self.trace, ORDERS)
        self._compile(plan.under(*self._orders_now(), self.field))

    def _orders_now(self) -> tuple[tuple[StandingOrder, ...], tuple[StandingOrder, ...]]:
        """The orders that are under way, and those that have been checked and are waiting."""
        waiting = tuple(order_state.order for order_state in self.tracker.pending if order_state.checked)
        return tuple(order_state.order for order_state in self.tracker.standing), waiting

    def _run_orders(self, period: int) -> None:
        """Run the orders' tree. If an order has begun or ended, compile the other trees again."""
        self.tracker.sites.next_yard, self.tracker.sites.expansion = None, ordered_expansion(self.tracker)
        self.tracker.settle()
        if self.orders_tree and self.tracker.order_states:
            self.orders_tree.tick(period=period)
            self.tracker.settle()
        if (now := self._orders_now()) != (self.plan.policy.active, self.plan.policy.waiting):
            self._compile(self.plan.under(*now, self.field))
            self._due("army", 0)
            self._update_assessments()

    def shutdown(self) -> None:
        """At the end of the match: stop every tree, which calls `terminate` and `shutdown` on plugins' behaviours."""
        self._shut_down_compiled_trees()
        if self.orders_tree:
            self.orders_tree.shutdown()

    def _shut_down_compiled_trees(self) -> None:
        for tree in (*self._standing_trees, *(tree for _, tree in self._squad_trees.values())):
            tree.shutdown()

    def _compile(self, plan: Plan) -> None:
        self._shut_down_compiled_trees()
        self.plan, self.army.policy, self.base.policy = plan, plan.policy, plan.policy
        self.base.wants.withdraw(plan.policy.active)
        self.base_tree = Tree(plan.base(), self.base, self.trace, BASE)
        self.army_tree = Tree(plan.army(), self.army, self.trace, ARMY)
        self._standing_trees, self._squad_trees = (self.base_tree, self.army_tree), {}
        self._ran = {"decision": self._ran.get("decision", NEVER)}

    @property
    def status(self) -> StatusReport:
        """The report for the operational layer."""
        needs = (*self.army.force_plan.needs, *self.base.production.needs)
        return StatusReport(
            self.army.objectives.offensive_tracker.status, needs, self.tracker.reports, self._explanation
        )

    def _explanation(self) -> Explanation:
        return describe_status(self.army, self.army_tree, self.base.production)

    def step(self) -> list[SentCommand]:
        army, attention = self.army, self.army.config.attention
        self.trace.tick, self.trace.tactical_seconds, self.fights = self.field.tick, 0.0, {}
        self.base.production.queues.note_refusals()
        army.roster.remove_lost()
        for squad in [squad for squad in self._squad_trees if not squad.members]:
            self._squad_trees.pop(squad)[1].shutdown()
        if not self._due("decision", attention.ticks_between_decisions):
            return []
        if self._due("army", attention.quiet_ticks):
            self._update_assessments()
            self._run_orders(attention.quiet_ticks)
            self.army_tree.tick(period=attention.quiet_ticks)
        if self.field.tick - self.orders.delayed > 2 * ORDER_TICKS and self._due("base", attention.base_ticks):
            self.base_tree.tick()
        engaged = self._engaged()
        for squad in list(army.roster.squads):
            due = squad in engaged or self.field.tick - squad.ticked >= attention.quiet_ticks
            if (due or squad not in self._squad_trees) and len(squad.units):
                squad.run(self._tree_of(squad), attention.quiet_ticks)
                if squad.fight:
                    self.fights[squad.number] = squad.fight
        return self.orders.flush(attention)

    def _due(self, what: str, ticks: int) -> bool:
        if due := self.field.tick - self._ran.get(what, NEVER) >= ticks:
            self._ran[what] = self.field.tick
        return due

    def _update_assessments(self) -> None:
        army, roster, offensive_tracker = self.army, self.army.roster, self.army.objectives.offensive_tracker
        assaults, status = roster.of("assault"), offensive_tracker.status if offensive_tracker.under_way else None
        deployment = Deployment(
            sum(len(squad.units) for squad in roster.of("reserve")),
            tuple((squad.centre, squad.fight is not None) for squad in assaults),
            army.objectives.goal if status else None,
            status.deadline if status else None,
        )
        army.assessment.update(army.policy, deployment)
        if self._due("objectives", _OBJECTIVE_TICKS):
            army.objectives.update(army.policy, max(assaults, key=lambda squad: squad.value, default=None))

    def _engaged(self) -> set[Squad]:
        """The squads near an armed enemy. Their trees run at every state, or less often if many units are fighting."""
        field, owner = self.field, self.army.roster.owner
        live = field.in_sight.having(field.catalogue.armed)
        if not len(live):
            return set()
        radius = self.army.tactics.contact.radius
        near = clearance_up_to(radius, field.units.pos, live.pos) < radius
        squads = {owner[unit] for unit in field.units.id[np.flatnonzero(near)].tolist() if unit in owner}
        skipped = sum(len(squad.members) for squad in squads) // self.army.tactics.contact.crowd
        return {squad for squad in squads if field.tick - squad.ticked > skipped * _STATE_TICKS}

    def _tree_of(self, squad: Squad) -> Tree:
        mission, tree = self._squad_trees.get(squad, ("", None))
        if tree is None or mission != squad.mission:
            if tree:
                tree.shutdown()
            tree = Tree(self.plan.squad(squad.mission), squad, self.trace, squad.number)
            self._squad_trees[squad] = (squad.mission, tree)
        return tree
