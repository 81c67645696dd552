"""Warships: they mass off our coast, then attack whatever their guns can reach from the water."""

import numpy as np
from py_trees.behaviour import Behaviour

from battlefield.arrays import nearest
from strategic.brief import Brief
from strategic.missions.assault import attack, credits_short, hunt, mass, nerve, withdraw, withdrawing
from strategic.missions.drill import in_contact, odds, size
from strategic.missions.march import gather, march
from strategic.missions.registry import Mission, register
from strategic.post import Post
from strategic.squad import Squad
from strategic.tree import do, first_of, holds, when

_WARSHIPS = ("submarine", "gunboat", "destroyer", "cruiser")


def recruit(post: Post) -> None:
    roster = post.roster
    roster.join("harbour", roster.free(*_WARSHIPS, drawing_on=()).ids)
    fleets = roster.of("fleet")
    for harbour in roster.of("harbour"):
        if len(harbour.units) >= post.brief.doctrine.naval_attack_group_size:
            roster.join("fleet", list(harbour.members))
        elif fleets and abs(fleets[0].centre - harbour.centre) < 12:
            roster.assign(list(harbour.members), fleets[0])


def ride_at_anchor(squad: Squad) -> None:
    sea, situation = squad.surface, squad.post.situation
    if squad.objective is None:
        squad.objective = sea.ahead(squad.centre, situation.enemy, 6)
    gather(squad, squad.objective)


def bombard(squad: Squad) -> bool:
    """Sail for the nearest known enemy that a gun can reach from this water."""
    field = squad.field
    targets = field.recent(400).having(field.catalogue.fixed | field.catalogue.of("naval"))
    targets = targets[squad.post.objectives.within_reach(squad, targets)]
    if not len(targets):
        return False
    squad.objective = complex(targets.pos[nearest(targets.pos, squad.centre)])
    squad.enter("advancing")
    march(squad, squad.objective)
    return True


def close_with_the_coast(squad: Squad) -> bool:
    field, sea = squad.field, squad.surface
    coast = sea.places(
        sea.shore(sea.zone_at(squad.centre))[
            sea.indices(np.append(squad.post.situation.enemy_spawns, squad.post.situation.enemy))
        ]
    )
    coast = coast[~field.explored(coast)]
    if len(coast):
        squad.objective = complex(coast[nearest(coast, squad.centre)])
        march(squad, squad.objective)
    return len(coast) > 0


def fleet_tree(brief: Brief) -> Behaviour:
    return first_of(
        "fleet",
        when(holds(withdrawing), do(withdraw)),
        when(holds(in_contact), first_of("fight", when(odds < nerve(brief), do(withdraw)), do(attack, "engage"))),
        when(credits_short > 0, do(mass)),
        do(bombard),
        do(close_with_the_coast),
        do(hunt),
    )


def harbour_tree(brief: Brief) -> Behaviour:
    short = size < brief.weight("naval_attack_group_size")
    return first_of("harbour", when(holds(in_contact), do(attack, "engage")), when(short, do(ride_at_anchor)))


def _sails(brief: Brief) -> bool:
    return brief.opens("naval_weight", "arm")


register(Mission("harbour", harbour_tree, recruit, _sails, _WARSHIPS, 25))
register(Mission("fleet", fleet_tree, gate=_sails, rank=26))
