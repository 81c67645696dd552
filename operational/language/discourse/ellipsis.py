"""Fills in what a clause leaves unsaid, from the order or the clause before it."""

from dataclasses import replace

from operational.doctrine.names import covers, fixed, overlap
from operational.doctrine.orders import BuildOrder, StandingOrder, TaskOrder
from operational.language.discourse.traits import deed, names_in, sets_targets
from operational.language.phrases.fields import require, values, without
from operational.language.phrases.groups import Group
from operational.language.phrases.places import Place
from operational.language.phrases.steps import Clause
from operational.language.phrases.timing import AT_ONCE
from operational.language.verbs.effects import Amend
from operational.language.verbs.production import VERBS as PRODUCING

_MOVING = ("send", "station", "have", "place", "build", "flank")
_ATTACKING = ("attack", "strike", "pursue")
_TAKING_UNITS = (*_ATTACKING, "raid", "scout", "defend", "capture", "take", "retreat")


def as_amendment(clause: Clause, latest: StandingOrder, corrects: bool, opens: bool) -> Amend | None:
    """The change to the latest order that a clause means, if it cannot stand by itself.

    `corrects` is whether it has a word such as "no" or "instead", and `opens` whether it is the first of its line.
    """
    if clause.mood or clause.timing != AT_ONCE:
        return None
    task = isinstance(latest, TaskOrder)
    match clause.verb, without(clause.fields, "toward"):
        case "listed", [("what", Group(degree="", bound="") as group)] if corrects:  # "No, riflemen".
            return Amend(group=group)
        case "listed", [("what", Group() as group), ("first", _)] if corrects and sets_targets(latest):
            return Amend(group=group)
        case "strike" | "pursue", [(_, aim)] if clause.instead and deed(latest) in ("capture", "power", "raid"):
            if isinstance(aim, Group):  # "Go for the yard instead" is still a capture.
                return Amend(group=replace(aim, owner="their"))
            return Amend(place=aim) if isinstance(aim, Place) else None
        case verb, [(_, Group(pronoun="elided", extra=False, bound="") as group)] if opens and verb in PRODUCING:
            require(deed(latest) != "sell")  # "Keep two" is not "sell two".
            return Amend(number=group.count) if group.count else None  # "Go to twenty".
        case "send", [("where", Place() as place)] if deed(latest) in ("scout", "expand") and (corrects or not opens):
            return Amend(place=place) if corrects or not getattr(latest, "where", "") else None  # "No, go east".
        case "send" | "flank", [("via", way)] if task and (
            opens or not getattr(latest, "via", "")
        ):  # "Go by the left".
            return Amend(via=way)
        case verb, [(_, Group(pronoun="it" | "them", count=None)), (key, Place() as place)] if opens and task:
            elsewhere = place.name not in ("our_base", "my_base", "there")  # "Send them south".
            moved = Amend(via=place) if key == "via" else Amend(place=place)
            return moved if elsewhere and verb in _MOVING else None
    return None


def with_units(clause: Clause, before: Clause | None, last: StandingOrder, joint: str) -> Clause:
    """In "get 3 rangers and raid their ore", the rangers raid. An attack on land is for the whole army."""
    if clause.mood or clause.has("who") or clause.verb not in _TAKING_UNITS or joint not in ("and", "then"):
        return clause
    if isinstance(last, BuildOrder):
        on_land = clause.verb in _ATTACKING and not covers(("air", "naval", "engineer"), names_in(last))
        same_units = builds_an_army(last) and not on_land
    else:
        subject = before is not None and before.subject
        moves_on = joint == "then" and deed(last) in ("gather", "raid", "attack")
        same_units = isinstance(last, TaskOrder) and bool(last.who) and (subject or moves_on)
    return replace(clause, fields=(*clause.fields, ("who", Group(pronoun="them")))) if same_units else clause


def with_counted_units(clause: Clause) -> Clause:
    """In "once you have 4 MiGs, hit their harvesters", the MiGs go. A plain attack is for the whole army."""
    counted = [test.of for test in clause.timing.tests if test.gauge == "our_count" and test.at_least]
    has_target = any(group.nouns for group in values(clause.fields, "target"))
    aimed = clause.verb in ("raid", "scout") or (clause.verb in _ATTACKING and has_target)
    if clause.mood or clause.has("who") or not (aimed and clause.timing.when and len(counted) == 1):
        return clause
    if not (counted[0] and counted[0].nouns and counted[0].troops):
        return clause
    return replace(clause, fields=(*clause.fields, ("who", Group(counted[0].nouns, definite=True))))


def builds_an_army(order: StandingOrder) -> bool:
    """Whether it is a build order for units alone, and none of them a harvester or an MCV."""
    names = names_in(order)
    units = not any(fixed((name,)) for name in names) and not overlap(names, ("harvester", "mcv"))
    return isinstance(order, BuildOrder) and units
