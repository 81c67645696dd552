"""The ground army's missions: the reserve, assaults, reinforcements and hunts."""

from py_trees.behaviour import Behaviour

from strategic.army.gauges import cells_from_the_rally_point, in_contact, nerve, odds, shot_from_the_dark, size
from strategic.army.missions.assault import assault, credits_short
from strategic.army.missions.registry import Mission, register
from strategic.army.roster import Claim
from strategic.army.skills.combat import engage, flush_out
from strategic.army.skills.march import dodge_their_nuke, flee, gather, march
from strategic.army.squad import Squad
from strategic.army.tree import AT_HOME_CELLS, ground_army
from strategic.policy import Policy
from strategic.trees.nodes import FAILURE, Gauge, Progress, do, first_of, holds, when

_SMALL_RESERVE_UNITS = 4  # A reserve of no more than this does not go after an unseen gun.
_NEARBY_CELLS = 4  # The reserve may always move this far from the rally point.
_DRIFT_CELLS = 7  # A reinforcement turns only when its assault has moved this far.


def mass_at_the_rally_point(squad: Squad) -> Progress:
    squad.objective = squad.army.assessment.rally
    return gather(squad, squad.objective)


def may_give_chase(policy: Policy) -> Behaviour:
    """The reserve moves more than a few cells only if the enemy is far weaker, or has siege guns that outrange it."""
    odds_at_home = Gauge[Squad]("odds at home", lambda one: one.army.assessment.threats.odds_at_home)
    guns = Gauge[Squad]("enemy siege guns seen", lambda one: one.field.ever_seen(one.field.catalogue.indirect))
    return first_of(
        "may give chase",
        cells_from_the_rally_point < _NEARBY_CELLS,
        odds_at_home >= policy.setting("defence.sally_odds"),
        guns > 0,
    )


def reserve_tree(policy: Policy) -> Behaviour:
    """The reserve shoots what comes near, but does not chase it far from the rally point."""
    return first_of(
        "reserve",
        dodge_their_nuke(),
        when(
            holds(in_contact),
            cells_from_the_rally_point < AT_HOME_CELLS / 2,
            may_give_chase(policy),
            do(engage, "stand"),
        ),
        when(holds(shot_from_the_dark), size > _SMALL_RESERVE_UNITS, may_give_chase(policy), do(flush_out)),
        do(mass_at_the_rally_point),
    )


def join_the_assault(squad: Squad) -> Progress:
    """March to the assault that most needs reinforcing, or else to the nearest."""
    squads, goal = squad.army.roster.of("assault") or squad.army.roster.of("hunt"), squad.route.goal
    if not squads:
        return FAILURE
    neediest = max(squads, key=lambda other: (credits_short.read(other), -abs(other.centre - squad.centre)))
    squad.objective = neediest.centre
    if neediest.mission == "hunt" and abs(neediest.centre - squad.centre) < AT_HOME_CELLS:
        return squad.become("hunt")
    return march(squad, neediest.centre if goal is None or abs(goal - neediest.centre) > _DRIFT_CELLS else goal)


def reinforcement_tree(policy: Policy) -> Behaviour:
    return first_of(
        "reinforcement",
        when(holds(in_contact), first_of("fight", when(odds < nerve(policy), do(flee)), do(engage))),
        do(join_the_assault),
    )


register(Mission("reserve", reserve_tree, muster=ground_army, rank=90, hold=Claim.RESERVE, reach="home"))
register(Mission("assault", assault, rank=91, hold=Claim.LINE, reach="attack"))
register(Mission("reinforcement", reinforcement_tree, rank=92, hold=Claim.LINE, reach="attack"))
register(Mission("hunt", lambda policy: assault(policy, "hunt"), rank=93, hold=Claim.LINE, reach="attack"))
register(Mission("stranded", lambda policy: first_of("stranded", when(holds(in_contact), do(engage))), rank=94))
