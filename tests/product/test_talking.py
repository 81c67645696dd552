"""The conversation, from the command line, standard input and Python."""

import json
import os
import subprocess
import sys

import pytest

import stavka as api
from tests.product.conftest import ROOT
from tests.product.test_play import Spy

PLAY = [sys.executable, "-m", "stavka", "play", "--max-ticks", "600", "--json"]
ENVIRONMENT = os.environ | {"PYTHONPATH": str(ROOT)}
ORDERS = 'version = 2\n[[orders]]\nkind = "limit"\ntext = "no planes"\nof = ["air"]\nat_most = 0\n'


def lines_of(result):
    return [remark["text"] for remark in result["conversation"] if remark["kind"] == "line"]


def test_a_script_steers_and_repeats_from_its_recording(stavka, tmp_path):
    (tmp_path / "mine.toml").write_text(ORDERS)
    script = ("--say", "300:status", "--say", " 60 : swarm them early", "--opening", "mine.toml")
    run = stavka("play", *script, "--max-ticks", 900, "--json", "--record", "game.stavka")
    (result,) = run.results
    assert lines_of(result) == ["swarm them early", "status"] and "Tick 300, staff: At 0:12 our army" in run.err
    assert {"tick": 0, "text": "no planes"}.items() <= result["orders"][0].items() and result["orders"][0]["status"]
    with api.Recording(tmp_path / "game.stavka") as recording:
        assert recording.notes["conversation"] == result["conversation"]
        assert recording.notes["orders"][0]["text"] == "no planes"
        assert api.play(api.Match(**recording.header["options"])).digest == result["digest"]


@pytest.mark.parametrize("line", ["attack", "soon:attack", "60:", "-5:attack", "8:00:attack", "60:" + "x" * 1001])
def test_a_wrong_script_is_refused(stavka, line):
    run = stavka("play", f"--say={line}")
    assert run.status == 2 and ("--say" in run.err or "limit is 1000" in run.err)


def test_questions_leave_the_match_as_it_was():
    asked = ("status", "why are you waiting?", "what are you building", "orders?", "where is the enemy", "how many")
    match = api.Match(max_ticks=4800, opponent="rush")
    curious = api.play(match.but(say=[(tick, asked[tick // 66 % 6]) for tick in range(0, 4800, 66)]))
    assert curious.digest == api.play(match).digest and not curious.error
    assert sum(remark.kind == "reply" for remark in curious.conversation) == 73


def test_an_order_that_cannot_be_done_is_told_with_its_reason_at_once():
    opening = api.Doctrine(orders=[api.TaskOrder(do="scout", where="atlantis")])
    result = api.play(api.Match(opening=opening, faction="france", max_ticks=24))
    assert result.orders[0].status == "impossible" and "atlantis" in result.orders[0].reason
    assert any(remark.kind == "report" and "cannot be done" in remark.text for remark in result.conversation)


def test_python_gets_the_reply_at_the_next_state():
    lines = []
    spy = Spy(lambda player, state: state.tick == 60 and lines.append(player.say("turtle")))
    result = api.play(api.Match(max_ticks=120), [spy])
    reply = lines[0].reply.result(0)
    assert reply.tick == result.doctrines[1].tick == 66 and reply in spy.player.conversation


def test_a_pipe_is_read_to_its_end_however_many_lines_come_at_once():
    typed = "\ufeffturtle\r\n\n" + "x" * 2000 + "\n" + "status\n" * 50 + "orders"
    run = subprocess.run(PLAY, input=typed, capture_output=True, encoding="utf-8", env=ENVIRONMENT, timeout=120)
    assert lines_of(json.loads(run.stdout)) == ["turtle", *["status"] * 50, "orders"] and "limit is 1000" in run.stderr


def test_a_silent_pipe_holds_nothing_up():
    with subprocess.Popen(PLAY, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=ENVIRONMENT) as process:
        assert process.wait(120) == 0 and json.loads(process.stdout.read())["ticks"] == 600


@pytest.mark.parametrize(("group", "heard"), [(None, ["status"]), (0, [])], ids=["foreground", "background"])
def test_a_terminal_is_read_in_the_foreground_and_left_alone_in_the_background(group, heard):
    ours, theirs = os.openpty()
    shell = (
        "import fcntl, subprocess, termios; fcntl.ioctl(0, termios.TIOCSCTTY, 0); "
        f"subprocess.run({PLAY!r}, process_group={group}, timeout=100)"
    )
    os.write(ours, b"status\n")
    out = subprocess.check_output([sys.executable, "-c", shell], stdin=theirs, start_new_session=True, env=ENVIRONMENT)
    os.close(ours)
    os.close(theirs)
    assert lines_of(json.loads(out)) == heard


def test_doctrine_replies_on_standard_error_and_its_output_loads_again(stavka, tmp_path):
    (tmp_path / "mine.toml").write_text(ORDERS + 'until = "enemy_seen(air) >= 1"\n')
    run = stavka("doctrine", "--opening", "mine.toml", "--directive", "xyzzy")
    assert "Nothing changes." in run.err and json.loads(run.out)["orders"][0]["until"]
    (tmp_path / "again.json").write_text(run.out)
    assert stavka("doctrine", "--doctrine", "again.json").out == run.out
