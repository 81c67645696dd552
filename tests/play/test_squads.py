"""What squads do, as small stories on both games."""

import numpy as np
import pytest

from bridge.commands import Attack, AttackMove, RepairUnit
from operational.doctrine.model import Doctrine
from tests.play import stock
from tests.play.battle import BOLD, EAGER, QUIET, base, battle, killed, many, place, settles, width
from tests.support import ours, theirs

NAVAL = QUIET | {"naval_weight": 0.5, "naval_attack_group_size": 3}


def charge(x, y):
    def story(game):
        yield AttackMove(actor_ids=tuple(unit.id for unit in game.state.units if unit.type != "mcv"), x=x, y=y)

    return story


def test_a_small_raid_draws_only_part_of_the_reserve(game):
    actors = [*base(), *many(0, "e1", 24, 24, 19), *many(1, "e1", 3, 5, 29)]
    fight = battle(game, *actors, doctrine=QUIET | {"aggression": 0}, their_story=charge(10, 25), ticks=900)
    assert 3 <= max(fight.sizes("guard")) <= 14 and fight.kills == 300


def test_the_reserve_masses_on_the_enemys_side_of_the_base(game):
    scattered = [ours("e1", x, y) for x, y in [(5, 14), (14, 6), (8, 28), (28, 8), (16, 30)]]
    soldiers = battle(game, *scattered, doctrine=QUIET | {"aggression": 0}, ticks=700).places("e1")
    assert width(soldiers) < 8 and 16 < soldiers.real.mean() < 36


def test_an_outmatched_assault_withdraws(game):
    actors = [*many(0, "1tnk", 4, 24, 20), *many(1, "3tnk", 6, 52, 28, tick=200), ours("camera", 53, 29)]
    fight = battle(game, *actors, doctrine=BOLD, config=EAGER, ticks=600)
    assert len(fight.own("1tnk")) == 4 and fight.places("1tnk").real.max() < fight.track("1tnk").real.max() - 6


def test_an_assault_goes_round_a_blocker_that_it_cannot_beat(game):
    towers = [theirs("ftur", 63 + n % 3, 49 + n // 3) for n in range(9)]
    actors = [*many(0, "1tnk", 3, 42, 48), *towers, ours("camera", 64, 50)]
    past = lambda fight: fight.places("1tnk").real.max(initial=0) > 75  # noqa: E731
    fight = battle(game, *actors, map="agenda", doctrine=BOLD, config=EAGER, until=past, ticks=1500)
    assert not fight.losses and np.abs(fight.track("1tnk") - (64 + 50j)).min() > 6


def test_a_hard_pressed_assault_gets_air_support(game):
    wing = [*base("afld"), *many(0, "yak", 4, 20, 20, tick=60)]
    actors = [*wing, *many(0, "3tnk", 4, 50, 31), *many(1, "3tnk", 4, 60, 31), ours("camera", 60, 31)]
    doctrine = BOLD | {"air_weight": 0.5, "air_attack_group_size": 8}
    fight = battle(game, *actors, doctrine=doctrine, config=EAGER, ticks=500)
    fired = [yak for state in fight.states for yak in state.units if yak.type == "yak" and yak.ammo < 18]
    assert fight.most_squads("air support") and fired and fired[0].x > 45


def test_reinforcements_travel_together(game):
    late = [ours("e3", 18, 18, tick=200 + 60 * n) for n in range(8)]
    out = lambda fight: (fight.places("e3").real > 45).sum() >= 5  # noqa: E731
    fight = battle(game, *many(0, "e1", 8, 24, 20), *late, doctrine=BOLD, config=EAGER, until=out, ticks=1800)
    assert min(fight.sizes("reinforcement")) >= 5


def test_squads_and_queues_survive_a_doctrine_swap(game):
    seen = {}

    def swap(fight):
        if fight.tick == 300:
            fight.insight.adopt(Doctrine(**QUIET, aggression=0.5, infantry_weight=0, vehicle_weight=1))
        queues = {queue.type: queue.items for queue in fight.states[-1].production_queues}
        seen[fight.tick] = fight.squads("assault"), queues.get("Building")

    battle(game, *base(), *many(0, "3tnk", 4, 24, 20), doctrine=BOLD, config=EAGER, on_step=swap, cash=5000, ticks=400)
    assert seen[300][0] and seen[300][1] and seen[300] == seen[360]


def test_artillery_outranges_a_tower_while_the_rest_stay_clear(game):
    actors = [*many(0, "arty", 2, 24, 22), *many(0, "e1", 8, 26, 20), theirs("pbox", 50, 28), ours("camera", 50, 28)]
    fight = battle(game, *actors, faction="england", doctrine=BOLD, config=EAGER, until=killed(600), ticks=1400)
    assert fight.losses == 0


def test_a_battery_follows_behind_the_line(game):
    actors = [*many(0, "arty", 4, 22, 20), *many(0, "e1", 8, 26, 20)]
    far = lambda fight: fight.places("e1").real.mean() > 58  # noqa: E731
    fight = battle(game, *actors, faction="england", doctrine=BOLD, config=EAGER, until=far, ticks=1800)
    ((gun,),) = fight.squads("battery")
    (x,) = (unit.x for unit in fight.own("arty") if unit.id == gun)
    assert 40 < x < fight.places("e1").real.mean() - 2


def test_a_squad_that_meets_tanks_asks_for_rockets(game):
    asked = set()
    note = lambda fight: asked.update(fight.insight.roles_asked_for())  # noqa: E731
    battle(game, *many(0, "e1", 12, 26, 22), *many(1, "2tnk", 2, 31, 22), doctrine=QUIET, on_step=note, ticks=100)
    assert "rocket_soldier" in asked


def test_flak_trucks_kite_infantry(game):
    fight = battle(
        game,
        *many(0, "ftrk", 2, 84, 12),
        *many(1, "e1", 5, 74, 12),
        doctrine=BOLD | {"ground_attack_group_size": 3},
        their_story=charge(92, 14),
        ticks=600,
    )
    assert fight.kills >= 300 and fight.losses == 0


def test_fire_is_shared_out_without_overkill(game):
    actors = [*many(0, "e3", 8, 26, 22), *many(1, "1tnk", 2, 30, 22, health=15)]
    fight = battle(game, *actors, doctrine=QUIET, ticks=60)
    targets = {unit.id: unit.target for unit in fight.own("e3", 0)}
    for order in (order for tick, order in fight.orders if tick == 6 and isinstance(order, Attack)):
        targets |= dict.fromkeys(order.actor_ids, order.target_id)
    assert len(set(targets.values()) - {0}) == 2


def test_a_damaged_tank_is_mended_at_the_depot(game):
    fight = battle(
        game,
        *base("dome", "fix"),
        ours("3tnk", 26, 20, health=20),
        doctrine=QUIET | {"economy_priority": 0, "infantry_weight": 0},
        cash=9000,
        ticks=1000,
    )
    assert fight.given(RepairUnit) and fight.own("3tnk")[0].hp == 60000


def test_raiders_find_the_enemys_harvester(game):
    actors = [*many(0, "1tnk", 4, 24, 20), theirs("harv", 77, 24)]
    fight = battle(game, *actors, doctrine=QUIET | {"spread": 0.9, "aggression": 0}, until=killed(1100), ticks=1800)
    assert fight.most_squads("raid") and not fight.most_squads("assault")


def test_an_escort_stays_by_the_harvester(game):
    fight = battle(
        game, *base(), *many(0, "e1", 8, 24, 20), doctrine=QUIET | {"ground_defense_priority": 0.6}, ticks=700
    )
    (escort,) = fight.squads("escort")
    centre = np.mean([place(soldier) for soldier in fight.own("e1") if soldier.id in escort])
    assert abs(centre - place(fight.own("harv")[0])) < 10


@pytest.mark.parametrize("blitz", [True, False])
def test_the_blitz_reserve_goes_in_near_the_deadline(game, blitz):
    doctrine = BOLD | {"offensive": {"region": "south", "share": 1, "deadline": 1000}}
    config = {"strategic": EAGER["strategic"] | {"offensive": {"blitz": blitz}}}
    fight = battle(game, *many(0, "e1", 6, 24, 20), ours("jeep", 25, 23), doctrine=doctrine, config=config, ticks=1100)
    lead = [fight.places("jeep", n)[0].real - fight.places("e1", n).real.mean() for n in range(len(fight.states))]
    assert (min(lead[:70]) < -4) == blitz, "it is kept behind the line at first"
    kept = [ahead for n, ahead in enumerate(lead) if fight.squads("blitz", n)]
    assert not blitz or max(kept[np.argmin(kept) :]) > 3, "and then it goes in ahead of the line"
    assert fight.insight.offensive_outcome() == "won"


def test_aircraft_pass_over_a_target_under_anti_air(game):
    guarded = [theirs("weap", 50, 27), theirs("sam", 54, 28), theirs("sam", 48, 31), theirs("agun", 54, 30)]
    power = [theirs("apwr", 100, 14), ours("camera", 52, 29), ours("camera", 36, 34)]
    actors = [*base("afld"), ours("yak", 24, 18), *guarded, *power, theirs("powr", 30, 33)]
    fight = battle(game, *actors, doctrine=QUIET | {"air_weight": 1, "air_attack_group_size": 1}, ticks=500)
    types = {enemy.id: enemy.type for state in fight.states for enemy in state.enemies}
    assert {types[order.target_id] for order in fight.given(Attack)} == {"powr"} and fight.own("yak")


def test_a_scout_survives_a_tower_on_its_way(game):
    fight = battle(game, ours("jeep", 26, 22), theirs("gun", 50, 29), doctrine={"scout_priority": 0.5}, ticks=900)
    assert fight.own("jeep") and fight.track("jeep").real.max() > 40
    assert any(foe.type == "gun" for state in fight.states for foe in state.enemies)


def test_an_enemy_next_door_loses_its_yard_and_then_the_rest(game):
    fight = battle(game, map="doubles", opponent="normal", cash=5000, ticks=5000)
    assert fight.most_squads("seizure") and len(fight.own("fact")) == 2 and fight.won


def test_a_handful_of_soldiers_evict_an_enemy_next_door(game):
    (x, y), (their_x, their_y) = stock.kept("doubles").spawns[:2]
    actors = [*many(0, "e3", 5, x + 3, y - 3, tick=200), ours("camera", their_x, their_y)]
    fight = battle(game, *actors, map="doubles", doctrine=QUIET | {"aggression": 0}, their_story=settles, ticks=1800)
    assert fight.most_squads("eviction") and fight.won


def test_a_spent_assault_leaves_a_base_that_is_still_held(game):
    def distance(share):
        actors = [*many(0, "3tnk", 2, 50, 29), theirs("tent", 53, 26), theirs("pbox", 55, 29)]
        config = {"strategic": {"assault": {"spent_share": share, "army_low": 15000}}}
        return np.abs(battle(game, *actors, doctrine=QUIET, config=config, ticks=200).places("3tnk") - (55 + 29j)).min()

    assert distance(0.4) > 10 > distance(0)


def test_too_few_ships_for_a_fleet_gather_and_stay_off_our_coast(game):
    ships = battle(game, ours("dd", 16, 44), ours("dd", 32, 48), doctrine=NAVAL, faction="england", ticks=600)
    assert width(ships.places("dd")) < 6 and ships.track("dd").real.max() < 45


def test_a_fleet_sails_out_to_sink_a_shipyard(game):
    actors = [*many(0, "dd", 3, 16, 46), theirs("spen", 70, 45), ours("camera", 70, 45)]
    fight = battle(game, *actors, doctrine=NAVAL, faction="england", until=killed(800), ticks=2000)
    assert fight.places("dd").real.min() > 55 and not fight.losses


def test_aircraft_with_nothing_to_strike_wait_behind_the_attack(game):
    actors = [*many(0, "3tnk", 8, 24, 20), *many(0, "mh60", 2, 14, 18), theirs("fact", 99, 36, tick=6)]
    doctrine = BOLD | {"air_weight": 0.5, "air_attack_group_size": 8}
    fight = battle(game, *actors, ours("camera", 99, 36), doctrine=doctrine, config=EAGER, ticks=700)
    tanks, aircraft = fight.places("3tnk").mean(), fight.places("mh60").mean()
    assert tanks.real > 45 and aircraft.real < tanks.real and abs(aircraft - tanks) < 16
