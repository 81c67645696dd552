"""What `hello` says of the rules and the map. Distances are in cells and times in ticks."""

from typing import Annotated, Literal, Self, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, FailFast, Field, TypeAdapter, model_validator
from pydantic.alias_generators import to_camel

from groundwork.bundled import FOLDER

MAX_MAP_SIDE = 512

T = TypeVar("T")
Many = Annotated[list[T], FailFast()]
"""A list whose validation stops at the first bad item.

Describing every error in a large frame could take a gigabyte.
"""
Cell = tuple[int, int]
MapSide = Annotated[int, Field(ge=1, le=MAX_MAP_SIDE)]
_WHOLE_NUMBERS = TypeAdapter(Many[int])


def _whole_values(table: object) -> object:
    """Refuses a table at its first bad value. Before 2.14, pydantic has `FailFast` only for lists."""
    if isinstance(table, dict):
        _WHOLE_NUMBERS.validate_python(list(table.values()))
    return table


class Report(BaseModel):
    """Anything the game sends. Keys are camelCase on the wire, and unknown ones are ignored."""

    model_config = ConfigDict(alias_generator=to_camel, validate_by_name=True, serialize_by_alias=True)


class Warhead(Report):
    damage: int
    """At the point of impact, before armour. Negative heals."""
    spread: float = 0.0
    targets: Many[str] = []
    spares: Many[str] = []
    damage_types: Many[str] = []
    versus: Annotated[dict[str, int], BeforeValidator(_whole_values)] = {}
    """Percent of the damage that each armour takes; 100 where not listed."""


class Weapon(Report):
    range: float
    min_range: float = 0.0
    shots: int = 1
    reload_ticks: int = 1
    """From one volley of `shots` to the next."""
    speed: float = 0.0
    """Of the projectile; 0 hits at once."""
    scatter: float = 0.0
    targets: Many[str] = []
    spares: Many[str] = []
    warheads: Many[Warhead] = []


class Provision(Report):
    """A prerequisite that an actor meets for these factions (all, if none) while `requires` are met."""

    name: str
    factions: Many[str] = []
    requires: Many[str] = []


PowerKind = Literal["nuke", "airstrike", "recon", "paratroopers", "shield", "chronoshift", "other"]


class PowerType(Report):
    key: str
    kind: PowerKind
    charge_ticks: int
    delay_ticks: int = 0
    blast: Many[int] = []
    """A nuke lands after `delay_ticks`, and does this damage at each whole number of cells from there."""
    duration_ticks: int = 0
    footprint: Many[str] = []
    """How long a power on units lasts, and its area as rows of cells around the aim, with `x` where it has effect."""


class ActorType(Report):
    name: str
    title: str = ""
    """The name that the game shows a player, such as "Heavy Tank". Empty if the game does not report one."""
    cost: int = 0
    hp: int = 0
    armor: str = ""
    sight: float = 0.0
    abilities: Many[str] = []
    target_types: Many[str] = []
    vital: bool = False
    """A player loses when no vital actor is left."""

    domain: Literal["land", "air", "sea", "fixed"] = "fixed"
    speed: float = 0.0
    hovers: bool = False
    shares_cell: bool = False
    crushes: bool = False

    queue: str = ""
    built_at: str = ""
    build_ticks: int = 0
    limit: int = 0
    prerequisites: Many[str] = []
    """As the game writes them: `~` hides the item while unmet, and `!` wants the prerequisite absent."""
    provides: Many[Provision] = []
    produces: Many[str] = []

    refund: int = 0
    """What selling it at full health pays. 0 if it cannot be sold."""
    footprint: Many[str] = []
    """Rows of cells: `x` and `X` are solid, `=` and `+` can be driven over, `_` is not part of the building."""
    doors: Many[Cell] = []
    """Exits and docks, from the top left cell."""
    on_water: bool = False
    adjacent: int = 0
    base_radius: float = 0.0
    power: int = 0
    storage: int = 0
    income: float = 0.0
    free_unit: str = ""
    transforms_into: str = ""

    weapons: Many[Weapon] = []
    death_blast: Weapon | None = None
    indirect: bool = False
    """Can shell a place that it does not see."""
    ammo: int = 0
    rearm_at: Many[str] = []
    seats: int = 0
    carries: Many[str] = []
    captures: Many[str] = []
    capturable_as: Many[str] = []
    powers: Many[PowerType] = []


def bundled_catalogue() -> list[ActorType]:
    """Stock Red Alert's rules, as our mod reports them."""
    return TypeAdapter(list[ActorType]).validate_json((FOLDER / "catalogue.json").read_bytes())


class Site(Report):
    """A capturable building on the map's preview."""

    type: str
    x: int
    y: int


class MapInfo(Report):
    name: str
    width: MapSide
    height: MapSide
    bounds: tuple[int, int, int, int]
    """Left, top, right and bottom of the playable area; right and bottom lie outside it."""
    cells: Many[str]
    """Rows of `.` (land to build on), `:` (other land), `b` (beach), `~` (water) and `#` (blocked)."""
    ore: Many[tuple[int, int, int]] = []
    """x, y and credits."""
    mines: Many[Cell] = []
    spawns: Many[Cell] = []
    sites: Many[Site] = []
    home: Cell
    explored: str = ""
    """One bit a cell, row by row, high bit first, in base64."""

    @model_validator(mode="after")
    def _fits(self) -> Self:
        if len(self.cells) != self.height or any(len(row) != self.width or not row.isascii() for row in self.cells):
            raise ValueError("cells must be `height` rows of `width` letters")
        places = [self.home, *self.mines, *self.spawns, *self.ore, *((site.x, site.y) for site in self.sites)]
        if not all(0 <= place[0] < self.width and 0 <= place[1] < self.height for place in places):
            raise ValueError("a place lies off the map")
        return self
