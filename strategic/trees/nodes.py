"""Behaviour trees on py_trees: Stavka's own nodes, and the `Tree` that binds any py_trees nodes to a context.

Every node follows py_trees' protocol through `tick` and `stop`. That protocol logs and yields at every node, which
would take a large part of the commander's time. So a tree that holds only Stavka's nodes and has no visitor runs
through `run_directly` and `reset`, which make the same decisions with plain calls.
"""

import operator
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from copy import copy
from dataclasses import dataclass
from enum import Enum
from functools import partial
from typing import Any, Generic, TypeVar

import numpy as np
from py_trees.behaviour import Behaviour
from py_trees.common import ParallelPolicy, Status
from py_trees.composites import Composite, Parallel, Selector, Sequence
from py_trees.trees import BehaviourTree

from strategic.trees.cause import BASE, NEVER, Reading, Trace

Context = TypeVar("Context")
_COMPARISONS = {"<": operator.lt, ">": operator.gt, ">=": operator.ge, "<=": operator.le}
_COPIED_FOR_EACH_ITEM = (list, dict, set, deque, np.ndarray)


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


class Node(Behaviour):
    """One of Stavka's own nodes. It knows its tree and its path. Any py_trees node may stand above or below it."""

    tree: "Tree"
    path: str
    children: list[Any]

    def bind(self, tree: "Tree", path: str) -> None:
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


class _Composite(Node, Composite):
    def reset(self) -> None:
        for child in self.children:
            if child.status is not Status.INVALID:
                child.reset()
        self.status, self.current_child = Status.INVALID, None


class _InTurn(_Composite):
    goes_on_after: Status

    def run_directly(self) -> None:
        status = goes_on_after = self.goes_on_after
        for child in self.children:
            if status is goes_on_after:
                self.current_child = child
                child.run_directly()
                status = child.status
            elif child.status is not Status.INVALID:
                child.reset()
        self.status = status


class _FirstOf(_InTurn, Selector):
    goes_on_after = Status.FAILURE

    def initialise(self) -> None:
        """Forget the last choice, so that `Selector` clears the old statuses of the branches that it does not reach."""
        self.current_child = None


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


class _SideBySide(_Composite, Parallel):
    """Runs every branch, and is running if any acted. One that fails or raises an exception does not stop the rest."""

    def __init__(self, name: str, branches: Iterable[Behaviour | None]) -> None:
        super().__init__(name, ParallelPolicy.SuccessOnAll(synchronise=False), [one for one in branches if one])
        self._acted = False

    def tick(self) -> Iterator[Behaviour]:
        if self.status is not Status.RUNNING:
            self.initialise()
        yield from self._run(directly=False)
        if self._acted:
            self.status = Status.RUNNING
        else:
            self.stop(Status.FAILURE)
        yield self

    def run_directly(self) -> None:
        for _ in self._run(directly=True):
            pass
        self.status = Status.RUNNING if self._acted else Status.FAILURE

    def tip(self) -> Behaviour | None:
        """The tip of the first branch that is running, or else of the first that succeeded, or else that failed."""
        if self.status is Status.INVALID:
            return None
        statuses = (Status.RUNNING, Status.SUCCESS, Status.FAILURE)
        return next((child.tip() for status in statuses for child in self.children if child.status is status), self)

    def _run(self, directly: bool) -> Iterator[Behaviour]:
        """Run the branches and set `_acted`. Unless they are run directly, yield each node as it finishes."""
        trace, acted = self.tree.trace, False
        before = len(trace.readings)
        for child in self.children:
            try:
                if directly:
                    child.run_directly()
                else:
                    yield from child.tick()
            except Exception:
                trace.faults.note(f"The branch {self.path}/{child.name}")
                _abort(child)
            acted = acted or child.status in (Status.RUNNING, Status.SUCCESS)
            del trace.readings[before:]
        self._acted = acted


def _abort(branch: Behaviour) -> None:
    """Stop a branch that raised an exception. It may have started nodes before their parents had any status."""
    for node in branch.iterate():
        if node.status is not Status.INVALID:
            node.stop(Status.INVALID)


def side_by_side(name: str, *branches: Behaviour | None) -> Behaviour:
    return _SideBySide(name, branches)


class _Every(_SideBySide):
    def __init__(self, name: str, ticks: int, branches: Iterable[Behaviour | None]) -> None:
        super().__init__(name, branches)
        self.ticks = ticks

    def _run(self, directly: bool) -> Iterator[Behaviour]:
        trace = self.tree.trace
        if trace.tick - trace.clocks.get((trace.owner, self.path), NEVER) < self.ticks:
            self._acted = self.status is Status.RUNNING
            return
        trace.clocks[trace.owner, self.path], outer, trace.period = trace.tick, trace.period, self.ticks
        yield from super()._run(directly)
        trace.period = outer


def every(ticks: int, name: str, *branches: Behaviour | None) -> Behaviour:
    """Branches that run side by side, at most once in so many ticks. What they want stands until then."""
    return _Every(name, ticks, branches)


@dataclass
class _ItemState:
    """The attributes that the nodes below a `_ForEach` have for one item."""

    item: Any
    attributes: list[dict[str, Any]]


class _ForEach(_SideBySide):
    """Runs one set of nodes for several items, and swaps the nodes' attributes so that each item has its own state.

    Items are told apart by their `name`, and those of the same name by their order. Between runs, the nodes show the
    first item for which a branch acted.
    """

    def __init__(self, name: str, items: Callable[[Any], Iterable[Any]], branches: Iterable[Behaviour | None]) -> None:
        super().__init__(name, branches)
        self.items = items
        self._states: dict[tuple[str, int], _ItemState] = {}

    def bind(self, tree: "Tree", path: str) -> None:
        """The nodes below must have been bound already."""
        super().bind(tree, path)
        self._nodes = tuple(node for child in self.children for node in child.iterate())
        self._initial, self._states = tuple(vars(node) for node in self._nodes), {}
        self._nested = any(isinstance(node, _ForEach) for node in self._nodes)

    def stop(self, new_status: Status = Status.INVALID) -> None:
        if new_status is Status.INVALID:
            for state in self._states.values():
                self._stop_item(state)
        super().stop(new_status)

    def forget_items(self) -> None:
        """Stop every item's nodes, and return the nodes to the state in which they were made."""
        while self._states:
            self._stop_item(self._states.popitem()[1])
        self._show(self._initial)

    def _run(self, directly: bool) -> Iterator[Behaviour]:
        tree, trace, states = self.tree, self.tree.trace, self._states
        items: dict[tuple[str, int], Any] = {}
        for item in self.items(tree.context):
            key = item.name, 0
            while key in items:
                key = key[0], key[1] + 1
            items[key] = item
        for key in [key for key in states if key not in items]:
            self._stop_item(states.pop(key))
            self._show(self._initial)
        outer, shown = (tree.context, trace.subject), None
        for key, item in items.items():
            state = states[key] = states.get(key) or self._new_state(item)
            state.item, tree.context, trace.subject = item, item, key[0]
            self._show(state.attributes)
            yield from super()._run(directly)
            if self._nested:  # An inner loop has swapped some of the attributes again.
                state.attributes = [vars(node) for node in self._nodes]
            if self._acted and not shown:
                shown = state
        tree.context, trace.subject = outer
        if shown and len(items) > 1:
            self._show(shown.attributes)
        self._acted = shown is not None

    def _new_state(self, item: object) -> _ItemState:
        state = _ItemState(item, [attributes.copy() for attributes in self._initial])
        for node, attributes in zip(self._nodes, state.attributes, strict=True):
            if type(node) not in _STATELESS:
                for key, value in attributes.items():
                    if isinstance(value, _COPIED_FOR_EACH_ITEM) and key != "children":
                        attributes[key] = copy(value)
        return state

    def _show(self, attributes: Iterable[dict[str, Any]]) -> None:
        for node, own in zip(self._nodes, attributes, strict=True):
            node.__dict__ = own

    def _stop_item(self, state: _ItemState) -> None:
        tree, trace = self.tree, self.tree.trace
        if not tree.has_custom_nodes:
            return
        outer = tree.context, trace.subject
        tree.context, trace.subject = state.item, state.item.name
        self._show(state.attributes)
        for child in self.children:
            if child.status is not Status.INVALID:
                child.stop(Status.INVALID)
        tree.context, trace.subject = outer


_STATELESS = frozenset({Condition, Action, _FirstOf, _AllOf, _SideBySide, _Every})


def is_custom(node: Behaviour) -> bool:
    """Whether the node is of one of py_trees' classes or a user's, and not of Stavka's."""
    return type(node) not in _STATELESS and type(node) is not _ForEach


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


class _Adapter:
    """Wraps the methods of a custom node, so that its commands and those of the nodes below it get the right cause."""

    tree: "Tree"
    path: str

    def __init__(self, node: Behaviour) -> None:
        self._node = node
        vars(node).update(
            _stavka_adapter=self,
            initialise=partial(self._call, node.initialise),
            update=partial(self._update, node.update),
            terminate=partial(self._terminate, node.terminate),
        )
        if isinstance(node, Composite):
            vars(node).update(_stavka_readings={}, tick=partial(self._tick_composite, node, node.tick))

    def _call(self, method: Callable[..., Any], *arguments: object) -> Any:
        trace = self.tree.trace
        outer, trace.node = trace.node, self.path
        try:
            return method(*arguments)
        finally:
            trace.node = outer

    def _update(self, update: Callable[[], object]) -> Status:
        result = self._call(update)
        status = result.value if isinstance(result, Progress) else result
        if not isinstance(status, Status):
            raise TypeError(f"The update() of {self.path!r} returned {result!r:.80}. Return a py_trees Status.")
        if not self._node.children and status in (Status.RUNNING, Status.SUCCESS):
            self.tree.doing = self._node.name
        return status

    def _terminate(self, terminate: Callable[[Status], None], new_status: Status) -> None:
        """An exception here must not keep the other nodes from being stopped."""
        with self.tree.counting_faults(f"The terminate() of {self.path}"):
            self._call(terminate, new_status)

    def _tick_composite(self, node: Composite, tick: Callable[[], Iterator[Behaviour]]) -> Iterator[Behaviour]:
        """Keep the branches of a parallel out of one another's causes, and recall the readings that memory skips."""
        readings, parallel = self.tree.trace.readings, isinstance(node, Parallel)
        by_child: dict[Behaviour, list[Reading]] = vars(node)["_stavka_readings"]
        if node.status is not Status.RUNNING:
            by_child.clear()
        elif getattr(node, "memory", False) and node.current_child:
            for child in node.children[: node.children.index(node.current_child)]:
                readings += by_child.get(child, ())
        start = len(readings)
        for finished in tick():
            if finished.parent is node:
                by_child[finished] = readings[start:]
                if parallel:
                    del readings[start:]
                start = len(readings)
            elif finished is node and parallel:
                readings += [reading for child in node.children for reading in by_child.get(child, ())]
            yield finished


def _tree_of(node: Behaviour) -> "Tree | None":
    holder = node if isinstance(node, Node) else vars(node).get("_stavka_adapter")
    return getattr(holder, "tree", None)


def context_of(node: Behaviour) -> Any:
    """What a behaviour commands: the `Squad`, the `Army` or the `Base`. Under `each`, it is the current squad."""
    if (tree := _tree_of(node)) is None:
        raise RuntimeError(f"The behaviour {node.name!r} is in no tree yet. Call context_of in setup() or later.")
    return tree.context


TreeHook = Callable[["Tree"], object]
TREE_HOOKS: list[TreeHook] = []


def on_new_tree(hook: TreeHook) -> TreeHook:
    """Register a function that is called with each new tree before its first tick, to add visitors or handlers."""
    TREE_HOOKS.append(hook)
    return hook


def _report_reuse(_: object) -> None:
    raise ValueError("A node cannot be in two trees at once. Make new nodes at each call of the tree's function.")


class Tree(BehaviourTree):
    """A py_trees `BehaviourTree` that is bound to the base, the army, the orders or the squad that it commands."""

    closed: bool
    """Whether it has been shut down, so that its nodes may be used again."""

    def __init__(self, root: Behaviour, context: object, trace: Trace | None = None, owner: int = BASE) -> None:
        if any((other := _tree_of(node)) and not other.closed for node in root.iterate()):
            root = do(_report_reuse, root.name)
        super().__init__(root)
        self.trace, self.owner = trace or Trace(), owner
        self.context: Any = context
        self.nodes: list[tuple[str, Behaviour]] = []
        self.has_custom_nodes = self.closed = False
        self.doing = ""
        """The name of the last action that found something to do, in the last run."""
        self.tree_update_handler = self._bind
        self._bind()
        for hook in TREE_HOOKS:
            self._notify(hook, self)

    @property
    def runs(self) -> int:
        return self.count

    def tick(
        self,
        pre_tick_handler: Callable[[BehaviourTree], None] | None = None,
        post_tick_handler: Callable[[BehaviourTree], None] | None = None,
        *,
        period: int = 0,
    ) -> None:
        """Run the tree once. `period` is the ticks until it will run again. An exception is counted as a fault."""
        self._start_trace(period)
        for handler in (pre_tick_handler, *self.pre_tick_handlers):
            if handler:
                self._notify(handler, self)
        self.doing = ""
        for visitor in self.visitors:
            self._notify(visitor.initialise)
        try:
            if self.has_custom_nodes or self.visitors or not isinstance(self.root, Node):
                self._visit(self.root.tick(), full=False)
            else:
                self.root.run_directly()
        except Exception:
            self.trace.faults.note(f"The tree of {self.root.name}")
            self._notify(_abort, self.root)
        if self.visitors:
            self._visit(self.root.iterate(), full=True)
        for visitor in self.visitors:
            self._notify(visitor.finalise)
        for handler in (*self.post_tick_handlers, post_tick_handler):
            if handler:
                self._notify(handler, self)
        self.count += 1

    def shutdown(self) -> None:
        """Stop the custom nodes and shut them down. The statuses of the last run remain, for the recorder to read."""
        if self.has_custom_nodes and not self.closed:
            statuses = {node: node.status for node in self.root.iterate()}
            self._start_trace(0)
            with self.counting_faults(f"The tree of {self.root.name}"):
                if self.root.status is not Status.INVALID:
                    self.root.stop(Status.INVALID)
            for node, status in statuses.items():
                self._notify(node.shutdown)
                node.status = status
        self.closed = True

    @contextmanager
    def counting_faults(self, where: str) -> Iterator[None]:
        try:
            yield
        except Exception:
            self.trace.faults.note(where)

    def _notify(self, callback: Callable[..., object], *arguments: object) -> None:
        """Call a user's hook, handler or visitor. If it raises an exception, the tree goes on."""
        with self.counting_faults(f"A callback of the tree of {self.root.name}"):
            callback(*arguments)

    def _visit(self, nodes: Iterable[Behaviour], full: bool) -> None:
        visitors = [visitor for visitor in self.visitors if visitor.full == full]
        for node in nodes:
            for visitor in visitors:
                self._notify(node.visit, visitor)

    def _start_trace(self, period: int) -> None:
        trace = self.trace
        trace.owner, trace.node, trace.period, trace.readings = self.owner, self.root.name, period, []

    def _bind(self) -> None:
        """Give every node its path, and set up the new custom nodes. It is called again after a subtree is changed."""
        for _, node in self.nodes:
            if isinstance(node, _ForEach):
                node.forget_items()
        self.nodes = walk(self.root)
        self.has_custom_nodes = any(is_custom(node) for _, node in self.nodes)
        paths = {node: path for path, node in self.nodes}
        for node in self.root.iterate():
            path, new = paths[node], _tree_of(node) is not self
            if new:
                node.status = Status.INVALID
            if isinstance(node, Node):
                node.bind(self, path)
            else:
                adapter = vars(node).get("_stavka_adapter") or _Adapter(node)
                adapter.tree, adapter.path = self, path
            if new and is_custom(node):
                self._notify(node.setup)
