"""The one authority over production. It checks each want against the doctrine and the treasury, and answers it."""

import numpy as np

from battlefield.field import Battlefield
from battlefield.roles import ARMS
from operational.dispatches import Need
from operational.doctrine import ARMY_ARMS
from strategic.base.placement import Placer
from strategic.base.queues import Queues
from strategic.base.treasury import Purchase, Treasury, shares
from strategic.brief import Brief
from strategic.orders import Orders
from strategic.outlook import Outlook
from strategic.tree import Progress, done_if
from strategic.wants import Verdict, Want, Wants

_UNLOCK_TICKS = 90  # Long enough for a new building to unlock what it offers.
_OF_NO_ARM = ("harvester", "mcv", "landing_craft")
"""They serve the economy or carry other arms, so no arm's weight forbids them."""


class _No(Exception):
    """Why a want is not started now: a state, and the reason."""


class Production:
    def __init__(self, field: Battlefield, situation: Outlook, wants: Wants, placer: Placer, orders: Orders) -> None:
        self._field, self._situation, self._wants, self._placer = field, situation, wants, placer
        self.queues = Queues(field, placer, orders)
        self.treasury = Treasury(field, situation.tally.spent)
        self.verdicts: list[Verdict] = []
        """On the wants of the last round, and on the base's earlier ones whose queue has been busy since."""
        self.needs: list[Need] = []
        self._awaited: dict[int, int] = {}
        self._first_in_line: dict[str, str] = {}
        """By queue, what has the first claim on it in this round."""
        self._queue_of: dict[Want, str] = {}

    def note_refusals(self) -> None:
        self.queues.note_refusals()

    def kind_for(self, what: str | int) -> int | None:
        """What our faction builds for a role, a type or a kind."""
        catalogue, tech = self._field.catalogue, self._field.tech
        if isinstance(what, int):
            return what
        name = catalogue.known(what)
        if name == "power":
            return next(filter(self.queues.offered, reversed(tech.kinds(name))), tech.nearest(name))
        if (kind := tech.nearest(name)) is not None:
            return kind
        return next((kind for kind in tech.possible if catalogue.of(name)[kind]), None)

    def forbidden(self, kind: int, brief: Brief) -> str:
        """The doctrine's reason against ever building this, if it has one."""
        catalogue = self._field.catalogue
        arm = ARMS[catalogue.arm[kind]]
        if arm in ARMY_ARMS and brief.forbids(arm) and not catalogue.of(*_OF_NO_ARM)[kind]:
            return f"the doctrine's {arm}_weight is 0"
        return ""

    def may_start(self, kind: int, brief: Brief) -> bool:
        """Whether the game offers it and the doctrine allows it, for whoever chooses among kinds."""
        return self.queues.offered(kind) and not self.forbidden(kind, brief)

    def settle(self, brief: Brief) -> Progress:
        """Answer every standing want. Each free queue goes to the most urgent that may have it."""
        situation, catalogue = self._situation, self._field.catalogue
        self.treasury.weigh(situation.arms)
        wants, picks, before = self._wants.standing(), {}, self._queue_of
        self._wants.lapse()
        self._first_in_line, self.needs = {}, []
        self._queue_of = {
            want: queue for want, queue in before.items() if not want.count and not self.queues.free(queue)
        }
        verdicts = {verdict.want: verdict for verdict in self.verdicts if verdict.want in self._queue_of}
        for want, cause in wants:
            kind = self.kind_for(want.what)
            title = str(want.what) if kind is None else catalogue.title(kind)
            try:
                purchase, reason = self._judge(want, kind, brief)
                picks[purchase] = verdicts[want] = Verdict(want, title, "waiting", reason, cause)
            except _No as no:
                verdicts[want] = Verdict(want, title, no.args[0], no.args[1], cause)
        horizon = brief.config.treasury.horizon_ticks
        granted = (
            self.treasury.settle([*picks], shares(brief, situation.arms, situation.alarm), horizon) if picks else []
        )
        for purchase, verdict in picks.items():
            if purchase in granted:
                verdict = verdict._replace(state="started")
                self.queues.start(purchase.kind, verdict.cause._replace(detail=verdict))
            else:
                verdict = verdict._replace(reason=f"the {purchase.account} account has had its share of the money")
            verdicts[verdict.want] = verdict
        self.verdicts = list(verdicts.values())
        return done_if(wants)

    def _judge(self, want: Want, kind: int | None, brief: Brief) -> tuple[Purchase, str]:
        """What to buy for a want, and if that is not the thing itself, what it is for."""
        if kind is None:
            raise _No("refused", "our faction has no such thing")
        catalogue = self._field.catalogue
        arm = ARMS[catalogue.arm[kind]]
        if reason := self.forbidden(kind, brief):
            if want.unlocks and want.count:
                self.needs.append(Need(arm, f"{want.asker or 'a squad'} needs a {catalogue.title(kind)}"))
            raise _No("refused", reason)
        if want.count and self.queues.coming(kind) >= want.count:
            raise _No("met", "")
        if catalogue.fighter[kind] and want.count != 0:
            self._check_army(arm, brief)
        step = None if self.queues.offered(kind) else self._missing_for(kind)
        if step is not None and not want.unlocks:
            raise _No("waiting", f"it needs a {catalogue.title(step)}")
        if step is None and want.count == 0:
            raise _No("met", "")
        item = self._first_step(want, kind if step is None else step, brief)
        on_its_arm = item == kind and catalogue.fighter[kind] and arm in self._situation.arms
        purchase = Purchase(item, arm if on_its_arm else want.account, want.pressing)
        return purchase, "" if item == kind else f"a {catalogue.title(item)} comes first"

    def _check_army(self, arm: str, brief: Brief) -> None:
        """One arm does not eat what is meant for another, unless the base is in danger or money lies idle."""
        field, situation, config = self._field, self._situation, brief.config.treasury
        if field.army_value >= situation.army_cap:
            raise _No("waiting", f"the army is at its cap of {situation.army_cap:,.0f} credits")
        allowed = config.lead * (config.alarm_lead if situation.alarm else 1) + max(0, field.money - config.hoard)
        if (lead := self.treasury.lead(arm)) >= allowed:
            raise _No("waiting", f"the {arm} arm is {lead:,.0f} credits ahead of its share")

    def _missing_for(self, kind: int) -> int | None:
        return self._field.tech.next_step(kind, np.flatnonzero(self._field.counts).tolist())

    def _first_step(self, want: Want, kind: int, brief: Brief) -> int:
        """The item itself, or a power plant if it would overdraw the power or must be brought nearer to water."""
        field, queues, actor = self._field, self.queues, self._field.catalogue.types[kind]
        title, player = field.catalogue.title(kind), field.state.player
        self._queue_of[want] = actor.queue
        if actor.queue not in field.queues or queues.barred(kind):
            raise _No("waiting", f"there is no {'room' if queues.barred(kind) else 'factory'} for a {title}")
        if actor.queue in self._first_in_line:
            raise _No("waiting", f"a {self._first_in_line[actor.queue]} is before it in the queue")
        if not queues.free(actor.queue):
            raise _No("waiting", f"the {actor.queue.lower()} queue is busy")
        if not queues.offered(kind):
            if actor.domain == "fixed" and field.tick - self._awaited.setdefault(kind, field.tick) < _UNLOCK_TICKS:
                self._first_in_line[actor.queue] = title
            raise _No("waiting", f"the game does not offer a {title} now")
        self._awaited.pop(kind, None)
        spare = player.power_provided - player.power_drained + actor.power
        needs_power = actor.power < 0 and spare < brief.config.construction.spare_power
        if not needs_power and actor.on_water and not self._placer.spot(kind):
            queues.bar(kind)
            if not (needs_power := self._placer.berth_to_reach() is not None):
                raise _No("waiting", f"there is no room for a {title}")
        if needs_power and (plant := self.kind_for("power")) is not None:
            return self._first_step(want, plant, brief)
        self._first_in_line[actor.queue] = title
        return kind
