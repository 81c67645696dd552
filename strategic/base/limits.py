"""What the doctrine's limits say about buying one more of a kind."""

from collections.abc import Callable

import numpy as np

from battlefield.arrays import Floats, Mask
from battlefield.field import Battlefield
from battlefield.roles import ARMS
from operational.doctrine.orders import LimitOrder, StandingOrder, rank
from strategic.policy import Policy

_FACTION_EQUIVALENTS = {"artillery": "siege", "v2_launcher": "siege"}
"""A player means whichever the faction has."""


def named(field: Battlefield, *names: str) -> Mask:
    """A mask of the kinds that an order means by these names. An arm's name leaves out harvesters and MCVs."""
    catalogue = field.catalogue
    mask = np.zeros(len(catalogue.types), bool)
    for name in map(catalogue.known, names):
        mask |= catalogue.of(_FACTION_EQUIVALENTS.get(name, name)) & ~(
            catalogue.of("harvester", "mcv") & (name in ARMS)
        )
    return mask


def troops(field: Battlefield) -> Mask:
    """A mask of the kinds that count as spending on the army."""
    return ~field.catalogue.fixed & ~field.catalogue.of("harvester", "mcv", "landing_craft")


class ProductionLimits:
    def __init__(self, field: Battlefield, coming: Callable[[int], int]) -> None:
        self._field, self._coming, self._troops = field, coming, troops(field)
        self.bought: Floats = np.zeros(len(field.catalogue.types))
        """By kind, the credits spent in the match."""
        self._masks: dict[tuple[str, ...], Mask] = {}
        self._before: dict[LimitOrder, Floats] = {}
        """What had been bought when a share began to count."""

    def mask(self, order: LimitOrder) -> Mask:
        if order.of not in self._masks:
            self._masks[order.of] = named(self._field, *order.of)
        return self._masks[order.of]

    def of_the_army(self, order: LimitOrder) -> bool:
        """Whether it names any unit that counts toward a share of the army."""
        return bool((self.mask(order) & self._troops).any())

    def count(self, mask: Mask) -> int:
        """How many of these kinds we have, including those in a queue."""
        return sum(map(self._coming, np.flatnonzero(mask).tolist()))

    def renew(self, policy: Policy, offered: Callable[[int], bool]) -> None:
        """Update the shares.

        Each counts from when its units can be built, and restarts after a time when they cannot.
        """
        self._before = {
            order: self._before[order] if order in self._before else self.bought.copy()
            for order in policy.limits
            if any(
                offered(kind) and not self._refused(kind, policy, order)
                for kind in np.flatnonzero(self.mask(order)).tolist()
            )
        }

    def _refused(self, kind: int, policy: Policy, order: LimitOrder) -> bool:
        stopped = self.against(kind, policy, order)
        return stopped is not None and stopped[0] == "refused"

    def spent(self, order: LimitOrder) -> tuple[float, float] | None:
        """Credits spent on the limit's units, and on the whole army, since its share began to count."""
        if order not in self._before:
            return None
        since = (self.bought - self._before[order]) * self._troops
        return float(since @ self.mask(order)), float(since.sum())

    def against(self, kind: int, policy: Policy, for_order: StandingOrder | None = None) -> tuple[str, str] | None:
        """If a limit stops this kind, the want's state and the reason. No limit stops what a later order names."""
        catalogue, actor = self._field.catalogue, self._field.catalogue.types[kind]
        brings = [catalogue.kind[name] for name in (actor.free_unit, actor.transforms_into) if name in catalogue.kind]
        brings = [
            other
            for other in brings
            if catalogue.fixed[other] != catalogue.fixed[kind] and not catalogue.of("mcv")[other]
        ]
        ahead = for_order if for_order in policy.waiting else None  # A task whose units are built before its time.
        for order in reversed(policy.active):
            if ahead and (rank(order), order.id) < (rank(ahead), ahead.id):
                continue
            if isinstance(order, LimitOrder):
                mask, words = self.mask(order), f'the order "{order.text or order.id}"'
                if order.at_most is not None and mask[[kind, *brings]].any() and self.count(mask) >= order.at_most:
                    return "refused", f"{words} allows {order.at_most or 'none'}"
                if self._troops[kind] and (state := self._share_against(order, kind)):
                    return state, f"{words} leaves it no share of the army"
            if order == for_order:
                break
        return None

    def _share_against(self, order: LimitOrder, kind: int) -> str:
        meant, cost = self.mask(order)[kind], self._field.catalogue.cost[kind]
        if not self.of_the_army(order):
            return ""
        if order.most_share == 0 if meant else order.least_share == 1:
            return "refused"
        own, total = self.spent(order) or (0, 0)
        if meant:
            return "waiting" * bool(order.most_share is not None and own + cost / 2 > order.most_share * (total + cost))
        short = order.least_share is not None and order in self._before and own < order.least_share * (total + cost)
        return "waiting" * bool(short)

    def broken_by(self, kind: int, order: LimitOrder) -> bool:
        """Whether an item that was queued before the limit came would break it."""
        mask = self.mask(order)
        if mask[kind]:
            return order.most_share == 0 or (order.at_most is not None and self.count(mask) > order.at_most)
        return bool(self._troops[kind]) and order.least_share == 1 and self.of_the_army(order)
