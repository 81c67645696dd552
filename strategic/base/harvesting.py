"""Redirects harvesters that are under attack, idle or out of ore."""

from dataclasses import dataclass
from dataclasses import field as default

import numpy as np

from battlefield.actors import ACTIVITY, IDLE, Actors
from battlefield.arrays import clearance, nearest
from battlefield.regions import OreField
from bridge.commands import Harvest, Move
from strategic.army.command_buffer import ESCAPE
from strategic.base.context import Base
from strategic.base.mining import LOAD_CREDITS
from strategic.base.ore_sites import safe_fields
from strategic.trees.nodes import FAILURE, SUCCESS, Progress, done_if

_MOVING_TICKS = 1500  # A harvester that was sent to another field counts as working there for this long.
_IDLE_TICKS = 36  # A harvester pauses for less than this between two jobs.
_RAIDER_CELLS, _HELP_CELLS = 6, 10  # Enemies this near can shoot it, and friends this near can stop them.
_HOME_CELLS = 8  # A harvester this near to home has nowhere to flee to.
_SHELTER_OFFSET = 3j  # The others flee to just in front of the yard.
_TOWER_REACH_CELLS = 12  # Further than any tower can shoot.
_WANDER_CELLS = 12  # With no ore known, a harvester searches this far away.
_PLENTY_CREDITS, _DOCKING_CELLS = 8000, 8
"""More ore than this makes a field no better; and unloading takes as long as driving this far."""
_NO_REFINERY_CELLS = 50  # Without a refinery, a field counts as this much further off than the harvester.


@dataclass
class Harvesters:
    stood: dict[int, tuple[complex, int]] = default(default_factory=dict)
    """By harvester, where it stands and the tick since which it has stood there."""
    fled: dict[int, int] = default(default_factory=dict)
    sent: dict[int, tuple[complex, int]] = default(default_factory=dict)


def _of(base: Base, role: str) -> Actors:
    return base.field.everyone.having(base.field.catalogue.of(role))


def flee(base: Base) -> Progress:
    """Send harvesters that are hurt, under fire and without help back to the base, and later to other ore."""
    field, assessment, economy, acted = base.field, base.assessment, base.config.economy, False
    if not len(assessment.intruders):
        return FAILURE
    harvesters = _of(base, "harvester")
    hurt = harvesters[harvesters.hp < economy.flee_health * field.catalogue.hp[harvesters.kind]]
    for unit, place in zip(hurt.ids, hurt.pos.tolist(), strict=True):
        raiders = assessment.intruders.within(_RAIDER_CELLS, place)
        exposed = len(raiders) and abs(place - assessment.home) > _HOME_CELLS
        if exposed and field.odds(field.friends.within(_HELP_CELLS, place), raiders) < economy.flee_odds:
            base.orders.go([unit], Move, field.land.snap(assessment.home + _SHELTER_OFFSET), ESCAPE)
            base.notes(Harvesters).fled[unit], acted = field.tick, True
    return done_if(acted)


def keep_off(base: Base) -> Progress:
    """Move harvesters away from enemy towers, and off an ally's ore while we have our own.

    The game's own search for ore considers neither.
    """
    field, assessment, harvesters = base.field, base.assessment, _of(base, "harvester")
    if not len(assessment.threats.towers) and not len(field.allies):
        return FAILURE
    shelled = field.under_towers(harvesters.pos) & (
        clearance(harvesters.pos, assessment.threats.towers.pos) < _TOWER_REACH_CELLS
    )
    poaching = assessment.allies.own(harvesters.pos) & (field.ore.flat[field.land.indices(harvesters.pos)] > 0)
    fields, kept = _fields_with_ore(base) if (shelled | poaching).any() else [], base.notes(Harvesters)
    for unit, place in zip(harvesters.id[shelled].tolist(), harvesters.pos[shelled].tolist(), strict=True):
        tower = complex(assessment.threats.towers.pos[nearest(assessment.threats.towers.pos, place)])
        base.orders.go(
            [unit], Move, field.land.snap(tower + _TOWER_REACH_CELLS * np.sign(assessment.home - tower)), ESCAPE
        )
        kept.fled[unit] = field.tick
    for unit, place in zip(harvesters.id[poaching].tolist(), harvesters.pos[poaching].tolist(), strict=True):
        if fields and unit not in kept.fled:
            base.orders.forget(unit)
            base.orders.go([unit], Harvest, _best_ore(base, place, fields))
    return done_if(shelled.any() or fields)


def resume(base: Base) -> Progress:
    """Send idle and stalled harvesters to the nearest safe field that has ore."""
    tick, economy, kept, acted = base.field.tick, base.config.economy, base.notes(Harvesters), False
    harvesters = _of(base, "harvester")
    kept.fled = {unit: since for unit, since in kept.fled.items() if tick - since < economy.flee_ticks}
    stood, kept.stood = kept.stood, {}
    rows = zip(harvesters.ids, harvesters.pos.tolist(), harvesters.column(ACTIVITY).tolist(), strict=True)
    for unit, place, activity in rows:
        was, since = stood.get(unit, (place, tick))
        since = since if was == place else tick
        if tick - since > (_IDLE_TICKS if activity == IDLE else economy.stalled_ticks) and unit not in kept.fled:
            since, acted = tick, True
            base.orders.forget(unit)
            base.orders.go([unit], Harvest, _fresh_ore(base, place))
        kept.stood[unit] = (place, since)
    return done_if(acted)


def move_on(base: Base) -> Progress:
    """Move one harvester from a bare field to one with ore to spare. Left alone, it would wait for ore to grow."""
    field, economy, kept = base.field, base.config.economy, base.notes(Harvesters)
    harvesters, fields = _of(base, "harvester"), safe_fields(base)
    if not len(harvesters) or not fields:
        return FAILURE
    kept.sent = {unit: sent for unit, sent in kept.sent.items() if field.tick - sent[1] < _MOVING_TICKS}
    bound = [kept.sent.get(unit, (at,))[0] for unit, at in zip(harvesters.ids, harvesters.pos, strict=True)]
    cells = field.land.nearest_cells()[field.land.indices(np.array(bound))]
    worked = np.argmin([ore.distance[cells] for ore in fields], axis=0)
    crowd, left = np.bincount(worked, minlength=len(fields)), np.array([field.ore_left(ore) for ore in fields])
    spare = left / (crowd + 1) > economy.loads_to_move * LOAD_CREDITS
    starved = ((crowd > 1) & (left < crowd * LOAD_CREDITS))[worked] & ~np.isin(harvesters.id, [*kept.sent, *kept.fled])
    if not spare.any() or not starved.any():
        return FAILURE
    row = int(starved.argmax())
    place = _best_ore(base, complex(harvesters.pos[row]), [fields[index] for index in np.flatnonzero(spare)])
    if not len(_of(base, "refinery").within(2 * economy.worked_cells, place)):
        return FAILURE
    kept.sent[harvesters.ids[row]] = (place, field.tick)
    base.orders.go([harvesters.ids[row]], Harvest, place)
    return SUCCESS


def _fields_with_ore(base: Base) -> list[OreField]:
    return [ore for ore in safe_fields(base) if base.field.ore_left(ore) > LOAD_CREDITS]


def _fresh_ore(base: Base, place: complex) -> complex:
    if fields := _fields_with_ore(base):
        return _best_ore(base, place, fields)
    return base.field.land.snap(place + _WANDER_CELLS * complex(base.random.uniform(-1, 1), base.random.uniform(-1, 1)))


def _best_ore(base: Base, place: complex, fields: list[OreField]) -> complex:
    """The near edge of the field that has the most ore for the length of the trip."""
    field, land = base.field, base.field.land
    docks = land.nearest_cells()[land.indices(np.append(_of(base, "refinery").pos + 1j, place))]

    def worth(ore: OreField) -> float:
        trip = ore.distance[docks[:-1]].min(initial=ore.distance[docks[-1]] + _NO_REFINERY_CELLS)
        return min(field.ore_left(ore), _PLENTY_CREDITS) / (_DOCKING_CELLS + trip) ** 2

    best = max(fields, key=worth)
    cells = land.places(best.cells[field.ore.flat[best.cells] > 0])
    return complex(cells[clearance(cells, land.places(docks)).argmin()])
