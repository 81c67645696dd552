"""Builds the changes to an order that stands. Each function builds the rule of its name in `orders.lark`."""

from dataclasses import replace

from operational.doctrine.wording import TICKS_A_SECOND
from operational.language.phrases.fields import Fields, call, require, values, without
from operational.language.phrases.groups import Group
from operational.language.phrases.places import Places
from operational.language.phrases.references import LATEST, Reference
from operational.language.phrases.timing import AT_ONCE, Test, Timing, end_after
from operational.language.verbs.effects import Amend
from operational.language.verbs.production import produce
from operational.language.verbs.verbless import bare

_MARKS = ("firm", "instead", "rejected", "now")
"""With one of these, a fragment plainly amends."""


def amend(
    text: str,
    reference: Reference = LATEST,
    number: float | None = None,
    upper: float | None = None,
    share: float | None = None,
    group: Group | None = None,
    where: Places | None = None,
    via: Places | None = None,
    odds: Test | None = None,
    start: Timing | None = None,
    duration: float = 0,
    now: bool = False,
    them: str = "",
    toward: str = "",
    instead: str = "",
    rejected: object = None,
    firm: tuple[bool, ...] = (),
) -> Amend:
    """ "Make that ten", "move order 1 to 40,52"."""
    require(len(where or ()) <= 1 and len(via or ()) <= 1 and not (share and group))
    require(not where or (where[0].anchor != "there" and not (number == 1 and "one" in text.split())))
    if group and group.pronoun == "elided" and group.count:
        number, group = group.count, None
    require(not group or (group.nouns and group.degree in ("", "only")))
    require(not group or not (group.excepted or group.extra or group.bound))
    return Amend(
        reference,
        number=upper or number,
        group=group or (None if share is None else Group(share=share)),
        place=where[0] if where else None,
        via=via[0] if via else None,
        odds=odds.value if odds else None,
        timing=AT_ONCE if now else end_after(duration) if duration else start,
    )


def fragment_amend(fields: Fields, text: str) -> Amend:
    """ "The south", "with five tanks", "four is enough"."""
    plain = any(name in _MARKS for name, _ in fields)
    return replace(call(amend, without(fields, "sent"), text=text), plain=plain, sends=bool(values(fields, "sent")))


def delay_amend(
    reference: Reference = LATEST, start: Timing | None = None, duration: float = 0, number: float = 0, unit: float = 0
) -> Amend:
    return Amend(reference, timing=start, delay=duration or number * unit * TICKS_A_SECOND)


def hasten_amend(duration: float, reference: Reference = LATEST) -> Amend:
    return Amend(reference, delay=-duration)


def add_amend(reference: Reference | None = None, group: Group | None = None, number: float | None = None) -> Amend:
    """If no task has such units, "add two tanks" builds them."""
    require(not group or group.count)
    if group and not group.nouns:
        number, group = group.count, None
    built = produce("build", what=(group,)) if group and not reference else []
    return Amend(reference or LATEST, number, group, added=True, otherwise=tuple(built))


def swap_amend(dropped: Group, group: Group) -> Amend:
    """If no order names them, "replace rifles with rockets" switches production."""
    require(dropped.nouns and group.nouns and not (group.degree or group.bound or dropped.degree))
    switch = produce("mass", what=(group,), dropped=(dropped,)) if bare((dropped, group)) else []
    return Amend(group=group, replaces=dropped.names, otherwise=tuple(switch))


def except_amend(group: Group) -> Amend:
    require(group.nouns and group.plain)
    return Amend(excepted=group)


def scale_amend(factor: str, reference: Reference = LATEST, group: Group | None = None) -> Amend:
    require(not group or (group.plain and (group.plural or group.definite)))
    return Amend(Reference(names=group.names) if group else reference, factor=float(factor))


def repeat_amend(group: Group | None = None, where: Places | None = None, power: str = "") -> Amend:
    require(len(where or ()) <= 1 and (not group or (group.nouns and group.plain)))
    return Amend(group=group, place=where[0] if where else None, power=power, repeats=True)
