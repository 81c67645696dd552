"""The after-action report."""

import json
from itertools import pairwise
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import stavka as api
from stavka.after_action.analysis import _swings

SHARED = Path(__file__).parents[3] / "shared" / "released"
RAID = api.Scenario(
    actors=(
        *(api.Placed(0, "e1", 14 + n, 20, tick=294) for n in range(4)),
        *(api.Placed(1, "2tnk", 14 + n, 21, tick=300) for n in range(3)),
        *(api.Placed(0, "e3", 10 + n % 6, 19 + n // 6, tick=720) for n in range(18)),
    )
)


@pytest.fixture(scope="module")
def raided(tmp_path_factory):
    path, reviewer = tmp_path_factory.mktemp("review") / "raid.stavka", api.Reviewer()
    lines = [(0, "no aircraft"), (12, "build a power plant"), (24, "build 3 cruisers")]
    api.play(
        api.Match(spawns=(1, 2), faction="russia", scenario=RAID, say=lines, max_ticks=1200, record=path), [reviewer]
    )
    return path, reviewer.report


def test_it_tells_the_attack_what_paid_and_how_each_order_ended(raided):
    path, report = raided
    assert api.review(path) == report
    (attack,) = report.enemy.attacks
    assert 300 <= attack.tick <= 330 and (attack.target, attack.forces) == ("base", {"medium_tank": 3})
    assert next(iter(report.enemy.killers)) == "medium_tank" and attack.harm > 0
    text = str(report)
    assert "with 3 medium tanks (2,550 credits)" in text and "Paid off: rocket soldiers (destroyed " in text
    assert "Did not pay off: riflemen" in text and "our way: we destroyed" in text
    assert "(build no aircraft) stood to the end" in text and "power plant) was done at" in text
    assert "Order 3" in text and "proved impossible" in text


def test_a_lone_engineer_is_an_attack_and_a_lone_scout_is_not():
    def attacks(name):
        reviewer, scenario = api.Reviewer(), api.Scenario(actors=(api.Placed(1, name, 17, 17, tick=30),))
        api.play(api.Match(spawns=(1, 2), scenario=scenario, max_ticks=90), [reviewer])
        return [attack.forces for attack in reviewer.report.enemy.attacks]

    assert (attacks("e6"), attacks("e1")) == ([{"engineer": 1}], [])


def test_the_command_prints_it_and_a_match_ends_with_it(stavka, raided):
    assert stavka("review", raided[0]).out == f"{raided[1]}\n"
    assert api.AfterAction.model_validate_json(stavka("review", raided[0], "--json").out) == raided[1]
    run = stavka("play", "--max-ticks", 120, "--record", "short.stavka", "--json")
    assert json.loads(run.out)["ticks"] == 120 and stavka("review", "short.stavka").out in run.err
    assert "The enemy was never seen" in run.err


def test_a_file_that_is_cut_off_or_damaged_is_told_as_far_as_it_goes(stavka, raided, tmp_path, caplog):
    whole = raided[0].read_bytes()
    at = len(whole) * 9 // 10
    for name, content in {"cut": whole[:at], "spoilt": whole[:at] + bytes(20) + whole[at + 20 :]}.items():
        (tmp_path / name).write_bytes(content)
        run = stavka("review", name)
        assert run.status == 0 and "the recording ends at" in run.out and "no aircraft" in run.out
    assert "is damaged after tick" in caplog.text
    (tmp_path / "notes.txt").write_text("hello")
    assert [stavka("review", name).status for name in ("notes.txt", "missing")] == [2, 2]


def test_a_recording_of_the_first_release_is_told():
    report = api.review(Path(__file__).parents[1] / "visualiser" / "version-1.stavka")
    assert (report.result, report.destroyed, report.turning_points[0].destroyed) == ("timeout", 2550, 2550)


@pytest.mark.skipif(not SHARED.is_dir(), reason="needs ../shared/released")
def test_a_released_match_on_openra_is_told():
    report = api.review(SHARED / "openra.stavka")
    assert (report.result, report.our_first_attack, report.turning_points[0].buildings["yard"]) == ("win", 7686, 1)
    assert sum(report.returns.lost.values()) == report.lost == 1300
    assert 0.9 < sum(report.returns.destroyed.values()) / report.destroyed <= 1


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.lists(st.integers(-30, 30), max_size=30))
def test_swings_alternate_and_each_is_large(values):
    lead = [0, *values]
    swings = list(_swings(lead, 10))
    moves = [lead[end] - lead[start] for start, end in swings]
    assert bool(swings) == (max(lead) - min(lead) >= 10) and all(abs(move) >= 10 for move in moves)
    assert all(one * other < 0 for one, other in pairwise(moves))
    assert all(one[1] == other[0] for one, other in pairwise(swings))
