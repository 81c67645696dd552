"""Engineers and guarded derricks, on both games. On `green-belt` we start at (26, 34)."""

from tests.play.battle import QUIET, battle, many
from tests.support import ours, theirs

CAPTURES = QUIET | {"capture_priority": 0.2, "aggression": 0}
NO_ARMY = {"strategic": {"attention": {"army_cap": 500}, "assault": {"first_attack_tick": 100_000}}}
PILLBOXES = [theirs("pbox", 42, 54), theirs("pbox", 42, 56), theirs("pbox", 40, 57)]
"""They cover the derrick at (39, 54)."""
OPTIONS = {"map": "green-belt", "doctrine": CAPTURES, "config": NO_ARMY, "options": {"explored": "on"}, "cash": 9000}


def holds_the_derrick(fight):
    return any((one.x, one.y) == (39, 54) for one in fight.own("oilb"))


def engineers_lost(fight):
    return fight.built["e6"] - len(fight.own("e6")) - fight.built["oilb"]


def test_a_derrick_under_unseen_guns_is_given_up(game):
    fight = battle(game, *PILLBOXES, ticks=9000, **OPTIONS)
    assert engineers_lost(fight) <= 2 and not holds_the_derrick(fight)
    assert fight.built["oilb"], "the unguarded derrick is still taken"


def test_a_derrick_under_known_guns_is_taken_only_once_they_are_gone(game):
    actors = [*PILLBOXES, ours("camera", 40, 55), *many(0, "4tnk", 8, 41, 50, tick=3000)]
    fight = battle(game, *actors, until=holds_the_derrick, ticks=7000, **OPTIONS)
    assert fight.tick > 3000 and engineers_lost(fight) == 0
