"""What a clause about the army asks for: postures and tasks.

Each public function is a verb of `words.toml`. Its parameters are the fields that it can take.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from operational.language.effects import Doubt, Effect, Lean, Permit, Withdraw, amount, order
from operational.language.fields import require
from operational.language.phrases import Group, Place, Reference
from operational.language.production import produce
from operational.language.timing import Test, Timing
from operational.language.vocabulary import noun
from operational.names import besides, covers
from operational.orders import POWERS

Groups = tuple[Group, ...]
Places = tuple[Place, ...]
_OURS = ("our_base", "my_base", "ally_base", "expansion")
_THEIR_ORE = Place("enemy_base", "ore")
_HOME = (Place("our_base"),)


def _are(groups: Groups, *names: str) -> bool:
    return bool(groups) and all(group.nouns and covers(names, group.names) for group in groups)


def _whole_army(who: Groups) -> bool:
    return all(not group.nouns and not group.measured and group.degree != "some" for group in who)


def _names(groups: Groups, *owners: str) -> tuple[str, ...]:
    """Of things that are named without a number."""
    require(all(group.owner in ("", *owners) and group.count in (None, 1) and not group.share for group in groups))
    require(all(group.degree in ("", "only") and not (group.excepted or group.keep or group.bound) for group in groups))
    return tuple(dict.fromkeys(name for group in groups for name in group.names))


def _parties(who: Groups) -> Iterator[dict[str, Any]]:
    """The `who`, `count` and `share` of each task. Units that are named without a number go as one party."""
    uncounted: tuple[str, ...] = ()
    for group in who:
        require(group.owner in ("", "our", "my") and not any(one.fixed for one in group.nouns))
        require(group.degree in ("", "only", "some") and not group.keep and group.bound in ("", "exactly", "at_least"))
        require(not (group.level and not group.upper) and group.count != 0 and group.share != 0)
        names = group.names or (("infantry", "vehicle") if group.excepted else ())
        if group.excepted:
            left = besides(names, [one.name for one in group.excepted])
            names = tuple(name for name in left if name in names or noun(name).kind == "troops")
        count = group.count or (amount("counts", "troops") if group.degree == "some" else 0)
        count = count or int(bool(group.nouns) and not (group.plural or group.definite or group.share or group.owner))
        if count or group.share:
            yield {"who": names, "count": count, "share": group.share or 0}
        else:
            uncounted += names
    if uncounted or _whole_army(who):
        yield {"who": uncounted}


def _tasks(do: str, who: Groups, where: Places, via: Places = (), each: str = "", **keys: Any) -> list[Effect]:
    """One for each party, place and way. Unless "each" is said, a party is split between the places or the ways."""
    require(len(where) <= 1 or len(via) <= 1)
    require(where or not via or do in ("raid", "capture"))
    routes = [(place, way) for place in where or [Place()] for way in via or [Place()]]
    tasks: list[Effect] = []
    for party in _parties(who):
        for index, (place, way) in enumerate(routes):
            part, count = dict(party), party.get("count", 0)
            if len(routes) > 1 and not each and count >= len(routes):
                part["count"] = (count + len(routes) - 1 - index) // len(routes)
            elif len(routes) > 1 and not count and do in ("attack", "defend", "gather"):
                part["share"] = round((party.get("share") or 1) / (1 if each else len(routes)), 2)
            tasks.append(order("task", do=do, where=place.name, via=way.avenue or way.name, **part, **keys))
    return tasks


def attack(
    verb: str,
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
    """Also `strike`, which must have an object; `pursue`, whose object must be plainly the enemy's; and `flank`, whose object is the way."""
    names = _names(target, "their")
    if verb == "pincer":
        verb, via = "attack", via or (Place("left"), Place("right"))
    if verb in ("pursue", "get"):
        require(all(group.owner == "their" or (group.definite and verb == "pursue") for group in target))
        require(all(place.theirs or place.anchor == "enemy_base" for place in where))
        verb = "strike"
    if first:
        return shoot(target) if not (who or where or via) else _refuse()
    sides = all(place.avenue for place in where) and not toward
    if where and not via and (verb == "flank" or sides) and not (where[0].anchor == "middle" and verb == "strike"):
        where, via = (), where
    require(not any(place.anchor in _OURS and not place.feature for place in where))
    require(verb != "strike" or target or where or via or enemy)
    require(verb != "flank" or via)
    if _are(who, "engineer"):
        return capture("capture", who, target, where, via, ride=ride)
    if verb == "strike" and (_are(target, "harvester") or where == (_THEIR_ORE,)):
        return raid(who, target, where, via, ride=ride)
    if (
        verb == "strike"
        and target
        and not (who or where or via)
        and not all(one.fixed or not one.nouns for one in target)
    ):
        return [Doubt(), *shoot(target)]
    if _whole_army(who) and not (names or via or ride or alone) and where in ((), (Place("enemy_base"),)):
        at_home = tuple(Group(group.excepted, definite=True) for group in who if group.excepted)
        stance = order("posture", stance="press" if nonstop else "attack")
        return [stance, *(_tasks("defend", at_home, _HOME) if at_home else [])]
    require(not nonstop)
    return _tasks("attack", who, where or (Place("enemy_base"),), via, each, target=names, ride=bool(ride))


def _refuse() -> list[Effect]:
    require(False)
    return []


def raid(
    who: Groups = (),
    target: Groups = (),
    where: Places = (),
    via: Places = (),
    enemy: str = "",
    toward: str = "",
    ride: str = "",
    each: str = "",
    nonstop: str = "",
) -> list[Effect]:
    names = _names(target, "their")
    where = tuple(_THEIR_ORE if place == Place(feature="ore") else place for place in where)
    require(not any(place.anchor in _OURS and not place.feature for place in where))
    return _tasks("raid", who, where or (() if names else (_THEIR_ORE,)), via, each, target=names, ride=bool(ride))


def deny(who: Groups = ()) -> list[Effect]:
    return raid(who)


def defend(
    who: Groups = (),
    target: Groups = (),
    where: Places = (),
    via: Places = (),
    ally: bool = False,
    toward: str = "",
    ride: str = "",
    each: str = "",
    nonstop: str = "",
) -> list[Effect]:
    """Units are guarded, and places are defended."""
    if who and all(group.fixed for group in who):
        require(not target)
        return fortify(who, where=where)
    if target and all(group.owner == "ally" for group in target):
        require(not where)
        target, where = (), (Place("ally_base", "ore" if _are(target, "harvester") else ""),)
    require(where or not via)
    require(all(group.nouns for group in target) and Place("enemy_base") not in where)
    if names := _names(target, "our", "my"):
        return _tasks("guard", who, where, via, each, target=names, ride=bool(ride))
    return _tasks("defend", who, where or (Place("our_base"),), via, each, ride=bool(ride))


def help(  # noqa: A001
    who: Groups = (), target: Groups = (), where: Places = (), ally: bool = False, toward: str = ""
) -> list[Effect]:
    return defend(who, target, where, ally=not (target or where))


def aid(who: Groups = (), target: Groups = (), where: Places = (), ally: bool = False) -> list[Effect]:
    require(target or where or ally)
    return defend(who, target, where)


def scout(
    who: Groups = (), where: Places = (), via: Places = (), enemy: str = "", toward: str = "", each: str = "",
    ride: str = "", nonstop: str = "",
) -> list[Effect]:  # fmt: skip
    return _tasks("scout", who, where or (Place("enemy_base"),) * bool(enemy), via, each, ride=bool(ride))


def find(who: Groups = (), where: Places = (), enemy: str = "") -> list[Effect]:
    require(enemy or (where and all(place.anchor == "enemy_base" for place in where)))
    return scout(who, where, enemy=enemy)


def capture(
    verb: str,
    who: Groups = (),
    target: Groups = (),
    where: Places = (),
    via: Places = (),
    toward: str = "",
    ride: str = "",
    each: str = "",
) -> list[Effect]:
    """Also `take`, which is a capture only for buildings. Ore is taken by expanding, and ground by holding it."""
    if verb == "take" and not target and not all(place.feature == "derrick" for place in where or [Place()]):
        require(where and not any(place.anchor == "enemy_base" for place in where))
        by_mcv = all(place.feature == "ore" for place in where) and (not who or _are(who, "mcv"))
        return expand(who, where) if by_mcv else defend(who, where=where, via=via, ride=ride)
    require((target or where) and all(group.fixed for group in target) and (not who or _are(who, "engineer")))
    require(target or all(place.feature == "derrick" or not place.feature for place in where))
    if len(target) == 1 and (target[0].count or 0) > 1 and not who:
        who, target = (Group(count=target[0].count),), (replace(target[0], count=None),)
    if _are(target, "derrick") and (where or not target[0].plural):
        target, where = (), tuple(replace(place, feature="derrick") for place in where or [Place()])
    names = _names(target, "their")
    neutral = covers(("derrick", "tech_site"), names)
    where = where or (() if neutral else (Place("enemy_base"),))
    return _tasks("capture", who, where, via, each, target=names, ride=bool(ride))


def engineer_rush(ride: str = "", via: Places = (), enemy: str = "", where: Places = ()) -> list[Effect]:
    return (
        [order("task", do="capture", who=["engineer"], where="enemy_base", ride=bool(ride))] if not via else _refuse()
    )


def gather(
    who: Groups = (),
    target: Groups = (),
    where: Places = (),
    via: Places = (),
    toward: str = "",
    ride: str = "",
    each: str = "",
) -> list[Effect]:
    require(not (who and target))
    who = who or target
    if _whole_army(who) and where == _HOME and not via:
        return retreat(who)
    require(where and Place("enemy_base") not in where)
    return _tasks("gather", who, where, via, each, ride=bool(ride))


def expand(who: Groups = (), where: Places = (), toward: str = "") -> list[Effect]:
    require(not who or _are(who, "mcv"))
    return [order("task", do="expand", where=place.name.replace("expansion", "")) for place in where or [Place()]]


def fortify(who: Groups = (), where: Places = (), toward: str = "") -> list[Effect]:
    """Here, "with" names what is built."""
    require(all(group.nouns and all(one.kind == "defence" for one in group.nouns) for group in who))
    require(all(group.degree in ("", "some", "more") and not group.bound for group in who))
    return [
        order(
            "task",
            do="fortify",
            where=place.name or "our_base",
            target=[name for name in group.names if name != "defence"],
            count=group.count or int(bool(group.nouns) and not group.plural),
        )
        for place in where or [Place()]
        for group in who or [Group()]
    ]


def sell(target: Groups = (), where: Places = (), remainder: Group | None = None, army: str = "") -> list[Effect]:
    if remainder:  # "Keep two power plants and sell the rest".
        require(army == "rest" and remainder.count)
        target = (Group(remainder.nouns, keep=remainder.count or 0),)
    if target and all(group.owner == "their" for group in target) and not remainder:
        return [Doubt(), *attack("strike", target=target, where=where)]  # "Get rid of their radar".
    require(target and len(where) <= 1)
    sales: list[Effect] = []
    for group in target:
        require(group.fixed and group.owner in ("", "our", "my") and not (group.share or group.degree or group.bound))
        names = besides(group.names, [one.name for one in group.excepted])
        count, place = group.count or int(bool(group.ordinal)), where[0].name if where else ""
        sales.append(order("task", do="sell", target=names, count=count, keep=group.keep, where=place))
    return sales


def retreat(
    who: Groups = (), target: Groups = (), where: Places = (), source: object = None, toward: str = ""
) -> list[Effect]:
    """In "pull back the tanks", the object is who comes back."""
    require(not (who and target))
    who = who or target
    if where and where != _HOME:
        require(not any(place.theirs or place.anchor == "enemy_base" for place in where))
        return gather(who, where=where)
    if _whole_army(who):
        require(not any(group.excepted or group.owner == "their" for group in who))
        return [order("posture", stance="come_home")]
    return _tasks("defend", who, _HOME)


def send(
    verb: str,
    who: Groups = (),
    target: Groups = (),
    where: Places = (),
    via: Places = (),
    enemy: str = "",
    ally: bool = False,
    toward: str = "",
    back: bool = False,
    forward: bool = False,
    source: object = None,
    ride: str = "",
    each: str = "",
) -> list[Effect]:
    """Also `station`. What the units do is told by where they go, and by what they are."""
    require(verb != "have" or ((where or via or target or back or enemy) and not ally))
    where = where or _HOME * bool(ally)
    require(not (source and not (where or back)))
    if back or where == _HOME:
        return retreat(who, where=where)
    if target and _are(who, "engineer"):
        return capture("capture", who, target, where, via, ride=ride)
    if target and not any(group.owner == "their" for group in target):
        require(who and not toward)
        return defend(who, target, where)
    if _are(who, "mcv"):
        return expand(who, where) if where else _refuse()
    if where and all(place.feature == "derrick" for place in where) and _are(who, "engineer"):
        return capture("capture", who, where=where, via=via, ride=ride)
    hostile = target or enemy or any(place.anchor == "enemy_base" or place.theirs for place in where)
    sideways = via or (where and all(place.avenue in ("left", "right") for place in where) and verb != "station")
    if verb == "station" and not (target or enemy):
        require(where and not hostile)
        return defend(who, where=where, via=via, ride=ride, each=each)
    if hostile:
        return attack("strike", who or (Group(),), target, where, via, enemy, ride=ride, each=each)
    if (sideways and not (where and via)) or (not where and (forward or (_whole_army(who) and verb == "send"))):
        return attack("attack", who, (), (), via or where, ride=ride, each=each)
    return gather(who, (), where, via, ride=ride, each=each)


def stance(verb: str, who: Groups = (), nonstop: str = "", enemy: str = "") -> list[Effect]:
    """The verbs that are whole orders in themselves."""
    if not _whole_army(who):
        return retreat(who) if verb == "stay_home" else _refuse()
    require(not any(group.excepted for group in who))
    stances = {
        "stand": "hold",
        "stay_there": "hold",
        "stay_home": "come_home",
        "press": "press",
        "join": "attack",
        "urge": "attack",
    }
    return [order("posture", odds=0) if verb == "no_retreat" else order("posture", stance=stances[verb])]


def fight(mood: str, timing: Timing, odds: Test | None = None) -> list[Effect]:
    """ "Only fight at 2 to 1", "don't fight unless you outnumber them", "don't fight if you are outnumbered"."""
    said = [(key, condition) for key, condition in vars(timing).items() if condition]
    if not odds:
        require(len(said) == 1 and said[0][0] in ("when", "unless", "until") and len(said[0][1].tests) == 1)
        odds = said[0][1].tests[0] if said[0][0] == "when" else said[0][1].tests[0].opposite()
    require(odds.gauge == "odds" and not odds.where and odds.at_least == (mood != "not"))
    return [order("posture", odds=odds.value)]


def avoid(where: Places = (), who: Groups = ()) -> list[Effect]:
    require(where and _whole_army(who))
    return [order("posture", keep_out=[place.name for place in where])]


def shoot(target: Groups = (), first: str = "", toward: str = "") -> list[Effect]:
    require(target and all(group.nouns for group in target))
    return [order("posture", first=_names(target, "their"))]


def prioritise(target: Groups = (), first: str = "", on: bool = False) -> list[Effect]:
    """ "Focus on tanks" is about what to build, and "focus their tanks" about what to shoot."""
    theirs = any(group.owner == "their" or group.definite for group in target)
    if (
        theirs
        or len(target) > 1
        or (not on and (_are(target, "harvester", "siege") or all(one.fixed and one.plural for one in target)))
    ):
        return shoot(target)
    return produce("mass", what=target) if on else [Doubt(), *shoot(target)]


def use_power(
    power: tuple[str, ...] = (), who: Groups = (), where: Places = (), enemy: str = "", toward: str = ""
) -> list[Effect]:
    """`who` is what follows the power: the units that it is used on, or those of the enemy's that it is aimed at."""
    require("all" not in power and len(where) <= 1)
    on_our_units = set(power) <= {"shield", "chronoshift"}
    if who and not on_our_units:
        require(all(group.owner in ("", "their") for group in who))
        aim = where or ((_THEIR_ORE,) if _are(who, "harvester") else (Place("enemy_base"),))
        return [Doubt(), *use_power(power, where=aim)]
    require(on_our_units or not ({"nuke", "airstrike"} & set(power) and where and where[0].name in _OURS))
    return _tasks("power", who, where or (Place("enemy_base"),) * bool(enemy), target=power)


def hold_power(power: tuple[str, ...] = (), reserve: str = "", spared: tuple[str, ...] = ()) -> list[Effect]:
    return [order("posture", hold_powers=[one for one in (POWERS if "all" in power else power) if one not in spared])]


def mission(
    mission: str, who: Groups = (), where: Places = (), via: Places = (), toward: str = "", ride: str = ""
) -> list[Effect]:
    """ "Run the picket line mission", for a plugin's."""
    return _tasks(mission.removesuffix(" mission"), who, where, via, ride=bool(ride))


def denied(
    verb: str,
    who: Groups = (),
    target: Groups = (),
    where: Places = (),
    via: Places = (),
    power: tuple[str, ...] = (),
    enemy: str = "",
    toward: str = "",
    back: bool = False,
    forward: bool = False,
    reserve: str = "",
) -> list[Effect]:
    """What a verb asks for after "don't" or "stop". Only those listed here can be denied."""
    if power:
        require(not (who or via) and where in ((), (Place("enemy_base"),)))
        return hold_power(power) if verb == "use_power" else [Permit(POWERS if "all" in power else power)]
    if verb in ("retreat", "stay_home") or back:
        require(_whole_army(who) and not (target or where or via))
        return [order("posture", odds=0)] if verb != "stay_home" else attack("attack")
    if verb == "avoid":
        return [Permit(tuple(place.name for place in where))] if where else _refuse()
    if verb in ("attack", "flank", "strike", "send", "fight"):
        require(not target and not any(place.anchor in _OURS for place in where))
        if via or (where and (verb == "send" or where != (Place("enemy_base"),))):
            return avoid(via or where, who)
        require(verb != "send" or forward or (who and not _whole_army(who)))
        if any(group.excepted for group in who):
            return _refuse()
        require(not any(group.measured for group in who))
        return retreat(who)
    if verb == "expand" and not where:
        return [Withdraw(Reference(deed=verb), optional=True), order("limit", of=["mcv"], at_most=0)]
    require(verb in ("raid", "scout", "capture", "defend", "gather", "expand", "sell", "fortify") and len(where) <= 1)
    names = tuple(name for group in target for name in group.names)
    idea = {"raid": "raider", "scout": "scouting", "capture": "capture"}.get(verb)
    lean = (Lean(idea, False),) if idea and not (who or target or where) else ()
    return [Withdraw(Reference((), verb, names, where[0].anchor if where else ""), optional=True, otherwise=lean)]
