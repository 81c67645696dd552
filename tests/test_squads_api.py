"""The built-in missions and the examples use only what `stavka.squads` gives to plugin authors."""

import ast
from importlib import import_module
from pathlib import Path
from types import ModuleType

import pytest

import stavka
from stavka import squads
from tests.test_shape import PACKAGES, TREES

MISSIONS = "strategic.army.missions."
MISSION_MODULES = [name for name in TREES if name.startswith(MISSIONS) and name != f"{MISSIONS}registry"]
RESERVES_BRANCH = (f"{MISSIONS}ground_army", "strategic.army.tree")
"""The reserve's branch of the army's tree is kept in a file of its own. Plugins change it with `replace_branch`."""


def imports(tree):
    """Each module of the project that it imports, with the name that it takes from that, if any."""
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom) and node.module.split(".")[0] in PACKAGES:
            yield from ((node.module, alias.name) for alias in node.names)
        elif isinstance(node, ast.Import):
            yield from ((alias.name, "") for alias in node.names if alias.name.split(".")[0] in PACKAGES)


def is_published(module, name):
    if not name or name.startswith("_"):
        return False
    value = getattr(import_module(module), name)
    if any(name in api.__all__ and getattr(api, name) is value for api in (squads, stavka)):
        return True
    published = [one for one in map(vars(squads).get, squads.__all__) if isinstance(one, ModuleType)]
    published += [one for one in vars(squads.skills).values() if isinstance(one, ModuleType)]
    # A name counts only where it is defined, and not in a published module that merely imports it.
    return import_module(module) in published and name not in {imported for _, imported in imports(TREES[module])}


@pytest.mark.parametrize("mission", MISSION_MODULES)
def test_a_built_in_mission_imports_only_what_is_published(mission):
    private = [
        f"{module}.{name}"
        for module, name in imports(TREES[mission])
        if not (module in MISSION_MODULES or (mission, module) == RESERVES_BRANCH or is_published(module, name))
    ]
    assert not private, "Use a published tool, or publish this one in stavka/squads.py."


@pytest.mark.parametrize("mission", MISSION_MODULES)
def test_a_built_in_mission_touches_no_private_attribute(mission):
    attributes = [node for node in ast.walk(TREES[mission]) if isinstance(node, ast.Attribute)]
    assert not [one.attr for one in attributes if one.attr.startswith("_") and ast.unparse(one.value) != "self"]


def test_the_check_tells_published_from_private():
    assert is_published("strategic.army.skills.boarding", "load") and is_published("strategic.army.roster", "Claim")
    assert not is_published("strategic.army.roster", "Roster") and not is_published("tactical.fight", "Intent")
    assert not is_published("strategic.army.skills.flight", "Intent")


def test_the_examples_import_only_the_public_api():
    examples = (Path(__file__).parents[1] / "examples").glob("*.py")
    modules = {module for path in examples for module, _ in imports(ast.parse(path.read_bytes()))}
    assert modules <= {"stavka", "stavka.squads", "stavka.env"}
