"""Doctrine and config files as people write them."""

import pytest
import tomlkit
from hypothesis import given, settings

from groundwork.bundled import bundled
from groundwork.files import validated
from groundwork.problems import InputError
from operational.config import OperationalConfig
from operational.doctrine.library import load_doctrine, ready_names
from operational.doctrine.model import SEED_DOCTRINE
from operational.doctrine.tables import contradictions, idle_keys
from tests.operational.doctrines import doctrines

RAID = "[[orders]]\nkind = 'task'\ndo = 'raid'\n"
LIMIT = "[[orders]]\nkind = 'limit'\nof = 'tank'\n"
CLEAN = SEED_DOCTRINE.amended(name="mine", rationale="", aggression=1.0, preferred_vehicle=["light_tank", "apc"])


def test_the_ready_doctrines_load_by_name_in_any_case_and_differ():
    assert ready_names() == sorted(
        ["balanced", "rush", "turtle", "armour", "air", "naval", "superweapon", "raider", "capture"]
    )
    assert [load_doctrine(name.title()).name for name in ready_names()] == ready_names()
    assert len({str(load_doctrine(name).differences(SEED_DOCTRINE)) for name in ready_names()}) == 9
    with pytest.raises(InputError, match="Did you mean turtle"):
        load_doctrine("turtel")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("mine.toml", 'aggression = 1.0\npreferred_vehicle = ["light_tank", "apc"]\n'),
        ("mine.TOML", '\ufeffversion = 1\r\naggression = 1\r\npreferred_vehicle = ["Light Tank", "APC"]\r\n'),
        ("mine.toml", 'Aggression = "1"\npreferred-vehicle = "light-tank, apc"'),
        (
            "mine.json",
            '\ufeff{"aggression": 1,\r\n"preferred_vehicle": ["Light Tank", "apc"], "preferred_naval": null}',
        ),
    ],
)
def test_untidy_files_give_the_clean_doctrine(tmp_path, name, text):
    (tmp_path / name).write_bytes(text.encode())
    assert load_doctrine(tmp_path / name) == CLEAN


@pytest.mark.parametrize(
    ("name", "content", "said"),
    [
        ("d.toml", "agression = 1", "unknown key 'agression'. Did you mean aggression"),
        ("d.toml", "aggression = 70", "aggression is 70, but must be from 0 to 1"),
        ("d.toml", "aggression = nan", "aggression is nan, but must be from 0 to 1"),
        ("d.toml", "aggression = true", "aggression cannot be true or false"),
        ("d.toml", "spread = 0\naggression = 0,5", "line 2: .* in 'aggression = 0,5'"),
        ("d.toml", "spread = 0\nspread = 1\n", "line 2: this key is given twice"),
        ("d.toml", "spread = 0\nSpread = 1\n", "given twice"),
        ("d.json", '{"spread": 0,\n"spread": 1}', "line 2: 'spread' is given twice"),
        ("d.toml", 'preferred_vehicle = ["lite tank"]', "Did you mean light_tank"),
        ("d.toml", "[offensive]\ndeadline = 5\nshare = 75", "offensive.share is 75, but must be above 0 and at most 1"),
        ("d.toml", "[offensive]\ndeadline = 5\naggression = 1", "'offensive.aggression'. Did you mean aggression"),
        ("d.toml", "[offensive]\nshare = 1", "offensive.deadline is missing"),
        ("d.toml", "version = 3\nspread = 1", "reads versions 1 to 2"),
        ("d.toml", "[orders]\nkind = 'limit'", r"begin each with \[\[orders]]"),
        ("d.toml", "orders = ['attack']", "order 1: is 'attack', but must be a table"),
        ("d.toml", RAID * 25, "25 orders; the limit is 24"),
        ("d.toml", RAID + "[[orders]]\nof = 'air'", "order 2: kind is missing"),
        ("d.toml", "[[orders]]\nkind = 'limt'", "order 1: kind cannot be 'limt'. Did you mean limit"),
        ("d.toml", "[[orders]]\nkind = 'limit'\nof = 'air'", "order 1: a limit needs at_least"),
        ("d.toml", LIMIT + "at_least = 9\nat_most = 2", "order 1: at_least is 9, which is more than at_most = 2"),
        ("d.toml", LIMIT + "least_share = 0.6\nmost_share = 0.5", "least_share is 0.6, which is more than most_share"),
        ("d.toml", LIMIT + "least_share = 0.6\nat_most = 0", "least_share is 0.6, which is more than at_most = 0"),
        ("d.toml", LIMIT.replace("tank", "tower") + "least_share = 1", "for buildings, use at_least"),
        ("d.toml", RAID + "keep = 1", "order 1: keep is only for sell"),
        ("d.toml", RAID + "count = 2\nshare = 0.5", "both a count and a share"),
        ("d.toml", RAID.replace("raid", "expand") + "via = 'left'", "expand sends no squad"),
        ("d.toml", RAID + "when = 'tick >= 900'\nuntil = 'tick >= 600'", "would never begin"),
        ("d.toml", LIMIT + "at_most = 1\n" + RAID + "together_with = 1", "order 2: together_with names order 1"),
        ("d.toml", RAID * 2 + "together_with = 1\nafter = 1", "one of the two waits for the other"),
        ("d.toml", RAID * 2 + "after = 3\n" + RAID + "when = 'order_done(2)'", "orders 2, 3 wait for each other"),
        ("d.toml", RAID + "cont = 3", "order 1: unknown key 'cont'. Did you mean count"),
        ("d.toml", RAID + "count = 501", "order 1: count is 501, but must be from 0 to 500"),
        ("d.toml", RAID + "count = true", "order 1: count cannot be true or false"),
        ("d.toml", RAID + "who = ['lite tank']", "order 1: who is 'lite tank'.*Did you mean light_tank"),
        ("d.toml", RAID + "when = 9000", "order 1: when is 9000, but must be a condition"),
        ("d.toml", RAID + "when = 'at dawn'", "order 1: when: 'at dawn' is not a comparison"),
        ("d.toml", RAID + "until = 'mony >= 5'", "order 1: until.*gauge cannot be 'mony'. Did you mean money"),
        ("d.toml", RAID + "when = 'tick > 1 and odds > 1 or money > 1'", "order 1: when: .*not by both"),
        (
            "d.toml",
            RAID + f"when = '{' or '.join(['tick > 1'] * 5)}'",
            "order 1: when has 5 comparisons; the limit is 4",
        ),
        ("d.toml", RAID + "after = 7", "order 1: after names order 7"),
        ("d.toml", RAID + "id = 2\n" + RAID + "id = 2", "order 2: id 2 is also that of order 1"),
        ("d.toml", RAID + "aggression = 1", "order 1: aggression .*above the first"),
        ("d.toml", "", "holds no doctrine"),
        ("d.json", '{"spread": 1,\n}', "line 2: JSON allows no comma"),
        ("d.json", "[1]", "one object"),
        ("d.json", '{"spread": ', "line 1"),
        ("d.yaml", "spread: 1", "must end in .toml or .json"),
        ("d.toml", "spread = 1".encode("utf-16"), "Save it as UTF-8"),
        ("d.toml", "#" * 200_000, "larger than the limit"),
        ("d.json", "[" * 90_000, "nested"),
        ("d.toml", "a = " + "[" * 90_000, "nested"),
        ("d.toml", "a." * 40_000 + "a = 1", "nested"),
        ("d.json", '{"a":' * 20 + "1" + "}" * 20, "nested"),
        ("missing.toml", None, "cannot be read"),
    ],
    ids=lambda value: repr(value)[:24],
)
def test_a_wrong_file_is_refused_with_its_name_and_the_cause(tmp_path, name, content, said):
    if content is not None:
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
    with pytest.raises(InputError, match=f"{name}: .*{said}"):
        load_doctrine(tmp_path / name, map_names=())


@pytest.mark.parametrize(
    "when",
    [
        '"our_count(Light Tanks, apc at North West) > 4"',
        '{ gauge = "our count", of = "light_tank, apc", where = "north-west", value = 5 }',
        '{ Comparisons = [{ Gauge = "our_count", of = ["light_tank", "apc"], where = "north-west", value = 5 }] }',
    ],
)
def test_a_condition_may_be_text_or_a_table(tmp_path, when):
    (tmp_path / "d.toml").write_text(f"[[Orders]]\nKind = 'Posture'\nkeep-out = '20,30'\nwhen = {when}")
    (order,) = load_doctrine(tmp_path / "d.toml").orders
    (one,) = order.when.comparisons
    assert (order.id, order.keep_out) == (1, ("20,30",))
    assert (one.gauge, one.of, one.where, one.sign, one.value) == (
        "our_count",
        ("light_tank", "apc"),
        "north-west",
        ">=",
        5,
    )


def test_every_fault_of_a_nested_table_is_named():
    table = bundled("operational")
    table["timing"] |= {"reveiw_ticks": 900, "quiet_ticks": -1}
    with pytest.raises(InputError) as refusal:
        validated(OperationalConfig, table | {"most_calls": 3, "stance": 4}, "operational.toml")
    assert set(str(refusal.value).splitlines()) == {
        "operational.toml: timing.quiet_ticks is -1, but must be from 0 to 3000.",
        "operational.toml: unknown key 'timing.reveiw_ticks'. Did you mean review_ticks or reply_ticks or watch_ticks?",
        "operational.toml: unknown key 'most_calls'. Did you mean budget.most_calls?",
        "operational.toml: stance is 4, but must be a table of keys and values.",
    }


@settings(max_examples=40, derandomize=True, deadline=None)
@given(doctrines)
def test_any_doctrine_comes_back_from_either_kind_of_file(tmp_path_factory, doctrine):
    folder = tmp_path_factory.getbasetemp()
    doctrine = doctrine.amended(
        orders=[one for one in doctrine.orders if not (idle_keys(one) or [*contradictions(one)])]
    )
    (folder / "any.json").write_text(doctrine.model_dump_json(), encoding="utf-8")
    table = doctrine.model_dump(mode="json", exclude_none=True)
    (folder / "any.toml").write_text(tomlkit.dumps(table), encoding="utf-8")
    assert load_doctrine(folder / "any.json") == load_doctrine(folder / "any.toml") == doctrine


def test_orders_may_wait_for_each_other_if_one_has_another_way_to_begin(tmp_path):
    (tmp_path / "d.toml").write_text(RAID + "when = 'order_done(2) or tick >= 900'\n" + RAID + "after = 1")
    assert len(load_doctrine(tmp_path / "d.toml").orders) == 2
