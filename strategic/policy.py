"""A doctrine and the config combined: the thresholds and gates from which trees are built."""

from collections.abc import Mapping
from dataclasses import dataclass
from dataclasses import field as default
from functools import cached_property
from operator import attrgetter
from typing import NamedTuple

from groundwork.settings import between
from operational.doctrine.model import Doctrine
from operational.doctrine.orders import LimitOrder, PostureOrder, StandingOrder, TaskOrder
from strategic.config import StrategicConfig
from strategic.trees.nodes import Threshold

_MOST_NAME_CHARACTERS = 80  # An order's text is cut to this length in the name of its branch.


def branch_name(order: StandingOrder) -> str:
    """The name of an order's branch."""
    words = " ".join(order.text.replace("/", " ").split())[:_MOST_NAME_CHARACTERS]
    return f"order {order.id}: {words}" if words else f"order {order.id}"


class Override(NamedTuple):
    """A value that orders give to a doctrine weight while they are under way."""

    value: float
    orders: tuple[int, ...]
    """The ids of those orders."""


@dataclass(frozen=True)
class Policy:
    doctrine: Doctrine
    """The doctrine in effect: the one that was given, with `overrides` applied."""
    config: StrategicConfig
    active: tuple[StandingOrder, ...] = ()
    """The parts of the orders that are under way, from the lowest rank up, and within a rank as they began."""
    waiting: tuple[StandingOrder, ...] = ()
    """The orders whose time has not come."""
    overrides: Mapping[str, Override] = default(default_factory=dict)
    """By doctrine field, what the active orders have changed."""

    @cached_property
    def limits(self) -> tuple[LimitOrder, ...]:
        return tuple(order for order in self.active if isinstance(order, LimitOrder))

    @cached_property
    def postures(self) -> tuple[PostureOrder, ...]:
        """The postures that are under way. The first has precedence."""
        return tuple(order for order in reversed(self.active) if isinstance(order, PostureOrder))

    @cached_property
    def restraint(self) -> tuple[str, StandingOrder] | None:
        """`hold`, `come_home` or `wait`, and the order that keeps the army from going out, if one does."""
        standing = next((order for order in self.postures if order.stance), None)
        if standing and standing.stance in ("hold", "come_home"):
            return standing.stance, standing
        ids = [order.id for order in self.doctrine.orders]
        for order in self.waiting:
            ordered = isinstance(order, PostureOrder) and order.stance in ("attack", "press")
            tasked = isinstance(order, TaskOrder) and order.do == "attack" and not (order.count or order.share)
            if (ordered or tasked) and not (standing and ids.index(standing.id) > ids.index(order.id)):
                return "wait", order
        return None

    @cached_property
    def ordered_odds(self) -> Threshold | None:
        """The least odds at which to keep fighting, if an order sets them. An ordered attack accepts any by default."""
        given = [(one.odds, one) for one in self.postures if one.odds is not None]
        stance = next((one for one in self.postures if one.stance), None)
        given += [(0, stance)] if stance and stance.stance in ("attack", "press") else []
        return Threshold(given[0][0], branch_name(given[0][1])) if given else None

    @cached_property
    def first(self) -> tuple[str, ...]:
        """The roles that an order says to shoot first."""
        return next((order.first for order in self.postures if order.first), ())

    def setting(self, key: str) -> Threshold:
        return Threshold(attrgetter(key)(self.config), key)

    def weight(self, field: str) -> Threshold:
        return Threshold(getattr(self.doctrine, field), self._source(field))

    def scaled_by(self, field: str, key: str) -> Threshold:
        """The value that a doctrine weight picks between a setting's `_low` and `_high`."""
        low, high = attrgetter(f"{key}_low", f"{key}_high")(self.config)
        return Threshold(
            between(low, high, getattr(self.doctrine, field)), f"{self._source(field)}, {key}_low, {key}_high"
        )

    def _source(self, field: str) -> str:
        orders = self.overrides[field].orders if field in self.overrides else ()
        return ", ".join([field, *(f"order {number}" for number in orders)])

    def opens(self, field: str, gate: str) -> bool:
        """Whether a doctrine weight reaches a gate. Exactly on the gate counts."""
        weight: float = getattr(self.doctrine, field)
        return weight > 0 and weight >= getattr(self.config.gates, gate)

    def forbids(self, arm: str) -> bool:
        """Whether the doctrine gives an arm no weight at all. Nothing of it is then built, whoever asks."""
        return not getattr(self.doctrine, f"{arm}_weight")
