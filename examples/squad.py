"""A new kind of squad: a picket of riflemen that watches the way to the enemy.

stavka play --plugin examples/squad.py
"""

import stavka
from stavka import squads
from stavka.squads import do, engage, first_of, gather, holds, in_contact, odds, when

SIZE = stavka.setting("strategic", "picket.size", 2, 1, 8, "Riflemen in the picket")


def recruit(army: squads.Army) -> None:
    missing = int(SIZE.of(army.policy.config)) - sum(len(squad.members) for squad in army.roster.of("picket"))
    army.roster.join("picket", army.roster.free("rifleman").ids[: max(0, missing)])


def stand_watch(squad: squads.Squad) -> None:
    gather(squad, squad.field.land.ahead(squad.field.home, squad.army.assessment.enemy, 20))


def tree(policy: squads.Policy) -> squads.Behaviour:
    return first_of("picket", when(holds(in_contact), odds > 1.5, do(engage)), do(stand_watch))


squads.register(squads.Mission("picket", tree, recruit, gate=lambda policy: policy.doctrine.scout_priority >= 0.2))
