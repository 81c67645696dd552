"""The simulated opening follows the map, the rules and the doctrine."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bridge.commands import Produce
from strategic.base.build_simulation import Arm, Building, BuildSimulation, Harvester, Position, Unit
from strategic.base.mining import Mining
from tests.play.battle import QUIET, battle
from tests.support import ours

BUILDINGS = [
    Building("refinery", 1400, 840, frozenset(), 5),
    Building("barracks", 500, 300, frozenset(), 4),
    Building("factory", 2000, 1200, frozenset({"refinery"}), 2),
    Building("depot", 1200, 720, frozenset({"refinery", "factory"}), 1),
]
START = [ours("apwr", 6, 17), ours("proc", 9, 22), ours("barr", 16, 15)]


def best_order(tanks=0.5, ore=100_000, money=2000, end_tick=10_000):
    arms = [
        Arm(1 - tanks, "barracks", 1.67, 1 / 6, (Unit(1, frozenset({"barracks"})),)),
        Arm(tanks, "factory", 1.67, 1 / 3, (Unit(1, frozenset({"factory", "depot"})),)),
    ]
    mining = Mining(np.array([float(ore)]), np.zeros(1), np.array([45.0]), 0, 0)
    simulation = BuildSimulation(BUILDINGS, arms, Harvester(1100, 660, "factory", 1.8, True), mining, end_tick, 3000)
    counts = {"refinery": 1, "barracks": 1, "factory": 0, "depot": 0}
    return simulation.best_order(Position(1400, money, 1, counts, (0, 0)))


def test_it_unlocks_tanks_only_for_an_army_that_wants_them_and_has_the_time():
    assert "depot" in best_order(tanks=0.8)
    assert "depot" not in best_order(tanks=0) + best_order(tanks=0.8, end_tick=4000)


def test_little_ore_gets_fewer_refineries():
    assert best_order(ore=9000).count("refinery") < best_order().count("refinery")


@settings(max_examples=25, derandomize=True, deadline=None)
@given(st.floats(0, 1), st.integers(0, 200_000), st.integers(0, 20_000), st.integers(0, 14_000))
def test_any_order_that_it_finds_can_be_built_in_time(tanks, ore, money, end_tick):
    order, rules = best_order(tanks, ore, money, end_tick), {building.role: building for building in BUILDINGS}
    assert all(rules[role].needs <= {"refinery", *order[:index]} for index, role in enumerate(order))
    assert not order or 1400 + sum(rules[role].ticks for role in order) <= end_tick


def first_buildings(game, construction):
    config = {"strategic": {"construction": construction}}
    fight = battle(game, *START, doctrine=QUIET, config=config, cash=5000, ticks=1500)
    return [order.item for order in fight.given(Produce) if order.queue == "Building"]


@pytest.mark.parametrize(
    ("construction", "first"),
    [({}, "proc"), ({"opening_ticks_low": 0, "opening_ticks_high": 0}, "weap"), ({"opening": ["radar"]}, "dome")],
    ids=["simulated", "switched off", "listed"],
)
def test_the_base_follows_the_simulation_after_what_the_config_lists(game, construction, first):
    assert first_buildings(game, construction)[0] == first
