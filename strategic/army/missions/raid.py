"""Raiders: a few fast vehicles that go round the enemy's army, to its harvesters."""

import numpy as np
from py_trees.behaviour import Behaviour

from strategic.army.gauges import become, cut_off, each, in_contact, odds, squads
from strategic.army.missions.registry import Mission, opened_by, register
from strategic.army.roster import Claim
from strategic.army.skills.combat import attack
from strategic.army.skills.march import flee, slip, still_fleeing
from strategic.army.squad import Army, Squad, Stint
from strategic.policy import Policy
from strategic.trees.nodes import Progress, do, done_if, first_of, gauge, holds, side_by_side, unless, when

FAST = ("light_tank", "ranger", "apc", "flak_truck", "medium_tank")
_ENEMY_ORE_CELLS = 28.0  # Ore this near to the enemy's base is taken to be what it harvests.
_STALE_TICKS = 1500  # After a harvester's round trip, any field is as likely as another.


class _Prowl(Stint):
    pass


def form_a_raiding_party(army: Army) -> Progress:
    spare, wanted = army.roster.free(*FAST), army.config.detachments.raiders
    fastest = spare.id[np.argsort(-army.field.catalogue.speed[spare.kind], kind="stable")].tolist()
    return done_if(army.roster.bid("raid", fastest, most=wanted, least=wanted))


@gauge
def cells_to_a_battle(squad: Squad) -> float:
    return min((abs(one.centre - squad.centre) for one in squad.army.roster.of("assault") if one.fight), default=np.inf)


def muster(policy: Policy) -> Behaviour:
    near = cells_to_a_battle < policy.setting("assault.joining_cells")
    return side_by_side(
        "raids",
        each("raid")(first_of("join in", when(squads("hunt") > 0, become("assault")), when(near, become("assault")))),
        when(squads("raid") < 1, unless(cut_off), do(form_a_raiding_party)),
    )


def prowl(squad: Squad, around: complex | None = None, only_there: bool = False) -> Progress:
    """Go to where a harvester was last seen, or to the enemy's ore field that has gone longest unseen."""
    field, enemy = squad.field, around or squad.army.assessment.enemy
    if squad.objective is None or field.sees(squad.objective) or not squad.amid(_Prowl):
        ore = [ore.centre for ore in field.ore_fields if abs(ore.centre - enemy) < _ENEMY_ORE_CELLS] or [enemy]
        places = np.concatenate((field.enemies.having(field.catalogue.of("harvester")).pos, ore))
        places = np.append(places[np.abs(places - enemy) < _ENEMY_ORE_CELLS / 2], enemy) if only_there else places
        stale = np.minimum(field.tick - field.memory.last_seen[field.land.indices(places)], _STALE_TICKS) + 1
        danger = field.threats.at(field.danger, places, squad.units.kind[0])
        squad.objective = complex(
            places[(stale * squad.army.assessment.hazards.open_to_us(places) / (1 + danger)).argmax()]
        )
    squad.carry_on(_Prowl(field.tick))
    return slip(squad, squad.objective)


def raid_tree(policy: Policy) -> Behaviour:
    outmatched = odds < policy.setting("detachments.raid_odds")
    return first_of(
        "raid",
        when(holds(still_fleeing), do(flee)),
        when(holds(in_contact), first_of("fight", when(outmatched, do(flee)), do(attack, "engage"))),
        do(prowl),
    )


register(
    Mission(
        "raid", raid_tree, gate=opened_by("spread", "raid"), rank=55, muster=muster, hold=Claim.LINE, reach="attack"
    )
)
