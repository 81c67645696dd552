"""Construction vehicles, and where they deploy."""

from dataclasses import dataclass

import numpy as np

from battlefield.actors import ACTIVITY, IDLE
from battlefield.arrays import cell_of, nearest, square, toward
from battlefield.footprints import cells_of
from bridge.commands import Deploy, Move
from strategic.base.context import Base
from strategic.base.economy import landlocked
from strategic.base.ore_sites import expansion_site
from strategic.trees.cause import NEVER
from strategic.trees.nodes import RUNNING, Progress, gauge

_NAVY_SHARE = 0.25  # From this share of the army's budget, the first yard moves to the water.
_OFFSHORE_CELLS = 2  # Cells from the shore at which water has room for a shipyard.
_BERTH_CELLS = 12.0  # A yard this near to that water can build there.
_LEAST_MOVE_CELLS = 2  # A shorter drive is not worth the late start.
_BEHIND_QUAY_CELLS = 5
_NEXT_CELL_CELLS, _SAME_CELL_CELLS = 1.5, 0.7  # Cells: within a neighbouring cell, and within the same one.
_SEARCH_CELLS = 8  # How far from its site a vehicle looks for room.


@dataclass
class _Expansion:
    tick: int = NEVER
    """When we last had a construction vehicle."""


@gauge
def room_to_expand(base: Base) -> float:
    """Whether there is a field for another yard, and the last yard has had time to put up its refinery."""
    settled = base.field.tick - base.notes(_Expansion).tick > base.config.economy.settling_ticks
    return settled and expansion_site(base) is not None


def _harbour_site(base: Base) -> complex | None:
    """For a navy, the first yard moves to where it can build on the water, if the spawn point is too far from it."""
    assessment, sea, home = base.assessment, base.field.terrain.sea, base.field.home
    arms = base.force_plan.arms
    if arms.get("naval", 0) <= _NAVY_SHARE * sum(arms.values()) or base.field.count("refinery"):
        return None
    roads = sea.places(np.flatnonzero((sea.zone == assessment.geography.sea_zone) & (sea.clearance >= _OFFSHORE_CELLS)))
    berth = complex(roads[nearest(roads, home)]) if len(roads) else home
    drive = abs(berth - home) - _BERTH_CELLS
    return toward(home, berth, drive) if drive > _LEAST_MOVE_CELLS else None


def _new_yard_site(base: Base) -> complex | None:
    if (site := base.ordered_sites.next_yard) is not None:
        return base.field.land.ahead(site, base.assessment.home, _SEARCH_CELLS)
    if base.assessment.geography.quay is not None and landlocked.read(base):
        return base.field.land.ahead(base.assessment.geography.quay, base.assessment.home, _BEHIND_QUAY_CELLS)
    return expansion_site(base)


def deploy(base: Base) -> Progress:
    """The first yard goes up where its vehicle stands, or as near as there is room; later ones by fresh ore."""
    field, orders = base.field, base.orders
    base.notes(_Expansion).tick = field.tick
    vehicles = field.units.having(field.catalogue.of("mcv"))
    vehicles = vehicles[vehicles.column(ACTIVITY) == IDLE]
    for unit, kind, place in zip(vehicles.ids, vehicles.kind.tolist(), vehicles.pos.tolist(), strict=True):
        if orders.failures(unit):
            base.placer.shun(cell_of(place))
        site = (_new_yard_site(base) if field.count("yard") else _harbour_site(base)) or place
        spot = _room_to_deploy(
            base, unit, kind, place if abs(site - place) < _NEXT_CELL_CELLS or orders.told(unit) else site
        )
        if abs(spot - place) < _SAME_CELL_CELLS:
            orders.tell([unit], Deploy)
        else:
            orders.go([unit], Move, spot)
    return RUNNING


def _room_to_deploy(base: Base, unit: int, kind: int, near: complex) -> complex:
    field, land = base.field, base.field.land
    yard = field.catalogue.types[field.catalogue.kind[field.catalogue.types[kind].transforms_into]]
    built = field.footprints.of(field.buildings, field.enemies, field.allies).built
    free = (field.terrain.buildable & (field.ore == 0)).ravel() & ~built
    free[land.indices((field.units[field.units.id != unit] + field.in_sight).pos)] = False
    cells = land.indices(square(near, _SEARCH_CELLS))
    spots = land.places(cells)
    fits = free[land.indices(spots[:, None] + cells_of(yard.footprint, "xX=+") - (1 + 1j))].all(axis=1)
    fits = (fits | (not field.hello.protocol)) & ~base.placer.shunned(cells)
    return complex(spots[fits][nearest(spots[fits], near)]) if fits.any() else near
