"""Through real litellm, against a server of our own."""

import json
import logging
import subprocess
import sys
import threading

import pytest

from groundwork.problems import InputError
from operational.doctrine.model import SEED_DOCTRINE
from operational.operations import doctrine_for
from operational.records import DoctrineChange, ModelCall
from operational.staff import LlmStaff, ReplayStaff
from tests.operational.battle import Battle, configured, reply

KEY = "plain-looking-0123456789"


def battle_with(server, model="local", config=None, **options):
    return Battle(LlmStaff(model, server.address), config, **options)


@pytest.mark.parametrize(
    ("model", "schema_in"),
    [
        ("gpt-4o-mini", lambda request: request["response_format"]["json_schema"]["schema"]),
        ("Some/Local-Model", lambda request: request["response_format"]["json_schema"]["schema"]),
        (
            "anthropic/claude-haiku-4-5",
            lambda request: (request.get("output_format") or request["output_config"]["format"])["schema"],
        ),
        ("ollama_chat/llama3.2", lambda request: request["format"]),
        ("ollama/llama3.2", lambda request: request["format"]),
    ],
)
def test_each_provider_gets_the_schema_and_its_reply_is_played(server, model, schema_in):
    battle = battle_with(server, model, directive="Танки, вперёд").run(240)
    seed, change = battle.operations.history
    assert (seed.source, seed.tick, change.source, change.doctrine.aggression) == ("seed", 0, "llm", 0.83)
    assert "aggression" in schema_in(server.requests[0])["properties"]["doctrine"]["anyOf"][0]["required"]
    assert "Танки, вперёд" in json.dumps(server.requests[0], ensure_ascii=False)
    assert battle.operations.usage.tokens == 1200
    assert (battle.operations.usage.cost > 0) == model.startswith(("gpt", "anthropic"))


@pytest.mark.parametrize(
    ("answer", "said"),
    [
        ({"hang": True, "text": reply()}, "a timeout"),
        ({"status": 429, "text": "slow down"}, "status 429"),
        ({"status": 500, "text": "broken"}, "status 500"),
        ({"refusal": "I cannot help with war."}, "a refusal"),
        ({"text": "", "finish": "content_filter"}, "a refusal"),
        ("I would rather not.", "no JSON"),
        ({"text": reply()[:200], "finish": "length"}, "cut-off"),
        (reply()[:200], "cut off"),
        ("", "no JSON"),
        ("x" * 1_000_000, "overlong"),
        ('{"a":' * 3000, "broken"),
        ('{"weather": "fine"}', "no field"),
        (reply() + reply(aggression=0.1), "more than one"),
        ({"body": "<html>a proxy's page</html>"}, "status"),
        ({"body": '{"choices": []}'}, "status"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_fault_keeps_the_doctrine_backs_off_and_is_told_once(server, caplog, answer, said):
    server.script(answer, answer, reply())
    config = configured(model={"timeout_seconds": 0.3 if said == "a timeout" else 20})
    battle = battle_with(server, config=config).run(1560)
    assert battle.doctrine == SEED_DOCTRINE
    battle.run(720)
    first, second, third = battle.operations.calls
    assert len(server.requests) == 3
    assert said in first.error and len(first.reply) <= 20_000
    assert third.tick - second.tick > second.tick - first.tick >= 500
    assert [said in event.text for event in battle.events("notice")] == [True]
    assert len([record for record in caplog.records if record.name == "stavka.operational"]) == 1
    assert battle.doctrine.aggression == 0.83


@pytest.mark.parametrize(
    ("text", "field", "value", "note"),
    [
        (f"Here you are:\n```json\n{reply()}\n```\nGood luck!", "aggression", 0.83, "Took the JSON"),
        (reply()[:-2] + ",},}", "aggression", 0.83, "trailing comma"),
        (reply(tech_priority=float("nan")), "tech_priority", SEED_DOCTRINE.tech_priority, "not a number"),
        (reply(tech_priority=1.3), "tech_priority", 1, "from 1.3 to 1"),
        (reply(tech_priority=-0.2), "tech_priority", 0, "from -0.2 to 0"),
        (reply(tech_priority=70), "tech_priority", SEED_DOCTRINE.tech_priority, "other scale"),
        (reply(ground_attack_group_size=40), "ground_attack_group_size", 15, "from 40 to 15"),
        (reply(preferred_vehicle=["Light Tanks", "walker"]), "preferred_vehicle", ("light_tank",), "walker"),
        (reply(stance="dance"), "stance", SEED_DOCTRINE.stance, "dance"),
        (reply(offensive={"region": "", "share": 0.5, "deadline": 3}), "offensive", None, "has passed"),
        (reply(morale=1), "aggression", 0.83, "no such field"),
        ('{"aggression": "0.9"}', "aggression", 0.9, "leaves them out"),
    ],
    ids=lambda value: str(value)[-16:],
)
def test_what_is_unambiguous_is_mended_and_noted(server, text, field, value, note):
    server.script(text)
    change = battle_with(server).run(240).operations.history[-1]
    assert change.source == "llm" and getattr(change.doctrine, field) == value
    assert note in " ".join(change.notes)


def test_a_known_region_is_found_however_spelt_and_an_unknown_one_is_left_to_headquarters(server):
    battle = battle_with(server)
    region = battle.field.regions.all[1].name
    server.script(
        *(
            reply(offensive={"region": name, "share": 0.6, "deadline": 9000})
            for name in (region.upper().replace("-", " "), "Mordor")
        )
    )
    _, known, unknown = battle.run(1800).operations.history
    assert (known.doctrine.offensive.region, known.notes) == (region, ())
    assert unknown.doctrine.offensive.region == "" and "Mordor" in unknown.notes[0]


@pytest.mark.parametrize("refused", [("json_schema",), ("json_schema", "json_object")])
def test_a_server_that_refuses_schemas_still_works_and_is_not_asked_for_one_again(server, refused):
    def form(request):
        return request.get("response_format", {}).get("type")

    server.answer = lambda request: {"status": 400, "text": "unsupported"} if form(request) in refused else reply()
    battle = battle_with(server).run(1800)
    assert battle.doctrine.aggression == 0.83 and not battle.events("notice")
    assert [form(request) in refused for request in server.requests] == [True] * len(refused) + [False, False]


def test_a_null_doctrine_keeps_the_one_in_force(server):
    server.script('{"rationale": "It works.", "doctrine": null}')
    battle = battle_with(server).run(1800)
    assert len(battle.operations.history) == 1 and battle.operations.usage.calls == 2 and not battle.events("notice")


def test_a_missing_key_or_an_unknown_name_is_reported_without_a_request(server):
    with pytest.raises(InputError, match="needs ANTHROPIC_API_KEY"):
        LlmStaff("anthropic/claude-haiku-4-5").check()
    with pytest.raises(InputError, match="Did you mean gpt-4o-mini"):
        LlmStaff("gpt-4o-mni").check()
    for address in ("localhost:8080", "http://[oops"):
        with pytest.raises(InputError, match="http://"):
            LlmStaff("local", address)


@pytest.mark.parametrize("model", ["local", "ollama_chat/local", "anthropic/claude-haiku-4-5"])
@pytest.mark.parametrize(("status", "said"), [(401, "refused the key"), (404, "does not know the model")])
def test_check_reports_what_the_server_refuses(server, model, status, said):
    server.script({"status": status, "text": "no"})
    with pytest.raises(InputError, match=said):
        LlmStaff(model, server.address).check()


@pytest.mark.parametrize("model", ["local", "ollama_chat/local"])
def test_check_passes_a_busy_server_and_reports_a_stopped_one(server, model):
    server.script({"status": 429, "text": "later"})
    LlmStaff(model, server.address).check()
    server.shutdown()
    server.server_close()
    with pytest.raises(InputError, match="No server answers"):
        LlmStaff(model, server.address).check()


def test_a_key_that_the_server_quotes_reaches_no_log_or_record(server, monkeypatch, caplog, capsys):
    monkeypatch.setenv("STAVKA_API_KEY", KEY)
    caplog.set_level(logging.INFO)
    server.script({"status": 401, "text": f"Incorrect key {KEY}"}, reply(name=f"{KEY}\x1b[2J"))
    operations = battle_with(server).run(960).operations
    assert KEY in server.requests[0]["headers"]["authorization"]
    kept = "".join(record.model_dump_json() for record in [*operations.calls, *operations.events, *operations.history])
    assert "Incorrect key [hidden]" in kept and KEY not in kept + caplog.text + "".join(capsys.readouterr())
    assert operations.doctrine.name == "[hidden] [2J"


def test_in_lockstep_a_reply_acts_after_the_configured_ticks_whatever_its_latency(server):
    ticks = []
    for answer in (reply(), {"hang": True, "text": reply()}):
        server.script(answer)
        if isinstance(answer, dict):
            threading.Timer(0.3, server.released.set).start()
        operations = battle_with(server, config=configured(timing={"reply_ticks": 240})).run(480).operations
        ticks.append(operations.history[-1].tick - operations.calls[0].tick)
    assert ticks == [240, 240]


def test_kept_calls_repeat_the_match_without_the_model(server):
    def play(staff):
        battle = Battle(staff, directive="attack").run(1200)
        battle.enemy("pbox", 3)
        return battle.bleed("e1", 10).run(3000).operations

    server.script(
        reply(), {"status": 500, "text": "oops"}, reply(spread=7.5, tech_priority=1.5), "{", reply(spread=0.9)
    )
    first = play(LlmStaff("local", server.address))
    asked = len(server.requests)
    again = play(ReplayStaff(ModelCall.model_validate_json(call.model_dump_json()) for call in first.drain_calls()))
    assert len(first.history) == 4 and first.usage.failures == 2 and len(server.requests) == asked
    assert [DoctrineChange.model_validate_json(change.model_dump_json()) for change in first.history] == again.history
    assert (first.events, first.usage, first.drain_calls()) == (again.events, again.usage, [])


@pytest.mark.parametrize("tokens", [(1700, 300), (3000, 1200)], ids=["usual", "dearest"])
def test_a_stormy_match_keeps_to_its_tokens_and_consults_to_the_end(server, tokens):
    server.tokens = tokens
    battle = battle_with(server, directive="attack")
    battle.enemy("pbox", 3)
    refinery = []
    while battle.tick < 11_000:
        battle.kill(refinery)
        refinery = battle.add("proc")
        battle.bleed("e1", 40, waves=2)
    operations = battle.run(12_000 - battle.tick).operations
    assert len(operations.events) > 12 and 30_000 < operations.usage.tokens <= 40_000
    assert operations.calls[-1].tick > 9000
    line = operations.say("attack")
    assert operations.usage.tokens + sum(tokens) <= 40_000
    battle.run(240)
    assert operations.calls[-1].trigger.endswith("directive_changed") and line.reply.done()


def test_a_talkative_user_cannot_break_the_budget(server):
    server.tokens = (3000, 1200)
    battle = battle_with(server)
    lines = [battle.run(480).operations.say("attack") for _ in range(24)]
    assert 35_000 < battle.run(480).operations.usage.tokens <= 40_000 and all(line.reply.done() for line in lines)


def test_routine_reviews_leave_tokens_for_an_event(server):
    server.tokens = (3000, 1200)
    battle = battle_with(server, config=configured(events={"middle_tick": 15_000})).run(9000)
    battle.run(battle.operations.calls[-1].tick + 1200 - battle.tick)
    battle.enemy("e1")
    assert battle.run(240).operations.calls[-1].trigger == "first_contact"


@pytest.mark.parametrize("cap", [{"most_calls": 2}, {"most_tokens": 6000}, {"most_dollars": 0.0006}])
def test_each_cap_ends_the_calls_and_says_so(server, cap):
    battle = battle_with(server, "gpt-4o-mini", configured(budget=cap)).run(6000)
    assert len(server.requests) == 2
    assert [next(iter(cap)) in event.text for event in battle.events("notice")] == [True]


def test_one_doctrine_with_no_battle(server):
    staff = LlmStaff("local", server.address)
    assert doctrine_for("attack", staff, configured()).doctrine.aggression == 0.83
    server.script({"status": 500, "text": "broken"})
    with pytest.raises(InputError, match="status 500"):
        doctrine_for("attack", staff, configured())


def test_without_a_model_no_socket_is_made_and_litellm_is_not_loaded():
    script = """
import sys
sys.addaudithook(lambda event, _: event.startswith("socket.") and print(event))
from tests.operational.battle import Battle
print(Battle(directive="turtle").run(2400).doctrine.name, "litellm" in sys.modules)
"""
    root = __file__.rpartition("tests")[0]
    assert subprocess.check_output([sys.executable, "-c", script], cwd=root, text=True) == "turtle False\n"
