"""The openings and precautions that the offline staff chooses among, from `seeds/repertoire.toml`."""

from collections.abc import Mapping
from functools import cache
from typing import Any, Literal

from pydantic import Field

from groundwork.bundled import bundled
from groundwork.files import validated
from groundwork.settings import Section
from operational.doctrine.library import load_doctrine
from operational.doctrine.model import SEED_DOCTRINE, Doctrine
from operational.doctrine.tables import read_orders

_SOURCE = "repertoire.toml"

Trait = Literal["infantry", "vehicle", "air", "naval", "defence", "early", "passive"]


class Prior(Section):
    """What a choice is thought to add to the margin before it has been tried."""

    prior: float = 0
    suits: dict[Trait, float] = Field(default_factory=dict)

    def against(self, traits: Mapping[str, float]) -> float:
        return self.prior + sum(gain * traits.get(trait, 0) for trait, gain in self.suits.items())


class Opening(Prior):
    """A doctrine to start with: the one named by `like`, with `changes`. `without` lists precautions to skip."""

    like: str = SEED_DOCTRINE.name
    changes: dict[str, Any] = Field(default_factory=dict)
    without: tuple[str, ...] = ()

    def doctrine(self, name: str) -> Doctrine:
        orders = {"orders": read_orders(self.changes["orders"], _SOURCE)} if "orders" in self.changes else {}
        return load_doctrine(self.like).amended(**self.changes | orders, name=name)


class Repertoire(Section):
    openings: dict[str, Opening]
    precautions: dict[str, Prior]


@cache
def repertoire() -> Repertoire:
    return validated(Repertoire, bundled("repertoire"), _SOURCE)
