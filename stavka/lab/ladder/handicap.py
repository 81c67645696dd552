"""Finds a handicap at which the offline staff wins only some matches, so that staffs can be told apart."""

import random
from collections.abc import Callable, Sequence
from itertools import cycle, islice

from bridge.lobby import HANDICAPS
from groundwork.problems import InputError
from stavka.match.options import MOST_SEED, Match
from stavka.match.results import MatchResult

TRIAL_STAFF = "pilot"
"""The `staff` that marks the trial matches in a results file."""
_MATCHES_PER_HANDICAP = 4


def trial_matches(matches: Sequence[Match]) -> list[Match]:
    """A few matches on the ladder's maps and opponents. They use new seeds, so the choice does not bias the ladder."""
    starts = [match for match in matches if match.seed == matches[0].seed]
    chosen = islice(cycle(random.Random(0).sample(starts, len(starts))), _MATCHES_PER_HANDICAP)
    last = max(match.seed for match in matches)
    return [match.but(seed=(last + n) % MOST_SEED) for n, match in enumerate(chosen, 1)]


def find_handicap(matches: Sequence[Match], play: Callable[[Sequence[Match]], Sequence[MatchResult]]) -> int:
    """Bisect the handicaps until some of the matches are won and some are not.

    If no handicap gives that, return the lowest at which none is won, or else the highest that there is.
    """
    low, high = 0, len(HANDICAPS) - 1
    while low <= high:
        middle = (low + high + 1) // 2
        results = play([match.but(handicap=HANDICAPS[middle]) for match in matches])
        if not (won := [result.result == "win" for result in results if result.result != "error"]):
            raise InputError(f"No handicap could be chosen, as every trial ended in an error:\n{results[0].error}")
        if all(won):
            low = middle + 1
        elif any(won):
            return HANDICAPS[middle]
        else:
            high = middle - 1
    return HANDICAPS[min(low, len(HANDICAPS) - 1)]
