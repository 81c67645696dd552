"""The commander under the lobby's options, on both games."""

import pytest

from battlefield.field import Battlefield
from bridge.messages import Party
from tests.play import maps
from tests.play.battle import BOLD, EAGER, base, battle, many
from tests.play.test_field_faults import gives_up_its_mcv
from tests.support import ours, theirs


def test_the_odds_allow_for_each_sides_handicap():
    def odds(our_handicap, their_handicap):
        lobby = {"handicap": our_handicap, "opponents": [Party(player="them", handicap=their_handicap)]}
        field = Battlefield(maps.hello().model_copy(update=lobby))
        field.update(maps.state(600, maps.row(1, "2tnk", 4, 10, 10), maps.row(11, "2tnk", 4, 14, 10)))
        return field.odds(field.units, field.enemies)

    assert [odds(0, 0), odds(50, 0), odds(0, 75), odds(30, 30)] == pytest.approx([1, 0.5, 4, 1])


def test_without_the_short_game_it_goes_on_to_the_last_tower_and_truck(game):
    left = [theirs("powr", 92, 16), theirs("gun", 50, 29), theirs("mnly", 44, 29), ours("camera", 48, 29)]
    fight = battle(
        game,
        *left,
        *many(0, "3tnk", 8, 86, 14),
        doctrine=BOLD,
        config=EAGER,
        their_story=gives_up_its_mcv,
        options={"shortgame": "off"},
        ticks=1800,
    )
    assert fight.won


def test_at_infantry_only_it_asks_for_nothing_that_cannot_be_had_and_spends_on_soldiers(game):
    actors = [actor for actor in base() if actor.type != "weap"]
    fight = battle(game, *actors, options={"techlevel": "infantryonly"}, cash=5000, ticks=1800)
    assert fight.built["e1"] + fight.built["e3"] >= 12
    assert not [refusal for state in fight.states for refusal in state.refusals if refusal.command == "produce"]
