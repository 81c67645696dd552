"""What the records hold. A key added later must be `NotRequired`; doctrines and configs are plain tables."""

import json
from typing import Annotated, Any, Literal, NotRequired, TypeVar

import numpy as np
from pydantic import Field, TypeAdapter, ValidationError
from pydantic_core import PydanticSerializationError, to_json, to_jsonable_python
from typing_extensions import TypedDict

from bridge.messages import Hello
from stavka.recording.container import CorruptRecord
from strategic.trees.cause import ARMY as ARMY
from strategic.trees.cause import BASE as BASE
from strategic.trees.cause import ORDERS as ORDERS

Table = dict[str, Any]
Count = Annotated[int, Field(ge=0, lt=2**32)]
Place = tuple[float, float]
Parsed = TypeVar("Parsed")

SIDES = ("units", "buildings", "enemies", "allies")
_MOST_ARMS = 3000


class Kind(TypedDict):
    role: str
    arm: str
    centre: Place
    """The offset of its centre from its top left cell."""


class RegionNote(TypedDict):
    name: str
    centre: Place


class Header(TypedDict):
    release: str
    engine: str
    map: str
    opponent: str
    seed: int
    lockstep: bool
    options: Table
    plugins: list[str]
    hello: Hello
    columns: Annotated[list[str], Field(min_length=12, max_length=64)]
    kinds: Annotated[list[Kind], Field(max_length=1000)]
    regions: list[RegionNote]
    region_of_cell: list[int]
    causes: NotRequired[bool]
    """Whether the causes of commands and the decisions in fights were recorded. Release 0.1.0 recorded neither."""


NodeType = Literal["first_of", "sequence", "parallel", "decorator", "composite", "condition", "action"]


class Node(TypedDict):
    id: str
    name: str
    type: NodeType
    parent: int
    behaviour: NotRequired[str]
    """The class of a node that is not one of Stavka's own."""
    sign: NotRequired[str]
    source: NotRequired[str]
    threshold: NotRequired[float]
    """Absent if the threshold is itself measured at each run."""


class TreeStatuses(TypedDict):
    """A tree's statuses from this tick on, a letter a node."""

    tick: Count
    owner: Count
    shape: Count
    statuses: Annotated[str, Field(pattern="^[RSFI]*$")]


class PlanNote(TypedDict):
    """By name, the shape of each tree that a doctrine and a config compile to."""

    tick: Count
    shapes: dict[str, Count]
    active: NotRequired[list[Count]]
    """The ids of the orders that are under way."""
    bent: NotRequired[dict[str, float]]
    """Where the doctrine in effect differs from the one that was given: the values that those orders set."""
    bent_by: NotRequired[dict[str, list[Count]]]
    """For each of these fields, the ids of the orders that changed it. Recordings of 0.2.0 lack this."""


class Change(TypedDict):
    tick: Count
    doctrine: Table
    source: str
    trigger: str
    notes: list[str]


class Settings(TypedDict):
    tick: Count
    layers: dict[str, Table]


class Directive(TypedDict):
    tick: Count
    text: str


class EventNote(TypedDict):
    tick: Count
    kind: str
    text: str
    subject: NotRequired[str]
    cause: NotRequired[str]


class RemarkNote(TypedDict):
    tick: Count
    kind: str
    text: str
    line: Count
    unread: list[str]
    speaker: NotRequired[str]


class OrderNote(TypedDict):
    """An order was given or amended, or its status changed."""

    tick: Count
    id: Count
    text: str
    meaning: str
    by: str
    status: str
    reason: str


class OrderStateNote(TypedDict):
    """The state of an order in the tree of orders."""

    id: Count
    status: str
    reason: str
    places: dict[str, Place]


class ChartSample(TypedDict):
    tick: Count
    money: float
    income: float
    army: float
    kills: float | None
    losses: float | None
    spent: dict[str, float]
    milliseconds: dict[str, float]
    """For each layer, the mean time per state since the last sample."""
    fighting: int
    """The most units under tactical command at once, since the last sample."""


ReadingNote = tuple[str, Any, str, Any, bool, str]
"""A gauge, its value, the comparison (`is` for yes or no), the threshold, whether that held, and what set it."""


class WantNote(TypedDict):
    what: str
    count: int | None
    """None asks for one more, and 0 asks only for the prerequisites."""
    urgency: float
    asker: str
    state: str
    reason: str
    owner: NotRequired[Count]
    node: NotRequired[str]
    """The tree and the node that stated it."""


class CauseNote(TypedDict):
    tick: int
    """The tick of the readings. A want may be older than the command that it causes."""
    owner: Count
    node: str
    readings: list[ReadingNote]
    subject: NotRequired[str]
    want: NotRequired[WantNote]
    scored: NotRequired[bool]
    """Whether the tactical scorer gave the command. If so, the scores are in the owner's fight in that frame."""


class SquadChangeNote(TypedDict):
    squad: Count
    mission: str
    event: str
    """`formed`, `reassigned`, or how it ended: `disbanded`, `gone`, or `joined` and a squad's name."""
    cause: CauseNote


class ScoreNote(TypedDict):
    """By unit, the score of what it picked, and that score's terms in the order of `names`."""

    units: list[int]
    names: list[str]
    terms: list[list[float]]
    scores: list[float]


class FightNote(TypedDict):
    """What the scorer decided for a squad. Each list has one entry for each unit."""

    squad: Count
    units: list[int]
    foes: list[int]
    """The ids of all the enemies that it could choose from."""
    manoeuvres: dict[str, list[float]]
    taken: NotRequired[list[int]]
    """The index in `manoeuvres` of the one that won, or -1 for none."""
    acts: list[str]
    targets: list[int]
    x: list[int]
    y: list[int]
    striding: list[int]
    """The ids of units that are left to finish an earlier move."""
    target_scores: NotRequired[ScoreNote]
    tile_scores: NotRequired[ScoreNote]
    own_tiles: NotRequired[list[float]]


class Notes(TypedDict, total=False):
    """All that the timeline needs. `ticks` are those of the frames record before it."""

    ticks: list[Count]
    shapes: list[Annotated[list[Node], Field(min_length=1, max_length=5000)]]
    runs: list[TreeStatuses]
    plans: list[PlanNote]
    doctrines: list[Change]
    settings: list[Settings]
    directives: list[Directive]
    conversation: list[RemarkNote]
    orders: list[OrderNote]
    events: list[EventNote]
    calls: list[Table]
    postings: list[SquadChangeNote]
    samples: list[ChartSample]
    results: list[Table]


class SquadState(TypedDict):
    number: Count
    mission: str
    phase: str
    """What it is doing."""
    members: list[int]
    objective: Place | None
    waypoint: Place | None
    intent: Table | None
    ran: NotRequired[int]
    """The tick of its tree's last run, whose decisions apply until the next run."""


class TreeReading(TypedDict):
    """The readings of a tree's conditions, in the order of its nodes."""

    owner: Count
    values: list[Any]
    thresholds: list[Any]
    """Numbers, unless a plugin's gauge is at fault."""


class Frame(TypedDict):
    rows: tuple[Count, Count, Count, Count]
    """The actors' rows, keyed by `SIDES`."""
    squads: list[SquadState]
    orders: list[Table]
    ore: list[tuple[int, int, int]]
    readings: list[TreeReading]
    """A record's first frame has the readings of every tree, and later frames only those of trees that ran."""
    causes: NotRequired[list[CauseNote]]
    because: NotRequired[list[list[Count]]]
    """For each command, the index in `causes` of each actor's cause, or of one cause for all."""
    fights: NotRequired[list[FightNote]]
    dockets: NotRequired[list[OrderStateNote]]
    """The states of the orders. Present in a record's first frame, and whenever they change."""
    outlook: NotRequired[Table]
    """The strategic assessment. Present in a record's first frame, and then at intervals."""


HEADER_TYPE, NOTES_TYPE, FRAMES_TYPE = TypeAdapter(Header), TypeAdapter(Notes), TypeAdapter(list[Frame])


def _plain(value: object) -> Any:
    return value.tolist() if isinstance(value, np.generic | np.ndarray) else str(value)


def encoded(content: object) -> bytes:
    try:
        return to_json(content, inf_nan_mode="strings", fallback=_plain)
    except PydanticSerializationError:  # Half a surrogate pair, as in a model's reply that was cut short.
        plain = to_jsonable_python(content, inf_nan_mode="strings", fallback=_plain)
        return json.dumps(plain, ensure_ascii=False).encode(errors="replace")


def decoded(adapter: TypeAdapter[Parsed], text: bytes) -> Parsed:
    try:
        return adapter.validate_json(text)
    except ValidationError:
        raise CorruptRecord("a record's contents do not match its kind") from None


def workable(hello: Hello) -> Hello:
    """Check a header's size. Raises `ValueError` if its rules would take too long to process."""
    if sum(1 + len(weapon.warheads) for actor in hello.catalogue for weapon in actor.weapons) > _MOST_ARMS:
        raise ValueError(f"the rules have more than {_MOST_ARMS} weapons and warheads")
    return hello


def place(point: complex) -> Place:
    return point.real, point.imag
