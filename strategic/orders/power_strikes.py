"""Aims an ordered nuke, airstrike or drop, and gets our own units clear of it."""

import numpy as np

from battlefield.actors import Actors
from battlefield.arrays import Mask, Places, gaps, nearest, square
from bridge.rules import PowerType
from strategic.base.powers import Aim, danger_cells
from strategic.orders.power_use import GiveUp, PowerUse, WaitFor, out_of_patience, target_of
from strategic.orders.tracker import OrderState

_ESCAPE_SHARE = 0.5  # Units must be able to get clear in this share of a missile's flight, as crowds are slow.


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
    """How many of these units could not get clear before the strike lands. Only those in a squad are told to move."""
    field, hazards, late = order_state.field, order_state.army.assessment.hazards, 0
    for unit, kind, place in zip(units.ids, units.kind.tolist(), units.pos.tolist(), strict=True):
        surface = field.terrain.surface(field.catalogue.types[kind].domain)
        reach = (
            field.catalogue.speed[kind] * power.delay_ticks * _ESCAPE_SHARE * (unit in order_state.army.roster.owner)
        )
        late += hazards.exits(surface)[0][surface.nearest_cells()[surface.index(place)]] > reach
    return late


def aim_a_strike(order_state: OrderState, power: PowerType) -> Aim:
    """Aim clear of friendly buildings, wait for allies to leave, and move our own units out."""
    field, config, use = order_state.field, order_state.army.config, order_state.notes(PowerUse)
    if not (cells := danger_cells(power, config)):
        return target_of(order_state), None
    if use.place is None or not _spares_buildings(order_state, power, np.array([use.place]))[0]:
        place = target_of(order_state)
        aims = field.land.places(field.land.indices(square(place, config.powers.aim_slack)))
        if not len(aims := aims[_spares_buildings(order_state, power, aims)]):
            raise GiveUp("it would fall on our own or an ally's buildings")
        use.place, use.since = complex(aims[nearest(aims, place)]), field.tick
    if len(field.allies.having(~field.catalogue.fixed).within(cells, use.place)):
        use.place = None
        raise WaitFor("an ally's units to leave the place")
    order_state.army.powers.announce_blast(
        use.place, cells, 2 * config.attention.quiet_ticks + config.attention.ticks_between_decisions
    )
    if late := _too_slow(order_state, power, field.units.within(cells, use.place)):
        if out_of_patience(order_state):
            raise GiveUp(f"{late} of our units could not get clear")
        raise WaitFor(f"{late} of our units to get clear")
    return use.place, None
