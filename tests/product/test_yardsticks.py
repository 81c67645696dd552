"""The schedule of `benchmarks.yardsticks`."""

from collections import Counter
from itertools import islice
from pathlib import Path

import pytest

from benchmarks.yardsticks import TEST_MAPS, chosen_rows, rows_of, table
from stavka import InputError, Match
from tests.product.test_ladder import result


def matches_of(name):
    (row,) = chosen_rows(rows_of(Match(), Path("old.sock")), [name]).values()
    return list(islice(row.matches, row.size))


def test_the_stock_row_plays_every_test_map_and_no_pairing_twice():
    matches = matches_of("stock")
    assert len(TEST_MAPS) == 14 and {match.map for match in matches} == set(TEST_MAPS)
    assert len({(match.map, match.opponent) for match in matches}) == 48
    assert all(11 <= count <= 13 for count in Counter(match.opponent for match in matches).values())


def test_the_release_row_plays_twenty_starts_from_both_sides():
    matches = matches_of("release")
    assert len(matches) == 40 and {match.map for match in matches} == set(TEST_MAPS)
    assert [match.but(spawns=(2, 1)) for match in matches[::2]] == matches[1::2] != matches[::2]


def test_rows_are_chosen_by_name_or_group_and_an_unknown_one_is_refused():
    rows = rows_of(Match(), None)
    assert list(chosen_rows(rows, ["handicap", "doctrine:rush"])) == ["handicap-50", "handicap-65", "doctrine:rush"]
    with pytest.raises(InputError, match="needs --release"):
        chosen_rows(rows, ["release"])


def test_the_tick_limit_stands_beside_the_wins():
    assert "| stock | 1 of 2 | 30,000 | 0 | 1 |" in table({"stock": [result(), result("timeout")]}, 30_000)
