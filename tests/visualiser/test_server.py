import json
import socket
import subprocess
import sys
import time
from http.client import HTTPConnection
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import urlsplit

import pytest

from stavka import InputError, Match, play
from stavka.visualiser import Live, controls
from stavka.visualiser.controls import ControlRequest, Controls
from tests.visualiser.matches import SKIRMISH

JSON = {"Content-Type": "application/json"}


def ask(url, path, headers=None, body=None):
    connection = HTTPConnection(urlsplit(url).netloc, timeout=30)
    try:
        connection.request("POST" if body else "GET", path, body and json.dumps(body), headers or {})
        response = connection.getresponse()
        return SimpleNamespace(status=response.status, headers=response.headers, text=response.read().decode())
    finally:
        connection.close()


def until(holds):
    deadline = time.monotonic() + 30
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_another_site_can_neither_read_the_match_nor_steer_it(running):
    url, wish = running.url, {"directive": "surrender"}
    assert urlsplit(url).hostname == "127.0.0.1"
    for foreign in ({"Host": "other.example"}, {"Origin": "http://other.example"}, {"Sec-Fetch-Site": "same-site"}):
        assert ask(url, "/api/news", foreign).status == 403
        assert ask(url, "/api/control", JSON | foreign, wish).status == 403
    assert ask(url, "/api/control", {"Content-Type": "text/plain"}, wish).status == 415
    ours = ask(url, "/api/news")
    assert "hold the line" in ours.text and "Access-Control-Allow-Origin" not in ours.headers
    assert "frame-ancestors 'none'" in ask(url, "/").headers["Content-Security-Policy"]
    running.open()
    until(lambda: running.tick > 30)
    assert running.player.operations.directive == "hold the line"


def test_bad_requests_are_answered_with_the_cause(running):
    assert ask(running.url, "/../server.py").status == 404
    assert ask(running.url, "/api/moment?tick=soon").status == 400
    assert ask(running.url, "/api/shape?number=9999").status == 422
    assert ask(running.url, "/api/control", JSON, {"pace": -1}).status == 400
    assert ask(running.url, "/api/control", JSON, {"directive": "x" * 20_000}).status == 413
    assert "the limit is 1000" in ask(running.url, "/api/control", JSON, {"directive": "x" * 2000}).text


def test_a_page_that_never_reads_holds_up_nothing_and_changes_no_order(skirmish):
    live = Live(open_browser=False)
    with socket.create_connection(("127.0.0.1", urlsplit(live.url).port)) as stalled:
        stalled.sendall(b"GET /api/match HTTP/1.1\r\nHost: localhost\r\n\r\n" * 500)
        assert play(SKIRMISH, [live]).digest == skirmish.result.digest
        assert json.loads(ask(live.url, "/api/news").text)["notes"]["ticks"] == list(skirmish.seen)
    live.close()


def test_a_pause_ends_when_its_page_is_gone(running, monkeypatch):
    monkeypatch.setattr(controls, "PAGE_SECONDS", 0.3)
    assert json.loads(ask(running.url, "/api/control", JSON, {"paused": True}).text)["paused"]
    running.open()
    until(lambda: running.tick > 60)
    assert not json.loads(ask(running.url, "/api/news").text)["live"]["paused"]


def test_a_game_that_waits_for_nobody_cannot_be_paused():
    panel = Controls()
    panel.player = SimpleNamespace(lockstep=False)
    with pytest.raises(InputError, match="runs in real time"):
        panel.grant(ControlRequest(paused=True))


def test_a_page_of_another_match_can_neither_read_this_one_nor_steer_it(running):
    ours = json.loads(ask(running.url, "/api/news").text)["identity"]
    assert ask(running.url, f"/api/moment?identity={ours}").status != 409
    assert ask(running.url, "/api/moment?identity=other").status == 409
    assert ask(running.url, "/api/control?identity=other", JSON, {"directive": "attack"}).status == 409
    assert running.player.operations.conversation.unheard == []


def test_a_match_that_waits_for_its_page_can_be_told_to_go_on(watched, capsys):
    running = watched(Match(), wait=60)
    running.open()
    until(lambda: "waits for you to open" in capsys.readouterr().err)
    first = running.tick
    time.sleep(0.3)
    assert running.tick == first
    running.live.go_on()
    until(lambda: running.tick > first)


def test_a_game_that_sends_no_state_is_not_called_running(running, monkeypatch):
    monkeypatch.setattr(controls, "_STILL_SECONDS", 0)
    assert json.loads(ask(running.url, "/api/news").text)["live"]["state"] == "waiting for the game"


def test_a_port_in_use_is_named():
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(InputError, match="Cannot listen on port"):
        Live(port=taken.getsockname()[1], open_browser=False)


def test_the_view_command_serves_a_recording(skirmish):
    command = [sys.executable, "-m", "stavka", "view", skirmish.path, "--no-browser"]
    with subprocess.Popen(command, cwd=Path(__file__).parents[2], stderr=subprocess.PIPE, text=True) as view:
        try:
            url = view.stderr.readline().split()[-1]
            assert json.loads(ask(url, "/api/match").text)["seed"] == SKIRMISH.seed
        finally:
            view.terminate()
