"""A squad of two light tanks that hunts harvesters. It asks production to build the tanks.

stavka play --plugin examples/hunters.py
"""

from stavka import squads
from stavka.squads import FAILURE, do, engage, first_of, flee, holds, in_contact, odds, slip, still_fleeing, when


def recruit(army: squads.Army) -> None:
    short = 2 - sum(len(squad.members) for squad in army.roster.of("hunters"))
    army.request("light_tank", 2, urgency=1, asker="hunters")
    army.roster.join("hunters", army.roster.free("light_tank").ids, squads.Claim.SPARE, most=short)


def stalk(squad: squads.Squad) -> squads.Progress:
    prey = squad.field.enemies.having(squad.field.catalogue.of("harvester"))
    return slip(squad, complex(prey.pos[0])) if len(prey) else FAILURE


def look_at_their_ore(squad: squads.Squad) -> squads.Progress:
    return slip(squad, squad.army.assessment.resolver.find("ore near enemy_base"))


def tree(policy: squads.Policy) -> squads.Behaviour:
    fight = first_of("fight", when(odds < 1, do(flee)), do(lambda squad: engage(squad, ("harvester",)), "engage"))
    return first_of(
        "hunters",
        when(holds(still_fleeing), do(flee)),
        when(holds(in_contact), fight),
        do(stalk),
        do(look_at_their_ore),
    )


squads.register(squads.Mission("hunters", tree, recruit, reach="attack"))
