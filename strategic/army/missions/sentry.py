"""A few riflemen guard each construction yard, so that no enemy engineer or commando can walk in."""

import numpy as np
from py_trees.behaviour import Behaviour

from battlefield.arrays import Places, toward
from strategic.army.gauges import count, disband, each
from strategic.army.missions.registry import Mission, register
from strategic.army.roster import Claim
from strategic.army.skills.posts import LEASH_CELLS, cells_to_a_post, fill_post, keep_the_post
from strategic.army.squad import Army, Squad
from strategic.policy import Policy
from strategic.trees.nodes import Progress, do, done_if, first_of, gauge, side_by_side, when

_POST_CELLS = 2  # Cells from the yard at which they stand.
_FIRST_SENTRY_URGENCY = 0.95
"""Above that of engineers and scouts, but too low to have a barracks built for them."""


def _posts(army: Army) -> Places:
    field, enemy = army.field, army.assessment.enemy
    yards = field.buildings.having(field.catalogue.of("yard")).pos.tolist()
    return np.array([field.land.snap(toward(yard, enemy, _POST_CELLS)) for yard in yards], complex)


def post_sentries(army: Army) -> Progress:
    """Fill each yard's squad with the nearest free riflemen."""
    wanted = round(army.policy.scaled_by("ground_defense_priority", "defence.sentries").value)
    short = [fill_post(army, "sentry", post, wanted) for post in _posts(army).tolist()]
    if "infantry" in army.force_plan.arms:
        army.request("rifleman", wanted, _FIRST_SENTRY_URGENCY, "sentry")
    return done_if(any(short))


@gauge
def cells_to_a_yard(squad: Squad) -> float:
    return cells_to_a_post(squad, _posts(squad.army))


def muster(policy: Policy) -> Behaviour:
    return side_by_side(
        "sentries",
        each("sentry")(when(cells_to_a_yard >= LEASH_CELLS, disband())),
        when(count("yard") > 0, count("barracks") > 0, do(post_sentries)),
    )


def _posted(policy: Policy) -> bool:
    """Whether there should be sentries. An order to attack with everything takes them too."""
    all_out = any(order.stance == "attack" for order in policy.postures)
    return policy.opens("ground_defense_priority", "towers") and not all_out


def sentry_tree(policy: Policy) -> Behaviour:
    return keep_the_post("sentry") if _posted(policy) else first_of("sentry", disband())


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
