"""Clauses that only fill in the one before them."""

import re
from dataclasses import replace
from typing import Any

from operational.grammar.effects import Give, Withdraw, doing
from operational.grammar.meaning import meaning
from operational.grammar.reference import Saying
from operational.grammar.segment import FIGHTING, MAKING
from operational.grammar.sorts import fights, named
from operational.names import covers, fixed

_Fields = list[dict[str, Any]]
_INSISTS = re.compile(r"(?:none|zero|not one|not any)(?: of (?:those|them|these|em))?(?: at all)?", re.IGNORECASE)
_ERRANDS = ("raid", "scout", "capture", "expand")
_CALLS_OFF = re.compile(
    r"(?:(?:so|just|please|let'?s) )*(?:call (?:it|that) off|(?:cancel|stop|scrap|abort|end|forget) it)", re.IGNORECASE
)
_IGNORES = re.compile(r"\b(?:ignor|never mind|forget|skip|worry about|bother with)", re.IGNORECASE)


def completes(saying: Saying, last: Saying) -> bool:
    """Whether this clause has become part of the last. One that only sharpens the last takes its place."""
    frame, before = saying.frame, last.frame
    recalls = before.denial and before.verb in ("raid", "scout", "capture") and {"them", "back"} <= frame.marks
    insists = frame.denial == "not" and before.denial and last.effects and _INSISTS.fullmatch(saying.words)
    if _passes_by(saying, last) or insists or (recalls and not frame.denial):
        saying.effects = []
        return True
    if last.effects is None and last.deed in _ERRANDS and _CALLS_OFF.fullmatch(saying.words):
        saying.effects = [Withdraw(doing(last.deed))]
        return True
    if _contrasts(saying, last):
        places = [spot.place() for spot in frame.spots]
        saying.effects = [Withdraw(lambda order: getattr(order, "where", "") in places, aside=True)]
        return True
    gives = [effect.fields for effect in last.effects or () if isinstance(effect, Give)]
    if _passes_by(last, saying) or (gives and _sharpens(saying, last)):
        last.effects = []
        return False
    if not gives or frame.denial or before.denial or frame.when or frame.until or frame.powers or frame.ideas:
        return False
    avenues = [spot.avenue for spot in before.spots + frame.spots]
    if avenues in (["middle", "left"], ["middle", "right"]) and before.verb == "go" and frame.verb in ("go", "flank"):
        last.effects = meaning(replace(before, spots=[replace(before.spots[0], prep="via")]))
        return False
    if _arrives(saying, gives):
        saying.effects = []
        return True
    if not (
        _says_what(saying, last)
        or _says_whom(saying, last, gives)
        or _says_where(saying, last, gives)
        or _says_who(saying, last, gives)
    ):
        return False
    last.effects, last.words, saying.effects = meaning(before), f"{last.words}, {saying.words}", []
    return True


def _contrasts(saying: Saying, last: Saying) -> bool:
    """ "Defend the south, not the north" forbids no place."""
    frame, before = saying.frame, last.frame
    bare = frame.spots and not (frame.verb or frame.nouns or frame.when or frame.until)
    refused = frame.denial == "not" and (saying.joint == "rather" or saying.words.casefold().startswith("not "))
    return bool(bare and refused and before.spots and last.effects and not before.denial and before.verb != "avoid")


def _passes_by(one: Saying, other: Saying) -> bool:
    """In "ignore the tanks and shoot the artillery", the tanks are theirs, and nothing is forbidden."""
    aims = other.frame.verb in (*FIGHTING, "focus", "go") and any(
        noun.names
        and noun.prep != "with"
        and (other.frame.verb in FIGHTING or noun.owner == "their" or noun.prep == "for")
        for noun in other.frame.objects
    )
    ignored = bool(one.frame.denial and one.frame.nouns and not one.frame.verb and _IGNORES.search(one.words))
    unbuilt = not fights(named(one.frame.nouns)) and other.frame.verb in FIGHTING
    return (aims or unbuilt) and ignored and not other.frame.denial


def _sharpens(saying: Saying, last: Saying) -> bool:
    """ "We need more harvesters, get three"."""
    frame, before = saying.frame, last.frame
    if {frame.verb, before.verb} - {"", "use", *MAKING} or before.verb == "mass" or saying.joint == "then":
        return False
    old, new = named(before.nouns), named(frame.nouns)
    if not (new and frame.nouns[0].count and (old == new or (fixed(old) and covers(old, new)))):
        return False
    plain = not any(one.denial or one.when or one.until or one.spots for one in (frame, before))
    return plain and all(noun.count is None and not noun.share and noun.amount != "no" for noun in before.nouns)


def _arrives(saying: Saying, gives: _Fields) -> bool:
    """ "Meet at their base", "go" and "deploy" only say how the last order ends."""
    frame, deeds = saying.frame, {give.get("do") for give in gives}
    meets = frame.verb == "gather" and [spot.place() for spot in frame.spots] == ["enemy_base"]
    deploys = frame.word == "deploy" and not frame.spots
    urges = frame.word == "go" and not (frame.spots or frame.marks) and saying.joint in ("comma", "run_on")
    urges &= all(give["kind"] in ("build", "limit", "task") for give in gives)
    return not frame.nouns and (urges or (meets and deeds == {"attack"}) or (deploys and deeds == {"expand"}))


def _says_what(saying: Saying, last: Saying) -> bool:
    """ "Send two rangers to their ore and harass"."""
    frame, before = saying.frame, last.frame
    moved = before.verb in ("send", "go", "get", "take") and before.spots and saying.joint in ("and", "comma")
    if not moved or frame.verb not in ("raid", "scout", "capture", "expand") or frame.spots:
        return False
    if any(noun.prep == "with" for noun in frame.nouns) or (frame.nouns and frame.verb != "raid"):
        return False
    before.verb, before.subjects, before.objects = frame.verb, before.nouns, frame.nouns
    return True


def _says_whom(saying: Saying, last: Saying, gives: _Fields) -> bool:
    """ "Take ten tanks round the left and hit their refinery"."""
    frame, before = saying.frame, last.frame
    marching = before.verb in ("send", "go", "take", "flank") and all(give.get("via") for give in gives)
    if not marching or frame.verb not in ("attack", "raid", "capture") or saying.joint not in ("and", "comma", "then"):
        return False
    if frame.subjects or any(noun.prep == "with" for noun in frame.nouns) or any(spot.avenue for spot in frame.spots):
        return False
    if len(before.spots) > 1 or any(noun.owner == "their" for noun in before.nouns) or "first" in frame.marks:
        return False
    before.spots = [replace(before.spots[0], prep="via", way=True), *frame.spots]
    before.verb, before.subjects, before.objects = frame.verb, before.nouns, frame.nouns
    return True


def _says_where(saying: Saying, last: Saying, gives: _Fields) -> bool:
    """ "Time to expand, go north"."""
    frame = saying.frame
    lost = all(give.get("do") in ("expand", "scout") and not give.get("where") for give in gives)
    if not (lost and frame.spots and frame.verb in ("", "go", "take")) or frame.nouns or saying.joint == "then":
        return False
    last.frame.spots = frame.spots
    return True


def _says_who(saying: Saying, last: Saying, gives: _Fields) -> bool:
    """ "Raid their ore. Use four rangers"."""
    frame, before = saying.frame, last.frame
    if frame.spots or not frame.nouns or saying.joint == "then":
        return False
    offered = frame.verb in ("use", "send", "take") or (
        not frame.verb and (frame.nouns[0].prep == "with" or frame.nouns[0].said.endswith(("enough", "do", "plenty")))
    )
    unmanned = all(
        not (give.get("who") or give.get("count") or give.get("share"))
        and (give["kind"] == "task" or (give.get("stance") == "attack" and before.verb in FIGHTING))
        for give in gives
    )
    if not (offered and unmanned) or frame.marks - {"staged", "just", "only", "ride", "for", "it", "to"}:
        return False
    if any(noun.owner == "their" or noun.prep not in ("", "with") for noun in frame.nouns):
        return False
    before.subjects += [replace(noun, prep="", amount="" if noun.count else noun.amount) for noun in frame.nouns]
    before.marks |= frame.marks & {"ride"}
    return True
