"""What a language model is told, and the schema of its reply. Both are made from the doctrine's own fields."""

import json
from functools import cache
from typing import Any

from battlefield.catalogue import spelt_name
from groundwork.files import bounds, choices
from operational.doctrine.model import Doctrine, Offensive
from operational.doctrine.names import MapType
from operational.doctrine.tables import table_of
from operational.staff.briefing import Briefing
from operational.staff.llm.order_prompt import LANGUAGE, or_null, order_keys
from operational.staff.llm.situation_report import situation_report

_ROLE = """\
You are the general staff of one side in OpenRA Red Alert. You write doctrine, and your officers play by it.
The player's orders bind: they hold whatever your weights, and only the player can end them. \
The rest of what the player says is intent: follow it while it can work, one stage at a time.
Leave a doctrine that works alone. A countered one must change: change what failed and keep the rest. \
Infantry dying to towers calls for armour, artillery, aircraft or bigger groups.
Income wins matches. Rifle and rocket infantry with a few tanks gives the most for its cost. \
Aircraft die to anti-air, ships need water near the enemy, and an army that never attacks never wins.
Reply with one JSON object and nothing else. Its keys are "rationale" (one or two sentences), "advice" (empty, unless \
the player must be warned that an order of theirs is losing the match) and "doctrine" \
(null to keep the one in force, or else an object with every key below). \
Choose each number yourself. A weight is a decimal from zero to one; an arm at zero is never built."""
_MUST_WRITE = "Write a new doctrine: this time it cannot be null."
_EARLIER_LINES = 4
_EARLIER_CHARACTERS = 200
_MAX_MAP_TYPES = 40
_KEYWORDS = ("type", "enum", "items", "minItems", "properties", "anyOf")
"""These, with `required` and `additionalProperties`, are the schema keywords that every provider accepts."""


@cache
def instructions(*, with_orders: bool = False) -> str:
    """The system prompt. It never varies, and the part on orders comes last, so a server can cache both forms."""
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
    return "\n".join([*lines, LANGUAGE] if with_orders else lines)


def must_write(briefing: Briefing) -> bool:
    """Whether the model must write a new doctrine. It need not when it is only answering the player."""
    opens = briefing.first and briefing.directive and not (briefing.said or briefing.happened("directive_changed"))
    return bool(opens or briefing.happened("countered"))


def question(briefing: Briefing) -> str:
    task = _MUST_WRITE if must_write(briefing) else "Keep the doctrine, or write a better one."
    lines = [situation_report(briefing), ""]
    earlier = briefing.earlier_lines if briefing.said else briefing.earlier_lines[:-1]
    if earlier:
        shown = (_json(line[:_EARLIER_CHARACTERS]) for line in earlier[-_EARLIER_LINES:])
        lines.append(f"The player said earlier: {', '.join(shown)}")
    if not briefing.said:
        directive = _json(briefing.directive) if briefing.directive else "none, so play to win"
        return "\n".join([*lines, f"Directive: {directive}", task])
    states = {report.id: report.status for report in briefing.reports}
    lines.append("Standing orders:" if briefing.doctrine.orders else "No orders stand.")
    lines += [f"{_json(table_of(one))} {states.get(one.id, 'waiting')}" for one in briefing.doctrine.orders]
    if before := briefing.before:
        given = [one.id for one in briefing.doctrine.orders if one not in before.orders]
        replaced = [table_of(one) for one in before.orders if one not in briefing.doctrine.orders]
        lines.append(f"The last line gave the orders {given}, in place of {_json(replaced[:_EARLIER_LINES])}")
    if not must_write(briefing):
        task = "The doctrine is null unless the line or the battle calls for other weights."
    if briefing.map_types:
        lines.append(f"This map adds names that orders may use: {_map_units(briefing)}")
    if briefing.speaker:
        lines.append('This line is an ally\'s: "me", "my base" and "help" mean ally_base.')
    return "\n".join([*lines, f"Next id: {briefing.next_id}", f"The player says: {_json(briefing.said)}", task])


def _map_units(briefing: Briefing) -> str:
    """List each of the map's own types with its arm and role.

    Those in the line come first, since a long list is cut.
    """
    names: dict[MapType, list[str]] = {}
    said = spelt_name(briefing.said)
    for name in sorted(briefing.map_types, key=lambda name: name not in said):
        names.setdefault(briefing.map_types[name], []).append(name)
    units = [f"{' or '.join(both)} ({added.arm}, role {added.role})" for added, both in names.items()]
    return ", ".join(units[:_MAX_MAP_TYPES])


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def reply_schema(*, may_keep: bool, with_orders: bool = False) -> dict[str, Any]:
    """The reply's JSON schema. It has no ranges, which Anthropic rejects; `read_reply` enforces them."""
    fields = Doctrine.model_json_schema()["properties"]
    text = fields.pop("rationale")
    del fields["orders"]
    fields["offensive"] = or_null(Offensive.model_json_schema())
    doctrine = {"type": "object", "properties": fields}
    keys = {"rationale": text, **(order_keys() if with_orders else {}), "advice": text}
    return _strict({"type": "object", "properties": keys | {"doctrine": or_null(doctrine) if may_keep else doctrine}})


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
