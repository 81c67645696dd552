"""What squads do, as small stories on the real engine."""

import pytest

from bridge.commands import Attack, AttackMove, Move, RepairUnit
from operational.doctrine import Doctrine
from tests.play.battle import BOLD, EAGER, QUIET, base, battle, many
from tests.support import ours, theirs

pytestmark = pytest.mark.openra


def charge(x, y):
    def story(game):
        yield AttackMove(actor_ids=tuple(unit.id for unit in game.state.units if unit.type != "mcv"), x=x, y=y)

    return story


def test_a_small_raid_draws_only_part_of_the_reserve(openra):
    drafted = []
    note = lambda fight: drafted.extend(len(squad.members) for squad in fight.post.roster.of("guard"))  # noqa: E731
    actors = [*base(), *many(0, "e1", 24, 24, 19), *many(1, "e1", 3, 5, 29)]
    fight = battle(
        openra, *actors, doctrine=QUIET | {"aggression": 0}, on_step=note, their_story=charge(10, 25), ticks=900
    )
    assert 3 <= max(drafted) <= 14 and fight.kills == 300


def test_an_outmatched_assault_withdraws(openra):
    actors = [*many(0, "1tnk", 4, 24, 20), *many(1, "3tnk", 6, 52, 28, tick=200), ours("camera", 53, 29)]
    fight = battle(openra, *actors, doctrine=BOLD, config=EAGER, ticks=600)
    assert fight.doings["assault", "withdraw"] and len(fight.own("1tnk")) == 4


def test_an_assault_goes_round_a_blocker_that_it_cannot_beat(openra):
    towers = [theirs("ftur", 63 + n % 3, 49 + n // 3) for n in range(9)]
    actors = [*many(0, "1tnk", 3, 42, 48), *towers, ours("camera", 64, 50)]
    fight = battle(openra, *actors, map="agenda", doctrine=BOLD, config=EAGER, ticks=1200)
    assert (
        fight.doings["assault", "go round"]
        and max(place.real for _, place in fight.track("1tnk")) > 75
        and not fight.losses
    )


def test_a_hard_pressed_assault_gets_air_support(openra):
    wing = [*base("afld"), *many(0, "yak", 4, 20, 20, tick=60)]
    actors = [*wing, *many(0, "e1", 8, 50, 28), *many(1, "e1", 8, 60, 28), ours("camera", 60, 28)]
    fight = battle(
        openra, *actors, doctrine=BOLD | {"air_weight": 0.5, "air_attack_group_size": 8}, config=EAGER, ticks=500
    )
    assert fight.post.calls and fight.doings["air support", "answer a call"]


def test_reinforcements_travel_together(openra):
    sizes = []
    note = lambda fight: sizes.extend(len(squad.members) for squad in fight.post.roster.of("reinforcement"))  # noqa: E731
    late = [ours("e3", 18, 18, tick=200 + 60 * n) for n in range(8)]
    battle(openra, *many(0, "e1", 8, 24, 20), *late, doctrine=BOLD, config=EAGER, on_step=note, ticks=1000)
    assert sizes and min(sizes) >= 5


def test_squads_and_queues_survive_a_doctrine_swap(openra):
    seen = {}

    def swap(fight):
        squads = {squad.number: list(squad.members) for squad in fight.post.roster.of("assault")}
        if fight.field.tick == 300:
            fight.commander.adopt(Doctrine(**QUIET, aggression=0.5, infantry_weight=0, vehicle_weight=1))
        seen[fight.field.tick] = squads, fight.field.queues.get("Building") and fight.field.queues["Building"].items

    battle(
        openra, *base(), *many(0, "3tnk", 4, 24, 20), doctrine=BOLD, config=EAGER, on_step=swap, cash=5000, ticks=400
    )
    assert seen[300][0] and seen[300][1] and seen[300] == seen[360]


def test_artillery_outranges_a_tower_while_the_rest_stay_clear(openra):
    actors = [*many(0, "arty", 2, 24, 22), *many(0, "e1", 8, 26, 20), theirs("pbox", 50, 28), ours("camera", 50, 28)]
    fight = battle(openra, *actors, faction="england", doctrine=BOLD, config=EAGER, ticks=1100)
    assert fight.kills >= 600 and fight.losses == 0


def test_a_squad_that_meets_tanks_asks_for_rockets(openra):
    asked = set()
    note = lambda fight: asked.update(request.role for request in fight.post.requests)  # noqa: E731
    battle(openra, *many(0, "e1", 12, 26, 22), *many(1, "2tnk", 2, 31, 22), doctrine=QUIET, on_step=note, ticks=100)
    assert "rocket_soldier" in asked


def test_flak_trucks_kite_infantry(openra):
    fight = battle(
        openra,
        *many(0, "ftrk", 2, 84, 12),
        *many(1, "e1", 5, 74, 12),
        doctrine=BOLD | {"ground_attack_group_size": 3},
        their_story=charge(92, 14),
        ticks=600,
    )
    assert fight.kills >= 300 and fight.losses == 0


def test_fire_is_shared_out_without_overkill(openra):
    actors = [*many(0, "e3", 8, 26, 22), *many(1, "1tnk", 2, 30, 22, health=15)]
    fight = battle(openra, *actors, doctrine=QUIET, ticks=60)
    first = [order for tick, order in fight.orders if tick == 6 and isinstance(order, Attack)]
    assert len({order.target_id for order in first}) == 2


def test_a_damaged_tank_is_mended_at_the_depot(openra):
    fight = battle(
        openra,
        *base("dome", "fix"),
        ours("3tnk", 26, 20, health=20),
        doctrine=QUIET | {"economy_priority": 0, "infantry_weight": 0},
        cash=9000,
        ticks=1000,
    )
    assert fight.given(RepairUnit) and fight.own("3tnk")[0].hp == 60000


def test_raiders_find_the_enemys_harvester(openra):
    actors = [*many(0, "1tnk", 4, 24, 20), theirs("harv", 77, 24)]
    fight = battle(openra, *actors, doctrine=QUIET | {"spread": 0.9, "aggression": 0}, ticks=1400)
    assert fight.most_squads["raid"] and fight.kills >= 1100


def test_an_escort_stays_by_the_harvester(openra):
    fight = battle(
        openra, *base(), *many(0, "e1", 8, 24, 20), doctrine=QUIET | {"ground_defense_priority": 0.6}, ticks=700
    )
    (escort,) = fight.post.roster.of("escort")
    harvester = fight.own("harv")[0]
    assert abs(escort.centre - complex(harvester.x, harvester.y)) < 10


@pytest.mark.parametrize("blitz", [True, False])
def test_the_blitz_reserve_goes_in_near_the_deadline(openra, blitz):
    doctrine = BOLD | {"offensive": {"region": "south", "share": 1, "deadline": 1000}}
    config = {"strategic": EAGER["strategic"] | {"offensive": {"blitz": blitz}}}
    fight = battle(
        openra, *many(0, "e1", 6, 24, 20), ours("jeep", 25, 23), doctrine=doctrine, config=config, ticks=1100
    )
    assert bool(fight.doings["blitz", "stay in reserve"] and fight.doings["blitz", "blitz"]) == blitz
    assert fight.commander.offensive.outcome == "won"


def test_aircraft_pass_over_a_target_under_anti_air(openra):
    guarded = [theirs("weap", 50, 27), theirs("sam", 54, 28), theirs("sam", 48, 31), theirs("agun", 54, 30)]
    power = [theirs("apwr", 100, 14), ours("camera", 52, 29), ours("camera", 36, 34)]
    actors = [*base("afld"), ours("yak", 24, 18), *guarded, *power, theirs("powr", 30, 33)]
    fight = battle(openra, *actors, doctrine=QUIET | {"air_weight": 1, "air_attack_group_size": 1}, ticks=500)
    types = {enemy.id: enemy.type for state in fight.states for enemy in state.enemies}
    assert {types[order.target_id] for order in fight.given(Attack)} == {"powr"} and fight.own("yak")


def test_a_scout_survives_a_tower_on_its_way(openra):
    fight = battle(openra, ours("jeep", 26, 22), theirs("gun", 50, 29), doctrine={"scout_priority": 0.5}, ticks=900)
    assert fight.given(Move) and fight.own("jeep") and fight.own("jeep")[0].x != 26


def test_a_pillbox_that_kills_from_the_fog_is_found(openra):
    def seen_at(probes):
        actors = [*many(0, "e1", 16, 48, 27), theirs("fact", 48, 31), theirs("pbox", 57, 29)]
        config = {"strategic": {"assault": {"probes": probes}}}
        fight = battle(openra, *actors, doctrine=QUIET, config=config, ticks=300)
        assert fight.losses
        return min((s.tick for s in fight.states if any(foe.type == "pbox" for foe in s.enemies)), default=None)

    assert seen_at(4) and not seen_at(0)


def test_an_enemy_next_door_loses_its_yard_and_then_the_rest(openra):
    fight = battle(openra, map="doubles", opponent="normal", cash=5000, ticks=4000)
    assert fight.doings["seizure", "seize"] and len(fight.own("fact")) == 2
    assert fight.ending.result == "win"


def test_a_spent_assault_leaves_a_base_that_is_still_held(openra):
    def withdrawals(share):
        actors = [*many(0, "3tnk", 2, 50, 29), theirs("tent", 53, 26), theirs("pbox", 55, 29)]
        config = {"strategic": {"assault": {"spent_share": share}}}
        return battle(openra, *actors, doctrine=QUIET, config=config, ticks=150).doings["assault", "withdraw"]

    assert withdrawals(0.4) and not withdrawals(0)
