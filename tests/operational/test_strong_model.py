"""The obedience benchmark, read by replies that a strong model wrote from the prompt alone, through real litellm."""

import json
from pathlib import Path

import pytest

from stavka.cli import run
from stavka.lab.obedience.cases import load_cases

REPLIES = json.loads(Path(__file__).with_name("strong_replies.json").read_bytes())["replies"]


def kept_reply(request):
    _, asked, rest = request["messages"][-1]["content"].rpartition("The player says: ")
    return json.dumps(REPLIES[json.JSONDecoder().raw_decode(rest)[0]]) if asked else "OK"


def test_a_strong_models_replies_are_read_rightly_in_95_percent_of_cases(server, capsys):
    cases = [case for case, _ in load_cases() if all(line.text in REPLIES for line in case.lines)]
    assert len(cases) >= 60  # Those whose replies were recorded.
    only = ["--only", *(case.name for case in cases)]
    server.answer = kept_reply
    with pytest.raises(SystemExit) as stop:
        run(["obey", "--read-only", "--json", "--model", "strong", "--api-base", server.address, *only])
    *findings, _ = map(json.loads, capsys.readouterr().out.splitlines())
    wrong = {finding["name"]: finding["reading"] for finding in findings if finding["reading"] != "right"}
    assert stop.value.code == 0 and len(findings) == len(cases)
    assert sum("response_format" in request for request in server.requests) == sum(len(case.lines) for case in cases)
    assert len(wrong) <= 0.05 * len(cases) and "reversed" not in wrong.values(), wrong
