"""The verbs for how the whole army fights."""

from operational.language.phrases.fields import Refused, require
from operational.language.phrases.groups import Groups
from operational.language.phrases.places import Places
from operational.language.phrases.timing import Test, Timing
from operational.language.verbs.effects import Doubt, Effect, order
from operational.language.verbs.parties import are, names_of, whole_army
from operational.language.verbs.production import produce
from operational.language.verbs.registry import verb

_STANCES = {
    "stand": "hold",
    "stay_there": "hold",
    "stay_home": "come_home",
    "press": "press",
    "join": "attack",
    "urge": "attack",
}


@verb(*_STANCES, "no_retreat")
def stance(verb: str, who: Groups = (), nonstop: str = "", enemy: str = "") -> list[Effect]:
    """The verbs that are whole orders in themselves."""
    require(whole_army(who) and not any(group.excepted for group in who))
    return [order("posture", odds=0) if verb == "no_retreat" else order("posture", stance=_STANCES[verb])]


@verb("stop")
def stop() -> list[Effect]:
    """Alone, it may mean the army or the last order."""
    return [Doubt(), *stance("stand")]


def accept_odds(mood: str, timing: Timing, odds: Test | None = None) -> list[Effect]:
    """ "Only fight at 2 to 1", "don't fight unless you outnumber them", "retreat if outnumbered"."""
    match odds, timing.when, timing.unless or timing.until:
        case Test(), _, _:
            test = odds
        case None, when, None if when:
            test = when.tests[0]
        case None, None, unless if unless:
            test = unless.tests[0].opposite()
        case _:
            raise Refused
    require(not test.where and test.at_least == (mood != "not"))
    return [order("posture", odds=test.value)]


@verb()
def avoid(where: Places = (), who: Groups = ()) -> list[Effect]:
    require(where and whole_army(who))
    return [order("posture", keep_out=[place.name for place in where])]


@verb()
def shoot(target: Groups = (), first: str = "") -> list[Effect]:
    require(target and all(group.nouns for group in target))
    return [order("posture", first=names_of(target, "their"))]


@verb()
def prioritise(target: Groups = (), first: str = "", on: bool = False) -> list[Effect]:
    """ "Focus on tanks" is about what to build, "focus their tanks" about what to shoot, and "focus tanks" unclear."""
    theirs = len(target) > 1 or any(group.owner == "their" or group.definite for group in target)
    usual_targets = are(target, "harvester", "siege") or all(group.fixed and group.plural for group in target)
    if theirs or (usual_targets and not on):
        return shoot(target)
    return produce("mass", what=target) if on else [Doubt(), *shoot(target)]
