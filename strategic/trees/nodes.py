"""The parts that trees are written in, on py_trees. Each tree has its own typed context, and no blackboard."""

import operator
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from enum import Enum
from typing import Any, Generic, TypeVar

from py_trees.behaviour import Behaviour
from py_trees.common import ParallelPolicy, Status
from py_trees.composites import Parallel, Selector, Sequence

from strategic.trees.cause import BASE, NEVER, Reading, Trace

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
class Limit:
    """A threshold, and the doctrine field or config key that set it."""

    value: float
    source: str = ""

    def times(self, factor: "Limit | float") -> "Limit":
        if isinstance(factor, Limit):
            return Limit(self.value * factor.value, f"{self.source}, {factor.source}")
        return Limit(self.value * factor, self.source)


class Bound(Behaviour):
    """A node that knows its tree and its id. Any other py_trees node may stand above or below one.

    It runs without py_trees' logging, which would otherwise be a third of the commander's time.
    """

    tree: "Tree"
    path: str

    def update(self) -> Status:
        raise NotImplementedError

    def tick_once(self) -> None:
        self.status = self.update()

    def tick(self) -> Iterator[Behaviour]:
        self.tick_once()
        yield self

    def stop(self, new_status: Status = Status.INVALID) -> None:
        for child in self.children:
            if child.status is not Status.INVALID:
                child.stop(Status.INVALID)
        self.status = new_status


class Condition(Bound):
    """Compares a gauge with a threshold, and keeps both for whoever is watching. It changes nothing."""

    def __init__(self, gauge: "Gauge[Any]", sign: str, limit: "Limit | Gauge[Any] | float", name: str = "") -> None:
        self.limit = limit if isinstance(limit, Limit | Gauge) else Limit(limit)
        against = self.limit.name if isinstance(self.limit, Gauge) else f"{self.limit.value:.5g}"
        super().__init__(name or f"{gauge.name} {sign} {against}")
        self.gauge, self.label, self.sign, self.yes_or_no = gauge, gauge.name, sign, bool(name)
        self.source = self.limit.source or gauge.source
        self.value = 0.0
        self.threshold = self.limit.value if isinstance(self.limit, Limit) else 0.0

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
    return Gauge(_spoken(read), read)


def _spoken(function: Callable[..., object]) -> str:
    return getattr(function, "__name__", "act").strip("_").replace("_", " ")


def holds(fact: Gauge[Context]) -> Condition:
    """The condition that a yes-or-no gauge says yes."""
    return Condition(fact, ">", 0, fact.name)


def unless(fact: Gauge[Context]) -> Condition:
    """The condition that it says no."""
    return Condition(fact, "<=", 0, f"not {fact.name}")


class Action(Bound):
    """Its function returns a `Progress`. False counts as `FAILURE`, and anything else as `RUNNING`."""

    def __init__(self, name: str, act: Callable[[Any], object]) -> None:
        super().__init__(name)
        self.act = act

    def update(self) -> Status:
        tree = self.tree
        tree.trace.node = self.path
        said = self.act(tree.context)
        if isinstance(said, Progress):
            status: Status = said._value_  # `value` is five times slower.
        else:
            status = said if isinstance(said, Status) else Status.FAILURE if said is False else Status.RUNNING
        if status is not Status.FAILURE:
            tree.doing = self.name
        return status


def do(act: Callable[[Any], object], name: str = "") -> Action:
    return Action(name or _spoken(act), act)


class _InTurn(Bound):
    goes_on_after: Status

    def update(self) -> Status:
        status = self.goes_on_after
        for child in self.children:
            if status is self.goes_on_after:
                child.tick_once()
                status = child.status
            elif child.status is not Status.INVALID:
                child.stop(Status.INVALID)
        return status


class _FirstOf(_InTurn, Selector):
    goes_on_after = Status.FAILURE


class _AllOf(_InTurn, Sequence):
    goes_on_after = Status.SUCCESS


def first_of(name: str, *branches: Behaviour | None) -> Behaviour:
    """The first branch that applies, in order of priority. None is a branch that a gate left out."""
    return _FirstOf(name, memory=False, children=[branch for branch in branches if branch])


def all_of(name: str, *steps: Behaviour | None) -> Behaviour:
    """Each in turn, until one fails or keeps running. None is a step that does not apply."""
    return _AllOf(name, memory=False, children=[step for step in steps if step])


def when(*steps: Behaviour | None) -> Behaviour:
    """Conditions, then what to do while they all hold. It takes the name of that."""
    return all_of([step for step in steps if step][-1].name, *steps)


class _SideBySide(Bound, Parallel):
    """Unlike in py_trees' own, a branch that has nothing to do, or raises an exception, does not stop the others."""

    def __init__(self, name: str, branches: Iterable[Behaviour | None]) -> None:
        super().__init__(name, ParallelPolicy.SuccessOnAll(synchronise=False), [one for one in branches if one])

    def update(self) -> Status:
        return Status.RUNNING if self._run() else Status.FAILURE

    def _run(self) -> bool:
        """Whether any branch acted."""
        trace, acted = self.tree.trace, False
        before = len(trace.readings)
        for child in self.children:
            try:
                child.tick_once()
            except Exception:
                child.stop(Status.INVALID)
                trace.faults.note(f"The branch {self.path}/{child.name}")
            acted |= child.status in (Status.RUNNING, Status.SUCCESS)
            del trace.readings[before:]
        return acted


def side_by_side(name: str, *branches: Behaviour | None) -> Behaviour:
    return _SideBySide(name, branches)


class _Every(_SideBySide):
    def __init__(self, name: str, ticks: int, branches: Iterable[Behaviour | None]) -> None:
        super().__init__(name, branches)
        self.ticks = ticks

    def _run(self) -> bool:
        trace = self.tree.trace
        if trace.tick - trace.clocks.get((trace.owner, self.path), NEVER) < self.ticks:
            return self.status is Status.RUNNING
        trace.clocks[trace.owner, self.path], outer, trace.period = trace.tick, trace.period, self.ticks
        acted = super()._run()
        trace.period = outer
        return acted


def every(ticks: int, name: str, *branches: Behaviour | None) -> Behaviour:
    """Branches that run side by side, at most once in so many ticks. What they want stands until then."""
    return _Every(name, ticks, branches)


class _ForEach(_SideBySide):
    def __init__(self, name: str, items: Callable[[Any], Iterable[Any]], branches: Iterable[Behaviour | None]) -> None:
        super().__init__(name, branches)
        self.items = items

    def _run(self) -> bool:
        """The nodes are left as they were for the first item for which a branch acted."""
        tree, trace = self.tree, self.tree.trace
        items, outer = list(self.items(tree.context)), (tree.context, trace.subject)
        shown: list[tuple[Behaviour, dict[str, Any]]] = []
        if not items:
            self.stop()
        for item in items:
            tree.context, trace.subject = item, item.name
            if super()._run() and not shown:
                shown = [(node, vars(node).copy()) for node in self.iterate()]
        tree.context, trace.subject = outer
        for node, was in shown:
            vars(node).update(was)
        return bool(shown)


def for_each(name: str, items: Callable[[Any], Iterable[Any]], *branches: Behaviour | None) -> Behaviour:
    """Branches that run side by side for each of some things, such as squads, with that as their context."""
    return _ForEach(name, items, branches)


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
    """A compiled tree, bound to the base, the army or the squad that it commands."""

    def __init__(self, root: Behaviour, context: object, trace: Trace | None = None, owner: int = BASE) -> None:
        self.root, self.trace, self.owner = root, trace or Trace(), owner
        self.context: Any = context
        self.nodes = walk(root)
        self.runs = 0
        self.doing = ""
        """The name of the last action that found something to do, in the last run."""
        for path, node in self.nodes:
            if isinstance(node, Bound):
                node.tree, node.path = self, path

    def tick(self, period: int = 0) -> None:
        """`period` is the ticks until it will run again. An exception is counted as a fault."""
        trace = self.trace
        trace.owner, trace.node, trace.period, trace.readings = self.owner, self.root.name, period, []
        self.runs, self.doing = self.runs + 1, ""
        try:
            self.root.tick_once()
        except Exception:
            trace.faults.note(f"The tree of {self.root.name}")
