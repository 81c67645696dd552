"""The names that an order may use: those of the stock rules, and those that a map's rules add."""

import itertools
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cache
from types import MappingProxyType
from typing import NamedTuple

from battlefield.catalogue import spelt_name
from battlefield.roles import arm_of, roles_of
from battlefield.vocabulary import GROUPS, ROLE_NAMES, ROLES
from bridge.rules import ActorType, bundled_catalogue
from groundwork.bundled import bundled
from groundwork.problems import spelling, suggestion

_OURS = frozenset((*ROLES, *GROUPS, *ROLE_NAMES))
MAX_NAME_LENGTH = 40


class MapType(NamedTuple):
    """The type of actor that one of a map's own names stands for."""

    code: str
    role: str
    arm: str


MapTypes = Mapping[str, MapType]
NO_MAP_TYPES: MapTypes = MappingProxyType({})


def map_types_of(types: Sequence[ActorType]) -> dict[str, MapType]:
    """The spelt titles and type codes that these rules have and the stock rules lack. Wrecks are left out.

    Of several types with one title, it stands for the first that can be built.
    """
    found: dict[str, MapType] = {}
    for actor, role in sorted(zip(types, roles_of(types), strict=True), key=lambda pair: not pair[0].queue):
        for name in (spelt_name(actor.title), spelt_name(actor.name)):
            if role != "wreck" and 0 < len(name) <= MAX_NAME_LENGTH and not _stock_name(name):
                found.setdefault(name, MapType(actor.name, role, arm_of(actor)))
    return found


@cache
def _titles() -> dict[str, list[str]]:
    """Singular and plural. A type that is the only one in its role goes by the role's title."""
    titles: dict[str, list[str]] = bundled("names")["titles"]
    sizes = Counter(_roles().values())
    alone = {name: titles[role] for name, role in _roles().items() if sizes[role] == 1 and role in titles}
    return titles | {name: title for name, title in alone.items() if name not in titles}


def singular(name: str) -> str:
    return _titles()[name][0] if name in _titles() else name.replace("_", " ")


def plural(name: str) -> str:
    if name in _titles():
        return _titles()[name][1]
    return (name if name in _OURS or name in _roles() else _regular_plural(name)).replace("_", " ")


def _regular_plural(name: str) -> str:
    if name.endswith(("ss", "us", "x", "z", "ch", "sh")):
        return f"{name}es"
    if name.endswith("y") and not name.endswith(("ay", "ey", "oy", "uy")):
        return f"{name[:-1]}ies"
    return name if name.endswith("s") else f"{name}s"


def counted(name: str, count: int) -> str:
    return f"{count} {singular(name) if count == 1 else plural(name)}"


@cache
def _by_title() -> dict[str, str]:
    names = {spelling(title): name for name, titles in reversed(_titles().items()) for title in titles}
    for alias, name in bundled("names")["aliases"].items():
        names |= {spelling(alias): name, f"{spelling(alias)}s": name}
    return names


@cache
def _by_game_title() -> dict[str, str]:
    """Stock type codes by the titles that the game shows. A type that can be built wins a shared title."""
    types = sorted(bundled_catalogue(), key=lambda actor: not actor.queue)
    return {spelt_name(actor.title): actor.name for actor in reversed(types) if actor.title}


def _stock_name(written: str) -> str | None:
    name = spelt_name(written)
    if name in _OURS and (" " not in written.strip() or name not in _by_title()):
        return name
    if name in _by_title():
        return _by_title()[name]
    for known in (name, name.removesuffix("s"), f"{name}s"):
        if known in _OURS or known in _roles():
            return known
    return _by_game_title().get(name) or _by_game_title().get(name.removesuffix("s"))


def name_for(written: str, also: Collection[str] = ()) -> str:
    """The stock role, arm, group or type that this spells, or one of `also`; or else a `ValueError` with the nearest.

    `heavy_tank` is the role, which is the Mammoth's; "Heavy Tank", with a space, is the game's name for `3tnk`.
    """
    name = spelt_name(written)
    if name in also:
        return name
    if stock := _stock_name(written):
        return stock
    for known in also:
        if name in (_regular_plural(known), f"{known}s", known.removesuffix("s")):
            return known
    near = suggestion(name, (*also, *sorted(_OURS), *_by_title(), *_by_game_title(), *_roles()))
    raise ValueError(f"no unit or building is called {written[:MAX_NAME_LENGTH]!r}. {near}")


def unchecked_name(written: str, also: Collection[str] = ()) -> str:
    """As `name_for`, before the match's rules are known: an unknown name may be a map's own, so it is kept as spelt."""
    name = spelt_name(written)
    if name in also:
        return name
    if name.removesuffix("s") in also or not name:
        return name_for(written, also)
    return _stock_name(written) or name


@cache
def _roles() -> dict[str, str]:
    types = bundled_catalogue()
    return dict(zip((actor.name for actor in types), roles_of(types), strict=True))


def members(name: str) -> tuple[str, ...]:
    """The roles of an arm or a group; any other name is its own one member."""
    return ROLES.get(name) or GROUPS.get(name) or (name,)


def covers(wide: Iterable[str], narrow: Iterable[str], map_types: MapTypes = NO_MAP_TYPES) -> bool:
    """Whether all that `narrow` names is among what `wide` names, by the stock rules and the map's own types."""
    wide = tuple(wide)
    within = {member for name in wide for member in members(name)}
    codes = {map_types[name].code for name in wide if name in map_types}

    def is_covered(member: str) -> bool:
        if added := map_types.get(member):
            return added.arm in wide or added.role in within or added.code in within | codes
        return member in within or (member not in _OURS and (_roles().get(member) in within or member in codes))

    return all(is_covered(member) for name in narrow for member in members(name))


def overlap(some: Iterable[str], others: Iterable[str], map_types: MapTypes = NO_MAP_TYPES) -> bool:
    """Whether anything is named by both."""
    pairs = itertools.product(*({one for name in names for one in (name, *members(name))} for names in (some, others)))
    return any(covers([one], [other], map_types) or covers([other], [one], map_types) for one, other in pairs)


def besides(names: Iterable[str], left_out: Iterable[str], map_types: MapTypes = NO_MAP_TYPES) -> tuple[str, ...]:
    """These names, less those. An arm or a group that loses a part is given as its other roles."""
    out = tuple(left_out)
    parts = (part for name in names for part in (members(name) if overlap([name], out, map_types) else (name,)))
    return tuple(part for part in parts if not overlap([part], out, map_types))


def fixed(names: tuple[str, ...], map_types: MapTypes = NO_MAP_TYPES) -> bool:
    """Whether these are all buildings."""
    return bool(names) and covers(("building", "defence", "kenn", "gap"), names, map_types)
