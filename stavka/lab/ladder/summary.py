"""A ladder's results as notes and tables. The terminal and the HTML report both show these."""

import math
import statistics
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from stavka.lab.ladder.standings import COLUMNS, Estimate, PairedDifference, Standing, mean_of, paired, share_of
from stavka.lab.obedience.results import Totals
from stavka.match.results import ENGINE_TITLES, MAX_MARGIN, MatchResult

_USAGE = ("calls", "failures", "tokens", "cost")
_MAX_FAILED_SHARE = 0.25
"""If more of a model's calls fail than this, its results say little about the model."""


class Table(NamedTuple):
    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[str]]
    bars: Sequence[Estimate] = ()
    """One for each row, which the HTML report draws."""
    bar_title: str = "Win rate, 0 to 100%"
    bar_range: tuple[float, float] = (0, 1)


class Summary:
    """`results` must have each staff's matches in the same order. `obedience` is by staff."""

    def __init__(
        self,
        results: Sequence[MatchResult],
        max_ticks: int,
        baseline: Sequence[MatchResult] = (),
        obedience: Mapping[str, Totals] | None = None,
    ) -> None:
        self.results, self.max_ticks = results, max_ticks
        self._baseline, self._obedience = baseline, obedience or {}
        self._by_staff = _grouped(results, "staff")
        self.compares_staffs = len(self._by_staff) > 1
        starts = list(zip(*self._by_staff.values(), strict=True))
        complete = [start for start in starts if all(one.result != "error" for one in start)]
        self._starts, self._complete_starts = len(starts), len(complete)
        self._compared = _grouped([one for start in complete for one in start], "staff")
        """By staff, its results on the starts that every staff played without an error."""

    def differences(self) -> dict[str, dict[str, PairedDifference]]:
        """By reference and then by staff. The reference is the baseline, or else each of the first two staffs."""
        if pairs := paired(self.results, self._baseline):
            return {"the baseline": {"this run": PairedDifference.of(pairs)}}
        staffs, results = list(self._compared), self._compared
        return {
            reference: {
                staff: PairedDifference.of(list(zip(results[staff], results[reference], strict=True)))
                for staff in staffs[place + 1 :]
            }
            for place, reference in enumerate(staffs[:-1][:2])
        }

    @property
    def heading(self) -> str:
        where = " and ".join(sorted({ENGINE_TITLES[one.engine] for one in self.results}))
        if self.compares_staffs:
            starts = f"{self._complete_starts} start{'s' * (self._complete_starts != 1)}"
            played = f"Each staff played the same {starts} in {where}, at a handicap of {self.results[0].handicap}%"
        else:
            played = f"Won {Standing.of(self.results).cells[0]} matches in {where}"
        return f"{played}, with a limit of {self.max_ticks:,} ticks. Intervals are 95%."

    def tables(self) -> Iterator[Table]:
        yield self._standings("map", {})
        totals = {f"all: {staff}" if staff else "all": results for staff, results in self._by_staff.items()}
        if pairs := paired(self.results, self._baseline):
            totals["baseline"] = [theirs for _, theirs in pairs]
        yield self._standings("opponent", totals)
        if self.compares_staffs and self._compared:
            yield from self._staff_tables()
        for reference, by_staff in self.differences().items():
            margins = [difference.margin for difference in by_staff.values()]
            reach = max([1, *(math.ceil(abs(end)) for one in margins for end in one.as_json().values() if end)])
            rows = [(staff, *difference.cells) for staff, difference in by_staff.items()]
            columns = (f"Minus {reference}", *PairedDifference.COLUMNS)
            title = f"Difference from {reference}, on the same starts"
            yield Table(title, columns, rows, margins, f"Margin, -{reach} to +{reach}", (-reach, reach))

    def _standings(self, by: str, totals: Mapping[str, Sequence[MatchResult]]) -> Table:
        standings = {
            f"{name}: {staff}" if staff else name: Standing.of(results)
            for name, group in sorted(_grouped(self.results, by).items())
            for staff, results in _grouped(group, "staff").items()
        }
        rows = [*standings.items(), *((name, Standing.of(results)) for name, results in totals.items())]
        cells = [(name, *standing.cells) for name, standing in rows]
        return Table(f"By {by}", (by.capitalize(), *COLUMNS), cells, [standing.rate for _, standing in rows])

    def _staff_tables(self) -> Iterator[Table]:
        strength, rates, use = [], [], []
        for staff, results in self._compared.items():
            standing, read = Standing.of(results), self._obedience.get(staff)
            strength.append((staff, *standing.cells[:3], _mean_margin(results).written("+.2f")))
            rates.append(standing.rate)
            calls, failures, tokens, cost = _mean_usage(results).values()
            price = f"${cost:.4f}" if cost else "no price" if tokens else "$0"
            obedience = f"{read.read_right} of {read.cases}" if read else "-"
            use.append((staff, obedience, f"{calls:.1f}", f"{failures:.1f}", f"{tokens:,.0f}", price))
        yield Table("By staff", ("Staff", *COLUMNS[:3], "Margin"), strength, rates)
        columns = ("Staff", "Obedience", "Calls a match", "Failed", "Tokens", "Cost")
        yield Table("Obedience and model use", columns, use)

    def cautions(self) -> Iterator[str]:
        """Warnings about anything that makes the figures misleading."""
        if self._baseline and not paired(self.results, self._baseline):
            yield "The baseline has no match with the same map, opponent, seed, seats and lobby to compare with."
        if not self.compares_staffs:
            return
        won = {one.result == "win" for results in self._compared.values() for one in results}
        if won == {True}:
            yield "Every match was won, so wins cannot tell these staffs apart. Try a higher --handicap."
        elif won == {False}:
            remedy = "a lower --handicap" if self.results[0].handicap else "an --opponent-handicap, or more ticks"
            yield f"No match was won, so wins cannot tell these staffs apart. Try {remedy}."
        if dropped := self._starts - self._complete_starts:
            whose = ", ".join(f"{self._errors(staff)} of {staff}" for staff in self._by_staff if self._errors(staff))
            yield f"Starts left out of the comparison: {dropped}. Matches that ended in an error: {whose}."
        for staff, results in self._compared.items():
            usage = _mean_usage(results)
            if usage["failures"] > _MAX_FAILED_SHARE * usage["calls"]:
                yield (
                    f"{usage['failures'] / usage['calls']:.0%} of the calls to {staff} failed, and each time it kept "
                    "its last doctrine. For timeouts, give --jobs 1 and raise model.timeout_seconds; "
                    "for replies that were cut off, raise model.reply_tokens."
                )
            if (read := self._obedience.get(staff)) and read.errors:
                yield f"{staff} gave no answer in {read.errors} obedience cases, which count as misread."

    def _errors(self, staff: str) -> int:
        return sum(one.result == "error" for one in self._by_staff[staff])

    def staffs_as_json(self) -> dict[str, Any]:
        """The `comparison` that `--staffs --json` prints last."""
        differences = self.differences()
        staffs = [
            {
                "staff": staff,
                "wins": Standing.of(results).counts["win"],
                "errors": self._errors(staff),
                "win_rate": Standing.of(results).rate.as_json(),
                "margin": _mean_margin(results).as_json(),
                "obedience": _obedience_as_json(self._obedience[staff]) if staff in self._obedience else None,
                "usage": _mean_usage(results),
                "less": {name: others[staff].as_json() for name, others in differences.items() if staff in others},
            }
            for staff, results in self._compared.items()
        ]
        return {
            "pairs": self._complete_starts,
            "handicap": self.results[0].handicap,
            "max_ticks": self.max_ticks,
            "staffs": staffs,
            "cautions": list(self.cautions()),
        }


def _grouped(results: Sequence[MatchResult], by: str) -> dict[str, list[MatchResult]]:
    groups = defaultdict(list)
    for result in results:
        groups[getattr(result, by)].append(result)
    return dict(groups)


def _mean_margin(results: Sequence[MatchResult]) -> Estimate:
    mean = mean_of([result.margin for result in results])
    return Estimate(mean.value, max(mean.low, -MAX_MARGIN), min(mean.high, MAX_MARGIN))


def _mean_usage(results: Sequence[MatchResult]) -> dict[str, float]:
    return {key: statistics.fmean(getattr(result.usage, key) for result in results) for key in _USAGE}


def _obedience_as_json(read: Totals) -> dict[str, Any]:
    counts = read.model_dump(include={"cases", "read_right", "reversed", "errors"})
    return counts | {"rate": share_of(read.read_right, read.cases).as_json()}
