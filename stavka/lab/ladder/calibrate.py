"""Finds a handicap at which the offline staff wins only some matches, so that staffs can be told apart."""

import random
from collections.abc import Callable, Sequence
from itertools import cycle, islice

from bridge.lobby import HANDICAPS
from groundwork.problems import InputError
from stavka.match.options import MOST_SEED, Match
from stavka.match.results import MatchResult

PILOT = "pilot"
"""The `staff` of these matches."""
_ROUND = 4


def calibration_matches(grid: Sequence[Match]) -> list[Match]:
    """Spread over the grid's maps and opponents, on the seeds after its own: those would favour a split by luck."""
    settings = [match for match in grid if match.seed == grid[0].seed]
    spread = random.Random(0).sample(settings, len(settings))
    last = max(match.seed for match in grid)
    return [match.but(seed=(last + n) % MOST_SEED) for n, match in enumerate(islice(cycle(spread), _ROUND), 1)]


def calibrate_handicap(matches: Sequence[Match], play: Callable[[Sequence[Match]], Sequence[MatchResult]]) -> int:
    """Halves the range until the matches are split. Failing that, the least at which none is won, or the most."""
    low, high = 0, len(HANDICAPS) - 1
    while low <= high:
        middle = (low + high + 1) // 2
        results = play([match.but(handicap=HANDICAPS[middle]) for match in matches])
        if not (won := [result.result == "win" for result in results if result.result != "error"]):
            raise InputError(f"Every match that was to find a handicap ended in an error:\n{results[0].error}")
        if all(won):
            low = middle + 1
        elif any(won):
            return HANDICAPS[middle]
        else:
            high = middle - 1
    return HANDICAPS[min(low, len(HANDICAPS) - 1)]
