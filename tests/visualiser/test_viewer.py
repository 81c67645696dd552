from collections import Counter
from types import SimpleNamespace

import numpy as np
import pytest

from battlefield.actors import TARGET, Actors
from bridge.rules import bundled_catalogue
from stavka import Match, play
from stavka.recording import container
from stavka.recording.origins import events_behind
from stavka.recording.titles import titles_of
from stavka.visualiser import trees
from stavka.visualiser.decision import caption, recorded
from stavka.visualiser.viewer import Query, Viewer
from tactical.registry import RegistryEntry, target_term, tile_term
from tests.visualiser.matches import FIRST_FORMAT, SKIRMISH, packed, records_of


def at(viewer, tick, **query):
    return viewer.answer("moment", Query(tick=tick, **query))


def read_through(recording):
    viewer = Viewer(recording)
    while not (answer := viewer.answer("fights", Query()))["whole"]:
        pass
    return viewer, answer["fights"]


def chosen(options):
    return next((option for option in options if option.get("chosen")), None)


def test_every_units_command_is_shown_with_the_target_and_the_tile_that_were_sent(battle):
    viewer, seen = read_through(battle.recording)[0], Counter()
    for tick, state in battle.seen.items():
        sent = {unit: command for command in state.commands for unit in getattr(command, "actor_ids", ())}
        for unit, command in sent.items():
            shown = at(viewer, tick, unit=unit)
            target, tile = (
                getattr(command, "target_id", None),
                (command.x, command.y) if hasattr(command, "x") else None,
            )
            chain = shown["command"]
            assert (chain["tick"], chain["order"]["type"], chain["target"], chain["tile"]) == (
                tick,
                command.type,
                target,
                tile,
            )
            assert chain["cause"]["node"] and chain["doctrine"] is not None and "trouble" not in shown
            if unit in state.tables["units"][:, 0]:
                assert (shown["aim"]["target"], shown["aim"]["tile"]) == (target, tile)
            if not chain["score"]:
                continue
            decision = shown["decision"]
            assert decision["tile"] == tile and decision["recorded"] and not decision["differs"]
            if target:
                assert (chosen(decision["targets"])["id"], chosen(decision["targets"])["afresh"]) == (target, False)
            if decision["footing"] == "best_tile":
                assert (chosen(decision["tiles"])["cell"], chosen(decision["tiles"])["afresh"]) == (tile, False)
            seen.update([command.type, decision["footing"]])
    assert seen["attack"] > 20 and seen["move"] > 3 and seen["best_tile"] > 1


def test_a_unit_that_has_no_new_command_shows_the_target_that_the_game_reports(battle):
    viewer, shooting = read_through(battle.recording)[0], 0
    for tick, state in list(battle.seen.items())[::5]:
        units, foes = Actors(state.tables["units"]), Actors(state.tables["enemies"]).ids
        for unit, target in zip(units.ids, units.column(TARGET).tolist(), strict=True):
            if target in foes and not (aim := at(viewer, tick, unit=unit)["aim"])["sent"]:
                shooting += 1
                assert aim["target"] == target
    assert shooting > 20


def test_a_decision_stands_until_its_squad_runs_again(tmp_path, opened):
    slow = {"strategic": {"attention": {"ticks_between_decisions": 18}}}
    play(SKIRMISH.but(record=tmp_path / "slow.stavka", settings=slow, max_ticks=300))
    recording = opened(tmp_path / "slow.stavka")
    tick, fight = next((tick, fight) for tick in recording.ticks for fight in recording.moment(tick).fights)
    assert not recording.moment(tick + 6).fights
    row = next(row for row, target in enumerate(fight["targets"]) if target)
    decision = at(Viewer(recording), tick + 6, unit=fight["units"][row])["decision"]
    assert (decision["tick"], decision["target"]) == (tick, fight["targets"][row])


@pytest.mark.parametrize(
    ("act", "won", "more", "footing"),
    [
        ("attack", 0, {}, "no_step"),
        ("move", 0, {}, "unseen"),
        ("move", 1, {}, "named"),
        ("move", 2, {"own_tiles": [1.0]}, "best_tile"),
        ("attack", 2, {"own_tiles": [2.0]}, "own_tile"),
        ("move", 2, {"own_tiles": [1.0], "striding": [7]}, "stride"),
    ],
)
def test_the_reason_for_a_step_or_a_stay_is_the_recorded_one(act, won, more, footing):
    fight = {"units": [7], "acts": [act], "targets": [9], "x": [3], "y": [4], "striding": [], "taken": [won]}
    fight["manoeuvres"] = {"fire": [1.0], "crush": [1.0], "kite": [1.0]}
    if more:
        fight["tile_scores"] = {"units": [7], "names": ["danger"], "terms": [[2.0]], "scores": [2.0]}
    decision = recorded(fight | more, 7)
    assert (decision["footing"], decision["tile"]) == (footing, (3, 4) if act == "move" else None)


def test_options_worked_out_afresh_are_those_of_the_match(skirmish, opened):
    viewer = Viewer(opened(skirmish.path))
    scored = [(tick, *pair) for tick, seen in skirmish.seen.items() for pair in seen.scores.items()]
    assert len(scored) > 2
    for tick, unit, live in scored:
        decision = at(viewer, tick, unit=unit)["decision"]
        assert (decision["act"], decision["manoeuvre"]) == (live.act, live.reason)
        for shown, option in zip(decision["targets"], live.targets, strict=True):
            assert (shown["id"], shown["terms"]) == (option.target_id, pytest.approx(option.terms, abs=1e-6))


def test_the_recorded_choice_stands_when_this_release_would_choose_otherwise(battle, monkeypatch):
    tick, unit, target = battle.an_attack()
    contrary = RegistryEntry("damage", "", lambda fight: np.where(fight.foes.id == target, 1e-9, 1.0))
    monkeypatch.setitem(target_term, "damage", contrary)
    decision = at(Viewer(battle.recording), tick, unit=unit)["decision"]
    assert decision["differs"] and decision["targets"][0]["id"] != target
    assert chosen(decision["targets"])["id"] == target and chosen(decision["targets"])["terms"]["damage"] > 1e-4


def test_scores_bear_with_the_settings_and_terms_of_another_release(skirmish, tmp_path, opened, monkeypatch):
    records = records_of(skirmish.path.read_bytes())
    tactical = records[1][1]["settings"][0]["layers"]["tactical"]
    tactical["target"]["grudge"] = 2.0
    tactical["fire"] |= {"renamed": 1, "overkill": 10**6}
    del tactical["footwork"]
    monkeypatch.setitem(target_term, "newer", RegistryEntry("newer", "Not in the match", lambda fight: fight.gap))
    (path := tmp_path / "other.stavka").write_bytes(packed(records))
    tick, unit, live = skirmish.a_shot()
    decision = at(Viewer(opened(path)), tick, unit=unit)["decision"]
    assert decision["missing"] == ["grudge"]
    assert [target["score"] for target in decision["targets"]] == [target.score for target in live.targets]


def test_a_term_that_raises_costs_only_what_is_worked_out_afresh(battle, monkeypatch):
    monkeypatch.setitem(target_term, "loyalty", RegistryEntry("loyalty", "", lambda fight: 1 / 0))
    tick, unit, target = battle.an_attack()
    answer = at(Viewer(battle.recording), tick, unit=unit)
    assert "ZeroDivisionError" in answer["trouble"] and "R" in answer["tree"]["statuses"]
    assert [(option["id"], option["afresh"]) for option in answer["decision"]["targets"]] == [(target, False)]


def test_a_terms_caption_says_what_a_higher_figure_means(monkeypatch):
    monkeypatch.setitem(tile_term, "mud", RegistryEntry("mud", "Shun tiles that are muddy", lambda tiles: 1))
    assert caption("tile", "danger", {"tile": {"danger": 2}}) | {"reason": ""} == {
        "high": "safe", "low": "more dangerous", "reason": "", "weight": 2,
    }  # fmt: skip
    assert caption("target", "cannot_shoot_back", {})["high"] == "can shoot back"
    assert caption("tile", "mud", {})["high"] == "little mud"


def test_a_fights_marker_is_at_a_blow_and_aircraft_have_their_own(battle):
    fights = read_through(battle.recording)[1]
    assert {fight["air"] for fight in fights} == {False, True}
    for fight in fights:
        before, now = (battle.recording.moment(fight["tick"] - ago).actors for ago in (1, 0))
        near = [side.within(2, complex(*fight["place"])) for side in before.values()]
        health = {id: hp for side in now.values() for id, hp in zip(side.ids, side.hp, strict=True)}
        assert any(health.get(id, 0) < hp for side in near for id, hp in zip(side.ids, side.hp, strict=True))


def test_a_command_is_found_before_and_after_the_whole_is_read(battle):
    tick, unit, _ = battle.an_attack()
    ticks = [
        when
        for when, seen in battle.seen.items()
        if any(unit in getattr(one, "actor_ids", ()) for one in seen.commands)
    ]
    fresh, whole = Viewer(battle.recording), read_through(battle.recording)[0]
    assert [at(viewer, 10**6, unit=unit)["command"]["tick"] for viewer in (fresh, whole)] == [ticks[-1]] * 2
    pinned, round_ = at(whole, 0, unit=unit, command=tick)["command"], [None, *ticks, None]
    assert [pinned[key] for key in ("earlier", "tick", "later")] == round_[ticks.index(tick) :][:3]


def test_a_recording_from_the_first_release_shows_with_its_scores_marked(opened):
    assert FIRST_FORMAT.read_bytes().startswith(container.SIGNATURE + b"\x01\x00")
    recording = opened(FIRST_FORMAT)
    viewer, fights = read_through(recording)
    attacks = [one for tick in recording.ticks for one in recording.commands(tick) if one.order["type"] == "attack"]
    assert recording.result and fights and len(attacks) > 5
    for attack in attacks:
        answer = at(viewer, attack.tick, unit=attack.actors[0], threat=True, avenues=True)
        decision = answer["decision"]
        assert "trouble" not in answer and answer["threat"][0] and answer["avenues"] and answer["tree"]["owner"]
        assert answer["aim"]["target"] == decision["target"] == attack.order["target_id"]
        assert not decision["recorded"] and all(one["afresh"] for one in decision["targets"] + decision["tiles"])
        assert answer["command"]["cause"]["afresh"] and answer["command"]["score"] is None


def test_actors_go_by_the_games_names_whatever_role_was_recorded(opened):
    recording = opened(FIRST_FORMAT)
    titles = {kind["name"]: kind["title"] for kind in Viewer(recording).answer("match", Query())["kinds"]}
    expected = {"jeep": "ranger", "3tnk": "heavy tank", "4tnk": "mammoth tank"}
    assert {name: titles[name] for name in expected} == expected
    stock = dict(zip((actor.name for actor in bundled_catalogue()), titles_of(bundled_catalogue()), strict=True))
    assert stock["3tnk.husk"] == "heavy tank wreck"
    assert {name for name, title in stock.items() if name == title} == {"silo", "spy", "zombie"}


def test_a_swap_gives_a_measured_threshold_as_it_was_read_on_each_side(tmp_path, opened):
    play(Match(max_ticks=900, opening="rush", say=[(120, "be greedy")], record=tmp_path / "greedy.stavka"))
    swap = Viewer(opened(tmp_path / "greedy.stavka")).answer("swap", Query(tick=120))
    assert any(one["name"] == "economy_priority" and one["now"] > one["was"] for one in swap["inputs"])
    measured = [one for one in swap["differences"] if one["change"] == "measured"]
    read = [one for one in measured if "economy.payback" in one["source"] and one["was"] and one["now"]]
    assert read and all(one["now"] > one["was"] for one in read)


def test_an_event_is_named_only_if_the_staff_had_heard_of_it():
    events = [{"tick": tick, "kind": kind} for tick, kind in ((5, "need"), (10, "need"), (12, "notice"), (30, "need"))]
    recording = SimpleNamespace(notes={"events": events, "calls": [{"tick": 20, "trigger": "need"}]})
    assert events_behind(recording, {"tick": 90, "trigger": "need", "source": "llm"}) == [events[1]]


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
