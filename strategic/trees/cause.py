"""Why something is done: the node that is running, and what its tree read on the way there."""

import logging
import traceback
from typing import NamedTuple, Protocol

import numpy as np

log = logging.getLogger(__name__)

BASE, ARMY, ORDERS = 0, 2**31 - 1, 2**31 - 2
"""The owners of the permanent trees. Any other owner is a squad's number."""
NEVER = -(10**9)
"""The tick of something that has not happened."""
_RELATIONS = {"<": "under", "<=": "at most", ">": "over", ">=": "at least"}
_OPPOSITES = {"<": "not under", "<=": "more than", ">": "not over", ">=": "short of"}
_WHOLE_FROM = 100  # Larger figures are shown without a fraction.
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

    def plain(self) -> tuple[str, float, str, float, bool, str]:
        """The gauge, its value, the comparison (`is` for yes or no), the threshold, whether it held, what set it."""
        asked = self.question
        return (
            asked.label,
            self.value,
            "is" if asked.yes_or_no else asked.sign,
            self.threshold,
            bool(self.held),
            asked.source,
        )


def figure(value: object) -> str:
    if not isinstance(value, int | float | np.number):
        return str(value).lower()
    return f"{value:,.0f}" if abs(float(value)) >= _WHOLE_FROM else f"{float(value):.3g}"


def spoken(label: str, value: object, sign: str, threshold: object, held: bool, source: str = "") -> str:
    """A reading in words."""
    if sign == "is":
        said = f"{label}: {'yes' if value else 'no'}"
    else:
        relation = (_RELATIONS if held else _OPPOSITES).get(sign, sign)
        said = f"{label} is {figure(value)}, {relation} {figure(threshold)}"
    return said + (f" (set by {source})" if source else "")


def spoken_path(node: str) -> str:
    """A node's id in words. A branch that is named after its child shows that name once."""
    return " > ".join(dict.fromkeys(name.partition("#")[0] for name in node.split("/")))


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
        """Count a fault, and log it if it is new. By default it is the exception being handled."""
        fault, self.total = fault or traceback.format_exc(), self.total + 1
        if len(self) < _KEPT_FAULTS:
            if fault not in self:
                log.error("%s failed; the rest fight on.\n%s", where, fault)
            self.append(fault)


class Trace:
    """The running node and the conditions read on the way to it. Commands, wants and bids take their cause from it."""

    def __init__(self) -> None:
        self.tick, self.owner, self.node, self.subject = 0, BASE, "", ""
        self.readings: list[Reading] = []
        self.period = 0
        """Ticks until the running branch is due again."""
        self.clocks: dict[tuple[int, str], int] = {}
        """By owner and node, when each `every` branch last ran. This is kept when the trees are replaced."""
        self.faults = Faults()
        self.tactical_seconds = 0.0

    def cause(self, detail: object = None) -> Cause:
        return Cause(self.tick, self.owner, self.node, tuple(self.readings), self.subject, detail)
