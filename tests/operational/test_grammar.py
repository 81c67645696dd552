"""The offline staff's reading of orders. The lines and their meanings are model-written and model-labelled."""

import random
import time
import tomllib
from dataclasses import replace
from pathlib import Path

import pytest

from groundwork.bundled import bundled
from operational.briefing import Briefing
from operational.config import default_config
from operational.doctrine import SEED_DOCTRINE as SEED
from operational.grammar.lexicon import lexicon, spelt_out
from operational.library import load_doctrine
from operational.names import covers
from operational.orders import MOST_ORDERS
from operational.questions import sort_line
from operational.staff import OfflineStaff
from operational.wording import describe
from tests.operational.battle import Battle

CONFIG = default_config()
READINGS = tomllib.loads(Path(__file__).with_name("readings.toml").read_text(encoding="utf-8"))


def told(*lines, doctrine=SEED):
    """The doctrine after these lines, and the answer to the last."""
    before, next_id = None, 1
    for line in lines:
        said, speaker = line.removeprefix("ally: "), "Ann" * line.startswith("ally: ")
        briefing = Briefing(said, doctrine, CONFIG, said=said, speaker=speaker, next_id=next_id, before=before)
        advice = OfflineStaff().advise(briefing)
        if advice.doctrine:
            before, doctrine = doctrine, advice.doctrine
        next_id = max([next_id, *(order.id + 1 for order in doctrine.orders)])
    return doctrine, advice


def meanings(*lines):
    return [describe(order) for order in told(*lines)[0].orders]


@pytest.mark.parametrize(("lines", "orders"), [row for table in READINGS.values() for row in table.items()])
def test_a_line_is_read_wholly(lines, orders):
    doctrine, advice = told(*lines.split(" | "))
    assert ([describe(order) for order in doctrine.orders], advice.unread) == (orders, ())


@pytest.mark.parametrize(
    "line",
    [
        "should we attack?",
        "attacking now would be a mistake",
        "they are attacking the north",
        "we have no tanks",
        "discontinue the frobnication of tanks",
        "attack at dawn",
        "if the moon is full, attack",
        "attack, but not yet",
        "defund tanks",
        "don't not attack",
        "don't let them attack",
        "shoot their infantry last",
        "do a barrel roll, then attack",
        "nuke our base",
        "you never scout",
        "you stopped building tanks",
        "nice attack",
        "I'll attack",
        "our tanks got wrecked",
        "lots of tanks coming from the north",
        "get ready to attack",
        "attack or defend",
        "no get back",
        "ally: nuke my base",
        "attack our ally's base",
        "go when we have that many",
        "thanks for the artillery",
        "everyone but the medics attack",
        "attack every 3 minutes",
        "don't attack from the left",
        "double the harvesters",
        "attack when the tanks crush the dogs",
    ],
)
def test_what_is_unsure_changes_nothing_and_is_named(line):
    doctrine, advice = told(line)
    assert doctrine == SEED and advice.unread and all(words in line for words in advice.unread)


def test_the_rest_of_a_line_counts_where_one_clause_is_not_understood():
    doctrine, advice = told("No aircraft, paint the fence purple, and attack at 8:00")
    assert [order.text for order in doctrine.orders] == ["No aircraft", "attack at 8:00"]
    assert advice.unread == ("paint the fence purple",)


@pytest.mark.parametrize(
    ("line", "words"),
    [("hit them from behind", "from behind"), ("attack in force", "in force"), ("mass Soviet tanks", "Soviet")],
)
def test_a_nuance_that_no_order_can_say_is_named_and_the_rest_obeyed(line, words):
    doctrine, advice = told(line)
    assert advice.unread == (words,) and meanings(line) == meanings(line.replace(words, "")) and doctrine.orders


@pytest.mark.parametrize(
    ("line", "plain", "named"),
    [
        ("Tanks are useless against all those coils, so build 6 artillery", "build 6 artillery", "Tanks are useless"),
        ("Infantry is useless against his flame towers so stop training it", "no infantry", "Infantry is useless"),
        ("He has towers all over and our guys just melt, so no infantry", "no infantry", "our guys just melt"),
        ("rocket soldiers melt tanks, make 15 rocket soldiers", "build 15 rocket soldiers", "melt tanks"),
        ("mammoths in the south, stay away from there", "avoid the south", "mammoths in the south"),
        ("no power! build two power plants", "build 2 power plants", "no power"),
        ("Building more barracks won't help, get a war factory", "get a war factory", "won't help"),
        ("Tanya could wreck his base, train her", "train tanya", "could wreck"),
        ("our tanks keep driving into his mines in the east, avoid that area", "avoid the east", "keep driving"),
        ("we never use the depot anyway, so sell it", "sell the depot", "never use"),
        ("build 6 yaks, they have tanks and no flak", "build 6 yaks", "no flak"),
        ("I count 8 tanks at the bridge, pull back", "pull back", "8 tanks"),
        ("at most 3 barracks, we don't have the income for more", "at most 3 barracks", "income"),
        ("arty too slow, leave it home", "keep the artillery at home", "too slow"),
        ("harvs idle, get another ref", "build a refinery", "harvs idle"),
        ("attack, fall back", "fall back", "attack"),
        ("iron curtain the tanks", "use the iron curtain", "the tanks"),
    ],
)
def test_words_that_give_no_order_are_named_and_the_rest_is_obeyed(line, plain, named):
    assert meanings(line) == meanings(plain) != [] and named in " ".join(told(line)[1].unread)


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
        ("sell the radar to pay for tanks", "sell the radar"),
        ("keep 2 flaks next to the v2s", "guard the v2s with 2 flaks"),
        ("stop building tanks and start building planes", "no tanks | build planes"),
        ("since they have no anti air mass yaks", "mass yaks"),
        ("it's high time we scouted the north", "scout the north"),
        ("no grenadiers | same for flamethrowers", "no grenadiers | no flamethrowers"),
        ("don't go over 3 refineries or 6 harvesters", "at most 3 refineries | at most 6 harvesters"),
        ("no dogs | or medics", "no dogs | no medics"),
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
        if name != "derrick":
            (order,) = told(f"no {many}")[0].orders
            assert covers(order.of, [name]) or covers([name], order.of), many


def test_a_pattern_fills_every_gap_of_its_plain_words():
    for plain, phrases in bundled("lexicon/patterns")["pattern"].items():
        for phrase in spelt_out(phrases):
            assert set(filter(str.isupper, plain)) <= set(phrase), phrase


@pytest.mark.parametrize(
    ("line", "rest"),
    [
        ("I need help", "I need help"),
        ("got enough tanks yet?", ""),
        ("why the subs, don't build ships", "don't build ships"),
    ],
)
def test_a_call_for_help_and_an_order_after_a_question_reach_the_staff(line, rest):
    assert sort_line(line)[1] == rest


def test_a_real_word_is_not_mended_into_another():
    assert [lexicon().respelt(word) for word in ("attach", "planets", "atack")] == ["attach", "planets", "attack"]


def test_a_mended_spelling_and_a_reason_are_both_mentioned():
    notes = " ".join(told("mass tnaks because they have no rockets")[1].notes)
    assert '"tnaks" as "tanks"' in notes and "because they have no rockets" in notes


@pytest.mark.parametrize(
    "line", ["quit turtling", "stop defending and attack", "stop turtling and attack now with tanks"]
)
def test_leaving_the_defensive_raises_aggression_and_frees_the_army(line):
    doctrine = told("only defend", line, doctrine=load_doctrine("turtle"))[0]
    assert doctrine.aggression >= 0.8 and "come_home" not in [getattr(order, "stance", "") for order in doctrine.orders]


def test_a_ready_doctrine_gives_no_orders_and_an_order_moves_no_weight():
    assert told("swarm them early")[0] == load_doctrine("rush")
    assert told("no aircraft, fewer tanks, don't let them expand")[0].differences(SEED).keys() == {"orders"}


def test_an_amended_order_keeps_its_id_and_a_restored_one_gets_a_new_one():
    assert [order.id for order in told("no dogs", "build 5 tanks", "make that ten")[0].orders] == [1, 2]
    assert [order.id for order in told("raid their ore", "cancel the raid", "as you were")[0].orders] == [2]


def test_taking_a_line_back_restores_the_leanings():
    assert told("turtle", "rush", "as you were")[0] == load_doctrine("turtle")


@pytest.mark.parametrize(
    ("line", "seconds"), [("attack in two minutes", 120), ("hold for 30 seconds, then attack", 30)]
)
def test_a_time_may_count_from_now(line, seconds):
    situation = Battle().run(2400).operations.situation
    briefing = Briefing(line, SEED, CONFIG, replace(situation, tick=5000), said=line)
    assert OfflineStaff().advise(briefing).doctrine.orders[-1].when.comparisons[0].value == 5000 + 25 * seconds


def test_past_the_limit_of_orders_nothing_is_added():
    doctrine, advice = told(*(f"scout {cell},{cell}" for cell in range(1, MOST_ORDERS + 2)))
    assert len(doctrine.orders) == MOST_ORDERS and advice.doctrine is None and "at most 24 orders" in advice.notes[0]


@pytest.mark.parametrize(
    "denial", ["don't", "never", "do not", "please dont", "under no circumstances", "I don't want you to"]
)
def test_a_denied_order_is_never_the_order(denial):
    things = ["tanks", "5 riflemen", "more artillery", "a refinery", "aircraft", "anti-air", "only dogs"]
    places = ["the north", "their base", "the bridge", "our ore", "their harvesters", "the west derrick", ""]
    lines = [
        f"{verb} {thing}"
        for verb in ("build", "mass", "get", "go", "use", "keep making", "rush", "sell")
        for thing in things
    ]
    verbs = ("attack", "raid", "defend", "scout", "capture", "go to", "hold", "fortify", "retreat to", "avoid", "nuke")
    lines += [f"{verb} {place}" for verb in verbs for place in places]
    given = {line: set(meanings(line)) for line in lines}
    assert sum(map(bool, given.values())) > 100
    assert [line for line in lines if given[line] & set(meanings(f"{denial} {line}"))] == []


def test_any_text_is_read_quickly_and_gives_a_valid_doctrine():
    chance, doctrine, slowest = random.Random(1), SEED, 0.0
    lines = [line for table in READINGS.values() for line in table]
    odd = [
        *",.?;:()%$/",
        "0",
        "7",
        "999999999999",
        "8:00",
        "1.5",
        "40,52",
        "\N{SUPERSCRIPT TWO}",
        "\N{BOMB}",
        "\0",
        "坦克",
    ]
    pools = (sorted(lexicon().words) + odd * 20, " ".join(lines).split() + odd * 5, lines)
    texts = [" ".join(chance.choices(chance.choice(pools), k=chance.choice((2, 3, 5, 8, 300)))) for _ in range(600)]
    texts += [word * 1000 for word in ("a", "no ", "if ", "1 ", "tanks and ", "army of ", "then ", "qzx wvk", "after ")]
    for text in texts:
        started = time.process_time()
        doctrine = told(text[:1000], doctrine=doctrine if chance.random() < 0.8 else SEED)[0]
        slowest = max(slowest, time.process_time() - started)
        assert doctrine.amended() == doctrine
    assert slowest < 1


@pytest.mark.parametrize("line", ["move order 7 to 40,52", "make order 1 ten", "sell order 2"])
def test_a_line_that_names_an_order_changes_no_other(line):
    standing = ("no aircraft", "raid their ore with 3 rangers")
    assert meanings(*standing, line) == meanings(*standing) and told(*standing, line)[1].unread


@pytest.mark.parametrize(
    ("line", "plain"),
    [
        ("his radar is exposed, send 4 yaks to kill it", "attack his radar with 4 yaks"),
        ("our harvesters keep getting sniped so put 4 tanks on them", "guard the harvesters with 4 tanks"),
        ("my teammate is about to get overrun, defend his base", "help my ally"),
        ("he laid mines all over the north, so don't let any of our units go there", "avoid the north"),
    ],
)
def test_a_pronoun_reaches_back_into_a_remark(line, plain):
    assert meanings(line) == meanings(plain) != []
