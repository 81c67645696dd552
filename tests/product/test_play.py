import json
import signal
import socket
from pathlib import Path

import pytest

import stavka as api
from bridge.arena import Arena
from bridge.match import FACTIONS
from stavka.commander import Commander
from stavka.match.options import Match

KEYS = {
    *("engine", "map", "seed", "faction", "opponent", "result", "ticks", "kills_value", "losses_value", "built"),
    *("first_attack_tick", "doctrines", "commander_seconds", "engine_seconds", "decision_ms_p99", "digest"),
    *("error", "spent", "powers_used", "earned", "faults", "usage"),
}


class Spy:
    def __init__(self, each=lambda player, state: None):
        self.each, self.ticks, self.changes, self.results = each, [], [], []

    def begin(self, player):
        self.player = player

    def observe(self, player, state, commands, change):
        self.ticks.append(state.tick)
        self.changes += filter(None, [change])
        self.each(player, state)

    def finish(self, player, result):
        self.results.append(result)


def test_with_no_options_it_wins_in_the_arena(stavka, monkeypatch):
    monkeypatch.setenv("OPENRA_DIR", "/nowhere")
    run = stavka("play", "--json")
    (result,) = run.results
    assert run.status == 0 and set(result) >= KEYS
    assert (result["engine"], result["map"], result["result"], result["faults"]) == ("arena", "plains", "win", 0)
    assert 0 < result["first_attack_tick"] < result["ticks"]
    assert sum(result["built"].values()) > 10 and sum(result["spent"].values()) > 5000
    assert set(result["doctrines"][0]) == {"tick", "name", "source"}


def test_a_seed_gives_the_same_orders_in_another_process(stavka, python):
    options = ("play", "--json", "--max-ticks", 1200, "--seed")
    here, other = (stavka(*options, seed).results[0]["digest"] for seed in (5, 6))
    assert python("-m", "stavka", *options, 5).results[0]["digest"] == here != other


def test_names_ignore_case_and_a_timeout_is_no_failure(stavka):
    names = ("--map", "CrossRoads", "--faction", "Russia", "--opponent", "Rush + Doctrine:Turtle", "--doctrine", "RUSH")
    run = stavka("play", *names, "--spawns", "3, 1", "--max-ticks", 60, "--json")
    (result,) = run.results
    assert (run.status, result["result"], result["map"], result["faction"]) == (0, "timeout", "crossroads", "russia")
    assert result["spawns"][:2] == [3, 1] and len(set(result["spawns"])) == 3
    assert result["doctrines"] == [{"tick": 0, "name": "rush", "source": "file"}]


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ("--map planes", "Did you mean plains"),
        ("--map singles", "need --openra"),
        ("--faction rusia", "Did you mean russia"),
        ("--opponent rsh", "Did you mean rush"),
        ("--opponent socket:", "socket:PATH"),
        ("--opponent doctrine:turtel", "Did you mean turtle"),
        ("--opponent normal+rush --map plains", "room for 2 players, not 3"),
        ("--opponent rush+rush+rush+rush", "no map"),
        ("--spawns 1,1", "of its own"),
        ("--spawns 1,9", "from 1 to 2"),
        ("--spawns a", "such as 1,4"),
        ("--doctrine rush --directive turtle", "frozen"),
        ("--doctrine missing.toml", "missing.toml"),
        ("--difficulty hrad", "Did you mean hard"),
        ("--api-base URL", "needs --model"),
        ("--staff mine", "--plugin"),
        ("--plugin missing.py", "missing.py"),
        ("--replay a.orarep", "needs --openra"),
        ("--openra nowhere", "nowhere"),
        ("--seed -1", "--seed"),
    ],
)
def test_bad_options_are_refused_before_the_match(stavka, arguments, said):
    run = stavka("play", "--json", *arguments.split())
    assert (run.status, run.out) == (2, "")
    assert said in run.err and "Traceback" not in run.err


def test_seats_are_drawn_from_the_seed_and_the_map():
    arena = Arena()
    match = Match(map="crossroads", opponent="normal+rush").settled(arena)
    drawn = [match.but(seed=seed).spec(arena).seats for seed in range(60)]
    assert {seats[0].faction for seats in drawn} == set(FACTIONS)
    assert {seats[0].spawn for seats in drawn} == {1, 2, 3, 4}
    assert all(len({seat.spawn for seat in seats}) == 3 for seats in drawn)
    assert [seat.team for seat in drawn[0]] == [1, 2, 2]
    assert match.but(seed=0, faction="france").spec(arena).seats[1:] == drawn[0][1:]


def test_a_watcher_sees_every_step_and_can_steer():
    slower = api.Config.load().changed({"strategic": {"attention": {"orders_per_decision": 3}}})

    def steer(player, state):
        if state.tick == 60:
            player.set_directive("turtle")
            player.reconfigure(slower)

    spy = Spy(steer)
    result = api.play(api.Match(max_ticks=1200), [spy])
    assert spy.ticks == list(range(6, 1201, 6)) and spy.results == [result]
    assert spy.changes[0].doctrine.name == result.doctrines[1].name == "turtle"
    assert spy.player.config == slower


def test_a_crash_is_an_error_with_its_cause(stavka, monkeypatch):
    monkeypatch.setattr(Commander, "step", lambda self, state: 1 / 0)
    run = stavka("play", "--json")
    assert (run.status, run.results[0]["result"]) == (1, "error")
    assert "ZeroDivisionError" in run.results[0]["error"]


def test_a_served_player_takes_a_seat_and_ctrl_c_removes_its_socket(stavka, start):
    server = start("-m", "stavka", "serve", "--socket", "agent.sock", "--json", "--lockstep")
    said = ""
    while "Listening" not in (line := server.stderr.readline()):
        assert line, said
        said += line
    assert "base mod" in said
    with socket.socket(socket.AF_UNIX) as stranger:
        stranger.connect("agent.sock")
        stranger.sendall(b"\x03\0\0\0abc")
    ours = stavka("play", "--opponent", "socket:agent.sock", "--max-ticks", 900, "--json").results[0]
    theirs = json.loads(server.stdout.readline())
    assert (theirs["result"], theirs["ticks"], theirs["faction"]) == ("timeout", 900, ours["opponent_factions"][0])
    assert theirs["built"]
    server.send_signal(signal.SIGINT)
    assert server.wait(20) == 0
    assert not Path("agent.sock").exists()


def test_doctrine_prints_what_a_directive_yields_and_its_trees(stavka):
    run = stavka("doctrine", "--directive", "swarm them early")
    assert json.loads(run.out)["name"] == "rush" and "rush" in run.err
    Path("mine.json").write_text(run.out)
    assert stavka("doctrine", "--doctrine", "mine.json").out == run.out
    grounded, flying = (stavka("doctrine", "--doctrine", name, "--tree").out for name in ("rush", "air"))
    assert grounded.startswith("== ") and grounded != flying


def test_doctor_says_how_to_mend_a_missing_openra(stavka):
    run = stavka("doctor", "--openra", "nowhere")
    assert run.status == 1
    assert "ok    Arena" in run.out and "FAIL  OpenRA" in run.out and "--openra" in run.out


def test_help_imports_nothing_heavy(python):
    run = python("-X", "importtime", "-m", "stavka", "--help")
    imported = {line.rpartition("|")[2].strip() for line in run.err.splitlines()}
    assert "typer" in imported and not imported & {"numpy", "pydantic", "rich", "litellm", "optuna"}
    assert all(name in run.out for name in ("play", "ladder", "serve", "launch", "view", "tune", "doctor", "config"))


@pytest.mark.openra
def test_it_plays_on_the_installed_openra(stavka, openra):
    run = stavka("play", "--openra", "auto", "--map", "Singles", "--max-ticks", 900, "--json")
    (result,) = run.results
    assert (result["engine"], result["map"], result["ticks"]) == ("openra", "singles", 900)
    assert result["built"]
