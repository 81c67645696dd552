"""What a clause about building means."""

import itertools
from collections.abc import Iterator
from dataclasses import replace

from battlefield.vocabulary import ROLES
from operational.doctrine import ARMY_ARMS
from operational.grammar.effects import Effect, Give, Lean, Permit, Withdraw, about, build, limit, task
from operational.grammar.frame import Slots
from operational.grammar.lexicon import amounts
from operational.grammar.phrases import BOUNDS, Noun, Spot
from operational.grammar.sorts import WORKERS, defensive, fights, how_many, named, remainder, works
from operational.grammar.tokens import Unsure
from operational.names import besides, covers, fixed, overlap
from operational.orders import LimitOrder, TaskOrder

_IDEAS = {
    "tank": "armour", "vehicle": "armour", "air": "air", "heli": "air", "naval": "naval", "warship": "naval",
    "infantry": "infantry", "siege": "artillery", "superweapon": "superweapon", "mslo": "superweapon",
    "iron": "superweapon", "pdox": "superweapon", "defence": "turtle", "anti_air_tower": "anti-air",
}  # fmt: skip
"""What each of these means when it stands alone, with no verb and no amount."""
_DOCTRINES = (
    "armour",
    "armor",
    "air",
    "air power",
    "airpower",
    "naval",
    "navy",
    "sea",
    "water",
    "ocean",
    "sky",
    "skies",
    "siege",
)
"""These words name a way of fighting, and bind nothing."""
_LANDMARKS = ("near", "around", "at", "for", "from", "away", "via")
"""A noun after one of these is not itself to be built."""


def produce(frame: Slots) -> list[Effect]:
    for source in [noun for noun in frame.objects + frame.subjects[1:] if _is_source(noun) and len(frame.nouns) > 1]:
        (frame.objects if source in frame.objects else frame.subjects).remove(source)
    makers = [noun for noun in frame.subjects if covers(("barracks", "factory"), noun.names or ("tank",))]
    if makers and frame.objects and frame.verb in ("build", "mass"):
        if "only" in frame.marks and not frame.denial:
            arm = "infantry" if makers[0].names == ("barracks",) else "vehicle"
            return [limit(besides([arm], (*named(frame.objects), *WORKERS, "engineer")), at_most=0)]
        return produce(replace(frame, subjects=[]))
    if frame.verb in ("build", "mass") and fights(named(frame.subjects) or ("wall",)) and named(frame.objects):
        raise Unsure
    if "take" in frame.light:
        raise Unsure
    stray = frame.when and frame.when.form == "alone" and frame.when.tick is None
    if stray or (
        frame.marks & {"rule", "off"}
        and not (frame.denial or frame.verb == "allow")
        and not any(noun.count for noun in frame.nouns)
    ):
        raise Unsure
    goal = frame.until.tests[0] if frame.until and len(frame.until.tests) == 1 else {}
    if (
        goal.get("gauge") == "our_count"
        and goal.get("of") == named(frame.nouns)
        and not (frame.denial or fights(goal["of"]))
        and frame.nouns[0].amount != "no"
    ):
        frame.until = None
        return [limit(goal["of"], at_least=round(goal["value"]))]
    beside = [
        noun for noun in frame.nouns[1:] if (noun.prep in _LANDMARKS or _escorts(frame, noun)) and frame.nouns[0].names
    ]
    if beside := [noun for noun in beside if not noun.share]:
        return _beside(frame, beside)
    nouns = [noun for noun in frame.nouns if noun.names or len(frame.nouns) == 1]
    if frame.denial and any(noun.prep in ("to", "from") for noun in nouns) and len(frame.nouns) > 1:
        raise Unsure
    if len(nouns) < len(frame.nouns) and any(
        not noun.names and (noun.amount == "all" or "whole" in noun.word or "entire" in noun.word)
        for noun in frame.nouns
    ):
        frame.marks |= set() if frame.denial or frame.excepted else {"only"}
    if any(noun.owner in ("their", "ally") for noun in nouns) or frame.loose or frame.marks & {"them", "back"}:
        raise Unsure
    if len(nouns) == 1 and not nouns[0].share:
        nouns[0].amount = next((noun.amount for noun in frame.nouns if noun.share), "") or nouns[0].amount
        nouns[0].share = sum(noun.share for noun in frame.nouns)
    if (
        not frame.verb
        and frame.marks & {"up", "down", "from", "to", "via", "near"}
        and not any(noun.count for noun in nouns)
    ):
        raise Unsure
    if frame.verb == "mix":
        nouns = [noun for noun in nouns if noun.prep not in ("with", "to")]
    if frame.excepted:
        return _excepting(frame, nouns)
    if not nouns and frame.denial == "stop" and frame.verb == "build" and not (frame.spots or "it" in frame.marks):
        return [limit(ARMY_ARMS, at_most=0)]
    if not nouns:
        raise Unsure
    vaguer = [one for one, then in itertools.pairwise(nouns) if one.names == then.names and then.count and _vague(one)]
    nouns = [noun for noun in nouns if not any(noun is one for one in vaguer)]
    for before, noun in itertools.pairwise(nouns):
        vague = noun.bare and before.count is None and before.amount not in ("a", "another")
        bounded = noun.count and not (noun.amount or noun.prep) and before.count and before.amount in BOUNDS
        if noun.bare and noun.plural and before.count and before.amount in BOUNDS and _of_a_sort(before, noun):
            noun.amount, noun.count = before.amount, before.count
        elif vague or bounded:
            noun.amount = before.amount
    if "allow" in (frame.verb, *frame.light) and not frame.denial and all(noun.count is None for noun in nouns):
        return [Permit(named(nouns))]
    if "allow" in (frame.verb, *frame.light) and not frame.denial and all(_allowance(noun) for noun in nouns):
        return [effect for noun in nouns for effect in (Permit(noun.names, aside=True), _up_to(noun))]
    if frame.denial or any(noun.amount in ("no", "no_more") for noun in nouns):
        return [effect for noun in nouns for effect in _denied(frame, noun)]
    if not nouns[0].names:
        if (
            nouns[0].count
            or nouns[0].amount == "fewer"
            or not (frame.verb in ("build", "mass", "focus") or nouns[0].amount in ("more", "lots"))
        ):
            raise Unsure
        return [Lean("army")]
    if _only_leans(frame, nouns):
        units = [
            noun for noun in nouns if noun.word not in _DOCTRINES and fights(noun.names) and "staged" not in frame.marks
        ]
        share = [limit(named(units), least_share=amounts()["shares"]["mass"])] if units else []
        return [*(Lean(_IDEAS[noun.names[0]]) for noun in nouns), *share]
    if frame.spots and any(spot.place() not in ("our_base", "") for spot in frame.spots):
        return [effect for noun in nouns for effect in _placed(frame, noun)]
    return _pooled([effect for noun in nouns for effect in _wanted(frame, noun)], any(noun.share for noun in nouns))


def _of_a_sort(one: Noun, other: Noun) -> bool:
    """Whether one bound can be meant for both, as in "at least ten riflemen, and rockets too"."""
    return len({(fixed(noun.names), covers(WORKERS, noun.names)) for noun in (one, other)}) == 1


def _vague(noun: Noun) -> bool:
    """As the first is in "more power, two plants"."""
    return noun.count is None and not noun.share and noun.amount in ("", "more", "some")


def _allowance(noun: Noun) -> bool:
    """ "Two Yaks are fine" asks for none, and allows no more."""
    return bool(noun.names and noun.count) and noun.amount in ("", "at_most")


def _up_to(noun: Noun) -> Give:
    return limit(noun.names, at_most=noun.count or 0)


def _is_source(noun: Noun) -> bool:
    """As in "no more riflemen from the barracks"."""
    makes = bool(noun.names) and covers(("barracks", "factory", "airfield", "hpad", "shipyard"), noun.names)
    return makes and noun.prep in ("from", "away") and noun.count is None


def _escorts(frame: Slots, noun: Noun) -> bool:
    """As in "I want two tanks with the harvesters"."""
    warded = covers(WORKERS, noun.names) and noun.count is None and not noun.amount
    return noun.prep == "with" and (frame.verb == "keep" or (warded and frame.verb in ("want", "have", "")))


def _beside(frame: Slots, landmarks: list[Noun]) -> list[Effect]:
    """In "a turret next to the refinery", the refinery is only a place, and in "flak for their planes" a reason."""
    rest = replace(
        frame, subjects=[], objects=[noun for noun in frame.nouns if not any(noun is one for one in landmarks)]
    )
    ours = named([noun for noun in landmarks if noun.owner != "their"])
    if frame.denial or any(noun.count for noun in landmarks):
        raise Unsure
    if ours and covers(("harvester", "refinery"), ours) and defensive(named(rest.nouns)):
        return produce(replace(rest, spots=[Spot("spot", feature="ore", anchor="our_base")]))
    posted = frame.verb in ("keep", "send", "have") and landmarks[0].prep in ("near", "around", "with")
    warded = covers(("building", *WORKERS), ours) and landmarks[0].prep not in ("from", "away", "via")
    wanted = not any(noun.amount in ("no", "no_more", "fewer", *BOUNDS) for noun in rest.nouns)
    if ours and (posted or warded) and wanted and fights(named(rest.nouns)):
        return [task("guard", who=noun.names, count=noun.count or 0, target=ours) for noun in rest.nouns]
    if ours and not frame.verb and all(noun.bare for noun in rest.nouns) and fights(named(rest.nouns)):
        raise Unsure
    return produce(rest)


def _pooled(effects: list[Effect], exact: bool) -> list[Effect]:
    """ "More tanks and artillery" is one share between them, where "half tanks, half artillery" is two."""
    pools: dict[tuple[str, float], Give] = {}
    kept = []
    for effect in effects:
        shares = (
            [(key, value) for key, value in effect.fields.items() if key.endswith("share")]
            if isinstance(effect, Give)
            else []
        )
        if (
            isinstance(effect, Give)
            and shares
            and not exact
            and (pool := pools.setdefault(shares[0], effect)) is not effect
        ):
            pool.fields["of"] = tuple(dict.fromkeys(pool.fields["of"] + effect.fields["of"]))
        else:
            kept.append(effect)
    return kept


def _only_leans(frame: Slots, nouns: list[Noun]) -> bool:
    plain = not (
        frame.verb or frame.when or frame.until or frame.spots or frame.marks - {"with", "later", "staged", "opens"}
    )
    vague = all(noun.names[0] in _IDEAS and noun.count is None and not noun.amount and not noun.share for noun in nouns)
    return plain and vague and nouns[0].names != ("anti_air_tower",)


def _excepting(frame: Slots, nouns: list[Noun]) -> list[Effect]:
    spared, names = named(frame.excepted), named(nouns)
    if not spared or any(noun.count for noun in frame.excepted):
        raise Unsure
    if not (frame.denial or any(noun.amount == "no" for noun in nouns)):
        return [*(_wanted(frame, nouns[0]) if names else ()), limit(spared, at_most=0)]
    if not names:
        return [limit(spared, least_share=1)]
    if not (rest := remainder(names, (*spared, *WORKERS))):
        raise Unsure
    return [limit(rest, at_most=0)]


def _denied(frame: Slots, noun: Noun) -> Iterator[Effect]:
    if not noun.names and frame.verb not in ("build", "mass", "want", "get", ""):
        raise Unsure
    if frame.verb == "keep" and fixed(noun.names) and noun.count is None:
        raise Unsure
    if not noun.names and not frame.verb and noun.amount not in ("no", "no_more"):
        raise Unsure
    names, amount, shares = noun.names or ARMY_ARMS, noun.amount, amounts()["shares"]
    if frame.denial == "cancel" and "rule" in frame.marks:
        yield about(names)
    elif frame.spots or frame.verb == "limit" or frame.marks & {"only", "just", "first"}:
        raise Unsure
    elif frame.denial and amount in ("no", "no_more"):
        if frame.denial == "not":
            raise Unsure
        yield Permit(names)
    elif noun.count is not None and (amount in ("over", "ordinal") or (frame.denial == "stop" and amount == "")):
        if frame.denial == "stop" and amount == "" and not (noun.prep or frame.marks & {"at"}):
            raise Unsure
        yield limit(names, at_most=noun.count - (amount == "ordinal"))
    elif noun.count is not None and amount == "under":
        yield limit(names, at_least=noun.count)
    elif noun.share and amount == "over":
        yield limit(names, most_share=noun.share)
    elif frame.denial == "cancel" and noun.count:
        yield about(names)
    elif (noun.count or 0) > 1 or noun.share or amount in BOUNDS:
        raise Unsure
    elif amount in ("fewer", "lots") or (frame.denial == "not" and frame.verb in ("mass", "focus", "rush")):
        if amount == "fewer" and "too" not in noun.said:
            raise Unsure
        yield from _fewer(names, shares["fewer"])
    elif frame.denial == "cancel" and frame.verb in ("mass", "rush"):
        yield about(names)
    elif frame.denial == "cancel":
        queued, ban = about(names).matches, limit(names, at_most=0)
        yield Withdraw(
            lambda order: not isinstance(order, LimitOrder | TaskOrder) and queued(order), (ban,), parts=names
        )
    else:
        yield limit(names, at_most=0)


def _fewer(names: tuple[str, ...], share: float) -> Iterator[Effect]:
    if fights(names):
        yield limit(names, most_share=share)
    elif covers(("refinery", "harvester"), names):
        yield Lean("economy", wanted=False)
    elif defensive(names):
        yield Lean("anti-air" if covers(("anti_air_tower",), names) else "defences", wanted=False)
    else:
        raise Unsure


def _placed(frame: Slots, noun: Noun) -> Iterator[Effect]:
    for spot in frame.spots:
        if noun.amount in ("fewer", "at_most", "under") or (fixed(noun.names) and spot.place() == "enemy_base"):
            raise Unsure
        if defensive(noun.names):
            yield task("fortify", where=spot.place(), target=works(noun), count=how_many(noun, frame.verb == "mass"))
        elif covers(("refinery", "yard", "mcv"), noun.names):
            yield task("expand", where=spot.place())
        elif not fixed(noun.names):
            do = "attack" if spot.place() == "enemy_base" else "gather"
            yield task(do, where=spot.place(), who=noun.names, count=noun.count or 0)
        else:
            raise Unsure


def _wanted(frame: Slots, noun: Noun) -> Iterator[Effect]:
    names, amount, verb, shares = noun.names, noun.amount, frame.verb, amounts()["shares"]
    count = 1 if noun.count is None and amount == "a" and (frame.marks & {"only"} or verb == "maintain") else noun.count
    only = "only" in frame.marks or (
        "just" in frame.marks and "onward" not in frame.marks and (count is None or not verb)
    )
    if noun.share:
        capped = amount in ("at_most", "under") or verb == "limit"
        yield limit(names, **{"most_share" if capped else "least_share": noun.share})
    elif count is not None and amount == "fewer":
        raise Unsure
    elif count is not None and (amount in ("at_most", "under") or verb == "limit" or count == 0):
        yield limit(names, at_most=max(0, count - (amount == "under")))
    elif count is not None and (
        amount == "exactly"
        or verb == "allow"
        or (only and amount != "more")
        or frame.word.startswith(("stick to", "stick with"))
    ):
        yield limit(names, at_least=count, at_most=count)
    elif count is not None and (amount in ("at_least", "over", "ordinal") or _total(frame, noun)):
        yield limit(names, at_least=count + (amount == "over"))
    elif amount == "fewer" or verb == "limit":
        yield from _fewer(names, shares["fewer"])
    elif amount == "exactly" and fights(names):
        yield limit(names, least_share=1)
    elif amount in BOUNDS and not (amount == "at_most" and noun.said.startswith("max")):
        raise Unsure
    elif (
        count is None
        and fights(names)
        and amount not in ("a", "another")
        and (
            only
            or noun.plural
            or amount
            or verb not in ("", "build", "get", "add", "want", "open")
            or "onward" in frame.marks
        )
    ):
        yield _fighters(frame, noun, only)
    elif count is None and only and not fixed(names) and len(frame.nouns) > 1:
        yield limit(names, least_share=1)
    elif count is None and "only" in frame.marks:
        raise Unsure
    else:
        yield from _pieces(frame, noun)


def _total(frame: Slots, noun: Noun) -> bool:
    """Whether a number is how many to have, rather than how many more to build."""
    lasting = (fixed(noun.names) and not covers(("power",), noun.names)) or covers(WORKERS, noun.names)
    kept = frame.verb in ("have", "maintain", "keep") or (frame.verb == "go" and "staged" not in frame.marks)
    kept = kept or noun.prep == "to" or "onward" in frame.marks
    return noun.amount != "more" and (kept or (lasting and frame.verb == "want" and not defensive(noun.names)))


def _fighters(frame: Slots, noun: Noun, only: bool) -> Give:
    shares, verbs = amounts()["shares"], {frame.verb, *frame.light}
    if only or noun.amount == "all":
        return limit(noun.names, least_share=1)
    if noun.amount == "some" and frame.verb not in ("mix", "mass"):
        return build(noun.names[0], how_many(noun))
    if (frame.verb in ("mix", "add") and noun.amount != "more") or (
        noun.prep == "with" and len(frame.nouns) > 1 and noun.amount == "some"
    ):
        return limit(noun.names, least_share=shares["mix"])
    if noun.amount == "more":
        return limit(noun.names, least_share=shares["more"])
    strong = (
        verbs & {"mass", "go", "focus", "rush", "keep", ""}
        or noun.amount in ("lots", "at_most")
        or "onward" in frame.marks
    )
    return limit(noun.names, least_share=shares["mass" if strong else "build"])


def _pieces(frame: Slots, noun: Noun) -> Iterator[Effect]:
    count = how_many(noun, lots=frame.verb == "mass" or noun.amount == "at_most")
    vague = noun.count is None and noun.amount not in ("a", "another")
    if vague and noun.names == ("anti_air_tower",):
        yield Lean("anti-air", aside=True)
        yield build("anti_air_tower", count) if noun.amount == "more" else limit(noun.names, at_least=count)
        return
    if vague and noun.names == ("defence",):
        yield Lean("turtle" if frame.verb in ("focus", "go") else "defences", aside=True)
    elif vague and overlap(noun.names, ("superweapon",)):
        yield Lean("superweapon", aside=True)
    elif vague and count > 1 and covers(("refinery", "harvester"), noun.names) and frame.verb in ("mass", "focus"):
        yield Lean("economy", aside=True)
    if len(noun.names) > 1 and not fixed(noun.names):
        yield limit(noun.names, at_least=count)
        return
    for name in noun.names:
        yield build(ROLES["defence"][0] if name == "defence" else name, count)
