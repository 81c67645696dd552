"""The offline staff's answer to a line of the user's."""

from operational.briefing import Briefing
from operational.doctrine import SEED_DOCTRINE, Doctrine
from operational.events import PHASES
from operational.grammar.book import Book
from operational.grammar.reader import Interpretation, read_line
from operational.staff.base import Advice
from operational.staff.directive import Stage, read_foreign, stage_of

_NOTHING = (
    'The offline staff understood nothing in that. It knows orders such as "no aircraft", "mass medium tanks" and '
    '"attack at 8 minutes". With --model, any wording will do.'
)
_MOST_MOVES = 4


def answer(line: str, briefing: Briefing) -> Advice:
    old = briefing.doctrine
    reading = _read(line, briefing)
    new, notes = old, list(reading.notes)
    if reading.undone and briefing.before:
        new = briefing.before
        notes += [f"The leanings are as they were: {moves}."] if (moves := _moves(old, new)) else []
    if stages := _stages(reading):
        start, new = new, stages[0].applied_to(new) if stages[0].name else new
        plan = ", then ".join(stage.name or "as now" for stage in stages[: len(PHASES)])
        notes.insert(0, f"Leaning: {plan}{f' ({moves})' if (moves := _moves(start, new)) else ''}.")
    new = new.amended(orders=reading.book.orders)
    if new == old and reading.unread and not notes and briefing.first:
        return Advice(notes=(_NOTHING,), warning=_NOTHING, unread=tuple(reading.unread))
    return Advice(new if new != old or stages else None, tuple(notes), unread=tuple(reading.unread))


def next_stage(briefing: Briefing) -> Advice:
    """Each change of phase moves the user's latest plan of leanings on by one stage."""
    if not briefing.happened("phase_change"):
        return Advice()
    line, stages = next(
        ((line, plan) for line, plan in _plans(briefing) if len(plan) > 1 or plan[0].rationale), ("", [])
    )
    step = 0
    for event in reversed((*briefing.earlier_events, *briefing.events)):
        if event.kind == "directive_changed" and event.subject == line:
            break
        step += event.kind == "phase_change"
    if not 0 < step < len(stages):
        return Advice()
    left = stages[step - 1].applied_to(SEED_DOCTRINE).differences(SEED_DOCTRINE)
    adapted = briefing.doctrine.differences(SEED_DOCTRINE)
    kept = {key: value for key, value in adapted.items() if left.get(key) != value}
    doctrine = stages[step].applied_to(SEED_DOCTRINE.amended(**kept))
    return Advice(doctrine, (f"Moved on to the directive's next stage, {doctrine.name}.",))


def refused(briefing: Briefing) -> set[str]:
    """The weights that the user's own words have set to nothing."""
    return {key for _, plan in _plans(briefing) for stage in plan for key, value in stage.changes.items() if value == 0}


def leanings_named(briefing: Briefing) -> set[str]:
    """Those that the user's own words set, now or at a later stage."""
    return {key for _, plan in _plans(briefing) for stage in plan for key in stage.changes}


def _plans(briefing: Briefing) -> list[tuple[str, list[Stage]]]:
    """The lines that spoke of leanings, the latest first."""
    lines = dict.fromkeys((briefing.directive, *reversed(briefing.earlier_lines)))
    return [(line, plan) for line in lines if line and (plan := _stages(_read(line, briefing)))]


def _read(line: str, briefing: Briefing) -> Interpretation:
    ended = [report.id for report in briefing.reports if report.status in ("done", "failed")]
    book, events = Book(briefing.doctrine.orders, briefing.next_id, ended), briefing.config.events
    if foreign := read_foreign(line):
        return Interpretation(book, foreign[0], unread=foreign[1])
    before = briefing.before.orders if briefing.before else None
    return read_line(line, book, briefing.tick, (events.middle_tick, events.late_tick), before, bool(briefing.speaker))


def _stages(reading: Interpretation) -> list[Stage]:
    return [stage_of(ideas) for ideas in reading.stages] if any(reading.stages) else []


def _moves(old: Doctrine, new: Doctrine) -> str:
    """The largest changes of weight, in words."""
    moves = {key: value - getattr(old, key) for key, value in new.differences(old).items() if isinstance(value, float)}
    return ", ".join(
        f"{'more' if moves[key] > 0 else 'less'} {key.removesuffix('_priority').removesuffix('_weight')}".replace(
            "_", " "
        ).replace("defense", "defence")
        for key in sorted(moves, key=lambda key: -abs(moves[key]))[:_MOST_MOVES]
    )
