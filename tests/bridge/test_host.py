"""The headless host: repeatable, and honest about its failures."""

import dataclasses
import os
import signal
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import pytest

from bridge import commands as c
from bridge.match import AGENT, MatchSpec, Placed, Scenario, Seat
from bridge.openra import doctor
from bridge.openra.host import OpenRA
from groundwork.problems import InputError
from tests.support import Script, duel, ours, play, theirs

pytestmark = pytest.mark.openra


def opening(game):
    yield c.Deploy(actor_ids=game.ids("mcv"))
    for item in ("powr", "barr"):
        yield from game.until(lambda: game.queue("Building") and not game.queue("Building").items)
        yield c.Produce(queue="Building", item=item)
        yield from game.until(lambda: game.queue("Building").done)
        yield c.PlaceBuilding(queue="Building", item=item)
    yield from game.until(lambda: game.queue("Infantry"))
    yield c.Produce(queue="Infantry", item="e1", count=8)
    yield from game.until(lambda: len(game.ids("e1")) == 8)
    yield c.AttackMove(actor_ids=game.ids("e1"), x=95, y=11)


def running(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True).stdout.strip()
    return bool(state) and not state.startswith("Z")


def test_a_seed_repeats_in_another_process_whatever_was_played_before(openra):
    def match(engine, seed):
        script = Script(opening)
        outcome = engine.play(duel(opponent="rush", seed=seed, ticks=5000), {0: script})
        assert outcome.seats[0].losses_value > 0
        return outcome.sync_hash, outcome.seats, script.greeting, script.states

    crowd = tuple(Seat(bot, "ukraine", n, n % 2 + 1) for n, bot in enumerate(("rush", "naval", "turtle", "normal"), 1))
    assert not openra.play(MatchSpec("doubles", 5, crowd, 3000), {}).error
    other = match(openra, 8)
    with closing(OpenRA()) as fresh:
        assert match(fresh, 7) == match(openra, 7) != other


def test_a_match_is_the_same_without_the_work_that_only_a_screen_needs(openra, monkeypatch):
    def match():
        script = Script(opening)
        outcome = openra.play(duel(opponent="rush", seed=7, ticks=6000), {0: script})
        assert all(seat.losses_value for seat in outcome.seats)
        return outcome.sync_hash, outcome.seats, script.states

    lean = match()
    monkeypatch.setattr(openra, "lean", False)
    assert match() == lean


def test_the_last_building_decides_the_match(openra):
    scripts = {0: Script(), 1: Script()}
    outcome = openra.play(duel(*(ours("4tnk", x, 14) for x in (93, 95, 97)), ticks=2000), scripts)
    assert [seat.result for seat in outcome.seats] == [s.ending.result for s in scripts.values()] == ["win", "loss"]
    assert outcome.ticks < 2000
    assert outcome.seats[0].kills_value == outcome.seats[1].losses_value == 2000


def test_an_engine_exception_is_an_error_with_its_cause_and_tick(openra):
    script = Script()
    outcome = openra.play(duel(theirs("no-such-actor", 20, 14, tick=100)), {0: script})
    assert "no-such-actor" in outcome.error
    assert (outcome.ticks, {seat.result for seat in outcome.seats}, script.ending.result) == (100, {"error"}, "error")
    assert play(openra, None, ticks=30).ending.result == "timeout"


@pytest.mark.skipif(sys.platform == "win32", reason="uses signals")
@pytest.mark.parametrize(("how", "cause"), [("SIGKILL", "signal 9"), ("SIGSTOP", "hung")])
def test_a_crash_or_a_hang_ends_that_match_alone(openra, monkeypatch, how, cause):
    def story(game):
        yield from game.wait(54)
        monkeypatch.setattr(openra, "hang_seconds", 1)
        pids.append(openra.pid)
        os.kill(openra.pid, getattr(signal, how))

    pids = []
    outcome = openra.play(duel(), {0: Script(story)})
    monkeypatch.undo()
    assert cause in outcome.error
    assert (outcome.ticks, outcome.seats[0].result) == (60, "error")
    assert not running(pids[0])
    assert play(openra, None, ticks=30).ending.result == "timeout"


def test_a_long_match_of_stock_bots_is_not_taken_for_a_hang(openra, monkeypatch):
    play(openra, None, ticks=30)
    monkeypatch.setattr(openra, "hang_seconds", 3)
    assert openra.play(duel(ticks=100, tick_ms=40), {}).ticks == 100


@pytest.mark.parametrize("fault", [ConnectionResetError, KeyboardInterrupt])
def test_an_agents_exception_is_raised_and_leaves_no_process(openra, fault):
    def story(game):
        yield
        pids.append(openra.pid)
        raise fault

    pids = []
    with pytest.raises(fault):
        play(openra, story)
    assert not running(pids[0])


def test_the_engine_dies_with_its_parent(openra, tmp_path):
    code = """
import threading, time
from bridge.openra.host import OpenRA
from tests.support import duel
engine = OpenRA()
engine.play(duel(ticks=1), {})
threading.Timer(1, lambda: print(engine.pid, flush=True)).start()
engine.play(duel(ticks=10**9), {})
"""
    options = {"cwd": Path(__file__).parents[2], "env": {**os.environ, "TMPDIR": str(tmp_path)}}
    with subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE, **options) as parent:
        pid = int(parent.stdout.readline())
        assert running(pid)
        parent.kill()
    deadline = time.monotonic() + 20
    while running(pid) and time.monotonic() < deadline:
        time.sleep(0.05)
    assert not running(pid)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"map": "singels"}, "Did you mean singles"),
        ({"seats": (Seat(AGENT, "russia", 1, 1), Seat("rush", "russia", 3, 2))}, "2 to 2 players"),
        ({"seats": (Seat(AGENT, "russia", 1, 1), Seat("rsh", "russia", 2, 2))}, "Did you mean rush"),
        ({"seats": (Seat(AGENT, "prussia", 1, 1), Seat("rush", "russia", 2, 2))}, "Unknown faction"),
        ({"seats": (Seat("rush", "russia", 1, 1), Seat("rush", "russia", 2, 2))}, "cannot take it"),
    ],
)
def test_a_match_that_cannot_be_set_up_is_refused(openra, change, words):
    with pytest.raises(InputError, match=words):
        openra.play(dataclasses.replace(duel(), **change), {0: Script()})


def test_a_replay_plays_back_to_the_same_hash_and_is_never_overwritten(openra, tmp_path):
    file = tmp_path / "new folder" / "match.orarep"
    spec = duel(opponent="rush", ticks=4000, replay=file)
    recorded = openra.play(spec, {0: Script(opening)})
    plain = openra.play(dataclasses.replace(spec, replay=None), {0: Script(opening)})
    saved = file.read_bytes()
    watched = openra.play_back(file)
    assert (watched.error, watched.ticks) == ("", 4000)
    assert watched.sync_hash == recorded.sync_hash == plain.sync_hash
    assert b"Mod: ra" in saved and b"Bot: stavka" not in saved and b"BotType: stavka" not in saved
    with pytest.raises(InputError, match="exists"):
        openra.play(spec, {})
    assert file.read_bytes() == saved

    file.write_bytes(saved.replace(b"DeployTransform", b"DeployTransfoam", 1))
    assert "out of sync" in openra.play_back(file).error
    file.write_bytes(saved[:-20])
    assert "not a whole replay" in openra.play_back(file).error


def test_a_replay_is_not_left_half_written(openra, tmp_path):
    def story(game):
        yield
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        play(openra, story, replay=tmp_path / "a.orarep")
    with pytest.raises(InputError, match="scenario"):
        play(openra, None, ours("e1", 20, 14), replay=tmp_path / "b.orarep")
    assert not list(tmp_path.iterdir())


def test_an_order_that_the_engine_cannot_read_is_not_passed_over(openra, tmp_path):
    file = tmp_path / "match.orarep"
    play(openra, opening, ticks=1500, replay=file)
    # The length of the order's name now runs past the end of its packet.
    file.write_bytes(file.read_bytes().replace(b"\x0fDeployTransform", b"\x7fDeployTransform", 1))
    assert "could not read" in openra.play_back(file).error


def test_the_doctor_finds_all_well(openra):
    found = doctor.checks()
    assert all(check.ok for check in found)
    assert found[-1].detail.startswith("played 50 ticks")


def test_a_scenario_can_end_when_an_army_is_wiped_out(openra):
    actors = (Placed(0, "e1", 60, 81), Placed(1, "e1", 62, 81, health=10))
    seats = (Seat(AGENT, "england", 1, 1), Seat(AGENT, "russia", 2, 2))
    outcome = openra.play(MatchSpec("green-belt", 1, seats, 600, Scenario(actors, until_wiped_out=True)), {})
    assert outcome.ticks < 100 and (outcome.seats[0].result, outcome.seats[0].kills_value) == ("timeout", 100)
