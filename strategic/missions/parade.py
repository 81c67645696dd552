"""How troops wait at the rally point: in line, facing the way by which the enemy would come, and letting it come."""

from dataclasses import dataclass
from dataclasses import field as default

from py_trees.behaviour import Behaviour

from battlefield.actors import HURT
from bridge.commands import AttackMove
from strategic.brief import Brief
from strategic.cause import NEVER
from strategic.missions.formation import line_abreast
from strategic.missions.gauges import at_blows, cells_from_the_rally_point, odds
from strategic.missions.march import REPLAN_TICKS, gather
from strategic.squad import Squad
from strategic.tree import RUNNING, Gauge, Progress, all_of, do, first_of, gauge

_A_LINE = 8  # Fewer units stand together.
_IN_PLACE = 2.0  # Cells. A full cell pushes the next comer this far.
_AT_HAND = 16.0  # Cells from the rally point within which a squad waits there.
_SHAKEN_TICKS = 48  # A wound this fresh shows that the fight has begun.
_BLOWS = 0.5  # Cells beyond the longer of two reaches at which a fight has begun.


@dataclass
class _Parade:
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
    situation, field, parade = squad.post.situation, squad.field, squad.post.notes(_Parade)
    rally, units = situation.rally, squad.units
    lined = len(units) >= _A_LINE and not situation.cut_off and not squad.orders.scarce and not squad.post.brief.active
    if not lined or abs(squad.centre - rally) > _AT_HAND:
        return gather(squad, rally)
    if squad.mission == "reserve" and (field.tick - parade.drawn >= 2 * REPLAN_TICKS or parade.at != rally):
        parade.places, parade.drawn, parade.at = line_abreast(squad, rally, situation.enemy), field.tick, rally
    cause = squad.orders.cause()
    for unit, place in zip(units.ids, units.pos.tolist(), strict=True):
        post = parade.places.get(unit)
        if abs(place - (post or rally)) > (_IN_PLACE if post else 2 * _IN_PLACE):
            squad.orders.go((unit,), AttackMove, post or rally, cause=cause)
    return RUNNING


credits_at_blows = Gauge[Squad](
    "credits at blows", lambda squad: squad.field.value(at_blows(squad, squad.units.pos, _BLOWS))
)
foes_near = Gauge[Squad](
    "foes near the rally point", lambda one: len(one.foes.within(_AT_HAND, one.post.situation.rally))
)


@gauge
def lately_hurt(squad: Squad) -> float:
    """Of all ours about it."""
    field = squad.field
    return int((field.tick - field.everyone.within(_AT_HAND, squad.centre).column(HURT) < _SHAKEN_TICKS).sum())


def _ticks_of_standoff(squad: Squad) -> float:
    standoff, tick = squad.post.notes(_Standoff), squad.field.tick
    return tick - standoff.since if tick - standoff.last < REPLAN_TICKS else 0


def let_them_come(squad: Squad) -> Progress:
    standoff, tick = squad.post.notes(_Standoff), squad.field.tick
    standoff.since, standoff.last = tick - int(_ticks_of_standoff(squad)), tick
    return take_post(squad)


def await_the_attack(brief: Brief, sallies: bool) -> Behaviour:
    """Those who stand shoot first, and have their towers with them. A lone scout does not draw the line away."""
    waiting = Gauge("ticks of standoff", _ticks_of_standoff) < brief.setting("defence.standoff_ticks")
    return all_of(
        "await the attack",
        cells_from_the_rally_point < _AT_HAND / 2,
        foes_near > 0,
        odds < brief.setting("defence.sally_odds") if sallies else None,
        first_of("patient", waiting, odds < brief.setting("defence.standoff_odds")),
        lately_hurt < 1,
        credits_at_blows < brief.setting("siege.sortie").times(0.5),
        do(let_them_come),
    )
