"""A model gives, amends and withdraws orders, through real litellm against a server of our own."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from operational.doctrine.model import SEED_DOCTRINE, Doctrine
from operational.doctrine.tables import KINDS, contradictions, table_of
from operational.reports import OrderReport
from operational.staff import ReplayStaff
from operational.staff.briefing import Briefing
from operational.staff.llm.order_prompt import order_keys
from operational.staff.llm.prompt import instructions, reply_schema
from operational.staff.llm.reply import read_reply
from tests.operational.battle import Battle, configured, reply
from tests.operational.doctrines import order_lists
from tests.operational.test_llm import battle_with
from tests.operational.test_report import JSON

NO_AIR = {"kind": "limit", "of": ["air"], "at_most": 0}
RAID = {"kind": "task", "do": "raid", "who": ["light_tank"], "count": 4}


def answer(*orders, **more):
    return json.dumps({"rationale": "", "withdraw": [], "orders": orders, "unread": [], "doctrine": None} | more)


def heard(battle, text):
    line = battle.operations.say(text)
    battle.run(288)
    return line.reply.result(0).text


def read(*orders, standing=(), said="this, then that", earlier=(), **more):
    doctrine = SEED_DOCTRINE.amended(orders=standing)
    briefing = Briefing(said, doctrine, configured(), said=said, earlier_lines=earlier, next_id=len(standing) + 1)
    return read_reply(answer(*orders, **more), briefing)


@pytest.mark.parametrize(
    "model", ["gpt-4o-mini", "anthropic/claude-haiku-4-5", "ollama_chat/llama3.2", "gemini/gemini-2.5-flash"]
)
def test_a_model_adds_amends_and_withdraws_by_writing_only_what_changes(server, model):
    server.script(
        answer(NO_AIR | {"id": 1, "text": "no planes"}, RAID | {"id": 2}, unread=["and sing"]),
        answer({"id": 2, "count": 10}),
        answer(withdraw=[2]),
    )
    battle = battle_with(server, model, directive="no planes, raid and sing").run(240)
    first = battle.operations.conversation.remarks[2]
    assert "build no aircraft (order 1)" in first.text and first.unread == ("and sing",)
    battle.reports = (OrderReport(1, "under_way"), OrderReport(2, "waiting"))
    assert heard(battle, "make that ten").startswith("Changed: raid")
    assert [(order.id, getattr(order, "count", 0)) for order in battle.doctrine.orders] == [(1, 0), (2, 10)]
    assert '{"id":1,"kind":"limit","of":["air"],"at_most":0} under_way' in battle.operations.calls[1].prompt
    assert heard(battle, "cancel the raid").startswith("Withdrawn: raid")
    assert f"gave the orders [2], in place of [{json.dumps({'id': 2} | RAID, separators=(',', ':'))}]" in (
        battle.operations.calls[2].prompt
    )
    assert [order.text for order in battle.doctrine.orders] == ["no planes"]


def test_a_review_is_not_taught_orders_and_cannot_end_the_users(server):
    server.script(answer(NO_AIR), answer(withdraw=[1], advice="We need aircraft."), reply())
    battle = battle_with(server, directive="no planes").run(3600)
    line, review, _ = battle.operations.calls
    assert line.prompt.startswith(instructions()) and review.prompt.startswith(instructions())
    assert "least_share" in line.prompt and "least_share" not in review.prompt and "build no aircraft" in review.prompt
    assert battle.doctrine.aggression == 0.83 and [order.at_most for order in battle.doctrine.orders] == [0]
    assert "We need aircraft." in battle.events("notice")[0].text


@pytest.mark.parametrize(
    ("answers", "budget", "why"),
    [
        ([reply(), {"status": 500, "text": "broken"}], {}, "The model failed"),
        ([reply()], {"most_calls": 1}, "budget.most_calls"),
        ([reply()], {"opening_tokens": 4500, "advance_ticks": 1, "tokens_per_tick": 0}, "allowance is used up"),
    ],
)
def test_when_the_model_cannot_answer_the_offline_staff_does_and_a_replay_agrees(server, answers, budget, why):
    server.script(*answers)
    battle = battle_with(server, config=configured(budget=budget)).run(240)
    text = heard(battle, "turtle")
    assert why in text and "offline staff read this line" in text and battle.operations.history[-1].source == "offline"
    again = Battle(ReplayStaff(battle.operations.calls), configured(budget=budget)).run(240)
    assert heard(again, "turtle") == text and again.operations.history == battle.operations.history


def test_lines_do_not_wait_for_tokens_to_be_earned_and_questions_cost_none(server):
    server.tokens = (3000, 1200)
    server.script(answer(RAID))
    battle = battle_with(server, directive="raid").run(144)
    assert all(heard(battle, "raid again").startswith("Understood") for _ in range(5))
    assert "our army is worth" in heard(battle, "status") and len(server.requests) == 6


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ({"Kind": "Limit", "of": "Heavy Tank", "least_share": 90}, {"of": ["3tnk"], "least_share": 0.9}),
        ({"kind": "limit", "of": ["tank"], "at_least": 8, "at_most": 0}, {"of": ["tank"], "at_least": 8}),
        (NO_AIR | {"at_least": None, "when": "", "after": 0, "who": []}, {"of": ["air"], "at_most": 0}),
        ({"stance": "Come Home", "until": "tick > 99"}, {"stance": "come_home", "until": "tick >= 100"}),
        ({"do": "scout", "via": "null", "when": "null", "until": "null"}, {"do": "scout"}),
        (RAID | {"share": 1, "keep": 2, "who": []}, {"do": "raid", "count": 4}),
        (RAID | {"count": 9999, "who": None}, {"do": "raid", "count": 500}),
    ],
)
def test_what_is_unambiguous_in_an_order_is_mended(written, expected):
    advice = read(written)
    (order,) = advice.doctrine.orders
    assert table_of(order) == {"id": 1, "kind": order.kind} | expected and not advice.unread


@pytest.mark.parametrize(
    "fault",
    [{"who": ["walker"]}, {"when": "the moon is full"}, {"when": "weather >= 1"}, {"after": 9}, {"deadline": 900}],
    ids=str,
)
def test_an_order_that_cannot_be_mended_is_admitted_and_takes_its_followers_with_it(fault):
    advice = read(RAID | {"id": 1, "text": "this"} | fault, RAID | {"id": 2, "after": 1, "text": "then that"}, NO_AIR)
    assert [order.kind for order in advice.doctrine.orders] == ["limit"]
    assert advice.unread == ("this", "then that") and advice.notes[0].startswith("Dropped an order")


@pytest.mark.parametrize("quoted", ["no dogs", "naval_attack_group_size", "advanced_aircraft"])
def test_an_order_in_words_that_the_user_never_said_does_not_bind(quoted):
    said, junk = "attack their base now", NO_AIR | {"text": quoted}
    alone = read(junk, said=said)
    assert alone.doctrine is None and alone.unread == (said,) and "did not quote your line" in alone.notes[0]
    beside = read({"stance": "attack", "text": "Attack their base"}, junk, said=said)
    assert [order.kind for order in beside.doctrine.orders] == ["posture"] and not beside.unread
    assert read(junk | {"id": 1, "at_most": 5}, standing=[NO_AIR], said=said).doctrine is None


@pytest.mark.parametrize(
    ("earlier", "said", "quoted"),
    [
        ((), "no helicoptr", "No helicopters."),
        ((), "Танки вперёд, без самолётов", "без самолётов"),
        ((), "进攻不要飞机", "不要飞机"),
        (("ground the planes", "planes are fine"), "as you were", "ground the planes"),
    ],
)
def test_an_order_may_quote_loosely_in_any_language_or_from_an_earlier_line(earlier, said, quoted):
    assert [order.text for order in read(NO_AIR | {"text": quoted}, said=said, earlier=earlier).doctrine.orders] == [
        quoted
    ]


def test_weights_that_build_no_army_are_ignored_and_the_orders_still_count():
    blank = {key: 0 for key, field in Doctrine.model_fields.items() if field.annotation is float}
    advice = read(NO_AIR, doctrine=blank | {"economy_priority": 1})
    assert list(advice.doctrine.differences(SEED_DOCTRINE)) == ["orders"] and "no army" in advice.notes[0]
    assert read(doctrine=blank | {"vehicle_weight": 1}).doctrine.infantry_weight == 0


@pytest.mark.parametrize("keys", [{"id": 2}, {"id": 1, "when": "tick 78 destroyed 0"}], ids=str)
def test_a_model_that_answers_the_line_before_changes_nothing_and_admits_this_one(keys):
    medics = {"kind": "build", "text": "train four medics", "items": [{"of": "medic", "count": 4}]}
    advice = read(medics | keys, standing=[medics], earlier=(medics["text"],), said="no rocket soldiers")
    assert advice.doctrine is None and advice.unread == ("no rocket soldiers",)
    assert len(read(medics | {"id": 2}, standing=[medics], said=medics["text"]).doctrine.orders) == 2


def test_orders_alone_answer_a_directive(server):
    server.script(answer(NO_AIR))
    battle = battle_with(server, directive="no planes").run(240)
    doctrine = server.requests[0]["response_format"]["json_schema"]["schema"]["properties"]["doctrine"]
    assert {"type": "null"} in doctrine["anyOf"] and "doctrine is null unless" in battle.operations.calls[0].prompt
    assert list(battle.doctrine.differences(SEED_DOCTRINE)) == ["orders"]


def test_a_misnumbered_order_replaces_none_and_a_repeated_one_changes_nothing():
    advice = read(RAID | {"id": 1}, RAID | {"id": 2, "when": "order_done(1)"}, standing=[NO_AIR])
    limit, first, second = advice.doctrine.orders
    assert (limit.id, first.id, second.when.comparisons[0].order) == (1, 2, 2)
    assert read(NO_AIR | {"id": 1}, standing=[NO_AIR]).doctrine is None


def test_orders_that_defeat_themselves_or_wait_for_each_other_are_dropped():
    crossed = {"kind": "limit", "of": ["tank"], "at_least": 9, "at_most": 2, "id": 3}
    advice = read(RAID | {"id": 1, "after": 2}, RAID | {"id": 2, "after": 1}, crossed)
    assert advice.doctrine is None and len(advice.notes) == 3


def test_the_parts_of_a_move_stay_linked_when_they_are_renumbered():
    _, left, right = read(RAID | {"id": 7}, RAID | {"id": 8, "together_with": 7}, standing=[NO_AIR]).doctrine.orders
    assert right.together_with == left.id == 2


def test_the_schema_and_the_prompt_have_every_key_of_every_order():
    taught = instructions(with_orders=True)
    for schema, model in zip(order_keys()["orders"]["items"]["anyOf"], KINDS.values(), strict=True):
        assert set(schema["properties"]) == set(model.model_fields) - {"by"}
        assert [key for key in schema["properties"] if key not in taught] == []


def test_the_prompts_example_has_every_key_and_is_read_without_a_mend():
    said, _, example = instructions(with_orders=True).splitlines()[-1].partition(": ")
    written, kinds = json.loads(example), order_keys()["orders"]["items"]["anyOf"]
    assert list(written) == reply_schema(may_keep=True, with_orders=True)["required"]
    assert all(list(order) in [list(kind["properties"]) for kind in kinds] for order in written["orders"])
    advice = read(*written["orders"], said=said)
    assert len(advice.doctrine.orders) == 2 and not advice.notes


@settings(max_examples=60, derandomize=True, deadline=None)
@given(order_lists)
def test_any_order_can_be_written_back_as_it_is_shown(orders):
    orders = SEED_DOCTRINE.amended(orders=orders).orders
    advice = read(*(table_of(order) for order in orders), standing=orders)
    corrected = bool(advice.notes) and advice.notes[0].startswith("Corrected")
    assert advice.doctrine is None or corrected
    # A corrected order is checked as a new one, and is then dropped if it still contradicts itself.
    assert not advice.unread or (corrected and any(list(contradictions(order)) for order in orders))


_KEYS = st.sampled_from(sorted({key for model in KINDS.values() for key in model.model_fields}))


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.sampled_from([NO_AIR, RAID, {"id": 1}]), st.dictionaries(_KEYS, JSON, max_size=2), JSON, JSON)
def test_any_orders_in_a_reply_leave_a_valid_doctrine(base, spoilt, withdraw, unread):
    advice = read(base | spoilt, withdraw, standing=[RAID], withdraw=withdraw, unread=unread)
    doctrine = advice.doctrine or SEED_DOCTRINE
    assert Doctrine.model_validate_json(doctrine.model_dump_json()) == doctrine
