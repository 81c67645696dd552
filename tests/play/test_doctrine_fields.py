"""On both games, each field of the doctrine changes play in the direction that its name promises."""

import base64

import numpy as np
import pytest

from operational.doctrine.model import Doctrine
from tests.play.battle import QUIET, base, battle, many
from tests.support import ours, theirs

ARMS = {"infantry_weight": 0.5, "vehicle_weight": 0.5}
SHORE = [ours("fact", 14, 29), ours("spen", 10, 39)]


def built(*types):
    return lambda fight: sum(fight.built[type] for type in types)


def spent(queue):
    return lambda fight: fight.spent(queue)


def squads(mission):
    return lambda fight: fight.most_squads(mission)


def rounds_fired(fight):
    return sum(18 - plane.ammo for plane in fight.own("yak"))


def cells_seen(fight):
    sights = [np.frombuffer(base64.b64decode(state.visible), np.uint8) for state in fight.states]
    return np.unpackbits(np.bitwise_or.reduce(sights)).sum()


def tanks_out(fight):
    return (fight.places("3tnk").real > 34).sum()


def riders(fight):
    return max(unit.cargo_count for state in fight.states for unit in state.units)


def went_south(fight):
    return (np.abs(fight.track("3tnk") - (6 + 30j)) < 8).sum()


def case(low, high, measure, actors=None, doctrine=None, **options):
    return (
        low,
        high,
        measure,
        base() if actors is None else actors,
        QUIET | (doctrine or {}),
        {"cash": 8000, "ticks": 1500} | options,
    )


TANKS = many(0, "3tnk", 6, 24, 20)
OUTPOST = theirs("weap", 38, 18)
CASES = {
    "economy_priority": case(0.0, 1.0, built("harv", "proc"), [*base(), ours("harv", 7, 27)]),
    "aggression": case(0.1, 0.9, tanks_out, TANKS[:4], {"ground_attack_group_size": 3}, cash=0, ticks=300),
    "ground_defense_priority": case(0.2, 1.0, built("ftur", "tsla"), ticks=1800),
    "air_defense_priority": case(0.2, 1.0, built("sam"), base("dome"), ticks=2700, cash=20000),
    "tech_priority": case(
        0.0,
        1.0,
        built("dome", "fix", "stek"),
        doctrine={"economy_priority": 0},
        ticks=6900,
        cash=20000,
        config={
            "strategic": {"attention": {"army_cap": 500}, "construction": {"most_barracks": 1, "most_factories": 1}}
        },
    ),
    "infantry_weight": case(
        0.0, 0.9, spent("Infantry"), [*base(), ours("harv", 7, 27)], ARMS | {"economy_priority": 0}, ticks=900
    ),
    "vehicle_weight": case(
        0.0, 0.9, spent("Vehicle"), [*base(), ours("harv", 7, 27)], ARMS | {"economy_priority": 0}, ticks=900
    ),
    "air_weight": case(0.0, 0.8, built("yak"), base("dome", "afld"), ticks=1000),
    "naval_weight": case(0.0, 0.8, built("ss"), [*base(), *SHORE], ticks=900),
    "scout_priority": case(0.0, 1.0, cells_seen, ticks=900),
    "specialized_infantry_weight": case(0.0, 1.0, built("shok", "e4"), base("stek", "tsla", "ftur"), ticks=900),
    "superweapon_priority": case(0.0, 0.9, built("mslo"), base("dome", "stek"), ticks=1700),
    "capture_priority": case(0.0, 0.25, built("oilb"), [], map="agenda", ticks=3300, cash=5000),
    "transport_assault": case(0.0, 0.3, riders, [*base(), *many(0, "e1", 5, 24, 20), ours("apc", 28, 22)], ticks=300),
    "ground_attack_group_size": case(12, 3, tanks_out, TANKS, {"aggression": 1}, cash=0, ticks=300),
    "air_attack_group_size": case(
        4,
        2,
        rounds_fired,
        [*base("afld"), *many(0, "yak", 2, 30, 18), OUTPOST],
        {"air_weight": 0.5},
        cash=0,
        ticks=200,
    ),
    "naval_attack_group_size": case(
        5, 2, squads("fleet"), many(0, "ss", 3, 12, 42), {"naval_weight": 0.1}, cash=0, ticks=200
    ),
    "preferred_infantry": case(["rifleman"], ["rocket_soldier"], built("e3"), ticks=1200),
    "preferred_vehicle": case(
        ["medium_tank"],
        ["v2_launcher"],
        built("v2rl"),
        [*base("dome", "fix"), ours("harv", 7, 27)],
        {"economy_priority": 0, "vehicle_weight": 0.15, "infantry_weight": 0},
        ticks=1500,
    ),
    "preferred_aircraft": case(
        ["basic_aircraft"],
        ["advanced_aircraft"],
        built("mig"),
        base("dome", "stek", "afld"),
        {"air_weight": 1},
        ticks=1400,
    ),
    "preferred_naval": case(
        ["submarine"], ["cruiser"], built("msub"), [*base("dome", "stek"), *SHORE], {"naval_weight": 1}, ticks=1400
    ),
    "stance": case("produce", "expand", built("harv", "proc"), [*base(), ours("harv", 7, 27)], {"economy_priority": 0}),
    "offensive": case(
        None,
        {"region": "west-b", "deadline": 900},
        went_south,
        TANKS,
        {"ground_attack_group_size": 3},
        cash=0,
        ticks=700,
    ),
    "orders": case(
        [], [{"kind": "posture", "stance": "attack"}], tanks_out, TANKS, {"aggression": 0}, cash=0, ticks=400
    ),
    "spread": case(
        0.0,
        0.45,
        squads("assault"),
        many(0, "3tnk", 8, 24, 20),
        {"ground_attack_group_size": 3, "aggression": 1},
        cash=0,
        ticks=300,
    ),
}


@pytest.mark.parametrize("field", [one for one in Doctrine.model_fields if one not in ("name", "rationale", "orders")])
def test_the_field_changes_play(game, field):
    less, more, measure, actors, doctrine, options = CASES[field]
    figures = [measure(battle(game, *actors, doctrine=doctrine | {field: value}, **options)) for value in (less, more)]
    assert figures[0] < figures[1]
