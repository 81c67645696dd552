from operational.reports import OffensiveStatus
from tests.operational.battle import Battle


def test_a_quiet_match_has_only_its_phases():
    events = Battle().run(15_000).operations.drain_events()
    assert [(event.kind, event.subject) for event in events] == [("phase_change", "middle"), ("phase_change", "late")]


def test_contact_and_the_enemy_base_are_each_told_once():
    battle = Battle()
    for _ in range(2):
        scout = battle.enemy("e1")
        battle.run(240).kill(scout)
    assert len(battle.events("first_contact")) == 1 and not battle.events("enemy_base_found")
    battle.enemy("fact")
    assert len(battle.run(2400).events("enemy_base_found")) == 1


def test_a_base_being_razed_is_one_event_and_a_silo_is_none():
    battle = Battle()
    silo, key = battle.add("silo"), battle.add("proc", 2) + battle.add("weap")
    battle.enemy("3tnk")
    battle.run(96).kill(silo)
    assert not battle.run(96).events("key_building_lost")
    for building in key:
        battle.kill([building])
        battle.run(144)
    assert [(e.text, e.cause) for e in battle.events("key_building_lost")] == [
        ("Key building lost: refinery, to medium_tank", "vehicle")
    ]


def test_an_army_lost_at_once_or_bit_by_bit_is_devastated():
    for pace, pause in (("suddenly", 0), ("slowly", 240)):
        battle = Battle()
        tanks = battle.add("3tnk", 10)
        battle.run(240)
        for tank in tanks[:8]:
            battle.kill([tank])
            battle.run(pause)
        assert [pace in event.text for event in battle.run(2400).events("army_devastated")] == [True]


def test_an_arm_that_keeps_dying_for_nothing_is_countered_once_until_it_dies_again():
    battle = Battle()
    battle.enemy("pbox", 2)
    (event,) = battle.bleed("e1", 8).run(2400).events("countered")
    assert (event.subject, event.cause) == ("infantry", "defence") and "tower" in event.text
    assert len(battle.bleed("e1", 8).events("countered")) == 2


def test_one_lost_fight_or_a_fair_trade_is_not_being_countered():
    battle = Battle()
    battle.enemy("pbox", 2)
    assert not battle.bleed("e1", 50, waves=1).events("countered")
    assert not Battle().bleed("e1", 10, victims=("e1", 8)).events("countered")


def test_a_crisis_is_told_when_it_begins_and_not_while_there_is_money():
    battle = Battle().run(3840)
    battle.income, battle.money = 0.2, 9000
    assert not battle.run(1920).events("economy_crisis")
    battle.money = 100
    assert len(battle.run(3840).events("economy_crisis")) == 1


def test_only_a_superweapon_counts_among_ready_powers():
    battle = Battle()
    keys = {power.kind: power.key for actor in battle.field.catalogue.types for power in actor.powers}
    battle.ready = [key for kind, key in keys.items() if kind not in ("nuke", "shield", "chronoshift")]
    assert battle.ready and not battle.run(240).events("superweapon_ready")
    battle.ready = [keys["nuke"]]
    assert [event.subject for event in battle.run(2400).events("superweapon_ready")] == ["nuke"]


def test_each_offensive_reports_its_end_once():
    battle = Battle()
    for deadline, outcome in ((900, "under_way"), (900, "won"), (1200, "overdue")):
        battle.offensive = OffensiveStatus("east", 0.8, 0.75, deadline, outcome)
        battle.run(480)
    assert [event.kind for event in battle.operations.events] == ["offensive_won", "offensive_overdue"]
