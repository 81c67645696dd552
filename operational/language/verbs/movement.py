"""The verbs that only move units. What the units then do is told by where they go, and by what they are."""

from operational.language.phrases.fields import require
from operational.language.phrases.groups import Group, Groups
from operational.language.phrases.places import ENEMY_BASE, HOME, Places
from operational.language.verbs.effects import Effect, order
from operational.language.verbs.parties import are, tasks, whole_army
from operational.language.verbs.registry import verb
from operational.language.verbs.tasks import attack, capture, defend, expand, strike


@verb()
def gather(
    who: Groups = (), target: Groups = (), where: Places = (), via: Places = (), ride: str = "", each: str = ""
) -> list[Effect]:
    """In "gather the tanks", the object is who gathers."""
    require(not (who and target) and where and where != ENEMY_BASE)
    if whole_army(who or target) and where == HOME and not via:
        return retreat(who or target)
    return tasks("gather", who or target, where, via, each, ride=bool(ride))


@verb()
def retreat(who: Groups = (), target: Groups = (), where: Places = (), source: object = None) -> list[Effect]:
    require(not (who and target) and not any(place.hostile or place.name == "beacon" for place in where))
    who = who or target
    if where not in ((), HOME):
        return gather(who, where=where)
    if not whole_army(who):
        return tasks("defend", who, HOME)
    require(not any(group.excepted or group.owner == "their" for group in who))
    return [order("posture", stance="come_home")]


@verb("send", "have", "station")
def send(
    verb: str = "send",
    who: Groups = (),
    target: Groups = (),
    where: Places = (),
    via: Places = (),
    enemy: str = "",
    ally: bool = False,
    toward: str = "",
    back: object = None,
    forward: bool = False,
    escort: bool = False,
    source: object = None,
    ride: str = "",
    each: str = "",
) -> list[Effect]:
    """ "Have", "get" and the like move units only if they say where to. "Station" and "keep" mean them to stay."""
    require(verb != "have" or ((where or via or target or back or enemy) and not (ally or escort)))
    require(not source or back or (where and not any(place.hostile for place in where)))
    require(not source or verb != "station")
    where = where or HOME * ally
    if back or where == HOME:
        require(not (via or target or enemy or ride))
        return retreat(who, where=where)
    if are(who, "engineer") and (target or (where and all(place.feature == "derrick" for place in where))):
        return capture(who, target, where, via, ride)
    if target and not any(group.owner == "their" for group in target):
        require(who and not toward)
        return defend(who=who, target=target, where=where)
    if are(who, "mcv"):
        require(where)
        return expand(who, where)
    if verb == "station" and not (target or enemy):
        require(where and not any(place.hostile for place in where))
        return defend(who=who, where=where, via=via, ride=ride, each=each)
    if target or enemy or any(place.hostile for place in where):
        return strike("strike", who or (Group(),), target, where, via, enemy, ride=ride, each=each)
    sideways = bool(where) and not via and all(place.avenue in ("left", "right") for place in where)
    if sideways or (not where and (via or forward or (whole_army(who) and verb == "send"))):
        return attack(who=who, via=via or where, ride=ride, each=each)
    return gather(who, where=where, via=via, ride=ride, each=each)
