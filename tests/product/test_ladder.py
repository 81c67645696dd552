import json
import random
import signal
import time
from pathlib import Path

import psutil
import pytest

from stavka.lab.ladder.report import html_report
from stavka.lab.ladder.standings import PairedDifference, Standing, paired
from stavka.lab.ladder.summary import Summary
from stavka.match.results import MatchResult

SHORT = ("--max-ticks", 300, "--jobs", 1, "--json")


def result(outcome="win", seed=1, **more):
    known = {"engine": "arena", "map": "plains", "faction": "russia", "opponent": "rush", "ticks": 9000}
    return MatchResult(**known | more, seed=seed, result=outcome)


def test_standings_match_figures_worked_by_hand():
    wins = [result(ticks=1000 * n, kills_value=300, losses_value=100) for n in range(1, 9)]
    standing = Standing.of([*wins, result("timeout", losses_value=400), result("error")])
    assert (standing.rate.low, standing.rate.high) == pytest.approx((0.4902, 0.9433), abs=1e-4)
    assert (standing.median_win, standing.exchange) == (4500, 2.0)


def test_margins_put_results_in_order():
    ranked = [result("loss", ticks=5000), result("loss"), result("timeout"), result(), result(ticks=5000)]
    margins = [one.margin for one in [*ranked, result(ticks=5000, kills_value=1)]]
    assert margins == sorted(set(margins))


def test_pairs_share_a_start_and_leave_out_errors():
    ours = [result(seed=1), result(seed=2), result("error", seed=3), result(seed=4, faction="france")]
    theirs = [result("loss", seed=seed) for seed in (4, 3, 2)]
    assert paired(ours, theirs) == [(ours[1], theirs[2])]


def test_the_interval_on_a_difference_covers_the_truth():
    draw = random.Random(1)
    win, loss = result(), result("loss")
    runs = [
        PairedDifference.of(
            [(win if draw.random() < 0.7 else loss, win if draw.random() < 0.5 else loss) for _ in range(40)]
        )
        for _ in range(200)
    ]
    assert 180 <= sum(run.win_rate.low <= 0.2 <= run.win_rate.high for run in runs) < 200
    assert 180 <= sum(run.margin.low <= 0.2 * 2 * win.margin <= run.margin.high for run in runs) < 200


def test_the_report_shows_names_as_text():
    page = html_report(Summary([result(), result("error", map="<script>x</script>", error="<b>")], 9000))
    assert "<script" not in page and "<b>" not in page and "&lt;script&gt;" in page
    assert page.count("<title>") == 3


def test_it_plays_every_combination_as_play_would_and_resumes(stavka):
    grid = ("ladder", "--maps", "Plains,bay", "--opponents", "normal,rush", "--out", "out.jsonl", *SHORT)
    first = stavka(*grid, "--seeds", "1")
    assert first.status == 0 and "0 of 4" in first.err
    alone = stavka("play", "--map", "bay", "--opponent", "rush", "--max-ticks", 300, "--json").results[0]
    assert first.results[3]["digest"] == alone["digest"] and set(first.results[3]) == set(alone)

    Path("out.jsonl").write_bytes(Path("out.jsonl").read_bytes()[:-40])
    second = stavka(*grid, "--seeds", "1-2", "--report", "report.html")
    assert "3 of the 8" in second.err and second.results[:3] == first.results[:3]
    assert len({(one["map"], one["opponent"], one["seed"]) for one in second.results}) == len(second.results) == 8
    assert "0 of 8" in Path("report.html").read_text()
    again = stavka(*grid, "--seeds", "1-2", "--compare", "out.jsonl")
    assert again.results == second.results and "no clear difference" in again.err


def test_two_configs_are_compared_on_the_same_seeds(stavka):
    Path("slow").mkdir()
    Path("slow/strategic.toml").write_text("attention.ticks_between_decisions = 100")
    run = stavka("ladder", "--seeds", "1-2", "--config", "slow", "--compare", "defaults", *SHORT)
    ours, baseline = run.results[::2], run.results[1::2]
    assert [one["baseline"] for one in run.results] == [False, True, False, True]
    assert [(one["seed"], one["faction"]) for one in ours] == [(one["seed"], one["faction"]) for one in baseline]
    assert ours[0]["digest"] != baseline[0]["digest"] and "Paired matches" in run.err


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ("--seeds 5-1", "upward"),
        ("--seeds x", "1-5,9"),
        ("--seeds 1-999999999", "more than"),
        ("--maps plains,bey", "Did you mean bay"),
        ("--out notes.txt", "not the result of a match"),
        ("--report notes.txt", "not a ladder's report"),
        ("--compare nowhere", "nowhere"),
    ],
)
def test_bad_options_are_refused_and_no_file_is_harmed(stavka, arguments, said):
    Path("notes.txt").write_text("mine")
    run = stavka("ladder", *SHORT, *arguments.split())
    assert (run.status, run.out) == (2, "") and said in run.err
    assert Path("notes.txt").read_text() == "mine"


def test_a_worker_that_dies_costs_one_match(python):
    Path("dies.py").write_text(
        "import os, pathlib, stavka\n"
        "@stavka.staff('mortal')\n"
        "class Mortal(stavka.Staff):\n"
        "    instant = True\n"
        "    def advise(self, briefing):\n"
        "        print('noise')\n"
        "        if not os.path.exists('died'):\n"
        "            pathlib.Path('died').touch()\n"
        "            os._exit(9)\n"
        "        return stavka.Advice()\n"
    )
    run = python("-m", "stavka", "ladder", "--seeds", "1-2", "--plugin", "dies.py", "--staff", "mortal", *SHORT)
    assert (run.status, [one["result"] for one in run.results]) == (1, ["error", "timeout"])
    assert "status 9" in run.results[0]["error"]


def interrupt(start, *options):
    ladder = start("-m", "stavka", "ladder", "--seeds", "1-500", "--out", "out.jsonl", *SHORT, *options)
    first = json.loads(ladder.stdout.readline())
    family = psutil.Process(ladder.pid).children(recursive=True)
    ladder.send_signal(signal.SIGINT)
    assert ladder.wait(30) == 130
    assert family and not any(process.is_running() for process in family)
    assert "Traceback" not in ladder.stderr.read() and not list(Path("tmp").iterdir())
    assert json.loads(Path("out.jsonl").read_text().splitlines()[0])["digest"] == first["digest"]


def test_ctrl_c_keeps_the_results_and_leaves_no_process(start):
    interrupt(start)


@pytest.mark.openra
def test_ctrl_c_leaves_no_engine(start, openra):
    interrupt(start, "--openra", "auto")


@pytest.mark.openra
def test_a_crashed_engine_costs_one_match(start, openra):
    options = ("--openra", "auto", "--seeds", "1-3", "--max-ticks", 1500, "--jobs", 1, "--json")
    ladder = start("-m", "stavka", "ladder", *options)
    ladder.stdout.readline()
    time.sleep(0.3)
    (worker,) = psutil.Process(ladder.pid).children()
    worker.children()[0].kill()
    crashed, after = map(json.loads, ladder.communicate(timeout=60)[0].splitlines())
    assert (ladder.returncode, crashed["result"], after["result"]) == (1, "error", "timeout")
    assert "OpenRA" in crashed["error"]


def test_a_cluster_plays_the_same_matches(stavka):
    distributed = pytest.importorskip("distributed")
    with distributed.LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as dask:
        run = stavka("ladder", "--seeds", "1-3", "--max-ticks", 300, "--json", "--cluster", dask.scheduler_address)
        assert not any(psutil.Process(nanny.pid).children() for nanny in dask.workers.values())
    here = {seed: stavka("play", "--seed", seed, "--max-ticks", 300, "--json").results[0] for seed in (1, 2, 3)}
    assert {one["seed"]: one["digest"] for one in run.results} == {seed: one["digest"] for seed, one in here.items()}
