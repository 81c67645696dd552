"""Parts a line's phrases into clauses, each of which gives one order or says one thing."""

import itertools
from dataclasses import replace

from operational.grammar.conditions import Gate
from operational.grammar.lexicon import JOINTS
from operational.grammar.phrases import BOUNDS, Noun, Spot
from operational.grammar.segment import FACTUAL, FIGHTING, LIGHT, MAKING, Segment
from operational.grammar.tokens import NOTHING, Token, at
from operational.names import fixed

_TRAILING = ("gate", "ride", "only", "first", "instead", "back", "onward", "amount", "number", "banned", "prep")


def clauses_of(tokens: list[Token]) -> list[Segment]:
    atoms = _in_sequence([part for atom in _atoms(tokens) for part in _run_on(atom)])
    clauses: list[Segment] = []
    for index, atom in enumerate(atoms):
        last = clauses[-1] if clauses and not clauses[-1].question else None
        if last and _joins(last, atom, atoms[index + 1 :]):
            if _only_gates(last):
                atom.tokens = [token for token in atom.tokens if token.kind != "later"]
            if atom.joint == "or" and isinstance(last.tokens[-1], Gate) and isinstance(atom.tokens[0], Gate):
                atom.tokens[0] = _either(last.tokens[-1], atom.tokens[0])
                last.tokens.pop()
            last.tokens += atom.tokens
            continue
        if last and atom.joint in ("or", "comma", "and") and _shares_denial(last, atom, atoms[index + 1 :]):
            first = atom.tokens[0]
            denial = (last.all("not") + last.all("stop")) or [Token("not", "not")]
            atom.tokens[:0] = [replace(token, start=first.start, end=first.end) for token in denial]
        clauses.append(atom)
    for chosen, refused in itertools.pairwise(clauses):
        if refused.joint == "rather" and bool(chosen.gates) != bool(refused.gates):
            gates = chosen.gates + refused.gates
            (refused if chosen.gates else chosen).tokens.extend(gates)
    return clauses


def _either(one: Gate, other: Gate) -> Gate:
    """As in "at 5:00 or when we have ten tanks"."""
    plain = one.value == other.value and len(one.tests) == len(other.tests) == 1
    return replace(one, tests=one.tests + other.tests if plain else [], either=True, end=other.end)


def _in_sequence(atoms: list[Segment]) -> list[Segment]:
    """ "After A, B" and "before B, A" are both "A, then B"."""
    for index in range(len(atoms) - 1):
        atom, following = atoms[index : index + 2]
        if atom.tokens[0].kind == "sequence" and len(atom.tokens) > 1 and following.joint in ("comma", "run_on"):
            if atom.tokens.pop(0).value == "before":
                following.joint, atoms[index : index + 2] = atom.joint, (following, atom)
            atoms[index + 1].joint = "then"
    if len(atoms) > 1 and atoms[-1].tokens[0].of("sequence", "after") and atoms[-1].tokens[1:]:
        atoms[-1].joint, atoms[-1].tokens = "then", atoms[-1].tokens[1:]
    return atoms


def _atoms(tokens: list[Token]) -> list[Segment]:
    """What lies between two joints."""
    atoms, sentence, joint, current = list[Segment](), list[Segment](), "end", list[Token]()
    so = False
    for previous, token in itertools.pairwise([NOTHING, *tokens]):
        if token.kind not in JOINTS:
            current.append(token)
            continue
        if current:
            sentence.append(Segment(current, joint, consequence=so))
            joint, current, so = "comma", [], False
        so |= token.of("comma", "so")
        if token.kind != "comma" and (joint not in ("then", "else", "but") or token.kind not in ("and", "end")):
            joint = "end" if joint == "end" and token.kind in ("and", "or") and not sentence else token.kind
        if token.kind == "end":
            polite = any(atom.all("polite") for atom in sentence)
            for atom in sentence:
                atom.question = atom.tokens[0].kind == "ask" or (
                    token.value == "?" and not polite and atom is sentence[-1] and atom.tokens[-1] is previous
                )
                atom.tokens = [one for one in atom.tokens if one.kind != "polite"]
            atoms += [atom for atom in sentence if atom.tokens]
            sentence = []
    return atoms


def _run_on(atom: Segment) -> list[Segment]:
    """Several orders with no mark between them."""
    parts = [replace(atom, tokens=[])]
    for index, token in enumerate(atom.tokens):
        part, after = parts[-1], at(atom.tokens, index + 1)
        if _ends_preamble(part, token, after):
            part.tokens[:0] = [] if part.all("reason") else [replace(part.tokens[0], kind="reason")]
            parts.append(Segment([token], "comma", consequence=True))
        elif part.all("reason") or atom.question or not part.tokens:
            part.tokens.append(token)
        elif token.kind == "reason" or (
            token.of("them", "they")
            and after.kind in ("be", "verb")
            and after.word != "go"
            and part.tokens[-1].kind in ("noun", "spot")
        ):
            parts.append(Segment([token], "comma"))
        elif token.word == "to" and _is_purpose(part, atom.tokens[index + 1 :]):
            parts.append(Segment([replace(token, kind="reason")], "comma"))
        elif token.of("sequence", "before"):
            parts.append(Segment([], "then" if not part.denied else "run_on"))
            parts[-1].tokens += [token] if part.denied else []
        elif token.of("sequence", "after"):
            part.joint, joint = "then", part.joint
            parts[-1:] = [Segment([], joint), part]
            parts[-2].tokens = atom.tokens[index + 1 :]
            break
        elif _begins(part, token, after):
            subject = part.tokens[-1]
            moved = (
                token.kind == "verb"
                and len(part.nouns) > 1
                and part.tokens[0].kind == "noun"
                and subject.kind == "noun"
            )
            if moved or (token.kind == "verb" and subject.of("only") and len(part.tokens) > 1 and part.verb):
                part.tokens.pop()
                parts.append(Segment([subject, token], "run_on"))
            else:
                parts.append(Segment([token], "run_on"))
        else:
            part.tokens.append(token)
    return [part for part in parts if part.tokens]


def _ends_preamble(part: Segment, token: Token, after: Token) -> bool:
    """Where the order begins in "since he has no flak mass yaks" and "with all those yaks about we need flak"."""
    first = at(part.tokens, 0)
    wish = token.word in ("i", "we") and after.of("verb", "want") and not part.gates
    if first.kind == "reason" and part.joint == "end":
        made = token.of("verb", "build", "mass", "get") and not token.form and part.tokens[-1].kind in ("noun", "spot")
        return len(part.tokens) > 1 and (wish or (made and bool(part.verb or part.all("be"))))
    about = isinstance(first, Noun) and first.prep in ("with", "against") and not first.count
    return wish and (about or first.of("prep", "for", "with"))


def _is_purpose(part: Segment, rest: list[Token]) -> bool:
    """ "Build rocket soldiers to kill their tanks" orders the building alone."""
    verb = at(rest, 0)
    accompanies = verb.of("verb", "go") and getattr(at(rest, 1), "prep", "") == "with" and part.verb in MAKING
    if part.nouns and verb.kind == "verb" and (part.verb == "sell" or accompanies):
        return True
    if part.verb not in ("build", "mass", "get", "want", "add") or not part.nouns or verb.kind != "verb" or part.denied:
        return False
    placed = any(isinstance(token, Spot) and token.place() != "our_base" for token in rest)
    if fixed(part.nouns[0].names):
        return not (placed or any(token.kind == "gate" for token in rest))
    return (
        not placed
        and part.nouns[0].count is None
        and (
            verb.value in ("attack", "defend", "aim", "keep", "hold")
            or (verb.value == "scout" and at(rest, 1).kind == "noun")
        )
        and not any(isinstance(token, Noun) and token.names == ("harvester",) for token in rest)
    )


def _begins(part: Segment, token: Token, after: Token) -> bool:
    last, verb = part.tokens[-1], part.verb
    said = bool(verb or part.all("idea") or any(n.amount in ("no", "no_more", "more", "fewer") for n in part.nouns))
    said |= bool(part.nouns and (part.all("only") or part.denied) and not verb)
    if token.kind == "gate" and token.value == "when" and after.kind == "verb" and after.value not in ("have",):
        return said and verb != "wait" and bool(part.gates or part.nouns)
    if token.word in FACTUAL or any(one.word.endswith(" let") for one in part.all("not")):
        return False
    if token.word == "not" and last.kind == after.kind == "noun":
        return not part.denied
    if token.kind in ("not", "stop"):
        said &= after.kind != "nothing" or part.tokens[-1].form != "the"
        return (
            said
            and last.kind not in ("not", "stop")
            and verb not in ("want", "allow", "have")
            and not (part.all("not") and not part.nouns and verb in LIGHT)
        )
    if token.kind in ("only", "just") and after.kind in ("noun", "verb"):
        said &= last.kind != "verb" or after.kind == "verb"
        said &= any(noun.names for noun in part.nouns) or verb not in LIGHT
        return (said and last.kind in ("noun", "idea", "spot", "gate") and not part.all("only")) or (
            part.denied and verb not in LIGHT and said
        )
    if (
        isinstance(token, Noun)
        and not token.prep
        and not token.owner
        and token.amount in ("no", "no_more", "more", "fewer")
    ):
        return last.kind in ("noun", "idea", "gate", "spot") or (bool(verb) and verb not in (*LIGHT, *FIGHTING, "sell"))
    if token.kind != "verb" or not said or last.kind in ("not", "stop", "only", "just", "onward"):
        return False
    if token.form == "the" or (token.form == "ing" and last.kind == "verb"):
        return False
    if last.word == "to" or last.of("prep", "for", "against", "from"):
        return (
            verb not in LIGHT
            and bool(verb)
            and not _alike(verb, token.value)
            and last.word == "to"
            and not part.denied
            and token.value in MAKING
        )
    if not verb:
        return (
            (after.kind in ("noun", "spot", "gate", "them", "idea") or token.value not in (*MAKING, "rush"))
            and not (part.all("idea") and token.value in LIGHT and after.kind not in ("noun", "spot"))
            and not (part.all("stop") + part.all("not") + part.all("only") and after.kind == "nothing")
        )
    if verb in LIGHT:
        if last.kind == "gate":
            return verb != "wait"
        made = verb in MAKING and verb not in ("want", "have", "get") and bool(part.nouns or part.all("idea"))
        return (
            (made or (token.value in MAKING and bool(part.nouns) and verb != "keep"))
            and not (token.value in ("rush", "mass", "build") and after.kind == "nothing")
            and token.form != "ing"
        )
    return not (last.kind == "verb" and _alike(verb, token.value)) and not (
        token.value == "go" and after.kind == "spot"
    )


def _alike(verb: str, other: str) -> bool:
    return verb == other or any(
        {verb, other} <= set(kin) for kin in (FIGHTING, ("hold", "defend", "wait"), ("retreat", "gather"))
    )


def _only_gates(clause: Segment) -> bool:
    opening = clause.tokens[0].kind in ("gate", "later", "first", "only", "if", "context")
    return opening and all(
        token.kind in ("gate", "later", "first", "only", "unknown", "context") for token in clause.tokens
    )


def _only_a_way(clause: Segment) -> bool:
    """As in "right flank, everyone, go"."""
    first = clause.tokens[0]
    rest = all(isinstance(token, Noun) and not token.names for token in clause.tokens[1:])
    return isinstance(first, Spot) and first.way and rest


def _joins(last: Segment, atom: Segment, rest: list[Segment]) -> bool:
    """Whether this atom only goes on with the clause before it."""
    first, tail = atom.tokens[0], last.tokens[-1]
    if atom.consequence and not (_only_gates(last) and all(gate.tests for gate in last.gates)):
        return False
    if (_only_gates(last) or [token.kind for token in last.tokens] == ["amend"]) and atom.joint != "end":
        return True
    if atom.joint == "comma" and _only_a_way(last) and not (atom.spots or atom.denied or atom.all("idea")):
        return atom.verb in ("", "go", *FIGHTING) and not any(noun.names and not noun.prep for noun in atom.nouns)
    if (
        atom.joint == "comma"
        and tail.of("verb", "aim", "build", "mass", "open")
        and not (last.nouns or last.denied or atom.verb)
    ):
        return isinstance(first, Noun)
    if atom.joint in ("end", "then") and len(atom.tokens) == 1:
        return first.of("amount", "no_more", *BOUNDS) or (first.kind == "only" and tail.kind == "noun")
    if atom.joint not in ("comma", "and", "or", "but") or atom.question:
        return False
    if first.kind in ("except", "without") and not atom.verb:
        return first.kind == "except" or last.denied
    if atom.joint == "but" and last.all("not") and not last.nouns and last.verb in LIGHT and atom.nouns:
        return True
    following = rest[0].joint if rest else "end"
    if all(token.kind in _TRAILING for token in atom.tokens):
        if last.all("reason") and atom.all("number"):
            return False
        return not (
            _only_gates(atom)
            and following in ("comma", "then")
            and (last.gates or atom.joint != "comma" or rest[0].verb or rest[0].nouns)
        ) or (atom.joint == "but" and not last.gates)
    if atom.joint == "but":
        return False
    if atom.verb or atom.all("idea") or atom.all("not") or atom.all("stop"):
        if (
            isinstance(first, Noun)
            and atom.joint != "or"
            and last.verb in ("send", "use", "keep", "have", "take")
            and tail.kind == "noun"
            and not (last.spots or last.denied)
            and atom.all("prep", "to") + atom.all("verb")[: last.verb == "have"]
        ):
            return True
        bare = all(token.kind == "noun" for token in last.tokens) and not last.denied and atom.verb not in (*MAKING, "")
        if not bare or any(noun.amount in ("more", "fewer", "lots") for noun in last.nouns):
            return False
        if isinstance(first, Noun):
            return atom.joint == "and" or (len(last.nouns) == 1 and not last.nouns[0].count)
        army = not last.nouns[0].names
        aimed = atom.verb in FIGHTING and bool(atom.nouns) and all(noun.owner == "their" for noun in atom.nouns)
        sent = (aimed and not atom.all("first")) or bool(atom.spots and not atom.nouns)
        return atom.joint == "comma" and (army or (sent and not atom.gates))
    if isinstance(first, Spot):
        if last.denied and not last.verb and atom.joint == "comma" and not _closed_by_or(rest):
            return False
        return (
            (atom.joint != "or" or last.denied)
            and (not atom.nouns or _share_a_party(last, atom))
            and (tail.kind == "spot" or (bool(last.verb) and bool(first.prep) and not last.denied))
        )
    if isinstance(first, Noun):
        return _lists(last, atom, first, rest)
    return (
        first.kind == "power"
        and tail.kind in ("power", "noun")
        and not (atom.spots or atom.all("them") or atom.nouns)
        and last.verb in ("", *MAKING)
    )


def _share_a_party(last: Segment, atom: Segment) -> bool:
    """As in "attack from left and right with half the army"."""
    listed = atom.joint == "and" and last.tokens[-1].kind == "spot" and not last.nouns
    return listed and last.verb in (*FIGHTING, "defend", "hold") and atom.nouns[0].prep == "with"


def _lists(last: Segment, atom: Segment, first: Noun, rest: list[Segment]) -> bool:
    if last.all("banned") and atom.joint == "comma":
        return False
    if _share_trails(last) and _share_trails(atom):
        return False
    if first.prep == "with" and not atom.spots:
        return bool(last.verb)
    if last.tokens[-1].kind not in ("noun", "power") or first.amount in ("no", "no_more", "more", "fewer", "rest"):
        return False
    if atom.spots and (last.spots or (last.verb in MAKING and atom.joint == "comma") or last.denied):
        return False
    if last.denied:
        closed = atom.joint != "comma" or _closed_by_or(rest)
        return closed and not atom.all("only") and (first.bare or atom.joint == "or")
    if last.verb not in ("", *LIGHT) and last.nouns:
        before = last.nouns[-1]
        if before.prep == "with" and any(noun.prep == "with" for noun in atom.nouns[1:]):
            return False
        return not (
            atom.all("only")
            or (atom.joint == "comma" and (atom.all("first") or (before.prep == "with" and first.owner)))
        )
    return atom.joint != "comma" or not (
        atom.gates or atom.all("first") or (atom.all("only") and last.verb) or atom.all("amount")
    )


def _share_trails(clause: Segment) -> bool:
    """As in "air under 20%"."""
    nouns = clause.nouns
    return len(nouns) > 1 and bool(nouns[-2].names and nouns[-1].share) and not nouns[-1].names


def _closed_by_or(rest: list[Segment]) -> bool:
    return next((atom.joint for atom in rest if atom.joint != "comma"), "") == "or"


def _shares_denial(last: Segment, atom: Segment, rest: list[Segment]) -> bool:
    """ "Don't attack or expand" and "stop raiding and scouting" deny both, but "stop raiding and scout" one."""
    if not last.denied or atom.denied:
        return False
    if atom.joint == "or" or (atom.joint == "comma" and _closed_by_or(rest) and len(atom.tokens) == 1):
        return True
    if atom.joint == "and" and last.all("stop") and [token.form for token in atom.all("verb")] == ["the"]:
        return True
    return atom.tokens[0].form == "ing" == next(iter(last.all("verb") + last.all("idea")), NOTHING).form
