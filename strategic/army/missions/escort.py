"""An escort for the most exposed harvester."""

from py_trees.behaviour import Behaviour

from battlefield.arrays import nearest, toward
from strategic.army.gauges import count, disband, in_contact, odds
from strategic.army.missions.registry import Mission, opened_by, register
from strategic.army.roster import Claim
from strategic.army.skills.combat import engage
from strategic.army.skills.march import gather
from strategic.army.squad import Army, Squad
from strategic.policy import Policy
from strategic.trees.nodes import FAILURE, Progress, do, done_if, first_of, holds, when

_AHEAD_CELLS = 3  # The escort stands this far from the harvester, on the enemy's side.
_ESCORT_SLACK_CELLS = 6  # The escort follows only once its harvester has moved this far.


def detail_an_escort(army: Army) -> Progress:
    catalogue, wanted = army.field.catalogue, army.config.defence.escort
    short = wanted - sum(len(squad.members) for squad in army.roster.of("escort"))
    spare = army.roster.free("infantry", "vehicle").having(catalogue.armed & ~catalogue.indirect)
    return done_if(len(spare) > wanted and army.roster.join("escort", spare.ids, Claim.SPARE, short))


def shadow_the_most_exposed_harvester(squad: Squad) -> Progress:
    field, enemy = squad.field, squad.army.assessment.enemy
    if not len(harvesters := field.units.having(field.catalogue.of("harvester"))):
        return FAILURE
    place = field.land.snap(toward(complex(harvesters.pos[nearest(harvesters.pos, enemy)]), enemy, _AHEAD_CELLS))
    if squad.objective is None or abs(place - squad.objective) > _ESCORT_SLACK_CELLS:
        squad.objective = place
    return gather(squad, squad.objective)


_escorts = opened_by("ground_defense_priority", "escort")


def escort_tree(policy: Policy) -> Behaviour:
    return first_of(
        "escort",
        when(holds(in_contact), odds > policy.setting("defence.cover_odds"), do(engage)),
        do(shadow_the_most_exposed_harvester) if _escorts(policy) else None,
        disband(),
    )


def muster_escort(policy: Policy) -> Behaviour:
    return when(count("harvester") > 0, do(detail_an_escort))


register(Mission("escort", escort_tree, gate=_escorts, muster=muster_escort, rank=60, hold=Claim.DETAIL, reach="home"))
