"""Troops wait for an attack in a line, and advance in one."""

import numpy as np
import pytest

from bridge.commands import Attack
from tests.play.battle import BOLD, CAREFUL, EAGER, QUIET, battle, many
from tests.support import ours, theirs

HOME = QUIET | {"aggression": 0}


def test_the_line_does_not_walk_into_a_stronger_force_that_waits_out_of_range(game):
    soldiers = many(0, "e1", 24, 24, 19)
    line = battle(game, *soldiers, doctrine=HOME, ticks=400).places("e1")
    x, y = int(line.real.max()) + 8, int(line[line.real.argmax()].imag)
    waiting = [*many(1, "e1", 28, x, y - 3, tick=400), ours("camera", x, y, tick=400)]
    fight = battle(game, *soldiers, *waiting, doctrine=HOME, ticks=700)
    assert len(fight.states[-1].enemies) == 28 and not fight.given(Attack) and fight.losses == 0
    assert abs(np.mean(fight.places("e1")) - np.mean(line)) < 1.5


@pytest.mark.parametrize(("config", "abreast"), [(CAREFUL, True), (EAGER, False)])
def test_an_assault_near_the_enemy_advances_in_line_abreast_unless_it_is_far_ahead(game, config, abreast):
    actors = [*many(0, "e1", 32, 48, 48), theirs("fact", 78, 50), ours("camera", 78, 50)]
    arrived = lambda fight: fight.places("e1").real.mean() > 64  # noqa: E731
    fight = battle(game, *actors, map="agenda", doctrine=BOLD, config=config, until=arrived, ticks=1200)
    soldiers = fight.places("e1")
    assert (soldiers.imag.std() > 2 * soldiers.real.std()) == abreast
