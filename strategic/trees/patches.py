"""Applies plugins' replacements and insertions to branches of the built-in trees."""

from collections.abc import Callable

from py_trees.behaviour import Behaviour
from py_trees.composites import Composite
from py_trees.decorators import Decorator

from strategic.policy import Policy
from strategic.trees.nodes import walk

Patch = Callable[[Policy], Behaviour]
PATCHES: dict[tuple[str, str, str], Patch] = {}
"""By tree, branch, and `replace`, `before` or `after`, with the function's name for the last two."""


def branches(root: Behaviour, ending: str) -> list[tuple[str, Behaviour]]:
    """The outermost nodes whose ids end in these names."""
    found = [(path, node) for path, node in walk(root)[1:] if path.endswith(f"/{ending}")]
    return [(path, node) for path, node in found if not any(path.startswith(f"{outer}/") for outer, _ in found)]


def patched(name: str, root: Behaviour, grow: Callable[[str, Patch], Behaviour | None]) -> Behaviour:
    """The tree with all its patches applied. One whose branch the doctrine has left out does nothing."""
    for (tree, ending, how), patch in PATCHES.items():
        for _, old in branches(root, ending) if tree == name else ():
            if new := grow(old.name, patch):
                if how == "replace":
                    _replace(old, new)
                else:
                    _insert(old, new, after=how.startswith("after"))
    return root


def _replace(old: Behaviour, new: Behaviour) -> None:
    if isinstance(parent := old.parent, Composite):
        parent.replace_child(old, new)
    elif isinstance(parent, Decorator):
        parent.children, parent.decorated, new.parent, old.parent = [new], new, parent, None


def _insert(old: Behaviour, new: Behaviour, after: bool) -> None:
    """A decorator has only one child, so the new branch goes beside the decorator."""
    if isinstance(parent := old.parent, Composite):
        parent.insert_child(new, parent.children.index(old) + after)
    elif parent:
        _insert(parent, new, after)
