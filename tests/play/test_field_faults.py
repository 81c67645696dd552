"""The faults that bots are known for, each as a story on both games."""

from itertools import groupby

import numpy as np
import pytest
from scipy import ndimage

from bridge.arena.kinds import cells_of
from bridge.commands import Attack, AttackMove, Deploy, Harvest, Move, PlaceBuilding, Sell
from bridge.match import Placed
from bridge.rules import bundled_catalogue
from tests.play import maps
from tests.play.battle import BOLD, EAGER, QUIET, Battle, base, battle, killed, many, walled_in
from tests.play.conftest import arena
from tests.support import ours, theirs

AIRBORNE = QUIET | {"air_weight": 1, "infantry_weight": 0, "vehicle_weight": 0, "air_attack_group_size": 1}


def sell(type, tick):
    """For `on_step`: one of our buildings goes, behind the commander's back."""
    return lambda fight: [Sell(actor_ids=(fight.own(type)[0].id,))] if fight.tick == tick else []


def gives_up_its_mcv(game):
    yield Deploy(actor_ids=game.ids("mcv"))
    yield from game.until(lambda: game.own("fact"))
    yield from game.wait(60)
    yield Sell(actor_ids=game.ids("fact"))


def test_the_last_building_is_found_in_a_corner(game):
    actors = [theirs("powr", 104, 29), *many(0, "1tnk", 8, 76, 12)]
    fight = battle(game, *actors, doctrine=BOLD, config=EAGER, their_story=gives_up_its_mcv, ticks=5000)
    assert fight.won and fight.most_squads("hunt") > 1


def test_the_last_building_is_sunk_far_out_on_the_water(game):
    actors = [*base("dome", "afld"), theirs("syrd", 88, 45), *many(0, "3tnk", 4, 80, 12)]
    doctrine = BOLD | {"economy_priority": 0, "infantry_weight": 0, "vehicle_weight": 0.1, "air_weight": 0.05}
    fight = battle(game, *actors, doctrine=doctrine, config=EAGER, their_story=gives_up_its_mcv, cash=9000, ticks=12000)
    assert fight.built["yak"] and fight.won


def test_no_ground_order_names_another_island(game):
    fight = battle(
        game,
        map="bombardment-islands",
        their_spawn=4,
        doctrine={"aggression": 1},
        config=EAGER,
        until=lambda fight: any(boat.cargo_count for boat in fight.own("lst")),
        cash=30000,
        ticks=9000,
    )
    units = {(state.tick, unit.id): unit for state in fight.states for unit in state.units}
    trips = [(units[tick, o.actor_ids[0]], o) for tick, o in fight.orders if isinstance(o, Move | AttackMove)]
    marches = [(unit, order) for unit, order in trips if fight.types[unit.type].domain == "land"]
    assert marches and all(fight.island(unit.x, unit.y) == fight.island(order.x, order.y) for unit, order in marches)
    assert fight.built["spen"]


def test_income_resumes_at_another_refinery(game):
    refineries = ours("proc", 18, 8), ours("proc", 9, 22)
    fight = battle(game, *refineries, doctrine=QUIET, on_step=sell("proc", 702), ticks=2400)
    assert fight.own("proc", 100)[0] not in fight.own("proc")
    earned = {state.tick: state.player.earned for state in fight.states}
    assert earned[2394] - earned[900] >= 1500


def test_a_harvester_with_no_ore_near_is_sent_to_some(game):
    fight = battle(game, ours("proc", 72, 86), map="green-belt", doctrine=QUIET, ticks=2400)
    assert fight.given(Harvest) and fight.states[-1].player.earned


def test_a_crowded_base_keeps_every_door_open(game):
    doctrine = {"economy_priority": 1, "tech_priority": 1, "ground_defense_priority": 1, "aggression": 0}
    config = {"strategic": {"attention": {"army_cap": 3000}}}
    fight = battle(game, *base(), doctrine=doctrine, config=config, cash=60000, ticks=6500)
    buildings, walkable = fight.states[-1].buildings, fight.land.copy()
    assert len(buildings) >= 15
    for building in buildings:
        for x, y in cells_of(fight.types[building.type], "xX"):
            walkable[building.y + y, building.x + x] = False
    zones = ndimage.label(walkable)[0]
    for building in buildings:
        for x, y in fight.types[building.type].doors:
            assert zones[building.y + y, building.x + x] == zones[33, 55], f"{building} is cut off from mid-map"


def test_an_mcv_whose_spot_is_blocked_deploys_nearby(game):
    fight = battle(game, Placed(-1, "brik", 13, 17), Placed(-1, "brik", 11, 15), ticks=1200)
    (yard,) = fight.own("fact")
    assert (yard.x, yard.y) != (11, 15) and abs(complex(yard.x - 11, yard.y - 15)) < 8


def test_a_lost_yard_is_replaced(game):
    actors = [*base("fix"), ours("harv", 8, 27)]
    rebuilt = lambda fight: fight.tick > 600 and fight.own("fact")  # noqa: E731
    fight = battle(game, *actors, doctrine=QUIET, on_step=sell("fact", 204), until=rebuilt, cash=8000, ticks=3200)
    assert not fight.own("fact", 80)


def test_a_stuck_member_is_dropped_and_the_rest_arrive(game):
    actors = [*walled_in(26, 18), ours("e1", 26, 18), *many(0, "e1", 8, 22, 20)]
    arrived = lambda fight: sum(unit.x > 80 for unit in fight.own("e1")) == 8  # noqa: E731
    fight = battle(game, *actors, doctrine=BOLD, config=EAGER, until=arrived, ticks=2800)
    assert fight.most_squads("stranded") == 1


def test_a_stranded_soldier_still_picks_his_target(game):
    visitors = [theirs("e6", 28, 18, tick=1200), theirs("mcv", 29, 20, health=5, tick=1200)]
    actors = [*walled_in(26, 18), ours("e3", 26, 18), *many(0, "e1", 8, 22, 20), *visitors]
    fight = battle(game, *actors, doctrine=BOLD, config=EAGER, until=killed(1), ticks=1600)
    assert fight.squads("stranded") == [(fight.own("e3")[0].id,)] and fight.kills == 2000


def test_a_squad_resumes_its_objective_after_a_skirmish(game):
    actors = [*many(0, "3tnk", 4, 24, 20), theirs("1tnk", 52, 30)]
    fight = battle(game, *actors, doctrine=BOLD, config=EAGER, ticks=3000)
    assert next(state.player.kills_cost for state in fight.states if state.player.kills_cost) == 700 and fight.won


def test_aircraft_rearm_fully_between_sorties(game):
    actors = [*base("dome", "afld"), ours("yak", 24, 18), theirs("weap", 34, 19), theirs("weap", 38, 19)]
    fight = battle(game, *actors, doctrine=AIRBORNE, ticks=1800)
    ammo = [fight.own("yak", state)[0].ammo for state in range(len(fight.states))]
    levels = [level for level, _ in groupby(ammo)]
    loads = [now for before, now, then in zip([0, *levels], levels, levels[1:], strict=False) if before < now > then]
    assert len(loads) >= 2 and set(loads) == {18}


def test_an_aircraft_with_nothing_left_to_shoot_tops_up(game):
    guarded = [theirs("apwr", 52, 29), theirs("sam", 56, 28), theirs("sam", 56, 31), theirs("agun", 54, 33)]
    actors = [*base("dome", "afld"), ours("yak", 24, 18), theirs("powr", 34, 19, health=5), *guarded]
    actors.append(ours("camera", 54, 30))
    topped_up = lambda fight: fight.kills and fight.own("yak")[0].ammo == 18  # noqa: E731
    fight = battle(game, *actors, doctrine=AIRBORNE, until=topped_up, ticks=1500)
    assert 0 < min(fight.own("yak", state)[0].ammo for state in range(len(fight.states))) < 18


def test_wrecks_are_nobodys_enemy(game):
    fight = battle(game, *many(0, "3tnk", 2, 24, 20), theirs("2tnk.husk", 27, 22), doctrine=QUIET, ticks=200)
    assert not any(state.enemies for state in fight.states) and not fight.given(Attack)


@pytest.mark.parametrize(("type", "attacked"), [("2tnk.husk", False), ("harv", True)])
def test_a_wreck_is_left_alone_even_if_a_game_lists_it_among_the_enemies(type, attacked):
    agent = Battle(QUIET)
    agent.hello(maps.hello(spawns=[(54, 34)]))
    for tick in range(600, 700, 6):
        agent.step(maps.state(tick, [(1, "fact", 4, 4), *maps.row(2, "3tnk", 2, 12, 10)], [(9, type, 15, 10)]))
    assert bool(agent.given(Attack)) == attacked


def test_stored_ore_is_spent_and_silos_come_before_it_is_wasted(game):
    def spent(fight):
        return fight.states[-1].player.earned - fight.states[-1].player.resources

    spending = battle(game, *base(), doctrine=QUIET, ticks=1500)
    assert max(state.player.cash for state in spending.states) == 0 and spent(spending) >= 500

    config = {
        "strategic": {
            "attention": {"army_cap": 500},
            "economy": {"harvesters_low": 1},
            "construction": {"idle_cash": 4000},
        }
    }
    harvesters = many(0, "harv", 3, 6, 28)
    hoarding = battle(game, *base(), *harvesters, doctrine=QUIET | {"economy_priority": 0}, config=config, ticks=3000)
    assert hoarding.built["silo"]
    assert all(state.player.resources < state.player.resource_capacity for state in hoarding.states[10:])


def test_defences_are_mixed_by_the_threat_and_face_it(game):
    def towers(threat):
        shown = [theirs(threat, 39, 17 + n, health=1) for n in range(3)]
        shown += [theirs("e1", 38, 17 + n, health=1) for n in range(3)]
        doctrine = QUIET | {"ground_defense_priority": 1, "aggression": 0}
        config = {"strategic": {"construction": {"towers": 30}, "attention": {"army_cap": 500}}}
        actors = [*base("dome", allied=True), *shown, *many(0, "2tnk", 3, 35, 19)]
        return battle(game, *actors, faction="england", doctrine=doctrine, config=config, cash=20000, ticks=2800)

    tanks, infantry = towers("3tnk"), towers("e3")
    assert tanks.built["gun"] > infantry.built["gun"]
    assert infantry.built["pbox"] > tanks.built["pbox"]
    assert tanks.built["gun"] and tanks.built["pbox"]
    assert np.mean([tower.x for tower in tanks.own("gun")]) > 18, "they stand on the side that faces the enemy"


def test_infantry_aboard_are_not_counted_as_lost(game):
    actors = [ours("apc", 24, 20), *many(0, "e3", 5, 24, 21)]
    fight = battle(game, *actors, doctrine=QUIET | {"transport_assault": 0.2}, ticks=500)
    assert fight.own("apc")[0].cargo_count == 5 and fight.insight.count("rocket_soldier") == 5
    assert not fight.insight.casualties()


def test_an_order_without_effect_is_repeated_ever_more_rarely(game):
    fight = battle(game, *walled_in(14, 20), ours("e1", 14, 20), doctrine=QUIET, ticks=2000)
    ticks = [tick for tick, order in fight.orders if isinstance(order, AttackMove)]
    assert 3 <= len(ticks) <= 10 and ticks[-1] - ticks[-2] > 4 * (ticks[1] - ticks[0])


@pytest.mark.parametrize("costs", [{"powr": 500}, {"powr": 700, "barr": 0, "dome": 100}], ids=["tied", "upside down"])
def test_a_base_is_built_whatever_things_cost(repriced, costs):
    standing = lambda fight: all(map(fight.own, ("powr", "proc", "barr", "e1")))  # noqa: E731
    fight = battle(repriced(**costs), until=standing, cash=5000, ticks=2500)
    assert {name: fight.types[name].cost for name in costs} == costs


@pytest.mark.parametrize("door", [(0, 3), (2, 1), (-1, 2)])
def test_a_building_whose_door_is_outside_its_footprint_is_placed(door):
    rules = [kind.model_copy(update={"doors": [door]}) for kind in bundled_catalogue() if kind.name == "barr"]
    fight = battle(arena(rules), until=lambda fight: fight.own("e1"), cash=5000, ticks=2500)
    assert fight.own("barr") and fight.types["barr"].doors == [door]


@pytest.mark.openra
def test_a_kennel_is_placed_though_all_its_doors_are_outside_it(openra):
    doctrine = QUIET | {"orders": [{"kind": "build", "items": ["power", "kenn"]}]}
    assert battle(openra, doctrine=doctrine, until=lambda fight: fight.own("kenn"), cash=5000, ticks=1500).own("kenn")


def test_a_refused_placement_is_tried_elsewhere(game):
    (first,) = battle(game, doctrine=QUIET, cash=300, ticks=300).given(PlaceBuilding)
    fight = battle(game, Placed(-1, "brik", first.x, first.y), doctrine=QUIET, cash=300, ticks=400)
    assert len(fight.given(PlaceBuilding)) >= 2 and fight.own("powr")
