"""Orders to use or hold a support power, and to sell, as the game's state shows."""

import numpy as np
import pytest

from bridge.commands import Sell, SupportPower
from bridge.match import Placed
from tests.play.battle import QUIET, Battle, base, battle, many
from tests.play.conftest import arena
from tests.play.test_orders import at, later, posture, task
from tests.support import ours, theirs

TARGET = 58 + 29j
OUTPOST = [theirs("weap", 55, 27), theirs("powr", 59, 27), theirs("barr", 59, 31), ours("camera", 57, 29)]
EAGER_TO_FIRE = QUIET | {"superweapon_priority": 1}
HOLD = posture(hold_powers=["nuke"])
NUKE = task("power", target=["nuke"], where="58,29")


def shots(fight):
    return [(tick, complex(one.x, one.y)) for tick, one in fight.orders if isinstance(one, SupportPower)]


def status(fight, order=1):
    return fight.insight.reports().get(order, ("waiting", ""))[0]


def over(fight):
    return status(fight) in ("done", "failed", "impossible")


def drop(monkeypatch, kind):
    """The game never gets commands of this kind."""
    step = Battle.step
    monkeypatch.setattr(Battle, "step", lambda *args: [one for one in step(*args) if not isinstance(one, kind)])


@pytest.mark.parametrize(
    ("orders", "fired"),
    [
        ([], True),
        ([HOLD], False),
        ([posture(hold_powers=["shield"])], True),
        ([HOLD, NUKE], True),
        ([NUKE, HOLD], False),
        ([HOLD, NUKE | {"by": "staff"}], False),
        ([NUKE | {"when": at(100)}, HOLD], False),
    ],
)
def test_a_held_power_is_fired_only_by_a_later_order(orders, fired):
    doctrine = EAGER_TO_FIRE | {"orders": orders}
    fight = battle(arena(), *base("mslo"), *OUTPOST, doctrine=doctrine, charged=True, ticks=300)
    assert bool(shots(fight)) == fired


def test_a_power_is_used_again_once_its_hold_is_withdrawn(game):
    doctrine, release = EAGER_TO_FIRE | {"orders": [HOLD]}, later(240, EAGER_TO_FIRE)
    fight = battle(game, *base("mslo"), *OUTPOST, doctrine=doctrine, on_step=release, charged=True, ticks=400)
    assert shots(fight)[0][0] > 240


def test_an_attacking_army_gets_clear_of_an_ordered_nuke(game):
    army = [*many(0, "e1", 12, 50, 28), *many(0, "3tnk", 4, 50, 26)]
    doctrine = QUIET | {"orders": [HOLD, posture(stance="attack"), NUKE]}
    fight = battle(game, *base("mslo"), *OUTPOST, *army, doctrine=doctrine, charged=True, ticks=1100)
    ((fired, aim),) = shots(fight)
    landing = next(state for state in fight.states if state.tick >= fired + 405)
    assert abs(aim - TARGET) < 2 and min(abs(complex(unit.x, unit.y) - aim) for unit in landing.units) > 20
    assert fight.losses == 0 and fight.kills >= 800 and status(fight, 3) == "done"


def test_an_ordered_airstrike_waits_until_our_units_are_clear(game):
    actors = [*base("dome", "afld.ukraine"), *OUTPOST, *many(0, "e1", 8, 53, 30)]
    orders = [task("power", target=["airstrike"], where="58,29"), posture(stance="attack")]
    fight = battle(game, *actors, doctrine=QUIET | {"orders": orders}, faction="ukraine", charged=True, ticks=900)
    fired, aim = shots(fight)[0]
    states = [state for state in fight.states if fired <= state.tick <= fired + 500]
    soldiers = [unit for state in states for unit in state.units if unit.type == "e1"]
    assert min(abs(complex(unit.x, unit.y) - aim) for unit in soldiers) > 5
    assert fight.losses == 0


def test_a_nuke_is_not_dropped_on_our_own_base():
    doctrine = QUIET | {"orders": [HOLD, task("power", target=["nuke"], where="our_base")]}
    fight = battle(arena(), *base("mslo"), doctrine=doctrine, charged=True, ticks=120)
    assert not shots(fight) and status(fight, 2) == "failed"


def test_a_nuke_waits_for_an_ally_to_leave():
    doctrine = QUIET | {"orders": [task("power", target=["nuke"], where="58,29")]}
    actors = [ours("mslo", 20, 20), ours("apwr", 24, 20), Placed(2, "2tnk", 50, 30)]
    fight = battle(arena(), *actors, doctrine=doctrine, map="doubles", ally=3, charged=True, ticks=120)
    assert not shots(fight) and "ally" in fight.insight.reports()[1][1]


def chronoshift(game, *actors, until=over, ticks=1500, **keys):
    order = task("power", **{"target": ["chronoshift"], "who": ["medium_tank"], "where": "58,29"} | keys)
    doctrine = QUIET | {"aggression": 0, "infantry_weight": 0, "vehicle_weight": 0, "orders": [order]}
    options = {"faction": "england", "charged": True, "cash": 3000, "until": until, "ticks": ticks}
    return battle(game, *base("pdox", "fix", allied=True), *OUTPOST, *actors, doctrine=doctrine, **options)


def arrived(fight):
    return sorted(unit.type for unit in fight.states[-1].units if abs(complex(unit.x, unit.y) - TARGET) < 5)


@pytest.mark.parametrize("count", [2, 5])
def test_a_chronoshift_gathers_and_moves_just_the_units_named(game, count):
    scattered = [ours("2tnk", 22 + 2 * n, 19 + 2 * (n % 3)) for n in range(7)]
    fight = chronoshift(game, *scattered, *many(0, "1tnk", 4, 25, 20), count=count)
    assert status(fight) == "done" and [name for name in arrived(fight) if name != "camera"] == ["2tnk"] * count


def test_a_chronoshift_has_its_missing_units_built():
    fight = chronoshift(arena(), ours("2tnk", 24, 20), count=2, ticks=2000)
    assert fight.built["2tnk"] == 1 and arrived(fight).count("2tnk") == 2


def test_a_chronoshift_waits_for_unexplored_ground():
    fight = chronoshift(arena(), *many(0, "2tnk", 2, 24, 20), where="90,40", until=None, ticks=200)
    assert not shots(fight) and "explored" in fight.insight.reports()[1][1]


def test_a_chronoshift_that_moves_nobody_is_not_done(monkeypatch):
    drop(monkeypatch, SupportPower)
    fight = chronoshift(arena(), *many(0, "2tnk", 2, 24, 20))
    assert status(fight) == "failed" and not fight.squads("line up")


def test_soldiers_cannot_be_chronoshifted():
    assert status(chronoshift(arena(), who=["rifleman"])) == "impossible"


def test_the_iron_curtain_covers_the_units_named(game):
    actors = [*base("iron"), *(ours("v2rl", 22 + 4 * n, 19 + 2 * n) for n in range(3)), *many(0, "3tnk", 8, 24, 20)]
    doctrine = QUIET | {"aggression": 0, "orders": [task("power", target=["shield"], who=["v2_launcher"], count=3)]}
    fight = battle(game, *actors, doctrine=doctrine, charged=True, until=shots, ticks=900)
    assert np.abs(fight.places("v2rl") - shots(fight)[0][1]).max() <= 1


def test_the_iron_curtain_covers_a_building():
    doctrine = QUIET | {"orders": [task("power", target=["shield"], who=["factory"])]}
    fight = battle(arena(), *base("iron"), *many(0, "3tnk", 4, 30, 22), doctrine=doctrine, charged=True, ticks=200)
    assert abs(shots(fight)[0][1] - (21 + 15j)) < 2 and status(fight) == "done"


PILLBOXES = [ours("pbox", x, 19) for x in (22, 24, 26, 44)]


@pytest.mark.parametrize(
    ("keys", "left"),
    [
        ({}, []),
        ({"keep": 1}, [22]),
        ({"keep": 3, "count": 2}, [22, 24, 26]),
        ({"keep": 9}, [22, 24, 26, 44]),
        ({"share": 0.5}, [22, 24]),
        ({"where": "44,19"}, [22, 24, 26]),
    ],
)
def test_a_sale_is_done_when_the_buildings_have_gone(game, keys, left):
    doctrine = QUIET | {"orders": [task("sell", target=["pbox"], **keys)]}
    fight = battle(game, *base(allied=True), *PILLBOXES, doctrine=doctrine, faction="england", until=over, ticks=300)
    assert status(fight) == "done" and sorted(one.x for one in fight.own("pbox")) == left


def test_a_sale_that_the_game_ignores_fails(monkeypatch):
    drop(monkeypatch, Sell)
    doctrine = QUIET | {"orders": [task("sell", target=["pbox"])]}
    assert status(battle(arena(), *base(), *PILLBOXES, doctrine=doctrine, until=over)) == "failed"
