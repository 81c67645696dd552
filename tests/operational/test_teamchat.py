"""Team chat without OpenRA: the arena's states are given the chat and the beacons that the arena lacks."""

from dataclasses import replace

import numpy as np
import pytest

from bridge.commands import Chat
from bridge.match import AGENT, MatchSpec, Scenario, Seat
from bridge.messages import Beacon, ChatLine
from stavka.match.results import MatchInfo
from stavka.match.setup import PlayerSetup
from stavka.player import Player
from tests.play.battle import many, place
from tests.play.conftest import arena
from tests.support import Script

ALLY_BASE, SPOT = 93 + 19j, 50 + 30j
BEACON = Beacon(player="Ann", x=50, y=30)


class Teammate:
    """A player who is told each signal at the first state from its tick."""

    def __init__(self, signals, say):
        self.player, self.signals = Player(PlayerSetup(say=say), MatchInfo()), list(signals)
        self.replies, self.army = [], []

    def hello(self, hello):
        self.player.hello(hello)

    def step(self, state):
        due = [signal for tick, signal in self.signals if tick <= state.tick]
        del self.signals[: len(due)]
        chat = [ChatLine(player="Ann", text=one) for one in due if isinstance(one, str)]
        beacons = [one for one in due if isinstance(one, Beacon)]
        commands = self.player.step(state.model_copy(update={"chat": chat, "beacons": beacons}))
        self.replies += [(state.tick, command.text) for command in commands if isinstance(command, Chat)]
        self.army.append(np.mean([place(unit) for unit in state.units if unit.type == "3tnk"]))
        return [command for command in commands if not isinstance(command, Chat)]

    def end(self, end):
        self.player.end(end)

    def nearest(self, where):
        return np.abs(np.array(self.army) - where).min()

    @property
    def meanings(self):
        return [order.meaning for order in self.player.orders]

    @property
    def lines(self):
        return [(one.speaker, one.text) for one in self.player.operations.conversation.remarks if one.kind == "line"]


def played(*signals, say=(), ticks=300):
    us = Seat(AGENT, "russia", 1, 1)
    seats = (us, Seat(AGENT, "england", 3, 2), replace(us, spawn=4))
    spec = MatchSpec("doubles", 1, seats, ticks, Scenario(tuple(many(0, "3tnk", 4, 22, 14)), cash=0))
    outcome = arena().play(spec, {0: (teammate := Teammate(signals, say)), 1: Script(), 2: Script()})
    assert not outcome.error, outcome.error
    return teammate


def test_an_allys_call_for_help_sends_the_army_there_and_is_answered_briefly():
    match = played((30, "help"), ticks=1700)
    assert match.lines == [("Ann", "help")] and match.nearest(ALLY_BASE) < 15
    assert [text for _, text in match.replies] == ["Understood: defend our ally's base."]


def test_the_users_call_for_help_is_for_our_own_base_and_the_team_hears_nothing():
    match = played(say=[(30, "help me")])
    assert (match.lines, match.meanings, match.replies) == ([("", "help me")], ["defend our base"], [])


@pytest.mark.parametrize(
    "signals",
    [((30, BEACON), (90, "attack here")), ((30, "defend here"), (90, BEACON)), ((30, BEACON),)],
    ids=["beacon first", "words first", "no words"],
)
def test_a_beacon_gives_one_order_and_the_army_goes_there(signals):
    match = played(*signals, ticks=900)
    assert len(match.meanings) == 1 and match.nearest(SPOT) < 7 and "beacon" in match.replies[0][1]
    assert [speaker for speaker, _ in match.lines] == ["Ann"]


def test_small_talk_and_an_allys_own_plans_are_neither_obeyed_nor_answered():
    talk = ("I'll go left", "what a lovely map lol", "gl hf", "I'm attacking the north", "brb", "nice attack")
    match = played(*((30 + 10 * index, line) for index, line in enumerate(talk)))
    assert (match.meanings, match.replies) == ([], [])


def test_a_flood_of_lines_is_answered_sparingly_and_leaves_the_user_heard():
    lines = ("Stavka, attack", "Stavka, fall back", "x" * 2000, "how is the battle going?")
    flood = [(30 + index // 4, lines[index % 4]) for index in range(1200)]
    match = played(*flood, ticks=600)
    ticks = [tick for tick, _ in match.replies]
    assert ticks and min(np.diff(ticks)) >= 50 and max(len(text) for _, text in match.replies) <= 140
    assert len(match.player.operations.doctrine.orders) == 1
    assert not match.player.operations.conversation.exhausted
