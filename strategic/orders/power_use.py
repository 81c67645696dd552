"""The state of an order to use a support power, and what every way of aiming one shares."""

from dataclasses import dataclass

from battlefield.actors import NOBODY, Actors
from battlefield.arrays import middle
from strategic.army.squad import Squad
from strategic.orders.tasks import task_of
from strategic.orders.tracker import OrderState
from strategic.trees.cause import NEVER

AT_TARGET_CELLS = 14  # Anything this near to a place counts as being there.


class WaitFor(Exception):
    """Why the power is not used yet."""


class GiveUp(Exception):
    """Why the order is given up."""


@dataclass
class PowerUse:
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


def target_of(order_state: OrderState) -> complex:
    """The place named. For the enemy's base, the middle of what is known of it."""
    where = task_of(order_state).where or "enemy_base"
    place = order_state.find(where)
    base = order_state.field.enemy_bases.within(AT_TARGET_CELLS, place) if where == "enemy_base" else NOBODY
    return middle(base.pos) if len(base) else place


def out_of_patience(order_state: OrderState) -> bool:
    return order_state.field.tick - order_state.notes(PowerUse).since > order_state.army.config.powers.patience_ticks
