"""What a clause about production asks for: limits, build orders and fortifications."""

from collections.abc import Iterator
from dataclasses import replace

from operational.language.effects import Amend, Doubt, Effect, Permit, amount, changed, order
from operational.language.fields import require
from operational.language.phrases import Group, Place
from operational.language.vocabulary import Noun
from operational.names import besides, covers, overlap
from operational.orders import BuildOrder, LimitOrder, StandingOrder

VERBS = ("build", "place", "mass", "more", "mix", "fewer", "ban", "cap", "keep", "stay")
_DENIED_BOUNDS = {"over": "at_most", "under": "at_least"}
_DEGREES = {"ban": "no", "lots": "more"}


def produce(
    verb: str,
    mood: str = "",
    what: tuple[Group, ...] = (),
    where: tuple[Place, ...] = (),
    dropped: Group | None = None,
    nonstop: str = "",
    first: str = "",
    each: str = "",
    toward: str = "",
    rejected: tuple[Group, ...] = (),
) -> list[Effect]:
    verb = "mass" if (mood == "keep" or nonstop) and verb in ("build", "more") else verb
    require(not (first and len(what) > 1) and not toward)
    for before, group in zip(what, what[1:], strict=False):  # In "no dogs, medics", the medics may be banned or wanted.
        require(group.measured or group.degree or before.degree not in ("no", "only", "fewer"))
    require(verb != "stay" or (mood == "not" and what[0].bound))
    verb = "keep" if verb == "stay" else verb
    what, effects = _sharing_a_bound(what)
    if what[-1].army == "rest" and what[-1].nouns:
        left = round(1 - sum(group.share or 0 for group in what), 2)
        require(0 < left < 1)
        what = (*what[:-1], Group(what[-1].nouns, share=left))
    for group in what:
        require(verb != "place" or group.fixed or group.share)
        require(not (group.degree == "only" and group.definite))
        require(group.owner in ("", "our", "my") and not group.keep)
        if mood == "not":
            effects += _one(*_denied(verb, group))
        elif mood == "may":
            effects += permit(group)
        else:
            effects += _one(verb, replace(group, degree="only") if mood == "only" and not group.bound else group)
    for group in (*filter(None, [dropped]), *rejected):
        require(group.nouns and group.plain and mood != "not")
        effects += [order("limit", of=group.names, at_most=0)] if not what[0].count else []
    effects = _merged(effects)
    return _placed(effects, where, bool(each), what) if where else effects


def _sharing_a_bound(what: tuple[Group, ...]) -> tuple[tuple[Group, ...], list[Effect]]:
    """In "at most 3 Yaks and 2 MiGs", both are capped. In "3 Yaks and 2 MiGs at most", that is in doubt."""
    bounds = [group.bound for group in what if group.count and not group.extra]
    if all(bounds) or not any(bounds):
        return what, []
    bound = next(filter(None, bounds))
    shared = tuple(replace(one, bound=one.bound or bound) if one.count and not one.extra else one for one in what)
    return (shared, []) if bounds[0] else (what, [Doubt()])


def permit(group: Group) -> list[Effect]:
    """ "You can build aircraft again", "a couple of yaks is fine", "all vehicles are fine except demo trucks"."""
    require(group.nouns and group.degree in ("", "some", "more") and group.bound in ("", "at_most"))
    if group.measured:
        return [Permit(group.names), *_one("cap", group)]
    return [Permit(group.names), *([_ban(group.excepted)] if group.excepted else [])]


def _denied(verb: str, group: Group) -> tuple[str, Group]:
    """The verb and the group that say the same without a "don't"."""
    require(verb in ("build", "place", "mass", "keep", "more", "mix"))
    if group.bound:
        require(group.bound in _DENIED_BOUNDS)
        return "keep", replace(group, bound=_DENIED_BOUNDS[group.bound])
    if group.degree == "many":
        return "fewer", replace(group, degree="")
    require(verb != "keep" and group.degree in ("", "more") and (not group.measured or group.count == 1))
    return "build", replace(group, degree="no", count=None)


def _one(verb: str, group: Group) -> list[Effect]:
    degree = group.degree or verb
    if verb == "ban":
        require(not group.measured)
        return _one("build", replace(group, degree="no")) if group.degree in ("", "more", "no") else _no()
    if not group.nouns:  # "Anything but infantry", "don't build anything but tanks".
        require(group.army == "all" and group.excepted and not group.measured)
        return _one("build", Group(group.excepted, degree="only" if degree == "no" else "no"))
    left_out = [noun.name for noun in group.excepted]
    names = besides(group.names, left_out + ["harvester", "mcv"] * bool(left_out and "vehicle" in group.names))
    require(names and (not group.excepted or overlap(group.names, left_out)))
    if degree == "no":
        require(not covers(("derrick", "tech_site"), names))
        require(not group.bound and group.count in (None, 1) and group.share is None)
        return [order("limit", of=names, at_most=max(group.ordinal - 1, 0))]
    if group.measured:
        return list(_measured(verb, replace(group, nouns=group.nouns), names))
    if group.ordinal:
        require(verb in ("build", "place"))
        return [_build(names, 1)]
    require(degree not in ("cap", "many") and (verb in ("build", "place", "mass", "mix", "more") or not group.degree))
    if degree == "keep":
        require(not group.definite and all(noun.kind == "troops" for noun in group.nouns))
        return [Doubt(), *_one("mass", group)]
    troops = tuple(name for name in names if name not in [one.name for one in group.nouns if one.kind != "troops"])
    others = [noun for noun in group.nouns if noun.kind != "troops"]
    if degree == "only":
        require(troops)
        return [order("limit", of=names, least_share=1)]
    if degree == "fewer":
        return [Doubt(), _ban(others)] if others else [order("limit", of=names, most_share=amount("shares", "fewer"))]
    if degree in ("build", "place", "mass") and not group.plural and not (troops and degree == "mass"):
        require(not (degree == "mass" and group.definite))
        return [_build((name,), 1) for name in names]
    if degree == "some" and verb in ("build", "place"):
        return [_some(noun) for noun in group.nouns]
    word = (
        verb
        if verb in ("mass", "mix") and degree != "some"
        else {"lots": "build", "some": "mix", "place": "build"}.get(degree, degree)
    )
    share = [order("limit", of=troops, least_share=amount("shares", word))] if troops else []
    lots = amount("counts", "lots") if degree in ("lots", "mass") else 1
    doubt = [Doubt()] if degree == "mass" and group.fixed and not all(one.kind == "defence" for one in others) else []
    return [
        *doubt,
        *share,
        *(_some(noun, lots) for noun in others),
        *([_ban(group.excepted)] if group.excepted else []),
    ]


def _no() -> list[Effect]:
    require(False)
    return []


def _measured(verb: str, group: Group, names: tuple[str, ...]) -> Iterator[Effect]:
    """A number or a share was said."""
    require(group.degree in ("", "only") and not (group.extra and group.bound not in ("", "at_most", "exactly")))
    bound = group.bound or ("at_most" if verb in ("cap", "fewer") or group.degree == "only" else "")
    if group.share is not None:
        require(not any(noun.fixed for noun in group.nouns))
        least = group.share if bound in ("", "at_least", "over", "exactly") else None
        most = group.upper or (group.share if bound not in ("", "at_least", "over") else None)
        yield order("limit", of=names, least_share=least, most_share=most)
        return
    count = group.count or 0
    if count and (group.extra or not (bound or group.level or verb == "keep")):
        require(verb != "cap")
        yield _build(names, count)
        return
    least, most = {
        "": (count, group.upper), "at_least": (count, None), "over": (count + 1, None), "exactly": (count, count),
        "at_most": (None, count), "enough": (None, count), "under": (None, count - 1),
    }[bound if count else "at_most"]  # fmt: skip
    require(verb != "mass" or bound in ("at_least", "over"))
    limit = order("limit", of=names, at_least=least, at_most=most)
    amends = bound == "enough" or group.degree == "only"
    yield (
        Amend(group=Group(group.nouns, count), replaces=names, count_only=True, otherwise=(limit,)) if amends else limit
    )


def _build(names: tuple[str, ...], count: int) -> StandingOrder:
    require(
        len(names) == 1 and not covers(("derrick", "tech_site"), names) and names not in (("building",), ("vehicle",))
    )
    return order("build", items=[{"of": "tower" if names == ("defence",) else names[0], "count": count}])


def _some(noun: Noun, times: int = 1) -> StandingOrder:
    """As many as "some" of these comes to."""
    workers = covers(("harvester", "mcv", "anti_air_tower"), [noun.name])
    count = amount("counts", "building" if workers else noun.kind) * times if noun.plural or times > 1 else 1
    if noun.name == "anti_air_tower" and noun.plural:
        return order("limit", of=[noun.name], at_least=count)
    return _build((noun.name,), 1 if noun.name in ("mslo", "tanya", "superweapon") else count)


def _ban(nouns: tuple[Noun, ...] | list[Noun]) -> StandingOrder:
    return order("limit", of=[noun.name for noun in nouns], at_most=0)


def _merged(effects: list[Effect]) -> list[Effect]:
    """Steps make one build order. Equal shares that would not fit side by side make one share."""
    merged: list[Effect] = []
    for effect in effects:
        last = merged[-1] if merged else None
        if isinstance(last, BuildOrder) and isinstance(effect, BuildOrder):
            merged[-1] = changed(last, items=last.items + effect.items)
        elif crowded(last, effect):
            assert isinstance(last, LimitOrder) and isinstance(effect, LimitOrder)
            merged[-1] = changed(last, of=last.of + effect.of)
        else:
            merged.append(effect)
    return merged


def crowded(one: object, other: object) -> bool:
    if not (isinstance(one, LimitOrder) and isinstance(other, LimitOrder) and (one.least_share or 0) > 0.5):
        return False
    return one.model_dump(exclude={"id", "of", "text"}) == other.model_dump(exclude={"id", "of", "text"})


def _placed(effects: list[Effect], places: tuple[Place, ...], each: bool, what: tuple[Group, ...]) -> list[Effect]:
    """Only defences and refineries can be built at a place of the user's choosing."""
    if places in ((Place("our_base"),), (Place("my_base"),)):
        require(all(group.fixed for group in what) or all(isinstance(one, BuildOrder) for one in effects))
        return effects
    require(all(isinstance(one, BuildOrder) or getattr(one, "at_least", 0) for one in effects))
    items = [(group.names, group) for group in what]
    require(all(len(names) == 1 for names, _ in items))
    counts = [item.count for one in effects if isinstance(one, BuildOrder) for item in one.items]
    counts = counts if len(counts) == len(items) else [group.count or amount("counts", "building") for group in what]
    if len(items) == 1 and items[0][0][0] in ("refinery", "yard", "mcv") and counts == [1]:
        return [order("task", do="expand", where=place.name) for place in places]
    require(all(group.nouns[0].kind == "defence" for group in what))
    doubt = [Doubt()] if len(places) > 1 and not each else []
    return [
        *doubt,
        *(
            order("task", do="fortify", target=[] if names == ("defence",) else names, count=count, where=place.name)
            for place in places
            for (names, _), count in zip(items, counts, strict=True)
        ),
    ]
