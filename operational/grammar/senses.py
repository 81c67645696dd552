"""Words whose sense hangs on their neighbours."""

import itertools
from dataclasses import replace

from operational.grammar.lexicon import JOINTS
from operational.grammar.tokens import NOTHING, Token, at
from operational.names import covers

_PLACED = ("attack", "press", "rush", "raid", "defend", "go", "send", "scout", "gather", "expand", "fortify", "capture")


def in_context(tokens: list[Token], index: int) -> tuple[list[Token], int] | None:
    """What takes this word's place, and the index after it. None leaves it as it is."""
    before, token, after = at(tokens, index - 1), tokens[index], at(tokens, index + 1)
    opens = before.kind in ("nothing", *JOINTS)
    named = ("thing", "site", "feature", "army", "compass", "power")
    sense: tuple[str, str] | None = None
    if (
        token.word in ("right", "no", "wait", "hold on", "hang on", "guys", "boys", "lads", "man")
        and opens
        and after.kind == "comma"
    ):
        return [], index + 1
    if token.word == "right" and after.of("prep", "to", "at", "via", "down", "up") and not before.of("prep"):
        return [], index + 1
    if token.word in ("man", "guys") and after.kind == "end" and before.kind != "number":
        return [], index + 1
    if token.kind == "amount" and token.value == "a" and after.of("verb") and after.value != "scout":
        return [], index + 1
    if token.of("owner", "our") and after.kind == "verb":
        return [], index + 1
    if (
        token.word == "left"
        and before.kind in ("thing", "army", "be")
        and after.kind in (*JOINTS, "verb")
        and any(one.kind == "if" for one in tokens[max(0, index - 7) : index])
    ):
        return [], index + 1
    if token.word in ("onward", "forward") and before.kind in ("clock", "span"):
        return [], index + 1
    if token.of("amount", "between") and after.kind in ("number", "clock") and at(tokens, index + 2).kind == "and":
        high, unit = at(tokens, index + 3), at(tokens, index + 4)
        if unit.kind == "thing":
            return [
                Token("amount", "at_least"),
                after,
                replace(unit),
                Token("and"),
                Token("amount", "at_most"),
                high,
                unit,
            ], index + 5
        if any(one.of("verb", "attack", "raid", "rush") for one in tokens):
            return [Token("prep", "at", word="at"), after], index + 4
        spans = [replace(unit)] if unit.kind == "span" else []
        return [Token("prep", "at", word="at"), after, *spans, Token("if", "until"), high], index + 4
    if (
        token.word.endswith("back to")
        and token.kind == "onward"
        and after.kind in ("site", "compass", "feature", "owner", "cell", "number")
    ):
        return [Token("verb", "retreat", word=token.word), Token("prep", "to", word="to")], index + 1
    if token.kind == "here" or (token.word == "there" and after.kind in JOINTS and _points(tokens, index)):
        return [Token("site", "beacon", word="here")] if _points(tokens, index) else [], index + 1
    if token.word == "me" and (before.of("verb", "defend") or before.of("prep", "to", "near")):
        return [Token("owner", "ally" if token.value == "ally" else "our"), Token("site", "base")], index + 1
    if token.word in ("his", "her", "their", "him", "them") and _means_ally(tokens, index):
        return [Token("owner", "ally"), *([Token("site", "base")] if token.kind == "them" else [])], index + 1
    if token.word in ("moment", "instant") and (after.kind in JOINTS or after.word == "to"):
        return [replace(token, kind="unknown")], index + 1
    if token.of("verb", "press") and token.word.endswith("coming") and _speaks_of_making(tokens[:index]):
        return [Token("onward"), Token("verb", "build", word="build"), Token("them", "them")], index + 1
    if opens and token.word in ("every time", "each time", "whenever") and _joint_after(tokens, index).value == "so":
        return [replace(token, kind="reason")], index + 1
    if token.word == "wait" and opens and after.of("not", "not"):
        return [], index + 1
    placed = before.kind == "compass" or (after.of("prep", "at") and at(tokens, index + 2).kind == "compass")
    if token.word == "one" and placed and (like := _named_before(tokens, index)).kind == "feature":
        return [replace(like)], index + 1
    if token.word == "but" and after.kind == "number" and before.value == "all":
        return [replace(token, kind="weighty")], index + 1
    if token.word == "no" and opens and after.of("not", "not"):
        return [], index + 1
    if (token.word in ("over", "above") and after.kind in ("compass", "site", "feature")) or (
        token.word == "over" and after.kind == "owner" and at(tokens, index + 2).kind in ("site", "feature")
    ):
        return [Token("prep", "via" if after.value == "bridge" else "at", word="over")], index + 1
    if token.word in ("built", "made") and before.kind in ("be", "thing", "power"):
        return [replace(token, form="ed")], index + 1
    if token.word == "a" and after.word in ("third", "fifth") and at(tokens, index + 2).form == "s":
        return [Token("share", f"{1 / int(after.value):.2f}")], index + 2
    if token.word in ("every", "each") and "span" in (after.kind, at(tokens, index + 2).kind):
        return [replace(token, kind="weighty")], index + 1
    if token.kind == "then" and token.word.startswith(("when", "once")) and after.kind == "end" and not opens:
        return [replace(token, kind="readiness")], index + 1
    if token.kind == "readiness" and opens:
        return [replace(token, kind="then")], index + 1
    if token.word in ("my friend", "my buddy") and opens and after.kind not in (*named, "area", "be"):
        return [], index + 1
    if token.word == "production":
        return [replace(token, form="the")], index + 1
    if token.kind == "number" and after.word in (".", ")", ":") and _numbers_a_list(tokens, index):
        return [Token("then" if token.value != "1" else "comma")], index + 2
    if (
        token.word in ("stay", "sit", "remain")
        and after.of("prep", "at")
        and at(tokens, index + 2).kind == "number"
        and at(tokens, index + 3).kind == "thing"
    ):
        return [Token("verb", "mass", word="stick to")], index + 2
    if token.word == "up to" and before.kind == "thing" and after.kind == "number":
        return [replace(token, value="at_least")], index + 1
    if token.word == "after" and after.of("owner", "their") and at(tokens, index + 3).kind in (*JOINTS, "prep"):
        return [Token("prep", "at", word="at")], index + 1
    chases = any(one.of("verb", "send") for one in tokens[max(0, index - 4) : index]) and after.form == "s"
    if token.word == "after" and chases and after.kind == "thing" and at(tokens, index + 2).kind in JOINTS:
        return [Token("prep", "at", word="at"), Token("owner", "their")], index + 1
    if token.word == "not" and opens and after.kind == "number" and at(tokens, index + 2).kind in JOINTS:
        return [], index + 2
    if token.kind == "ordinal" and after.of("span", "60"):
        return [replace(token, kind="number")], index + 1
    if token.word == "there" and after.kind in named:
        return [replace(token, kind="owner", value="their")], index + 1
    if (
        token.word in ("drop", "lose")
        and opens
        and after.kind == "thing"
        and (token.word == "lose" or after.form)
        and at(tokens, index + 2).kind in JOINTS
    ):
        return [replace(token, kind="stop", value="stop")], index + 1
    if token.kind == "number" and before.kind in ("and", "comma") and (thing := _counted_before(tokens, index)):
        return [token, replace(thing)], index + 1
    if token.kind == "number" and before.of("prep", "with") and after.kind in JOINTS:
        return [token, Token("army", "those")], index + 1
    if token.kind == "number" and before.of("verb", "send", "keep"):
        placed = after.kind in ("compass", "ride") or (
            after.kind == "prep" and at(tokens, index + 2).kind in ("site", "feature", "compass")
        )
        return ([token, Token("army", "those")], index + 1) if placed else None
    if token.word == "build" and before.kind == "thing" and after.kind in JOINTS:
        return [replace(token, value="mass", form="the")], index + 1
    if (token.word == "ahead" and before.kind == "verb") or (token.word == "from now" and before.kind != "span"):
        return [], index + 1
    if token.kind == "without" and (after.of("verb", "build", "use", "get", "mass") or opens or before.kind == "it"):
        return [replace(token, kind="not", value="not")], index + 1
    if token.kind == "ordinal" and before.kind == "thing" and after.kind in JOINTS:
        return [], index + 1
    if token.of("owner", "their") and after.kind == "verb" and after.value not in ("build", "scout", "expand"):
        return [token, Token("army", "army")], index + 2
    if token.word in ("ban", "limit", "cap") and before.kind == "thing" and after.kind in JOINTS:
        sense = "rule", "rule"
    elif (
        token.word == "while"
        and (after.word in ("we", "you") or after.of("owner", "our"))
        and (_ahead(tokens, index, "amount") or _ahead(tokens, index, "number"))
    ):
        sense = "if", "while"
    elif token.word in ("def", "d") and after.kind in ("site", "compass", "feature", "owner"):
        sense = "verb", "defend"
    elif token.word == "group" and opens and after.kind in ("army", "thing", "amount", "owner"):
        sense = "verb", "gather"
    elif token.word == "spot" and before.kind == "subject":
        sense = "verb", "see"
    elif token.word in ("enemy", "opponent") and after.kind in named:
        sense = "owner", "their"
    elif token.word == "second" and (before.kind != "number" or after.kind == "thing"):
        moment = after.kind in ("subject", "them") or (not opens and after.kind in ("army", "owner"))
        sense = ("ordinal", "2") if after.kind == "thing" else ("if", "when") if moment else ("then", "")
    elif token.word == "minute" and after.kind in ("subject", "them") and before.kind not in ("number", "amount"):
        sense = "if", "when"
    elif token.word == "min" and after.kind == "number" and before.kind != "number" and not before.of("prep"):
        sense = "amount", "at_least"
    elif token.word in ("cap", "capped") and after.kind != "feature" and _ahead(tokens, index, "number"):
        sense = ("verb", "limit") if not _ahead(tokens, index, "feature") else None
    elif token.word == "flank" and (opens or before.kind in ("thing", "army", "not", "verb") or before.word == "to"):
        sense = "verb", "flank"
    elif token.word in ("camp", "end") and opens:
        sense = ("verb", "hold") if token.word == "camp" else ("stop", "stop")
    elif token.word.startswith("turret") and any(one.of("thing", "pbox", "hbox", "ftur", "tsla") for one in tokens):
        sense = "thing", "gun"
    elif (token.word == "alone" and before.kind != "thing") or (
        token.word in ("idle", "clear", "open") and before.kind in named and after.kind in JOINTS
    ):
        sense = "weighty", "weighty"
    elif token.word == "no" and before.word in ("i", "we") and after.of("verb", "want"):
        sense = "not", "not"
    elif token.word == "her" and after.kind in JOINTS:
        sense = "them", "them"
    elif token.word == "siege" and after.kind in ("owner", "them", "site"):
        sense = "verb", "attack"
    elif token.word in ("building", "buildings") and (before.kind in ("owner", "amount") or token.word[-1] == "s"):
        sense = "thing", "building"
    elif token.word == "drop" and after.of("verb") and opens:
        sense = "stop", "cancel"
    elif token.word == "order" and (before.kind in ("thing", "verb", "it", "stop") or after.kind == "number"):
        sense = ("rule", "rule") if not opens else None
    elif token.word in ("there", "me", "us") and not opens and after.kind != "be":
        return [Token("it", "there")] if token.word == "there" else [], index + 1
    elif token.of("verb", "avoid") and after.kind in ("thing", "verb", "power", "idea"):
        shuns = after.kind == "thing" and any(one.of("verb", "attack", "raid", "press") for one in tokens)
        sense = None if shuns and not token.word.startswith("avoid") else ("not", "skip")
    elif token.word == "but" and (
        (before.of("army", "all") and after.kind == "thing") or before.word == "anything" or _no_unit(tokens, index - 1)
    ):
        sense = "except", "except"
    return ([replace(token, kind=sense[0], value=sense[1])], index + 1) if sense else None


def _points(tokens: list[Token], index: int) -> bool:
    """Whether "here" is a place that the speaker has marked, as in "attack here", and not as in "no ships here"."""
    clause = list(itertools.takewhile(lambda token: token.kind not in JOINTS, reversed(tokens[:index])))
    if any(token.kind in ("compass", "site", "feature", "back", "be") for token in tokens[:index]):
        return False
    if tokens[index].kind != "here" and len(clause) < index:
        return False
    towers = any(token.kind == "thing" and covers(("defence", "refinery"), token.value.split()) for token in clause)
    return (towers and not any(token.kind in ("not", "stop") for token in clause)) or any(
        token.kind == "power" or token.of("verb", *_PLACED) for token in clause
    )


def _means_ally(tokens: list[Token], index: int) -> bool:
    """As in "my teammate is in trouble, defend his base"."""
    clause = list(itertools.takewhile(lambda token: token.kind not in JOINTS, reversed(tokens[:index])))
    verbs = {token.value for token in clause if token.kind == "verb"}
    if not any(token.of("owner", "ally") for token in tokens[: index - len(clause)]):
        return False
    if tokens[index].kind == "them":
        return clause[0].of("verb", "defend") if clause else False
    foe = any(token.word.startswith(("enemy", "opponent")) for token in tokens[:index])
    helps = verbs & {"defend", "fortify"} or (verbs & {"send", "gather", "hold", "keep"} and not foe)
    return bool(helps) and not verbs & {"attack", "raid", "rush", "press", "aim", "scout", "capture"}


def _counted_before(tokens: list[Token], index: int) -> Token | None:
    """What the last number counts in "two pillboxes at the bridge and two at the choke"."""
    after = tokens[index + 1 + at(tokens, index + 1).of("amount", "more") :]
    places = ("site", "feature", "compass", "cell", "owner")
    if not (at(after, 0).kind == "compass" or (at(after, 0).kind == "prep" and at(after, 1).kind in places)):
        return None
    counted = [thing for one, thing in itertools.pairwise(tokens[:index]) if one.kind == "number"]
    return counted[-1] if counted and counted[-1].kind in ("thing", "army") else None


def _speaks_of_making(tokens: list[Token]) -> bool:
    """If so, "keep them coming" asks for more to be built, and not for another wave."""
    moves = any(token.of("verb", "attack", "press", "rush", "raid", "send") for token in tokens)
    return not moves and any(token.kind == "thing" for token in tokens)


def _joint_after(tokens: list[Token], index: int) -> Token:
    """The last word of the next break between clauses."""
    rest = itertools.dropwhile(lambda token: token.kind not in JOINTS, tokens[index:])
    return [NOTHING, *itertools.takewhile(lambda token: token.kind in JOINTS, rest)][-1]


def _named_before(tokens: list[Token], index: int) -> Token:
    """What "the south one" is, unless something has been counted that "one in the south" may be another of."""
    counted = any(token.kind == "number" for token in tokens[:index]) and at(tokens, index - 1).kind != "compass"
    return NOTHING if counted else next((one for one in reversed(tokens[:index]) if one.kind == "feature"), NOTHING)


def _no_unit(tokens: list[Token], index: int) -> bool:
    return at(tokens, index).kind == "army" and at(tokens, index - 1).kind == "not"


def _numbers_a_list(tokens: list[Token], index: int) -> bool:
    """As in "1. power 2. barracks"."""
    marks = [
        one.word
        for one, mark in itertools.pairwise(tokens)
        if one.kind == "number" and mark.word == tokens[index + 1].word
    ]
    return marks[:2] == ["1", "2"] and tokens[index].word in marks


def _ahead(tokens: list[Token], index: int, kind: str) -> bool:
    return any(token.kind == kind for token in tokens[index + 1 : index + 5])
