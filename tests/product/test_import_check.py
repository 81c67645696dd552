"""A user's module with the name of one of our packages is named as the cause."""

import sys
import tomllib
from pathlib import Path

import pytest

import stavka as api
from stavka.util.import_check import PACKAGES
from tests.product.conftest import ROOT


def test_every_package_of_the_wheel_is_looked_after():
    wheel = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["hatch"]["build"]["targets"]["wheel"]
    assert {"stavka", *PACKAGES} == set(wheel["packages"])


@pytest.mark.parametrize(
    "script",
    [
        "import stavka",
        "from stavka.match.options import Match",
        "import bridge, seeds, stavka",
        "import sys; mine = sys.path.pop(0); import stavka; sys.path.insert(0, mine); stavka.play",
    ],
)
def test_a_script_is_told_each_file_and_folder_in_the_way(python, tmp_path, script):
    Path("seeds").mkdir()
    for name in ("bridge.py", "seeds/__init__.py"):
        Path(name).touch()
    Path("script.py").write_text(script)
    run = python("script.py")
    assert f"ImportError: {tmp_path / 'bridge.py'} is in the way" in run.err
    assert f"{tmp_path / 'seeds'} is in the way" in run.err


def test_the_command_says_so_without_a_traceback(python, tmp_path):
    Path("groundwork.py").touch()
    run = python("-m", "stavka", "play", "--seed", 1)
    assert run.status == 2 and run.err.startswith(f"stavka: {tmp_path / 'groundwork.py'} is in the way")


def test_a_folder_of_data_is_not_in_the_way(python):
    Path("seeds").mkdir()
    assert python("-c", "from groundwork.bundled import bundled; import stavka; bundled('roles')").status == 0


def test_a_worker_is_not_misled_by_the_folder_or_the_path(stavka, tmp_path, monkeypatch):
    Path("bridge.py").touch()
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    assert stavka("ladder", "--seeds", 1, "--max-ticks", 6, "--json").results[0]["result"] == "timeout"


@pytest.mark.parametrize("line", ["from bridge import mine", "import bridge; bridge.mine", "import bridge"])
def test_a_plugin_that_wants_its_own_module_is_told_why_it_gets_ours(tmp_path, monkeypatch, line):
    monkeypatch.setattr(sys, "path", list(sys.path))
    Path("bridge.py").write_text("mine = 1")
    Path("plugin.py").write_text(f"import sys; sys.path.insert(0, '.')\n{line}")
    with pytest.raises(api.InputError, match=r"bridge\.py is in the way"):
        api.load_plugin("plugin.py")


def test_a_plugin_that_fails_for_another_reason_is_not_told_so():
    Path("bridge.py").touch()
    Path("plugin.py").write_text("1 / 0")
    with pytest.raises(api.InputError, match=r"division by zero$"):
        api.load_plugin("plugin.py")
