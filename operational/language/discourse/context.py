"""All that the meaning of a line depends on, besides its words."""

from collections.abc import Collection
from dataclasses import dataclass, field

from operational.doctrine.names import MapTypes
from operational.doctrine.orders import StandingOrder


@dataclass(frozen=True)
class Context:
    orders: tuple[StandingOrder, ...] = ()
    next_id: int = 1
    ended: Collection[int] = ()
    begun: Collection[int] = ()
    """The ids of the orders that are over, and of those that are under way."""
    before: tuple[StandingOrder, ...] | None = None
    """The orders as they were before the last line that changed anything."""
    tick: int = 0
    phases: tuple[int, int] = (6000, 14000)
    """The ticks at which the middle game and the late game begin."""
    from_ally: bool = False
    map_types: MapTypes = field(default_factory=dict)
