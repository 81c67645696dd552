from pathlib import Path
from types import SimpleNamespace

import pytest

from stavka.recording import container
from stavka.visualiser import trees
from stavka.visualiser.viewer import Query, Viewer
from tactical.registry import Entrant, target_term
from tests.visualiser.matches import packed, records_of

FIRST_FORMAT = Path(__file__).with_name("version-1.stavka")


def test_scores_worked_out_from_a_recording_are_those_of_the_match(skirmish, opened):
    viewer = Viewer(opened(skirmish.path))
    scored = [(tick, *pair) for tick, seen in skirmish.seen.items() for pair in seen.scores.items()]
    assert len(scored) > 2
    for tick, unit, live in scored:
        scores = viewer.answer("moment", Query(tick=tick, unit=unit))["scores"]
        assert {key: scores[key] for key in vars(live)} == vars(live)


def test_scores_bear_with_the_settings_and_terms_of_another_release(skirmish, tmp_path, opened, monkeypatch):
    records = records_of(skirmish.path.read_bytes())
    tactical = records[1][1]["settings"][0]["layers"]["tactical"]
    tactical["target"]["grudge"] = 2.0
    tactical["fire"] |= {"renamed": 1, "overkill": 10**6}
    del tactical["footwork"]
    monkeypatch.setitem(target_term, "newer", Entrant("newer", "Not in the match", lambda fight: fight.gap))
    (path := tmp_path / "other.stavka").write_bytes(packed(records))
    tick, unit, live = skirmish.a_shot()
    scores = Viewer(opened(path)).answer("moment", Query(tick=tick, unit=unit))["scores"]
    assert scores["missing"] == ["grudge"]
    assert [target.terms for target in scores["targets"]] == [target.terms for target in live.targets]


def test_a_term_that_raises_costs_only_the_scores(skirmish, opened, monkeypatch):
    name = next(iter(target_term))
    monkeypatch.setitem(target_term, name, Entrant(name, "", lambda fight: 1 / 0))
    tick, unit, _ = skirmish.a_shot()
    answer = Viewer(opened(skirmish.path)).answer("moment", Query(tick=tick, unit=unit))
    assert "ZeroDivisionError" in answer["trouble"]
    assert "R" in answer["tree"]["statuses"]


def test_a_recording_from_the_first_release_still_shows(opened):
    assert FIRST_FORMAT.read_bytes().startswith(container.SIGNATURE + b"\x01\x00")
    recording = opened(FIRST_FORMAT)
    moments = map(recording.moment, reversed(recording.ticks))
    tick, squad = next((moment.tick, squad) for moment in moments for squad in moment.squads if squad["intent"])
    answer = Viewer(recording).answer("moment", Query(tick=tick, unit=squad["members"][0], threat=True, avenues=True))
    assert recording.result and "trouble" not in answer
    assert answer["scores"]["tiles"] and answer["threat"][0] and answer["avenues"]
    assert answer["tree"]["owner"] == squad["number"]


def test_a_swap_names_the_trees_it_added_and_the_thresholds_it_moved(advised, opened):
    recording = opened(advised.path)
    changes = Viewer(recording).answer("swap", Query(tick=recording.notes["doctrines"][1]["tick"]))["differences"]
    moved = [change for change in changes if change["change"] == "moved" and "aggression" in change["source"]]
    assert moved and all(change["was"] != change["now"] for change in moved)
    assert any(change["change"] == "added" for change in changes)


def node(name, type_):
    return {"id": name, "name": name, "type": type_, "parent": 0}


@pytest.mark.parametrize(("tick", "ticks", "flips"), [(25, [10, 10], [0, 1]), (100, [60, 60], [2, 2])])
def test_a_nodes_history_runs_on_through_a_swap(tick, ticks, flips):
    asks, acts = node("asks", "condition"), node("acts", "action")
    story = [(10, 0, "SR"), (20, 0, "II"), (30, 1, "IFI"), (50, 0, "SR")]
    runs = [{"tick": at, "shape": shape, "statuses": letters} for at, shape, letters in story if at <= tick]
    recording = SimpleNamespace(shapes=[[asks, acts], [node("new", "action"), asks, acts]])
    assert trees.history(recording, runs, tick) == {"ticks": ticks, "flips": flips, "age": tick - 10}
