"""Whole matches: maps, opponents, teams, sockets and bad input."""

import random
import socket
import subprocess
import sys
import tempfile
import threading
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from scipy import ndimage

from battlefield.roles import roles_of
from bridge import commands as c
from bridge.arena import Arena
from bridge.arena.kinds import DATA
from bridge.arena.maps import generate
from bridge.framing import FrameReader, decode, frame, payload_of
from bridge.match import AGENT, FACTIONS, STOCK_BOTS, MatchSpec, Placed, Scenario, Seat
from bridge.rules import bundled_catalogue
from bridge.server import Server
from groundwork.problems import InputError
from tests.arena.agents import Builder, PlainScript, Recorder, at, ids
from tests.arena.conftest import RANGE

ROOT = Path(__file__).parents[2]
US, THEM = Seat(AGENT, "russia", 1, 1), Seat("normal", "england", 2, 2)
NUMBERS = ("x", "y", "from_x", "from_y", "start_x", "start_y", "end_x", "end_y", "count")
DUEL = MatchSpec("plains", 1, (US, THEM), 600)


@pytest.mark.parametrize("name", Arena().maps())
@pytest.mark.parametrize("seed", range(5))
def test_maps_are_joined_up_and_even(name, seed):
    info = generate(name, seed)
    cells = np.array([list(row) for row in info.cells])
    assert ndimage.label(np.isin(cells, [".", "b"]))[1] == 1
    assert len(info.spawns) == Arena().maps()[name]
    (near_ore,) = {sum(v for x, y, v in info.ore if abs(complex(x - sx, y - sy)) < 20) for sx, sy in info.spawns}
    assert near_ore > 15_000
    assert info == generate(name, seed) != generate(name, seed + 1)


@pytest.mark.parametrize(("bot", "faction"), list(zip(STOCK_BOTS, FACTIONS, strict=False)))
def test_a_plain_script_beats_each_opponent(bot, faction):
    agent = PlainScript()
    spec = MatchSpec("plains", 1, (replace(US, faction=faction), replace(THEM, bot=bot, faction="ukraine")), 25_000)
    outcome = Arena().play(spec, {0: agent})
    assert [seat.result for seat in outcome.seats] == ["win", "loss"]
    assert (agent.ending.result, agent.ending.tick, agent.ending.winner) == (
        "win",
        outcome.ticks,
        agent.greeting.player,
    )
    assert agent.ending.player.kills_cost == outcome.seats[0].kills_value > 10_000


@pytest.mark.parametrize("bot", STOCK_BOTS)
def test_each_opponent_beats_a_player_who_does_nothing(bot):
    outcome = Arena().play(MatchSpec("bay", 2, (US, replace(THEM, bot=bot)), 30_000), {0: Recorder()})
    assert [seat.result for seat in outcome.seats] == ["loss", "win"]


def test_allies_share_sight_and_the_victory():
    seats = (US, Seat(AGENT, "france", 2, 2), Seat(AGENT, "germany", 3, 1))
    tanks = tuple(Placed(2, "3tnk", 52, y) for y in range(3, 8))
    agents = {0: Recorder(), 1: Recorder(), 2: Recorder()}
    outcome = Arena([RANGE]).play(MatchSpec("range", 1, seats, 900, Scenario(tanks)), agents)
    assert [seat.result for seat in outcome.seats] == [agent.ending.result for agent in agents.values()]
    assert [seat.result for seat in outcome.seats] == ["win", "loss", "win"]
    assert [ally.faction for ally in agents[0].greeting.allies] == ["germany"]
    assert (len(agents[0].states[0].allies), len(agents[0].states[0].enemies)) == (6, 1)


def test_a_seed_repeats_in_another_process():
    spec = MatchSpec(
        "crossroads", 7, tuple(Seat(b, FACTIONS[i], i + 1, i % 2 + 1) for i, b in enumerate(STOCK_BOTS)), 4500
    )
    code = f"from bridge.arena import Arena; from bridge.match import *; print(Arena().play({spec}, {{}}).sync_hash)"
    there = int(subprocess.check_output([sys.executable, "-c", code], cwd=ROOT))
    assert there == Arena().play(spec, {}).sync_hash != Arena().play(replace(spec, seed=8), {}).sync_hash


def test_messages_survive_the_wire():
    agent = Builder(["powr"])
    assert Arena().play(DUEL, {0: agent}).seats[0].result == "timeout"
    assert [state.tick for state in agent.states] == list(range(6, 601, 6))
    for message in agent.greeting, agent.states[10], agent.ending:
        assert decode(payload_of(message)) == message


def test_what_is_not_modelled_is_not_offered(drill):
    def plan(state):
        ours = ids(state.units, "apc")
        return [
            c.PowerDown(actor_ids=ours),
            c.Infiltrate(actor_ids=ours, target_id=2),
            c.Guard(actor_ids=ours, target_id=1),
        ]

    agent = drill([("apc", 10, 10)], plan=at(6, plan), ticks=12)
    assert agent.refusals == ["the arena does not model that"] * 3
    assert not any({"cloak", "infiltrate"} & set(kind.abilities) for kind in agent.types.values())
    assert not (agent.types["pbox"].seats or agent.types["atek"].powers or agent.types["mech"].captures)


def test_every_type_has_the_role_that_it_has_on_openra(drill):
    def roles(types):
        return {kind.name: role for kind, role in zip(types, roles_of(types), strict=True)}

    offered, stock = roles(drill(ticks=6).greeting.catalogue), roles(bundled_catalogue())
    assert offered == {name: stock[name] for name in DATA["offered"]}


@pytest.mark.parametrize("seed", range(3))
def test_random_commands_break_nothing(drill, seed):
    rng = random.Random(seed)

    def plan(state):
        actors = [actor.id for actor in state.units + state.buildings + state.enemies] + [0, -1, 2**70]
        line = rng.choice(state.production_queues) if state.production_queues else None
        values = {name: rng.choice([rng.randrange(40)] * 9 + [-1, 10**30]) for name in NUMBERS}
        values |= {name: rng.choice(actors) for name in ("actor_id", "target_id", "repair_building_id", "transport_id")}
        values["power_key"] = rng.choice([power.key for power in state.support_powers] + ["?"])
        values |= {"actor_ids": rng.choices(actors, k=3), "queued": rng.random() < 0.2, "paused": False}
        values |= {"stance": "defend", "queue": line.type if line else "", "hint_x": 9, "hint_y": 9}
        values["item"] = rng.choice(line.items[:1] + line.buildable[:1] + ["?"]) if line else ""
        kinds = [kind for kind in c.COMMANDS.values() if kind is not c.Sell or rng.random() < 0.05]
        kinds = [k for k in kinds if all(name in values for name, f in k.model_fields.items() if f.is_required())]
        return [kind(**values) for kind in rng.sample(kinds, 4)]

    base = [("fact", 8, 10), ("proc", 12, 4), ("weap", 2, 16), ("fix", 8, 18), ("spen", 8, 32), ("afld", 14, 12)]
    army = [(kind, 18 + i, 20) for i, kind in enumerate(["e1", "e4", "4tnk", "arty", "yak", "heli", "tsla"])]
    army += [(kind, 18 + i, 22) for i, kind in enumerate(["e6", "e7", "medi", "apc", "jeep", "mnly", "brik", "camera"])]
    base += [("iron", 2, 22), ("pdox", 5, 22), ("apwr", 8, 23), ("apwr", 12, 23), ("apwr", 12, 17), ("lst", 22, 30)]
    theirs = [(kind, x, y + 7) for kind, x, y in army]
    agent = drill([*base, *army, ("dd", 20, 33)], theirs, plan=plan, ticks=1800, charged=True)
    for state in agent.states:
        assert min(state.player.cash, state.player.resources) >= 0
        for unit in state.units:
            allowed = {"land": ".", "sea": "~", "air": ".~#"}[agent.types[unit.type].domain]
            assert min(unit.x, unit.y) >= 0 and RANGE.cells[unit.y][unit.x] in allowed
            assert 0 < unit.hp <= unit.max_hp


@pytest.fixture
def address():
    with tempfile.TemporaryDirectory() as folder:
        yield str(Path(folder, "agent"))


def test_an_agent_on_a_socket_plays_as_it_does_in_process(address):
    server, agent = Server(), Builder(["powr", "barr"])
    server.listen(Path(address), lambda: agent)

    def serve():
        while not hasattr(agent, "ending") and server.poll(20):
            pass

    thread = threading.Thread(target=serve)
    thread.start()
    outcome = Arena().play(replace(DUEL, seats=(replace(US, address=address), THEM)), {})
    thread.join()
    server.close()
    assert outcome.sync_hash == Arena().play(DUEL, {0: Builder(["powr", "barr"])}).sync_hash
    assert (agent.ending.result, len(agent.last.buildings)) == ("timeout", 3)


def test_a_base_protocol_agent_is_obeyed_and_its_hanging_up_is_an_error(address):
    replies = [[], ['{"type":"deploy","data":{"actor_id":1}}', '{"type":"dance"}', '{"type":"move","data":{}}'], []]
    heard = []

    def serve():
        with listener.accept()[0] as peer:
            reader = FrameReader()
            while replies:
                for payload in reader.feed(peer.recv(1 << 20)):
                    heard.append(decode(payload))
                    peer.sendall(b"".join(frame(text.encode()) for text in [*replies.pop(0), '{"type":"ack"}']))

    with socket.create_server(address, family=socket.AF_UNIX) as listener:
        thread = threading.Thread(target=serve)
        thread.start()
        outcome = Arena().play(replace(DUEL, seats=(replace(US, address=address), THEM)), {})
        thread.join()
    assert ids(heard[-1].buildings, "fact")
    assert [refusal.reason for refusal in heard[-1].refusals] == ["unknown command", "actor_ids: Field required"]
    assert outcome.seats[0].result == "error"
    assert address in outcome.error


def test_nobody_at_the_address_is_an_error(address):
    assert "No such file" in Arena().play(replace(DUEL, seats=(replace(US, address=address), THEM)), {}).error


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"map": "planes"}, "Did you mean plains"),
        ({"seats": (US, replace(THEM, spawn=3))}, "from 1 to 2"),
        ({"seats": (US, replace(THEM, spawn=1))}, "of its own"),
        ({"seats": (US, replace(THEM, team=1))}, "two teams"),
        ({"seats": (US, replace(THEM, faction="spain"))}, "Unknown faction"),
        ({"seats": (US, replace(THEM, bot=AGENT))}, "Seat 1"),
        ({"scenario": Scenario((Placed(0, "spy", 5, 5),))}, "Unknown arena actor type"),
        ({"scenario": Scenario((Placed(0, "e1", 500, 5),))}, "off the map"),
        ({"scenario": Scenario((Placed(2, "e1", 5, 5),))}, "one of the match's seats"),
    ],
)
def test_a_bad_match_is_refused_with_its_cause(change, words):
    with pytest.raises(InputError, match=words):
        Arena().play(replace(DUEL, **change), {0: Recorder()})
