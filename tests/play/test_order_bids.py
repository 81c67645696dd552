"""Which order gets a unit that several want."""

import pytest

from bridge.commands import SupportPower
from tests.play.battle import QUIET, base, battle, many
from tests.play.conftest import arena
from tests.play.test_orders import task
from tests.play.test_sequences import play

TANKS = many(0, "3tnk", 6, 24, 22)


def gather(where, **keys):
    return task("gather", where=where, **keys)


ALL_TANKS, FOUR_TANKS = gather("30,30", who=["tank"]), gather("30,20", who=["tank"], count=4)
FIVE_TANKS, FIVE_OF_ANY = gather("20,30", who=["tank"], count=5), gather("20,30", count=5)
BY_THE_STAFF = {"by": "staff"}


def sizes(fight):
    """By order, how many units it has."""
    squads = fight.insight.errands()
    return {number: sum(len(units) for one, units in squads if one == number) for number, _ in squads}


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        (ALL_TANKS, FOUR_TANKS, {1: 2, 2: 4}),
        (gather("30,30"), FIVE_OF_ANY, {1: 1, 2: 5}),
        (FOUR_TANKS, FIVE_TANKS, {1: 1, 2: 5}),
        (FOUR_TANKS, FIVE_OF_ANY, {1: 4, 2: 2}),
        (FOUR_TANKS, gather("30,30"), {1: 4, 2: 2}),
        (FOUR_TANKS, FIVE_TANKS | BY_THE_STAFF, {1: 4, 2: 2}),
        (FOUR_TANKS | BY_THE_STAFF, FIVE_OF_ANY, {1: 1, 2: 5}),
    ],
)
def test_rank_comes_first_then_the_more_specific_order_then_the_later(first, second, expected):
    assert sizes(play({0: [first], 120: [first, second]}, *TANKS, ticks=300)) == expected


def test_an_order_that_lacks_units_says_which_order_has_them():
    fight = play({0: [FOUR_TANKS], 120: [FOUR_TANKS, FIVE_TANKS | BY_THE_STAFF]}, *TANKS, ticks=300)
    status, reason = fight.insight.reports()[2]
    assert status == "waiting" and "it has 2 of 5 tanks, and order 1 has 4" in reason


@pytest.mark.parametrize(("giver", "fired"), [("user", True), ("staff", False)])
def test_a_power_takes_a_tasks_units_only_if_its_giver_ranks_as_high(giver, fired):
    orders = [ALL_TANKS, task("power", target=["shield"], who=["tank"], count=3, by=giver)]
    fight = battle(arena(), *base("iron"), *TANKS, doctrine=QUIET | {"orders": orders}, charged=True, ticks=700)
    assert bool(fight.given(SupportPower)) == fired and sizes(fight) == {1: 6}
    assert fired or fight.insight.reports()[2] == ("waiting", "tanks that order 1 has")
