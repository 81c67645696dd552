"""What a person's screen shows besides plain units and buildings, and what it hides."""

from dataclasses import replace

import pytest

from bridge import commands as c
from bridge.match import Collapse, Placed, Scenario
from tests.support import Script, duel, ours, play, theirs

pytestmark = pytest.mark.openra


def test_a_fake_looks_real_until_a_spy_has_been_in_it(openra):
    def story(game):
        real, fake = sorted(game.state.enemies, key=lambda actor: actor.x)
        assert (fake.type, fake.cost, fake.max_hp) == (real.type, real.cost, real.max_hp)
        yield c.Infiltrate(actor_ids=game.ids("spy"), target_id=fake.id)
        yield from game.until(lambda: game.enemy("weaf"))

    play(openra, story, theirs("weap", 22, 14), theirs("weaf", 27, 14), ours("camera", 26, 15), ours("spy", 26, 19))


def test_our_own_fake_is_told_as_one(openra):
    assert play(openra, None, ours("weaf", 27, 14), ticks=12).own("weaf")


def test_crates_are_told_while_in_sight(openra):
    crates = Placed(-1, "crate", 14, 18), Placed(-1, "crate", 60, 31)
    assert play(openra, None, *crates, ticks=12).state.crates == [(14, 18)]


def test_the_enemys_nuke_timer_is_told_but_not_a_private_one(openra):
    powers = [theirs("mslo", 90, 12), theirs("afld", 84, 14), *(theirs("apwr", 80 + 4 * n, 8) for n in range(3))]
    game = play(openra, None, *powers, ticks=60)
    (early,), (late,) = game.states[2].timers, game.state.timers
    assert "Nuke" in late.key and late.remaining_ticks < early.remaining_ticks


def test_gps_dots_are_told_once_the_satellite_is_up(openra):
    actors = [
        ours("atek", 20, 14),
        ours("dome", 16, 10),
        ours("apwr", 6, 17),
        ours("apwr", 6, 21),
        theirs("3tnk", 70, 30),
    ]
    game = play(openra, None, *actors, faction="england", charged=True, ticks=900)
    assert not game.states[0].dots and (70, 30, "Vehicle") in game.state.dots and not game.state.enemies


@pytest.mark.parametrize("chosen", [True, False])
def test_a_spawn_point_is_told_if_it_was_chosen_in_the_lobby(openra, chosen):
    spec, game = duel(map="doubles", ticks=12), Script()
    openra.play(replace(spec, seats=(spec.seats[0], replace(spec.seats[1], spawn=3, chose_spawn=chosen))), {0: game})
    assert game.greeting.opponents[0].spawn == ((98, 10) if chosen else None)


def test_a_fallen_bridge_is_told_only_once_it_is_seen(openra):
    scenario, game = Scenario((ours("camera", 55, 25, tick=90),), collapses=(Collapse(10, 55, 25),)), Script()
    openra.play(replace(duel(map="sudden-death", ticks=150), scenario=scenario), {0: game})
    (told,) = [state for state in game.states if state.ground]
    cells = game.greeting.map.cells
    assert told.tick > 90 and sum(cells[y][x] == ":" and letter in "#~" for x, y, letter in told.ground) >= 3


def test_an_attack_ends_when_a_pillbox_cloaks_again(openra):
    """The pillbox shows itself by shooting a soldier. The gun is then still driving up."""

    def story(game):
        pillbox = yield from game.until(lambda: game.enemy("hbox"))
        yield c.Attack(actor_ids=game.ids("v2rl"), target_id=pillbox.id)
        yield from game.until(lambda: not game.enemy("hbox"))
        yield from game.wait(600)

    actors = theirs("hbox", 42, 20), ours("camera", 42, 20), ours("e1", 39, 20, tick=90), ours("v2rl", 8, 10)
    game = play(openra, story, *actors, ticks=1200)
    assert not any(unit.reload for state in game.states for unit in state.units if unit.type == "v2rl")
