"""What it takes to play one match, on either game."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

from bridge.commands import Command
from bridge.lobby import LobbyOption
from bridge.messages import GameEnd, GameState, Hello, Result

FACTIONS = ("england", "france", "germany", "russia", "ukraine")
STOCK_BOTS = ("normal", "rush", "turtle", "naval")
AGENT = "stavka"
"""The bot whose orders come from an agent."""
DIFFICULTIES = ("easy", "medium", "hard", "brutal", "adaptive")
GRADED_AGENTS = {f"{AGENT}-{level}": level for level in DIFFICULTIES}
"""On OpenRA, the bots that also ask their agent for a level."""
PERSON = "person"
"""On OpenRA, for tests: the host's own seat. It gives no orders but a scenario's `signals`."""
MAX_TICKS = 54_000
CENSUS_TICKS = 750
"""A match takes a census of every seat this often."""


class Agent(Protocol):
    """One player's end of the bridge. The bridge asks for the extensions, and adds each `ack`."""

    def hello(self, hello: Hello) -> None: ...

    def step(self, state: GameState) -> Sequence[Command]: ...

    def end(self, end: GameEnd) -> None: ...


@dataclass(frozen=True)
class Seat:
    bot: str
    """One of `STOCK_BOTS`, or `AGENT`."""
    faction: str
    spawn: int
    """The spawn point's number, counting from 1."""
    team: int
    address: str | None = None
    """The socket of an agent that runs elsewhere."""
    handicap: int = 0
    """The percentage by which firepower and health are reduced, and build times increased."""
    chose_spawn: bool = False
    """Whether it chose its spawn point, in which case the lobby shows that to the others."""


@dataclass(frozen=True)
class Placed:
    """An actor that a scenario adds."""

    seat: int
    """The owner's seat, counting from 0; -1 is neutral."""
    type: str
    x: int
    y: int
    health: int = 100
    tick: int = 0


@dataclass(frozen=True)
class Collapse:
    """Every span of bridge within eight cells falls."""

    tick: int
    x: int
    y: int


@dataclass(frozen=True)
class Signal:
    """A line of chat, or with a cell a beacon."""

    tick: int
    seat: int
    """-1 is a spectator."""
    text: str = ""
    to_all: bool = False
    x: int | None = None
    y: int | None = None


@dataclass(frozen=True)
class Scenario:
    """Extras on top of the usual start, for tests and skirmishes."""

    actors: tuple[Placed, ...] = ()
    cash: int | None = None
    charged_powers: bool = False
    collapses: tuple[Collapse, ...] = ()
    signals: tuple[Signal, ...] = ()
    """Scripted chat and beacons. Like collapsing bridges, they need OpenRA."""
    until_wiped_out: bool = False
    """OpenRA ends the match, as a timeout, once a seat has lost all the `actors` that have arrived for it."""


@dataclass(frozen=True)
class MatchSpec:
    map: str
    """A name, or on OpenRA a path."""
    seed: int
    seats: tuple[Seat, ...]
    max_ticks: int = MAX_TICKS
    scenario: Scenario = field(default_factory=Scenario)
    tick_ms: int = 0
    """0 plays in lockstep. Otherwise the game keeps this pace and waits for nobody."""
    replay: Path | None = None
    """A new file in which real OpenRA saves an `.orarep`."""
    options: Mapping[str, str] = field(default_factory=dict)
    """Lobby options by the game's own ids. The rest are at the map's defaults."""


@dataclass(frozen=True)
class Census:
    """What a seat truly had at one tick. No agent is told this during the match."""

    tick: int
    money: int
    earned: int
    kills_value: int
    losses_value: int
    actors: Mapping[str, int]
    """How many it had on the map, by type."""


@dataclass(frozen=True)
class SeatOutcome:
    result: Result
    faction: str
    spawn: int
    kills_value: int = 0
    losses_value: int = 0
    earned: int = 0
    survived: bool = True
    """Whether it was still in the game at the end. An eliminated seat still shares its team's `result`."""
    censuses: Sequence[Census] = field(default=(), repr=False)


@dataclass(frozen=True)
class Outcome:
    ticks: int
    seats: tuple[SeatOutcome, ...]
    engine_seconds: float = 0.0
    decode_seconds: float = 0.0
    """Spent turning frames into messages and commands into frames, on the agents' side."""
    sync_hash: int = 0
    error: str = ""
    chat: Sequence[str] = ()
    """The lines on the host's screen."""


@dataclass(frozen=True)
class Venue:
    """A map, resolved from the name or path that the user gave."""

    name: str
    spawns: int
    file: Path | None = None
    digest: str = ""
    """Identifies the map's contents. This and `file` are set only for a map that does not come with the game."""


class Engine(Protocol):
    """A game that plays matches one after another."""

    name: str
    version: str

    def maps(self) -> Mapping[str, int]:
        """The number of spawn points of each of its own maps, by name."""

    def venue(self, written: str) -> Venue:
        """Find the map with this name or path. Raises `InputError` if there is none."""

    def lobby(self, map: str) -> Sequence[LobbyOption]:
        """The options that can be set on a map."""

    def play(self, spec: MatchSpec, agents: Mapping[int, Agent]) -> Outcome:
        """Play to the end, with `agents` in the seats of those indices. A crash of the game is an `error` outcome."""

    def close(self) -> None: ...
