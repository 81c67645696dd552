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
    """How one doctrine fared, in credits."""

    name: str
    start: int
    end: int
    destroyed: float
    lost: float


@dataclass(frozen=True)
class Briefing:
    directive: str
    """The user's latest line, questions aside."""
    doctrine: Doctrine
    """The one in force."""
    config: OperationalConfig
    situation: Situation | None = None
    """None before the battle."""
    events: tuple[Event, ...] = ()
    """Those that the staff has not yet answered."""
    earlier_events: tuple[Event, ...] = ()
    periods: tuple[DoctrinePeriod, ...] = ()
    """The last doctrines, the one in force last."""
    first: bool = False
    """Whether the staff has yet to give its first answer."""
    said: str = ""
    """The user's line that this question is about, if any: at the start, the directive. Only in answer to one may a
    staff add or withdraw the user's orders."""
    speaker: str = ""
    """The ally who said it, by name. Empty for the user."""
    confirmed: bool = False
    """Whether the speaker has said "yes" to the nearest order to `said`."""
    earlier_lines: tuple[str, ...] = ()
    """What the user said before, oldest first, questions aside."""
    before: Doctrine | None = None
    """As it was before the last line that changed it, so that this can be undone."""
    reports: tuple[OrderReport, ...] = ()
    """How each order of the doctrine stands."""
    next_id: int = 1
    """The first id that no order of this match has had."""
    recalled: Recollection | None = None
    """What a memory holds on this opponent. It is data, and binds nobody."""
    map_names: Mapping[str, str] = field(default_factory=dict)
    """The names that this match's rules have and the stock rules lack, each with its arm. A type appears under its
    code and under its spelt title, such as `htank` and `hover_tank`."""
    map_types: MapTypes = field(default_factory=dict)
    """The same names, each with its type's code and role as well, for `names.covers` and `names.overlap`."""

    @property
    def shows_lessons(self) -> bool:
        """A model's answer to a line can give orders in the user's name, so it is shown none beside a line."""
        return bool(self.recalled and not self.said and lesson_lines(self.recalled))

    @property
    def tick(self) -> int:
        return self.situation.tick if self.situation else 0

    @property
    def trigger(self) -> str:
        return ",".join(dict.fromkeys(event.kind for event in self.events)) or ("start" if self.first else "timer")

    def happened(self, *kinds: str) -> list[Event]:
        return [event for event in self.events if event.kind in kinds]
