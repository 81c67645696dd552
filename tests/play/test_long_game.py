"""Waiting, besieging and guarding against what a person would try, as small stories on both games."""

import numpy as np
import pytest

import stavka
from bridge.commands import Attack, AttackMove, CancelProduction, Capture, ForceFire, Move, Produce, Sell
from bridge.messages import Timer
from operational.doctrine.library import load_doctrine, opponent_names
from tests.play.battle import BOLD, EAGER, QUIET, base, battle, many
from tests.play.test_squads import charge
from tests.support import ours, theirs

WARY = {"strategic": {"estimate": {"from_tick": 0, "pace": 5, "foresight_ticks": 6000, "income_share": 5}}}
PATIENT = {"payback_low": 20000, "payback_high": 20000, "horizon_ticks": 20000}
HOME = QUIET | {"aggression": 0}


def test_guns_take_towers_apart_while_the_soldiers_keep_out_of_reach(game):
    towers = [theirs("pbox", 62, 28 + 2 * n) for n in range(4)]
    actors = [*many(0, "arty", 4, 42, 30), *many(0, "e1", 16, 46, 29), *towers, theirs("powr", 65, 30)]
    fight = battle(
        game,
        *actors,
        ours("camera", 63, 31),
        faction="england",
        doctrine=BOLD | {"vehicle_weight": 0.1},
        config=EAGER,
        until=lambda fight: fight.kills >= 4 * 600,
        ticks=3000,
    )
    assert len(fight.own("arty")) == 4 and fight.losses <= 200


@pytest.mark.parametrize(("escort", "spotters", "guns_left"), [(16, 1, 4), (4, 0, 2)])
def test_an_attack_finds_out_whether_what_it_shells_in_the_fog_has_fallen(game, escort, spotters, guns_left):
    towers = [theirs("pbox", 62, 28 + 2 * n) for n in range(3)]
    glimpse = [ours("e1", 59, 29), ours("e1", 59, 32)]
    actors = [*many(0, "arty", 4, 44, 30), *many(0, "e1", escort, 48, 29), *towers, theirs("powr", 65, 30), *glimpse]
    doctrine, razed = BOLD | {"vehicle_weight": 0.1}, lambda fight: fight.kills >= 3 * 600
    fight = battle(game, *actors, faction="england", doctrine=doctrine, config=EAGER, until=razed, ticks=3600)
    assert fight.most_squads("spotter") == spotters and fight.given(ForceFire) and len(fight.own("arty")) >= guns_left


def test_a_lone_scout_does_not_draw_the_line_away(game):
    def tease(game):
        yield from game.wait(500)
        yield AttackMove(actor_ids=game.ids("e1"), x=38, y=24)

    actors = [*many(0, "e1", 24, 24, 19), theirs("e1", 44, 26), ours("camera", 38, 24)]
    fight = battle(game, *actors, doctrine=HOME, config=WARY, their_story=tease, ticks=900)
    assert abs(fight.places("e1").mean() - fight.places("e1", 80).mean()) < 1.5


def test_the_line_stands_under_its_towers(game):
    towers = [ours("ftur", 23, 19), ours("ftur", 23, 22)]
    actors = [*base(), *towers, *many(0, "e1", 40, 30, 22)]
    fight = battle(game, *actors, doctrine=HOME, ticks=900)
    assert np.quantile(np.abs(fight.places("e1")[:, None] - fight.places("ftur")).min(axis=1), 0.9) < 5.5


def test_rocket_soldiers_go_to_a_helicopter_that_attacks_the_far_side_of_the_base(game):
    def strike(game):
        yield from game.wait(300)
        yield Move(actor_ids=game.ids("heli"), x=4, y=30)
        yield from game.until(lambda: game.enemy("proc"))
        yield Attack(actor_ids=game.ids("heli"), target_id=game.enemy("proc").id)

    actors = [*base(), *many(0, "e3", 8, 24, 19), *many(0, "e1", 12, 24, 22), theirs("heli", 4, 40)]
    fight = battle(game, *actors, doctrine=HOME, their_story=strike, ticks=1100)
    (guard,) = fight.squads("guard")
    assert set(guard) <= {unit.id for unit in fight.own("e3")} and np.abs(fight.places("e3") - (7 + 26j)).min() < 7


@pytest.mark.parametrize(("seen", "towers"), [([], 0), (["heli"], 1), (["heli"] * 3, 3)])
def test_anti_air_towers_follow_the_aircraft_seen(game, seen, towers):
    aircraft = [theirs(name, 99 + n, 39) for n, name in enumerate(seen)]
    doctrine = HOME | {"air_defense_priority": 0.3, "economy_priority": 0}
    actors = [*base("dome"), *aircraft, ours("camera", 100, 40)]
    assert battle(game, *actors, doctrine=doctrine, cash=15000, ticks=2000).built["sam"] == towers


@pytest.mark.parametrize(("enemy", "vehicles"), [([], 1), (many(1, "3tnk", 16, 99, 38), 0)])
def test_a_second_yard_waits_while_the_army_could_not_hold(game, enemy, vehicles):
    actors = [*base("fix"), *[ours("harv", 14 + 2 * n, 26) for n in range(5)], *enemy, ours("camera", 100, 40)]
    config = {"strategic": {"economy": {"settling_ticks": 500} | PATIENT, "treasury": {"hoard": 10000}}}
    fight = battle(game, *actors, doctrine=HOME, config=config, cash=3500, ticks=1300)
    assert sum(order.item == "mcv" for order in fight.given(Produce)) == vehicles


def test_a_brownout_is_ended_by_the_smallest_plant_that_will_do(game):
    actors = [ours("powr", 6, 17), ours("proc", 9, 22), ours("weap", 20, 14), ours("barr", 16, 15), ours("dome", 7, 12)]
    orders = battle(game, *actors, doctrine=HOME, cash=4000, ticks=200).given(Produce)
    assert next(order.item for order in orders if order.queue == "Building") == "powr"


def test_idle_money_goes_to_either_of_two_chief_arms(game):
    doctrine = HOME | {"infantry_weight": 0.85, "vehicle_weight": 0.95, "economy_priority": 0}
    config = {"strategic": {"treasury": {"lead": 500, "hoard": 10000}}}
    actors = [one for one in base() if one.type != "weap"]
    assert battle(game, *actors, doctrine=doctrine, config=config, cash=6000, ticks=1100).spent("Infantry") > 1400


def test_sentries_shoot_an_engineer_who_comes_from_behind_while_the_army_is_away(game):
    def sneak(game):
        yield from game.wait(600)
        yield from charge(11, 18)(game)
        yield from game.until(lambda: game.enemy("fact"))
        yield Capture(actor_ids=game.ids("e6"), target_id=game.enemy("fact").id)

    actors = [*base(), *many(0, "e1", 12, 20, 19, tick=100), theirs("e6", 5, 29, tick=590)]
    doctrine = BOLD | {"ground_defense_priority": 0.45}
    fight = battle(game, *actors, doctrine=doctrine, config=EAGER, their_story=sneak, ticks=1200)
    assert fight.most_squads("assault") and fight.sizes("sentry")[-1] == 3
    assert fight.own("fact") and fight.kills == 400


def test_a_long_building_makes_way_for_power_when_a_plant_is_lost(game):
    def lose_a_plant(fight):
        building = next((queue for queue in fight.states[-1].production_queues if queue.type == "Building"), None)
        if building and building.current_item == "weap" and len(fight.own("powr")) == 2 and not fight.given(Sell):
            fight.orders.append((fight.tick, sale := Sell(actor_ids=(fight.own("powr")[0].id,))))
            return [sale]

    actors = [ours("powr", 6, 17), ours("powr", 6, 21), ours("barr", 16, 15)]
    actors += [ours("proc", 9, 22), ours("proc", 14, 22), ours("proc", 19, 20)]
    mended = lambda fight: fight.given(Sell) and fight.built["powr"]  # noqa: E731
    fight = battle(game, *actors, doctrine=HOME, on_step=lose_a_plant, until=mended, cash=4000, ticks=1200)
    assert [order.item for order in fight.given(CancelProduction)] == ["weap"]


def test_the_army_leaves_its_place_when_their_nuke_is_launched(game):
    def countdown(step):
        def with_a_timer(state):
            (nuke,) = (key for key, kind in fight_catalogue[0].power_kinds.items() if kind == "nuke")
            timer = Timer(player="Multi1", key=nuke, remaining_ticks=(600 - state.tick) % 13500)
            return step(state.model_copy(update={"timers": [timer]}))

        return with_a_timer

    def begin(fight):
        if not fight_catalogue:
            fight_catalogue.append(fight.insight.catalogue())
            fight.insight.step = countdown(fight.insight.step)

    fight_catalogue = []
    fight = battle(game, *many(0, "e1", 12, 24, 19), doctrine=HOME, on_step=begin, ticks=996)
    assert np.abs(fight.places("e1") - fight.places("e1", 99).mean()).min() > 10


def test_the_mix_follows_what_the_enemy_has_shown(game):
    def rockets_to_rifles(shown):
        actors = [*base(), *shown, ours("camera", 100, 40)]
        doctrine = HOME | {"vehicle_weight": 0, "economy_priority": 0}
        built = battle(game, *actors, doctrine=doctrine, cash=6000, ticks=2400).built
        return built["e3"] / built["e1"]

    assert rockets_to_rifles(many(1, "3tnk", 8, 99, 39)) > 1.3 * rockets_to_rifles(many(1, "e1", 60, 99, 36))


@pytest.mark.parametrize("name", opponent_names())
def test_each_opponent_is_written_as_orders_that_the_game_allows(name):
    result = stavka.play(stavka.Match(doctrine=name, faction="england", max_ticks=900))
    assert len(result.orders) == len(load_doctrine(name).orders) > 0 and not result.faults
    assert not [order for order in result.orders if order.status in ("impossible", "failed")]


def test_the_yard_outlasts_the_opponent_who_opens_with_engineers():
    result = stavka.play(stavka.Match(opponent="doctrine:engineers", max_ticks=3000))
    assert result.kills_value >= 800 and result.losses_value < 1000


@pytest.mark.parametrize(("pace", "vehicles"), [(2.6, 1), (0.5, 0)])
def test_the_base_expands_early_unless_the_enemy_is_weak_enough_to_attack_soon(game, pace, vehicles):
    actors = [*base("fix"), *many(0, "harv", 4, 14, 26), *many(0, "3tnk", 1, 30, 24)]
    actors += [*many(1, "3tnk", 7, 99, 39), ours("camera", 100, 40)]
    economy = {"settling_ticks": 500, "early_payback_share": 0.1, "odds_to_expand": 0} | PATIENT
    estimate = {"pace": pace, "stock_pace": pace}
    config = {"strategic": {"economy": economy, "estimate": estimate}}
    doctrine = HOME | {"economy_priority": 1, "ground_attack_group_size": 15}
    fight = battle(game, *actors, doctrine=doctrine, config=config, cash=2900, ticks=900)
    assert sum(order.item == "mcv" for order in fight.given(Produce)) == vehicles
