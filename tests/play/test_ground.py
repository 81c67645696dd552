"""Ground that changes, and starts that are not the usual one."""

import numpy as np
import pytest

from bridge.match import Placed
from tests.play.battle import BOLD, EAGER, QUIET, base, battle, many, settles
from tests.play.conftest import arena
from tests.support import ours, theirs


def ring(x, y, cells):
    span = range(-cells, cells + 1)
    return [theirs("brik", x + dx, y + dy) for dx in span for dy in span if cells in (abs(dx), abs(dy))]


def test_an_army_breaches_a_concrete_ring(game):
    actors = [*many(0, "3tnk", 8, 66, 54), *many(0, "e1", 8, 62, 54), *ring(92, 48, 10)]
    fight = battle(game, *actors, map="agenda", doctrine=BOLD, config=EAGER, their_story=settles, ticks=2400)
    assert fight.won


def test_when_the_only_way_is_cut_a_landing_is_prepared():
    """The arena has no bridges, so its state is told that the isthmus of `singles` has sunk."""
    sunk = [(x, y, "~") for x in range(53, 58) for y in range(24, 47)]

    def sink(fight):
        if fight.tick == 120:
            fight.insight.step(fight.states[-1].model_copy(update={"ground": sunk}))

    actors = [*base(), ours("powr", 38, 14), ours("fact", 34, 17), *many(0, "3tnk", 8, 24, 20)]
    options = {"doctrine": BOLD | {"naval_weight": 0.2}, "config": EAGER, "cash": 9000}
    fight = battle(arena(), *actors, on_step=sink, until=lambda fight: fight.own("lst"), ticks=3000, **options)
    assert fight.track("3tnk").real.max() < 53


def test_a_turret_by_our_ore_is_found_and_destroyed(game):
    actors = [*base(), *many(0, "harv", 2, 5, 27), theirs("gun", 10, 33, tick=300)]
    gone = lambda fight: fight.kills >= fight.types["gun"].cost  # noqa: E731
    fight = battle(game, *actors, doctrine=QUIET | {"economy_priority": 0}, cash=3000, until=gone, ticks=4000)
    assert len(fight.own("harv")) >= 2


def test_tanks_go_round_our_own_mines(game):
    mines = [Placed(0, "minv", 58, y) for y in range(42, 64)]
    across = lambda fight: (fight.places("3tnk").real > 66).sum() == len(fight.own("3tnk"))  # noqa: E731
    actors = [*many(0, "3tnk", 8, 44, 50), *mines]
    fight = battle(game, *actors, map="agenda", doctrine=BOLD, config=EAGER, until=across, ticks=2000)
    assert len(fight.own("3tnk")) == 8


def test_a_rich_start_is_spent(game):
    fight = battle(game, cash=20000, ticks=4200)
    player = fight.states[-1].player
    assert player.cash + player.resources < 7000 and np.size(fight.places("weap"))


def test_a_crate_near_the_base_is_fetched(game):
    if game.name == "arena":
        pytest.skip("the arena has no crates")
    actors = [*many(0, "e1", 3, 22, 18), Placed(-1, "crate", 32, 20), ours("camera", 32, 20)]
    fight = battle(game, *actors, doctrine=QUIET | {"aggression": 0}, ticks=600)
    assert (32, 20) in fight.states[1].crates and (32, 20) not in fight.states[-1].crates
