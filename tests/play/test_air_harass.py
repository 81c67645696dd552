"""examples/air_harass.py, judged by the states that the game sends to each side."""

import runpy
from dataclasses import replace
from itertools import groupby
from pathlib import Path

import pytest

from battlefield.arrays import toward
from bridge.arena import Arena
from bridge.match import AGENT, MatchSpec, Placed, Scenario, Seat
from stavka import Player
from stavka.match.results import MatchInfo
from stavka.match.setup import PlayerSetup
from stavka.match.skirmish import AttackMoveAgent, deployed, survey
from strategic.army.missions import MISSIONS

EXAMPLE = Path(__file__).parents[2] / "examples" / "air_harass.py"
TICKS = 6600


class Witness(AttackMoveAgent):
    """Gives no orders. As a player or as a watcher, it keeps the units of its side's every state."""

    def __init__(self):
        super().__init__()
        self.states = []

    def step(self, state):
        self.states.append(list(state.units))
        return []

    def observe(self, player, state, commands, change):
        self.step(state)

    def begin(self, player):
        pass

    def finish(self, player, result):
        pass

    def of(self, name):
        return [[unit for unit in units if unit.type == name] for units in self.states]


@pytest.fixture
def example():
    runpy.run_path(str(EXAMPLE))
    yield
    del MISSIONS["air harass"]


@pytest.fixture(params=["arena", pytest.param("openra", marks=pytest.mark.openra)])
def game(request):
    return (Arena(), "plains") if request.param == "arena" else (request.getfixturevalue("openra"), "singles")


def place(field, seat, where, *names):
    return [replace(one, seat=seat) for one in deployed(field, [(where, names)])]


@pytest.mark.parametrize(("faction", "aircraft", "pad"), [("russia", "mig", "afld"), ("england", "heli", "hpad")])
def test_the_wing_kills_open_harvesters_keeps_clear_of_anti_air_and_rearms(game, example, faction, aircraft, pad):
    engine, map_name = game
    spec = MatchSpec(map_name, 1, (Seat(AGENT, faction, 1, 1), Seat(AGENT, "england", 2, 2)), TICKS)
    field = survey(replace(spec, seats=(spec.seats[0], replace(spec.seats[1], bot="normal"))), engine)
    enemy = complex(*field.terrain.info.spawns[1])
    covered, *others = sorted((ore.centre for ore in field.ore_fields), key=lambda ore: abs(ore - enemy))[:3]
    exposed = max(others, key=lambda ore: abs(ore - covered))
    on_the_way = (field.home + exposed) / 2
    actors = [
        *place(field, 0, field.home, *[aircraft] * 3),
        *(Placed(0, pad, int(field.home.real) + 3 * n - 4, int(field.home.imag) + 5) for n in range(3)),
        *place(field, 1, exposed, *["harv"] * 4),
        *place(field, 1, covered, "harv", *["agun"] * 3),
        *place(field, 1, on_the_way, *["agun"] * 3),
        *(one for n in range(3) for one in place(field, 1, toward(enemy, field.home, -4) + 4j * n - 4j, "apwr")),
    ]
    ours, theirs = Witness(), Witness()
    player = Player(PlayerSetup(doctrine="turtle"), MatchInfo(engine.name, map_name), [ours])
    result = player.finish(engine.play(replace(spec, scenario=Scenario(tuple(actors))), {0: player, 1: theirs}))
    assert not result.error and not result.faults

    harvesters, wing = theirs.of("harv"), ours.of(aircraft)
    (guarded,) = [one for one in harvesters[1] if abs(complex(one.x, one.y) - covered) < 4]
    assert [(one.id, one.hp) for one in harvesters[-1]] == [(guarded.id, guarded.max_hp)]
    assert [one.hp == one.max_hp for one in wing[-1]] == [True] * 3
    ammo = [amount for amount, _ in groupby(sum(one.ammo for one in units) for units in wing[1:])]
    assert min(ammo) < ammo[0] / 2 and ammo[0] in ammo[1:-1], "it fired, refilled, and fired again"
    (squad,) = player.commander.army.roster.of("air harass")
    assert len(squad.members) == 3 and not player.commander.army.roster.of("air", "rearm")
