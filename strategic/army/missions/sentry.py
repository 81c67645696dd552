"""A few riflemen guard each construction yard, so that no enemy engineer or commando can walk in."""

import numpy as np
from py_trees.behaviour import Behaviour

from battlefield.arrays import Places, clearance, toward
from strategic.army.gauges import cells_to_go, count, disband, each, in_contact
from strategic.army.missions.registry import Mission, register
from strategic.army.roster import Claim
from strategic.army.skills.combat import engage
from strategic.army.skills.march import gather
from strategic.army.squad import Army, Squad
from strategic.policy import Policy
from strategic.trees.nodes import Progress, do, done_if, first_of, gauge, holds, side_by_side, when

_POST_CELLS, _LEASH_CELLS = 2, 7  # Cells from the yard at which they stand, and beyond which they do not follow a foe.
_FIRST_SENTRY_URGENCY = 0.95
"""Above that of engineers and scouts, but too low to have a barracks built for them."""


def _posts(army: Army) -> Places:
    field, enemy = army.field, army.assessment.enemy
    yards = field.buildings.having(field.catalogue.of("yard")).pos.tolist()
    return np.array([field.land.snap(toward(yard, enemy, _POST_CELLS)) for yard in yards], complex)


def post_sentries(army: Army) -> Progress:
    """Fill each yard's squad with the nearest free riflemen."""
    roster, field = army.roster, army.field
    wanted, short = round(army.policy.scaled_by("ground_defense_priority", "defence.sentries").value), 0
    for place in _posts(army).tolist():
        squad = next((one for one in roster.of("sentry") if abs((one.objective or 0) - place) < _LEASH_CELLS), None)
        if (lacking := wanted - (len(squad.members) if squad else 0)) > 0:
            spare, short = roster.free("rifleman"), short + lacking
            spare = spare[field.land.zones_at(spare.pos) == field.land.zone_at(place)]
            nearest_first = spare.id[np.argsort(np.abs(spare.pos - place), kind="stable")].tolist()
            if squad := roster.bid(squad or "sentry", nearest_first, most=lacking):
                squad.objective = place
    if "infantry" in army.force_plan.arms:
        army.request("rifleman", wanted, _FIRST_SENTRY_URGENCY, "sentry")
    return done_if(short)


@gauge
def cells_to_a_yard(squad: Squad) -> float:
    return float(clearance(np.array([squad.objective or squad.centre]), _posts(squad.army))[0])


def muster(policy: Policy) -> Behaviour:
    return side_by_side(
        "sentries",
        each("sentry")(when(cells_to_a_yard >= _LEASH_CELLS, disband())),
        when(count("yard") > 0, count("barracks") > 0, do(post_sentries)),
    )


def stand_guard(squad: Squad) -> Progress:
    return gather(squad, squad.objective or squad.centre)


def _posted(policy: Policy) -> bool:
    """Whether there should be sentries. An order to attack with everything takes them too."""
    all_out = any(order.stance == "attack" for order in policy.postures)
    return policy.opens("ground_defense_priority", "towers") and not all_out


def sentry_tree(policy: Policy) -> Behaviour:
    watch = when(holds(in_contact), cells_to_go < _LEASH_CELLS, do(engage))
    return first_of("sentry", watch, do(stand_guard)) if _posted(policy) else first_of("sentry", disband())


register(
    Mission(
        "sentry",
        sentry_tree,
        gate=_posted,
        muster=muster,
        rank=28,
        hold=Claim.URGENT,
        reach="home",
    )
)
