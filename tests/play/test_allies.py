"""Stavka as a team-mate. On `doubles` we start at (9, 13), and an ally on spawn 2 next door or on spawn 4 far off."""

import numpy as np
import pytest

from bridge.commands import AttackMove
from bridge.match import AGENT, PERSON, MatchSpec, Placed, Scenario, Seat, Signal
from stavka.match.results import MatchInfo
from stavka.match.setup import PlayerSetup
from stavka.player import Player
from tests.play.battle import QUIET, battle, killed, many, place

SHY = QUIET | {"aggression": 0}
TEAM = {"map": "doubles", "their_spawn": 3, "ally": 2}
OUTPOST = [Placed(2, "fact", 60, 30), Placed(2, "powr", 56, 28)]


def test_idle_units_defend_an_ally_under_attack(game):
    actors = [*many(0, "3tnk", 9, 22, 14), *many(0, "e3", 20, 26, 14), *OUTPOST, *many(1, "2tnk", 6, 63, 34)]
    fight = battle(game, *actors, doctrine=SHY, until=killed(6 * 850), ticks=1800, **TEAM)
    assert fight.losses < fight.kills and max(fight.sizes("guard")) >= 6


def test_a_handful_is_not_thrown_away_on_an_ally_who_is_lost(game):
    actors = [*many(0, "e1", 4, 22, 14), *OUTPOST, *many(1, "4tnk", 8, 63, 34)]
    fight = battle(game, *actors, doctrine=SHY, ticks=600, **TEAM)
    assert not fight.most_squads("guard") and fight.track("e1").real.max() < 40


@pytest.mark.parametrize("pushing", [True, False])
def test_an_army_too_small_alone_joins_an_allys_push(game, pushing):
    theirs = many(2, "3tnk", 8, *((66, 32) if pushing else (22, 29)))
    config = {"strategic": {"assault": {"army_low": 15000}}}
    fight = battle(game, *many(0, "3tnk", 9, 22, 14), *theirs, doctrine=SHY, config=config, ticks=600, **TEAM)
    assert (fight.places("3tnk").real.mean() > 38) == pushing


def test_buildings_and_harvesters_keep_off_an_allys_ground(game):
    fight = battle(game, cash=9000, ticks=4200, doctrine=SHY, **TEAM)
    home, ally = 9 + 13j, 14 + 22j
    buildings = np.array([place(one) + 1 + 1j for one in fight.states[-1].buildings])
    assert len(buildings) > 6 and (np.abs(buildings - home) <= np.abs(buildings - ally) + 1).all()
    assert (fight.track("harv").imag > 23).mean() < 0.05 and fight.states[-1].player.earned > 2000


class Witness:
    def begin(self, player):
        self.states, self.commands = [], []

    def observe(self, player, state, commands, change):
        self.states.append(state)
        self.commands += commands

    def army(self):
        return np.mean([place(unit) for unit in self.states[-1].units if unit.type == "3tnk"])


US, ENEMY, ALLY, SPECTATOR = 0, 1, 2, -1
SPOT = {"x": 50, "y": 30}


def signalled(openra, *signals, ticks=900):
    seats = (Seat(AGENT, "russia", 1, 1), Seat("turtle", "england", 3, 2), Seat(PERSON, "england", 4, 1))
    scenario = Scenario(tuple(many(US, "3tnk", 4, 22, 14)), cash=0, signals=signals)
    player = Player(PlayerSetup(), MatchInfo(), [witness := Witness()])
    outcome = openra.play(MatchSpec("doubles", 1, seats, ticks, scenario), {US: player})
    assert not outcome.error, outcome.error
    return witness, [line.partition("[Stavka] ")[2] for line in outcome.chat if "[Stavka]" in line], player


@pytest.mark.openra
@pytest.mark.parametrize(
    "signals",
    [
        (Signal(30, ALLY, **SPOT), Signal(90, ALLY, "attack here")),
        (Signal(30, ALLY, "defend here"), Signal(90, ALLY, **SPOT)),
        (Signal(30, ALLY, **SPOT),),
    ],
    ids=["beacon first", "words first", "no words"],
)
def test_an_allys_chat_and_beacon_are_obeyed_and_answered(openra, signals):
    witness, replies, player = signalled(openra, *signals)
    nearest = min(abs(place(unit) - (50 + 30j)) for state in witness.states for unit in state.units)
    assert nearest < 6 and len(player.orders) == 1
    assert 1 <= len(replies) <= 2 and "beacon" in replies[0] and all(len(reply) <= 140 for reply in replies)


@pytest.mark.openra
def test_a_call_for_help_sends_the_army_to_the_ally(openra):
    witness, replies, _ = signalled(openra, Signal(30, ALLY, "help me"), ticks=1700)
    assert abs(witness.army() - (93 + 19j)) < 15 and len(replies) == 1


@pytest.mark.openra
def test_enemies_spectators_and_small_talk_are_neither_obeyed_nor_answered(openra):
    signals = [
        Signal(30, ENEMY, **SPOT),
        Signal(40, ENEMY, "attack here"),
        Signal(50, ENEMY, "attack now", to_all=True),
        Signal(60, SPECTATOR, "attack now"),
        Signal(70, SPECTATOR, "attack now", to_all=True),
        Signal(80, ALLY, "attack now if you dare", to_all=True),
        Signal(90, ALLY, "I'll attack from the left"),
        Signal(100, ALLY, "what a lovely map lol"),
    ]
    witness, replies, player = signalled(openra, *signals, ticks=400)
    assert not replies and not player.orders and witness.army().real < 35
    assert not [command for command in witness.commands if isinstance(command, AttackMove) and command.x > 40]
    assert not any(state.beacons for state in witness.states)
    assert len([said for state in witness.states for said in state.chat]) == 2
