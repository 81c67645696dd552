"""Applies the orders in a model's reply to the standing ones. An invalid order is dropped, and the user is told."""

import re
from dataclasses import dataclass, field
from typing import Any

from groundwork.problems import InputError, spelling
from operational.doctrine.orders import MOST_COUNT, MOST_ORDERS, StandingOrder, awaited_by, repointed
from operational.doctrine.tables import KINDS, contradictions, deadlocked, idle_keys, read_order, table_of
from operational.staff.briefing import Briefing

_KIND_BY_KEY = {"do": "task", "items": "build", "stance": "posture", "of": "limit"}
_MAY_BE_BLANK = ("when", "until", "where", "via")
"""The schema makes these text, so a model that means null writes it in quotes."""
_MOST_PERCENT = 100
_STEM_LETTERS = 4
"""Words are compared by this many first letters, as a model may fix a typo or change an ending."""


@dataclass
class OrderEdits:
    briefing: Briefing
    notes: list[str]
    unread: list[str]
    orders: dict[int, StandingOrder] = field(default_factory=dict)

    def applied(self, withdraw: Any, written: Any) -> tuple[StandingOrder, ...]:
        self.orders = {order.id: order for order in self.briefing.doctrine.orders}
        for given in _listed(withdraw):
            if not self.orders.pop(_id(given), None):
                self.notes.append(f"There is no order {repr(given)[:20]} to withdraw.")
        ids: dict[int, int] = {}
        """Maps each id that the model wrote to the order's real id, or to 0 if the order was dropped."""
        fresh = max([self.briefing.next_id, *(order.id + 1 for order in self.briefing.doctrine.orders)])
        if len(tables := _listed(written)) > 2 * MOST_ORDERS:
            self.notes.append(f"Only the first {2 * MOST_ORDERS} of the model's orders were read.")
        drafts: list[StandingOrder] = []
        invented = 0
        for table in tables[: 2 * MOST_ORDERS]:
            table = {spelling(key): value for key, value in table.items()} if isinstance(table, dict) else {}
            asked = _id(table.get("id"))
            old = None if asked in ids else self._amended(asked, table)
            if not self._was_said(table.get("text"), old):
                invented += 1
                ids.setdefault(asked, asked if old else 0)
                continue
            try:
                order = self._read(table, old)
                if not old and len(self.orders) + sum(one.id not in self.orders for one in drafts) >= MOST_ORDERS:
                    raise InputError(f"a doctrine holds {MOST_ORDERS} orders. Withdraw some first.")
            except InputError as fault:
                self._drop(str(table.get("text") or ""), str(fault).splitlines()[0].removeprefix(": "))
                ids.setdefault(asked, asked if old else 0)
                continue
            drafts.append(order.model_copy(update={"id": old.id if old else fresh}))
            ids.setdefault(asked, drafts[-1].id)
            fresh += not old
        if invented:
            self.notes.append(f"Dropped {invented} of the model's orders, which did not quote your line.")
            self.unread += [] if drafts else [self.briefing.said]
        self._add(drafts, {asked: id for asked, id in ids.items() if asked})
        return tuple(self.orders.values())

    def _was_said(self, quoted: Any, old: StandingOrder | None) -> bool:
        """Whether the order quotes the user. Small models copy orders from the prompt, or repeat an earlier line's."""
        if not (self.briefing.said and isinstance(quoted, str)):
            return True
        if not old and any(order.text == quoted for order in self.orders.values()):
            return _quotes(quoted, self.briefing.said)
        return _quotes(quoted, self.briefing.said, *self.briefing.earlier_lines, old.text if old else "")

    def _amended(self, id: int, table: dict[str, Any]) -> StandingOrder | None:
        """Return the order that this one amends.

        If the kinds differ, it is a new order that reused an id by mistake.
        """
        old = self.orders.get(id)
        return old if old and spelling(str(table.get("kind") or old.kind)) == old.kind else None

    def _read(self, given: dict[str, Any], old: StandingOrder | None) -> StandingOrder:
        table = (table_of(old) if old else {}) | given
        if not table.get("kind") and len(kinds := [kind for key, kind in _KIND_BY_KEY.items() if table.get(key)]) == 1:
            table["kind"] = kinds[0]
        if model := KINDS.get(spelling(str(table.get("kind")))):
            table = {key: value for key, value in table.items() if value or key in model.model_fields}
        table |= {key: "" for key in _MAY_BE_BLANK if table.get(key) == "null"}
        self._correct_numbers(table)
        text = table.get("text") if isinstance(table.get("text"), str) else ""
        words = " ".join("".join(c if c.isprintable() else " " for c in text or (old.text if old else "")).split())
        order = read_order(table | {"id": 0, "by": "user", "text": words[:300]}, "", self.briefing.map_names)
        if old and table_of(order) == table_of(old) | {"id": 0}:
            return order
        for fault in contradictions(order):
            raise InputError(f"{fault}.")
        return order.model_copy(update={key: type(order).model_fields[key].default for key in idle_keys(order)})

    def _correct_numbers(self, table: dict[str, Any]) -> None:
        numbers = {key: value for key, value in table.items() if type(value) in (int, float) and abs(value) < 1e9}
        mended: dict[str, float | None] = {}
        for key, value in numbers.items():
            if key.endswith("share") and 2 <= value <= _MOST_PERCENT:
                mended[key] = value / _MOST_PERCENT
            elif key in ("count", "at_least", "at_most") and value > MOST_COUNT:
                mended[key] = MOST_COUNT
        if any(numbers.get(key) for key in ("at_least", "at_most", "least_share", "most_share")):
            mended |= {key: None for key in ("at_most", "most_share") if numbers.get(key) == 0 and _wants(numbers, key)}
        for key, to in mended.items():
            self.notes.append(
                f"Corrected an order's {key} from {numbers[key]:g} to {'none' if to is None else f'{to:g}'}."
            )
        table |= mended

    def _add(self, drafts: list[StandingOrder], ids: dict[int, int]) -> None:
        """Add the orders, dropping any that waits for a missing order or for one that waits for it."""
        while True:
            there = {*self.orders, *(order.id for order in drafts)}
            lost = [one for one in drafts if {ids.get(id, id) for id in awaited_by(one)} - (there - {one.id})]
            why = "it waits for an order that does not stand."
            if not lost:
                whole = self.orders | {draft.id: repointed(draft, ids) for draft in drafts}
                stuck = {order.id for order in deadlocked(list(whole.values()))}
                lost, why = [one for one in drafts if one.id in stuck], "it waits for an order that waits for it."
            if not lost:
                break
            for order in lost:
                self._drop(order.text, why)
            drafts = [order for order in drafts if order not in lost]
        for order in (repointed(draft, ids) for draft in drafts):
            if (old := self.orders.get(order.id)) and table_of(old) == table_of(order):
                continue
            self.orders[order.id] = order

    def _drop(self, words: str, why: str) -> None:
        self.notes.append(f"Dropped an order that the model wrote: {why[:200]}")
        said = self.briefing.said
        self.unread.append(words if words and (not said or _quotes(words, said)) else said)


def _quotes(text: str, *lines: str) -> bool:
    """Whether at least half of the text, by its letters, is words of these lines."""
    said, words = " ".join(lines).casefold(), re.findall(r"[^\W_]+", text.casefold())
    return 2 * sum(len(word) for word in words if word[:_STEM_LETTERS] in said) >= sum(map(len, words))


def _wants(numbers: dict[str, float], key: str) -> bool:
    """Whether the order also asks for or allows some units, so that its maximum of 0 is only a placeholder."""
    return bool(
        numbers.get("at_least") or numbers.get("least_share") or (key == "most_share" and numbers.get("at_most"))
    )


def _listed(given: Any) -> list[Any]:
    return given if isinstance(given, list) else [given] if given else []


def _id(given: Any) -> int:
    return int(float(given)) if re.fullmatch(r"\d{1,7}(\.0)?", str(given), re.ASCII) else 0
