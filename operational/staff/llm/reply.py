"""Turns a model's reply into a doctrine. Clear mistakes are corrected with a note; unclear values are ignored."""

import json
import math
import re
from dataclasses import replace
from typing import Any

from pydantic import TypeAdapter, ValidationError
from pydantic.fields import FieldInfo

from groundwork.files import bounds, choices
from groundwork.problems import plain, spelling
from operational.doctrine.model import Doctrine, Offensive
from operational.records import ModelCall
from operational.staff.base import Advice
from operational.staff.briefing import Briefing
from operational.staff.llm.order_reply import OrderEdits

MOST_REPLY_CHARACTERS = 20_000
_MAX_NOTES = 12
_NON_DOCTRINE_KEYS = ("orders", "withdraw", "unread", "advice")
_ARMS = ("infantry_weight", "vehicle_weight", "air_weight", "naval_weight")
"""A small model may set all these to 0 when it means "no change", so such a reply is rejected."""
_MAX_PLAUSIBLE_WEIGHT = 2
"""A weight above this may be out of ten or a percentage, so its meaning is not known."""
_NUMBER = TypeAdapter(float)


class Unusable(ValueError):
    """A reply, or one value in it, that cannot be corrected."""


def advice_from(call: ModelCall, briefing: Briefing) -> Advice:
    """The advice in a call's reply. It depends only on its arguments, so a recorded call gives the same advice."""
    if not call.error:
        try:
            advice = read_reply(call.reply, briefing)
        except Unusable as fault:
            call = call.model_copy(update={"error": f"an unusable reply: {fault}"})
        else:
            return replace(advice, call=call)
    keeping = " The match continues with the last doctrine." if briefing.situation else ""
    return Advice(warning=f"The model failed with {call.error.rstrip('.')}.{keeping}", failed=True, call=call)


def read_reply(text: str, briefing: Briefing) -> Advice:
    """Parse a reply. The advice has no doctrine if the model keeps the present one. Its notes list the corrections."""
    notes: list[str] = []
    reply = {spelling(key): value for key, value in object_in(text, notes).items()}
    beside = {key: reply.pop(key) for key in _NON_DOCTRINE_KEYS if key in reply}
    if "doctrine" in reply:
        written = reply.pop("doctrine")
    else:
        written = None if beside and set(reply) <= {"rationale"} else reply
    if isinstance(written, dict) and "orders" in written:
        inside = written.pop("orders")
        beside["orders"] = beside.get("orders") or inside
    if briefing.shows_lessons and any([beside.pop("orders", None), beside.pop("withdraw", None)]):
        notes.append("Dropped the model's orders: a reply to a report with lessons in it may change only the weights.")
    doctrine = briefing.doctrine
    try:
        doctrine = doctrine if written is None else _leanings(written, reply, briefing, notes)
    except Unusable as fault:
        if not (beside.get("orders") or beside.get("withdraw")):
            raise
        notes = [f"Kept the weights as they were: {fault}."]
    missed = beside.get("unread") or []
    unread = [words for words in (missed if isinstance(missed, list) else [missed]) if isinstance(words, str)]
    corrections: list[str] = []
    orders = OrderEdits(briefing, corrections, unread).applied(beside.get("withdraw"), beside.get("orders"))
    doctrine = doctrine.amended(orders=orders)
    warning = plain(beside["advice"], 300) if isinstance(beside.get("advice"), str) else ""
    warning = warning and f'The model advises, "{warning}"'
    notes = [*filter(None, [briefing.said and warning]), *corrections, *notes]
    return Advice(
        doctrine if (briefing.first and written) or doctrine.differences(briefing.doctrine) else None,
        tuple(plain(note, 600) for note in notes[:_MAX_NOTES]),
        warning=warning,
        unread=tuple(dict.fromkeys(filter(None, (plain(words, 300) for words in unread))))[:_MAX_NOTES],
    )


def _leanings(written: Any, reply: dict[str, Any], briefing: Briefing, notes: list[str]) -> Doctrine:
    if not isinstance(written, dict):
        raise Unusable("its doctrine is not an object")
    given = reply | {spelling(key).replace("defence", "defense"): value for key, value in written.items()}
    changes: dict[str, Any] = {"rationale": "", "offensive": None, "orders": briefing.doctrine.orders}
    understood = set()
    for key, value in given.items():
        try:
            changes[key] = _corrected(key, value, briefing, notes)
            understood.add(key)
        except Unusable as fault:
            notes.append(f"Ignored {plain(key, 40)}: {fault}.")
    if not understood - {"name", "rationale"}:
        raise Unusable("it sets no field of a doctrine")
    if missing := [key for key in Doctrine.model_fields if key not in given and key not in changes]:
        notes.append(f"Unchanged, since the reply leaves them out: {', '.join(missing)}.")
    if all(changes.get(key) == 0 for key in _ARMS):
        raise Unusable("it would build no army at all")
    return briefing.doctrine.amended(**changes)


def object_in(text: str, notes: list[str]) -> dict[str, Any]:
    answer = re.split("</think(?:ing)?>", text)[-1].strip()
    if re.match(r"[^{]*<think(ing)?>", answer):
        raise Unusable("it ends while the model is still thinking")
    start = answer.find("{", max(0, answer.find("```json")))
    if start < 0:
        raise Unusable("it holds no JSON object")
    tidied = re.sub(r'("(?:[^"\\]|\\.)*+"?)|,(?=\s*+[}\]])', r"\1", answer[start:])
    try:
        found, end = json.JSONDecoder(strict=False).raw_decode(tidied)
    except (ValueError, RecursionError):
        raise Unusable("its JSON is cut off or broken") from None
    if re.search(r'\{\s*"', tidied[end:]):
        raise Unusable("it holds more than one JSON object")
    if start or end < len(tidied):
        notes.append("Took the JSON out of the text around it.")
    if tidied != answer[start:]:
        notes.append("Removed a trailing comma.")
    return dict(found)


def _corrected(key: str, value: Any, briefing: Briefing, notes: list[str]) -> Any:
    field = Doctrine.model_fields.get(key)
    if field is None or key == "orders":
        raise Unusable("a doctrine has no such field")
    if key == "offensive":
        return _offensive(value, briefing, notes) if value else None
    if field.annotation in (int, float):
        return _number(key, value, field, notes)
    if field.default == ():
        return _roles(key, value, field, notes)
    if not isinstance(value, str):
        raise Unusable("it is not text")
    if options := choices(field):
        if spelling(value) not in options:
            raise Unusable(f"{plain(value, 40)!r} is not one of {', '.join(options)}")
        return value
    return plain(value, field.metadata[0].max_length) or field.default


def _number(key: str, value: Any, field: FieldInfo, notes: list[str]) -> float:
    try:
        number = math.nan if isinstance(value, bool) else _NUMBER.validate_python(value)
    except ValidationError:
        number = math.nan
    if not math.isfinite(number):
        raise Unusable("it is not a number")
    if field.annotation is float and number >= _MAX_PLAUSIBLE_WEIGHT:
        raise Unusable(f"{number:g} is on some other scale than 0 to 1")
    limits = bounds(field)
    mended = min(max(round(number) if field.annotation is int else number, limits.get("ge", 0)), limits["le"])
    if mended != number:
        notes.append(f"Corrected {key} from {number:g} to {mended:g}.")
    return mended


def _roles(key: str, value: Any, field: FieldInfo, notes: list[str]) -> tuple[str, ...]:
    names = value.split(",") if isinstance(value, str) else value or []
    if not isinstance(names, list) or not all(isinstance(name, str) for name in names):
        raise Unusable("it is not a list of roles")
    known = {spelt: role for role in choices(field) for spelt in (role, f"{role}s")}
    spelt = [spelling(name) for name in names if name.strip()]
    if unknown := [name for name in spelt if name not in known]:
        notes.append(f"Dropped unknown roles from {key}: {plain(', '.join(unknown), 120)}.")
    return tuple(dict.fromkeys(known[name] for name in spelt if name in known))


def _offensive(value: Any, briefing: Briefing, notes: list[str]) -> Offensive:
    if not isinstance(value, dict) or "deadline" not in value:
        raise Unusable("it has no deadline")
    numbers = {
        key: _number(f"the offensive's {key}", value[key], Offensive.model_fields[key], notes)
        for key in ("share", "deadline")
        if key in value
    }
    if numbers["deadline"] <= briefing.tick:
        raise Unusable("its deadline has passed")
    if numbers.get("share") == 0:
        raise Unusable("it takes no share of the region")
    region = spelling(str(value.get("region") or "")).replace("center", "centre").replace("_", "")
    known = {view.name.replace("-", ""): view.name for view in briefing.situation.regions} if briefing.situation else {}
    if region and region not in known:
        notes.append(f"There is no region {plain(str(value['region']), 40)!r}, so headquarters picks one.")
    return Offensive.model_validate(numbers | {"region": known.get(region, "")})
