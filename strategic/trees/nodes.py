"""Everything that a tree is written with, in one import."""

from strategic.trees.adapter import context_of, is_custom
from strategic.trees.composites import all_of, every, first_of, side_by_side, steps, when
from strategic.trees.for_each import for_each
from strategic.trees.leaves import (
    FAILURE,
    RUNNING,
    SUCCESS,
    Action,
    ActionResult,
    Condition,
    Gauge,
    Progress,
    Threshold,
    do,
    done_if,
    gauge,
    holds,
    unless,
)
from strategic.trees.tree import TREE_HOOKS, Tree, on_new_tree, walk

__all__ = [
    "FAILURE", "RUNNING", "SUCCESS", "TREE_HOOKS", "Action", "ActionResult", "Condition", "Gauge", "Progress",
    "Threshold", "Tree", "all_of", "context_of", "do", "done_if", "every", "first_of", "for_each", "gauge", "holds",
    "is_custom", "on_new_tree", "side_by_side", "steps", "unless", "walk", "when",
]  # fmt: skip
