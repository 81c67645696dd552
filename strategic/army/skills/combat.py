"""Squad combat: passes the squad's intent to the tactical layer, and sends the commands that it decides."""

import time
from collections import defaultdict
from dataclasses import dataclass, replace

import numpy as np

from battlefield.actors import ACTIVITY, HURT, IDLE, TARGET, Actors
from battlefield.arrays import middle, nearest
from bridge.commands import Attack, AttackMove, CellOrder, Demolish, ForceFire, Move, Stop
from strategic.army.command_buffer import COMBAT, ESCAPE, ROUTINE
from strategic.army.gauges import SMARTING_TICKS
from strategic.army.skills.breach import wall_to_breach
from strategic.army.skills.march import gather
from strategic.army.squad import Route, Squad, Stint
from strategic.trees.nodes import FAILURE, RUNNING, Progress
from tactical.decide import Decisions, MoveInProgress
from tactical.fight import Fight, Intent, most_pressing
from tactical.registry import Act

_PATIENCE_RECOVERY_DIVISOR = 3  # The time that the front may wait is regained this many times more slowly.
_SUSPECT_CELLS = 14  # The longest reach of a gun that could have caused a wound.
_BLIND_STEP_CELLS = 7  # With no suspect, the squad goes this far toward the enemy: about a tower's reach.
_TO_A_CELL: dict[int, tuple[type[CellOrder], int]] = {
    Act.MOVE: (Move, ESCAPE),
    Act.FOLLOW: (AttackMove, ROUTINE),
    Act.SHELL: (ForceFire, COMBAT),
}


@dataclass
class _Engagement:
    waited: int = 0
    """Ticks for which the front has held back."""
    front: complex | None = None
    aim: complex | None = None
    """Where the squad was last told to attack-move as one group."""


def fight(squad: Squad, foes: Actors, intent: Intent, units: Actors | None = None) -> Decisions | None:
    """Score the fight for `units`, by default every member, and send the commands. None if nobody has a target."""
    foes = foes[squad.army.assessment.hazards.open_to_us(foes.pos)]
    if not len(foes):
        return None
    started, orders, state = time.perf_counter(), squad.orders, squad.notes(_Engagement)
    units = squad.units if units is None else units
    if orders.scarce:
        intent = replace(intent, together=True, aim=state.aim)
    foes = most_pressing(squad.field, units, foes, intent, squad.army.tactics)
    moving = np.flatnonzero(units.column(ACTIVITY) != IDLE).tolist()
    ids = units.ids
    moves = {row: MoveInProgress(*orders.bound_for(ids[row])) for row in moving if orders.told(ids[row]) is Move}
    decisions = Decisions(Fight(squad.field, units, foes, intent, squad.army.tactics), moves)
    squad.trace.tactical_seconds += time.perf_counter() - started
    for fault in decisions.faults:
        squad.trace.faults.note("A score", fault)
    if (decisions.foe < 0).all():
        return None
    squad.fight, squad.route = decisions, Route(via=squad.route.via, scouted=squad.route.scouted)
    if decisions.taken("together"):
        state.aim = decisions.fight.aim
    _send_commands(squad, decisions)
    return decisions


def _send_commands(squad: Squad, decisions: Decisions) -> None:
    """Send exactly what was decided, except to units that are already doing it."""
    orders, units, cause = squad.orders, decisions.fight.ours, squad.trace.cause(decisions)
    act, targets = decisions.act, decisions.fight.foes.id[decisions.foe]
    needless = (act == Act.STAY) | ((act == Act.HOLD) & (units.column(ACTIVITY) == IDLE))
    on_target = np.flatnonzero((act == Act.ATTACK) & (units.column(TARGET) == targets))
    needless[on_target] = [orders.told(unit) is not Move for unit in units.id[on_target].tolist()]
    cells = decisions.place.real.astype(int) + 1j * decisions.place.imag.astype(int)
    aims = np.where((act == Act.ATTACK) | (act == Act.DEMOLISH), targets, cells * (act != Act.HOLD))
    groups: dict[tuple[int, complex], list[int]] = defaultdict(list)
    for unit, action, aim in zip(*(column[~needless].tolist() for column in (units.id, act, aims)), strict=True):
        groups[action, aim].append(unit)
    for (action, aim), ids in groups.items():
        if action in _TO_A_CELL:
            order, urgency = _TO_A_CELL[action]
            orders.go(ids, order, aim, max(urgency, COMBAT) if orders.scarce else urgency, cause)
        elif action == Act.HOLD:
            orders.tell(ids, Stop, COMBAT, cause)
        else:
            orders.tell(ids, Attack if action == Act.ATTACK else Demolish, COMBAT, cause, target_id=int(aim.real))


def _worth_stopping_for(squad: Squad, first: tuple[str, ...]) -> Actors:
    """The foes to fight. While a target that an order puts first is known, unarmed others are ignored."""
    catalogue, enemies = squad.field.catalogue, squad.field.enemies
    if not first or not len(known := enemies.having(catalogue.of(*first) & ~catalogue.of("air"))):
        return squad.foes
    reachable = squad.army.objectives.within_reach(squad, known) & squad.army.assessment.hazards.open_to_us(known.pos)
    return squad.foes.having(catalogue.of(*first) | catalogue.armed) if reachable.any() else squad.foes


def engage(squad: Squad, first: tuple[str, ...] = ()) -> Progress:
    """Fight whoever is near. It fails if there is nothing to shoot."""
    state, config = squad.notes(_Engagement), squad.config
    patient = state.waited < config.assault.form_up_ticks
    objective = squad.centre if squad.objective is None else squad.objective
    first, wall = first or squad.army.policy.first, wall_to_breach(squad)
    intent = Intent(objective, patient, state.front, first=first, wall=wall)
    if not (decisions := fight(squad, _worth_stopping_for(squad, intent.first), intent)):
        return FAILURE
    state.front, elapsed = decisions.fight.front, min(squad.field.tick - squad.ticked, config.attention.quiet_ticks)
    if decisions.taken("wait") or decisions.taken("keep_step"):
        state.waited += elapsed * (not decisions.fight.towers_besieged)
    elif patient or decisions.fight.margin.min() > 0:
        state.waited = max(0, state.waited - elapsed // _PATIENCE_RECOVERY_DIVISOR)
    return RUNNING


def attack(squad: Squad, first: tuple[str, ...] = ()) -> Progress:
    """Engage, call for support at poor odds, and record the first attack."""
    if not engage(squad, first):
        return FAILURE
    if squad.odds < squad.config.offensive.call_odds:
        squad.army.reports.call_for_support(middle(squad.foes.pos))
    note_the_attack(squad, squad.foes)
    return RUNNING


def note_the_attack(squad: Squad, on: Actors) -> None:
    reports, catalogue = squad.army.reports, squad.field.catalogue
    if not reports.first_attack_tick and len(on.having(catalogue.of("building", "defence", "harvester"))):
        reports.note_attack()


@dataclass
class _Flush(Stint):
    place: complex


def flush_out(squad: Squad) -> Progress:
    """Close on where the shooter was last seen, or else on the enemy's side of the wounded."""
    field, units, surface = squad.field, squad.units, squad.surface
    if not (flush := squad.amid(_Flush, SMARTING_TICKS)):
        wounded = complex(units.pos[units.column(HURT).argmax()])
        suspects = field.enemies.having(field.catalogue.armed & ~field.catalogue.of("air", "naval"))
        places = suspects.within(_SUSPECT_CELLS, wounded).pos
        enemy = squad.army.assessment.enemy
        guess = (
            complex(places[nearest(places, wounded)])
            if len(places)
            else surface.ahead(wounded, enemy, _BLIND_STEP_CELLS)
        )
        flush = _Flush(field.tick, surface.snap(guess, surface.zone_at(squad.centre)))
    return gather(squad, squad.carry_on(flush).place)
