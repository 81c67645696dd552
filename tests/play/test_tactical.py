import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from battlefield.actors import RELOAD
from stavka.config import Config
from tactical import terms
from tactical.decide import REASONS, Act, decide
from tactical.explain import explain
from tactical.fight import Fight, Intent
from tactical.scoring import target_scores
from tests.play.maps import field_with, row

FIGHTERS = ["e1", "e3", "e4", "medi", "2tnk", "3tnk", "arty", "ftrk", "jeep"]


def fight(ours, theirs, cells=None, **changes):
    field = field_with(ours, theirs, **({"cells": cells} if cells else {}))
    return Fight(
        field, field.units, field.enemies, Intent(40 + 10j), Config.load().changed({"tactical": changes}).tactical
    )


def targets(battle):
    return battle.foes.id[decide(battle).quarry].tolist()


def test_each_weapon_goes_to_the_armour_that_it_suits():
    assert targets(fight([(1, "e1", 10, 10), (2, "e3", 10, 11)], [(8, "e1", 14, 10), (9, "2tnk", 14, 11)])) == [8, 9]


def test_a_target_as_good_as_dead_is_passed_over():
    chosen = targets(fight(row(1, "e3", 6, 10, 10), [(8, "2tnk", 14, 10, 0.1), (9, "2tnk", 14, 11, 0.3)]))
    assert 1 <= chosen.count(8) <= 2 and chosen.count(9) >= 4


def test_among_equals_the_nearest_and_then_the_weakest_is_attacked():
    assert targets(fight([(1, "e1", 10, 10)], [(8, "e1", 19, 10), (9, "e1", 14, 10)])) == [9]
    assert targets(fight([(1, "e1", 10, 10)], [(8, "e1", 14, 11), (9, "e1", 14, 9, 0.5)])) == [9]


def test_nobody_walks_after_what_it_cannot_reach():
    moat = ["." * 14 + "~" * 20 + "." * 26] * 40
    assert decide(fight([(1, "e1", 12, 10)], [(8, "dd", 21, 10), (9, "yak", 13, 10)], moat)).quarry.tolist() == [-1]


def test_artillery_backs_away_from_what_comes_close():
    decisions = decide(fight([(1, "arty", 20, 10)], [(8, "e1", 23, 10)]))
    assert decisions.act[0] == Act.MOVE and REASONS[decisions.reason[0]] == "kiting" and decisions.place[0].real < 19


def test_the_front_waits_outside_a_towers_reach_for_the_rest():
    decisions = decide(fight([(1, "e3", 22, 10), *row(2, "e3", 6, 15, 10)], [(9, "tsla", 31, 10)]))
    assert decisions.act[0] == Act.HOLD and (decisions.act[1:] == Act.ATTACK).all()


def test_a_tank_drives_over_infantry_unless_that_is_switched_off():
    sides = [(1, "3tnk", 10, 10)], row(8, "e1", 3, 13, 10)
    assert REASONS[decide(fight(*sides)).reason[0]] == "crushing"
    assert decide(fight(*sides, footwork={"crush_cells": 0})).act[0] == Act.ATTACK


def test_riflemen_run_up_to_a_tower_that_rockets_are_storming():
    alone = decide(fight([(1, "e1", 10, 10)], [(9, "gun", 14, 10)]))
    together = decide(fight([(1, "e1", 10, 10), (2, "e3", 10, 11)], [(9, "gun", 14, 10)]))
    assert alone.act[0] == Act.ATTACK == together.act[1]
    assert REASONS[together.reason[0]] == "screening" and together.place[0].real > 11


def test_a_tower_that_reaches_nobody_is_left_to_a_squad_that_would_fell_it_soon():
    enemies = [(8, "powr", 11, 12), (9, "ftur", 17, 10)]
    for rockets, stormed in ((2, False), (12, True)):
        battle = fight([*row(20, "e3", rockets, 11, 9), (1, "jeep", 13, 14)], enemies)
        threat = dict(zip(battle.foes.id.tolist(), terms.threat(battle), strict=True))
        assert (threat[9] > threat[8]) == stormed


def test_a_tank_does_not_drive_among_soldiers_that_our_artillery_is_shelling():
    decisions = decide(fight([(1, "2tnk", 14, 10), (2, "arty", 7, 10)], row(8, "e1", 3, 17, 10)))
    assert decisions.act.tolist() == [Act.ATTACK, Act.ATTACK]


def reloading(battle):
    battle.ours.table[:, RELOAD] = 40
    return battle


def test_a_crowd_spreads_out_between_shots_under_shellfire_but_not_under_bullets():
    crowd = [(n, "e3", 10, 10) for n in range(1, 6)]
    shelled = decide(reloading(fight(crowd, [(8, "arty", 15, 10)])))
    assert {REASONS[reason] for reason in shelled.reason} == {"spreading out"}
    assert (shelled.act == Act.MOVE).all() and (shelled.place != 10.5 + 10.5j).all()
    assert (decide(fight(crowd, [(8, "arty", 15, 10)])).act == Act.ATTACK).all()
    assert (decide(reloading(fight(crowd, [(8, "e1", 14, 10)]))).act == Act.ATTACK).all()


def test_reloading_infantry_step_away_from_a_tank():
    sides = [(1, "e3", 10, 10)], [(8, "3tnk", 11, 10)]
    dodge = decide(reloading(fight(*sides)))
    assert (dodge.act[0], REASONS[dodge.reason[0]]) == (Act.MOVE, "dodging a tank") and dodge.place[0].real < 10
    assert decide(fight(*sides)).act[0] == Act.ATTACK


def test_a_weight_of_zero_switches_a_term_off():
    sides = [(1, "e1", 10, 10)], [(8, "e1", 14, 10)]
    assert "threat" in explain(fight(*sides), 1).targets[0].terms
    assert "threat" not in explain(fight(*sides, target={"threat": 0}), 1).targets[0].terms


def side(first_id, names):
    actor = st.tuples(st.sampled_from(names), st.integers(0, 20), st.integers(0, 14), st.floats(0.01, 1))
    return st.lists(actor, min_size=1, max_size=8).map(
        lambda actors: [(first_id + n, *actor) for n, actor in enumerate(actors)]
    )


@settings(max_examples=30, deadline=None, derandomize=True)
@given(side(1, FIGHTERS), side(100, [*FIGHTERS, "pbox", "powr", "yak", "harv"]))
def test_any_fight_gives_finite_scores_that_their_terms_explain(ours, theirs):
    battle = fight(ours, theirs)
    scores, decisions = target_scores(battle), decide(battle)
    assert np.isfinite(scores).all() and ((scores > 0) == battle.allowed).all()
    attackers = np.flatnonzero(decisions.act == Act.ATTACK)
    assert (battle.dps[attackers, decisions.quarry[attackers]] > 0).all()
    explanation = explain(battle, 1)
    for option in (*explanation.targets, *explanation.tiles):
        assert math.prod(option.terms.values()) == pytest.approx(option.score)
