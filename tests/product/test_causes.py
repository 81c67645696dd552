"""Every command has a cause, that cause is what was sent, and `stavka why` tells it."""

import json
import os
from pathlib import Path

import pytest

import stavka as api
from stavka.recording.schema import ARMY
from stavka.visualiser.viewer import Query, Viewer

SOON = {"strategic": {"assault": {"army_low": 8000, "army_per_opponent": 0}, "estimate": {"stock_pace": 0}}}
SENT_AS = {
    "attack": "attack",
    "move": "move",
    "follow": "attack_move",
    "shell": "force_fire",
    "hold": "stop",
    "demolish": "demolish",
}
ON_OPENRA = pytest.param(
    "openra",
    marks=[
        pytest.mark.openra,
        pytest.mark.skipif(not os.environ.get("OPENRA_DIR"), reason="needs a built OpenRA: set OPENRA_DIR"),
    ],
)


@pytest.fixture(scope="module", params=["arena", ON_OPENRA])
def team_match(request, tmp_path_factory):
    path = tmp_path_factory.mktemp("causes") / "team.stavka"
    where = (
        {"openra": "auto", "map": "tandem", "max_ticks": 14_000} if request.param == "openra" else {"max_ticks": 8400}
    )
    result = api.play(api.Match(opponent="normal+rush", opening="raider", seed=2, settings=SOON, record=path, **where))
    assert not result.error and not result.faults
    with api.Recording(path) as recording:
        yield recording


def test_every_command_has_a_cause_and_that_is_what_was_sent(team_match):
    actions = {node["id"] for shape in team_match.shapes for node in shape if node["type"] == "action"}
    scored = produced = 0
    for tick in team_match.ticks:
        commands = team_match.commands(tick)
        fights = {fight["squad"]: fight for fight in team_match.moment(tick).fights} if commands else {}
        for commanded in commands:
            order = commanded.order
            assert len(commanded.causes) in (1, len(commanded.actors))
            assert all(cause["node"] in actions and cause["tick"] <= tick for cause in commanded.causes)
            if order["type"] == "produce":
                want, produced = commanded.causes[0]["want"], produced + 1
                assert want["state"] == "started" and f"({order['item']})" in (want["reason"] or want["what"])
            for unit in commanded.actors:
                if (cause := commanded.cause_for(unit)).get("scored"):
                    fight, scored = fights[cause["owner"]], scored + 1
                    row = fight["units"].index(unit)
                    assert order["type"] == SENT_AS[fight["acts"][row]]
                    assert order.get("target_id", fight["targets"][row]) == fight["targets"][row]
                    assert "x" not in order or (order["x"], order["y"]) == (fight["x"][row], fight["y"][row])
    assert scored > 200 and produced > 50


def test_the_launch_condition_is_recorded_with_its_gauges_and_thresholds(team_match):
    launch = next(
        one for one in team_match.notes["postings"] if "/launch/" in one["cause"]["node"] and one["event"] == "formed"
    )
    readings = {label: (value, threshold, held) for label, value, _, threshold, held, _ in launch["cause"]["readings"]}
    strength, needed, held = readings["army strength"]
    assert launch["cause"]["owner"] == ARMY and launch["mission"] == "assault" and held and strength >= needed > 3000


def test_why_says_what_the_army_waits_for_and_why_a_unit_shot(team_match, stavka):
    waiting = stavka("why", team_match.path, "--tick", 3600).out
    assert 'The doctrine is "raider"' in waiting and "short of" in waiting and "Production: the base wants" in waiting
    tick, order = next(
        (tick, one.order)
        for tick in team_match.ticks[800:]
        for one in team_match.commands(tick)
        if one.order["type"] == "attack"
    )
    told = stavka("why", team_match.path, "--tick", tick, "--unit", order["actor_ids"][0]).out
    steps = [
        "The doctrine is",
        "is in squad",
        "The squad was",
        "Its last command",
        "in contact: yes",
        "first won: fire",
        "scoring",
    ]
    places = [told.index(step) for step in steps]
    assert places == sorted(places) and f") {order['target_id']}" in told


def test_why_refuses_a_tick_or_a_unit_that_is_not_there(team_match, stavka):
    late, nobody = (
        stavka("why", team_match.path, "--tick", 10**7),
        stavka("why", team_match.path, "--tick", 3600, "--unit", 10**6),
    )
    assert (
        (late.status, nobody.status) == (2, 2)
        and "runs from tick 0" in late.err
        and "Our units then include" in nobody.err
    )


def test_why_admits_that_an_old_recording_has_no_causes(stavka):
    path = Path(__file__).parents[1] / "visualiser" / "version-1.stavka"
    with api.Recording(path) as old:
        tick, unit = next((tick, one.actors[0]) for tick in old.ticks[20:] for one in old.commands(tick) if one.actors)
    assert "made before causes were recorded" in stavka("why", path, "--tick", tick, "--unit", unit).out


def test_the_printed_trees_show_the_launch_condition(stavka):
    out = stavka("doctrine", "--doctrine", "balanced", "--tree").out
    launch = out[out.index("ready to launch") :]
    assert (
        "size >= 8" in launch and "army strength >= army needed (4020" in launch and "assault.odds_to_launch" in launch
    )


def test_with_rationed_commands_the_recorded_cause_is_still_what_was_sent(tmp_path):
    path, settings = tmp_path / "rationed.stavka", {"strategic": {"attention": {"orders_per_minute": 100}}}
    assert not api.play(api.Match(skirmish=True, seed=3, settings=settings, record=path)).faults
    scored = []
    with api.Recording(path) as recording:
        for tick in recording.ticks[1:]:
            for commanded in recording.commands(tick):
                order = commanded.order
                for unit in (unit for unit in commanded.actors if commanded.cause_for(unit).get("scored")):
                    fight = next(fight for fight in recording.moment(tick).fights if unit in fight["units"])
                    row = fight["units"].index(unit)
                    assert order["type"] == SENT_AS[fight["acts"][row]]
                    assert "x" not in order or (order["x"], order["y"]) == (fight["x"][row], fight["y"][row])
                    scored.append((tick, unit))
        assert len(scored) > 10
        tick, unit = scored[0]
        assert "the first won: together" in api.why(recording, tick, unit)
        shown = Viewer(recording).answer("moment", Query(tick=tick, unit=unit))
        assert "trouble" not in shown and '"differs": true' not in json.dumps(shown, default=str)
