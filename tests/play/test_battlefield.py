import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from battlefield.catalogue import Catalogue
from battlefield.field import Battlefield
from battlefield.match_result import apparent_result
from battlefield.terrain import Surface
from bridge.rules import bundled_catalogue
from tests.play.maps import field_with, hello, row, state

CATALOGUE = Catalogue(bundled_catalogue())
TWO_PASSES = [("." * 28 + ("...." if y in (3, 4, 5, 34, 35, 36) else "####") + "." * 28) for y in range(40)]


@pytest.mark.parametrize(
    ("name", "role"),
    [
        *{
            "e1": "rifleman",
            "e3": "rocket_soldier",
            "e4": "flamethrower",
            "shok": "shock_trooper",
            "e7": "tanya",
        }.items(),
        *{"1tnk": "light_tank", "2tnk": "medium_tank", "3tnk": "medium_tank", "4tnk": "heavy_tank"}.items(),
        *{
            "arty": "artillery",
            "v2rl": "v2_launcher",
            "ftrk": "flak_truck",
            "dtrk": "demo_truck",
            "jeep": "ranger",
        }.items(),
        *{
            "yak": "basic_aircraft",
            "heli": "advanced_aircraft",
            "ss": "submarine",
            "dd": "destroyer",
            "ca": "cruiser",
        }.items(),
        *{"proc": "refinery", "stek": "tech", "sam": "anti_air_tower", "pbox": "tower", "oilb": "derrick"}.items(),
    ],
)
def test_roles_follow_from_the_rules(name, role):
    assert CATALOGUE.role[CATALOGUE.kind[name]] == role


def test_roles_do_not_depend_on_names():
    renamed = [
        actor.model_copy(update={"name": "x" + actor.name}) if actor.domain != "fixed" else actor
        for actor in CATALOGUE.types
    ]
    changed = {
        actor.name
        for actor, old, new in zip(CATALOGUE.types, CATALOGUE.role, Catalogue(renamed).role, strict=True)
        if old != new
    }
    assert changed == {"e2", "ttnk", "ctnk", "stnk"}


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.integers(0, 10_000))
def test_a_route_is_passable_and_ends_as_near_as_can_be_reached(seed):
    draw = np.random.default_rng(seed)
    surface = Surface(draw.random((20, 20)) > 0.4)
    start, goal = (surface.snap(complex(*draw.random(2) * 20)) for _ in range(2))
    zone = surface.zone_at(start)
    path = np.array(surface.follow(surface.field(goal, zone)[1], start))
    assert (surface.zone[path] == zone).all() and (np.abs(np.diff(surface.places(path))) < 1.5).all()
    assert abs(surface.place(path[-1]) - goal) <= abs(surface.snap(goal, zone) - goal) + 4.3


def test_two_passes_give_two_avenues_and_their_chokepoints():
    field = Battlefield(hello(TWO_PASSES, home=(5, 20), spawns=[(54, 20)]))
    crossings = sorted(round(avenue.at(0.5).imag / 10) for avenue in field.avenues(54 + 20j))
    assert crossings in ([0, 3], [0, 4], [1, 3], [1, 4])
    assert any(abs(choke.place.real - 30) < 6 for choke in field.regions.chokepoints)
    assert len({region.name for region in field.regions.all}) == len(field.regions) >= 2


def test_buildings_are_remembered_until_their_place_is_seen_empty():
    field = field_with([(1, "jeep", 30, 20)], [(2, "powr", 32, 20), (3, "e1", 33, 22)])
    field.update(state(700, [(1, "jeep", 5, 5)]))
    assert field.enemies.ids == [2, 3] and not len(field.in_sight)
    field.update(state(5000, [(1, "jeep", 5, 5)]))
    assert field.enemies.ids == [2]
    field.update(state(5100, [(1, "jeep", 31, 20)]))
    assert not len(field.enemies)


def test_a_loss_is_put_down_to_the_likeliest_killer():
    enemies = [(2, "ftur", 12, 10), (3, "e3", 12, 12), (4, "sam", 11, 11)]
    field = field_with([(1, "e1", 10, 10), (5, "jeep", 10, 12)], enemies)
    field.update(state(606, [(5, "jeep", 10, 12)], enemies))
    (casualty,) = field.memory.casualties
    assert casualty.ours and field.catalogue.types[casualty.killer].name == "ftur"


def test_danger_depends_on_the_victim_and_ends_beyond_reach():
    field = field_with([(1, "jeep", 28, 20)], [(2, "pbox", 30, 20)])

    def danger(name, x):
        return field.threats.at(field.danger, np.array([x + 20.5j]), field.catalogue.kind[name])[0]

    assert danger("e1", 26.5) > 3 * danger("2tnk", 26.5) > 0
    assert danger("yak", 29.5) == 0 == danger("e1", 21.5)


def test_the_forecast_knows_numbers_health_and_counters():
    def odds(ours, theirs):
        field = field_with(ours, theirs)
        return field.odds(field.units, field.enemies)

    rifles = row(100, "e1", 10, 12, 10)
    assert odds(row(1, "e1", 10, 10, 10), rifles) == pytest.approx(1)
    assert odds(row(1, "e1", 20, 10, 10), rifles) == pytest.approx(2)
    assert odds(row(1, "e1", 10, 10, 10, health=0.25), rifles) == pytest.approx(0.5)
    assert odds(row(1, "e3", 6, 10, 10), row(100, "2tnk", 2, 12, 10)) > 1 > odds(row(1, "e3", 3, 10, 10), rifles)
    assert odds(row(1, "2tnk", 5, 10, 10), [(100, "mig", 12, 10)]) == 0


def test_a_soldier_who_vanishes_just_inside_our_sight_is_dead():
    field = field_with([(1, "e1", 10, 10)], [(2, "e1", 12, 10), (3, "jeep", 12, 11)])
    field.update(state(606, [(1, "e1", 10, 10)]))
    assert field.enemies.ids == [3]
    assert field.memory.score(field.state.player) == (100, 0)


YARD, SPOTTER, PLANT = (1, "fact", 4, 4), (2, "jeep", 31, 20), (8, "powr", 32, 20)


@pytest.mark.parametrize(
    ("ours", "theirs", "result"),
    [
        ([YARD, SPOTTER], [], "win"),
        ([YARD, SPOTTER], [(*PLANT, 0.1)], "win"),
        ([SPOTTER], [PLANT], "loss"),
        ([YARD, SPOTTER], [PLANT], None),
        ([YARD, SPOTTER], [(9, "weap", 33, 21)], None),
    ],
)
def test_the_last_state_tells_who_won(ours, theirs, result):
    field = field_with([YARD, SPOTTER], [PLANT])
    field.update(state(610, ours, theirs))
    assert apparent_result(field) == result


def test_a_game_left_long_after_the_last_known_building_fell_has_no_winner():
    field = field_with([YARD, SPOTTER], [PLANT])
    for tick in (610, 2000):
        field.update(state(tick, [YARD, SPOTTER]))
    assert apparent_result(field) is None
