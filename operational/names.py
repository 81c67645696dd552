"""The game's own names for what an order may name."""

import itertools
import re
from collections.abc import Iterable
from functools import cache

from battlefield.roles import roles_of
from battlefield.vocabulary import GROUPS, ROLE_NAMES, ROLES
from bridge.rules import bundled_catalogue
from groundwork.bundled import bundled
from groundwork.problems import spelling, suggestion

_OURS = frozenset((*ROLES, *GROUPS, *ROLE_NAMES))


@cache
def _titles() -> dict[str, list[str]]:
    titles: dict[str, list[str]] = bundled("names")["titles"]
    return titles


def singular(name: str) -> str:
    return _titles()[name][0] if name in _titles() else name.replace("_", " ")


def plural(name: str) -> str:
    return _titles()[name][1] if name in _titles() else name.replace("_", " ")


def counted(name: str, count: int) -> str:
    return f"{count} {singular(name) if count == 1 else plural(name)}"


@cache
def _by_title() -> dict[str, str]:
    names = {spelling(title): name for name, titles in reversed(_titles().items()) for title in titles}
    for alias, name in bundled("names")["aliases"].items():
        names |= {spelling(alias): name, f"{spelling(alias)}s": name}
    return names


def name_for(written: str, also: tuple[str, ...] = ()) -> str:
    """The role, arm, group or type that this spells, or else a `ValueError` with the nearest.

    `heavy_tank` is the role, which is the Mammoth's; "Heavy Tank", with a space, is the game's name for `3tnk`.
    A code with a digit or a dot passes, as a map may bring types of its own.
    """
    name = spelling(written)
    if name in also or (name in _OURS and (" " not in written.strip() or name not in _by_title())):
        return name
    if name in _by_title():
        return _by_title()[name]
    for known in (name, name.removesuffix("s"), f"{name}s"):
        if known in _OURS or known in _roles() or known in also:
            return known
    if re.fullmatch(r"[a-z0-9.]*[0-9.][a-z0-9.]*", name):
        return name
    near = suggestion(name, (*also, *sorted(_OURS), *_by_title()))
    raise ValueError(f"no unit or building is called {written[:40]!r}. {near}")


@cache
def _roles() -> dict[str, str]:
    types = bundled_catalogue()
    return dict(zip((actor.name for actor in types), roles_of(types), strict=True))


def members(name: str) -> tuple[str, ...]:
    """The roles of an arm or a group; any other name is its own one member."""
    return ROLES.get(name) or GROUPS.get(name) or (name,)


def covers(wide: Iterable[str], narrow: Iterable[str]) -> bool:
    """Whether all that `narrow` names is among what `wide` names, by the stock rules."""
    within = {member for name in wide for member in members(name)}
    return all(
        member in within or (member not in _OURS and _roles().get(member) in within)
        for name in narrow
        for member in members(name)
    )


def overlap(some: Iterable[str], others: Iterable[str]) -> bool:
    pairs = itertools.product(*([member for name in names for member in members(name)] for names in (some, others)))
    return any(covers([one], [other]) or covers([other], [one]) for one, other in pairs)


def besides(names: Iterable[str], left_out: Iterable[str]) -> tuple[str, ...]:
    """These names, less those. An arm or a group that loses a part is given as its other roles."""
    out = tuple(left_out)
    parts = (part for name in names for part in (members(name) if overlap([name], out) else (name,)))
    return tuple(part for part in parts if not overlap([part], out))


def fixed(names: tuple[str, ...]) -> bool:
    """Whether these are all buildings."""
    return bool(names) and covers(("building", "defence", "kenn", "gap"), names)
