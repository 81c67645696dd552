"""The operational layer above the real commander, in the arena."""

import os

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

import stavka
from bridge.match import FACTIONS, Placed, Scenario
from operational.doctrine.model import SEED_DOCTRINE
from operational.staff import Advice, ReplayStaff, Staff
from stavka.plugins.loader import STAFFS
from strategic.compiler import compile_plan
from tests.operational.battle import reply
from tests.operational.doctrines import doctrines

BRISK = stavka.Match(
    spawns=(1,),
    scenario=Scenario(tuple(Placed(0, name, 18, 14 + n) for n, name in enumerate(["e1", "e3", "3tnk", "arty"] * 3))),
    settings={"operational": {"timing": {"review_ticks": 300}}},
    max_ticks=1500,
)
"""With an army from the start, so that a doctrine soon shows."""


class Keeper:
    """A watcher that keeps the player."""

    def begin(self, player):
        self.player = player

    def observe(self, *_):
        pass

    def finish(self, *_):
        pass


@settings(max_examples=60, derandomize=True, deadline=None)
@given(doctrines)
def test_every_doctrine_compiles(doctrine):
    trees = compile_plan(doctrine, stavka.Config.load(None).strategic).trees()
    assert "base" in trees and len(trees) > 1 and all(tree.children for tree in trees.values())


@settings(max_examples=8, derandomize=True, deadline=None, phases=[Phase.generate])
@given(doctrines, doctrines, st.sampled_from(FACTIONS), st.sampled_from(["plains", "bay"]))
def test_every_doctrine_plays_and_can_be_swapped_for_any_other(first, second, faction, map):
    class Swapper(Staff):
        def advise(self, briefing):
            return Advice(second.amended(rationale="next") if briefing.tick > 500 else None)

    match = BRISK.but(map=map, faction=faction, opening=first, staff="swap", opponent="rush")
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(STAFFS, "swap", Swapper)
        result = stavka.play(match)
    assert (result.error, result.faults) == ("", 0)
    assert [use.name for use in result.doctrines] == [first.name, second.name] and sum(result.built.values()) >= 1


def test_a_match_steered_by_a_model_repeats_without_it(server, monkeypatch):
    server.script(reply(aggression=1), {"status": 429, "text": "later"}, reply(spread=1))
    timid = SEED_DOCTRINE.amended(aggression=0, ground_attack_group_size=15)
    keeper, match = Keeper(), BRISK.but(opening=timid)
    steered = stavka.play(match.but(model="local", api_base=server.address), [keeper])
    monkeypatch.setitem(STAFFS, "kept", lambda: ReplayStaff(keeper.player.operations.calls))
    again = stavka.play(match.but(staff="kept"))
    assert "llm" in {use.source for use in steered.doctrines}
    assert (again.digest, again.doctrines) == (steered.digest, steered.doctrines)
    assert stavka.play(match).digest != steered.digest


@pytest.mark.skipif("STAVKA_TEST_MODEL" not in os.environ, reason="needs a real model: see docs/staffs.md")
def test_a_real_model_steers_a_whole_match():
    keeper = Keeper()
    match = stavka.Match(
        directive="Swarm them early with infantry",
        model=os.environ["STAVKA_TEST_MODEL"],
        api_base=os.environ.get("STAVKA_TEST_API_BASE"),
        settings={"operational": {"model": {"timeout_seconds": 600}}},
    )
    result = stavka.play(match, [keeper])
    calls = keeper.player.operations.calls
    print(result.model_dump_json(), *(call.model_dump_json(exclude={"prompt"}) for call in calls), sep="\n")
    assert result.result in ("win", "loss") and result.faults == 0
    assert "llm" in {use.source for use in result.doctrines} and result.usage.failures < len(calls) / 2
    assert sum(call.tokens for call in calls if call.tick <= 12_000) <= 40_000
    assert calls[-1].tick > result.ticks - 3000
