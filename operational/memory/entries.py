"""What is stored about a match, and what is recalled before one. The only free text is a model's lessons."""

from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field

from battlefield.vocabulary import ROLE_NAMES
from bridge.messages import Result
from groundwork.problems import plain

MOST_LESSON_CHARACTERS = 240
MOST_ATTACKS = 4
SABOTEURS = ("engineer", "tanya", "spy", "demo_truck")
"""Roles of which a single unit can cost us a building."""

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
"""`ByRole` is sorted largest first, and `TickByRole` earliest first. Keys that are not roles are dropped."""
Edge = Annotated[float, Field(ge=0.01, le=100)]
"""How many times harder than the rules say the enemy hits, by the lobby's handicaps."""


class Stored(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)


class Attack(Stored):
    """One enemy attack on our base or our harvesters."""

    tick: Amount
    target: Literal["base", "harvesters"] = "base"
    forces: ByRole = {}
    """How many units of each role took part."""
    worth: Amount = 0
    harm: Amount = 0
    """These two are in credits: the attackers' value, and what they destroyed."""
    speed: float = Field(default=0, ge=0, le=1000)
    """The attackers' median speed, in cells a tick."""


class OpponentProfile(Stored):
    """What an enemy was seen to do."""

    attacks: tuple[Attack, ...] = Field(default=(), max_length=MOST_ATTACKS)
    """In order of time."""
    first_seen: TickByRole = {}
    massed: ByRole = {}
    """The total value of the units and towers seen, by role."""
    killers: ByRole = {}
    """The value of ours that each enemy role destroyed."""


class Returns(Stored):
    """For each role of our units and towers, the credits built, destroyed by it, and lost."""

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
    """The distance from our base to the enemy's."""
    course: Choices | None = None
    """What the offline staff chose. None if the user, a model or a plugin also made choices in the match."""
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
    """The date, for people who read the file. It affects nothing."""
    encounter: PastMatch | None = None
    lesson: Lesson = ""


class Recollection(Stored):
    """Everything that the memory contributes to one match. A recording stores it, to repeat without the memory."""

    results: tuple[Result, ...] = ()
    """The results of the latest matches against this opponent, oldest first."""
    edge: Edge = 1
    enemy: OpponentProfile = OpponentProfile()
    """What to expect on this map. Its attacks are the first, and the costliest if that is a later one."""
    returns: Returns = Returns()
    course: Choices = Choices()
    lessons: tuple[Lesson, ...] = ()
    """The most relevant first."""
