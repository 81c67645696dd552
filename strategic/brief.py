"""A doctrine and the config, read together."""

from dataclasses import dataclass
from operator import attrgetter

from groundwork.settings import between
from operational.doctrine import Doctrine
from strategic.config import StrategicConfig
from strategic.tree import Limit


@dataclass(frozen=True)
class Brief:
    doctrine: Doctrine
    config: StrategicConfig

    def setting(self, key: str) -> Limit:
        return Limit(attrgetter(key)(self.config), key)

    def weight(self, field: str) -> Limit:
        return Limit(getattr(self.doctrine, field), field)

    def by(self, field: str, key: str) -> Limit:
        """The value that a doctrine weight picks between a setting's `_low` and `_high`."""
        low, high = attrgetter(f"{key}_low", f"{key}_high")(self.config)
        return Limit(between(low, high, getattr(self.doctrine, field)), f"{field}, {key}_low, {key}_high")

    def opens(self, field: str, gate: str) -> bool:
        """Whether a doctrine weight reaches a gate. Exactly on the gate counts."""
        weight: float = getattr(self.doctrine, field)
        return weight > 0 and weight >= getattr(self.config.gates, gate)

    def forbids(self, arm: str) -> bool:
        """Whether the doctrine gives an arm no weight at all. Nothing of it is then built, whoever asks."""
        return not getattr(self.doctrine, f"{arm}_weight")
