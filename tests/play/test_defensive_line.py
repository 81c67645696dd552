"""Troops at the rally point let an attack come to them."""

import numpy as np

from bridge.commands import Attack
from tests.play.battle import QUIET, battle, many
from tests.support import ours

HOME = QUIET | {"aggression": 0}


def test_the_line_does_not_walk_into_a_stronger_force_that_waits_out_of_range(game):
    soldiers = many(0, "e1", 24, 24, 19)
    line = battle(game, *soldiers, doctrine=HOME, ticks=400).places("e1")
    x, y = int(line.real.max()) + 8, int(line[line.real.argmax()].imag)
    waiting = [*many(1, "e1", 28, x, y - 3, tick=400), ours("camera", x, y, tick=400)]
    fight = battle(game, *soldiers, *waiting, doctrine=HOME, ticks=700)
    assert len(fight.states[-1].enemies) == 28 and not fight.given(Attack) and fight.losses == 0
    assert abs(np.mean(fight.places("e1")) - np.mean(line)) < 1.5
