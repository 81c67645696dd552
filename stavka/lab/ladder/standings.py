"""Win rates, and paired comparisons, with their intervals."""

import math
import statistics
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Self

from scipy import stats

from stavka.match.results import MatchResult

Pair = tuple[MatchResult, MatchResult]
COLUMNS = ("Wins", "Rate", "95% interval", "Losses", "Timeouts", "Errors", "Median win, ticks", "Exchange")


@dataclass(frozen=True)
class Estimate:
    value: float
    low: float
    high: float

    def written(self, form: str) -> str:
        interval = f"{self.low:{form}} to {self.high:{form}}" if math.isfinite(self.low) else "too few for an interval"
        return f"{self.value:{form}} ({interval})"

    def as_json(self) -> dict[str, float | None]:
        return {key: value if math.isfinite(value) else None for key, value in vars(self).items()}


def share_of(some: int, whole: int) -> Estimate:
    """A proportion, with its 95% Wilson interval."""
    interval = stats.binomtest(some, whole).proportion_ci(method="wilson")
    return Estimate(some / whole, float(interval.low), float(interval.high))


@dataclass(frozen=True)
class Standing:
    counts: Counter[str]
    rate: Estimate
    """The win rate. Timeouts and errors count as not won."""
    median_win: float | None
    exchange: float | None
    """Credits destroyed for each credit lost, pooled."""

    @classmethod
    def of(cls, results: Sequence[MatchResult]) -> Self:
        wins = [result.ticks for result in results if result.result == "win"]
        lost = sum(result.losses_value for result in results)
        return cls(
            Counter(result.result for result in results),
            share_of(len(wins), len(results)),
            statistics.median(wins) if wins else None,
            sum(result.kills_value for result in results) / lost if lost else None,
        )

    @property
    def cells(self) -> list[str]:
        """The figures as text, in the order of `COLUMNS`."""
        return [
            f"{self.counts['win']} of {self.counts.total()}",
            f"{self.rate.value:.0%}",
            f"{self.rate.low:.0%} to {self.rate.high:.0%}",
            *(str(self.counts[result]) for result in ("loss", "timeout", "error")),
            "-" if self.median_win is None else f"{self.median_win:,.0f}",
            "-" if self.exchange is None else f"{self.exchange:.2f}",
        ]


def mean_of(values: Sequence[float], confidence: float = 0.95) -> Estimate:
    """The mean, with its confidence interval from Student's t."""
    mean = statistics.fmean(values)
    if len(values) < 2:
        return Estimate(mean, -math.inf, math.inf)
    reach = float(stats.t.ppf((1 + confidence) / 2, len(values) - 1)) * statistics.stdev(values) / len(values) ** 0.5
    return Estimate(mean, mean - reach, mean + reach)


def paired(ours: Sequence[MatchResult], theirs: Sequence[MatchResult]) -> list[Pair]:
    """Pair the matches that had the same start and no error. Old results lack the engine's version, so match any."""
    start = {"engine", "map", "map_digest", "opponent", "ally", "free_for_all", "seed", "spawns", "faction"}
    start |= {"opponent_factions", "ally_factions", "handicap", "opponent_handicap", "options"}
    others = {(one.model_dump_json(include=start), one.engine_version): one for one in theirs if one.result != "error"}

    def partner(result: MatchResult) -> MatchResult | None:
        begun = result.model_dump_json(include=start)
        return others.get((begun, result.engine_version)) or others.get((begun, ""))

    return [(one, other) for one in ours if one.result != "error" and (other := partner(one))]


@dataclass(frozen=True)
class PairedDifference:
    """How much better the first match of each pair went than the second."""

    COLUMNS: ClassVar = ("Paired matches", "Win rate", "Ticks to win", "Margin", "By margin")

    pairs: int
    win_rate: Estimate
    margin: Estimate
    ticks_to_win: Estimate | None
    """Over the pairs that both won."""

    @classmethod
    def of(cls, pairs: Sequence[Pair]) -> Self:
        sooner = [ours.ticks - theirs.ticks for ours, theirs in pairs if ours.result == theirs.result == "win"]
        margin = mean_of([ours.margin - theirs.margin for ours, theirs in pairs])
        return cls(len(pairs), _win_difference(pairs), margin, mean_of(sooner) if sooner else None)

    @property
    def verdict(self) -> str:
        return "better" if self.margin.low > 0 else "worse" if self.margin.high < 0 else "no clear difference"

    @property
    def cells(self) -> list[str]:
        """The figures as text, in the order of `COLUMNS`."""
        sooner = self.ticks_to_win.written("+,.0f") if self.ticks_to_win else "-"
        return [str(self.pairs), self.win_rate.written("+.0%"), sooner, self.margin.written("+.2f"), self.verdict]

    def as_json(self) -> dict[str, Any]:
        return {"win_rate": self.win_rate.as_json(), "margin": self.margin.as_json(), "verdict": self.verdict}


def _win_difference(pairs: Sequence[Pair]) -> Estimate:
    """Agresti and Min's interval, which keeps a width when every pair agrees."""
    gained = sum(ours.result == "win" != theirs.result for ours, theirs in pairs)
    dropped = sum(theirs.result == "win" != ours.result for ours, theirs in pairs)
    count = len(pairs) + 2
    centre = (gained - dropped) / count
    reach = float(stats.norm.ppf(0.975)) * math.sqrt(gained + dropped + 1 - (gained - dropped) ** 2 / count) / count
    return Estimate((gained - dropped) / len(pairs), max(-1, centre - reach), min(1, centre + reach))
