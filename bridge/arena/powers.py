"""Support powers: their charging and their effects."""

from collections.abc import Callable
from typing import Any

import numpy as np

from bridge.arena.kinds import AIR, CAMERA, DATA, LAND, Array
from bridge.arena.world import IDLE, STEP, Charging, Side, World

FIELD = 1.5
"""The radius, in cells, of the Iron Curtain and of the Chronosphere."""
Effect = dict[str, Any]
"""A kind of power's entry in `arena.toml`."""


def _blacked_out(side: Side, charge: Charging) -> bool:
    return charge.needs_power and side.drained > side.provided


def ready(side: Side, charge: Charging) -> bool:
    return not charge.remaining and not _blacked_out(side, charge)


def charge(world: World, at_once: bool) -> None:
    for side in world.players:
        for charge in side.powers.values():
            charge.remaining = 0 if at_once else max(charge.remaining - STEP * (not _blacked_out(side, charge)), 0)


def use(world: World, side: Side, charge: Charging, place: complex, source: complex) -> None:
    """Use a support power. `source` is where a chronoshift takes its units from."""
    charge.remaining, effect = charge.power.charge_ticks, DATA["powers"][charge.power.kind]
    act = _EFFECTS[charge.power.kind]
    world.after(effect.get("delay", 0), lambda: None if side.lost else act(world, side, effect, place, source))


def _bomb(world: World, side: Side, effect: Effect, place: complex, source: complex) -> None:
    """Drop bombs in a row, one cell apart."""
    for offset in np.arange(effect["bombs"]) - effect["bombs"] // 2:
        world.explode(world.kinds.index[effect["blast"]], side.index, place + offset)


def _reveal(world: World, side: Side, effect: Effect, place: complex, source: complex) -> None:
    row = world.create(side, CAMERA.name, place - 0.5 - 0.5j)
    camera = world.actors.id[[row]]
    world.after(effect["lasts"], lambda: world.remove(_living(world, camera)))


def _paradrop(world: World, side: Side, effect: Effect, place: complex, source: complex) -> None:
    for offset, name in enumerate(effect["drops"], -(len(effect["drops"]) // 2)):
        world.create(side, name, world.ground.nearest_open(place + offset, LAND) - 0.5 - 0.5j)


def _shield(world: World, side: Side, effect: Effect, place: complex, source: complex) -> None:
    kinds = world.kinds
    world.actors.shielded[_within(world, place, ~kinds.on_foot & (kinds.domain != AIR))] = world.tick + effect["lasts"]


def _chronoshift(world: World, side: Side, effect: Effect, place: complex, source: complex) -> None:
    """Teleport units, which return when the effect wears off."""
    actors = world.actors
    rows = _within(world, source, world.kinds.can["chronoshiftable"] & ~world.kinds.fixed)
    ids, origins = actors.id[rows], actors.place[rows]
    _teleport(world, ids, origins + place - source)
    world.after(effect["lasts"], lambda: _teleport(world, ids, origins))


def _teleport(world: World, ids: Array, places: Array) -> None:
    actors = world.actors
    for row, place in zip(world.row[ids].tolist(), places.tolist(), strict=True):
        if row >= 0:
            actors.place[row] = world.ground.nearest_open(place, world.kinds.domain[actors.kind[row]])
            world.send(row, IDLE, actors.place[row])


def _within(world: World, place: complex, kinds: Array) -> Array:
    return np.flatnonzero(kinds[world.actors.kind] & (abs(world.actors.place - place) <= FIELD))


def _living(world: World, ids: Array) -> Array:
    return np.asarray(world.row[ids][world.row[ids] >= 0])


_EFFECTS: dict[str, Callable[[World, Side, Effect, complex, complex], None]] = {
    "nuke": _bomb,
    "airstrike": _bomb,
    "recon": _reveal,
    "paratroopers": _paradrop,
    "shield": _shield,
    "chronoshift": _chronoshift,
}
