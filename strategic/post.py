"""The command post: what the base tree and every squad share."""

import random
from collections import Counter
from dataclasses import dataclass, field

from battlefield.field import Battlefield
from strategic.base.works import Works
from strategic.brief import Brief
from strategic.config import StrategicConfig
from strategic.objectives import Objectives
from strategic.orders import Orders
from strategic.situation import Situation
from strategic.squad import Roster
from tactical.config import TacticalConfig


@dataclass(frozen=True)
class Request:
    """A squad asks production to bring a role up to a count."""

    role: str
    count: int
    urgency: float
    """Of several, the highest is served first. From 1, the buildings that it needs are put up too."""
    asker: str
    account: str = "special"


@dataclass
class Tally:
    built: Counter[str] = field(default_factory=Counter)
    spent: Counter[str] = field(default_factory=Counter)
    powers_used: Counter[str] = field(default_factory=Counter)
    first_attack_tick: int | None = None


class Post:
    def __init__(self, battlefield: Battlefield, brief: Brief, tactics: TacticalConfig, seed: int) -> None:
        self.field = battlefield
        self.brief = brief
        self.tactics = tactics
        self.random = random.Random(seed)
        self.orders = Orders(battlefield)
        self.roster = Roster(self)
        self.situation = Situation(self)
        self.objectives = Objectives(self)
        self.works = Works(self)
        self.tally = Tally(spent=self.works.treasury.spent)
        self.requests: list[Request] = []
        """Made afresh each time the missions recruit."""
        self.calls: dict[int, tuple[complex, int]] = {}
        """Calls for support, by squad: where, and the tick."""
        self.marks: dict[str, int] = {}
        """The ticks at which things last happened, by name."""
        self.tactical_seconds = 0.0

    @property
    def config(self) -> StrategicConfig:
        return self.brief.config

    def request(self, role: str, count: int, urgency: float, asker: str, account: str = "special") -> None:
        self.requests.append(Request(role, count, urgency, asker, account))

    def since(self, mark: str) -> float:
        return self.field.tick - self.marks[mark] if mark in self.marks else float("inf")

    def mark(self, mark: str) -> None:
        self.marks[mark] = self.field.tick

    def due(self, mark: str, ticks: float) -> bool:
        """True at most once in so many ticks."""
        if self.since(mark) < ticks:
            return False
        self.mark(mark)
        return True

    def open_call(self, ticks: int = 250) -> complex | None:
        """Where support was last called for, if that was lately."""
        place, tick = max(self.calls.values(), key=lambda call: call[1], default=(0j, -ticks))
        return place if self.field.tick - tick < ticks else None
