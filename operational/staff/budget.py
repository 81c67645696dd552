"""Counts what a match spends on a model, and spreads the allowance over the match."""

from operational.config import BudgetConfig
from operational.records import ModelCall, Usage


class Budget:
    def __init__(self) -> None:
        self.usage = Usage()
        self._most_tokens = 0
        self._most_cost = 0.0

    def charge(self, call: ModelCall) -> None:
        used = self.usage
        self.usage = Usage(
            calls=used.calls + 1,
            tokens=used.tokens + call.tokens,
            cost=used.cost + call.cost,
            failures=used.failures + bool(call.error),
        )
        self._most_tokens = max(self._most_tokens, call.tokens)
        self._most_cost = max(self._most_cost, call.cost)

    def cap_reached(self, config: BudgetConfig) -> str:
        """The key of the cap that one more call could break, if any."""
        caps = {
            "most_calls": self.usage.calls >= config.most_calls,
            "most_tokens": self._tokens_after_a_call(config) > config.most_tokens,
            "most_dollars": self.usage.cost + self._most_cost > config.most_dollars,
        }
        return next((key for key, reached in caps.items() if reached), "")

    def affords(self, tick: int, config: BudgetConfig, *, urgent: bool) -> bool:
        """Whether a review can be paid for while leaving enough tokens to answer a line."""
        earned = config.opening_tokens + config.tokens_per_tick * tick
        paced = self._tokens_after_a_call(config) + (0 if urgent else config.event_tokens) <= earned
        return paced and self.affords_line(tick, config, calls=2 if self.usage.calls else 1)

    def affords_line(self, tick: int, config: BudgetConfig, calls: int = 1) -> bool:
        """Whether a line can be answered. It may borrow future tokens, and reviews then wait until those are earned."""
        due = -(-max(1, tick) // config.advance_ticks) * config.advance_ticks
        return self._tokens_after_a_call(config, calls) <= config.opening_tokens + config.tokens_per_tick * due

    def _tokens_after_a_call(self, config: BudgetConfig, calls: int = 1) -> int:
        return self.usage.tokens + calls * max(config.call_tokens, self._most_tokens)
