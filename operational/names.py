"""The game's own names for what an order may name."""

import json
import re
from functools import cache

from battlefield.vocabulary import GROUPS, ROLE_NAMES, ROLES
from groundwork.bundled import FOLDER, bundled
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


@cache
def _types() -> frozenset[str]:
    return frozenset(actor["name"] for actor in json.loads((FOLDER / "catalogue.json").read_text(encoding="utf-8")))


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
    for known in (name, name.removesuffix("s")):
        if known in _OURS or known in _types() or known in also:
            return known
    if re.fullmatch(r"[a-z0-9.]*[0-9.][a-z0-9.]*", name):
        return name
    near = suggestion(name, (*also, *sorted(_OURS), *_by_title()))
    raise ValueError(f"no unit or building is called {written[:40]!r}. {near}")


def members(name: str) -> frozenset[str]:
    """The roles that an arm or group covers; any other name covers itself."""
    return frozenset(ROLES.get(name) or GROUPS.get(name) or (name,))
