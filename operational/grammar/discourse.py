"""Reads the clauses of a line in turn, and tells orders from remarks."""

import re
from dataclasses import replace

from operational.grammar.afterthoughts import completes
from operational.grammar.clauses import clauses_of
from operational.grammar.conditions import Gate, gated
from operational.grammar.effects import Amend, Give, Permit, Undo, Withdraw
from operational.grammar.frame import Slots, frame_of
from operational.grammar.meaning import meaning, repetition
from operational.grammar.numbered import about_numbered, order_numbers
from operational.grammar.ornament import passable
from operational.grammar.phrases import Noun, phrases_of
from operational.grammar.pronouns import name_pronouns
from operational.grammar.reference import Saying, refer_back, stays_there
from operational.grammar.remarks import is_remark, orders_nothing
from operational.grammar.rivals import reconcile
from operational.grammar.segment import FIGHTING, MAKING, Segment
from operational.grammar.sorts import fights, named
from operational.grammar.tokens import Token, Unsure, at
from operational.names import fixed

_SUBJUNCTIVE = re.compile(
    r"\b(?:(?:s|about|high) time|rather"
    r"|(?:good|great|nice|best|better|safer|happier|easier|prefer|it|happy|glad|grateful) if) (?:we|you|u)\b",
    re.IGNORECASE,
)
"""After these a past tense asks for something, as in "it's time we expanded"."""
_MUST = re.compile(r"\b(?:must|should|to|gotta|shall)\b", re.IGNORECASE)
_LONGER = re.compile(r"\b(?:more|another|longer) (?:\w+ )?(?:min|sec)\w*$", re.IGNORECASE)
_CORRECTS = re.compile(r"\W*(?:no|nope|nah|sorry|oops|actually)\b", re.IGNORECASE)
_EACH = re.compile(r"\b(?:each|apiece|per)\b", re.IGNORECASE)
_FOCUS_FIRE = re.compile(r"focus (?!on\b)", re.IGNORECASE)
_ALSO = re.compile(r"^\W*(?:oh\W+)?(?:and|or|nor|plus)\b|\b(?:too|also|as well|either)\b", re.IGNORECASE)


def sayings_of(line: str, tokens: list[Token], now: int) -> list[Saying]:
    sayings: list[Saying] = []
    clauses, remarked = clauses_of(gated(phrases_of(tokens), now)), False
    for index, clause in enumerate(clauses):
        rest = clauses[index + 1 :]
        if any(one.joint == "then" for one in (clause, *rest[:1])):
            clause.staged = True
        last = next((saying for saying in reversed(sayings) if not saying.remark), None)
        words = clause.words(line)
        _turn_passive(clause, words)
        moves_on = clause.spots or (sayings and sayings[-1].effects and clause.tokens[0].kind != "them")
        topic = clause.nouns or (sayings[-1].topic if sayings and not moves_on else [])
        saying = Saying(
            words, clause.joint, topic=topic, deed=clause.verb, places=[spot for spot in clause.spots if spot.place()]
        )
        if sayings and not (saying.places or clause.nouns or sayings[-1].effects):
            saying.places = sayings[-1].places
        saying.timed = bool(clause.gates or clause.all("if") or (clause.verb == "wait" and not clause.all("be")))
        saying.trails = isinstance(end := clause.tokens[-1], Gate) and end.tick is None
        if remarked := is_remark(clause, words, remarked, rest):
            saying.remark = not clause.question and orders_nothing(clause)
            saying.topic = topic[:1] if [one.kind for one in clause.tokens[:2]] == ["noun", "verb"] else topic
            if clause.tokens[0].kind == "them" and clause.verb not in FIGHTING:
                saying.topic = [replace(noun, owner=noun.owner or "their") for noun in clause.nouns] or topic
            sayings.append(saying)
            continue
        name_pronouns(clause, sayings[-1] if sayings else None)
        if sayings and sayings[-1].remark and _points_back(clause, sayings[-1]):
            sayings[-1].remark = False
        last = None if clause.consequence and last and last.effects is None else last
        _carry_conditions(clause, saying, last)
        if passed := [] if order_numbers(clause) else passable(clause):
            clause.tokens = [token for token in clause.tokens if not any(token is one for one in passed)]
            saying.passed = Segment(passed).words(line)
        try:
            _understand(clause, saying, last, now)
            if _redirects(saying.frame, last, line):
                spot, meant = saying.frame.spots[0], [*(last.effects or () if last else ()), *(saying.effects or ())]
                saying.effects = [Amend(place=spot.place(), avenue=spot.avenue, otherwise=meant, of="errand")]
                if last:
                    last.effects = []
            elif not last and _adds_to_last_line(saying.frame, line):
                saying.effects = [Amend(names=named(saying.frame.nouns), again=True, otherwise=saying.effects or [])]
            elif not last and (noun := _lowers(saying.frame)):
                saying.effects = [Amend(noun.count, names=noun.names, otherwise=saying.effects or [], of="build")]
            elif not last and _moves_them(saying.frame):
                place = saying.frame.spots[0].place()
                saying.effects = [Amend(place=place, otherwise=saying.effects or [], of="task")]
        except Unsure:
            saying.topic = saying.topic or (sayings[-1].topic if sayings and not clause.spots else [])
            if last and _qualifies(clause) and not (clause.joint == "run_on" and sayings[-1].remark):
                last.effects = None
        sayings.append(saying)
    reconcile(sayings)
    return sayings


def _points_back(clause: Segment, remark: Saying) -> bool:
    """Whether a pronoun that is still unnamed may mean something in the remark, which is then not understood."""
    spoken_of = remark.places or any(noun.names for noun in remark.topic)
    return bool(spoken_of and (clause.all("it") or clause.all("them", "them")))


def _adds_to_last_line(frame: Slots, line: str) -> bool:
    """After "no dogs", "medics too" asks for none."""
    bare = frame.nouns and all(noun.bare and noun.names for noun in frame.nouns) and frame.marks == {"opens"}
    return bool(bare and not (frame.verb or frame.denial or frame.spots) and _ALSO.search(line))


def _lowers(frame: Slots) -> Noun | None:
    """After "build five tanks", "only two tanks" changes that order."""
    plain = frame.marks & {"only", "just"} and not (frame.denial or frame.spots or frame.when or frame.until)
    counted = len(frame.nouns) == 1 and frame.nouns[0].count and not frame.nouns[0].amount
    return frame.nouns[0] if plain and counted and frame.verb in ("", "build", "want", "get") else None


def _redirects(frame: Slots, last: Saying | None, line: str) -> bool:
    """After "expand north", "scratch that, go east" changes only the place."""
    corrects = last.effects == [Undo()] if last else bool(_CORRECTS.match(line))
    plain = frame.verb == "go" and not (frame.nouns or frame.denial or frame.when or frame.until or frame.ideas)
    afield = len(frame.spots) == 1 and frame.spots[0].prep in ("", "to") and not frame.spots[0].anchor.endswith("base")
    return corrects and plain and afield and not frame.marks & {"back", "amend", "instead"}


def _moves_them(frame: Slots) -> bool:
    """After "hold the bridge with five tanks", "move them to the choke" means those tanks."""
    plain = frame.marks == {"opens", "them"} and not (frame.nouns or frame.denial or frame.when or frame.until)
    afield = len(frame.spots) == 1 and frame.spots[0].prep in ("", "to") and not frame.spots[0].anchor.endswith("base")
    return plain and afield and frame.verb == "send"


def _turn_passive(clause: Segment, words: str) -> None:
    """ "I want their radar destroyed" and "the bridge must be held" are commands. "Their radar is destroyed" is not."""
    if _SUBJUNCTIVE.search(words):
        clause.tokens = [
            Token("verb", "attack", token.start, token.end) if token.word == "attacked" else token
            for token in clause.tokens
        ]
        for past in clause.all("verb")[:1]:
            past.form = past.form.replace("ed", "")
    tokens = [
        token
        for token in clause.tokens
        if token.word not in ("be", "to", "is", "are")
        and not token.of("verb", "want", "get", "have")
        and token.kind != "subject"
    ]
    thing, deed = at(tokens, 0), at(tokens, 1)
    wished = (
        any(token.start < thing.start for token in clause.all("verb", "want", "get"))
        or any(token.word == "be" for token in clause.tokens)
        or (deed.word == "die" and bool(_MUST.search(words)))
        or bool(re.search(r"\b(?:sure|ensure)\b", words))
    )
    verbs = {
        "dead": "attack",
        "ready": {"captured": "capture", "taken": "capture", "secured": "capture", "ours": "capture"}.get(
            deed.word, "build"
        ),
        "attacked": "attack",
    }
    verb = (
        verbs.get(deed.value, "")
        if deed.kind == "state"
        else deed.value
        if deed.kind == "verb" and deed.form == "ed"
        else ""
    )
    if wished and verb and thing.kind in ("noun", "spot") and not deed.word.startswith(("is", "are")):
        clause.tokens = [Token("verb", verb, deed.start, deed.end), thing, *tokens[2:]]
        if isinstance(agent := at(tokens, 2), Noun) and agent.prep == "near" and " by " in words:
            agent.prep = "with"


def _qualifies(clause: Segment) -> bool:
    """Whether words that were not understood may have been meant to limit the clause before them."""
    if clause.joint == "else":
        return False
    if clause.joint == "run_on" or (clause.joint == "or" and not clause.denied):
        return True
    opening = clause.tokens[0].kind in ("not", "gate", "if", "except", "without", "only", "banned", "sequence")
    return (not (clause.verb or clause.nouns) and (opening or clause.joint == "but")) or clause.tokens[
        0
    ].kind == "except"


def _carry_conditions(clause: Segment, saying: Saying, last: Saying | None) -> None:
    opening = clause.tokens[: 2 if clause.tokens[0].kind == "only" else 1]
    saying.leading = [token for token in opening if isinstance(token, Gate)]
    if last and last.leading and not clause.gates:
        broken = not all(gate.tests for gate in last.leading)
        if clause.joint in ("and", "run_on", "or") or (
            clause.joint == "comma" and (broken or not (clause.denied and not clause.verb))
        ):
            saying.leading = last.leading
            clause.tokens = [*clause.tokens, *last.leading]


def _understand(clause: Segment, saying: Saying, last: Saying | None, now: int) -> None:
    if undo := clause.all("undo"):
        if any(token.kind not in ("undo", "it", "just", "subject", "onward", "rule") for token in clause.tokens):
            raise Unsure
        saying.effects = [Undo(undo[0].value == "all")]
        return
    if order_numbers(clause):
        saying.effects = about_numbered(clause, now)
        saying.frame.when = clause.gates[0] if clause.gates and isinstance(saying.effects[0], Withdraw) else None
        return
    if _dangles(clause, saying, last):
        raise Unsure
    since = last.frame.until.tick if last and last.frame.until and clause.joint == "then" else None
    saying.frame = frame = frame_of(clause, round(since or now))
    frame.marks |= _setting(clause, saying, last)
    if "readiness" in frame.marks and not (frame.powers or frame.verb in MAKING):
        if not (last and last.effects):
            raise Unsure
        saying.joint = "then"
    if last is None and clause.tokens[0].word.startswith(("except", "apart")) and not (frame.verb or frame.nouns):
        saying.effects = [Permit(named(frame.excepted))] if named(frame.excepted) else None
        return
    if "later" in frame.marks and not frame.when:
        saying.joint = "then"
    if clause.joint == "rather":
        if frame.denial or (last and last.frame.denial):
            raise Unsure
        frame.denial = "not"
    if (
        last
        and not frame.verb
        and not frame.spots
        and [noun.amount for noun in frame.nouns] == ["rest"]
        and not named(frame.nouns)
    ):
        saying.effects = []
        return
    if last and (stays_there(saying, last) or completes(saying, last)):
        return
    if (
        not last
        and not clause.staged
        and frame.verb == "wait"
        and frame.until
        and frame.until.tick
        and _LONGER.search(saying.words)
    ):
        saying.effects, frame.until = [Amend(tick=frame.until.tick - now, added=True)], None
        return
    ours = last and last.topic and not any(noun.owner == "their" for noun in last.topic)
    if ours and frame.verb == "send" and frame.nouns and {"to", "them"} <= frame.marks:
        raise Unsure
    if "same" in frame.marks:
        saying.effects = [repetition(frame)]
        return
    if last:
        refer_back(saying, last)
    if frame.marks & {"without"} and frame.verb in ("", *MAKING) and len(frame.nouns) == 1:
        frame.denial, frame.marks = "not" if not frame.denial else "", frame.marks - {"without"}
        if not frame.denial:
            raise Unsure
    elif "without" in frame.marks:
        _without(frame, clause)
    if not any(
        token.kind not in ("gate", "onward", "subject", "later", "it") for token in clause.tokens
    ) and clause.all("onward"):
        if last is None:
            raise Unsure
        saying.effects = []
        return
    saying.effects = meaning(frame)
    pointers = clause.all("it", "there") + (
        clause.all("it") if frame.verb == "defend" and not frame.objects[1:] else []
    )
    tasks = [one.fields for one in saying.effects if isinstance(one, Give) and one.fields["kind"] == "task"]
    lost = any(not task.get("target") for task in tasks) or (frame.denial and frame.verb in ("go", "send"))
    if pointers and not frame.spots and lost:
        raise Unsure


def _dangles(clause: Segment, saying: Saying, last: Saying | None) -> bool:
    """Whether it leaves a choice open, only names a topic, or hangs on words that were not understood."""
    bare = all(isinstance(token, Noun) and token.bare for token in clause.tokens)
    if bare and clause.joint == "end" and saying.words.casefold().startswith("the "):
        return True
    if clause.joint == "or" and not clause.denied:
        return True
    if clause.joint == "run_on" and saying.words.startswith(("would ", "could ", "might ", "will ")):
        return True
    if last is None:
        return False
    if last.effects is None:
        hasty = clause.verb in FIGHTING and clause.joint != "end" and not (clause.gates or clause.denied)
        return clause.joint in ("then", "else", "run_on", "rather") or (hasty and last.timed)
    return last.trails and clause.joint == "run_on" and clause.verb not in ("", "build", "mass")


def _setting(clause: Segment, saying: Saying, last: Saying | None) -> set[str]:
    """The marks that a clause has from its place in the line."""
    frame, marks = saying.frame, {"staged"} if clause.staged else set[str]()
    marks |= {"each"} if len(frame.spots) > 1 and _EACH.search(saying.words) else set()
    if last is None:
        corrects = not frame.verb and saying.words.casefold().endswith("actually")
        return marks | ({"opens", "amend"} if corrects else {"opens"})
    if last.effects and isinstance(last.effects[0], Amend) and frame.verb in ("use", "send"):
        marks |= {"opens", "instead"}
    aims = frame.verb == "focus" and fixed(named(frame.nouns)) and frame.nouns[0].prep != "at"
    hunts = frame.verb == "go" and any(noun.owner == "their" for noun in last.topic) and clause.joint == "and"
    hunts &= fixed(named(frame.nouns)) and frame.nouns[0].prep == "for"
    hunts |= last.frame.verb == "hold" and fights(named(frame.nouns)) and bool(_FOCUS_FIRE.match(saying.words))
    if hunts or (aims and last.frame.verb in FIGHTING and not last.frame.denial):
        marks.add("context")
    return marks | (last.frame.marks & {"context"} if clause.joint == "and" else set())


def _without(frame: Slots, clause: Segment) -> None:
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
