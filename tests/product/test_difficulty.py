import math
import random
from pathlib import Path

import pytest

import stavka as api
from groundwork.problems import InputError
from stavka.config.model import Config
from stavka.match.difficulty import AdaptiveHistory, handicapped
from strategic.army.apm_limit import TICKS_PER_MINUTE, ApmLimit


def test_each_level_allows_more_than_the_one_below_and_brutal_is_the_config():
    config = Config.load()
    limits = [handicapped(config, level / 4).strategic.attention for level in range(17)]
    for key, sign in (("ticks_between_decisions", -1), ("orders_per_minute", 1), ("army_cap", 1)):
        values = [sign * getattr(attention, key) for attention in limits]
        assert values == sorted(values) and len(set(values[::4])) == 5
    assert handicapped(config, 4) == config
    assert not handicapped(config, 1).strategic.offensive.blitz


def test_a_level_never_loosens_the_users_own_limits():
    config = Config.load().changed({"strategic": {"attention": {"army_cap": 2000}, "offensive": {"blitz": False}}})
    hard = handicapped(config, 3).strategic
    assert (hard.attention.army_cap, hard.offensive.blitz) == (2000, False)


def test_easy_gives_fewer_orders_than_brutal():
    class Count:
        orders = 0
        begin = finish = lambda *_: None

        def observe(self, player, state, commands, change):
            self.orders += len(commands)

    easy, brutal = Count(), Count()
    for level, count in (("easy", easy), ("brutal", brutal)):
        api.play(api.Match(difficulty=level, skirmish=True, max_ticks=600), [count])
    assert 0 < easy.orders < brutal.orders / 2


@pytest.mark.parametrize("seed", range(5))
def test_no_minute_has_more_orders_than_the_limit_and_little_of_it_goes_unused(seed):
    draw, apm_limit, given = random.Random(seed), ApmLimit(), []
    rate = draw.randint(6, 300)
    attention = Config.load().strategic.attention.model_copy(update={"orders_per_minute": rate})
    for tick in range(0, 6 * TICKS_PER_MINUTE, 6):
        given.append(min(apm_limit.left(tick, attention), draw.choice([0, 1, 1, 5, 40])))
        apm_limit.spend(tick, given[-1])
    assert (
        apm_limit.busiest
        == max(sum(given[start : start + TICKS_PER_MINUTE // 6]) for start in range(len(given)))
        <= rate
    )
    assert sum(given) > 0.85 * 6 * rate


def test_a_match_keeps_to_its_rate_of_orders_and_still_builds_an_army():
    class Count(list):
        begin = finish = lambda *_: None

        def observe(self, player, state, commands, change):
            self.append(len(commands))

    given = Count()
    result = api.play(
        api.Match(settings={"strategic": {"attention": {"orders_per_minute": 30}}}, max_ticks=5400), [given]
    )
    assert result.orders_per_minute == max(sum(given[n : n + TICKS_PER_MINUTE // 6]) for n in range(len(given))) <= 30
    assert result.built["proc"] >= 3 and result.built["e1"] >= 12 and not result.faults


def test_a_level_can_be_the_opponent_and_easy_gives_a_beginner_time():
    passive = api.Doctrine(infantry_weight=0, vehicle_weight=0, ground_defense_priority=0, economy_priority=0)
    result = api.play(api.Match(opponent="level:Easy", doctrine=passive, max_ticks=9000))
    assert result.opponent == "level:easy" and result.losses_value == 0
    with pytest.raises(InputError, match="medium"):
        api.play(api.Match(opponent="level:meduim"))


@pytest.mark.parametrize("skill", [0.7, 2.0, 3.4])
def test_adaptive_settles_near_a_half_against_a_steady_opponent(skill):
    history, draw, wins = AdaptiveHistory(), random.Random(1), []
    for _ in range(80):
        level = history.level_against("someone")
        wins.append(draw.random() < 1 / (1 + math.exp(3 * (skill - level))))
        history.add("someone", level, "win" if wins[-1] else "loss")
    assert 0.4 <= sum(wins[10:]) / 70 <= 0.6 and abs(level - skill) < 0.7
    assert history.level_against("someone else") == 2


def test_adaptive_takes_its_level_from_earlier_matches_against_that_opponent(stavka):
    options = ("play", "--difficulty", "adaptive", "--max-ticks", 30, "--json", "--opponent")
    levels = [stavka(*options, opponent).results[0]["level"] for opponent in ("rush", "rush", "turtle")]
    assert levels[0] == levels[2] < levels[1]


def test_a_history_survives_a_cut_off_line_and_never_takes_over_another_file():
    history = AdaptiveHistory(Path("history"))
    history.add("a", 3, "win")
    Path("history").write_text(Path("history").read_text() + '{"version":1,"opp')
    history.add("a", history.level_against("a"), "win")
    assert history.level_against("a") < 2
    Path("notes").write_text("mine")
    with pytest.raises(InputError, match="notes, line 1"):
        AdaptiveHistory(Path("notes"))
