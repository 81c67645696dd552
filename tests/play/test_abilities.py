"""Powers, transports and specialists: their orders and their effects, on both games."""

import numpy as np

from bridge.commands import Demolish, EnterTransport, PlaceMinefield, SupportPower
from tests.play.battle import BOLD, EAGER, QUIET, base, battle, killed, many
from tests.support import ours, theirs

OUTPOST = [theirs("weap", 55, 27), theirs("powr", 59, 27), theirs("barr", 59, 31)]
SPOTTER = ours("camera", 57, 29)


def aims(fight, key):
    return [complex(order.x, order.y) for order in fight.given(SupportPower) if key in order.power_key]


def test_the_nuke_passes_over_a_target_beside_our_base(game):
    actors = [*base("mslo"), *OUTPOST, SPOTTER, theirs("stek", 36, 17), ours("dome", 33, 13)]
    fight = battle(game, *actors, doctrine=QUIET | {"superweapon_priority": 1}, charged=True, ticks=600)
    assert abs(aims(fight, "Nuke")[0] - (58 + 29j)) < 4
    assert all(aim.real > 50 for aim in aims(fight, "Nuke"))
    assert fight.kills >= 800 and fight.losses == 0


def test_the_army_keeps_clear_of_our_nuke_until_it_has_landed(game):
    actors = [*base("mslo"), *OUTPOST, SPOTTER, *many(0, "1tnk", 4, 24, 20)]
    fight = battle(game, *actors, doctrine=BOLD | {"superweapon_priority": 0.5}, config=EAGER, charged=True, ticks=420)
    assert np.abs(fight.track("1tnk") - aims(fight, "Nuke")[0]).min() > 20


def test_the_airfields_powers_are_used(game):
    actors = [*base("dome", "afld.ukraine"), *OUTPOST, SPOTTER]
    options = {"doctrine": QUIET | {"air_weight": 0.5}, "faction": "ukraine", "charged": True}
    fight = battle(game, *actors, until=lambda f: f.own("e1r1") and aims(f, "Parabombs"), ticks=1400, **options)
    assert abs(aims(fight, "SpyPlane")[0] - (95 + 11j)) < 2
    assert abs(aims(fight, "Parabombs")[0] - (58 + 29j)) < 4


def test_the_iron_curtain_covers_our_tanks_in_a_fight(game):
    actors = [*base("iron"), *many(0, "3tnk", 2, 28, 22), *many(1, "2tnk", 2, 34, 21)]
    fight = battle(game, *actors, doctrine=QUIET, charged=True, ticks=300)
    assert abs(aims(fight, "GrantExternalCondition")[0] - (29 + 22j)) < 3
    assert min(tank.hp / tank.max_hp for tank in fight.own("3tnk")) > 0.85


def test_the_chronosphere_brings_idle_armour_to_the_front(game):
    actors = [*base("pdox", allied=True), *many(0, "2tnk", 3, 50, 29), *OUTPOST, *many(0, "2tnk", 2, 24, 21, tick=120)]
    fight = battle(game, *actors, doctrine=BOLD, config=EAGER, faction="england", charged=True, ticks=400)
    shift = fight.given(SupportPower)[0]
    assert shift.from_x < 32 and shift.x > 44
    assert sum(tank.x > 44 for tank in fight.own("2tnk")) >= 4


def test_the_chronosphere_leaves_passengers_alone(game):
    def board(fight):
        return [EnterTransport(actor_ids=(fight.own("e1")[0].id,), transport_id=fight.own("apc")[0].id, queued=True)]

    rear = [*many(0, "2tnk", 3, 24, 21, tick=180), ours("apc", 25, 22), ours("e1", 25, 23)]
    actors = [*base("pdox", allied=True), *many(0, "2tnk", 3, 50, 29), *OUTPOST, *rear]
    options = {"doctrine": BOLD, "config": EAGER, "faction": "england", "charged": True}
    fight = battle(game, *actors, on_step=lambda fight: board(fight) if fight.own("e1") else (), ticks=400, **options)
    assert fight.most_squads("sortie") and fight.own("apc")[0].cargo_count == 1


def test_engineers_take_derricks(game):
    options = {"map": "agenda", "doctrine": {"capture_priority": 0.2}, "cash": 5000}
    fight = battle(game, until=lambda fight: fight.own("oilb"), ticks=3600, **options)
    assert fight.built["e6"] > len(fight.own("e6")) and not fight.losses


def test_the_preferred_infantry_ride_to_the_enemy(game):
    actors = [ours("apc", 24, 20), *many(0, "e3", 5, 24, 21), *many(0, "e1", 2, 22, 18)]
    doctrine = QUIET | {"transport_assault": 0.2, "preferred_infantry": ["rocket_soldier"]}
    fight = battle(game, *actors, doctrine=doctrine, ticks=2000)
    riders = {unit for order in fight.given(EnterTransport) for unit in order.actor_ids}
    assert riders == {unit.id for unit in fight.own("e3", 0)}
    assert not any(35 < x < 75 for x in fight.track("e3").real), "they did not walk"
    assert fight.won


def test_tanya_shoots_the_guards_then_blows_up_the_building(game):
    actors = [ours("e7", 26, 20), theirs("weap", 30, 19), *many(1, "e1", 3, 28, 23)]
    fight = battle(game, *actors, doctrine=QUIET, faction="england", ticks=600)
    assert fight.given(Demolish) and fight.kills >= 2300 and fight.own("e7")


def test_a_demolition_truck_goes_off_among_enemy_buildings(game):
    fight = battle(game, ours("dtrk", 30, 20), *OUTPOST, SPOTTER, doctrine=QUIET, until=killed(800), ticks=1100)
    assert not fight.own("dtrk") and fight.losses <= 2500


def test_mines_are_laid_outside_the_base(game):
    actors = [*base("fix"), ours("mnly", 26, 20)]
    fight = battle(game, *actors, doctrine=QUIET | {"ground_defense_priority": 0.8}, ticks=900)
    assert all(abs(complex(order.start_x - 12, order.start_y - 16)) > 12 for order in fight.given(PlaceMinefield))
    assert fight.own("minv")


def test_a_medic_heals_the_wounded(game):
    fight = battle(game, *many(0, "e1", 3, 26, 22, health=30), ours("medi", 22, 19), doctrine=QUIET, ticks=700)
    assert [soldier.hp for soldier in fight.own("e1")] == [5000] * 3


def test_flames_go_to_infantry_and_rockets_to_tanks(game):
    actors = [*many(0, "e4", 3, 26, 22), *many(0, "e3", 3, 26, 23), theirs("2tnk", 30, 22), *many(1, "e1", 2, 30, 23)]
    fight = battle(game, *actors, doctrine=QUIET, ticks=60)
    types = {actor.id: actor.type for state in fight.states for actor in (*state.units, *state.enemies)}
    pairs = {(unit.type, types[unit.target]) for unit in fight.states[4].units if unit.target}
    assert pairs == {("e4", "e1"), ("e3", "2tnk")}
