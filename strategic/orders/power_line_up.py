"""Aims an ordered Iron Curtain or Chronosphere, and lines our units up on the cells that it covers."""

import numpy as np
from scipy import ndimage
from scipy.optimize import linear_sum_assignment

from battlefield.actors import ACTIVITY, IDLE, NOBODY, Actors
from battlefield.arrays import Mask, Places, clearance, gaps, middle, nearest, square
from battlefield.terrain import Surface
from bridge.rules import PowerType
from operational.doctrine.wording import many
from strategic.army.missions.chrono_strike import LineUp
from strategic.army.roster import Claim
from strategic.base.limits import named
from strategic.base.powers import Aim, covered, footprint, spared, thickest
from strategic.orders.power_use import AT_TARGET_CELLS, GiveUp, PowerUse, WaitFor, out_of_patience, target_of
from strategic.orders.production_orders import ask_for, kinds_of
from strategic.orders.tasks import task_of
from strategic.orders.tracker import OrderState

_CLEARANCE_CELLS = 4  # Units line up this far from others, who would be taken along.


def affected_by(order_state: OrderState, kind: str) -> Mask:
    """By kind of actor, whether a power on units works on it."""
    catalogue = order_state.field.catalogue
    if kind == "shield":
        return ~catalogue.of("infantry", "air", "wall", "mine")
    return np.array(["chronoshiftable" in actor.abilities for actor in catalogue.types]) & ~catalogue.fixed


def units_named(order_state: OrderState) -> tuple[str, ...]:
    return task_of(order_state).who or ("tank",)


def _choose_units(order_state: OrderState, power: PowerType) -> tuple[Actors, int]:
    """The units that the order may mean, and how many of them the power is for. Missing ones are built."""
    order, field, who = task_of(order_state), order_state.field, units_named(order_state)
    kinds = named(field, *who) & affected_by(order_state, power.kind)
    units = field.everyone.having(kinds).without(spared(field, power))
    asked = order.count or max(1, round((order.share or 1) * len(units)))
    wanted = 1 if field.catalogue.fixed[kinds].all() else min(asked, len(footprint(power)))
    if len(units) < wanted:
        queued = order_state.tracker.production.limits.count(kinds) - int(field.counts @ kinds)
        if (short := wanted - len(units) - queued) > 0 and (names := [one for one in who if kinds_of(field, one)]):
            ask_for(order_state, names[0], short)
        raise WaitFor(f"it has {len(units)} of {wanted} {many(who, either=True)}")
    return units, wanted


def _free_footprints(
    order_state: OrderState, power: PowerType, surface: Surface, aims: Places, open_cells: Mask
) -> Places:
    """The aims at which every cell of the footprint is open, and clear of known buildings."""
    field = order_state.field
    ground = field.footprints.of(field.buildings, field.enemies, field.allies)
    free = open_cells & surface.passable.ravel() & ~ground.solid & ~ground.doors
    return aims[free[surface.indices(aims[:, None] + footprint(power))].all(axis=1)]


def _surface(order_state: OrderState, units: Actors) -> Surface:
    return order_state.field.terrain.surface(order_state.field.catalogue.types[units.kind[0]].domain)


def _landing(order_state: OrderState, power: PowerType, units: Actors) -> complex:
    """The free ground nearest to the target. The game teleports no unit to a cell that is taken or unexplored."""
    field, surface, place = order_state.field, _surface(order_state, units), target_of(order_state)
    open_cells = field.memory.last_seen >= 0
    open_cells[surface.indices((field.units + field.in_sight + field.allies).pos)] = False
    aims = surface.places(surface.indices(square(place, AT_TARGET_CELLS)))
    if not len(aims := _free_footprints(order_state, power, surface, aims, open_cells)):
        raise WaitFor("explored and open ground there to land on")
    return complex(aims[nearest(aims, place)])


def _line_up_spot(order_state: OrderState, power: PowerType, units: Actors) -> complex:
    """Open ground near these units, away from all others and from where the reserve stands."""
    field, surface, centre = order_state.field, _surface(order_state, units), middle(units.pos)
    roomy = ndimage.binary_erosion((surface.zone == surface.zone_at(centre)).reshape(surface.passable.shape)).ravel()
    aims = surface.places(surface.indices(square(centre, AT_TARGET_CELLS)))
    if not len(aims := _free_footprints(order_state, power, surface, aims, roomy)):
        raise GiveUp("there is no room to gather the units")
    others = np.append((field.everyone.without(units) + field.in_sight).pos, order_state.army.assessment.rally)
    crowded = np.maximum(0, _CLEARANCE_CELLS - clearance(aims, others)).round()
    return complex(aims[np.lexsort((np.abs(aims - centre), crowded))[0]])


def _hold_on(order_state: OrderState, units: Actors, wanted: int) -> float:
    """The highest hold of a squad on the first `wanted` of these units."""
    return max((order_state.army.roster.holding_of(unit).hold for unit in units.ids[:wanted]), default=0)


def _best_first(order_state: OrderState, units: Actors, near: complex) -> Actors:
    """Those already lining up, then those that other orders hold least firmly, if at all, then the nearest."""
    holdings = [order_state.army.roster.holding_of(unit) for unit in units.ids]
    not_ours = np.array([holding.order != order_state.order.id for holding in holdings])
    holds = np.array([max(holding.hold, Claim.OUTRIGHT) for holding in holdings])
    return units[np.lexsort((np.abs(units.pos - near), holds, not_ours))]


def keep_the_squad(order_state: OrderState, cells: dict[int, complex]) -> None:
    if squad := order_state.notes(PowerUse).squad:
        attention, notes = order_state.army.config.attention, squad.notes(LineUp)
        notes.cells = cells
        notes.until = order_state.field.tick + 2 * attention.quiet_ticks + attention.ticks_between_decisions


def _enlist(order_state: OrderState, units: Actors) -> None:
    """Bid for those that are not in its squad yet. It takes all of them, or waits."""
    use, roster = order_state.notes(PowerUse), order_state.army.roster
    if not (use.squad and use.squad.members):
        use.squad, use.place = None, None
    if not (new := [unit for unit in units.ids if not (use.squad and unit in use.squad.members)]):
        return
    if not (squad := roster.bid(use.squad or "line up", new, order_state.worth, least=len(new))):
        holder = max(map(roster.holding_of, new), key=lambda holding: holding.hold)
        whose = f"order {holder.order}" if holder.order else f"the {holder.mission} squad"
        raise WaitFor(f"{many(units_named(order_state), either=True)} that {whose} has")
    if squad is not use.squad:
        use.squad = squad
        order_state.add_squad(squad)


def _gather(order_state: OrderState, power: PowerType, units: Actors, bystanders: Actors) -> complex:
    """Line the units up on the power's footprint. Returns the aim that covers them, or most of them if it is late."""
    field, use = order_state.field, order_state.notes(PowerUse)
    _enlist(order_state, units)
    if use.place is None:
        use.place, use.since = _line_up_spot(order_state, power, units), field.tick
    idle = bystanders[bystanders.column(ACTIVITY) == IDLE]
    if covered(field, power, np.array([use.place]), idle).any():
        use.place = _line_up_spot(order_state, power, units)
    cells = use.place + footprint(power)
    rows, columns = linear_sum_assignment(gaps(units.pos, cells) ** 0.5)
    keep_the_squad(order_state, dict(zip(units.id[rows].tolist(), cells[columns].tolist(), strict=True)))
    aim, credits = thickest(field, power, units, bystanders)
    still = (units.column(ACTIVITY) == IDLE).all()
    if credits and ((still and credits == field.value(units)) or out_of_patience(order_state)):
        return aim
    raise WaitFor(f"{len(units)} {many(units_named(order_state), either=True)} to gather")


def aim_a_shield(order_state: OrderState, power: PowerType) -> Aim:
    """Aim the Iron Curtain. Units in the field are not called away to line up, unless the order gives a number."""
    order, field, use = task_of(order_state), order_state.field, order_state.notes(PowerUse)
    units, wanted = _choose_units(order_state, power)
    near = order_state.find(order.where) if order.where else thickest(field, power, units)[0]
    units = _best_first(order_state, units, near)
    if field.catalogue.fixed[units.kind[0]]:
        use.units = units[[0]]
        return complex(units.pos[0]), None
    if use.place is None and not order.count and _hold_on(order_state, units, wanted) >= Claim.LINE:
        aim, credits = thickest(field, power, units.within(AT_TARGET_CELLS, complex(units.pos[0])))
        if not credits:
            raise WaitFor("a moment when it would cover no enemy")
    else:
        aim = _gather(order_state, power, units[list(range(wanted))], NOBODY)
    use.units = units[covered(field, power, np.array([aim]), units)[0]]
    return aim, None


def aim_a_chronoshift(order_state: OrderState, power: PowerType) -> Aim:
    field, use = order_state.field, order_state.notes(PowerUse)
    units, wanted = _choose_units(order_state, power)
    units = _best_first(order_state, units, thickest(field, power, units)[0])[list(range(wanted))]
    landing = _landing(order_state, power, units)
    source = _gather(order_state, power, units, field.units.having(affected_by(order_state, power.kind)).without(units))
    use.units = units[covered(field, power, np.array([source]), units)[0]]
    return landing, source
