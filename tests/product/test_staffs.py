"""`stavka ladder --staffs`."""

import json
import shutil
import signal
import time
from pathlib import Path

import pytest

import stavka as api
from operational.records import Usage
from stavka.lab.ladder.entrants import staff_entrants
from stavka.lab.ladder.handicap import find_handicap, trial_matches
from stavka.lab.ladder.reading_score import cases_in
from stavka.lab.ladder.report import html_report
from stavka.lab.ladder.results_file import read
from stavka.lab.ladder.summary import Summary
from tests.operational.battle import reply
from tests.operational.conftest import server  # noqa: F401
from tests.product.test_ladder import result
from tests.product.test_released import SHARED

SHORT = ("--max-ticks", 300, "--jobs", 1, "--json")


def summary_of(by_staff):
    return Summary([one.model_copy(update={"staff": staff}) for staff in by_staff for one in by_staff[staff]], 9000)


def test_the_offline_staff_and_a_frozen_doctrine_come_first_and_nobody_twice():
    written = ["Model: a@2025 @ http://127.0.0.1:1/v1?key=secret", "OFFLINE", "model:a@2025", "model:a@2025"]
    offline, frozen, near, far = staff_entrants(written, api.Match(directive="attack"))
    assert [one.staff for one in (offline, frozen, near, far)] == [
        "offline", "doctrine:balanced", "model:a@2025", "model:a@2025 (2)"
    ]  # fmt: skip
    assert (near.template.api_base, far.template.api_base) == ("http://127.0.0.1:1/v1?key=secret", None)
    assert (offline.template.directive, far.template.directive, frozen.template.directive) == ("attack", "attack", "")
    for options in ({"opening": "rush"}, {"doctrine": "rush"}):
        assert [one.staff for one in staff_entrants(["offline"], api.Match(**options))] == ["offline", "doctrine:rush"]


def test_one_staff_has_the_memory_and_the_rest_play_without(stavka):
    named = staff_entrants(["model:a + Memory", "model:a"], api.Match(memory=Path("memory")))
    assert [(one.staff, bool(one.template.memory)) for one in named[2:]] == [
        ("model:a", False),
        ("model:a+memory", True),
    ]
    run = stavka("ladder", "--staffs", "offline", "--memory", "m", "--seeds", 1, "--handicap", 0, "--cases", 1, *SHORT)
    assert [one["staff"] for one in run.results[:-1]] == ["offline", "doctrine:balanced", "offline+memory"]


def test_the_figures_match_those_worked_by_hand():
    paid = Usage(calls=4, tokens=1000, cost=0.02, failures=2)
    results = {
        "offline": [result("loss", 1), result("loss", 2), result("win", 3), result("win", 4)],
        "frozen": [result("loss", seed) for seed in (1, 2, 3, 4)],
        "<model>": [*(result("win", seed, usage=paid) for seed in (1, 2, 3)), result("error", 4)],
    }
    comparison = summary_of(results)
    offline, frozen, model = comparison.staffs_as_json()["staffs"]
    assert (comparison.staffs_as_json()["pairs"], offline["wins"], frozen["wins"], model["wins"], model["errors"]) == (
        3,
        1,
        0,
        3,
        1,
    )
    assert (list(offline["less"]), list(frozen["less"])) == ([], ["offline"])
    assert model["less"]["offline"]["win_rate"]["value"] == pytest.approx(2 / 3)
    assert model["less"]["frozen"]["margin"]["value"] == pytest.approx(2 * (1 + 2 * 0.5**0.75))
    assert model["usage"] == {"calls": 4, "failures": 2, "tokens": 1000, "cost": pytest.approx(0.02)}
    left_out, failed = comparison.cautions()
    assert "1 of <model>" in left_out and "50% of the calls" in failed
    page = html_report(comparison)
    assert "<model>" not in page and "&lt;model&gt;" in page and "$0.0200" in page


def test_a_single_start_that_all_win_is_owned_to_be_no_evidence():
    comparison = summary_of({"offline": [result()], "frozen": [result()]})
    assert "higher --handicap" in next(comparison.cautions()) and json.dumps(
        comparison.staffs_as_json(), allow_nan=False
    )
    assert "inf" not in html_report(comparison)


def test_an_error_in_every_start_leaves_the_standings_and_says_why_nothing_is_compared():
    summary = summary_of({"offline": [result()], "frozen": [result("error")]})
    assert [table.title for table in summary.tables()] == ["By map", "By opponent"]
    assert "1 of frozen" in next(summary.cautions()) and summary.staffs_as_json()["pairs"] == 0


@pytest.mark.skipif(not SHARED.is_dir(), reason="needs ../shared/released")
def test_a_comparison_stored_by_an_earlier_release_is_summarised_and_added_to(stavka):
    for name in ("staffs.jsonl", "staffs.obedience.jsonl"):
        shutil.copyfile(SHARED / "0.2.0" / name, name)
    stored = read(Path("staffs.jsonl"))
    assert [one["staff"] for one in Summary(stored, 2000).staffs_as_json()["staffs"]] == [
        "offline",
        "doctrine:balanced",
    ]
    options = ("--seeds", 1, "--handicap", 0, "--cases", 1, "--out", "staffs.jsonl", *SHORT)
    assert stavka("ladder", "--staffs", "offline", *options).status == 0
    assert read(Path("staffs.jsonl"))[:-2] == stored
    assert "Minus the baseline" in stavka("ladder", "--seeds", 1, "--compare", "staffs.jsonl", *SHORT).err


@pytest.mark.parametrize("edge", range(-5, 105, 5))
def test_the_handicap_is_found_wherever_the_staff_begins_to_lose(edge):
    grid = [api.Match(map=name, seed=seed) for seed in (7, 3) for name in ("plains", "bay")]
    played = []

    def play(matches):
        played.extend(matches)
        return [result("win" if one.handicap + one.seed % 2 <= edge else "loss") for one in matches]

    assert find_handicap(trial_matches(grid), play) == min(95, max(0, edge)) and len(played) <= 20
    assert {one.seed for one in played} == {8, 9, 10, 11} and {one.map for one in played} == {"plains", "bay"}


def test_more_cases_add_to_fewer():
    assert cases_in("0") == [] and cases_in("5") == cases_in("All")[:5] and len(cases_in("all")) > 50


def test_a_model_is_compared_on_the_same_starts_and_a_second_run_asks_it_nothing(stavka, server):  # noqa: F811
    server.script(reply(name="from the model"))
    shutil.copyfile(Path(__file__).with_name("released") / "ladder.jsonl", "out.jsonl")
    released = read(Path("out.jsonl"))
    ladder = ("ladder", "--staffs", f"model:stand-in@{server.address}", "--seeds", "1-2", "--handicap", 20, *SHORT)
    first = stavka(*ladder, "--cases", 3, "--out", "out.jsonl", "--report", "report.html")
    *matches, summary = first.results
    names = ["offline", "doctrine:balanced", "model:stand-in"]
    assert first.status == 0
    assert [(one["seed"], one["staff"]) for one in matches] == [(seed, name) for seed in (1, 2) for name in names]
    assert [one["doctrines"][-1]["source"] for one in matches[:3]] == ["seed", "file", "llm"]
    alone = stavka("play", "--doctrine", "balanced", "--handicap", 20, "--max-ticks", 300, "--json").results[0]
    assert matches[1]["digest"] == alone["digest"]

    offline, frozen, model = summary["comparison"]["staffs"]
    assert (offline["obedience"]["read_right"], frozen["obedience"], model["obedience"]["read_right"]) == (3, None, 0)
    assert (offline["usage"]["tokens"], model["usage"]["tokens"]) == (0, 1200)
    assert "plains: model:stand-in" in first.err and "limit of 300 ticks" in first.err
    assert "0 of 3" in first.err and "model:stand-in" in Path("report.html").read_text()
    assert server.address not in first.out + first.err + Path("report.html").read_text()

    server.requests.clear()
    assert stavka(*ladder, "--cases", 3, "--out", "out.jsonl").results == first.results and not server.requests
    assert read(Path("out.jsonl"))[:2] == released


def test_without_a_handicap_one_is_looked_for_on_other_seeds(stavka):
    run = stavka("ladder", "--staffs", "offline", "--seeds", 1, "--cases", 0, "--out", "out", *SHORT, "--max-ticks", 6)
    assert "At 50% it won 0 of 4" in run.err and "No match was won" in run.err
    assert [(one["seed"], one["handicap"]) for one in run.results[:-1]] == [(1, 0), (1, 0)]
    assert {one.seed for one in read(Path("out")) if one.staff == "pilot"} == {2, 3, 4, 5}


def test_ctrl_c_does_not_wait_for_a_slow_model(start):
    Path("slow.py").write_text(
        "import pathlib, stavka, time\n"
        "@stavka.staff('slow')\n"
        "class Slow(stavka.Staff):\n"
        "    def advise(self, briefing):\n"
        "        time.sleep(0.5)\n"
        "        pathlib.Path('asked').touch()\n"
        "        time.sleep(100)\n"
        "import atexit; atexit.register(lambda: open('ended', 'a').write('.'))\n"
    )
    ladder = start("-m", "stavka", "ladder", "--plugin", "slow.py", "--staffs", "slow", "--handicap", 0, *SHORT)
    while ladder.poll() is None and not Path("asked").exists():
        time.sleep(0.05)
    ladder.send_signal(signal.SIGINT)
    assert ladder.wait(30) == 130 and Path("ended").read_text() == "..", "the worker had to be killed"


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ("--staffs ofline", "Did you mean offline"),
        ("--staffs gpt-6-luna", "model:NAME"),
        ("--staffs doctrine:rsh", "Did you mean rush"),
        ("--staffs model:a@localhost:8080", "must begin with http"),
        ("--staffs ,", "names nothing"),
        ("--staffs offline --compare defaults", "its own baselines"),
        ("--staffs offline --difficulty adaptive", "needs a fixed --difficulty"),
        ("--staffs offline --api-base http://127.0.0.1:1", "there is none"),
        ("--staffs offline --cases -1", "whole number"),
        ("--staffs offline --handicap 7", "steps of 5"),
        ("--staffs offline --seeds 1-60000", "120,000 matches"),
        ("--staffs offline+memory", "needs --memory"),
        ("--staffs offline+memory,model:a+memory --memory m", "Only one"),
        ("--cases 5", "is for --staffs"),
        ("--model a,b", "--staffs model:A,model:B"),
        ("--out same --report ./same", "the same file"),
    ],
)
def test_bad_options_are_refused_before_play(stavka, arguments, said):
    run = stavka("ladder", *SHORT, *arguments.split())
    assert (run.status, run.out) == (2, "") and said in run.err
