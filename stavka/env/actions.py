"""Converts a doctrine's weights to a vector of numbers from 0 to 1, and back."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from groundwork.files import bounds, choices
from groundwork.problems import InputError
from operational.doctrine.model import SEED_DOCTRINE, Doctrine

Vector = NDArray[np.float32]

_FIELDS = Doctrine.model_fields
_RANGES = {key: bounds(field) for key, field in _FIELDS.items() if field.annotation in (int, float)}
_CHOICES = {key: choices(field) for key, field in _FIELDS.items() if key != "orders" and choices(field)}
_DIGITS = 4
"""The decimals kept of a weight. It is fewer than a float32 holds, so a doctrine survives the round trip."""

ACTIONS = (*_RANGES, *(f"{key}.{choice}" for key, options in _CHOICES.items() for choice in options))
"""The name of each number of an action."""


def action_of(doctrine: Doctrine) -> Vector:
    """The doctrine as an action. Its name, offensive and orders are left out."""
    values = dict.fromkeys(ACTIONS, 0.0)
    for key, limits in _RANGES.items():
        values[key] = (getattr(doctrine, key) - limits["ge"]) / (limits["le"] - limits["ge"])
    for key in _CHOICES:
        given = getattr(doctrine, key)
        chosen = list(dict.fromkeys(given)) if isinstance(given, tuple) else [given]
        values |= {f"{key}.{choice}": 1 - place / len(chosen) / 2 for place, choice in enumerate(chosen)}
    return np.array(list(values.values()), np.float32)


def doctrine_of(action: ArrayLike, base: Doctrine = SEED_DOCTRINE) -> Doctrine:
    """`base` with the action's weights, clipped. It takes the highest-scored stance, and each role scored over 0.5."""
    values = dict(zip(ACTIONS, _numbers(action).clip(0, 1).tolist(), strict=True))
    changes: dict[str, Any] = {}
    for key, limits in _RANGES.items():
        value = limits["ge"] + values[key] * (limits["le"] - limits["ge"])
        changes[key] = round(value, _DIGITS) if _FIELDS[key].annotation is float else round(value)
    for key, options in _CHOICES.items():
        scores = {choice: values[f"{key}.{choice}"] for choice in options}
        ranked = sorted(scores, key=scores.__getitem__, reverse=True)
        listed = isinstance(getattr(base, key), tuple)
        changes[key] = [choice for choice in ranked if scores[choice] > 0.5] if listed else ranked[0]
    amended = base.amended(**changes)
    return amended.amended(name="custom", rationale="") if amended.differences(base) else base


def _numbers(action: Any) -> NDArray[np.float64]:
    wanted = f"An action is {len(ACTIONS)} numbers, a Doctrine, a doctrine's name or file, or None"
    try:
        numbers = np.asarray(action, np.float64)
    except (TypeError, ValueError):
        raise InputError(f"{wanted}; not this {type(action).__name__}.") from None
    if numbers.shape != (len(ACTIONS),):
        raise InputError(f"{wanted}; this has the shape {numbers.shape}.")
    if (unknown := np.isnan(numbers)).any():
        raise InputError(f"The action's {ACTIONS[unknown.argmax()]} is not a number.")
    return numbers
