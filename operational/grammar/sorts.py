"""What sort of thing a noun names, and how many of it a vague word means."""

from battlefield.vocabulary import GROUPS, ROLE_NAMES, ROLES
from groundwork.bundled import bundled
from operational.grammar.lexicon import amounts
from operational.grammar.phrases import Noun
from operational.names import besides, covers, fixed

_HELPERS = (
    "engineer",
    "medic",
    "mechanic",
    "spy",
    "thf",
    "tanya",
    "minelayer",
    "mcv",
    "air_transport",
    "landing_craft",
)
WORKERS = ("harvester", "mcv")


def defensive(names: tuple[str, ...]) -> bool:
    return bool(names) and covers(("defence", "wall"), names)


def works(noun: Noun) -> tuple[str, ...]:
    """What to fortify with. A "turret" is the Allies' of that name, and for the Soviets their flame turret."""
    if noun.names == ("tower",) and noun.word.startswith("turret"):
        return ("gun", "ftur")
    return () if noun.names == ("defence",) else noun.names


def fights(names: tuple[str, ...]) -> bool:
    return not (fixed(names) or covers((*_HELPERS, *WORKERS), names))


def named(nouns: list[Noun]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(name for noun in nouns for name in noun.names))


def remainder(names: tuple[str, ...], left_out: tuple[str, ...]) -> tuple[str, ...]:
    """These names, less those. A role that loses some of its types is given as the others."""
    rest = besides(names, left_out)
    types = (name for name in bundled("names")["titles"] if name not in (*ROLES, *GROUPS, *ROLE_NAMES))
    kept = (one for one in types if covers(names, [one]) and not covers((*rest, *left_out), [one]))
    return (*rest, *kept)


def how_many(noun: Noun, lots: bool = False) -> int:
    counts = amounts()["counts"]
    if noun.count is not None:
        return 1 if noun.amount == "ordinal" else noun.count
    lots |= noun.amount == "lots"
    if noun.amount in ("a", "another") or not (noun.plural or lots) or covers(("tanya", "superweapon"), noun.names):
        return 1
    sort = "defences" if defensive(noun.names) else "buildings" if fixed(noun.names) else "helpers"
    sort = "buildings" if covers(("anti_air_tower", *WORKERS), noun.names) else "units" if fights(noun.names) else sort
    return int(counts[f"some_{sort}"] * (counts["lots"] if lots else 1))
