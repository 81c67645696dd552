"""Those whom the Chronosphere has sent fight where they land, until it takes them back."""

from py_trees.behaviour import Behaviour

from strategic.brief import Brief
from strategic.missions.drill import attack
from strategic.missions.gauges import disband, in_contact
from strategic.missions.march import gather
from strategic.missions.registry import Mission, register
from strategic.roster import Claim
from strategic.squad import Post, Squad
from strategic.tree import Gauge, Progress, do, done_if, first_of, holds, when

ticks_until_they_return = Gauge[Post | Squad](
    "ticks until they return",
    lambda at: (at.post if isinstance(at, Squad) else at).situation.shifted.until - at.field.tick,
)


def take_over_the_shifted(post: Post) -> Progress:
    return done_if(post.roster.join("sortie", post.situation.shifted.units))


def go_for_the_nearest(squad: Squad) -> Progress:
    squad.objective = squad.post.objectives.for_squad(squad) or squad.post.situation.enemy
    return gather(squad, squad.objective)


def muster(brief: Brief) -> Behaviour:
    return when(ticks_until_they_return > 0, do(take_over_the_shifted))


def sortie_tree(brief: Brief) -> Behaviour:
    """It never withdraws: it will be home sooner than it could drive there."""
    away = first_of("fight", when(holds(in_contact), do(attack, "engage")), do(go_for_the_nearest))
    return first_of("sortie", when(ticks_until_they_return > 0, away), disband())


register(Mission("sortie", sortie_tree, muster=muster, rank=15, hold=Claim.BUSY, reach="home"))
