"""Asks a staff one question at a time, and returns its answer or a failure."""

import logging
import threading
import time
from concurrent.futures import Future, wait
from dataclasses import replace

from operational.config import OperationalConfig
from operational.records import ModelCall
from operational.staff.base import Advice, Hindsight, Staff
from operational.staff.briefing import Briefing

_GRACE_SECONDS = 10
"""Extra time after the model's own timeout, in case a staff ignores that."""

log = logging.getLogger("stavka.operational")


class StaffRunner:
    def __init__(self, staff: Staff, lockstep: bool) -> None:
        self.staff = staff
        self.asked: Briefing | None = None
        """The briefing that awaits an answer."""
        self.waited_seconds = 0.0
        self._lockstep = lockstep
        self._answer: Future[Advice] = Future()
        self._abandoned_call: Future[Advice] | None = None
        """An abandoned call that is still running. The staff counts as busy until it ends."""
        self._raised = False

    def advise(self, briefing: Briefing) -> Advice:
        """Ask the staff on this thread. Any exception is returned as a failure."""
        try:
            advice = self.staff.advise(briefing)
            if not isinstance(advice, Advice):
                raise TypeError(f"advise() must return an Advice, not {type(advice).__name__}")
            # A doctrine made with model_copy has not been validated.
            doctrine = advice.doctrine and advice.doctrine.amended()
            advice = replace(advice, doctrine=doctrine, notes=_texts(advice.notes), unread=_texts(advice.unread))
        except Exception as error:
            log.log(logging.DEBUG if self._raised else logging.ERROR, "The staff raised an error", exc_info=True)
            self._raised = True
            return Advice(warning=f"The staff raised {type(error).__name__}: {error}"[:300], failed=True)
        self._raised = False
        return advice

    def ask(self, briefing: Briefing) -> None:
        answer: Future[Advice] = Future()
        self.asked, self._answer = briefing, answer
        if self.staff.instant:
            answer.set_result(self.advise(briefing))
        elif self._abandoned_call and not self._abandoned_call.done():
            answer.set_result(self._failure(briefing, "the last question is still open"))
        else:  # A daemon, unlike an executor's thread, does not hold up the program's exit.
            threading.Thread(target=lambda: answer.set_result(self.advise(briefing)), name="staff", daemon=True).start()

    def hear(self, tick: int, config: OperationalConfig, *, pressed: bool) -> Advice | None:
        """Return the answer if it is due. If a line is waiting (`pressed`), a live game abandons an overdue call."""
        assert self.asked
        age, timing = tick - self.asked.tick, config.timing
        if self._lockstep and not self.staff.instant:
            if age < timing.reply_ticks:
                return None
            started = time.perf_counter()
            wait([self._answer], config.model.timeout_seconds + _GRACE_SECONDS)
            self.waited_seconds += time.perf_counter() - started
        elif not self._answer.done() and not (pressed and age > timing.stale_ticks):
            return None
        advice = self.hang_up("its time ran out")
        if not self._lockstep and age > timing.stale_ticks and not advice.failed:
            warning = f"A reply came too late and was dropped: it was {age} ticks old."
            return Advice(warning=warning, failed=True, call=advice.call)
        return advice

    def hang_up(self, why: str) -> Advice:
        """Stop waiting, and return the answer if it has come.

        Otherwise record a failed call, so that a replay fails there too.
        """
        assert self.asked
        briefing, self.asked = self.asked, None
        if self._answer.done():
            return self._answer.result()
        self._abandoned_call = self._answer
        return self._failure(briefing, why)

    def debrief(self, briefing: Briefing, report: str) -> Hindsight:
        """Ask for lessons after the match, once any open call has ended. This blocks, and raises only on Ctrl-C."""
        patience = briefing.config.model.timeout_seconds + _GRACE_SECONDS
        answer: Future[Hindsight] = Future()

        def ask() -> None:
            try:
                given = self.staff.debrief(briefing, report)
                answer.set_result(replace(given, lessons=_texts(given.lessons)))
            except Exception:
                log.exception("The staff raised an error after the match")
                answer.set_result(Hindsight())

        if not self._abandoned_call or wait([self._abandoned_call], patience).done:
            threading.Thread(target=ask, name="staff", daemon=True).start()
            wait([answer], patience)
        return answer.result() if answer.done() else Hindsight()

    def _failure(self, briefing: Briefing, why: str) -> Advice:
        call = ModelCall(tick=briefing.tick, trigger=briefing.trigger, error=f"no answer: {why}")
        warning = f"The staff gave {call.error}. The match continues with the last doctrine."
        return Advice(warning=warning, failed=True, call=call if self.staff.source == "llm" else None)


def _texts(given: tuple[str, ...] | str) -> tuple[str, ...]:
    return (given,) if isinstance(given, str) else tuple(str(text) for text in given)
