"""Raiders: a few fast vehicles that go round the enemy's army, to its harvesters."""

import numpy as np
from py_trees.behaviour import Behaviour

from strategic.brief import Brief
from strategic.missions.assault import attack
from strategic.missions.drill import in_contact, odds
from strategic.missions.march import flee, slip
from strategic.missions.registry import Mission, register
from strategic.missions.scout import still_fleeing
from strategic.post import Post
from strategic.squad import Squad
from strategic.tree import do, first_of, holds, when

_FAST = ("light_tank", "ranger", "apc", "flak_truck", "medium_tank")
_ENEMY_ORE = 28.0


def recruit(post: Post) -> None:
    field, roster = post.field, post.roster
    for squad in roster.of("raid"):
        if roster.of("hunt") or any(
            abs(other.centre - squad.centre) < 10 and other.intent for other in roster.of("assault")
        ):
            squad.become("assault")
    spare, wanted = roster.free(*_FAST), post.config.detachments.raiders
    if not roster.of("raid") and not post.situation.cut_off and len(spare) >= wanted:
        roster.form("raid", spare.id[np.argsort(-field.catalogue.speed[spare.kind], kind="stable")[:wanted]].tolist())


def prowl(squad: Squad) -> None:
    """To where a harvester was last seen, or to the enemy's ore that has gone longest unseen."""
    field, situation = squad.field, squad.post.situation
    if squad.objective is None or field.memory.visible[field.land.index(squad.objective)] or squad.phase != "prowling":
        ore = [ore.centre for ore in field.ore_fields if abs(ore.centre - situation.enemy) < _ENEMY_ORE] or [
            situation.enemy
        ]
        places = np.concatenate((field.enemies.having(field.catalogue.of("harvester")).pos, ore))
        stale = np.minimum(field.tick - field.memory.last_seen[field.land.indices(places)], 1500) + 1
        squad.objective = complex(
            places[(stale / (1 + field.threats.at(field.danger, places, squad.units.kind[0]))).argmax()]
        )
        squad.enter("prowling")
    slip(squad, squad.objective)


def raid_tree(brief: Brief) -> Behaviour:
    return first_of(
        "raid",
        when(holds(still_fleeing), do(flee)),
        when(
            holds(in_contact),
            first_of("fight", when(odds < brief.setting("detachments.raid_odds"), do(flee)), do(attack, "engage")),
        ),
        do(prowl),
    )


register(Mission("raid", raid_tree, recruit, lambda brief: brief.opens("spread", "raid"), rank=55))
