"""A wing of aircraft that hunts the enemy's harvesters, keeps away from anti-air, and rearms between attacks.

stavka play --plugin examples/air_harass.py --opening air
"""

from dataclasses import dataclass

from stavka import squads
from stavka.squads import FAILURE, RUNNING, Progress, ammo, do, first_of, fly, holds, needs_rearming, rearm, when

NAME = "air harass"
ROLE = "advanced_aircraft"  # MiGs or Longbows, whose missiles pierce a harvester's armour.
WING_SIZE = 3


@dataclass
class Patrol:
    stop: int = 0


def recruit(army: squads.Army) -> None:
    army.request(ROLE, WING_SIZE, urgency=1, asker=NAME)
    missing = WING_SIZE - sum(len(squad.members) for squad in army.roster.of(NAME))
    army.roster.join(NAME, army.roster.free(ROLE).ids, squads.Claim.SPARE, most=missing)


def hit_harvesters(squad: squads.Squad) -> Progress:
    harvesters = squad.field.recent(100).having(squad.field.catalogue.of("harvester"))
    return squads.strike(squad, harvesters, risk=0.5)


def patrol_their_ore(squad: squads.Squad) -> Progress:
    """Visit in turn the three ore fields nearest to the enemy's base, skipping any that anti-air covers."""
    enemy, patrol = squad.army.assessment.enemy, squad.notes(Patrol)
    places = sorted((ore.centre for ore in squad.field.ore_fields), key=lambda place: abs(place - enemy))[:3]
    for _ in places:
        place = places[patrol.stop % len(places)]
        if not squad.field.sees(place) and fly(squad, place):
            return RUNNING
        patrol.stop += 1
    return FAILURE


def go_home(squad: squads.Squad) -> Progress:
    return fly(squad, squad.army.assessment.home)


def tree(policy: squads.Policy) -> squads.Behaviour:
    return first_of(
        NAME,
        when(holds(needs_rearming), do(rearm)),
        when(ammo <= 0, do(rearm, "leave together")),
        do(hit_harvesters),
        when(ammo < 0.5, do(rearm, "top up")),
        do(patrol_their_ore),
        do(go_home),
    )


squads.register(squads.Mission(NAME, tree, recruit, reach="attack"))
