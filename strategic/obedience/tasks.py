"""A task's branch of the orders' tree: it gets the units, or has them built, and sees how the task ends."""

import math
from dataclasses import dataclass
from dataclasses import field as default

import numpy as np

from battlefield.actors import Actors
from battlefield.arrays import Mask, Places, centre_of, clearance, middle
from groundwork.problems import InputError, choose
from operational.orders import BASES, TASKS, TaskOrder, parts_of
from operational.wording import many
from strategic.base.limits import named
from strategic.missions import MISSIONS
from strategic.missions.raid import FAST
from strategic.missions.riding import Ride
from strategic.obedience.desk import Docket
from strategic.obedience.supply import ask_for, check_buildable, hindrance, kinds_of
from strategic.squad import Squad
from strategic.tree import Progress

AT_THE_PLACE = 12.0  # Cells within which something is at the place that a task names.
_USUAL = {"raid": FAST, "scout": ("ranger", "dog", "rifleman", "light_tank", "flak_truck"), "capture": ("engineer",)}
"""Who goes if the order does not say, the best first."""
_STANDING = ("defend", "guard", "gather")
"""With no count, these take in whoever is built later."""
_PRIZES = ("yard", "factory", "refinery", "barracks")
_A_PARTY, _MOST_PRIZES, _MOST_TRANSPORTS = 3, 6, 6  # Engineers for a base; for many sites; transports for a task.
_ON_FOOT = 6.0  # A place counts as reached from this near.
_ALL_CLEAR_TICKS = 1500  # The whole army stays so long at an ally's base after the last attack on it.
_SAME_SITE = 1.5  # Cells within which a building is the one at a site.


@dataclass
class Errand:
    """A squad's part in a task."""

    docket: Docket | None = None
    way: list[complex] | None = None
    """The places that it has still to pass, once it has set out."""
    riding: bool = False


@dataclass
class Undertaking:
    sent: bool = False
    squads: list[Squad] = default(default_factory=list)
    place: complex = 0j
    found: bool = False
    """Whether any of what it is to attack has been seen."""
    sought: set[complex] = default(default_factory=set)
    """The places of the buildings that it has been after."""
    quiet_since: int = 0
    taken_by: int = 0
    """The order that took its last units."""


def task_of(docket: Docket) -> TaskOrder:
    assert isinstance(docket.order, TaskOrder)
    return docket.order


def _where(order: TaskOrder) -> str:
    if order.do == "capture" and not order.where:
        return "derrick near our_base" if set(order.target) <= {"derrick", "tech_site"} else "enemy_base"
    return order.where or ("enemy_base" if order.do in ("attack", "raid", "scout") else "our_base")


def check_task(docket: Docket) -> None:
    """Raises `InputError` if it cannot be done here."""
    order, field, catalogue = task_of(docket), docket.field, docket.field.catalogue
    if order.do not in TASKS:
        choose("task or mission", order.do, (*TASKS, *(name for name in MISSIONS if name != "task")))
    if order.who and not field.units.having(named(field, *order.who)).ids:
        check_buildable(docket, order.who)
    if order.who and not (_eligible(docket) & ~catalogue.fixed).any():
        raise InputError(f"{many(order.who, either=True)} cannot {order.do}")
    if order.ride:
        check_buildable(docket, ("apc", "ranger"))
    named(field, *order.target)
    place, land = docket.find(_where(order)), field.land
    if order.via:
        docket.atlas.way(order.via, place)
    walking = not (_eligible(docket) & catalogue.of("air", "naval")).any()
    if walking and land.standoff(np.array([place]), land.zone_at(docket.post.situation.home))[0] > AT_THE_PLACE:
        raise InputError("no land leads there")


def _eligible(docket: Docket) -> Mask:
    order, field, catalogue = task_of(docket), docket.field, docket.field.catalogue
    soldierly = catalogue.fighter | catalogue.of("medic", "mechanic")
    if order.do == "capture":
        return catalogue.of("engineer")
    if not (names := order.who or _USUAL.get(order.do)):
        return soldierly & catalogue.of("infantry", "vehicle") & ~catalogue.of("demo_truck")
    arms = [name for name in names if name in ("infantry", "vehicle", "air", "naval")]
    return named(field, *arms) & soldierly | named(field, *(name for name in names if name not in arms))


def prizes(docket: Docket) -> Places:
    """The places of the buildings that a capture is after, the best first."""
    order, field, catalogue = task_of(docket), docket.field, docket.field.catalogue
    where, place = _where(order), docket.notes(Undertaking).place
    if parts_of(where)[0] == "derrick" or (order.target and set(order.target) <= {"derrick", "tech_site"}):
        sought = named(field, *order.target or ("derrick",))
        sites = [
            one for one in field.terrain.info.sites if one.type in catalogue.kind and sought[catalogue.kind[one.type]]
        ]
        places = np.array([centre_of(site.x, site.y) for site in sites], complex)
        places = places[np.argsort(np.abs(places - place), kind="stable")]
        places = places[field.land.standoff(places, field.land.zone_at(docket.post.situation.home)) < _ON_FOOT]
        places = places[: order.count or (1 if order.where else _MOST_PRIZES)]
        return places[clearance(places, field.friends.having(sought).pos) > _SAME_SITE]
    known = field.enemies.having(named(field, *order.target or _PRIZES)).within(2 * AT_THE_PLACE, place)
    rank = [
        _PRIZES.index(role) if role in _PRIZES else len(_PRIZES)
        for role in (catalogue.role[kind] for kind in known.kind)
    ]
    return (known.pos - catalogue.offset[known.kind] + (0.5 + 0.5j))[np.argsort(rank, kind="stable")]


def quarry(docket: Docket) -> Actors:
    """What an attack has still to destroy."""
    order, field, catalogue = task_of(docket), docket.field, docket.field.catalogue
    enemies = field.enemies.having(~catalogue.of("wall", "mine", "air"))
    if _where(order) != "enemy_base":
        enemies = enemies.within(AT_THE_PLACE, docket.notes(Undertaking).place)
    elif not order.target:
        enemies = field.enemy_bases
    return enemies.having(named(field, *order.target)) if order.target else enemies


def _wanted(docket: Docket, there_are: int) -> int:
    """How many must be there before it sets out; 0 for whoever there is."""
    order, config = task_of(docket), docket.post.config
    if order.count or (order.share and there_are):
        return order.count or max(1, round(order.share * there_are))
    if order.do == "capture":
        return (
            max(1, min(len(prizes(docket)), _MOST_PRIZES))
            if _where(order) != "enemy_base" or order.target
            else _A_PARTY
        )
    usual = {"scout": 1, "raid": config.detachments.raiders, "guard": config.defence.escort}
    return min(usual.get(order.do, 0), there_are or 1) * (not order.who or not there_are or order.do == "scout")


def _may_take(docket: Docket, squad: Squad | None) -> bool:
    """From another task: only as it begins, and only where the order plainly means those units."""
    other = squad.notes(Errand).docket if squad and squad.mission == "task" else None
    if other is None or other.status in ("done", "failed") or docket.desk.dockets.get(other.order.id) is not other:
        return True
    mine, theirs = task_of(docket), task_of(other)
    if docket.began != docket.field.tick or other is docket or (mine.by, theirs.by) == ("staff", "user"):
        return False
    counted, limited = (
        bool(mine.count or mine.share or mine.do in _USUAL),
        bool(theirs.count or theirs.share or theirs.do in _USUAL),
    )
    earlier = other.began < docket.began
    return (not limited and (counted or earlier or (bool(mine.who) and not theirs.who))) or (earlier and bool(mine.who))


def _enlist(docket: Docket, kinds: Mask, most: int | None, least: int = 1, apart: bool = False) -> None:
    """First those at leisure, and near to the place or to their transports. Land, sea and air are apart."""
    field, roster, state = docket.field, docket.post.roster, docket.notes(Undertaking)
    units = field.units.having(kinds)
    units = units[[row for row, unit in enumerate(units.ids) if _may_take(docket, roster.owner.get(unit))]]
    busy = [MISSIONS[roster.owner[unit].mission].hold if unit in roster.owner else 0 for unit in units.ids]
    fast = -field.catalogue.speed[units.kind] * (task_of(docket).do in _USUAL)
    carriers = field.units.having(field.catalogue.of("apc") & task_of(docket).ride)
    near = middle(carriers.pos) if len(carriers) else state.place
    units = units[
        np.lexsort((np.abs(units.pos - near), fast, np.array(busy)))[: most if most is None else max(0, most)]
    ]
    domains = np.array([field.catalogue.types[kind].domain for kind in units.kind])
    for domain in np.unique(domains).tolist() if len(units) >= least else ():
        ids, surface = units.id[domains == domain].tolist(), field.terrain.surface(domain)
        for other in {roster.owner[unit].notes(Errand).docket for unit in ids if unit in roster.owner} - {None, docket}:
            assert other
            other.notes(Undertaking).taken_by = docket.order.id
        same = (one for one in state.squads if len(one.units) and one.surface is surface and not apart)
        if (squad := roster.bid(next(same, "task"), ids, np.inf)) and squad not in state.squads:
            squad.notes(Errand).docket = docket
            state.squads.append(squad)


def _have(docket: Docket, kinds: Mask) -> int:
    return sum(int(kinds[squad.units.kind].sum()) for squad in docket.notes(Undertaking).squads)


def _muster(docket: Docket) -> str:
    """What it still waits for, if anything."""
    order, field, state, kinds = task_of(docket), docket.field, docket.notes(Undertaking), _eligible(docket)
    wanted = _wanted(docket, len(field.units.having(kinds)))
    _enlist(docket, kinds, wanted - _have(docket, kinds) if wanted else None)
    if not wanted and docket.began != field.tick and order.do not in _STANDING:
        wanted = docket.post.brief.doctrine.ground_attack_group_size
    names, have = order.who or _USUAL.get(order.do, ()), _have(docket, kinds)
    names = ("engineer",) if order.do == "capture" else tuple(name for name in names if kinds_of(field, name))
    if have < max(1, wanted):
        if names:
            queued = docket.desk.production.limits.count(kinds) - int(field.counts @ kinds)
            name = (
                min(names, key=lambda one: _have(docket, named(field, one)))
                if order.who
                else min(names, key=lambda one: field.catalogue.cost[kinds_of(field, one)[0]])
            )
            if (short := max(1, wanted) - have - queued) > 0:
                ask_for(docket, name, short)
        return f"it has {have} of {max(1, wanted)} {many(order.who or names[:1], either=True) or 'units'}"
    carriers, soldiers = field.catalogue.of("apc", "ranger"), _have(docket, field.catalogue.of("infantry"))
    if order.ride and soldiers and (carrier := field.tech.nearest("apc")) is not None:
        wanted = min(_MOST_TRANSPORTS, math.ceil(soldiers / field.catalogue.types[carrier].seats))
        _enlist(docket, carriers, wanted - _have(docket, carriers))
        if (short := wanted - _have(docket, carriers)) > 0:
            if (short := short - docket.desk.production.queues.coming(carrier) + int(field.counts[carrier])) > 0:
                ask_for(docket, field.catalogue.role[carrier], short)
            return f"it has {_have(docket, carriers)} of {wanted} transports"
        for squad in state.squads:
            if squad.surface is field.land:
                squad.notes(Errand).riding, squad.notes(Ride).boarding_since = True, field.tick
    return ""


def _outcome(docket: Docket) -> str | None:
    """Why it is done, if it is."""
    order, field, state = task_of(docket), docket.field, docket.notes(Undertaking)
    here = [squad for squad in state.squads if len(squad.units)]
    reach = [docket.post.objectives.standoff(squad, np.array([state.place]))[0] for squad in here]
    arrived = any(abs(one.centre - state.place) < gap + _ON_FOOT for one, gap in zip(here, reach, strict=True))
    if order.do == "attack":
        left = quarry(docket)
        state.found |= bool(len(left))
        beaten = not any(docket.post.objectives.within_reach(squad, left).any() for squad in here)
        looked = not len(docket.post.objectives.unexplored_spawns()) if _where(order) == "enemy_base" else arrived
        finished = here and beaten and (state.found if order.target else looked)
        return "nothing is left there that it can hit" if finished else None
    if order.do == "scout":
        return (
            "the place has been seen"
            if field.sees(state.place) and (arrived or _where(order) == "enemy_base")
            else None
        )
    if order.do == "capture":
        places = prizes(docket)
        state.sought.update(places.tolist())
        corners = field.buildings.pos - field.catalogue.offset[field.buildings.kind] + (0.5 + 0.5j)
        taken = len(state.sought.intersection(corners.tolist()))
        spent = state.sent and not any(
            field.catalogue.of("engineer")[
                [field.aboard.get(unit, 0) for unit in squad.members if unit in field.aboard]
                + squad.units.kind.tolist()
            ].any()
            for squad in state.squads
        )
        over = not len(places) and (_where(order) != "enemy_base" or taken)
        return f"{taken or 'none was left to be'} taken" if over or (spent and taken) else None
    if order.do == "defend" and order.where == "ally_base" and not (order.until or order.count or order.share):
        state.quiet_since = (
            state.quiet_since if arrived and not len(docket.post.situation.team.intruders) else field.tick
        )
        return "all is quiet there" if field.tick - state.quiet_since > _ALL_CLEAR_TICKS else None
    followed = any(other.order.after == order.id for other in docket.desk.pending)
    return "they are there" if order.do == "gather" and arrived and followed else None


def see_to_the_task(docket: Docket) -> Progress:
    order, post, state = task_of(docket), docket.post, docket.notes(Undertaking)
    state.squads, where = [squad for squad in state.squads if squad.members], _where(order)
    if docket.began == docket.field.tick or where in BASES or parts_of(where)[1] == "enemy_base":
        state.place = post.situation.rally if where == "our_base" else docket.find(where)
    if (state.sent or order.do == "capture") and (outcome := _outcome(docket)) is not None:
        return docket.report("done", outcome)
    if not state.sent:
        if lacking := _muster(docket):
            return docket.report("waiting", "; ".join(filter(None, (lacking, hindrance(docket)))))
        state.sent = True
        for squad in state.squads if order.do not in TASKS else ():
            squad.objective = state.place
            squad.become(choose("mission", order.do, MISSIONS))
    elif not state.squads:
        if order.do not in TASKS:
            return docket.report("done", "its squad has ended")
        return docket.report(
            "failed", f"order {state.taken_by} took its units" if state.taken_by else "its units are lost"
        )
    elif not (order.count or order.share) and (order.who or order.do != "guard"):
        if order.do in _STANDING:
            _enlist(docket, _eligible(docket), None)
        elif order.do == "attack" and not order.ride:
            _enlist(docket, _eligible(docket), None, post.brief.doctrine.ground_attack_group_size, apart=True)
    return docket.report("under_way", f"{sum(len(squad.members) for squad in state.squads)} strong")
