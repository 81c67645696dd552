"""The arithmetic of harvesting."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from strategic.base.mining import Mining

FIELDS = st.lists(
    st.tuples(st.integers(0, 60_000), st.sampled_from([0, 0.33, 1]), st.sampled_from([20, 150, 600, np.inf])),
    min_size=1,
    max_size=5,
)
TICKS = st.integers(100, 20_000)


def mining(fields, harvesters, refineries=1):
    return Mining(*np.array(fields, float).T, harvesters, refineries)


@given(FIELDS, st.integers(0, 20), TICKS)
def test_what_is_earned_comes_out_of_the_fields_that_are_worked(fields, harvesters, ticks):
    now = mining(fields, harvesters)
    taken = now.left + now.growth * ticks - now.later(ticks).left
    assert taken.sum() == pytest.approx(now.income(ticks) * ticks, abs=1e-6)
    assert (now.later(ticks).left > -1e-6).all() and not taken[np.isinf(now.drives)].any()


@given(FIELDS, st.integers(0, 20), TICKS)
def test_another_harvester_or_refinery_never_lowers_the_income(fields, harvesters, ticks):
    now = mining(fields, harvesters)
    for better in (now.with_harvester(), now.with_refinery(np.full(len(fields), 100))):
        assert better.income(ticks) >= now.income(ticks) - 1e-9


def test_a_harvester_adds_nothing_to_a_field_that_the_others_will_empty():
    poor, rich = (mining([(left, 0, 50)], 4, 2) for left in (3000, 60_000))
    assert poor.with_harvester().income(4000) == pytest.approx(poor.income(4000)) == 0.75
    assert rich.with_harvester().income(4000) > 1.1 * rich.income(4000)
