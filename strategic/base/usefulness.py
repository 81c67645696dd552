"""Says which units and buildings are useless on this map."""

from collections.abc import Iterable

import numpy as np

from battlefield.field import Battlefield
from strategic.assessment.geography import Geography
from strategic.base.income import derrick_income
from strategic.base.queues import FACTORIES, QUEUES
from strategic.config.base import EconomyConfig


def _makes_no_fighters(kind: int, field: Battlefield) -> bool:
    """Whether it is a further factory for a queue that offers nothing armed."""
    catalogue = field.catalogue
    for arm, role in FACTORIES.items():
        if catalogue.role[kind] == role and field.counts[kind] and (queue := field.queues.get(QUEUES[arm])):
            return not any(catalogue.armed[catalogue.kind[name]] for name in queue.buildable if name in catalogue.kind)
    return False


def why_useless(kind: int, field: Battlefield, geography: Geography, arms: Iterable[str], config: EconomyConfig) -> str:
    """The reason not to build this for its own sake, or an empty string. It may still be built as a prerequisite."""
    catalogue = field.catalogue
    if _makes_no_fighters(kind, field):
        return "its queue offers no fighting unit"
    if geography.has_ore:
        return ""
    if catalogue.of("refinery", "harvester", "silo")[kind]:
        return "there is no ore within reach"
    can_fight = field.count(*(FACTORIES[arm] for arm in arms)) and not geography.cut_off
    if not can_fight or catalogue.role[kind] == "power":
        return ""
    infrastructure = catalogue.fixed & ~catalogue.armed & ~catalogue.of("yard", "derrick", "tech_site")
    steps = [*field.tech.steps_to(kind, np.flatnonzero(field.counts).tolist()), kind]
    price = sum(catalogue.cost[step] for step in steps if infrastructure[step])
    standing = field.counts @ (catalogue.cost * infrastructure)
    wealth = standing + field.army_value + field.money + derrick_income(field) * config.derrick_ticks
    if price and standing + price > config.building_share * wealth:
        return "with no ore, too little money would be left to use it"
    return ""
