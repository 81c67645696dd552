"""Building, production and money."""

import pytest

from bridge import commands as c
from bridge.match import FACTIONS
from tests.arena.agents import Builder, at, ids, line, one

YARD = ("fact", 8, 10)
PLANT = ("apwr", 1, 10)


def test_the_mcv_deploys_round_its_cell(drill):
    agent = drill(plan=at(6, lambda s: [c.Deploy(actor_ids=ids(s.units, "mcv"))]), ticks=12)
    assert [(b.type, b.x, b.y) for b in agent.last.buildings] == [("fact", 4, 4)]
    assert not agent.last.units
    assert line(agent.last, "Building").buildable == ["powr"]


def test_a_blocked_mcv_is_refused_and_a_moving_one_deploys_on_arrival(drill):
    def plan(state):
        mcv = ids(state.units, "mcv")
        steps = {6: [c.Deploy(actor_ids=mcv)], 12: [c.Move(actor_ids=mcv, x=5, y=12), c.Deploy(actor_ids=mcv)]}
        return steps.get(state.tick)

    agent = drill([("e1", 6, 4)], plan=plan)
    assert agent.refusals == ["it does not fit there"]
    assert [(b.x, b.y) for b in agent.last.buildings] == [(4, 11)]


@pytest.mark.parametrize("faction", FACTIONS)
def test_each_faction_climbs_its_own_tech_tree(drill, faction):
    order = ["powr", "proc", "powr", "barr|tent", "weap", "dome", "afld|afld.ukraine|hpad"]
    agent = drill(plan=Builder(order), ticks=4200, cash=9000, faction=faction)
    soviet = faction in ("russia", "ukraine")
    assert ("v2rl" in line(agent.last, "Vehicle").buildable) == soviet
    assert ("arty" in line(agent.last, "Vehicle").buildable) != soviet
    assert line(agent.last, "Aircraft").buildable == ["yak" if soviet else "mh60"]
    assert bool(ids(agent.last.buildings, "afld.ukraine")) == (faction == "ukraine")
    assert not agent.refusals


def test_a_queue_pays_as_it_builds_and_refunds_on_cancel(drill):
    steps = {6: [c.Produce(queue="Building", item="powr")], 96: [c.CancelProduction(queue="Building", item="powr")]}
    agent = drill([YARD], plan=lambda s: steps.get(s.tick), ticks=102)
    assert (agent.states[-2].player.cash, line(agent.states[-2], "Building").current_progress) == (4850, 50)
    assert (agent.last.player.cash, line(agent.last, "Building").items) == (5000, [])


def test_a_queue_stalls_without_money_or_when_paused(drill):
    start = c.Produce(queue="Building", item="powr")
    poor = drill([YARD], plan=at(6, lambda s: [start]), cash=100)
    assert (poor.last.player.cash, line(poor.last, "Building").current_progress) == (0, 33)
    paused = drill([YARD], plan=at(6, lambda s: [start, c.PauseProduction(queue="Building", item="powr", paused=True)]))
    assert (paused.last.player.cash, line(paused.last, "Building").paused) == (5000, True)


@pytest.mark.parametrize(
    ("extra", "ticks"), [([PLANT], 360), ([PLANT, ("weap", 12, 15)], 270), ([], 1080)], ids=["one", "two", "low power"]
)
def test_factories_and_power_set_the_pace(drill, extra, ticks):
    plan = at(6, lambda s: [c.Produce(queue="Vehicle", item="ftrk")])
    agent = drill([("weap", 8, 15), *extra], plan=plan, ticks=1100)
    assert agent.first_tick(lambda s: ids(s.units, "ftrk")) == 6 + ticks


def test_selling_a_prerequisite_refunds_half_and_cancels_what_needed_it(drill):
    def plan(state):
        return {6: [c.Produce(queue="Vehicle", item="3tnk")], 120: [c.Sell(actor_ids=ids(state.buildings, "fix"))]}.get(
            state.tick
        )

    agent = drill([PLANT, ("weap", 8, 15), ("fix", 12, 15)], plan=plan)
    assert line(agent.states[5], "Vehicle").items == ["3tnk"]
    assert (agent.last.player.cash, line(agent.last, "Vehicle").items) == (5600, [])


@pytest.mark.parametrize(
    ("x", "y", "fits"),
    [(12, 10, True), (13, 10, False), (9, 11, False), (8, 13, False), (6, 8, False), (20, 16, True), (25, 16, False)],
    ids=["adjacent", "too far", "on the yard", "on its apron", "on a unit", "by an outpost", "past the base radius"],
)
def test_exact_placement(drill, x, y, fits):
    steps = {
        6: [c.Produce(queue="Building", item="powr")],
        192: [c.PlaceBuilding(queue="Building", item="powr", x=x, y=y)],
    }
    agent = drill([YARD, ("e1", 7, 9), ("apwr", 22, 16)], plan=lambda s: steps.get(s.tick), ticks=198)
    assert [(b.x, b.y) for b in agent.last.buildings if b.type == "powr"] == [(x, y)] * fits
    assert agent.refusals == ["it does not fit there"] * (not fits)


def test_new_units_leave_the_primary_factory_for_its_rally_point(drill):
    def plan(state):
        first = ids(state.buildings, "barr")[:1]
        return [
            c.SetPrimary(actor_ids=first),
            c.SetRally(actor_ids=first, x=9, y=22),
            c.Produce(queue="Infantry", item="e1"),
        ]

    agent = drill([PLANT, ("barr", 8, 15), ("barr", 20, 15)], plan=at(6, plan))
    rifleman = one(agent.last.units, "e1")
    assert abs(rifleman.x - 9) + abs(rifleman.y - 22) <= 1


def test_harvesting_fills_storage_and_no_more(drill):
    agent = drill([("proc", 12, 4)], ticks=3000)
    assert agent.last.player.resources == agent.last.player.earned == agent.outcome.seats[0].earned == 2000
    assert drill([("proc", 12, 4), ("silo", 10, 10)], ticks=3000).last.player.resources > 3000
    changes = [credits for state in agent.states for _, _, credits in state.ore]
    assert 0 in changes, "a cell was dug out"
    assert 275 in changes, "the mine added to a cell"


def test_a_harvester_goes_to_far_ore_only_when_sent(drill):
    send = at(6, lambda s: [c.Harvest(actor_ids=ids(s.units, "harv"), x=18, y=7)])
    assert not drill([("proc", 5, 23)], ticks=1500).last.player.earned
    assert drill([("proc", 5, 23)], plan=send, ticks=1500).last.player.earned


def test_repairs_cost_a_fifth_of_the_price(drill):
    def plan(state):
        depot = one(state.buildings, "fix").id
        tank = c.RepairUnit(actor_ids=ids(state.units, "3tnk"), repair_building_id=depot)
        return [c.RepairBuilding(actor_id=depot), tank]

    agent = drill([("fix", 10, 15, 50), ("3tnk", 16, 16, 50)], plan=at(6, plan), ticks=1500)
    assert all(actor.hp == actor.max_hp for actor in agent.last.buildings + agent.last.units)
    assert agent.last.player.cash == pytest.approx(5000 - 120 - 115, abs=2)
    assert one(agent.states[3].buildings, "fix").repairing
    assert not one(agent.last.buildings, "fix").repairing
