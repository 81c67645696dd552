"""Orders to use a support power: get it, clear or gather our units, fire it, and see that it worked."""

from collections.abc import Callable

import numpy as np

from battlefield.arrays import cell_of
from bridge.rules import PowerType
from groundwork.problems import InputError, choose
from operational.doctrine.orders import POWERS
from operational.doctrine.wording import many
from strategic.base.limits import named
from strategic.base.powers import Aim, fire, held_back_by
from strategic.orders.power_line_up import affected_by, aim_a_chronoshift, aim_a_shield, keep_the_squad, units_named
from strategic.orders.power_strikes import aim_a_strike
from strategic.orders.power_use import GiveUp, PowerUse, WaitFor
from strategic.orders.production_orders import ask_for, check_buildable, production_delay
from strategic.orders.tasks import task_of
from strategic.orders.tracker import OrderState
from strategic.trees.cause import NEVER
from strategic.trees.nodes import Progress

_ON_UNITS = ("shield", "chronoshift")
_CONFIRM_TICKS = 72  # Long enough for a power that was used to show in a state.
_ARRIVED_CELLS = 5  # A unit this near to where it was sent has arrived.


def _kinds(order_state: OrderState) -> list[str]:
    return [choose("power", name, POWERS) for name in task_of(order_state).target or ("nuke",)]


def _providers(order_state: OrderState) -> list[int]:
    field, kinds = order_state.field, _kinds(order_state)
    have = np.flatnonzero(field.counts).tolist()
    return [
        one for one in (*have, *field.tech.possible) if any(p.kind in kinds for p in field.catalogue.types[one].powers)
    ]


def check_power(order_state: OrderState) -> None:
    """Raises `InputError` if it cannot be done here."""
    field, kinds, who = order_state.field, _kinds(order_state), units_named(order_state)
    if not _providers(order_state):
        raise InputError(f"{field.hello.faction.title()} has no {' or '.join(kinds)}")
    for kind in (kind for kind in kinds if kind in _ON_UNITS):
        if not (named(field, *who) & affected_by(order_state, kind)).any():
            raise InputError(f"the {kind} does not work on {many(who, either=True)}")
        if not field.counts @ named(field, *who):
            check_buildable(order_state, who)


def _ready_power(order_state: OrderState) -> PowerType:
    """A power that the order can use now. Otherwise it raises `WaitFor`, and asks for the building that is missing."""
    field, order, policy, kinds = order_state.field, task_of(order_state), order_state.army.policy, _kinds(order_state)
    powers = [one for one in field.state.support_powers if field.catalogue.power_kinds.get(one.key) in kinds]
    if not powers:
        if not any(map(order_state.tracker.production.queues.coming, providers := _providers(order_state))):
            ask_for(order_state, field.catalogue.types[providers[0]].name, 1)
        raise WaitFor(production_delay(order_state) or "the building that gives it")
    ready = [field.catalogue.powers[one.key] for one in powers if one.ready]
    if not ready:
        order_state.notes(PowerUse).place = None
        ticks = min(one.remaining_ticks for one in powers)
        raise WaitFor(f"{ticks:,} ticks for it to charge" if ticks else "power for the building that gives it")
    if order not in policy.active:  # The orders that came with it have not all begun, and one may hold the power.
        raise WaitFor("the orders given with it")
    holders = [held_back_by(policy, power.kind, order) for power in ready]
    if all(holders):
        raise WaitFor(f"order {max(holder.id for holder in holders if holder)} holds it back")
    return ready[holders.index(None)]


_AIMS: dict[str, Callable[[OrderState, PowerType], Aim]] = {"shield": aim_a_shield, "chronoshift": aim_a_chronoshift}


def _confirm(order_state: OrderState) -> Progress:
    """Report whether the power that was fired has worked.

    The game refuses only a power that is not ready. So one that is charging has been used. So has one that is still
    ready well after the command, since a scenario may recharge it at once.
    """
    order, field, use = task_of(order_state), order_state.field, order_state.notes(PowerUse)
    power = next((one for one in field.state.support_powers if one.key == use.key), None)
    waited = field.tick - max(use.fired, order_state.tracker.orders.delayed) >= _CONFIRM_TICKS
    worked, count = power is not None and (power.remaining_ticks > 0 or (power.ready and waited)), len(use.units)
    if field.catalogue.power_kinds[use.key] == "chronoshift":
        count = int(np.isin(field.units.within(_ARRIVED_CELLS, use.target).id, use.units.id).sum())
        worked = count == len(use.units) or (waited and count > 0)
    if not worked and not waited:
        keep_the_squad(order_state, {})  # Any order to a unit would cancel its teleport.
        return order_state.report("under_way", "it has been fired")
    if use.squad:
        use.squad.disband()
    if not worked:
        return order_state.report("failed", "the game did not carry it out")
    x, y = cell_of(use.target)
    on_whom = f" on {count} of {max(order.count, len(use.units))}" if len(use.units) else ""
    return order_state.report("done", f"used{on_whom} at {x},{y}")


def use_the_power(order_state: OrderState) -> Progress:
    use = order_state.notes(PowerUse)
    if use.fired != NEVER:
        return _confirm(order_state)
    try:
        power = _ready_power(order_state)
        aim = _AIMS.get(power.kind, aim_a_strike)(order_state, power)
    except WaitFor as reason:
        return order_state.report("waiting", str(reason))
    except (GiveUp, InputError) as reason:
        return order_state.report("failed", str(reason))
    fire(order_state.army, order_state.tracker.orders, power, aim, task_of(order_state))
    use.fired, use.key, use.target = order_state.field.tick, power.key, aim[0]
    return _confirm(order_state)
