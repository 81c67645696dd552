"""Turns a clause into effects, by handing its fields to the function for its verb."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from operational.language import production, tasks
from operational.language.effects import Amend, Doubt, Effect, Lean, Permit, Undo, Withdraw, changed, order
from operational.language.fields import Fields, call, require, values
from operational.language.phrases import Group, Place, Reference
from operational.language.timing import Timing
from operational.names import covers
from operational.orders import POWERS, BuildOrder, LimitOrder, PostureOrder, StandingOrder, TaskOrder

_SEQUENCED = ("expand", "scout", "capture", "take", "gather", "defend", "fortify", "sell", "send", "use_power")
"""Verbs to which "first" adds nothing, unless another order was said before."""
_IDEAS = {"air": "air", "naval": "naval", "infantry": "infantry", "siege": "artillery", "vehicle": "armour"}
"""The leaning that goes with naming some units, by the first of these that they belong to."""


@dataclass(frozen=True)
class Clause:
    verb: str
    fields: Fields
    mood: str = ""
    """`not`, `keep`, `may` or `only`: see MOOD in `words.toml`."""
    timing: Timing = field(default_factory=Timing)
    instead: bool = False
    also: tuple["Clause", ...] = ()
    """Further parts of the same order, as in "attack, shooting artillery first"."""
    span: tuple[int, int] = field(default=(0, 0), compare=False)


def effects_of(clause: Clause) -> list[Effect]:
    """Raises `Refused` if the clause has a field that its verb has no use for, or makes no sense."""
    fields = tuple(one for one in clause.fields if one[0] not in ("avoid", "partner", "prior", "together"))
    avoided = tuple(values(clause.fields, "avoid"))
    effects = _effects(clause.verb, clause.mood, fields, clause.timing)
    if avoided and not (values(fields, "via") or any(getattr(one, "do", "attack") != "attack" for one in effects)):
        effects += tasks.avoid(avoided) if all(one.name != "enemy_base" for one in avoided) else []
    for part in clause.also:
        require(len(effects) == 1)
        effects = [_joined(effects[0], *effects_of(part))]
    places = [value for _, value in clause.fields if isinstance(value, Place)]
    require(clause.verb == "scout" or all(place.anchor != "map" for place in places))
    return [*effects, *([Doubt()] if any(place.rough for place in places) else [])]


def _effects(verb: str, mood: str, fields: Fields, timing: Timing) -> list[Effect]:
    mood = "" if mood == "only" and (timing.when or timing.after) and verb != "fight" else mood
    if verb in production.VERBS:
        rejected = tuple(("rejected" if name == "without" else name, value) for name, value in fields)
        return call(production.produce, rejected, verb=verb, mood=mood)
    if verb in _OTHERS:
        require(not mood or verb in ("style", "rush_with", "listed"))
        return call(_OTHERS[verb], fields, verb=verb, mood=mood, timing=timing)
    if without := values(fields, "without"):
        fields = _without(fields, *without)
    if verb in _SEQUENCED:
        fields = tuple(one for one in fields if one[0] != "first")
    if about_odds(verb, mood, fields, timing):
        return call(tasks.fight, fields, mood="not" if verb == "retreat" else mood, timing=timing)
    if mood == "not":
        return call(tasks.denied, fields, verb=verb)
    if mood == "may":
        permitted = tuple(values(fields, "power")) or tuple(place.name for place in values(fields, "where"))
        return [Permit(permitted)] if permitted else _effects(verb, "", fields, timing)
    require(mood != "only" or values(fields, "who"))
    if mood == "keep" and verb in ("attack", "strike"):
        fields = (*fields, ("nonstop", "yes"))
    require(verb != "fight")
    return call(_TASKS.get(verb, tasks.stance), fields, verb=verb)


def _without(fields: Fields, *groups: Group) -> Fields:
    """ "Attack without the artillery" leaves it out. "Hit the refinery, not the yard" only says the same twice."""
    require(len(groups) == 1 and groups[0].plain and groups[0].nouns)
    rest, named = tuple(one for one in fields if one[0] != "without"), values(fields, "who") + values(fields, "target")
    if any(group.nouns for group in named):
        require(not any(covers(group.names, groups[0].names) or not group.nouns for group in named))
        return rest
    require(not any(group.measured for group in named) and not groups[0].fixed)
    return (*(one for one in rest if one[0] != "who"), ("who", Group(army="all", excepted=groups[0].nouns)))


def about_odds(verb: str, mood: str, fields: Fields, timing: Timing) -> bool:
    """Whether the clause sets the odds to accept. Its condition then says which, and is not a time to begin."""
    tests = [test for one in (timing.when, timing.unless, timing.until) if one for test in one.tests]
    on_odds = bool(values(fields, "odds")) or [test.gauge for test in tests] == ["odds"]
    return on_odds and (verb == "fight" or (verb == "retreat" and not mood and not fields))


def _joined(one: Effect, *others: Effect) -> StandingOrder:
    require(len(others) == 1 and type(one) is type(others[0]))
    require(isinstance(one, PostureOrder | LimitOrder) and getattr(one, "of", ()) == getattr(others[0], "of", ()))
    assert isinstance(one, PostureOrder | LimitOrder) and isinstance(others[0], PostureOrder | LimitOrder)
    more = others[0].model_dump(exclude_defaults=True, exclude={"of"})
    require(not more.keys() & one.model_dump(exclude_defaults=True).keys())
    return changed(one, **more)


def _listed(
    mood: str,
    timing: Timing,
    what: tuple[Group, ...] = (),
    who: tuple[Group, ...] = (),
    where: tuple[Place, ...] = (),
    via: tuple[Place, ...] = (),
    toward: str = "",
    ride: str = "",
    each: str = "",
    first: str = "",
    nonstop: str = "",
    without: tuple[Group, ...] = (),
    direction: tuple[Place, ...] | None = None,
    target: tuple[Group, ...] = (),
) -> list[Effect]:
    """Things with no verb. Buildings and numbers are built, units with a way are sent, and "first" is whom to shoot."""
    require(not (mood or who) and not any(group.either and group.plain for group in what))
    if target:  # "Yaks on their harvesters". With no owner, the target is likely theirs unless it is a harvester.
        unowned = not all(group.owner or covers(["derrick"], group.names) for group in target)
        hostile = [replace(group, owner=group.owner or "their" * group.fixed) for group in target]
        return [*[Doubt()] * unowned, *tasks.send("send", what, tuple(hostile), where, via, ride=ride)]
    if direction:  # "Tanks left" is an order, but "4 tanks left" and "mammoths north" may be reports.
        require(not where)
        if all(group.fixed for group in what):
            return production.produce("build", what=what, where=direction)
        clear = all(place.avenue for place in direction) and not any(group.measured for group in what)
        clear |= direction == (Place("our_base"),)
        return [*([] if clear else [Doubt()]), *tasks.send("send", what, where=direction, via=via, ride=ride)]
    if first and all(group.owner == "their" or (group.plural and group.plain) for group in what):
        require(not (where or via))
        return tasks.shoot(what)
    if (where or via) and not all(group.fixed for group in what):
        require(len(what) == 1 or all(group.measured or group.plural for group in what))
        doubt = [] if toward or via or where == (Place("our_base"),) else [Doubt()]
        return [*doubt, *tasks.send("send", what, where=where, via=via, toward=toward, ride=ride, each=each)]
    require(not (via or ride) and not any(group.pronoun or group.owner for group in what))
    if not bare(what):
        require(not any(group.plain and group.plural for group in what) or where or len(what) > 1 or not what[0].fixed)
        require(
            not any(group.plain and any(one.plural and one.kind == "troops" for one in group.nouns) for group in what)
        )
        require(not any(group.plain and group.definite for group in what) or first)
        doubt = [Doubt()] if any(group.degree == "lots" for group in what) else []
        return [*doubt, *production.produce("build", what=what, where=where, first=first, each=each, rejected=without)]
    verb = "build" if timing != Timing() else "mass"
    return production.produce(verb, what=what, rejected=without)


def bare(groups: tuple[Group, ...]) -> bool:
    """Whether these only name kinds of fighting unit, as in "tanks and artillery"."""
    nouns = [noun for group in groups for noun in group.nouns]
    plain = all(group.plain and group.nouns and not group.definite for group in groups)
    return plain and all(noun.kind == "troops" and noun.plural for noun in nouns)


def ideas(groups: tuple[Group, ...]) -> list[Effect]:
    """The leanings that go with naming these units."""
    arms = (next((arm for arm in _IDEAS if covers([arm], [name])), "") for group in groups for name in group.names)
    return [Lean(_IDEAS[arm]) for arm in arms if arm]


def _style(mood: str, leaning: str = "rush", what: tuple[Group, ...] = ()) -> list[Effect]:
    require(mood in ("", "keep") or (mood == "not" and not what))
    require(
        not what or bare(tuple(replace(one, nouns=tuple(replace(n, plural=True) for n in one.nouns)) for one in what))
    )
    return [Lean(leaning, mood != "not"), *(production.produce("mass", what=what) if what else [])]


def _cancel(
    verb: str, reference: Reference | None = None, what: Group | None = None, where: Place | None = None
) -> list[Effect]:
    if what:
        require(what.nouns and what.owner != "their" and not (what.degree or what.bound or what.excepted))
        require(what.definite or not what.measured or verb == "cancel")
        reference = Reference(names=what.names)
        ban = () if verb == "cancel" or covers(["derrick"], what.names) else (order("limit", of=what.names, at_most=0),)
        return [Withdraw(replace(reference, deed="build" * (verb == "skip")), otherwise=ban)]
    if reference == Reference(deed="attack"):
        return [Withdraw(reference, optional=True, recalls=True)]
    return [Withdraw(reference or Reference(place=where.anchor if where else ""))]


def _permit(
    what: Group | None = None, where: tuple[Place, ...] = (), power: tuple[str, ...] = (), group: Group | None = None
) -> list[Effect]:
    """`group` is an exception."""
    if what:
        return production.permit(replace(what, excepted=group.nouns) if group else what)
    require(not group)
    return [Permit(tuple(place.name for place in where) or (POWERS if "all" in power else power))]


def _whole(verb: str) -> list[Effect]:
    effects: dict[str, Effect] = {
        "undo": Undo(),
        "cancel_all": Withdraw(),
        "lift_limits": Permit(),
        "resume": Withdraw(Reference(deed="retreat")),
    }
    return [effects[verb]]


def _amend(amend: Amend) -> list[Effect]:
    return [amend]


def is_order(effect: Effect) -> bool:
    return isinstance(effect, LimitOrder | BuildOrder | PostureOrder | TaskOrder)


_TASKS: dict[str, Callable[..., list[Effect]]] = {
    **dict.fromkeys(("attack", "strike", "pursue", "get", "pincer", "flank"), tasks.attack),
    **dict.fromkeys(("capture", "take"), tasks.capture),
    **dict.fromkeys(("send", "station", "have"), tasks.send),
    **{
        function.__name__: function
        for function in (
            tasks.raid, tasks.deny, tasks.defend, tasks.help, tasks.aid, tasks.scout, tasks.find, tasks.engineer_rush, tasks.gather,
            tasks.expand, tasks.fortify, tasks.sell, tasks.retreat, tasks.avoid, tasks.shoot, tasks.prioritise,
            tasks.use_power, tasks.hold_power, tasks.mission,
        )
    },
}  # fmt: skip
_OTHERS: dict[str, Callable[..., list[Effect]]] = {
    "listed": _listed,
    "style": _style,
    "rush_with": _style,
    "cancel": _cancel,
    "forget": _cancel,
    "skip": _cancel,
    "permit": _permit,
    "amend": _amend,
    **dict.fromkeys(("undo", "cancel_all", "lift_limits", "resume"), _whole),
}
