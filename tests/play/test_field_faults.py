"""The faults that bots are known for, each as a story on the real engine."""

import numpy as np
import pytest

from battlefield.actors import AMMO
from bridge.commands import Attack, AttackMove, Deploy, Harvest, Move, PlaceBuilding, Sell
from bridge.match import Placed
from tests.play.battle import BOLD, EAGER, QUIET, base, battle, many
from tests.support import ours, theirs

pytestmark = pytest.mark.openra


def gives_up_its_mcv(game):
    yield Deploy(actor_ids=game.ids("mcv"))
    yield from game.until(lambda: game.own("fact"))
    yield from game.wait(60)
    yield Sell(actor_ids=game.ids("fact"))


def test_the_last_building_is_found_in_a_corner(openra):
    hidden = theirs("powr", 104, 29)
    fight = battle(
        openra,
        hidden,
        *many(0, "1tnk", 8, 76, 12),
        doctrine=BOLD,
        config=EAGER,
        their_story=gives_up_its_mcv,
        ticks=5000,
    )
    assert fight.ending.result == "win"


def test_the_last_building_is_sunk_far_out_on_the_water(openra):
    actors = [*base("dome", "afld"), theirs("syrd", 88, 45), *many(0, "3tnk", 4, 80, 12)]
    doctrine = BOLD | {"economy_priority": 0, "infantry_weight": 0, "vehicle_weight": 0.1}
    fight = battle(
        openra, *actors, doctrine=doctrine, config=EAGER, their_story=gives_up_its_mcv, cash=9000, ticks=12000
    )
    assert fight.tally.built["yak"] and fight.ending.result == "win"


def test_no_ground_order_names_another_island(openra):
    checked = []

    def check(fight):
        field = fight.field
        for tick, order in fight.orders[-5:]:
            if tick == field.tick and isinstance(order, Move | AttackMove):
                unit = field.units[[field.row[order.actor_ids[0]]]]
                if field.catalogue.of("infantry", "vehicle")[unit.kind[0]]:
                    checked.append(field.land.zone_at(complex(order.x, order.y)) == field.land.zone_at(unit.pos[0]))

    fight = battle(
        openra,
        map="bombardment-islands",
        their_spawn=4,
        doctrine={"aggression": 1},
        config=EAGER,
        on_step=check,
        cash=30000,
        ticks=7000,
    )
    assert fight.post.situation.cut_off
    assert checked and all(checked)
    assert fight.tally.built["spen"] and fight.tally.built["lst"]


def test_income_resumes_at_another_refinery(openra):
    def lose_one(fight):
        if fight.field.tick == 702:
            fight.post.orders.send(Sell(actor_ids=(fight.own("proc")[0].id,)))

    fight = battle(openra, ours("proc", 18, 8), ours("proc", 9, 22), doctrine=QUIET, on_step=lose_one, ticks=2400)
    assert fight.own("proc", 100)[0] not in fight.own("proc")
    earned = {state.tick: state.player.earned for state in fight.states}
    assert earned[2394] - earned[900] >= 1500


def test_a_harvester_with_no_ore_near_is_sent_to_some(openra):
    fight = battle(openra, ours("proc", 72, 86), map="green-belt", doctrine=QUIET, ticks=2400)
    assert fight.given(Harvest) and fight.states[-1].player.earned


def test_a_crowded_base_keeps_every_door_open(openra):
    doctrine = {"economy_priority": 1, "tech_priority": 1, "ground_defense_priority": 1, "aggression": 0}
    config = {"strategic": {"attention": {"army_cap": 3000}}}
    fight = battle(openra, *base(), doctrine=doctrine, config=config, cash=60000, ticks=6500)
    field = fight.field
    assert len(field.buildings) >= 15
    ground = field.ground.of(field.buildings)
    walkable = type(field.land)(field.land.passable & ~ground.solid.reshape(field.land.passable.shape))
    for building in fight.states[-1].buildings:
        for x, y in field.catalogue.types[field.catalogue.kind[building.type]].doors:
            door = walkable.index(complex(building.x + x, building.y + y))
            assert walkable.zone[door] == walkable.zone_at(fight.post.situation.rally), building


def test_an_mcv_whose_spot_is_blocked_deploys_nearby(openra):
    fight = battle(openra, Placed(-1, "brik", 13, 17), Placed(-1, "brik", 11, 15), ticks=1200)
    (yard,) = fight.own("fact")
    assert (yard.x, yard.y) != (11, 15) and abs(complex(yard.x - 11, yard.y - 15)) < 8


def test_a_lost_yard_is_replaced(openra):
    def sell_the_yard(fight):
        if fight.field.tick == 204:
            fight.post.orders.send(Sell(actor_ids=(fight.own("fact")[0].id,)))

    fight = battle(
        openra, *base("fix"), ours("harv", 8, 27), doctrine=QUIET, on_step=sell_the_yard, cash=8000, ticks=2600
    )
    assert not fight.own("fact", 80) and fight.own("fact")


def test_a_stuck_member_is_dropped_and_the_rest_arrive(openra):
    walls = [Placed(-1, "brik", 26 + x, 18 + y) for x in (-1, 0, 1) for y in (-1, 0, 1) if x or y]
    fight = battle(
        openra, *walls, ours("e1", 26, 18), *many(0, "e1", 8, 22, 20), doctrine=BOLD, config=EAGER, ticks=2300
    )
    assert fight.most_squads["stranded"] == 1
    assert sum(unit.x > 80 for unit in fight.own("e1")) == 8


def test_a_squad_resumes_its_objective_after_a_skirmish(openra):
    fight = battle(
        openra, *many(0, "3tnk", 4, 24, 20), *many(1, "1tnk", 1, 52, 30), doctrine=BOLD, config=EAGER, ticks=2600
    )
    assert fight.doings["assault", "engage"] and fight.kills >= 700
    assert fight.ending.result == "win"


def test_aircraft_rearm_fully_between_sorties(openra):
    loads = []

    def note(fight):
        for squad in fight.post.roster.of("air"):
            if squad.phase == "striking" and squad.phase_ticks == 0:
                loads.extend(squad.units.column(AMMO).tolist())

    actors = [*base("dome", "afld"), ours("yak", 24, 18), theirs("weap", 34, 19), theirs("weap", 38, 19)]
    doctrine = QUIET | {"air_weight": 1, "infantry_weight": 0, "vehicle_weight": 0, "air_attack_group_size": 1}
    battle(openra, *actors, doctrine=doctrine, on_step=note, ticks=1800)
    assert len(loads) >= 2 and set(loads) == {18}


def test_wrecks_are_nobodys_enemy(openra):
    fight = battle(openra, *many(0, "3tnk", 2, 24, 20), theirs("2tnk.husk", 27, 22), doctrine=QUIET, ticks=200)
    assert not len(fight.field.enemies) and not fight.given(Attack)


def test_stored_ore_is_spent_and_silos_come_before_it_is_wasted(openra):
    spending = battle(openra, *base(), doctrine=QUIET, ticks=1500)
    assert max(state.player.cash for state in spending.states) == 0 and sum(spending.tally.spent.values()) >= 500

    config = {
        "strategic": {
            "attention": {"army_cap": 500},
            "economy": {"harvesters_low": 1},
            "construction": {"idle_cash": 4000},
        }
    }
    harvesters = many(0, "harv", 3, 6, 28)
    hoarding = battle(openra, *base(), *harvesters, doctrine=QUIET | {"economy_priority": 0}, config=config, ticks=3000)
    assert hoarding.tally.built["silo"]
    assert all(state.player.resources < state.player.resource_capacity for state in hoarding.states[10:])


def test_defences_are_mixed_by_the_threat_and_face_it(openra):
    def towers(threat):
        shown = [theirs(threat, 39, 17 + n, health=1) for n in range(3)]
        doctrine = QUIET | {"ground_defense_priority": 1, "aggression": 0}
        config = {"strategic": {"construction": {"towers": 30}, "attention": {"army_cap": 500}}}
        actors = [*base("dome", allied=True), *shown, *many(0, "2tnk", 3, 35, 19)]
        return battle(openra, *actors, faction="england", doctrine=doctrine, config=config, cash=20000, ticks=2800)

    tanks, infantry = towers("3tnk"), towers("e3")
    assert tanks.tally.built["gun"] > infantry.tally.built["gun"]
    assert infantry.tally.built["pbox"] > tanks.tally.built["pbox"]
    assert tanks.tally.built["gun"] and tanks.tally.built["pbox"]
    assert np.mean([tower.x for tower in tanks.own("gun")]) > 18, "they stand on the side that faces the enemy"


def test_infantry_aboard_are_not_counted_as_lost(openra):
    actors = [ours("apc", 24, 20), *many(0, "e3", 5, 24, 21)]
    fight = battle(openra, *actors, doctrine=QUIET | {"transport_assault": 0.2}, ticks=500)
    assert fight.own("apc")[0].cargo_count == 5 and fight.field.count("rocket_soldier") == 5
    assert not fight.field.memory.casualties


def test_an_order_without_effect_is_repeated_ever_more_rarely(openra):
    walls = [Placed(-1, "brik", 14 + x, 20 + y) for x in (-1, 0, 1) for y in (-1, 0, 1) if x or y]
    fight = battle(openra, *walls, ours("e1", 14, 20), doctrine=QUIET, ticks=2000)
    ticks = [tick for tick, order in fight.orders if isinstance(order, AttackMove)]
    assert 3 <= len(ticks) <= 10 and ticks[-1] - ticks[-2] > 4 * (ticks[1] - ticks[0])


def test_a_refused_placement_is_tried_elsewhere(openra):
    (first,) = battle(openra, doctrine=QUIET, cash=300, ticks=300).given(PlaceBuilding)
    fight = battle(openra, Placed(-1, "brik", first.x, first.y), doctrine=QUIET, cash=300, ticks=400)
    assert len(fight.given(PlaceBuilding)) >= 2 and fight.own("powr")
