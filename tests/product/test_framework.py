import json
from pathlib import Path

import pytest

import stavka as api
from stavka.plugins.loader import Plugin

PROBE = """
import json, sys
import stavka
from stavka.lab.tuning.space import tunable

class Pickets:
    sizes = {0}
    begin = finish = lambda *_: None

    def observe(self, player, state, commands, change):
        self.sizes |= {len(squad.members) for squad in player.commander.army.roster.of("picket")}

settings = {"strategic": {"picket": {"size": 3}}, "operational": {"timetable": {"h_hour": 1000}}}
match = stavka.Match(plugins=sys.argv[1:], staff="Timetable", settings=settings, max_ticks=3600)
result = stavka.play(match, [Pickets()])
config = match.load_config()
print(json.dumps({
    "faults": result.faults,
    "error": result.error,
    "doctrines": [(use.name, use.tick) for use in result.doctrines],
    "picket": max(Pickets.sizes),
    "tunable": [one.name for layer in config.tables() for one in tunable(config, layer)],
}))
"""

TERM_PROBE = """
import sys
import stavka
from bridge.match import Placed, Scenario
from stavka.match.skirmish import survey
from bridge.arena import Arena

stavka.load_plugin(sys.argv[1])
match = stavka.Match(map="plains", max_ticks=120)
field = survey(match.spec(Arena()), Arena())
spot = field.land.ahead(field.home, field.other_spawns[0], 8)
x, y = int(spot.real), int(spot.imag)
actors = [Placed(0, "2tnk", x + n, y) for n in range(3)]
actors += [Placed(1, "harv", x, y + 3, health=50), Placed(1, "1tnk", x + 2, y + 3)]

class Targets:
    begin = finish = lambda *_: None
    first = None

    def observe(self, player, state, commands, change):
        types = {enemy.id: enemy.type for enemy in state.enemies}
        self.first = self.first or next((types[one.target_id] for one in commands if one.type == "attack"), None)

for weight in (0, 4):
    targets = Targets()
    settings = {"tactical": {"target": {"starve": weight}}}
    stavka.play(match.but(scenario=Scenario(tuple(actors)), settings=settings), [targets])
    print(targets.first)
"""


@pytest.fixture
def plugins(examples):
    return [examples / f"{name}.py" for name in ("score_term", "squad", "staff")]


def test_every_public_name_is_there():
    assert {"play", "Match", "target_term", "Staff", "setting"} <= set(api.__all__)
    assert all(getattr(api, name) is not None for name in api.__all__)
    with pytest.raises(AttributeError):
        api.nothing  # noqa: B018


def test_the_squad_and_the_staff_play_and_all_three_reach_the_tuner(python, plugins):
    run = python("-c", PROBE, *plugins)
    assert run.status == 0, run.err
    seen = json.loads(run.out)
    assert (seen["faults"], seen["error"], seen["picket"]) == (0, "", 3)
    assert [name for name, _ in seen["doctrines"]] == ["build up", "H-hour"] and seen["doctrines"][1][1] >= 1000
    assert {"target.starve", "picket.size", "timetable.h_hour"} <= set(seen["tunable"])


def test_the_term_turns_fire_on_a_harvester(python, plugins):
    run = python("-c", TERM_PROBE, plugins[0])
    assert run.out.split() == ["1tnk", "harv"], run.err


def test_plugins_reach_config_files_and_workers(python, stavka, plugins):
    given = [part for plugin in plugins for part in ("--plugin", plugin)]
    assert python("-m", "stavka", "config", "init", "mine", *given).status == 0
    assert "# Favour harvesters" in Path("mine/tactical.toml").read_text()
    complaint = stavka("config", "check", "mine").err
    assert "unknown key 'timetable'" in complaint and "--plugin" in complaint
    options = ("--config", "mine", "--staff", "timetable", "--seeds", 1, "--max-ticks", 60, "--json")
    assert python("-m", "stavka", "ladder", *options, *given).results[0]["doctrines"][0]["name"] == "build up"


def test_the_match_example_runs(python, examples):
    lines = python(examples / "match.py", 60).out.splitlines()
    assert [line.split()[:2] for line in lines] == [
        [f"{name}:", "timeout"] for name in ("balanced", "armour", "turtle")
    ]


def test_a_plugin_that_fails_is_named_with_its_line():
    Path("bad.py").write_bytes(b"\xef\xbb\xbfimport stavka\r\nstavka.setting('tactical', 'fire.mine', 1, 0, 2, '')\r\n")
    with pytest.raises(api.InputError, match=r'(?s)"bad.py", line 2.*already has \[fire\]'):
        Plugin.read("bad.py").load()
