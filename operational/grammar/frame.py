"""A clause's words, sorted by the part that each plays."""

from dataclasses import dataclass, field, replace

from operational.grammar.conditions import Gate
from operational.grammar.phrases import BOUNDS, Noun, Spot
from operational.grammar.segment import FIGHTING, LIGHT, MAKING, Segment
from operational.grammar.tokens import Token, Unsure, at

_MARKS = (
    "only",
    "just",
    "first",
    "back",
    "ride",
    "instead",
    "onward",
    "later",
    "them",
    "it",
    "rule",
    "amend",
    "without",
    "context",
    "early",
    "readiness",
    "same",
)
_PARTICLES = ("down", "out", "off", "away")
_SEPARABLE = {
    ("take", "out"): "attack", ("take", "down"): "attack", ("send", "out"): "send", ("get", "out"): "get",
    ("get", "down"): "get",
    ("keep", "away"): "avoid", ("keep", "out"): "avoid", ("hold", "away"): "avoid", ("hold", "out"): "avoid",
}  # fmt: skip


@dataclass
class Slots:
    verb: str = ""
    light: tuple[str, ...] = ()
    """The verbs that led up to it."""
    denial: str = ""
    """`not`, `stop` or `cancel`."""
    marks: set[str] = field(default_factory=set)
    subjects: list[Noun] = field(default_factory=list)
    """Those before the verb."""
    objects: list[Noun] = field(default_factory=list)
    excepted: list[Noun] = field(default_factory=list)
    spots: list[Spot] = field(default_factory=list)
    powers: list[Token] = field(default_factory=list)
    ideas: list[str] = field(default_factory=list)
    loose: list[Token] = field(default_factory=list)
    """Numbers and amounts that belong to no noun."""
    when: Gate | None = None
    until: Gate | None = None
    deadline: Gate | None = None
    word: str = ""
    """The verb as it was written."""

    @property
    def nouns(self) -> list[Noun]:
        return self.subjects + self.objects


def frame_of(clause: Segment, now: int) -> Slots:
    tokens, frame = clause.tokens, Slots(clause.verb)
    verbs = [index for index, token in enumerate(tokens) if token.kind == "verb"]
    head = next((index for index in verbs if tokens[index].value not in LIGHT), verbs[-1] if verbs else len(tokens))
    frame.word, frame.light = at(tokens, head).word, tuple(tokens[index].value for index in verbs if index != head)
    frame.marks |= {"gate"} if clause.gates else set()
    if (
        at(tokens, head).kind == "verb"
        and at(tokens, head - 1).of("prep", "away", "from", "against")
        and not clause.all("stop")
    ):
        raise Unsure
    if _reports(clause, head):
        raise Unsure
    denials, excepting = list[str](), False
    for index, token in enumerate(tokens):
        before, after = at(tokens, index - 1), at(tokens, index + 1)
        if isinstance(token, Noun):
            if (
                token.prep == "against"
                or (token.amount == "over" and not (token.count or token.share) and frame.verb in ("focus", "want"))
                or (token.prep == "from" and frame.verb in ("defend", "retreat"))
            ):
                frame.marks.add("against")
            else:
                (frame.excepted if excepting else frame.subjects if index < head else frame.objects).append(
                    replace(token)
                )
        elif isinstance(token, Spot) and not excepting:
            frame.spots += [token] if token.place() else []
            frame.marks |= {token.value} - {""}
        elif (token.word == "enough" and after.kind == "noun" and verbs) or (
            token.of("not", "no") and after.kind == "verb" and not (after.form or _is_noun(tokens, index + 1))
        ):
            raise Unsure
        elif token.kind in ("not", "stop"):
            if index > head and before.form != "the" and not (token.kind == "not" and frame.verb in ("want", "allow")):
                raise Unsure
            denials.append("not" if token.kind == "not" else token.value)
        elif token.kind == "banned":
            denials.append("not")
        elif token.kind == "verb":
            _second_verb(frame, token, before, index > head)
        elif token.kind == "except":
            excepting = True
        elif token.kind == "power":
            frame.powers.append(token)
        elif token.kind == "idea":
            frame.ideas.append(token.value)
        elif token.kind == "them" and index < head < len(tokens) and not frame.light:
            raise Unsure
        elif token.kind == "only" and after.kind == "gate" and frame.verb in MAKING:
            continue
        elif token.kind in _MARKS:
            frame.marks.add(token.kind)
        elif token.kind in ("amount", "number", "share", "shift"):
            frame.loose += [] if token.value in ("a", "all", "some") else [token]
        elif token.kind == "prep":
            frame.marks.add(token.value)
        elif token.kind == "be":
            if after.word == "to" and index < head:
                continue
            if after.kind not in ("idea", "first", "amount", "spot", "verb", "noun", "only") or after.form == "ed":
                raise Unsure
            if after.kind == "verb" and token.word in ("is", "are", "am") and before.kind in ("noun", "spot"):
                raise Unsure
            if (getattr(before, "names", ()) and getattr(after, "names", ())) or before.kind == "number":
                raise Unsure
            if (token.word in ("thats", "its", "theres", "was", "looks") and not clause.all("only")) or (
                after.kind == "verb" and index and frame.light
            ):
                raise Unsure
        elif token.kind not in ("gate", "subject", "sequence") or (token.of("sequence", "before")):
            raise Unsure
    _deny(frame, denials)
    _particles(frame)
    left_there = frame.nouns or frame.marks & {"it", "them"}
    if frame.word.startswith("leav") and frame.spots and not left_there and not frame.spots[0].prep:
        if frame.spots[0].place() == "our_base":
            frame.verb, frame.spots = "attack", []
        else:
            frame.verb = "hold" if frame.denial else "avoid"
            frame.denial = ""
    _loose_amounts(frame)
    _gates(frame, clause.gates, now)
    return frame


def _reports(clause: Segment, head: int) -> bool:
    """Whether it tells what happens, as in "tanks coming from the north" and "our tanks got wrecked"."""
    verb, alone = at(clause.tokens, head), len(clause.all("verb")) == 1
    if verb.form == "ed":
        return verb.value not in ("allow", "limit", "want")
    return verb.form == "ing" and alone and verb.value not in MAKING and bool(getattr(clause.tokens[0], "names", ()))


def _is_noun(tokens: list[Token], index: int) -> bool:
    """ "No retreat" forbids it, but "no get back" and "no attack the north" may only lack a comma."""
    verb, after = tokens[index], at(tokens, index + 1)
    takes_object = isinstance(after, Noun | Spot) and not after.prep
    return not (takes_object or verb.value in LIGHT or " " in verb.word)


def _second_verb(frame: Slots, token: Token, before: Token, late: bool) -> None:
    if token.value == "keep" or token.value == "press":
        frame.marks.add("onward" if token.value == "press" or token.word.startswith("keep") else "kept")
    if not late or token.value == frame.verb or token.value in ("go", "use"):
        return
    if before.of("prep", "from", "against", "for") and frame.verb not in FIGHTING:
        return
    if frame.verb in ("retreat", "hold", "avoid") and token.value in FIGHTING and before.kind == "verb":
        frame.verb, frame.denial = token.value, "stop"
    elif {frame.verb, token.value} <= set(FIGHTING):
        frame.verb = token.value if frame.verb == "attack" and token.value != "rush" else frame.verb
    elif {frame.verb, token.value} <= {"hold", "defend"}:
        frame.verb = "defend"
    elif not (frame.verb == "retreat" and token.value in ("gather", "defend")) and token.value not in ("find", "see"):
        raise Unsure


def _deny(frame: Slots, denials: list[str]) -> None:
    """ "Never stop" is "go on". Any other pair of negatives is left alone."""
    denials += [frame.denial] if frame.denial else []
    frame.denial = ""
    if len(denials) == 2 and denials[0] == "not" and denials[1] != "not":
        frame.marks.add("onward")
    elif len(denials) > 1 and set(denials) != {"cancel"} and set(denials) != {"stop"}:
        raise Unsure
    elif denials:
        frame.denial = denials[0]


def _particles(frame: Slots) -> None:
    if {"limit", "wait"} & {*frame.light} and frame.verb not in LIGHT and not frame.marks & {"to", "gate"}:
        raise Unsure
    for particle in frame.marks.intersection(_PARTICLES):
        if (frame.word.startswith("call") and particle == "off") or (particle == "off" and "send" in frame.light):
            frame.denial, frame.verb = "cancel" if not frame.denial else "", frame.verb if frame.light else "attack"
        elif (
            frame.word.startswith(("pull", "get"))
            and particle in ("out", "away")
            and not any(n.count or n.names for n in frame.nouns)
        ):
            frame.verb = "retreat"
        elif frame.word.startswith("leav") and particle in ("out", "away") and not frame.spots:
            frame.verb, frame.denial = "build", "" if frame.denial else "not"
        elif (frame.verb, particle) in _SEPARABLE:
            frame.verb = _SEPARABLE[frame.verb, particle]
        elif (particle == "away" and frame.verb not in ("retreat", "avoid", *FIGHTING)) or (
            frame.verb in ("", "keep", "hold", "have", "get", "send", "go", "use") and particle != "out"
        ):
            raise Unsure


def _loose_amounts(frame: Slots) -> None:
    """As in "cap harvesters at 4" and "three refineries, no more"."""
    if not frame.nouns or not frame.loose:
        return
    kept = []
    for token in frame.loose:
        noun = next((noun for noun in reversed(frame.nouns) if noun.start < token.start), frame.nouns[0])
        if token.kind == "number" and noun.count is None and float(token.value).is_integer():
            noun.amount = noun.amount or (
                "exactly" if frame.verb in ("keep", "hold") and frame.marks & {"at", "to"} else ""
            )
            frame.marks.add("tallied")
            for one in frame.nouns:
                one.count = int(float(token.value)) if one.count is None else one.count
        elif token.kind == "share" and not noun.share:
            noun.share = float(token.value)
            frame.objects = [one for one in frame.objects if one.names or one is noun]
        elif token.value == "more" and noun.amount == "no":
            continue
        elif token.value == "no_more" and (noun.count or noun.amount == "a"):
            noun.amount, noun.count = noun.amount if noun.amount in BOUNDS else "exactly", noun.count or 1
        elif token.kind == "amount" and (
            noun.amount in ("", "a", "all", "some", token.value) or (noun.amount == "more" and token.value in BOUNDS)
        ):
            noun.count = 1 if noun.amount == "a" and token.value in BOUNDS else noun.count
            for one in frame.nouns:
                one.amount = token.value if one is noun or not one.amount else one.amount
        else:
            kept.append(token)
    frame.loose = kept


def _gates(frame: Slots, gates: list[Gate], now: int) -> None:
    denied = bool(frame.denial) or any(noun.amount in ("no", "no_more") for noun in frame.nouns)
    lasting = denied or frame.verb in ("hold", "wait", "defend") or bool(frame.ideas)
    for gate in sorted(gates, key=lambda gate: gate.value == "for"):
        role = gate.value
        if not gate.tests:
            raise Unsure
        if role == "for":
            since = frame.when.tick if frame.when else now
            since = (
                0
                if gate.form == "alone" and not (frame.verb or frame.nouns or lasting) and (gate.tick or 0) > now
                else since
            )
            if since is None:
                raise Unsure
            brief = frame.verb in FIGHTING and not denied and gate.form == "alone"
            role = "when" if brief else "until"
            gate = replace(gate, tests=[gate.tests[0] | {"value": gate.tests[0]["value"] + since}])
        elif role == "bare":
            role = "until" if lasting else "when"
        elif role == "before":
            counted = any(noun.count or not noun.plural for noun in frame.nouns) and frame.verb in ("", *MAKING)
            role = "deadline" if not lasting and (counted or frame.verb not in ("", *LIGHT)) else "until"
        if role == "until" and "wait" in frame.light and not denied:
            role = "when"
        if earlier := getattr(frame, role):
            if earlier.either or gate.either or (earlier.tick and gate.tick):
                raise Unsure
            gate = replace(gate, tests=earlier.tests + gate.tests)
        setattr(frame, role, gate)
