"""The tree of a squad that attacks."""

import numpy as np
from py_trees.behaviour import Behaviour

from battlefield.arrays import middle
from bridge.commands import Move
from strategic.brief import Brief
from strategic.missions.drill import engage, in_contact, odds
from strategic.missions.march import blockers, drop_the_stuck, find_detour, gather, march
from strategic.orders import ESCAPE
from strategic.squad import Squad
from strategic.tree import Limit, do, first_of, gauge, holds, when

_SEARCH_TICKS = 600


def nerve(brief: Brief) -> Limit:
    return brief.by("aggression", "assault.odds_to_stay")


@gauge
def withdrawing(squad: Squad) -> float:
    arrived = squad.refuge is not None and abs(squad.refuge - squad.centre) < 4
    return squad.phase == "withdrawing" and squad.phase_ticks < squad.config.assault.withdraw_ticks and not arrived


@gauge
def room_to_withdraw(squad: Squad) -> float:
    """Cells between it and home, or none if most of it is already under fire: then running costs more than staying."""
    field, units = squad.field, squad.units
    caught = field.threats.at(field.danger, units.pos, units.kind) > 0
    slow = field.catalogue.speed[units.kind] < 0.06
    if (caught & slow).mean() > 0.5 and (~field.catalogue.fixed[squad.foes.kind]).sum() > len(units) / 4:
        return 0
    return abs(squad.surface.snap(squad.rear, squad.surface.zone_at(squad.centre)) - squad.centre)


@gauge
def strength_left(squad: Squad) -> float:
    """Its share of the army that an attack needs, while it faces towers and a base that can still raise troops."""
    catalogue, foes = squad.field.catalogue, squad.foes
    mustering = len(squad.field.enemy_bases.having(catalogue.of("barracks", "factory")).within(20, squad.centre))
    if not mustering or not catalogue.of("tower")[foes.kind].any() or squad.surface is not squad.field.land:
        return np.inf
    return squad.value / max(squad.post.situation.army_needed, 1)


def withdraw(squad: Squad) -> None:
    """Fall back toward home, and stay there until strong enough for what was met."""
    post, config = squad.post, squad.config.assault
    if squad.phase != "withdrawing" or not withdrawing.read(squad):
        squad.needs = squad.value * min(3.0, nerve(post.brief).value * config.odds_to_return / max(squad.odds, 0.1))
        if strength_left.read(squad) < config.spent_share:
            squad.needs = max(squad.needs, 2 * config.spent_share * post.situation.army_needed)
        squad.refuge = squad.surface.ahead(squad.centre, squad.rear, config.withdraw_cells)
        squad.phase, squad.phase_tick = "withdrawing", squad.field.tick
        squad.waypoint = squad.detour = None
    assert squad.refuge is not None
    gather(squad, squad.refuge, Move, ESCAPE)


@gauge
def credits_short(squad: Squad) -> float:
    if squad.phase_ticks > squad.config.assault.patience_ticks * (1 + 2 * squad.post.situation.cut_off):
        squad.needs = 0
    return max(0.0, squad.needs - squad.value)


def mass(squad: Squad) -> None:
    gather(squad, squad.centre if squad.refuge is None else squad.refuge)


@gauge
def has_objective(squad: Squad) -> float:
    objective = squad.post.objectives.for_squad(squad)
    if objective is not None:
        squad.objective, squad.needs = objective, 0
        squad.enter("regrouping" if squad.phase == "regrouping" else "advancing")
    return objective is not None


@gauge
def spread(squad: Squad) -> float:
    """Cells over which most of it is strung out, as it nears the enemy."""
    assert squad.objective is not None
    if abs(squad.objective - squad.centre) > squad.config.assault.regroup_cells or (
        squad.phase == "regrouping" and squad.phase_ticks > squad.config.assault.regroup_ticks
    ):
        return 0
    away = np.sort(np.abs(squad.units.pos - squad.centre))
    return float(away[len(away) * 3 // 4])


def regroup(squad: Squad) -> None:
    if squad.phase != "regrouping":
        squad.enter("regrouping")
        squad.refuge = squad.centre
    mass(squad)


@gauge
def odds_on_the_way(squad: Squad) -> float:
    """Against whatever is known to cover the direct route. Looked at afresh only now and then."""
    field = squad.field
    assert squad.objective is not None
    if field.tick - squad.scouted < 240:
        return 0 if squad.detour is not None else np.inf
    squad.scouted, squad.detour = field.tick, None
    return field.odds(squad.units, field.enemies[blockers(squad, squad.objective)])


@gauge
def slipping_past(squad: Squad) -> float:
    """On a way round, and so far out of the blockers' reach."""
    field, units = squad.field, squad.units
    return squad.detour is not None and not field.threats.at(field.danger, units.pos, units.kind).any()


def go_round(squad: Squad) -> bool:
    assert squad.objective is not None
    if squad.detour is None and not find_detour(squad, squad.objective, squad.config.assault.detour):
        return False
    march(squad, squad.objective)
    return True


def advance(squad: Squad) -> None:
    assert squad.objective is not None
    if squad.via is not None and (
        abs(squad.via - squad.centre) < 8 or abs(squad.objective - squad.centre) < abs(squad.objective - squad.via)
    ):
        squad.via = None
    rivals = np.append(squad.field.enemies.having(squad.field.catalogue.armed).pos, squad.objective)
    near = np.abs(rivals - squad.centre).min() < squad.config.assault.line_cells
    march(squad, squad.objective if squad.via is None else squad.via, abreast=near)
    drop_the_stuck(squad)


def hunt(squad: Squad) -> None:
    """Search the ground that has gone longest unseen."""
    field = squad.field
    seen = squad.objective is None or field.memory.visible[field.land.index(squad.objective)]
    if seen or squad.phase != "hunting" or squad.phase_ticks > _SEARCH_TICKS:
        squad.objective = squad.post.objectives.unsearched(squad)
        squad.phase, squad.phase_tick = "hunting", field.tick
    assert squad.objective is not None
    gather(squad, squad.objective)
    if len(squad.units) < 3:
        squad.post.orders.go(squad.units.ids, Move, squad.objective)


def attack(squad: Squad) -> bool:
    """Engage, and tell headquarters how it goes."""
    post, field = squad.post, squad.field
    if not engage(squad):
        return False
    if squad.odds < post.config.offensive.call_odds:
        post.calls[squad.number] = (middle(squad.foes.pos), field.tick)
    if (
        post.tally.first_attack_tick is None
        and field.catalogue.of("building", "defence", "harvester")[squad.foes.kind].any()
    ):
        post.tally.first_attack_tick = field.tick
    return True


def assault(brief: Brief, name: str = "assault") -> Behaviour:
    """Take the objective together, and leave a fight that is being lost."""
    last_stand = brief.setting("assault.last_stand_cells")
    return first_of(
        name,
        when(holds(withdrawing), do(withdraw)),
        when(
            holds(in_contact),
            first_of(
                "fight",
                when(odds < nerve(brief), holds(slipping_past), do(go_round)),
                when(odds < nerve(brief), room_to_withdraw > last_stand, do(withdraw)),
                when(strength_left < brief.setting("assault.spent_share"), room_to_withdraw > last_stand, do(withdraw)),
                do(attack, "engage"),
            ),
        ),
        when(credits_short > 0, do(mass)),
        when(
            holds(has_objective),
            first_of(
                "march",
                when(spread > brief.setting("assault.max_spread"), do(regroup)),
                when(odds_on_the_way < nerve(brief), do(go_round)),
                do(advance),
            ),
        ),
        do(hunt),
    )
