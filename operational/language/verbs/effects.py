"""What a clause asks for: a new order, or one of the changes here."""

from dataclasses import dataclass
from functools import cache
from typing import Any

from pydantic import TypeAdapter, ValidationError

from groundwork.bundled import bundled
from operational.doctrine.orders import StandingOrder
from operational.language.phrases.fields import Refused
from operational.language.phrases.groups import Group
from operational.language.phrases.places import Place
from operational.language.phrases.references import LATEST, Reference
from operational.language.phrases.timing import Timing

_ORDER: TypeAdapter[StandingOrder] = TypeAdapter(StandingOrder)


@dataclass(frozen=True)
class Lean:
    """Toward or away from one of the ideas in `personalities.toml`."""

    idea: str
    wanted: bool = True


@dataclass(frozen=True)
class Withdraw:
    orders: Reference | None
    """None for all."""
    optional: bool = False
    """Whether it is no fault that no such order stands."""
    otherwise: tuple["Effect", ...] = ()
    """What the words mean if none does."""
    recalls: bool = False
    """Whether the army also comes home, unless all that is withdrawn had yet to begin."""


@dataclass(frozen=True)
class Permit:
    """Lifts what forbids or caps these names, places or support powers; with none, every limit."""

    names: tuple[str, ...] = ()


@dataclass(frozen=True)
class Undo:
    """Takes back the last line."""


@dataclass(frozen=True)
class Doubt:
    """The words could mean something else, so the line is offered and not obeyed."""


@dataclass(frozen=True)
class Amend:
    """Changes an order that stands."""

    order: Reference = LATEST
    number: float | None = None
    """A count, a percentage or a minute, whichever the order has."""
    group: Group | None = None
    place: Place | None = None
    via: Place | None = None
    odds: float | None = None
    timing: Timing | None = None
    delay: float = 0
    factor: float = 0
    power: str = ""
    count_only: bool = False
    """Whether `group` only gives a new count for things that the order already names."""
    added: bool = False
    """Whether the count is to be added to the old one."""
    replaces: tuple[str, ...] = ()
    """The names in the order that `group` takes the place of."""
    excepted: Group | None = None
    """What the order is no longer to cover."""
    repeats: bool = False
    """Whether the order stays as it is, and the changed one is given as well."""
    in_turn: bool = False
    """Whether the repeated order comes after the first."""
    plain: bool = True
    """False for a fragment such as "the south", which amends only after a word such as "no"."""
    sends: bool = False
    """Whether it is "send a yak", which says who is to do a task of the same line."""
    otherwise: tuple["Effect", ...] = ()
    """What the words mean if there is no such order."""


Effect = StandingOrder | Lean | Withdraw | Permit | Undo | Doubt | Amend


def order(kind: str, **keys: Any) -> StandingOrder:
    try:
        return _ORDER.validate_python({"kind": kind} | keys)
    except ValidationError as error:
        fault = error.errors()[0]
        raise Refused(f"An order cannot hold that ({fault['loc'][-1]}: {fault['msg'].lower()}).") from None


def changed(old: StandingOrder, **keys: Any) -> StandingOrder:
    return order(**old.model_dump() | keys)


@cache
def amount(table: str, key: str) -> Any:
    """What a vague word comes to."""
    return bundled("language/amounts")[table][key]
