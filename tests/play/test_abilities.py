"""Powers, transports and specialists: the orders, from recorded states and on the engine, and their effects there."""

import pytest

from bridge.commands import Attack, Capture, Demolish, EnterTransport, PlaceMinefield, SupportPower, Unload
from tests.play.battle import QUIET, battle, many
from tests.play.scenes import played, replayed
from tests.support import ours, theirs


@pytest.fixture(params=["recorded", pytest.param("openra", marks=pytest.mark.openra)])
def scene(request):
    """Plays a scene by name. Only a `live` one shows effects."""

    def run(name):
        live = request.param == "openra"
        fight = played(request.getfixturevalue("openra"), name) if live else replayed(name)
        fight.live = live
        return fight

    return run


def aims(fight, key):
    return [complex(order.x, order.y) for order in fight.given(SupportPower) if key in order.power_key]


def test_the_nuke_passes_over_a_target_beside_our_base(scene):
    fight = scene("nuke")
    assert abs(aims(fight, "Nuke")[0] - (58 + 29j)) < 4
    assert all(aim.real > 50 for aim in aims(fight, "Nuke"))
    assert not fight.live or (fight.kills >= 800 and fight.losses == 0)


def test_the_airfields_powers_are_used(scene):
    fight = scene("airfield")
    assert abs(aims(fight, "SpyPlane")[0] - (95 + 11j)) < 2
    assert abs(aims(fight, "Parabombs")[0] - (58 + 29j)) < 4
    assert aims(fight, "Paratroopers")
    assert not fight.live or fight.own("e1r1")


def test_the_iron_curtain_covers_our_tanks_in_a_fight(scene):
    fight = scene("iron curtain")
    assert abs(aims(fight, "GrantExternalCondition")[0] - (29 + 22j)) < 3
    assert not fight.live or min(tank.hp / tank.max_hp for tank in fight.own("3tnk")) > 0.85


def test_the_chronosphere_brings_idle_armour_to_the_front(scene):
    fight = scene("chronosphere")
    shift = fight.given(SupportPower)[0]
    assert shift.from_x < 32 and shift.x > 44
    assert not fight.live or sum(tank.x > 44 for tank in fight.own("2tnk")) >= 4


def test_engineers_take_derricks(scene):
    fight = scene("capture")
    assert fight.given(Capture)
    assert not fight.live or fight.own("oilb")


def test_the_preferred_infantry_ride_to_the_enemy(scene):
    fight = scene("apc assault")
    riders = {unit for order in fight.given(EnterTransport) for unit in order.actor_ids}
    assert riders == {unit.id for unit in fight.own("e3", 0)}
    assert fight.given(Unload)
    assert not fight.live or fight.ending.result == "win"


def test_tanks_are_shipped_to_an_enemy_overseas(scene):
    fight = scene("landing")
    riders = {unit for order in fight.given(EnterTransport) for unit in order.actor_ids}
    assert riders == {unit.id for unit in fight.own("2tnk", 0)}
    assert fight.given(Unload)
    land, enemy = fight.field.land, fight.post.situation.enemy
    assert land.zone_at(fight.post.situation.beachhead) == land.zone_at(enemy) != land.zone_at(fight.field.home)
    assert [land.zone_at(complex(tank.x, tank.y)) for tank in fight.own("2tnk")] == [land.zone_at(enemy)] * 5


def test_tanya_shoots_the_guards_then_blows_up_the_building(scene):
    fight = scene("tanya")
    assert fight.given(Demolish)
    assert not fight.live or (fight.kills >= 2300 and fight.own("e7"))


def test_a_demolition_truck_goes_off_among_enemy_buildings(scene):
    fight = scene("demolition truck")
    assert fight.given(Attack)
    assert not fight.live or (fight.kills >= 800 and fight.own("fact"))


def test_mines_are_laid_outside_the_base(scene):
    fight = scene("minelayer")
    assert all(abs(complex(order.start_x - 12, order.start_y - 16)) > 12 for order in fight.given(PlaceMinefield))
    assert fight.given(PlaceMinefield)
    assert not fight.live or fight.own("minv")


@pytest.mark.openra
def test_a_medic_heals_the_wounded(openra):
    fight = battle(openra, *many(0, "e1", 3, 26, 22, health=30), ours("medi", 22, 19), doctrine=QUIET, ticks=700)
    assert all(soldier.hp == soldier.max_hp for soldier in fight.own("e1"))


@pytest.mark.openra
def test_flames_go_to_infantry_and_rockets_to_tanks(openra):
    actors = [*many(0, "e4", 3, 26, 22), *many(0, "e3", 3, 26, 23), theirs("2tnk", 30, 22), *many(1, "e1", 2, 30, 23)]
    fight = battle(openra, *actors, doctrine=QUIET, ticks=60)
    types = {actor.id: actor.type for state in fight.states for actor in (*state.units, *state.enemies)}
    pairs = {(unit.type, types[unit.target]) for unit in fight.states[6].units if unit.target}
    assert pairs == {("e4", "e1"), ("e3", "2tnk")}
