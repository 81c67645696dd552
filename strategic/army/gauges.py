"""The gauges and leaves that many missions share."""

from collections.abc import Callable
from typing import Any

from py_trees.behaviour import Behaviour

from battlefield.actors import HURT
from battlefield.arrays import gaps
from strategic.army.squad import Army, Squad
from strategic.policy import Policy
from strategic.trees.nodes import Gauge, Progress, Threshold, do, done_if, for_each, gauge

SMARTING_TICKS = 100  # A squad looks for what hurt it for this long.
_STRAY_CELLS = 2  # A shooter may have been this much nearer when it fired.


def nerve(policy: Policy) -> Threshold:
    return policy.ordered_odds or policy.scaled_by("aggression", "assault.odds_to_stay")


def count(*roles: str) -> Gauge[Army]:
    return Gauge(f"{' or '.join(roles).replace('_', ' ')} count", lambda army: army.field.count(*roles))


def squads(*missions: str) -> Gauge[Any]:
    def read(context: Army | Squad) -> float:
        return len((context.army if isinstance(context, Squad) else context).roster.of(*missions))

    return Gauge(f"{' and '.join(missions)} squads", read)


def each(*missions: str) -> Callable[..., Behaviour]:
    """In the army's tree, branches that are run for each squad of these missions."""
    name = f"each {' or '.join(missions)}"
    return lambda *branches: for_each(name, lambda army: army.roster.of(*missions), *branches)


def become(mission: str, name: str = "") -> Behaviour:
    return do(lambda squad: squad.become(mission), name or f"become {mission}")


def join(mission: str, name: str = "") -> Behaviour:
    return do(lambda squad: squad.join(mission), name or f"join the {mission}")


def recruit_one_each(mission: str, role: str, army: Army) -> Progress:
    """Makes each free unit of a role a squad of its own."""
    return done_if([army.roster.bid(mission, [unit]) for unit in army.roster.free(role).ids])


def disband() -> Behaviour:
    return do(Squad.disband)


in_contact = Gauge[Squad]("in contact", lambda squad: len(squad.foes))
odds = Gauge[Squad]("odds", lambda squad: squad.odds)
size = Gauge[Squad]("size", lambda squad: len(squad.units))
age = Gauge[Squad]("ticks on this mission", lambda squad: squad.age)
offensive_under_way = Gauge[Squad](
    "offensive under way", lambda one: one.army.objectives.offensive_tracker.under_way, "offensive"
)
cut_off = Gauge[Army]("no land route", lambda army: army.assessment.geography.cut_off)
outmatched = Gauge[Army]("base outmatched", lambda army: army.assessment.alarm, "defence.alarm_odds")
units_in_reserve = Gauge[Army]("units in reserve", lambda army: army.assessment.deployment.reserve)


@gauge
def cells_to_go(squad: Squad) -> float:
    return 0 if squad.objective is None else abs(squad.objective - squad.centre)


@gauge
def cells_from_the_rally_point(squad: Squad) -> float:
    return abs(squad.centre - squad.army.assessment.rally)


@gauge
def armed_foes(squad: Squad) -> float:
    """How many nearby enemies can hurt any member."""
    foes = squad.foes
    return int(squad.field.catalogue.dps[foes.kind][:, squad.units.kind].any(axis=1).sum()) if len(foes) else 0


@gauge
def health(squad: Squad) -> float:
    return float(squad.units.hp.sum() / squad.field.catalogue.hp[squad.units.kind].sum())


@gauge
def danger(squad: Squad) -> float:
    """The most damage a tick that a member could take where it stands."""
    field, units = squad.field, squad.units
    return float(field.threats.at(field.danger, units.pos, units.kind).max())


@gauge
def shot_from_the_dark(squad: Squad) -> float:
    """How many members were lately hurt by an enemy that we cannot see."""
    field = squad.field
    hurt = squad.units[field.tick - squad.units.column(HURT) < SMARTING_TICKS]
    if not len(hurt) or field.tick < SMARTING_TICKS:
        return 0
    shooters = field.in_sight.having(field.catalogue.armed)
    return int((gaps(hurt.pos, shooters.pos) > field.catalogue.range[shooters.kind] + _STRAY_CELLS).all(axis=1).sum())
