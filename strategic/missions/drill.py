"""What every kind of squad does in contact with the enemy, and the gauges for it."""

import time

import numpy as np

from battlefield.actors import ACTIVITY, HURT, IDLE, SEEN, TARGET
from battlefield.arrays import Mask, gaps, nearest
from bridge.commands import Attack, AttackMove, ForceFire, Move, Stop
from strategic.missions.march import gather
from strategic.missions.probe import light_up
from strategic.orders import COMBAT, ESCAPE
from strategic.squad import Squad
from strategic.tree import gauge
from tactical.decide import Act, Decisions, decide
from tactical.fight import Fight, Intent

_SMARTING_TICKS = 100


@gauge
def in_contact(squad: Squad) -> float:
    return len(squad.foes)


@gauge
def armed_foes(squad: Squad) -> float:
    """Those near that can hurt any member."""
    foes = squad.foes
    return int(squad.field.catalogue.dps[foes.kind][:, squad.units.kind].any(axis=1).sum()) if len(foes) else 0


@gauge
def odds(squad: Squad) -> float:
    return squad.odds


@gauge
def size(squad: Squad) -> float:
    return len(squad.units)


@gauge
def health(squad: Squad) -> float:
    return float(squad.units.hp.sum() / squad.field.catalogue.hp[squad.units.kind].sum())


def engage(squad: Squad) -> bool:
    """Hand every member to the tactical layer. False if there is nothing to shoot and nothing to fear."""
    post, started = squad.post, time.perf_counter()
    patient = squad.waited < post.config.assault.form_up_ticks
    intent = Intent(squad.centre if squad.objective is None else squad.objective, patient)
    fight = Fight(squad.field, squad.units, squad.foes, intent, post.tactics)
    decisions = decide(fight)
    post.tactical_seconds += time.perf_counter() - started
    if (decisions.quarry < 0).all():
        return False
    squad.intent, squad.waypoint = intent, None
    elapsed = min(squad.field.tick - squad.ticked, 24)
    if not (decisions.reason == 1).any():
        squad.waited = max(0, squad.waited - elapsed // 3) if patient or fight.margin.min() > 0 else squad.waited
    elif not fight.towers_besieged:
        squad.waited += elapsed
    _carry_out(squad, fight, decisions)
    if squad.surface is squad.field.land:
        light_up(squad)
    return True


def _firing_blind(fight: Fight, decisions: Decisions, unseen: Mask) -> Mask:
    """Who shoots at the place of a building out of sight. Of those on foot or wheels, the nearest goes to look."""
    blind = unseen & (decisions.act == Act.ATTACK) & bool(fight.field.hello.protocol)
    close_range = blind & ~fight.catalogue.indirect[fight.ours.kind]
    if not fight.config.fire.blind:
        return blind & ~close_range
    for foe in np.unique(decisions.quarry[close_range]).tolist():
        rows = np.flatnonzero(close_range & (decisions.quarry == foe))
        blind[rows[fight.gap[rows, foe].argmin()]] = False
    return blind


def _carry_out(squad: Squad, fight: Fight, decisions: Decisions) -> None:
    orders, units = squad.post.orders, squad.units
    targets = fight.foes.id[decisions.quarry].tolist()
    unseen = fight.foes.column(SEEN)[decisions.quarry] < squad.field.tick
    hidden, blind_fire = unseen.tolist(), _firing_blind(fight, decisions, unseen).tolist()
    leaders = units.pos[decisions.quarry >= 0]
    front = complex(leaders[nearest(leaders, squad.centre)])
    if squad.heading_for is None or abs(front - squad.heading_for) > 3:
        squad.heading_for = front
    shooting, activity = units.column(TARGET).tolist(), units.column(ACTIVITY).tolist()
    for row, (unit, act) in enumerate(zip(units.ids, decisions.act.tolist(), strict=True)):
        if act == Act.ATTACK and hidden[row]:
            orders.go((unit,), ForceFire if blind_fire[row] else Move, fight.foes.pos[decisions.quarry[row]], COMBAT)
        elif act == Act.ATTACK:
            if shooting[row] != targets[row] or orders.told(unit) is Move:
                orders.tell((unit,), Attack, COMBAT, target_id=targets[row])
        elif act == Act.MOVE:
            if orders.told(unit) is not Move or activity[row] == IDLE or orders.age(unit) > 18:
                orders.go((unit,), Move, decisions.place[row], ESCAPE)
        elif act == Act.HOLD:
            if activity[row] != IDLE and orders.told(unit) is not Move:
                orders.tell((unit,), Stop, COMBAT)
        elif abs(units.pos[row] - squad.heading_for) > 3:
            orders.go((unit,), AttackMove, squad.heading_for)


@gauge
def shot_from_the_dark(squad: Squad) -> float:
    """Members lately hurt by something that nobody sees."""
    field = squad.field
    hurt = squad.units[field.tick - squad.units.column(HURT) < _SMARTING_TICKS]
    if not len(hurt) or field.tick < _SMARTING_TICKS:
        return 0
    shooters = field.in_sight.having(field.catalogue.armed)
    return int((gaps(hurt.pos, shooters.pos) > field.catalogue.range[shooters.kind] + 2).all(axis=1).sum())


def flush_out(squad: Squad) -> None:
    """Close on where the shooter was last seen, or else on the enemy's side of the wounded."""
    field, units = squad.field, squad.units
    if squad.phase != "flushing" or squad.phase_ticks > _SMARTING_TICKS:
        wounded = complex(units.pos[units.column(HURT).argmax()])
        suspects = field.enemies.having(field.catalogue.armed & ~field.catalogue.of("air", "naval")).within(14, wounded)
        guess = (
            suspects.pos[nearest(suspects.pos, wounded)]
            if len(suspects)
            else squad.surface.ahead(wounded, squad.post.situation.enemy, 7)
        )
        squad.waypoint = squad.surface.snap(complex(guess), squad.surface.zone_at(squad.centre))
        squad.phase, squad.phase_tick, squad.places = "flushing", field.tick, {}
    gather(squad, squad.waypoint or squad.centre)
