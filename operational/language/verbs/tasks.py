"""The verbs that name a task."""

from dataclasses import replace

from operational.doctrine.names import besides, covers
from operational.language.phrases.fields import require
from operational.language.phrases.groups import Group, Groups
from operational.language.phrases.places import ENEMY_BASE, HOME, THEIR_ORE, Place, Places
from operational.language.phrases.vocabulary import noun
from operational.language.verbs.effects import Doubt, Effect, order
from operational.language.verbs.parties import are, names_of, tasks, whole_army
from operational.language.verbs.postures import shoot
from operational.language.verbs.registry import verb

_FLANKS = (Place("left"), Place("right"))


@verb("attack", "flank", "pincer")
def attack(
    verb: str = "attack",
    who: Groups = (),
    target: Groups = (),
    where: Places = (),
    via: Places = (),
    enemy: str = "",
    toward: str = "",
    ride: str = "",
    each: str = "",
    alone: str = "",
    nonstop: str = "",
    first: str = "",
) -> list[Effect]:
    """An attack by the whole army, with no target and no way, is a posture."""
    if first:
        require(not (who or where or via))
        return shoot(target)
    if where and not via and (verb == "flank" or (all(place.avenue for place in where) and not toward)):
        where, via = (), where
    where = ENEMY_BASE if [place.unowned for place in where] == [True] and not (toward or target) else where
    via = via or _FLANKS * (verb == "pincer")
    require(not any(place.friendly for place in where) and (via or verb != "flank"))
    if are(who, "engineer"):
        return capture(who, target, where, via, ride)
    names = names_of(target, "their")
    if whole_army(who) and not (names or via or ride or alone) and where in ((), ENEMY_BASE):
        at_home = tuple(Group(group.excepted, definite=True) for group in who if group.excepted)
        stance = order("posture", stance="press" if nonstop else "attack")
        return [stance, *(tasks("defend", at_home, HOME) if at_home else [])]
    require(not nonstop)
    return tasks("attack", who, where or ENEMY_BASE, via, each, target=names, ride=bool(ride))


@verb("strike", "pursue", "get")
def strike(
    verb: str = "strike",
    who: Groups = (),
    target: Groups = (),
    where: Places = (),
    via: Places = (),
    enemy: str = "",
    toward: str = "",
    ride: str = "",
    each: str = "",
    nonstop: str = "",
    first: str = "",
) -> list[Effect]:
    """These need an object. As "go for" and "get" can also mean "build", theirs must plainly be the enemy's."""
    require(target or where or via or enemy)
    if verb != "strike":
        require(all(group.owner == "their" or (group.definite and verb == "pursue") for group in target))
        require(all(place.hostile for place in where))
    if not first and not are(who, "engineer") and (are(target, "harvester") or where == THEIR_ORE):
        return raid(who, target, where, via, ride=ride)
    if not (first or who or where or via) and any(group.nouns and not group.fixed for group in target):
        return [Doubt(), *shoot(target)]  # "Kill the artillery" hardly means that the whole army goes out.
    toward = toward or ("yes" if where == (Place("middle"),) else "")
    return attack("attack", who, target, where, via, enemy, toward, ride, each, nonstop=nonstop, first=first)


@verb("raid", "deny")
def raid(
    who: Groups = (),
    target: Groups = (),
    where: Places = (),
    via: Places = (),
    enemy: str = "",
    ride: str = "",
    each: str = "",
    nonstop: str = "",
) -> list[Effect]:
    names = names_of(target, "their")
    require(not any(place.friendly for place in where))
    where = THEIR_ORE if where == (Place(feature="ore"),) or not (where or names) else where
    return tasks("raid", who, where, via, each, target=names, ride=bool(ride))


@verb("defend", "help", "aid")
def defend(
    verb: str = "defend",
    who: Groups = (),
    target: Groups = (),
    where: Places = (),
    via: Places = (),
    ally: bool = False,
    ride: str = "",
    each: str = "",
    nonstop: str = "",
) -> list[Effect]:
    """Units and buildings are guarded, and places are defended. "Save" and the like need an object."""
    require(verb != "aid" or target or where or ally)
    if who and all(group.fixed for group in who):
        require(not (target or via))
        return fortify(who, where)
    if target and not where and all(group.owner == "ally" for group in target):
        target, where = (), (Place("ally_base", "ore" if are(target, "harvester") else ""),)
    require((where or not via) and all(group.nouns for group in target) and where != ENEMY_BASE)
    if names := names_of(target, "our", "my"):
        return tasks("guard", who, where, via, each, target=names, ride=bool(ride))
    return tasks("defend", who, where or HOME, via, each, ride=bool(ride))


@verb("scout", "find")
def scout(
    verb: str,
    who: Groups = (),
    where: Places = (),
    via: Places = (),
    enemy: str = "",
    ride: str = "",
    each: str = "",
    nonstop: str = "",
) -> list[Effect]:
    require(verb != "find" or enemy or (where and all(place.hostile for place in where)))
    return tasks("scout", who, where or ENEMY_BASE * bool(enemy), via, each, ride=bool(ride))


@verb()
def capture(
    who: Groups = (), target: Groups = (), where: Places = (), via: Places = (), ride: str = "", each: str = ""
) -> list[Effect]:
    require(
        (target or where)
        and all(group.fixed for group in target)
        and all(are((one,), "engineer") or not one.nouns for one in who)
    )
    require(target or all(place.feature in ("derrick", "") for place in where))
    if len(target) == 1 and (target[0].count or 0) > 1 and not who:  # "Capture two derricks".
        who, target = (Group(count=target[0].count),), (replace(target[0], count=None),)
    if are(target, "derrick") and (where or not target[0].plural):
        target, where = (), tuple(replace(place, feature="derrick") for place in where or [Place()])
    names = names_of(target, "their")
    where = where or (() if covers(("derrick", "tech_site"), names) else ENEMY_BASE)
    return tasks("capture", who, where, via, each, target=names, ride=bool(ride))


@verb()
def take(who: Groups = (), target: Groups = (), where: Places = (), via: Places = (), ride: str = "") -> list[Effect]:
    """A building is taken by capture, ore by expanding to it, and other ground by holding it."""
    if target or all(place.feature == "derrick" for place in where):
        return capture(who, target, where, via, ride)
    require(not any(place.hostile for place in where))
    if all(place.feature == "ore" for place in where) and not (via or ride) and (not who or are(who, "mcv")):
        return expand(who, where)
    return defend(who=who, where=where, via=via, ride=ride)


@verb()
def engineer_rush(via: Places = (), ride: str = "", enemy: str = "") -> list[Effect]:
    return capture((Group((noun("engineer"),)),), where=ENEMY_BASE, via=via, ride=ride)


@verb()
def expand(who: Groups = (), where: Places = ()) -> list[Effect]:
    require(not who or are(who, "mcv"))
    sites = ["" if place.name == "expansion" else place.name for place in where]
    return [order("task", do="expand", where=site) for site in sites or [""]]


@verb()
def fortify(who: Groups = (), where: Places = ()) -> list[Effect]:
    """Here, "with" names what is built."""
    require(all(are((group,), "defence") and group.degree in ("", "some", "more") and not group.bound for group in who))
    return [
        order(
            "task",
            do="fortify",
            where=place.name,
            target=[name for name in group.names if name != "defence"],
            count=group.count or int(bool(group.nouns) and not group.plural),
        )
        for place in where or HOME
        for group in who or [Group()]
    ]


@verb()
def sell(target: Groups = (), where: Places = (), remainder: Group | None = None, army: str = "") -> list[Effect]:
    if remainder:  # "Keep two power plants and sell the rest".
        require(army == "rest" and remainder.count)
        target = (Group(remainder.nouns, keep=remainder.count or 0),)
    require(target and len(where) <= 1)
    if all(group.owner == "their" for group in target):  # "Get rid of their radar".
        return [Doubt(), *strike(target=target, where=where)]
    require(all(one.fixed and one.owner in ("", "our", "my") and not (one.degree or one.bound) for one in target))
    sold = {group: besides(group.names, [one.name for one in group.excepted]) for group in target}
    require(all(sold.values()), "Name the kinds of building to sell.")
    return [
        order(
            "task",
            do="sell",
            target=sold[group],
            count=group.count or int(bool(group.ordinal) or _one_of_many(group)),
            share=group.share or 0,
            keep=group.keep,
            where=where[0].name if where else "",
        )
        for group in target
    ]


def _one_of_many(group: Group) -> bool:
    """ "The power plant" is one of them. A base has only one radar, so "the radar" needs no count."""
    return not (group.plural or group.keep or covers(("radar", "tech", "depot", "superweapon"), group.names))


@verb()
def mission(mission: str, who: Groups = (), where: Places = (), via: Places = (), ride: str = "") -> list[Effect]:
    """ "Run the picket line mission", for a plugin's."""
    return tasks(mission.removesuffix(" mission"), who, where, via, ride=bool(ride))
