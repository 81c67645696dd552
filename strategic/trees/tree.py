"""The `Tree`, which binds nodes to what they command and runs them.

Every node follows py_trees' protocol through `tick` and `stop`. That protocol logs and yields at every node, which
would take a large part of the commander's time. So a tree that holds only Stavka's nodes and has no visitor runs
through `run_directly` and `reset`, which make the same decisions with plain calls.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from py_trees.behaviour import Behaviour
from py_trees.common import Status
from py_trees.trees import BehaviourTree

from strategic.trees.adapter import Adapter, is_custom, tree_of
from strategic.trees.cause import BASE, Trace
from strategic.trees.composites import abort
from strategic.trees.for_each import ForEach
from strategic.trees.leaves import Condition, Node, do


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
        if any((other := tree_of(node)) and not other.closed for node in root.iterate()):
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
            self._notify(abort, self.root)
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
            if isinstance(node, ForEach):
                node.forget_items()
        self.nodes = walk(self.root)
        self.has_custom_nodes = any(is_custom(node) for _, node in self.nodes)
        paths = {node: path for path, node in self.nodes}
        for node in self.root.iterate():
            path, new = paths[node], tree_of(node) is not self
            if new:
                node.status = Status.INVALID
            if isinstance(node, Node):
                node.bind(self, path)
            else:
                adapter = vars(node).get("_stavka_adapter") or Adapter(node)
                adapter.tree, adapter.path = self, path
            if new and is_custom(node):
                self._notify(node.setup)
