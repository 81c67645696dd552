"""Troops at the rally point wait in a line that faces the enemy's approach, and let attackers come to them."""

from dataclasses import dataclass
from dataclasses import field as default

from py_trees.behaviour import Behaviour

from battlefield.actors import HURT, Actors
from bridge.commands import AttackMove
from strategic.army.gauges import at_blows, cells_from_the_rally_point
from strategic.army.skills.combat import fight
from strategic.army.skills.formation import line_abreast
from strategic.army.skills.march import REPLAN_TICKS, gather
from strategic.army.squad import Squad
from strategic.policy import Policy
from strategic.trees.cause import NEVER
from strategic.trees.nodes import FAILURE, RUNNING, Gauge, Progress, all_of, do, first_of, gauge, when
from tactical.fight import Intent

_LEAST_LINE_UNITS = 8  # Fewer units stand together.
_IN_PLACE_CELLS = 2.0  # Cells. A full cell pushes the next comer this far.
_AT_RALLY_CELLS = 16.0  # Cells from the rally point within which a squad waits there.
_NEARBY_CELLS = 4.0
_RECENT_DAMAGE_TICKS = 48  # A wound this fresh shows that the fight has begun.
_CONTACT_MARGIN_CELLS, _CHASE_MARGIN_CELLS = 0.5, 2.5
"""Cells beyond the longer of two reaches at which a fight has begun, and is carried."""


@dataclass
class _LinePositions:
    places: dict[int, complex] = default(default_factory=dict)
    drawn: int = NEVER
    at: complex = 0j


@dataclass
class _Standoff:
    since: int = NEVER
    last: int = NEVER
    """The first and the last tick at which enemies stood near without a fight."""


def take_post(squad: Squad) -> Progress:
    """The reserve draws the line, and guards who came from it keep their places."""
    assessment, field, positions = squad.army.assessment, squad.field, squad.army.notes(_LinePositions)
    rally, units = assessment.rally, squad.units
    lined = (
        len(units) >= _LEAST_LINE_UNITS
        and not assessment.geography.cut_off
        and not squad.orders.scarce
        and not squad.army.policy.restraint
    )
    if not lined or abs(squad.centre - rally) > _AT_RALLY_CELLS:
        return gather(squad, rally)
    if squad.mission == "reserve" and (field.tick - positions.drawn >= 2 * REPLAN_TICKS or positions.at != rally):
        files = squad.config.defence.line_files * len(units) ** 0.5
        positions.places, positions.drawn, positions.at = (
            line_abreast(squad, rally, assessment.enemy, files),
            field.tick,
            rally,
        )
    cause = squad.orders.cause()
    for unit, place in zip(units.ids, units.pos.tolist(), strict=True):
        position = positions.places.get(unit)
        if abs(place - (position or rally)) > (_IN_PLACE_CELLS if position else 2 * _IN_PLACE_CELLS):
            squad.orders.go((unit,), AttackMove, position or rally, cause=cause)
    return RUNNING


def _at_the_line(squad: Squad, slack: float) -> Actors:
    return at_blows(squad, squad.army.notes(_LinePositions).places, slack)


credits_in_range = Gauge[Squad](
    "credits in range", lambda squad: squad.field.value(_at_the_line(squad, _CONTACT_MARGIN_CELLS))
)
odds_at_home = Gauge[Squad]("odds at home", lambda squad: squad.army.assessment.threats.odds_at_home)


@gauge
def foes_near_the_rally_point(squad: Squad) -> float:
    field, rally = squad.field, squad.army.assessment.rally
    near = field.recent(_RECENT_DAMAGE_TICKS * 2).within(_AT_RALLY_CELLS, rally).having(field.catalogue.fighter)
    return len(near) * (squad.objective is None or abs(squad.objective - rally) < _AT_RALLY_CELLS)


@gauge
def lately_hurt(squad: Squad) -> float:
    """How many of our units and buildings near the squad have just taken damage."""
    field = squad.field
    return int(
        (field.tick - field.everyone.within(_AT_RALLY_CELLS, squad.centre).column(HURT) < _RECENT_DAMAGE_TICKS).sum()
    )


def _ticks_of_standoff(squad: Squad) -> float:
    standoff, tick = squad.army.notes(_Standoff), squad.field.tick
    return tick - standoff.since if tick - standoff.last < REPLAN_TICKS else 0


def let_them_come(squad: Squad) -> Progress:
    standoff, tick = squad.army.notes(_Standoff), squad.field.tick
    standoff.since, standoff.last = tick - int(_ticks_of_standoff(squad)), tick
    return take_post(squad)


def hold_the_line(squad: Squad) -> Progress:
    """Fight the enemies that have reached the line, and ignore those behind them."""
    intent = Intent(squad.army.assessment.rally, patient=False)
    return RUNNING if fight(squad, _at_the_line(squad, _CHASE_MARGIN_CELLS), intent) else FAILURE


def may_give_chase(policy: Policy) -> Behaviour:
    """The line moves more than a few cells only if the enemy is far weaker, or has siege guns that outrange it."""
    guns = Gauge[Squad]("enemy siege guns seen", lambda one: one.field.ever_seen(one.field.catalogue.indirect))
    return first_of(
        "may give chase",
        cells_from_the_rally_point < _NEARBY_CELLS,
        odds_at_home >= policy.setting("defence.sally_odds"),
        guns > 0,
    )


def await_the_attack(policy: Policy, sallies: bool) -> Behaviour:
    """Stay in line while enemies approach: standing units shoot first, and have their towers' support."""
    sure, few = policy.setting("defence.sally_odds"), policy.setting("siege.sortie").times(0.5)
    waiting = Gauge("ticks of standoff", _ticks_of_standoff) < policy.setting("defence.standoff_ticks")
    patient = first_of("patient", waiting, odds_at_home < policy.setting("defence.standoff_odds"))
    return all_of(
        "await the attack",
        foes_near_the_rally_point > 0,
        cells_from_the_rally_point < _AT_RALLY_CELLS / 2,
        first_of(
            "stand",
            when(
                first_of("under attack", credits_in_range >= few, lately_hurt > 0),
                odds_at_home < sure,
                do(hold_the_line),
            ),
            when(
                credits_in_range < few,
                odds_at_home < sure if sallies else None,
                patient,
                lately_hurt < 1,
                do(let_them_come),
            ),
        ),
    )
