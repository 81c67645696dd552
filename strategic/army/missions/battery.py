"""Artillery that is held behind the line, to answer calls for support."""

from py_trees.behaviour import Behaviour

from strategic.army.gauges import become, each, in_contact, squads
from strategic.army.missions.registry import Mission, opened_by, register
from strategic.army.roster import Claim
from strategic.army.skills.combat import engage
from strategic.army.skills.march import march
from strategic.army.squad import Army, Squad
from strategic.policy import Policy
from strategic.trees.nodes import FAILURE, Progress, do, done_if, first_of, holds, when

_GUNS = ("artillery", "v2_launcher")
_RECRUIT_TICKS = 96  # It bids only this often, because new artillery comes slowly.


def hold_guns_back(army: Army) -> Progress:
    roster = army.roster
    wanted = int(army.field.count(*_GUNS) * army.config.offensive.held_back)
    short = wanted - sum(len(squad.members) for squad in roster.of("battery"))
    return done_if(short > 0 and roster.join("battery", roster.free(*_GUNS, worth=Claim.ARMY).ids, Claim.ARMY, short))


def muster_battery(policy: Policy) -> Behaviour:
    return first_of(
        "battery",
        when(squads("hunt") < 1, do(hold_guns_back)),
        each("battery")(when(squads("hunt") > 0, become("hunt"))),
    )


def march_behind_the_line(squad: Squad, place: complex) -> Progress:
    """March to just behind whichever of our front-line squads is nearest to a place."""
    line, assessment = squad.army.roster.of("assault", "guard", "reserve"), squad.army.assessment
    front = min(line, key=lambda other: abs(other.centre - place)).centre if line else assessment.rally
    squad.objective = place
    return march(squad, squad.surface.ahead(front, assessment.home, squad.config.offensive.behind_cells))


def answer_a_call(squad: Squad) -> Progress:
    return FAILURE if (call := squad.army.reports.support_call) is None else march_behind_the_line(squad, call)


def follow_the_hotspot(squad: Squad) -> Progress:
    field, assessment = squad.field, squad.army.assessment
    hotspot = complex(field.hotspots[field.heat.argmax()]) if field.heat.any() else assessment.enemy
    return march_behind_the_line(squad, assessment.deployment.focus or hotspot)


def battery_tree(policy: Policy) -> Behaviour:
    return first_of("battery", when(holds(in_contact), do(engage)), do(answer_a_call), do(follow_the_hotspot))


_siege = opened_by("vehicle_weight", "siege")
register(
    Mission(
        "battery",
        battery_tree,
        None,
        _siege,
        rank=70,
        every=_RECRUIT_TICKS,
        muster=muster_battery,
        hold=Claim.DETAIL,
        reach="attack",
    )
)
