"""The default staff: a grammar and rules, with no key and no network."""

from dataclasses import replace

from operational.staff.base import Advice, Staff
from operational.staff.briefing import Briefing
from operational.staff.offline.lines import answer, next_stage
from operational.staff.offline.order_warnings import order_warning
from operational.staff.offline.preparation import with_memory
from operational.staff.offline.remedies import ADAPTED, RULES, Evidence


class OfflineStaff(Staff):
    instant = True

    def advise(self, briefing: Briefing) -> Advice:
        return with_memory(self._advise_without_memory(briefing), briefing)

    def _advise_without_memory(self, briefing: Briefing) -> Advice:
        if line := briefing.said or (briefing.directive if briefing.first else ""):
            return answer(line, briefing)
        advice = next_stage(briefing)
        if not briefing.situation or advice.doctrine:
            return advice
        advice = Advice(
            warning=order_warning(Evidence(briefing, briefing.situation, briefing.doctrine, briefing.config.offline))
        )
        doctrine, notes = briefing.doctrine, []
        for rule in RULES:
            for reason, changes in rule(Evidence(briefing, briefing.situation, doctrine, briefing.config.offline)):
                amended = doctrine.amended(**changes)
                if made := amended.differences(doctrine):
                    notes.append(f"{reason}. Set {', '.join(f'{key} to {_shown(made[key])}' for key in made)}.")
                    doctrine = amended
        if not notes:
            return advice
        name = doctrine.name.removesuffix(ADAPTED)[: 80 - len(ADAPTED)] + ADAPTED
        doctrine = doctrine.amended(name=name, rationale=" ".join(notes)[:2000])
        return replace(advice, doctrine=doctrine, notes=tuple(notes))


def _shown(value: object) -> str:
    return "none" if value in ((), None) else ", ".join(value) if isinstance(value, tuple) else str(value)
