"""Movement, fighting and fog."""

import base64
import itertools

import numpy as np
import pytest

from bridge import commands as c
from tests.arena.agents import Recorder, at, ids, one
from tests.arena.conftest import CELLS


def go(kind, x, y, command=c.Move):
    return at(6, lambda state: [command(actor_ids=ids(state.units, kind), x=x, y=y)])


def hold_fire(state):
    return [c.SetStance(actor_ids=[unit.id for unit in state.units], stance="hold_fire")]


def trail(agent, kind):
    return [(unit.x, unit.y) for state in agent.states for unit in state.units if unit.type == kind]


def test_tanks_go_round_a_cliff_and_aircraft_over_it(drill):
    tank = trail(drill([("1tnk", 27, 15)], plan=go("1tnk", 34, 15), ticks=400), "1tnk")
    assert tank[-1] == (34, 15)
    assert all(CELLS[y][x] == "." for x, y in tank)
    assert (30, 15) in trail(drill([("mh60", 27, 15)], plan=go("mh60", 34, 15)), "mh60")


@pytest.mark.parametrize(("kind", "start", "goal", "end"), [("pt", 35, 20, 30), ("1tnk", 20, 35, 29)])
def test_a_unit_stops_at_the_shore(drill, kind, start, goal, end):
    unit = one(drill([(kind, 15, start)], plan=go(kind, 15, goal)).last.units, kind)
    assert (unit.y, unit.idle) == (end, True)


def test_a_group_passes_a_gap_and_settles_without_stacking(drill):
    agent = drill([("3tnk", 20 + i % 4, 10 + i // 4) for i in range(16)], plan=go("3tnk", 38, 14), ticks=900)
    tanks = [unit for unit in agent.last.units if unit.type == "3tnk"]
    places = [complex(tank.px, tank.py) / 1024 for tank in tanks]
    assert all(tank.idle for tank in tanks)
    assert max(abs(place - (38.5 + 14.5j)) for place in places) < 5
    assert min(abs(a - b) for a, b in itertools.combinations(places, 2)) > 0.8


def test_queued_orders_run_in_turn(drill):
    def plan(state):
        jeep = ids(state.units, "jeep")
        return [c.Move(actor_ids=jeep, x=20, y=15), c.Move(actor_ids=jeep, x=20, y=25, queued=True)]

    cells = trail(drill([("jeep", 10, 15)], plan=at(6, plan)), "jeep")
    assert (20, 15) in cells
    assert cells[-1] == (20, 25)


@pytest.mark.parametrize(("victim", "damage"), [("harv", 5000), ("mcv", 1700)])
def test_armour_scales_the_damage(drill, victim, damage):
    seen = one(drill([("e3", 15, 15)], [(victim, 18, 15)], ticks=48).last.enemies, victim)
    assert seen.max_hp - seen.hp == damage


def test_a_shell_splashes_friends_too(drill):
    plan = go("v2rl", 20, 15, c.ForceFire)
    agent = drill([("v2rl", 12, 15), ("mcv", 20, 15), ("mcv", 21, 15), ("mcv", 24, 15)], plan=plan, ticks=120)
    hit, beside, clear = (unit.max_hp - unit.hp for unit in agent.last.units[2:])
    assert hit > beside > clear == 0


def test_artillery_backs_off_to_its_least_range(drill):
    plan = at(6, lambda s: [c.Attack(actor_ids=ids(s.units, "arty"), target_id=s.enemies[0].id)])
    agent = drill([("arty", 15, 15)], [("harv", 17, 15)], plan=plan, ticks=150)
    assert one(agent.last.units, "arty").x < 14
    assert agent.last.enemies[0].hp < agent.last.enemies[0].max_hp


def test_move_passes_an_enemy_and_attack_move_kills_it(drill):
    for command, kills in (c.Move, 0), (c.AttackMove, 1):
        agent = drill([("e3", 10, 15)], [("silo", 17, 17, 30)], plan=go("e3", 25, 15, command), ticks=600)
        assert (agent.last.player.buildings_killed, agent.last.player.kills_cost) == (kills, 150 * kills)
        assert trail(agent, "e3")[-1] == (25, 15)


def test_a_unit_holds_fire_when_told(drill):
    agent = drill([("3tnk", 15, 15)], [("harv", 18, 15)], plan=hold_fire)
    assert agent.last.enemies[0].hp == agent.last.enemies[0].max_hp


def test_a_coil_needs_power(drill):
    for plants, kills in ([], 0), ([("powr", 8, 10)], 1):
        assert drill([("tsla", 15, 15), *plants], [("e1", 21, 15)]).last.player.units_killed == kills


def test_only_anti_air_hits_aircraft(drill):
    for kind, kills in ("3tnk", 0), ("ftrk", 1):
        assert drill([(kind, 15, 15)], [("mh60", 18, 15)]).last.player.units_killed == kills


def test_an_aircraft_that_runs_dry_rearms_at_its_pad(drill):
    plan = at(6, lambda s: [c.Attack(actor_ids=ids(s.units, "mh60"), target_id=s.enemies[0].id)])
    agent = drill([("mh60", 20, 15), ("hpad", 8, 15)], [("fact", 25, 15)], plan=plan, ticks=600)
    flights = [one(state.units, "mh60") for state in agent.states]
    assert min(flight.ammo for flight in flights) == 0
    assert [name for name, _ in itertools.groupby(f.activity for f in flights)] == [
        "idle",
        "attack",
        "resupply",
        "idle",
    ]
    assert (flights[-1].ammo, flights[-1].x) == (24, 9)


def test_fog_hides_enemies_and_their_harvesting(drill):
    agent = drill(
        theirs=[("proc", 20, 8), ("harv", 8, 5, 100)], enemy=Recorder(go("harv", 17, 5, c.Harvest)), ticks=900
    )
    assert agent.states[0].enemies
    assert not agent.last.enemies
    assert not any(state.ore for state in agent.states)
    for state in agent.states:
        visible = np.unpackbits(np.frombuffer(base64.b64decode(state.visible), np.uint8)).reshape(40, 60)
        assert all(visible[enemy.y, enemy.x] for enemy in state.enemies)
        assert visible[5, 9] and not visible[5, 10]


def test_a_shot_from_the_fog_does_not_give_the_shooter_away(drill):
    agent = drill([("e1", 15, 15)], [("tsla", 21, 15), ("powr", 24, 15)])
    assert agent.last.player.units_dead and not any(state.enemies for state in agent.states)


def test_a_hidden_target_is_refused_like_a_made_up_one(drill):
    enemy = Recorder()
    plan = at(
        12, lambda s: [c.Attack(actor_ids=ids(s.units, "e1"), target_id=i) for i in (enemy.last.units[0].id, 999)]
    )
    assert drill([("e1", 10, 10)], plan=plan, enemy=enemy).refusals == ["no such target in sight"] * 2


def test_a_remembered_building_can_be_shelled_through_fog(drill):
    def plan(state):
        if state.tick == 6:
            return [c.Move(actor_ids=ids(state.units, "mcv")[1:], x=20, y=27)]
        if state.tick == 180:
            assert not state.enemies
            return [c.Attack(actor_ids=ids(state.units, "v2rl"), target_id=agent.states[0].enemies[0].id)]

    agent = drill([("v2rl", 11, 15), ("mcv", 20, 18)], [("silo", 20, 15)], plan=(agent := Recorder(plan)), ticks=400)
    assert agent.last.player.buildings_killed == 1
