"""The odds of a fight, and what they say to buy."""

from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from battlefield.actors import AMMO, NOBODY
from battlefield.forecast import BEST_ODDS, Forecast
from battlefield.handicaps import Handicaps
from benchmarks.forecast import read
from bridge.messages import Foreign
from tests.play.maps import TYPES, field_with

FIELD = field_with()
CATALOGUE, FORECAST = FIELD.catalogue, FIELD.forecast
FOR_SALE = ["e1", "e3", "e2", "jeep", "ftrk", "1tnk", "2tnk", "3tnk", "arty"]


def army(x, y=20, **counts):
    """A type that begins with a digit is written after an underscore."""
    names = [name.lstrip("_") for name, count in counts.items() for _ in range(count)]
    actors = [
        Foreign(id=n, type=name, x=x + n // 5 % 3, y=y + n % 5 - 2, hp=TYPES[name].hp, max_hp=1)
        for n, name in enumerate(names)
    ]
    return FIELD._reader.others(actors, 0)


def gains(ours, theirs, names=FOR_SALE):
    counts = (np.bincount(side.kind, minlength=len(CATALOGUE.types)) for side in (ours, theirs))
    return dict(zip(names, FORECAST.gains(*counts, [CATALOGUE.kind[name] for name in names]), strict=True))


def test_it_names_the_winners_of_fights_on_real_openra():
    """The first 40 of those that the constants were not fitted to."""
    cases = [case for case in read(Path(__file__).with_name("fights.jsonl")) if case.margin]
    right = [(Forecast(CATALOGUE, case.handicaps).odds(*case.sides) > 1) == (case.margin > 0) for case in cases]
    assert np.mean(right) >= 0.7


def test_handicaps_and_ammunition_count():
    ours, theirs = army(10, e1=12), army(25, e1=12)
    assert FORECAST.odds(ours, theirs) == pytest.approx(1)
    assert Forecast(CATALOGUE, Handicaps(25, [0])).odds(ours, theirs) < 0.9
    helicopters, flak = army(10, heli=2), army(25, ftrk=2)
    assert FORECAST.odds(helicopters, flak) > 0
    helicopters.table[:, AMMO] = 0
    assert FORECAST.odds(helicopters, flak) == 0


def test_there_is_no_fight_without_guns_on_both_sides():
    rifles, harvester = army(10, e1=3), army(20, harv=1)
    assert FORECAST.odds(rifles, harvester) == FORECAST.odds(rifles, NOBODY) == BEST_ODDS
    assert FORECAST.odds(harvester, rifles) == FORECAST.odds(NOBODY, rifles) == 0
    assert set(gains(rifles, harvester).values()) == {0}


@pytest.mark.parametrize(
    ("ours", "theirs", "best"),
    [
        (army(0, _2tnk=5), army(0, heli=3), {"e3", "ftrk"}),
        (army(0, e1=15, _2tnk=3), army(0, _3tnk=6), {"e3"}),
        (army(0, e1=15, _2tnk=3, jeep=1), army(0, pbox=3, ftur=2, gun=2), {"arty", "e3"}),
        (army(0, e1=20, _2tnk=6), army(0, e1=50, e3=10), {"arty", "e1"}),
        (army(0, arty=6), army(0, e1=20, _1tnk=4), {"e1", "1tnk", "2tnk", "3tnk"}),
        (NOBODY, army(0, _3tnk=6), {"e3"}),
    ],
)
def test_it_buys_the_counter(ours, theirs, best):
    worth = gains(ours, theirs)
    assert max(worth, key=worth.get) in best and max(worth.values()) > 0


KINDS = ["e1", "e3", "dog", "medi", "4tnk", "arty", "mig", "heli", "ss", "dd", "pbox", "sam", "harv", "dtrk"]
groups = st.lists(st.tuples(st.sampled_from(KINDS), st.integers(1, 30), st.integers(0, 200)), max_size=5)


@settings(max_examples=60, deadline=None, derandomize=True)
@given(groups, groups)
def test_any_fight_has_a_sound_outcome(us, them):
    ours, theirs = (sum((army(x, **{name: n}) for name, n, x in side), NOBODY) for side in (us, them))
    with np.errstate(divide="raise", invalid="raise", over="raise"):
        odds = FORECAST.odds(ours, theirs)
        assert np.isfinite(list(gains(ours, theirs, ["e1", "mig", "harv"]).values())).all()
    assert 0 <= odds <= BEST_ODDS


def test_a_tower_that_cannot_hit_them_is_worth_nothing():
    worth = gains(army(0, e1=15, _2tnk=3), army(0, _3tnk=6), ["sam", "e3"])
    assert abs(worth["sam"]) < worth["e3"] / 10


def test_siege_guns_are_worth_more_behind_a_large_army_than_alone():
    enemy = army(40, e1=40, _2tnk=6)
    alone, screened = (gains(ours, enemy) for ours in (army(10, arty=3), army(10, arty=3, e1=40, _2tnk=6)))
    assert screened["arty"] / screened["e1"] > 2 * alone["arty"] / alone["e1"]


def test_a_crowd_of_one_kind_counts_for_less_than_its_numbers():
    small, large = (gains(army(10, e1=count), army(30, e1=count))["e1"] for count in (8, 80))
    assert large < 0.8 * small
