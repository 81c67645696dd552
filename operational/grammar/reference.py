"""What "then", "otherwise", "them" and a missing verb point back to."""

import re
from dataclasses import dataclass, field, replace

from operational.grammar.conditions import Gate
from operational.grammar.effects import Effect, Give
from operational.grammar.frame import Slots
from operational.grammar.phrases import Noun, Spot
from operational.grammar.segment import FIGHTING, LIGHT, MAKING
from operational.grammar.sorts import fights, named
from operational.grammar.tokens import Unsure
from operational.names import fixed


@dataclass
class Saying:
    """One clause, understood or not."""

    words: str
    joint: str
    frame: Slots = field(default_factory=Slots)
    effects: list[Effect] | None = None
    """None if it was not understood."""
    remark: bool = False
    """It tells of the battle or gives a reason, and orders nothing."""
    passed: str = ""
    """Words of it that were not understood, and that cannot have turned it round."""
    topic: list[Noun] = field(default_factory=list)
    places: list[Spot] = field(default_factory=list)
    """These two are what it spoke of, whether or not it was understood."""
    deed: str = ""
    """Its verb, whether or not it was understood."""
    timed: bool = False
    """Whether it has a word of time or condition."""
    trails: bool = False
    """Whether it ends in a condition, of which the next words may be the rest."""
    pending: Gate | None = None
    """The end of an earlier wait, which a later "then" may mean."""
    leading: list[Gate] = field(default_factory=list)
    """Conditions that opened it, and reach on to the next clause."""


def stays_there(saying: Saying, last: Saying) -> bool:
    """ "Go to the bridge and hold it" is one order, to defend the bridge."""
    frame, before = saying.frame, last.frame
    if (
        frame.verb not in ("hold", "wait", "defend")
        or frame.nouns
        or frame.spots
        or frame.denial
        or saying.joint == "end"
    ):
        return False
    if frame.word.endswith("there") and (last.effects is None or (before.verb in MAKING and not before.spots)):
        raise Unsure
    held_off = before.denial and before.verb == "attack" and frame.until and not (before.until or before.when)
    if (before.denial and not held_off) or not last.effects or frame.when or "back" in frame.marks:
        return False
    homing = any(isinstance(effect, Give) and effect.fields.get("stance") == "come_home" for effect in last.effects)
    moves = [one for one in last.effects if isinstance(one, Give) and one.fields.get("do") in ("gather", "defend")]
    if not (homing or moves):
        return False
    for move in moves:
        move.fields["do"] = "defend" if frame.verb != "wait" else move.fields["do"]
    before.until, saying.effects = before.until or frame.until, []
    return True


def refer_back(saying: Saying, last: Saying) -> None:
    frame, before = saying.frame, last.frame
    if saying.joint in ("and", "comma") and before.verb in ("hold", "wait", "defend", *FIGHTING):
        saying.pending = before.until
    if saying.joint == "else":
        if not (before.when or before.until) or (frame.when and frame.until):
            raise Unsure
        frame.until, frame.when = frame.until or before.when, frame.when or (None if before.when else before.until)
    elif saying.joint == "then" and (before.until or last.pending) and not frame.when:
        frame.when = before.until or last.pending
    elif saying.joint == "and" and before.verb == "wait" and not frame.when:
        frame.when = before.until
    if before.verb == "wait" and frame.when and frame.when is before.until and not before.spots:
        last.effects = []
    made = [noun for noun in before.nouns if noun.names and not fixed(noun.names) and noun.names != ("harvester",)]
    if (
        (
            made
            and before.verb in ("build", "mass", "get")
            and not (before.denial or frame.denial)
            and saying.joint == "and"
            and frame.verb in ("attack", "rush", "go")
        )
        and not frame.when
        and (made[0].count or before.verb == "mass")
        and not re.search(r"\bnow\b", saying.words)
    ):
        saying.joint, frame.verb = "then", "attack" if frame.verb == "rush" else frame.verb
    gathers = [one.fields for one in last.effects or () if isinstance(one, Give) and one.fields.get("do") == "gather"]
    whole = gathers and not any(one.get("who") or one.get("count") or one.get("share") for one in gathers)
    if whole and saying.joint == "and" and frame.verb in ("attack", "press") and not (frame.denial or frame.subjects):
        saying.joint = "then"
    mustered = (
        before.verb in ("send", "take", "use", "gather", "capture")
        and saying.joint == "and"
        and before.nouns == made
        and made
    )
    if (
        ("ride" in before.marks or (mustered and not frame.subjects and "back" not in before.marks))
        and not (before.spots or before.denial)
        and before.verb in ("", "gather", "capture", *LIGHT)
        and frame.verb
        and frame.verb not in MAKING
    ):
        frame.subjects, frame.marks, last.effects = (
            before.nouns + frame.subjects,
            frame.marks | before.marks & {"ride"},
            [],
        )
        return
    errand = frame.verb in ("raid", "scout") or (frame.verb == "capture" and named(made) == ("engineer",))
    if errand and made and made[0].count and before.verb in ("build", "get") and saying.joint == "and":
        unmanned = not (
            frame.marks & {"them", "it"} or any(fights(n.names) and n.owner != "their" for n in frame.nouns)
        )
        frame.subjects += made if unmanned and not (frame.denial or before.denial) else []
    for noun in frame.nouns:
        if noun.value == "those":
            noun.names = named([one for one in made if one.prep == "with"] or made)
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
        and not any(not fixed(n.names) and n.owner != "their" and n.names != ("harvester",) for n in frame.nouns)
    ):
        frame.subjects = [
            replace(noun, prep="", amount="a" if noun.amount == "a" else "") for noun in ours
        ] + frame.subjects
        frame.marks -= {"them", "it"}
        saying.joint = "then" if before.verb in MAKING and ours[0].count else saying.joint
    elif (
        "it" in frame.marks
        and not frame.spots
        and all(noun.prep == "with" or frame.verb == "send" for noun in frame.objects)
        and before.spots
        and frame.verb
    ):
        frame.spots = [replace(spot, prep="") for spot in before.spots]
        saying.joint = (
            "then" if before.verb in ("scout", "attack", "capture", "take") and saying.joint == "and" else saying.joint
        )
    for noun in frame.nouns:
        if noun.amount == "rest" and (share := sum(one.share for one in before.nouns)):
            noun.share = round(max(0, 1 - share), 2)
    flanking = any(isinstance(one, Give) and one.fields.get("via") for one in last.effects or ())
    if flanking and not frame.verb and frame.nouns and len(frame.spots) == 1 and frame.spots[0].avenue:
        frame.spots = [replace(frame.spots[0], prep="via")]
    if last.joint == "rather" or _borrow_bound(frame, last):
        return
    if (
        not frame.verb and not frame.ideas and not frame.powers and saying.joint != "end" and "amend" not in frame.marks
    ) or (not frame.verb and before.verb in FIGHTING and "first" in frame.marks):
        _borrow_verb(frame, before, saying.joint)


def _borrow_bound(frame: Slots, last: Saying) -> bool:
    """In "limit V2s to five and dogs to two", the dogs are limited too."""
    limits = [one.fields for one in last.effects or () if isinstance(one, Give) and one.fields["kind"] == "limit"]
    if not limits or frame.verb or frame.denial or frame.spots or len(frame.nouns) != 1:
        return False
    noun, bounds = frame.nouns[0], {key for key, value in limits[-1].items() if value}
    trailing = "tallied" in frame.marks or (frame.marks & {"to", "at"} and (noun.count or noun.share))
    if noun.amount or not trailing:
        return False
    capped, floored = bounds & {"at_most", "most_share"}, bounds & {"at_least", "least_share"}
    noun.amount = "exactly" if capped and floored else "at_most" if capped else "at_least" if floored else ""
    return bool(noun.amount)


def _borrow_verb(frame: Slots, before: Slots, joint: str) -> None:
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
        prey
        and "first" in before.marks
        and any(noun.owner == "their" or noun.prep == "for" for noun in before.nouns)
        and not before.denial
    ):
        frame.verb, frame.subjects, frame.objects = "aim", [], frame.nouns
    elif (
        before.verb in ("", *MAKING, "go", "focus")
        and not (before.verb == "focus" and prey)
        and not (
            "first" in before.marks
            and not before.verb
            and before.nouns
            and before.nouns[0].plural
            and before.nouns[0].bare
            and prey
        )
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
        and (targeted or (prey and "first" in frame.marks) or not before.verb)
        and (joint != "comma" or prey)
        and not before.denial
    ):
        frame.verb, frame.subjects, frame.objects = before.verb or "aim", [], frame.nouns
        frame.marks |= before.marks & {"first"}
