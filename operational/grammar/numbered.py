"""Clauses that name a standing order by its number, as in "move order 1 to the north"."""

from dataclasses import replace

from operational.grammar.effects import Amend, Effect, Withdraw
from operational.grammar.frame import frame_of
from operational.grammar.meaning import meaning
from operational.grammar.segment import Segment
from operational.grammar.tokens import Unsure

_CHANGING = ("", "build", "send", "go", "use", "get", "want", "have", "take", "add")
_WORDS = ("change", "amend", "update", "edit", "modify", "alter", "adjust", "switch", "bump", "revise", "give")


def order_numbers(clause: Segment) -> list[int]:
    return [int(token.value) for token in clause.all("amend") if token.value.isdigit()]


def about_numbered(clause: Segment, now: int) -> list[Effect]:
    """It withdraws or amends those orders and no other, or else is not read."""
    numbers = order_numbers(clause)
    tokens = [token for token in clause.tokens if token.word not in _WORDS and token.kind != "be"]
    frame = frame_of(replace(clause, tokens=tokens), now)
    if frame.denial or frame.word == "drop":
        if frame.nouns or frame.spots or frame.loose or frame.excepted or frame.verb not in ("", "use"):
            raise Unsure
        if frame.denial == "not" and not clause.all("not", "skip"):
            raise Unsure
        return [Withdraw(lambda order: order.id in numbers)]
    if frame.verb not in _CHANGING:
        raise Unsure
    frame.verb = "add" if frame.verb == "add" and not frame.nouns else ""
    for noun in frame.nouns if "add" in (clause.verb, *frame.light) else ():
        noun.amount = "more"
    frame.marks |= {"opens"}
    (change, *others) = meaning(frame)
    if others or not isinstance(change, Amend):
        raise Unsure
    return [replace(change, order=number) for number in numbers]
