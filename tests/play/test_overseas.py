"""An enemy on one of several islands, on the real engine."""

import pytest

from bridge.commands import Deploy, Unload
from tests.play.battle import battle

pytestmark = pytest.mark.openra


def settles(game):
    yield Deploy(actor_ids=game.ids("mcv"))


def test_one_convoy_sails_once_an_aircraft_has_found_the_island(openra):
    convoys = []

    def watch(fight):
        sailing = [squad for squad in fight.post.roster.of("convoy") if squad.phase == "sailing"]
        if sailing and not convoys:
            convoys.append((len(sailing[0].units), len(fight.field.enemy_bases), fight.post.situation.beachhead))

    fight = battle(
        openra,
        map="shuriken-island",
        their_spawn=4,
        their_story=settles,
        config={"strategic": {"detachments": {"landing_craft": 3}}},
        on_step=watch,
        cash=40000,
        ticks=12000,
    )
    (craft, bases_known, beach), land = convoys[0], fight.field.land
    assert fight.doings["air", "search"] and fight.doings["convoy", "wait offshore"]
    assert craft == 3 and bases_known
    assert land.zone_at(beach) == land.zone_at(complex(*fight.field.terrain.info.spawns[3]))
    assert fight.given(Unload)
