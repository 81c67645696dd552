"""Units that work alone: the commando, demolition trucks and minelayers."""

from dataclasses import dataclass

import numpy as np
from py_trees.behaviour import Behaviour

from battlefield.actors import ACTIVITY, AMMO, IDLE
from battlefield.arrays import cell_of, gaps, nearest, toward
from battlefield.avenues import Avenue
from bridge.commands import Attack, Demolish, Move, PlaceMinefield, RepairUnit
from strategic.brief import Brief
from strategic.missions.drill import engage, in_contact
from strategic.missions.march import gather, march, slip
from strategic.missions.registry import Mission, register
from strategic.orders import COMBAT
from strategic.post import Post
from strategic.squad import Squad
from strategic.tree import Gauge, do, first_of, holds, when

_BLAST_CELLS = 5.0
_MINEFIELD = 2.0
"""Half the length of a row of mines."""
_TO_A_PASS = 12.0


def _one_each(post: Post, mission: str, role: str) -> None:
    for unit in post.roster.free(role).ids:
        post.roster.form(mission, [unit])


def demolish(squad: Squad) -> bool:
    """The nearest building that nothing armed covers."""
    field = squad.field
    buildings = field.enemies.having(field.catalogue.of("building") & ~field.catalogue.of("wall", "mine")).within(
        12, squad.centre
    )
    buildings = buildings[field.threats.at(field.danger, buildings.pos, squad.units.kind[0]) == 0]
    if not len(buildings):
        return False
    best = nearest(buildings.pos, squad.centre)
    if buildings.id[best] in field.in_sight.id:
        squad.post.orders.tell(squad.units.ids, Demolish, COMBAT, target_id=int(buildings.id[best]))
    else:
        squad.post.orders.go(squad.units.ids, Move, complex(buildings.pos[best]))
    return True


def follow_the_army(squad: Squad) -> None:
    army = max(squad.post.roster.of("assault", "hunt", "guard"), key=lambda other: other.value, default=None)
    march(squad, army.centre if army else squad.post.situation.rally)


def commando_tree(brief: Brief) -> Behaviour:
    return first_of(
        "commando", when(holds(in_contact), first_of("fight", do(demolish), do(engage))), do(follow_the_army)
    )


def drive_at_the_richest_target(squad: Squad) -> bool:
    """Where the blast catches most, and none of ours."""
    field = squad.field
    targets = field.enemies.having(field.catalogue.fixed)
    targets = targets[squad.post.objectives.standoff(squad, targets.pos) < 3]
    friends = (field.everyone + field.allies).having(~field.catalogue.of("demo_truck"))
    caught = (gaps(targets.pos, field.enemies.pos) < _BLAST_CELLS) @ field.catalogue.cost[field.enemies.kind]
    caught *= gaps(targets.pos, friends.pos).min(axis=1, initial=np.inf) > 2 * _BLAST_CELLS
    if not caught.any():
        return False
    best = int((caught / (1 + field.threats.at(field.danger, targets.pos, squad.units.kind[0]) / 50)).argmax())
    squad.objective = complex(targets.pos[best])
    if targets.id[best] in field.in_sight.id:
        squad.post.orders.tell(squad.units.ids, Attack, COMBAT, target_id=int(targets.id[best]))
    else:
        slip(squad, squad.objective)
    return True


def park_away_from_everyone(squad: Squad) -> None:
    situation, land = squad.post.situation, squad.field.land
    aside = situation.rally + 1j * (toward(situation.rally, situation.enemy, 12) - situation.rally)
    gather(squad, land.snap(aside, land.zone_at(squad.centre)), Move)


def demolition_tree(brief: Brief) -> Behaviour:
    return first_of("demolition", do(drive_at_the_richest_target), do(park_away_from_everyone))


def recruit_minelayer(post: Post) -> None:
    if post.brief.opens("ground_defense_priority", "mines") and post.field.count("depot"):
        post.request("minelayer", 1, 0.4, "mines", "defence")
    _one_each(post, "mines", "minelayer")


@dataclass
class _Minefields:
    laid: int = 0


def _minefield(squad: Squad, avenues: list[Avenue], number: int) -> tuple[complex, complex]:
    """The middle of a row of mines, and the way from there to its end. A pass near the spot is the better place."""
    field = squad.field
    avenue = avenues[-1 - number % max(1, len(avenues) - 1)]
    spot = avenue.at(min(0.45, 0.25 + 0.04 * number))
    across = 1j * (toward(spot, avenue.goal, _MINEFIELD) - spot)
    if len(avenues) == 1:
        return spot + 3 * across * (-1) ** number, across
    passes = np.array([choke.place for choke in field.regions.chokepoints], complex)
    passes = passes[gaps(passes, avenue.path).min(axis=1) < _MINEFIELD]
    passes = passes[(np.abs(passes - spot) < _TO_A_PASS) & (gaps(passes, avenues[0].path).min(axis=1) > _TO_A_PASS / 2)]
    return (complex(passes[nearest(passes, spot)]) if len(passes) and number < len(avenues) - 1 else spot), across


def lay_mines(squad: Squad) -> bool:
    """Across a side avenue, or beside the main one: mines do not spare our own vehicles."""
    field, post, fields = squad.field, squad.post, squad.notes(_Minefields)
    avenues = field.avenues(post.situation.enemy)
    if not avenues or fields.laid >= squad.config.defence.minefields:
        return False
    if squad.units.column(ACTIVITY)[0] == IDLE and squad.phase_ticks > 60:
        spot, across = _minefield(squad, avenues, fields.laid)
        squad.objective = field.land.snap(spot, field.land.zone_at(squad.centre))
        squad.phase_tick = field.tick
        if abs(squad.objective - squad.centre) > 3 and post.orders.failures(squad.units.ids[0]) < 2:
            post.orders.go(squad.units.ids, Move, squad.objective)
        else:
            (x0, y0), (x1, y1) = cell_of(field.land.snap(spot - across)), cell_of(field.land.snap(spot + across))
            post.orders.tell(squad.units.ids, PlaceMinefield, start_x=x0, start_y=y0, end_x=x1, end_y=y1)
            fields.laid += 1
    return True


def reload(squad: Squad) -> None:
    depots = squad.field.buildings.having(squad.field.catalogue.of("depot"))
    if len(depots) and squad.units.column(ACTIVITY)[0] == IDLE:
        squad.post.orders.tell(squad.units.ids, RepairUnit, repair_building_id=int(depots.id[0]))


def mines_tree(brief: Brief) -> Behaviour:
    mines = Gauge[Squad]("mines aboard", lambda squad: abs(squad.units.column(AMMO)[0]))
    return first_of("mines", when(mines < 1, do(reload)), do(lay_mines), do(park_away_from_everyone))


def _elite(brief: Brief) -> bool:
    return brief.opens("specialized_infantry_weight", "specialists") or "tanya" in brief.doctrine.preferred_infantry


def _demolishes(brief: Brief) -> bool:
    return "demo_truck" in brief.doctrine.preferred_vehicle


register(Mission("commando", commando_tree, lambda post: _one_each(post, "commando", "tanya"), _elite, ("tanya",), 35))
register(
    Mission(
        "demolition",
        demolition_tree,
        lambda post: _one_each(post, "demolition", "demo_truck"),
        _demolishes,
        ("demo_truck",),
        36,
    )
)
register(
    Mission(
        "mines",
        mines_tree,
        recruit_minelayer,
        lambda brief: brief.opens("ground_defense_priority", "mines"),
        ("minelayer",),
        37,
    )
)
