"""The doctrine: all that the operational layer tells the layers below."""

import re
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field

from groundwork.bundled import bundled
from groundwork.problems import spelling
from operational.doctrine.orders import MOST_ORDERS, StandingOrder, numbered

_SEED = bundled("doctrines/balanced")
_Spelt = BeforeValidator(lambda name: spelling(name) if isinstance(name, str) else name)
_Listed = BeforeValidator(lambda roles: re.findall(r"[^,\s][^,]*", roles) if isinstance(roles, str) else roles or ())
_Hyphenated = AfterValidator(lambda name: spelling(name).replace("_", "-"))

InfantryRole = Literal["rifleman", "rocket_soldier", "flamethrower", "shock_trooper", "medic", "engineer", "tanya"]
VehicleRole = Literal[
    "light_tank", "medium_tank", "heavy_tank", "artillery", "v2_launcher", "flak_truck", "demo_truck", "ranger", "apc"
]
AircraftRole = Literal["basic_aircraft", "advanced_aircraft"]
NavalRole = Literal["submarine", "gunboat", "destroyer", "cruiser"]
Stance = Literal["produce", "expand", "upgrade"]

ARMY_ARMS = ("infantry", "vehicle", "air", "naval")
BEATEN_BY: dict[Stance, Stance] = {"expand": "produce", "upgrade": "expand", "produce": "upgrade"}


def _seeded(key: str, low: float, high: float, description: str) -> Any:
    return Field(default=_SEED[key], ge=low, le=high, description=description)


def _weight(key: str, description: str) -> Any:
    return _seeded(key, 0, 1, description)


def _preference(arm: str) -> Any:
    return Field(default=(), max_length=12, description=f"{arm} roles, best first; empty leaves the choice open")


class Offensive(BaseModel):
    """Take this share of a region's worth by this tick."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    region: Annotated[str, _Hyphenated] = Field(
        default="", max_length=60, description="A region of the report; empty lets headquarters pick"
    )
    share: float = Field(default=0.75, gt=0, le=1, description="How much of the region's worth to take")
    deadline: int = Field(ge=0, le=10_000_000, description="The tick by which to have it")


class Doctrine(BaseModel):
    """What to spend on and how to fight. A field left out takes the seed doctrine's value."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, str_strip_whitespace=True)

    name: str = Field(default="custom", max_length=80, description="A short title")
    rationale: str = Field(default="", max_length=2000, description="Why it suits the directive and the battle")
    economy_priority: float = _weight("economy_priority", "Investment in refineries and harvesters")
    aggression: float = _weight("aggression", "How early, and at what odds, squads go forward")
    ground_defense_priority: float = _weight(
        "ground_defense_priority", "How many ground defences, and how readily units scramble"
    )
    air_defense_priority: float = _weight("air_defense_priority", "How much anti-air; how readily aircraft scramble")
    tech_priority: float = _weight("tech_priority", "Investment in tech buildings")
    infantry_weight: float = _weight("infantry_weight", "Infantry's share of the army's budget")
    vehicle_weight: float = _weight("vehicle_weight", "Vehicles' share of the army's budget")
    air_weight: float = _weight("air_weight", "Aircraft's share of the army's budget, and the airfield's powers")
    naval_weight: float = _weight("naval_weight", "Ships' share of the army's budget")
    scout_priority: float = _weight("scout_priority", "Investment in reconnaissance")
    specialized_infantry_weight: float = _weight("specialized_infantry_weight", "Elite infantry, once it can be built")
    superweapon_priority: float = _weight("superweapon_priority", "Building superweapons, and eagerness to fire them")
    capture_priority: float = _weight("capture_priority", "Engineers for tech buildings, and transports for them")
    transport_assault: float = _weight("transport_assault", "Infantry that ride into the enemy base")
    ground_attack_group_size: int = _seeded("ground_attack_group_size", 3, 15, "Fewest ground units that attack")
    air_attack_group_size: int = _seeded("air_attack_group_size", 1, 8, "Fewest aircraft that strike together")
    naval_attack_group_size: int = _seeded("naval_attack_group_size", 2, 10, "Fewest ships that attack together")
    preferred_infantry: Annotated[tuple[Annotated[InfantryRole, _Spelt], ...], _Listed] = _preference("Infantry")
    preferred_vehicle: Annotated[tuple[Annotated[VehicleRole, _Spelt], ...], _Listed] = _preference("Vehicle")
    preferred_aircraft: Annotated[tuple[Annotated[AircraftRole, _Spelt], ...], _Listed] = _preference("Aircraft")
    preferred_naval: Annotated[tuple[Annotated[NavalRole, _Spelt], ...], _Listed] = _preference("Naval")
    stance: Annotated[Stance, _Spelt] = Field(
        default=_SEED["stance"], description="Produce beats expand, expand beats upgrade, upgrade beats produce"
    )
    offensive: Offensive | None = Field(default=None, description="A region to take by a deadline")
    spread: float = _weight("spread", "One fist when low, a broad front over the avenues when high")
    orders: Annotated[tuple[StandingOrder, ...], AfterValidator(numbered)] = Field(
        default=(), max_length=MOST_ORDERS, description="What binds. Of two that clash, the later holds"
    )

    def amended(self, **changes: Any) -> "Doctrine":
        """A validated copy with these fields changed."""
        return Doctrine.model_validate(dict(self) | changes)

    def differences(self, other: "Doctrine") -> dict[str, Any]:
        """Return our values for the fields that differ from `other`, ignoring the name and the rationale."""
        return {key: value for key, value in self if key not in ("name", "rationale") and value != getattr(other, key)}

    def share(self, arm: str) -> float:
        """The part of the army's budget that goes to one of `ARMY_ARMS`."""
        weights: dict[str, float] = {name: getattr(self, f"{name}_weight") for name in ARMY_ARMS}
        return weights[arm] / (sum(weights.values()) or 1)


SEED_DOCTRINE = Doctrine.model_validate(_SEED)
