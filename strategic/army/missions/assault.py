"""The tree of a squad that attacks."""

from dataclasses import dataclass

import numpy as np
from py_trees.behaviour import Behaviour

from battlefield.actors import NOBODY
from battlefield.arrays import TINY
from bridge.commands import Move
from strategic.army.command_buffer import ESCAPE
from strategic.army.gauges import armed_foes, cells_to_go, danger, in_contact, nerve, odds
from strategic.army.missions.spotter import ask_for_eyes
from strategic.army.skills.breach import breach, walls_in_the_way
from strategic.army.skills.combat import attack
from strategic.army.skills.find_hidden_gun import killed_from_the_dark, search_for_the_gun, searching_for_a_gun
from strategic.army.skills.march import (
    NEAR_CELLS,
    REPLAN_TICKS,
    blockers,
    drop_the_stuck,
    find_detour,
    gather,
    march,
)
from strategic.army.squad import Route, Squad, Stint
from strategic.policy import Policy
from strategic.trees.cause import NEVER
from strategic.trees.nodes import FAILURE, RUNNING, SUCCESS, Gauge, Progress, do, first_of, gauge, holds, unless, when

_SEARCH_TICKS = 600  # A place that has not come into sight by then cannot be got at.
_SLOW_CELLS_PER_TICK = 0.06  # Cells a tick: slower units cannot outrun a pursuit.
_PURSUER_SHARE = 0.25  # It takes this share of the squad's number to make a retreat costly.
_MUSTER_CELLS = 20  # A factory this near replaces the defenders faster than a spent squad kills them.
_MOST_GROWTH_FACTOR = 3.0  # A beaten squad waits for at most this many times its value.
_OVERSEAS_WAIT_FACTOR = 3  # Reinforcements take this many times as long by sea.
_MAIN_BODY_SHARE = 0.75  # The share of a squad whose spread counts; the rest are stragglers.
_VIA_CELLS = 8  # A place on the way is passed from this near.
_A_BASE_CELLS = 22  # Towers this near to the goal stand in the way.
_NEARLY_FULL_SHARE = 0.9
_LEAST_FIGHTING_UNITS = 3  # A smaller group only looks.


@dataclass
class Shortfall:
    """What a squad must grow to before it goes on, and where it waits."""

    credits: float = 0.0
    refuge: complex | None = None
    since: int = NEVER


@dataclass
class _Way:
    odds: float = np.inf
    """Against whatever was last known to cover the direct route."""
    tried: bool = False
    """Whether a way round that has been looked for."""
    regroup_from: int = NEVER


class _Withdrawal(Stint):
    pass


class Search(Stint):
    pass


@dataclass
class _Regrouping(Stint):
    place: complex


@gauge
def credits_wanted(squad: Squad) -> float:
    """The value that the squad must reach before it goes on, or 0 once it has waited too long."""
    short = squad.notes(Shortfall)
    patience = squad.config.assault.patience_ticks * (_OVERSEAS_WAIT_FACTOR if overseas.read(squad) else 1)
    return short.credits if squad.field.tick - short.since <= patience else 0


credits_short = Gauge[Squad](
    "credits short", lambda squad: max(0.0, credits_wanted.read(squad) - squad.value), "assault.odds_to_return"
)
overseas = Gauge[Squad]("no land route", lambda squad: squad.army.assessment.geography.cut_off)
searching = Gauge[Squad]("searching", lambda squad: squad.amid(Search) is not None)
odds_on_the_way = Gauge[Squad]("odds on the way", lambda squad: squad.notes(_Way).odds)
rested = Gauge[Squad](
    "may regroup again", lambda squad: squad.field.tick >= squad.notes(_Way).regroup_from, "assault.regroup_pause_ticks"
)


@gauge
def odds_against_all_known(squad: Squad) -> float:
    """The odds of all squads that would attack, against the towers known at the goal and the estimated army.

    That army grows while the reserve marches, and only part of it is expected at an outlying base.
    """
    field, army, goal = squad.field, squad.army, squad.army.objectives.goal
    ours = squad.units + army.assessment.allies.push + field.units.having(field.catalogue.of("air"))
    for other in army.roster.of("battery", "assault", "reinforcement"):
        ours += other.units if other is not squad else NOBODY
    outlying = np.abs(army.assessment.geography.enemy_spawns - goal).min(initial=np.inf) > _A_BASE_CELLS
    theirs = army.assessment.estimate.part(
        army.config.assault.outpost_share if outlying else 1, squad.mission == "reserve"
    )
    return field.odds(ours, theirs + field.enemies.having(field.catalogue.of("tower")).within(_A_BASE_CELLS, goal))


@gauge
def nothing_to_wait_for(squad: Squad) -> float:
    """Whether the army may grow no more, has no means to, or has a deadline to meet."""
    field, army = squad.field, squad.army
    full = field.army_value >= _NEARLY_FULL_SHARE * army.force_plan.army_cap
    return full or not field.count("yard", "mcv", "barracks", "factory") or army.objectives.offensive_tracker.under_way


def strong_enough(policy: Policy) -> Behaviour:
    odds_to_launch = nerve(policy).times(policy.setting("assault.odds_to_launch"))
    return first_of("strong enough", holds(nothing_to_wait_for), odds_against_all_known >= odds_to_launch)


@gauge
def withdrawing(squad: Squad) -> float:
    refuge = squad.notes(Shortfall).refuge
    running = squad.amid(_Withdrawal, squad.config.assault.withdraw_ticks) is not None
    return running and refuge is not None and abs(refuge - squad.centre) >= NEAR_CELLS


@gauge
def room_to_withdraw(squad: Squad) -> float:
    """Cells between it and home, or none if most of it is already under fire: then running costs more than staying."""
    field, units = squad.field, squad.units
    caught = (field.threats.at(field.danger, units.pos, units.kind) > 0) & (
        field.catalogue.speed[units.kind] < _SLOW_CELLS_PER_TICK
    )
    if caught.mean() > 0.5 and (~field.catalogue.fixed[squad.foes.kind]).sum() > _PURSUER_SHARE * len(units):
        return 0
    return abs(squad.surface.snap(squad.rear, squad.surface.zone_at(squad.centre)) - squad.centre)


@gauge
def strength_left(squad: Squad) -> float:
    """The squad's value over what an attack needs. Infinite unless it faces towers and a base that can build units."""
    field, catalogue = squad.field, squad.field.catalogue
    if not catalogue.of("tower")[squad.foes.kind].any() or squad.surface is not field.land:
        return np.inf
    mustering = field.enemy_bases.having(catalogue.of("barracks", "factory")).within(_MUSTER_CELLS, squad.centre)
    return squad.value / max(squad.army.force_plan.attack_size, 1) if len(mustering) else np.inf


@gauge
def spread(squad: Squad) -> float:
    """Cells over which most of it is strung out."""
    away = np.sort(np.abs(squad.units.pos - squad.centre))
    return float(away[int(len(away) * _MAIN_BODY_SHARE)])


@gauge
def slipping_past(squad: Squad) -> float:
    """Whether the squad is on a detour, and still out of enemy range."""
    return squad.route.detour is not None and not danger.read(squad)


def withdraw(squad: Squad) -> Progress:
    """Fall back toward home, and stay there until strong enough for what was met."""
    army, config, short = squad.army, squad.config.assault, squad.notes(Shortfall)
    if not withdrawing.read(squad):
        wanted = nerve(army.policy).value * config.odds_to_return
        short.credits = squad.value * wanted / max(squad.odds, wanted / _MOST_GROWTH_FACTOR, TINY)
        if strength_left.read(squad) < config.spent_share:
            short.credits = max(short.credits, 2 * config.spent_share * army.force_plan.attack_size)
        short.refuge = squad.surface.ahead(squad.centre, squad.rear, config.withdraw_cells)
        short.since, squad.route = squad.field.tick, Route(via=squad.route.via)
    squad.carry_on(_Withdrawal(short.since))
    return gather(squad, short.refuge or squad.centre, Move, ESCAPE)


def mass(squad: Squad) -> Progress:
    return gather(squad, squad.notes(Shortfall).refuge or squad.centre)


def go_home(squad: Squad) -> Progress:
    short = squad.notes(Shortfall)
    short.refuge, short.since = squad.army.assessment.rally, squad.field.tick
    short.credits = max(short.credits, _MOST_GROWTH_FACTOR * squad.value)
    return mass(squad)


def choose_an_objective(squad: Squad) -> Progress:
    if (objective := squad.army.objectives.for_squad(squad, squad.army.policy.first)) is None:
        return FAILURE
    squad.objective, squad.notes(Shortfall).credits = objective, 0
    return SUCCESS


def regroup(squad: Squad) -> Progress:
    """Gather the squad where it stands. It fails if that takes too long."""
    tick, config = squad.field.tick, squad.config.assault
    regrouping = squad.amid(_Regrouping) or _Regrouping(tick, squad.centre)
    if tick - regrouping.since > config.regroup_ticks:
        squad.notes(_Way).regroup_from = tick + config.regroup_pause_ticks
        return FAILURE
    return gather(squad, squad.carry_on(regrouping).place)


def look_ahead(squad: Squad) -> Progress:
    """Every so often, work out the odds against the enemies that cover the direct route."""
    field, route, way = squad.field, squad.route, squad.notes(_Way)
    if squad.objective is not None and field.tick - route.scouted >= REPLAN_TICKS:
        route.scouted, route.detour, way.tried = field.tick, None, False
        way.odds = field.odds(squad.units, blockers(squad, squad.objective).having(~field.catalogue.of("air")))
    return SUCCESS


def go_round(squad: Squad) -> Progress:
    assert squad.objective is not None
    way = squad.notes(_Way)
    tried, way.tried = way.tried, True
    if squad.route.detour is None and (tried or not find_detour(squad, squad.objective, squad.config.assault.detour)):
        return FAILURE
    return march(squad, squad.objective)


def advance(squad: Squad, in_line: bool = True) -> Progress:
    assert squad.objective is not None
    field, route, goal, here = squad.field, squad.route, squad.objective, squad.centre
    if route.via is not None and (abs(route.via - here) < _VIA_CELLS or abs(goal - here) < abs(goal - route.via)):
        route.via = None
    rivals = np.append(field.enemies.having(field.catalogue.armed).pos, goal)
    near = np.abs(rivals - here).min() < squad.config.assault.line_cells
    march(squad, route.via or goal, abreast=in_line and near)
    if not squad.orders.scarce:
        ask_for_eyes(squad, squad.surface.ahead(here, route.via or goal, squad.config.siege.vanguard_cells))
    drop_the_stuck(squad)
    return RUNNING


def hurry(squad: Squad) -> Progress:
    """Advance without forming a line, which would only give a beaten enemy time to recover."""
    return advance(squad, in_line=False)


def hunt(squad: Squad) -> Progress:
    """Search the ground that has gone longest unseen."""
    field, search = squad.field, squad.amid(Search, _SEARCH_TICKS)
    if not search or squad.objective is None or field.sees(squad.objective):
        search, squad.objective = Search(field.tick), squad.army.objectives.unsearched(squad, squad.army.roster.squads)
    squad.carry_on(search)
    if len(squad.units) >= _LEAST_FIGHTING_UNITS or squad.army.assessment.hazards.off_limits is not None:
        return gather(squad, squad.objective)
    squad.orders.go(squad.units.ids, Move, squad.objective)
    return RUNNING


def attack_with_a_spotter(squad: Squad) -> Progress:
    """Artillery shoots further than it sees. Somebody must look, or it would go on shelling what it has destroyed."""
    progress = attack(squad)
    if squad.fight and (target := (fight := squad.fight.fight).common_target(fight.guns)) >= 0:
        ask_for_eyes(squad, complex(fight.foes.pos[target]))
    return progress


def fight_or_withdraw(policy: Policy) -> Behaviour:
    last_stand, spent = (
        policy.setting("assault.last_stand_cells"),
        strength_left < policy.setting("assault.spent_share"),
    )
    return first_of(
        "fight",
        when(odds < nerve(policy), holds(slipping_past), do(go_round)),
        when(odds < nerve(policy), room_to_withdraw > last_stand, do(withdraw)),
        None if policy.ordered_odds else when(spent, room_to_withdraw > last_stand, do(withdraw)),
        do(attack_with_a_spotter, "engage"),
    )


def silence_the_gun(policy: Policy) -> Behaviour:
    """Artillery outranges a soldier's sight, and would shell a squad that stood still until none was left."""
    shelled = killed_from_the_dark >= policy.setting("assault.unseen_losses")
    return when(first_of("shelled", holds(searching_for_a_gun), shelled), armed_foes < 1, do(search_for_the_gun))


def march_on(policy: Policy) -> Behaviour:
    near, strung_out = policy.setting("assault.regroup_cells"), policy.setting("assault.max_spread")
    easy = policy.setting("assault.odds_to_hurry")
    return first_of(
        "march",
        when(walls_in_the_way > 0, do(breach)),
        when(cells_to_go <= near, spread > strung_out, holds(rested), odds_against_all_known < easy, do(regroup)),
        when(do(look_ahead), odds_on_the_way < nerve(policy), do(go_round)),
        when(odds_against_all_known >= easy, do(hurry)),
        do(advance),
    )


def assault(policy: Policy, name: str = "assault") -> Behaviour:
    """Take the objective together, and leave a fight that is being lost."""
    hopeless = nerve(policy).times(policy.setting("assault.odds_to_turn_back"))
    return first_of(
        name,
        when(holds(withdrawing), do(withdraw)),
        silence_the_gun(policy),
        when(holds(in_contact), fight_or_withdraw(policy)),
        when(unless(overseas), unless(nothing_to_wait_for), odds_against_all_known < hopeless, do(go_home)),
        when(credits_short > 0, do(mass)),
        when(do(choose_an_objective), march_on(policy)),
        do(hunt),
    )
