"""When a staff is asked and heard, with staffs such as a user would write."""

import threading

import pytest

from groundwork.problems import InputError
from operational.doctrine.library import load_doctrine
from operational.doctrine.model import SEED_DOCTRINE
from operational.staff import Advice, Staff
from tests.operational.battle import Battle, configured


class Slow(Staff):
    """Answers, with the directive as the doctrine's name, only when let."""

    def __init__(self):
        self.briefings, self.let = [], threading.Semaphore(0)

    def advise(self, briefing):
        self.briefings.append(briefing)
        assert self.let.acquire(timeout=20)
        return Advice(briefing.doctrine.amended(name=briefing.directive or "none"))

    def answer(self):
        threads = [thread for thread in threading.enumerate() if thread.name == "staff"]
        self.let.release()
        for thread in threads:
            thread.join()


class Listening(Staff):
    instant = True

    def __init__(self):
        self.briefings = []

    def advise(self, briefing):
        self.briefings.append(briefing)
        return Advice()


def test_a_live_game_plays_on_with_one_question_in_flight():
    staff = Slow()
    battle = Battle(staff, directive="one", lockstep=False).run(240)
    battle.enemy("fact")
    battle.run(960)
    assert battle.operations.thinking and battle.doctrine == SEED_DOCTRINE
    staff.answer()
    assert len(staff.briefings) == 1
    assert battle.run(24).doctrine.name == "one"
    battle.run(96)
    staff.answer()
    assert staff.briefings[1].trigger == "first_contact,enemy_base_found"


def test_a_reply_that_comes_too_late_is_dropped():
    staff = Slow()
    battle = Battle(staff, lockstep=False).run(2400)
    staff.answer()
    assert battle.run(24).doctrine == SEED_DOCTRINE
    assert "too late" in battle.events("notice")[0].text


def test_a_line_from_another_thread_is_asked_about_after_the_one_before():
    staff = Slow()
    battle = Battle(staff, directive="one", lockstep=False).run(48)
    typist = threading.Thread(target=battle.operations.set_directive, args=("  two\n",))
    typist.start()
    typist.join()
    staff.answer()
    battle.run(48)
    staff.answer()
    assert [change.doctrine.name for change in battle.run(24).operations.history] == ["balanced", "one", "two"]


def test_lockstep_gives_up_on_a_staff_that_hangs_and_asks_again_once_it_is_free(monkeypatch):
    monkeypatch.setattr("operational.staff.runner._GRACE_SECONDS", 0)
    staff = Slow()
    battle = Battle(staff, configured(model={"timeout_seconds": 0.2})).run(1200)
    assert len(staff.briefings) == 1 and len(battle.events("notice")) == 1 and battle.doctrine == SEED_DOCTRINE
    staff.answer()
    staff.let.release()
    assert battle.run(1200).doctrine.name == "none"


def test_the_timer_asks_at_its_pace_and_can_be_changed_in_play():
    staff = Listening()
    battle = Battle(staff).run(4800)
    assert [briefing.trigger for briefing in staff.briefings] == ["start", "timer", "timer", "timer"]
    battle.operations.reconfigure(configured(timing={"review_ticks": 300}, events={"middle_tick": 15_000}))
    battle.run(3600)
    assert staff.briefings[-1].tick - staff.briefings[-2].tick < 400


def test_events_in_quick_succession_are_asked_about_together():
    staff = Listening()
    battle = Battle(staff)
    refinery = battle.add("proc")
    battle.enemy("e1")
    battle.run(96).enemy("fact")
    battle.run(96).kill(refinery)
    battle.run(480)
    assert [b.trigger for b in staff.briefings[1:]] == ["first_contact", "enemy_base_found,key_building_lost"]


def test_a_frozen_doctrine_never_asks():
    staff = Listening()
    battle = Battle(staff, opening=load_doctrine("air"), frozen=True)
    battle.enemy("fact")
    line = battle.operations.set_directive("rush")
    assert [(change.doctrine.name, change.source) for change in battle.run(2400).operations.history] == [
        ("air", "file")
    ]
    assert not staff.briefings and battle.events("enemy_base_found") and "frozen" in line.reply.result(0).text


@pytest.mark.parametrize(
    "advise",
    [lambda _: 1 / 0, lambda _: None, lambda _: Advice(SEED_DOCTRINE.model_copy(update={"aggression": 9}))],
    ids=["raises", "returns nothing", "invalid doctrine"],
)
def test_a_broken_staff_does_not_stop_play(advise):
    staff = Listening()
    staff.instant, staff.advise = False, advise
    battle = Battle(staff).run(2400)
    assert battle.doctrine == SEED_DOCTRINE and len(battle.events("notice")) == 1


def test_a_region_that_the_map_lacks_is_told_once():
    battle = Battle(opening=SEED_DOCTRINE.amended(offensive={"region": "Far Side", "deadline": 9000})).run(480)
    assert ["no region 'far-side'" in event.text for event in battle.events("notice")] == [True]


def test_an_overlong_directive_is_refused():
    with pytest.raises(InputError, match="limit is 1000"):
        Battle(directive="go " * 1000)
