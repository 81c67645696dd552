"""Orders can name the units that a map adds, and a misspelt name is refused before play."""

import json

import pytest

import stavka
from battlefield.catalogue import Catalogue, spelt_name
from bridge.arena.engine import Arena
from bridge.rules import bundled_catalogue
from groundwork.problems import InputError
from operational.doctrine.clashes import resolve
from operational.doctrine.library import check_names, load_doctrine
from operational.doctrine.model import SEED_DOCTRINE
from operational.doctrine.names import covers, fixed, map_types_of, name_for, overlap, plural, singular
from operational.doctrine.orders import BuildOrder, LimitOrder, PostureOrder, TaskOrder
from operational.operations import Operations
from operational.staff import OfflineStaff
from operational.staff.llm.prompt import question
from operational.staff.llm.reply import read_reply
from stavka import cli
from stavka.match.results import MatchInfo
from stavka.match.setup import PlayerSetup
from stavka.player import Player
from tests.operational.battle import configured
from tests.play.maps import hello
from tests.support import edited_map

STOCK = {actor.name: actor for actor in bundled_catalogue()}


def added(like, name, title, **changes):
    return STOCK[like].model_copy(update={"name": name, "title": title, **changes})


RULES = [
    *STOCK.values(),
    added("2tnk", "htank.demo", "Hover Tank", queue=""),
    added("2tnk", "htank", "Hover Tank"),
    added("2tnk.husk", "htank.husk", "Husk (Hover Tank)"),
    added("pbox", "rail-gun", "Tanya's Battery (Mk. 2)"),
    added("e1", "elite", "Rifle Infantry"),
]
MAP_TYPES = map_types_of(RULES)


def doctrine_with(*orders):
    return SEED_DOCTRINE.amended(name="mine", orders=orders)


def briefing_for(directive):
    """The one in which the staff is given the opening directive."""
    briefings = []

    class Listener(OfflineStaff):
        def advise(self, briefing):
            briefings.append(briefing)
            return super().advise(briefing)

    operations = Operations(configured(), Listener(), directive)
    operations.learn_rules(RULES)
    operations.start()
    return briefings[0]


def test_the_stock_rules_add_no_names_and_each_stock_title_can_be_used():
    assert map_types_of(bundled_catalogue()) == {}
    catalogue = Catalogue(bundled_catalogue())
    for actor in STOCK.values():
        assert catalogue.of(name_for(actor.title)).any(), actor.title


def test_the_opening_directive_is_read_with_the_maps_names():
    briefing = briefing_for("build 3 hover tanks")
    assert briefing.said == "build 3 hover tanks"
    assert briefing.map_names == {
        **dict.fromkeys(("hover_tank", "htank", "htank.demo"), "vehicle"),
        **dict.fromkeys(("tanyas_battery_mk_2", "rail_gun"), "defence"),
        "elite": "infantry",
    }


@pytest.mark.parametrize(
    ("name", "codes"),
    [
        ("hover_tank", ["htank.demo", "htank"]),
        ("Hover Tank", ["htank.demo", "htank"]),
        ("htank", ["htank"]),
        ("rail_gun", ["rail-gun"]),
        ("heavy_tank", ["4tnk"]),
    ],
)
def test_the_catalogue_finds_types_by_role_then_code_then_title(name, codes):
    assert [RULES[kind].name for kind in Catalogue(RULES).kinds(name)] == codes


@pytest.mark.parametrize(
    ("name", "many"),
    [("hover_tank", "hover tanks"), ("battery", "batteries"), ("decoy", "decoys"), ("lynx", "lynxes"),
     ("battle_bus", "battle buses"), ("marines", "marines")],
)  # fmt: skip
def test_a_maps_name_has_a_regular_plural_that_reads_back(name, many):
    assert (singular(name), plural(name), name_for(many, [name])) == (name.replace("_", " "), many, name)


def test_titles_are_spelt_without_punctuation():
    assert spelt_name('Tanya\'s "Bike"\n(Mk. 2)') == "tanyas_bike_mk_2" and spelt_name("?!") == ""


def orders_naming(name):
    condition = {"comparisons": [{"gauge": "our_count", "of": name}]}
    return [
        LimitOrder(of=name, at_most=2),
        BuildOrder(items=[name]),
        PostureOrder(first=name),
        PostureOrder(stance="attack", when=condition),
        PostureOrder(stance="hold", until=condition),
        TaskOrder(do="raid", who=name),
        TaskOrder(do="attack", target=name),
    ]


@pytest.mark.parametrize("written", ["Hover Tank", "hover-tanks", "HOVER_TANK"])
def test_every_part_of_an_order_can_name_a_maps_unit(written):
    checked = check_names(doctrine_with(*orders_naming(written)), MAP_TYPES)
    assert checked == doctrine_with(*orders_naming("hover_tank"))


@pytest.mark.parametrize("order", orders_naming("hovr tank"))
def test_a_misspelt_name_stops_the_match_at_hello_with_the_nearest(order):
    player = Player(PlayerSetup(opening=doctrine_with(order)), MatchInfo())
    with pytest.raises(InputError, match=r"Order 1 of the doctrine 'mine'.*'hovr_tank'. Did you mean hover_tank"):
        player.hello(hello().model_copy(update={"catalogue": RULES}))


def test_a_live_game_is_warned_of_each_misspelt_name_and_goes_on():
    orders = [LimitOrder(of=name, at_most=2) for name in ("hovr tank", "hover tanks", "medum tank")]
    player = Player(PlayerSetup(opening=doctrine_with(*orders)), MatchInfo(), lockstep=False)
    player.hello(hello().model_copy(update={"catalogue": RULES}))
    first, second = (remark.text for remark in player.conversation if remark.kind == "notice")
    assert "Did you mean hover_tank" in first and "Did you mean medium_tank" in second
    assert player.commander.doctrine.orders[1].of == ("hover_tank",)


@pytest.mark.parametrize("name", ["medum tank", "5tnk", "nuke"])
@pytest.mark.parametrize("seat", ["doctrine", "opening", "rival"])
def test_the_arena_checks_names_against_the_stock_rules(name, seat):
    doctrine = doctrine_with(LimitOrder(of=name, at_most=0))
    options = {"opponent": "doctrine:mine", "rivals": {"mine": doctrine}} if seat == "rival" else {seat: doctrine}
    with pytest.raises(InputError, match="no unit or building is called"):
        stavka.Match(**options).settled(Arena())


def test_a_file_keeps_an_unknown_name_but_the_doctrine_command_refuses_it(tmp_path, capsys):
    file = tmp_path / "mine.toml"
    file.write_text("[[orders]]\nkind = 'limit'\nof = 'Medum Tank'\nat_least = 3")
    assert load_doctrine(file).orders[0].of == ("medum_tank",)
    with pytest.raises(SystemExit):
        cli.run(["doctrine", "--doctrine", str(file)])
    assert "mine.toml: order 1: of is 'Medum Tank'" in " ".join(capsys.readouterr().err.split())


def test_a_model_is_told_the_maps_names_and_held_to_them():
    briefing = briefing_for("build 3 hover tanks")
    assert "hover_tank or htank (vehicle, role medium_tank)" in question(briefing)
    orders = [{"kind": "build", "items": [{"of": name, "count": 3}]} for name in ("Hover Tanks", "laser_tank")]
    advice = read_reply(json.dumps({"rationale": "", "orders": orders, "doctrine": None}), briefing)
    assert [order.items[0].of for order in advice.doctrine.orders] == ["hover_tank"]
    assert "laser_tank" in " ".join(advice.notes)


def test_a_maps_unit_belongs_to_its_arm_group_and_role():
    for wide in ("vehicle", "tank", "medium_tank", "htank", "hover_tank"):
        assert covers([wide], ["hover_tank"], MAP_TYPES) and overlap(["hover_tank"], [wide], MAP_TYPES)
    assert not covers(["hover_tank"], ["tank"], MAP_TYPES)
    assert not overlap(["infantry", "2tnk", "light_tank"], ["hover_tank"], MAP_TYPES)
    assert fixed(("rail_gun",), MAP_TYPES) and not fixed(("htank",), MAP_TYPES)


def test_a_ban_on_vehicles_withdraws_an_order_for_a_maps_tank():
    build, ban = BuildOrder(id=1, items=["hover_tank"]), LimitOrder(id=2, of="vehicle", at_most=0)
    assert resolve([build], [build, ban], map_types=MAP_TYPES)[0] == (ban,)


HOVER_TANK = """
Rules:
	HTANK:
		Inherits: 3TNK
		Buildable:
			Prerequisites: ~techlevel.low
		Valued:
			Cost: 300
		Tooltip:
			Name: {name}
		RenderSprites:
			Image: 3tnk
"""


@pytest.mark.openra
@pytest.mark.parametrize(("title", "written"), [("Hover Tank", "hover tanks"), ("actor-htank.name", "Hover Tank"),
                                                ("Hover Tank", "htank")])  # fmt: skip
def test_on_openra_a_doctrine_file_builds_a_maps_own_unit(openra, tmp_path, title, written):
    folder = edited_map(openra, tmp_path / "hover", "FluentMessages: map.ftl\n" + HOVER_TANK.format(name=title)).path
    (folder / "map.ftl").write_text("actor-htank =\n    .name = Hover Tank\n")
    file = tmp_path / "mine.toml"
    file.write_text(f"[[orders]]\nkind = 'build'\nitems = [{{ of = '{written}', count = 3 }}]")
    match = stavka.Match(openra=openra.install.root, map=folder, doctrine=file, faction="russia", max_ticks=6000)
    result = stavka.play(match)
    assert result.built["htank"] >= 3 and result.orders[0].status == "done"


@pytest.mark.openra
def test_on_openra_a_misspelt_name_is_refused_against_the_maps_rules(openra, tmp_path):
    folder = edited_map(openra, tmp_path / "hover", HOVER_TANK.format(name="Hover Tank")).path
    doctrine = doctrine_with(LimitOrder(of="hovr tank", at_least=3))
    with pytest.raises(InputError, match="Did you mean hover_tank"):
        stavka.play(stavka.Match(openra=openra.install.root, map=folder, doctrine=doctrine))
