"""Fits py_trees' own nodes, and those that a user writes, into Stavka's trees."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from py_trees.behaviour import Behaviour
from py_trees.common import Status
from py_trees.composites import Composite, Parallel

from strategic.trees.cause import Reading
from strategic.trees.composites import BUILT_IN_NODES
from strategic.trees.for_each import ForEach
from strategic.trees.leaves import BoundTree, Node, Progress


def is_custom(node: Behaviour) -> bool:
    """Whether the node is of one of py_trees' classes or a user's, and not of Stavka's."""
    return type(node) not in BUILT_IN_NODES and type(node) is not ForEach


class Adapter:
    """Wraps the methods of a custom node, so that its commands and those of the nodes below it get the right cause."""

    tree: BoundTree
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


def tree_of(node: Behaviour) -> BoundTree | None:
    holder = node if isinstance(node, Node) else vars(node).get("_stavka_adapter")
    return getattr(holder, "tree", None)


def context_of(node: Behaviour) -> Any:
    """What a behaviour commands: the `Squad`, the `Army` or the `Base`. Under `each`, it is the current squad."""
    if (tree := tree_of(node)) is None:
        raise RuntimeError(f"The behaviour {node.name!r} is in no tree yet. Call context_of in setup() or later.")
    return tree.context
