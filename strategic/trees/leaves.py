"""The leaves of a tree: conditions, which compare a gauge with a threshold, and actions."""

import operator
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from enum import Enum
from typing import Any, Generic, Protocol, TypeVar

import numpy as np
from py_trees.behaviour import Behaviour
from py_trees.common import Status

from strategic.trees.cause import Reading, Trace

Context = TypeVar("Context")
_COMPARISONS = {"<": operator.lt, ">": operator.gt, ">=": operator.ge, "<=": operator.le}


class Progress(Enum):
    """What an action returns. Only `FAILURE`, for one that found nothing to do, is false."""

    RUNNING, SUCCESS, FAILURE = Status.RUNNING, Status.SUCCESS, Status.FAILURE

    def __bool__(self) -> bool:
        return self is not Progress.FAILURE


RUNNING, SUCCESS, FAILURE = Progress.RUNNING, Progress.SUCCESS, Progress.FAILURE


def done_if(acted: object) -> Progress:
    return SUCCESS if acted else FAILURE


@dataclass(frozen=True)
class Threshold:
    """A threshold, and the doctrine field or config key that set it."""

    value: float
    source: str = ""

    def times(self, factor: "Threshold | float") -> "Threshold":
        if isinstance(factor, Threshold):
            return Threshold(self.value * factor.value, f"{self.source}, {factor.source}")
        return Threshold(self.value * factor, self.source)


class BoundTree(Protocol):
    """What a node uses of the `Tree` that it is in."""

    context: Any
    trace: Trace
    doing: str
    has_custom_nodes: bool
    closed: bool

    def counting_faults(self, where: str) -> AbstractContextManager[None]: ...


class Node(Behaviour):
    """One of Stavka's own nodes. It knows its tree and its path. Any py_trees node may stand above or below it."""

    tree: BoundTree
    path: str
    children: list[Any]

    def bind(self, tree: BoundTree, path: str) -> None:
        self.tree, self.path = tree, path

    def run_directly(self) -> None:
        """The fast equivalent of `tick_once`, for a tree that holds only Stavka's nodes."""
        self.status = self.update()

    def reset(self) -> None:
        """The fast equivalent of `stop(Status.INVALID)`, for such a tree."""
        self.status = Status.INVALID


class Condition(Node):
    """Compares a gauge with a threshold, and keeps both for whoever is watching. It changes nothing."""

    def __init__(self, gauge: "Gauge[Any]", sign: str, limit: "Threshold | Gauge[Any] | float", name: str = "") -> None:
        self.limit = limit if isinstance(limit, Threshold | Gauge) else Threshold(limit)
        against = self.limit.name if isinstance(self.limit, Gauge) else f"{self.limit.value:.5g}"
        super().__init__(name or f"{gauge.name} {sign} {against}")
        self.gauge, self.label, self.sign, self.yes_or_no = gauge, gauge.name, sign, bool(name)
        self.source = self.limit.source or gauge.source
        self.value = 0.0
        self.threshold = self.limit.value if isinstance(self.limit, Threshold) else 0.0

    def update(self) -> Status:
        context = self.tree.context
        self.value = self.gauge.read(context)
        if isinstance(self.limit, Gauge):
            self.threshold = self.limit.read(context)
        held = _COMPARISONS[self.sign](self.value, self.threshold)
        self.tree.trace.readings.append(Reading(self, self.value, self.threshold, held))
        return Status.SUCCESS if held else Status.FAILURE


@dataclass(frozen=True)
class Gauge(Generic[Context]):
    """Something measured. Comparing it with a limit, or with another gauge, makes a condition."""

    name: str
    read: Callable[[Context], float]
    source: str = ""

    def __lt__(self, limit: "Threshold | Gauge[Context] | float") -> Condition:
        return Condition(self, "<", limit)

    def __le__(self, limit: "Threshold | Gauge[Context] | float") -> Condition:
        return Condition(self, "<=", limit)

    def __gt__(self, limit: "Threshold | Gauge[Context] | float") -> Condition:
        return Condition(self, ">", limit)

    def __ge__(self, limit: "Threshold | Gauge[Context] | float") -> Condition:
        return Condition(self, ">=", limit)


def gauge(read: Callable[[Context], float]) -> Gauge[Context]:
    """A gauge named after its function."""
    return Gauge(_spoken(read), read)


def _spoken(function: Callable[..., object]) -> str:
    return getattr(function, "__name__", "act").strip("_").replace("_", " ")


def holds(fact: Gauge[Context]) -> Condition:
    """The condition that a yes-or-no gauge says yes."""
    return Condition(fact, ">", 0, fact.name)


def unless(fact: Gauge[Context]) -> Condition:
    """The condition that it says no."""
    return Condition(fact, "<=", 0, f"not {fact.name}")


ActionResult = Progress | Status | bool | np.bool_ | None


def _status_of(result: object, action: str) -> Status:
    if result is None:
        return Status.RUNNING
    if isinstance(result, bool | np.bool_):
        return Status.SUCCESS if result else Status.FAILURE
    if isinstance(result, Status) and result is not Status.INVALID:
        return result
    raise TypeError(
        f"The action {action!r} returned {result!r:.80}. "
        "Return SUCCESS or True, FAILURE or False, or RUNNING or None. For a count, return `count > 0`."
    )


class Action(Node):
    """Calls a function with the context. True counts as `SUCCESS`, False as `FAILURE`, and None as `RUNNING`."""

    def __init__(self, name: str, act: Callable[[Any], object]) -> None:
        super().__init__(name)
        self.act = act

    def update(self) -> Status:
        tree = self.tree
        tree.trace.node = self.path
        result = self.act(tree.context)
        # `value` is five times slower than `_value_`.
        status: Status = result._value_ if isinstance(result, Progress) else _status_of(result, self.path)
        if status is not Status.FAILURE:
            tree.doing = self.name
        return status


def do(act: Callable[[Any], ActionResult], name: str = "") -> Action:
    """An action, by default named after its function."""
    return Action(name or _spoken(act), act)
