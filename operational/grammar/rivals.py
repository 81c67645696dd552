"""Sees that one line does not give the same units two orders at once."""

import itertools
import re
from typing import Any

from operational.grammar.effects import Effect, Give, Lean, posture, task
from operational.grammar.reference import Saying
from operational.names import covers

_Fields = dict[str, Any]
_PARTY = ("who", "count", "share")
_APART = re.compile(r"\b(?:now|immediately|asap|again|another|second|also|too|rest|else|others)\b", re.IGNORECASE)
"""With one of these, two attacks are meant as two."""


def reconcile(sayings: list[Saying]) -> None:
    """Two wordings of one attack become one. Of orders that pull the whole army both ways, the earlier is not read."""
    _drop_contradicted(sayings)
    first: Saying | None = None
    for saying in sayings:
        if saying.joint in ("then", "else"):
            first = None
        if not _move(saying):
            continue
        if first and (_restates(first, saying) or _delays(first, saying)):
            first.words, saying.effects = f"{first.words}, {saying.words}", []
            continue
        if first and _opposed(first, saying):
            first.effects = None
        first = saying


def _drop_contradicted(sayings: list[Saying]) -> None:
    """In "no power! build two power plants", the first words are a report."""
    for index, saying in enumerate(sayings):
        later = list(itertools.takewhile(lambda one: one.joint not in ("then", "else"), sayings[index + 1 :]))
        wanted = [name for one in later if not _timed(one) for order in _orders(one) for name in _wanted(order)]
        banned = [order["of"] for order in _orders(saying) if order.get("at_most") == 0]
        if wanted and not _timed(saying) and any(covers(wanted, names) for names in banned):
            saying.effects = None
        elif banned and not _timed(saying) and any(_timed(one) and _orders(one) == _orders(saying) for one in later):
            saying.effects = []


def _wanted(order: _Fields) -> list[str]:
    more = order.get("at_least") or order.get("least_share")
    return list(order["of"]) if more else [item["of"] for item in order.get("items", ())]


def _orders(saying: Saying) -> list[_Fields]:
    return [effect.fields for effect in saying.effects or () if isinstance(effect, Give)]


def _move(saying: Saying) -> _Fields:
    """Its order, if it gives just one and that moves units."""
    orders = _orders(saying)
    return orders[0] if len(orders) == 1 and (orders[0].get("stance") or orders[0]["kind"] == "task") else {}


def _deed(saying: Saying) -> str:
    return str(_move(saying).get("stance") or _move(saying)["do"])


def _party(saying: Saying) -> _Fields:
    return {key: value for key, value in _move(saying).items() if key in _PARTY and value}


def _terms(saying: Saying) -> _Fields:
    """What it says of an attack, beyond that there is to be one."""
    terms = {key: value for key, value in _move(saying).items() if value and key not in ("kind", "do", "stance")}
    return {key: value for key, value in terms.items() if value != "enemy_base"}


def _timed(saying: Saying) -> bool:
    return bool(saying.frame.when or saying.frame.until or saying.frame.deadline)


def _restates(first: Saying, second: Saying) -> bool:
    """ "Move out and attack at 7:00", "push with the tanks, go round the left"."""
    if not {_deed(first), _deed(second)} <= {"attack", "press"}:
        return False
    old, new = _terms(first), _terms(second)
    if any(old[key] != new[key] for key in old.keys() & new.keys()):
        return False
    gates = [(one.frame.when, one.frame.until, one.frame.deadline) for one in (first, second) if _timed(one)]
    if gates[1:] and gates[0] != gates[1]:
        return False
    differ = len(gates) == 1 or (_party(first) != _party(second) and bool(second.frame.nouns))
    if differ and _APART.search(f"{first.words} {second.words}"):
        return False
    if _party(first) != _party(second):
        other = second if _party(first) else first
        if _party(other) or other.frame.nouns or (other is first and old):
            return False
    if "where" in old and any(spot.place("enemy_base") == "enemy_base" for spot in second.frame.spots):
        return False
    stance = "press" if "press" in (_deed(first), _deed(second)) else "attack"
    where = _move(first).get("where") or _move(second).get("where") or ""
    whole: list[Effect] = [posture(stance=stance), Lean("attack", aside=True)]
    first.effects = [task("attack", **{"where": where} | old | new)] if old or new else whole
    if gates:
        first.frame.when, first.frame.until, first.frame.deadline = gates[0]
    return True


def _delays(first: Saying, second: Saying) -> bool:
    """ "Attack. Wait until we have ten tanks, though"."""
    waits = _deed(second) in ("hold", "come_home") and second.frame.until and not second.frame.when
    if not waits or _deed(first) not in ("attack", "press", "raid") or _timed(first):
        return False
    if second.frame.verb != "wait" and (_party(first) or _deed(first) == "raid"):
        return False
    first.frame.when = second.frame.until
    return True


def _opposed(first: Saying, second: Saying) -> bool:
    if any(_timed(one) or _party(one) for one in (first, second)):
        return False
    deeds = {_deed(first), _deed(second)}
    return bool(deeds & {"attack", "press"} and deeds & {"hold", "come_home", "defend"})
