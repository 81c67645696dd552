"""Minelayers lay rows of mines on our half of the map, and reload at the depot."""

from dataclasses import dataclass

import numpy as np
from py_trees.behaviour import Behaviour

from battlefield.actors import ACTIVITY, AMMO, IDLE
from battlefield.arrays import cell_of, clearance, nearest, toward
from battlefield.avenues import Avenue
from bridge.commands import Move, PlaceMinefield, RepairUnit
from strategic.army.gauges import recruit_one_each
from strategic.army.missions.demolition import park_away_from_everyone
from strategic.army.missions.registry import Mission, opened_by, register
from strategic.army.squad import Army, Squad
from strategic.policy import Policy
from strategic.trees.nodes import FAILURE, RUNNING, Gauge, Progress, do, first_of, when

_HALF_ROW_CELLS = 2.0  # Half the length of a row of mines.
_NEAR_PASS_CELLS = 12.0  # A row is moved to a chokepoint if there is one this near.
_FIRST_ROW_SHARE, _ROW_STEP_SHARE, _LAST_ROW_SHARE = 0.25, 0.04, 0.45
"""Where the rows go, as shares of the way to the enemy. All are on our half of the map."""
_OFF_ROAD_HALF_ROWS = 3  # With only one route, mines are laid this many half rows to its side.
_LAYING_TICKS, _LAYING_CELLS = 60, 3  # The least time between two orders to a minelayer, and how near it starts.
_MINELAYER_URGENCY = 0.4


_mines = opened_by("ground_defense_priority", "mines")


def find_a_minelayer(army: Army) -> Progress:
    if _mines(army.policy) and army.field.count("depot") and not army.assessment.geography.cut_off:
        army.request("minelayer", 1, _MINELAYER_URGENCY, "mines", "defence")
    return recruit_one_each("mines", "minelayer", army)


@dataclass
class _Minefields:
    laid: int = 0
    ordered: int = 0
    """The tick of the last order."""


def _minefield(squad: Squad, avenues: list[Avenue], number: int) -> tuple[complex, complex]:
    """The middle of a row of mines, and the vector from there to one end."""
    avenue = avenues[-1 - number % max(1, len(avenues) - 1)]
    spot = avenue.at(min(_LAST_ROW_SHARE, _FIRST_ROW_SHARE + _ROW_STEP_SHARE * number))
    across = 1j * (toward(spot, avenue.goal, _HALF_ROW_CELLS) - spot)
    if len(avenues) == 1:
        return spot + _OFF_ROAD_HALF_ROWS * across * (-1) ** number, across
    passes = np.array([choke.place for choke in squad.field.regions.chokepoints], complex)
    passes = passes[(clearance(passes, avenue.path) < _HALF_ROW_CELLS) & (np.abs(passes - spot) < _NEAR_PASS_CELLS)]
    passes = passes[clearance(passes, avenues[0].path) > _NEAR_PASS_CELLS / 2]
    return (complex(passes[nearest(passes, spot)]) if len(passes) and number < len(avenues) - 1 else spot), across


def lay_mines(squad: Squad) -> Progress:
    """Lay a row across a side route, or beside the main one, because mines also destroy our own vehicles."""
    field, orders, fields = squad.field, squad.orders, squad.notes(_Minefields)
    avenues = field.avenues(squad.army.assessment.enemy)
    if not avenues or fields.laid >= squad.config.defence.minefields:
        return FAILURE
    if squad.units.column(ACTIVITY)[0] == IDLE and field.tick - fields.ordered > _LAYING_TICKS:
        spot, across = _minefield(squad, avenues, fields.laid)
        squad.objective, fields.ordered = field.land.snap(spot, field.land.zone_at(squad.centre)), field.tick
        if abs(squad.objective - squad.centre) > _LAYING_CELLS and orders.failures(squad.units.ids[0]) < 2:
            orders.go(squad.units.ids, Move, squad.objective)
        else:
            (x0, y0), (x1, y1) = cell_of(field.land.snap(spot - across)), cell_of(field.land.snap(spot + across))
            orders.tell(squad.units.ids, PlaceMinefield, start_x=x0, start_y=y0, end_x=x1, end_y=y1)
            fields.laid += 1
    return RUNNING


def reload(squad: Squad) -> Progress:
    depots = squad.field.buildings.having(squad.field.catalogue.of("depot"))
    if len(depots) and squad.units.column(ACTIVITY)[0] == IDLE:
        squad.orders.tell(squad.units.ids, RepairUnit, repair_building_id=int(depots.id[0]))
    return RUNNING


def mines_tree(policy: Policy) -> Behaviour:
    mines = Gauge[Squad]("mines aboard", lambda squad: abs(squad.units.column(AMMO)[0]))
    return first_of("mines", when(mines < 1, do(reload)), do(lay_mines), do(park_away_from_everyone))


register(Mission("mines", mines_tree, find_a_minelayer, _mines, ("minelayer",), rank=37, reach="home"))
