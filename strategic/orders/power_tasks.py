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
from operational.doctrine.orders import POWERS
from operational.doctrine.wording import many
from strategic.army.missions import MISSIONS
from strategic.army.missions.chrono_strike import LineUp
from strategic.army.roster import Claim
from strategic.army.squad import Squad
from strategic.base.limits import named
from strategic.base.powers import Aim, covered, danger_cells, fire, footprint, held_back_by, spared, thickest
from strategic.orders.production_orders import ask_for, check_buildable, hindrance, kinds_of
from strategic.orders.tasks import task_of
from strategic.orders.tracker import OrderState
from strategic.trees.cause import NEVER
from strategic.trees.nodes import Progress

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


def _kinds(order_state: OrderState) -> list[str]:
    return [choose("power", name, POWERS) for name in task_of(order_state).target or ("nuke",)]


def _providers(order_state: OrderState) -> list[int]:
    field, kinds = order_state.field, _kinds(order_state)
    have = np.flatnonzero(field.counts).tolist()
    return [
        one for one in (*have, *field.tech.possible) if any(p.kind in kinds for p in field.catalogue.types[one].powers)
    ]


def _affected(order_state: OrderState, kind: str) -> Mask:
    """By kind of actor, whether a power on units works on it."""
    catalogue = order_state.field.catalogue
    if kind == "shield":
        return ~catalogue.of("infantry", "air", "wall", "mine")
    return np.array(["chronoshiftable" in actor.abilities for actor in catalogue.types]) & ~catalogue.fixed


def _who(order_state: OrderState) -> tuple[str, ...]:
    return task_of(order_state).who or ("tank",)


def check_power(order_state: OrderState) -> None:
    """Raises `InputError` if it cannot be done here."""
    field, kinds, who = order_state.field, _kinds(order_state), _who(order_state)
    if not _providers(order_state):
        raise InputError(f"{field.hello.faction.title()} has no {' or '.join(kinds)}")
    for kind in (kind for kind in kinds if kind in _ON_UNITS):
        if not (named(field, *who) & _affected(order_state, kind)).any():
            raise InputError(f"the {kind} does not work on {many(who, either=True)}")
        if not field.counts @ named(field, *who):
            check_buildable(order_state, who)


def _ready_power(order_state: OrderState) -> PowerType:
    """Has the building that gives it put up, if need be."""
    field, order, policy, kinds = order_state.field, task_of(order_state), order_state.army.policy, _kinds(order_state)
    powers = [one for one in field.state.support_powers if field.catalogue.power_kinds.get(one.key) in kinds]
    if not powers:
        if not any(map(order_state.tracker.production.queues.coming, providers := _providers(order_state))):
            ask_for(order_state, field.catalogue.types[providers[0]].name, 1)
        raise _Wait(hindrance(order_state) or "the building that gives it")
    ready = [field.catalogue.powers[one.key] for one in powers if one.ready]
    if not ready:
        order_state.notes(_Use).place = None
        ticks = min(one.remaining_ticks for one in powers)
        raise _Wait(f"{ticks:,} ticks for it to charge" if ticks else "power for the building that gives it")
    if order not in policy.active:  # The orders that came with it have not all begun, and one may hold the power.
        raise _Wait("the orders given with it")
    holders = [held_back_by(policy, power.kind, order) for power in ready]
    if all(holders):
        raise _Wait(f"order {max(holder.id for holder in holders if holder)} holds it back")
    return ready[holders.index(None)]


def _target(order_state: OrderState) -> complex:
    """The place named. For the enemy's base, the middle of what is known of it."""
    where = task_of(order_state).where or "enemy_base"
    place = order_state.find(where)
    base = order_state.field.enemy_bases.within(_BASE_CELLS, place) if where == "enemy_base" else NOBODY
    return middle(base.pos) if len(base) else place


def _out_of_patience(order_state: OrderState) -> bool:
    return order_state.field.tick - order_state.notes(_Use).since > order_state.army.config.powers.patience_ticks


def _spares_buildings(order_state: OrderState, power: PowerType, aims: Places) -> Mask:
    """By aim, whether no building of ours or an ally's would be much hurt."""
    field, config = order_state.field, order_state.army.config
    buildings = field.friends.having(field.catalogue.fixed & ~field.catalogue.of("wall", "mine"))
    berth = np.full(len(buildings), danger_cells(power, config))
    if power.blast:
        bearable = config.powers.building_harm * buildings.hp
        berth = np.minimum(berth, (np.array(power.blast) >= bearable[:, None]).sum(axis=1))
    return np.asarray((gaps(aims, buildings.pos) > berth).all(axis=1))


def _too_slow(order_state: OrderState, power: PowerType, units: Actors) -> int:
    """How many of these could not get clear before it lands. Only those in a squad are told to."""
    field, hazards, late = order_state.field, order_state.army.assessment.hazards, 0
    for unit, kind, place in zip(units.ids, units.kind.tolist(), units.pos.tolist(), strict=True):
        surface = field.terrain.surface(field.catalogue.types[kind].domain)
        reach = (
            field.catalogue.speed[kind] * power.delay_ticks * _ESCAPE_SHARE * (unit in order_state.army.roster.owner)
        )
        late += hazards.exits(surface)[0][surface.shore()[surface.index(place)]] > reach
    return late


def _aim_a_strike(order_state: OrderState, power: PowerType) -> Aim:
    """Aim clear of friendly buildings, wait for allies to leave, and move our own units out."""
    field, config, use = order_state.field, order_state.army.config, order_state.notes(_Use)
    if not (cells := danger_cells(power, config)):
        return _target(order_state), None
    if use.place is None or not _spares_buildings(order_state, power, np.array([use.place]))[0]:
        place = _target(order_state)
        aims = field.land.places(field.land.indices(square(place, config.powers.aim_slack)))
        if not len(aims := aims[_spares_buildings(order_state, power, aims)]):
            raise _Fail("it would fall on our own or an ally's buildings")
        use.place, use.since = complex(aims[nearest(aims, place)]), field.tick
    if len(field.allies.having(~field.catalogue.fixed).within(cells, use.place)):
        use.place = None
        raise _Wait("an ally's units to leave the place")
    order_state.army.powers.announce_blast(
        use.place, cells, 2 * config.attention.quiet_ticks + config.attention.ticks_between_decisions
    )
    if late := _too_slow(order_state, power, field.units.within(cells, use.place)):
        if _out_of_patience(order_state):
            raise _Fail(f"{late} of our units could not get clear")
        raise _Wait(f"{late} of our units to get clear")
    return use.place, None


def _choose_units(order_state: OrderState, power: PowerType) -> tuple[Actors, int]:
    """Those that the order may mean, and how many of them the power is for. Missing ones are built."""
    order, field, who = task_of(order_state), order_state.field, _who(order_state)
    kinds = named(field, *who) & _affected(order_state, power.kind)
    units = field.everyone.having(kinds).without(spared(field, power))
    asked = order.count or max(1, round((order.share or 1) * len(units)))
    wanted = 1 if field.catalogue.fixed[kinds].all() else min(asked, len(footprint(power)))
    if len(units) < wanted:
        queued = order_state.tracker.production.limits.count(kinds) - int(field.counts @ kinds)
        if (short := wanted - len(units) - queued) > 0 and (names := [one for one in who if kinds_of(field, one)]):
            ask_for(order_state, names[0], short)
        raise _Wait(f"it has {len(units)} of {wanted} {many(who, either=True)}")
    return units, wanted


def _free_footprints(
    order_state: OrderState, power: PowerType, surface: Surface, aims: Places, open_cells: Mask
) -> Places:
    """The aims at which every cell of the footprint is open, and clear of known buildings."""
    field = order_state.field
    ground = field.ground.of(field.buildings, field.enemies, field.allies)
    free = open_cells & surface.passable.ravel() & ~ground.solid & ~ground.doors
    return aims[free[surface.indices(aims[:, None] + footprint(power))].all(axis=1)]


def _surface(order_state: OrderState, units: Actors) -> Surface:
    return order_state.field.terrain.surface(order_state.field.catalogue.types[units.kind[0]].domain)


def _landing(order_state: OrderState, power: PowerType, units: Actors) -> complex:
    """The free ground nearest to the target. The game shifts nobody to a cell that is taken or unexplored."""
    field, surface, place = order_state.field, _surface(order_state, units), _target(order_state)
    open_cells = field.memory.last_seen >= 0
    open_cells[surface.indices((field.units + field.in_sight + field.allies).pos)] = False
    aims = surface.places(surface.indices(square(place, _BASE_CELLS)))
    if not len(aims := _free_footprints(order_state, power, surface, aims, open_cells)):
        raise _Wait("explored and open ground there to land on")
    return complex(aims[nearest(aims, place)])


def _line_up_spot(order_state: OrderState, power: PowerType, units: Actors) -> complex:
    """Open ground near these units, away from all others and from where the reserve stands."""
    field, surface, centre = order_state.field, _surface(order_state, units), middle(units.pos)
    roomy = ndimage.binary_erosion((surface.zone == surface.zone_at(centre)).reshape(surface.passable.shape)).ravel()
    aims = surface.places(surface.indices(square(centre, _BASE_CELLS)))
    if not len(aims := _free_footprints(order_state, power, surface, aims, roomy)):
        raise _Fail("there is no room to gather the units")
    others = np.append((field.everyone.without(units) + field.in_sight).pos, order_state.army.assessment.rally)
    crowded = np.maximum(0, _ELBOW_CELLS - clearance(aims, others)).round()
    return complex(aims[np.lexsort((np.abs(aims - centre), crowded))[0]])


def _hold_on(order_state: OrderState, units: Actors, wanted: int) -> float:
    """The highest hold of a squad on the first `wanted` of these units."""
    owner = order_state.army.roster.owner
    return max((MISSIONS[owner[unit].mission].hold for unit in units.ids[:wanted] if unit in owner), default=0)


def _best_first(order_state: OrderState, units: Actors, near: complex) -> Actors:
    """Those already lining up, then those that no other order holds, then the nearest."""
    owner, squad = order_state.army.roster.owner, order_state.notes(_Use).squad
    ours = [squad is not None and owner.get(unit) is squad for unit in units.ids]
    held = [unit in owner and MISSIONS[owner[unit].mission].hold >= Claim.ORDERED for unit in units.ids]
    return units[np.lexsort((np.abs(units.pos - near), np.array(held), np.logical_not(ours)))]


def _keep_the_squad(order_state: OrderState, cells: dict[int, complex]) -> None:
    if squad := order_state.notes(_Use).squad:
        attention, notes = order_state.army.config.attention, squad.notes(LineUp)
        notes.cells = cells
        notes.until = order_state.field.tick + 2 * attention.quiet_ticks + attention.ticks_between_decisions


def _enlist(order_state: OrderState, units: Actors) -> None:
    use = order_state.notes(_Use)
    if not (use.squad and use.squad.members):
        use.squad, use.place = None, None
    use.squad = order_state.army.roster.bid(use.squad or "line up", units.ids, np.inf) or use.squad


def _gather(order_state: OrderState, power: PowerType, units: Actors, bystanders: Actors) -> complex:
    """Line the units up on the power's footprint. Returns the aim that covers them, or most of them if it is late."""
    field, use = order_state.field, order_state.notes(_Use)
    _enlist(order_state, units)
    if use.place is None:
        use.place, use.since = _line_up_spot(order_state, power, units), field.tick
    idle = bystanders[bystanders.column(ACTIVITY) == IDLE]
    if covered(field, power, np.array([use.place]), idle).any():
        use.place = _line_up_spot(order_state, power, units)
    cells = use.place + footprint(power)
    rows, columns = linear_sum_assignment(gaps(units.pos, cells) ** 0.5)
    _keep_the_squad(order_state, dict(zip(units.id[rows].tolist(), cells[columns].tolist(), strict=True)))
    aim, credits = thickest(field, power, units, bystanders)
    still = (units.column(ACTIVITY) == IDLE).all()
    if credits and ((still and credits == field.value(units)) or _out_of_patience(order_state)):
        return aim
    raise _Wait(f"{len(units)} {many(_who(order_state), either=True)} to gather")


def _aim_a_shield(order_state: OrderState, power: PowerType) -> Aim:
    """Units that are in the field are not taken out of it to line up, unless the order gives a number."""
    order, field, use = task_of(order_state), order_state.field, order_state.notes(_Use)
    units, wanted = _choose_units(order_state, power)
    near = order_state.find(order.where) if order.where else thickest(field, power, units)[0]
    units = _best_first(order_state, units, near)
    if field.catalogue.fixed[units.kind[0]]:
        use.units = units[[0]]
        return complex(units.pos[0]), None
    if use.place is None and not order.count and _hold_on(order_state, units, wanted) >= Claim.LINE:
        aim, credits = thickest(field, power, units.within(_BASE_CELLS, complex(units.pos[0])))
        if not credits:
            raise _Wait("a moment when it would cover no enemy")
    else:
        aim = _gather(order_state, power, units[list(range(wanted))], NOBODY)
    use.units = units[covered(field, power, np.array([aim]), units)[0]]
    return aim, None


def _aim_a_chronoshift(order_state: OrderState, power: PowerType) -> Aim:
    field, use = order_state.field, order_state.notes(_Use)
    units, wanted = _choose_units(order_state, power)
    units = _best_first(order_state, units, thickest(field, power, units)[0])[list(range(wanted))]
    landing = _landing(order_state, power, units)
    source = _gather(order_state, power, units, field.units.having(_affected(order_state, power.kind)).without(units))
    use.units = units[covered(field, power, np.array([source]), units)[0]]
    return landing, source


_AIMS: dict[str, Callable[[OrderState, PowerType], Aim]] = {"shield": _aim_a_shield, "chronoshift": _aim_a_chronoshift}


def _confirm(order_state: OrderState) -> Progress:
    """Report what the game shows of the power that was fired.

    The game refuses only a power that is not ready. So one that is charging has been used, and so has one that is
    still ready after its command has gone, which a scenario recharges at once.
    """
    order, field, use = task_of(order_state), order_state.field, order_state.notes(_Use)
    power = next((one for one in field.state.support_powers if one.key == use.key), None)
    waited = field.tick - max(use.fired, order_state.tracker.orders.delayed) >= _CONFIRM_TICKS
    worked, count = power is not None and (power.remaining_ticks > 0 or (power.ready and waited)), len(use.units)
    if field.catalogue.power_kinds[use.key] == "chronoshift":
        count = int(np.isin(field.units.within(_SHIFTED_CELLS, use.target).id, use.units.id).sum())
        worked = count == len(use.units) or (waited and count > 0)
    if not worked and not waited:
        _keep_the_squad(order_state, {})  # Any order to a unit would cancel its teleport.
        return order_state.report("under_way", "it has been fired")
    if use.squad:
        use.squad.disband()
    if not worked:
        return order_state.report("failed", "the game did not carry it out")
    x, y = cell_of(use.target)
    on_whom = f" on {count} of {max(order.count, len(use.units))}" if len(use.units) else ""
    return order_state.report("done", f"used{on_whom} at {x},{y}")


def use_the_power(order_state: OrderState) -> Progress:
    use = order_state.notes(_Use)
    if use.fired != NEVER:
        return _confirm(order_state)
    try:
        power = _ready_power(order_state)
        aim = _AIMS.get(power.kind, _aim_a_strike)(order_state, power)
    except _Wait as reason:
        return order_state.report("waiting", str(reason))
    except (_Fail, InputError) as reason:
        return order_state.report("failed", str(reason))
    fire(order_state.army, order_state.tracker.orders, power, aim, task_of(order_state))
    use.fired, use.key, use.target = order_state.field.tick, power.key, aim[0]
    return _confirm(order_state)
