"""What a verb asks for after "don't" or "stop". A verb that is not here cannot be denied, and the line is refused."""

from functools import partial

from operational.language.phrases.fields import require
from operational.language.phrases.groups import Groups
from operational.language.phrases.places import ENEMY_BASE, Places
from operational.language.phrases.references import Reference
from operational.language.verbs.effects import Doubt, Effect, Lean, Permit, Withdraw, order
from operational.language.verbs.movement import retreat
from operational.language.verbs.parties import whole_army
from operational.language.verbs.postures import avoid
from operational.language.verbs.powers import hold_power, spelt_out
from operational.language.verbs.registry import DENIALS, verb
from operational.language.verbs.tasks import attack

denial = partial(verb, table=DENIALS)
_IDEAS = {"raid": "raider", "scout": "scouting", "capture": "capture"}


@denial("attack", "flank", "strike", "fight", "send")
def stay_in(
    verb: str,
    who: Groups = (),
    where: Places = (),
    via: Places = (),
    enemy: str = "",
    back: object = None,
    forward: bool = False,
) -> list[Effect]:
    """ "Don't attack" keeps units at home. With a place or a way, it keeps them out of that."""
    if back:
        return never_retreat(who)
    require(not any(place.friendly for place in where))
    if via and via[0].avenue:  # If such an attack stands, it is that which is meant.
        return [Withdraw(Reference(deed="attack", place=via[0].anchor), otherwise=(Doubt(), *avoid(via, who)))]
    if via or (where and (verb == "send" or where != ENEMY_BASE)):
        return avoid(via or where, who)
    require(verb != "send" or forward or not whole_army(who))
    require(not any(group.measured or group.excepted for group in who))
    return retreat(who)


@denial("retreat")
def never_retreat(who: Groups = ()) -> list[Effect]:
    require(whole_army(who))
    return [order("posture", odds=0)]


@denial("stay_home")
def go_out() -> list[Effect]:
    return attack()


@denial("avoid")
def allow_place(where: Places = ()) -> list[Effect]:
    require(where)
    return [Permit(tuple(place.name for place in where))]


@denial("use_power")
def keep_power(power: tuple[str, ...] = (), where: Places = (), enemy: str = "") -> list[Effect]:
    require(where in ((), ENEMY_BASE))
    return hold_power(power)


@denial("hold_power")
def allow_power(power: tuple[str, ...] = (), reserve: str = "") -> list[Effect]:
    return [Permit(spelt_out(power))]


@denial("raid", "scout", "capture", "defend", "gather", "expand", "sell", "fortify")
def stop_task(verb: str, target: Groups = (), where: Places = (), enemy: str = "") -> list[Effect]:
    """Such tasks are withdrawn. If none stands, the leaning for it is turned down; expanding is forbidden."""
    require(len(where) <= 1)
    names = tuple(name for group in target for name in group.names)
    such = Reference(deed=verb, names=names, place=where[0].anchor if where else "")
    if names or where:
        return [Withdraw(such)]
    if verb == "expand":
        return [Withdraw(such, optional=True), order("limit", of=["mcv"], at_most=0)]
    return [Withdraw(such, optional=True, otherwise=(Lean(_IDEAS[verb], wanted=False),) if verb in _IDEAS else ())]
