"""Puts what "them", "it" and "there" stand for in their place."""

import itertools
from collections.abc import Sequence
from dataclasses import replace

from operational.grammar.conditions import POWER_BUILDINGS
from operational.grammar.phrases import BOUNDS, Noun
from operational.grammar.reference import Saying
from operational.grammar.segment import FIGHTING, MAKING, Segment
from operational.grammar.sorts import named
from operational.grammar.tokens import Token


def name_pronouns(clause: Segment, previous: Saying | None) -> None:
    _name_sighting(clause)
    _name_power(clause)
    topic = [noun for noun in previous.topic if noun.prep != "against" and noun.names] if previous else []
    topic = [noun for noun in topic if not noun.prep] or topic
    if clause.verb in FIGHTING and topic[1:] and previous and not previous.effects:
        topic = [noun for noun in topic if noun.owner != "our"]
    if previous and previous.places and clause.verb == "defend" and clause.all("it"):
        topic = []
    _name_things(clause, topic, settled=bool(previous and previous.effects))
    if previous and not previous.effects and previous.places[1:] and previous.places[0].anchor.endswith("base"):
        previous = replace(previous, places=previous.places[1:])
    if previous and not previous.effects and len(previous.places) == 1 and not clause.spots:
        placed = clause.verb in ("defend", "avoid", "capture", "take", "scout", "fortify", "hold", *FIGHTING)
        placed |= bool(clause.all("prep", "at"))
        pronouns = clause.all("it") + (clause.all("them", "them") if previous.places[0].form == "s" else [])
        there = clause.all("it", "there") or (pronouns if placed and not previous.topic else [])
        if there:
            _put(clause, there[0], [replace(previous.places[0], prep="")])
        elif _needs_place(clause):
            _put(clause, clause.tokens[-1], [clause.tokens[-1], replace(previous.places[0], prep="")])


def _needs_place(clause: Segment) -> bool:
    """As "send an engineer" does, after "there is a derrick in the south"."""
    if clause.all("them") or clause.all("back"):
        return False
    sent = clause.verb in ("send", "scout") and all(
        n.names and not (n.prep or n.owner == "their") for n in clause.nouns
    )
    return (sent and not clause.denied) if clause.nouns else clause.verb in ("avoid", "scout")


def _put(clause: Segment, pronoun: Token, meant: Sequence[Token]) -> None:
    placed = [replace(token, start=pronoun.start, end=pronoun.end) for token in meant]
    clause.tokens = [one for token in clause.tokens for one in (placed if token is pronoun and placed else [token])]


def _name_sighting(clause: Segment) -> None:
    """ "If you see a V2, kill it" says what to shoot first, whenever that may be."""
    seen = [test for gate in clause.gates for test in gate.tests if test["gauge"] == "enemy_seen" and test.get("of")]
    pronouns = clause.all("them", "them") + clause.all("it")
    if len(seen) == len(clause.gates) == 1 and pronouns and clause.verb in ("attack", "aim", "focus"):
        if seen[0]["of"] == ("building",) or clause.nouns:
            return
        _put(clause, pronouns[0], [Noun("noun", form="s", names=seen[0]["of"], owner="their"), Token("first")])
        clause.tokens = [token for token in clause.tokens if token.kind != "gate"]


def _name_power(clause: Segment) -> None:
    """ "When the nuke is ready, drop it on them". An order to use a power waits for it in any case."""
    tests = [test for gate in clause.gates for test in gate.tests if test["gauge"] == "our_count"]
    power = next((name for name, silo in POWER_BUILDINGS.items() if tests and tests[0].get("of") == (silo,)), "")
    if not power or len(tests) > 1 or len(clause.gates) > 1 or not (clause.all("it") or clause.all("power")):
        return
    for pronoun in clause.all("it")[:1]:
        _put(clause, pronoun, [Token("power", power)])
    _put(clause, clause.gates[0], [Token("subject")])


def _acts(noun: Noun, clause: Segment) -> bool:
    """As the tanks do in "send three tanks to cover them"."""
    deeds = clause.all("verb", "defend", "capture", *FIGHTING)
    return bool(deeds) and noun.start < deeds[0].start and noun.owner != "their"


def _name_things(clause: Segment, topic: list[Noun], settled: bool) -> None:
    """As in "submarines are useless here, so don't build them" and "we lack harvesters, get three"."""
    pronouns = clause.all("them", "them") + [token for token in clause.all("it") if token.value != "there"]
    counted = [
        test["of"] for gate in clause.gates for test in gate.tests if test["gauge"] == "our_count" and test.get("of")
    ]
    if counted and clause.verb in ("build", "get") and (more := clause.all("amount", "more", "another")):
        count = 1 if more[0].value == "another" else None
        _put(clause, more[0], [Noun("noun", form="s", names=counted[0], count=count)])
        return
    if counted and clause.verb in ("build", "get") and not clause.nouns and (ones := clause.all("number")):
        _put(clause, ones[0], [Noun("noun", names=counted[0], count=int(float(ones[0].value)))])
        return
    ours = [noun.owner for noun in topic] in ([["our"], [""]] if clause.verb == "keep" else [["our"]])
    if clause.verb in ("send", "keep") and ours and pronouns and not (settled or named(clause.nouns)):
        for pronoun in pronouns[:1]:
            _put(clause, pronoun, [Noun("noun", form="s", names=topic[0].names)])
        return
    for noun in clause.nouns:
        if noun.value == "those" and not settled and len(topic) == 1 and topic[0].owner != "their":
            noun.names, noun.value = topic[0].names, ""
    if len(topic) == len(pronouns) == 1 and clause.verb in ("send", "keep", "get") and not (settled or clause.spots):
        _send_to(clause, topic[0], pronouns[0])
    if not topic or clause.spots or any(n.prep != "with" and not _acts(n, clause) for n in clause.nouns):
        return
    meant = [Noun("noun", form=noun.form, names=noun.names, owner=noun.owner) for noun in topic]
    aimed = clause.verb in FIGHTING and clause.all("first") and not settled and topic[0].owner != "our"
    if aimed or any(noun.owner == "their" for noun in topic):
        if pronouns and len(topic) == 1 and clause.verb in (*FIGHTING, "capture") and topic[0].prep == "":
            _put(clause, pronouns[0], meant)
        return
    refused = not clause.verb and bool(clause.all("not", "skip") or (clause.denied and not settled))
    refused = refused or (not settled and clause.denied and clause.verb in ("want", "get"))
    bounded = not (settled or clause.verb) and bool(clause.all("amount", *BOUNDS) and clause.all("number"))
    if pronouns and not clause.verb and not settled and (none := clause.all("amount", "no_more", "fewer", "more")):
        clause.tokens = [replace(meant[0], amount=none[0].value, start=none[0].start, end=pronouns[0].end)]
    elif [token.value for token in clause.tokens] in (["fewer"], ["more"], ["no_more"], ["not"]) and not settled:
        _name_amount(clause, meant)
    elif pronouns and (clause.verb in ("build", "mass", "sell", "defend", "limit") or refused):
        _put(clause, pronouns[0], meant)
    elif clause.verb == "build" and clause.denied and not (clause.nouns or clause.all("number") or clause.all("idea")):
        verb = clause.all("verb")[-1]
        clause.tokens = [token for token in clause.tokens if not token.of("amount", "more", "a", "another")]
        _put(clause, verb, [verb, *meant])
    elif len(topic) == 1 and (clause.verb in (*MAKING, "keep", "sell") or bounded) and not clause.nouns:
        amounts = clause.all("number") + clause.all("amount", "more", "another", "some", "lots", "fewer")
        if amounts and not pronouns:
            amounts += clause.all("amount", *BOUNDS)
            amount = amounts[-1].value if amounts[-1].kind == "amount" else ""
            count = int(float(amounts[0].value)) if amounts[0].kind == "number" else None
            _put(clause, amounts[0], [replace(meant[0], amount=amount, count=count, form="s")])
            clause.tokens = [token for token in clause.tokens if not any(token is one for one in amounts)]


def _send_to(clause: Segment, topic: Noun, pronoun: Token) -> None:
    """ "Put four tanks on them" guards what is ours, and attacks what is theirs."""
    link = next((before for before, token in itertools.pairwise(clause.tokens) if token is pronoun), None)
    if not (link and clause.nouns and topic.owner in ("our", "their")) or clause.denied:
        return
    if link.of("prep", "at", "with", "near", "around", "to"):
        _put(clause, link, [Token("verb", "defend" if topic.owner == "our" else "attack")])


def _name_amount(clause: Segment, meant: list[Noun]) -> None:
    """ "Fewer of them", "none of those"."""
    (word,) = clause.tokens
    if word.kind == "amount" or word.word.startswith("none"):
        _put(clause, word, [replace(noun, amount=word.value.replace("not", "no")) for noun in meant])
