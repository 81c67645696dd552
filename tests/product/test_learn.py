from pathlib import Path

import numpy as np
import pytest

from stavka.config.model import Config
from stavka.lab.tuning.learning import fit
from tactical.expected_damage import EXPOSURES, share_lost

TRUTH = np.linspace(0.1, 0.6, len(EXPOSURES))


def samples(seed, count=2000):
    draw = np.random.default_rng(seed)
    exposed, health = draw.exponential(20, (count, len(EXPOSURES))), draw.uniform(500, 5000, count)
    lost = share_lost(exposed @ TRUTH, health) + draw.normal(0, 0.02, count)
    return np.column_stack((np.ones(count), lost, health, exposed.sum(axis=1), exposed))


def test_the_weights_that_made_the_samples_are_found_again():
    present = Config.load().tactical.soldier_peril
    found = fit(samples(1), samples(2), True, present)
    assert list(found.weights.values()) == pytest.approx(TRUTH, abs=0.02)
    assert found.learned > max(found.present, found.danger)
    assert fit(samples(1), samples(2), False, present) is None and fit(samples(1), samples(2, 9), True, present) is None


def test_learning_from_skirmishes_replaces_a_model_that_knows_nothing(stavka):
    Path("blank").mkdir()
    Path("blank/tactical.toml").write_text("[soldier_peril]\n" + "".join(f"{name} = 0\n" for name in EXPOSURES))
    run = stavka("learn", "--config", "blank", "--seeds", "1-4", "--max-ticks", 360)
    assert run.status == 0 and "soldier_peril: fitted to" in run.out
    assert Config.load(Path("learned")).tactical.soldier_peril.nearest > 0
    assert "exists" in stavka("learn").err


def test_too_few_seeds_to_hold_any_out_are_refused(stavka):
    run = stavka("learn", "--seeds", "1-3")
    assert run.status == 2 and "--seeds must name 4" in run.err
