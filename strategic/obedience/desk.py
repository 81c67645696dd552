"""How each order stands, and what its branch is handed."""

from dataclasses import dataclass

from operational.dispatches import OrderReport, OrderStatus
from operational.orders import StandingOrder
from strategic.base.production import Production
from strategic.cause import NEVER
from strategic.notes import Notebook
from strategic.orders import Orders
from strategic.places import Gazetteer
from strategic.squad import Post
from strategic.tree import RUNNING, SUCCESS, Progress
from strategic.wants import Wants

OVER = ("done", "failed", "impossible")


class Docket(Notebook):
    """One order's state, and the context of its branch. It lasts for as long as the order is not changed."""

    def __init__(self, desk: "Desk", order: StandingOrder) -> None:
        self.desk, self.order = desk, order
        self.post, self.field = desk.post, desk.post.field
        self.name = f"order {order.id}"
        self.status: OrderStatus = "waiting"
        self.reason = ""
        self.checked = False
        self.given = self.field.tick
        self.began = NEVER
        """When its time came. It may still wait for units after that."""
        self.places: dict[str, complex] = {}
        """Where each place that it names was last found, for whoever is watching."""

    @property
    def begun(self) -> bool:
        return self.began != NEVER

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
        self._outcomes: dict[int, OrderStatus] = {}

    def take(self, orders: tuple[StandingOrder, ...]) -> None:
        """Those of a new doctrine."""
        old = self.dockets
        self._outcomes |= {number: docket.status for number, docket in old.items()}
        self.dockets = {
            one.id: old[one.id] if one.id in old and old[one.id].order == one else Docket(self, one) for one in orders
        }

    def status_of(self, number: int) -> OrderStatus:
        """One that was withdrawn, or never given, holds nothing up."""
        if number in self.dockets:
            return self.dockets[number].status
        return self._outcomes[number] if self._outcomes.get(number) in OVER else "done"

    @property
    def standing(self) -> list[Docket]:
        """Those that have begun and not ended. Of two that clash, the one further on holds."""
        live = [docket for docket in self.dockets.values() if docket.begun and docket.status not in OVER]
        return sorted(live, key=lambda docket: (docket.order.by == "user", docket.began))

    @property
    def pending(self) -> list[Docket]:
        return [docket for docket in self.dockets.values() if not docket.begun and docket.status not in OVER]

    @property
    def reports(self) -> tuple[OrderReport, ...]:
        looked_at = {number: one for number, one in self.dockets.items() if one.checked or one.reason}
        return tuple(OrderReport(number, one.status, one.reason) for number, one in looked_at.items())
