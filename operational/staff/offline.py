"""The default staff: keywords and rules, with no key and no network."""

from dataclasses import replace

from operational.briefing import Briefing
from operational.doctrine import SEED_DOCTRINE, Doctrine
from operational.events import PHASES
from operational.library import ready_names
from operational.staff.base import Advice, Staff
from operational.staff.directive import read_directive
from operational.staff.remedies import ADAPTED, RULES, Case


class OfflineStaff(Staff):
    instant = True

    def advise(self, briefing: Briefing) -> Advice:
        advice = self._follow_directive(briefing)
        if not briefing.situation or advice.doctrine:
            return advice
        doctrine, notes = briefing.doctrine, []
        for rule in RULES:
            for reason, changes in rule(Case(briefing, briefing.situation, doctrine, briefing.config.offline)):
                amended = doctrine.amended(**changes)
                if made := amended.differences(doctrine):
                    notes.append(f"{reason}. Set {', '.join(f'{key} to {_shown(made[key])}' for key in made)}.")
                    doctrine = amended
        if not notes:
            return advice
        name = doctrine.name.removesuffix(ADAPTED)[: 80 - len(ADAPTED)] + ADAPTED
        doctrine = doctrine.amended(name=name, rationale=" ".join(notes)[:2000])
        return replace(advice, doctrine=doctrine, notes=tuple(notes))

    def _follow_directive(self, briefing: Briefing) -> Advice:
        """A new directive starts at its first stage, and each change of phase moves it on by one."""
        changed = briefing.happened("directive_changed")
        if not briefing.directive or not (briefing.first or changed or briefing.happened("phase_change")):
            return Advice()
        stages = read_directive(briefing.directive)
        if not briefing.first and not changed:
            step = self._phases_since_directive(briefing)
            if not 0 < step < len(stages):
                return Advice()
            left = stages[step - 1].applied_to(SEED_DOCTRINE).differences(SEED_DOCTRINE)
            adapted = briefing.doctrine.differences(SEED_DOCTRINE)
            kept = {key: value for key, value in adapted.items() if left.get(key) != value}
            doctrine = stages[step].applied_to(SEED_DOCTRINE.amended(**kept))
            return Advice(doctrine, (f"Moved on to the directive's next stage, {doctrine.name}.",))
        if not stages:
            warning = (
                f"The offline staff understood nothing in the directive, and keeps {briefing.doctrine.name}. "
                f"It knows words for: {', '.join(ready_names())}. With --model, any wording will do."
            )
            return Advice(notes=(warning,), warning=warning)
        start: Doctrine = SEED_DOCTRINE if changed else briefing.doctrine
        plan = ", then ".join(stage.name for stage in stages[: len(PHASES)])
        return Advice(stages[0].applied_to(start), (f"The offline staff read the directive as: {plan}.",))

    @staticmethod
    def _phases_since_directive(briefing: Briefing) -> int:
        kinds = [event.kind for event in (*briefing.earlier_events, *briefing.events)][::-1]
        return kinds[: [*kinds, "directive_changed"].index("directive_changed")].count("phase_change")


def _shown(value: object) -> str:
    return "none" if value in ((), None) else ", ".join(value) if isinstance(value, tuple) else str(value)
