"""The lobby, as `play`, `ladder` and `Match` offer it."""

import shutil

import pytest

import stavka as api
from bridge.arena import Arena
from stavka.lab.ladder.results_file import read
from stavka.lab.ladder.standings import paired
from stavka.match.options import Match

SHORT = ("--max-ticks", 30, "--json")
TEAMS = ("--map", "crossroads", "--opponent", "normal+rush", "--ally", "Stavka", "--free-for-all")
SEATS = ("--opponent-faction", "france,Ukraine", "--ally-faction", "germany", "--spawns", "4,3,2,1")
TERMS = ("--handicap", 20, "--opponent-handicap", 5, "--option", "Explored=on", "--option", "fog=true")


def seats(**options):
    return Match(map="crossroads", **options).settled(Arena()).spec(Arena()).seats


def test_the_result_and_the_recording_state_the_lobby(stavka):
    run = stavka("play", *TEAMS, *SEATS, *TERMS, *SHORT, "--record", "match.stavka")
    stated = {"ally": "stavka", "free_for_all": True, "handicap": 20, "opponent_handicap": 5}
    stated |= {"options": {"explored": "True"}}
    seated = {"opponent_factions": ["france", "ukraine"], "ally_factions": ["germany"], "spawns": [4, 3, 2, 1]}
    assert run.results[0].items() >= (stated | seated | {"survived": True, "allies_survived": [True]}).items()
    assert "(ally stavka, handicap 20, opponent handicap 5, free-for-all, explored=True)" in run.err
    with api.Recording("match.stavka") as recording:
        assert recording.header["options"].items() >= stated.items()
        assert recording.header["hello"].option("explored") == "True"


def test_teams_and_handicaps_go_to_the_right_seats():
    given = {"opponent": "normal+rush", "ally": "doctrine:turtle", "handicap": 10, "opponent_handicap": 30}
    assert [(s.bot, s.team, s.handicap) for s in seats(**given)] == [
        ("stavka", 1, 10),
        ("normal", 2, 30),
        ("rush", 2, 30),
        ("stavka", 1, 0),
    ]
    assert [seat.team for seat in seats(**given, free_for_all=True)] == [1, 2, 3, 1]


@pytest.mark.parametrize("seed", range(3))
def test_an_ally_or_a_faction_changes_no_other_draw(seed):
    alone = seats(opponent="normal+rush", seed=seed)
    helped = seats(opponent="normal+rush", seed=seed, ally="normal", opponent_faction="random+france")
    assert helped[:2] == alone[:2] and (helped[2].spawn, helped[2].faction) == (alone[2].spawn, "france")


def test_another_stavka_plays_its_seat():
    class Looker:
        def begin(self, player): ...
        def finish(self, player, result): ...
        def observe(self, player, state, commands, change):
            self.allies = {actor.type for actor in state.allies}

    api.play(Match(ally="stavka", max_ticks=360, options={"startingcash": 10_000}), [looker := Looker()])
    assert looker.allies >= {"fact", "powr"}


@pytest.mark.parametrize(
    ("given", "said"),
    [
        (("--ally", "nromal"), "Unknown ally 'nromal'. Did you mean normal?"),
        (("--map", "plains", "--ally", "normal"), "plains has room for 2 players, not 3"),
        (("--ally-faction", "russia"), "--ally-faction needs --ally"),
        (("--opponent-faction", "russia+france"), "names 2 factions, and --opponent 1"),
        (("--handicap", 33), "in steps of 5; not 33"),
        (("--option", "fog"), "--option takes NAME=VALUE"),
        (("--option", "fog=on", "--option", "fog=off"), "both on and off"),
        (("--option", "crates=on"), "crates is locked at False in the arena"),
        (("--map", "maps/mine.oramap"), "OpenRA's need --openra"),
    ],
)
def test_a_lobby_that_cannot_be_is_refused(stavka, given, said):
    run = stavka("play", *given)
    assert run.status == 2 and said in " ".join(run.err.split())


def test_only_like_is_resumed_or_compared_with_like(stavka, tmp_path):
    usual = Match(map="crossroads", opponent="normal+rush", max_ticks=6)
    changes = [{}, {"ally": "normal"}, {"free_for_all": True}, {"handicap": 5}, {"opponent_handicap": 5}]
    changes += [{"options": {"fog": "off"}}, {"opponent_faction": "france"}]
    assert len({usual.but(**change).settled(Arena()).fingerprint() for change in changes}) == len(changes)
    results = [api.play(usual.but(**change)) for change in changes]
    assert paired(results, results[:1]) == [(results[0], results[0])]

    for option in ("fog=off", "Fog=False", "fog=on"):
        stavka("ladder", "--seeds", 1, "--jobs", 1, "--option", option, "--out", "out.jsonl", *SHORT)
    assert [result.options for result in read(tmp_path / "out.jsonl")] == [{"fog": "False"}, {}]


@pytest.mark.openra
def test_a_ladder_plays_a_folder_of_maps_and_replays_one_that_has_changed(stavka, openra, tmp_path):
    (tmp_path / "pack").mkdir()
    ladder = ("ladder", "--openra", "auto", "--maps", "pack", "--seeds", 1, "--jobs", 1, "--out", "out.jsonl", *SHORT)
    for stock in ("singles", "singles", "agenda"):
        shutil.copyfile(openra.install.maps[stock].path, tmp_path / "pack" / "mine.oramap")
        assert stavka(*ladder, "--record", "kept").status == 0
    first, second = read(tmp_path / "out.jsonl")
    assert first.map == second.map == "mine" and first.map_digest != second.map_digest
    assert first.engine_version == openra.version
    with api.Recording(next((tmp_path / "kept").iterdir())) as recording:
        assert str(tmp_path) not in str(recording.header["options"])
