"""The chain of command: one authority, one allocator, conditions that only read, and state that lasts."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import stavka
from battlefield.catalogue import Catalogue
from battlefield.field import Battlefield
from battlefield.vocabulary import ROLE_NAMES
from bridge.commands import Harvest, Produce
from bridge.messages import Foreign
from bridge.rules import bundled_catalogue
from operational.doctrine.model import Doctrine
from stavka.commander import Commander
from stavka.config.model import Config
from stavka.match.run import play_settled
from strategic.army.missions import MISSIONS, Mission
from strategic.army.roster import Claim
from strategic.trees.nodes import Condition, Gauge, do
from tests.play.battle import BOLD, CAREFUL, EAGER, QUIET, Battle, base, battle, settles
from tests.play.conftest import arena
from tests.play.maps import TYPES, field_with, hello, row, state
from tests.support import ours, theirs

FIGHTERS = ["e1", "e3", "dog", "3tnk", "4tnk", "arty", "ftrk", "mig", "heli", "ss", "dd", "ca", "pbox", "sam", "harv"]
FIELD = field_with()


def odds(us, them):
    def table(side):
        actors = [
            Foreign(id=n, type=name, x=5, y=5, hp=int(TYPES[name].hp * health), max_hp=1)
            for n, (name, health) in enumerate(side)
        ]
        return FIELD._reader.others(actors, 0)

    return FIELD.odds(table(us), table(them))


def whole(name, count):
    return [(name, 1.0)] * count


actor = st.tuples(st.sampled_from(FIGHTERS), st.floats(0.05, 1))


@settings(max_examples=400, deadline=None, derandomize=True)
@given(st.lists(actor, min_size=1, max_size=8), st.lists(actor, max_size=8), actor)
def test_a_further_enemy_never_improves_the_odds(us, them, another):
    assert odds(us, [*them, another]) <= odds(us, them) + 1e-9


def test_a_rifleman_does_not_make_aircraft_beatable_by_tanks():
    assert odds(whole("3tnk", 6), whole("mig", 6) + whole("e1", 1)) == odds(whole("3tnk", 6), whole("mig", 6)) == 0


def test_range_counts_in_the_odds():
    def with_range(cells):
        rules = bundled_catalogue()
        for weapon in next(kind for kind in rules if kind.name == "2tnk").weapons:
            weapon.range = cells
        field = Battlefield(hello().model_copy(update={"catalogue": rules}))
        field.update(state(600, row(1, "2tnk", 4, 10, 10), row(9, "3tnk", 3, 20, 10)))
        return field.odds(field.units, field.enemies)

    assert with_range(3) < with_range(4.75) < with_range(9)


def test_allies_who_stand_by_count_in_a_squads_odds():
    def squad_odds(allies):
        config = Config.load()
        commander = Commander(hello(), config.strategic, config.tactical, Doctrine(**QUIET), 1)
        seen = state(600, row(1, "e1", 4, 10, 10), row(20, "e1", 4, 14, 10))
        seen.allies = state(600, theirs=row(40, "e1", allies, 9, 10)).enemies
        commander.step(seen)
        return commander.army.roster.squads[0].odds

    assert squad_odds(4) == pytest.approx(2 * squad_odds(0))


def test_a_misspelt_name_is_an_error_with_the_nearest():
    catalogue = Catalogue(bundled_catalogue())
    assert set(catalogue.role) <= set(ROLE_NAMES)
    assert (
        catalogue.kinds("2tnk") == [catalogue.kind["2tnk"]]
        and (catalogue.of("Light Tank") == catalogue.of("light_tank")).all()
    )
    with pytest.raises(stavka.InputError, match="Did you mean light_tank"):
        catalogue.of("lite_tank")


def plugin(monkeypatch, recruit, **more):
    monkeypatch.setitem(MISSIONS, "plugin", Mission("plugin", lambda policy: do(lambda squad: None), recruit, **more))


def test_a_squads_request_for_a_forbidden_arm_is_refused(game):
    doctrine = QUIET | {"vehicle_weight": 0, "transport_assault": 0.5, "economy_priority": 0}
    fight = battle(game, *base(), ours("harv", 7, 27), doctrine=doctrine, cash=8000, ticks=900)
    refused = [verdict for verdict in fight.insight.verdicts() if verdict.want.what == "apc"]
    assert fight.built["e1"] and not fight.built["apc"] and "vehicle_weight" in refused[0].reason


@pytest.mark.parametrize(
    ("doctrine", "config", "reason"),
    [
        ({"vehicle_weight": 0.02}, {"treasury": {"hoard": 10000}}, "ahead of its share"),
        ({"vehicle_weight": 1}, {"attention": {"army_cap": 2000}}, "cap"),
    ],
)
def test_a_squads_request_keeps_to_the_weights_and_the_cap(monkeypatch, doctrine, config, reason):
    plugin(monkeypatch, lambda army: army.request("flak_truck", 50, 2, "plugin"))
    doctrine = QUIET | {"economy_priority": 0} | doctrine
    fight = battle(
        arena(), *base(), ours("harv", 7, 27), doctrine=doctrine, config={"strategic": config}, cash=9000, ticks=3000
    )
    assert 1 <= fight.built["ftrk"] <= 5
    assert reason in next(one.reason for one in fight.insight.verdicts() if one.want.asker == "plugin")


def test_a_request_for_a_building_is_built(monkeypatch):
    plugin(monkeypatch, lambda army: army.request("radar", 1, 0.5, "plugin"))
    battle(arena(), *base(), doctrine=QUIET, cash=9000, until=lambda fight: fight.own("dome"), ticks=4500)


def test_with_no_land_route_a_forbidden_arm_is_reported_and_not_built(game):
    fight = battle(game, map="bombardment-islands", their_spawn=4, their_story=settles, cash=30000, ticks=5500)
    assert fight.built["weap"] and not fight.spent("Aircraft") and not fight.built["afld"]
    assert "naval" in fight.insight.needs() and not fight.built["ss"]


@pytest.mark.parametrize(("directive", "opened"), [("", True), ("no navy", False)])
def test_the_offline_staff_opens_a_needed_arm_unless_the_user_refused_it(directive, opened):
    weights = []

    class Watcher:
        begin = finish = lambda *_: None

        def observe(self, player, state, commands, change):
            weights.append(player.commander.doctrine.naval_weight)

    game = arena()
    match = stavka.Match(map="bombardment-islands", spawns=(1, 4), directive=directive, max_ticks=2400)
    play_settled(match, game, [Watcher()])
    assert weights[0] == 0 and (weights[-1] > 0) == opened


def test_the_opening_is_the_configs(game):
    config = {"strategic": {"construction": {"opening": ["power", "barracks", "power", "refinery"]}}}
    fight = battle(game, config=config, doctrine=QUIET, cash=5000, ticks=1300)
    assert [one.item for one in fight.given(Produce) if one.queue == "Building"][:4] == ["powr", "barr", "powr", "proc"]


def test_aircraft_and_the_avenues_serve_the_region_that_an_offensive_names(game):
    offensive = {"region": "west-b", "deadline": 5000, "share": 1}
    doctrine = BOLD | {"air_weight": 0.5, "air_attack_group_size": 1, "offensive": offensive}
    lure = [theirs("powr", 50, 28), ours("camera", 50, 28)]

    def there(fight):
        return abs(fight.places("yak")[0] - (6 + 30j)) < 7

    fight = battle(
        game, *base("afld"), ours("yak", 24, 18), *lure, doctrine=doctrine, config=EAGER, until=there, ticks=400
    )
    assert fight.track("yak").real.max() < 35
    assert abs(fight.insight.goal() - (6 + 30j)) < 5


def test_regrouping_ends_with_its_cause_and_can_begin_again():
    agent = Battle(BOLD, CAREFUL)
    agent.hello(hello(spawns=[(54, 34)]))

    def doing(tick, gap):
        agent.step(state(tick, [*row(1, "e1", 4, 40, 22), *row(5, "e1", 3, 40 - gap, 22)]))
        return agent.insight.doing("assault")

    story = [doing(600 + 24 * step, gap) for step, gap in enumerate([2, 2, 9, 9, 2, 9])]
    assert story[1:] == ["advance", "regroup", "regroup", "advance", "regroup"]
    assert [doing(tick, 9) for tick in (1000, 1100, 1700)] == ["advance", "advance", "regroup"]


def test_a_harvesters_memory_survives_a_new_doctrine():
    def first_order(swaps):
        agent = Battle(QUIET)
        agent.hello(hello(ore=[(30 + x, 10 + y, 400) for x in range(4) for y in range(4)]))
        for tick in range(600, 1200, 12):
            seen = state(tick, [(1, "proc", 6, 6), (2, "harv", 12, 12)])
            seen.units[0].idle, seen.units[0].activity = False, "harvest"
            agent.step(seen)
            if swaps and tick % 120 == 0:
                agent.insight.adopt(Doctrine(**QUIET, aggression=tick / 1200))
        return next(tick for tick, order in agent.orders if isinstance(order, Harvest))

    assert first_order(swaps=True) == first_order(swaps=False)


class Meddler:
    """Reads every gauge of every tree now and then, whether or not its branch would."""

    begin = finish = lambda *_: None
    reads = 0

    def observe(self, player, state, commands, change):
        headquarters = player.commander.headquarters
        squads = [squad.tree for squad in headquarters.army.roster.squads if squad.tree and len(squad.units)]
        for tree in (headquarters.base_tree, headquarters.army_tree, *squads) if state.tick % 30 == 0 else ():
            for _, node in tree.nodes:
                for gauge in (node.gauge, node.limit) if isinstance(node, Condition) else ():
                    for context in (
                        (tree.context, *(squad.context for squad in squads)) if isinstance(gauge, Gauge) else ()
                    ):
                        try:
                            gauge.read(context)
                            self.reads += 1
                        except (AttributeError, IndexError, ValueError):
                            continue


def test_reading_the_gauges_changes_nothing():
    match, meddler = stavka.Match(doctrine="rush", opponent="rush", seed=4, max_ticks=5400), Meddler()
    assert stavka.play(match, [meddler]).digest == stavka.play(match).digest and meddler.reads > 10_000


def test_a_bid_breaks_up_only_a_squad_that_it_outbids():
    config = Config.load()
    commander = Commander(hello(), config.strategic, config.tactical, Doctrine(**QUIET), 1)
    commander.step(state(600, row(1, "e1", 6, 10, 10)))
    roster = commander.army.roster
    escort = roster.bid("escort", [1, 2, 3], most=2)
    assert list(escort.members) == [1, 2] and roster.bid("scout", [1, 2]) is None
    assert roster.bid("raid", [1, 2, 3], least=3) is None and roster.owner[3].mission == "reserve"
    assert list(roster.bid("guard", [1, 3], Claim.URGENT).members) == [1, 3] and list(escort.members) == [2]
    with pytest.raises(stavka.InputError, match="Did you mean scout"):
        roster.bid("scuot", [4])
