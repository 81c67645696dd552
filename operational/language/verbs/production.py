"""The verbs for production: limits, build orders and fortifications."""

import itertools
from dataclasses import replace

from operational.doctrine.names import besides, covers, overlap
from operational.doctrine.orders import BuildOrder, LimitOrder, StandingOrder
from operational.language.phrases.fields import require
from operational.language.phrases.groups import Group, Groups
from operational.language.phrases.places import Places
from operational.language.phrases.vocabulary import Noun
from operational.language.verbs.effects import Amend, Doubt, Effect, Permit, amount, changed, order
from operational.language.verbs.registry import verb

VERBS = ("build", "place", "mass", "more", "mix", "fewer", "ban", "cap", "keep", "stay")
_WANTING = ("build", "place", "mass", "more", "mix")
_DENIED_BOUNDS = {"over": "at_most", "under": "at_least"}
_SHARES = {"lots": "build", "some": "mix", "place": "build"}
"""The words that have no share of their own in `amounts.toml`."""


@verb(*VERBS)
def produce(
    verb: str,
    mood: str = "",
    what: Groups = (),
    where: Places = (),
    without: Groups = (),
    dropped: Groups = (),
    nonstop: str = "",
    first: str = "",
    each: str = "",
    toward: str = "",
) -> list[Effect]:
    """`without` and `dropped` are what is turned away from, as in "tanks, not infantry"."""
    require(not toward and first != "before" and not (first and len(what) > 1))
    require(verb != "stay" or (mood == "not" and what[0].bound))  # "Don't drop below ten".
    verb = "mass" if (mood == "keep" or nonstop) and verb in ("build", "more") else verb
    what, effects = _as_a_list(what)
    for group in what:
        require(group.owner in ("", "our", "my") and not group.keep and (verb != "place" or group.fixed or group.share))
        if mood == "may":
            effects += permit(group)
        elif mood == "not":
            effects += _one(*_denied(verb, group))
        else:
            effects += _one(verb, replace(group, degree="only") if mood == "only" and not group.bound else group)
    for group in without + dropped:
        require(group.nouns and group.plain and mood != "not")
        effects += [] if what[0].count else [_ban(group.nouns)]
    return _placed(_merged(effects), what, where, bool(each)) if where else _merged(effects)


def permit(group: Group) -> list[Effect]:
    """ "You can build aircraft again", "a couple of yaks is fine", "all vehicles are fine except demo trucks"."""
    require(group.nouns and group.degree in ("", "some", "more") and group.bound in ("", "at_most", "up_to"))
    return [Permit(group.names), *(_one("cap", group) if group.measured else _bans(group.excepted))]


def crowded(one: object, other: object) -> bool:
    """Whether these are equal shares that do not fit side by side, and so make one: "mass tanks and mass artillery"."""
    if not (isinstance(one, LimitOrder) and isinstance(other, LimitOrder)) or overlap(one.of, other.of):
        return False
    own = {"id", "by", "of", "text"}
    return (one.least_share or 0) > 0.5 and one.model_dump(exclude=own) == other.model_dump(exclude=own)


def with_bound(one: LimitOrder, other: LimitOrder) -> StandingOrder | None:
    """One limit with the bounds of both, if they are about the same things and set different bounds."""
    bounds = other.model_dump(exclude_defaults=True, include={"at_least", "at_most", "least_share", "most_share"})
    fit = one.of == other.of and 0 not in (one.at_most, other.at_most)
    return changed(one, **bounds) if fit and bounds.keys().isdisjoint(one.model_dump(exclude_defaults=True)) else None


def _as_a_list(what: Groups) -> tuple[Groups, list[Effect]]:
    """With what the items of a list pass on to one another, and a `Doubt` if that is unclear."""
    for before, group in itertools.pairwise(what):  # In "no dogs, medics", the medics may be banned or wanted.
        require(group.measured or group.degree or before.degree not in ("no", "only", "fewer"))
    if what[-1].army == "rest" and what[-1].nouns:
        left = round(1 - sum(group.share or 0 for group in what), 2)
        require(0 < left < 1)
        what = (*what[:-1], Group(what[-1].nouns, share=left))
    bounds = [group.bound for group in what if group.count and not group.extra]
    if any(bounds) and not bounds[0]:  # "3 Yaks and 2 MiGs at most".
        return what, [Doubt()]
    shared = (replace(one, bound=one.bound or bounds[0]) if one.count and not one.extra else one for one in what)
    return tuple(shared), []


def _denied(verb: str, group: Group) -> tuple[str, Group]:
    """The verb and the group that say the same without a "don't"."""
    require(verb in (*_WANTING, "keep", "stay"))
    if group.bound:
        require(group.bound in _DENIED_BOUNDS)
        return "keep", replace(group, bound=_DENIED_BOUNDS[group.bound])
    if group.degree == "many":
        return "fewer", replace(group, degree="")
    require(verb in _WANTING and group.degree in ("", "more") and (not group.measured or group.count == 1))
    return "ban", replace(group, count=None)


def _one(verb: str, group: Group) -> list[Effect]:
    verb = "cap" if verb == "ban" and group.level else verb  # "Cut infantry to 10%".
    banned = verb == "ban" or group.degree == "no"
    if not group.nouns:  # "Anything but infantry", "don't build anything but tanks".
        require(group.army == "all" and group.excepted and not group.measured)
        return _one("build", Group(group.excepted, degree="only" if banned else "no"))
    left_out = [noun.name for noun in group.excepted]
    require(not left_out or overlap(group.names, left_out))
    names = besides(group.names, left_out + ["harvester", "mcv"] * bool(left_out and "vehicle" in group.names))
    require(names and not covers(("derrick", "tech_site"), names) and not (group.degree == "only" and group.definite))
    if banned:
        require(group.degree in ("", "more", "no") and not group.measured)
        return [order("limit", of=names, at_most=max(group.ordinal - 1, 0))]
    if group.share is not None:
        return [_share(verb, group, names)]
    if group.count is not None:
        return [_counted(verb, group, names)]
    if group.ordinal:  # "A second war factory".
        require(verb in ("build", "place"))
        return [_build(names, 1)]
    return _vague(verb, group, names)


def _bound(verb: str, group: Group) -> str:
    require(group.degree in ("", "only"))
    if group.bound == "up_to":
        require(verb not in ("build", "mass"))  # "Build up to" is a verb of its own, and sets a goal.
        return "at_most"
    return group.bound or ("at_most" if verb in ("cap", "fewer") or group.degree == "only" else "")


def _share(verb: str, group: Group, names: tuple[str, ...]) -> StandingOrder:
    require(not any(noun.fixed for noun in group.nouns))
    bound = _bound(verb, group)
    least = group.share if bound in ("", "at_least", "over", "exactly") else None
    most = group.upper or (None if bound in ("", "at_least", "over") else group.share)
    return order("limit", of=names, least_share=least, most_share=most)


def _counted(verb: str, group: Group, names: tuple[str, ...]) -> Effect:
    count, bound = group.count or 0, _bound(verb, group)
    if count and (group.extra or not (bound or group.level or verb == "keep")):
        require(verb != "cap" and bound in ("", "at_most", "exactly"))
        return _build(names, count)
    require(verb != "mass" or bound in ("at_least", "over"))
    least, most = {
        "": (count, group.upper),
        "at_least": (count, None),
        "over": (count + 1, None),
        "exactly": (count, count),
        "at_most": (None, count),
        "enough": (None, count),
        "under": (None, count - 1),
    }[bound if count else "at_most"]
    limit = order("limit", of=names, at_least=least, at_most=most)
    if bound == "enough" or group.degree == "only":  # After "build six tanks", "four tanks is enough" amends.
        return Amend(group=Group(group.nouns, count), replaces=names, count_only=True, otherwise=(limit,))
    return limit


def _vague(verb: str, group: Group, names: tuple[str, ...]) -> list[Effect]:
    """With no amount, fighting units get a share of the budget, and other things a small number."""
    degree = group.degree or verb
    require(degree not in ("cap", "many") and (verb in _WANTING or not group.degree))
    others = [noun for noun in group.nouns if noun.kind != "troops"]
    troops = [name for name in names if name not in [noun.name for noun in others]]
    if degree == "keep":
        require(not group.definite and not others)
        return [Doubt(), *_vague("mass", group, names)]
    if degree == "only":
        require(troops)
        return [order("limit", of=names, least_share=1)]
    if degree == "fewer":
        return [Doubt(), _ban(others)] if others else [order("limit", of=names, most_share=amount("shares", "fewer"))]
    if not group.plural and (degree in ("build", "place") or (degree == "mass" and not troops)):
        require(degree != "mass" or not group.definite)  # "Go for the yard" is an attack.
        return [_build((name,), 1) for name in names]
    if degree == "some" and verb in ("build", "place"):
        return [_some(noun) for noun in group.nouns]
    word = verb if verb in ("mass", "mix") and degree != "some" else _SHARES.get(degree, degree)
    times = amount("counts", "lots") if degree in ("lots", "mass") else 1
    return [
        *[Doubt()] * (degree == "mass" and any(noun.kind == "building" for noun in others)),
        *([order("limit", of=troops, least_share=amount("shares", word))] if troops else []),
        *(_some(noun, times) for noun in others),
        *_bans(group.excepted),
    ]


def _some(noun: Noun, times: int = 1) -> StandingOrder:
    """As many as "some" of these comes to."""
    few = covers(("harvester", "mcv", "anti_air_tower"), [noun.name])
    unique = covers(("superweapon", "tanya"), [noun.name]) or not (noun.plural or times > 1)
    count = 1 if unique else amount("counts", "building" if few else noun.kind) * times
    if noun.name == "anti_air_tower" and noun.plural:
        return order("limit", of=[noun.name], at_least=count)
    return _build(("tower" if noun.name == "defence" else noun.name,), count)


def _build(names: tuple[str, ...], count: int) -> StandingOrder:
    require(len(names) == 1)
    return order("build", items=[{"of": names[0], "count": count}])


def _ban(nouns: tuple[Noun, ...] | list[Noun]) -> StandingOrder:
    return order("limit", of=[noun.name for noun in nouns], at_most=0)


def _bans(nouns: tuple[Noun, ...]) -> list[Effect]:
    return [_ban(nouns)] if nouns else []


def _merged(effects: list[Effect]) -> list[Effect]:
    """The steps of a list make one build order."""
    merged: list[Effect] = []
    for effect in effects:
        last = merged[-1] if merged else None
        if isinstance(last, BuildOrder) and isinstance(effect, BuildOrder):
            merged[-1] = changed(last, items=last.items + effect.items)
        elif isinstance(last, LimitOrder) and isinstance(effect, LimitOrder) and crowded(last, effect):
            merged[-1] = changed(last, of=last.of + effect.of)
        elif isinstance(last, LimitOrder) and isinstance(effect, LimitOrder) and (both := with_bound(last, effect)):
            merged[-1] = both
        else:
            merged.append(effect)
    return merged


def _placed(effects: list[Effect], what: Groups, places: Places, each: bool) -> list[Effect]:
    """Away from our base, only defences and a refinery can be built at a place of the user's choosing."""
    builds = all(isinstance(one, BuildOrder) for one in effects)
    if [place.name for place in places] in (["our_base"], ["my_base"]):
        require(builds or all(group.fixed for group in what))
        return effects
    require(all(isinstance(one, BuildOrder) or getattr(one, "at_least", 0) for one in effects))
    counts = [item.count for one in effects if isinstance(one, BuildOrder) for item in one.items]
    counts = counts if builds else [group.count or amount("counts", "building") for group in what]
    require(len(counts) == len(what) and all(len(group.names) == 1 for group in what))
    if counts == [1] and covers(("refinery", "yard", "mcv"), what[0].names):
        return [order("task", do="expand", where=place.name) for place in places]
    require(all(group.nouns[0].kind == "defence" for group in what))
    return [
        *[Doubt()] * (len(places) > 1 and not each),
        *(
            order("task", do="fortify", target=set(group.names) - {"defence"}, count=count, where=place.name)
            for place in places
            for group, count in zip(what, counts, strict=True)
        ),
    ]
