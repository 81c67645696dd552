"""Neutral actors, capture, transports, healers, demolition, mines and support powers."""

import pytest

from bridge import commands as c
from tests.arena.agents import Recorder, at, ids, one

POWER = [("apwr", 2, 10), ("apwr", 2, 14)]


def script(**steps):
    """`t6=lambda state: [...]` gives those commands at tick 6."""
    return lambda state: steps.get(f"t{state.tick}", lambda state: None)(state)


def enter(rider, transport):
    return lambda s: [c.EnterTransport(actor_ids=ids(s.units, rider), transport_id=one(s.units, transport).id)]


def unload(transport, **more):
    return lambda s: [c.Unload(actor_ids=ids(s.units, transport), **more)]


def use(key, x, y, **more):
    return lambda state: [c.SupportPower(power_key=key, x=x, y=y, **more)]


def test_a_camera_shows_the_ground_and_is_itself_never_told(drill):
    enemy = Recorder()
    agent = drill([("camera", 40, 15)], [("3tnk", 42, 15), ("3tnk.husk", 41, 16)], enemy=enemy)
    assert [actor.type for actor in (*agent.last.enemies, *agent.last.units)] == ["3tnk", "mcv"]
    assert not (agent.last.buildings or enemy.last.enemies or enemy.last.buildings or "camera" in agent.types)


@pytest.mark.parametrize("owner", ["theirs", "neutral"])
def test_walls_block_the_way_and_draw_no_fire(drill, owner):
    walls = [("brik", 15 + x, 15 + y) for x in (-1, 0, 1) for y in (-1, 0, 1) if x or y]
    plan = at(6, lambda s: [c.AttackMove(actor_ids=ids(s.units, "3tnk"), x=25, y=15, assault=True)])
    agent = drill([("3tnk", 15, 15)], plan=plan, **{owner: walls})
    tank = one(agent.last.units, "3tnk")
    assert (tank.x, tank.y, tank.idle) == (15, 15, True)
    assert [wall.hp for wall in agent.last.enemies] == [40000] * (8 if owner == "theirs" else 0)


def test_an_engineer_takes_a_derrick_which_then_pays(drill):
    plan = at(6, lambda s: [c.Capture(actor_ids=ids(s.units, "e6"), target_id=s.capturables[0].id)])
    agent = drill([("e6", 12, 15), ("3tnk", 12, 17)], neutral=[("oilb", 15, 15)], plan=plan, ticks=780, cash=0)
    assert not agent.states[0].enemies and 200 < agent.first_tick(lambda s: s.buildings) < 300
    assert one(agent.last.buildings, "oilb").hp == 80000 and not ids(agent.last.units, "e6")
    assert (agent.last.player.cash, agent.last.player.deaths_cost) == (200, 0)


def test_a_captured_factory_builds_for_its_new_owner(drill):
    enemy = Recorder()
    plan = at(6, lambda s: [c.Capture(actor_ids=ids(s.units, "e6"), target_id=s.enemies[0].id)])
    agent = drill([("e6", 12, 15)], [("barr", 15, 15)], plan=plan, enemy=enemy)
    assert "e1" in agent.last.production_queues[0].buildable
    assert enemy.states[0].production_queues and not enemy.last.production_queues


def test_an_apc_seats_five_soldiers_and_sets_them_down_elsewhere(drill):
    def drive(state):
        return [c.Move(actor_ids=ids(state.units, "apc"), x=25, y=20), *unload("apc", queued=True)(state)]

    squad = [("e1", 10, 12 + n) for n in range(6)]
    plan = script(t6=enter("e1", "apc"), t12=enter("jeep", "apc"), t150=drive)
    agent = drill([("apc", 14, 15), ("jeep", 15, 12), *squad], plan=plan, ticks=400)
    laden = agent.states[25]
    assert len(one(laden.units, "apc").passengers) == 5 and len(ids(laden.units, "e1")) == 1
    assert laden.player.army_value == agent.states[0].player.army_value
    assert sorted(ids(agent.last.units, "e1")) == sorted(ids(agent.states[0].units, "e1"))
    assert sum(unit.x > 22 for unit in agent.last.units if unit.type == "e1") == 5
    assert agent.refusals == ["it does not take that order"]


def test_riders_die_with_their_transport(drill):
    agent = drill([("jeep", 15, 15), ("e3", 15, 16)], [("4tnk", 18, 15, 100, 30)], plan=at(6, enter("e3", "jeep")))
    assert (agent.last.player.units_dead, agent.last.player.deaths_cost) == (2, 800)


@pytest.mark.parametrize(("y", "ashore"), [(30, True), (36, False)])
def test_a_landing_craft_ships_a_laden_apc_and_unloads_only_at_a_shore(drill, y, ashore):
    def sail(state):
        return [c.Move(actor_ids=ids(state.units, "lst"), x=40, y=y), *unload("lst", queued=True)(state)]

    plan = script(t6=enter("e1", "apc"), t30=enter("apc", "lst"), t120=sail)
    agent = drill([("lst", 15, 30), ("apc", 15, 26), ("e1", 14, 26)], plan=plan, ticks=450)
    assert one(agent.last.units, "lst").cargo_count == (not ashore)
    assert [(unit.x > 37, unit.cargo_count) for unit in agent.last.units if unit.type == "apc"] == [(True, 1)] * ashore


@pytest.mark.parametrize(("healer", "healed"), [("medi", "e1"), ("mech", "1tnk")])
def test_a_healer_tends_its_own_kind_of_friend(drill, healer, healed):
    agent = drill([(healer, 15, 15), ("e1", 16, 15, 80), ("1tnk", 16, 17, 80)], ticks=300)
    assert [unit.type for unit in agent.last.units[2:] if unit.hp == unit.max_hp] == [healed]


def test_tanya_blows_up_a_building_and_lives(drill):
    plan = at(6, lambda s: [c.Demolish(actor_ids=ids(s.units, "e7"), target_id=s.enemies[0].id)])
    agent = drill([("e7", 11, 15)], [("weap", 15, 15)], plan=plan)
    assert agent.last.player.kills_cost == 2000 and ids(agent.last.units, "e7")


def test_a_demolition_truck_goes_off_only_when_told(drill):
    plan = at(120, lambda s: [c.Attack(actor_ids=ids(s.units, "dtrk"), target_id=s.enemies[0].id)])
    agent = drill([("dtrk", 23, 15)], [("powr", 24, 15), ("e6", 24, 20)], plan=plan)
    assert 120 < agent.first_tick(lambda state: state.player.units_dead) < 160
    assert agent.last.player.kills_cost == 700


def test_mines_are_hidden_and_go_off_under_a_tank(drill):
    def lay(state):
        return [c.PlaceMinefield(actor_ids=ids(state.units, "mnly"), start_x=20, start_y=12, end_x=20, end_y=20)]

    def reload(state):
        return [c.RepairUnit(actor_ids=ids(state.units, "mnly"), repair_building_id=one(state.buildings, "fix").id)]

    enemy = Recorder(at(300, lambda s: [c.Move(actor_ids=ids(s.units, "1tnk"), x=17, y=14)]))
    ours, plan = [("mnly", 18, 12), ("fix", 8, 15)], script(t6=lay, t150=reload)
    agent = drill(ours, [("1tnk", 28, 14)], plan=plan, enemy=enemy, ticks=600)
    assert [(b.x, b.y) for b in agent.states[25].buildings if b.type == "minv"] == [(20, y) for y in range(12, 17)]
    assert not any(ids(state.enemies, "minv") for state in enemy.states)
    assert (agent.last.player.kills_cost, len(ids(agent.last.buildings, "minv"))) == (700, 4)
    assert one(agent.last.units, "mnly").ammo == 5


@pytest.mark.parametrize(("plants", "remaining"), [(POWER, 2700), ([], 3000)])
def test_a_superweapon_charges_only_with_power(drill, plants, remaining):
    agent = drill([("iron", 10, 10), *plants], plan=at(6, use("GrantExternalConditionPowerInfoOrder", 5, 5)))
    assert [power.remaining_ticks for power in agent.last.support_powers] == [remaining]
    assert agent.refusals == ["that power is not ready"]


@pytest.mark.parametrize(("faction", "powers"), [("russia", 2), ("ukraine", 3)])
def test_only_ukraine_has_parabombs(drill, faction, powers):
    assert len(drill([("afld", 10, 10)], faction=faction, ticks=6).last.support_powers) == powers


def test_a_nuke_levels_what_is_near_and_spares_what_is_far(drill):
    plan = at(6, use("NukePowerInfoOrder", 40, 15))
    theirs = [("powr", 40, 15), ("e1", 45, 15), ("e3", 57, 25)]
    agent = drill([("mslo", 10, 10), *POWER], theirs, plan=plan, charged=True, ticks=450)
    assert agent.last.player.kills_cost == 400 and agent.first_tick(lambda state: state.player.kills_cost) > 400


def test_the_iron_curtain_holds_for_a_time(drill):
    plan = at(6, use("GrantExternalConditionPowerInfoOrder", 20, 15))
    agent = drill([("iron", 10, 10), ("mcv", 20, 15), *POWER], [("3tnk", 23, 15)], plan=plan, charged=True, ticks=500)
    assert 400 < agent.first_tick(lambda state: any(unit.hp < unit.max_hp for unit in state.units)) < 500


def test_the_chronosphere_sends_vehicles_there_and_back(drill):
    plan = at(6, use("Chronoshift", 40, 15, from_x=20, from_y=15))
    ours = [("pdox", 10, 10), ("2tnk", 20, 15), ("e1", 21, 15), *POWER]
    agent = drill(ours, plan=plan, charged=True, faction="england", ticks=450)
    assert [[unit.x for unit in state.units[1:]] for state in (agent.states[5], agent.last)] == [[40, 21], [20, 21]]


def test_a_spy_plane_shows_a_place_for_a_time(drill):
    agent = drill([("afld", 10, 10)], plan=at(6, use("SovietSpyPlane", 55, 5)), charged=True)
    assert agent.first_tick(lambda state: state.enemies) and not agent.last.enemies
