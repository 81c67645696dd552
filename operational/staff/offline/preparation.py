"""Applies the memory's opening and precautions at the start, and withdraws them where the user's lines conflict."""

from dataclasses import replace

from operational.doctrine.model import SEED_DOCTRINE, Doctrine
from operational.doctrine.orders import MOST_ORDERS, StandingOrder
from operational.memory.precautions import Precaution, called_for
from operational.memory.repertoire import repertoire
from operational.memory.subjects import subjects
from operational.staff.base import Advice
from operational.staff.briefing import Briefing
from operational.staff.offline.lines import leanings_named

_FROM_MEMORY = "From memory: "
"""The text of every order given from memory begins with this."""


def with_memory(advice: Advice, briefing: Briefing) -> Advice:
    """Add what the memory suggests to `advice`, the staff's answer without it."""
    if not briefing.recalled or not (briefing.first or briefing.said):
        return advice
    doctrine = advice.doctrine or briefing.doctrine
    users = [order for order in doctrine.orders if order.by != "staff"]
    if briefing.first:
        leanings = doctrine.differences(SEED_DOCTRINE).keys() - {"orders"} | leanings_named(briefing)
        prepared, notes = _prepared(doctrine, briefing, subjects(users, leanings))
        return replace(advice, doctrine=prepared, notes=(*advice.notes, *notes)) if prepared != doctrine else advice
    taken = subjects(users, leanings_named(replace(briefing, earlier_lines=())))
    kept = [one for one in doctrine.orders if not (_is_from_memory(one) and subjects([one]) & taken)]
    return replace(advice, doctrine=doctrine.amended(orders=kept)) if len(kept) < len(doctrine.orders) else advice


def _is_from_memory(order: StandingOrder) -> bool:
    return order.by == "staff" and order.text.startswith(_FROM_MEMORY)


def _as_memory_order(order: StandingOrder, reason: str) -> StandingOrder:
    return order.model_copy(update={"by": "staff", "text": f"{_FROM_MEMORY}{reason}"[:300]})


def _prepared(doctrine: Doctrine, briefing: Briefing, taken: set[str]) -> tuple[Doctrine, list[str]]:
    known = briefing.recalled
    assert known
    course, notes = known.course, []
    if (gambit := repertoire().openings.get(course.opening)) and not taken:
        opening = gambit.doctrine(course.opening)
        if opening.differences(doctrine):
            orders = [
                _as_memory_order(order, order.text or f"the {course.opening} opening") for order in opening.orders
            ]
            doctrine = opening.amended(orders=orders)
            record = f"won {known.results.count('win')} of {len(known.results)} against this opponent"
            notes.append(f"{_FROM_MEMORY}we have {record if known.results else 'not met this opponent'}")
            notes[-1] += f", and open with {course.opening}."
    for name, precaution in called_for(known, briefing.config).items():
        room = len(doctrine.orders) + len(precaution.orders) <= MOST_ORDERS
        if name in course.precautions and room and not subjects(precaution.orders, precaution.at_least) & taken:
            doctrine = _with_precaution(precaution, doctrine)
            notes.append(f"{_FROM_MEMORY}{precaution.reason} ({name.replace('_', ' ')}).")
    return doctrine, notes


def _with_precaution(precaution: Precaution, doctrine: Doctrine) -> Doctrine:
    raised = {key: max(value, getattr(doctrine, key)) for key, value in precaution.at_least.items()}
    orders = [*doctrine.orders, *(_as_memory_order(order, precaution.reason) for order in precaution.orders)]
    return doctrine.amended(orders=orders, **raised)
