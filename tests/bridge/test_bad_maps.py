"""A map that does not load as it is written is refused, never played on the stock rules."""

import shutil
from contextlib import closing

import pytest

from bridge.connection import Connection
from bridge.framing import frame, payload_of
from bridge.openra.host import OpenRA
from bridge.openra.map_update import update_map
from groundwork.problems import InputError
from tests.play.maps import hello
from tests.support import Script, edited_map, play

FAULTS = {
    "a trait that is not there to remove": ("Rules:\n\tE1:\n\t\t-NoSuchTrait:\n", "NoSuchTrait"),
    "an unknown trait": ("Rules:\n\tE1:\n\t\tNoSuchTrait:\n", "NoSuchTrait"),
    "the world's rules": ("Rules:\n\tWorld:\n\t\t-NoSuchTrait:\n", "NoSuchTrait"),
    "a bad value": ("Rules:\n\tE1:\n\t\tValued:\n\t\t\tCost: plenty\n", "plenty"),
    "a missing include": ("Rules: absent.yaml\n", "absent.yaml"),
    "a missing weapon": ("Rules:\n\tE1:\n\t\tArmament@PRIMARY:\n\t\t\tWeapon: Peashooter\n", "(?i:peashooter)"),
    "a weapon": ("Weapons:\n\tM1Carbine:\n\t\tRange: far\n", "far"),
    "a sequence": ("Sequences:\n\te1:\n\t\tInherits: ^NoSuchParent\n", "NoSuchParent"),
}


@pytest.fixture
def own_map(openra, tmp_path, monkeypatch):
    """Installs `singles` with this addition as the map `mine`, and gives its folder."""

    def install(yaml):
        monkeypatch.setitem(openra.install.maps, "mine", edited_map(openra, tmp_path / "mine", yaml))
        return tmp_path / "mine"

    return install


@pytest.mark.openra
@pytest.mark.parametrize("fault", FAULTS)
def test_a_map_with_a_fault_is_refused_with_the_engines_cause(openra, own_map, tmp_path, fault):
    yaml, cause = FAULTS[fault]
    own_map(yaml)
    with pytest.raises(InputError, match=f"(?s)The map mine does not load: .*{cause}"):
        play(openra, None, map="mine", replay=tmp_path / "match.orarep")
    assert not (tmp_path / "match.orarep").exists()


@pytest.mark.openra
def test_a_map_that_does_not_load_at_all_is_refused_and_the_next_match_is_played(openra, own_map):
    folder = own_map("")
    (folder / "map.bin").write_bytes(b"\x09")
    with pytest.raises(InputError, match="The map mine does not load: "):
        play(openra, None, map="mine")
    assert play(openra, None, ticks=30).ending.result == "timeout"


@pytest.mark.openra
def test_a_map_for_another_mod_is_refused(openra, own_map):
    file = own_map("") / "map.yaml"
    file.write_text(file.read_text().replace("RequiresMod: ra", "RequiresMod: cnc"))
    with pytest.raises(InputError, match=r"The map mine does not load: .*RequiresMod"):
        play(openra, None, map="mine")


@pytest.mark.openra
def test_sound_rules_hold_even_where_the_maps_preview_cannot_read_them(openra, own_map):
    # The preview follows only parents whose names begin with ^.
    rich = "\tRich:\n\t\tScriptTriggers@rich:\n\tPlayer:\n\t\tInherits@rich: Rich\n"
    own_map("Rules:\n" + rich + "\t\tPlayerResources:\n\t\t\tDefaultCash: 10000\n")
    script = play(openra, None, map="mine", ticks=30)
    assert (script.money, script.greeting.rules_error) == (10000, "")


@pytest.mark.openra
def test_a_replay_is_refused_once_its_maps_rules_no_longer_load(openra, tmp_path):
    root, stock = tmp_path / "OpenRA", openra.install
    shutil.copytree(stock.root / "mods", root / "mods", ignore=shutil.ignore_patterns("maps", "cnc", "d2k", "ts"))
    for path in set(stock.root.iterdir()) - {stock.root / "mods"}:
        (root / path.name).symlink_to(path)
    # A map's identity does not cover this file, so the replay still finds its map.
    rules = edited_map(openra, root / "mods/ra/maps/mine", "Rules: rules.txt\n").path / "rules.txt"
    rules.write_text("E1:\n\tValued:\n\t\tCost: 150\n")
    with closing(OpenRA(root)) as engine:
        play(engine, None, map="mine", ticks=30, replay=tmp_path / "match.orarep")
        assert engine.play_back(tmp_path / "match.orarep").ticks == 30
        rules.write_text("E1:\n\t-NoSuchTrait:\n")
        with pytest.raises(InputError, match=r"The map Singles does not load: .*NoSuchTrait"):
            engine.play_back(tmp_path / "match.orarep")


@pytest.mark.openra
def test_a_copy_of_an_old_map_is_updated_and_played_by_its_own_rules(openra, tmp_path):
    rules = "Rules:\n\tE1:\n\t\tExplodes:\n\t\t\tWeapon: UnitExplodeSmall\n\t\tValued:\n\t\t\tCost: 150\n"
    rules += "\t\t\t-NoSuchField:\n"
    old = edited_map(openra, tmp_path / "old", rules)
    before = old.digest()
    with pytest.raises(InputError, match=r"(?s)does not load.*stavka update-maps"):
        play(openra, None, map=str(old.path))
    new = update_map(openra, old, tmp_path / "new")
    assert (new.since, old.digest()) == ("release-20231010", before)
    assert "Left out `-NoSuchField:` in map.yaml, which removed nothing." in new.notes
    script = play(openra, None, map=str(new.path), ticks=30, replay=tmp_path / "match.orarep")
    assert next(actor.cost for actor in script.greeting.catalogue if actor.name == "e1") == 150
    assert openra.play_back(tmp_path / "match.orarep", str(new.path)).ticks == 30
    with pytest.raises(InputError, match="exists"):
        update_map(openra, old, tmp_path / "new")
    with pytest.raises(InputError, match=r"cannot be updated.*NoSuchTrait"):
        update_map(openra, edited_map(openra, tmp_path / "bad", FAULTS["an unknown trait"][0]), tmp_path / "new")


@pytest.mark.openra
def test_an_old_map_that_loads_with_rules_ignored_is_warned_of_and_updated(openra, tmp_path, caplog):
    old = edited_map(openra, tmp_path / "old", "Rules:\n\tPROC:\n\t\tRefinery:\n\t\t\tDockAngle: 768\n")
    openra.lobby(str(old.path))
    assert "`DockAngle` that does not exist" in caplog.text and "update-maps" in caplog.text
    assert "DockHost:" in (update_map(openra, old, tmp_path / "new").path / "map.yaml").read_text()


@pytest.mark.parametrize("cause", ["", "There are no elements with key `NoSuchTrait` to remove"])
def test_a_live_game_that_has_fallen_back_on_the_stock_rules_is_warned_of(caplog, cause):
    Connection(Script).receive(frame(payload_of(hello().model_copy(update={"rules_error": cause}))))
    assert ("'drawn' do not load" in caplog.text and cause in caplog.text) == bool(cause)
