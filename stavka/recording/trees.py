"""Turns running trees into data: their shapes once, their statuses when they change."""

from collections.abc import Iterable

from py_trees.behaviour import Behaviour
from py_trees.common import Status
from py_trees.composites import Parallel, Selector, Sequence
from py_trees.decorators import Decorator

from stavka.recording.schema import Node, NodeType, Notes, PlanNote, TreeReading, encoded
from strategic.compiler import Plan
from strategic.trees.nodes import Condition, Threshold, Tree, is_custom, walk

_PARENT_TYPES: tuple[tuple[type[Behaviour], NodeType], ...] = (
    (Selector, "first_of"),
    (Sequence, "sequence"),
    (Parallel, "parallel"),
    (Decorator, "decorator"),
)


def shape_of(nodes: list[tuple[str, Behaviour]]) -> list[Node]:
    rows = {id(node): row for row, (_, node) in enumerate(nodes)}
    shape = []
    for path, node in nodes:
        entry: Node = {"id": path, "name": node.name, "type": "action", "parent": rows.get(id(node.parent), -1)}
        if isinstance(node, Condition):
            entry["type"], entry["sign"], entry["source"] = "condition", node.sign, node.source
            if isinstance(node.limit, Threshold):
                entry["threshold"] = node.limit.value
        elif node.children:
            entry["type"] = next((name for kind, name in _PARENT_TYPES if isinstance(node, kind)), "composite")
        if is_custom(node):
            entry["behaviour"] = type(node).__name__
        shape.append(entry)
    return shape


class _Followed:
    def __init__(self, owner: int, tree: Tree, shape: int) -> None:
        self.tree, self.shape, self.walked = tree, shape, tree.nodes
        self.nodes = [node for _, node in tree.nodes]
        self.conditions = [node for node in self.nodes if isinstance(node, Condition)]
        self.runs = 0
        self.statuses: list[Status] = []
        self.reading: TreeReading = {"owner": owner, "values": [], "thresholds": []}


class TreeLog:
    """Appends the trees' changes to `notes`. The caller empties that after writing it."""

    def __init__(self, notes: Notes) -> None:
        self._notes = notes
        self._shapes: dict[bytes, int] = {}
        self._followed: dict[int, _Followed] = {}

    def add_plan(self, tick: int, plan: Plan) -> None:
        shapes = {name: self._number(walk(root)) for name, root in plan.trees().items()}
        overrides = plan.policy.overrides
        note: PlanNote = {
            "tick": tick,
            "shapes": shapes,
            "active": [order.id for order in plan.policy.active],
            "bent": {field: override.value for field, override in overrides.items()},
            "bent_by": {field: list(override.orders) for field, override in overrides.items()},
        }
        self._notes.setdefault("plans", []).append(note)

    def look(self, tick: int, trees: Iterable[tuple[int, Tree | None]], *, everything: bool) -> list[TreeReading]:
        """Return the readings of the trees that have run since the last call.

        A replaced tree counts until its successor has run.
        """
        before, self._followed = self._followed, {}
        readings = []
        for owner, tree in trees:
            followed = before.get(owner)
            if tree and tree.runs and not (followed and followed.walked is tree.nodes):
                followed = _Followed(owner, tree, self._number(tree.nodes))
            if followed:
                self._followed[owner] = followed
                ran = followed.runs != followed.tree.runs
                if ran:
                    self._read(tick, owner, followed)
                if ran or everything:
                    readings.append(followed.reading)
        return readings

    def _read(self, tick: int, owner: int, followed: _Followed) -> None:
        followed.runs = followed.tree.runs
        followed.reading = {
            "owner": owner,
            "values": [node.value for node in followed.conditions],
            "thresholds": [node.threshold for node in followed.conditions],
        }
        if (now := [node.status for node in followed.nodes]) != followed.statuses:
            followed.statuses = now
            statuses = "".join([status._value_[0] for status in now])  # `value` is five times slower.
            runs = self._notes.setdefault("runs", [])
            runs.append({"tick": tick, "owner": owner, "shape": followed.shape, "statuses": statuses})

    def _number(self, nodes: list[tuple[str, Behaviour]]) -> int:
        shape = shape_of(nodes)
        if (key := encoded(shape)) not in self._shapes:
            self._shapes[key] = len(self._shapes)
            self._notes.setdefault("shapes", []).append(shape)
        return self._shapes[key]
