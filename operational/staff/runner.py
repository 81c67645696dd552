"""Puts one question at a time to a staff, and brings back its answer, or a failure in its place."""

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
"""Beyond the model's own timeout, for a staff that does not keep to it."""

log = logging.getLogger("stavka.operational")


class StaffRunner:
    def __init__(self, staff: Staff, lockstep: bool) -> None:
        self.staff = staff
        self.asked: Briefing | None = None
        """The question that is open."""
        self.waited_seconds = 0.0
        self._lockstep = lockstep
        self._answer: Future[Advice] = Future()
        self._straggler: Future[Advice] | None = None
        """An answer that was given up on. The staff is busy until it comes."""
        self._raised = False

    def advise(self, briefing: Briefing) -> Advice:
        """On this thread. Whatever goes wrong is a failure, and never an exception."""
        try:
            advice = self.staff.advise(briefing)
            if not isinstance(advice, Advice):
                raise TypeError(f"advise() must return an Advice, not {type(advice).__name__}")
            doctrine = advice.doctrine and advice.doctrine.amended()  # One from model_copy has not been validated.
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
        elif self._straggler and not self._straggler.done():
            answer.set_result(self._failure(briefing, "the last question is still open"))
        else:  # A daemon, unlike an executor's thread, does not hold up the program's exit.
            threading.Thread(target=lambda: answer.set_result(self.advise(briefing)), name="staff", daemon=True).start()

    def hear(self, tick: int, config: OperationalConfig, *, pressed: bool) -> Advice | None:
        """The answer, if it is due. While the user waits (`pressed`), a live game gives up on one that is stale."""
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
        """The answer if it has come. Otherwise a failure, kept as a call so that a replay fails there too."""
        assert self.asked
        briefing, self.asked = self.asked, None
        if self._answer.done():
            return self._answer.result()
        self._straggler = self._answer
        return self._failure(briefing, why)

    def debrief(self, briefing: Briefing, report: str) -> Hindsight:
        """After the match, and after any question that is still open. It waits, and raises nothing but Ctrl-C."""
        patience = briefing.config.model.timeout_seconds + _GRACE_SECONDS
        answer: Future[Hindsight] = Future()

        def ask() -> None:
            try:
                given = self.staff.debrief(briefing, report)
                answer.set_result(replace(given, lessons=_texts(given.lessons)))
            except Exception:
                log.exception("The staff raised an error after the match")
                answer.set_result(Hindsight())

        if not self._straggler or wait([self._straggler], patience).done:
            threading.Thread(target=ask, name="staff", daemon=True).start()
            wait([answer], patience)
        return answer.result() if answer.done() else Hindsight()

    def _failure(self, briefing: Briefing, why: str) -> Advice:
        call = ModelCall(tick=briefing.tick, trigger=briefing.trigger, error=f"no answer: {why}")
        warning = f"The staff gave {call.error}. Play goes on under the last doctrine."
        return Advice(warning=warning, failed=True, call=call if self.staff.source == "llm" else None)


def _texts(given: tuple[str, ...] | str) -> tuple[str, ...]:
    return (given,) if isinstance(given, str) else tuple(str(text) for text in given)
