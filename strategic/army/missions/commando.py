"""The commando works alone: she follows the army, and fights when in contact."""

from functools import partial

from py_trees.behaviour import Behaviour

from strategic.army.gauges import in_contact, recruit_one_each
from strategic.army.missions.registry import Mission, register
from strategic.army.skills.combat import engage
from strategic.army.skills.march import march
from strategic.army.squad import Squad
from strategic.policy import Policy
from strategic.trees.nodes import Progress, do, first_of, holds, when


def follow_the_army(squad: Squad) -> Progress:
    largest = max(squad.army.roster.of("assault", "hunt", "guard"), key=lambda other: other.value, default=None)
    return march(squad, largest.centre if largest else squad.army.assessment.rally)


def commando_tree(policy: Policy) -> Behaviour:
    return first_of("commando", when(holds(in_contact), do(engage)), do(follow_the_army))


def _elite(policy: Policy) -> bool:
    return policy.opens("specialized_infantry_weight", "specialists") or "tanya" in policy.doctrine.preferred_infantry


register(
    Mission(
        "commando",
        commando_tree,
        partial(recruit_one_each, "commando", "tanya"),
        _elite,
        ("tanya",),
        rank=35,
        reach="attack",
    )
)
