"""The names of the roles, by arm. `battlefield.roles` works out which one each type of actor has."""

from groundwork.bundled import bundled

ROLES: dict[str, tuple[str, ...]] = {
    "infantry": (
        "rifleman", "grenadier", "rocket_soldier", "flamethrower", "shock_trooper", "medic", "mechanic", "engineer",
        "tanya", "spy", "dog",
    ),
    "vehicle": (
        "light_tank", "medium_tank", "heavy_tank", "special_tank", "artillery", "v2_launcher", "flak_truck",
        "demo_truck", "ranger", "apc", "minelayer", "harvester", "mcv",
    ),
    "air": ("basic_aircraft", "advanced_aircraft", "air_transport"),
    "naval": ("submarine", "gunboat", "destroyer", "cruiser", "landing_craft"),
    "defence": ("tower", "anti_air_tower"),
    "building": (
        "yard", "power", "refinery", "silo", "barracks", "factory", "airfield", "shipyard", "depot", "radar", "tech",
        "superweapon", "derrick", "tech_site", "wall", "mine",
    ),
}  # fmt: skip
ROLE_NAMES = (*(role for roles in ROLES.values() for role in roles), "wreck", "other")
GROUPS: dict[str, tuple[str, ...]] = {
    "tank": ("light_tank", "medium_tank", "heavy_tank", "special_tank"),
    "siege": ("artillery", "v2_launcher"),
    "warship": ("submarine", "gunboat", "destroyer", "cruiser"),
    **{name: tuple(types) for name, types in bundled("names")["groups"].items()},
}
"""Names for several roles or types at once."""
