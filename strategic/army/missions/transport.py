"""Infantry that ride in APCs into the enemy base."""

import math

import numpy as np
from py_trees.behaviour import Behaviour

from strategic.army.gauges import armed_foes, cells_to_go, cut_off, health, squads
from strategic.army.missions.registry import Mission, opened_by, register
from strategic.army.skills.boarding import Ride, boarding, load, riders_aboard, set_down
from strategic.army.skills.march import slip_to_the_objective
from strategic.army.squad import Army, Squad, Stint
from strategic.base.wants import UNLOCKING
from strategic.policy import Policy
from strategic.trees.nodes import FAILURE, RUNNING, SUCCESS, Gauge, Progress, do, first_of, holds, unless, when

_DISMOUNT_TICKS = 500  # If passengers still cannot get out after this long, the squad attacks as it is.


class _Dismounting(Stint):
    pass


def mount_up(army: Army) -> Progress:
    field, roster = army.field, army.roster
    wanted = math.ceil(army.policy.doctrine.transport_assault * army.config.detachments.apcs)
    if (kind := field.tech.nearest("apc")) is None:
        return FAILURE
    army.request("apc", wanted, UNLOCKING, "mounted")
    transports, seats = roster.free(field.catalogue.role[kind]).ids[:wanted], wanted * field.catalogue.types[kind].seats
    soldiers = roster.free("infantry").having(field.catalogue.armed)
    liked = field.catalogue.of(*army.policy.doctrine.preferred_infantry[:2] or ["rocket_soldier"])
    best = soldiers.id[np.argsort(~liked[soldiers.kind], kind="stable")[:seats]].tolist()
    if not (squad := roster.bid("mounted", transports + best, least=wanted + seats)):
        return RUNNING
    squad.notes(Ride).boarding_since = field.tick
    return SUCCESS


def choose_a_target(squad: Squad) -> Progress:
    squad.objective = squad.army.objectives.for_squad(squad) or squad.army.assessment.enemy
    return SUCCESS


def dismount(squad: Squad) -> Progress:
    since = squad.carry_on(squad.amid(_Dismounting) or _Dismounting(squad.field.tick)).since
    if not riders_aboard.read(squad) or squad.field.tick - since > _DISMOUNT_TICKS:
        return squad.become("assault")
    return set_down(squad)


def mounted_tree(policy: Policy) -> Behaviour:
    dismounting = Gauge[Squad]("dismounting", lambda squad: squad.amid(_Dismounting) is not None)
    return first_of(
        "mounted",
        when(holds(boarding), do(load)),
        when(holds(dismounting), do(dismount)),
        when(do(choose_a_target), cells_to_go < policy.setting("detachments.dismount_cells"), do(dismount)),
        when(armed_foes > 0, health < policy.setting("detachments.dismount_health"), do(dismount)),
        do(slip_to_the_objective, "ride in"),
    )


def muster(policy: Policy) -> Behaviour:
    return when(squads("mounted") < 1, unless(cut_off), do(mount_up))


register(
    Mission(
        "mounted",
        mounted_tree,
        gate=opened_by("transport_assault", "transport_assault"),
        rank=45,
        muster=muster,
        reach="attack",
    )
)
