"""Lines, replies and standing orders, with staffs such as a user would write."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from groundwork.problems import InputError
from operational.dialogue.conversation import MOST_LINES, MOST_WAITING
from operational.dialogue.questions import sort_line
from operational.doctrine.model import SEED_DOCTRINE
from operational.doctrine.orders import MOST_ORDERS, BuildOrder, LimitOrder, PostureOrder, TaskOrder
from operational.reports import Explanation, OrderReport
from operational.staff import Advice, Staff
from tests.operational.battle import STEP, Battle
from tests.operational.doctrines import order_lists
from tests.operational.test_timing import Slow

NO_AIR, HOME = LimitOrder(of="air", at_most=0), PostureOrder(stance="come_home")
RAID, RIFLES = TaskOrder(do="raid", count=4), BuildOrder(items=["rifleman"])


class Literal(Staff):
    """Knows four orders by their words. When nothing was said, it writes `own`, if that is set."""

    instant = True

    def __init__(self):
        self.own, self.briefings = None, []

    def advise(self, briefing):
        self.briefings.append(briefing)
        standing, said = briefing.doctrine.orders, briefing.said
        if known := {"no air": NO_AIR, "home": HOME, "raid": RAID, "rifles": RIFLES}.get(said):
            return Advice(briefing.doctrine.amended(orders=[*standing, known]))
        if said == "cancel":
            return Advice(briefing.doctrine.amended(orders=standing[:-1]))
        if said == "ten":
            return Advice(briefing.doctrine.amended(orders=[*standing[:-1], dict(standing[-1]) | {"count": 10}]))
        if said:
            return Advice(unread=(said,))
        return Advice(None if self.own is None else SEED_DOCTRINE.amended(name="own", orders=self.own))


def said(battle, *texts):
    lines = [battle.operations.say(text) for text in texts]
    battle.run(STEP)
    return [line.reply.result(0).text for line in lines]


def remarks(battle, kind):
    return [remark.text for remark in battle.operations.conversation.remarks if remark.kind == kind]


def test_lines_of_one_tick_all_count_at_the_next_state_and_each_gets_its_reply():
    battle = Battle(Literal(), directive="no air").run(96)
    raid, ten, noise, again, cancel = said(battle, "raid", "ten", "xyzzy", "xyzzy", "cancel")
    assert raid.startswith("Understood: raid") and "(order 2)" in raid
    assert ten.startswith("Changed: raid") and "10" in ten
    assert noise == again == 'Not understood: "xyzzy". Nothing changes.'
    assert cancel.startswith("Withdrawn: raid")
    records = battle.operations.order_log.records.values()
    assert [(one.id, one.tick, one.text, one.status) for one in records] == [
        (1, 0, "no air", "waiting"),
        (2, 120, "raid", "withdrawn"),
    ]
    assert "(order 3)" in said(battle, "home")[0]


def test_an_order_that_is_given_again_is_not_called_withdrawn():
    _, again = said(Battle().run(48), "fall back", "fall back")
    assert again.startswith("Understood, as before: bring the army home") and "Withdrawn" not in again


def test_a_slow_staff_acknowledges_at_once_and_answers_each_line_in_turn():
    staff = Slow()
    battle = Battle(staff, directive="one", lockstep=False).run(48)
    lines = [battle.operations.say(text) for text in ("two", "two", "status")]
    battle.run(STEP)
    assert len(remarks(battle, "received")) == 3 and [line.reply.done() for line in lines] == [False, False, True]
    for _ in range(3):
        staff.answer()
        battle.run(STEP)
    assert [briefing.said for briefing in staff.briefings] == ["one", "two", "two"]
    assert all(line.reply.done() for line in lines)


def test_a_line_is_not_left_waiting_on_a_staff_that_hangs():
    staff = Slow()
    battle = Battle(staff, lockstep=False).run(48)
    line = battle.operations.say("turtle")
    battle.run(1560)
    staff.answer()
    assert "so the offline staff read this line" in line.reply.result(0).text and battle.doctrine.name == "turtle"


def test_the_end_of_the_match_answers_what_still_waits():
    battle = Battle(Literal()).run(48)
    line = battle.operations.say("raid")
    battle.operations.close()
    assert "match ended" in line.reply.result(0).text
    with pytest.raises(InputError, match="over"):
        battle.operations.say("raid")


def test_lines_beyond_the_limits_are_refused_to_their_sender():
    battle = Battle(Literal())
    for _ in range(MOST_WAITING):
        battle.operations.say("status")
    with pytest.raises(InputError, match=f"{MOST_WAITING} lines wait"):
        battle.operations.say("status")
    for _ in range(MOST_LINES - MOST_WAITING):
        battle.run(STEP).operations.say("status")
    with pytest.raises(InputError, match=f"limit of {MOST_LINES}"):
        battle.operations.say("status")
    assert len(remarks(battle.run(STEP), "reply")) == MOST_LINES


def test_unasked_a_staff_can_neither_end_nor_outrank_the_users_orders_nor_restart_its_own():
    staff = Literal()
    battle = Battle(staff, opening=SEED_DOCTRINE.amended(orders=[dict(HOME) | {"by": "staff"}]), directive="no air")
    users = battle.doctrine.orders
    staff.own = [RIFLES, TaskOrder(do="expand", after=1), PostureOrder(stance="attack", text="go")]
    rifles, expand, *rest = battle.run(4800).doctrine.orders
    assert tuple(rest) == users and [order.by for order in users] == ["user", "user"]
    assert (rifles.by, expand.by, expand.after) == ("staff", "staff", rifles.id)
    assert "cannot overrule your order 1" in battle.operations.history[1].notes[1]
    assert len(battle.operations.history) == 2 and "these stand: 1, 2" in battle.operations.history[1].notes[0]


@settings(max_examples=40, derandomize=True, deadline=None)
@given(order_lists, st.lists(order_lists, min_size=1, max_size=3))
def test_whatever_a_staff_writes_unasked_the_users_orders_come_last_and_unchanged(opening, drafts):
    staff = Literal()
    battle = Battle(staff, opening=SEED_DOCTRINE.amended(orders=opening))
    users = battle.doctrine.orders
    for staff.own in drafts:
        orders = battle.run(1584).doctrine.orders
        staffs = len(orders) - len(users)
        assert orders[staffs:] == users and {order.by for order in orders[:staffs]} <= {"staff"}


def test_finished_orders_make_room_and_no_id_is_used_twice():
    battle = Battle(Literal(), directive="no air")
    for id in range(2, 3 * MOST_ORDERS):
        assert said(battle, "rifles") == [f"Understood: build 1 rifleman (order {id})."]
        battle.reports = (OrderReport(id, "done"),)
    statuses = [record.status for record in battle.run(STEP).operations.order_log.records.values()]
    assert battle.doctrine.orders[0].id == 1 and set(statuses[1:]) == {"done"}


def test_an_order_reports_each_status_once_and_the_staff_is_shown_it():
    staff = Literal()
    battle = Battle(staff, directive="raid")
    for status, reason in [("waiting", "for 4"), ("under_way", ""), ("waiting", "for 2"), ("failed", "all were lost")]:
        battle.reports = (OrderReport(1, status, reason),)
        battle.run(96)
    told = [text.partition(") ")[2] for text in remarks(battle, "report")]
    assert told == ["is waiting: for 4.", "is under way.", "has failed: all were lost."]
    said(battle, "home")
    assert (staff.briefings[-1].reports, staff.briefings[-1].next_id) == (battle.reports, 2)


def test_questions_are_answered_from_the_state_without_the_staff_even_when_frozen():
    staff = Literal()
    battle = Battle(staff, opening=SEED_DOCTRINE.amended(orders=[NO_AIR]), frozen=True)
    battle.explanation = Explanation(army=("The reserve waits for 4 more",), production=("Building a refinery",))
    battle.add("e1", 3)
    battle.enemy("pbox")
    questions = ("why are you waiting", "What are you building?", "your orders?", "status", "where's the enemy", "raid")
    waiting, building, orders, status, enemy, order = said(battle.run(96), *questions)
    assert (waiting, building) == ("The reserve waits for 4 more.", "Building a refinery.")
    assert (
        orders.startswith("Order 1 (build no aircraft)")
        and "worth 300 credits" in status
        and "buildings known: 1 " in enemy
    )
    assert "frozen" in order and not staff.briefings


@pytest.mark.parametrize(
    ("topic", "lines"),
    [
        (
            "status",
            "status|Status report!|sitrep pls|how is the battle going?|how's it going|are we winning|?|any news",
        ),
        ("status", "how are we doing|what\u2019s happening|give me a status update|who's ahead?|can we win?|report"),
        ("army", "why are you waiting?|what are you waiting for|why aren't you attacking|why don't you attack?"),
        ("army", "when will you attack|where is the army?|can you tell me why the tanks are idle|what are you doing"),
        ("production", "what are you building?|whats in the queue|ok, what r u making|are you building tanks?"),
        ("orders", "what are your orders?|orders|list my orders|what did I tell you to do|what's the plan"),
        ("enemy", "what does the enemy have?|where are they|have you found their base"),
        ("economy", "how much money do we have|how's the economy?"),
        ("forces", "how many tanks do we have?|what have we got"),
        ("help", "help|what can I say?"),
    ],
)
def test_questions_in_many_wordings(topic, lines):
    assert {line: sort_line(line) for line in lines.split("|")} == dict.fromkeys(lines.split("|"), ([topic], ""))


@pytest.mark.parametrize(
    "line",
    [
        "can you build more tanks?",
        "would you please fall back?",
        "why don't you build some artillery?",
        "why not raid their ore?",
        "how about some aircraft?",
        "do as you see fit",
        "do not attack",
        "have the tanks go left",
        "when they attack, fall back",
        "when we have ten tanks attack",
        "what I want is tanks",
        "help our ally",
        "cancel my orders",
        "new orders: attack",
        "show them no mercy",
    ],
)
def test_an_order_is_no_question_however_it_is_put(line):
    assert sort_line(line) == ([], line)


@pytest.mark.parametrize(
    "line",
    [
        "can we take that fight?",
        "can we sell the conyard?",
        "should we attack?",
        "could we attack now",
        "shall we nuke their base?",
        "more tanks?",
        "do we need to sell the radar",
        "is it time to attack?",
    ],
)
def test_a_question_about_what_we_can_or_should_do_is_never_an_order(line):
    battle = Battle().run(48)
    (reply,) = said(battle, line)
    assert reply and not battle.doctrine.orders


@pytest.mark.parametrize("line", ["can we attack?", "attack slowly"])
@pytest.mark.parametrize(("answers", "orders"), [(["yes"], 1), (["no", "yes"], 0), (["how much money?", "yes"], 0)])
def test_an_offer_is_taken_only_by_a_yes_that_follows_it(line, answers, orders):
    battle = Battle().run(48)
    assert "attack with everything" in said(battle, line)[0] and not battle.doctrine.orders
    for answer in answers:
        said(battle, answer)
    assert len(battle.doctrine.orders) == orders


@pytest.mark.parametrize(
    ("line", "rest"),
    [
        ("I need help", "I need help"),
        ("got enough tanks yet?", ""),
        ("why the subs, don't build ships", "don't build ships"),
    ],
)
def test_a_call_for_help_and_an_order_after_a_question_reach_the_staff(line, rest):
    assert sort_line(line)[1] == rest


def test_a_line_may_ask_and_order_at_once():
    assert sort_line("what are you waiting for, attack!") == (["army"], "attack!")
    battle = Battle(Literal()).run(48)
    (reply,) = said(battle, "How much money do we have? home")
    assert "500 credits" in reply and "Understood: bring the army home" in reply
