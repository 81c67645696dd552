"""Requests to production, and production's answers."""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from battlefield.field import Battlefield
from operational.doctrine.orders import StandingOrder
from strategic.trees.cause import NEVER, Cause, Trace

BEFORE_ALL = 20.0
"""The urgency of a build order that can be paid for."""
PROMPT = 15.0
"""The urgency of the last few units that an order lacks, and of a factory for them if money is idle."""
ESSENTIAL = 10.0
"""The urgency of what the base cannot do without. It comes before anything that a squad asks for."""
ORDERED = 5.0
"""The urgency of what a limit or a task needs, and of a build order that needs a larger economy first."""
UNLOCKING = 1.0
"""From this urgency, the buildings that a squad's request needs are put up too."""


@dataclass(eq=False)
class Batch:
    """One step of a build order."""

    size: int
    near: complex | None = None
    """Where its buildings go."""
    reserves: frozenset[str] = frozenset()
    """The queues that are kept free for the steps that follow shortly."""
    started: int = 0
    last_queued: int = NEVER
    """The last tick at which one of its items was in a queue."""
    baseline: dict[int, int] = field(default_factory=dict)
    """By kind started, how many had been built or queued before the step's first."""


@dataclass(frozen=True, slots=True)
class Want:
    what: str | int
    """A role, a type or a kind."""
    count: int | None
    """How many to have in all. None is one more; 0 is only to be able to build it."""
    urgency: float
    """The highest is served first. Of equal ones, the first stated is."""
    asker: str
    account: str = "special"
    """The treasury's account. A fighting unit goes on its arm's instead."""
    unlocks: bool = True
    """Whether to put up the buildings that it needs."""
    pressing: bool = False
    """Whether it starts even if its account cannot afford it. `urgency` only decides which want gets a free queue."""
    order: StandingOrder | None = None
    """The order that asks for it. No doctrine weight and no earlier limit then stops it."""
    batch: "Batch | None" = None


class Verdict(NamedTuple):
    want: Want
    what: str
    """What is wanted, in words."""
    state: Literal["started", "waiting", "refused", "met"]
    reason: str
    cause: Cause
    """Why it was wanted."""


class Wants:
    """A want stands until the branch that stated it is due to run again."""

    def __init__(self, field: Battlefield, trace: Trace) -> None:
        self._field, self._trace = field, trace
        self._standing: dict[tuple[str, str, str | int], tuple[Want, Cause, int]] = {}

    def state(self, want: Want) -> None:
        """Add a want. Raises `InputError` at once for a name that the game does not have."""
        if isinstance(want.what, str):
            self._field.catalogue.known(want.what)
        trace = self._trace
        self._standing[trace.node, want.asker, want.what] = (want, trace.cause(), trace.tick + max(1, trace.period))

    def standing(self) -> list[tuple[Want, Cause]]:
        """The wants that stand now, the most urgent first."""
        self._standing = {key: entry for key, entry in self._standing.items() if entry[2] > self._trace.tick}
        return sorted((entry[:2] for entry in self._standing.values()), key=lambda entry: -entry[0].urgency)

    def withdraw(self, orders: Collection[StandingOrder]) -> None:
        """Drop the wants of all orders but these."""
        self._standing = {key: one for key, one in self._standing.items() if one[0].order in (None, *orders)}

    def lapse(self) -> None:
        """Drop those that stand for this step only, so that they are stated in their tree's order next time."""
        self._standing = {key: entry for key, entry in self._standing.items() if entry[2] > self._trace.tick + 1}
