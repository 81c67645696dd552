"""Turns the precedence of orders into bids and holds, so that the roster decides which order gets a unit."""

from bisect import bisect_left
from collections.abc import Iterable
from enum import IntEnum
from typing import NamedTuple

from operational.doctrine.clashes import takes_all
from operational.doctrine.orders import TaskOrder, rank
from strategic.army.roster import Claim


class Scope(IntEnum):
    """Which units an order asks for. Of two orders of one rank, the more specific one gets the units."""

    WHOLE_ARMY = 0
    ALL_OF_A_KIND = 1
    SO_MANY = 2
    FOR_A_POWER = 3
    """A few units, and only until the power is used."""


class Precedence(NamedTuple):
    """Compared field by field: the giver's rank, then the scope, and then the later order wins."""

    rank: int
    scope: Scope
    began: int = -1
    id: int = 0


def _scope(order: TaskOrder) -> Scope:
    if order.do == "power":
        return Scope.FOR_A_POWER
    if not takes_all(order):
        return Scope.SO_MANY
    return Scope.ALL_OF_A_KIND if order.who else Scope.WHOLE_ARMY


def holding_precedence(order: TaskOrder, began: int) -> Precedence:
    """How firmly an order keeps the units that it has."""
    scope = _scope(order)
    if scope in (Scope.WHOLE_ARMY, Scope.FOR_A_POWER):
        return Precedence(rank(order), scope)
    return Precedence(rank(order), scope, began, order.id)


def bidding_precedence(order: TaskOrder, began: int, *, just_begun: bool, fresh: bool) -> Precedence:
    """How strongly an order asks for units. `fresh` is whether it has just begun, resumed or been changed.

    When an order that names its units begins, it takes them from any earlier task. It does not do so later, since
    a task that is under way should not lose its units to replace another's losses.
    """
    scope = _scope(order)
    if scope is not Scope.FOR_A_POWER and order.who and (fresh if scope is Scope.SO_MANY else just_begun):
        return Precedence(rank(order), Scope.SO_MANY, began)
    return Precedence(rank(order), scope) if scope is Scope.SO_MANY else holding_precedence(order, began)


class OrderClaims:
    """Numbers the precedences of the active orders from just above `Claim.ORDERED`, as the roster compares numbers."""

    def __init__(self, held: Iterable[Precedence] = ()) -> None:
        self._held = sorted(held)

    def worth(self, precedence: Precedence) -> int:
        """As a bid, it exceeds the worth of exactly those active orders that have a lower precedence."""
        return Claim.ORDERED + 1 + bisect_left(self._held, precedence)
