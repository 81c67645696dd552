"""Orders bind, as the game's state shows. The benchmark in `stavka obey` has many more stories."""

from contextlib import suppress

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from pydantic import ValidationError

from bridge.commands import CancelProduction, Move, Produce
from operational.doctrine import orders as language
from operational.doctrine.model import Doctrine
from strategic.compiler import compile_plan
from strategic.trees.nodes import walk
from tests.play.battle import BOLD, EAGER, QUIET, base, battle, many
from tests.play.conftest import arena
from tests.play.test_strategic import CONFIG
from tests.support import ours, theirs

HOME = 12 + 16j
RICH = [*base("fix", "dome"), *many(0, "harv", 4, 5, 27)]
THRIFTY = QUIET | {"economy_priority": 0}


def limit(*of, **bounds):
    return {"kind": "limit", "of": of, **bounds}


def posture(**keys):
    return {"kind": "posture", **keys}


def task(do, **keys):
    return {"kind": "task", "do": do, **keys}


def at(tick):
    return {"comparisons": [{"gauge": "tick", "value": tick}]}


def army_spending(fight):
    economy = sum(fight.built[name] * fight.types[name].cost for name in ("harv", "mcv"))
    return fight.spent("Vehicle") + fight.spent("Infantry") - economy


def later(tick, doctrine):
    return lambda fight: fight.insight.adopt(Doctrine(**doctrine)) if fight.tick == tick else None


def test_each_order_has_a_branch_that_bears_its_words():
    orders = [posture(stance="come_home", text="fall back"), task("scout", text="look/see")]
    trees = compile_plan(Doctrine(orders=orders), CONFIG).trees()
    names = {name: {node.name for _, node in walk(tree)} for name, tree in trees.items()}
    assert {"order 1: fall back", "order 2: look see"} <= names["orders"]
    assert "order 1: fall back" in names["assault"] and "order 2: look see" in names["task"]


def test_a_limit_cancels_what_is_queued_and_is_kept(game):
    doctrine = THRIFTY | {"vehicle_weight": 1, "infantry_weight": 0}
    order = later(120, doctrine | {"orders": [limit("vehicle", at_most=0)]})
    fight = battle(game, *RICH, doctrine=doctrine, on_step=order, cash=9000, ticks=1200)
    assert fight.given(CancelProduction) and army_spending(fight) == 0


def test_a_refinery_is_not_built_if_its_harvester_would_break_a_limit(game):
    fight = battle(game, doctrine=QUIET | {"orders": [limit("harvester", at_most=1)]}, cash=9000, ticks=3000)
    assert len(fight.own("harv")) == 1 and fight.built["barr"]


def test_a_massed_unit_gets_most_of_the_armys_money_whatever_the_weights(game):
    doctrine = THRIFTY | {"vehicle_weight": 0, "orders": [limit("medium_tank", least_share=0.9)]}
    fight = battle(game, *RICH, doctrine=doctrine, cash=20000, ticks=3000)
    assert fight.built["3tnk"] * 1150 >= 0.8 * army_spending(fight) > 2000


def test_of_two_limits_that_clash_the_later_holds(game):
    def tanks(*orders):
        return battle(game, *RICH, doctrine=THRIFTY | {"orders": orders}, cash=9000, ticks=900).built["3tnk"]

    none, one = limit("vehicle", at_most=0), limit("medium_tank", at_least=1)
    assert (tanks(none, one), tanks(one, none)) == (1, 0)


def test_a_build_order_comes_first_and_in_order(game):
    items = ["power", "barracks", {"of": "rifleman", "count": 5}]
    fight = battle(game, doctrine={"orders": [{"kind": "build", "items": items}]}, cash=5000, ticks=1500)
    assert [one.item for one in fight.given(Produce)][:2] == ["powr", "barr"]
    assert [one.item for one in fight.given(Produce) if one.queue == "Infantry"][:5] == ["e1"] * 5
    assert fight.insight.reports()[1][0] == "done" and fight.given(Produce)[7:]


def test_a_building_that_the_base_has_just_begun_makes_way_for_a_build_order(game):
    order = later(60, THRIFTY | {"orders": [{"kind": "build", "items": ["barracks"]}]})
    fight = battle(
        game, ours("apwr", 6, 17), ours("proc", 9, 22), ours("barr", 16, 15), on_step=order, cash=5000, ticks=500
    )
    assert len(fight.given(CancelProduction)) == 1 and fight.built["barr"] == 1


@pytest.mark.parametrize(("odds", "trips"), [(0, 0), (0.1, 1)])
def test_no_tank_leaves_for_the_depot_from_a_fight_to_the_last_man(game, odds, trips):
    towers = [theirs("gun", 44, 22 + 2 * n) for n in range(3)]
    doctrine = QUIET | {"orders": [posture(stance="attack", odds=odds)]}
    actors = [*base("fix"), *many(0, "3tnk", 4, 30, 22), *towers, theirs("powr", 47, 24), ours("camera", 44, 24)]
    assert min(1, battle(game, *actors, doctrine=doctrine, ticks=800).most_squads("repair")) == trips


def test_after_fall_back_the_army_turns_at_once_and_stays_home(game):
    order = later(420, BOLD | {"orders": [posture(stance="come_home")]})
    fight = battle(game, *many(0, "1tnk", 8, 24, 20), doctrine=BOLD, config=EAGER, on_step=order, ticks=1500)
    turned = [one for tick, one in fight.orders if 420 < tick < 440 and isinstance(one, Move)]
    assert len(turned[0].actor_ids) == 8 and fight.places("1tnk", 69).real.mean() > 40
    assert np.abs(fight.places("1tnk") - HOME).max() < 18


def test_an_attack_at_a_time_waits_for_it_and_then_goes_however_weak(game):
    doctrine = BOLD | {"orders": [posture(stance="attack", when=at(600))]}
    waiting = []
    note = lambda fight: waiting.append(fight.insight.reports()[1])  # noqa: E731
    fight = battle(game, *many(0, "1tnk", 4, 24, 20), doctrine=doctrine, config=EAGER, on_step=note, ticks=1000)
    assert fight.places("1tnk", 98).real.max() < 32 < 45 < fight.places("1tnk").real.min()
    assert waiting[10][0] == "waiting" and "not yet 0:24" in waiting[10][1] and waiting[-1][0] == "under_way"


def test_a_task_has_its_missing_units_built_and_the_next_waits_for_it(game):
    orders = [task("gather", who=["e3"], count=3, where="30,24"), task("defend", who=["e3"], where="20,28", after=1)]
    doctrine = THRIFTY | {"infantry_weight": 0, "vehicle_weight": 0, "orders": orders}
    fight = battle(game, *RICH, doctrine=doctrine, cash=5000, ticks=2000)
    assert fight.built["e3"] == 3 and np.abs(fight.track("e3") - (30 + 24j)).min() < 6
    assert np.abs(fight.places("e3") - (20 + 28j)).max() < 6 and fight.insight.reports()[1][0] == "done"


def test_what_is_to_be_shot_first_falls_first(game):
    outpost = [theirs("powr", 44, 27), theirs("barr", 56, 28), ours("camera", 50, 28)]
    doctrine = QUIET | {"orders": [posture(stance="attack", first=["barracks"])]}
    fight = battle(
        game, *many(0, "3tnk", 4, 24, 20), *outpost, doctrine=doctrine, until=lambda fight: fight.kills, ticks=1500
    )
    assert fight.kills == 500


@pytest.mark.parametrize(
    ("order", "reason"),
    [
        (limit("2tnk", at_least=1), "Russia cannot build any Allied medium tanks"),
        (task("attack", where="narnia"), "no place 'narnia'"),
        (task("defend", where="900,3"), "off the map"),
        (task("defend", where="ally_base"), "no ally"),
        (task("scuot"), "Did you mean scout"),
        (task("power", target=["chronoshift"]), "Russia has no chronoshift"),
    ],
)
def test_what_cannot_be_done_is_reported_with_the_reason(order, reason):
    status, said = battle(arena(), doctrine={"orders": [order]}, ticks=30).insight.reports()[1]
    assert status == "impossible" and reason in said


names = st.lists(
    st.sampled_from(
        [
            "infantry",
            "vehicle",
            "air",
            "naval",
            "defence",
            "building",
            "tank",
            "siege",
            "e1",
            "4tnk",
            "harvester",
            "engineer",
            "mcv",
            "yard",
            "power",
            "refinery",
            "apc",
            "yak",
            "landing_craft",
            "derrick",
            "wall",
        ]
    ),
    max_size=2,
)
places = st.sampled_from(
    [
        "",
        "our_base",
        "enemy_base",
        "north",
        "west-b",
        "left",
        "30,24",
        "0,0",
        "ore near enemy_base",
        "derrick",
        "choke near centre",
        "bridge",
        "beacon",
    ]
)
counts, shares = st.none() | st.integers(0, 4), st.none() | st.sampled_from([0, 0.3, 1])
gauges = st.sampled_from(language.Comparison.model_fields["gauge"].annotation.__args__)
comparison = st.fixed_dictionaries(
    {
        "gauge": gauges,
        "of": names,
        "where": places,
        "order": st.integers(0, 3),
        "sign": st.sampled_from([">=", "<"]),
        "value": st.sampled_from([0, 1, 100]),
    }
)
condition = st.fixed_dictionaries({"comparisons": st.lists(comparison, min_size=1, max_size=2), "any": st.booleans()})
common = {"when": condition, "until": condition, "after": st.integers(0, 3), "by": st.sampled_from(["user", "staff"])}
stances = st.sampled_from(["", "attack", "press", "hold", "come_home"])
doings = st.sampled_from([*language.TASKS, "hunt", "escort", "convoy", "mines", "fleet"])
KINDS = {
    "limit": {"of": names, "at_least": counts, "at_most": counts, "least_share": shares, "most_share": shares},
    "build": {"items": names},
    "posture": {
        "stance": stances,
        "odds": counts,
        "first": names,
        "keep_out": st.lists(places.filter(bool), max_size=2),
    },
    "task": {
        "do": doings,
        "who": names,
        "count": st.integers(0, 3),
        "where": places,
        "via": places,
        "target": names,
        "ride": st.booleans(),
    },
}
any_order = st.one_of(
    st.fixed_dictionaries({"kind": st.just(kind), **keys}, optional=common) for kind, keys in KINDS.items()
)


def valid(order):
    with suppress(ValidationError):
        return Doctrine(orders=[order])


@settings(max_examples=40, deadline=None, derandomize=True, suppress_health_check=list(HealthCheck))
@given(st.lists(any_order.filter(valid), min_size=4, max_size=12), st.sampled_from([0.0, 0.5]))
def test_any_valid_doctrine_compiles_and_plays(orders, weight):
    weights = dict.fromkeys(("infantry_weight", "vehicle_weight", "air_weight"), weight)
    army = [
        *many(0, "e1", 4, 24, 20),
        *many(0, "3tnk", 2, 24, 22),
        *(ours(name, 22, 19) for name in ("e6", "apc", "yak")),
    ]
    enemies = [*many(1, "e1", 3, 33, 22), theirs("powr", 36, 20)]
    fight = battle(arena(), *base("afld"), *army, *enemies, doctrine=weights | {"orders": orders}, cash=5000, ticks=180)
    assert len(fight.insight.reports()) == len(orders)


def test_a_long_column_holds_where_it_stands(game):
    column = [ours("e1", x, y) for x in range(40, 66) for y in (52, 53)]
    hold = later(60, BOLD | {"orders": [posture(stance="hold")]})
    fight = battle(game, *column, map="agenda", doctrine=BOLD, config=EAGER, on_step=hold, ticks=600)
    assert (np.abs(fight.places("e1") - fight.places("e1", 14)) < 3).mean() > 0.9


def test_the_one_unit_that_a_task_lacks_comes_before_more_harvesters(game):
    doctrine = QUIET | {"economy_priority": 1, "orders": [task("scout", who=["flak_truck"], count=1)]}
    fight = battle(game, *base(), *many(0, "harv", 2, 5, 27), doctrine=doctrine, cash=5000, ticks=60)
    assert [order.item for order in fight.given(Produce) if order.queue == "Vehicle"] == ["ftrk"]


def test_a_flank_goes_round_forbidden_ground_on_its_own_side(game):
    orders = [posture(keep_out=["centre"]), task("attack", via="left")]
    north = lambda fight: (fight.places("1tnk").imag < 20).all()  # noqa: E731
    actors = many(0, "1tnk", 4, 34, 40)
    fight = battle(game, *actors, map="agenda", doctrine=QUIET | {"orders": orders}, until=north, ticks=900)
    assert fight.track("1tnk").imag.max() < 50
