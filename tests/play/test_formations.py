"""Troops advance in a line."""

import pytest

from tests.play.battle import BOLD, CAREFUL, EAGER, battle, many
from tests.support import ours, theirs


@pytest.mark.parametrize(("config", "abreast"), [(CAREFUL, True), (EAGER, False)])
def test_an_assault_near_the_enemy_advances_in_line_abreast_unless_it_is_far_ahead(game, config, abreast):
    actors = [*many(0, "e1", 32, 48, 48), theirs("fact", 78, 50), ours("camera", 78, 50)]
    arrived = lambda fight: fight.places("e1").real.mean() > 64  # noqa: E731
    fight = battle(game, *actors, map="agenda", doctrine=BOLD, config=config, until=arrived, ticks=1200)
    soldiers = fight.places("e1")
    assert (soldiers.imag.std() > 2 * soldiers.real.std()) == abreast
