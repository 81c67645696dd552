"""What each type of actor is for, derived from the rules that the game sent."""

from collections.abc import Sequence

from bridge.messages import PERCENT
from bridge.rules import ActorType
from groundwork.bundled import bundled

_OVERRIDES: dict[str, str] = bundled("roles")
_BY_ABILITY = {
    "wreck": "wreck",
    "wall": "wall",
    "mine": "mine",
    "uncontrollable": "other",
    "harvest": "harvester",
    "refine": "refinery",
    "radar": "radar",
    "lay_mines": "minelayer",
    "demolish": "tanya",
    "disguise": "spy",
}
_BY_PRODUCT = {
    "Building": "yard",
    "Infantry": "barracks",
    "Vehicle": "factory",
    "Aircraft": "airfield",
    "Ship": "shipyard",
}
_LONG_RANGE_CELLS = 9.5  # Cells: beyond the reach of any tower.
_ONE_SHOT_DAMAGE = 40_000  # Damage that kills any soldier outright.

ARMS = ("infantry", "vehicle", "air", "naval", "defence", "building")

EQUIVALENTS = {
    "artillery": ("v2_launcher",),
    "v2_launcher": ("artillery",),
    "heavy_tank": ("medium_tank",),
    "light_tank": ("apc", "medium_tank"),
    "ranger": ("flak_truck",),
    "flak_truck": ("ranger",),
    "apc": ("ranger",),
    "submarine": ("gunboat",),
    "gunboat": ("submarine",),
    "destroyer": ("submarine",),
    "shock_trooper": ("flamethrower",),
}
"""What a faction builds when it has nothing in a role."""


def arm_of(actor: ActorType) -> str:
    if actor.domain == "fixed":
        return "defence" if actor.weapons else "building"
    return {"air": "air", "sea": "naval"}.get(actor.domain, "infantry" if actor.shares_cell else "vehicle")


def roles_of(types: Sequence[ActorType]) -> list[str]:
    tech = {
        provision.name
        for actor in types
        if _unlocks_only(actor) and _needs(actor, types, "radar")
        for provision in actor.provides
    }
    return [_role(actor, advanced=any(need.lstrip("~") in tech for need in actor.prerequisites)) for actor in types]


def _unlocks_only(actor: ActorType) -> bool:
    return actor.vital and actor.domain == "fixed" and actor.power < 0 and not actor.produces and bool(actor.provides)


def _needs(actor: ActorType, types: Sequence[ActorType], ability: str) -> bool:
    return any(ability in other.abilities and other.name in actor.prerequisites for other in types)


def _hits(actor: ActorType, target: str) -> bool:
    return any(target in weapon.targets for weapon in actor.weapons)


def _best_hit(actor: ActorType, armor: str) -> float:
    hits = [
        head.damage * head.versus.get(armor, PERCENT) / PERCENT for weapon in actor.weapons for head in weapon.warheads
    ]
    return max(hits, default=0)


def _reach(actor: ActorType) -> float:
    return max((weapon.range for weapon in actor.weapons), default=0)


def _role(actor: ActorType, advanced: bool) -> str:
    if actor.name in _OVERRIDES:
        return _OVERRIDES[actor.name]
    for ability, role in _BY_ABILITY.items():
        if ability in actor.abilities:
            return role
    arm = arm_of(actor)
    if arm == "infantry":
        return _soldier(actor)
    if arm == "vehicle":
        return _vehicle(actor, advanced)
    if arm == "naval":
        return _ship(actor)
    if arm == "air":
        if actor.weapons:
            return "advanced_aircraft" if advanced else "basic_aircraft"
        return "air_transport" if actor.seats else "other"
    return _structure(actor)


def _structure(actor: ActorType) -> str:
    for product, role in _BY_PRODUCT.items():
        if product in actor.produces:
            return role
    if actor.weapons:
        return "tower" if _hits(actor, "GroundActor") else "anti_air_tower"
    if any(power.kind in ("nuke", "shield", "chronoshift") for power in actor.powers):
        return "superweapon"
    if "repair_units" in actor.abilities:
        return "depot"
    if actor.power > 0:
        return "power"
    if actor.storage:
        return "silo"
    if actor.capturable_as and not actor.cost:
        return "derrick" if actor.income else "tech_site"
    return "tech" if _unlocks_only(actor) else "other"


def _soldier(actor: ActorType) -> str:
    if _hits(actor, "Heal"):
        return "medic"
    if _hits(actor, "Repair"):
        return "mechanic"
    if "building" in actor.captures:
        return "engineer"
    if not _hits(actor, "GroundActor"):
        return "dog" if actor.weapons else "other"
    if _hits(actor, "AirborneActor"):
        return "rocket_soldier"
    if _best_hit(actor, "None") >= _ONE_SHOT_DAMAGE:
        return "shock_trooper"
    return "flamethrower" if any(weapon.scatter for weapon in actor.weapons) else "rifleman"


def _vehicle(actor: ActorType, advanced: bool) -> str:
    if actor.transforms_into:
        return "mcv"
    if not actor.weapons:
        return "other"
    if not any(weapon.warheads for weapon in actor.weapons):
        return "demo_truck"
    if _reach(actor) >= _LONG_RANGE_CELLS:
        return "v2_launcher" if _best_hit(actor, "") >= _ONE_SHOT_DAMAGE else "artillery"
    if actor.seats:
        return "apc" if actor.seats > 1 else "ranger"
    if advanced:
        return "heavy_tank"
    if _hits(actor, "AirborneActor"):
        return "flak_truck"
    return "medium_tank" if _best_hit(actor, "Heavy") > _best_hit(actor, "Light") else "light_tank"


def _ship(actor: ActorType) -> str:
    if not actor.weapons:
        return "landing_craft" if actor.seats else "other"
    if _reach(actor) >= _LONG_RANGE_CELLS:
        return "cruiser"
    if not _hits(actor, "GroundActor"):
        return "submarine"
    return "destroyer" if _hits(actor, "AirborneActor") else "gunboat"
