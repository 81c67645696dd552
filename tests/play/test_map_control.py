"""Outposts, watch posts and the answer to the enemy's main army, as small stories on both games."""

import pytest

from tests.play.battle import BOLD, EAGER, QUIET, base, battle, many
from tests.support import ours, theirs

HOME = QUIET | {"aggression": 0}


def attack_with_an_outpost_at(game, x, y, tanks=16, **options):
    main = [theirs("fact", 95, 11), ours("camera", 95, 11), theirs("weap", 60, 28), ours("camera", 60, 28)]
    actors = [*main, theirs("powr", x, y), ours("camera", x, y), *many(0, "3tnk", tanks, 50, 26)]
    return battle(game, *actors, doctrine=BOLD, config=EAGER, **options)


def test_a_small_party_leaves_the_attack_to_destroy_an_outpost(game):
    def razed(fight):
        return fight.tick > 60 and "powr" not in {enemy.type for enemy in fight.states[-1].enemies}

    fight = attack_with_an_outpost_at(game, 30, 12, until=razed, ticks=1500)
    assert set(fight.sizes("outpost_raid")) == {3} and fight.squads("assault", -10)


@pytest.mark.parametrize(("x", "y", "tanks"), [(30, 12, 5), (30, 46, 16)], ids=["too few to spare", "out at sea"])
def test_the_attack_stays_whole(game, x, y, tanks):
    fight = attack_with_an_outpost_at(game, x, y, tanks, ticks=300)
    assert fight.squads("assault") and not fight.sizes("outpost_raid") and not fight.sizes("reinforcement")


@pytest.mark.parametrize(("guards", "riflemen", "posted"), [(2, 14, 2), (0, 14, 0), (2, 6, 0)])
def test_a_large_reserve_guards_an_outlying_derrick(game, guards, riflemen, posted):
    config = {"strategic": {"detachments": {"derrick_guards": guards}}}
    actors = [*base(), ours("oilb", 56, 28), *many(0, "e1", riflemen, 30, 24)]
    fight = battle(game, *actors, doctrine=HOME | {"capture_priority": 0.5}, config=config, ticks=1000)
    assert (abs(fight.places("e1") - (56 + 28j)) < 6).sum() == posted


@pytest.mark.parametrize(("enemy_tanks", "watched"), [(10, True), (0, False)])
def test_lookouts_stand_on_the_avenues_only_while_an_attack_is_expected(game, enemy_tanks, watched):
    enemy = [theirs("fact", 104, 34), *many(1, "3tnk", enemy_tanks, 99, 39), ours("camera", 100, 40)]
    doctrine = HOME | {"scout_priority": 0.3}
    fight = battle(game, *base(), *many(0, "e1", 16, 30, 24), *enemy, doctrine=doctrine, ticks=900)
    assert bool(fight.squads("lookout")) == watched
    assert set(fight.sizes("lookout")) <= {1}


@pytest.mark.parametrize(("main_attack", "drafted"), [(1500, False), (100_000, True)])
def test_no_guard_goes_out_piecemeal_to_the_head_of_a_large_army(game, main_attack, drafted):
    config = {"strategic": {"defence": {"main_attack": main_attack}}}
    column = [*many(1, "e1", 4, 28, 9, tick=300), *many(1, "3tnk", 6, 49, 14)]
    eyes = [ours("camera", 30, 9), ours("camera", 50, 14)]
    fight = battle(game, *base(), *many(0, "e1", 60, 22, 16), *column, *eyes, doctrine=HOME, config=config, ticks=400)
    assert bool(fight.most_squads("guard")) == drafted
