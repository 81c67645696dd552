"""Tracks the status of every order, and stops a staff from changing orders that it has no right to change."""

from collections.abc import Iterator
from typing import Any

from operational.doctrine.clashes import resolve
from operational.doctrine.model import Doctrine
from operational.doctrine.names import NO_MAP_TYPES, MapTypes
from operational.doctrine.orders import (
    MOST_ORDERS,
    Giver,
    StandingOrder,
    TaskOrder,
    awaited_by,
    prerequisites,
    rank,
    repointed,
)
from operational.doctrine.wording import describe
from operational.records import OrderRecord
from operational.reports import OrderReport

_SPARE_ORDERS = 8
"""How many places are kept free for new orders in the doctrine that a staff is shown."""
_ENDED = ("done", "failed", "impossible", "withdrawn")
WHOSE = {"user": "Order", "ally": "An ally's order", "staff": "The staff's order"}
_STATES = {
    "waiting": "is waiting",
    "under_way": "is under way",
    "done": "is done",
    "failed": "has failed",
    "impossible": "cannot be done",
    "withdrawn": "is withdrawn",
}


def state_of(record: OrderRecord) -> str:
    """Describe an order and its status in a sentence."""
    why = f": {record.reason.rstrip('.')}" if record.reason else ""
    return f"{WHOSE[record.by]} {record.id} ({record.meaning}) {_STATES[record.status]}{why}."


def meaning_of(order: StandingOrder) -> str:
    return describe(order).rstrip(".")


def _content(order: StandingOrder) -> dict[str, Any]:
    return repointed(order, dict.fromkeys(awaited_by(order), 1)).model_dump(exclude={"id", "by", "text"})


def _same_kind(one: StandingOrder, other: StandingOrder) -> bool:
    return one.kind == other.kind and getattr(one, "do", "") == getattr(other, "do", "")


class OrderLog:
    def __init__(self, map_types: MapTypes = NO_MAP_TYPES) -> None:
        self._map_types = map_types
        self.records: dict[int, OrderRecord] = {}
        """Every order of the match, by id."""
        self.changes: list[OrderRecord] = []
        """A record for each order when it was given, and at each change of its status."""
        self._in_force: dict[int, StandingOrder] = {}
        self._reports: tuple[OrderReport, ...] = ()
        self._told: dict[int, set[str]] = {}

    @property
    def next_id(self) -> int:
        return max(self.records, default=0) + 1

    @property
    def standing(self) -> list[OrderRecord]:
        return [self.records[id] for id in self._in_force]

    def reports(self, doctrine: Doctrine) -> tuple[OrderReport, ...]:
        records = (self.records[order.id] for order in doctrine.orders)
        return tuple(OrderReport(one.id, one.status, one.reason) for one in records if one.status != "withdrawn")

    def has_ended(self, id: int) -> bool:
        return self.records[id].status in _ENDED

    def with_room(self, doctrine: Doctrine, *, for_user: bool) -> Doctrine:
        """Return the doctrine to show a staff, with room for new orders.

        Replaced orders are left out, and finished ones are dropped as needed, oldest first. The staff's own orders also
        make way for the user's.
        """
        orders = [order for order in doctrine.orders if self.records[order.id].status != "withdrawn"]
        awaited = {id for order in orders if not self.has_ended(order.id) for id in awaited_by(order)}
        spare = [order.id for order in orders if self.has_ended(order.id)]
        if for_user:
            spare += [order.id for order in orders if order.by == "staff" and order.id not in spare]
        dropped = [id for id in spare if id not in awaited][: max(0, len(orders) + _SPARE_ORDERS - MOST_ORDERS)]
        orders = [order for order in orders if order.id not in dropped]
        return doctrine if len(orders) == len(doctrine.orders) else doctrine.amended(orders=orders)

    def guarded(self, shown: Doctrine, written: Doctrine, said: str, speaker: str = "") -> tuple[Doctrine, list[str]]:
        """Return the allowed part of the doctrine that a staff wrote, and notes on what was refused.

        The staff has the rank of whoever said the line that it answers: the user, or the ally named by `speaker`.
        """
        if not shown.orders and not written.orders:
            return written, []
        giver: Giver = "staff" if not said else "ally" if speaker else "user"
        orders, notes = self._enforce_ranks(shown, list(self._assign_ids(shown, written, said, giver)), giver)
        ended = [id for id in self.records if self.has_ended(id)]
        begun = [id for id, record in self.records.items() if record.status == "under_way"]
        standing, clashes = resolve(shown.orders, orders, ended, begun, self._map_types)
        kept = list(standing)
        for order in sorted(standing, key=rank, reverse=True)[MOST_ORDERS:]:
            kept.remove(order)
        if len(kept) < len(standing):
            notes.append(f"A doctrine holds {MOST_ORDERS} orders, so {len(standing) - len(kept)} are dropped.")
        return written.amended(orders=sorted(kept, key=rank)), [*notes, *clashes]

    def _enforce_ranks(
        self, shown: Doctrine, orders: list[StandingOrder], giver: Giver
    ) -> tuple[list[StandingOrder], list[str]]:
        """Restore any changed orders of a higher rank than the giver's, and drop an ally's orders to sell."""
        above = [one for one in shown.orders if one.by not in ("staff", giver) and giver != "user"]
        notes = []
        if touched := ", ".join(str(one.id) for one in above if one not in orders and not self.has_ended(one.id)):
            who = (
                "An ally cannot change or withdraw my owner's"
                if giver == "ally"
                else "Only you can change or withdraw your"
            )
            notes.append(f"{who} orders, so these stand: {touched}.")
        own = [order for order in orders if order.id not in {one.id for one in above}]
        if sales := [one for one in own if isinstance(one, TaskOrder) and (one.do, one.by) == ("sell", "ally")]:
            notes.append("An ally cannot order anything sold.")
        refused = {sale.id for sale in sales}
        for order in own:
            refused |= {order.id} if prerequisites(order) & refused else set()
        return [*above, *(order for order in own if order.id not in refused)], notes

    def _assign_ids(self, shown: Doctrine, written: Doctrine, said: str, giver: Giver) -> Iterator[StandingOrder]:
        """Set each order's giver and permanent id, so that a staff that renumbers its orders does not restart them."""
        unclaimed = {order.id: order for order in shown.orders}
        ids = {order.id: unclaimed.pop(order.id).id for order in written.orders if order in shown.orders}
        fresh = max([self.next_id, *(order.id + 1 for order in written.orders)])
        for order in (order for order in written.orders if order.id not in ids):
            twins = [one for one in unclaimed.values() if one.by == "staff" and _content(one) == _content(order)]
            old = unclaimed.get(order.id)
            if twins and not said:
                ids[order.id] = unclaimed.pop(twins[0].id).id
            elif old and _same_kind(old, order) and (said or old.by == "staff" or old.text == order.text):
                ids[order.id] = unclaimed.pop(order.id).id
            elif order.id >= self.next_id:
                ids[order.id] = order.id
            else:
                ids[order.id], fresh = fresh, fresh + 1
        givers = {order.id: order.by for order in shown.orders}
        for order in written.orders:
            if order in shown.orders:
                yield order
                continue
            claimed = givers.get(ids[order.id], "staff") if order.by == "staff" else order.by
            by = giver if claimed == "user" or giver == "staff" else claimed
            text = order.text or (said[:300] if by != "staff" else "")
            yield repointed(order, ids).model_copy(update={"id": ids[order.id], "by": by, "text": text})

    def enter(self, doctrine: Doctrine, tick: int, given: int) -> None:
        """Record that this doctrine takes effect now, in answer to a line said at the tick `given`."""
        old, self._in_force, self._reports = self._in_force, {order.id: order for order in doctrine.orders}, ()
        for id in old:
            if id not in self._in_force and not self.has_ended(id):
                self._change(self.records[id].model_copy(update={"status": "withdrawn", "reason": "", "since": tick}))
        for id, order in self._in_force.items():
            if order != old.get(id):
                meaning, self._told[id] = meaning_of(order), set()
                text = order.text or meaning
                self._change(OrderRecord(id=id, tick=given, text=text, meaning=meaning, by=order.by, since=tick))

    def follow(self, reports: tuple[OrderReport, ...], tick: int) -> list[str]:
        """Update the orders' statuses, and return what to tell the user.

        Each status of an order is reported only once.
        """
        if reports == self._reports:
            return []
        self._reports, news = reports, []
        for report in (report for report in reports if report.id in self._in_force):
            record = self.records[report.id]
            if report.status != record.status:
                self._change(
                    record.model_copy(update={"status": report.status, "reason": report.reason, "since": tick})
                )
            elif report.reason != record.reason:
                self.records[report.id] = record.model_copy(update={"reason": report.reason})
            if report.status not in self._told[report.id] and (report.status != "waiting" or report.reason):
                self._told[report.id].add(report.status)
                news.append(state_of(self.records[report.id]))
        return news

    def _change(self, record: OrderRecord) -> None:
        self.records[record.id] = record
        self.changes.append(record)
