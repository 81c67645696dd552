"""The simulated fight, and what it says to buy."""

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
    right = [(Forecast(CATALOGUE, case.handicaps).fight(*case.sides).odds > 1) == (case.margin > 0) for case in cases]
    assert np.mean(right) >= 0.8


def test_like_armies_are_even_and_the_larger_loses_less():
    assert FORECAST.fight(army(10, e1=15), army(25, e1=15)).odds == pytest.approx(1)
    rout = FORECAST.fight(army(10, e1=30), army(25, e1=15))
    assert 1.5 < rout.odds < 2.5
    assert rout.our_loss < 1000 < 1400 < rout.their_loss <= 1500
    assert 100 < rout.ticks < FORECAST.fight(army(10, e1=30), army(55, e1=15)).ticks - 200


def test_those_who_come_late_are_beaten_in_detail():
    theirs = army(60, e1=25)
    assert FORECAST.fight(army(45, e1=30), theirs).odds > 1
    assert FORECAST.fight(army(45, e1=15) + army(15, e1=15), theirs).odds < 1
    assert FORECAST.fight(army(45, e1=15) + army(15, e1=15), theirs, at=50 + 20j).odds < 1


def test_towers_guard_only_their_own_side_of_a_base():
    ours, base = army(5, e1=20), army(30, pbox=4) + army(46, powr=1, e1=5)
    assert FORECAST.fight(ours, base, at=18 + 20j).odds < 1 < 2 < FORECAST.fight(ours, base, at=58 + 20j).odds


def test_our_towers_help_only_where_they_stand():
    raiders, guards = army(30, e1=15), army(20, e1=8)
    assert FORECAST.fight(guards + army(19, pbox=3), raiders).odds > 1
    assert FORECAST.fight(guards + army(2, pbox=3), raiders) == FORECAST.fight(guards, raiders)


def test_handicaps_medics_and_ammunition_count():
    ours, theirs = army(10, e1=12), army(25, e1=12)
    assert Forecast(CATALOGUE, Handicaps(25, [0])).fight(ours, theirs).odds < 0.9
    assert FORECAST.fight(ours + army(10, medi=3), theirs).odds > 1.05
    helicopters, tanks = army(10, heli=2), army(25, _3tnk=8)
    full = FORECAST.fight(helicopters, tanks)
    helicopters.table[:, AMMO] = 2
    assert full.our_loss == 0 < FORECAST.fight(helicopters, tanks).their_loss < full.their_loss < 2300


def test_there_is_no_fight_without_guns_on_both_sides():
    rifles, harvester = army(10, e1=3), army(20, harv=1)
    assert FORECAST.fight(rifles, harvester) == FORECAST.fight(rifles, NOBODY) == (BEST_ODDS, 0, 0, 0)
    assert FORECAST.fight(harvester, rifles) == FORECAST.fight(NOBODY, rifles) == (0, 0, 0, 0)
    assert set(gains(rifles, harvester).values()) == {0}


@pytest.mark.parametrize(
    ("ours", "theirs", "best"),
    [
        (army(0, _2tnk=5), army(0, heli=3), {"e3", "ftrk"}),
        (army(0, e1=15, _2tnk=3), army(0, _3tnk=6), {"e3"}),
        (army(0, e1=15, _2tnk=3, jeep=1), army(0, pbox=3, ftur=2, gun=2), {"arty"}),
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
@given(groups, groups, st.sampled_from([None, 0j, 60 + 20j]))
def test_any_fight_has_a_sound_outcome(us, them, at):
    ours, theirs = (sum((army(x, **{name: n}) for name, n, x in side), NOBODY) for side in (us, them))
    with np.errstate(divide="raise", invalid="raise", over="raise"):
        prognosis = FORECAST.fight(ours, theirs, at)
        assert np.isfinite(list(gains(ours, theirs, ["e1", "mig", "harv"]).values())).all()
    assert 0 <= prognosis.odds <= BEST_ODDS and prognosis.ticks >= 0
    assert (
        0 <= prognosis.our_loss <= FIELD.value(ours) + 1e-6 and 0 <= prognosis.their_loss <= FIELD.value(theirs) + 1e-6
    )


def test_a_tower_that_cannot_hit_them_is_worth_nothing():
    worth = gains(army(0, e1=15, _2tnk=3), army(0, _3tnk=6), ["sam", "e3"])
    assert abs(worth["sam"]) < worth["e3"] / 10
