"""The verbs that take orders back."""

from dataclasses import replace

from operational.doctrine.names import covers
from operational.language.phrases.fields import require
from operational.language.phrases.groups import Group
from operational.language.phrases.places import Place, Places
from operational.language.phrases.references import Reference
from operational.language.verbs import production
from operational.language.verbs.effects import Amend, Effect, Permit, Undo, Withdraw, order
from operational.language.verbs.powers import spelt_out
from operational.language.verbs.registry import verb

_WHOLE: dict[str, Effect] = {
    "undo": Undo(),
    "cancel_all": Withdraw(None, optional=True),
    "lift_limits": Permit(),
    "resume": Withdraw(Reference(deed="retreat")),
}


@verb(*_WHOLE)
def whole(verb: str) -> list[Effect]:
    return [_WHOLE[verb]]


@verb("cancel", "forget", "skip")
def cancel(
    verb: str, reference: Reference | None = None, what: Group | None = None, where: Place | None = None
) -> list[Effect]:
    """If nothing of the kind was ordered, "forget tanks" and "skip tanks" forbid them."""
    if not what:
        if where:
            reference = Reference(deed="expand") if where.anchor == "expansion" else Reference(place=where.anchor)
        require(reference)
        recalls = reference == Reference(deed="attack")
        return [Withdraw(reference, optional=recalls, recalls=recalls)]
    require(what.nouns and what.owner != "their" and not (what.degree or what.bound or what.excepted))
    require(what.definite or not what.measured)  # "Cancel two" is not "cancel them all".
    ban = () if verb == "cancel" or covers(["derrick"], what.names) else (order("limit", of=what.names, at_most=0),)
    return [Withdraw(Reference(deed="build" * (verb == "skip"), names=what.names), otherwise=ban)]


@verb()
def permit(
    what: Group | None = None,
    where: Places = (),
    via: Places = (),
    power: tuple[str, ...] = (),
    exception: Group | None = None,
) -> list[Effect]:
    if what:
        return production.permit(replace(what, excepted=exception.nouns) if exception else what)
    require(not exception and (where or via or power))
    return [Permit(tuple(place.name for place in (*where, *via)) or spelt_out(power))]


@verb()
def amend(amend: Amend) -> list[Effect]:
    return [amend]
