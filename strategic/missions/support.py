"""What is kept behind the line: a battery for calls for support, the blitz reserve, and vehicles under repair."""

import numpy as np
from py_trees.behaviour import Behaviour

from battlefield.actors import ACTIVITY, RESUPPLY
from battlefield.arrays import nearest
from bridge.commands import RepairUnit
from strategic.brief import Brief
from strategic.missions.drill import engage, in_contact
from strategic.missions.march import gather, march
from strategic.missions.registry import Mission, register
from strategic.post import Post
from strategic.squad import Squad
from strategic.tree import Gauge, do, first_of, gauge, holds, when

_REPAIR_TICKS = 1500


def recruit_battery(post: Post) -> None:
    roster, guns = post.roster, ("artillery", "v2_launcher")
    have = sum(len(squad.members) for squad in roster.of("battery"))
    wanted = int(post.field.count(*guns) * post.config.offensive.held_back)
    if roster.of("hunt"):
        for squad in roster.of("battery"):
            squad.become("hunt")
    elif have < wanted:
        roster.join("battery", roster.free(*guns, drawing_on=("reserve", "assault")).ids[: wanted - have])


def _line_nearest(squad: Squad, place: complex) -> complex:
    """Just behind the squad of the line that is nearest to a place."""
    line = squad.post.roster.of("assault", "guard", "reserve")
    front = min(line, key=lambda other: abs(other.centre - place)).centre if line else squad.post.situation.rally
    return squad.surface.ahead(front, squad.post.situation.home, squad.config.offensive.behind_cells)


def answer_a_call(squad: Squad) -> bool:
    if (call := squad.post.open_call()) is None:
        return False
    squad.objective = call
    march(squad, _line_nearest(squad, call))
    return True


def follow_the_hotspot(squad: Squad) -> None:
    field = squad.field
    squad.objective = complex(field.hotspots[field.heat.argmax()]) if field.heat.any() else squad.post.situation.enemy
    march(squad, _line_nearest(squad, squad.objective))


def battery_tree(brief: Brief) -> Behaviour:
    return first_of("battery", when(holds(in_contact), do(engage)), do(answer_a_call), do(follow_the_hotspot))


def recruit_blitz(post: Post) -> None:
    """While an offensive runs, the largest assault gives up its fastest vehicle."""
    field, roster = post.field, post.roster
    if not len(post.objectives.prizes):
        for squad in roster.of("blitz"):
            squad.become("reinforcement")
    elif not roster.of("blitz") and (squads := roster.of("assault")):
        fast = max(squads, key=lambda squad: squad.value).units.having(
            field.catalogue.of("vehicle") & ~field.catalogue.indirect
        )
        if len(fast):
            roster.form("blitz", [int(fast.id[field.catalogue.speed[fast.kind].argmax()])])


@gauge
def ticks_to_spare(squad: Squad) -> float:
    """Until the deadline, less the drive to the nearest prize."""
    objectives, field = squad.post.objectives, squad.field
    if not objectives.status or not len(objectives.prizes):
        return np.inf
    squad.objective = complex(objectives.prizes[nearest(objectives.prizes, squad.centre)])
    return (
        objectives.status.deadline
        - field.tick
        - abs(squad.objective - squad.centre) / float(field.catalogue.speed[squad.units.kind].min())
    )


def blitz(squad: Squad) -> None:
    assert squad.objective is not None
    if abs(squad.objective - squad.centre) > 5 or not len(squad.foes) or not engage(squad):
        gather(squad, squad.surface.snap(squad.objective, squad.surface.zone_at(squad.centre)))


def stay_in_reserve(squad: Squad) -> None:
    march(squad, _line_nearest(squad, squad.post.situation.enemy if squad.objective is None else squad.objective))


def blitz_tree(brief: Brief) -> Behaviour:
    return first_of(
        "blitz", when(ticks_to_spare < brief.setting("offensive.blitz_ticks"), do(blitz)), do(stay_in_reserve)
    )


def recruit_for_repair(post: Post) -> None:
    """The worse the wound, the further a vehicle goes to have it mended."""
    field, catalogue = post.field, post.field.catalogue
    depots = field.buildings.having(catalogue.of("depot"))
    if not len(depots):
        return
    vehicles = post.roster.free("vehicle", drawing_on=("reserve", "assault", "raid", "escort")).having(catalogue.armed)
    wound = 1 - vehicles.hp / catalogue.hp[vehicles.kind] / post.config.detachments.repair_health
    for unit in vehicles.id[
        (wound > 0) & (np.abs(vehicles.pos - depots.pos[0]) < post.config.detachments.depot_cells * (1 + wound))
    ].tolist():
        post.roster.form("repair", [unit])


def visit_the_depot(squad: Squad) -> bool:
    field, units = squad.field, squad.units
    depots = field.buildings.having(field.catalogue.of("depot"))
    if len(depots) and units.column(ACTIVITY)[0] != RESUPPLY:
        squad.post.orders.tell(
            units.ids, RepairUnit, repair_building_id=int(depots.id[nearest(depots.pos, squad.centre)])
        )
    return len(depots) > 0 and squad.phase_ticks < _REPAIR_TICKS


def repair_tree(brief: Brief) -> Behaviour:
    damage = Gauge[Squad]("damage", lambda squad: (squad.field.catalogue.hp[squad.units.kind] - squad.units.hp).sum())
    back = do(lambda squad: squad.post.roster.join("reserve", list(squad.members)), "back to the reserve")
    return first_of("repair", when(damage > 0, do(visit_the_depot)), back)


register(
    Mission(
        "battery",
        battery_tree,
        recruit_battery,
        lambda brief: brief.opens("vehicle_weight", "siege"),
        rank=70,
        every=96,
    )
)
register(
    Mission(
        "blitz",
        blitz_tree,
        recruit_blitz,
        lambda brief: brief.config.offensive.blitz and bool(brief.doctrine.offensive),
        rank=71,
    )
)
register(
    Mission(
        "repair",
        repair_tree,
        recruit_for_repair,
        lambda brief: brief.opens("vehicle_weight", "repair"),
        rank=72,
        every=96,
    )
)
