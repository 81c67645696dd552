"""Times and conditions: when an order begins, and when it ends."""

import itertools
from dataclasses import dataclass, field, replace
from typing import Any

from operational.grammar.lexicon import JOINTS, amounts
from operational.grammar.phrases import BOUNDS, Noun, Spot
from operational.grammar.tokens import Token, Unsure, at
from operational.names import covers, fixed, overlap
from operational.orders import MOST_COMPARISONS

Test = dict[str, Any]
"""The fields of a `Comparison`."""
POWER_BUILDINGS = {"nuke": "mslo", "shield": "iron", "chronoshift": "pdox"}
_OWNING = ("have", "get", "build", "mass", "maintain", "go", "use", "open", "add", "gather", "send", "capture", "take")
_FIGHTING = ("attack", "rush", "raid", "press")


@dataclass
class Gate(Token):
    """Its value is `when`, `until`, `before`, `for` or `bare`. With no tests, it was not understood."""

    tests: list[Test] = field(default_factory=list)
    either: bool = False

    @property
    def tick(self) -> float | None:
        return float(self.tests[0]["value"]) if [test["gauge"] for test in self.tests] == ["tick"] else None


def timed(role: str, tick: float) -> Gate:
    return Gate("gate", role, tests=[{"gauge": "tick", "value": tick}])


def opposite(test: Test) -> Test:
    return test | {"sign": ">=" if test.get("sign") == "<" else "<"}


def gated(tokens: list[Token], now: int) -> list[Token]:
    """With a gate in place of each time and condition."""
    made, index, topic = list[Token](), 0, tuple[str, ...]()
    while index < len(tokens):
        token = tokens[index]
        topic = token.names if isinstance(token, Noun) and token.owner != "their" else topic
        gate, end = _time(tokens, index, now) or _condition(tokens, index, now, topic, at(made, len(made) - 1))
        gate.start, gate.end = token.start, tokens[end - 1].end
        counted = [test["of"] for test in getattr(gate, "tests", ()) if test["gauge"] == "our_count" and "of" in test]
        topic = counted[-1] if counted else topic
        made.append(gate)
        index = end
    return made


def _time(tokens: list[Token], index: int, now: int) -> tuple[Token, int] | None:
    end = index
    while end < index + 3 and (at(tokens, end).kind in ("prep", "if", "first", "it") or at(tokens, end).word == "next"):
        end += 1
    end += at(tokens, end).of("amount", "at_least", "exactly", "another")
    if at(tokens, end).kind != "time" or tokens[index].word == "next":
        return None
    time, lead = tokens[end], [token for token in tokens[index:end] if token.kind != "amount"]
    if (shift := at(tokens, end + 1)).kind == "shift":
        return Token("shift", str(int(shift.value) * int(time.value))), end + 2
    said = {token.value if token.kind == "if" else token.word for token in lead}
    tick, clock = int(time.value), time.form == "clock"
    role = next((role for role in ("until", "before") if role in said), "before" if "by" in said else "when")
    if any(token.kind == "first" for token in lead):
        role = "until"
    elif said & {"for", "next"}:
        role = "until" if clock else "for"
    elif not clock and (
        said & {"in", "within"} or ("after" in said and tick <= now) or at(tokens, end + 1).of("later")
    ):
        return timed(role, tick + now), end + 1 + at(tokens, end + 1).of("later")
    elif not lead:
        role = "bare" if clock else "for"
    if not clock and any(token.word == "within" for token in lead):
        tick += now
    if at(tokens, end + 1).word == "to" and at(tokens, end + 2).kind == "time":
        tokens[end + 1] = Token("if", "until", tokens[end + 1].start, tokens[end + 1].end)
    return replace(timed(role, tick), form="" if lead else "alone"), end + 1


def _condition(tokens: list[Token], index: int, now: int, topic: tuple[str, ...], before: Token) -> tuple[Token, int]:
    token, after, start = tokens[index], at(tokens, index + 1), index + 1
    if (
        token.of("if", "before")
        and isinstance(after, Noun)
        and at(tokens, index + 2).kind in JOINTS
        and not _denied(tokens, index)
    ):
        return Token("sequence", "before"), start
    if (
        token.of("if", "before")
        and not _denied(tokens, index)
        and _orders_follow(tokens, start)
        and not at(tokens, start + 1).of("verb", "have")
    ):
        return Token("sequence", "before"), start + after.of("subject")
    if token.kind == "if":
        role = {"after": "when", "unless": "until"}.get(token.value, token.value)
    elif before.of("verb", "wait") and (token.of("prep", "for") or (isinstance(token, Noun) and token.prep == "for")):
        role, start = "until", index + (token.kind == "prep")
    elif (
        (isinstance(token, Noun) and token.prep == "at" and token.count and not before.of("verb", "aim"))
        or token.kind == "ratio"
        or (token.of("state", "ahead") and before.kind != "be" and token.word != "ahead")
    ):
        role, start = "when", index
    elif (
        token.of("prep", "at", "with") and (after.kind in ("ratio", "sum", "odds") or after.of("state", "ahead"))
    ) or (token.of("prep", "at", "with") and after.of("amount", "at_least") and at(tokens, index + 2).kind == "ratio"):
        role = "when"
    else:
        return token, index + 1
    gate, end = Gate("gate", role, form="alone" if token.kind == "ratio" else ""), start
    try:
        gate.tests, end = _Statement(tokens, start, now, topic).read()
        while at(tokens, end).kind in ("and", "or") and (more := _further(tokens, end + 1, now, gate.tests[-1])):
            gate.either, gate.tests, end = tokens[end].kind == "or", gate.tests + more[0], more[1]
        if token.kind == "if" and before.kind in ("nothing", *JOINTS) and _cut_short(tokens, end):
            gate.tests = []
            raise Unsure
    except Unsure:
        if token.value in ("before", "after") and _orders_follow(tokens, start):
            return Token("sequence", token.value), start + at(tokens, start).of("subject")
        while end < len(tokens) and tokens[end].kind not in ("end", "comma", "then"):
            end += 1
    if role == "while":
        gate.value, gate.tests, gate.either = "until", list(map(opposite, gate.tests)), not gate.either
    gate.tests = gate.tests if len(gate.tests) <= MOST_COMPARISONS else []
    gate.either &= len(gate.tests) > 1
    return gate, max(end, index + 1)


def _cut_short(tokens: list[Token], end: int) -> bool:
    """Whether words that are no order lie between a condition and its comma, and so were meant to be part of it."""
    rest = list(itertools.takewhile(lambda token: token.kind not in JOINTS, tokens[end:]))
    comma, after = at(tokens, end + len(rest)), at(tokens, end + len(rest) + 1)
    commands = any(
        token.kind in ("verb", "idea", "not", "stop", "only", "power", "time")
        or (isinstance(token, Noun) and (token.amount or token.count) and not token.prep)
        for token in rest
    )
    commands &= at(rest, 0).kind != "unknown"
    return bool(rest) and not commands and comma.kind == "comma" and after.kind in ("verb", "subject", "not", "stop")


def _denied(tokens: list[Token], index: int) -> bool:
    """Whether the clause that leads up to here says no."""
    clause = itertools.takewhile(lambda token: token.kind not in JOINTS, reversed(tokens[:index]))
    return any(token.kind in ("not", "stop") or getattr(token, "amount", "") == "no" for token in clause)


def _orders_follow(tokens: list[Token], index: int) -> bool:
    return at(tokens, index + at(tokens, index).of("subject")).kind in ("verb", "idea")


def _further(tokens: list[Token], index: int, now: int, last: Test) -> tuple[list[Test], int] | None:
    """A second condition, unless the words after "and" or "or" begin an order."""
    index += at(tokens, index).of("if", "when")
    first = at(tokens, index)
    if first.kind not in ("subject", "them", "noun", "sum", "time", "money", "odds", "prep"):
        return None
    statement = _Statement(tokens, index, now, ())
    if isinstance(first, Noun):
        if first.amount in ("no", "more", "fewer", "rest"):
            return None
        statement.theirs = last["gauge"].startswith("enemy") and first.owner != "our"
    try:
        tests, end = statement.read()
    except Unsure:
        return None
    if isinstance(first, Noun) and not first.count and last["gauge"] == tests[0]["gauge"] == "enemy_seen":
        tests[0]["value"] = last["value"]
    return tests, end


class _Statement:
    """Takes words for as long as they can belong to one statement about the battle."""

    def __init__(self, tokens: list[Token], index: int, now: int, topic: tuple[str, ...]) -> None:
        self.tokens, self.index, self.now, self.topic = tokens, index, now, topic
        self.theirs = self.denied = self.subject = self.it = False
        self.verb = self.state = self.bound = self.gauge = self.order = ""
        self.noun: Noun | None = None
        self.spot: Spot | None = None
        self.measure: Token | None = None

    @property
    def _whole(self) -> bool:
        return bool(self.noun or self.measure or self.state or self.spot or self.verb in (*_FIGHTING, "expand"))

    def read(self) -> tuple[list[Test], int]:
        while self._take(at(self.tokens, self.index), at(self.tokens, self.index + 1)):
            self.index += 1
        tests = self._tests()
        return ([opposite(tests[0])] if self.denied else tests), self.index

    def _take(self, token: Token, after: Token) -> bool:
        if token.kind in ("subject", "them"):
            if (
                self._whole
                and after.kind not in (*JOINTS, "ratio", "number")
                and not (self.state or self.verb in _FIGHTING)
            ):
                return False
            self.theirs |= token.kind == "them" and not (self.subject or self._whole)
            self.subject = True
        elif isinstance(token, Noun):
            if (
                self.noun
                and self.noun.bare
                and not self.noun.names
                and token.count
                and (token.prep == "at" or at(self.tokens, self.index - 1).kind in ("verb", "be"))
            ):
                token, self.noun = replace(token, owner=self.noun.owner), None
            if (
                self.noun
                or (
                    self._whole
                    and not self.verb
                    and token.prep != "with"
                    and not (self.state == "appear" and token.bare)
                )
                or token.prep in ("against", "away")
            ):
                return False
            self.noun = token
        elif token.kind == "power" and token.value in POWER_BUILDINGS and not self._whole:
            self.noun = Noun("noun", names=(POWER_BUILDINGS[token.value],))
        elif isinstance(token, Spot) and not self.spot:
            self.spot = token
        elif token.kind in ("sum", "ratio", "number", "time") and not self.measure:
            self.measure = token
        elif token.kind in ("money", "odds"):
            self.gauge = token.kind
        elif token.kind == "state" and not self.state:
            if token.word.startswith("arriv") and not (self.theirs or (self.noun and self.noun.owner == "their")):
                raise Unsure
            self.state = token.value
        elif token.of("amount", *BOUNDS, "lots") and (
            not self._whole or after.kind in ("number", "sum", "ratio", *JOINTS)
        ):
            self.bound = token.value
        elif token.of("not") and (not self._whole or after.kind == "state"):
            self.denied = not self.denied
        elif token.kind == "verb":
            if self._whole and not self._still_subject(token, after):
                return False
            self.verb, self.state = token.value, "ready" if token.form == "ed" and self.noun else self.state
        elif (token.kind == "it" or (token.kind == "amend" and token.value.isdigit())) and not self._whole:
            self.it, self.order = True, token.value if token.kind == "amend" else ""
        else:
            joins = token.of("prep") and after.kind in ("number", "ratio", "sum", "amount", "them", "subject", "time")
            return (
                joins
                or token.kind in ("be", "rule")
                or token.of("amount", "a")
                or (token.of("onward") and not self._whole)
            )
        return True

    def _still_subject(self, verb: Token, after: Token) -> bool:
        """The verb is the condition's in "if their tanks attack", and the order's in "if you see tanks attack"."""
        if self.verb or self.state or self.measure or not self.noun:
            return False
        if self.noun.owner == "their":
            return True
        return verb.form == "ed" or (
            verb.value in ("maintain", "have", "attack")
            and after.kind in ("number", "noun", "amount")
            and not self.noun.count
        )

    def _tests(self) -> list[Test]:
        measure, noun = self.measure, self.noun
        if measure and measure.kind == "time":
            if self.denied or noun or self.theirs or self.spot:
                raise Unsure
            return [{"gauge": "tick", "value": float(measure.value)}]
        value = float(measure.value) if measure else None
        if self.state in ("ahead", "behind") or self.gauge == "odds" or (measure and measure.kind == "ratio"):
            return [self._odds(value)]
        if value is not None and not noun and (self.gauge or (measure and measure.kind == "sum") or value >= 500):
            if self.theirs:
                raise Unsure
            return [{"gauge": "money"} | _bounded(self.bound, value)]
        if noun and measure and (measure.kind == "sum" or (value or 0) >= 500):
            gauge = "enemy_value" if self.theirs or noun.owner == "their" else "our_value"
            return [{"gauge": gauge, "of": noun.names} | _bounded(self.bound, value or 0)]
        self.state = self.state or ("ready" if self.order and not self.verb else "")
        ended = not noun and self.state in ("ready", "failed") and not self.theirs and (self.it or self.verb)
        if ended and (not self.spot or self.verb in _FIGHTING):
            return [
                {"gauge": "order_done" if self.state == "ready" else "order_failed", "about": self.order or self.verb}
            ]
        theirs = self.theirs or bool(noun and noun.owner == "their") or self.verb in ("see", "find")
        theirs |= at(self.tokens, self.index - 2).word == "if" and bool(noun and noun.bare and not noun.owner)
        if self.theirs and self.verb in _FIGHTING and noun and not (noun.prep or noun.owner == "their"):
            self.state = "attacked" if covers(("building", "harvester"), noun.names or ("tank",)) else self.state
        if self.state == "attacked" or (theirs and self._comes()):
            return [self._threat()]
        if self.spot and not noun:
            return self._place(theirs)
        if not noun and value is not None:
            noun = Noun("noun", names=self.topic)
        if not noun and theirs and self.verb in ("see", "find", "expand"):
            return [{"gauge": "enemy_seen"} | ({"of": ("yard",), "value": 2} if self.verb == "expand" else {})]
        if not noun or self.gauge or noun.word in ("water", "ocean"):
            raise Unsure
        return self._count(noun, theirs or (self.state == "appear" and noun.owner != "our"), value)

    def _comes(self) -> bool:
        if self.noun and self.noun.names and not self.spot:
            return False
        homeward = (
            self.spot and self.verb in ("", "go", "send", "get", "see", "mass") and self.spot.place() != "enemy_base"
        )
        return bool(
            self.verb in _FIGHTING or self.state == "appear" or homeward or (self.verb == "go" and not self.noun)
        )

    def _odds(self, value: float | None) -> Test:
        behind = (self.state == "behind") != (self.theirs and bool(self.state))
        if behind:
            return {"gauge": "odds", "sign": "<", "value": round(1 / (value or 1), 2)}
        if value is None and not self.state:
            raise Unsure
        return {
            "gauge": "odds",
            "sign": "<" if self.bound == "under" else ">=",
            "value": value or amounts()["odds"]["good"],
        }

    def _threat(self) -> Test:
        where = self.spot.place() if self.spot else "our_base"
        mine = self.noun and self.state == "attacked"
        if mine and self.noun and self.noun.names == ("harvester",):
            where = "ore near our_base"
        test: Test = {"gauge": "intruders"} if where == "our_base" else {"gauge": "enemy_count", "where": where}
        return test | ({"of": self.noun.names, "value": self.noun.count or 1} if self.noun and not mine else {})

    def _place(self, theirs: bool) -> list[Test]:
        assert self.spot
        if self.spot.place() == "enemy_base" and (self.verb in ("see", "find", "scout") or self.state == "appear"):
            return [{"gauge": "enemy_seen", "of": ("building",)}]
        if self.spot.feature == "derrick" and (self.verb in _OWNING or self.state == "ready"):
            return [
                {"gauge": "enemy_count" if theirs else "our_count", "of": ("derrick",), "value": self.spot.count or 1}
            ]
        if not theirs and self.verb in (*_OWNING, "hold", "") and (self.subject or self.state == "ready"):
            return [{"gauge": "our_count", "where": self.spot.place()}]
        raise Unsure

    def _count(self, noun: Noun, theirs: bool, value: float | None) -> list[Test]:
        counts, bound = amounts()["counts"], self.bound or noun.amount
        test: Test = {"of": noun.names, "where": self.spot.place() if self.spot else ""}
        if self.state == "dead" or self.verb == "lose" or (self.verb in _FIGHTING and noun.owner == "their"):
            if self.verb in _FIGHTING or (self.verb == "lose" and theirs):
                theirs = True
            if noun.count or noun.share or not (theirs or self.now):
                raise Unsure
            gone = test | {"gauge": "enemy_count" if theirs else "our_count", "sign": "<"}
            return [gone, {"gauge": "enemy_seen", "of": noun.names}] if theirs else [gone]
        if noun.share or self.state == "failed" or self.verb not in ("", "see", "find", "attack", "rush", *_OWNING):
            raise Unsure
        value = noun.count if value is None else value
        if value is None and self.verb in _FIGHTING and not theirs:
            raise Unsure
        if value is None and self.state == "ready" and noun.plural and noun.names and not fixed(noun.names):
            asked = [
                one.count
                for one in self.tokens
                if isinstance(one, Noun) and one.count and overlap(one.names, noun.names)
            ]
            value = asked[0] if asked else counts["some_units"]
        if value is None and not noun.names and not theirs and bound != "no":
            value = counts["big_army"]
        elif value is None:
            value = counts["massed"] if bound == "lots" and not theirs else 1
        bounded = _bounded("under" if bound in ("no", "no_more") else bound, value)
        ever = bounded["sign"] == ">=" and not self.spot
        return [test | bounded | {"gauge": "our_count" if not theirs else "enemy_seen" if ever else "enemy_count"}]


def _bounded(bound: str, value: float) -> Test:
    return {
        "sign": "<" if bound in ("under", "at_most") else ">=",
        "value": value + (bound in ("over", "at_most") and value < 500),
    }
