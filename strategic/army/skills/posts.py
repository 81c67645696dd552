"""Riflemen who stand at fixed places, each place with a squad of its own."""

import numpy as np
from py_trees.behaviour import Behaviour

from battlefield.arrays import Places, clearance
from strategic.army.gauges import cells_to_go, in_contact
from strategic.army.skills.combat import engage
from strategic.army.skills.march import gather
from strategic.army.squad import Army, Squad
from strategic.trees.nodes import Progress, do, first_of, holds, when

LEASH_CELLS = 7  # They follow no foe further from their post than this.


def squad_at(army: Army, mission: str, post: complex) -> Squad | None:
    return next((one for one in army.roster.of(mission) if abs((one.objective or 0) - post) < LEASH_CELLS), None)


def fill_post(army: Army, mission: str, post: complex, size: int) -> bool:
    """Bring the post's squad up to this size with the nearest free riflemen. Returns whether any were lacking."""
    field, squad = army.field, squad_at(army, mission, post)
    if (lacking := size - (len(squad.members) if squad else 0)) <= 0:
        return False
    spare = army.roster.free("rifleman")
    spare = spare[field.land.zones_at(spare.pos) == field.land.zone_at(post)]
    nearest_first = spare.id[np.argsort(np.abs(spare.pos - post), kind="stable")].tolist()
    if squad := army.roster.bid(squad or mission, nearest_first, most=lacking):
        squad.objective = post
    return True


def cells_to_a_post(squad: Squad, posts: Places) -> float:
    """From the squad's own post to the nearest of these."""
    return float(clearance(np.array([squad.objective or squad.centre]), posts)[0])


def stand_guard(squad: Squad) -> Progress:
    return gather(squad, squad.objective or squad.centre)


def keep_the_post(name: str) -> Behaviour:
    return first_of(name, when(holds(in_contact), cells_to_go < LEASH_CELLS, do(engage)), do(stand_guard))
