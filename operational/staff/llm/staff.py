"""`LlmStaff` asks a language model for doctrine. `ReplayStaff` repeats a model's recorded replies."""

import time
from collections import deque
from collections.abc import Iterable
from dataclasses import asdict, replace
from typing import Any

from operational.config import OperationalConfig, default_config
from operational.records import ModelCall, Source
from operational.staff.base import Advice, Hindsight, Staff
from operational.staff.briefing import Briefing
from operational.staff.llm import post_match
from operational.staff.llm.client import Client
from operational.staff.llm.prompt import instructions, must_write, question, reply_schema
from operational.staff.llm.reply import Unusable, advice_from
from operational.staff.llm.situation_report import in_words


class LlmStaff(Staff):
    """`model` is any litellm name. One staff can serve many matches in turn; `config` is for `check`."""

    source: Source = "llm"

    def __init__(self, model: str, api_base: str | None = None, config: OperationalConfig | None = None) -> None:
        self.model = model
        self._config = config or default_config()
        self._client = Client(model, api_base)
        self._checked = False

    def check(self) -> None:
        if not self._checked:
            self._client.check(self._config.model)
            self._checked = True

    def advise(self, briefing: Briefing) -> Advice:
        system, asked = instructions(with_orders=bool(briefing.said)), question(briefing)
        schema = reply_schema(may_keep=not must_write(briefing), with_orders=bool(briefing.said))
        return advice_from(self._call(system, asked, schema, briefing, briefing.trigger), briefing)

    def debrief(self, briefing: Briefing, report: str) -> Hindsight:
        earlier = briefing.recalled.lessons if briefing.recalled else ()
        asked = post_match.question(
            f"{report}\n{in_words(briefing.doctrine)}", earlier, briefing.config.memory.new_lessons
        )
        call = self._call(post_match.INSTRUCTIONS, asked, post_match.SCHEMA, briefing, post_match.TRIGGER)
        try:
            return Hindsight(() if call.error else post_match.lessons_in(call.reply), call)
        except Unusable as fault:
            return Hindsight(call=call.model_copy(update={"error": f"an unusable reply: {fault}"}))

    def _call(self, system: str, asked: str, schema: dict[str, Any], briefing: Briefing, trigger: str) -> ModelCall:
        began = time.monotonic()
        completion = self._client.ask(system, asked, schema, briefing.config.model)
        return ModelCall(
            tick=briefing.tick,
            model=self.model,
            trigger=trigger,
            prompt=f"{system}\n\n{asked}",
            latency=time.monotonic() - began,
            **asdict(completion),
        )


class ReplayStaff(Staff):
    """Replays a match's recorded calls, including failures. In lockstep, the match then repeats with no model."""

    source: Source = "llm"

    def __init__(self, calls: Iterable[ModelCall]) -> None:
        self._calls = deque(calls)

    def advise(self, briefing: Briefing) -> Advice:
        if not self._calls:
            return Advice(warning="The recorded replies have run out, so the last doctrine stays.")
        call = self._calls.popleft()
        advice = advice_from(call, briefing)
        if call.tick != briefing.tick:
            warning = (
                f"This match differs from the recorded one: a reply from tick {call.tick} came at {briefing.tick}."
            )
            return replace(advice, warning=warning)
        return advice
