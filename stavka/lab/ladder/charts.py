"""One match's timeline as charts, each with our figure beside the enemy's."""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from bridge.match import CENSUS_TICKS
from operational.doctrine.wording import TICKS_A_SECOND
from stavka.match.timeline import Figures, Moment

_CENSUSES_A_MINUTE = 60 * TICKS_A_SECOND // CENSUS_TICKS


class Chart(NamedTuple):
    title: str
    lines: dict[str, list[int]]
    """By `ours`, `theirs` or `estimate`, a value for each moment."""

    @property
    def top(self) -> int:
        return max(1, *(max(values) for values in self.lines.values()))


def charts(timeline: Sequence[Moment]) -> Iterator[Chart]:
    def both(figure: Callable[[Figures], int]) -> dict[str, list[int]]:
        return {"ours": [figure(one.ours) for one in timeline], "theirs": [figure(one.theirs) for one in timeline]}

    earnings = both(lambda side: side.earned)
    yield Chart("Army, in credits", both(lambda side: side.army) | {"estimate": [one.estimate for one in timeline]})
    yield Chart("Income, in credits a minute", {side: _per_minute(totals) for side, totals in earnings.items()})
    yield Chart("Credits lost so far", both(lambda side: side.lost))
    yield Chart("Credits unspent", both(lambda side: side.money))
    yield Chart("Defences, in credits", both(lambda side: side.defences))
    yield Chart("Harvesters", both(lambda side: side.harvesters))
    yield Chart("Construction yards", both(lambda side: side.yards))


def _per_minute(totals: Sequence[int]) -> list[int]:
    """The growth of a total in the minute before each census."""
    gains = [after - before for before, after in pairwise([0, *totals])]
    return [sum(gains[max(0, end - _CENSUSES_A_MINUTE) : end]) for end in range(1, len(gains) + 1)]
