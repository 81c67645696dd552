"""Doctrine and config in, trees out. Nothing here reads the battle, and nothing that a model wrote is evaluated."""

from dataclasses import dataclass

from py_trees.behaviour import Behaviour

from operational.doctrine import Doctrine
from strategic.base.tree import base_tree
from strategic.brief import Brief
from strategic.config import StrategicConfig
from strategic.missions import MISSIONS, Mission


@dataclass(frozen=True)
class Plan:
    brief: Brief
    missions: tuple[Mission, ...]
    """Those whose gates the doctrine opens, in the order in which they recruit."""

    def base(self) -> Behaviour:
        return base_tree(self.brief)

    def squad(self, mission: str) -> Behaviour:
        """A fresh tree. A squad keeps one even after a new doctrine has shut its mission's gate."""
        return MISSIONS[mission].tree(self.brief)

    def trees(self) -> dict[str, Behaviour]:
        return {"base": self.base()} | {mission.name: self.squad(mission.name) for mission in self.missions}


def compile_plan(doctrine: Doctrine, config: StrategicConfig) -> Plan:
    brief = Brief(doctrine, config)
    ranked = sorted(MISSIONS.values(), key=lambda mission: mission.rank)
    return Plan(brief, tuple(mission for mission in ranked if mission.gate(brief)))
