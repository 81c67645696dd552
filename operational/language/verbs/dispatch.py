"""Turns a clause into effects, by handing its fields to the function for its verb."""

from operational.doctrine.names import covers
from operational.doctrine.orders import LimitOrder, PostureOrder
from operational.language.phrases.fields import Fields, Refused, call, parameters, require, values, without
from operational.language.phrases.groups import Group
from operational.language.phrases.places import Place
from operational.language.phrases.steps import Clause
from operational.language.verbs import negation, postures, verbless, withdrawals  # noqa: F401 (they register verbs)
from operational.language.verbs.effects import Doubt, Effect, changed
from operational.language.verbs.registry import DENIALS, VERBS

_SOFT_FIELDS = ("toward", "first")
"""A verb with no use for these can do without them: "expand to the north first"."""


def effects_of(clause: Clause) -> list[Effect]:
    """Raises `Refused` if the clause has a field that its verb has no use for, or makes no sense."""
    places = [value for _, value in clause.fields if isinstance(value, Place)]
    require(clause.verb == "scout" or all(place.anchor != "map" for place in places))
    effects = _by_its_verb(clause, without(clause.fields, "avoid"))
    for part in clause.also:
        effects = [_as_one(*effects, *effects_of(part))]
    # In "by the left, not the middle" and "scout the north, not the south", the denial says nothing new.
    avoided = tuple(place for place in values(clause.fields, "avoid") if place.name not in ("enemy_base", "expansion"))
    if avoided and not clause.has("via") and all(getattr(one, "do", "attack") == "attack" for one in effects):
        effects += postures.avoid(avoided)
    return [*effects, *[Doubt()] * any(place.rough for place in places)]


def sets_odds(clause: Clause) -> bool:
    """Whether its condition gives the odds to accept, and is not a time to begin: "retreat if outnumbered"."""
    fights = clause.verb == "fight" or (clause.verb == "retreat" and not clause.mood)
    return fights and not clause.fields and [test.gauge for test in clause.timing.tests] == ["odds"]


def _by_its_verb(clause: Clause, fields: Fields) -> list[Effect]:
    verb, mood, timing = clause.verb, clause.mood, clause.timing
    if sets_odds(clause) or (verb == "fight" and clause.has("odds")):
        return call(postures.accept_odds, fields, mood="not" if verb == "retreat" else mood, timing=timing)
    mood = "" if mood == "only" and (timing.when or timing.after) else mood  # As in "only attack when".
    function = VERBS.get(verb)
    if not function or "mood" not in parameters(function):
        if mood == "may" and (clause.has("power") or clause.has("where") or (verb == "send" and clause.has("via"))):
            function = withdrawals.permit
        function = DENIALS.get(verb) if mood == "not" else function
        require(mood != "only" or clause.has("who"))
    if not function:
        raise Refused
    takes = parameters(function)
    fields = without(fields, *(name for name in _SOFT_FIELDS if name not in takes))
    fields += (("nonstop", "yes"),) * (mood == "keep" and "nonstop" in takes)
    return call(function, fields if "without" in takes else _leaving_out(fields), verb=verb, mood=mood, timing=timing)


def _leaving_out(fields: Fields) -> Fields:
    """ "Attack without the artillery" leaves it out. "Hit the refinery, not the yard" only says the same twice."""
    left_out, named = values(fields, "without"), values(fields, "who") + values(fields, "target")
    if not left_out:
        return fields
    require(len(left_out) == 1 and left_out[0].plain and left_out[0].nouns)
    if any(group.nouns for group in named):
        require(all(group.nouns and not covers(group.names, left_out[0].names) for group in named))
        return without(fields, "without")
    require(not any(group.measured for group in named) and not left_out[0].fixed)
    return (*without(fields, "without", "who"), ("who", Group(army="all", excepted=left_out[0].nouns)))


def _as_one(*parts: Effect) -> Effect:
    match parts:
        case (PostureOrder() as one, PostureOrder() as other) | (LimitOrder() as one, LimitOrder() as other):
            more = other.model_dump(exclude_defaults=True, exclude={"of"})
            require(getattr(one, "of", ()) == getattr(other, "of", ()))
            require(more.keys().isdisjoint(one.model_dump(exclude_defaults=True)))
            return changed(one, **more)
    raise Refused
