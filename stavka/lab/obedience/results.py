"""Each case's result, and the totals."""

from collections.abc import Sequence
from typing import Literal, Self

from operational.doctrine.orders import StandingOrder
from operational.records import Frozen


class CaseResult(Frozen):
    name: str
    reading: Literal["right", "missed", "reversed"] | None = None
    """None if no staff was judged."""
    admitted: bool = False
    """Whether a reply admitted that words were not understood, or that the staff had failed."""
    orders: tuple[StandingOrder, ...] = ()
    """The user's orders after the last line."""
    reply: str = ""
    obeyed: bool | None = None
    """None if no game was judged."""
    faults: tuple[str, ...] = ()
    """What each failed check saw."""
    ticks: int = 0
    not_run: str = ""
    """What the map lacks."""
    error: str = ""
    """The error, if the staff or the game failed."""


class Totals(Frozen):
    cases: int
    read: int
    read_right: int
    reversed: int
    misses_admitted: int
    misses_not_admitted: int
    """The misses that no reply admitted. Misses include reversed readings."""
    played: int
    obeyed: int
    played_read_right: int
    obeyed_read_right: int
    not_run: int
    errors: int

    @classmethod
    def of(cls, findings: Sequence[CaseResult]) -> Self:
        read = [one for one in findings if one.reading]
        misses = [one for one in read if one.reading != "right"]
        played = [one for one in findings if one.obeyed is not None]
        return cls(
            cases=len(findings),
            read=len(read),
            read_right=len(read) - len(misses),
            reversed=sum(one.reading == "reversed" for one in read),
            misses_admitted=sum(one.admitted for one in misses),
            misses_not_admitted=sum(not one.admitted for one in misses),
            played=len(played),
            obeyed=sum(bool(one.obeyed) for one in played),
            played_read_right=sum(one.reading == "right" for one in played),
            obeyed_read_right=sum(one.reading == "right" for one in played if one.obeyed),
            not_run=sum(bool(one.not_run) for one in findings),
            errors=sum(bool(one.error) for one in findings),
        )
