"""`stavka review` and `stavka memory`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from groundwork.problems import InputError, suggestion
from stavka.cli.options import listed, option

if TYPE_CHECKING:
    from operational.memory.entries import MemoryEntry, PastMatch

_ALL = "all"


def review(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A recording, from --record.")],
    as_json: Annotated[bool, option(None, "Print it as one JSON object.", "--json")] = False,
) -> None:
    """Print a report on a recorded match: attacks, turning points and orders."""
    from stavka import after_action

    report = after_action.review(file)
    print(json.dumps(report.model_dump(mode="json")) if as_json else report)


def memory(
    file: Annotated[
        Path | None,
        typer.Argument(metavar="[FILE]", help="A memory file. By default the one that `launch` and `serve` use."),
    ] = None,
    opponent: Annotated[str | None, option("NAME", "Only the entries about this opponent.")] = None,
    forget: Annotated[
        list[str] | None, option("ID,ID|all", "Delete these entries, or all that would be listed.")
    ] = None,
    as_json: Annotated[bool, option(None, "Print each entry whole, as one JSON object.", "--json")] = False,
) -> None:
    """List what Stavka remembers of earlier matches, or delete entries."""
    from stavka.cli.output import printable, say
    from stavka.memory.file import MemoryFile

    kept = MemoryFile(file)
    if file and not kept.path.exists():
        raise InputError(f"{file} does not exist. `stavka play --memory FILE` makes one.")
    entries = kept.entries() if opponent is None else _against(opponent, kept.entries())
    if forget:
        ids = [id.casefold() for given in forget for id in listed(given, "--forget")]
        if unknown := [id for id in ids if id not in entries and id != _ALL]:
            whose = "" if opponent is None else " on that opponent"
            raise InputError(f"{kept.path} has no entry {unknown[0][:40]!r}{whose}, so nothing was deleted.")
        count = kept.forget(entries if _ALL in ids else ids)
        say(f"Deleted {count} {'entry' if count == 1 else 'entries'} from {kept.path}.")
    elif as_json:
        for id, entry in entries.items():
            print(json.dumps({"id": id, **entry.model_dump(mode="json")}))
    else:
        print(printable("\n".join(_listing(entries)) or f"{kept.path} holds nothing yet."))


def _against(name: str, entries: dict[str, "MemoryEntry"]) -> dict[str, "MemoryEntry"]:
    from stavka.memory.match_memory import PERSON

    for meant in (name, f"{PERSON}{name}"):
        parts = sorted(meant.strip().casefold().split("+"))
        if found := {id: one for id, one in entries.items() if sorted(one.opponent.casefold().split("+")) == parts}:
            return found
    known = {one.opponent for one in entries.values()}
    raise InputError(f"There is no entry on {name[:80]!r}. {suggestion(name, known) if known else ''}".strip())


def _listing(entries: dict[str, "MemoryEntry"]) -> list[str]:
    """Grouped by opponent, oldest first."""
    groups: dict[str, list[str]] = {}
    for id, entry in entries.items():
        text = _match(entry.encounter) if entry.encounter else f"lesson: {json.dumps(entry.lesson, ensure_ascii=False)}"
        line = f"  {id}  {entry.when[:10]}  {entry.map} ({entry.ground})  {text}"
        groups.setdefault(f"{entry.opponent}, on {entry.engine}:", []).append(line)
    return [line for title, lines in groups.items() for line in (title, *lines)]


def _match(match: "PastMatch") -> str:
    """Its result, and below that what the enemy did."""
    from operational.match_text import FOR_PEOPLE

    head = f"{match.result} at {FOR_PEOPLE.time(match.ticks)}"
    if match.course:
        head += f" with {', '.join((match.course.opening, *match.course.precautions)).replace('_', ' ')}"
    return "\n      ".join((head, *FOR_PEOPLE.attacks(match.enemy), *FOR_PEOPLE.enemy_army(match.enemy)))
