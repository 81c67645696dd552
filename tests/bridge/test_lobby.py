"""Each game plays by its lobby, and tells the agent how that was set."""

from dataclasses import replace

import pytest

from battlefield.field import Battlefield
from battlefield.memory import unpack
from bridge.arena import Arena
from bridge.commands import Attack, Deploy, Produce, Sell
from bridge.match import AGENT, MatchSpec, Seat
from groundwork.problems import InputError
from stavka.match.results import MatchInfo
from stavka.match.setup import PlayerSetup
from stavka.player import Player
from tests.support import Script, duel, edited_map, ours, play, theirs


@pytest.fixture(params=["arena", pytest.param("openra", marks=pytest.mark.openra)])
def lobby(request):
    """Plays a duel on `singles` or `plains`, and gives our script, with the `outcome`."""
    engine = Arena() if request.param == "arena" else request.getfixturevalue("openra")

    def played(*actors, story=None, their_story=None, handicaps=(0, 0), ticks=30, **options):
        spec = duel(*actors, map="plains" if request.param == "arena" else "singles", ticks=ticks, options=options)
        seats = tuple(replace(seat, handicap=percent) for seat, percent in zip(spec.seats, handicaps, strict=True))
        script = Script(story)
        script.outcome = engine.play(replace(spec, seats=seats), {0: script, 1: Script(their_story)})
        assert not script.outcome.error and script.finished
        return script

    return played


def share(script, bitmap):
    info = script.greeting.map
    return unpack(bitmap, info.width * info.height)[Battlefield(script.greeting).land.passable.ravel()].mean()


def test_the_start_follows_the_options_and_hello_states_them(lobby):
    usual, rich = lobby(), lobby(StartingCash="20000", startingunits="Heavy")
    assert (usual.money, len(usual.state.units)) == (5000, 1)
    assert (rich.money, len(rich.all_own("3tnk")), len(rich.state.units)) == (20000, 2, 10)
    changed = {one.id: one.value for one in rich.greeting.lobby if one.value != one.default}
    assert changed == {"startingcash": "20000", "startingunits": "heavy"}
    assert usual.greeting.option("fog") == "True"


def test_an_explored_map_is_still_under_fog_and_the_enemys_start_still_to_be_looked_at(lobby):
    game = lobby(explored="on")
    assert share(game, game.greeting.map.explored) == 1 and share(game, game.state.visible) < 0.1
    assert not game.state.enemies and len(Battlefield(game.greeting).enemy_spawns()) == 1


def test_without_fog_or_shroud_the_enemy_is_in_sight(lobby):
    assert lobby(explored="on", fog="off").enemy("mcv") and not lobby(fog="off").enemy("mcv")


def test_a_tech_level_limits_the_queues_and_our_plans_alike(lobby):
    base = [ours(type, 20 + 4 * place, 14) for place, type in enumerate(("fact", "powr", "proc"))]
    for level, possible in (("unrestricted", True), ("infantryonly", False)):
        game = lobby(*base, techlevel=level)
        assert ("weap" in game.queue("Building").buildable) == possible
        assert (Battlefield(game.greeting).tech.nearest("factory") is not None) == possible


def test_without_the_short_game_a_last_soldier_keeps_his_side_in(lobby):
    def sell_up(game):
        yield Deploy(actor_ids=game.ids("mcv"))
        yield from game.until(lambda: game.own("fact"))
        yield from game.wait(60)
        yield Sell(actor_ids=game.ids("fact"))

    for short, result in (("on", "win"), ("off", "timeout")):
        game = lobby(theirs("e1", 40, 30), their_story=sell_up, ticks=300, shortgame=short)
        assert game.outcome.seats[0].result == result and game.outcome.seats[0].survived
        assert game.outcome.seats[1].survived == (result == "timeout")


def test_a_handicap_weakens_fire_and_armour_as_we_reckon_it_does(lobby):
    def shell(game):
        target = yield from game.until(lambda: game.enemy("powr"))
        yield Attack(actor_ids=game.ids("2tnk"), target_id=target.id)
        yield from game.until(lambda: game.enemy("powr").hp < target.hp)
        field = Battlefield(game.greeting)
        field.update(game.state)
        game.blow, game.edge = target.hp - game.enemy("powr").hp, field.handicaps.edge(field.enemies)[0]

    scene = ours("2tnk", 20, 14), theirs("powr", 23, 14)
    even, weak, strong = (lobby(*scene, story=shell, handicaps=h, ticks=150) for h in ((0, 0), (50, 0), (0, 75)))
    assert (weak.edge, strong.edge) == (2, 0.25)
    assert (weak.blow, strong.blow) == pytest.approx((even.blow / 2, even.blow * 4), rel=0.02)


def test_a_handicap_slows_building(lobby):
    def build(game):
        yield from game.until(lambda: game.queue("Building"))
        yield Produce(queue="Building", item="powr")
        began = game.state.tick
        yield from game.until(lambda: game.queue("Building").done)
        game.took = game.state.tick - began

    even, slow = (lobby(ours("fact", 20, 14), story=build, handicaps=(h, 0), ticks=330).took for h in (0, 50))
    assert slow - even == pytest.approx(90, abs=6)


@pytest.mark.parametrize(
    ("given", "said"),
    [
        ({"money": "1"}, "no lobby option 'money' .* Choose from: .*explored, .*startingcash"),
        ({"startingcash": "7"}, "startingcash has no value '7'. Choose from: 2500, 5000, 10000, 20000"),
        ({"fog": "on", "FOG": "off"}, "fog is given as both True and False"),
        ({"handicaps": (12, 0)}, "0 to 95 per cent, in steps of 5; not 12"),
        ({"handicaps": (0, 100)}, "not 100"),
    ],
)
def test_what_the_lobby_does_not_offer_is_refused(lobby, given, said):
    with pytest.raises(InputError, match=said):
        lobby(**given)


def test_the_arena_refuses_what_it_does_not_model():
    seats = (Seat(AGENT, "russia", 1, 1), Seat("normal", "russia", 2, 2))
    with pytest.raises(InputError, match="crates is locked at False in the arena"):
        Arena().play(MatchSpec("plains", 1, seats, options={"crates": "on"}), {0: Script()})


@pytest.mark.openra
def test_a_map_given_by_its_path_brings_its_own_lobby(openra, tmp_path):
    rules = "Rules:\n\tPlayer:\n\t\tPlayerResources:\n\t\t\tDefaultCash: 7000\n\t\t\tDefaultCashDropdownLocked: true\n"
    path = str(edited_map(openra, tmp_path / "mine", rules).path)
    assert play(openra, None, map=path, ticks=30, options={"startingcash": "7000"}).money == 7000
    with pytest.raises(InputError, match="startingcash is locked at 7000 on mine"):
        play(openra, None, map=path, options={"startingcash": "5000"})


@pytest.mark.openra
def test_a_level_chosen_in_the_lobby_overrides_the_agents_own(openra):
    seats = (Seat("stavka-easy", "russia", 1, 1), Seat(AGENT, "russia", 2, 2))
    players = {seat: Player(PlayerSetup(difficulty="hard"), MatchInfo()) for seat in (0, 1)}
    assert not openra.play(MatchSpec("singles", 1, seats, 30), players).error
    assert [player.level for player in players.values()] == [1, 3]
