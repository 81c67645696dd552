"""The error for bad input from the user, and suggestions for misspelt names."""

import difflib
import re
from collections.abc import Iterable


class InputError(ValueError):
    """Something the user gave is wrong. The message says what, and is shown without a traceback."""


def spelling(name: str) -> str:
    """Normalise a name to lower case, with underscores for spaces and hyphens."""
    return re.sub(r"[\s_-]+", "_", name.strip().casefold())


def plain(text: str, most: int) -> str:
    """One line with no control characters, safe to print and to store."""
    return " ".join("".join(letter if letter.isprintable() else " " for letter in text[: 2 * most]).split())[:most]


def suggestion(name: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest known names, or lists them all if there are few."""
    by_spelling = {spelling(option): option for option in known}
    if near := difflib.get_close_matches(spelling(name)[:200], by_spelling, n=3):
        return f"Did you mean {' or '.join(by_spelling[option] for option in near)}?"
    names = sorted(by_spelling.values())
    return f"Choose from: {', '.join(names[:40])}{', ...' if len(names) > 40 else '.'}"


def choose(kind: str, name: str, known: Iterable[str]) -> str:
    """The known name that `name` spells, however it is cased or joined."""
    options = list(known)
    for option in options:
        if spelling(option) == spelling(name):
            return option
    raise InputError(f"Unknown {kind} {name[:80]!r}. {suggestion(name, options)}")
