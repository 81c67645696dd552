"""Keeps the user's orders standing whatever a staff writes, and follows each order from its giving to its end."""

from collections.abc import Iterator, Mapping
from typing import Any

from operational.dispatches import OrderReport
from operational.doctrine import Doctrine
from operational.orders import MOST_ORDERS, StandingOrder, When
from operational.records import OrderRecord
from operational.wording import describe

_ROOM = 8
"""For new orders, in the doctrine that a staff is shown."""
_ENDED = ("done", "failed")
_STATES = {
    "waiting": "is waiting",
    "under_way": "is under way",
    "done": "is done",
    "failed": "has failed",
    "impossible": "cannot be done",
    "withdrawn": "is withdrawn",
}


def state_of(record: OrderRecord) -> str:
    """An order and how it stands, as a sentence."""
    whose = "Order" if record.by == "user" else "The staff's order"
    why = f": {record.reason.rstrip('.')}" if record.reason else ""
    return f"{whose} {record.id} ({record.meaning}) {_STATES[record.status]}{why}."


def meaning_of(order: StandingOrder) -> str:
    return describe(order).rstrip(".")


def awaited_by(order: StandingOrder) -> set[int]:
    """The ids of the orders that this one asks about."""
    asked = {one.order for when in (order.when, order.until) if when for one in when.comparisons}
    return {order.after, *asked} - {0}


def repointed(order: StandingOrder, ids: Mapping[int, int]) -> StandingOrder:
    """Asking about the same orders, which have been given these new ids."""

    def moved(when: When | None) -> When | None:
        if when is None:
            return None
        comparisons = tuple(one.model_copy(update={"order": ids.get(one.order, one.order)}) for one in when.comparisons)
        return when.model_copy(update={"comparisons": comparisons})

    changes = {"after": ids.get(order.after, order.after), "when": moved(order.when), "until": moved(order.until)}
    return order.model_copy(update=changes)


def _gist(order: StandingOrder) -> dict[str, Any]:
    return repointed(order, dict.fromkeys(awaited_by(order), 1)).model_dump(exclude={"id", "by", "text"})


def _alike(one: StandingOrder, other: StandingOrder) -> bool:
    return one.kind == other.kind and getattr(one, "do", "") == getattr(other, "do", "")


class OrderBook:
    def __init__(self) -> None:
        self.records: dict[int, OrderRecord] = {}
        """Every order of the match, by id."""
        self.changes: list[OrderRecord] = []
        """Each as it was given, and at each change of its status."""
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
        """Without as many finished orders as are in the way, oldest first. The staff's own also yield to the user's."""
        excess = len(doctrine.orders) + _ROOM - MOST_ORDERS
        if excess <= 0:
            return doctrine
        awaited = {id for order in doctrine.orders if not self.has_ended(order.id) for id in awaited_by(order)}
        spare = [order.id for order in doctrine.orders if self.has_ended(order.id)]
        if for_user:
            spare += [order.id for order in doctrine.orders if order.by == "staff" and order.id not in spare]
        dropped = [id for id in spare if id not in awaited][:excess]
        return doctrine.amended(orders=[order for order in doctrine.orders if order.id not in dropped])

    def guarded(self, shown: Doctrine, written: Doctrine, said: str) -> tuple[Doctrine, list[str]]:
        """What may be adopted of the doctrine that a staff wrote on being shown another, and notes on the rest."""
        if not shown.orders and not written.orders:
            return written, []
        users = [order for order in shown.orders if order.by == "user"]
        orders, notes = list(self._identified(shown, written, said)), []
        if said:
            users = [order for order in orders if order.by == "user"]
        elif kept := [str(one.id) for one in users if one not in written.orders and not self.has_ended(one.id)]:
            notes.append(f"Only you can change or withdraw your orders, so these stand: {', '.join(kept)}.")
        staffs, room = [order for order in orders if order.by == "staff"], MOST_ORDERS - len(users)
        if len(staffs) > room:
            notes.append(f"A doctrine holds {MOST_ORDERS} orders, so {len(staffs) - room} of the staff's are dropped.")
        return written.amended(orders=[*staffs[:room], *users]), notes

    def _identified(self, shown: Doctrine, written: Doctrine, said: str) -> Iterator[StandingOrder]:
        """Each with its owner and a lasting id. A staff that numbers its orders afresh each time restarts none."""
        unclaimed = {order.id: order for order in shown.orders}
        ids = {order.id: unclaimed.pop(order.id).id for order in written.orders if order in shown.orders}
        fresh = max([self.next_id, *(order.id + 1 for order in written.orders)])
        for order in (order for order in written.orders if order.id not in ids):
            twins = [one for one in unclaimed.values() if one.by == "staff" and _gist(one) == _gist(order)]
            old = unclaimed.get(order.id)
            if twins and not said:
                ids[order.id] = unclaimed.pop(twins[0].id).id
            elif old and _alike(old, order) and (said or old.by == "staff" or old.text == order.text):
                ids[order.id] = unclaimed.pop(order.id).id
            elif order.id >= self.next_id:
                ids[order.id] = order.id
            else:
                ids[order.id], fresh = fresh, fresh + 1
        users = {order.id for order in shown.orders if order.by == "user"}
        for order in written.orders:
            if order in shown.orders:
                yield order
                continue
            by = "user" if ids[order.id] in users or (said and order.by == "user") else "staff"
            text = order.text or (said[:300] if by == "user" else "")
            yield repointed(order, ids).model_copy(update={"id": ids[order.id], "by": by, "text": text})

    def enter(self, doctrine: Doctrine, tick: int, given: int) -> None:
        """The doctrine comes into force now, for words that were said at the tick `given`."""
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
        """What to tell the user. An order that goes to and fro tells of each status once."""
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
