"""The node that runs its branches once for each of several things, such as squads."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from copy import copy
from dataclasses import dataclass
from typing import Any

import numpy as np
from py_trees.behaviour import Behaviour
from py_trees.common import Status

from strategic.trees.composites import BUILT_IN_NODES, SideBySide
from strategic.trees.leaves import BoundTree

_COPIED_FOR_EACH_ITEM = (list, dict, set, deque, np.ndarray)


@dataclass
class _ItemState:
    """The attributes that the nodes below a `ForEach` have for one item."""

    item: Any
    attributes: list[dict[str, Any]]


class ForEach(SideBySide):
    """Runs one set of nodes for several items, and swaps the nodes' attributes so that each item has its own state.

    Items are told apart by their `name`, and those of the same name by their order. Between runs, the nodes show the
    first item for which a branch acted.
    """

    def __init__(self, name: str, items: Callable[[Any], Iterable[Any]], branches: Iterable[Behaviour | None]) -> None:
        super().__init__(name, branches)
        self.items = items
        self._states: dict[tuple[str, int], _ItemState] = {}

    def bind(self, tree: BoundTree, path: str) -> None:
        """The nodes below must have been bound already."""
        super().bind(tree, path)
        self._nodes = tuple(node for child in self.children for node in child.iterate())
        self._initial, self._states = tuple(vars(node) for node in self._nodes), {}
        self._nested = any(isinstance(node, ForEach) for node in self._nodes)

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
            if type(node) not in BUILT_IN_NODES:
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


def for_each(name: str, items: Callable[[Any], Iterable[Any]], *branches: Behaviour | None) -> Behaviour:
    """Branches that run side by side for each of some things, such as squads, with that as their context."""
    return ForEach(name, items, branches)
