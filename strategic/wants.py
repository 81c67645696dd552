"""What anybody asks of production, and what production answers."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from battlefield.field import Battlefield
from strategic.cause import Cause, Trace

ESSENTIAL = 10.0
"""The urgency of what the base cannot do without. It comes before anything that a squad asks for."""
UNLOCKING = 1.0
"""From this urgency, the buildings that a squad's request needs are put up too."""


@dataclass(frozen=True, slots=True)
class Want:
    what: str | int
    """A role, a type or a kind."""
    count: int | None
    """How many to have in all. None is one more; 0 is only to be able to build it."""
    urgency: float
    """The highest is served first, and of equals the first stated."""
    asker: str
    account: str = "special"
    """The treasury's account. A fighting unit goes on its arm's instead."""
    unlocks: bool = True
    """Whether to put up the buildings that it needs."""
    pressing: bool = False
    """Whether it starts even if the money is not in sight."""


class Verdict(NamedTuple):
    want: Want
    what: str
    """What is wanted, in words."""
    state: Literal["started", "waiting", "refused", "met"]
    reason: str
    cause: Cause
    """Of the want."""


class Wants:
    """A want stands until the branch that stated it is due to run again."""

    def __init__(self, field: Battlefield, trace: Trace) -> None:
        self._field, self._trace = field, trace
        self._standing: dict[tuple[str, str, str | int], tuple[Want, Cause, int]] = {}

    def state(self, want: Want) -> None:
        """Raises `InputError` at once for a name that the game does not have."""
        if isinstance(want.what, str):
            self._field.catalogue.known(want.what)
        trace = self._trace
        self._standing[trace.node, want.asker, want.what] = (want, trace.cause(), trace.tick + max(1, trace.period))

    def standing(self) -> list[tuple[Want, Cause]]:
        """The most urgent first."""
        self._standing = {key: entry for key, entry in self._standing.items() if entry[2] > self._trace.tick}
        return sorted((entry[:2] for entry in self._standing.values()), key=lambda entry: -entry[0].urgency)

    def lapse(self) -> None:
        """Drop those that stand for this step only, so that they are stated in their tree's order next time."""
        self._standing = {key: entry for key, entry in self._standing.items() if entry[2] > self._trace.tick + 1}
