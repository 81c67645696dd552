"""Getting an income, getting it back, and doing without one, on both games."""

import re
import struct
from dataclasses import replace

import pytest

from bridge.arena import Arena
from bridge.commands import CancelProduction, Move, Produce, Sell
from bridge.match import AGENT, MatchSpec, Seat
from bridge.messages import Queue
from stavka.config.model import Config
from strategic.assessment.geography import Geography
from strategic.base.usefulness import why_useless
from tests.play import maps, stock
from tests.play.battle import QUIET, Battle, battle, many
from tests.support import edited_map, ours

POWER = [ours("apwr", 6, 17), ours("apwr", 6, 21), ours("apwr", 10, 10), ours("apwr", 14, 10)]
BARRACKS, FACTORY, REFINERY = ours("barr", 16, 15), ours("weap", 20, 14), ours("proc", 9, 22)
EXTRAS = [ours("dome", 21, 9), ours("fix", 25, 9), ours("ftur", 24, 18)]
NO_REFINERY = [*POWER, BARRACKS, FACTORY, *EXTRAS]
"""Ten buildings, with the yard that we deploy."""


def earns(fight):
    """For `until`. Sales count as earnings too, so this looks for ore in storage."""
    return fight.states[-1].player.resources > 0


def sold(fight):
    types = {building.id: building.type for state in fight.states for building in state.buildings}
    return [types[one] for order in fight.given(Sell) for one in order.actor_ids]


@pytest.fixture
def barren(game, tmp_path, monkeypatch):
    """The game, with no ore and no mines on `singles`."""
    if game.name == "arena":
        return Arena([stock.kept("singles").model_copy(update={"ore": [], "mines": []})])
    file = edited_map(game, tmp_path / "singles", "")
    yaml, cells = file.path / "map.yaml", file.path / "map.bin"
    yaml.write_text(re.sub(r"\tActor\d+: g?mine\n(\t\t.*\n)+", "", yaml.read_text("utf-8")), "utf-8")
    width, height = struct.unpack_from("<HH", data := cells.read_bytes(), 1)
    resources = 2 * width * height  # The last layer in the file.
    cells.write_bytes(data[:-resources] + bytes(resources))
    monkeypatch.setitem(game.install.maps, "singles", file)
    return game


@pytest.mark.parametrize("faction", ["england", "russia"])
@pytest.mark.parametrize("more", [{"fog": "off"}, {"techlevel": "infantryonly", "explored": "on"}])
def test_the_least_starting_cash_pays_for_a_refinery_when_soldiers_come_first(game, faction, more):
    options = {"startingcash": "2500"} | more
    fight = battle(game, map="agenda", faction=faction, options=options, cash=None, until=earns, ticks=3000)
    assert fight.built["e1"] or fight.built["e6"]
    assert fight.own("proc", 1500 // 6), "the refinery never waited for money"
    assert not fight.given(Sell) and not fight.given(CancelProduction)


@pytest.mark.openra
@pytest.mark.parametrize("seed", [1, 2, 3])
def test_it_earns_on_pitfight_with_little_cash_and_no_fog(openra, seed):
    seats = Seat(AGENT, "england", 1 + seed % 2, 1), Seat("normal", "russia", 2 - seed % 2, 2)
    spec = MatchSpec("pitfight", seed, seats, 3000, options={"startingcash": "2500", "fog": "off"})
    assert openra.play(spec, {0: Battle()}).seats[0].earned >= 1000


def test_a_build_order_waits_for_the_refinery_that_must_pay_for_it(game):
    items = [{"of": "power"}, {"of": "barracks"}, {"of": "rifleman", "count": 8}, {"of": "refinery"}]
    doctrine = QUIET | {"orders": [{"id": "1", "kind": "build", "items": items}]}
    fight = battle(game, doctrine=doctrine, cash=2400, until=lambda fight: fight.built["e1"] >= 8, ticks=4500)
    assert fight.built["proc"] and not fight.given(Sell)


def test_with_no_refinery_and_no_cash_it_sells_what_it_can_spare(game):
    fight = battle(game, *NO_REFINERY, doctrine=QUIET, until=earns, ticks=2700)
    assert 1400 <= sum(fight.types[name].refund for name in sold(fight)) < 1700
    assert all(fight.own(name) for name in ("fact", "barr", "weap", "ftur"))
    assert fight.states[-1].player.power_provided >= fight.states[-1].player.power_drained


def test_the_money_from_a_sale_is_not_spent_on_repairs(game):
    damaged = [replace(building, health=60) for building in NO_REFINERY]
    fight = battle(game, *damaged, doctrine=QUIET, until=lambda fight: fight.own("proc"), ticks=1800)
    assert len(fight.given(Sell)) == 1 and fight.own("barr")


def test_it_cancels_other_production_before_it_sells(game):
    def waste(fight):
        return [Produce(queue="Vehicle", item="3tnk")] if fight.tick == 120 else []

    fight = battle(game, *NO_REFINERY, doctrine=QUIET, cash=1500, on_step=waste, until=earns, ticks=2700)
    assert [order.item for order in fight.given(CancelProduction)] == ["3tnk"] and not fight.given(Sell)


def test_with_a_refinery_left_it_buys_only_a_harvester(game):
    def drive_into_their_guns(fight):
        first = fight.own("harv", min(1, len(fight.states) - 1))
        return [Move(actor_ids=(first[0].id,), x=50, y=20)] if first and fight.tick % 120 == 12 else []

    actors = [*NO_REFINERY, REFINERY, *many(1, "gun", 4, 52, 20)]
    fight = battle(game, *actors, doctrine=QUIET, on_step=drive_into_their_guns, until=earns, ticks=4500)
    assert fight.losses >= 1100 and not fight.built["proc"]
    assert 1100 <= sum(fight.types[name].refund for name in sold(fight)) < 1400 and fight.own("weap")


def test_it_sells_nothing_if_that_would_not_be_enough(game):
    assert not battle(game, *POWER[:2], BARRACKS, doctrine=QUIET, ticks=900).given(Sell)


def test_it_sells_nothing_that_an_order_asks_for(game):
    doctrine = QUIET | {"orders": [{"id": "1", "kind": "limit", "of": ["radar"], "at_least": 1}]}
    fight = battle(game, *NO_REFINERY, doctrine=doctrine, until=lambda fight: fight.own("proc"), ticks=1800)
    assert sold(fight) and "dome" not in sold(fight)


def test_it_sells_nothing_for_a_refinery_that_an_order_forbids(game):
    doctrine = QUIET | {"orders": [{"id": "1", "kind": "limit", "of": ["refinery"], "at_most": 0}]}
    assert not battle(game, *NO_REFINERY, doctrine=doctrine, ticks=600).given(Sell)


def test_with_no_ore_the_money_goes_to_soldiers(barren):
    fight = battle(barren, cash=5000, ticks=3600)
    assert not {order.item for order in fight.given(Produce)} & {"proc", "harv", "silo", "weap", "mcv"}
    assert fight.spent("Infantry") >= 3000


def test_with_no_ore_and_much_money_one_refinery_unlocks_the_factory(barren):
    fight = battle(barren, cash=20000, until=lambda fight: fight.spent("Vehicle") > 2000, ticks=6000)
    items = [order.item for order in fight.given(Produce)]
    assert items.count("proc") == 1 and not {"harv", "silo", "mcv"} & {*items}


def test_with_no_ore_the_army_does_not_wait_for_troops_that_it_can_never_pay_for(barren):
    battle(barren, cash=5000, until=lambda fight: fight.squads("assault"), ticks=6000)


def test_a_barracks_that_offers_no_fighters_is_not_built_again():
    field = maps.field_with([(1, "fact", 5, 5), (2, "barr", 10, 5)])
    barracks, config = field.catalogue.kind["barr"], Config.load().strategic.economy

    def useless(*offered):
        field.queues = {"Infantry": Queue(type="Infantry", buildable=list(offered))}
        return bool(why_useless(barracks, field, Geography.at_start(field), (), config))

    assert useless("e6", "medi") and not useless("e6", "e1")


def test_with_no_ore_it_sells_nothing(barren):
    assert not battle(barren, *NO_REFINERY, doctrine=QUIET, ticks=600).given(Sell)
