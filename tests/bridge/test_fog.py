"""The agent learns what a person at the keyboard would, and no more."""

import base64

import pytest

from bridge import commands as c
from tests.support import Script, duel, ours, play, theirs

pytestmark = pytest.mark.openra


def sees(state, x, y):
    index = y * state.map_width + x
    return bool(base64.b64decode(state.visible)[index // 8] & (0x80 >> index % 8))


def told(script):
    return [script.greeting, *script.states]


def test_what_happens_under_fog_changes_nothing_that_the_agent_is_told(openra):
    """The enemy has an army and mines ore out of sight; a submarine and a mine lie hidden within sight."""

    def miner(game):
        yield from game.until(lambda: game.state.player.earned)

    watchers = ours("jeep", 30, 14, tick=1), ours("jeep", 43, 16, tick=1)
    later = [("proc", 88, 9), ("4tnk", 70, 16), ("powr", 70, 12), ("minv", 33, 14), ("ss", 47, 15)]
    hidden = [theirs(*actor, tick=2) for actor in later]
    quiet = play(openra, None, *watchers, ticks=900)
    busy = play(openra, None, *watchers, *hidden, their_story=miner, ticks=900)
    assert sees(busy.state, 33, 14) and sees(busy.state, 47, 15)
    for state in (*quiet.states, *busy.states):
        assert all(sees(state, x, y) for x, y, _ in state.ore)
        state.ore = []  # Where ore grows is drawn from the generator that all actors share.
    assert told(quiet) == told(busy)


def test_only_enemies_in_sight_are_listed_in_a_fight_with_a_stock_bot(openra):
    script = Script()
    openra.play(
        duel(ours("jeep", 86, 20, tick=2500), ours("fact", 84, 12, tick=2500), opponent="rush", ticks=4000), {0: script}
    )
    units = [(state, enemy) for state in script.states for enemy in state.enemies if enemy.px >= 0]
    assert len({enemy.id for _, enemy in units}) > 2
    near = (-1, 0, 1)  # A moving unit is in two cells.
    assert all(any(sees(state, e.x + dx, e.y + dy) for dx in near for dy in near) for state, e in units)


def test_ore_mined_under_fog_is_told_when_it_comes_into_sight(openra):
    def story(game):
        start = {(x, y): credits for x, y, credits in game.greeting.map.ore}

        def mined():
            return [(x, y) for state in game.states for x, y, left in state.ore if left < start.get((x, y), 0)]

        yield from game.wait(480)
        assert not mined()
        yield from game.until(mined)

    play(openra, story, theirs("proc", 88, 9), ours("heli", 88, 6, tick=500))


@pytest.mark.parametrize("order", [c.Attack, c.Capture, c.Demolish, c.Infiltrate, c.Guard])
def test_a_hidden_a_dead_and_a_made_up_target_are_refused_alike(openra, order):
    def story(game):
        tank = game.ids("3tnk")
        dead = game.enemy("e1").id
        yield from game.until(lambda: game.state.player.units_killed)
        yield from game.until(lambda: game.own("3tnk").idle)
        hidden = dead + 1
        yield [order(actor_ids=tank, target_id=target) for target in (hidden, dead, 99_999)]
        first, *others = game.state.refusals
        assert others == [first, first]
        assert (first.reason, first.subject) == ("no such target in sight", str(tank[0]))
        yield from game.wait(30)
        assert game.own("3tnk").idle

    def other_side(game):
        assert game.own("truk").id == game.own("e1").id + 1
        yield

    actors = ours("3tnk", 20, 14), theirs("e1", 23, 14, health=1), theirs("truk", 34, 14)
    play(openra, story, *actors, their_story=other_side, ticks=200)


@pytest.mark.parametrize("attacker", ["3tnk", "v2rl"])
def test_a_remembered_building_is_attacked_alike_whether_or_not_it_stands(openra, attacker):
    def story(game):
        silo = (yield from game.until(lambda: game.enemy("silo"))).id
        yield c.SetStance(actor_ids=game.ids("e6") + game.ids(attacker), stance="return_fire")
        yield c.Move(actor_ids=game.ids("e6"), x=24, y=14)
        yield from game.until(lambda: game.state.tick >= 300)
        assert not game.enemy("silo")
        yield c.Attack(actor_ids=game.ids(attacker), target_id=silo)

    def sell(game):
        yield from game.until(lambda: game.state.tick >= 200)
        yield c.Sell(actor_ids=game.ids("silo"))
        yield from game.until(lambda: not game.own("silo"), 90)

    actors = ours("e6", 31, 14), ours(attacker, 16, 14), theirs("silo", 34, 14)
    standing = play(openra, story, *actors, ticks=900)
    gone = play(openra, story, *actors, their_story=sell, ticks=900)

    def course(script):
        units = [(state.tick, unit) for state in script.states for unit in state.units if unit.type == attacker]
        return [(unit.px, unit.py, unit.activity) for tick, unit in units if 300 <= tick <= 440]

    assert not standing.refusals and not gone.refusals
    assert course(standing) == course(gone)
    assert course(standing)[-1] != course(standing)[0]
    assert standing.state.player.buildings_killed == 1


@pytest.mark.parametrize("hunter", ["4tnk", "e3"])
@pytest.mark.parametrize("how", ["ordered", "by itself", "on its way"])
def test_a_unit_does_not_follow_its_target_through_fog(openra, hunter, how):
    def story(game):
        if how == "ordered":
            yield c.Attack(actor_ids=game.ids(hunter), target_id=game.enemy("truk").id)
        elif how == "on its way":
            yield c.AttackMove(actor_ids=game.ids(hunter), x=37, y=13)
        yield from game.wait(600)
        unit = game.own(hunter)
        assert unit.idle and unit.y < 22
        assert ((unit.x, unit.y) == (37, 13)) == (how == "on its way")

    def flee(game):
        yield c.Move(actor_ids=game.ids("truk"), x=44, y=36)

    actors = ours(hunter, 30, 14), theirs("truk", 33, 16)
    script = play(openra, story, *actors, their_story=flee, ticks=650)
    assert any(unit.target for state in script.states for unit in state.units)
