"""Why something is done: the node that is running, and what its tree read on the way there."""

import logging
import traceback
from typing import NamedTuple, Protocol

log = logging.getLogger(__name__)

BASE, ARMY = 0, 2**31 - 1
"""The owners of the two standing trees. Any other owner is a squad's number."""
NEVER = -(10**9)
"""The tick of something that has not happened."""
_KEPT_FAULTS = 100  # A fault that repeats at every state is counted, but must not fill the memory.


class Question(Protocol):
    """What a condition asks."""

    label: str
    sign: str
    source: str
    yes_or_no: bool


class Reading(NamedTuple):
    question: Question
    value: float
    threshold: float
    held: bool


class Cause(NamedTuple):
    tick: int
    owner: int
    node: str
    readings: tuple[Reading, ...]
    """The conditions that led to the node, and those that ruled out the branches before it."""
    subject: str = ""
    """What the branch was looking at, where it looks at several things in turn."""
    detail: object = None
    """The `Verdict` of a want, or the `Decisions` of a fight."""


class Faults(list[str]):
    """The tracebacks of the first exceptions in trees and scores. `total` counts them all."""

    total = 0

    def note(self, where: str, fault: str = "") -> None:
        """By default, of the exception being handled."""
        fault, self.total = fault or traceback.format_exc(), self.total + 1
        if len(self) < _KEPT_FAULTS:
            if fault not in self:
                log.error("%s failed; the rest fight on.\n%s", where, fault)
            self.append(fault)


class Trace:
    """Where the trees have got to in this step. Whatever gives an order, states a want or bids takes its cause here."""

    def __init__(self) -> None:
        self.tick, self.owner, self.node, self.subject = 0, BASE, "", ""
        self.readings: list[Reading] = []
        self.period = 0
        """Ticks until the running branch is due again."""
        self.clocks: dict[tuple[int, str], int] = {}
        """By owner and node, when each paced branch last ran. They outlive the trees."""
        self.faults = Faults()
        self.tactical_seconds = 0.0

    def cause(self, detail: object = None) -> Cause:
        return Cause(self.tick, self.owner, self.node, tuple(self.readings), self.subject, detail)
