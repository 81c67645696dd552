"""`--model`, through real litellm, against a server on the loopback interface."""

import json

from tests.operational.battle import reply
from tests.operational.conftest import server  # noqa: F401


def options(running):
    return "--model", "openai/stand-in", "--api-base", running.address


def test_a_model_steers_the_match_and_its_use_is_counted(stavka, server):  # noqa: F811
    server.script(reply(name="from the model"))
    run = stavka("play", "--directive", "атакуй", *options(server), "--max-ticks", 900, "--json")
    first, second = run.results[0]["doctrines"]
    assert (first["source"], second["source"], second["name"]) == ("seed", "llm", "from the model")
    assert 0 < second["tick"] < 900 and run.results[0]["usage"]["tokens"] >= 1200
    assert "атакуй" in str(server.requests[-1]["messages"])
    assert json.loads(stavka("doctrine", *options(server)).out)["name"] == "from the model"
    assert "ok    Model" in stavka("doctor", "--openra", "nowhere", *options(server)).out


def test_an_unknown_model_is_reported_before_the_match(stavka, server):  # noqa: F811
    server.script({"status": 404, "text": "no such model"})
    run = stavka("play", *options(server), "--json")
    assert (run.status, run.out) == (2, "") and "stand-in" in run.err
    assert "FAIL  Model" in stavka("doctor", "--openra", "nowhere", *options(server)).out


def test_no_command_or_worker_sends_a_providers_key_to_another_server(stavka, server, monkeypatch):  # noqa: F811
    monkeypatch.setenv("OPENAI_API_KEY", "private-to-openai")
    monkeypatch.setenv("STAVKA_API_KEY", "given-for-this-server")
    assert "ok    Model" in stavka("doctor", "--openra", "nowhere", *options(server)).out
    server.requests.clear()
    run = stavka("ladder", *options(server), "--directive", "attack", "--seeds", "1-2", "--jobs", 2, "--max-ticks", 600)
    assert run.status == 0 and any("response_format" in request for request in server.requests)
    assert {request["headers"]["authorization"] for request in server.requests} == {"Bearer given-for-this-server"}
    assert "private-" not in server.heard
