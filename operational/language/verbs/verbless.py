"""Clauses with no verb, and styles of play."""

from dataclasses import replace

from operational.doctrine.names import covers
from operational.language.phrases.fields import require
from operational.language.phrases.groups import Groups
from operational.language.phrases.places import HOME, Places
from operational.language.phrases.references import Reference
from operational.language.phrases.timing import AT_ONCE, Timing
from operational.language.verbs.effects import Doubt, Effect, Lean, Withdraw
from operational.language.verbs.movement import send
from operational.language.verbs.parties import are
from operational.language.verbs.postures import shoot
from operational.language.verbs.production import produce
from operational.language.verbs.registry import verb

_IDEAS = {"air": "air", "naval": "naval", "infantry": "infantry", "siege": "artillery", "vehicle": "armour"}
"""The leaning that goes with naming some units, by the first of these that they belong to."""


def bare(groups: Groups) -> bool:
    """Whether these only name kinds of fighting unit, as in "tanks and artillery"."""
    return all(group.plain and group.troops and group.plural and not group.definite for group in groups)


def ideas(groups: Groups) -> list[Effect]:
    arms = (next((arm for arm in _IDEAS if covers([arm], [name])), "") for group in groups for name in group.names)
    return [Lean(_IDEAS[arm]) for arm in arms if arm]


@verb()
def listed(
    timing: Timing,
    what: Groups = (),
    where: Places = (),
    via: Places = (),
    toward: str = "",
    ride: str = "",
    each: str = "",
    first: str = "",
    nonstop: str = "",
    without: Groups = (),
) -> list[Effect]:
    """Buildings and numbers are built, units with a way are sent, and kinds that come "first" are shot first."""
    require(not any(group.either and group.plain for group in what))
    if first and all(group.owner == "their" or (group.plural and group.plain) for group in what):
        require(not (where or via or without))
        return shoot(what)
    if (where or via) and not all(group.fixed for group in what):
        require(not without and (len(what) == 1 or all(group.measured or group.plural for group in what)))
        report = not (toward or via or where == HOME)  # As "tanks at the bridge" may be.
        return [*[Doubt()] * report, *send(who=what, where=where, via=via, toward=toward, ride=ride, each=each)]
    require(not (via or ride) and not any(group.pronoun or group.owner for group in what))
    if bare(what):
        return produce("mass" if timing == AT_ONCE else "build", what=what, without=without)
    for group in (group for group in what if group.plain):
        require(not (group.plural and (group.troops or (group.fixed and len(what) == 1 and not where))))
        require((first or not group.definite) and not (where and are((group,), "superweapon")))
    report = any(group.degree == "lots" for group in what)
    what = tuple(replace(group, bound="at_most") if group.bound == "up_to" else group for group in what)
    return [*[Doubt()] * report, *produce("build", what=what, where=where, first=first, each=each, without=without)]


@verb()
def directed(direction: Places = (), what: Groups = (), via: Places = (), ride: str = "") -> list[Effect]:
    """ "Tanks left" is an order, but "4 tanks left" and "mammoths north" may be reports."""
    if all(group.fixed for group in what):
        require(are(what, "defence", "refinery") and not (via or ride))
        return produce("build", what=what, where=direction)
    clear = direction == HOME or (all(one.avenue for one in direction) and not any(one.measured for one in what))
    return [*[Doubt()] * (not clear), *send(who=what, where=direction, via=via, ride=ride)]


@verb()
def aimed(what: Groups = (), target: Groups = (), where: Places = (), via: Places = (), ride: str = "") -> list[Effect]:
    """ "Yaks on their harvesters". With no owner, a building is likely the enemy's, and a unit ours."""
    clear = all(group.owner for group in target) or are(target, "derrick")
    target = tuple(replace(group, owner=group.owner or "their" * group.fixed) for group in target)
    return [*[Doubt()] * (not clear), *send(who=what, target=target, where=where, via=via, ride=ride)]


@verb()
def style(mood: str, leaning: str = "rush", what: Groups = ()) -> list[Effect]:
    """ "Turtle", "don't rush", "tank rush"."""
    require(mood in ("", "keep") or (mood == "not" and not what))
    require(all(group.plain and group.troops for group in what))
    if mood == "not" and leaning == "turtle":
        return [Lean(leaning, wanted=False), Withdraw(Reference(deed="defend"), optional=True)]
    return [Lean(leaning, mood != "not"), *(produce("mass", what=what) if what else [])]
