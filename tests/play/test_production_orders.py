"""An order takes the money and the queue that it needs, and the rest of the base goes on."""

import random
from collections import Counter

import numpy as np
import pytest

from bridge.commands import CancelProduction, Produce
from operational.doctrine.model import Doctrine
from tests.play.battle import QUIET, base, battle, many
from tests.play.conftest import arena
from tests.play.test_orders import RICH, THRIFTY, at, limit, posture, task
from tests.play.test_power_orders import over, status
from tests.support import ours

HOME = posture(stance="come_home")
ALLIED = [*base("fix", "dome", allied=True), *many(0, "harv", 4, 5, 27)]


def build(*items, **keys):
    """Each item is a name, or a name and a count."""
    steps = [item if isinstance(item, str) else {"of": item[0], "count": item[1]} for item in items]
    return {"kind": "build", "items": steps, **keys}


def play(*actors, orders, leanings=QUIET, **options):
    return battle(arena(), *actors, doctrine=leanings | {"orders": orders}, **{"faction": "england"} | options)


@pytest.mark.parametrize("cash", [5000, 20000])
def test_an_army_is_raised_while_the_base_techs_to_a_nuke(cash):
    fight = play(orders=[build("mslo"), HOME], cash=cash, until=over, ticks=10500)
    assert fight.built["mslo"] == 1 and fight.spent("Infantry") > 2500 and fight.built["proc"] >= 2


def test_the_other_queues_go_on_while_an_expansion_is_built():
    fight = play(*ALLIED, orders=[task("expand", where="22,21"), HOME], cash=20000, until=over, ticks=1500)
    assert status(fight) == "done" and fight.built["e1"] > 3 and fight.spent("Vehicle")


@pytest.mark.parametrize("cash", [5000, 10000])
def test_the_base_slips_nothing_in_between_the_steps_of_an_opening(game, cash):
    orders = [build("power", "barracks", ("rifleman", 5), "power", "refinery", "factory")]
    fight = battle(game, doctrine=QUIET | {"orders": orders}, cash=cash, ticks=2200)
    started = [one.item for one in fight.given(Produce) if one.queue == "Building"]
    assert started[:5] == ["powr", "barr", "powr", "proc", "weap"]


def test_a_building_that_the_base_began_meanwhile_is_not_built_twice():
    orders = [build(("rifleman", 14), "factory")]
    actors = [one for one in ALLIED if one.type != "weap"]
    fight = play(*actors, ours("proc", 26, 18), ours("proc", 14, 24), orders=orders, cash=6000, until=over, ticks=1500)
    assert fight.built["weap"] == 1


def test_a_long_step_does_not_hold_the_queue_of_the_next():
    fight = play(*ALLIED, orders=[build(("medium_tank", 10), ("rifleman", 2))], cash=20000, ticks=900)
    assert fight.built["2tnk"] and fight.built["e1"] > 3


def test_a_build_order_has_first_call_on_money():
    fight = play(*base("fix", "dome", allied=True), orders=[build(("medium_tank", 3))], cash=2000, ticks=1700)
    assert fight.built["2tnk"] == 3


def test_an_order_that_the_economy_cannot_pay_for_lets_harvesters_be_built():
    fight = play(*base("fix", allied=True), orders=[build(("medium_tank", 30))], cash=3000, ticks=1500)
    assert fight.built["harv"] >= 2


def test_six_helicopters_get_their_prerequisites_and_pads():
    fight = play(*ALLIED, orders=[build(("heli", 6)), HOME], cash=15000, until=over, ticks=7500)
    assert fight.built["heli"] == 6 and fight.built["atek"] == 1 and fight.built["hpad"] >= 2


def test_an_item_that_was_cancelled_is_built_again_before_the_order_is_done():
    def cancel(fight):
        return [CancelProduction(queue="Vehicle", item="2tnk")] if fight.tick == 240 else ()

    fight = play(*ALLIED, orders=[build("medium_tank")], cash=5000, on_step=cancel, until=over, ticks=2000)
    assert fight.built["2tnk"] == 1


@pytest.mark.parametrize("more", [[], [limit("infantry", at_least=30)]])
def test_a_cap_on_soldiers_sends_the_money_to_vehicles_and_not_to_medics(more):
    caps = [*more, limit("rifleman", at_most=3), limit("rocket_soldier", at_most=2), HOME]
    fight = play(*ALLIED, orders=caps, leanings=THRIFTY, cash=6000, ticks=3000)
    assert fight.built["medi"] <= 1 and fight.built["tent"] <= 1 and fight.spent("Vehicle") > 4000


def test_idle_money_goes_to_a_unit_outside_the_mix_if_the_mix_is_banned():
    orders = [limit("rifleman", "rocket_soldier", "vehicle", at_most=0), HOME]
    assert play(*RICH, orders=orders, faction="russia", cash=9000, ticks=600).built["e2"] > 2


def test_a_ban_on_one_unit_leaves_its_arm_its_share():
    def infantry(*orders):
        return play(*ALLIED, orders=[HOME, *orders], cash=0, ticks=3000).spent("Infantry")

    assert infantry(limit("spy", "medic", at_most=0)) >= 0.8 * infantry() > 0


def test_a_share_that_cannot_be_built_holds_nothing_else_back():
    orders = [limit("tank", least_share=0.9), limit("tank", at_most=1), HOME]
    fight = play(*ALLIED, orders=orders, leanings=THRIFTY, cash=9000, ticks=1800)
    assert fight.built["2tnk"] + fight.built["1tnk"] == 1 and fight.spent("Infantry") > 1000


def test_a_share_of_what_is_no_part_of_the_army_is_impossible_and_stops_nothing():
    fight = play(*ALLIED, orders=[limit("harvester", least_share=0.6), HOME], cash=6000, ticks=600)
    assert status(fight) == "impossible" and fight.spent("Infantry")


def test_massing_tanks_builds_no_technology_beyond_the_main_tank():
    actors = [*base("fix"), *many(0, "harv", 4, 5, 27)]
    fight = play(*actors, orders=[limit("tank", least_share=0.9), HOME], faction="russia", cash=6000, ticks=3000)
    assert fight.built["3tnk"] >= 3 and not fight.built["dome"]


def test_a_massed_unit_gets_a_second_factory():
    fight = play(*ALLIED, orders=[limit("tank", least_share=0.9), HOME], cash=9000, ticks=2400)
    assert fight.built["weap"] >= 1 and fight.built["tent"] <= 1


def test_the_army_defends_the_site_of_an_ordered_expansion(game):
    orders = [task("expand", where="45,28"), task("defend", where="expansion")]
    actors = [*RICH, ours("mcv", 24, 23, tick=60), *many(0, "3tnk", 4, 24, 20)]
    fight = battle(game, *actors, doctrine=QUIET | {"orders": orders}, cash=3000, until=over, ticks=2500)
    assert np.abs(fight.places("proc") - (45 + 28j)).min() < 10
    assert (np.abs(fight.places("3tnk") - (45 + 28j)) < 8).sum() >= 4


def test_a_task_at_the_expansion_waits_until_its_site_is_chosen():
    orders = [task("defend", where="expansion"), task("expand", where="45,28", when=at(120))]
    seen = {}
    play(
        *ALLIED,
        *many(0, "2tnk", 4, 24, 20),
        orders=orders,
        on_step=lambda fight: seen.update({fight.tick: status(fight)}),
        ticks=240,
    )
    assert (seen[60], seen[210]) == ("waiting", "under_way")


def test_with_no_order_to_expand_the_expansion_is_the_newest_works_away_from_home():
    actors = [*base(allied=True), ours("proc", 34, 12), ours("proc", 48, 28, tick=12), *many(0, "2tnk", 2, 24, 20)]
    fight = play(*actors, orders=[task("defend", where="expansion", when=at(60))], ticks=1000)
    assert np.abs(fight.places("2tnk") - (49 + 29j)).max() < 8


def test_a_task_at_the_expansion_is_impossible_if_there_is_none():
    fight = play(*base(allied=True), orders=[task("defend", where="expansion")], ticks=30)
    assert fight.insight.reports()[1] == ("impossible", "we have no expansion")


UNITS = ["rifleman", "rocket_soldier", "infantry", "tank", "medium_tank", "siege", "vehicle", "air", "harvester"]
BUILDINGS = ["power", "refinery", "barracks", "factory", "tech", "airfield", "tower", "mslo"]
PILE, IDLE_TICKS = 6000, 660  # A queue may be kept free for a build order's next step for 600 ticks.


def random_order(draw):
    unit, building, count = draw.choice(UNITS), draw.choice(BUILDINGS), draw.choice([1, 3, 12])
    return draw.choice(
        [
            limit(unit, at_most=draw.choice([0, count])),
            limit(building, at_most=draw.choice([0, 2])),
            limit(unit, at_least=count),
            limit(unit, least_share=draw.choice([0.3, 0.6, 0.9])),
            limit(unit, most_share=0.3),
            build((unit, count)),
            build(building, (unit, count)),
            build((unit, count), building, (draw.choice(UNITS), 2)),
            task("expand", where=draw.choice(["22,21", "45,28"])),
            task("fortify", count=count),
            task("gather", who=[unit], count=count, where="24,22"),
            task("power", target=["nuke"]),
            task("sell", target=[building], count=1),
        ]
    )


class IdleWatch:
    """Gives the orders one after another, and finds the queues that stand idle beside a pile of money.

    It judges what is allowed from the orders and the state alone. A share in force may rightly idle a queue, so
    then only all of the army's queues together must not stand idle.
    """

    def __init__(self, orders):
        self.orders, self.given, self.idle, self.longest = orders, [], Counter(), Counter()

    def __call__(self, fight):
        if fight.tick % 300 == 0 and len(self.given) < len(self.orders):
            self.given.append(self.orders[len(self.given)])
            fight.insight.adopt(Doctrine(**QUIET, orders=[HOME, *self.given]))
        state, catalogue = fight.states[-1], fight.insight.catalogue()
        owned = [catalogue.kind[actor.type] for actor in (*state.units, *state.buildings)]
        allowed, shares = catalogue.fighter & ~catalogue.of("dog", "spy", "tanya", "demo_truck"), False
        for order in (order for order in self.given if order["kind"] == "limit"):
            named = catalogue.of(*order["of"])
            shares |= "least_share" in order or "most_share" in order
            if named[owned].sum() >= order.get("at_most", np.inf) or "most_share" in order:
                allowed = allowed & ~named
        queues = [queue for queue in state.production_queues if queue.type in ("Infantry", "Vehicle")]
        able = [queue for queue in queues if allowed[[catalogue.kind[name] for name in queue.buildable]].any()]
        working = any(queue.items for queue in state.production_queues if queue.type not in ("Building", "Defense"))
        rich = state.player.cash + state.player.resources > PILE
        for queue in queues:
            stalled = rich and queue in able and not queue.items and not (shares and working)
            self.idle[queue.type] = (self.idle[queue.type] + 6) * stalled
        self.longest |= self.idle


@pytest.mark.parametrize("seed", range(12))
def test_money_never_piles_up_beside_an_idle_queue(seed):
    draw = random.Random(seed)
    faction = draw.choice(["england", "russia"])
    watch = IdleWatch([random_order(draw) for _ in range(4)])
    actors = ALLIED if faction == "england" else RICH
    fight = play(*actors, orders=[HOME], faction=faction, on_step=watch, cash=25000, ticks=2400)
    assert fight.given(Produce) and max(watch.longest.values(), default=0) <= IDLE_TICKS, (watch.longest, watch.orders)
