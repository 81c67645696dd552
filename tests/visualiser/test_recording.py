import json
import os
import random
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from operational.records import ModelCall
from operational.staff import ReplayStaff
from stavka import InputError, Match, play
from stavka.plugins.loader import STAFFS
from stavka.recording import Recorder, Recording, container
from tests.visualiser.matches import SKIRMISH, packed, records_of

ROOT = Path(__file__).parents[2]
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's resource limits")


def python(*arguments):
    return subprocess.run([sys.executable, *map(str, arguments)], cwd=ROOT, capture_output=True, text=True)


@pytest.mark.parametrize("match", ["skirmish", "advised"])
def test_every_state_comes_back_as_the_commander_knew_it(match, request, opened):
    witness = request.getfixturevalue(match)
    recording = opened(witness.path)
    assert recording.ticks == list(witness.seen)
    assert recording.result["digest"] == witness.result.digest
    for tick in random.Random(1).sample(recording.ticks, len(recording.ticks)):
        moment, seen = recording.moment(tick + 1), witness.seen[tick]
        for side, table in seen.tables.items():
            assert np.array_equal(moment.actors[side].table, table)
        for grid in ("visible", "explored", "ore"):
            assert np.array_equal(getattr(moment, grid), getattr(seen, grid))
        assert [order["type"] for order in moment.orders] == seen.orders
        assert {squad["number"]: squad["members"] for squad in moment.squads} == seen.squads
        for owner, (statuses, values) in seen.trees.items():
            assert [run for run in recording.runs[owner] if run["tick"] <= tick][-1]["statuses"] == statuses
            assert [float(value) for value in moment.readings[owner]["values"]] == values


def test_recording_changes_no_order(skirmish):
    assert play(SKIRMISH).digest == skirmish.result.digest


def test_a_match_is_played_again_from_its_recording_without_the_model(advised, opened, monkeypatch):
    recording = opened(advised.path)
    monkeypatch.setitem(STAFFS, "kept", lambda: ReplayStaff(ModelCall(**call) for call in recording.notes["calls"]))
    again = play(Match(**recording.header["options"]).but(model=None, staff="kept"))
    assert [use.source for use in again.doctrines] == ["seed", "llm"]
    assert again.digest == advised.result.digest


def test_a_recording_names_no_folder_of_the_users(advised):
    assert str(advised.path.parent) not in str(records_of(advised.path.read_bytes()))


def test_a_file_cut_anywhere_opens_up_to_the_cut(skirmish, tmp_path, opened):
    data, path = skirmish.path.read_bytes(), tmp_path / "cut.stavka"
    header_end = len(container.START) + len(packed(records_of(data)[:1])) * 2
    lengths = []
    for cut in sorted(random.Random(2).sample(range(header_end, len(data)), 25)):
        path.write_bytes(data[:cut])
        with Recording(path) as recording:
            assert not recording.damage and not recording.result
            lengths.append(len(recording.ticks))
            for tick in recording.ticks[-1:]:
                assert np.array_equal(recording.moment(tick).actors["units"].table, skirmish.seen[tick].tables["units"])
    assert lengths == sorted(lengths) and lengths[0] < lengths[-1]


def test_a_growing_file_is_followed(skirmish, tmp_path, opened):
    data, path = skirmish.path.read_bytes(), tmp_path / "growing.stavka"
    path.write_bytes(data[: len(data) // 2])
    recording = opened(path)
    with path.open("ab", buffering=0) as file:
        for start in range(len(data) // 2, len(data), 333):
            file.write(data[start : start + 333])
            recording.refresh()
    assert recording.notes == opened(skirmish.path).notes


STOPPED = """
import os, resource, signal, sys, stavka
from tests.visualiser.matches import Onlooker
class Killer(Onlooker):
    def observe(self, player, state, *_):
        if state.tick >= 1000 and sys.argv[2] == "kill":
            os.kill(os.getpid(), signal.SIGKILL)
if sys.argv[2] == "full":
    resource.setrlimit(resource.RLIMIT_FSIZE, (int(sys.argv[3]),) * 2)
print(stavka.play(stavka.Match(max_ticks=1800, record=sys.argv[1]), [Killer()]).ticks)
"""


@linux_only
def test_kill_9_and_a_full_disk_each_leave_a_recording_that_opens(tmp_path, opened):
    killed, full = tmp_path / "killed.stavka", tmp_path / "full.stavka"
    assert python("-c", STOPPED, killed, "kill").returncode == -signal.SIGKILL
    assert 700 <= opened(killed).moment(10**6).tick < 1010

    ran = python("-c", STOPPED, full, "full", killed.stat().st_size - 100)
    assert ran.stdout.split() == ["1800"]
    assert ran.stderr.count("stops here, and the match goes on") == 1
    assert 0 < opened(full).moment(10**6).tick < 1800


def test_an_existing_file_is_never_overwritten(tmp_path, opened):
    path = tmp_path / "match.stavka"
    late = Recorder(path)
    path.write_text("precious")
    with pytest.raises(InputError, match="exists"):
        Recorder(path)
    play(Match(max_ticks=30), [late])
    assert path.read_text() == "precious"
    assert opened(tmp_path / "match-2.stavka").result["result"] == "timeout"


def test_a_missing_folder_is_named_before_the_match(tmp_path):
    with pytest.raises(InputError, match=r"Cannot record to .*nowhere"):
        Recorder(tmp_path / "nowhere" / "match.stavka")


def flipped(data, at):
    return data[:at] + bytes([data[at] ^ 1]) + data[at + 1 :]


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda data: b"", "is empty"),
        (lambda data: b'{"tick": 1}\n' * 9, "is not a Stavka recording"),
        (lambda data: data.replace(b"\r\n", b"\n"), "is not a Stavka recording"),
        (lambda data: container.SIGNATURE + b"\x02\x00" + data[12:], "newer Stavka.*version 2.*Upgrade"),
        (lambda data: data[:200], "cut off before the match began"),
        (lambda data: flipped(data, 200), "damaged at its start"),
        (lambda data: flipped(data, 14), "damaged at its start"),
    ],
)
def test_a_file_that_cannot_be_shown_says_why(skirmish, tmp_path, spoil, message):
    (path := tmp_path / "bad.stavka").write_bytes(spoil(skirmish.path.read_bytes()))
    with pytest.raises(InputError, match=message):
        Recording(path)


def test_a_folder_or_a_missing_file_says_so(tmp_path):
    for path, message in ((tmp_path, "is not a file"), (tmp_path / "none", "does not exist")):
        with pytest.raises(InputError, match=message):
            Recording(path)


def test_damage_in_the_middle_is_named_and_the_part_before_it_opens(advised, tmp_path, opened):
    data = advised.path.read_bytes()
    (path := tmp_path / "worn.stavka").write_bytes(flipped(data, len(data) - 1500))
    recording = opened(path)
    assert f"damaged after tick {recording.ticks[-1]:,}" in recording.damage
    assert 0 < recording.moment(10**6).tick < max(advised.seen)


def test_records_and_keys_that_a_later_release_adds_are_passed_over(skirmish, tmp_path, opened):
    records = records_of(skirmish.path.read_bytes())
    for kind, content, _ in records:
        (content[0] if kind == container.FRAMES else content)["weather"] = ["rain"]
    records.insert(1, [b"W", {"wind": 3}, b""])
    (path := tmp_path / "later.stavka").write_bytes(packed(records))
    assert opened(path).notes == opened(skirmish.path).notes


@linux_only
def test_spoilt_recordings_are_refused_or_shown_within_the_caps(skirmish):
    ran = python("-m", "tests.visualiser.fuzz", skirmish.path, os.environ.get("STAVKA_FUZZ_CASES", 40))
    assert ran.returncode == 0, ran.stderr[-3000:]
    assert json.loads(ran.stdout).keys() == {"whole", "part", "refused"}
