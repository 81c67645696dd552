"""Agents that run elsewhere, and games that wait for nobody, on the real engine."""

import dataclasses
import socket
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from bridge import commands as c
from bridge.match import AGENT, MatchSpec, Placed, Scenario, Seat
from bridge.openra import host
from tests.bridge.wire import Peer, eventually, serving
from tests.support import Script, duel, ours, play

pytestmark = pytest.mark.openra
ACK = {"type": "ack", "data": {"status": "ok"}}


def seated_at(path, *actors, **options):
    spec = duel(*actors, **options)
    return dataclasses.replace(spec, seats=(dataclasses.replace(spec.seats[0], address=str(path)), spec.seats[1]))


def against_peer(openra, path, spec, behave):
    """Plays with a hand-written agent, which `behave` is, listening at `path`."""
    with socket.socket(socket.AF_UNIX) as listener, ThreadPoolExecutor() as pool:
        listener.bind(str(path))
        listener.listen()
        listener.settimeout(60)

        def agent():
            with Peer(listener.accept()[0]) as peer:
                return behave(peer)

        heard = pool.submit(agent)
        return openra.play(spec, {}), heard.result()


def deploy(game):
    yield c.Deploy(actor_ids=game.ids("mcv"))
    yield from game.until(lambda: game.own("fact"))


def test_a_base_protocol_agent_takes_a_seat(openra, path):
    def behave(peer):
        heard = []
        for message in peer:
            heard.append(message)
            if message["data"].get("tick") == 10:
                peer.send({"type": "deploy", "data": {"actor_id": message["data"]["units"][0]["id"]}})
                peer.send({"type": "move", "data": {"actor_id": None, "x": 1.5}}, {"data": {}}, [], {"type": "stop"})
            peer.send(ACK)
        return heard

    outcome, (hello, *states, end) = against_peer(openra, path, seated_at(path, ticks=100), behave)
    assert not outcome.error
    assert (len(hello["data"]["terrain"]["grid"]), end["type"]) == (1024, "game_end")
    assert [state["data"]["tick"] for state in states] == list(range(10, 101, 10))
    assert not {"visible", "ore", "refusals", "allies"} & set(states[0]["data"])
    assert set(states[0]["data"]["units"][0]) == {"id", "type", "x", "y", "hp", "maxHp", "idle", "cargoCount"}
    assert [building["type"] for building in states[-1]["data"]["buildings"]] == ["fact"]


def test_a_lockstep_seat_that_is_empty_or_never_acks_is_an_error(openra, path, monkeypatch):
    assert "no agent is listening" in openra.play(seated_at(path), {}).error
    monkeypatch.setattr(host, "ACK_TIMEOUT_MS", 100)
    assert "without an ack" in against_peer(openra, path, seated_at(path), list)[0].error


def test_real_time_does_not_wait_for_an_agent_that_reads_nothing(openra, path):
    with socket.socket(socket.AF_UNIX) as deaf:
        deaf.bind(str(path))
        deaf.listen()
        outcome = openra.play(seated_at(path, ticks=2000, tick_ms=1), {})
    assert (outcome.error, outcome.ticks) == ("", 2000)


def test_an_agent_that_falls_behind_skips_states_and_loses_nothing(openra):
    def story(game):
        yield from game.wait(60)
        yield c.Stop(actor_ids=(9001,))
        yield
        time.sleep(1.5)
        yield c.Stop(actor_ids=(9002,))

    def ore(script):
        return {(x, y): left for state in script.states for x, y, left in state.ore}

    actors = ours("proc", 16, 9), ours("harv", 19, 7)
    slow = play(openra, story, *actors, ticks=900, tick_ms=4)
    assert max(b.tick - a.tick for a, b in zip(slow.states, slow.states[1:], strict=False)) > 60
    assert [refusal.subject for refusal in slow.refusals] == ["9001", "9002"]
    assert ore(slow) == ore(play(openra, None, *actors, ticks=900)) != {}
    # On a busy machine the first states may leave before the agent has asked for extensions.
    extended = [bool(state.visible) for state in slow.states]
    assert extended[-1] and extended == sorted(extended)


@pytest.mark.parametrize("kind", ["unix", "tcp"])
def test_a_restarted_agent_rejoins_and_takes_over(openra, path, request, kind):
    def take_over(game):
        yield c.Move(actor_ids=game.ids("jeep"), x=22, y=14)
        yield from game.until(lambda: game.own("jeep").x == 22)

    if kind == "tcp":
        request.getfixturevalue("no_unix_sockets")
    with ThreadPoolExecutor() as pool:
        match = pool.submit(openra.play, seated_at(path, ours("jeep", 20, 14), ticks=600, tick_ms=8), {})
        with serving(path, lambda: Script(deploy)) as first:
            eventually(lambda: first and first[0].finished, 60)
        with serving(path, lambda: Script(take_over)) as second:
            assert not match.result().error
            eventually(lambda: second[0].ending)
    assert second[0].finished and second[0].greeting.map.cells == first[0].greeting.map.cells
    assert [building.type for building in second[0].states[0].buildings] == ["fact"]
    assert second[0].ending.result == "timeout"


def test_several_bots_share_one_socket_and_allies_are_not_enemies(openra, path):
    def story(game):
        yield from deploy(game)
        if game.own("3tnk"):
            yield c.Attack(actor_ids=game.ids("3tnk"), target_id=game.state.allies[0].id)

    seats = tuple(Seat(AGENT, "russia", n, team, str(path)) for n, team in ((1, 1), (2, 1), (3, 2)))
    scenario = Scenario((Placed(0, "3tnk", 50, 50), Placed(1, "truk", 52, 50)))
    with serving(path, lambda: Script(story)) as agents:
        outcome = openra.play(MatchSpec("doubles", 1, seats, 400, scenario, tick_ms=5), {})
        eventually(lambda: all(agent.ending for agent in agents))
    first, second, third = sorted(agents, key=lambda agent: agent.greeting.player)
    assert not outcome.error and all(agent.finished for agent in agents)
    assert [ally.player for ally in first.greeting.allies] == [second.greeting.player]
    assert len(third.greeting.opponents) == 2
    assert not first.state.enemies and first.state.allies
    assert all(ally.hp == ally.max_hp for ally in first.state.allies)
