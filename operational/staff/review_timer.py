"""Decides when the staff next reviews the doctrine without a line to answer."""

from dataclasses import dataclass

from operational.config import TimingConfig


@dataclass
class ReviewTimer:
    first: bool = True
    """Whether the staff has yet to give its first answer."""
    failures: int = 0
    """How many calls in a row have failed."""
    quiet_until: int = 0
    next_review: int = 0

    def is_due(self, tick: int, *, urgent: bool) -> bool:
        return tick >= self.quiet_until and (urgent or tick >= self.next_review)

    def backs_off(self, tick: int) -> bool:
        return bool(self.failures) and tick < self.quiet_until

    def failed(self, tick: int, timing: TimingConfig) -> None:
        self.quiet_until = tick + min(timing.most_backoff_ticks, timing.backoff_ticks * 2**self.failures)
        self.failures += 1

    def answered(self) -> None:
        self.first, self.failures = False, 0

    def reviewed(self, tick: int, timing: TimingConfig) -> None:
        """Schedule the next review. The quiet period does not apply after the first one, at tick 0."""
        self.quiet_until = tick and tick + timing.quiet_ticks
        self.next_review = tick + timing.review_ticks
