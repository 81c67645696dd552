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
    """What the staff chose, changed or corrected."""
    warning: str = ""
    """A warning that is shown to the user once."""
    failed: bool = False
    """Whether the staff failed to answer. It is asked again after a wait."""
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
    """An instant staff runs on the game's thread, and its answer applies at once. Any other runs on its own thread."""

    @abstractmethod
    def advise(self, briefing: Briefing) -> Advice:
        """Answer a briefing. Calls never overlap. An exception counts as a failure, and the match continues."""

    def debrief(self, briefing: Briefing, report: str) -> Hindsight:
        """Draw lessons from the after-action `report`.

        Called once, on another thread, after a match that has a memory.
        """
        return Hindsight()

    def check(self) -> None:  # noqa: B027
        """Raise `InputError` before the match if the staff cannot work."""
