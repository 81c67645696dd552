"""What the operational layer keeps of a match. Each is plain JSON, for recordings."""

from typing import Literal

from pydantic import BaseModel, ConfigDict

from operational.doctrine.model import Doctrine
from operational.doctrine.orders import Giver
from operational.reports import OrderStatus

Source = Literal["seed", "file", "offline", "llm"]
EventKind = Literal[
    "first_contact",
    "enemy_base_found",
    "phase_change",
    "key_building_lost",
    "army_devastated",
    "economy_crisis",
    "countered",
    "superweapon_ready",
    "offensive_won",
    "offensive_overdue",
    "need",
    "directive_changed",
    "notice",
]
"""A notice is for the user, and asks nothing of the staff."""


class Frozen(BaseModel):
    model_config = ConfigDict(frozen=True)


class Event(Frozen):
    tick: int
    kind: EventKind
    text: str
    subject: str = ""
    """The arm, role, phase, region or directive that it is about."""
    cause: str = ""
    """The arm that did the harm, if one was seen."""


class DoctrineChange(Frozen):
    tick: int
    doctrine: Doctrine
    source: Source
    trigger: str
    """`start`, `timer`, or the kinds of the events that asked for it, joined by commas."""
    notes: tuple[str, ...] = ()


class Remark(Frozen):
    """One turn of the conversation."""

    tick: int
    kind: Literal["line", "received", "reply", "report", "notice"]
    """A `line` is the user's or an ally's, and gets one `reply`; before it comes `received`, if the staff needs time.
    A `report` tells of an order, and a `notice` is the staff's own."""
    text: str
    line: int = 0
    """The number of the line that it is or answers, from 1."""
    unread: tuple[str, ...] = ()
    """In a reply, the parts of the line that were not understood."""
    speaker: str = ""
    """In a line, the ally who said it. Empty for the user."""


class OrderRecord(Frozen):
    """How one order stood."""

    id: int
    tick: int
    """When it was given, or last amended."""
    text: str
    """The words that gave it."""
    meaning: str = ""
    """What they were taken to mean."""
    by: Giver = "user"
    status: OrderStatus = "waiting"
    reason: str = ""
    since: int = 0
    """The tick from which it has had this status."""


class ModelCall(Frozen):
    tick: int
    """When it was asked."""
    model: str = ""
    trigger: str = ""
    prompt: str = ""
    reply: str = ""
    latency: float = 0.0
    """In seconds."""
    prompt_tokens: int = 0
    reply_tokens: int = 0
    cost: float = 0.0
    """In US dollars; 0 where the price is not known."""
    error: str = ""

    @property
    def tokens(self) -> int:
        return self.prompt_tokens + self.reply_tokens


class Usage(Frozen):
    calls: int = 0
    tokens: int = 0
    cost: float = 0.0
    failures: int = 0
