"""The one decision function: a state in, orders out."""

import time

from battlefield.field import Battlefield
from bridge.commands import Command
from bridge.messages import GameState, Hello
from operational.dispatches import OffensiveStatus
from operational.doctrine import Doctrine
from strategic.brief import Brief
from strategic.compiler import compile_plan
from strategic.config import StrategicConfig
from strategic.headquarters import Headquarters
from strategic.post import Post, Tally
from tactical.config import TacticalConfig


class Commander:
    """Does no I/O. The same config, seed, states and doctrines give the same orders."""

    def __init__(
        self, hello: Hello, strategic: StrategicConfig, tactical: TacticalConfig, doctrine: Doctrine, seed: int
    ) -> None:
        self.field = Battlefield(hello)
        self.post = Post(self.field, Brief(doctrine, strategic), tactical, seed)
        self.headquarters = Headquarters(self.post, compile_plan(doctrine, strategic))
        self.timings = {"battlefield": 0.0, "strategic": 0.0, "tactical": 0.0}
        """Seconds that each layer took in the last step."""

    def step(self, state: GameState) -> list[Command]:
        started = time.perf_counter()
        self.field.update(state)
        seen = time.perf_counter()
        self.post.tactical_seconds = 0.0
        commands = self.headquarters.step()
        tactical = self.post.tactical_seconds
        self.timings = {
            "battlefield": seen - started,
            "strategic": time.perf_counter() - seen - tactical,
            "tactical": tactical,
        }
        return commands

    def adopt(self, doctrine: Doctrine) -> None:
        """Play this doctrine from the next step."""
        self.headquarters.adopt(compile_plan(doctrine, self.post.brief.config))

    def reconfigure(self, strategic: StrategicConfig, tactical: TacticalConfig) -> None:
        self.post.tactics = tactical
        self.headquarters.adopt(compile_plan(self.doctrine, strategic))

    @property
    def doctrine(self) -> Doctrine:
        return self.post.brief.doctrine

    @property
    def offensive(self) -> OffensiveStatus | None:
        return self.post.objectives.status

    @property
    def tally(self) -> Tally:
        return self.post.tally

    @property
    def faults(self) -> list[str]:
        return self.headquarters.faults
