"""Tracks each order's status, and provides the context of its branch."""

from dataclasses import dataclass

from operational.doctrine.clashes import in_force
from operational.doctrine.names import map_types_of
from operational.doctrine.orders import BuildOrder, StandingOrder, TaskOrder, rank
from operational.reports import OrderReport, OrderStatus
from strategic.army.command_buffer import CommandBuffer
from strategic.army.squad import Army, Squad
from strategic.assessment.places import OrderedSites, PlaceResolver
from strategic.base.production import Production
from strategic.base.wants import Wants
from strategic.orders.claims import OrderClaims, Precedence, bidding_precedence, holding_precedence
from strategic.trees.cause import NEVER
from strategic.trees.nodes import RUNNING, SUCCESS, Progress
from strategic.trees.state import HasNotes

FINAL_STATUSES = ("done", "failed", "impossible", "withdrawn")


class OrderState(HasNotes):
    """One order's state, and the context of its branch. An amended order gets a new one."""

    def __init__(self, tracker: "OrderTracker", order: StandingOrder, before: "OrderState | None" = None) -> None:
        self.tracker, self.army, self.field = tracker, tracker.army, tracker.army.field
        self.written = order
        """The order as it is written in the doctrine."""
        self.kept = order
        """The order without what other orders have taken from it for good."""
        self.order = order
        """The part of the order that applies now."""
        self.suspended = False
        """Whether another order has set all of it aside for now."""
        self.fresh = True
        """Whether it has begun, resumed or been cut by another order since its work last ran."""
        self.name = f"order {order.id}"
        self.status: OrderStatus = "waiting"
        self.reason = ""
        self.checked = False
        self.given = self.field.tick
        self.began = NEVER
        """The tick at which its conditions were met. It may still wait for units after that."""
        self.first_began = NEVER
        """The same, but from before it was amended, if it was."""
        self.squads: list[Squad] = []
        """The squads that carry it out. They are disbanded when it stops."""
        self.places: dict[str, complex] = {}
        """Where each place that it names was last found, for the visualiser."""
        if before and before.live and (before.written.when, before.written.after) == (order.when, order.after):
            self.first_began = before.first_began
        if before and isinstance(order, BuildOrder):
            self.share_notes(before)

    @property
    def begun(self) -> bool:
        return self.began != NEVER

    @property
    def live(self) -> bool:
        """Whether it has begun and not ended."""
        return self.begun and self.status not in FINAL_STATUSES

    @property
    def active(self) -> bool:
        return self.live and not self.suspended

    @property
    def resolver(self) -> PlaceResolver:
        return self.army.assessment.resolver

    def find(self, place: str) -> complex:
        self.places[place] = self.resolver.find(place)
        return self.places[place]

    @property
    def precedence(self) -> Precedence:
        """Of a task: how firmly it keeps its units."""
        assert isinstance(self.order, TaskOrder)
        return holding_precedence(self.order, self.first_began)

    @property
    def worth(self) -> int:
        """Of a task: what it bids for units now."""
        assert isinstance(self.order, TaskOrder)
        just_begun = self.fresh and self.first_began == self.field.tick
        precedence = bidding_precedence(self.order, self.first_began, just_begun=just_begun, fresh=self.fresh)
        return self.tracker.claims.worth(precedence)

    def add_squad(self, squad: Squad) -> None:
        """From now on the squad carries out this order, and has its hold."""
        self.squads.append(squad)
        squad.order, squad.ordered_hold = self.order.id, self.tracker.claims.worth(self.precedence)

    def report(self, status: OrderStatus, reason: str = "") -> Progress:
        self.status, self.reason = status, reason
        return SUCCESS if status in FINAL_STATUSES else RUNNING


@dataclass(eq=False)
class OrderTracker:
    """The context of the orders' tree."""

    army: Army
    wants: Wants
    production: Production
    orders: CommandBuffer
    sites: OrderedSites

    def __post_init__(self) -> None:
        self.order_states: dict[int, OrderState] = {}
        """By id, for the doctrine in force and in its order."""
        self._settled: dict[int, OrderState] = {}
        """The states of the last step. Several doctrines may come between two steps, as in a pause."""
        self._compared: list[OrderState] = []
        self.claims = OrderClaims()
        self._map_types = map_types_of(self.army.field.catalogue.types)
        self._outcomes: dict[int, OrderStatus] = {}

    def take(self, orders: tuple[StandingOrder, ...]) -> None:
        """Track the orders of a new doctrine. Those that are unchanged keep their state."""
        self.order_states = {order.id: self._state_for(order) for order in orders}

    def _state_for(self, order: StandingOrder) -> OrderState:
        before = self._settled.get(order.id)
        return before if before and before.written == order else OrderState(self, order, before)

    def settle(self) -> None:
        """Apply the clash rules to the orders that have begun, and disband the squads of those that have stopped."""
        dropped = [one for id, one in self._settled.items() if self.order_states.get(id) is not one]
        self._settled = self.order_states
        for order_state in dropped:
            if order_state.status not in FINAL_STATUSES:
                order_state.status = "withdrawn"
            self._outcomes[order_state.order.id] = order_state.status
        self._resolve_clashes()
        for order_state in (*dropped, *self.order_states.values()):
            if order_state.squads and not order_state.active:
                self.army.roster.release([unit for squad in order_state.squads for unit in squad.members])
                order_state.squads = []
        self._update_holds()

    def _resolve_clashes(self) -> None:
        """An order that is withdrawn may free another, so this repeats until nothing changes."""
        while (live := [one for one in self.order_states.values() if one.live]) != self._compared:
            self._compared, began = live, {one.order.id: one.first_began for one in live}
            left = in_force([one.kept for one in live], began, self._map_types)
            for order_state in live:
                self._cut(order_state, *left[order_state.order.id])

    def _update_holds(self) -> None:
        tasks = [one for one in self.order_states.values() if one.active and isinstance(one.order, TaskOrder)]
        self.claims = OrderClaims(task.precedence for task in tasks)
        for task in tasks:
            for squad in task.squads:
                squad.ordered_hold = self.claims.worth(task.precedence)

    @staticmethod
    def _cut(
        order_state: OrderState, for_good: StandingOrder | None, for_now: StandingOrder | None, cut_by: int
    ) -> None:
        if for_good is None:
            order_state.report("withdrawn", f"order {cut_by} took its place")
            return
        order_state.fresh |= for_now != order_state.order
        order_state.kept, order_state.order, order_state.suspended = for_good, for_now or for_good, for_now is None
        if order_state.suspended:
            order_state.report("waiting", f"order {cut_by} holds for now")

    def status_of(self, number: int) -> OrderStatus:
        """The status of an order, by its id. One that was never given counts as withdrawn."""
        return (
            self.order_states[number].status if number in self.order_states else self._outcomes.get(number, "withdrawn")
        )

    @property
    def standing(self) -> list[OrderState]:
        """The orders that apply now, by rank and then by when they began."""
        active = [order_state for order_state in self.order_states.values() if order_state.active]
        return sorted(active, key=lambda order_state: (rank(order_state.order), order_state.first_began))

    @property
    def pending(self) -> list[OrderState]:
        return [
            order_state
            for order_state in self.order_states.values()
            if not order_state.begun and order_state.status not in FINAL_STATUSES
        ]

    @property
    def reports(self) -> tuple[OrderReport, ...]:
        looked_at = {number: one for number, one in self.order_states.items() if one.checked or one.reason}
        return tuple(OrderReport(number, one.status, one.reason) for number, one in looked_at.items())
