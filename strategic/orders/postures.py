"""Postures: sending the whole army out, and keeping it in."""

from dataclasses import dataclass, field

import numpy as np
from py_trees.behaviour import Behaviour

from battlefield.arrays import Mask
from bridge.commands import Move, Stop
from operational.doctrine.orders import PostureOrder
from strategic.army.command_buffer import ESCAPE
from strategic.army.gauges import armed_foes
from strategic.army.missions import Mission, air
from strategic.army.missions.assault import Shortfall
from strategic.army.roster import Claim
from strategic.army.skills.combat import engage
from strategic.army.skills.march import gather
from strategic.army.squad import Route, Squad, Stint
from strategic.army.tree import line_units
from strategic.orders.tracker import OrderState
from strategic.policy import Policy, branch_name
from strategic.trees.nodes import RUNNING, Gauge, Progress, do, done_if, first_of, gauge, holds, when

_HOME_CELLS = 9  # A unit this near to the rally point is home. It leaves room for 200 units.
_AT_POST_CELLS = 2.5  # Units that pass one another push each other about this far.
_CHASE_CELLS = 5  # A squad that holds its ground goes no further than this after anybody.
_OUT = ("assault", "reinforcement", "hunt")


@dataclass
class _Push:
    sent: bool = False


def carry_out_the_posture(order_state: OrderState) -> Progress:
    """Send the army out, if the posture says so. One that keeps it in acts through `restrained` instead."""
    order, army, push, fresh = order_state.order, order_state.army, order_state.notes(_Push), order_state.fresh
    assert isinstance(order, PostureOrder)
    push.sent &= not fresh
    if order.stance not in ("attack", "press"):
        return order_state.report("under_way")
    if army.assessment.geography.cut_off:
        return order_state.report("under_way", "no land leads to the enemy, so the army goes as it is shipped")
    out = army.roster.of(*_OUT)
    for squad in out if fresh or order.stance == "press" else ():
        squad.notes(Shortfall).credits = 0
    if push.sent and not out and order.stance == "attack":
        return order_state.report("failed", "the attack was beaten")
    units, least = (
        line_units(army, Claim.URGENT if fresh else Claim.SPARE),
        army.policy.doctrine.ground_attack_group_size,
    )
    if fresh or not out:
        out += filter(None, [army.roster.bid("assault", units.ids, Claim.URGENT, least=1 if fresh else least)])
    push.sent |= bool(out)
    return (
        order_state.report("under_way")
        if out
        else order_state.report("waiting", f"an army: it has {len(units)} of {least}")
    )


def _home_position(squad: Squad) -> complex:
    assessment, surface = squad.army.assessment, squad.surface
    ashore = surface is squad.field.land and squad.rear == assessment.home
    return surface.snap(assessment.rally if ashore else squad.rear, surface.zone_at(squad.centre))


def _at_home(squad: Squad) -> Mask:
    return abs(squad.units.pos - _home_position(squad)) <= _HOME_CELLS


members_at_home = Gauge[Squad]("members at home", lambda squad: int(_at_home(squad).sum()))
members_away = Gauge[Squad]("members away", lambda squad: int((~_at_home(squad)).sum()))


@gauge
def on_home_ground(squad: Squad) -> float:
    return squad.rear == squad.army.assessment.home and squad.surface.zone_at(squad.centre) == squad.surface.zone_at(
        squad.rear
    )


def come_home(squad: Squad) -> Progress:
    squad.objective = _home_position(squad)
    if not squad.army.assessment.hazards.bear_on(squad.centre):
        squad.route = Route()
    return gather(squad, squad.objective, Move, ESCAPE)


def release_units_at_home(squad: Squad) -> Progress:
    """Release the members who are home. It fails while any are left, so that the next branch moves them."""
    squad.army.roster.release(squad.units.id[_at_home(squad)].tolist())
    return done_if(not len(squad.units))


@dataclass
class _Stand(Stint):
    place: complex
    posts: dict[int, complex] = field(default_factory=dict)


def hold_position(squad: Squad) -> Progress:
    """Each unit stays where it was when the order came, and goes back there after a fight."""
    stand, units = squad.carry_on(squad.amid(_Stand) or _Stand(squad.field.tick, squad.centre)), squad.units
    squad.objective = stand.place
    squad.orders.tell([unit for unit in units.ids if unit not in stand.posts], Stop, ESCAPE)
    posts = [stand.posts.setdefault(unit, place) for unit, place in zip(units.ids, units.pos.tolist(), strict=True)]
    strayed = np.abs(units.pos - posts)
    if np.median(strayed) < _CHASE_CELLS and armed_foes.read(squad) and engage(squad):
        return RUNNING
    for unit in units.id[strayed > _AT_POST_CELLS].tolist():
        squad.orders.go((unit,), Move, stand.posts[unit])
    return RUNNING


def restrains(policy: Policy, mission: Mission) -> bool:
    """Whether the order that keeps the army in applies to this mission."""
    return policy.restraint is not None and (
        mission.reach == "attack" or (mission.reach == "abroad" and policy.restraint[0] == "come_home")
    )


def restrained(policy: Policy, mission: Mission) -> Behaviour:
    """The tree that replaces a mission's own while an order keeps the army in. Units that reach home are released."""
    assert policy.restraint
    stance, order = policy.restraint
    flying = Gauge[Squad]("flying", lambda squad: squad.surface is squad.field.terrain.sky)
    homeward = first_of(
        "return home",
        None if mission.adopts else when(holds(on_home_ground), members_at_home > 0, do(release_units_at_home)),
        when(members_away > 0, do(come_home)),
    )
    return first_of(
        branch_name(order),
        when(holds(flying), first_of("stay over the base", do(air.scramble), do(air.go_home))),
        None if stance == "hold" else homeward,
        do(hold_position),
    )
