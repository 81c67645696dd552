"""Units behind the line: artillery on call, the blitz reserve, and vehicles under repair."""

import numpy as np
from py_trees.behaviour import Behaviour

from battlefield.actors import ACTIVITY, RESUPPLY
from battlefield.arrays import nearest
from bridge.commands import RepairUnit
from strategic.army.gauges import (
    age,
    become,
    cells_to_go,
    count,
    each,
    in_contact,
    join,
    nerve,
    offensive_under_way,
    squads,
)
from strategic.army.missions.registry import Mission, opened_by, register
from strategic.army.roster import Claim
from strategic.army.skills.combat import engage
from strategic.army.skills.march import gather, march
from strategic.army.squad import Post, Squad
from strategic.assessment.offensive import HOLDING_CELLS
from strategic.brief import Brief
from strategic.trees.nodes import (
    FAILURE,
    RUNNING,
    SUCCESS,
    Gauge,
    Progress,
    do,
    done_if,
    first_of,
    gauge,
    holds,
    unless,
    when,
)

_GUNS = ("artillery", "v2_launcher")
_REPAIR_TICKS = 1500  # A vehicle that is not mended by then cannot get to the depot, or we cannot pay.
_ROUND_TICKS = 96  # Guns and wounds come slowly.


def hold_guns_back(post: Post) -> Progress:
    roster = post.roster
    wanted = int(post.field.count(*_GUNS) * post.config.offensive.held_back)
    short = wanted - sum(len(squad.members) for squad in roster.of("battery"))
    return done_if(short > 0 and roster.join("battery", roster.free(*_GUNS, worth=Claim.ARMY).ids, Claim.ARMY, short))


def muster_battery(brief: Brief) -> Behaviour:
    return first_of(
        "battery",
        when(squads("hunt") < 1, do(hold_guns_back)),
        each("battery")(when(squads("hunt") > 0, become("hunt"))),
    )


def _behind_the_line(squad: Squad, place: complex) -> Progress:
    """March to just behind the squad of the line that is nearest to a place."""
    line, situation = squad.post.roster.of("assault", "guard", "reserve"), squad.post.situation
    front = min(line, key=lambda other: abs(other.centre - place)).centre if line else situation.rally
    squad.objective = place
    return march(squad, squad.surface.ahead(front, situation.home, squad.config.offensive.behind_cells))


def answer_a_call(squad: Squad) -> Progress:
    return FAILURE if (call := squad.post.situation.call) is None else _behind_the_line(squad, call)


def follow_the_hotspot(squad: Squad) -> Progress:
    field, situation = squad.field, squad.post.situation
    hotspot = complex(field.hotspots[field.heat.argmax()]) if field.heat.any() else situation.enemy
    return _behind_the_line(squad, situation.deployment.focus or hotspot)


def battery_tree(brief: Brief) -> Behaviour:
    return first_of("battery", when(holds(in_contact), do(engage)), do(answer_a_call), do(follow_the_hotspot))


def keep_a_fast_vehicle_back(post: Post) -> Progress:
    """The largest assault gives up its fastest."""
    catalogue, assaults = post.field.catalogue, post.roster.of("assault")
    if not assaults or not post.objectives.campaign.under_way:
        return FAILURE
    fast = max(assaults, key=lambda squad: squad.value).units.having(catalogue.of("vehicle") & ~catalogue.indirect)
    fastest = fast.id[np.argsort(-catalogue.speed[fast.kind], kind="stable")].tolist()
    return done_if(post.roster.bid("blitz", fastest, Claim.ARMY, most=1))


def choose_a_prize(squad: Squad) -> Progress:
    prizes = squad.post.objectives.campaign.prizes
    squad.objective = complex(prizes[nearest(prizes, squad.centre)])
    return SUCCESS


@gauge
def ticks_to_spare(squad: Squad) -> float:
    """Until the deadline, less the drive to its prize."""
    field, status = squad.field, squad.post.objectives.campaign.status
    drive = cells_to_go.read(squad) / float(field.catalogue.speed[squad.units.kind].min())
    return status.deadline - field.tick - drive if status else np.inf


def blitz(squad: Squad) -> Progress:
    assert squad.objective is not None
    if abs(squad.objective - squad.centre) <= HOLDING_CELLS and engage(squad):
        return RUNNING
    return gather(squad, squad.surface.snap(squad.objective, squad.surface.zone_at(squad.centre)))


def stay_in_reserve(squad: Squad) -> Progress:
    return _behind_the_line(squad, squad.objective or squad.post.situation.enemy)


def blitz_tree(brief: Brief) -> Behaviour:
    return first_of(
        "blitz",
        when(unless(offensive_under_way), become("reinforcement")),
        when(do(choose_a_prize), ticks_to_spare < brief.setting("offensive.blitz_ticks"), do(blitz)),
        do(stay_in_reserve),
    )


def send_for_repair(post: Post) -> Progress:
    """The worse the wound, the further a vehicle goes to have it mended. None leaves an attack that may not retreat."""
    field, catalogue, config = post.field, post.field.catalogue, post.config.detachments
    depot = field.buildings.having(catalogue.of("depot")).pos[0]
    worth = Claim.ARMY if nerve(post.brief).value else Claim.SPARE
    vehicles = post.roster.free("vehicle", worth=worth).having(catalogue.armed)
    wound = 1 - vehicles.hp / catalogue.hp[vehicles.kind] / config.repair_health
    going = vehicles.id[(wound > 0) & (np.abs(vehicles.pos - depot) < config.depot_cells * (1 + wound))]
    return done_if([post.roster.bid("repair", [unit], worth) for unit in going.tolist()])


def visit_the_depot(squad: Squad) -> Progress:
    field, units = squad.field, squad.units
    if not len(depots := field.buildings.having(field.catalogue.of("depot"))):
        return FAILURE
    if units.column(ACTIVITY)[0] != RESUPPLY:
        squad.orders.tell(units.ids, RepairUnit, repair_building_id=int(depots.id[nearest(depots.pos, squad.centre)]))
    return RUNNING


def repair_tree(brief: Brief) -> Behaviour:
    damage = Gauge[Squad]("damage", lambda squad: (squad.field.catalogue.hp[squad.units.kind] - squad.units.hp).sum())
    return first_of("repair", when(damage > 0, age < _REPAIR_TICKS, do(visit_the_depot)), join("reserve"))


def _blitzes(brief: Brief) -> bool:
    return brief.config.offensive.blitz and bool(brief.doctrine.offensive)


def muster_blitz(brief: Brief) -> Behaviour:
    return when(squads("blitz") < 1, do(keep_a_fast_vehicle_back))


def muster_repair(brief: Brief) -> Behaviour:
    return when(count("depot") > 0, do(send_for_repair))


_siege, _repairs = opened_by("vehicle_weight", "siege"), opened_by("vehicle_weight", "repair")
register(
    Mission(
        "battery",
        battery_tree,
        None,
        _siege,
        rank=70,
        every=_ROUND_TICKS,
        muster=muster_battery,
        hold=Claim.DETAIL,
        reach="attack",
    )
)
register(Mission("blitz", blitz_tree, None, _blitzes, rank=71, muster=muster_blitz, reach="attack"))
register(
    Mission("repair", repair_tree, None, _repairs, rank=72, every=_ROUND_TICKS, muster=muster_repair, reach="home")
)
