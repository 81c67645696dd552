import pytest

from bridge.arena import Arena
from bridge.commands import AttackMove, Harvest, Move, SupportPower
from bridge.match import AGENT, FACTIONS, MatchSpec, Seat
from bridge.messages import Power, Queue
from operational.doctrine.model import Doctrine
from stavka.config.model import Config
from strategic.army.command_buffer import ESCAPE, CommandBuffer
from strategic.base.treasury import Purchase, Treasury
from strategic.compiler import compile_plan
from strategic.trees.cause import Trace
from strategic.trees.nodes import Condition, Gauge, Threshold, Tree, do, first_of, walk, when
from tests.play.battle import Battle
from tests.play.maps import field_with, hello, row, state

CONFIG = Config.load().strategic


def trees(**weights):
    return compile_plan(Doctrine(**weights), CONFIG).trees()


@pytest.mark.parametrize(
    ("field", "gate", "mission"),
    [("vehicle_weight", 0.2, "battery"), ("vehicle_weight", 0.3, "repair"), ("capture_priority", 0.1, "capture"),
     ("transport_assault", 0.1, "mounted"), ("air_weight", 0.1, "air"), ("naval_weight", 0.1, "fleet")],
)  # fmt: skip
def test_a_subtree_is_there_from_exactly_its_gate(field, gate, mission):
    assert mission in trees(**{field: gate}) and mission not in trees(**{field: gate - 0.01})


def test_weights_become_thresholds_and_node_ids_stay_the_same():
    timid, bold = (dict(walk(trees(aggression=weight)["assault"])) for weight in (0, 1))
    assert timid.keys() == bold.keys()
    changed = [
        key for key, node in timid.items() if isinstance(node, Condition) and node.threshold > bold[key].threshold
    ]
    assert changed and all("aggression" in timid[key].source for key in changed)


def test_a_condition_keeps_its_value_and_each_tree_its_own_context():
    def tree(context):
        return Tree(
            first_of(
                "root", when(Gauge("x", lambda c: c["x"]) > Threshold(2, "why"), do(lambda c: c.update(ran=1), "act"))
            ),
            context,
        )

    low, high = tree({"x": 1}), tree({"x": 3})
    low.tick()
    high.tick()
    assert (low.doing, high.doing) == ("", "act")
    assert [(node.value, node.threshold, node.source) for _, node in low.nodes if isinstance(node, Condition)] == [
        (1, 2, "why")
    ]


def test_orders_are_grouped_urgent_first_and_not_repeated():
    field = field_with(row(1, "e1", 3, 10, 10))
    orders = CommandBuffer(field, Trace())

    def round_():
        orders.go([1], AttackMove, 20 + 20j)
        orders.go([2], AttackMove, 20 + 20j)
        orders.go([3], Move, 2 + 2j, ESCAPE)
        return [sent.command for sent in orders.flush(CONFIG.attention)]

    assert round_() == [Move(actor_ids=(3,), x=2, y=2), AttackMove(actor_ids=(1, 2), x=20, y=20)]
    assert round_() == []
    field.update(state(700, row(1, "e1", 3, 10, 10)))
    assert len(round_()) == 2, "they still stand idle"


def test_cheap_units_do_not_starve_dear_ones():
    field = field_with()
    kinds = field.catalogue.kind
    treasury, wishes = (
        Treasury(field),
        [Purchase(kinds["e1"], "infantry"), Purchase(kinds["3tnk"], "vehicle")],
    )
    field.queues = {name: Queue(type=name) for name in ("Infantry", "Vehicle")}
    for _ in range(200):
        treasury.settle(wishes, {"infantry": 0.25, "vehicle": 0.75}, horizon=400)
    assert treasury.spent["vehicle"] / treasury.spent["infantry"] == pytest.approx(3, rel=0.15)


@pytest.mark.parametrize(
    ("faction", "bot"), list(zip(FACTIONS, ("normal", "rush", "turtle", "naval", "rush"), strict=True))
)
def test_every_faction_builds_a_base_and_an_army_in_the_arena(faction, bot):
    agent = Battle()
    Arena().play(MatchSpec("plains", 3, (Seat(AGENT, faction, 1, 1), Seat(bot, "england", 2, 2)), 4500), {0: agent})
    assert len(agent.own("proc")) >= 3 and (agent.own("barr") or agent.own("tent"))
    assert len(agent.own("e1")) >= 10 and len(agent.own("e3")) >= 3
    for roster in agent.rosters:
        members = [unit for _, squad in roster for unit in squad]
        assert len(members) == len(set(members)), "a unit is in two squads"


def test_a_nuke_that_finds_no_rich_target_is_not_held_for_ever():
    agent = Battle({"superweapon_priority": 1})
    agent.hello(hello(spawns=[(54, 34)]))
    key = agent.types["mslo"].powers[0].key
    for tick in range(600, 1800, 60):
        seen = state(tick, [(1, "mslo", 5, 5)], [(9, "powr", 44, 30)] if tick == 600 else [])
        seen.support_powers = [Power(key=key, ready=tick > 660)]
        agent.step(seen)
    tick, order = next((tick, order) for tick, order in agent.orders if isinstance(order, SupportPower))
    assert tick > 660 + agent.config.strategic.powers.held_ticks and (order.x, order.y) == (54, 34)


@pytest.mark.parametrize(("left", "moved"), [(0, True), (400, False)])
def test_a_harvester_leaves_a_bare_field_for_a_full_one(left, moved):
    near, far = ([(x + dx, 10 + dy, 400) for dx in range(4) for dy in range(4)] for x in (10, 30))
    agent = Battle()
    agent.hello(hello(ore=near + far))
    seen = state(600, [(1, "proc", 6, 6), *row(2, "harv", 3, 11, 10)])
    seen.ore = [(x, y, left) for x, y, _ in near]
    for harvester in seen.units:
        harvester.idle, harvester.activity = False, "harvest"
    agent.step(seen)
    assert [(len(order.actor_ids), order.x) for order in agent.given(Harvest)] == [(1, 30)] * moved
