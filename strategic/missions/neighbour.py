"""An enemy who starts next door is dealt with at once, before its towers and ours can reach each other's doors."""

import numpy as np
from py_trees.behaviour import Behaviour

from battlefield.actors import NOBODY, Actors
from battlefield.arrays import nearest
from bridge.commands import Capture, Move
from strategic.brief import Brief
from strategic.missions.army import line_units
from strategic.missions.assault import attack, nerve
from strategic.missions.drill import in_contact, odds
from strategic.missions.march import gather
from strategic.missions.registry import Mission, register
from strategic.post import Post
from strategic.squad import Squad
from strategic.tree import do, first_of, holds, when

_BASE_CELLS = 12.0
_PRIZES = ("yard", "barracks", "factory", "refinery")
"""In the order in which they are seized."""


def _next_door(post: Post) -> Actors:
    place = post.situation.neighbour
    return NOBODY if place is None else post.field.enemies.within(_BASE_CELLS, place)


def _prizes(post: Post) -> Actors:
    """The buildings worth an engineer, while nothing there could shoot him."""
    catalogue, known = post.field.catalogue, _next_door(post)
    prizes = NOBODY if len(known.having(catalogue.armed)) else known.having(catalogue.of(*_PRIZES))
    return prizes[np.argsort([_PRIZES.index(catalogue.role[kind]) for kind in prizes.kind], kind="stable")]


def _surely_held(post: Post) -> bool:
    """Whether the spawn point next door, which nobody has seen yet, must be an opponent's."""
    place, field = post.situation.neighbour, post.field
    unseen = place is not None and not field.explored(np.array([place]))[0]
    return unseen and len(post.situation.enemy_spawns) <= field.opponents


def recruit_engineers(post: Post) -> None:
    roster, prizes = post.roster, _prizes(post)
    wanted = min(max(len(prizes), _surely_held(post)), post.config.neighbour.engineers)
    if short := max(0, wanted - len(roster.of("seizure"))):
        post.request("engineer", post.field.count("engineer") + 1, 0.95, "seizure")
        for engineer in roster.free("engineer").ids[:short]:
            roster.form("seizure", [engineer])


def seize(squad: Squad) -> bool:
    """Each engineer has his own building."""
    post, prizes = squad.post, _prizes(squad.post)
    turn = post.roster.of("seizure").index(squad)
    if turn >= len(prizes) and not _surely_held(post):
        return False
    squad.objective = complex(prizes.pos[turn]) if turn < len(prizes) else post.situation.neighbour
    assert squad.objective is not None
    if turn < len(prizes) and prizes.id[turn] in squad.field.in_sight.id:
        post.orders.tell(squad.units.ids, Capture, target_id=int(prizes.id[turn]))
    else:
        post.orders.go(squad.units.ids, Move, squad.objective)
    return True


def stand_down(squad: Squad) -> None:
    gather(squad, squad.post.situation.rally, Move)
    squad.post.roster.disband(squad)


def recruit_evictors(post: Post) -> None:
    """Whoever is at hand, for as long as that is enough."""
    field, roster, known = post.field, post.roster, _next_door(post)
    if not len(known.having(field.catalogue.vital)):
        return
    spare = roster.free("infantry", "vehicle").having(line_units(field.catalogue))
    army = sum((squad.units for squad in roster.of("eviction")), spare)
    if not roster.of("assault") and field.odds(army, known) >= post.config.neighbour.odds:
        roster.join("eviction", spare.ids)


def close_in(squad: Squad) -> bool:
    bases = _next_door(squad.post).having(squad.field.catalogue.vital)
    if len(bases):
        squad.objective = complex(bases.pos[nearest(bases.pos, squad.centre)])
        gather(squad, squad.objective)
    return len(bases) > 0


def eviction_tree(brief: Brief) -> Behaviour:
    return first_of(
        "eviction",
        when(holds(in_contact), odds < nerve(brief), do(stand_down)),
        when(holds(in_contact), do(attack, "engage")),
        do(close_in),
        do(stand_down),
    )


register(
    Mission(
        "seizure",
        lambda brief: first_of("seizure", do(seize), do(stand_down)),
        recruit_engineers,
        lambda brief: brief.opens("capture_priority", "capture"),
        rank=29,
    )
)
register(Mission("eviction", eviction_tree, recruit_evictors, rank=80))
