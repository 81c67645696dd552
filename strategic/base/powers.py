"""Support powers, aimed at the most value and never at our own forces."""

from collections.abc import Callable
from dataclasses import dataclass
from dataclasses import field as default
from functools import partial

import numpy as np
from py_trees.behaviour import Behaviour

from battlefield.actors import CARGO, NOBODY, Actors
from battlefield.arrays import Mask, Places, cell_of, clearance, gaps, toward
from battlefield.field import Battlefield
from battlefield.footprints import cells_of
from bridge.commands import SupportPower
from bridge.rules import PowerType
from operational.doctrine.orders import PostureOrder, StandingOrder, TaskOrder, rank
from strategic.army.command_buffer import CommandBuffer
from strategic.army.squad import Army
from strategic.base.context import Base
from strategic.base.power_log import Teleported
from strategic.config import StrategicConfig
from strategic.policy import Policy
from strategic.trees.cause import NEVER
from strategic.trees.nodes import Gauge, Progress, do, done_if, every, holds, side_by_side, when

Aim = tuple[complex, complex | None]
"""The target and, for the Chronosphere, the place from which units are taken."""

_AIM_TICKS = 48  # Long enough for a power that was used to show as spent.
_NUKE_SIGHTING_TICKS, _STRIKE_SIGHTING_TICKS = 100, 50  # Ticks for which a unit is taken to be where it was seen.
_BLAST_CELLS, _BLAST_CLEARANCE_CELLS = 2.5, 7.5  # Cells that parabombs cover, and that ours must be from them.
_CALL_CELLS = 12  # A strike answers a call for support within this many cells.
_BESIDE = np.array([0, 1, -1, 1j, -1j])  # From a tank, the cells at which to try a power's footprint.
_FIGHTING_CELLS, _REAR_CELLS = 7.0, 20.0
"""Cells from the enemy within which a tank is in the fight, and beyond which it is not."""
_DROP_BEHIND_CELLS = 4  # Cells behind the line at which troops are set down.


@dataclass
class _Charging:
    until: dict[str, int] = default(default_factory=dict)
    """By kind of power, the last tick at which it was seen unready."""

    def held(self, base: Base, kind: str) -> bool:
        """Whether the power has been ready for so long that a lesser target will do."""
        return base.field.tick - self.until.get(kind, NEVER) > base.config.powers.held_ticks


def _richest(base: Base, targets: Actors, radius: float, clear_of: Actors, berth: float) -> tuple[complex, float]:
    """The aim that hits the most credits of targets with none of `clear_of` near, and those credits."""
    if not len(targets):
        return 0j, 0.0
    caught = (gaps(targets.pos, targets.pos) <= radius) @ base.field.catalogue.cost[targets.kind]
    caught *= clearance(targets.pos, clear_of.pos) > berth
    return complex(targets.pos[caught.argmax()]), float(caught.max())


def danger_cells(power: PowerType, config: StrategicConfig) -> float:
    """How far from a power's aim our units must be. 0 if it does no harm."""
    if power.kind == "airstrike":
        return _BLAST_CLEARANCE_CELLS
    return sum(damage >= config.powers.nuke_harm for damage in power.blast)


def _nuke(base: Base, power: PowerType) -> Aim | None:
    """Aim at a valuable target. After a long wait for one, aim at the enemy's spawn point or the best known."""
    field, radius, spawns = base.field, base.config.powers.nuke_radius, base.assessment.geography.enemy_spawns
    berth = danger_cells(power, base.config)
    place, caught = _richest(base, field.recent(_NUKE_SIGHTING_TICKS), radius, field.friends, berth)
    if caught >= base.policy.scaled_by("superweapon_priority", "powers.nuke").value:
        return place, None
    if not base.notes(_Charging).held(base, "nuke"):
        return None
    clear = clearance(spawns, field.friends.pos) > berth
    if len(spawns) == field.opponents and len(unseen := spawns[clear & ~field.explored(spawns)]):
        return complex(unseen[0]), None
    return (place, None) if caught and len(field.enemy_bases.within(radius, place)) else None


def _airstrike(base: Base, power: PowerType) -> Aim | None:
    field, call = base.field, base.reports.support_call
    targets = field.recent(_STRIKE_SIGHTING_TICKS).having(~field.catalogue.of("air"))
    if call is not None:
        targets = targets.within(_CALL_CELLS, call)
    elif not base.notes(_Charging).held(base, "airstrike"):
        return None
    place, caught = _richest(base, targets, _BLAST_CELLS, field.friends, _BLAST_CLEARANCE_CELLS)
    return (place, None) if caught >= base.config.powers.strike else None


def _recon(base: Base, power: PowerType) -> Aim | None:
    """Aim at the offensive's region, or else at the enemy base that has been unseen longest."""
    field, assessment = base.field, base.assessment
    places = np.append(assessment.geography.enemy_spawns, assessment.enemy)
    return assessment.deployment.focus or complex(
        places[field.memory.last_seen[field.land.indices(places)].argmin()]
    ), None


def _paratroopers(base: Base, power: PowerType) -> Aim | None:
    """Aim behind the leading assault, or else beside the least guarded enemy building."""
    field, land, assessment, bases = base.field, base.field.land, base.assessment, base.field.enemy_bases
    if fronts := assessment.deployment.fronts:
        return land.snap(toward(fronts[0][0], assessment.home, _DROP_BEHIND_CELLS)), None
    if not len(bases):
        return None
    danger = field.danger.sum(axis=2).ravel()[land.indices(bases.pos)]
    return land.snap(toward(complex(bases.pos[danger.argmin()]), assessment.enemy, -_DROP_BEHIND_CELLS)), None


def _tanks(base: Base) -> Actors:
    catalogue = base.field.catalogue
    return base.field.units.having(catalogue.of("vehicle") & catalogue.armed & ~catalogue.indirect)


def footprint(power: PowerType) -> Places:
    """The cells on which a power on units works, from its aim."""
    middle = complex(len(power.footprint[0]) // 2, len(power.footprint) // 2) if power.footprint else 0
    return cells_of(power.footprint, "x") - middle


def covered(field: Battlefield, power: PowerType, aims: Places, actors: Actors) -> Mask:
    """By [aim, actor], whether it stands on the power's footprint."""
    cells = field.land.indices(aims[:, None] + footprint(power))
    return (cells[:, :, None] == field.land.indices(actors.pos)).any(axis=1)


def spared(field: Battlefield, power: PowerType) -> Actors:
    """What a power on units must not cover.

    An enemy would gain by it too, and a demolition truck would go off. A chronoshift kills a transport's passengers.
    """
    laden = (field.units.column(CARGO) > 0) & (power.kind == "chronoshift")
    return field.in_sight + field.units[field.catalogue.of("demo_truck")[field.units.kind] | laden]


def thickest(field: Battlefield, power: PowerType, tanks: Actors, others: Actors = NOBODY) -> tuple[complex, float]:
    """The aim that covers most of the tanks and none of the others, and the credits that it covers."""
    aims = (tanks.pos[:, None] + _BESIDE).ravel()
    caught = covered(field, power, aims, tanks) @ field.catalogue.cost[tanks.kind]
    caught *= ~covered(field, power, aims, spared(field, power) + others).any(axis=1)
    return (complex(aims[caught.argmax()]), float(caught.max())) if len(tanks) else (0j, 0.0)


def _shield(base: Base, power: PowerType) -> Aim | None:
    tanks, armed = _tanks(base), base.field.in_sight.having(base.field.catalogue.armed)
    place, caught = thickest(base.field, power, tanks[clearance(tanks.pos, armed.pos) < _FIGHTING_CELLS])
    return (place, None) if caught >= base.config.powers.strike else None


def _chronoshift(base: Base, power: PowerType) -> Aim | None:
    """Move tanks from the rear to a squad that calls for support or is fighting."""
    front = base.reports.support_call or next(
        (place for place, fighting in base.assessment.deployment.fronts if fighting), None
    )
    if front is None:
        return None
    tanks = _tanks(base)
    source, caught = thickest(base.field, power, tanks[np.abs(tanks.pos - front) > _REAR_CELLS])
    if caught < base.config.powers.strike:
        return None
    return base.field.land.snap(toward(front, source, _DROP_BEHIND_CELLS)), source


_OF_THE_AIRFIELD = {"recon": _recon, "paratroopers": _paratroopers, "airstrike": _airstrike}
_SUPERWEAPONS = {"nuke": _nuke, "shield": _shield, "chronoshift": _chronoshift}


def held_back_by(policy: Policy, kind: str, task: TaskOrder | None = None) -> PostureOrder | None:
    """The order that holds a power back. Against a task, only one that is later or of higher rank does."""
    position = {order.id: index for index, order in enumerate(policy.doctrine.orders)}

    def precedence(order: StandingOrder) -> tuple[int, int]:
        return rank(order), position[order.id]

    holding = (order for order in policy.postures if kind in order.hold_powers)
    return next((order for order in holding if task is None or precedence(order) > precedence(task)), None)


def fire(
    at: Base | Army, orders: CommandBuffer, power: PowerType, aim: Aim, task: TaskOrder | None = None
) -> SupportPower | None:
    """Use a power. Every use goes through here. Returns the command, or None if an order holds the power back."""
    field, log = at.field, at.powers
    if held_back_by(at.policy, power.kind, task):
        return None
    (x, y), (from_x, from_y) = cell_of(aim[0]), cell_of(aim[1]) if aim[1] else (None, None)
    log.used[power.kind] += 1
    if (cells := danger_cells(power, at.config)) and (power.blast or task):
        log.announce_blast(aim[0], cells, power.delay_ticks or at.config.powers.airstrike_ticks)
    if aim[1]:
        sent = field.units[covered(field, power, np.array([aim[1]]), field.units)[0]]
        log.teleported = Teleported(tuple(sent.having(field.catalogue.armed).ids), field.tick + power.duration_ticks)
    orders.send(command := SupportPower(power_key=power.key, x=x, y=y, from_x=from_x, from_y=from_y))
    return command


def _use(kind: str, aim_of: Callable[[Base, PowerType], Aim | None], base: Base) -> Progress:
    field, used = base.field, False
    for power in field.state.support_powers:
        if field.catalogue.power_kinds.get(power.key) != kind:
            continue
        if not power.ready:
            base.notes(_Charging).until[kind] = field.tick
        elif aim := aim_of(base, rules := field.catalogue.powers[power.key]):
            used |= fire(base, base.orders, rules, aim) is not None
    return done_if(used)


def powers(policy: Policy) -> Behaviour:
    """The branch that uses each ready power on a worthwhile target, unless an order is keeping it."""
    aims = (_OF_THE_AIRFIELD if policy.opens("air_weight", "arm") else {}) | _SUPERWEAPONS
    ordered = [one for one in (*policy.active, *policy.waiting) if isinstance(one, TaskOrder) and one.do == "power"]
    kept = {kind for order in ordered for kind in order.target or ("nuke",)}
    kept |= {"paratroopers"} if policy.forbids("infantry") or policy.restraint else set()
    aims = {kind: aim for kind, aim in aims.items() if kind not in kept}
    any_power = Gauge[Base]("a power exists", lambda base: len(base.field.state.support_powers))
    uses = (do(partial(_use, kind, aim), f"use {kind}") for kind, aim in aims.items())
    return every(_AIM_TICKS, "powers", when(holds(any_power), side_by_side("use powers", *uses)))
