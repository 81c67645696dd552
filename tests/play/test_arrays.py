"""Distances between positions."""

import numpy as np
import pytest

from battlefield.arrays import clearance, clearance_up_to


@pytest.mark.parametrize(("ours", "theirs"), [(0, 5), (5, 0), (7, 9), (600, 40), (40, 600)])
@pytest.mark.parametrize("seed", range(5))
def test_a_limit_on_clearance_hides_only_what_is_beyond_it(ours, theirs, seed):
    random = np.random.default_rng(seed)
    these = random.integers(0, 60, ours) + 1j * random.integers(0, 60, ours)
    those = random.integers(20, 35, theirs) + 1j * random.integers(25, 45, theirs)

    exact = clearance(these, those)

    assert clearance_up_to(5, these, those).tolist() == [gap if gap <= 5 else np.inf for gap in exact]
