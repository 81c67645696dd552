"""What the game tells an agent. A field with a default may be missing, as it is from the base mod."""

from typing import Annotated, Any, Literal, Self

from pydantic import FailFast, Field, SerializerFunctionWrapHandler, field_serializer, model_validator

from bridge.rules import ActorType, Cell, Many, MapInfo, MapSide, Report
from bridge.tables import Columns, LazyActors, Packed

SUBCELLS = 1024
"""`px` and `py` count this many steps to a cell."""

PERCENT = 100
"""The game states progress, and damage against each armour, in per cent."""

Result = Literal["win", "loss", "timeout", "error"]
Int32 = Annotated[int, Field(ge=-(2**31), lt=2**32)]
Handicap = Annotated[int, Field(ge=0, lt=PERCENT)]


class CoarseMap(Report):
    """The base protocol's coarse map: 0 land, 1 water, 2 rock, 3 bridge."""

    cols: MapSide
    rows: MapSide
    cell_w: MapSide
    cell_h: MapSide
    grid: Many[int]


class Party(Report):
    player: str
    faction: str = ""
    spawn: Cell | None = None
    """Where it starts, if the lobby shows that."""
    handicap: Handicap = 0
    name: str = ""
    bot: str = ""
    """As the lobby shows an opponent: a person's name, or a bot's type. The base mod tells neither."""


class LobbyChoice(Report):
    """A lobby option as it was set."""

    id: str
    value: str
    default: str


class Hello(Report):
    player: str
    faction: str
    protocol: int = 0
    """0 is the base protocol, and 1 has our extensions."""
    terrain: CoarseMap | None = None
    opponents: Many[Party] = Field(default_factory=list)
    allies: Many[Party] = Field(default_factory=list)
    map: MapInfo | None = None
    catalogue: Many[ActorType] = Field(default_factory=list, max_length=4096)
    rules_error: str = ""
    """Why a live game has dropped the map's own rules for the stock ones, if it has."""
    difficulty: str = ""
    """The level that was chosen for us in the lobby, if one was."""
    handicap: Handicap = 0
    lobby: Many[LobbyChoice] = Field(default_factory=list)
    granted: Many[str] = Field(default_factory=list)
    """The prerequisites that we meet with no building, such as the lobby's tech levels."""

    def option(self, name: str) -> str | None:
        """The value of a lobby option, if the game has told it."""
        return next((choice.value for choice in self.lobby if choice.id == name), None)


class Accounts(Report):
    name: str = ""
    cash: int = 0
    resources: int = 0
    resource_capacity: int = 0
    power_provided: int = 0
    power_drained: int = 0
    power_state: str = "Normal"
    earned: int | None = None
    kills_cost: int | None = None
    deaths_cost: int | None = None
    units_killed: int = 0
    units_dead: int = 0
    buildings_killed: int = 0
    buildings_dead: int = 0
    army_value: int = 0
    assets_value: int = 0


class Actor(Report):
    id: Int32
    type: str
    x: Int32
    y: Int32
    """The cell, or a building's top left cell."""
    hp: Int32 = 0
    max_hp: Int32 = 0
    px: Int32 = -1
    py: Int32 = -1
    """A unit's exact position, in `SUBCELLS`; -1 if not told."""


class Building(Actor):
    repairing: bool | None = None


class Unit(Actor):
    idle: bool = False
    cargo_count: Int32 = 0
    activity: str = ""
    """idle, move, attack_move, attack, harvest, resupply, enter or other; empty if not told."""
    target: Int32 = 0
    reload: Int32 = 0
    ammo: Int32 = -1
    passengers: Annotated[tuple[int, ...], FailFast()] = ()


class Foreign(Actor):
    owner: str = ""
    cost: int = 0


class Queue(Report):
    type: str
    items: Many[str] = Field(default_factory=list)
    buildable: Many[str] = Field(default_factory=list)
    current_item: str = ""
    current_progress: int = 0
    done: bool | None = None
    paused: bool = False


class Power(Report):
    key: str
    ready: bool = False
    remaining_ticks: int = 0
    total_ticks: int = 0


class Refusal(Report):
    command: str
    reason: str
    subject: str = ""
    """The item, the power or the one actor that the command named."""


class ChatLine(Report):
    player: str
    text: str


class Beacon(Report):
    player: str
    x: Int32
    y: Int32


class Timer(Report):
    """The countdown of an enemy's support power, which the game shows to all players."""

    player: str
    key: str
    remaining_ticks: int


_TABLES = (("unit_table", "units", Unit), ("enemy_table", "enemies", Foreign), ("ally_table", "allies", Foreign))


class GameState(Report):
    tick: Int32
    player: Accounts
    map_width: MapSide
    map_height: MapSide
    buildings: Many[Building] = Field(default_factory=list)
    units: Many[Unit] = Field(default_factory=list)
    enemies: Many[Foreign] = Field(default_factory=list)
    allies: Many[Foreign] = Field(default_factory=list)
    capturables: Many[Foreign] = Field(default_factory=list)
    production_queues: Many[Queue] = Field(default_factory=list)
    support_powers: Many[Power] = Field(default_factory=list)
    ore: Many[tuple[int, int, int]] = Field(default_factory=list)
    """Cells in sight whose credits have changed since they were last told."""
    ground: Many[tuple[Int32, Int32, Literal[".", ":", "b", "~", "#"]]] = Field(default_factory=list)
    """Cells whose terrain letter (see `MapInfo.cells`) has changed, as when a bridge is destroyed or repaired."""
    crates: Many[tuple[Int32, Int32]] = Field(default_factory=list)
    dots: Many[tuple[Int32, Int32, str]] = Field(default_factory=list)
    """What a GPS satellite shows under fog: the cell of each enemy, and the name of its symbol."""
    timers: Many[Timer] = Field(default_factory=list)
    chat: Many[ChatLine] = Field(default_factory=list)
    beacons: Many[Beacon] = Field(default_factory=list)
    """The beacons that allies have placed since the last state, as `chat` is what they have said in team chat."""
    refusals: Many[Refusal] = Field(default_factory=list)
    visible: str = ""
    """The cells in sight, encoded like `MapInfo.explored`. Empty if the game does not report them."""
    unit_table: Packed | None = Field(None, exclude=True, repr=False)
    enemy_table: Packed | None = Field(None, exclude=True, repr=False)
    ally_table: Packed | None = Field(None, exclude=True, repr=False)
    """Only on the wire, in place of the three lists."""

    @model_validator(mode="after")
    def _unpack(self) -> Self:
        fields = vars(self)
        for source, name, model in _TABLES:
            if packed := fields[source]:
                fields[source], fields[name] = None, LazyActors.over(Columns.unpacked(packed, model), model)
        return self

    @field_serializer("units", "enemies", "allies", mode="wrap")
    def _as_list(self, actors: list[Actor], serialise: SerializerFunctionWrapHandler) -> Any:
        return serialise(list(actors))


class GameEnd(Report):
    winner: str = ""
    result: Result | None = None
    tick: int = 0
    player: Accounts | None = None


class Envelope(Report):
    type: str = ""
    data: Any = None


Message = Hello | GameState | GameEnd
MESSAGES: dict[str, type[Message]] = {"hello": Hello, "game_state": GameState, "game_end": GameEnd}
