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
from tests.play.test_allies import TEAM
from tests.support import ours, theirs

CONFIG = Config.load().strategic.estimate


def field_with(*actors, **options):
    fight = battle(arena(), *actors, doctrine=QUIET, ticks=12, **options)
    field = Battlefield(fight.greeting)
    field.update(fight.states[-1])
    return field


def estimated(field, tick, estimate=None, earned=100_000, killed=0):
    accounts = Accounts(earned=earned, kills_cost=killed, deaths_cost=0)
    field.update(field.state.model_copy(update={"tick": tick, "player": accounts}))
    estimate = estimate or EnemyEstimate(field)
    estimate.update(CONFIG, 1, field.other_spawns[0])
    return estimate


def lose_sight(field):
    field.state = field.state.model_copy(update={"enemies": [], "visible": ""})


def test_the_unseen_army_grows_for_as_long_as_the_match_lasts():
    field = field_with()
    assert estimated(field, 2000).credits == 0
    for tick in (7000, 14_000, 21_000):
        estimate = estimated(field, tick)
        assert estimate.credits == pytest.approx(CONFIG.pace * (tick - CONFIG.from_tick))
        assert field.value(estimate.army) == pytest.approx(estimate.credits, rel=0.15) and estimate.confirmed == 0
    assert estimated(field, 21_000, earned=3000).credits <= 3000, "poor ground feeds no army"


def test_what_is_seen_is_counted_once_and_until_it_is_destroyed():
    field = field_with(*many(1, "e1", 40, 99, 36), ours("camera", 100, 40))
    estimate = estimated(field, 7000)
    assert estimate.confirmed == 4000 and estimate.credits == pytest.approx(estimated(field_with(), 7000).credits)
    lose_sight(field)
    assert estimated(field, 9000, estimate).confirmed == 4000 and not len(field.enemies)
    assert estimated(field, 9006, estimate, killed=2500).confirmed == 1500


def test_what_an_ally_destroys_is_taken_off_too():
    actors = [*many(1, "e1", 8, 60, 30), *many(2, "e1", 24, 56, 28), ours("camera", 60, 30)]
    fight = battle(arena(), *actors, doctrine=QUIET, ticks=600, **TEAM)
    field = Battlefield(fight.greeting)
    for state in fight.states:
        field.update(state)
    assert not fight.kills and field.ever_seen(field.catalogue.of("rifleman")) == 8 and not len(field.enemies)
    assert estimated(field, 606).confirmed == 0


@pytest.mark.parametrize(("buildings", "least", "most"), [(1, 0.8, 1), (6, 0, 0.3)])
def test_an_army_that_is_not_at_its_base_is_written_off_but_not_for_a_look_at_one_corner(buildings, least, most):
    base = [theirs("weap", 94 + 4 * (n % 3), 35 + 5 * (n // 3)) for n in range(buildings)]
    field, blind = field_with(*base, ours("camera", 99, 39)), field_with()
    estimate = EnemyEstimate(field)
    for tick in range(3600, 5000, 120):
        estimated(field, tick, estimate)
    assert least <= estimate.credits / estimated(blind, field.tick).credits <= most


@pytest.mark.parametrize(("witness", "mined"), [((), True), ((theirs("e1", 58, 30), ours("camera", 58, 30)), False)])
def test_several_deaths_at_once_with_no_enemy_near_mean_mines(witness, mined):
    field = field_with(*witness)
    field.memory.casualties.extend(Casualty(field.tick, True, 0, 50.5 + 30.5j + n, -1) for n in range(3))
    hazards = Hazards(field)
    hazards.renew([])
    assert hazards.near_mines(np.array([51 + 30j, 70 + 30j])).tolist() == [mined, False]
