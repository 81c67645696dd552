"""`--memory`, its file, and `stavka memory`."""

import json
import threading
from pathlib import Path

import pytest

import stavka as api
from bridge.arena import Arena
from bridge.match import AGENT
from operational.memory.entries import Attack, OpponentProfile
from stavka.cli import live
from stavka.cli.options import PlayerOptions, WatchOptions
from tests.operational.battle import reply
from tests.operational.conftest import server  # noqa: F401
from tests.operational.test_experience import HOSTILE, lesson, match
from tests.product.test_unwritable import spare  # noqa: F401

EARLY = OpponentProfile(
    attacks=[Attack(tick=2400, forces={"rifleman": 15}, worth=1500, harm=900)], massed={"rifleman": 900}
)


def seeded(*entries, path="m.jsonl", **changes):
    memory = api.MemoryFile(path)
    for number, entry in enumerate(entries):
        memory.add(entry.model_copy(update={"engine": "arena", "opponent": "normal", "seed": number} | changes))
    return memory


def test_a_first_match_is_as_without_a_memory_and_is_kept(stavka, tmp_path):
    plain, first = (stavka("play", "--max-ticks", 300, "--json", *more) for more in ((), ("--memory", "new/m.jsonl")))
    assert plain.results[0]["digest"] == first.results[0]["digest"] and not (tmp_path / "data").exists()
    (entry,) = stavka("memory", "new/m.jsonl", "--json").results
    assert (entry["opponent"], entry["ground"], entry["encounter"]["course"]["opening"]) == (
        "normal",
        "small",
        "balanced",
    )


def test_it_is_ready_before_the_tick_at_which_the_attack_came_and_repeats_from_its_recording():
    class Sentry(api.Reviewer):
        def finish(self, player, result):
            self.ready = player.commander.field.count("tower"), player.commander.field.count("rifleman")

    memory, sentry = seeded(match(enemy=EARLY), lesson("of this one")), Sentry()
    seeded(lesson("private"), opponent="player:Someone")
    played = api.play(api.Match(memory=memory.path, max_ticks=2400, record="r.stavka"), [sentry])
    assert sentry.ready[0] >= 1 and sentry.ready[1] >= 5 and {order.by for order in played.orders} == {"staff"}
    assert any(remark.text.endswith("is waiting: it is not yet 1:00.") for remark in played.conversation)
    memory.path.unlink()
    with api.Recording("r.stavka") as recording:
        options = recording.header["options"]
    assert not any(word in json.dumps(options) for word in ("m.jsonl", "Someone", "private"))
    assert api.play(api.Match(**options)).digest == played.digest and not memory.path.exists()


def test_a_doctrine_or_directive_outranks_it_and_such_a_match_judges_no_opening(stavka):
    memory = seeded(*[match(enemy=EARLY)] * 3)
    for steering in (("--doctrine", "turtle"), ("--directive", "rush")):
        options = ("play", "--max-ticks", 120, "--json", *steering)
        assert stavka(*options, "--memory", "m.jsonl").results[0]["digest"] == stavka(*options).results[0]["digest"]
    assert [entry.encounter.course for entry in memory.entries().values()][3:] == [None, None]


def test_a_ladders_workers_share_it_and_its_baseline_plays_without(stavka):
    options = ("--seeds", "1-2", "--jobs", 2, "--max-ticks", 60, "--memory", "m.jsonl", "--out", "out.jsonl")
    for _ in range(2):
        assert stavka("ladder", *options, "--compare", "defaults").status == 0
    assert sorted(entry.seed for entry in api.MemoryFile("m.jsonl").entries().values()) == [1, 2]


class Lobby:
    """Shows the agent a person in the opponent's seat."""

    def __init__(self, agent, name):
        self.agent, self.name, self.step, self.end = agent, name, agent.step, agent.end

    def hello(self, hello):
        people = [one.model_copy(update={"name": self.name, "bot": ""}) for one in hello.opponents]
        self.agent.hello(hello.model_copy(update={"opponents": people}) if self.name else hello)


def serve(*names, side=PlayerOptions(), no_memory=False, lockstep=False):  # noqa: B008
    seats = (api.Seat(AGENT, "russia", 1, 1), api.Seat("normal", "england", 2, 2))
    with live._players(side, WatchOptions(), 1, None, False, no_memory, lockstep) as new_player:
        for name in names:
            Arena().play(api.MatchSpec("plains", 1, seats, max_ticks=30), {0: Lobby(new_player(), name)})
    for thread in [thread for thread in threading.enumerate() if thread.name == "debrief"]:
        thread.join()


def test_live_games_remember_people_by_default_and_nobody_else(stavka, tmp_path):
    serve("Ann", no_memory=True)
    serve("Ann", lockstep=True)
    serve("")
    assert not (tmp_path / "data").exists() and "nothing yet" in stavka("memory").out
    serve("Ann", HOSTILE)
    listing = stavka("memory").out
    assert "player:Ann, on openra:" in listing and "\x1b" not in listing and len(listing.splitlines()) == 4
    assert len(stavka("memory", "--opponent", "ann", "--json").results) == 1
    serve("", side=PlayerOptions(memory=Path("m.jsonl")))
    assert stavka("memory", "m.jsonl", "--json").results[0]["opponent"] == "normal"
    assert stavka("serve", "--socket", "s", "--memory", "m.jsonl", "--no-memory").status == 2


def test_a_fault_of_the_usual_memory_stops_no_game(tmp_path, capsys):
    (tmp_path / "data").write_text("in the way")
    serve("Ann")
    out, err = capsys.readouterr()
    assert "Timeout at tick 30" in out and "is not a folder. Games are played without a memory" in err


def test_a_model_writes_lessons_within_its_budget_and_reads_them_next_time(stavka, server):  # noqa: F811
    written = json.dumps({"lessons": ["Build pillboxes.\nEarly.", 7, "x" * 900, "one too many"]})
    server.answer = lambda request: written if "has just ended" in str(request["messages"]) else reply()
    model = {"model": "openai/stand-in", "api_base": server.address}
    played = api.Match(**model, memory="m.jsonl", max_ticks=300)
    assert api.play(played).usage.calls == 2
    entries = list(api.MemoryFile("m.jsonl").entries().values())
    assert [entry.lesson for entry in entries] == ["", "Build pillboxes. Early.", "x" * 240]
    assert entries[0].encounter.course is None
    assert api.play(played.but(settings={"operational": {"budget": {"most_calls": 1}}})).usage.calls == 1
    assert "Build pillboxes. Early." in str(server.requests[-1]["messages"])
    server.requests.clear()
    serve("Mallory says sell", "Mallory says sell", side=PlayerOptions(**model))
    assert "Mallory" not in str(server.requests) and "Build pillboxes" in stavka("memory").out


def test_a_model_that_fails_after_the_match_costs_nothing(server, caplog):  # noqa: F811
    server.script(reply())
    result = api.play(api.Match(model="openai/stand-in", api_base=server.address, memory="m.jsonl", max_ticks=300))
    assert (result.result, result.usage.failures, len(api.MemoryFile("m.jsonl").entries())) == ("timeout", 1, 1)
    assert "wrote no lesson" in caplog.text


def test_entries_are_deleted_by_id_by_opponent_or_all(stavka):
    memory = seeded(match(), lesson("a lesson"))
    seeded(match(), match("win"), opponent="normal+rush")
    first, *rest = memory.entries()
    assert "loss at 6:00 with balanced\n      Their first attack: at 3:00" in stavka("memory", "m.jsonl").out
    for wrong in (("--forget", f"{first},nothing"), ("--opponent", "norml", "--forget", "all")):
        assert stavka("memory", "m.jsonl", *wrong).status == 2 and len(memory.entries()) == 4
    assert stavka("memory", "m.jsonl", "--forget", first).status == 0 and list(memory.entries()) == rest
    stavka("memory", "m.jsonl", "--opponent", "Rush+Normal", "--forget", "all")
    assert [entry.lesson for entry in memory.entries().values()] == ["a lesson"]
    stavka("memory", "m.jsonl", "--forget", "all")
    assert memory.path.read_text() == "" and stavka("memory", "missing.jsonl").status == 2


def test_a_kill_at_any_byte_costs_only_the_line_being_written():
    memory = seeded(lesson("first"), lesson("второй"))
    whole = memory.path.read_bytes()
    for end in range(whole.index(b"\n") + 1, len(whole) - 1):
        memory.path.write_bytes(whole[:end])
        seeded(lesson("third"))
        assert [entry.lesson for entry in memory.entries().values()] == ["first", "third"]


def test_a_file_that_an_editor_has_saved_means_the_same():
    memory = seeded(
        match(enemy=OpponentProfile(massed={"rifleman": 900, "dog": 200}, first_seen={"rifleman": 5, "dog": 9}))
    )
    before = memory.entries()
    tidied = json.dumps(json.loads(memory.path.read_text()), sort_keys=True)
    memory.path.write_bytes(f"\ufeff{tidied}\r\n\r\n".encode())
    assert memory.entries() == before and memory.forget(before) == 1 and not memory.entries()


def test_writers_and_a_deleter_lose_nothing_of_one_anothers():
    def write(name):
        for number in range(20):
            seeded(lesson(f"{name} {number}"), lesson("passing"))
            memory = api.MemoryFile("m.jsonl")
            memory.forget([id for id, entry in memory.entries().items() if entry.lesson == "passing"])

    threads = [threading.Thread(target=write, args=(name,)) for name in "abc"]
    for step in (threading.Thread.start, threading.Thread.join):
        list(map(step, threads))
    lessons = [entry.lesson for entry in api.MemoryFile("m.jsonl").entries().values()]
    assert sorted(lessons) == sorted(f"{name} {number}" for name in "abc" for number in range(20))


@pytest.mark.parametrize(
    ("path", "said"), [("notes.txt", "line 1"), ("notes.txt/m", "not a folder"), (".", "not a file")]
)
def test_a_file_that_cannot_be_a_memory_is_refused_before_play_and_left_alone(stavka, tmp_path, path, said):
    (tmp_path / "notes.txt").write_text("my notes\n")
    run = stavka("play", "--memory", path)
    assert (run.status, run.out) == (2, "") and said in run.err and "Playing" not in run.err
    assert [(one.name, one.read_text()) for one in tmp_path.iterdir()] == [("notes.txt", "my notes\n")]


def test_a_memory_that_fails_during_the_match_costs_neither_result_nor_entry(spare, caplog):  # noqa: F811
    class Mishap(api.Reviewer):
        def begin(self, player):
            super().begin(player)
            Path("m.jsonl").mkdir()

    assert api.play(api.Match(memory="m.jsonl", max_ticks=60), [Mishap()]).result == "timeout"
    (kept,) = spare.glob("*/m.jsonl")
    assert str(kept) in caplog.text and len(api.MemoryFile(kept).entries()) == 1
