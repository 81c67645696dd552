"""Builds the steps of a sentence. Each public function builds the rule of its name in `orders.lark`."""

from operational.language.phrases.fields import Fields, require, values, without
from operational.language.phrases.groups import Group
from operational.language.phrases.places import SAME_FEATURE, Place
from operational.language.phrases.steps import Clause, Lead, Prior, Remark, Span
from operational.language.phrases.timing import AT_ONCE, Condition, Timing, start, start_after
from operational.language.verbs.dispatch import effects_of

_OF_THE_CLAUSE = ("verb", "purpose", "mood", "instead", "also", "partner", "prior", "agent", "colon", "goal")
"""Fields that the verb's own function does not see."""
_NEVER_WITH_WE = ("keep", "have", "listed", "directed", "aimed", "ban", "style")
"""After "we" or "you", these make a report: "we have no tanks"."""
_IMPLIED = ("together", "load")
_SEVERAL = {"where": "where", "via": "via", "direction": "direction", "split": "what"}
"""Fields that hold a tuple, and the field that each of its parts becomes."""


def clause(fields: Fields, span: Span) -> Clause:
    verbs = values(fields, "purpose") or values(fields, "verb")
    verbs = verbs or [name for name, _ in fields if name in ("amend", "mission")]
    require(len(verbs) == 1 and len(values(fields, "mood")) <= 1)
    require(not values(fields, "agent") or verbs[0] not in _NEVER_WITH_WE)
    require(not values(fields, "colon") or verbs[0] in ("shoot", "prioritise", "build", "cap"))
    require(not values(fields, "source") or verbs[0] == "retreat" or values(fields, "where") or values(fields, "back"))
    asks_for_more = "have" in values(fields, "verb") and any(group.extra for group in values(fields, "who"))
    require(not asks_for_more)  # In "get 2 more tanks and scout", they are built.
    known = fields[0][0] == "who" and (fields[0][1].owner or fields[0][1].definite)
    require(not (known and values(fields, "mood") == ["keep"]))  # "Our tanks keep driving into mines" is a report.
    built = Clause(
        verbs[0],
        _arguments(verbs[0], fields),
        mood="".join(values(fields, "mood")),
        timing=sum((value for _, value in fields if isinstance(value, Timing)), AT_ONCE),
        instead=bool(values(fields, "instead")),
        also=tuple(values(fields, "also")),
        subject=fields[0][0] == "who",
        partner=int(max(values(fields, "partner"), default=0)),
        prior=next(iter(values(fields, "prior")), None),
        span=span,
    )
    if not any(_refers_back(*field) for field in built.fields):
        effects_of(built)  # A reading that makes no sense gives way to one that does.
    return built


def _arguments(verb: str, fields: Fields) -> Fields:
    own = tuple(one for one in without(fields, *_OF_THE_CLAUSE, *_IMPLIED) if not isinstance(one[1], Timing))
    for goal in (one for one in values(fields, "goal") if isinstance(one, Place)):
        own = _with_goal(own, verb, goal)
    require(all(len(values(own, name)) <= 1 for name in _SEVERAL))
    arguments: list[tuple[str, object]] = []
    for name, value in own:
        parts = [(_SEVERAL[name], part) for part in value] if name in _SEVERAL else [(name, value)]
        arguments += [part for part in parts if part[0] == "what" or part not in arguments]
    return tuple(arguments)


def _with_goal(fields: Fields, verb: str, goal: Place) -> Fields:
    """In "go to the bridge and hold it", the goal is the place. In "go left and hit their base", it is the way."""
    same = (("target", Group(pronoun="it")), ("where", (Place("there"),)), ("where", (goal,)))
    fields = tuple(one for one in without(fields, "toward") if one not in same)
    is_the_way = values(fields, "where") or (goal.avenue and verb in ("attack", "strike", "raid"))
    require(not is_the_way or verb in ("attack", "strike", "pursue", "raid", "capture"))
    return (*fields, ("via" if is_the_way else "where", (goal,)))


def _refers_back(name: str, value: object) -> bool:
    if isinstance(value, Place):
        return value.anchor == "there" or value.feature == SAME_FEATURE
    return bool(value.pronoun) if isinstance(value, Group) else (name, value) == ("power", True)


def also(fields: Fields, span: Span) -> Clause:
    return clause(fields, span)


def prior(fields: Fields, span: Span) -> Prior:
    return Prior(clause(without(fields, "following"), span), comes_first=bool(values(fields, "following")))


def lesser_first(fields: Fields) -> str:
    """In "shoot harvesters before tanks", the harvesters come first."""
    return "before"


def lead(fields: Fields, span: Span) -> Lead:
    ((_, timing),) = fields
    return Lead(timing, span)


def wait(text: str, span: Span, condition: Condition | None = None, duration: float = 0) -> Lead:
    require(not condition or condition.tests[0].gauge != "tick" or "until" in text.split())
    return Lead(start(condition) if condition else start_after(duration), span)


def remark(fields: Fields, text: str, span: Span) -> Remark:
    return Remark(text, span)
