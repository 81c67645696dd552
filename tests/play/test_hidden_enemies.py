"""Finding a base, a gun beyond our sight, and a tower that cloaks."""

import pytest

from battlefield.field import Battlefield
from bridge.commands import Attack
from tests.play.battle import BOLD, EAGER, QUIET, base, battle, many
from tests.support import ours, theirs


def enemies_seen(fight):
    return {enemy.type for enemy in fight.states[-1].enemies}


def test_scouts_are_replaced_until_the_base_is_found_and_go_round_where_the_last_one_died(game):
    actors = [*base(), *many(0, "e1", 6, 30, 24), theirs("pbox", 56, 29), theirs("powr", 92, 13)]
    doctrine = QUIET | {"scout_priority": 0.3, "aggression": 0}
    fight = battle(game, *actors, doctrine=doctrine, until=lambda one: {"powr", "mcv"} & enemies_seen(one), ticks=3600)
    assert fight.most_squads("scout") == 2 and 100 <= fight.losses <= 600


def shells_the_crowd(game):
    yield from game.until(lambda: game.enemy("e1"))
    while game.ids("arty") and game.enemy("e1"):
        yield Attack(actor_ids=game.ids("arty"), target_id=game.enemy("e1").id)
        yield from game.wait(90)


@pytest.mark.parametrize(("unseen_losses", "silenced"), [(2, True), (100, False)])
def test_an_assault_that_is_shelled_from_the_fog_goes_for_the_gun(game, unseen_losses, silenced):
    buildings = [theirs("fact", 52, 28), theirs("proc", 52, 24), theirs("weap", 65, 29), ours("camera", 74, 30)]
    actors = [*many(0, "e1", 24, 48, 28), *buildings, theirs("arty", 61, 30)]
    config = {"strategic": {"assault": EAGER["strategic"]["assault"] | {"unseen_losses": unseen_losses}}}
    fight = battle(game, *actors, doctrine=BOLD, config=config, their_story=shells_the_crowd, ticks=700)
    assert (fight.states[-1].player.units_killed > 0) == silenced


@pytest.mark.openra
def test_a_pillbox_that_cloaks_again_is_remembered_until_it_is_destroyed(openra):
    actors = [theirs("hbox", 62, 30), ours("camera", 62, 30), ours("e1", 59, 30, tick=90)]
    fight = battle(openra, *actors, *many(0, "3tnk", 6, 56, 29, tick=600), doctrine=BOLD, config=EAGER, ticks=1500)
    field, remembered = Battlefield(fight.greeting), []
    for state in fight.states:
        field.update(state)
        if field.catalogue.kind["hbox"] in field.enemies.kind and not len(field.in_sight):
            remembered.append(state.tick)
    assert len([tick for tick in remembered if 400 <= tick < 580]) == 30
    assert fight.kills >= 750 and field.catalogue.kind["hbox"] not in field.enemies.kind
