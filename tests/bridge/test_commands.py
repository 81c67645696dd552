"""Each command has its effect in the real engine. On this map, the land from (4, 12) to (36, 20) is open."""

import re
from pathlib import Path

import pytest

from bridge import commands as c
from bridge.match import Placed
from tests.support import ours, play, theirs

real = pytest.mark.openra
BASE = (ours("fact", 8, 12), ours("apwr", 4, 12), ours("apwr", 4, 16))


def at(actor):
    return actor.x, actor.y


def hurt(actor):
    return actor is None or actor.hp < actor.max_hp


def test_every_command_is_tried_here():
    tried = set(re.findall(r"\bc\.(\w+)\(", Path(__file__).read_text()))
    assert {command.__name__ for command in c.COMMANDS.values()} - tried == {"Ack"}


@real
def test_configure_sets_the_pace_of_states(openra):
    def story(game):
        yield c.Configure(state_interval=25)

    assert [state.tick for state in play(openra, story, ticks=80).states] == [6, 25, 50, 75]


@real
def test_deploy_turns_the_mcv_into_a_yard(openra):
    def story(game):
        yield c.Deploy(actor_ids=game.ids("mcv"))
        yield from game.until(lambda: game.own("fact") and not game.own("mcv"))

    play(openra, story, ticks=120)


@real
def test_produce_pause_and_cancel(openra):
    def story(game):
        before = game.money
        yield c.Produce(queue="Building", item="powr", count=2)
        yield from game.until(lambda: game.queue("Building").current_progress > 20)
        assert game.queue("Building").items == ["powr", "powr"]
        assert game.money < before
        yield c.PauseProduction(queue="Building", item="powr", paused=True)
        yield from game.until(lambda: game.queue("Building").paused)
        progress = game.queue("Building").current_progress
        yield from game.wait(30)
        assert game.queue("Building").current_progress == progress
        yield c.PauseProduction(queue="Building", item="powr", paused=False)
        yield from game.until(lambda: game.queue("Building").current_progress > progress)
        yield c.CancelProduction(queue="Building", item="powr", count=2)
        yield from game.until(lambda: not game.queue("Building").items)
        assert game.money == before

    play(openra, story, *BASE, ticks=250)


@real
@pytest.mark.parametrize("where", [{"x": 12, "y": 12}, {"hint_x": 12, "hint_y": 12}])
def test_place_building(openra, where):
    def story(game):
        yield c.Produce(queue="Building", item="powr")
        yield from game.until(lambda: game.queue("Building").done)
        yield c.PlaceBuilding(queue="Building", item="powr", x=8, y=12)
        assert [(r.subject, r.reason) for r in game.state.refusals] == [("powr", "it does not fit there")]
        yield c.PlaceBuilding(queue="Building", item="powr", **where)
        assert at((yield from game.until(lambda: game.own("powr")))) == (12, 12)

    play(openra, story, *BASE, ticks=300)


@real
def test_set_primary_and_set_rally(openra):
    def story(game):
        far = game.all_own("barr")[1].id
        yield [c.SetPrimary(actor_ids=(far,)), c.SetRally(actor_ids=(far,), x=30, y=19)]
        for _ in range(2):
            known = game.ids("e1")
            yield c.Produce(queue="Infantry", item="e1")
            yield from game.until(lambda known=known: game.ids("e1") != known)
            assert game.all_own("e1")[-1].x > 24
        yield from game.until(lambda: all(at(unit) == (30, 19) for unit in game.all_own("e1")))

    play(openra, story, *BASE, ours("barr", 15, 13), ours("barr", 26, 13), ticks=450)


@real
def test_move_follows_waypoints_and_stop_halts(openra):
    def story(game):
        jeep = game.ids("jeep")
        yield [c.Move(actor_ids=jeep, x=16, y=19), c.Move(actor_ids=jeep, x=36, y=19, queued=True)]
        yield from game.until(lambda: at(game.own("jeep")) == (16, 19))
        yield from game.until(lambda: game.own("jeep").x > 20)
        yield c.Stop(actor_ids=jeep)
        yield from game.until(lambda: game.own("jeep").idle)
        assert game.own("jeep").x < 26

    play(openra, story, ours("jeep", 16, 13), ticks=250)


@real
def test_attack_move_fights_on_the_way_and_goes_on(openra):
    def story(game):
        yield c.AttackMove(actor_ids=game.ids("4tnk"), x=30, y=14)
        yield from game.until(lambda: at(game.own("4tnk")) == (30, 14))
        assert game.state.player.units_killed == 1

    play(openra, story, ours("4tnk", 16, 14), theirs("e1", 26, 17), ticks=900)


@real
def test_attack_picks_the_target(openra):
    def story(game):
        yield c.SetStance(actor_ids=game.ids("3tnk"), stance="hold_fire")
        yield c.Attack(actor_ids=game.ids("3tnk"), target_id=game.enemy("silo").id)
        yield from game.until(lambda: hurt(game.enemy("silo")))
        assert game.own("3tnk").target == game.enemy("silo").id

    play(openra, story, ours("3tnk", 20, 14), theirs("silo", 25, 14), ticks=200)


@real
def test_set_stance_holds_and_frees_fire(openra):
    def story(game):
        yield c.SetStance(actor_ids=game.ids("3tnk"), stance="hold_fire")
        yield from game.wait(150)
        assert not hurt(game.enemy("truk"))
        yield c.SetStance(actor_ids=game.ids("3tnk"), stance="attack_anything")
        yield from game.until(lambda: hurt(game.enemy("truk")))

    play(openra, story, ours("3tnk", 20, 14), theirs("truk", 23, 14, tick=30), ticks=300)


@real
def test_force_fire_hits_the_ground_whoever_stands_there(openra):
    def story(game):
        yield c.ForceFire(actor_ids=game.ids("3tnk"), x=23, y=14)
        yield from game.until(lambda: hurt(game.own("silo")))

    play(openra, story, ours("3tnk", 20, 14), ours("silo", 23, 14), ticks=200)


@real
def test_guard_follows_a_friend(openra):
    def story(game):
        yield c.Guard(actor_ids=game.ids("3tnk"), target_id=game.own("jeep").id)
        yield c.Move(actor_ids=game.ids("jeep"), x=30, y=14)
        yield from game.until(lambda: game.own("3tnk").x > 25)

    play(openra, story, ours("3tnk", 16, 14), ours("jeep", 17, 14), ticks=400)


@real
def test_scatter_moves_a_unit_off_its_cell(openra):
    def story(game):
        yield c.Scatter(actor_ids=game.ids("3tnk"))
        yield from game.until(lambda: at(game.own("3tnk")) != (20, 14))

    play(openra, story, ours("3tnk", 20, 14), ticks=120)


@real
def test_harvest_works_the_field_named(openra):
    def story(game):
        assert game.own("harv").y > 20, "it starts nearer to another field"
        yield c.Harvest(actor_ids=game.ids("harv"), x=19, y=8)
        start = {(x, y): credits for x, y, credits in game.greeting.map.ore}
        yield from game.until(lambda: any(y < 10 and left < start.get((x, y), 0) for x, y, left in game.state.ore))

    play(openra, story, ours("harv", 12, 22))


@real
def test_repair_building_is_a_toggle(openra):
    def story(game):
        before = game.own("powr").hp
        yield c.RepairBuilding(actor_id=game.own("powr").id)
        yield from game.until(lambda: game.own("powr").hp > before and game.own("powr").repairing)
        yield c.RepairBuilding(actor_id=game.own("powr").id)
        yield from game.until(lambda: not game.own("powr").repairing)
        assert hurt(game.own("powr"))

    play(openra, story, ours("powr", 16, 12, health=40), ticks=150)


@real
def test_repair_unit_at_a_depot_and_a_ship_at_its_yard(openra):
    def story(game):
        before = {name: game.own(name).hp for name in ("3tnk", "dd")}
        yield c.RepairUnit(actor_ids=game.ids("3tnk"), repair_building_id=game.own("fix").id)
        yield c.RepairUnit(actor_ids=game.ids("dd"), repair_building_id=game.own("syrd").id)
        yield from game.until(lambda: all(game.own(name).hp > hp for name, hp in before.items()))

    damaged = ours("3tnk", 20, 14, health=50), ours("dd", 56, 15, health=50)
    play(openra, story, *BASE, ours("fix", 15, 12), ours("syrd", 48, 13), *damaged, ticks=400)


@real
def test_sell_pays_and_power_down_saves_power(openra):
    def story(game):
        drained, money = game.state.player.power_drained, game.money
        yield c.PowerDown(actor_ids=game.ids("dome"))
        yield from game.until(lambda: game.state.player.power_drained < drained)
        yield c.Sell(actor_ids=game.ids("dome"))
        yield from game.until(lambda: not game.own("dome") and game.money > money)

    play(openra, story, *BASE, ours("dome", 16, 12), ticks=200)


@real
def test_capture_takes_a_tech_building(openra):
    def story(game):
        (derrick,) = game.state.capturables
        yield c.Capture(actor_ids=game.ids("e6"), target_id=derrick.id)
        yield from game.until(lambda: game.own("oilb"))

    play(openra, story, ours("e6", 20, 14), Placed(-1, "oilb", 22, 14))


@real
def test_demolish_blows_up_a_building(openra):
    def story(game):
        yield c.Demolish(actor_ids=game.ids("e7"), target_id=game.enemy("powr").id)
        yield from game.until(lambda: game.state.player.buildings_killed)

    play(openra, story, ours("e7", 20, 14), theirs("powr", 23, 14), ticks=300)


@real
def test_infiltrate_steals_money(openra):
    def story(game):
        money = game.money
        yield c.Infiltrate(actor_ids=game.ids("thf"), target_id=game.enemy("silo").id)
        yield from game.until(lambda: game.money > money)

    play(openra, story, ours("thf", 20, 14), theirs("silo", 23, 14), ticks=300)


@real
def test_enter_transport_and_unload(openra):
    def story(game):
        riders = game.ids("e1")
        yield c.EnterTransport(actor_ids=riders, transport_id=game.own("apc").id)
        yield from game.until(lambda: game.own("apc").cargo_count == 2)
        assert set(game.own("apc").passengers) == set(riders)
        assert not game.own("e1")
        yield c.Unload(actor_ids=game.ids("apc"))
        yield from game.until(lambda: game.ids("e1") == riders)

    play(openra, story, ours("apc", 22, 14), ours("e1", 20, 14), ours("e1", 20, 15), ticks=300)


@real
def test_return_to_base_rearms(openra):
    def story(game):
        full = game.own("heli").ammo
        yield c.ForceFire(actor_ids=game.ids("heli"), x=32, y=14)
        yield from game.until(lambda: game.own("heli").ammo < full)
        yield c.ReturnToBase(actor_ids=game.ids("heli"))
        yield from game.until(lambda: game.own("heli").activity == "resupply", 30)
        yield from game.until(lambda: game.own("heli").ammo == full)

    play(openra, story, *BASE, ours("hpad", 16, 12), ours("heli", 26, 14), ticks=900)


@real
def test_place_minefield(openra):
    def story(game):
        yield c.PlaceMinefield(actor_ids=game.ids("mnly"), start_x=22, start_y=14, end_x=24, end_y=14)
        mines = yield from game.until(lambda: len(game.all_own("minv")) >= 2 and game.all_own("minv"))
        assert all(21 <= mine.x <= 25 and abs(mine.y - 14) <= 1 for mine in mines)

    play(openra, story, ours("mnly", 20, 14))


@real
def test_support_power_drops_paratroopers(openra):
    def story(game):
        yield from game.until(lambda: any(power.ready for power in game.state.support_powers))
        yield c.SupportPower(power_key="SovietParatroopers", x=28, y=15)
        trooper = yield from game.until(lambda: game.own("e1r1"))
        assert abs(trooper.x - 28) + abs(trooper.y - 15) < 10

    play(openra, story, *BASE, ours("afld", 16, 12), charged=True, ticks=900)


@real
def test_support_power_chronoshifts_from_one_cell_to_another(openra):
    def story(game):
        yield from game.until(lambda: any(power.ready for power in game.state.support_powers))
        yield c.SupportPower(power_key="Chronoshift", from_x=20, from_y=19, x=32, y=14)
        yield from game.until(lambda: at(game.own("2tnk")) == (32, 14), 30)

    actors = ours("pdox", 16, 12), ours("2tnk", 20, 19), ours("jeep", 34, 15)
    play(openra, story, *BASE, *actors, faction="england", charged=True, ticks=120)


@real
def test_a_refusal_names_its_subject(openra):
    def story(game):
        (mcv,) = game.ids("mcv")
        yield [
            c.Move(actor_ids=(mcv,), x=500, y=1),
            c.Stop(actor_ids=(9001, 9002)),
            c.RepairBuilding(actor_id=9003),
            c.Produce(queue="Vehicle", item="3tnk"),
            c.SupportPower(power_key="x" * 5000, x=1, y=1),
        ]
        assert [(refusal.command, refusal.subject) for refusal in game.state.refusals] == [
            ("move", str(mcv)),
            ("stop", ""),
            ("repair_building", "9003"),
            ("produce", "3tnk"),
            ("support_power", "x" * 80),
        ]

    play(openra, story, ticks=30)


@real
def test_orders_go_on_after_the_gps_satellite_is_up(openra):
    def story(game):
        yield from game.until(lambda: game.state.support_powers)
        yield from game.until(lambda: not game.state.support_powers)
        yield from game.wait(450)
        yield c.Move(actor_ids=game.ids("jeep"), x=25, y=19)
        yield from game.until(lambda: at(game.own("jeep")) == (25, 19))

    actors = ours("atek", 16, 12), ours("dome", 22, 12), ours("jeep", 20, 19), theirs("powr", 90, 16)
    script = play(openra, story, *BASE, *actors, faction="england", ticks=12_800)
    assert not any(state.enemies for state in script.states)


@real
def test_chat_is_refused_unless_the_host_is_an_ally(openra):
    def story(game):
        yield c.Chat(text="hello")
        yield from game.until(lambda: game.refusals)

    assert play(openra, story, ticks=60).refusals[0].reason == "the host is not on our team"
