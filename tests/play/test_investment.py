"""What the base buys, by payback and by payoff."""

import numpy as np
import pytest

from bridge.commands import Produce
from operational.doctrine.model import Doctrine
from stavka.commander import Commander
from stavka.config.model import Config
from strategic.assessment.payoffs import Payoffs
from strategic.base.payback import payback
from tests.play.battle import QUIET, base, battle
from tests.play.maps import hello, row, state
from tests.support import ours

BASE = [(1, "fact", 5, 5), (2, "barr", 10, 5), (3, "weap", 5, 12), (4, "proc", 14, 8), (5, "apwr", 5, 18)]


def commander_after(*states, ore=(), estimate=None, **doctrine):
    config = Config.load().changed({"strategic": {"estimate": estimate or {}}})
    commander = Commander(hello(ore=ore), config.strategic, config.tactical, Doctrine(**QUIET | doctrine), 1)
    for one in states:
        commander.step(one)
    assert not commander.faults, commander.faults[0]
    return commander


def harvester_payback(harvesters, x, credits):
    seen = state(600, [*BASE, *row(20, "harv", harvesters, 16, 14)])
    return payback("harvester").read(commander_after(seen, ore=[(x, 10, credits)]).headquarters.base)


def test_a_harvester_pays_back_sooner_with_near_ore_and_few_others_and_never_on_bare_ground():
    best = harvester_payback(1, 20, 60_000)
    assert 1100 < best < harvester_payback(1, 34, 60_000) < np.inf
    assert best < harvester_payback(5, 20, 60_000)
    assert harvester_payback(3, 20, 2000) == np.inf


@pytest.mark.parametrize("experience", [0, 0.5])
def test_a_kind_that_dies_for_nothing_loses_payoff_and_the_others_keep_theirs(experience):
    enemy = row(100, "e1", 12, 33, 25)
    alive, dead = (state(tick, [*BASE, *row(20, "e3", count, 30, 25)], enemy) for tick, count in ((600, 12), (606, 2)))
    commander = commander_after(alive, dead)
    field, estimate = commander.field, commander.army.assessment.estimate
    forecast, judged = (Payoffs.forecast(field, estimate, exponent, 0).by_kind for exponent in (0, experience))
    rockets, rifles = field.catalogue.kind["e3"], field.catalogue.kind["e1"]
    assert field.memory.lost_of[rockets] == 3000
    assert judged[rockets] / forecast[rockets] == pytest.approx(0.5**experience)
    assert judged[rifles] == forecast[rifles]


@pytest.mark.parametrize(("pace", "large"), [(0.5, False), (2.6, True)])
def test_large_battles_get_vehicles_and_call_for_aircraft_and_small_ones_get_infantry(pace, large):
    estimate = {"pace": pace, "stock_pace": pace}
    plan = commander_after(state(600, BASE), ore=[(20, 10, 60_000)], estimate=estimate).army.force_plan
    assert (plan.arms["vehicle"] > plan.arms["infantry"]) == large != plan.early_attack
    assert [need.arm for need in plan.needs] == ["air"] * large


@pytest.mark.parametrize(("aircraft", "wanted"), [(2, True), (6, False)])
def test_the_wing_for_large_battles_is_of_a_limited_size(aircraft, wanted):
    seen = state(600, [*BASE, *row(20, "yak", aircraft, 8, 8)])
    plan = commander_after(seen, air_weight=0.05, estimate={"stock_pace": 2.6}).army.force_plan
    assert ("air" in plan.arms) == wanted


def test_an_arm_whose_queue_cannot_spend_its_share_gets_another_factory(game):
    """No money lies idle here, because the infantry spends it."""
    actors = [*base("fix", "dome", "barr", "barr"), ours("apwr", 20, 8)]
    construction = {
        "opening_ticks_low": 0,
        "opening_ticks_high": 0,
        "idle_cash": 4000,
        "factory_price": 5,
        "rich": 10**5,
    }
    config = {"strategic": {"construction": construction, "treasury": {"lead": 500, "hoard": 500}}}
    doctrine = QUIET | {"infantry_weight": 0.3, "vehicle_weight": 1, "economy_priority": 0, "aggression": 0}
    fight = battle(game, *actors, doctrine=doctrine, config=config, cash=9500, ticks=1500)
    assert any(order.item == "weap" for order in fight.given(Produce))
