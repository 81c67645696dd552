"""What is kept of a match, and what is recalled before one. But for a lesson's words, it is all numbers and roles."""

from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field

from battlefield.vocabulary import ROLE_NAMES
from bridge.messages import Result
from groundwork.problems import plain

MOST_LESSON_CHARACTERS = 240
MOST_ATTACKS = 4
SABOTEURS = ("engineer", "tanya", "spy", "demo_truck")
"""The roles of which one alone can cost us a building."""

MapKind = Literal["small", "large", "islands"]


def _one_line(most: int) -> Any:
    return BeforeValidator(lambda text: plain(text, most) if isinstance(text, str) else text)


def _roles_in_order(sign: int) -> Any:
    return AfterValidator(
        lambda by: {role: by[role] for role in sorted(by.keys() & ROLE_NAMES, key=lambda one: (sign * by[one], one))}
    )


Label = Annotated[str, _one_line(200)]
Lesson = Annotated[str, _one_line(MOST_LESSON_CHARACTERS)]
Amount = Annotated[int, Field(ge=0, lt=2**53)]
ByRole = Annotated[dict[str, Amount], _roles_in_order(-1)]
TickByRole = Annotated[dict[str, Amount], _roles_in_order(1)]
"""The largest first, and the earliest first. A key that is no role is dropped."""
Edge = Annotated[float, Field(ge=0.01, le=100)]
"""How many times harder than the rules say the enemy hits, by the lobby's handicaps."""


class Stored(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)


class Attack(Stored):
    """One attack on our ground."""

    tick: Amount
    target: Literal["base", "harvesters"] = "base"
    forces: ByRole = {}
    """How many came."""
    worth: Amount = 0
    harm: Amount = 0
    """These two are in credits: what came, and what it destroyed."""
    speed: float = Field(default=0, ge=0, le=1000)
    """Of its main body, in cells a tick."""


class OpponentProfile(Stored):
    """What an enemy was seen to do."""

    attacks: tuple[Attack, ...] = Field(default=(), max_length=MOST_ATTACKS)
    """In order of time."""
    first_seen: TickByRole = {}
    massed: ByRole = {}
    """Credits of its units and towers that were seen in all."""
    killers: ByRole = {}
    """Credits of ours that each destroyed."""


class Returns(Stored):
    """What our own fighters and towers came to, in credits."""

    fielded: ByRole = {}
    destroyed: ByRole = {}
    lost: ByRole = {}


class Choices(Stored):
    """What the offline staff chose to play."""

    opening: Label = ""
    precautions: tuple[Label, ...] = Field(default=(), max_length=32)


class PastMatch(Stored):
    """How one match went."""

    result: Result
    ticks: Amount
    margin: float = Field(ge=-4, le=4)
    edge: Edge = 1
    level: float = Field(default=4, ge=0, le=4)
    cells: Amount = 0
    """From our base to the enemy's."""
    course: Choices | None = None
    """None if the user, a model or a plugin had a say, so that the result tells nothing of the staff's choice."""
    enemy: OpponentProfile = OpponentProfile()
    returns: Returns = Returns()


class MemoryEntry(Stored):
    """One entry of a memory: a match, or a lesson that a model drew from one."""

    version: Literal[1] = 1
    opponent: Label
    engine: Label = "openra"
    ground: MapKind
    map: Label = ""
    seed: Amount = 0
    when: Label = ""
    """For whoever reads the memory. It decides nothing."""
    encounter: PastMatch | None = None
    lesson: Lesson = ""


class Recollection(Stored):
    """All that a memory gives to one match. A recording keeps it, so the match repeats without the memory."""

    results: tuple[Result, ...] = ()
    """Of the latest matches against this opponent, oldest first."""
    edge: Edge = 1
    enemy: OpponentProfile = OpponentProfile()
    """What to expect on this map. Its attacks are the first, and the costliest if that is a later one."""
    returns: Returns = Returns()
    course: Choices = Choices()
    lessons: tuple[Lesson, ...] = ()
    """The most apt first."""
