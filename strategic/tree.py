"""The parts that trees are written in, on py_trees. Each tree has its own typed context, and no blackboard."""

import operator
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from py_trees.behaviour import Behaviour
from py_trees.common import ParallelPolicy, Status
from py_trees.composites import Parallel, Selector, Sequence

Context = TypeVar("Context")
_COMPARISONS = {"<": operator.lt, ">": operator.gt, ">=": operator.ge, "<=": operator.le}


@dataclass(frozen=True)
class Limit:
    """A threshold, and the doctrine field or config key that set it."""

    value: float
    source: str = ""


class Leaf(Behaviour):
    context: Any = None


class Condition(Leaf):
    """Compares a gauge with a threshold, and keeps both for whoever is watching."""

    def __init__(self, gauge: "Gauge[Any]", sign: str, limit: "Limit | Gauge[Any] | float", name: str = "") -> None:
        self.limit = limit if isinstance(limit, Limit | Gauge) else Limit(limit)
        against = self.limit.name if isinstance(self.limit, Gauge) else f"{self.limit.value:.5g}"
        super().__init__(name or f"{gauge.name} {sign} {against}")
        self.gauge, self.sign, self.source = gauge, sign, self.limit.source
        self.value = 0.0
        self.threshold = self.limit.value if isinstance(self.limit, Limit) else 0.0

    def update(self) -> Status:
        self.value = self.gauge.read(self.context)
        if isinstance(self.limit, Gauge):
            self.threshold = self.limit.read(self.context)
        return Status.SUCCESS if _COMPARISONS[self.sign](self.value, self.threshold) else Status.FAILURE


@dataclass(frozen=True)
class Gauge(Generic[Context]):
    """Something measured. Comparing it with a limit, or with another gauge, makes a condition."""

    name: str
    read: Callable[[Context], float]
    source: str = ""

    def __lt__(self, limit: "Limit | Gauge[Context] | float") -> Condition:
        return Condition(self, "<", limit)

    def __le__(self, limit: "Limit | Gauge[Context] | float") -> Condition:
        return Condition(self, "<=", limit)

    def __gt__(self, limit: "Limit | Gauge[Context] | float") -> Condition:
        return Condition(self, ">", limit)

    def __ge__(self, limit: "Limit | Gauge[Context] | float") -> Condition:
        return Condition(self, ">=", limit)


def gauge(read: Callable[[Context], float]) -> Gauge[Context]:
    """A gauge named after its function."""
    return Gauge(read.__name__.replace("_", " "), read)


class Action(Leaf):
    """Runs while its function acts. A function that returns False found nothing to do, and the next branch is tried."""

    def __init__(self, name: str, act: Callable[[Any], bool | None]) -> None:
        super().__init__(name)
        self.act = act

    def update(self) -> Status:
        return Status.FAILURE if self.act(self.context) is False else Status.RUNNING


def do(act: Callable[[Any], bool | None], name: str = "") -> Action:
    return Action(name or act.__name__.replace("_", " "), act)


def holds(fact: Gauge[Context]) -> Condition:
    """The condition that a yes-or-no gauge says yes."""
    return Condition(fact, ">", 0, fact.name)


def first_of(name: str, *branches: Behaviour | None) -> Behaviour:
    """The first branch that applies, in order of priority. None is a branch that a gate left out."""
    return Selector(name, memory=False, children=[branch for branch in branches if branch])


def when(*steps: Behaviour | None) -> Behaviour:
    """Conditions, then what to do while they all hold. None is a condition that does not apply."""
    children = [step for step in steps if step]
    return Sequence(children[-1].name, memory=False, children=children)


class _SideBySide(Parallel):
    def tick(self) -> Any:
        """Unlike py_trees' own, a branch with nothing to do does not stop the others."""
        for child in self.children:
            yield from child.tick()
        self.status = Status.RUNNING
        yield self


def side_by_side(name: str, *branches: Behaviour | None) -> Behaviour:
    return _SideBySide(name, ParallelPolicy.SuccessOnAll(synchronise=False), [branch for branch in branches if branch])


def walk(node: Behaviour, path: str = "") -> list[tuple[str, Behaviour]]:
    """Every node, parents first, with an id that is the same in every tree that has that node."""
    path = path or node.name
    found = [(path, node)]
    taken: dict[str, int] = {}
    for child in node.children:
        name = child.gauge.name if isinstance(child, Condition) else child.name
        taken[name] = taken.get(name, 0) + 1
        found += walk(child, f"{path}/{name}" + (f"#{taken[name]}" if taken[name] > 1 else ""))
    return found


class Tree:
    """A compiled tree, bound to the base or the squad that it commands."""

    def __init__(self, root: Behaviour, context: object) -> None:
        self.root = root
        self.nodes = walk(root)
        self.runs = 0
        for _, node in self.nodes:
            if isinstance(node, Leaf):
                node.context = context

    def tick(self) -> None:
        self.runs += 1
        self.root.tick_once()

    @property
    def doing(self) -> str:
        """The name of the action that is running."""
        tip = self.root.tip()
        return tip.name if isinstance(tip, Action) and tip.status == Status.RUNNING else ""
