"""A match's description and its result."""

import math
from dataclasses import dataclass, field, replace

from pydantic import BaseModel, ConfigDict, Field

from bridge.messages import Hello, Result
from operational.records import OrderRecord, Remark, Usage
from stavka.match.timeline import Moment

ENGINE_TITLES = {"openra": "OpenRA", "arena": "the arena"}
MAX_MARGIN = 4
_SPEED_HALF_LIFE_TICKS = 12_000


@dataclass(frozen=True)
class MatchInfo:
    """What identifies a match before it has a result. `MatchResult` has the same fields."""

    engine: str = "openra"
    map: str = ""
    opponent: str = ""
    seed: int = 1
    ally: str = ""
    free_for_all: bool = False
    handicap: int = 0
    opponent_handicap: int = 0
    options: dict[str, str] = field(default_factory=dict)
    engine_version: str = ""
    map_digest: str = ""

    def completed(self, hello: Hello) -> "MatchInfo":
        """A copy with the lobby's details, which a live game only tells us in its hello."""
        return replace(
            self,
            map=self.map or (hello.map.name if hello.map else ""),
            opponent=self.opponent or "+".join(sorted(party.player for party in hello.opponents)) or "unknown",
            ally=self.ally or "+".join(sorted(party.player for party in hello.allies)),
            handicap=hello.handicap,
            opponent_handicap=min((party.handicap for party in hello.opponents), default=0),
            options=dict(sorted((one.id, one.value) for one in hello.lobby if one.value != one.default)),
        )


class DoctrineUse(BaseModel):
    tick: int
    name: str
    source: str
    """`seed`, `file`, `offline` or `llm`."""


class MatchResult(BaseModel):
    """One line of `--json`. Later releases only add keys."""

    model_config = ConfigDict(frozen=True)

    engine: str
    map: str
    seed: int
    faction: str
    opponent: str
    result: Result
    ticks: int = 0
    kills_value: int = 0
    losses_value: int = 0
    earned: int = 0
    built: dict[str, int] = {}
    spent: dict[str, int] = {}
    powers_used: dict[str, int] = {}
    first_attack_tick: int | None = None
    base_found_tick: int | None = None
    timeline: list[Moment] = Field(default=[], repr=False)
    doctrines: list[DoctrineUse] = []
    orders: list[OrderRecord] = []
    conversation: list[Remark] = []
    usage: Usage = Usage()
    spawns: list[int] = []
    opponent_factions: list[str] = []
    ally: str = ""
    ally_factions: list[str] = []
    survived: bool | None = None
    allies_survived: list[bool] = []
    """A team can win though some of it has been knocked out."""
    free_for_all: bool = False
    handicap: int = 0
    opponent_handicap: int = 0
    options: dict[str, str] = {}
    """The lobby options that were not at the map's defaults."""
    engine_version: str = ""
    map_digest: str = ""
    """A hash of the map, if it does not come with the game."""
    level: float | None = None
    commander_seconds: float = 0.0
    engine_seconds: float = 0.0
    decision_ms_p99: float = 0.0
    orders_per_minute: int = 0
    """The most orders that it gave in any one minute."""
    digest: str = ""
    faults: int = 0
    """How many times a squad's tree raised an exception."""
    error: str = ""
    baseline: bool = False
    """Whether a ladder played it with the config of `--compare`."""
    staff: str = ""
    """The staff that played it, in a ladder that compares staffs."""

    @property
    def trade(self) -> float:
        """From -1, when only we lost anything, to 1, when only they did."""
        return (self.kills_value - self.losses_value) / max(1, self.kills_value + self.losses_value)

    @property
    def margin(self) -> float:
        """How well the match went, from -4 to 4: the result, how soon it came, and the trade.

        It tells two good configs apart in fewer matches than the win rate does.
        """
        speed = math.exp2(-self.ticks / _SPEED_HALF_LIFE_TICKS)
        return {"win": 1, "timeout": 0}.get(self.result, -1) * (1 + 2 * speed) + self.trade
