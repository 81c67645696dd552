"""Orders that follow one another, or come in parts, as the game's state shows them carried out."""

import random

import numpy as np
import pytest

from bridge.commands import Sell
from operational.doctrine.clashes import resolve
from operational.doctrine.model import Doctrine
from tests.play.battle import base, battle, many
from tests.play.conftest import arena
from tests.play.test_orders import HOME, RICH, THRIFTY, at, limit, posture, task
from tests.support import theirs

IDLE = THRIFTY | {"infantry_weight": 0, "vehicle_weight": 0, "aggression": 0}
"""It builds and sends nothing unbidden."""
TANKS = many(0, "3tnk", 6, 24, 20)
OUT = 40
"""A column of the map that only an attack passes."""


def build(*items, **keys):
    return {"kind": "build", "items": [{"of": name, "count": count} for name, count in items], **keys}


def done(id):
    return {"comparisons": [{"gauge": "order_done", "order": id}]}


def play(script, *actors, leanings=IDLE, watch=None, **options):
    """`script` has, by tick, the orders that stand from then on. A tuple of such lists is several lines in a pause."""
    history = []

    def on_step(fight):
        history.append((fight.tick, fight.insight.reports()))
        if watch:
            watch(fight)
        lines = script.get(fight.tick or None, ())
        for orders in lines if isinstance(lines, tuple) else [lines]:
            fight.insight.adopt(Doctrine(**leanings, orders=orders))

    fight = battle(arena(), *actors, doctrine=leanings | {"orders": script.get(0, [])}, on_step=on_step, **options)
    fight.left_at = lambda id: next(tick for tick, reports in history if reports.get(id, [""])[0] == "under_way")
    return fight


def statuses(fight):
    return [status for status, _ in fight.insight.reports().values()]


def test_a_later_share_replaces_one_that_had_waited_for_a_build_order():
    first = [build(("power", 1)), limit("3tnk", least_share=0.9, after=1)]
    script = {0: first, 900: [*first, limit("v2_launcher", least_share=0.9)]}
    fight = play(script, *RICH, leanings=THRIFTY, cash=15000, ticks=3600)
    assert statuses(fight) == ["done", "withdrawn", "under_way"] and fight.built["v2rl"] >= 4 >= fight.built["3tnk"]


@pytest.mark.parametrize("waits", [{"when": done(1)}, {"after": 1}])
def test_what_waits_for_a_cancelled_order_never_begins(waits):
    attack = posture(stance="attack", id=2, **waits)
    fight = play({0: [build(("tank", 30), id=1), attack], 60: [attack]}, *RICH, *TANKS, cash=2000, ticks=600)
    assert statuses(fight) == ["withdrawn"] and fight.track("3tnk").real.max() < OUT


def test_an_order_stops_waiting_for_one_that_cannot_be_done():
    fight = play({0: [build(("2tnk", 1)), posture(stance="attack", when=done(1))]}, *TANKS, ticks=90)
    assert statuses(fight) == ["impossible", "failed"]


def test_a_build_order_that_is_amended_or_cut_does_not_start_again():
    script = {
        0: [build(("e2", 1), ("e1", 2), ("e3", 9))],
        900: [build(("e2", 1), ("e1", 3), ("e3", 9))],
        1200: [build(("e2", 1), ("e1", 3), ("e3", 9)), limit("e3", at_most=0, when=at(1300))],
    }
    fight = play(script, *RICH, cash=5000, ticks=1600)
    assert (fight.built["e2"], fight.built["e1"], statuses(fight)[0]) == (1, 3, "done") and fight.built["e3"] < 9


def test_units_are_built_ahead_so_that_the_parts_leave_together_and_on_time():
    orders = [
        limit("infantry", least_share=0.9),
        task("attack", who=["3tnk"], count=3, when=at(2700)),
        task("attack", who=["infantry"], when=at(2700), together_with=2),
    ]
    fight = play({0: orders}, *RICH, *many(0, "e1", 4, 24, 20), cash=9000, ticks=2800)
    assert 2700 <= fight.left_at(2) == fight.left_at(3) < 2750 and fight.built["3tnk"] == 3


def test_a_part_that_is_ready_waits_for_one_that_is_being_built():
    parts = [task("attack", who=["e1"]), task("attack", who=["3tnk"], count=1, together_with=1)]
    fight = play({0: parts}, *RICH, *many(0, "e1", 4, 24, 20), cash=5000, ticks=900)
    assert 500 < fight.left_at(1) == fight.left_at(2)


@pytest.mark.parametrize("party", [{}, {"share": 0.5}, {"who": ["tank", "infantry"]}])
def test_two_flanks_share_the_army_and_leave_together(party):
    flanks = [task("attack", via="left", **party), task("attack", via="right", together_with=1, **party)]
    fight = play({0: flanks}, *TANKS, *many(0, "e1", 5, 24, 23), ticks=90)
    assert sorted(map(len, fight.squads("task"))) == [5, 6] and fight.left_at(1) == fight.left_at(2)


def test_parts_do_not_wait_for_ever_for_units_that_do_not_come():
    parts = [
        task("attack", who=["3tnk"], count=5, via="left"),
        task("attack", who=["3tnk"], count=5, via="right", together_with=1),
        task("attack", who=["v2rl"], count=2, together_with=1),
    ]
    fight = play({0: parts}, *TANKS, config={"strategic": {"detachments": {"muster_ticks": 100}}}, ticks=480)
    assert statuses(fight) == ["under_way", "under_way", "failed"] and list(map(len, fight.squads("task"))) == [3, 3]


def test_an_order_that_waits_for_a_beacon_holds_no_units():
    orders = [task("attack", where="beacon"), task("attack", where="centre")]
    fight = play({0: orders}, *TANKS, map="doubles", ally=3, ticks=90)
    assert statuses(fight) == ["waiting", "under_way"] and list(map(len, fight.squads("task"))) == [6]


def test_an_order_that_is_amended_and_restored_in_a_pause_keeps_its_squad_and_can_be_recalled():
    picket = task("defend", who=["tank"], count=4, where="45,26", id=1)
    script = {0: [picket], 600: ([picket | {"count": 10}], [picket]), 900: [picket, posture(stance="come_home")]}
    fight = play(script, *TANKS, ticks=1700)
    assert len(fight.squads("task", 140)) == 1 and fight.places("3tnk", 140).real.max() > OUT
    assert not fight.squads("task") and np.abs(fight.places("3tnk") - HOME).max() < 18


def test_an_attack_with_everything_takes_the_tanks_that_were_brought_back_but_not_those_excepted():
    back, attack = task("defend", who=["tank"], where="our_base"), posture(stance="attack")
    script = {0: [back], 60: [back, attack, task("defend", who=["siege"], where="our_base")]}
    fight = play(script, *TANKS, *many(0, "v2rl", 2, 24, 23), ticks=700)
    assert fight.places("3tnk").real.min() > OUT > fight.track("v2rl").real.max()


def test_a_task_resumes_after_an_order_with_an_end():
    picket = task("defend", who=["tank"], count=4, where="45,26")
    fight = play({0: [picket, posture(stance="come_home", when=at(30), until=at(600))]}, *TANKS, ticks=1400)
    assert fight.places("3tnk", 95).real.max() < 32 and (fight.places("3tnk").real > OUT).sum() == 4


def random_order(draw, id, tick):
    who = draw.choice([[], [], ["tank"], ["e1"], ["tank", "infantry"]])
    party = {"who": who} | draw.choice([{}, {}, {"count": draw.randint(1, 4)}, {"share": 0.5}])
    place = draw.choice(["our_base", "30,24", "36,20"])
    order = draw.choice(
        [
            posture(stance=draw.choice(["attack", "press", "hold", "come_home"])),
            task(draw.choice(["defend", "gather", "raid", "hunt"]), where=place, **party),
            task("attack", where="36,20", together_with=draw.choice([0, id - 1]), **party),
            task("gather", where=place, **party),
            task("scout", where="40,28"),
            task("sell", target=["power"], count=1),
            build(("e3", draw.randint(1, 2))),
            limit("infantry", at_most=0),
        ]
    )
    earlier = {"after": draw.randint(1, id - 1)} if id > 1 else {}
    timing = draw.choice([{}, {}, {}, {"when": at(tick + 90)}, {"until": at(tick + 150)}, earlier])
    return order | timing | {"id": id, "by": draw.choice(["user", "user", "user", "ally", "staff"])}


def random_script(seed):
    """Lines that add, amend, withdraw and restore orders, some of them in a pause."""
    draw, script, versions = random.Random(seed), {}, [()]
    for id, tick in enumerate(sorted(draw.choices(range(6, 900, 90), k=10)), 1):
        before = orders = list(versions[-1])
        move = draw.choice(["add"] * 5 + ["amend", "withdraw", "restore"]) if before else "add"
        if move == "add":
            orders = [*before, random_order(draw, id, tick)]
        elif move == "restore":
            orders = versions[-2]
        else:
            old = draw.choice(before)
            amended = [old.model_copy(update={"count": 2, "share": 0})] if old.kind == "task" else [old]
            orders = [one for order in before for one in ([order] if order != old else amended * (move == "amend"))]
        versions.append(resolve(before, Doctrine(orders=orders).orders)[0])
        script[tick] = (*script.get(tick, ()), list(versions[-1]))
    return script


class Auditor:
    """Checks every state against the orders' reports."""

    def __init__(self, script):
        self.script, self.orders, self.changed, self.seen = script, {}, 0, {}

    def __call__(self, fight):
        reports = fight.insight.reports()
        if fight.tick > self.changed:
            for id, members in fight.insight.errands():
                assert id in self.orders and reports[id][0] in ("waiting", "under_way", "failed"), (id, members)
                self.seen[id] = self.seen.get(id, 0) + (reports[id][0] == "failed")
                assert self.seen[id] < 10, f"a squad of order {id} goes on after it failed"
        for id, order in self.orders.items():
            status, reason = reports.get(id, ("", ""))
            if status == "done" and reason != "its time is up" and order not in self.seen:
                self.seen[order] = True
                assert self.is_true(order, fight), (order, reason)
        if lines := self.script.get(fight.tick):
            self.orders, self.changed = {order.id: order for order in lines[-1]}, fight.tick

    @staticmethod
    def is_true(order, fight):
        units = np.array([complex(unit.x, unit.y) for unit in fight.states[-1].units if unit.type != "harv"])
        if order.kind == "build":
            return fight.built["e3"] >= order.items[0].count
        assert order.kind == "task", "limits and postures are never done"
        if order.do == "sell":
            return bool(fight.given(Sell))
        if order.do == "attack":
            return fight.kills >= fight.types["silo"].cost
        if order.do in ("gather", "scout"):
            goal = HOME if order.where == "our_base" else complex(*map(int, order.where.split(",")))
            return np.abs(units - goal).min() < (24 if order.where == "our_base" else 8)
        return order.do == "hunt"


@pytest.mark.parametrize("seed", range(16))
def test_in_any_sequence_no_squad_outlives_its_order_and_what_is_done_is_so(seed):
    script = random_script(seed)
    army = [*many(0, "1tnk", 4, 24, 20), *many(0, "e1", 4, 24, 22)]
    script[1200] = ([],)
    fight = play(script, *base(), *army, theirs("silo", 37, 20), watch=Auditor(script), cash=4000, ticks=1230)
    assert not fight.squads("task")
