"""What a language model is told, and the schema of its reply. Both are made from the doctrine's own fields."""

import json
from functools import cache
from typing import Any

from groundwork.files import bounds, choices
from operational.briefing import Briefing
from operational.doctrine import Doctrine, Offensive
from operational.report import situation_report

_ROLE = """\
You are the general staff of one side in OpenRA Red Alert. You write doctrine, and your officers play by it.
The player's directive is intent, not a constraint. Follow it while it can work, one stage at a time.
Leave a doctrine that works alone. A countered one must change: change what failed and keep the rest. \
Infantry dying to towers calls for armour, artillery, aircraft or bigger groups.
Income wins matches. Rifle and rocket infantry with a few tanks gives the most for its cost. \
Aircraft die to anti-air, ships need water near the enemy, and an army that never attacks never wins.
Reply with one JSON object and nothing else. Its keys are "rationale" (one or two sentences) and "doctrine" \
(null to keep the one in force, or else an object with every key below). \
Choose each number yourself. A weight is a decimal from zero to one."""
_KEYWORDS = ("type", "enum", "items", "properties", "anyOf")
"""With `required` and `additionalProperties`, what every provider's structured output takes."""


@cache
def instructions() -> str:
    lines = [_ROLE]
    for key, field in Doctrine.model_fields.items():
        if field.annotation is float:
            form = "weight"
        elif field.annotation is int:
            form = "whole number, {ge} to {le}".format(**bounds(field))
        elif key == "offensive":
            form = "null, or an object with region (from the report, or empty), share (weight), deadline (a later tick)"
        else:
            form = ("list of " if field.default == () else "") + ("|".join(choices(field)) or "text")
        if key not in ("rationale", "orders"):
            lines.append(f"{key} ({form}): {field.description}")
    return "\n".join(lines)


def must_write(briefing: Briefing) -> bool:
    """Whether keeping the doctrine is no answer."""
    return bool((briefing.first and briefing.directive) or briefing.happened("countered", "directive_changed"))


def question(briefing: Briefing) -> str:
    directive = json.dumps(briefing.directive, ensure_ascii=False) if briefing.directive else "none, so play to win"
    task = "Write a new doctrine." if must_write(briefing) else "Keep the doctrine, or write a better one."
    return f"{situation_report(briefing)}\n\nDirective: {directive}\n{task}"


def reply_schema(*, may_keep: bool) -> dict[str, Any]:
    """Bounds are left out, as Anthropic refuses them and others ignore them. `read_reply` holds them instead."""
    fields = Doctrine.model_json_schema()["properties"]
    rationale = fields.pop("rationale")
    del fields["orders"]
    fields["offensive"] = {"anyOf": [Offensive.model_json_schema(), {"type": "null"}]}
    doctrine = {"type": "object", "properties": fields}
    answer = {"anyOf": [doctrine, {"type": "null"}]} if may_keep else doctrine
    return _strict({"type": "object", "properties": {"rationale": rationale, "doctrine": answer}})


def _strict(schema: dict[str, Any]) -> dict[str, Any]:
    kept = {keyword: schema[keyword] for keyword in _KEYWORDS if keyword in schema}
    if "items" in kept:
        kept["items"] = _strict(kept["items"])
    if "anyOf" in kept:
        kept["anyOf"] = [_strict(option) for option in kept["anyOf"]]
    if "properties" in kept:
        kept["properties"] = {key: _strict(value) for key, value in kept["properties"].items()}
        kept |= {"required": list(kept["properties"]), "additionalProperties": False}
    return kept
