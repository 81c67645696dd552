"""Which unknown words may be passed over. They stand where they cannot turn an order round, and are still admitted."""

from itertools import pairwise

from operational.grammar.conditions import Gate
from operational.grammar.phrases import Noun
from operational.grammar.segment import Segment
from operational.grammar.tokens import Token, at
from operational.names import fixed

_MOST_WORDS = 3
_PLAIN = (
    "build",
    "mass",
    "attack",
    "press",
    "raid",
    "aim",
    "defend",
    "scout",
    "capture",
    "gather",
    "fortify",
    "retreat",
)
"""Verbs whose sense no later word changes, as it changes that of "put", "take" or "keep"."""


def passable(clause: Segment) -> list[Token]:
    cut = any(
        isinstance(one, Gate) and one.tick is None and then.kind == "unknown" for one, then in pairwise(clause.tokens)
    )
    if cut or not (clause.verb or clause.nouns or clause.spots):
        return []
    return _flourish(clause) or _epithets(clause) or _around_only(clause)


def _around_only(clause: Segment) -> list[Token]:
    """ "Nothing but tanks" means the same whatever leads up to it, unless that denies it or sends them somewhere."""
    unknown, nouns = clause.all("unknown"), [noun for noun in clause.nouns if noun.names]
    harmless = ("unknown", "noun", "only", "prep", "subject", "it", "amount", "verb", "gate")
    if (
        not (clause.all("only") and nouns)
        or len(unknown) > _MOST_WORDS
        or clause.verb not in ("", "build", "mass", "want", "get")
    ):
        return []
    if (
        clause.denied
        or any(token.kind not in harmless for token in clause.tokens)
        or any(token.start > nouns[0].start for token in unknown)
    ):
        return []
    return (
        unknown
        if not any(noun.owner == "their" or fixed(noun.names) or noun.names == ("harvester",) for noun in nouns)
        and clause.verb
        else []
    )


def _commands(clause: Segment) -> bool:
    first = next((token for token in clause.tokens if token.kind not in ("gate", "subject", "first")), clause.tokens[0])
    if isinstance(first, Noun):
        return not first.bare or (not first.names and bool(clause.verb))
    return (first.kind == "verb" and not first.form) or first.kind in ("not", "stop", "only", "just", "amount")


def _epithets(clause: Segment) -> list[Token]:
    """As in "don't build those wretched submarines" and "pull back, you cowards"."""
    tokens, verb = clause.tokens, clause.verb
    places = [index for index, token in enumerate(tokens) if token.kind == "unknown"]
    known = [index for index, token in enumerate(tokens) if token.kind in ("noun", "spot", "them")]
    if (
        not 0 < len(places) <= _MOST_WORDS
        or places[-1] - places[0] >= len(places)
        or clause.all("be")
        or not _commands(clause)
    ):
        return []
    before, after = at(tokens, places[0] - 1), at(tokens, places[-1] + 1)
    said = any(token.kind == "verb" for token in tokens[: places[0]])
    if not all(tokens[index].word.isalpha() or not tokens[index].word.isalnum() for index in places):
        return []
    if verb == "retreat" and said and not clause.denied and before.kind != "prep":
        return [tokens[index] for index in places] if not known or known[-1] < places[0] else []
    if (
        not known
        or verb not in ("", "want", "get", *_PLAIN)
        or (clause.denied and verb not in ("", "build", "mass", "want"))
    ):
        return []
    describes = len(places) == 1 and isinstance(after, Noun) and after.bare and known[0] > places[0]
    describes &= before.word != "to" and (verb not in ("want", "get") or before.kind != "verb")
    describes &= (said or before.of("not", "no") or before.kind in ("amount", "only")) and not tokens[
        places[0]
    ].word.endswith(("ing", "s"))
    trails = (
        known[-1] < places[0]
        and before.kind in ("noun", "spot", "them", "gate", "subject")
        and (said or not verb)
        and (verb not in ("want", "get") or not tokens[places[0]].word.endswith(("ed", "en")))
        and after.kind in ("nothing", "gate")
    )
    return [tokens[index] for index in places] if describes or trails else []


def _flourish(clause: Segment) -> list[Token]:
    """The unknown end of a plain command, as in "build five tanks for the glory of the union"."""
    tokens = clause.tokens
    cut = next((index for index, token in enumerate(tokens) if token.kind == "unknown"), 0)
    while cut and (tokens[cut - 1].kind in ("prep", "owner") or tokens[cut - 1].of("amount", "a", "some")):
        cut -= 1
    head, tail = Segment(tokens[:cut]), tokens[cut:]
    weighty = (
        "be",
        "not",
        "stop",
        "if",
        "gate",
        "only",
        "except",
        "without",
        "banned",
        "number",
        "state",
        "share",
        "back",
        "weighty",
    )
    if (
        not _commands(clause)
        or not (head.nouns or head.spots)
        or any(token.kind in weighty or token.value == "fewer" for token in tail)
    ):
        return []
    if tail[0].word in ("to", "for", "as"):
        return tail if not head.denied and head.verb not in ("send", "go", "limit", "keep", "wait") else []
    made = head.verb in ("build", "mass") and not head.denied and any(noun.names for noun in head.nouns)
    return tail if made and tokens[cut - 1].kind == "noun" and tail[0].kind == "prep" else []
