"""The Gymnasium environment."""

import gc
import threading
import warnings
from pathlib import Path

import gymnasium
import numpy as np
import psutil
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence
from hypothesis import given, settings
from hypothesis import strategies as st

import stavka as api
from bridge.arena.maps import generate
from operational.doctrine.library import ready_names
from stavka.env import ACTIONS, NUMBERS, action_of, doctrine_of

NAME = "stavka.env:Stavka-v0"
OFTEN = {"operational": {"timing": {"review_ticks": 300, "quiet_ticks": 0}}}


def make(**options):
    return gymnasium.make(NAME, **{"settings": OFTEN, "max_ticks": 900} | options)


def episode(env, act, seed=1, **options):
    observation, info = env.reset(seed=seed, options=options)
    steps = []
    while "result" not in info:
        steps.append(env.step(act(info["tick"])))
        observation, *_, info = steps[-1]
        assert observation in env.observation_space
    return steps


def number(observation, name):
    return observation["numbers"][NUMBERS.index(name)]


def games():
    return [thread for thread in threading.enumerate() if thread.name == "stavka-env"]


@pytest.mark.parametrize("name", ready_names())
def test_a_doctrine_comes_back_from_its_vector(name):
    doctrine = api.load_doctrine(name)
    assert doctrine_of(action_of(doctrine)).differences(doctrine).keys() <= {"offensive", "orders"}
    assert doctrine_of(action_of(doctrine), doctrine) is doctrine


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.lists(st.floats(-2, 2, width=32), min_size=len(ACTIONS), max_size=len(ACTIONS)))
def test_any_vector_is_a_doctrine_that_keeps_the_orders(action):
    base = api.Doctrine(orders=[api.LimitOrder(of=["infantry"], at_most=0)])
    doctrine = doctrine_of(action, base)
    assert doctrine.orders == base.orders and doctrine_of(action_of(doctrine), doctrine) == doctrine


def test_it_passes_gymnasiums_checker_without_a_warning():
    with warnings.catch_warnings(action="error"), make(maps=["plains", "bay"], render_mode="ansi") as env:
        check_env(env.unwrapped)


def test_the_same_doctrines_give_the_same_match_as_play(python, examples):
    Path("config").mkdir()
    Path("config/operational.toml").write_text("timing.review_ticks = 600\ntimetable.h_hour = 1000")
    staff = ("--plugin", examples / "staff.py", "--staff", "timetable", "--config", "config")
    game = ("--map", "bay", "--opponent", "rush", "--seed", 7, "--handicap", 10, "--max-ticks", 2400, "--json")
    (played,) = python("-m", "stavka", "play", *staff, *game).results
    early, late = api.load_doctrine("turtle").amended(economy_priority=0.9), api.load_doctrine("rush")
    slower = {"operational": {"timing": {"review_ticks": 600}}}
    with make(map="bay", opponent="rush", handicap=10, max_ticks=2400, settings=slower) as env:
        steps = episode(env, lambda tick: action_of(early) if tick < 1000 else late, seed=7)
        result = env.unwrapped.result
        assert episode(env, lambda tick: early, seed=7)[-1][4]["digest"] != played["digest"]
    assert steps[-1][4]["digest"] == played["digest"]
    assert [use.tick for use in result.doctrines] == [use["tick"] for use in played["doctrines"]]
    assert [step[2:4] for step in steps] == [(False, False)] * (len(steps) - 1) + [(False, True)]


def test_the_numbers_and_the_text_tell_of_the_same_battle():
    with make(faction="russia") as env:
        observation, *_ = episode(env, lambda tick: api.Doctrine(name="натиск", aggression=0.25))[-1]
        now = env.unwrapped.briefing.situation
    assert now.tick > 890 and f"Money {now.money}," in observation["report"] and "\\u043d" in observation["report"]
    assert number(observation, "money") == pytest.approx(now.money / (now.money + 5000))
    expected = {"faction.russia": 1, "faction.france": 0, "ours.yard": 1 / 6, "doctrine.aggression": 0.25}
    assert {name: number(observation, name) for name in expected} == pytest.approx(expected)
    assert number(observation, "queue.building") == 1 and len(set(NUMBERS)) == len(NUMBERS)


@pytest.mark.parametrize(("seat", "ending"), [(0, "win"), (1, "loss")])
def test_a_decided_match_terminates_and_its_rewards_add_up_to_its_margin(seat, ending):
    tanks = [api.Placed(seat, "4tnk", x + n % 4, y + n // 4) for n in range(12) for x, y in [spawn(1 - seat)]]
    with make(scenario=api.Scenario(tuple(tanks)), spawns=(1, 2), max_ticks=4000) as env:
        steps = episode(env, lambda tick: None)
        result = env.unwrapped.result
        with pytest.raises(gymnasium.error.ResetNeeded):
            env.step(None)
    assert (result.result, *steps[-1][2:4]) == (ending, True, False)
    assert sum(step[1] for step in steps) == pytest.approx(result.margin)


def spawn(index):
    x, y = generate("plains", 1).spawns[index]
    return x - 2, y + 3


def test_lines_are_read_by_the_offline_staff_and_bind_the_agent():
    with make(directive="no infantry") as env:
        episode(env, lambda tick: "rush", record=Path("match.stavka"))
        (order,) = env.unwrapped.result.orders
    assert (order.by, order.status) == ("user", "under_way")
    with api.Recording("match.stavka") as recording:
        assert recording.result and api.Match(**recording.header["options"]).directive == "no infantry"


@pytest.mark.parametrize("mode", ["sync", "async"])
def test_a_vector_environment_plays_each_seed_as_a_single_one_does(mode):
    options = {"settings": OFTEN, "max_ticks": 420, "maps": "plains,bay"}
    children = set(psutil.Process().children())
    envs = gymnasium.make_vec(NAME, 2, mode, **options)
    envs.action_space.seed(0)
    actions = [envs.action_space.sample() for _ in range(4)]
    batches = [envs.reset(seed=5)[0], *(envs.step(action)[0] for action in actions)]
    envs.close()
    assert not games() and set(psutil.Process().children()) <= children
    with gymnasium.make(NAME, **options) as env:
        alone, over = [env.reset(seed=6)[0]], False
        for action in actions:
            observation, *rest = env.reset() if over else env.step(action[1])
            alone.append(observation)
            over = "result" in rest[-1]
    assert sum("not begun" in one["report"] for one in alone) == 2
    assert data_equivalence([{key: batch[key][1] for key in batch} for batch in batches], alone, exact=True)


def test_an_environment_that_is_dropped_or_closed_leaves_no_thread():
    env = make()
    env.reset()
    env.close()
    assert not games()
    env.reset()
    assert len(games()) == 1
    del env
    gc.collect()
    assert not games()


def test_a_crash_cuts_the_episode_short_and_the_next_is_played(monkeypatch, caplog):
    with make() as env:
        env.reset()
        with monkeypatch.context() as patch:
            patch.setattr("bridge.arena.upkeep.harvest", lambda world: 1 / 0)
            _, reward, terminated, truncated, info = env.step(None)
        assert (reward, terminated, truncated, info["result"]) == (0, False, True, "error")
        assert "ZeroDivisionError" in caplog.text and episode(env, lambda tick: None)[-1][4]["result"] == "timeout"


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"maps": ["plains", "bey"]}, "Did you mean bay"),
        ({"opponents": "normal,rsh"}, "Did you mean rush"),
        ({"map": "bay", "maps": ["bay"]}, "not both"),
        ({"handycap": 5}, "Did you mean handicap"),
        ({"doctrine": "rush"}, "The agent is the staff"),
        ({"seed": 3}, r"reset\(seed"),
    ],
)
def test_bad_options_are_refused_at_once(options, said):
    with pytest.raises(api.InputError, match=said):
        make(**options)


def test_a_bad_action_is_refused_and_the_episode_goes_on():
    with make() as env:
        with pytest.raises(api.InputError, match="Did you mean bay"):
            env.unwrapped.reset(options={"map": "bey"})
        env.reset()
        env.step(None)
        for action, said in [([0.5], "shape"), (np.full(len(ACTIONS), np.nan), "not a number"), ({}, "dict")]:
            with pytest.raises(api.InputError, match=said):
                env.step(action)
        assert env.step("rush")[4]["tick"] > 600


def test_the_example_trains_and_tests(python, examples):
    run = python(examples / "train.py", "--episodes", 2, "--tests", 1, "--max-ticks", 60)
    assert run.status == 0 and run.out.count("crossroads") == 2 and "not clearly better" in run.out


@pytest.mark.openra
def test_on_openra_it_repeats_play_and_leaves_no_process(openra):
    children = set(psutil.Process().children())
    game = {"openra": Path("auto"), "map": "agenda", "max_ticks": 1500}
    with make(**game) as env:
        env.reset(seed=2)
        env.step("rush")
        steps = episode(env, lambda tick: action_of(api.load_doctrine("armour")), seed=3)
        env.reset()
    assert set(psutil.Process().children()) <= children
    assert steps[-1][4]["digest"] == api.play(api.Match(**game, seed=3, doctrine="armour")).digest
