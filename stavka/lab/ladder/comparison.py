"""Compares several staffs' results on the same starts."""

import math
import statistics
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

from stavka.lab.ladder.standings import Estimate, PairedDifference, Standing, mean_of, share_of
from stavka.lab.obedience.results import CaseResult, Totals
from stavka.match.results import MatchResult

SCORE_COLUMNS = ("Wins", "95% interval", "Margin", "Obedience", "Calls", "Failed", "Tokens", "Cost")
GAIN_COLUMNS = ("Less", "Win rate", "Margin", "By margin")
_MOST_MARGIN = 4
_MOST_FAILED = 0.25
"""Of a model's calls, beyond which its row says little about the model."""


@dataclass(frozen=True)
class StaffScore:
    """One staff's, over the starts that every staff played without an error."""

    staff: str
    results: Sequence[MatchResult]
    errors: int
    """Of all its matches."""
    obedience: Totals | None
    gains: Mapping[str, PairedDifference]
    """Over each yardstick, by its name."""

    @property
    def rank(self) -> Standing:
        return Standing.of(self.results)

    @property
    def margin(self) -> Estimate:
        mean = mean_of([result.margin for result in self.results])
        return Estimate(mean.value, max(mean.low, -_MOST_MARGIN), min(mean.high, _MOST_MARGIN))

    def used(self, key: str) -> float:
        """One key of `usage`, a match."""
        return statistics.fmean(getattr(result.usage, key) for result in self.results)

    @property
    def cells(self) -> list[str]:
        """As text, under `SCORE_COLUMNS`."""
        wins, _, interval, *_ = self.rank.cells
        read = f"{self.obedience.read_right} of {self.obedience.cases}" if self.obedience else "-"
        cost = f"${self.used('cost'):.4f}" if self.used("cost") else "no price" if self.used("tokens") else "$0"
        use = (f"{self.used('calls'):.1f}", f"{self.used('failures'):.1f}", f"{self.used('tokens'):,.0f}", cost)
        return [wins, interval, self.margin.written("+.2f"), read, *use]

    def as_json(self) -> dict[str, Any]:
        obedience = self.obedience and {
            "cases": self.obedience.cases,
            "read_right": self.obedience.read_right,
            "reversed": self.obedience.reversed,
            "errors": self.obedience.errors,
            "rate": _plain(share_of(self.obedience.read_right, self.obedience.cases)),
        }
        return {
            "staff": self.staff,
            "wins": self.rank.counts["win"],
            "errors": self.errors,
            "win_rate": _plain(self.rank.rate),
            "margin": _plain(self.margin),
            "obedience": obedience,
            "usage": {key: self.used(key) for key in ("calls", "failures", "tokens", "cost")},
            "less": {
                name: {"win_rate": _plain(gain.win_rate), "margin": _plain(gain.margin), "verdict": gain.verdict}
                for name, gain in self.gains.items()
            },
        }


def _plain(estimate: Estimate) -> dict[str, float | None]:
    return {key: value if math.isfinite(value) else None for key, value in vars(estimate).items()}


@dataclass(frozen=True)
class StaffComparison:
    showings: Sequence[StaffScore]
    dropped: int
    """Starts that are left out, as some staff's match ended in an error."""

    @classmethod
    def of(
        cls, results: Mapping[str, Sequence[MatchResult]], findings: Mapping[str, Sequence[CaseResult]]
    ) -> Self | None:
        """Each staff's results are of the same starts, in the same order. The first two are the yardsticks.

        None if no start is left.
        """
        starts = list(zip(*results.values(), strict=True))
        if not (sound := [start for start in starts if all(one.result != "error" for one in start)]):
            return None
        kept = dict(zip(results, zip(*sound, strict=True), strict=True))
        showings = [
            StaffScore(
                name,
                kept[name],
                sum(one.result == "error" for one in results[name]),
                Totals.of(findings[name]) if findings.get(name) else None,
                {
                    other: PairedDifference.of([*zip(kept[name], kept[other], strict=True)])
                    for other in [*kept][: min(place, 2)]
                },
            )
            for place, name in enumerate(kept)
        ]
        return cls(showings, len(starts) - len(sound))

    @property
    def pairs(self) -> int:
        return len(self.showings[0].results)

    @property
    def handicap(self) -> int:
        return self.showings[0].results[0].handicap

    @property
    def heading(self) -> str:
        where = "on OpenRA" if self.showings[0].results[0].engine == "openra" else "in the arena"
        return (
            f"Each staff played the same {self.pairs} {'start' if self.pairs == 1 else 'starts'} {where}, "
            f"at a handicap of {self.handicap}%. Calls, tokens and cost are for one match. Intervals are 95%."
        )

    @property
    def gain_rows(self) -> list[tuple[str, ...]]:
        """As text: the staff, then `GAIN_COLUMNS`."""
        return [
            (one.staff, other, gain.win_rate.written("+.0%"), gain.margin.written("+.2f"), gain.verdict)
            for one in self.showings
            for other, gain in one.gains.items()
        ]

    @property
    def cautions(self) -> list[str]:
        """What would mislead a reader of the figures alone."""
        said = []
        won = {result.result == "win" for one in self.showings for result in one.results}
        if len(won) == 1:
            what, way = ("Every", "higher") if True in won else ("No", "lower")
            mend = f"a {way} --handicap" if self.handicap or True in won else "an --opponent-handicap, or more ticks"
            said.append(f"{what} match was won, so wins cannot tell these staffs apart. Try {mend}.")
        if self.dropped:
            whose = ", ".join(f"{one.errors} of {one.staff}" for one in self.showings if one.errors)
            said.append(f"Starts left out for every staff: {self.dropped}. Matches that ended in an error: {whose}.")
        for one in self.showings:
            if one.used("failures") > _MOST_FAILED * one.used("calls"):
                said.append(
                    f"{one.used('failures') / one.used('calls'):.0%} of the calls to {one.staff} failed, and each left "
                    "the last doctrine in force. For timeouts, give --jobs 1 and raise model.timeout_seconds; "
                    "for replies that were cut off, raise model.reply_tokens."
                )
            if one.obedience and one.obedience.errors:
                said.append(f"{one.staff} gave no answer in {one.obedience.errors} cases, which count as misread.")
        return said

    def as_json(self) -> dict[str, Any]:
        staffs = [one.as_json() for one in self.showings]
        return {"pairs": self.pairs, "handicap": self.handicap, "staffs": staffs, "cautions": self.cautions}
