"""What the enemy is presumed to have, and where it is suspected of having laid mines."""

import numpy as np
import pytest

from battlefield.field import Battlefield
from battlefield.memory import Casualty
from bridge.messages import Accounts
from stavka.config.model import Config
from strategic.assessment.enemy_estimate import EnemyEstimate
from strategic.assessment.hazards import Hazards
from tests.play.battle import QUIET, battle, many
from tests.play.conftest import arena
from tests.support import ours, theirs

CONFIG = Config.load().strategic.estimate


def field_with(*actors, **options):
    fight = battle(arena(), *actors, doctrine=QUIET, ticks=12, **options)
    field = Battlefield(fight.greeting)
    field.update(fight.states[-1])
    return field


def presumed(field, tick, earned=100_000, killed=0):
    accounts = Accounts(earned=earned, kills_cost=killed, deaths_cost=0)
    field.tick, field.state = tick, field.state.model_copy(update={"player": accounts})
    estimate = EnemyEstimate(field)
    estimate.update(CONFIG, 1, field.other_spawns[0])
    return field.value(estimate.army)


def test_the_hidden_army_grows_with_time_up_to_a_limit_and_shrinks_by_what_is_destroyed():
    field = field_with()
    sizes = [presumed(field, tick) for tick in (2000, 5000, 7000, 20_000, 40_000)]
    assert sizes[0] == 0 and sizes[1] < sizes[2] < sizes[3] == sizes[4]
    assert sizes[2] == pytest.approx(CONFIG.pace * (7000 - CONFIG.from_tick), rel=0.15)
    assert presumed(field, 7000, killed=5000) == pytest.approx(sizes[2] - 5000, abs=1200)
    assert presumed(field, 7000, earned=3000) < sizes[2] / 3, "poor ground feeds no army"


def test_what_is_in_sight_is_not_counted_twice():
    field = field_with(*many(1, "e1", 40, 99, 36), ours("camera", 100, 40))
    assert presumed(field, 7000) == pytest.approx(presumed(field_with(), 7000), rel=0.15)
    assert presumed(field, 100) >= 4000


@pytest.mark.parametrize(("witness", "mined"), [((), True), ((theirs("e1", 58, 30), ours("camera", 58, 30)), False)])
def test_several_deaths_at_once_with_no_enemy_near_mean_mines(witness, mined):
    field = field_with(*witness)
    field.memory.casualties.extend(Casualty(field.tick, True, 0, 50.5 + 30.5j + n, -1) for n in range(3))
    hazards = Hazards(field)
    hazards.renew([])
    assert hazards.near_mines(np.array([51 + 30j, 70 + 30j])).tolist() == [mined, False]
