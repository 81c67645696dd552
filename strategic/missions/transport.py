"""Infantry that ride in APCs into the enemy base."""

import math

import numpy as np
from py_trees.behaviour import Behaviour

from strategic.base.mix import preferred
from strategic.brief import Brief
from strategic.missions.drill import armed_foes, health
from strategic.missions.march import slip
from strategic.missions.registry import Mission, register
from strategic.missions.riding import (
    load,
    riders_aboard,
    set_down,
    stage,
)
from strategic.post import Post
from strategic.squad import Squad
from strategic.tree import do, first_of, gauge, when

_DISMOUNT_TICKS = 500


def _apcs_wanted(post: Post) -> int:
    return math.ceil(post.brief.doctrine.transport_assault * post.config.detachments.apcs)


def recruit_riders(post: Post) -> None:
    field, roster = post.field, post.roster
    kind = field.tech.nearest("apc")
    if kind is None or post.situation.cut_off or roster.of("mounted"):
        return
    post.request("apc", _apcs_wanted(post), 1.0, "mounted", "vehicle")
    transports = roster.free(field.catalogue.role[kind]).ids[: _apcs_wanted(post)]
    soldiers = roster.free("infantry").having(field.catalogue.armed)
    seats = len(transports) * field.catalogue.types[kind].seats
    if len(transports) == _apcs_wanted(post) and len(soldiers) >= seats:
        liked = field.catalogue.of(*preferred(post.brief, "infantry")[:2] or ["rocket_soldier"])
        best = soldiers.id[np.argsort(~liked[soldiers.kind], kind="stable")[:seats]].tolist()
        roster.form("mounted", transports + best).enter("boarding")


@gauge
def cells_to_the_enemy(squad: Squad) -> float:
    squad.objective = squad.post.objectives.for_squad(squad) or squad.post.situation.enemy
    return abs(squad.objective - squad.centre)


def ride_in(squad: Squad) -> None:
    assert squad.objective is not None
    slip(squad, squad.objective)


def dismount(squad: Squad) -> None:
    squad.enter("dismounting")
    set_down(squad)
    if not riders_aboard.read(squad) or squad.phase_ticks > _DISMOUNT_TICKS:
        squad.become("assault")


def mounted_tree(brief: Brief) -> Behaviour:
    return first_of(
        "mounted",
        when(stage("boarding"), do(load)),
        when(stage("dismounting"), do(dismount)),
        when(cells_to_the_enemy < brief.setting("detachments.dismount_cells"), do(dismount)),
        when(armed_foes > 0, health < brief.setting("detachments.dismount_health"), do(dismount)),
        do(ride_in),
    )


register(
    Mission(
        "mounted",
        mounted_tree,
        recruit_riders,
        lambda brief: brief.opens("transport_assault", "transport_assault"),
        rank=45,
    )
)
