"""What came of one match."""

import math

from pydantic import BaseModel, ConfigDict

from bridge.messages import Result
from operational.records import OrderRecord, Remark, Usage

_USUAL_TICKS = 12_000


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
    doctrines: list[DoctrineUse] = []
    orders: list[OrderRecord] = []
    conversation: list[Remark] = []
    usage: Usage = Usage()
    spawns: list[int] = []
    opponent_factions: list[str] = []
    level: float | None = None
    commander_seconds: float = 0.0
    engine_seconds: float = 0.0
    decision_ms_p99: float = 0.0
    digest: str = ""
    faults: int = 0
    """How many times a squad's tree raised an exception."""
    error: str = ""
    baseline: bool = False
    """Whether a ladder played it with the config of `--compare`."""

    @property
    def trade(self) -> float:
        """From -1, when only we lost anything, to 1, when only they did."""
        return (self.kills_value - self.losses_value) / max(1, self.kills_value + self.losses_value)

    @property
    def margin(self) -> float:
        """How well it went, from -4 to 4. Unlike a win, it tells two good configs apart in few matches."""
        haste = math.exp2(-self.ticks / _USUAL_TICKS)
        return {"win": 1, "timeout": 0}.get(self.result, -1) * (1 + 2 * haste) + self.trade
