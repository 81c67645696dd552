"""The one authority over production. It checks each want against the doctrine and the treasury, and answers it."""

from collections import Counter
from collections.abc import Iterable

import numpy as np

from battlefield.field import Battlefield
from battlefield.roles import ARMS
from groundwork.wording import with_article
from operational.doctrine.model import ARMY_ARMS
from operational.doctrine.orders import LimitOrder, StandingOrder
from operational.reports import Need
from strategic.army.command_buffer import CommandBuffer
from strategic.assessment.assessment import Assessment
from strategic.base.income import IncomeFund
from strategic.base.limits import ProductionLimits, troops
from strategic.base.placement import Placer
from strategic.base.queues import FACTORIES, Queues
from strategic.base.treasury import ACCOUNTS, Purchase, Treasury, shares
from strategic.base.usefulness import why_useless
from strategic.base.wants import BEFORE_ALL, Verdict, Want, Wants
from strategic.force_plan import ForcePlan
from strategic.policy import Policy
from strategic.trees.nodes import Progress, done_if

_CREDITS_PER_COMMAND = 600  # Credits of soldiers who are queued at once, while orders are rationed.
_IDLE_CASH_FACTOR = 2  # Times `construction.idle_cash`.
_MAIN_ARM_SHARE = 0.7  # An arm with this share of the greatest weight, in the doctrine or the plan, is a main arm.
_BLOCKED_TICKS = 300  # An arm counts as blocked for this long after the limits last left it nothing to build.
_UNLOCK_TICKS = 90  # Long enough for a new building to unlock what it offers.


class _Refusal(Exception):
    """Why a want is not started now: a state, and the reason."""


class Production:
    def __init__(
        self,
        field: Battlefield,
        assessment: Assessment,
        force_plan: ForcePlan,
        wants: Wants,
        placer: Placer,
        orders: CommandBuffer,
    ) -> None:
        self._field, self._assessment, self._wants, self._placer = field, assessment, wants, placer
        self._force_plan, self._troops = force_plan, troops(field)
        self.queues = Queues(field, placer, orders)
        self.treasury = Treasury(field)
        self.limits = ProductionLimits(field, self.queues.coming)
        self.income = IncomeFund(field, assessment, self.queues)
        self.verdicts: list[Verdict] = []
        """The answers to the last round's wants, and to the base's earlier ones whose queue has been busy since."""
        self.delivered: Counter[str] = Counter()
        """By type, how many were built or captured in this match."""
        self.needs: list[Need] = []
        self.arms: dict[str, float] = {}
        """The weights of the arms in use. One that the limits block gives its share to the others."""
        self._blocked: dict[str, int] = {}
        self._awaited: dict[int, int] = {}
        self._first_in_line: dict[str, str] = {}
        """By queue, what has the first claim on it in this round."""
        self._queue_of: dict[Want, str] = {}

    def kind_for(self, what: str | int) -> int | None:
        """What our faction builds for a role, a type or a kind."""
        catalogue, tech = self._field.catalogue, self._field.tech
        if isinstance(what, int):
            return what
        name = catalogue.known(what)
        if name == "power":
            return self._plant()
        if (kind := tech.nearest(name)) is not None:
            return kind
        return next((kind for kind in tech.possible if catalogue.of(name)[kind]), None)

    def _plant(self) -> int | None:
        """The largest power plant on offer. While power is low and building is slow, the smallest that restores it."""
        field = self._field
        offered = [*filter(self.queues.offered, field.tech.kinds("power"))]
        enough = (kind for kind in offered if 0 < -field.spare_power <= field.catalogue.types[kind].power)
        return next(enough, offered[-1] if offered else field.tech.nearest("power"))

    def against(self, kind: int, policy: Policy, order: StandingOrder | None = None) -> tuple[str, str] | None:
        """If the doctrine stops this kind, the want's state and the reason.

        Harvesters, MCVs and landing craft have no arm.
        """
        arm = ARMS[self._field.catalogue.arm[kind]]
        if policy.limits and (stopped := self.limits.against(kind, policy, order)):
            return stopped
        if not order and arm in ARMY_ARMS and self._troops[kind] and policy.forbids(arm):
            return "refused", f"the doctrine's {arm}_weight is 0"
        return None

    def may_start(self, kind: int, policy: Policy) -> bool:
        """Whether the game offers it and the doctrine allows it, for whoever chooses among kinds."""
        return self.queues.offered(kind) and not self.against(kind, policy)

    def built(self, kind: int) -> int:
        """How many the game has delivered in this match."""
        return self.delivered[self._field.catalogue.types[kind].name]

    def note_delivered(self, types: Iterable[str]) -> None:
        self.delivered.update(types)

    def cancel_what_breaks(self, order: LimitOrder, since: int) -> None:
        for kind in self.queues.queued_before(since):
            if self.limits.broken_by(kind, order):
                self.queues.cancel(kind)

    def settle(self, policy: Policy) -> Progress:
        """Answer every standing want. Each free queue goes to the most urgent that may have it."""
        assessment, catalogue, wants = self._assessment, self._field.catalogue, self._wants.standing()
        self._wants.lapse()
        self.limits.renew(policy, self.queues.offered)
        self.arms = self._arms_to_fund((want for want, _ in wants), policy)
        self.treasury.weigh(self.arms)
        self._first_in_line, self.needs = {}, []
        self._queue_of = {
            want: queue for want, queue in self._queue_of.items() if not want.count and not self.queues.free(queue)
        }
        verdicts = {verdict.want: verdict for verdict in self.verdicts if verdict.want in self._queue_of}
        picks: dict[Purchase, Verdict] = {}
        for want, cause in wants:
            kind = self.kind_for(want.what)
            title = str(want.what) if kind is None else catalogue.title(kind)
            if isinstance(want.what, str) and self._field.tech.substitute(want.what):
                title += f" in place of {want.what.replace('_', ' ')}"
            try:
                purchase, reason = self._judge(want, kind, policy)
                picks[purchase] = verdicts[want] = Verdict(want, title, "waiting", reason, cause)
            except _Refusal as no:
                verdicts[want] = Verdict(want, title, no.args[0], no.args[1], cause)
            held_back = kind is not None and self.income.holds_back(kind)
            for queue in want.batch.reserves if want.batch and not held_back else ():
                self._first_in_line.setdefault(queue, "build order")
        if picks:
            share = shares(policy, self.arms, assessment.alarm)
            granted = self.treasury.settle([*picks], share, policy.config.treasury.horizon_ticks)
            for purchase, verdict in picks.items():
                unpaid = verdict._replace(reason=f"the {purchase.account} account has had its share of the money")
                verdicts[verdict.want] = self._start(purchase, verdict) if purchase in granted else unpaid
        self.verdicts = list(verdicts.values())
        return done_if(wants)

    def note_blocked(self, arm: str) -> None:
        """The limits leave this arm's mix nothing to build now."""
        self._blocked[arm] = self._field.tick

    def _arms_to_fund(self, wants: Iterable[Want], policy: Policy) -> dict[str, float]:
        """The arms in use, without any that the limits have blocked lately, unless an order asks for its units."""
        field, in_use = self._field, self._force_plan.arms
        ordered = {
            ARMS[field.catalogue.arm[want.what]]
            for want in wants
            if want.order and isinstance(want.what, int) and not self.against(want.what, policy, want.order)
        }
        blocked = {arm for arm, tick in self._blocked.items() if field.tick - tick < _BLOCKED_TICKS} - ordered
        return {arm: weight for arm, weight in in_use.items() if arm not in blocked} or in_use

    def _start(self, purchase: Purchase, verdict: Verdict) -> Verdict:
        kind, verdict = purchase.kind, verdict._replace(state="started")
        batch = None if verdict.reason else verdict.want.batch
        if batch:
            batch.baseline.setdefault(kind, self.built(kind) + self.queues.queued(kind))
            batch.started, batch.last_queued = batch.started + 1, self._field.tick
        self.queues.start(kind, verdict.cause._replace(detail=verdict), batch.near if batch else None, purchase.copies)
        self.limits.bought[kind] += purchase.copies * self._field.catalogue.cost[kind]
        return verdict

    def _judge(self, want: Want, kind: int | None, policy: Policy) -> tuple[Purchase, str]:
        """What to buy for a want and, if that is a prerequisite, the reason. Raises `_Refusal` if nothing is bought."""
        if kind is None:
            raise _Refusal("refused", "our faction has no such thing")
        catalogue = self._field.catalogue
        arm = ARMS[catalogue.arm[kind]]
        if want.count and self.queues.coming(kind) >= want.count:
            have = self._field.counts[kind]
            queued = f"we have {have}, with {self.queues.queued(kind)} in the queue" if have < want.count else ""
            raise _Refusal("met", queued)
        if want.batch and want.batch.started >= want.batch.size:
            raise _Refusal("met", "")
        if stopped := self.against(kind, policy, want.order):
            if want.unlocks and want.count and not want.order and arm in ARMY_ARMS and policy.forbids(arm):
                self.needs.append(Need(arm, f"{want.asker or 'a squad'} needs {with_article(catalogue.title(kind))}"))
            raise _Refusal(*stopped)
        geography, arms = self._assessment.geography, self._force_plan.arms
        if not want.order and (useless := why_useless(kind, self._field, geography, arms, policy.config.economy)):
            raise _Refusal("refused", useless)
        factory = catalogue.role[kind] == FACTORIES.get(want.account)
        if factory and not want.order and want.account in arms.keys() - self.arms.keys():
            raise _Refusal("waiting", f"the limits leave the {want.account} arm nothing to build")
        counted = want.order and (want.count or want.batch)  # An order for a fixed number may exceed the cap.
        if catalogue.fighter[kind] and want.count != 0 and not counted:
            self._check_army(arm, policy, bool(want.order))
        step = None if self.queues.offered(kind) else self._missing_for(kind)
        if step is not None and not want.unlocks:
            raise _Refusal("waiting", f"it needs {with_article(catalogue.title(step))}")
        if step is None and want.count == 0:
            raise _Refusal("met", "")
        item = self._first_step(want, kind if step is None else step, policy, step is None)
        on_its_arm = item == kind and catalogue.fighter[kind] and arm in arms
        in_bulk = on_its_arm and policy.config.attention.rationed and not want.order and not policy.limits
        count = max(1, int(_CREDITS_PER_COMMAND // catalogue.cost[item])) if in_bulk and not self.income.plan else 1
        purchase = Purchase(item, arm if on_its_arm else want.account, want.pressing, count, self._ahead_of(want))
        return purchase, "" if item == kind else f"{with_article(catalogue.title(item))} comes first"

    def _ahead_of(self, want: Want) -> tuple[str, ...]:
        """The accounts that wait for this want. A build order is paid first, unless the base is outmatched.

        The economy waits only for a step that goes before everything else.
        """
        if want.batch is None or self._assessment.alarm:
            return ()
        return tuple(account for account in ACCOUNTS if account != "economy" or want.urgency >= BEFORE_ALL)

    def may_overspend(self, arm: str, policy: Policy) -> bool:
        """Whether an arm may exceed its share.

        A main arm may if money is idle or our army is behind. Another may only if money is idle and the odds are very
        poor.
        """
        config, assessment = policy.config.construction, self._assessment
        idle = self._field.money > _IDLE_CASH_FACTOR * config.idle_cash
        intended = {one: policy.doctrine.share(one) for one in self.arms}
        if any(arms.get(arm, 0) >= _MAIN_ARM_SHARE * max(arms.values(), default=0) for arms in (self.arms, intended)):
            return idle or assessment.threats.odds_at_home < policy.config.treasury.wary_odds
        return idle and assessment.threats.odds_at_home_soon < config.dire_odds

    def _check_army(self, arm: str, policy: Policy, ordered: bool) -> None:
        """Raises `_Refusal` if the army is at its cap, or if this arm has spent too far beyond its share."""
        field, assessment, config = self._field, self._assessment, policy.config.treasury
        cap = policy.config.attention.army_cap if ordered else self._force_plan.army_cap
        if field.army_value >= cap:
            raise _Refusal("waiting", f"the army is at its cap of {cap:,.0f} credits")
        allowed = config.lead * (config.alarm_lead if assessment.alarm else 1) + max(0, field.money - config.hoard)
        if not ordered and (lead := self.treasury.lead(arm)) >= allowed and not self.may_overspend(arm, policy):
            raise _Refusal("waiting", f"the {arm} arm is {lead:,.0f} credits ahead of its share")

    def _missing_for(self, kind: int) -> int | None:
        return self._field.tech.next_step(kind, np.flatnonzero(self._field.counts).tolist())

    def _first_step(self, want: Want, kind: int, policy: Policy, itself: bool) -> int:
        """The item itself, or a power plant if power would run out or the base must grow toward the water."""
        field, queues, actor = self._field, self.queues, self._field.catalogue.types[kind]
        title = field.catalogue.title(kind)
        self._queue_of[want] = actor.queue
        if not itself and (stopped := self.against(kind, policy)):
            raise _Refusal(stopped[0], f"it needs {with_article(title)}, and {stopped[1]}")
        if actor.queue not in field.queues or queues.barred(kind):
            raise _Refusal(
                "waiting", f"there is no {'room' if queues.barred(kind) else 'factory'} for {with_article(title)}"
            )
        if actor.queue in self._first_in_line:
            raise _Refusal("waiting", f"{with_article(self._first_in_line[actor.queue])} is before it in the queue")
        if not queues.free(actor.queue):
            raise _Refusal("waiting", f"the {actor.queue.lower()} queue is busy")
        if not queues.offered(kind):
            if actor.domain == "fixed" and field.tick - self._awaited.setdefault(kind, field.tick) < _UNLOCK_TICKS:
                self._first_in_line[actor.queue] = title
            raise _Refusal("waiting", f"the game does not offer {with_article(title)} now")
        self._awaited.pop(kind, None)
        if self.income.holds_back(kind):
            raise _Refusal(
                "waiting", f"the money is kept for {with_article(field.catalogue.title(self.income.plan[-1]))}"
            )
        spare = field.spare_power + actor.power - queues.power_promised
        needs_power = actor.power < 0 and spare < policy.config.construction.spare_power
        if not needs_power and actor.on_water and not self._placer.spot(kind):
            queues.bar(kind)
            if not (needs_power := self._placer.berth_to_reach() is not None):
                raise _Refusal("waiting", f"there is no room for {with_article(title)}")
        if needs_power and (plant := self.kind_for("power")) is not None and not self.against(plant, policy):
            cannot_afford_both = kind in self.income.plan and self.income.holds_back(plant)
            if not cannot_afford_both:
                return self._first_step(want, plant, policy, itself=False)
        self._first_in_line[actor.queue] = title
        self.income.claim(kind)
        return kind
