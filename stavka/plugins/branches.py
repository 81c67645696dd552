"""Lets a plugin replace or insert one branch of a built-in tree."""

from collections.abc import Callable

from groundwork.problems import InputError, choose, suggestion
from operational.doctrine.model import SEED_DOCTRINE, Doctrine
from stavka.config.model import Config
from strategic.army.missions import MISSIONS
from strategic.compiler import compile_plan
from strategic.trees.nodes import walk
from strategic.trees.patches import PATCHES, Patch, branches

_RENAMED_NODES = {
    "greet newcomers": "register new actors",
    "sound the water": "check for a shipyard site",
    "take in": "assign new units",
    "take over the shifted": "take over the teleported",
}
"""The names that these nodes had in 0.2.0, by which a plugin may still ask for them."""


def replace_branch(path: str) -> Callable[[Patch], Patch]:
    """The decorated function makes, from the `Policy`, what stands in place of the branch `TREE/NAME`."""
    return _patching(path, "replace")


def insert_branch(*, before: str = "", after: str = "") -> Callable[[Patch], Patch]:
    """The decorated function makes, from the `Policy`, a branch that goes beside `TREE/NAME`."""
    if bool(before) == bool(after):
        raise InputError("insert_branch takes either before= or after=.")
    return _patching(before or after, "before" if before else "after")


def _patching(path: str, how: str) -> Callable[[Patch], Patch]:
    tree, _, ending = path.partition("/")
    ending = "/".join(_RENAMED_NODES.get(name, name) for name in ending.split("/"))
    tree = choose("tree", tree, ("base", "army", *MISSIONS))
    weights = {key: 1.0 for key, field in Doctrine.model_fields.items() if field.annotation is float}
    keen = SEED_DOCTRINE.amended(**weights, offensive={"deadline": 0}, preferred_vehicle=["demo_truck"])
    plans = [compile_plan(doctrine, Config.load().strategic) for doctrine in (keen, SEED_DOCTRINE)]
    roots = [getattr(plan, tree)() if tree in ("base", "army") else plan.squad(tree) for plan in plans]
    found = max((branches(root, ending) for root in roots), key=len)
    if not found:
        names = {path.rpartition("/")[2] for root in roots for path, _ in walk(root)[1:]}
        raise InputError(f"The tree {tree!r} has no branch {ending[:80]!r}. {suggestion(ending, names)}")
    if len(found) > 1:
        raise InputError(f"{path!r} names more than one branch. Give one of: {', '.join(one for one, _ in found)}.")

    def register(patch: Patch) -> Patch:
        PATCHES[tree, ending, how if how == "replace" else f"{how} {patch.__module__}.{patch.__qualname__}"] = patch
        return patch

    return register
