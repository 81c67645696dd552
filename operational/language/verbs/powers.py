"""The verbs for support powers."""

from operational.doctrine.orders import POWERS
from operational.language.phrases.fields import require
from operational.language.phrases.groups import Groups
from operational.language.phrases.places import ENEMY_BASE, THEIR_ORE, Places
from operational.language.verbs.effects import Doubt, Effect, order
from operational.language.verbs.parties import are, tasks
from operational.language.verbs.registry import verb

_ON_OUR_UNITS = {"shield", "chronoshift"}
_HARMFUL = {"nuke", "airstrike"}


def spelt_out(powers: tuple[str, ...]) -> tuple[str, ...]:
    return POWERS if "all" in powers else powers


@verb()
def use_power(power: tuple[str, ...] = (), who: Groups = (), where: Places = (), enemy: str = "") -> list[Effect]:
    """`who` is what follows the power: our units that it is used on, or the enemy's that it is aimed at."""
    require("all" not in power and len(where) <= 1)
    if who and not _ON_OUR_UNITS.issuperset(power):  # An order aims at a place, so the user is asked.
        require(all(group.owner == "their" or (not group.owner and (group.definite or group.plural)) for group in who))
        return [Doubt(), *use_power(power, where=where or (THEIR_ORE if are(who, "harvester") else ENEMY_BASE))]
    require(_HARMFUL.isdisjoint(power) or not any(place.friendly for place in where))
    return tasks("power", who, where or ENEMY_BASE * bool(enemy), target=power)


@verb()
def hold_power(power: tuple[str, ...] = (), reserve: str = "", spared: tuple[str, ...] = ()) -> list[Effect]:
    return [order("posture", hold_powers=[one for one in spelt_out(power) if one not in spared])]
