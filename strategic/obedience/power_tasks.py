"""Orders to use a support power: get it, clear or gather our units, fire it, and see that it worked."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy import ndimage
from scipy.optimize import linear_sum_assignment

from battlefield.actors import ACTIVITY, IDLE, NOBODY, Actors
from battlefield.arrays import Mask, Places, cell_of, clearance, gaps, middle, nearest, square
from battlefield.terrain import Surface
from bridge.rules import PowerType
from groundwork.problems import InputError, choose
from operational.orders import POWERS
from operational.wording import many
from strategic.base.limits import named
from strategic.base.powers import Aim, covered, danger_cells, fire, footprint, held_back_by, spared, thickest
from strategic.cause import NEVER
from strategic.missions import MISSIONS
from strategic.missions.sortie import LineUp
from strategic.obedience.desk import Docket
from strategic.obedience.supply import ask_for, check_buildable, hindrance, kinds_of
from strategic.obedience.tasks import task_of
from strategic.roster import Claim
from strategic.squad import Squad
from strategic.tree import Progress

_ON_UNITS = ("shield", "chronoshift")
_BASE_CELLS = 14  # What lies this near to a place is at it.
_ESCAPE_SHARE = 0.5  # Of a missile's flight, the share in which units must be able to get clear, as crowds are slow.
_CONFIRM_TICKS = 72  # Long enough for a power that was used to show in a state.
_SHIFTED_CELLS = 5  # A unit this near to where it was sent has arrived.
_ELBOW_CELLS = 4  # Units line up this far from others, who would be taken along.


class _Wait(Exception):
    """Why the power is not used yet."""


class _Fail(Exception):
    """Why the order is given up."""


@dataclass
class _Use:
    """How far the order has got."""

    place: complex | None = None
    """The aim of a strike, or the middle of the cells on which units line up."""
    since: int = NEVER
    """When our units began to get clear, or to gather."""
    squad: Squad | None = None
    fired: int = NEVER
    key: str = ""
    target: complex = 0j
    units: Actors = NOBODY
    """Those that it was used on."""


def _kinds(docket: Docket) -> list[str]:
    return [choose("power", name, POWERS) for name in task_of(docket).target or ("nuke",)]


def _providers(docket: Docket) -> list[int]:
    field, kinds = docket.field, _kinds(docket)
    have = np.flatnonzero(field.counts).tolist()
    return [
        one for one in (*have, *field.tech.possible) if any(p.kind in kinds for p in field.catalogue.types[one].powers)
    ]


def _affected(docket: Docket, kind: str) -> Mask:
    """By kind of actor, whether a power on units works on it."""
    catalogue = docket.field.catalogue
    if kind == "shield":
        return ~catalogue.of("infantry", "air", "wall", "mine")
    return np.array(["chronoshiftable" in actor.abilities for actor in catalogue.types]) & ~catalogue.fixed


def _who(docket: Docket) -> tuple[str, ...]:
    return task_of(docket).who or ("tank",)


def check_power(docket: Docket) -> None:
    """Raises `InputError` if it cannot be done here."""
    field, kinds, who = docket.field, _kinds(docket), _who(docket)
    if not _providers(docket):
        raise InputError(f"{field.hello.faction.title()} has no {' or '.join(kinds)}")
    for kind in (kind for kind in kinds if kind in _ON_UNITS):
        if not (named(field, *who) & _affected(docket, kind)).any():
            raise InputError(f"the {kind} does not work on {many(who, either=True)}")
        if not field.counts @ named(field, *who):
            check_buildable(docket, who)


def _ready_power(docket: Docket) -> PowerType:
    """Has the building that gives it put up, if need be."""
    field, order, brief, kinds = docket.field, task_of(docket), docket.post.brief, _kinds(docket)
    powers = [one for one in field.state.support_powers if field.catalogue.power_kinds.get(one.key) in kinds]
    if not powers:
        if not any(map(docket.desk.production.queues.coming, providers := _providers(docket))):
            ask_for(docket, field.catalogue.types[providers[0]].name, 1)
        raise _Wait(hindrance(docket) or "the building that gives it")
    ready = [field.catalogue.powers[one.key] for one in powers if one.ready]
    if not ready:
        docket.notes(_Use).place = None
        ticks = min(one.remaining_ticks for one in powers)
        raise _Wait(f"{ticks:,} ticks for it to charge" if ticks else "power for the building that gives it")
    if order not in brief.active:  # The orders that came with it have not all begun, and one may hold the power.
        raise _Wait("the orders given with it")
    holders = [held_back_by(brief, power.kind, order) for power in ready]
    if all(holders):
        raise _Wait(f"order {max(holder.id for holder in holders if holder)} holds it back")
    return ready[holders.index(None)]


def _target(docket: Docket) -> complex:
    """The place named. For the enemy's base, the middle of what is known of it."""
    where = task_of(docket).where or "enemy_base"
    place = docket.find(where)
    base = docket.field.enemy_bases.within(_BASE_CELLS, place) if where == "enemy_base" else NOBODY
    return middle(base.pos) if len(base) else place


def _out_of_patience(docket: Docket) -> bool:
    return docket.field.tick - docket.notes(_Use).since > docket.post.config.powers.patience_ticks


def _spares_buildings(docket: Docket, power: PowerType, aims: Places) -> Mask:
    """By aim, whether no building of ours or an ally's would be much hurt."""
    field, config = docket.field, docket.post.config
    buildings = field.friends.having(field.catalogue.fixed & ~field.catalogue.of("wall", "mine"))
    berth = np.full(len(buildings), danger_cells(power, config))
    if power.blast:
        bearable = config.powers.building_harm * buildings.hp
        berth = np.minimum(berth, (np.array(power.blast) >= bearable[:, None]).sum(axis=1))
    return np.asarray((gaps(aims, buildings.pos) > berth).all(axis=1))


def _too_slow(docket: Docket, power: PowerType, units: Actors) -> int:
    """How many of these could not get clear before it lands. Only those in a squad are told to."""
    field, hazards, late = docket.field, docket.post.situation.hazards, 0
    for unit, kind, place in zip(units.ids, units.kind.tolist(), units.pos.tolist(), strict=True):
        surface = field.terrain.surface(field.catalogue.types[kind].domain)
        reach = field.catalogue.speed[kind] * power.delay_ticks * _ESCAPE_SHARE * (unit in docket.post.roster.owner)
        late += hazards.exits(surface)[0][surface.shore()[surface.index(place)]] > reach
    return late


def _aim_a_strike(docket: Docket, power: PowerType) -> Aim:
    """Aim clear of friendly buildings, wait for allies to leave, and move our own units out."""
    field, config, hazards, use = docket.field, docket.post.config, docket.post.situation.hazards, docket.notes(_Use)
    if not (cells := danger_cells(power, config)):
        return _target(docket), None
    if use.place is None or not _spares_buildings(docket, power, np.array([use.place]))[0]:
        place = _target(docket)
        aims = field.land.places(field.land.indices(square(place, config.powers.aim_slack)))
        if not len(aims := aims[_spares_buildings(docket, power, aims)]):
            raise _Fail("it would fall on our own or an ally's buildings")
        use.place, use.since = complex(aims[nearest(aims, place)]), field.tick
    if len(field.allies.having(~field.catalogue.fixed).within(cells, use.place)):
        use.place = None
        raise _Wait("an ally's units to leave the place")
    hazards.expect_a_blast(
        use.place, cells, 2 * config.attention.quiet_ticks + config.attention.ticks_between_decisions
    )
    if late := _too_slow(docket, power, field.units.within(cells, use.place)):
        if _out_of_patience(docket):
            raise _Fail(f"{late} of our units could not get clear")
        raise _Wait(f"{late} of our units to get clear")
    return use.place, None


def _choose_units(docket: Docket, power: PowerType) -> tuple[Actors, int]:
    """Those that the order may mean, and how many of them the power is for. Missing ones are built."""
    order, field, who = task_of(docket), docket.field, _who(docket)
    kinds = named(field, *who) & _affected(docket, power.kind)
    units = field.everyone.having(kinds).without(spared(field, power))
    asked = order.count or max(1, round((order.share or 1) * len(units)))
    wanted = 1 if field.catalogue.fixed[kinds].all() else min(asked, len(footprint(power)))
    if len(units) < wanted:
        queued = docket.desk.production.limits.count(kinds) - int(field.counts @ kinds)
        if (short := wanted - len(units) - queued) > 0 and (names := [one for one in who if kinds_of(field, one)]):
            ask_for(docket, names[0], short)
        raise _Wait(f"it has {len(units)} of {wanted} {many(who, either=True)}")
    return units, wanted


def _free_footprints(docket: Docket, power: PowerType, surface: Surface, aims: Places, open_cells: Mask) -> Places:
    """The aims at which every cell of the footprint is open, and clear of known buildings."""
    field = docket.field
    ground = field.ground.of(field.buildings, field.enemies, field.allies)
    free = open_cells & surface.passable.ravel() & ~ground.solid & ~ground.doors
    return aims[free[surface.indices(aims[:, None] + footprint(power))].all(axis=1)]


def _surface(docket: Docket, units: Actors) -> Surface:
    return docket.field.terrain.surface(docket.field.catalogue.types[units.kind[0]].domain)


def _landing(docket: Docket, power: PowerType, units: Actors) -> complex:
    """The free ground nearest to the target. The game shifts nobody to a cell that is taken or unexplored."""
    field, surface, place = docket.field, _surface(docket, units), _target(docket)
    open_cells = field.memory.last_seen >= 0
    open_cells[surface.indices((field.units + field.in_sight + field.allies).pos)] = False
    aims = surface.places(surface.indices(square(place, _BASE_CELLS)))
    if not len(aims := _free_footprints(docket, power, surface, aims, open_cells)):
        raise _Wait("explored and open ground there to land on")
    return complex(aims[nearest(aims, place)])


def _line_up_spot(docket: Docket, power: PowerType, units: Actors) -> complex:
    """Open ground near these units, away from all others and from where the reserve stands."""
    field, surface, centre = docket.field, _surface(docket, units), middle(units.pos)
    roomy = ndimage.binary_erosion((surface.zone == surface.zone_at(centre)).reshape(surface.passable.shape)).ravel()
    aims = surface.places(surface.indices(square(centre, _BASE_CELLS)))
    if not len(aims := _free_footprints(docket, power, surface, aims, roomy)):
        raise _Fail("there is no room to gather the units")
    others = np.append((field.everyone.without(units) + field.in_sight).pos, docket.post.situation.rally)
    crowded = np.maximum(0, _ELBOW_CELLS - clearance(aims, others)).round()
    return complex(aims[np.lexsort((np.abs(aims - centre), crowded))[0]])


def _hold_on(docket: Docket, units: Actors, wanted: int) -> float:
    """The highest hold of a squad on the first `wanted` of these units."""
    owner = docket.post.roster.owner
    return max((MISSIONS[owner[unit].mission].hold for unit in units.ids[:wanted] if unit in owner), default=0)


def _best_first(docket: Docket, units: Actors, near: complex) -> Actors:
    """Those already lining up, then those that no other order holds, then the nearest."""
    owner, squad = docket.post.roster.owner, docket.notes(_Use).squad
    ours = [squad is not None and owner.get(unit) is squad for unit in units.ids]
    held = [unit in owner and MISSIONS[owner[unit].mission].hold >= Claim.ORDERED for unit in units.ids]
    return units[np.lexsort((np.abs(units.pos - near), np.array(held), np.logical_not(ours)))]


def _keep_the_squad(docket: Docket, cells: dict[int, complex]) -> None:
    if squad := docket.notes(_Use).squad:
        attention, notes = docket.post.config.attention, squad.notes(LineUp)
        notes.cells = cells
        notes.until = docket.field.tick + 2 * attention.quiet_ticks + attention.ticks_between_decisions


def _enlist(docket: Docket, units: Actors) -> None:
    use = docket.notes(_Use)
    if not (use.squad and use.squad.members):
        use.squad, use.place = None, None
    use.squad = docket.post.roster.bid(use.squad or "line up", units.ids, np.inf) or use.squad


def _gather(docket: Docket, power: PowerType, units: Actors, bystanders: Actors) -> complex:
    """Line the units up on the power's footprint. Returns the aim that covers them, or most of them if it is late."""
    field, use = docket.field, docket.notes(_Use)
    _enlist(docket, units)
    if use.place is None:
        use.place, use.since = _line_up_spot(docket, power, units), field.tick
    idle = bystanders[bystanders.column(ACTIVITY) == IDLE]
    if covered(field, power, np.array([use.place]), idle).any():
        use.place = _line_up_spot(docket, power, units)
    cells = use.place + footprint(power)
    rows, columns = linear_sum_assignment(gaps(units.pos, cells) ** 0.5)
    _keep_the_squad(docket, dict(zip(units.id[rows].tolist(), cells[columns].tolist(), strict=True)))
    aim, credits = thickest(field, power, units, bystanders)
    still = (units.column(ACTIVITY) == IDLE).all()
    if credits and ((still and credits == field.value(units)) or _out_of_patience(docket)):
        return aim
    raise _Wait(f"{len(units)} {many(_who(docket), either=True)} to gather")


def _aim_a_shield(docket: Docket, power: PowerType) -> Aim:
    """Units that are in the field are not taken out of it to line up, unless the order gives a number."""
    order, field, use = task_of(docket), docket.field, docket.notes(_Use)
    units, wanted = _choose_units(docket, power)
    near = docket.find(order.where) if order.where else thickest(field, power, units)[0]
    units = _best_first(docket, units, near)
    if field.catalogue.fixed[units.kind[0]]:
        use.units = units[[0]]
        return complex(units.pos[0]), None
    if use.place is None and not order.count and _hold_on(docket, units, wanted) >= Claim.LINE:
        aim, credits = thickest(field, power, units.within(_BASE_CELLS, complex(units.pos[0])))
        if not credits:
            raise _Wait("a moment when it would cover no enemy")
    else:
        aim = _gather(docket, power, units[list(range(wanted))], NOBODY)
    use.units = units[covered(field, power, np.array([aim]), units)[0]]
    return aim, None


def _aim_a_chronoshift(docket: Docket, power: PowerType) -> Aim:
    field, use = docket.field, docket.notes(_Use)
    units, wanted = _choose_units(docket, power)
    units = _best_first(docket, units, thickest(field, power, units)[0])[list(range(wanted))]
    landing = _landing(docket, power, units)
    source = _gather(docket, power, units, field.units.having(_affected(docket, power.kind)).without(units))
    use.units = units[covered(field, power, np.array([source]), units)[0]]
    return landing, source


_AIMS: dict[str, Callable[[Docket, PowerType], Aim]] = {"shield": _aim_a_shield, "chronoshift": _aim_a_chronoshift}


def _confirm(docket: Docket) -> Progress:
    """Report what the game shows of the power that was fired.

    The game refuses only a power that is not ready. So one that is charging has been used, and so has one that is
    still ready after its command has gone, which a scenario recharges at once.
    """
    order, field, use = task_of(docket), docket.field, docket.notes(_Use)
    power = next((one for one in field.state.support_powers if one.key == use.key), None)
    waited = field.tick - max(use.fired, docket.desk.orders.delayed) >= _CONFIRM_TICKS
    worked, count = power is not None and (power.remaining_ticks > 0 or (power.ready and waited)), len(use.units)
    if field.catalogue.power_kinds[use.key] == "chronoshift":
        count = int(np.isin(field.units.within(_SHIFTED_CELLS, use.target).id, use.units.id).sum())
        worked = count == len(use.units) or (waited and count > 0)
    if not worked and not waited:
        _keep_the_squad(docket, {})  # Any order to a unit would cancel its teleport.
        return docket.report("under_way", "it has been fired")
    if use.squad:
        use.squad.disband()
    if not worked:
        return docket.report("failed", "the game did not carry it out")
    x, y = cell_of(use.target)
    on_whom = f" on {count} of {max(order.count, len(use.units))}" if len(use.units) else ""
    return docket.report("done", f"used{on_whom} at {x},{y}")


def use_the_power(docket: Docket) -> Progress:
    use = docket.notes(_Use)
    if use.fired != NEVER:
        return _confirm(docket)
    try:
        power = _ready_power(docket)
        aim = _AIMS.get(power.kind, _aim_a_strike)(docket, power)
    except _Wait as reason:
        return docket.report("waiting", str(reason))
    except (_Fail, InputError) as reason:
        return docket.report("failed", str(reason))
    fire(docket.post, docket.desk.orders, power, aim, task_of(docket))
    use.fired, use.key, use.target = docket.field.tick, power.key, aim[0]
    return _confirm(docket)
