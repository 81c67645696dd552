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
"""A notice is shown to the user, and does not trigger a review by the staff."""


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
    """A `line` comes from the user or an ally, and gets one `reply`.

    If the staff needs time, `received` comes first. A `report` gives an order's progress, and a `notice` is something
    that the staff says unasked.
    """
    text: str
    line: int = 0
    """The number of this line, or of the line that this answers, counting from 1."""
    unread: tuple[str, ...] = ()
    """In a reply, the parts of the line that were not understood."""
    speaker: str = ""
    """In a line, the ally who said it. Empty for the user."""


class OrderRecord(Frozen):
    """An order and its status at one time."""

    id: int
    tick: int
    """When it was given, or last amended."""
    text: str
    """The words with which the order was given."""
    meaning: str = ""
    """The order as it was understood, in the order language."""
    by: Giver = "user"
    status: OrderStatus = "waiting"
    reason: str = ""
    since: int = 0
    """The tick from which it has had this status."""


class ModelCall(Frozen):
    tick: int
    """The tick at which the call was made."""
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
