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
    """The actor type behind a name that a map adds."""

    code: str
    role: str
    arm: str


MapTypes = Mapping[str, MapType]
NO_MAP_TYPES: MapTypes = MappingProxyType({})


def map_types_of(types: Sequence[ActorType]) -> dict[str, MapType]:
    """Return the titles and type codes that these rules add to the stock ones, without wrecks.

    If several types share a title, it names the first that can be built.
    """
    found: dict[str, MapType] = {}
    for actor, role in sorted(zip(types, roles_of(types), strict=True), key=lambda pair: not pair[0].queue):
        for name in (spelt_name(actor.title), spelt_name(actor.name)):
            if role != "wreck" and 0 < len(name) <= MAX_NAME_LENGTH and not _stock_name(name):
                found.setdefault(name, MapType(actor.name, role, arm_of(actor)))
    return found


@cache
def _titles() -> dict[str, list[str]]:
    """The singular and plural title for each name. A type that is alone in its role takes the role's title."""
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
    """Resolve text to a stock role, arm, group or type, or to one of `also`.

    Raises `ValueError` with a suggestion if there is none. Note that `heavy_tank` is the Mammoth's role, while "Heavy
    Tank", with a space, is the game's name for `3tnk`.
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
    """Like `name_for`, but keeps an unknown name, which may belong to a map whose rules are not yet known."""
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
    """Return the roles in an arm or a group. Any other name is returned alone."""
    return ROLES.get(name) or GROUPS.get(name) or (name,)


def covers(wide: Iterable[str], narrow: Iterable[str], map_types: MapTypes = NO_MAP_TYPES) -> bool:
    """Whether `wide` includes everything that `narrow` names, under the stock rules and the map's own types."""
    wide = tuple(wide)
    within = {member for name in wide for member in members(name)}
    codes = {map_types[name].code for name in wide if name in map_types}

    def is_covered(member: str) -> bool:
        if added := map_types.get(member):
            return added.arm in wide or added.role in within or added.code in within | codes
        return member in within or (member not in _OURS and (_roles().get(member) in within or member in codes))

    return all(is_covered(member) for name in narrow for member in members(name))


def overlap(some: Iterable[str], others: Iterable[str], map_types: MapTypes = NO_MAP_TYPES) -> bool:
    """Whether the two lists of names have any type in common."""
    pairs = itertools.product(*({one for name in names for one in (name, *members(name))} for names in (some, others)))
    return any(covers([one], [other], map_types) or covers([other], [one], map_types) for one, other in pairs)


def besides(names: Iterable[str], left_out: Iterable[str], map_types: MapTypes = NO_MAP_TYPES) -> tuple[str, ...]:
    """Subtract one list of names from another.

    An arm or a group that loses a part is replaced by its remaining roles.
    """
    out = tuple(left_out)
    parts = (part for name in names for part in (members(name) if overlap([name], out, map_types) else (name,)))
    return tuple(part for part in parts if not overlap([part], out, map_types))


def fixed(names: tuple[str, ...], map_types: MapTypes = NO_MAP_TYPES) -> bool:
    """Whether these are all buildings."""
    return bool(names) and covers(("building", "defence", "kenn", "gap"), names, map_types)
