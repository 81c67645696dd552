"""What the model is shown."""

import json
import re
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from operational.doctrine.model import SEED_DOCTRINE, Doctrine
from operational.situation.assessment import enemy_stance
from operational.staff.briefing import Briefing
from operational.staff.llm.prompt import instructions, question, reply_schema
from operational.staff.llm.reply import Unusable, read_reply
from operational.staff.llm.route import load_litellm
from operational.staff.llm.situation_report import estimate_tokens, situation_report
from tests.operational.battle import Battle, configured
from tests.operational.test_timing import Listening


@pytest.fixture(scope="module")
def huge():
    staff = Listening()
    battle = Battle(staff, opening=SEED_DOCTRINE.amended(name="龘" * 80))
    centres = battle.field.regions.centres
    for index, actor in enumerate(actor for actor in battle.field.catalogue.types if actor.cost):
        battle.add(actor.name, 3, centres[index % len(centres)])
        battle.enemy(actor.name, 3, centres[-index % len(centres)])
    for name in ("e1", "3tnk", "yak", "ss"):
        battle.bleed(name, 30, waves=2)
    return staff.briefings[-1]


@pytest.mark.parametrize("limit", [1500, 500])
def test_the_report_of_a_huge_battle_fits_its_limit(huge, limit):
    report = situation_report(replace(huge, config=configured(model={"report_tokens": limit})))
    assert limit / 4 < load_litellm().token_counter(model="gpt-4", text=report) <= estimate_tokens(report) <= limit


def test_the_report_of_a_huge_battle_still_has_every_part(huge):
    report = situation_report(huge)
    parts = ["phase", "income", "Power", "Our units", "Enemy units", "Enemy stance", "our infantry arm", "Regions"]
    assert [part for part in [*parts, "Avenues", "Earlier events", "Doctrines"] if part not in report] == []


def test_the_model_is_shown_no_weight_to_copy(huge):
    assert not re.search(r"\d\.\d", instructions() + question(huge) + json.dumps(reply_schema(may_keep=True)))
    assert not re.search(r"\d", question(Briefing("attack", SEED_DOCTRINE, configured())))


@pytest.mark.parametrize(
    ("seen", "stance"),
    [
        ({"e1": 5}, None),
        ({"fact": 1, "proc": 1, "weap": 1, "2tnk": 8}, "produce"),
        ({"fact": 2, "proc": 3, "harv": 4, "weap": 1}, "expand"),
        ({"fact": 1, "proc": 1, "dome": 1, "atek": 1, "gun": 3}, "upgrade"),
    ],
)
def test_the_enemy_stance_follows_what_was_scouted(seen, stance):
    battle = Battle()
    for name, count in seen.items():
        battle.enemy(name, count)
    assert enemy_stance(battle.run(24).field, configured().stance) == stance


@pytest.mark.parametrize("may_keep", [True, False])
@pytest.mark.parametrize("with_orders", [True, False])
def test_the_schema_is_within_every_providers_limits(may_keep, with_orders):
    """The limits are those in docs/reference/formats.md."""

    def walk(node, depth):
        yield node, depth
        for child in [*node.get("properties", {}).values(), *node.get("anyOf", []), *filter(None, [node.get("items")])]:
            yield from walk(child, depth + ("properties" in node))

    schema = reply_schema(may_keep=may_keep, with_orders=with_orders)
    nodes, depths = zip(*walk(schema, 0), strict=True)
    objects = [node for node in nodes if node.get("type") == "object"]
    assert schema["type"] == "object" and max(depths) <= 5
    assert {key for node in nodes for key in node} | {"minItems"} == {
        "type",
        "enum",
        "items",
        "minItems",
        "properties",
        "anyOf",
        "required",
        "additionalProperties",
    }
    assert all(
        node["required"] == list(node["properties"]) and node["additionalProperties"] is False for node in objects
    )
    assert all(node.get("minItems", 0) <= 1 for node in nodes)
    assert all(len(node) == 1 for node in nodes if "anyOf" in node) and sum("anyOf" in node for node in nodes) <= 16
    assert (
        sum(len(node["properties"]) for node in objects) <= 100 and sum(len(n.get("enum", ())) for n in nodes) <= 1000
    )
    assert set(objects[-2]["properties"]) | {"rationale", "orders"} == set(Doctrine.model_fields)


JSON = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers() | st.text(max_size=90) | st.just(10**400),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["region", "share", "deadline"]), inner)
    ),
    max_leaves=5,
)


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.dictionaries(st.sampled_from(list(Doctrine.model_fields)), JSON, max_size=6), st.integers(0, 3))
def test_any_reply_gives_a_valid_doctrine_or_is_refused(fields, cut):
    text = json.dumps(fields)
    try:
        advice = read_reply(text[:-1] if cut == 3 else text, Briefing("", SEED_DOCTRINE, configured(), first=True))
    except Unusable:
        return
    doctrine = advice.doctrine or SEED_DOCTRINE
    assert cut != 3 and Doctrine.model_validate_json(doctrine.model_dump_json()) == doctrine


def test_a_model_is_told_when_an_ally_speaks():
    asked = [Briefing("help me", SEED_DOCTRINE, configured(), said="help me", speaker=name) for name in ("", "Ann")]
    assert ["ally_base" in question(briefing) for briefing in asked] == [False, True]
