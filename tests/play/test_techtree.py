import random

import pytest

from battlefield.catalogue import Catalogue
from battlefield.techtree import TechTree
from bridge.match import FACTIONS
from bridge.rules import Provision, bundled_catalogue

STOCK = Catalogue(bundled_catalogue())


def changed(**changes):
    return Catalogue([kind.model_copy(update=changes.get(kind.name, {})) for kind in STOCK.types])


def can_build(catalogue, faction, kind, owned):
    """The game's own rule, worked out without the tech tree."""
    types = [catalogue.types[other] for other in owned]
    gifts = [gift for actor in types for gift in actor.provides if not gift.factions or faction in gift.factions]
    met = {gift.name for gift in gifts if not gift.requires}
    met |= {gift.name for gift in gifts if met.issuperset(gift.requires)}
    needs = [need.lstrip("~") for need in catalogue.types[kind].prerequisites if "techlevel" not in need]
    has_factory = any(catalogue.types[kind].built_at in actor.produces for actor in types)
    return has_factory and all((need.lstrip("!") in met) != need.startswith("!") for need in needs)


def climb(catalogue, tech, faction, goal):
    """The names of what `next_step` has us build. Each must be possible in its turn, and then the goal."""
    owned = [STOCK.kind["fact"]]
    while (step := tech.next_step(goal, owned)) is not None:
        assert step not in owned and catalogue.fixed[step] and can_build(catalogue, faction, step, owned)
        owned.append(step)
    assert catalogue.role[goal] == "yard" or can_build(catalogue, faction, goal, owned)
    return [catalogue.types[step].name for step in owned[1:]]


@pytest.mark.parametrize("faction", FACTIONS)
def test_the_tech_tree_leads_to_everything_that_a_faction_can_have(faction):
    tech, soviet = TechTree(STOCK, faction), faction in ("russia", "ukraine")
    ways = {STOCK.types[goal].name: climb(STOCK, tech, faction, goal) for goal in tech.possible}
    assert ways["mcv"] == ["powr", "proc", "weap", "fix"] and ("apc" in ways) == soviet
    assert STOCK.types[tech.nearest("artillery")].name == ("v2rl" if soviet else "arty")


@pytest.mark.parametrize("seed", range(10))
def test_it_does_so_whatever_things_cost_and_are_called(seed):
    draw, faction = random.Random(seed), FACTIONS[seed % len(FACTIONS)]
    costs = {name: draw.choice([0, 500, 500, draw.randrange(3000)]) for name in STOCK.kind}
    catalogue = changed(**{name: {"cost": cost, "name": f"{draw.random()}"} for name, cost in costs.items()})
    tech = TechTree(catalogue, faction)
    assert set(tech.possible) == set(TechTree(STOCK, faction).possible)
    assert max(len(climb(catalogue, tech, faction, goal)) for goal in tech.possible) >= 5


def test_of_two_plants_at_one_price_the_one_that_can_be_had_comes_first():
    assert TechTree(changed(powr={"cost": 500}), "russia").nearest("power") == STOCK.kind["powr"]


def test_a_prerequisite_that_is_met_only_on_a_condition_is_planned_for():
    licence = Provision(name="licence", requires=["dome"])
    catalogue = changed(silo={"provides": [licence]}, e1={"prerequisites": ["licence"]})
    way = climb(catalogue, TechTree(catalogue, "russia"), "russia", STOCK.kind["e1"])
    assert set(way) == {"powr", "barr", "proc", "silo", "dome"}


def test_what_cannot_be_had_has_no_next_step():
    tech = TechTree(changed(dome={"prerequisites": ["apwr"]}, fix={"prerequisites": ["weap", "!proc"]}), "russia")
    for name in "dome", "apwr", "fix", "tent":
        assert STOCK.kind[name] not in tech.possible and tech.next_step(STOCK.kind[name], [STOCK.kind["fact"]]) is None
    assert tech.next_step(STOCK.kind["proc"], []) is None, "the yard is lost"
