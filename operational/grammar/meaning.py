"""Decides what a clause is about, and so what it asks for."""

from collections.abc import Callable
from dataclasses import replace

from operational.grammar import movement
from operational.grammar.conditions import POWER_BUILDINGS
from operational.grammar.effects import Amend, Effect, Lean, Undo, Withdraw, doing, posture, task
from operational.grammar.frame import Slots
from operational.grammar.phrases import Noun
from operational.grammar.production import produce
from operational.grammar.segment import FIGHTING, MAKING
from operational.grammar.sorts import WORKERS, defensive, fights, named
from operational.grammar.tokens import Unsure
from operational.names import covers, fixed
from operational.orders import StandingOrder

_DEEDS: dict[str, Callable[[Slots], list[Effect]]] = {
    **dict.fromkeys(FIGHTING, movement.attack),
    "defend": movement.defend, "hold": movement.hold, "wait": movement.hold, "retreat": movement.retreat,
    "avoid": movement.avoid, "send": movement.send, "go": movement.send, "gather": movement.gather,
    "scout": movement.scout, "find": movement.scout, "see": movement.scout, "capture": movement.capture,
    "expand": movement.expand, "fortify": movement.fortify, "sell": movement.sell,
}  # fmt: skip
_BUILDING = ("", *MAKING, "go", "focus", "keep", "use", "allow")


def meaning(frame: Slots) -> list[Effect]:
    """Raises `Unsure`. It may take a gate from the frame, where that is the order itself."""
    return _multiple(frame) or _amendment(frame) or _odds(frame) or _ideas(frame) or _powers(frame) or _deed(frame)


def repetition(frame: Slots) -> Amend:
    """ "Same for flamethrowers"."""
    if frame.verb or frame.denial or frame.when or frame.until or len(frame.spots) + bool(frame.nouns) != 1:
        raise Unsure
    if frame.spots:
        return Amend(place=frame.spots[0].place(), avenue=frame.spots[0].avenue, again=True)
    if not all(noun.bare and noun.names for noun in frame.nouns):
        raise Unsure
    return Amend(names=named(frame.nouns), again=True)


def _multiple(frame: Slots) -> list[Effect]:
    """ "Double the harvesters" needs an order that says how many."""
    if not any(noun.times for noun in frame.nouns):
        return []
    noun, *others = frame.nouns
    if others or not noun.names or frame.verb or frame.denial or frame.when or frame.until or frame.spots:
        raise Unsure
    return [Amend(noun.count, names=noun.names, times=True)]


def _amendment(frame: Slots) -> list[Effect]:
    numbers = [token for token in frame.loose if token.kind == "number"]
    if shifts := [token for token in frame.loose if token.kind == "shift"]:
        if "amend" not in frame.marks or frame.denial:
            raise Unsure
        return [Amend(tick=float(shifts[0].value), added=True)]
    if (
        frame.denial in ("cancel", "stop")
        and not (frame.nouns or frame.spots or frame.ideas or frame.powers or frame.excepted)
        and frame.verb in ("", "use")
    ):
        if numbers:
            return [Withdraw(lambda order: order.id in [float(number.value) for number in numbers])]
        if frame.denial == "stop" and not frame.marks & {"opens", "it"}:
            raise Unsure
        return [Undo()] if frame.denial == "cancel" or "it" in frame.marks else [posture(stance="hold")]
    if frame.denial == "cancel" and "rule" in frame.marks and frame.spots and not (frame.verb or frame.nouns):
        places = {spot.place() for spot in frame.spots}
        return [Withdraw(lambda order: bool(places & _places(order)), needed=True)]
    if frame.denial == "not" and frame.marks == {"opens"} and frame == Slots(denial="not", marks=frame.marks):
        return [Undo()]
    bare = not (frame.verb or frame.denial or frame.ideas or frame.powers)
    bare |= (
        frame.verb in ("use", "send", "build", "add", "get", "want")
        and bool(numbers)
        and "opens" in frame.marks
        and not (frame.denial or frame.nouns)
    )
    reroutes = frame.verb in ("go", "take", "use", "flank") and len(frame.spots) == 1 and "amend" in frame.marks
    bare |= reroutes and frame.spots[0].place() != "our_base" and not (frame.nouns or frame.denial)
    bare |= frame.verb == "send" and {"them", "instead", "opens"} <= frame.marks and not frame.denial
    replaces = {"instead", "opens"} <= frame.marks or {"for", "it", "opens"} <= frame.marks
    if frame.verb in ("use", "send") and replaces and len(frame.nouns) == 1:
        swapped = frame.nouns[0].owner != "their" and not (frame.denial or frame.spots or frame.powers)
        bare, frame.marks = bare or swapped, frame.marks | ({"amend"} if swapped else set())
    if not frame.verb and "opens" in frame.marks and [noun.prep for noun in frame.nouns] == ["with"]:
        if frame.denial:
            raise Unsure
        frame.marks.add("amend")
    gate = frame.when or frame.until
    named_alone = "opens" in frame.marks and (
        bool(gate)
        or any(not spot.prep and spot.anchor != "our_base" and spot.feature != "derrick" for spot in frame.spots)
    )
    if not bare or not (
        "amend" in frame.marks or (not frame.nouns and (numbers or "instead" in frame.marks or named_alone))
    ):
        return []
    if gate and [test["gauge"] for test in gate.tests] == ["odds"] and "amend" in frame.marks:
        frame.when = frame.until = None
        return [Amend(odds=gate.tests[0]["value"])]
    if len(frame.nouns) > 1 or len(numbers) > 1 or (gate and gate.tick is None):
        raise Unsure
    noun = frame.nouns[0] if frame.nouns else Noun("noun", count=int(float(numbers[0].value)) if numbers else None)
    spot, frame.when, frame.until = frame.spots[0] if frame.spots else None, None, None
    shares = [float(token.value) for token in frame.loose if token.kind == "share"]
    words = {token.value for token in frame.loose if token.kind == "amount"} | {noun.amount} - {""}
    words = (words - {"at_most", "exactly"}) | ({"more"} if frame.verb == "add" else set())
    if words - {"more", "another", "a"}:
        raise Unsure
    frame.marks.discard("instead")
    if numbers and numbers[0].word in ("double", "triple", "twice"):
        return [Amend(noun.count, times=True)]
    place, avenue = (spot.place(), spot.avenue) if spot else ("", "")
    return [
        Amend(
            noun.count,
            noun.share or sum(shares),
            gate.tick if gate else None,
            place=place,
            avenue=avenue,
            names=noun.names,
            added=bool(words - {"a"}),
        )
    ]


def _places(order: StandingOrder) -> set[str]:
    return {getattr(order, "where", ""), *getattr(order, "keep_out", ())}


def _odds(frame: Slots) -> list[Effect]:
    """ "Retreat if outnumbered" and "fight only at 2 to 1" both set the odds to accept."""
    gate = frame.when or frame.until
    if (
        not gate
        or [test["gauge"] for test in gate.tests] != ["odds"]
        or named(frame.nouns)
        or (frame.when and frame.until)
    ):
        return []
    worse = (gate.tests[0]["sign"] == "<") == (gate is frame.when)
    backs_off = (frame.verb == "retreat" and not frame.denial) or (frame.verb in FIGHTING and bool(frame.denial))
    careful = (
        frame.verb in FIGHTING
        and not frame.denial
        and ("only" in frame.marks or frame.word.startswith(("fight", "engag")) or bool(frame.until))
    )
    stands = frame.verb == "retreat" and frame.denial == "not" and gate is frame.until and not worse
    if stands or (backs_off and worse) or (careful and not worse and not frame.spots):
        frame.when = frame.until = None
        return [posture(odds=gate.tests[0]["value"])]
    return []


def _ideas(frame: Slots) -> list[Effect]:
    if frame.verb == "rush":
        return _rush(frame)
    if not frame.ideas:
        return []
    amounts = {token.value for token in frame.loose} | {noun.amount for noun in frame.nouns if not noun.names}
    less = bool(amounts & {"fewer", "no_more"}) or frame.verb == "limit"
    if (
        any(token.kind != "amount" for token in frame.loose)
        or (less and frame.denial)
        or frame.excepted
        or "without" in frame.marks
    ):
        raise Unsure
    wanted = not (frame.denial or less)
    effects: list[Effect] = [Lean(idea, wanted) for idea in frame.ideas]
    rest = replace(frame, ideas=[], loose=[])
    if frame.verb == "send" and (frame.spots or "back" in frame.marks) and frame.ideas != ["turtle"]:
        raise Unsure
    if frame.verb not in (*_BUILDING, "hold", "send"):
        if frame.denial:
            raise Unsure
        return [Lean(idea, aside=True) for idea in frame.ideas if idea != "turtle"] + _deed(rest)
    if frame.ideas == ["balanced"] and wanted and not named(frame.nouns):
        effects.append(Withdraw(lambda order: bool(getattr(order, "least_share", 0)), aside=True))
    elif "turtle" in frame.ideas and not wanted:
        effects = movement.come_out()
    elif "turtle" in frame.ideas and (frame.when or frame.until or frame.spots or "only" in frame.marks):
        effects = [Lean("turtle", aside=True), *movement.hold(replace(rest, subjects=[], objects=[], marks={"back"}))]
        effects[0] = Lean("defences", aside=True) if frame.until else effects[0]
    elif frame.ideas == ["rush"] and wanted and frame.when:
        return [posture(stance="press")]
    elif frame.spots and frame.spots[0].place() not in ("our_base", "enemy_base", ""):
        raise Unsure
    return effects + (produce(replace(rest, spots=[], marks=rest.marks - {"them"})) if named(frame.nouns) else [])


def _rush(frame: Slots) -> list[Effect]:
    ours = [noun for noun in frame.nouns if noun.owner != "their" and noun.names]
    if frame.denial or any(noun.amount == "no" for noun in ours):
        if frame.until or frame.when:
            return [posture(stance="come_home")]
        return [
            Withdraw(doing("attack", "press", "capture") if ours else doing("attack", "press"), aside=True),
            Lean("rush", wanted=False),
        ]
    if frame.powers or (ours and (fixed(named(ours)) or ours[0].prep == "to") and not frame.spots):
        return _powers(replace(frame, verb="build")) or produce(replace(frame, verb="build"))
    if "economy" in frame.ideas or "superweapon" in frame.ideas:
        return [Lean(idea) for idea in frame.ideas]
    aimed = (
        frame.when
        or len(ours) < len([n for n in frame.nouns if n.names])
        or any(spot.place("enemy_base") != "enemy_base" for spot in frame.spots)
    )
    if (
        aimed
        or (frame.spots and any(noun.value == "all" for noun in frame.nouns))
        or any(noun.count for noun in ours)
        or "ride" in frame.marks
        or covers(("engineer", "tanya"), named(ours) or ("tank",))
    ):
        theirs = [noun for noun in frame.nouns if noun.owner == "their"]
        return movement.attack(replace(frame, verb="attack", subjects=ours, objects=theirs))
    return [Lean("rush"), *(produce(replace(frame, spots=[], marks=frame.marks - {"them"})) if ours else [])]


def _powers(frame: Slots) -> list[Effect]:
    if not frame.powers:
        return []
    names = tuple(dict.fromkeys(token.value for token in frame.powers))
    denied = frame.denial or any(token.word in ("no", "no_more") for token in frame.powers)
    aimed = frame.spots or "them" in frame.marks or any(noun.owner == "their" for noun in frame.nouns)
    fired = (
        aimed
        or frame.verb in ("use", "send", *FIGHTING)
        or (not frame.verb and names != ("nuke",) and any(fights(noun.names) for noun in frame.nouns))
        or not set(names) <= set(POWER_BUILDINGS)
        or (not frame.verb and (frame.when or (frame.nouns == [] and frame.powers[0].word == "nuke")))
    )
    if denied and fired:
        return (
            [Withdraw(doing("power"), aside=True), Lean("superweapon", wanted=False)]
            if set(names) <= set(POWER_BUILDINGS)
            else [Withdraw(doing("power"), needed=True)]
        )
    if not fired:
        silos = [
            Noun("noun", names=(POWER_BUILDINGS[name],), amount="no" if denied and not frame.denial else "")
            for name in names
        ]
        return produce(replace(frame, objects=frame.objects + silos))
    if frame.verb not in (*_BUILDING, "send", *FIGHTING) or frame.loose:
        raise Unsure
    friendly = names[0] in ("shield", "chronoshift")
    where = [spot.place("enemy_base") for spot in frame.spots if spot.prep != "via"] or [
        "enemy_base" if aimed or (frame.nouns and not friendly) else ""
    ]
    if named(frame.nouns) in (("harvester",), ("refinery",)) and not frame.spots:
        where = ["ore near enemy_base"]
    if any(place.endswith(("our_base", "ally_base")) for place in where) and names[0] in ("nuke", "airstrike"):
        raise Unsure
    frame.marks |= {"roughly"} if named(frame.nouns) and where == ["enemy_base"] else set()
    return [task("power", target=(name,), where=place) for name in names for place in where]


def _deed(frame: Slots) -> list[Effect]:
    verb, nouns, names = frame.verb, frame.nouns, named(frame.nouns)
    if frame.loose and verb not in _BUILDING:
        return _by_degrees(frame)
    theirs = any(noun.owner == "their" for noun in nouns)
    prey = bool(names) and (fixed(names) or covers(("harvester", "mcv"), names))
    if (
        verb == "take"
        and frame.spots
        and frame.spots[0].avenue
        and (frame.spots[0].way or frame.spots[0].avenue != "middle")
    ):
        frame, verb = replace(frame, subjects=nouns, objects=[]), "flank"
    elif verb == "take":
        if not frame.spots and not names:
            raise Unsure
        verb = (
            "send"
            if names and not prey and not (frame.subjects and fixed(named(frame.objects)))
            else "attack"
            if "enemy_base" in [s.place("enemy_base") for s in frame.spots] and not names
            else "capture"
        )
    elif verb == "go" and names and nouns[0].prep == "for" and "context" in frame.marks and not frame.denial:
        verb = "aim"
    elif verb == "go" and frame.subjects and [(noun.prep, noun.owner) for noun in frame.objects] == [("for", "")]:
        verb = _made_or_moved(frame) if covers(("building", *WORKERS), named(frame.subjects) or ("tank",)) else "attack"
    elif theirs and "first" in frame.marks and verb in _BUILDING and not frame.denial:
        frame, verb = replace(frame, subjects=[], objects=nouns), "aim"
    elif verb == "focus" and (
        theirs
        or (names and "context" in frame.marks)
        or (frame.word.startswith("prio") and covers(("tsla", "ftur", "pbox", "gun"), names or ("tank",)))
        or ((prey and not defensive(names) and nouns[0].prep != "at" and nouns[0].plural) or names == ("power",))
    ):
        verb = "aim"
    elif verb == "focus" and frame.spots and not names:
        verb = "attack"
    elif (
        not verb
        and "first" in frame.marks
        and not frame.denial
        and (theirs or (names and "context" in frame.marks) or (prey and nouns[0].plural and nouns[0].bare))
    ):
        frame, verb = replace(frame, subjects=[], objects=nouns), "aim"
    elif verb in ("go", "get", "use", "send") and (
        theirs
        or (
            prey
            and nouns[0].prep == "for"
            and (nouns[0].plural or names == ("yard",) or "context" in frame.marks)
            and nouns[0].count is None
        )
    ):
        ours = [
            noun
            for noun in nouns
            if noun.owner != "their" and not (fixed(noun.names) or noun.names == ("harvester",)) and not nouns[0].owner
        ]
        frame, verb = (
            replace(frame, subjects=ours, objects=[noun for noun in nouns if not any(noun is one for one in ours)]),
            "attack",
        )
    elif verb in ("get", "want") and not names and frame.spots and frame.spots[0].feature == "derrick":
        verb = "capture"
    elif verb == "allow" and frame.spots and not (nouns or frame.denial):
        frame, verb = replace(frame, light=("allow",)), "go"
    elif not verb and frame.spots and [(noun.amount, noun.names) for noun in nouns] == [("no", ())]:
        if frame.denial or any(spot.place() == "our_base" for spot in frame.spots):
            raise Unsure
        verb = "avoid"
    elif verb in _BUILDING or verb == "send":
        verb = _made_or_moved(frame)
    if verb == "produce":
        return produce(frame)
    if verb not in _DEEDS or any(token.value != "lots" for token in frame.loose):
        raise Unsure
    return _DEEDS[verb](replace(frame, verb=verb))


def _made_or_moved(frame: Slots) -> str:
    verb, names = frame.verb, named(frame.nouns)
    if frame.excepted and verb == "send":
        return "send"
    if fixed(names) or frame.excepted:
        return "produce"
    if any(noun.amount in ("no", "no_more", "fewer") for noun in frame.nouns) and not frame.spots:
        return "produce"
    if not verb and any(noun.owner == "their" for noun in frame.nouns[:1]):
        raise Unsure
    if frame.spots or "back" in frame.marks:
        if verb in ("build", "mass", "add") and names and not any(spot.avenue for spot in frame.spots):
            return "produce"
        if (
            not frame.nouns
            and not verb
            and not frame.denial
            and "back" not in frame.marks
            and not frame.spots[0].prep
            and frame.spots[0].anchor != "our_base"
        ):
            return "capture" if frame.spots[0].feature == "derrick" else ""
        return "hold" if verb in ("keep", "have") else "gather" if verb == "mass" else "" if verb == "build" else "send"
    if (
        verb == "send"
        and names
        and "ride" not in frame.marks
        and not frame.word.startswith(movement.LAUNCHING)
        and not frame.marks & {"them", "out"}
    ):
        return "produce" if frame.word.startswith(("bring", "order", "put")) and not frame.denial else ""
    if verb == "send" or (verb == "go" and not names) or "ride" in frame.marks:
        return "send"
    if verb in ("", "get") and frame.nouns and not names and frame.marks & {"at", "out"}:
        return "send"
    return "produce"


def _by_degrees(frame: Slots) -> list[Effect]:
    """ "Scout more", "attack less"."""
    words = {token.value for token in frame.loose}
    idea = {"attack": "attack", "scout": "scouting", "defend": "defences", "raid": "raider", "expand": "economy"}
    if (
        words <= {"lots", "another", "more"}
        and (frame.verb not in idea or frame.spots or frame.nouns or words != {"more"})
        and not frame.denial
    ):
        return _deed(replace(frame, loose=[]))
    if words == {"no_more"} and not frame.denial:
        return _deed(replace(frame, loose=[], denial="stop"))
    if frame.verb not in idea or frame.denial or frame.spots or frame.nouns or words not in ({"more"}, {"fewer"}):
        raise Unsure
    return [Lean(idea[frame.verb], words == {"more"})]
