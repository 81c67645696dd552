"""The interface of a staff."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

from operational.doctrine.model import Doctrine
from operational.records import ModelCall, Source
from operational.staff.briefing import Briefing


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
    unread: tuple[str, ...] = ()
    """The parts of `Briefing.said` that it did not understand, and so did nothing about."""
    offer: str = ""
    """A question that offers the nearest order. If the answer is "yes", the offline staff is given the line again."""


@dataclass(frozen=True)
class Hindsight:
    lessons: tuple[str, ...] = ()
    """For the memory, a sentence each."""
    call: ModelCall | None = None


class Staff(ABC):
    """Writes doctrine. A staff of one's own needs only `advise`."""

    source: Source = "offline"
    instant = False
    """An instant staff is asked on the game's thread and heard at once. Any other works on a thread of its own."""

    @abstractmethod
    def advise(self, briefing: Briefing) -> Advice:
        """Never called again before it has returned. An exception counts as a failure, and play goes on."""

    def debrief(self, briefing: Briefing, report: str) -> Hindsight:
        """Once, after a match that has a memory, on another thread. `report` is the after-action report."""
        return Hindsight()

    def check(self) -> None:  # noqa: B027
        """Raise `InputError` before the match if the staff cannot work."""
