"""The socket: whose it is, what is removed, and what a bad client costs."""

import socket
import stat
from contextlib import closing, suppress

import pytest

from bridge import commands as c
from bridge import server
from bridge.connection import Connection
from bridge.framing import frame
from bridge.listener import Listener
from groundwork.problems import InputError
from tests.bridge.wire import HELLO, Peer, eventually, frames, serving, state
from tests.support import Script


@pytest.fixture(params=["unix", "tcp"])
def either_kind(request):
    if request.param == "tcp":
        request.getfixturevalue("no_unix_sockets")


def test_the_path_is_private_refused_while_live_and_gone_afterwards(path, either_kind):
    with serving(path):
        assert stat.S_IMODE(path.stat().st_mode) == 0o600
        with pytest.raises(InputError, match="Another agent"):
            Listener(path)
        assert path.exists()
    assert not path.exists()


def test_a_stale_socket_is_replaced(path, either_kind):
    Listener(path).socket.close()
    with closing(Listener(path)), pytest.raises(InputError, match="Another agent"):
        Listener(path)


@pytest.mark.parametrize("kind", ["file", "empty", "folder", "link"])
def test_what_is_no_socket_is_left_alone(path, either_kind, kind):
    makers = {"file": lambda: path.write_text("notes"), "empty": path.touch, "folder": path.mkdir}
    makers.get(kind, lambda: path.symlink_to("nowhere"))()
    before = path.lstat()
    with pytest.raises(InputError, match="not a socket"):
        Listener(path)
    assert (path.lstat().st_ino, path.lstat().st_mtime_ns) == (before.st_ino, before.st_mtime_ns)


def test_a_file_that_took_the_sockets_place_is_not_removed(path):
    with closing(Listener(path)):
        path.unlink()
        path.write_text("notes")
    assert path.read_text() == "notes"


@pytest.mark.parametrize("name", ["missing/a.sock", "x" * 200])
def test_a_path_that_cannot_be_used_is_named(path, name):
    with pytest.raises(InputError, match="Cannot listen at"):
        Listener(path.parent / name)


def test_an_interrupt_removes_the_socket_and_ends_the_agents(path):
    agent, peers = Script(), []

    def connect():
        peers.append(Peer.to(path))
        peers[0].send(HELLO, state(42))

    def until():
        if agent.states:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        server.serve(path, lambda: agent, ready=connect, until=until)
    peers[0].socket.close()
    assert not path.exists()
    assert (agent.ending.tick, agent.ending.result) == (42, None)


def test_a_loopback_client_must_begin_with_the_token(path, no_unix_sockets, caplog):
    with serving(path) as agents:
        _, port, token = path.read_text().strip().split(":")
        address = ("127.0.0.1", int(port))
        for opening in (HELLO, state(), {"type": "token", "data": {"token": "é" + token}}, {"type": "token"}):
            with Peer.to(address) as intruder:
                assert intruder.ask(opening) is None
        assert not agents
        with Peer.to(address) as game:
            game.send({"type": "token", "data": {"token": token}})
            assert (game.ask(HELLO), game.ask(state())) == (["configure"], [])
    assert len(agents) == 1
    assert token not in caplog.text and "did not begin with the token" in caplog.text


def test_only_a_connection_that_sends_a_state_gets_an_agent(path):
    base_hello = {"type": "hello", "data": {"player": "bot", "faction": "france"}}
    with serving(path) as agents, Peer.to(path) as stock_bot, Peer.to(path) as game:
        assert stock_bot.ask(base_hello) == game.ask(base_hello) == []
        assert not agents
        game.ask(state())
        stock_bot.ask({"type": "game_end", "data": {"winner": "bot"}})
    (agent,) = agents
    assert agent.greeting.faction == "france" and agent.greeting.catalogue


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (frames(state())[:-5], "middle of a frame"),
        (b"\xff\xff\xff\x7f", "the limits are"),
        (frame(b"[" * 100_000), "invalid message"),
        (frame(b"{nope"), "invalid message"),
        (frames(state(tick="soon")), "data.tick"),
        (frames(HELLO, state(), HELLO), "second hello"),
        (frames(*[{"type": "gossip\n"}] * 50), "unknown type 'gossip\\n'"),
    ],
    ids=["cut off", "oversized", "nested", "not json", "mistyped", "hello twice", "unknown"],
)
def test_a_bad_client_costs_one_line_and_its_own_connection(path, caplog, data, words):
    with serving(path), Peer.to(path) as good, Peer.to(path) as bad:
        good.ask(HELLO)
        bad.socket.sendall(data)
        bad.socket.shutdown(socket.SHUT_WR)
        list(bad)
        assert good.ask(state()) == []
    (record,) = caplog.records
    assert words in record.getMessage()


def test_a_silent_client_is_dropped_and_a_paused_game_is_not(path, caplog, monkeypatch):
    monkeypatch.setattr(server, "SILENT_SECONDS", 2)
    with serving(path), Peer.to(path) as paused:
        paused.ask(HELLO)
        with Peer.to(path) as silent:
            assert list(silent) == []
        assert paused.ask(state()) == []
    assert "sent no message" in caplog.text


def test_idle_clients_cannot_crowd_out_games(path, monkeypatch):
    monkeypatch.setattr(server, "MOST_CONNECTIONS", 2)
    with serving(path), Peer.to(path) as first:
        first.ask(state())
        with Peer.to(path) as idle, Peer.to(path) as second:
            assert second.ask(state()) == first.ask(state()) == list(idle) == []
            with Peer.to(path) as third:
                assert list(third) == []


def chatty(game):
    while True:
        yield [c.Stop(actor_ids=tuple(range(20_000)))] * 10


def test_a_long_reply_arrives_whole(path):
    with serving(path, lambda: Script(chatty)), Peer.to(path) as game:
        game.ask(HELLO)
        assert game.ask(state()) == ["stop"] * 10


def test_a_client_that_never_reads_holds_nobody_up(path, caplog):
    with serving(path, lambda: Script(chatty)) as agents, Peer.to(path) as deaf, Peer.to(path) as good:
        deaf.send(HELLO)
        with suppress(ConnectionError):
            for sent in range(1, 20):
                deaf.send(state())
                eventually(lambda sent=sent: agents and (agents[0].ending or len(agents[0].states) == sent))
                assert good.ask(HELLO) == ["configure"]
    assert "does not read its replies" in caplog.text


def test_an_agents_fault_is_logged_with_its_traceback_and_the_server_goes_on(path, caplog):
    def story(game):
        yield c.Stop(actor_ids=(1 // game.state.tick,))

    with serving(path, lambda: Script(story)), Peer.to(path) as first, Peer.to(path) as second:
        assert first.ask(HELLO) == second.ask(HELLO) == ["configure"]
        assert (first.ask(state(0)), second.ask(state(1))) == (None, ["stop"])
    assert "Traceback" in caplog.text and "ZeroDivisionError" in caplog.text


def test_an_agent_that_is_behind_gets_the_newest_state_and_all_that_is_told_once():
    agent = Script()
    connection = Connection(lambda: agent)
    refusals = [{"command": name, "reason": "no"} for name in ("move", "sell")]
    connection.receive(
        frames(
            HELLO,
            state(6, ore=[[1, 1, 50], [2, 2, 75]], refusals=refusals[:1]),
            state(12, ore=[[1, 1, 25]]),
            state(18, refusals=refusals[1:]),
            {"type": "game_end", "data": {"result": "win"}},
            state(24),
        )
    )
    (newest,) = agent.states
    assert (newest.tick, newest.ore) == (18, [(1, 1, 25), (2, 2, 75)])
    assert [refusal.command for refusal in newest.refusals] == ["move", "sell"]
    assert agent.ending.result == "win"
    assert connection.outbox.count(b'"ack"') == 6
