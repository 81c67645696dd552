import random
import tomllib
from pathlib import Path

import pytest

import stavka as api
from stavka.config.model import LAYERS, Config
from stavka.lab.tuning.space import distribution, tunable
from stavka.match.results import MatchResult

TUNE = ("tune", "--layer", "operational", "--only", "offline.step", "--reach", 1, "--seeds", "1-8")


class Bowl:
    """Stands in for the workers: `offline.step` is best at 0.5, except on the maps where that is reversed."""

    jobs = 2

    def __init__(self, reversed_on=(), stop_after=None):
        self.played, self.reversed_on, self.stop_after = [], reversed_on, stop_after

    def __enter__(self):
        return self

    def __exit__(self, *_):
        pass

    def play(self, matches):
        for index, match in enumerate(matches):
            if len(self.played) == self.stop_after:
                raise KeyboardInterrupt
            step = match.settings["operational"]["offline"]["step"]
            self.played.append((match.map, match.seed, step))
            miss = abs(step - 0.5) * (-1 if match.map in self.reversed_on else 1)
            ticks = int(10_000 + 10_000 * miss + 300 * match.seed + random.Random(repr(self.played[-1])).gauss(0, 50))
            fields = {"engine": "arena", "map": match.map, "seed": match.seed, "faction": "", "opponent": "normal"}
            yield index, MatchResult(**fields, result="win", ticks=ticks)


@pytest.fixture
def bowl(monkeypatch):
    def install(**options):
        workers = Bowl(**options)
        monkeypatch.setattr("stavka.match.workers.Workers", lambda jobs, cluster: workers)
        return workers

    return install


@pytest.mark.parametrize("sampler", ["tpe", "evolution"])
def test_it_finds_the_better_value_stops_poor_trials_and_checks_elsewhere(stavka, bowl, sampler):
    workers = bowl()
    run = stavka(*TUNE, "--trials", 12, "--sampler", sampler)
    assert run.status == 0 and "stopped early" in run.err
    found = Config.load("tuned").operational.offline.step
    assert found == pytest.approx(0.5, abs=0.1)
    assert ("bay", 9, found) in workers.played
    assert all((name == "plains") == (seed <= 8) for name, seed, _ in workers.played)
    assert Path("tuned/operational.toml").read_text().startswith("# The best of 12 trials")
    assert "--force" in stavka(*TUNE).err


def test_a_winner_that_fails_on_fresh_maps_is_not_written(stavka, bowl):
    bowl(reversed_on=["bay"])
    assert "nothing was written" in stavka(*TUNE, "--trials", 5).out
    assert not Path("tuned/operational.toml").exists()


def test_it_resumes_without_playing_a_match_twice(stavka, bowl):
    before = bowl(stop_after=21)
    assert stavka(*TUNE, "--trials", 5).status == 130
    after = bowl()
    run = stavka(*TUNE, "--trials", 5)
    assert "Resuming" in run.err and "Trial 5" in run.err and "Trial 1:" not in run.err
    assert after.played[0][2] == before.played[-1][2] and not set(before.played) & set(after.played)
    best = min((step for *_, step in before.played + after.played), key=lambda step: abs(step - 0.5))
    elsewhere = bowl()
    other = stavka(*TUNE, "--faction", "france", "--trials", 1, "--force")
    assert "Resuming" not in other.err and elsewhere.played[8][2] == best


@pytest.mark.parametrize("layer", LAYERS)
def test_the_search_stays_within_the_models_bounds(layer):
    settings = tunable(Config.load(), layer)
    assert settings and not any(setting.name.startswith(("budget.", "attention.")) for setting in settings)
    for setting in settings:
        whole, near = distribution(setting, 1), distribution(setting, 0.1)
        assert (whole.low, whole.high) == pytest.approx(setting.bounds)
        assert setting.bounds[0] <= near.low <= setting.value <= near.high <= setting.bounds[1]


def test_a_skirmish_is_a_fight_with_nothing_bought():
    result = api.play(api.Match(skirmish=True, seed=2))
    assert result.ticks <= 1200 and result.kills_value > 1000 and result.losses_value > 0
    assert not result.error and not result.faults and result.earned == 0


def test_the_tactical_layer_is_tuned_on_real_skirmishes(stavka):
    run = stavka("tune", "--layer", "Tactical", "--trials", 1, "--seeds", 1, "--max-ticks", 400, "--jobs", 1)
    assert run.status == 0 and "Trial 1: margin" in run.err and "on 1 skirmish a trial" in run.err
    assert "was written" in run.out or tomllib.loads(Path("tuned/tactical.toml").read_text())
    assert len(Path("tuned/tactical-study/matches.jsonl").read_text().splitlines()) >= 2
