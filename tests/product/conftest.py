import json
import os
import signal
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest

from stavka import cli

ROOT = Path(__file__).parents[2]


@dataclass
class Run:
    status: int
    out: str
    err: str

    @property
    def results(self):
        return [json.loads(line) for line in self.out.splitlines()]


@pytest.fixture(autouse=True)
def _own_folders(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for module in ("stavka.match.difficulty", "stavka.memory.file"):
        monkeypatch.setattr(f"{module}.user_data_path", lambda name: tmp_path / "data")


@pytest.fixture
def examples():
    return ROOT / "examples"


@pytest.fixture
def stavka(capsys):
    """Runs a command in this process. Plugins cannot be unloaded, so they need `start`."""

    def run(*arguments):
        capsys.readouterr()
        with pytest.raises(SystemExit) as ended:
            cli.run([str(argument) for argument in arguments])
        return Run(int(ended.value.code or 0), *capsys.readouterr())

    return run


@pytest.fixture
def start(tmp_path):
    """Starts Python with these arguments, as a shell would, with a temporary folder of its own."""
    started = []
    (tmp_path / "tmp").mkdir()

    def start(*arguments):
        started.append(
            subprocess.Popen(
                [sys.executable, *map(str, arguments)],
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                text=True,
                env=os.environ | {"PYTHONPATH": str(ROOT), "TMPDIR": str(tmp_path / "tmp")},
                preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
            )
        )
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.wait()


@pytest.fixture
def python(start):
    """Runs Python with these arguments to its end."""

    def run(*arguments):
        process = start(*arguments)
        out, err = process.communicate(timeout=120)
        return Run(process.returncode, out, err)

    return run
