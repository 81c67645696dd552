"""Reads each clause in the light of its neighbours: what "then", "otherwise", "them" and a missing verb point back to."""

from dataclasses import dataclass, field, replace

from operational.grammar.clauses import FIGHTING, LIGHT, MAKING, Clause, clauses_of
from operational.grammar.conditions import Gate, gated
from operational.grammar.effects import Effect, Undo
from operational.grammar.frame import Frame, frame_of
from operational.grammar.meaning import meaning
from operational.grammar.phrases import Noun, phrases_of
from operational.grammar.production import fixed, named
from operational.grammar.tokens import Token, Unsure, at


@dataclass
class Saying:
    """One clause, understood or not."""

    words: str
    joint: str
    frame: Frame = field(default_factory=Frame)
    effects: list[Effect] | None = None
    """None if it was not understood."""
    remark: bool = False
    """It tells of the battle or gives a reason, and orders nothing."""
    leading: list[Gate] = field(default_factory=list)
    """Conditions that opened it, and reach on to the next clause."""


def sayings_of(line: str, tokens: list[Token], now: int) -> list[Saying]:
    sayings: list[Saying] = []
    for clause in clauses_of(gated(phrases_of(tokens), now)):
        last = next((saying for saying in reversed(sayings) if not saying.remark), None)
        saying = Saying(clause.words(line), clause.joint, remark=_is_remark(clause))
        if saying.remark or clause.question:
            saying.remark = not clause.question
            sayings.append(saying)
            continue
        _carry_conditions(clause, saying, last)
        try:
            _understand(clause, saying, last, now)
        except Unsure:
            if last and _qualifies(clause) and not (clause.joint == "run_on" and sayings[-1].remark):
                last.effects = None
        sayings.append(saying)
    return sayings


def _is_remark(clause: Clause) -> bool:
    first, second = clause.tokens[0], at(clause.tokens, 1)
    if first.kind == "reason" or (first.of("them", "they") and second.kind != "nothing"):
        return True
    if isinstance(first, Noun) and first.owner == "their" or (first.kind == "spot" and second.kind in ("be", "state")):
        return second.kind in ("be", "verb", "state") and not clause.all("first")
    ours = (
        first.kind == "subject"
        and first.word != "you"
        and (second.of("verb", "have", "see", "lose") or second.kind in ("be", "state"))
    )
    return (ours or (first.word in ("were", "im", "theres") and second.kind != "idea")) and not clause.all("stop")


def _qualifies(clause: Clause) -> bool:
    """Whether words that were not understood may have been meant to limit the clause before them."""
    if clause.joint == "run_on" or (clause.joint == "or" and not clause.denied):
        return True
    opening = clause.tokens[0].kind in ("not", "gate", "if", "except", "without", "only", "banned", "sequence")
    return not (clause.verb or clause.nouns) and (opening or clause.joint == "but") or clause.tokens[0].kind == "except"


def _carry_conditions(clause: Clause, saying: Saying, last: Saying | None) -> None:
    opening = clause.tokens[: 2 if clause.tokens[0].kind == "only" else 1]
    saying.leading = [token for token in opening if isinstance(token, Gate)]
    if last and last.leading and not clause.gates:
        broken = not all(gate.tests for gate in last.leading)
        if clause.joint in ("and", "run_on", "or") or (
            clause.joint == "comma" and (broken or not (clause.denied and not clause.verb))
        ):
            saying.leading = last.leading
            clause.tokens = [*clause.tokens, *last.leading]


def _understand(clause: Clause, saying: Saying, last: Saying | None, now: int) -> None:
    if undo := clause.all("undo"):
        if any(token.kind not in ("undo", "it", "just", "subject", "onward", "rule") for token in clause.tokens):
            raise Unsure
        saying.effects = [Undo(undo[0].value == "all")]
        return
    if last and last.effects is None and clause.joint in ("then", "else", "run_on", "rather"):
        raise Unsure
    since = last.frame.until.tick if last and last.frame.until and clause.joint == "then" else None
    saying.frame = frame = frame_of(clause, round(since or now))
    if "later" in frame.marks and not frame.when:
        saying.joint = "then"
    if clause.joint == "rather":
        if frame.denial or not last or last.frame.denial:
            raise Unsure
        frame.denial = "not"
    if last:
        _refer_back(saying, last)
    if frame.marks & {"without"} and frame.verb in ("", *MAKING) and len(frame.nouns) == 1:
        frame.denial, frame.marks = "not" if not frame.denial else "", frame.marks - {"without"}
        if not frame.denial:
            raise Unsure
    elif "without" in frame.marks:
        _without(frame, clause)
    if not any(
        token.kind not in ("gate", "onward", "subject", "later", "it") for token in clause.tokens
    ) and clause.all("onward"):
        saying.effects = []
        return
    saying.effects = meaning(frame)


def _without(frame: Frame, clause: Clause) -> None:
    """ "Don't attack without artillery" waits for some; "build tanks without artillery" forbids it."""
    start = clause.all("without")[0].start
    lacking = [noun for noun in frame.nouns if noun.start > start]
    if not lacking or frame.until:
        raise Unsure
    frame.subjects, frame.objects = (
        [noun for noun in nouns if noun.start < start] for nouns in (frame.subjects, frame.objects)
    )
    if frame.denial:
        frame.until = Gate(
            "gate", tests=[{"gauge": "our_count", "of": noun.names, "value": noun.count or 1} for noun in lacking]
        )
    else:
        frame.excepted = lacking
    frame.marks.discard("without")


def _refer_back(saying: Saying, last: Saying) -> None:
    frame, before = saying.frame, last.frame
    if saying.joint == "else":
        if not (before.when or before.until) or (frame.when and frame.until):
            raise Unsure
        frame.until, frame.when = frame.until or before.when, frame.when or (None if before.when else before.until)
    elif saying.joint == "then" and before.until and not frame.when:
        frame.when = before.until
    elif saying.joint == "and" and before.verb == "wait" and not frame.when:
        frame.when = before.until
    if before.verb == "wait" and frame.when and frame.when is before.until and not before.spots:
        last.effects = []
    ours = [noun for noun in before.nouns if noun.names and noun.owner != "their" and not fixed(noun.names)]
    sent = (
        frame.verb in ("send", "keep", "hold", "gather", "go")
        or "with" in frame.marks
        or {"send", "use", "have"} & {*frame.light}
    )
    if (
        frame.marks & {"them", "it"}
        and ours
        and sent
        and not before.denial
        and before.verb in ("", *LIGHT)
        and not any(not fixed(n.names) and n.owner != "their" for n in frame.nouns)
    ):
        frame.subjects = [
            replace(noun, prep="", amount="a" if noun.amount == "a" else "") for noun in ours
        ] + frame.subjects
        frame.marks -= {"them", "it"}
        saying.joint = "then" if before.verb in MAKING and ours[0].count else saying.joint
    elif "it" in frame.marks and not frame.spots and not frame.nouns and before.spots and frame.verb:
        frame.spots = [replace(spot, prep="") for spot in before.spots]
        saying.joint = (
            "then" if before.verb in ("scout", "attack", "capture", "take") and saying.joint == "and" else saying.joint
        )
    for noun in frame.nouns:
        if noun.amount == "rest" and (share := sum(one.share for one in before.nouns)):
            noun.share = round(max(0, 1 - share), 2)
    if not frame.verb and not frame.ideas and not frame.powers and saying.joint != "end" and "amend" not in frame.marks:
        _borrow_verb(frame, before, saying.joint)
    elif not frame.verb and before.verb in FIGHTING and "first" in frame.marks:
        _borrow_verb(frame, before, saying.joint)


def _borrow_verb(frame: Frame, before: Frame, joint: str) -> None:
    if (
        before.denial
        and not frame.denial
        and frame.nouns
        and joint == "comma"
        and not frame.marks
        and frame.nouns[0].bare
        and not frame.spots
    ):
        raise Unsure
    if (
        any(noun.amount in ("no", "no_more") for noun in before.nouns)
        and joint == "comma"
        and frame.nouns
        and frame.nouns[0].bare
        and not (frame.marks or frame.spots or frame.denial or frame.when or frame.until)
    ):
        raise Unsure
    if any(noun.amount in ("no", "no_more", "more", "fewer") for noun in frame.nouns) or frame.marks & {
        "only",
        "just",
        "back",
    }:
        return
    targeted = any(noun.prep != "with" for noun in before.objects if noun.names)
    prey = (
        fixed(named(frame.nouns))
        or named(frame.nouns) == ("harvester",)
        or any(noun.owner == "their" for noun in frame.nouns)
    )
    if (
        before.verb in ("", *MAKING, "go", "focus")
        and not (before.verb == "focus" and prey)
        and not ("first" in before.marks and not before.verb and before.nouns and before.nouns[0].plural and prey)
    ):
        frame.verb = (
            before.verb
            if frame.nouns and not frame.spots and before.verb not in ("go", "limit") and not frame.denial
            else ""
        )
    elif frame.spots and not prey:
        frame.verb = before.verb if not before.denial and before.verb != "wait" else ""
    elif (
        frame.nouns
        and (targeted or prey and "first" in frame.marks or not before.verb)
        and (joint != "comma" or prey)
        and not before.denial
    ):
        frame.verb, frame.subjects, frame.objects = before.verb or "aim", [], frame.nouns
        frame.marks |= before.marks & {"first"}
