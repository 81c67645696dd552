"""Clauses, remarks and amendments. Each public function builds the rule of its name in `orders.lark`."""

from dataclasses import dataclass, field, replace

from operational.language.effects import Amend
from operational.language.fields import Fields, call, require, values
from operational.language.phrases import SAME_FEATURE, Group, Place, Reference
from operational.language.production import produce
from operational.language.timing import Condition, Test, Timing, start, start_after
from operational.language.verbs import Clause, bare, effects_of
from operational.wording import TICKS_A_SECOND

_OF_THE_CLAUSE = (
    "verb",
    "purpose",
    "mood",
    "instead",
    "also",
    "together",
    "load",
    "goal",
    "agent",
    "colon",
    "partner",
    "prior",
)
"""Fields that the verb's own function does not see."""


@dataclass(frozen=True)
class Remark:
    """A reason, a report or a complaint. It gives no order, but "it" and "there" may refer to what it names."""

    text: str
    span: tuple[int, int] = field(compare=False)


@dataclass(frozen=True)
class Lead:
    """A time or a condition that stands before the clauses which hang on it."""

    timing: Timing
    span: tuple[int, int] = field(compare=False)
    waits: bool = False
    """Whether it was "wait until", which can also stand alone."""


@dataclass(frozen=True)
class Prior:
    """ "Before attacking", "after scouting the north"."""

    clause: Clause
    following: bool


def clause(fields: Fields, span: tuple[int, int]) -> Clause:
    verbs = values(fields, "purpose") or values(fields, "verb") or [name for name, _ in fields if name in _VERBS]
    moods = values(fields, "mood")
    require(len(verbs) == 1 and len(moods) <= 1)
    require(
        not values(fields, "agent") or verbs[0] not in ("keep", "have", "listed", "ban", "style")
    )  # "We have no tanks".
    require(not values(fields, "colon") or verbs[0] in ("shoot", "prioritise", "build", "cap"))
    timing = sum((value for _, value in fields if isinstance(value, Timing)), Timing())
    own = [one for one in fields if one[0] not in _OF_THE_CLAUSE and not isinstance(one[1], Timing)]
    own = [("what", group) for groups in values(fields, "split") for group in groups] + [
        one for one in own if one[0] != "split"
    ]
    own = [("first", "yes") if name == "lesser" else (name, value) for name, value in own]
    own = _with_goal(own, verbs[0], values(fields, "goal"))
    require(all(len(values(tuple(own), name)) <= 1 for name in ("where", "via")))
    own = [(name, one) for name, value in own for one in (value if name in ("where", "via") else [value])]
    own += [one for one in fields if one[0] in ("partner", "prior", "together")]
    built = Clause(
        verbs[0], tuple(one for index, one in enumerate(own) if one[0] == "what" or one not in own[:index]), "".join(moods), timing, bool(values(fields, "instead")),
        tuple(values(fields, "also")), span,
    )  # fmt: skip
    if not any(refers(value) for _, value in built.fields) and True not in values(fields, "power"):
        effects_of(built)
    return built


_VERBS = ("amend", "mission")


def refers(value: object) -> bool:
    """Whether its meaning depends on earlier words."""
    return (
        bool(value.pronoun)
        if isinstance(value, Group)
        else isinstance(value, Place) and (value.anchor == "there" or value.feature == SAME_FEATURE)
    )


def _with_goal(fields: list[tuple[str, object]], verb: str, goals: list[object]) -> list[tuple[str, object]]:
    """In "go to the bridge and hold it", the goal is the place. In "go left and hit their base", it is the way."""
    places = [goal for goal in goals if isinstance(goal, Place)]
    if not places:
        return fields
    it = (("target", Group(pronoun="it")), ("where", (Place("there"),)))
    fields = [one for one in fields if one not in it and one[0] != "toward"]
    aimed = any(name == "where" for name, _ in fields) or (places[0].avenue and verb in ("attack", "strike", "raid"))
    require(not aimed or verb in ("attack", "strike", "pursue", "raid", "capture"))
    return [*fields, ("via" if aimed else "where", (places[0],))]


def also(fields: Fields, span: tuple[int, int]) -> Clause:
    return clause(fields, span)


def prior(fields: Fields, span: tuple[int, int]) -> Prior:
    return Prior(clause(tuple(one for one in fields if one[0] != "following"), span), bool(values(fields, "following")))


def lead(fields: Fields, span: tuple[int, int]) -> Lead:
    return Lead(fields[0][1], span)


def wait(span: tuple[int, int], condition: Condition | None = None, duration: float = 0, text: str = "") -> Lead:
    require(not (condition and condition.tests[0].gauge == "tick" and "until" not in text.split()))
    return Lead(start(condition) if condition else start_after(duration), span, waits=True)


def remark(fields: Fields, text: str, span: tuple[int, int]) -> Remark:
    return Remark(text, span)


def reason(text: str, span: tuple[int, int]) -> Remark:
    return Remark(text, span)


def run_on_remark(text: str, span: tuple[int, int]) -> Remark:
    return Remark(text, span)


def cause(text: str, span: tuple[int, int]) -> Remark:
    return Remark(text, span)


def amend(
    reference: Reference | None = None,
    them: str = "",
    number: float | None = None,
    share: float | None = None,
    group: Group | None = None,
    start: Timing | None = None,
    duration: float = 0,
    where: tuple[Place, ...] | None = None,
    via: tuple[Place, ...] | None = None,
    odds: Test | None = None,
    toward: str = "",
    instead: str = "",
    rejected: object = None,
    firm: tuple[bool, ...] = (),
    now: bool = False,
    sent: bool = False,
    upper: float = 0,
    text: str = "",
) -> Amend:
    require(len(where or ()) <= 1 and len(via or ()) <= 1 and not (share and group))
    if group and group.pronoun == "elided" and group.count:
        group, number = None, group.count
    require(
        not group
        or (group.nouns and not (group.degree not in ("", "only") or group.excepted or group.extra or group.bound))
    )
    require(not (where and (where[0].anchor == "there" or (number == 1 and "one" in text.split()))))
    timing = Timing() if now else Timing(until=Condition((Test("delay", value=duration),))) if duration else start
    return Amend(
        reference or Reference(),
        upper or number,
        group or (Group(share=share) if share is not None else None),
        where[0] if where else None,
        via[0] if via else None,
        odds.value if odds else None,
        timing,
    )


def new_start(condition: Condition) -> Timing:
    return start(condition)


def fragment_amend(fields: Fields, text: str) -> Amend:
    plain = any(name in ("firm", "instead", "rejected", "now") for name, _ in fields)
    return replace(call(amend, fields, text=text), plain=plain, sends=bool(values(fields, "sent")))


def delay_amend(
    reference: Reference | None = None,
    duration: float = 0,
    start: Timing | None = None,
    number: float = 0,
    unit: float = 0,
) -> Amend:
    return Amend(reference or Reference(), timing=start, delay=duration or number * unit * TICKS_A_SECOND)


def hasten_amend(duration: float, reference: Reference | None = None) -> Amend:
    return Amend(reference or Reference(), delay=-duration)


def add_amend(reference: Reference | None = None, group: Group | None = None, number: float | None = None) -> Amend:
    require(not group or group.count)
    if group and not group.nouns:
        group, number = None, group.count
    built = produce("build", what=(group,)) if group and not reference else []
    return Amend(reference or Reference(), number, group, added=True, otherwise=tuple(built))


def swap_amend(dropped: Group, group: Group) -> Amend:
    require(dropped.nouns and group.nouns and not (group.degree or group.bound or dropped.degree))
    switch = produce("mass", what=(group,), dropped=dropped) if bare((dropped, group)) else []
    return Amend(group=group, replaces=dropped.names, otherwise=tuple(switch))


def except_amend(group: Group) -> Amend:
    require(group.nouns and group.plain)
    return Amend(excepted=group.names)


def scale_amend(factor: str, reference: Reference | None = None, group: Group | None = None) -> Amend:
    require(not group or (group.plain and (group.plural or group.definite)))
    return Amend(reference or Reference(names=group.names if group else ()), factor=float(factor))


def repeat_amend(group: Group | None = None, where: tuple[Place, ...] | None = None, power: str = "") -> Amend:
    require(len(where or ()) <= 1 and (not group or (group.nouns and group.plain)))
    return Amend(group=group, place=where[0] if where else None, power=power, repeats=True)
