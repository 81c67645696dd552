"""The options that lead to recordings and the visualiser."""

import html
import re
import shlex
import signal
from pathlib import Path
from urllib.request import urlopen

from stavka.lab.ladder.run import Recordings, run_ladder
from stavka.match.options import Match
from stavka.recording import Recording


def test_a_recording_is_made_once_and_can_be_viewed(stavka, start):
    options = ("play", "--max-ticks", 120, "--record", "one.stavka", "--json")
    played = stavka(*options).results[0]
    kept = Path("one.stavka").read_bytes()
    again = stavka(*options)
    assert (again.status, Path("one.stavka").read_bytes()) == (2, kept) and "exists" in again.err
    assert played["digest"] in str(Recording(Path("one.stavka")).notes["results"])

    viewer = start("-m", "stavka", "view", "one.stavka", "--no-browser")
    with urlopen(re.search(r"http://127\S+", viewer.stderr.readline())[0]) as page:
        assert b"Stavka" in page.read()
    viewer.send_signal(signal.SIGINT)
    assert viewer.wait(20) in (0, 130)


def test_watching_changes_no_order(stavka, monkeypatch):
    monkeypatch.setattr("stavka.visualiser.live.WAIT_SECONDS", 0.1)
    plain, watched = (stavka("play", "--max-ticks", 300, "--json", *more) for more in ((), ("--watch", "--no-browser")))
    assert "waits for you to open http://127.0.0.1" in watched.err and "goes on in 0.1 s" in watched.err
    assert watched.results[0]["digest"] == plain.results[0]["digest"]


def test_a_ladder_records_a_match_that_it_does_not_win(stavka):
    run = stavka("ladder", "--seeds", 3, "--max-ticks", 60, "--jobs", 1, "--keep-losses", "losses", "--json")
    (file,) = Path("losses").iterdir()
    assert file.name.startswith("plains-normal-3-")
    assert run.results[0]["digest"] in str(Recording(file).notes["results"])


def test_a_ladders_report_gives_the_command_that_opens_each_recording(stavka):
    options = ("--max-ticks", 60, "--jobs", 1, "--keep-losses", "our <losses>", "--out", "all.jsonl")
    stavka("ladder", "--seeds", 1, *options)
    run = stavka("ladder", "--seeds", "1-2", *options, "--report", "report.html")
    page = Path("report.html").read_text(encoding="utf-8")
    commands = [shlex.split(html.unescape(command)) for command in re.findall("<code>(.*?)</code>", page)]
    assert commands == [["stavka", "view", str(file)] for file in sorted(Path("our <losses>").resolve().iterdir())]
    assert len(commands) == 2 and "<losses>" not in page and "Recordings kept: 2" in run.err


def test_the_recordings_of_wins_are_dropped():
    class OddSeedsWin:
        def play(self, matches):
            for index, match in enumerate(matches):
                match.record.touch()
                yield index, match.failed("").model_copy(update={"result": "win" if match.seed % 2 else "loss"})

    matches = [Match(map="plains", seed=seed) for seed in (1, 2, 3)]
    for _ in range(2):
        list(run_ladder(matches, OddSeedsWin(), recordings=Recordings(Path("losses"), keep_wins=False)))
    assert [file.name.split("-")[2] for file in Path("losses").iterdir()] == ["2", "2"]
