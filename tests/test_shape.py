"""Rules about the source that no linter holds."""

import ast
import graphlib
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PACKAGES = ("stavka", "strategic", "operational", "tactical", "battlefield", "bridge", "groundwork", "seeds")
TREES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): ast.parse(path.read_bytes())
    for package in PACKAGES
    for path in (ROOT / package).rglob("*.py")
}


@pytest.mark.parametrize("package", ["stavka", "strategic", "tactical", "battlefield", "operational", "bridge"])
def test_a_layer_has_no_import_cycle_even_for_types(package):
    def imported(tree):
        for node in ast.walk(tree):
            if isinstance(node, ast.ImportFrom):
                names = (f"{node.module}.{alias.name}" for alias in node.names)
                yield from (name if name in TREES else node.module for name in names)

    graph = {name: set(imported(tree)) - {name} for name, tree in TREES.items() if name.startswith(package)}
    assert len(list(graphlib.TopologicalSorter(graph).static_order())) >= len(graph)


def test_seeds_holds_only_data():
    assert [name for name in TREES if name.startswith("seeds")] == ["seeds"] and len(TREES["seeds"].body) == 1
