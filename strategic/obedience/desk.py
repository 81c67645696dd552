"""How each order stands, and what its branch is handed."""

from dataclasses import dataclass

from operational.clashes import in_force
from operational.dispatches import OrderReport, OrderStatus
from operational.names import map_types_of
from operational.orders import BuildOrder, StandingOrder, rank
from strategic.base.production import Production
from strategic.cause import NEVER
from strategic.notes import Notebook
from strategic.orders import Orders
from strategic.places import Gazetteer
from strategic.squad import Post, Squad
from strategic.tree import RUNNING, SUCCESS, Progress
from strategic.wants import Wants

OVER = ("done", "failed", "impossible", "withdrawn")


class Docket(Notebook):
    """One order's state, and the context of its branch. An amended order gets a new one."""

    def __init__(self, desk: "Desk", order: StandingOrder, before: "Docket | None" = None) -> None:
        self.desk, self.post, self.field = desk, desk.post, desk.post.field
        self.written = order
        """As the doctrine has it."""
        self.kept = order
        """Less what other orders have taken from it for good."""
        self.order = order
        """What applies now."""
        self.suspended = False
        """Whether nothing of it applies for now."""
        self.fresh = True
        """Whether its work has yet to run since it began, resumed or was cut."""
        self.name = f"order {order.id}"
        self.status: OrderStatus = "waiting"
        self.reason = ""
        self.checked = False
        self.given = self.field.tick
        self.began = NEVER
        """When its time came. It may still wait for units after that."""
        self.first_began = NEVER
        """The same, counting the time before it was amended."""
        self.squads: list[Squad] = []
        """Those that carry it out. They are disbanded when it stops."""
        self.places: dict[str, complex] = {}
        """Where each place that it names was last found, for whoever is watching."""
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
        return self.begun and self.status not in OVER

    @property
    def active(self) -> bool:
        return self.live and not self.suspended

    @property
    def atlas(self) -> Gazetteer:
        return self.post.situation.atlas

    def find(self, place: str) -> complex:
        self.places[place] = self.atlas.find(place)
        return self.places[place]

    def report(self, status: OrderStatus, reason: str = "") -> Progress:
        self.status, self.reason = status, reason
        return SUCCESS if status in OVER else RUNNING


@dataclass(eq=False)
class Desk:
    """The context of the orders' tree."""

    post: Post
    wants: Wants
    production: Production
    orders: Orders

    def __post_init__(self) -> None:
        self.dockets: dict[int, Docket] = {}
        """By id, for the doctrine in force and in its order."""
        self._settled: dict[int, Docket] = {}
        """Those of the last step. Several doctrines may come between two steps, as in a pause."""
        self._compared: list[Docket] = []
        self._map_types = map_types_of(self.post.field.catalogue.types)
        self._outcomes: dict[int, OrderStatus] = {}

    def take(self, orders: tuple[StandingOrder, ...]) -> None:
        """Those of a new doctrine."""
        self.dockets = {order.id: self._docket_for(order) for order in orders}

    def _docket_for(self, order: StandingOrder) -> Docket:
        before = self._settled.get(order.id)
        return before if before and before.written == order else Docket(self, order, before)

    def settle(self) -> None:
        """Apply the clash rules to the orders that have begun, and disband the squads of those that have stopped."""
        dropped = [docket for id, docket in self._settled.items() if self.dockets.get(id) is not docket]
        self._settled = self.dockets
        for docket in dropped:
            docket.status = self._outcomes[docket.order.id] = docket.status if docket.status in OVER else "withdrawn"
        while (live := [docket for docket in self.dockets.values() if docket.live]) != self._compared:
            self._compared = live
            left = in_force(
                [one.kept for one in live], {one.order.id: one.first_began for one in live}, self._map_types
            )
            for docket in live:
                self._cut(docket, *left[docket.order.id])
        for docket in (docket for docket in (*dropped, *self.dockets.values()) if docket.squads and not docket.active):
            self.post.roster.release([unit for squad in docket.squads for unit in squad.members])
            docket.squads = []

    @staticmethod
    def _cut(docket: Docket, for_good: StandingOrder | None, for_now: StandingOrder | None, cut_by: int) -> None:
        if for_good is None:
            docket.report("withdrawn", f"order {cut_by} took its place")
            return
        docket.fresh |= for_now != docket.order
        docket.kept, docket.order, docket.suspended = for_good, for_now or for_good, for_now is None
        if docket.suspended:
            docket.report("waiting", f"order {cut_by} holds for now")

    def status_of(self, number: int) -> OrderStatus:
        """One that was never given counts as withdrawn."""
        return self.dockets[number].status if number in self.dockets else self._outcomes.get(number, "withdrawn")

    @property
    def standing(self) -> list[Docket]:
        """Those that apply now, by rank and then by when they began."""
        active = [docket for docket in self.dockets.values() if docket.active]
        return sorted(active, key=lambda docket: (rank(docket.order), docket.first_began))

    @property
    def pending(self) -> list[Docket]:
        return [docket for docket in self.dockets.values() if not docket.begun and docket.status not in OVER]

    @property
    def reports(self) -> tuple[OrderReport, ...]:
        looked_at = {number: one for number, one in self.dockets.items() if one.checked or one.reason}
        return tuple(OrderReport(number, one.status, one.reason) for number, one in looked_at.items())
