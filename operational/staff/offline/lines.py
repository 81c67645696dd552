"""The offline staff's answer to a line."""

from functools import lru_cache

from operational.doctrine.model import SEED_DOCTRINE, Doctrine
from operational.doctrine.orders import StandingOrder
from operational.doctrine.wording import describe
from operational.language.allies import is_for_stavka
from operational.language.discourse.context import Context
from operational.language.reader import Meaning, Reading, read
from operational.situation.events import PHASES
from operational.staff.base import Advice
from operational.staff.briefing import Briefing
from operational.staff.offline.leanings import Stage, read_foreign, stage_of

_NOTHING = (
    'The offline staff understood nothing in that. It knows orders such as "no aircraft", "mass medium tanks" and '
    '"attack at 8 minutes". With --model, any wording will do.'
)
_MOST_MOVES = 4


def answer(line: str, briefing: Briefing) -> Advice:
    if briefing.speaker and not (briefing.confirmed or is_for_stavka(line)):
        return Advice(unread=(line,))
    old, reading = briefing.doctrine, _read(line, _context(briefing))
    if not (reading.understood or (briefing.confirmed and reading.meanings)):
        return _refusal(reading, briefing)
    meaning = reading.meanings[0]
    new, notes = old, list(meaning.notes)
    if meaning.undone and briefing.before:
        new = briefing.before
        notes += [f"The leanings are as they were: {moves}."] if (moves := _moves(old, new)) else []
    if stages := [stage_of(ideas) for ideas in meaning.stages]:
        start, new = new, stages[0].applied_to(new) if stages[0].name else new
        plan = ", then ".join(stage.name or "as now" for stage in stages[: len(PHASES)])
        notes.insert(0, f"Leaning: {plan}{f' ({moves})' if (moves := _moves(start, new)) else ''}.")
    if meaning.remarks:
        notes.append(f"Taken as a remark: {', '.join(map(_quoted, meaning.remarks))}.")
    new = new.amended(orders=meaning.orders)
    return Advice(new if new != old or stages else None, tuple(notes), unread=reading.unread * reading.understood)


def offer_for(question: str, briefing: Briefing) -> str:
    """For a question such as "can we attack?", the order that it asks about, as an offer."""
    reading = read(question, _context(briefing), offer=False)
    offered = _in_words(reading.meanings[0], briefing.doctrine.orders) if reading.meanings else ""
    return f'To order "{offered}", say "yes".' if offered else ""


def _refusal(reading: Reading, briefing: Briefing) -> Advice:
    first, second, *_ = [*(_in_words(one, briefing.doctrine.orders) for one in reading.meanings), "", ""]
    offer = f'Did you mean "{first}"? Say "yes" to order that.' if first else ""
    if first and second and second != first:
        offer = f'Did you mean "{first}", or "{second}"? Say "yes" for the first.'
    why = (reading.why,) if reading.why else ()
    if not briefing.first:
        return Advice(notes=why, unread=reading.unread, offer=offer)
    warning = f"The directive was not understood, so it is not obeyed. {offer}" if offer else _NOTHING
    return Advice(notes=why if offer else (_NOTHING, *why), warning=warning, unread=reading.unread, offer=offer)


def _in_words(meaning: Meaning, standing: tuple[StandingOrder, ...]) -> str:
    """Describe what would change, in the order language."""
    old, kept = {order.id: order for order in standing}, {order.id for order in meaning.orders}
    given = [order for order in meaning.orders if old.get(order.id) != order]
    cancelled = [] if given else [f"cancel order {id}" for id in old if id not in kept]
    plan = ", then ".join(stage_of(ideas).name for ideas in meaning.stages if ideas)
    return "; ".join([*cancelled, *map(describe, given)]) or plan


def _quoted(words: str) -> str:
    return f'"{words}"'


def _context(briefing: Briefing) -> Context:
    events = briefing.config.events
    return Context(
        briefing.doctrine.orders,
        briefing.next_id,
        ended=[report.id for report in briefing.reports if report.status in ("done", "failed", "impossible")],
        begun=[report.id for report in briefing.reports if report.status == "under_way"],
        before=briefing.before.orders if briefing.before else None,
        tick=briefing.tick,
        phases=(events.middle_tick, events.late_tick),
        from_ally=bool(briefing.speaker),
        map_types=briefing.map_types,
    )


def _read(line: str, context: Context) -> Reading:
    if foreign := read_foreign(line):
        return Reading((Meaning(context.orders, tuple(foreign[0])),), understood=True, unread=tuple(foreign[1]))
    return read(line, context)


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
    """The weights that the user's words have set to zero."""
    return {key for _, plan in _plans(briefing) for stage in plan for key, value in stage.changes.items() if value == 0}


def leanings_named(briefing: Briefing) -> set[str]:
    """The leanings that the user's words set, in this stage or a later one."""
    return {key for _, plan in _plans(briefing) for stage in plan for key in stage.changes}


def _plans(briefing: Briefing) -> list[tuple[str, list[Stage]]]:
    """The lines that changed the leanings, the latest first."""
    lines = dict.fromkeys((briefing.directive, *reversed(briefing.earlier_lines)))
    return [(line, plan) for line in lines if line and (plan := _plan(line))]


@lru_cache(maxsize=1024)
def _plan(line: str) -> list[Stage]:
    foreign, reading = read_foreign(line), read(line, Context(), offer=False)
    return [
        stage_of(ideas)
        for ideas in (foreign[0] if foreign else reading.meanings[0].stages if reading.understood else ())
    ]


def _moves(old: Doctrine, new: Doctrine) -> str:
    """The largest changes of weight, in words."""
    moves = {key: value - getattr(old, key) for key, value in new.differences(old).items() if isinstance(value, float)}
    return ", ".join(
        f"{'more' if moves[key] > 0 else 'less'} {key.removesuffix('_priority').removesuffix('_weight')}".replace(
            "_", " "
        ).replace("defense", "defence")
        for key in sorted(moves, key=lambda key: -abs(moves[key]))[:_MOST_MOVES]
    )
