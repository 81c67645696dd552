"""The one decision function: a state in, orders out."""

import time
from collections import Counter
from typing import NamedTuple

from battlefield.field import Battlefield
from bridge.commands import Command
from bridge.messages import GameState, Hello
from operational.doctrine.model import Doctrine
from operational.reports import StatusReport
from strategic.army.command_buffer import SentCommand
from strategic.compiler import compile_plan
from strategic.config import StrategicConfig
from strategic.headquarters import Headquarters
from strategic.trees.cause import Faults
from tactical.config import TacticalConfig


class Tally(NamedTuple):
    """What the commander has done so far in the match."""

    built: Counter[str]
    spent: Counter[str]
    powers_used: Counter[str]
    first_attack_tick: int | None


class Commander:
    """Does no I/O. The same config, seed, states and doctrines give the same orders."""

    def __init__(
        self, hello: Hello, strategic: StrategicConfig, tactical: TacticalConfig, doctrine: Doctrine, seed: int
    ) -> None:
        self.field = Battlefield(hello)
        self.headquarters = Headquarters(self.field, compile_plan(doctrine, strategic), tactical, seed)
        self.army = self.headquarters.army
        self.sent: list[SentCommand] = []
        """The last step's commands, with their causes."""
        self.timings = {"battlefield": 0.0, "strategic": 0.0, "tactical": 0.0}
        """Seconds that each layer took in the last step."""

    def step(self, state: GameState) -> list[Command]:
        started = time.perf_counter()
        self.field.update(state)
        seen = time.perf_counter()
        self.sent = self.headquarters.step()
        tactical = self.headquarters.trace.tactical_seconds
        self.timings = {
            "battlefield": seen - started,
            "strategic": time.perf_counter() - seen - tactical,
            "tactical": tactical,
        }
        return [sent.command for sent in self.sent]

    def adopt(self, doctrine: Doctrine) -> None:
        """Play this doctrine from the next step."""
        self.headquarters.adopt(compile_plan(doctrine, self.army.policy.config))

    def reconfigure(self, strategic: StrategicConfig, tactical: TacticalConfig) -> None:
        self.army.tactics = tactical
        self.headquarters.adopt(compile_plan(self.doctrine, strategic))

    def shutdown(self) -> None:
        """Stop the trees, once the match is over. Calling it again does nothing."""
        self.headquarters.shutdown()

    @property
    def doctrine(self) -> Doctrine:
        return self.headquarters.plan.doctrine

    @property
    def status(self) -> StatusReport:
        return self.headquarters.status

    @property
    def tally(self) -> Tally:
        army, production = self.army, self.headquarters.base.production
        return Tally(production.delivered, production.treasury.spent, army.powers.used, army.reports.first_attack_tick)

    @property
    def faults(self) -> Faults:
        return self.headquarters.trace.faults
