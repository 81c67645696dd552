"""What a plugin can change, and what its mistakes cost."""

import json
from pathlib import Path

import pytest

HEAD = "import stavka\nfrom stavka import squads\nfrom stavka.squads import *\n"
IDLE = "lambda brief: do(lambda squad: None)"
ONE = "post.roster.free('rifleman').ids[:1]"


@pytest.fixture
def play(python):
    def play(source, *options):
        Path("plugin.py").write_text(HEAD + source)
        return python("-m", "stavka", "play", "--plugin", "plugin.py", "--json", *options)

    return play


def test_the_examples_replace_the_launch_add_a_manoeuvre_and_hunt(python, examples):
    plugins = [part for name in ("launch", "manoeuvre", "hunters") for part in ("--plugin", examples / f"{name}.py")]
    run = python(
        "-m", "stavka", "play", *plugins, "--max-ticks", 7200, "--faction", "england", "--record", "m.stavka", "--json"
    )
    probe = """
import json, stavka
with stavka.Recording("m.stavka") as match:
    formed = {one["mission"]: one["cause"] for one in reversed(match.notes["postings"]) if one["event"] == "formed"}
    used = {name for tick in match.ticks for fight in match.moment(tick).fights for name in fight["manoeuvres"]}
print(json.dumps([formed, sorted(used)]))
"""
    formed, used = json.loads(python("-c", probe).out)
    gauges = [reading[0] for reading in formed["assault"]["readings"]]
    assert run.results[0]["faults"] == 0 and "size" in gauges and "army strength" not in gauges
    assert "hunters" in formed and "limp_home" in used


@pytest.mark.parametrize(
    ("source", "said"),
    [
        (f"register(Mission('odd', {IDLE}, lambda post: 1 / 0))", "ZeroDivisionError"),
        (f"register(Mission('odd', {IDLE}, lambda post: post.request('lite_tank', 2, 1.0, 'odd')))", "mean light_tank"),
        (f"register(Mission('odd', {IDLE}, lambda post: None, gate=lambda brief: [][0]))", "IndexError"),
        (f"register(Mission('odd', lambda brief: {{}}[1], lambda post: post.roster.join('odd', {ONE})))", "KeyError"),
        ("insert_branch(before='base/deploy')(lambda brief: do(lambda base: 1 / 0))", "ZeroDivisionError"),
    ],
    ids=["recruit", "request", "gate", "tree", "branch"],
)  # fmt: skip
def test_a_plugins_exception_is_counted_and_the_rest_play_on(play, source, said):
    run = play(source, "--max-ticks", 2100, "--record", "m.stavka")
    result = run.results[0]
    assert run.status == 0 and result["faults"] > 0 and result["built"]["proc"] and run.err.count(said) == 1


def test_an_inserted_branch_runs_in_its_place(play):
    source = "@insert_branch(before='base/essentials')\ndef towers(brief):\n    return want('radar', 'tech', 99)"
    assert play(source, "--max-ticks", 2400).results[0]["built"]["dome"] == 1


@pytest.mark.parametrize(
    ("path", "said"), [("army/ready to lunch", "Did you mean ready to launch"), ("assault/withdraw", "more than one")]
)
def test_a_wrong_branch_is_refused_before_the_match(play, path, said):
    run = play(f"replace_branch({path!r})")
    assert run.status == 2 and said in run.err
