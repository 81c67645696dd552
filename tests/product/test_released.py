"""What the first release wrote still opens whole. `released/` holds small files that it made."""

import json
import shutil
import sqlite3
import tomllib
from contextlib import closing
from pathlib import Path

import pytest

import stavka as api
from stavka.config.migrations import REMOVED
from stavka.lab.ladder.results_file import read
from stavka.visualiser.viewer import Query, Viewer

OURS, SHARED = Path(__file__).with_name("released"), Path(__file__).parents[3] / "shared" / "released"
MOVED = {"refineries_before_barracks", "refineries_before_factory", *(key for *_, key in REMOVED)}


@pytest.fixture(params=[OURS, SHARED], ids=["ours", "shared"])
def released(request, tmp_path):
    if not request.param.is_dir():
        pytest.skip("needs ../shared/released")
    copy = shutil.copytree(request.param, tmp_path / "released", copy_function=shutil.copyfile)
    for folder in (copy, copy / "study"):
        folder.chmod(0o755)
    return copy


def test_every_value_of_a_config_is_kept(released):
    config = api.Config.load(released / "config")
    for path in (released / "config").iterdir():
        for section, keys in tomllib.loads(path.read_text()).items():
            table = config.table(path.stem)[section]
            assert {key: table[key] for key in keys.keys() - MOVED} == {key: keys[key] for key in keys.keys() - MOVED}


@pytest.mark.parametrize(
    ("old", "opening"),
    [
        ({"refineries_before_barracks": 2, "refineries_before_factory": 2}, "power refinery refinery barracks"),
        ({"Refineries Before Barracks": 0}, "power barracks refinery refinery refinery"),
        ({"refineries_before_factory": 1.0}, "power refinery barracks"),
    ],
)  # fmt: skip
def test_the_two_counts_of_refineries_become_the_opening(old, opening):
    config = api.Config.load().changed({"strategic": {"construction": old}})
    assert list(config.strategic.construction.opening) == opening.split()


@pytest.mark.parametrize("old", [{"refineries_before_factory": 9}, {"refineries_before_factory": 2, "opening": []}])
def test_an_old_count_that_is_wrong_or_ambiguous_is_refused(old):
    with pytest.raises(api.InputError, match="refineries_before_factory"):
        api.Config.load().changed({"strategic": {"construction": old}})


def test_a_doctrine_loads_unchanged(released):
    written = json.loads((released / "raid.json").read_text())
    assert api.load_doctrine(released / "raid.json").model_dump(mode="json") == written | {"orders": []}


def test_ladder_results_and_the_history_are_read_and_added_to(released, stavka):
    before = read(released / "ladder.jsonl")
    assert (
        stavka("ladder", "--seeds", 1, "--max-ticks", 60, "--jobs", 1, "--out", released / "ladder.jsonl").status == 0
    )
    assert len(before) == 2 and read(released / "ladder.jsonl")[:2] == before
    run = stavka(
        "play", "--difficulty", "adaptive", "--history", released / "adaptive.jsonl", "--max-ticks", 60, "--json"
    )
    assert run.results[0]["level"] > 2 and len((released / "adaptive.jsonl").read_text().splitlines()) == 2


def test_a_study_is_kept_and_carried_on(released, stavka):
    def trials():
        with closing(sqlite3.connect(released / "study" / "study.db")) as study:
            return study.execute("select trial_id, study_id, state from trials").fetchall()

    before = trials()
    options = (
        "--only",
        "fire.overkill",
        "--trials",
        1,
        "--seeds",
        "1-2",
        "--jobs",
        1,
        "--max-ticks",
        120,
        "--out",
        "tuned",
    )
    assert stavka("tune", "--layer", "tactical", "--study", released / "study", *options).status == 0
    assert trials()[: len(before)] == before and len(trials()) > len(before)


@pytest.mark.skipif(not SHARED.is_dir(), reason="needs ../shared/released")
@pytest.mark.parametrize("name", ["arena.stavka", "openra.stavka"])
def test_a_recording_opens_whole(name):
    with api.Recording(SHARED / name) as recording:
        assert recording.result and not recording.damage
        for tick in recording.ticks[::100]:
            actors = recording.moment(tick).actors
            units = actors["buildings"].ids + actors["units"].ids
            assert "trouble" not in Viewer(recording).answer("moment", Query(tick=tick, unit=units[-1]))
            assert "The doctrine is" in api.why(recording, tick, units[-1])
        assert api.Match(**recording.header["options"]).load_config()


@pytest.mark.parametrize(("layer", "section", "key"), REMOVED)
def test_a_removed_setting_is_dropped_and_only_a_user_who_changed_it_is_told(layer, section, key, caplog):
    config, (default, _) = api.Config.load(), REMOVED[layer, section, key]
    assert config.changed({layer: {section: {key: default}}}) == config and not caplog.text
    assert config.changed({layer: {section: {key: default * 2}}}) == config
    assert f"{section}.{key} is ignored" in caplog.text
