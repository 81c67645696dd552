"""Limits the commander's actions per minute to a person's rate."""

from collections import deque

from strategic.config.general import RateConfig

TICKS_PER_MINUTE = 1500
_BURST_SHARE = 0.1  # The share of a minute's orders that may be saved up and given at once.


class ApmLimit:
    """No minute has more orders than the limit, and they are spread over it."""

    def __init__(self) -> None:
        self._given: deque[int] = deque()
        self._saved, self._tick = float("inf"), 0
        self.busiest = 0
        """The most orders that any minute has had."""

    def left(self, tick: int, attention: RateConfig) -> int:
        while self._given and self._given[0] <= tick - TICKS_PER_MINUTE:
            self._given.popleft()
        rate = attention.orders_per_minute
        self._saved = min(self._saved + (tick - self._tick) * rate / TICKS_PER_MINUTE, 1 + rate * _BURST_SHARE)
        self._tick = tick
        return min(int(self._saved), rate - len(self._given))

    def spend(self, tick: int, orders: int) -> None:
        self._given.extend([tick] * orders)
        self._saved = max(0.0, self._saved - orders)
        self.busiest = max(self.busiest, len(self._given))
