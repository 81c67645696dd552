"""How the offline staff reads lines. The lines and their meanings are model-written and model-labelled."""

import random
import tomllib
from dataclasses import replace
from pathlib import Path

import pytest

from groundwork.bundled import bundled
from operational.doctrine.library import load_doctrine
from operational.doctrine.model import SEED_DOCTRINE as SEED
from operational.doctrine.names import MapType, covers
from operational.doctrine.orders import MOST_ORDERS
from operational.doctrine.wording import describe
from operational.language.phrases.vocabulary import vocabulary
from operational.language.phrases.words import respelt
from operational.language.reader import MOST_WORDS
from tests.language.talk import meanings, told
from tests.operational.battle import Battle

READINGS = tomllib.loads(Path(__file__).with_name("readings.toml").read_text(encoding="utf-8"))
OBEYED = {lines: orders for table in READINGS["obeyed"].values() for lines, orders in table.items()}


@pytest.mark.parametrize("lines", OBEYED)
def test_a_line_is_read_wholly(lines):
    doctrine, advice = told(*lines.split(" | "))
    assert ([describe(order) for order in doctrine.orders], advice.unread) == (OBEYED[lines], ())


@pytest.mark.parametrize("lines", READINGS["offered"])
def test_the_nearest_order_is_offered_and_given_only_after_yes(lines):
    said = lines.split(" | ")
    advice = told(*said)[1]
    assert advice.doctrine is None and '"yes"' in advice.offer
    assert meanings(*said, "yes") == READINGS["offered"][lines]


@pytest.mark.parametrize("lines", READINGS["refused"])
def test_what_is_unsure_changes_nothing_and_is_named(lines):
    advice = told(*lines.split(" | "))[1]
    assert advice.doctrine is None and advice.unread and all(words in lines for words in advice.unread)


def test_one_clause_that_is_not_understood_holds_back_the_whole_line():
    line = "No aircraft, paint the town purple, and attack at 8:00"
    assert meanings(line) == [] and "purple" in " ".join(told(line)[1].unread)
    assert meanings(line, "yes") == meanings("no aircraft", "attack at 8:00")


@pytest.mark.parametrize(
    ("line", "plain", "remark"),
    [
        ("Tanks are useless against all those coils, so build 6 artillery", "build 6 artillery", "Tanks are useless"),
        ("He has towers all over and our guys just melt, so no infantry", "no infantry", "our guys just melt"),
        ("our tanks keep driving into his mines in the east, avoid that area", "avoid the east", "keep driving"),
        ("build 6 yaks, they have tanks and no flak", "build 6 yaks", "no flak"),
        ("at most 3 barracks, we don't have the income for more", "at most 3 barracks", "income"),
        ("his radar is exposed, send 4 yaks to kill it", "attack his radar with 4 yaks", "exposed"),
    ],
)
def test_a_remark_is_named_and_the_order_beside_it_is_obeyed(line, plain, remark):
    assert meanings(line) == meanings(plain) != [] and remark in " ".join(told(line)[1].notes)


@pytest.mark.parametrize(
    ("lines", "plain"),
    [
        ("move out and attack once we got 14 tanks", "attack when we have 14 tanks"),
        ("go attack. wait until we have 10 tanks though", "attack when we have 10 tanks"),
        ("attack with the tanks, go via the right", "attack by the right with tanks"),
        ("engi to the east derrick, cap it", "engi to the east derrick"),
        ("attack the north, sorry, the south", "attack the south"),
        ("attack via the left | no wait, go by the right", "attack via the right"),
        ("attack at 6:00 | let's wait two more minutes", "attack at 8:00"),
        ("no more riflemen from the barracks", "no riflemen"),
        ("train 6 grenadiers out of the barracks", "train 6 grenadiers"),
        ("keep 2 flaks next to the v2s", "guard the v2s with 2 flaks"),
        ("stop building tanks and start building planes", "no tanks | build planes"),
        ("don't go over 3 refineries or 6 harvesters", "at most 3 refineries | at most 6 harvesters"),
        ("expand south and defend it with 4 tanks", "expand south | defend the south with 4 tanks"),
    ],
)
def test_two_wordings_give_the_same_orders(lines, plain):
    assert meanings(*lines.split(" | ")) == meanings(*plain.split(" | ")) != []


def test_two_attacks_that_are_meant_as_two_stay_two():
    lines = ("attack now and attack again at 10:00", "tanks attack the north, infantry attack the south")
    assert [len(meanings(line)) for line in lines] == [2, 2]


def test_every_unit_and_building_is_known_by_the_games_name():
    for name, (_, many) in bundled("names")["titles"].items():
        if not covers(("derrick", "tech_site"), [name]):
            (order,) = told(f"no {many}")[0].orders
            assert covers(order.of, [name]) or covers([name], order.of), many


def test_a_maps_own_unit_can_be_named_on_that_map_only():
    added = {"storm_walker": MapType("walker", "medium_tank", "vehicle")}
    assert meanings("build 3 Storm Walkers", map_types=added) == ["build 3 storm walkers"]
    assert meanings("build 3 Storm Walkers") == []


def test_a_real_word_is_not_mended_into_another():
    assert [respelt(word) for word in ("attach", "planets", "atack")] == ["attach", "planets", "attack"]


def test_a_mended_spelling_and_a_reason_are_both_mentioned():
    notes = " ".join(told("mass tnaks because they have no rockets")[1].notes)
    assert '"tnaks" as "tanks"' in notes and "because they have no rockets" in notes


@pytest.mark.parametrize("line", ["quit turtling", "stop turtling and attack now with tanks"])
def test_leaving_the_defensive_raises_aggression_and_frees_the_army(line):
    doctrine = told("only defend", line, doctrine=load_doctrine("turtle"))[0]
    assert doctrine.aggression >= 0.8 and "come_home" not in [getattr(order, "stance", "") for order in doctrine.orders]


def test_a_ready_doctrine_gives_no_orders_and_an_order_moves_no_weight():
    assert told("swarm them early")[0] == load_doctrine("rush")
    assert told("no aircraft, fewer tanks, don't let them expand")[0].differences(SEED).keys() == {"orders"}


def test_an_amended_order_keeps_its_id():
    assert [order.id for order in told("no dogs", "build 5 tanks", "make that ten")[0].orders] == [1, 2]


def test_taking_a_line_back_restores_the_leanings():
    assert told("turtle", "rush", "as you were")[0] == load_doctrine("turtle")


@pytest.mark.parametrize(
    ("line", "seconds"), [("attack in two minutes", 120), ("hold for 30 seconds, then attack", 30)]
)
def test_a_time_may_count_from_now(line, seconds):
    situation = replace(Battle().run(2400).operations.situation, tick=5000)
    assert told(line, situation=situation)[0].orders[-1].when.comparisons[0].value == 5000 + 25 * seconds


@pytest.mark.parametrize("line", ["move order 7 to 40,52", "make order 1 ten", "sell order 2"])
def test_a_line_that_names_an_order_changes_no_other(line):
    standing = ("no aircraft", "raid their ore with 3 rangers")
    assert meanings(*standing, line) == meanings(*standing) and told(*standing, line)[1].unread


def test_past_the_limit_of_orders_nothing_is_added():
    doctrine, advice = told(*(f"scout {cell},{cell}" for cell in range(1, MOST_ORDERS + 2)))
    assert len(doctrine.orders) == MOST_ORDERS and advice.doctrine is None and "at most 24 orders" in advice.notes[0]


def test_a_sentence_past_the_limit_of_words_is_refused_with_the_limit():
    advice = told("build " + "tanks and dogs and " * MOST_WORDS + "yaks")[1]
    assert advice.doctrine is None and f"{MOST_WORDS} words" in advice.notes[0]


@pytest.mark.parametrize("denial", ["don't", "never", "under no circumstances", "I don't want you to"])
def test_a_denied_order_is_never_the_order_and_is_never_offered(denial):
    things = ["tanks", "5 riflemen", "more artillery", "a refinery", "anti-air", "only dogs"]
    places = ["the north", "their base", "our ore", "their harvesters", "the west derrick", ""]
    lines = [f"{verb} {thing}" for verb in ("build", "mass", "get", "keep making", "sell") for thing in things]
    verbs = ("attack", "raid", "defend", "scout", "capture", "go to", "hold", "fortify", "retreat to", "avoid", "nuke")
    lines += [f"{verb} {place}" for verb in verbs for place in places]
    given = {line: set(meanings(line)) for line in lines}
    assert sum(map(bool, given.values())) > 60
    assert [line for line in lines if given[line] & set(meanings(f"{denial} {line}", "yes"))] == []


def test_any_text_gives_a_valid_doctrine():
    chance, doctrine = random.Random(1), SEED
    odd = [*",.?;:()%$/\0", "0", "7", "999999999999", "8:00", "1.5", "40,52", "\N{SUPERSCRIPT TWO}", "\N{BOMB}", "坦克"]
    pools = (sorted(vocabulary().words) + odd * 20, " ".join(OBEYED).split() + odd * 5)
    texts = [" ".join(chance.choices(chance.choice(pools), k=chance.choice((2, 3, 5, 8, 300)))) for _ in range(150)]
    texts += [word * 1000 for word in ("a", "no ", "if ", "1 ", "tanks and ", "army of ", "then ", "qzx wvk", "after ")]
    for text in texts:
        doctrine = told(text[:1000], doctrine=doctrine if chance.random() < 0.8 else SEED)[0]
        assert doctrine.amended() == doctrine
