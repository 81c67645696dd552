import math
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from battlefield.actors import HURT, RELOAD
from battlefield.handicaps import Handicaps
from stavka.config.model import Config
from tactical import terms
from tactical.decide import Decisions, MoveInProgress
from tactical.expected_damage import expected_damage
from tactical.explain import explain
from tactical.fight import Fight, Intent, most_pressing
from tactical.registry import Act
from tests.play.maps import field_with, row

FIGHTERS = ["e1", "e3", "e4", "medi", "2tnk", "3tnk", "arty", "ftrk", "jeep"]


def fight(ours, theirs, cells=None, **changes):
    field = field_with(ours, theirs, **({"cells": cells} if cells else {}))
    return Fight(
        field, field.units, field.enemies, Intent(40 + 10j), Config.load().changed({"tactical": changes}).tactical
    )


def reasons(decisions):
    return [[*decisions.appeals][index] for index in decisions.manoeuvre]


def targets(battle):
    return battle.foes.id[Decisions(battle).foe].tolist()


def test_each_weapon_goes_to_the_armour_that_it_suits():
    assert targets(fight([(1, "e1", 10, 10), (2, "e3", 10, 11)], [(8, "e1", 14, 10), (9, "2tnk", 14, 11)])) == [8, 9]


def test_a_target_as_good_as_dead_is_passed_over():
    chosen = targets(fight(row(1, "e3", 6, 10, 10), [(8, "2tnk", 14, 10, 0.1), (9, "2tnk", 14, 11, 0.3)]))
    assert 1 <= chosen.count(8) <= 2 and chosen.count(9) >= 4


def test_a_soldier_is_given_enough_fire_to_die_lying_down():
    rifles = [(n, "e1", 10, 10) for n in range(1, 11)]
    sides = rifles, [(20, "e1", 14, 10, 0.9), (21, "e1", 14, 11)]
    assert targets(fight(*sides)).count(20) > targets(fight(*sides, fire={"prone": 1})).count(20)


def test_among_equals_the_nearest_and_then_the_weakest_is_attacked():
    assert targets(fight([(1, "e1", 10, 10)], [(8, "e1", 19, 10), (9, "e1", 14, 10)])) == [9]
    assert targets(fight([(1, "e1", 10, 10)], [(8, "e1", 14, 11), (9, "e1", 14, 9, 0.5)])) == [9]


def test_nobody_walks_after_what_it_cannot_reach():
    moat = ["." * 14 + "~" * 20 + "." * 26] * 40
    assert Decisions(fight([(1, "e1", 12, 10)], [(8, "dd", 21, 10), (9, "yak", 13, 10)], moat)).foe.tolist() == [-1]


def test_artillery_backs_away_from_what_comes_close():
    decisions = Decisions(fight([(1, "arty", 20, 10)], [(8, "e1", 23, 10)]))
    assert decisions.act[0] == Act.MOVE and reasons(decisions)[0] == "kite" and decisions.place[0].real < 19


def test_the_front_waits_outside_a_towers_reach_for_the_rest():
    decisions = Decisions(fight([(1, "e3", 22, 10), *row(2, "e3", 6, 15, 10)], [(9, "tsla", 31, 10)]))
    assert decisions.act[0] == Act.HOLD and (decisions.act[1:] == Act.FOLLOW).all()
    assert (decisions.place[1:].real > 22).all()


def test_a_tank_drives_over_infantry_unless_that_is_switched_off():
    sides = [(1, "3tnk", 10, 10)], row(8, "e1", 3, 13, 10)
    assert reasons(Decisions(fight(*sides))) == ["crush"]
    assert Decisions(fight(*sides, footwork={"crush_cells": 0})).act[0] == Act.ATTACK


def test_riflemen_run_up_to_a_tower_that_rockets_are_storming():
    alone = Decisions(fight([(1, "e1", 10, 10)], [(9, "gun", 14, 10)]))
    together = Decisions(fight([(1, "e1", 10, 10), (2, "e3", 10, 11)], [(9, "gun", 14, 10)]))
    assert alone.act[0] == Act.ATTACK == together.act[1]
    assert reasons(together)[0] == "screen" and together.place[0].real > 11


def test_a_tower_that_reaches_nobody_is_left_to_a_squad_that_would_fell_it_soon():
    enemies = [(8, "powr", 11, 12), (9, "ftur", 17, 10)]
    for rockets, stormed in ((2, False), (12, True)):
        battle = fight([*row(20, "e3", rockets, 11, 9), (1, "jeep", 13, 14)], enemies)
        threat = dict(zip(battle.foes.id.tolist(), terms.threat(battle), strict=True))
        assert (threat[9] > threat[8]) == stormed


def test_a_tank_does_not_drive_among_soldiers_that_our_artillery_is_shelling():
    decisions = Decisions(fight([(1, "2tnk", 14, 10), (2, "arty", 7, 10)], row(8, "e1", 3, 17, 10)))
    assert decisions.act.tolist() == [Act.ATTACK, Act.ATTACK]


def reloading(battle):
    battle.ours.table[:, RELOAD] = 40
    return battle


def test_a_crowd_spreads_out_between_shots_under_shellfire_but_not_under_bullets():
    crowd = [(n, "e3", 10, 10) for n in range(1, 6)]
    shelled = Decisions(reloading(fight(crowd, [(8, "arty", 15, 10)])))
    assert set(reasons(shelled)) == {"spread_out"}
    assert (shelled.act == Act.MOVE).all() and (shelled.place != 10.5 + 10.5j).all()
    assert (Decisions(fight(crowd, [(8, "arty", 15, 10)])).act == Act.ATTACK).all()
    assert (Decisions(reloading(fight(crowd, [(8, "e1", 14, 10)]))).act == Act.ATTACK).all()


def test_reloading_infantry_step_away_from_a_tank():
    sides = [(1, "e3", 10, 10)], [(8, "3tnk", 11, 10)]
    dodge = Decisions(reloading(fight(*sides)))
    assert (dodge.act[0], reasons(dodge)[0]) == (Act.MOVE, "dodge") and dodge.place[0].real < 10
    assert Decisions(fight(*sides)).act[0] == Act.ATTACK


def test_a_wounded_tank_falls_back_behind_a_healthy_one_but_stands_alone():
    def wounded(*friends):
        battle = fight([(1, "2tnk", 10, 10, 0.2), *friends], [(8, "3tnk", 14, 10)])
        battle.ours.table[0, HURT] = battle.field.tick
        return Decisions(battle)

    relieved = wounded((2, "2tnk", 10, 12))
    assert reasons(relieved) == ["fall_back", "fire"] and relieved.place[0].real < 10
    assert reasons(wounded()) == ["fire"]


def test_a_dying_rifleman_stays_or_goes_as_the_scores_say():
    def rifleman(**footwork):
        battle = fight([(1, "e1", 10, 10, 0.19), (2, "e1", 10, 12)], row(8, "e1", 3, 14, 10), footwork=footwork)
        battle.ours.table[0, HURT] = battle.field.tick
        return explain(Decisions(battle), 1)

    stays, goes = rifleman(), rifleman(infantry_health=0.3)
    assert (stays.act, stays.reason, stays.stepping) == (
        "attack",
        "fire",
        False,
    ) and "fall_back" not in stays.manoeuvres
    assert (goes.act, goes.reason, goes.stepping) == ("move", "fall_back", True) and goes.tiles[0].chosen


def test_whoever_has_nothing_to_shoot_closes_up():
    decisions = Decisions(fight([(1, "e1", 20, 10), (2, "medi", 10, 10)], [(8, "powr", 23, 10)]))
    assert decisions.act.tolist() == [Act.ATTACK, Act.FOLLOW] and decisions.place[1] == 20.5 + 10.5j


def test_a_building_out_of_sight_is_shelled_while_the_nearest_goes_to_look():
    battle = fight([(1, "e3", 10, 10), (2, "e3", 11, 10)], [(8, "powr", 15, 10)])
    battle.in_sight[:] = False
    assert Decisions(battle).act.tolist() == [Act.SHELL, Act.MOVE]


def test_whoever_can_harm_a_wall_and_has_no_foe_in_range_breaches_it():
    battle = fight([(1, "3tnk", 10, 10), (2, "dog", 10, 11)], [(3, "powr", 22, 10)])
    walled = Decisions(Fight(battle.field, battle.ours, battle.foes, Intent(40 + 10j, wall=14 + 10j), battle.config))
    assert reasons(walled)[0] == "breach" != reasons(walled)[1] and walled.place[0] == 14 + 10j


def test_a_move_just_begun_is_finished_and_the_decision_says_so():
    def kiting(ticks):
        return Decisions(fight([(1, "arty", 20, 10)], [(8, "e1", 23, 10)]), {0: MoveInProgress(20.5 + 7.5j, ticks)})

    assert (kiting(6).place[0], kiting(6).still_moving) == (20.5 + 7.5j, [0])
    assert kiting(60).place[0].real < 19 and not kiting(60).still_moving


def test_aircraft_and_ships_go_through_the_same_scorer():
    wing = Decisions(fight([(1, "yak", 10, 10)], [(8, "e1", 20, 10), (9, "v2rl", 20, 12)]))
    assert reasons(wing) == ["strike"] and wing.fight.foes.id[wing.foe[0]] == 9 and "flak" in wing.targets.terms
    ship = Decisions(fight([(1, "dd", 10, 10)], [(8, "pt", 14, 10)], ["." * 8 + "~" * 52] * 40))
    assert reasons(ship) == ["fire"] and "flak" not in ship.targets.terms


def test_a_weight_of_zero_switches_a_term_off():
    sides = [(1, "e1", 10, 10)], [(8, "e1", 14, 10)]
    assert "threat" in explain(Decisions(fight(*sides)), 1).targets[0].terms
    assert "threat" not in explain(Decisions(fight(*sides, target={"threat": 0})), 1).targets[0].terms


def test_rockets_keep_out_of_a_rifle_fight_but_not_alone_or_against_a_tank():
    rocket, rifles = (1, "e3", 10, 10), row(2, "e1", 3, 11, 9)
    covered = Decisions(fight([rocket, *rifles], [(8, "e1", 14, 10)]))
    assert reasons(covered)[0] == "hang_back" and covered.place[0].real < 10
    assert reasons(Decisions(fight([rocket], [(8, "e1", 14, 10)]))) == ["fire"]
    assert reasons(Decisions(fight([rocket, *rifles], [(8, "e1", 14, 10), (9, "2tnk", 14, 11)])))[0] == "fire"


def test_a_tank_gives_ground_to_rockets_but_not_to_rifles():
    ours = [(1, "2tnk", 10, 10), (2, "e1", 8, 10)]
    rockets = Decisions(fight(ours, row(8, "e3", 6, 14, 9)))
    assert reasons(rockets)[0] == "duck" and rockets.place[0].real < 10
    assert "survival" in explain(rockets, 1).tiles[0].terms
    assert "duck" not in reasons(Decisions(fight(ours, row(8, "e1", 6, 14, 9))))


def test_the_wings_swing_wide_while_the_foremost_keeps_step():
    line = [(1, "e1", 14, 10), (2, "e1", 12, 7), (3, "e1", 12, 13), (4, "e1", 12, 10)]
    decisions = Decisions(fight(line, [(8, "e1", 20, 10)], contact={"front_share": 0}))
    assert reasons(decisions)[:3] == ["keep_step", "envelop", "envelop"] and decisions.act[0] == Act.HOLD
    bearings = np.angle(20.5 + 10.5j - np.array([decisions.fight.ours.pos[1:3], decisions.place[1:3]]))
    assert (bearings[1] / bearings[0] > 1.5).all()


def test_no_wing_is_sent_across_water():
    sides = [(1, "e1", 10, 10), (2, "e1", 10, 7), (3, "e1", 10, 13)], [(8, "e1", 20, 10)]
    pond = ["." * 60] * 12 + ["." * 13 + "~" * 9 + "." * 38] * 28
    assert reasons(Decisions(fight(*sides, pond)))[1:] == ["envelop", "fire"]


def expected_losses(battle):
    return expected_damage(battle, battle.rows, battle.ours.pos[:, None])[:, 0]


def test_the_nearest_expects_most_damage_and_a_handicap_counts_in_every_figure():
    plain = fight([(1, "e1", 11, 10), (2, "e1", 10, 10), (3, "e1", 3, 10)], [(8, "e1", 14, 10)])
    assert 1 > expected_losses(plain)[0] > expected_losses(plain)[1] >= expected_losses(plain)[2] >= 0
    plain.field.handicaps = Handicaps(50, [0])
    weak = Fight(plain.field, plain.ours, plain.foes, plain.intent, plain.config)
    assert expected_losses(weak)[0] > 1.5 * expected_losses(plain)[0]
    assert weak.ticks_to_kill == pytest.approx(2 * plain.ticks_to_kill) and weak.threat == pytest.approx(
        2 * plain.threat
    )
    assert weak.volley_damage == pytest.approx(plain.volley_damage / 2)


def test_of_a_crowd_of_foes_the_nearest_the_far_reaching_and_the_ordered_are_scored():
    crowd = [*row(100, "e1", 14, 14, 9), *row(200, "e1", 30, 18, 9), (8, "arty", 20, 10), (9, "powr", 19, 14)]
    battle = fight([(1, "e1", 10, 10)], crowd, contact={"most_foes": 16})
    kept = most_pressing(battle.field, battle.ours, battle.foes, Intent(0, first=("power",)), battle.config)
    assert set(kept.ids) == {*range(100, 114), 8, 9}


def side(first_id, names):
    actor = st.tuples(st.sampled_from(names), st.integers(0, 20), st.integers(0, 14), st.floats(0.01, 1))
    return st.lists(actor, min_size=1, max_size=8).map(
        lambda actors: [(first_id + n, *actor) for n, actor in enumerate(actors)]
    )


@settings(max_examples=30, deadline=None, derandomize=True)
@given(side(1, FIGHTERS), side(100, [*FIGHTERS, "pbox", "powr", "yak", "harv"]))
def test_any_fight_gives_finite_scores_that_their_terms_explain(ours, theirs):
    battle = fight(ours, theirs)
    decisions = Decisions(battle)
    scores = decisions.targets.total
    assert not decisions.faults, decisions.faults[0]
    assert np.isfinite(scores).all() and ((scores > 0) == battle.allowed).all()
    attackers = np.flatnonzero(decisions.act == Act.ATTACK)
    assert (battle.dps[attackers, decisions.foe[attackers]] > 0).all()
    explanation = explain(decisions, 1)
    for option in (*explanation.targets, *explanation.tiles):
        assert math.prod(option.terms.values()) == pytest.approx(option.score)


def under(intent, ours, theirs, **changes):
    battle = fight(ours, theirs, **changes)
    return Fight(battle.field, battle.ours, battle.foes, intent, battle.config)


RATIONED = Intent(40 + 10j, together=True)


def test_with_rationed_commands_a_squad_attack_moves_at_one_place_and_those_in_range_are_left_alone():
    sides = [(1, "e1", 16, 10), *row(2, "e1", 3, 10, 9)], [(8, "e1", 20, 10), (9, "e1", 21, 13)]
    decisions = Decisions(under(RATIONED, *sides))
    assert set(reasons(decisions)) == {"together"} and decisions.act.tolist() == [Act.STAY, *[Act.FOLLOW] * 3]
    assert set(decisions.place[1:]) == {20.5 + 10.5j}
    assert set(Decisions(under(replace(RATIONED, aim=19 + 9j), *sides)).place[1:]) == {19 + 9j}
    assert "together" not in Decisions(fight(*sides)).appeals


def test_with_rationed_commands_guns_and_aircraft_share_one_target():
    towers = [(8, "pbox", 19, 7), (9, "pbox", 19, 13)]
    guns = Decisions(under(RATIONED, [(1, "arty", 10, 6), (2, "arty", 10, 7), (3, "arty", 10, 14)], towers))
    assert set(guns.act) == {Act.SHELL} and len(set(guns.place)) == 1
    wing = Decisions(under(RATIONED, row(1, "yak", 8, 10, 10), [(8, "v2rl", 20, 10, 0.1), (9, "v2rl", 20, 12, 0.1)]))
    assert set(wing.act) == {Act.ATTACK} and len(set(wing.foe)) == 1


@pytest.mark.parametrize(("weight", "crowd_is_shelled"), [(1, True), (0, False)])
def test_artillery_shells_a_crowd_before_a_wounded_soldier(weight, crowd_is_shelled):
    crowd = [(9 + n, "e1", 15, 13) for n in range(5)]
    battle = fight([(1, "arty", 10, 10)], [(8, "e1", 15, 8, 0.7), *crowd], target={"splash": weight})
    assert (targets(battle) != [8]) == crowd_is_shelled
