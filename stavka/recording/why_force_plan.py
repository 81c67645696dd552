"""Explains, from a recording, how the attack's size, the army's cap and the arms' weights were worked out."""

from collections.abc import Iterator

from pydantic import TypeAdapter, ValidationError

from groundwork.problems import InputError
from stavka.recording.frames import Moment
from stavka.recording.reader import Recording
from strategic.force_plan import Step
from strategic.trees.cause import figure

_STEPS = TypeAdapter(list[Step])


def explain_force_plan(recording: Recording, moment: Moment) -> Iterator[str]:
    """Each figure, with the steps that changed it. Recordings of 0.2.0 and earlier have none."""
    try:
        steps = _STEPS.validate_python(moment.outlook.get("force_plan", []))
    except ValidationError:
        raise InputError(f"{recording.path.name} is damaged: the force plan at this tick cannot be read.") from None
    for name in dict.fromkeys(step.figure for step in steps):
        first, *later = (step for step in steps if step.figure == name)
        shown = [first]
        for step in later:
            if step.result != shown[-1].result:
                shown.append(step)
        if len(shown) == 1:
            yield f"The {name} is {figure(first.result)}: {_reason(first)}."
            continue
        yield f"The {name} is {figure(shown[-1].result)}:"
        yield from (f"  - {step.operation} {figure(step.amount)}: {_reason(step)}" for step in shown)


def _reason(step: Step) -> str:
    return step.reason + (f" (set by {step.source})" if step.source else "")
