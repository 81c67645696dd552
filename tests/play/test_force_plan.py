"""The attack's size, the army's cap and the arms' weights, as the army's tree decides them."""

import pytest

from groundwork.problems import InputError
from operational.doctrine.model import Doctrine
from stavka import squads
from stavka.commander import Commander
from stavka.config.model import Config
from strategic.trees.patches import PATCHES
from tests.play.battle import QUIET
from tests.play.maps import hello, row, state

BASE = [(1, "fact", 5, 5), (2, "barr", 10, 5)]
ORE = [(15, 5, 5000)]


def commander_after_a_step(config=None, ore=ORE, cash=3000, **doctrine):
    config = Config.load().changed({"strategic": config or {}})
    commander = Commander(hello(ore=ore), config.strategic, config.tactical, Doctrine(**QUIET | doctrine), 1)
    commander.step(state(600, BASE, cash=cash))
    assert not commander.faults, commander.faults[0]
    return commander


def changes(plan, figure):
    """The reasons of the steps that changed a figure, each with its result."""
    steps = [step for step in plan.steps if step.figure == figure]
    before = [None, *(step.result for step in steps)]
    return {step.reason: step.result for step, was in zip(steps, before, strict=False) if step.result != was}


def test_each_step_of_the_attacks_size_is_a_node_of_the_armys_tree():
    config = {"assault": {"army_high": 4000}, "attention": {"army_cap": 5000}}
    commander = commander_after_a_step(config, aggression=1)
    plan = commander.army.force_plan
    assert changes(plan, "attack size") == {"the usual size": 4000, "stay well under the cap": 3500}
    assert (plan.attack_size, plan.army_cap) == (3500, 5000)
    assert {step.node for step in plan.steps} <= dict(commander.headquarters.army_tree.nodes).keys()


def test_with_no_ore_an_attack_waits_for_no_more_than_the_money_can_buy():
    plan = commander_after_a_step(ore=(), cash=1000).army.force_plan
    assert changes(plan, "attack size")["no more than we can pay for"] == plan.attack_size == 700


@pytest.mark.parametrize(("priority", "waits"), [(1, True), (0.5, False)])
def test_a_doctrine_that_relies_on_the_nuke_caps_the_army_at_a_garrison(priority, waits):
    plan = commander_after_a_step({"assault": {"garrison": 2}}, superweapon_priority=priority).army.force_plan
    assert plan.awaiting_nuke == waits == (plan.army_cap == 2 * plan.attack_size)


def test_a_navy_with_no_sea_gives_way_to_arms_that_are_under_their_gate():
    weights = {"naval_weight": 1, "infantry_weight": 0.01, "vehicle_weight": 0, "air_weight": 0}
    plan = commander_after_a_step(**weights).army.force_plan
    assert changes(plan, "naval weight")["ships cannot reach the enemy"] == 0
    assert plan.arms == {"infantry": 0.01}


def test_a_plugin_can_add_a_factor():
    usual, before = commander_after_a_step().army.force_plan.attack_size, dict(PATCHES)
    try:
        patch = squads.insert_branch(after="army/the usual size")
        patch(lambda policy: squads.adjust("attack size", "times", squads.Threshold(0.5), "hurry"))
        plan = commander_after_a_step().army.force_plan
    finally:
        PATCHES.clear()
        PATCHES.update(before)
    assert changes(plan, "attack size")["hurry"] == plan.attack_size == usual / 2


def test_an_unknown_figure_is_refused_with_the_nearest():
    with pytest.raises(InputError, match="attack size"):
        squads.adjust("atack size", "times", squads.Threshold(2), "typo")


def test_a_plugin_can_still_name_a_node_as_it_was_in_0_2_0():
    before = dict(PATCHES)
    try:
        squads.insert_branch(after="army/take in")(lambda policy: squads.do(lambda army: True, "mine"))
        paths = dict(commander_after_a_step().headquarters.army_tree.nodes)
    finally:
        PATCHES.clear()
        PATCHES.update(before)
    assert any(path.endswith("ground army/mine") for path in paths)


def test_a_weight_that_an_order_sets_names_that_order():
    orders = [{"kind": "limit", "of": ["vehicle"], "at_most": 0}, {"kind": "posture", "stance": "press"}]
    commander = commander_after_a_step(orders=orders, aggression=0.2)
    army = commander.army
    assert army.policy.overrides == {"aggression": (1, (2,)), "vehicle_weight": (0, (1,))}
    assert commander.doctrine.aggression == 0.2 and "vehicle" not in army.force_plan.arms
    assert army.force_plan.steps[0].source.startswith("aggression, order 2")


@pytest.mark.parametrize("name", ["rally", "home", "alarm", "geography", "threats"])
def test_a_mission_cannot_overwrite_an_assessment(name):
    assessment = commander_after_a_step().army.assessment
    with pytest.raises(AttributeError):
        setattr(assessment, name, None)
    with pytest.raises(AttributeError):
        assessment.geography.cut_off = True


def test_the_names_in_the_manual_of_0_2_0_still_work():
    army = commander_after_a_step().army
    post = army.roster.form("assault", []).post
    assert isinstance(post, squads.Post) and isinstance(post.brief, squads.Brief)
    assert post.situation.atlas.find("our_base") == post.situation.home == army.assessment.geography.home


def ground_weights(**doctrine):
    buildings = [*BASE, (3, "weap", 10, 10), (4, "proc", 5, 10), (5, "dome", 15, 10), (6, "fix", 15, 15)]
    config = Config.load()
    commander = Commander(hello(ore=ORE), config.strategic, config.tactical, Doctrine(**QUIET | doctrine), 1)
    for tick in (600, 1400):
        commander.step(state(tick, [*buildings, *row(10, "e1", 20, 5, 20)], row(100, "e1", 30, 25, 30)))
    arms = commander.army.force_plan.arms
    return arms["infantry"], arms["vehicle"]


def test_weight_moves_to_the_arm_that_pays_unless_the_doctrine_clearly_prefers_one():
    infantry, vehicles = ground_weights(infantry_weight=0.5, vehicle_weight=0.5)
    assert infantry + vehicles == pytest.approx(1) and vehicles > 0.55
    assert ground_weights(infantry_weight=0.8, vehicle_weight=0.2) == (0.8, 0.2)
