import pytest
from pydantic import TypeAdapter

from battlefield.vocabulary import GROUPS, ROLE_NAMES, ROLES
from operational.doctrine.names import name_for
from operational.doctrine.orders import LimitOrder, StandingOrder, TaskOrder
from operational.doctrine.wording import describe


@pytest.mark.parametrize(
    ("written", "name"),
    [
        ("Medium Tanks", "medium_tank"),
        ("aircraft", "air"),
        ("Heavy Tank", "3tnk"),
        ("Mammoth Tanks", "heavy_tank"),
        ("Ore Refineries", "refinery"),
        ("harvesters", "harvester"),
        ("Flak Truck", "flak_truck"),
        ("PROC", "proc"),
        ("5tnk", "5tnk"),
    ],
)
def test_a_file_may_use_the_games_own_names(written, name):
    assert LimitOrder(of=written, at_most=0).of == (name,)


def test_our_own_names_stay_as_they_are():
    names = [*ROLES, *GROUPS, *ROLE_NAMES]
    assert [LimitOrder(of=name, at_most=0).of[0] for name in names] == names


def test_an_unknown_name_is_refused_with_the_nearest():
    with pytest.raises(ValueError, match="Did you mean medium_tank"):
        name_for("medum tank")


def test_a_task_may_name_a_plugins_mission_and_a_power():
    assert TaskOrder(do="Picket Line").do == "picket_line"
    assert TaskOrder(do="power", target="Nuke").target == ("nuke",)


@pytest.mark.parametrize(
    ("order", "words"),
    [
        ({"kind": "limit", "of": "air", "at_most": 0}, "build no aircraft"),
        ({"kind": "limit", "of": "refinery", "at_least": 3, "at_most": 3}, "keep exactly 3 ore refineries"),
        (
            {"kind": "build", "items": ["power", {"of": "rifleman", "count": 5}]},
            "build 1 power plant, then 5 riflemen",
        ),
        (
            {"kind": "posture", "stance": "attack", "when": {"comparisons": [{"gauge": "tick", "value": 12000}]}},
            "attack with everything at 8:00",
        ),
        (
            {
                "kind": "task",
                "do": "raid",
                "who": "light_tank",
                "where": "ore near enemy_base",
                "via": "left",
                "after": 2,
            },
            "raid the ore near the enemy base with light tanks, by the left, after order 2",
        ),
    ],
)
def test_an_order_is_read_back_in_plain_words(order, words):
    assert describe(TypeAdapter(StandingOrder).validate_python(order)) == words
