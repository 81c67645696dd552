"""The ways in which real servers and models differ, through real litellm, against a server of our own."""

import json
import re
from pathlib import Path

import pytest

from groundwork.problems import InputError
from operational.operations import doctrine_for
from operational.staff import LlmStaff
from operational.staff.llm.route import load_litellm, route_to
from tests.operational.battle import Battle, configured, reply

PROTOCOLS = ["local", "claude-haiku-4-5", "azure/local", "gemini/gemini-3.5-flash", "ollama/local", "ollama_chat/local"]


def played(server, model="local"):
    return Battle(LlmStaff(model, server.address), directive="attack").run(240).operations


def failure(status, /, **error):
    return {"status": status, "body": json.dumps({"error": error})}


def thinking_in(request):
    asked = request | request.get("output_config", {}) | request.get("generationConfig", {}).get("thinkingConfig", {})
    keys = ("reasoning_effort", "effort", "think", "thinkingLevel", "thinkingBudget", "chat_template_kwargs")
    kind = {"thinking": request["thinking"]["type"]} if "thinking" in request else {}
    return {key: asked[key] for key in keys if key in asked} | kind


@pytest.mark.parametrize(
    ("model", "asked"),
    [
        ("gpt-6-luna", {"reasoning_effort": "none"}),
        ("azure/gpt-6-luna", {"reasoning_effort": "none"}),
        ("gpt-6.2-sol", {"reasoning_effort": "low"}),
        ("anthropic/claude-haiku-4-5", {}),
        ("anthropic/claude-haiku-5-5", {"thinking": "disabled"}),
        ("anthropic/claude-opus-5-5", {"thinking": "adaptive", "effort": "low"}),
        ("gemini/gemini-2.5-flash-lite", {"thinkingBudget": 0}),
        ("gemini/gemini-3.5-flash", {"thinkingLevel": "minimal"}),
        ("gemini/gemini-3.8-flash", {"thinkingLevel": "low"}),
        ("ollama/qwen3", {"think": False}),
        ("ollama_chat/qwen3:8b", {"think": False}),
        ("ollama/gpt-oss:20b", {"think": "low"}),
        ("ollama_chat/someone/gpt-oss", {"think": "low"}),
        ("openai/gpt-oss-20b", {"reasoning_effort": "low"}),
        ("Qwen/Qwen3-8B", {"reasoning_effort": "none", "chat_template_kwargs": {"enable_thinking": False}}),
        ("local", {}),
    ],
)
def test_a_model_is_asked_to_think_as_little_as_it_can(server, model, asked):
    assert played(server, model).doctrine.aggression == 0.83
    (request,) = server.requests
    assert thinking_in(request) == asked
    assert "aggression" in str([request[key] for key in request.keys() - {"messages", "system", "contents"}])


def test_a_server_that_refuses_a_limit_on_thinking_keeps_the_schema_and_is_not_asked_again(server):
    refusal = failure(400, message="Unrecognized argument: reasoning_effort")
    server.answer = lambda request: refusal if thinking_in(request) else reply()
    assert Battle(LlmStaff("qwen3", server.address)).run(1800).doctrine.aggression == 0.83
    assert [bool(thinking_in(request)) for request in server.requests] == [True, False, False]
    assert {request["response_format"]["type"] for request in server.requests} == {"json_schema"}


@pytest.mark.parametrize("checked", [True, False])
@pytest.mark.parametrize(
    "refusal", [None, failure(404, message="no"), failure(400, message="That is not a valid model ID")], ids=str
)
@pytest.mark.parametrize(
    ("model", "known"),
    [
        ("openai/gpt-oss-20b", "openai/gpt-oss-20b"),
        ("openai/local", "local"),
        ("openai/openai/gpt-oss-20b", "openai/gpt-oss-20b"),
        ("deepseek/deepseek-r1", "deepseek/deepseek-r1"),
        ("hosted_vllm/local", "local"),
    ],
)
def test_a_server_is_asked_by_the_name_that_it_lists_or_accepts(server, model, known, refusal, checked):
    server.models = None if refusal else [known, "another"]
    server.answer = lambda request: refusal if refusal and request["model"] != known else reply()
    staff = LlmStaff(model, server.address)
    if checked:
        staff.check()
    assert [doctrine_for("attack", staff, configured()).doctrine.aggression for _ in range(2)] == [0.83, 0.83]
    names = [request["model"] for request in server.requests]
    assert set(names[1 if refusal else 0 :]) == {known}


@pytest.mark.parametrize("model", PROTOCOLS)
@pytest.mark.parametrize(
    "answer",
    [
        failure(429, message="Their words", type="insufficient_quota", code="insufficient_quota"),
        failure(402, message="Their words"),
        failure(400, message="Their words: your credit balance is too low", type="invalid_request_error"),
        failure(200, message="Their words", code=402),
        failure(200, message="Their words", code="insufficient_quota"),
    ],
    ids=lambda answer: answer["status"],
)
def test_an_account_without_credit_is_reported(server, model, answer):
    server.script(answer)
    with pytest.raises(InputError, match=r"no credit.*Their words"):
        LlmStaff(model, server.address).check()
    assert played(server, model).calls[0].error.startswith("no credit") and len(server.requests) == 2


@pytest.mark.parametrize("model", PROTOCOLS)
@pytest.mark.parametrize(
    "answer",
    [
        failure(429, message="You exceeded your current quota. Please retry in 20s.", status="RESOURCE_EXHAUSTED"),
        failure(200, message="Slow down", code=429),
        failure(503, message="Loading"),
        {"status": 502, "body": "<html>Bad gateway</html>"},
    ],
    ids=lambda answer: answer["status"],
)
def test_a_rate_limit_or_a_busy_server_passes_the_check(server, model, answer):
    server.script(answer, reply())
    staff = LlmStaff(model, server.address)
    staff.check()
    assert doctrine_for("attack", staff, configured()).doctrine.aggression == 0.83


@pytest.mark.parametrize("model", PROTOCOLS)
@pytest.mark.parametrize(
    "body",
    [
        {"error": "Their words"},
        {"error": {"message": "Their words", "code": "broken"}},
        {"error": {"message": "Their words", "code": 502}},
        {"object": "error", "message": "Their words"},
        {"choices": [{"message": {"content": ""}, "finish_reason": "error", "error": {"message": "Their words"}}]},
    ],
    ids=str,
)
def test_an_error_with_status_200_stops_the_check_and_keeps_its_words(server, model, body):
    server.script({"body": json.dumps(body)})
    with pytest.raises(InputError, match=r"answered with an error.*Their words"):
        LlmStaff(model, server.address).check()
    assert "Their words" in played(server, model).calls[0].error


def test_an_empty_error_beside_a_reply_is_none(server):
    choice = {"message": {"role": "assistant", "content": reply()}, "finish_reason": "stop"}
    server.script({"body": json.dumps({"choices": [choice], "error": {"message": "", "code": None}})})
    assert played(server).doctrine.aggression == 0.83


@pytest.mark.parametrize("model", ["local", "ollama/local", "ollama_chat/local"])
@pytest.mark.parametrize(
    "answer",
    [
        {"text": "", "thoughts": reply()},
        {"text": "\n", "thoughts": f"So:\n```json\n{reply()}\n```"},
        {"text": reply(), "thoughts": reply(aggression=0.1)},
        {"text": f"<think>{reply(aggression=0.1)}</think>{reply()}", "finish": "length"},
    ],
    ids=["thoughts", "fenced", "both", "just fits"],
)
def test_the_answer_is_found_among_or_after_the_thinking(server, model, answer):
    server.script(answer)
    assert played(server, model).doctrine.aggression == 0.83


@pytest.mark.parametrize("model", ["local", "ollama/local", "ollama_chat/local"])
@pytest.mark.parametrize(
    "answer",
    [
        {"text": f"<think>A draft: {reply()} But wait"},
        {"text": f"\n<thinking>{reply()}"},
        {"text": f"<think>{reply()}", "finish": "length"},
        {"text": f"The template opened the tag. A draft: {reply()}", "finish": "length"},
        {"text": "", "thoughts": reply(), "finish": "length"},
        {"text": "", "thoughts": f"A draft: {reply()} No, that will not do."},
    ],
    ids=["unclosed", "longer tag", "cut off", "no tag", "thoughts cut off", "thought better of"],
)
def test_a_draft_is_not_adopted(server, model, answer):
    server.script(answer)
    operations = played(server, model)
    assert "llm" not in {change.source for change in operations.history} and operations.usage.failures == 1


def test_each_hosted_model_in_the_manual_is_known_and_has_no_end_date(server):
    """By the list that comes with litellm, and not by the clock. Local models are files, which do not retire."""
    root = Path(__file__).parents[2]
    pages = [root / "README.md", *root.glob("docs/*.md"), *root.glob("stavka/**/*.py"), *root.glob("examples/*.py")]
    named = re.compile(r"--model ([\w./:-]*\d[\w.:-]*)(?![\w.:-]| --api-base)")
    names = {name for page in pages for name in named.findall(page.read_text())}
    hosted = [route_to(name, server.address).name for name in names if not name.startswith("ollama")]
    assert hosted and not [name for name in hosted if load_litellm().model_cost[name].get("deprecation_date")]
