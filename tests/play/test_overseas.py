"""An enemy on another island, on both games."""

from bridge.commands import EnterTransport
from tests.play.battle import QUIET, battle, many, settles, width
from tests.support import ours, theirs


def ashore(fight, spawn):
    """Our ground units on the island of this spawn point."""
    island = fight.island(*fight.greeting.map.spawns[spawn - 1])
    walkers = (unit for unit in fight.states[-1].units if fight.types[unit.type].domain == "land")
    return [unit for unit in walkers if fight.island(unit.x, unit.y) == island]


def test_tanks_are_shipped_to_an_enemy_overseas(game):
    actors = [ours("lst", 18, 62), *many(0, "2tnk", 5, 28, 62), theirs("powr", 70, 87), ours("camera", 69, 87)]

    def landed(fight):
        return sum(fight.island(tank.x, tank.y) == fight.island(70, 87) for tank in fight.own("2tnk")) == 5

    fight = battle(game, *actors, map="bombardment-islands", their_spawn=4, doctrine=QUIET, until=landed, ticks=3000)
    assert fight.island(28, 62) != fight.island(70, 87)
    riders = {unit for order in fight.given(EnterTransport) for unit in order.actor_ids}
    assert riders == {unit.id for unit in fight.own("2tnk", 0)}


def test_one_convoy_sails_once_an_aircraft_has_found_the_island(game):
    fight = battle(
        game,
        map="shuriken-island",
        their_spawn=4,
        their_story=settles,
        doctrine={"air_weight": 0.05, "naval_weight": 0.05},
        config={"strategic": {"detachments": {"landing_craft": 3}}},
        until=lambda fight: ashore(fight, 4),
        cash=40000,
        ticks=14000,
    )
    found = next(state for state in fight.states if state.enemies)
    finder = min(found.units, key=lambda unit: abs(complex(unit.x - found.enemies[0].x, unit.y - found.enemies[0].y)))
    assert fight.types[finder.type].domain == "air"
    assert [boat.cargo_count > 0 for boat in fight.own("lst", -2)] == [True] * 3
    assert width(fight.places("lst")) < 15, "they cross together"


def test_a_warship_sails_with_the_convoy(game):
    fleet = [ours("lst", 18, 62), ours("pt", 18, 58)]
    actors = [*fleet, *many(0, "2tnk", 5, 28, 62), theirs("powr", 70, 87), ours("camera", 69, 87)]
    across = lambda fight: any(unit.type == "2tnk" for unit in ashore(fight, 4))  # noqa: E731
    fight = battle(game, *actors, map="bombardment-islands", their_spawn=4, doctrine=QUIET, until=across, ticks=3000)
    (boat,), (escort,) = fight.places("lst"), fight.places("pt")
    assert abs(boat - escort) < 12 < abs(escort - (18 + 58j))
