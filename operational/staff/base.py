"""What a staff is told, and what it answers."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

from operational.config import OperationalConfig
from operational.doctrine import Doctrine
from operational.records import Event, ModelCall, Source
from operational.situation import Situation


@dataclass(frozen=True)
class Spell:
    """How one doctrine fared, in credits."""

    name: str
    start: int
    end: int
    destroyed: float
    lost: float


@dataclass(frozen=True)
class Briefing:
    directive: str
    doctrine: Doctrine
    """The one in force."""
    config: OperationalConfig
    situation: Situation | None = None
    """None before the battle."""
    events: tuple[Event, ...] = ()
    """Those that the staff has not yet answered."""
    earlier_events: tuple[Event, ...] = ()
    spells: tuple[Spell, ...] = ()
    """The last doctrines, the one in force last."""
    first: bool = False
    """Whether the staff has yet to give its first answer."""

    @property
    def tick(self) -> int:
        return self.situation.tick if self.situation else 0

    @property
    def trigger(self) -> str:
        return ",".join(dict.fromkeys(event.kind for event in self.events)) or ("start" if self.first else "timer")

    def happened(self, *kinds: str) -> list[Event]:
        return [event for event in self.events if event.kind in kinds]


@dataclass(frozen=True)
class Advice:
    doctrine: Doctrine | None = None
    """None keeps the doctrine in force."""
    notes: tuple[str, ...] = ()
    """What was chosen, changed or mended."""
    warning: str = ""
    """For the user, who is told once."""
    failed: bool = False
    """The staff could not answer. It is asked the same again after a wait."""
    call: ModelCall | None = None


class Staff(ABC):
    """Writes doctrine. A staff of one's own needs only `advise`."""

    source: Source = "offline"
    instant = False
    """An instant staff is asked on the game's thread and heard at once. Any other works on a thread of its own."""

    @abstractmethod
    def advise(self, briefing: Briefing) -> Advice:
        """Never called again before it has returned. An exception counts as a failure, and play goes on."""

    def check(self) -> None:  # noqa: B027
        """Raise `InputError` before the match if the staff cannot work."""
