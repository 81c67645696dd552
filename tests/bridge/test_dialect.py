"""An agent written for our protocol, behind the base mod."""

import gzip
import json
from pathlib import Path

import pytest

from bridge import commands as c
from bridge.connection import Connection
from bridge.dialect import BaseDialect
from bridge.framing import FrameReader, decode, frame, payload_of
from bridge.messages import CoarseMap, GameEnd, GameState, Hello, Party
from tests.support import Script

RECORDING = Path(__file__).parents[2].parent / "shared" / "recordings" / "base-wire-singles.jsonl.gz"


def actor(id, type, x=5, y=5, **more):
    return {"id": id, "type": type, "x": x, "y": y, "hp": 1, "maxHp": 1, **more}


def queue(type, *items, progress=0):
    buildable = ["e1", "e3"] if type == "Infantry" else ["powr", "proc"]
    return {"type": type, "items": items, "buildable": buildable, "currentItem": "".join(items[:1])} | {
        "currentProgress": progress
    }


class Game:
    """Sends base states, and has the agent answer each with the commands given."""

    def __init__(self, hello=None):
        self.agent = Script(self._story)
        self.dialect = BaseDialect(self.agent)
        self.tick = 0
        if hello:
            self.dialect.hello(hello)

    def _story(self, _):
        while True:
            yield self.commands

    def step(self, *commands, **fields):
        self.commands = commands
        self.tick += 10
        units = [actor(1, "e1", 3, 4, idle=True), actor(2, "e1", 6, 7)]
        data = {"tick": self.tick, "player": {"name": "me"}, "mapWidth": 8, "mapHeight": 8, "units": units} | fields
        sent = [json.loads(payload_of(command)) for command in self.dialect.step(GameState.model_validate(data))]
        return [(command["type"], command["data"]) for command in sent]

    def refused(self):
        self.step()
        return [(refusal.command, refusal.subject) for refusal in self.agent.state.refusals]


def test_the_hello_is_completed_from_the_zones_and_the_first_state():
    terrain = CoarseMap(cols=2, rows=2, cell_w=4, cell_h=4, grid=[1, 2, 2, 3])
    game = Game(Hello(player="me", faction="france", terrain=terrain))
    game.step()
    hello = game.agent.greeting
    assert (hello.protocol, hello.faction, hello.map.home, hello.map.ore) == (0, "france", (3, 4), [])
    assert hello.map.cells == ["#" * 8, *["#~~~####"] * 3, *["#...:::#"] * 3, "#" * 8]
    assert {"mcv", "3tnk"} <= {kind.name for kind in hello.catalogue}


@pytest.mark.parametrize(("buildable", "faction"), [(["3tnk", "ttnk"], "russia"), (["2tnk", "ctnk"], "germany")])
def test_without_a_hello_the_faction_is_told_by_what_can_be_built(buildable, faction):
    game = Game()
    game.step(productionQueues=[{"type": "Vehicle", "buildable": buildable}], buildings=[actor(9, "fact", 2, 2)])
    hello = game.agent.greeting
    assert (hello.player, hello.faction, hello.map.home) == ("me", faction, (2, 2))


def test_wrecks_and_markers_are_taken_out():
    game = Game()
    others = [actor(7, "3tnk"), actor(8, "3tnk.husk"), actor(9, "camera.spyplane"), actor(10, "powr")]
    game.step(enemies=others, capturables=[*others, actor(11, "oilb")], units=[actor(1, "e1"), actor(2, "mcv.husk")])
    state = game.agent.state
    assert [(enemy.id, enemy.cost) for enemy in state.enemies] == [(7, 1150), (10, 300)]
    assert [unit.id for unit in (*state.units, *state.capturables)] == [1, 11]


def test_orders_go_out_one_for_each_actor_or_as_the_nearest_thing():
    both = {"actor_ids": (1, 2)}
    assert Game().step(
        c.Move(**both, x=1, y=2),
        c.AttackMove(**both, x=1, y=2, assault=True),
        c.Stop(actor_ids=(2,)),
        c.Guard(actor_ids=(1,), target_id=2),
        c.Deploy(actor_ids=(1,)),
        c.RepairBuilding(actor_id=5),
    ) == [
        ("move", {"actor_id": 1, "x": 1, "y": 2}),
        ("move", {"actor_id": 2, "x": 1, "y": 2}),
        ("attack_move", {"actor_ids": [1, 2], "x": 1, "y": 2}),
        ("move", {"actor_id": 2, "x": 6, "y": 7}),
        ("attack_move", {"actor_ids": [1], "x": 6, "y": 7}),
        ("deploy", {"actor_id": 1}),
        ("repair_building", {"actor_id": 5}),
    ]


def test_what_the_mod_cannot_do_comes_back_as_a_refusal():
    game = Game()
    repair = c.RepairUnit(actor_ids=(1,), repair_building_id=5)
    shift = c.SupportPower(power_key="Chronoshift", x=1, y=1, from_x=2, from_y=2)
    assert game.step(c.Sell(actor_ids=(5,)), c.Scatter(actor_ids=(1, 2)), repair, shift) == []
    assert game.refused() == [("sell", "5"), ("scatter", ""), ("repair_unit", "1"), ("support_power", "Chronoshift")]
    assert game.step(repair, player={"earned": 0}) == [("repair_unit", {"actor_id": 1, "repair_building_id": 5})]


def test_nothing_is_picked_through_fog():
    game = Game()
    attacks = [c.Attack(actor_ids=(1,), target_id=target) for target in (7, 8)]
    seen = game.step(*attacks, enemies=[actor(7, "3tnk"), actor(8, "powr", 2, 6)])
    assert seen == [("attack", {"actor_id": 1, "target_id": target}) for target in (7, 8)]
    assert game.step(*attacks) == [("attack_move", {"actor_ids": [1], "x": 2, "y": 6})]
    assert game.refused() == [("attack", "1")]


def test_a_waypoint_waits_for_its_unit_and_a_new_order_drops_it():
    game = Game()
    route = [c.Move(actor_ids=(1,), x=n, y=1, queued=n > 1) for n in (1, 2, 3)]
    assert [data["x"] for _, data in game.step(*route)] == [1]
    assert game.step() == game.step(units=[actor(1, "e1", idle=False)]) == []
    assert [data["x"] for _, data in game.step()] == [2]
    game.step(c.Stop(actor_ids=(1,)))
    assert [game.step() for _ in range(4)] == [[]] * 4


def test_work_for_a_busy_queue_is_held_shown_and_sent_when_it_is_free():
    game = Game()
    busy = {"productionQueues": [queue("Infantry", "e1", progress=40)]}
    assert game.step(c.Produce(queue="Infantry", item="e3", count=3), **busy) == []
    assert game.step(*(c.CancelProduction(queue="Infantry", item=item) for item in ("e3", "e1")), **busy) == []
    assert game.agent.queue("Infantry").items == ["e1", "e3", "e3", "e3"]
    free = {"productionQueues": [queue("Infantry")]}
    assert game.step(c.Produce(queue="Infantry", item="e1"), **free) == [
        ("produce", {"queue": "Infantry", "item": "e3", "count": 2}),
        ("produce", {"queue": "Infantry", "item": "e1"}),
    ]
    assert [(refusal.command, refusal.subject) for refusal in game.agent.refusals] == [("cancel_production", "e1")]
    assert game.step(**free) == []


def test_an_exact_place_becomes_a_hint_once_the_building_is_finished():
    game = Game()
    place = c.PlaceBuilding(queue="Building", item="powr", x=0, y=4)
    assert game.step(place, productionQueues=[queue("Building", "powr", progress=99)]) == []
    assert game.step(place, productionQueues=[queue("Building", "powr", progress=100)]) == [
        ("place_building", {"queue": "Building", "item": "powr", "hint_x": 1, "hint_y": 4})
    ]
    assert [state.production_queues[0].done for state in game.agent.states] == [False, True]


@pytest.mark.parametrize(
    ("foe", "winner", "result"), [("you", "me", "win"), ("you", "you", "loss"), ("me", "me", None)]
)
def test_the_result_is_given_only_when_the_winners_name_settles_it(foe, winner, result):
    game = Game(Hello(player="me", faction="france", opponents=[Party(player=foe)]))
    game.dialect.end(GameEnd(winner=winner))
    assert game.agent.ending.result == result


@pytest.mark.skipif(not RECORDING.exists(), reason="needs the recorded frames")
@pytest.mark.parametrize("greeted", [True, False])
def test_a_recorded_match_reads_as_ours_do(greeted):
    def story(game):
        while True:
            yield c.Move(actor_ids=tuple(unit.id for unit in game.state.units), x=12, y=16)

    payloads = gzip.decompress(RECORDING.read_bytes()).splitlines()
    agent = Script(story)
    connection = Connection(lambda: agent)
    for payload in payloads if greeted else payloads[150:]:
        connection.receive(frame(payload))
    hello = agent.greeting
    assert hello.faction == decode(payloads[0]).faction or not greeted
    assert hello.faction in ("england", "france", "germany")
    assert abs(hello.map.home[0] - 95) <= 1 and hello.map.cells[11][95] == "."
    assert ("~" in hello.map.cells[48]) == greeted
    assert len(agent.states) == len(payloads) - (1 if greeted else 150)
    kinds = {kind.name: kind for kind in hello.catalogue}
    listed = {one.type for state in agent.states for one in (*state.units, *state.buildings, *state.enemies)}
    assert len(listed) > 10 and not any("wreck" in kinds[name].abilities for name in listed)
    sent = [json.loads(payload) for payload in FrameReader().feed(bytes(connection.outbox))]
    moves = [command["data"] for command in sent if command["type"] != "ack"]
    assert len(moves) == sum(len(state.units) for state in agent.states)
    assert all(set(move) == {"actor_id", "x", "y"} for move in moves)
