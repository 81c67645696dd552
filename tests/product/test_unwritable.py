"""Every command names a file that it cannot write, before play if that can be known, and loses no result."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

import stavka as api
from stavka.lab.ladder.results_file import read
from stavka.match.difficulty import AdaptiveHistory
from stavka.match.workers import Workers
from tests.disks import disk_with_room
from tests.product.conftest import ROOT

SHORT = ("--max-ticks", 60, "--json")
ROOM = 20_000
"""Bytes: enough to pass the check before play."""
linux = pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")


@pytest.fixture
def spare(tmp_path, monkeypatch):
    (tmp_path / "spare").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "spare"))
    return tmp_path / "spare"


@pytest.mark.parametrize(
    "command",
    [
        "ladder --out NEW",
        "ladder --report NEW",
        "play --record NEW",
        "play --memory NEW",
        "serve --socket socket --memory NEW",
        "play --difficulty adaptive --history NEW",
        "serve --socket socket --difficulty adaptive --history NEW",
        "serve --socket socket --record NEW",
        "tune --layer tactical --out NEW",
        "config init NEW",
    ],
)
def test_a_full_disk_is_found_before_play(stavka, command):
    with disk_with_room(0):
        run = stavka(*command.split())
    assert (run.status, run.out) == (2, "") and "NEW" in run.err and "cannot be written: File too large" in run.err
    assert not list(Path().iterdir())


def test_a_history_that_fills_up_costs_no_result(spare, caplog):
    Path("history").write_text("\n" * ROOM)
    with disk_with_room(ROOM):
        result = api.play(api.Match(difficulty="adaptive", history=Path("history"), max_ticks=60))
    (kept,) = spare.glob("*/history")
    assert result.result == "timeout" and "history: cannot be written" in caplog.text and str(kept) in caplog.text
    assert AdaptiveHistory(kept).level_against("arena/normal") > result.level


def test_a_game_that_has_begun_is_played_though_its_history_cannot_be_kept(caplog):
    Path("file").touch()
    assert AdaptiveHistory(Path("file/history"), insist=False).level_against("anyone") == 2
    assert "is not a folder" in caplog.text


def test_a_ladder_whose_file_fills_up_stops_and_loses_no_result(stavka, spare, caplog):
    ladder = ("ladder", "--seeds", "1-4", "--jobs", 1, "--out", "out.jsonl", *SHORT)
    Path("out.jsonl").write_text("\n" * (ROOM - 1000))
    with disk_with_room(ROOM):
        run = stavka(*ladder)
    (kept,) = spare.glob("*/out.jsonl")
    assert run.status == 2 and "out.jsonl: cannot be written" in run.err and str(kept) in caplog.text
    Path("out.jsonl").write_text(Path("out.jsonl").read_text() + kept.read_text())
    assert [one.seed for one in read(Path("out.jsonl"))] == [one["seed"] for one in run.results] == [1, 2]

    with disk_with_room(0):
        assert stavka(*ladder, "--seeds", "1-2").results == run.results


def test_a_refused_match_does_not_cost_those_under_way():
    Path("taken").touch()
    match, played = api.Match(max_ticks=600).settled(api.Arena()), []
    with Workers(2) as workers, pytest.raises(api.InputError, match="taken exists"):
        played.extend(index for index, _ in workers.play([match, match.but(record=Path("taken"))]))
    assert played == [0]


def test_a_study_that_fills_up_is_named(stavka):
    with disk_with_room(ROOM):
        run = stavka("tune", "--layer", "tactical", "--jobs", 1, "--study", "study")
    assert run.status == 2 and "study.db" in run.err and "disk" in run.err


def command(*arguments, **streams):
    words = [sys.executable, "-m", "stavka", *map(str, arguments)]
    streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | streams
    return subprocess.run(words, text=True, env=os.environ | {"PYTHONPATH": str(ROOT)}, **streams)


@linux
def test_standard_output_that_is_full_is_found_before_play():
    with Path("/dev/full").open("w") as full:
        run = command("play", stdout=full)
    assert (run.returncode, run.stderr) == (2, "stavka: standard output: cannot be written: No space left on device.\n")


def test_a_result_that_standard_output_will_not_take_goes_to_standard_error():
    with Path("out").open("w") as out, disk_with_room(100):
        run = command("play", *SHORT, stdout=out)
    (line,) = (line for line in run.stderr.splitlines() if line.startswith("{"))
    assert run.returncode == 2 and "standard output: cannot be written" in run.stderr
    assert json.loads(line)["result"] == "timeout" and "Traceback" not in run.stderr


def test_a_closed_pipe_ends_the_command_and_its_result_is_told():
    reader, writer = os.pipe()
    os.close(reader)
    run = command("play", *SHORT, stdout=writer)
    os.close(writer)
    assert run.returncode == 141 and "Timeout at tick 60" in run.stderr and "Error" not in run.stderr


@linux
def test_a_match_goes_on_without_standard_error():
    with Path("/dev/full").open("w") as full:
        run = command("play", *SHORT, stderr=full)
    assert (run.returncode, json.loads(run.stdout)["result"]) == (0, "timeout")


@pytest.mark.openra
def test_a_replay_that_cannot_be_written_costs_no_result(openra, caplog):
    class Spoiler:
        def begin(self, player):
            Path("folder/match.orarep").unlink()
            Path("folder").rmdir()

        observe = finish = lambda *_: None

    match = api.Match(openra=Path("auto"), map="agenda", max_ticks=60, replay=Path("folder/match.orarep"))
    assert api.play(match, [Spoiler()]).result == "timeout" and "match.orarep: cannot be written" in caplog.text
