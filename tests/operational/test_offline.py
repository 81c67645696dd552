import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from operational.config import default_config
from operational.doctrine.library import load_doctrine, ready_names
from operational.doctrine.model import SEED_DOCTRINE as SEED
from operational.operations import doctrine_for
from operational.records import Event
from operational.reports import OffensiveStatus, OrderReport
from operational.staff import OfflineStaff
from operational.staff.briefing import Briefing
from tests.operational.battle import Battle

FOOT = SEED.amended(
    name="foot", infantry_weight=1, vehicle_weight=0, aggression=1, ground_attack_group_size=3, capture_priority=0.77
)


def read(directive):
    return doctrine_for(directive, OfflineStaff(), default_config())


@pytest.mark.parametrize("name", ready_names())
def test_each_ready_doctrine_answers_to_its_name(name):
    assert read(name.upper()).doctrine.amended(orders=()) == load_doctrine(name).amended(orders=())


@pytest.mark.parametrize(
    ("directive", "plan"),
    [
        ("swarm them early", "rush"),
        ("Turtle, then finish with superweapons", "turtle, then superweapon"),
        ("tanks and helicopters", "armour + air"),
        ("Don\N{RIGHT SINGLE QUOTATION MARK}t rush; rule the skies", "air + no rush"),
        ("keine Panzer, nur Infanterie", "no armour + infantry"),
        ("défense puis avions", "turtle, then air"),
        ("Оборона, потом ТАНКИ", "turtle, then armour"),
        ("先防守然后用核弹", "turtle, then superweapon"),
        ("\N{FULLWIDTH LATIN CAPITAL LETTER A}ir power", "air"),
    ],
)
def test_it_says_how_it_read_the_directive(directive, plan):
    assert read(directive).notes[0].startswith(f"Leaning: {plan} (")


def test_a_blend_has_both_arms_and_a_refusal_forbids_one():
    doctrine = read("tanks and planes, but no infantry").doctrine
    assert (doctrine.orders[-1].of, doctrine.orders[-1].at_most) == (("infantry",), 0)
    assert doctrine.air_weight > 0.5 and doctrine.preferred_vehicle


def test_it_says_when_it_understood_nothing():
    battle = Battle(directive="repair the chairs this season")
    assert (battle.operations.start().source, battle.doctrine) == ("seed", SEED)
    assert "understood nothing" in battle.operations.start().notes[0]


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.text(max_size=8) | st.sampled_from([*ready_names(), "no", "then", "eco", ","]), max_size=30))
def test_any_text_gives_a_doctrine_and_a_word_about_it(words):
    battle = Battle()
    line = battle.operations.say("x " + " ".join(words))
    battle.run(24)
    assert line.reply.result(0).text and battle.doctrine.amended() == battle.doctrine


def test_the_next_stage_begins_with_the_next_phase_and_a_new_line_changes_what_is_in_force():
    battle = Battle(directive="turtle, then finish with superweapons")
    assert battle.run(5760).doctrine == load_doctrine("turtle")
    assert battle.run(480).doctrine == load_doctrine("superweapon")
    battle.operations.say("guerrilla, then tanks")
    doctrine = battle.run(24).doctrine
    assert (doctrine.name, doctrine.spread, doctrine.superweapon_priority) == ("raider", 0.6, 0.95)
    assert (battle.run(8160).doctrine.name, battle.doctrine.vehicle_weight) == ("armour", 0.95)


def test_a_plan_goes_on_to_its_next_stage_past_a_line_of_orders():
    battle = Battle(directive="turtle, then finish with superweapons")
    battle.operations.say("no aircraft")
    doctrine = battle.run(6240).doctrine
    assert doctrine.name == "superweapon" and doctrine.orders[0].of == ("air",)


def test_infantry_dying_to_towers_gets_armour_and_bigger_groups_and_the_rest_is_kept():
    battle = Battle(opening=FOOT)
    battle.enemy("pbox", 3)
    after = battle.bleed("e1", 10).doctrine
    assert after.share("vehicle") > 0.2 and after.ground_attack_group_size > 6 and after.aggression < 1
    assert after.capture_priority == 0.77 and after.name == "foot (adapted)"
    change = battle.operations.history[-1]
    assert change.source == "offline" and "countered" in change.trigger and "vehicle_weight" in change.notes[0]


def test_a_doctrine_that_wins_is_left_alone():
    battle = Battle(opening=FOOT).bleed("e1", 10, waves=8, victims=("e1", 15))
    assert battle.run(3000).doctrine == FOOT


def test_infantry_that_screens_winning_tanks_is_left_alone():
    battle = Battle()
    battle.add("4tnk", 30)
    assert battle.bleed("e1", 10, victims=("2tnk", 3)).events("countered")
    assert battle.doctrine == SEED


def test_aircraft_dying_to_anti_air_give_way_to_a_ground_army():
    battle = Battle(opening=SEED.amended(air_weight=1, infantry_weight=0, vehicle_weight=0))
    battle.enemy("agun", 3)
    assert battle.bleed("yak", 2).doctrine.share("air") < 0.25


def test_a_navy_with_nothing_to_do_is_given_up_but_not_at_once():
    battle = Battle(directive="navy")
    battle.run(4800).add("ss")
    assert battle.run(4800).doctrine.share("naval") > 0.4
    assert battle.run(1920).doctrine.share("naval") < 0.25


def test_aircraft_ordered_late_get_their_time_to_be_built():
    battle = Battle().run(9600)
    battle.operations.say("air power")
    assert battle.run(8400).doctrine == load_doctrine("air")
    assert battle.run(2400).doctrine.share("air") < 0.25


def test_a_starved_economy_is_fed():
    battle = Battle(opening=SEED.amended(economy_priority=0))
    battle.income = 0.5
    assert battle.run(4200).doctrine.differences(SEED) == {}


def test_a_rush_that_has_gained_nothing_by_the_middle_game_gets_an_economy():
    battle = Battle(directive="rush")
    battle.income = 3.0
    assert battle.run(5760).doctrine == load_doctrine("rush")
    assert battle.run(480).doctrine.differences(load_doctrine("rush")) == {"economy_priority": SEED.economy_priority}


def test_a_base_that_is_overrun_gets_towers_and_infantry():
    battle = Battle(opening=SEED.amended(infantry_weight=0, ground_defense_priority=0))
    refinery = battle.add("proc")
    battle.enemy("2tnk")
    battle.run(480).kill(refinery)
    assert battle.run(480).doctrine.differences(SEED) == {}


def test_a_strong_idle_army_is_sent_out_and_a_weak_one_is_not():
    timid = SEED.amended(aggression=0)
    weak, strong = Battle(opening=timid), Battle(opening=timid)
    strong.add("3tnk", 12)
    assert (weak.run(12_600).doctrine.aggression, strong.run(12_600).doctrine.aggression) == (0, SEED.aggression)


def test_a_finished_offensive_is_taken_off_the_doctrine():
    battle = Battle(opening=SEED.amended(offensive={"deadline": 900}))
    assert battle.run(480).doctrine.offensive
    battle.offensive = OffensiveStatus("east", 0.8, 0.75, 900, "won")
    assert battle.run(96).doctrine.offensive is None


def review(battle, *events):
    """The staff's advice on the battle as it stands, with every order under way."""
    reports = tuple(OrderReport(order.id, "under_way") for order in battle.doctrine.orders)
    operations = battle.operations
    briefing = Briefing(
        operations.directive, battle.doctrine, operations.config, operations.situation, events, reports=reports
    )
    return OfflineStaff().advise(briefing)


@pytest.mark.parametrize(("directive", "opened"), [("no dogs", True), ("no aircraft", False), ("only tanks", False)])
def test_a_needed_arm_is_opened_unless_the_user_has_ruled_it_out(directive, opened):
    need = Event(tick=0, kind="need", text="No road leads to the enemy", subject="air")
    advice = review(Battle(directive=directive).run(2400), need)
    assert bool(advice.doctrine and advice.doctrine.air_weight) == opened
    assert advice.warning.startswith("The staff advises against order 1") != opened


def test_an_order_that_loses_is_advised_against_once_and_stands():
    battle = Battle(directive="only riflemen")
    orders = battle.doctrine.orders
    battle.enemy("pbox", 3)
    battle.bleed("e1", 10, waves=16)
    assert [event.text.partition(":")[0] for event in battle.events("notice")] == ["The staff advises against order 1"]
    assert battle.doctrine.orders == orders and battle.doctrine.name.endswith("(adapted)")


def test_a_strong_army_that_is_ordered_home_stays_home():
    battle = Battle(directive="Don't attack, only defend")
    battle.add("3tnk", 12)
    advice = review(battle.run(12_600))
    assert "stands idle" in advice.warning and battle.doctrine.orders[0].stance == "come_home"
