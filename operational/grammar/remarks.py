"""Tells orders from what is said around them: reasons, reports, complaints and praise."""

import re
from collections.abc import Sequence

from operational.grammar.phrases import Noun, Spot
from operational.grammar.segment import FACTUAL, FIGHTING, Segment
from operational.grammar.tokens import at
from operational.names import fixed

_ADVERBS = ("gate", "first", "just", "only", "onward", "later")
_OPINION = re.compile(r"\w (?:is|are) (?:good|great)\b", re.IGNORECASE)
_MODAL = re.compile(r"\w (?:could|would|might)\b", re.IGNORECASE)
_DEFINITE = re.compile(r"(?:the|our|my|your) (?!.*\b(?:should|must|to)\b)", re.IGNORECASE)
_WISH = re.compile(r"\b(?:we|there) (?:should|must|ought|need|have to|gotta)\b|\b(?:sure|ensure)\b", re.IGNORECASE)
_COMMENT = re.compile(
    r"(?:(?:ok|okay|so|well|hey|ugh|lol|dude|bro) )?(?:i(?: will| shall|['\u2019]?ll)\b"
    r"|(?:you|u)(?: never| always| did| didn| haven| keep| kept| stopped| forgot| aren"
    r"|(?: are|['\u2019]?re)(?: not| still)? (?!going)\w+ing)t?\b(?!.*\b(?:too (?:many|much)|from now on|until))"
    r"|(?:thanks|thank you|sorry) (?:for|about)\b"
    r"|(?:nice|good|great|lovely)(?: job| work)? (?:attack|raid|push|defen[cs]e|retreat|\w+ing)$)",
    re.IGNORECASE,
)
"""What the speaker means to do, a complaint and praise are no orders: "you never scout" does not forbid it."""


def is_remark(clause: Segment, words: str, after_remark: bool, rest: Sequence[Segment]) -> bool:
    """`rest` are the clauses that follow it in the line."""
    keeps = [token.value for token in clause.tokens[1:2]] == ["keep"] and at(clause.tokens, 2).form == "ing"
    if clause.question or _COMMENT.match(words) or (keeps and _DEFINITE.match(words)):
        return True
    if _WISH.search(words):
        return False
    if rest and _supposes(clause, words, rest[0]):
        return True
    goes_on = after_remark and clause.joint in ("and", "but", "or")
    explains = _leads_to_so(rest)
    lists = clause.joint != "but" and [token.kind for token in clause.tokens] == ["noun"]
    in_reason = (goes_on and (explains or lists)) or ((goes_on or explains) and not _asks(clause))
    return in_reason or _states(clause) or _generalises(clause) or _warns(clause, rest)


def _supposes(clause: Segment, words: str, following: Segment) -> bool:
    """An opinion or a complaint that leads up to an order, as in "Tanya could wreck his base, train her"."""
    first = clause.tokens[0]
    if following.joint == "then":
        return False
    if first.word == "we":
        return following.joint == "but" and clause.verb != "want" and bool(_MODAL.search(words))
    if not (isinstance(first, Noun) and first.names):
        return False
    return bool((_MODAL if clause.verb else _OPINION).search(words))


def _leads_to_so(rest: Sequence[Segment]) -> bool:
    return next((clause.consequence for clause in rest if clause.consequence or clause.joint == "end"), False)


def _asks(clause: Segment) -> bool:
    """Whether it has the form of a command or a wish, which a reason has not."""
    tokens = [token for token in clause.tokens if token.kind not in _ADVERBS]
    first = at(tokens, 0)
    if isinstance(first, Noun):
        measured = first.count or first.share or first.amount in ("no", "no_more", "more", "fewer", "all")
        return bool(measured or clause.all("only") or not first.names) and not (
            first.owner or "too" in first.said or clause.all("be")
        )
    if first.kind == "subject":
        wishes = {token.value for token in clause.all("verb")} == {"want"} and not clause.all("unknown")
        return first.word == "you" or wishes
    return first.kind in ("verb", "not", "stop", "idea", "power", "undo", "amend", "amount") and not first.form


def _generalises(clause: Segment) -> bool:
    """ "Rocket soldiers melt tanks" is said of no soldiers and no tanks in particular."""
    if [token.kind for token in clause.tokens] != ["noun", "verb", "noun"] or clause.verb != "attack":
        return False
    general = all(noun.bare and noun.names and not noun.owner and not fixed(noun.names) for noun in clause.nouns)
    return (
        general and clause.tokens[1].word not in ("attack", "hit", "engage") and clause.nouns[1].names != ("harvester",)
    )


def _warns(clause: Segment, rest: Sequence[Segment]) -> bool:
    """In "mammoths in the south, stay away", they are the enemy's."""
    if not rest or not clause.nouns or any(token.kind not in ("noun", "spot", "only") for token in clause.tokens):
        return False
    theirs: list[Noun | Spot] = [spot for spot in clause.spots if spot.anchor == "enemy_base" and not spot.feature]
    theirs += [noun for noun in clause.nouns[1:] if noun.owner == "their" and not noun.names]
    if any(one.prep == "at" for one in theirs) and clause.nouns[0].names and not clause.nouns[0].count:
        return True
    seen = all(noun.names and (noun.amount in ("", "a", "some", "lots") or "too" in noun.said) for noun in clause.nouns)
    flees = rest[0].verb in (FIGHTING if rest[0].denied else ("retreat", "avoid"))
    everywhere = any(not spot.place() for spot in clause.spots)
    return seen and (everywhere or (flees and not rest[0].nouns and rest[0].joint != "then" and bool(clause.spots)))


def orders_nothing(remark: Segment) -> bool:
    """Whether it is plain that a remark hides no order. Any other is admitted as not understood."""
    first = remark.tokens[0]
    if any(noun.count and not noun.prep for noun in remark.nouns[1:]):
        return False
    if first.kind == "reason":
        return not remark.gates
    theirs = first.kind == "them" or getattr(first, "owner", "") == "their"
    return theirs and not (remark.gates or remark.all("unknown") or len(remark.all("verb")) > 1)


def _states(clause: Segment) -> bool:
    first, second = clause.tokens[0], at(clause.tokens, 1)
    subject = isinstance(first, Noun) or first.form == "ing"
    if subject and any(token.word in FACTUAL for token in clause.tokens) and not clause.spots:
        return True
    owns = first.word in ("weve", "ive", "weve got", "ive got") and clause.verb == "have" and bool(clause.nouns)
    neglected = first.word in ("nobody", "no one", "noone") and second.word in ("is", "was")
    if owns or neglected or first.kind == "reason" or (first.of("them", "they") and second.kind != "nothing"):
        return True
    if (isinstance(first, Noun) and first.owner == "their") or (
        first.kind == "spot" and second.kind in ("be", "state")
    ):
        return second.kind in ("be", "verb", "state") and not clause.all("first")
    if isinstance(first, Noun) and second.word in ("is", "are", "keeps") and at(clause.tokens, 2).form == "ing":
        return True
    told = next((token for token in clause.tokens[1:] if token.kind not in ("only", "just", "not")), second)
    reports = told.of("verb", "have", "see", "lose") or second.kind in ("be", "state")
    counts = first.word == "i" and second.kind == "noun" and not clause.verb
    ours = first.kind == "subject" and first.word != "you" and (reports or counts)
    return (ours or (first.word in ("were", "im", "theres") and second.kind != "idea")) and not clause.all("stop")
