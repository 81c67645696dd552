"""Which order replaces which, and who may replace whose."""

import pytest
from hypothesis import given, settings

from operational.doctrine.clashes import in_force, resolve
from operational.doctrine.model import SEED_DOCTRINE, Doctrine
from operational.doctrine.orders import BuildOrder, Comparison, LimitOrder, PostureOrder, TaskOrder, When
from operational.reports import OrderReport
from operational.staff import Advice, Staff
from tests.operational.battle import STEP, Battle
from tests.operational.doctrines import order_lists


def at(tick):
    return When(comparisons=[Comparison(gauge="tick", value=tick)])


def done(id, **more):
    return When(comparisons=[Comparison(gauge="order_done", order=id), *more.get("or_else", ())], any=bool(more))


def ban(*of, **keys):
    return LimitOrder(of=of, at_most=0, **keys)


def share(least, *of, **keys):
    return LimitOrder(of=of, least_share=least, **keys)


def task(do, *who, **keys):
    return TaskOrder(do=do, who=who, **keys)


def but(order, **changes):
    return order.model_copy(update=changes)


ATTACK, HOME, HOLD = (PostureOrder(stance=stance) for stance in ("attack", "come_home", "hold"))
TANKS_HOME, DEFEND = task("defend", "tank", where="our_base"), task("defend", where="our_base")
PICKET, ESCORT = task("defend", "tank", count=4, where="north"), task("guard", count=2, target="harvester")
RAID, TANKS = task("raid", count=3), BuildOrder(items=[{"of": "tank", "count": 30}])
FALL_BACK_IF = but(HOME, when=When(comparisons=[Comparison(gauge="odds", sign="<", value=1)]))


def standing_after(*lines):
    """Each line is an order or a list of them. The orders that stand are returned without their ids."""
    orders, next_id = (), 1
    for line in lines:
        new = [but(one, id=id) for id, one in enumerate(line if isinstance(line, list) else [line], next_id)]
        before, (orders, _), next_id = orders, resolve(orders, [*orders, *new]), next_id + len(new)
        assert resolve(before, orders) == (orders, [])
    return [but(order, id=0) for order in orders]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (share(0.9, "3tnk"), share(0.9, "v2_launcher")),
        (share(0.9, "tank"), ban("tank")),
        (share(0.5, "tank"), ban("vehicle")),
        (share(1, "tank", "rocket_soldier"), share(1, "tank", "siege")),
        (ban("yak"), LimitOrder(of="yak", at_most=2)),
        (ban("tank"), TANKS),
        (ban("air"), ban("air", until=at(900))),
        (LimitOrder(of="harvester", at_least=6), LimitOrder(of="harvester", at_most=4)),
        (TANKS, ban("vehicle")),
        (TANKS, share(1, "infantry")),
        (HOME, ATTACK),
        (HOME, HOME),
        (HOLD, task("gather", where="north")),
        (ATTACK, DEFEND),
        (ATTACK, but(ATTACK, when=at(900))),
        (but(ATTACK, when=at(900)), ATTACK),
        (but(ATTACK, when=at(900)), HOME),
        (TANKS_HOME, ATTACK),
        (TANKS_HOME, task("attack", where="north")),
        (TANKS_HOME, task("attack", "tank")),
        (task("attack", "light_tank"), TANKS_HOME),
        (task("attack", "tank"), DEFEND),
        (task("defend", where="north"), ATTACK),
        (RAID, HOME),
        (RAID, HOLD),
        (PICKET, HOME),
        (PICKET, PostureOrder(keep_out=["north"])),
        (PostureOrder(keep_out=["north"]), PICKET),
        (PostureOrder(first="power"), PostureOrder(first="harvester")),
        (task("power", target="nuke"), PostureOrder(hold_powers="nuke")),
    ],
)
def test_the_later_order_replaces_the_earlier(old, new):
    assert standing_after(old, new) == [new]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (share(0.9, "medium_tank"), ban("air")),
        (share(0.5, "tank"), share(0.5, "rocket_soldier")),
        (share(1, "vehicle"), share(0.9, "tank")),
        (ban("yak"), share(0.9, "air")),
        (LimitOrder(of="harvester", at_least=6), ban("vehicle")),
        (LimitOrder(of="harvester", at_least=4), LimitOrder(of="harvester", at_most=8)),
        (share(0.9, "infantry"), share(0.9, "tank", when=at(900))),
        (TANKS, TANKS),
        (ATTACK, task("defend", "siege", where="our_base")),
        (ATTACK, but(HOME, until=at(900))),
        (HOME, but(ATTACK, when=at(900))),
        (HOME, DEFEND),
        (DEFEND, HOME),
        (FALL_BACK_IF, ATTACK),
        (but(ATTACK, when=at(900)), DEFEND),
        (PICKET, ATTACK),
        (PICKET, HOLD),
        (but(TANKS_HOME, count=2), ATTACK),
        (task("defend", "tank", where="north"), ATTACK),
        (ESCORT, ATTACK),
        (ESCORT, HOME),
        (PostureOrder(hold_powers="nuke"), task("power", target="nuke")),
        (task("attack", via="left"), task("attack", via="right", together_with=1)),
    ],
)
def test_both_orders_stand(old, new):
    assert standing_after(old, new) == [old, new]


@pytest.mark.parametrize(
    ("old", "new", "left"),
    [
        (ban("air", "naval"), share(0.9, "air"), ban("naval")),
        (ban("siege"), BuildOrder(items=["artillery"]), ban("v2_launcher")),
        (share(1, "tank", "dog"), ban("dog"), share(1, "tank")),
        (share(0.9, "tank"), share(0.25, "siege"), share(0.75, "tank")),
        (BuildOrder(items=["tank", "pbox"]), ban("defence"), BuildOrder(items=["tank"])),
        (PostureOrder(stance="attack", odds=0, first="power"), HOME, PostureOrder(first="power")),
        (task("attack", "tank", "infantry"), TANKS_HOME, task("attack", "infantry")),
    ],
)
def test_only_the_part_that_is_contradicted_goes(old, new, left):
    assert standing_after(old, new) == [left, new]


def test_shares_never_add_up_to_more_than_the_whole():
    halves = [share(0.5, name) for name in ("siege", "tank", "infantry")]
    assert standing_after(*halves) == halves[1:]


def test_units_named_in_the_same_line_are_an_exception_to_the_whole_army():
    assert standing_after([TANKS_HOME, ATTACK]) == [TANKS_HOME, ATTACK]


def test_a_share_that_waits_for_a_build_order_is_replaced_too():
    opening, switch = BuildOrder(items=["power"]), share(0.9, "v2_launcher")
    assert standing_after([opening, share(0.9, "3tnk", after=1)], switch) == [opening, switch]


def test_what_waits_for_a_withdrawn_order_is_withdrawn_unless_it_can_begin_without():
    either = done(1, or_else=at(900).comparisons)
    before = Doctrine(orders=[TANKS, but(ATTACK, when=done(1)), but(RAID, after=2), but(PICKET, when=either)]).orders
    (picket,), notes = resolve(before, before[1:])
    assert picket.when.comparisons == at(900).comparisons
    assert notes == [
        "Order 2 waited for order 1, so it is withdrawn too.",
        "Order 3 waited for order 2, so it is withdrawn too.",
    ]
    assert resolve(before, before[1:], ended=[1]) == (before[1:], [])


def test_an_amended_order_keeps_the_exceptions_that_were_made_to_it():
    before = Doctrine(orders=[ATTACK, TANKS_HOME]).orders
    after = (but(before[0], odds=2), before[1])
    assert resolve(before, after) == (after, [])


@settings(max_examples=150, derandomize=True, deadline=None)
@given(order_lists, order_lists)
def test_resolving_twice_changes_nothing(old, new):
    orders = Doctrine(orders=[but(one, id=0) for one in (*old, *new)][:24]).orders
    before, _ = resolve((), orders[: len(old)])
    once, _ = resolve(before, [*before, *orders[len(old) :]])
    assert resolve(before, once)[0] == resolve(once, once)[0] == once


def fates(*orders_and_ticks):
    orders = Doctrine(orders=[order for order, _ in orders_and_ticks]).orders
    left = in_force(orders, {id: tick for id, (_, tick) in enumerate(orders_and_ticks, 1)})
    return ["holds" if left[one.id].for_now else "paused" if left[one.id].for_good else "ended" for one in orders]


def test_an_order_that_waited_displaces_others_when_it_begins():
    timed = but(ATTACK, when=at(900))
    assert fates((HOME, 0), (TANKS_HOME, 5), (timed, 900)) == ["ended", "ended", "holds"]
    assert fates((timed, 900), (DEFEND, 5)) == ["holds", "ended"]
    assert fates((timed, 900), (TANKS_HOME, 5)) == ["holds", "holds"]
    assert fates((but(TANKS_HOME, when=at(900)), 900), (ATTACK, 5)) == ["holds", "holds"]
    assert fates((but(timed, by="ally"), 900), (HOME, 5)) == ["ended", "holds"]


def test_an_order_with_an_end_only_suspends():
    truce = but(HOME, until=at(1800))
    assert fates((ATTACK, 0), (truce, 5)) == ["paused", "holds"]
    assert fates((but(ATTACK, when=at(900)), 900), (truce, 5)) == ["paused", "holds"]


def test_a_passing_ban_takes_no_step_out_of_a_build_order():
    orders = Doctrine(orders=[BuildOrder(items=["tank", "pbox"]), ban("defence", until=at(900))]).orders
    assert in_force(orders, {1: 0, 2: 5})[1].for_now == orders[0]


class Clerk(Staff):
    """Writes whatever it is handed, with no thought for rank or clashes."""

    instant = True

    def advise(self, briefing):
        return Advice(briefing.doctrine.amended(orders=self.write(briefing.doctrine.orders)) if briefing.said else None)


def hear(battle, write, speaker=""):
    battle.operations.staff.write = write
    line = battle.operations.say("attack now", speaker)
    battle.run(STEP)
    return line.reply.result(0).text


def owned(*orders):
    return Battle(Clerk(), opening=SEED_DOCTRINE.amended(orders=orders)).run(STEP)


@pytest.mark.parametrize(
    ("write", "note"),
    [
        (lambda orders: [], "cannot change or withdraw my owner's orders, so these stand: 1"),
        (lambda orders: [but(orders[0], stance="attack")], "cannot change or withdraw"),
        (lambda orders: [*orders, ATTACK], "cannot overrule my owner's order 1"),
        (lambda orders: [*orders, task("sell", target="radar"), but(TANKS, after=2)], "cannot order anything sold"),
    ],
)
def test_an_ally_cannot_sell_or_touch_the_owners_orders(write, note):
    battle = owned(HOME)
    before = battle.doctrine.orders
    reply = hear(battle, write, "Boris")
    assert battle.doctrine.orders == before and note in reply and reply.endswith("Nothing changes.")


def test_an_ally_outranks_the_staff_and_yields_to_the_owner():
    battle = owned(ban("air"))
    assert hear(battle, lambda orders: [*orders, ATTACK], "Boris").startswith("Understood: attack")
    assert [order.by for order in battle.doctrine.orders] == ["ally", "user"]
    assert "Withdrawn: attack" in hear(battle, lambda orders: [*orders, HOME])


def test_an_order_that_was_replaced_in_the_field_is_not_shown_to_the_staff_again():
    battle = owned(HOME, but(ATTACK, when=at(24)))
    battle.reports = (OrderReport(1, "withdrawn", "order 2 took its place"), OrderReport(2, "under_way"))
    assert hear(battle.run(STEP), lambda orders: [*orders, TANKS]) == "Understood: build 30 tanks (order 3)."
    assert [order.id for order in battle.doctrine.orders] == [2, 3]
