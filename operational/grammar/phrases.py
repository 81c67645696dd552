"""Tokens gathered into phrases: numbers, times, places, and nouns with their amounts."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from operational.grammar.lexicon import JOINTS, amounts
from operational.grammar.senses import in_context
from operational.grammar.tokens import Token, at
from operational.names import covers
from operational.wording import TICKS_A_SECOND

BOUNDS = ("at_most", "at_least", "over", "under", "exactly")
_SCREEN = {"left": "west", "right": "east", "middle": "centre"}
_BASES = {"our": "our_base", "nearest": "our_base", "their": "enemy_base", "ally": "ally_base"}
_Found = tuple[list[Token], int] | None
"""What takes the place of some tokens, and the index after them."""


@dataclass
class Noun(Token):
    names: tuple[str, ...] = ()
    """Empty for the army at large."""
    owner: str = ""
    amount: str = ""
    """A meaning under `amount` in the lexicon, or `no`."""
    count: int | None = None
    share: float = 0
    prep: str = ""
    said: str = ""
    """The amount as it was written."""
    times: bool = False
    """Whether the count multiplies an earlier one."""

    @property
    def bare(self) -> bool:
        return not (self.amount or self.share or self.prep or self.count is not None)

    @property
    def plural(self) -> bool:
        return self.form == "s"


@dataclass
class Spot(Token):
    feature: str = ""
    anchor: str = ""
    """`base` is whichever base the verb suggests."""
    avenue: str = ""
    way: bool = False
    """Whether it was called a flank or a route."""
    prep: str = ""
    count: int = 0

    def place(self, base: str = "our_base") -> str:
        anchor = base if self.anchor == "base" or (self.feature == "ore" and not self.anchor) else self.anchor
        return f"{self.feature} near {anchor or 'our_base'}" if self.feature else anchor


def phrases_of(tokens: list[Token]) -> list[Token]:
    for rule in (_order_number, in_context, _number, _measure, _spot, _noun):
        tokens = _applied(rule, tokens)
    return tokens


def _applied(rule: Callable[[list[Token], int], _Found], tokens: list[Token]) -> list[Token]:
    made, index = [], 0
    while index < len(tokens):
        found, after = rule(tokens, index) or ([], 0)
        for token in found:
            token.start, token.end = tokens[index].start, tokens[after - 1].end
        made += found if after else [tokens[index]]
        index = after or index + 1
    return made


def _order_number(tokens: list[Token], index: int) -> _Found:
    """ "Order 2" and "orders 1 and 3", but not "order 2 tanks"."""
    token, number, after = tokens[index], at(tokens, index + 1), at(tokens, index + 2)
    if token.word not in ("order", "orders", "task") or number.kind != "number" or not number.value.isdigit():
        return None
    if after.kind in ("thing", "army", "group", "scale", "power") or after.of("amount", "more"):
        return None
    found, end = [Token("amend", number.value)], index + 2
    while at(tokens, end).kind in ("and", "comma") and at(tokens, end + 1).kind == "number":
        if (
            at(tokens, end + 2).kind not in (*JOINTS, "prep")
            or (token.word == "order" and tokens[end].kind == "comma")
            or not tokens[end + 1].value.isdigit()
        ):
            break
        found, end = [*found, Token("amend", tokens[end + 1].value)], end + 2
    return found, end


def _number(tokens: list[Token], index: int) -> _Found:
    token, end = tokens[index], index + 1
    if token.of("amount", "a") and at(tokens, end).kind in ("scale", "span"):
        token = Token("number", "1")
    if token.kind != "number":
        return None
    value, after = float(token.value), at(tokens, end)
    if token.word.endswith("ty") and after.kind == "number" and float(after.value) < 10:
        value, end = value + float(after.value), end + 1
    elif after.kind == "or" and at(tokens, end + 1).of("number") and at(tokens, end + 1).value == f"{value + 1:g}":
        end += 2
    elif after.kind == "and" and at(tokens, end + 1).word == "a half":
        value, end = value + 0.5, end + 2
    while at(tokens, end).kind == "scale":
        value, end = min(value * float(tokens[end].value), 1e9), end + 1
    return [Token("number", f"{value:.10g}", word=token.word)], end


def _measure(tokens: list[Token], index: int) -> _Found:
    """Times, in ticks, and shares, odds, cells and sums of money."""
    token, second, third = tokens[index], at(tokens, index + 1), at(tokens, index + 2)
    if token.kind == "clock":
        minutes, seconds = map(int, token.value.split(":"))
        return [Token("time", str((minutes * 60 + seconds) * TICKS_A_SECOND), form="clock")], index + 1 + second.of(
            "span"
        )
    if token.kind == "span" and second.kind == "number" and not token.form:
        return [Token("time", str(_ticks(second, token)), form="clock")], index + 2
    if token.word == "$" and second.kind == "number":
        return [Token("sum", second.value)], index + 2
    if token.kind == "cell" and second.kind == "money":
        return [Token("sum", token.value.replace(",", ""))], index + 2
    if token.word == "x" and second.kind == "number":
        if third.word == "y" and at(tokens, index + 3).kind == "number":
            return [Token("cell", f"{second.value},{tokens[index + 3].value}")], index + 4
        return [Token("number", second.value, form="times")], index + 2
    if token.word == "(" and [one.kind for one in tokens[index + 1 : index + 5]] == ["number", "comma"] * 2:
        return [Token("cell", f"{second.value},{tokens[index + 3].value}")], index + 5
    if token.word == "(" and second.kind == "cell" and third.word == ")":
        return [second], index + 3
    if (
        token.word in ("at", "until", "till")
        and second.kind == "number"
        and (third.kind in (*JOINTS, "instead"))
        and at(tokens, index - 1).of("verb", "attack", "hold", "wait")
        and float(second.value) <= 60
    ):
        return [token, Token("time", str(_ticks(second, Token("span", "60"))), form="clock")], index + 2
    if token.kind != "number":
        return None
    if second.kind == "span" or (second.of("amount", "more") and third.kind == "span"):
        end = index + 2 + (second.kind != "span")
        ticks = _ticks(token, tokens[end - 1])
        if at(tokens, end).kind == "number" and at(tokens, end + 1).of("span", "1"):
            ticks, end = ticks + _ticks(tokens[end], tokens[end + 1]), end + 2
        into = at(tokens, end).word in ("in", "into") and at(tokens, end + 1).kind not in ("compass", "site", "owner")
        return [Token("time", str(ticks), form="clock" if into or "mark" in second.word else "")], end + into
    if second.kind == "percent":
        return [Token("share", str(float(token.value) / 100))], index + 2
    if second.kind == "money":
        return [Token("sum", token.value)], index + 2 + third.of("money")
    if (
        second.word in ("to", ":", "on")
        and third.kind == "number"
        and at(tokens, index + 3).kind not in ("thing", "span")
    ):
        ratio = float(token.value) / (float(third.value) or 1)
        return [Token("ratio", f"{ratio:.3g}")], index + 3 + at(tokens, index + 3).of("odds")
    end = index + 2 + (second.word == ",")
    other, before = at(tokens, end - 1), at(tokens, index - 1)
    if (
        other.kind == "number"
        and at(tokens, end).kind not in ("thing", "span")
        and before.kind in ("area", "prep", "verb", "amend")
    ):
        return [Token("cell", f"{token.value},{other.value}")], end
    return None


def _ticks(number: Token, span: Token) -> int:
    return round(float(number.value) * (1 if span.value == "tick" else int(span.value) * TICKS_A_SECOND))


def _plain_spot(tokens: list[Token], index: int) -> tuple[Spot, int] | None:
    spot, owner, end = Spot("spot"), "", index
    if at(tokens, end).word == "it":
        return None
    while at(tokens, end).kind in ("number", "it") or at(tokens, end).of("amount", "a", "all", "some", "another"):
        spot.count, end = int(float(tokens[end].value)) if tokens[end].kind == "number" else spot.count, end + 1
    counted = end > index and tokens[index].kind != "it"
    while at(tokens, end).kind == "owner" or (at(tokens, end).kind == "area" and at(tokens, end + 1).kind == "cell"):
        owner, end = tokens[end].value if tokens[end].kind == "owner" else owner, end + 1
    head = end
    if (token := at(tokens, end)).kind in ("compass", "cell"):
        spot.anchor, end = _SCREEN.get(token.value, token.value), end + 1
        spot.avenue = token.value if token.value in _SCREEN else ""
        if at(tokens, end).kind == "unknown" and tokens[end].word in tuple("bcdefgh"):
            spot.anchor, spot.avenue, end = f"{spot.anchor}-{tokens[end].word}", "", end + 1
    if (token := at(tokens, end)).kind == "feature":
        spot.feature, spot.form, spot.avenue, end = token.value, token.form, "", end + 1
        spot.anchor = spot.anchor or _BASES.get(owner, "")
    elif token.kind == "site":
        sites = {"base": _BASES.get(owner, "base"), "home": _BASES.get(owner, "our_base"), "beacon": "beacon"}
        spot.anchor, spot.avenue, end = spot.anchor or sites.get(token.value, ""), "", end + 1
    elif end == head and owner and (token.of("area", "area") or (owner == "ally" and token.kind != "thing")):
        spot.anchor, head = _BASES[owner], -1
    while end != head and at(tokens, end).kind == "area":
        spot.way, end = spot.way or tokens[end].value == "way", end + 1
    return (spot, end) if end != head and (spot.feature or not counted) else None


def _spot(tokens: list[Token], index: int) -> _Found:
    start = index
    while at(tokens, start).kind == "prep" and start < index + 3:
        start += 1
    if not (found := _plain_spot(tokens, start)):
        return None
    spot, end = found
    preps = [token.value for token in tokens[index:start]]
    spot.prep = next(
        (prep for prep in ("away", "off", "via", "from", "around") if prep in preps),
        at(tokens, start - 1).value if preps else "",
    )
    spot.prep = "via" if spot.avenue and at(tokens, start - 1).word == "by" and preps else spot.prep
    base = _plain_spot(tokens, end + 1) if at(tokens, end).of("prep", "of") and not spot.feature else None
    if base and base[0].anchor.endswith("base") and not base[0].feature:
        sided = base[0].anchor == "enemy_base" and spot.avenue != "middle"
        base[0].prep, base[0].value = spot.prep, "" if base[0].anchor == "enemy_base" else "roughly"
        return [base[0], *([replace(spot, prep="via")] if sided else [])], base[1]
    if base and spot.anchor and not spot.way and (base[0].feature or base[0].avenue == "middle"):
        return [replace(base[0], prep=spot.prep, avenue="", value="roughly")], base[1]
    joined = at(tokens, end).of("prep", "near", "at", "of", "around", *["to"] * (spot.prep != "from"))
    if (spot.feature or spot.anchor.endswith("base")) and joined and (near := _plain_spot(tokens, end + 1)):
        vague = not spot.anchor or (
            spot.anchor in ("our_base", "enemy_base", "base") and not near[0].anchor.endswith("base")
        )
        if vague and not near[0].feature and not near[0].way and (spot.feature or not near[0].avenue):
            spot.anchor, end = near[0].anchor, near[1]
            if (
                at(tokens, end).of("prep", "of")
                and (base := _plain_spot(tokens, end + 1))
                and base[0].anchor.endswith("base")
            ):
                spot.anchor, end = base[0].anchor if base[0].anchor == "enemy_base" else spot.anchor, base[1]
    if spot.feature and not spot.anchor and at(tokens, end).of("compass") and (near := _plain_spot(tokens, end)):
        spot.anchor, end = (spot.anchor, end) if near[0].feature or near[0].way else (near[0].anchor, near[1])
    elif spot.feature and at(tokens, end).of("owner", "nearest") and (near := _plain_spot(tokens, end + 1)):
        spot.anchor, end = near[0].anchor, near[1]
    elif spot.feature and not spot.anchor and at(tokens, end).of("prep", "near") and at(tokens, end + 1).kind in JOINTS:
        spot.anchor, end = "our_base", end + 1
    elif spot.feature and not spot.anchor and at(tokens, end).of("prep", "near") and at(tokens, end + 1).of("them"):
        spot.anchor, end = "enemy_base", end + 2
    return [spot], end


def _noun(tokens: list[Token], index: int) -> _Found:
    noun, end = Noun("noun"), index
    if tokens[end].of("prep") and not tokens[end].of("prep", "up", "down", "out", "off"):
        noun.prep, end = tokens[end].value.replace("of", ""), end + 1
    start, grouped = end, False
    while end < start + 8 and _qualified(noun, at(tokens, end), end > start):
        grouped, end = grouped or tokens[end].kind == "group", end + 1
    head = at(tokens, end)
    if head.kind == "thing":
        noun.names, noun.form, noun.word, end = tuple(head.value.split()), head.form, head.word, end + 1
        after = at(tokens, end)
        if after.kind == "thing" and after.value != head.value and covers(after.value.split(), noun.names):
            noun.form, end = after.form, end + 1
        elif after.of("army", "army") or after.kind == "group":
            noun.form, noun.amount, end = "s", "" if noun.amount == "a" else noun.amount, end + 1
    elif head.kind == "army":
        noun.value, noun.word, noun.form, end = head.value, head.word, "s", end + 1
        if at(tokens, end).of("prep", "of") and (inner := _noun(tokens, end + 1)):
            return [replace(inner[0][0], prep=noun.prep)] if isinstance(inner[0][0], Noun) else [], inner[1]
    elif head.kind == "power" and end > start:
        return [replace(head, word=noun.amount or "a", form="s" if noun.amount == "no" else head.form)], end + 1
    elif head.of("verb", "scout") and (noun.count or noun.amount == "a"):
        return [replace(noun, count=noun.count or 1, amount=""), head], end + 1
    elif not (grouped or noun.share or noun.amount == "rest" or (noun.amount == "all" and head.kind != "idea")):
        return None
    if grouped and noun.count in (None, 1) and not noun.share:
        noun.count, noun.amount = amounts()["counts"]["some_units"], ""
    if at(tokens, end).of("number") and tokens[end].form == "times":
        noun.count, end = int(float(tokens[end].value)), end + 1
    return [noun], end


def _qualified(noun: Noun, token: Token, within: bool) -> bool:
    """Whether this word says whose, or how many, and if so notes it."""
    if token.kind == "owner":
        noun.owner = noun.owner if token.value == "nearest" else token.value
    elif token.kind == "number" and noun.count is None and token.form != "times" and float(token.value).is_integer():
        noun.count = int(float(token.value))
        noun.times = token.word.endswith("fold")
        noun.amount = {"a": "", "another": "more", "all": ""}.get(noun.amount, noun.amount)
    elif token.kind == "ordinal" and noun.amount not in BOUNDS:
        noun.count, noun.amount = int(token.value), "under" if noun.amount == "no" else "ordinal"
    elif token.kind == "share" and not noun.share:
        noun.share, noun.amount = float(token.value), noun.amount if noun.amount in BOUNDS else ""
    elif token.of("not", "no") and not noun.amount:
        noun.amount = "no"
    elif token.kind == "amount":
        noun.said += token.word
        if noun.amount in ("", "a", "some", "all") or (noun.amount, token.value) == ("more", "lots"):
            noun.amount = token.value
        elif noun.amount != token.value and (
            noun.amount not in ("lots", "fewer", "no", *BOUNDS) or token.value not in ("a", "more", "all")
        ):
            if (noun.amount, token.value) != ("lots", "fewer"):
                return False
            noun.amount = "fewer"
    else:
        return token.kind == "group" or (within and token.of("prep", "of")) or token.word in ("those", "these", "that")
    return True
