"""A short use of every dependency. CI also runs this on the lowest versions that `pyproject.toml` allows."""

import importlib
import json
import pkgutil
import tomllib
from pathlib import Path

from packaging.requirements import Requirement

from tests.test_shape import PACKAGES, ROOT


def test_every_module_imports():
    for package in PACKAGES:
        for module in pkgutil.walk_packages([str(ROOT / package)], f"{package}."):
            if not module.name.endswith("__main__"):
                importlib.import_module(module.name)


def test_every_dependency_has_a_lower_bound_and_the_bad_litellm_releases_are_excluded():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    bounds = {requirement.name: requirement.specifier for requirement in map(Requirement, listed)}
    assert all(any(clause.operator == ">=" for clause in bound) for bound in bounds.values())
    assert not list(bounds["litellm"].filter(["1.82.7", "1.82.8"]))


def test_a_directive_with_a_typo_is_parsed(stavka):
    run = stavka("doctrine", "--directive", "no aircraft, and build 3 medium tnaks")
    assert [order["kind"] for order in json.loads(run.out)["orders"]] == ["limit", "build"]


def test_a_match_is_played_from_written_config_then_recorded_and_reviewed(stavka):
    assert stavka("config", "init", "mine").status == 0
    run = stavka("play", "--config", "mine", "--max-ticks", 1500, "--record", "one.stavka", "--json")
    assert (run.results[0]["result"], run.results[0]["faults"]) == ("timeout", 0) and run.results[0]["built"]
    assert "After action" in stavka("review", "one.stavka").out


def test_the_tuner_stores_a_trial(stavka):
    run = stavka("tune", "--layer", "tactical", "--trials", 1, "--seeds", 1, "--max-ticks", 200, "--jobs", 1)
    assert run.status == 0 and "Trial 1" in run.err and Path("tuned/tactical-study/matches.jsonl").exists()
