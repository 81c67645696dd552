"""Watch posts: a lookout on each avenue warns of an attack, and guards keep engineers from our outlying derricks."""

from collections.abc import Callable

import numpy as np
from py_trees.behaviour import Behaviour

from battlefield.arrays import Places, clearance, toward
from strategic.army.gauges import armed_foes, cut_off, disband, each, odds, outmatched, squads, units_in_reserve
from strategic.army.missions.registry import Mission, opened_by, register
from strategic.army.roster import Claim
from strategic.army.skills.march import flee, still_fleeing
from strategic.army.skills.posts import LEASH_CELLS, cells_to_a_post, fill_post, keep_the_post, squad_at
from strategic.army.squad import Army, Squad
from strategic.policy import Policy
from strategic.trees.cause import NEVER
from strategic.trees.nodes import Gauge, Progress, do, done_if, first_of, holds, side_by_side, unless, when

_RECRUIT_TICKS = 240  # It bids only this often, because posts seldom change.
_LEAST_RESERVE_UNITS = 10  # A smaller reserve spares nobody.
_BESIDE_CELLS = 2  # Guards stand this far from a derrick, on the enemy's side.
_AVENUE_SHARE = 0.4  # A lookout stands this far along its avenue.


class _Manned(dict[complex, int]):
    """For each post, the last tick at which it had a squad."""


def _open(army: Army, posts: Places) -> Places:
    """Those on our land that no order bars, and that the base does not watch already."""
    field, assessment = army.field, army.assessment
    fit = clearance(posts, field.buildings.having(field.catalogue.vital).pos) > army.config.defence.radius
    fit &= field.land.zones_at(posts) == field.land.zone_at(assessment.home)
    return posts[fit & assessment.hazards.open_to_us(posts)]


def _lookout_posts(army: Army) -> Places:
    return _open(army, np.array([one.at(_AVENUE_SHARE) for one in army.field.avenues(army.assessment.enemy)], complex))


def _derrick_posts(army: Army) -> Places:
    field, enemy = army.field, army.assessment.enemy
    derricks = field.buildings.having(field.catalogue.of("derrick")).pos.tolist()
    return _open(army, np.array([field.land.snap(toward(one, enemy, _BESIDE_CELLS)) for one in derricks], complex))


def _man(army: Army, mission: str, posts: Places, size: int) -> Progress:
    """A post whose squad was lost stays empty for a while, as its killers may still be there."""
    manned, tick, filled = army.notes(_Manned), army.field.tick, []
    for post in posts.tolist():
        if squad_at(army, mission, post):
            manned[post] = tick
        elif tick - manned.get(post, NEVER) > army.config.detachments.post_retry_ticks:
            filled.append(fill_post(army, mission, post, size))
    return done_if(filled)


def post_lookouts(army: Army) -> Progress:
    return _man(army, "lookout", _lookout_posts(army), 1)


def guard_the_derricks(army: Army) -> Progress:
    return _man(army, "derrick_guard", _derrick_posts(army), army.config.detachments.derrick_guards)


def _post_is_gone(posts: Callable[[Army], Places]) -> Behaviour:
    return Gauge[Squad]("cells to a post", lambda squad: cells_to_a_post(squad, posts(squad.army))) >= LEASH_CELLS


def _can_spare_some() -> list[Behaviour]:
    return [units_in_reserve >= _LEAST_RESERVE_UNITS, unless(outmatched), unless(cut_off)]


def muster_lookouts(policy: Policy) -> Behaviour:
    """Lookouts stand only while we expect to be attacked before we can attack."""
    odds_soon = Gauge[Army]("odds at home soon", lambda army: army.assessment.threats.odds_at_home_soon)
    waiting = odds_soon < policy.setting("detachments.lookout_odds")
    return side_by_side(
        "lookouts",
        each("lookout")(
            first_of("recall", when(_post_is_gone(_lookout_posts), disband()), when(squads("hunt") > 0, disband()))
        ),
        when(*_can_spare_some(), waiting, squads("assault", "hunt") < 1, do(post_lookouts)),
    )


def muster_derrick_guards(policy: Policy) -> Behaviour:
    return side_by_side(
        "derrick guards",
        each("derrick_guard")(when(_post_is_gone(_derrick_posts), disband())),
        when(*_can_spare_some(), do(guard_the_derricks)),
    )


def _watch_tree(name: str) -> Behaviour:
    return first_of(
        name, when(holds(still_fleeing), do(flee)), when(armed_foes > 0, odds < 1, do(flee)), keep_the_post("watch")
    )


register(
    Mission(
        "lookout",
        lambda policy: _watch_tree("lookout"),
        gate=opened_by("scout_priority", "scout"),
        muster=muster_lookouts,
        rank=41,
        every=_RECRUIT_TICKS,
        hold=Claim.DETAIL,
    )
)
register(
    Mission(
        "derrick_guard",
        lambda policy: _watch_tree("derrick guard"),
        gate=opened_by("capture_priority", "capture"),
        muster=muster_derrick_guards,
        rank=42,
        every=_RECRUIT_TICKS,
        hold=Claim.DETAIL,
    )
)
