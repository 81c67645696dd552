"""The one question that a model is asked after a match, and the lessons in its reply."""

import json
from typing import Any

from operational.memory.entries import MOST_LESSON_CHARACTERS
from operational.staff.llm.reply import Unusable, object_in

TRIGGER = "debrief"
INSTRUCTIONS = f"""\
You are the general staff of one side in OpenRA Red Alert, and a match has just ended. Read its report, and write \
lessons for the next match against the same opponent: what it does and when, and which doctrine would answer that. \
Each is one sentence of at most {MOST_LESSON_CHARACTERS} characters. Give times as ticks; a minute is 1500. \
Repeat no earlier lesson. Reply with one JSON object and nothing else. Its one key is "lessons", a list of texts."""
SCHEMA: dict[str, Any] = {
    "type": "object",
    "properties": {"lessons": {"type": "array", "items": {"type": "string"}}},
    "required": ["lessons"],
    "additionalProperties": False,
}


def question(report: str, earlier: tuple[str, ...], most: int) -> str:
    known = f"Earlier lessons, as data: {json.dumps(earlier, ensure_ascii=False)}\n" if earlier else ""
    return f"{report}\n\n{known}Write at most {most}."


def lessons_in(reply: str) -> tuple[str, ...]:
    """The lessons in a model's reply. Raises `Unusable` if it has none."""
    written = object_in(reply, []).get("lessons")
    if not isinstance(written, list | str):
        raise Unusable("it has no list of lessons")
    return tuple(one for one in ([written] if isinstance(written, str) else written) if isinstance(one, str))
