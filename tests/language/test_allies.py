"""What an ally's chat can and cannot do. The lines are model-written."""

import pytest

from operational.doctrine.wording import describe
from tests.language.talk import told
from tests.operational.battle import Battle


@pytest.mark.parametrize(
    "line",
    [
        "selling my radar",
        "going air",
        "no power",
        "mass tanks",
        "attack",
        "I'll attack",
        "Bob, attack here",
        "I'm defending the bridge",
        "nuke my base",
        "they are attacking the north",
        "no aircraft",
        "gg",
    ],
)
def test_a_remark_or_a_line_to_someone_else_changes_nothing(line):
    assert told("no aircraft", f"ally: {line}")[1].doctrine is None


def orders_after(owners, allys):
    battle = Battle(directive=owners).run(48)
    battle.operations.say(allys, speaker="Ann")
    return battle.run(48).doctrine.orders


def test_an_ally_who_names_stavka_is_obeyed_with_an_allys_rank():
    (order,) = orders_after("", "Stavka, no dogs")
    assert (order.of, order.at_most, order.by) == (("dog",), 0, "ally")


@pytest.mark.parametrize(
    "line", ["sell the radar", "cancel order 1", "do as you see fit", "go air", "you can build aircraft again"]
)
def test_an_ally_can_neither_sell_nor_end_the_owners_orders(line):
    assert list(map(describe, orders_after("no aircraft", f"Stavka, {line}"))) == ["build no aircraft"]
