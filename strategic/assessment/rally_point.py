"""Chooses the rally point, where new units gather and the reserve waits."""

import numpy as np

from battlefield.arrays import clearance, middle, nearest, square
from battlefield.field import Battlefield
from strategic.assessment.geography import Geography
from strategic.assessment.hazards import Hazards
from strategic.policy import Policy

_MOST_SHARE_OF_WAY = 0.4  # The rally point is never further along the way to the enemy than this.
_RECALLED_CELLS = 2  # An army that was called home waits about this far before its yard.
_BEHIND_QUAY_CELLS = 5
_TO_TOWERS_CELLS = 15  # The rally point moves up to this far to be under our towers.
_TOWER_GROUP_CELLS = 8  # Towers this near to one another cover the same ground.
_BUILDING_ROOM_CELLS, _CLIFF_ROOM_CELLS = 6, 3  # More room than this from buildings, and from cliffs, is no better.
_ORE_PENALTY_CELLS, _DANGER_PENALTY_CELLS, _PENALTY_PER_CELL = 2, 8, 0.4  # What a spot loses, in cells of room.
_SLACK_CELLS = 3  # It moves only for a spot further off than this, since the whole reserve follows.


def choose_rally_point(
    field: Battlefield, geography: Geography, hazards: Hazards, policy: Policy, current: complex
) -> complex:
    """The roomiest cell near the ideal spot, clear of our own doors, of the ore and of danger."""
    land = field.land
    spot, penalty_per_cell = _ideal_spot(field, geography, policy)
    cells = land.indices(square(spot, _BUILDING_ROOM_CELLS))
    cells = cells[land.zone[cells] == land.zone_at(geography.home)]
    places = land.places(cells)
    buildings = field.friends.having(field.catalogue.of("building"))
    room = clearance(places, buildings.pos).clip(max=_BUILDING_ROOM_CELLS)
    room = room + land.clearance[cells].clip(max=_CLIFF_ROOM_CELLS)
    dangerous = field.under_towers(places) | ~hazards.open_to_us(places) | hazards.near_mines(places)
    room -= _ORE_PENALTY_CELLS * (field.ore.flat[cells] > 0) + _DANGER_PENALTY_CELLS * dangerous
    best = complex(places[(room - penalty_per_cell * np.abs(places - spot)).argmax()])
    return best if abs(best - current) > _SLACK_CELLS else current


def _ideal_spot(field: Battlefield, geography: Geography, policy: Policy) -> tuple[complex, float]:
    """By the quay, behind our towers or on the way to the enemy; and the penalty for each cell away from there."""
    land, config, home = field.land, policy.config, geography.home
    way = land.follow(land.field(geography.enemy, land.zone_at(home))[1], home)
    recalled = policy.restraint is not None and policy.restraint[0] == "come_home"
    out = _RECALLED_CELLS if recalled else config.assault.rally_cells
    spot, penalty_per_cell = land.place(way[min(out, int(len(way) * _MOST_SHARE_OF_WAY))]), _PENALTY_PER_CELL
    towers = field.buildings.having(field.catalogue.of("tower")).within(_TO_TOWERS_CELLS, spot)
    if len(towers) and not recalled:
        together = towers.within(_TOWER_GROUP_CELLS, complex(towers.pos[nearest(towers.pos, spot)]))
        spot = land.ahead(middle(together.pos), home, config.defence.behind_towers)
        penalty_per_cell = config.defence.tower_pull
    if geography.quay is not None:
        spot = land.ahead(geography.quay, home, _BEHIND_QUAY_CELLS)
    return spot, penalty_per_cell
