"""Puts one unit or building in the place of another in a standing order."""

from typing import Any

from operational.grammar.book import Book, order_of
from operational.grammar.phrases import Noun
from operational.grammar.reference import Saying
from operational.names import overlap
from operational.orders import BuildOrder, StandingOrder, TaskOrder


def swap(book: Book, chosen: Saying, refused: Saying) -> bool:
    """After "build four V2s", "mammoths instead of V2s" asks for four, and forbids nothing."""
    frames = (chosen.frame, refused.frame)
    if refused.joint != "rather" or any(len(one.nouns) != 1 or one.spots or one.when or one.until for one in frames):
        return False
    new, old = chosen.frame.nouns[0], refused.frame.nouns[0]
    if chosen.frame.verb not in ("", "build", "get", "mass", "use", "send", "want") or chosen.frame.denial:
        return False
    if not (new.names and old.names) or new.share or new.amount not in ("", "a", "some"):
        return False
    sent = chosen.frame.verb in ("use", "send")
    order = book.latest(lambda order: order.id not in book.ended and bool(_swapped(order, old, new, sent)))
    if order:
        text = f"{order.text}; {chosen.words}"[-300:]
        book.put(order, order_of(order.model_dump() | _swapped(order, old, new, sent) | {"text": text}))
    return bool(order)


def _swapped(order: StandingOrder, old: Noun, new: Noun, sent: bool) -> dict[str, Any]:
    count = {"count": new.count} if new.count else {}
    if isinstance(order, BuildOrder) and overlap([item.of for item in order.items], old.names):
        put = {"of": new.names[0]} | count
        return {"items": [item.model_dump() | (put if overlap([item.of], old.names) else {}) for item in order.items]}
    if isinstance(order, TaskOrder) and order.do == "fortify" and overlap(order.target, old.names):
        return {"target": new.names} | count
    if isinstance(order, TaskOrder) and sent and overlap(order.who, old.names):
        return {"who": (*(name for name in order.who if not overlap([name], old.names)), *new.names)} | count
    return {}
