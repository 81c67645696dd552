"""What a staff is told."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from operational.config import OperationalConfig
from operational.doctrine.model import Doctrine
from operational.doctrine.names import MapTypes
from operational.memory.entries import Recollection
from operational.memory.lessons import lesson_lines
from operational.records import Event
from operational.reports import OrderReport
from operational.situation.assessment import Situation


@dataclass(frozen=True)
class DoctrinePeriod:
    """The credits destroyed and lost under one doctrine."""

    name: str
    start: int
    end: int
    destroyed: float
    lost: float


@dataclass(frozen=True)
class Briefing:
    directive: str
    """The user's latest line that was not a question."""
    doctrine: Doctrine
    """The doctrine in force."""
    config: OperationalConfig
    situation: Situation | None = None
    """None before the battle."""
    events: tuple[Event, ...] = ()
    """The events that the staff has not yet answered."""
    earlier_events: tuple[Event, ...] = ()
    periods: tuple[DoctrinePeriod, ...] = ()
    """The results of the most recent doctrines, ending with the one in force."""
    first: bool = False
    """Whether the staff has yet to give its first answer."""
    said: str = ""
    """The line to answer, if any; at the start, the directive.

    A staff may add or withdraw the user's orders only in answer to a line.
    """
    speaker: str = ""
    """The ally who said it, by name. Empty for the user."""
    confirmed: bool = False
    """Whether the speaker has accepted, with "yes", the order that was suggested for `said`."""
    earlier_lines: tuple[str, ...] = ()
    """What the user said before, oldest first, questions aside."""
    before: Doctrine | None = None
    """The doctrine before the last line that changed it, so that the line can be undone."""
    reports: tuple[OrderReport, ...] = ()
    """The status of each order in the doctrine."""
    next_id: int = 1
    """The first id that no order of this match has had."""
    recalled: Recollection | None = None
    """What the memory holds on this opponent. It is information, and never an order."""
    map_names: Mapping[str, str] = field(default_factory=dict)
    """The names that this match's rules have and the stock rules lack, each with its arm. A type appears under its
    code and under its spelt title, such as `htank` and `hover_tank`."""
    map_types: MapTypes = field(default_factory=dict)
    """The same names, each with its type's code and role as well, for `names.covers` and `names.overlap`."""

    @property
    def shows_lessons(self) -> bool:
        """Whether to show a model its lessons.

        They are left out when it answers a line, as it could then turn them into orders of the user's.
        """
        return bool(self.recalled and not self.said and lesson_lines(self.recalled))

    @property
    def tick(self) -> int:
        return self.situation.tick if self.situation else 0

    @property
    def trigger(self) -> str:
        return ",".join(dict.fromkeys(event.kind for event in self.events)) or ("start" if self.first else "timer")

    def happened(self, *kinds: str) -> list[Event]:
        return [event for event in self.events if event.kind in kinds]
