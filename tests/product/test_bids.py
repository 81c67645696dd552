"""`stavka why` says why a mission did not get its units."""

import subprocess
import sys
from pathlib import Path

import pytest

PLUGIN = """
import sys
import stavka
from stavka.squads import Claim, Mission, do, register


def mission(name, recruit, **more):
    register(Mission(name, lambda policy: do(lambda squad: None), recruit, **more))


def take(name, role, worth=Claim.SPARE, after=0, **limits):
    def recruit(army):
        if army.field.tick >= after and not army.roster.of(name):
            army.roster.bid(name, army.roster.free(role, worth=worth).ids, worth, **limits)

    return recruit


def one_each(army):
    for unit in army.roster.free("2tnk").ids:
        army.roster.bid("searcher", [unit])


mission("early", take("early", "2tnk"), rank=1, hold=Claim.LINE)
mission("late", take("late", "2tnk", most=2))
mission("level", take("level", "2tnk", Claim.LINE))
mission("searcher", one_each)
mission("sailors", take("sailors", "cruiser"))
mission("crowd", take("crowd", "arty", least=3), rank=2)
mission("weak", take("weak", "jeep"), rank=3, hold=Claim.DETAIL)
mission("strong", take("strong", "jeep", Claim.ARMY, after=120))
mission("shut", take("shut", "2tnk"), gate=lambda policy: False)
mission("patient", take("patient", "2tnk", after=10_000))

names = ["2tnk"] * 3 + ["arty"] * 2 + ["jeep"]
scenario = stavka.Scenario(actors=tuple(stavka.Placed(0, name, 14 + n, 20) for n, name in enumerate(names)))
assert not stavka.play(stavka.Match(spawns=(1, 2), scenario=scenario, max_ticks=300, record=sys.argv[1])).faults
"""


@pytest.fixture(scope="module")
def recording(tmp_path_factory):
    path = tmp_path_factory.mktemp("bids") / "bids.stavka"
    subprocess.run([sys.executable, "-c", PLUGIN, path], check=True, cwd=Path(__file__).parents[2])
    return path


@pytest.mark.parametrize(
    ("mission", "said"),
    [
        ("early", "bid SPARE (1) for 2tnk, and won 3"),
        ("late", "early has 3, and its hold of LINE (4) is 3 above the bid, so a bid of ARMY (5) would break up"),
        ("level", "its hold of LINE (4) equals the bid"),
        ("searcher", "looked for 2tnk at SPARE (1), and found none free.\n  - early has 3"),
        ("sailors", "we have no such unit"),
        ("crowd", "only 2 could be had, and it takes no fewer than 3"),
        ("weak", "1 went to strong, which outbid its hold of DETAIL (2) with ARMY (5)"),
        ("shut", "It is switched off"),
        ("patient", "It has made no bid"),
    ],
)
def test_a_missions_bid_is_explained(stavka, recording, mission, said):
    assert said in stavka("why", recording, "--tick", 280, "--mission", mission).out


def test_the_overview_lists_the_missions_that_go_short_and_no_others(stavka, recording):
    lines = [line for line in stavka("why", recording, "--tick", 280).out.splitlines() if line.startswith("Units: ")]
    short = {line.split()[1] for line in lines}
    assert short >= {"late", "level", "searcher", "sailors", "crowd", "weak"}
    assert not short & {"early", "strong", "shut", "patient", "reserve"}


def test_an_unknown_mission_is_refused_and_an_old_recording_admits_that_it_has_no_bids(stavka, recording):
    run = stavka("why", recording, "--tick", 280, "--mission", "sailers")
    assert run.status == 2 and "Did you mean sailors" in run.err
    assert stavka("why", recording, "--tick", 280, "--mission", "late", "--unit", 1).status == 2
    old = Path(__file__).parents[1] / "visualiser" / "version-1.stavka"
    assert "before bids were recorded" in stavka("why", old, "--tick", 100, "--mission", "assault").out


def test_a_missions_units_are_listed_by_the_ids_that_explain_them(stavka, recording):
    said = stavka("why", recording, "--tick", 280, "--mission", "early").out
    units = said.partition("for --unit: ")[2].partition(".")[0].split(", ")
    assert len(units) == 3
    assert all("is in squad early" in stavka("why", recording, "--tick", 280, "--unit", unit).out for unit in units)


def test_an_order_to_attack_is_explained_plainly_and_without_repeats(stavka, tmp_path):
    path = tmp_path / "attack.stavka"
    stavka("play", "--seed", 3, "--max-ticks", 3100, "--say", "3000:attack", "--record", path)
    before = stavka("why", path, "--tick", 2900).out
    assert 'The doctrine is "balanced", the default. It has stood since the start.' in before
    assert before.count("assault and hunt squads is 0, under 1") == 1
    after = stavka("why", path, "--tick", 3012, "--mission", "assault").out
    assert "at orders > order 1: attack > next step > carry out the posture, it bid URGENT (3)" in after
