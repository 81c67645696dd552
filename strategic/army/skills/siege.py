"""Artillery shells a base from its edge inward, while the other units screen it from outside the towers' range."""

from dataclasses import dataclass
from dataclasses import field as default
from itertools import takewhile

import numpy as np
from py_trees.behaviour import Behaviour

from battlefield.actors import NOBODY, Actors
from battlefield.arrays import TINY, Places, gaps, middle, toward
from bridge.commands import Move
from strategic.army.gauges import at_blows, nerve
from strategic.army.missions.spotter import ask_for_eyes
from strategic.army.skills.combat import fight, note_the_attack
from strategic.army.skills.formation import line_abreast
from strategic.army.skills.march import REPLAN_TICKS, depth
from strategic.army.squad import Route, Squad
from strategic.policy import Policy
from strategic.trees.cause import NEVER
from strategic.trees.nodes import FAILURE, RUNNING, Gauge, Progress, all_of, gauge
from tactical.fight import Intent

_APPROACH_CELLS = 5  # Cells beyond their reach from which guns take up a siege.
_SIGHTING_TICKS = 150  # Troops seen this lately are taken to stand there still.
_REDRAW_TICKS = 60  # The least time between two changes of the line.
_BASE_CELLS = 25  # Towers this near to the guns would meet a storming party.
_IN_PLACE_CELLS = 1.5  # A unit this near to its place in the line has arrived.
_RECKONING_TICKS = 500  # A siege is judged by the losses of this many ticks.
_MOST_PUSHES = 5  # A place is moved out of the reach of at most so many towers in turn.
_CONTACT_MARGIN_CELLS = 1.5  # Cells beyond the longer of two reaches at which an enemy has come out to fight.


@dataclass
class _Siege:
    target: int = 0
    since: int = 0
    given_up: list[int] = default(default_factory=list)
    """The ids of targets that were shelled for too long without being destroyed."""
    places: dict[int, complex] = default(default_factory=dict)
    drawn: int = NEVER
    facing: tuple[complex, int] = (0j, 0)
    """When the places were given, toward what, and with how many towers known."""


def _guns(squad: Squad) -> Actors:
    return squad.units.having(squad.field.catalogue.indirect)


def _targets(squad: Squad) -> Actors:
    """The known buildings, towers and bodies of troops that its guns are near to, and can get at."""
    field, catalogue, guns = squad.field, squad.field.catalogue, _guns(squad)
    near = field.recent(_SIGHTING_TICKS).within(catalogue.range[guns.kind].min() + _APPROACH_CELLS, middle(guns.pos))
    known = near.having(catalogue.vital & catalogue.fixed | catalogue.of("defence"))
    troops = near.having(catalogue.of("infantry", "vehicle") & catalogue.armed)
    known += troops if len(known) or field.value(troops) >= squad.config.siege.troops else NOBODY
    known = known[~np.isin(known.id, squad.notes(_Siege).given_up)]
    return known[squad.army.objectives.within_reach(squad, known) & squad.army.assessment.hazards.open_to_us(known.pos)]


guns_at_hand = Gauge[Squad]("siege guns", lambda squad: len(_guns(squad)))
targets_to_shell = Gauge[Squad]("targets to shell", lambda squad: len(_targets(squad)))


@gauge
def odds_of_storming(squad: Squad) -> float:
    """The squad's odds against the towers nearby and the enemy's estimated army."""
    field, catalogue = squad.field, squad.field.catalogue
    towers = field.enemies.having(catalogue.of("tower")).within(_BASE_CELLS, squad.centre)
    return field.odds(squad.units, towers + squad.army.assessment.estimate.army)


@gauge
def credits_behind(squad: Squad) -> float:
    """The credits lost round the squad lately, less those destroyed."""
    field, since = squad.field, squad.field.tick - _RECKONING_TICKS
    recent = takewhile(lambda one: one.tick > since, reversed(field.memory.casualties))
    near = (one for one in recent if abs(one.place - squad.centre) < _BASE_CELLS)
    return sum(field.catalogue.cost[one.kind] * (1 if one.ours else -1) for one in near)


def _foes_at_the_line(squad: Squad, slack: float) -> Actors:
    """The foes that are within so many cells of shooting at its line, or of being shot from there."""
    siege = squad.notes(_Siege)
    return at_blows(squad, siege.places if squad.field.tick - siege.drawn < 2 * REPLAN_TICKS else {}, slack)


@gauge
def credits_at_the_line(squad: Squad) -> float:
    return squad.field.value(_foes_at_the_line(squad, _CONTACT_MARGIN_CELLS))


def meet_the_sortie(squad: Squad) -> Progress:
    """Fight the enemies that have come out to the line, and ignore the towers and troops behind them."""
    intent = Intent(middle(_guns(squad).pos), patient=False)
    return RUNNING if fight(squad, _foes_at_the_line(squad, 2 * _CONTACT_MARGIN_CELLS), intent) else FAILURE


def _out_of_reach(squad: Squad, places: Places, towers: Actors) -> Places:
    """Each place, or else the nearest that no tower covers."""
    reach = squad.field.catalogue.range[towers.kind] + squad.config.siege.tower_margin
    for _ in range(min(len(towers), _MOST_PUSHES)):
        worst = (reach - gaps(places, towers.pos)).argmax(axis=1)
        away = places - towers.pos[worst]
        places = places + away / (np.abs(away) + TINY) * (reach[worst] - np.abs(away)).clip(0)
    land = squad.surface
    return land.places(land.nearest_cells(land.zone_at(squad.centre))[land.indices(places)])


def _screen_the_guns(squad: Squad, place: complex, towers: Actors) -> None:
    siege, field, guns = squad.notes(_Siege), squad.field, _guns(squad)
    ahead = squad.config.siege.screen_cells
    changed = abs(place - siege.facing[0]) > ahead or len(towers) != siege.facing[1]
    if field.tick - siege.drawn > (_REDRAW_TICKS if changed else REPLAN_TICKS):
        here = middle(guns.pos)
        front = toward(place, here, min(abs(place - here), field.catalogue.range[guns.kind].min()) - ahead)
        front = complex(_out_of_reach(squad, np.array([front]), towers)[0])
        line = dict.fromkeys(squad.units.ids, front) if squad.orders.scarce else line_abreast(squad, front, place)
        places = _out_of_reach(squad, np.array([*line.values()]), towers).tolist()
        siege.places, siege.drawn, siege.facing = dict(zip(line, places, strict=True)), field.tick, (place, len(towers))
    cause, screen = squad.orders.cause(), squad.units.having(~field.catalogue.indirect)
    slack = _IN_PLACE_CELLS + squad.orders.scarce * depth(squad) / 2
    for unit, at in zip(screen.ids, screen.pos.tolist(), strict=True):
        if unit in siege.places and abs(at - siege.places[unit]) > slack:
            squad.orders.go((unit,), Move, siege.places[unit], cause=cause)


def bombard(squad: Squad) -> Progress:
    """Let the scorer aim the guns, and keep the other units in a line in front of them."""
    siege, field, guns, targets = squad.notes(_Siege), squad.field, _guns(squad), _targets(squad)
    towers = field.enemies.having(field.catalogue.of("tower"))
    objective = squad.centre if squad.objective is None else squad.objective
    if not (decisions := fight(squad, targets, Intent(objective, False, quarry=siege.target, siege=True), guns)):
        return FAILURE
    foes, row = decisions.fight.foes, decisions.fight.common_target(decisions.fight.guns)
    if foes.id[row] != siege.target:
        siege.since = field.tick
    elif field.tick - siege.since > squad.config.siege.patience_ticks:
        siege.given_up.append(siege.target)
    siege.target, squad.objective, squad.route = int(foes.id[row]), complex(foes.pos[row]), Route()
    ask_for_eyes(squad, squad.objective)
    _screen_the_guns(squad, squad.objective, towers)
    note_the_attack(squad, targets)
    return RUNNING


def may_besiege(policy: Policy) -> bool:
    """False if an order names targets to shoot first, or says to attack at any odds."""
    return not policy.first and nerve(policy).value > 0


def siege_pays(policy: Policy) -> Behaviour:
    return all_of(
        "a siege pays",
        guns_at_hand >= policy.setting("siege.guns"),
        targets_to_shell > 0,
        odds_of_storming < policy.setting("siege.storm_odds"),
        credits_behind < policy.setting("siege.most_losses"),
    )
