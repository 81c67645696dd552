"""Copies of maps from earlier releases, rewritten by the engine's own updater."""

import shutil
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any

from bridge.openra.host import OpenRA
from bridge.openra.map_files import MapFile
from groundwork.files import check_writable, scratch_folder, writing
from groundwork.problems import InputError


@dataclass(frozen=True)
class UpdatedMap:
    path: Path
    since: str
    """The release that the map is assumed to be from; empty if it needed no update."""
    notes: list[str]
    """What was left out, what the updater could not do by itself, and what the engine still ignores."""


def update_map(engine: OpenRA, file: MapFile, folder: Path) -> UpdatedMap:
    """Write an updated copy of a map into `folder`.

    A map does not say which release it is from, so this takes the latest release whose update leaves the fewest rules
    ignored.
    """
    target = folder / file.path.name
    if target.exists():
        raise InputError(f"{target} exists, and is left as it is.")
    check_writable(target)
    with scratch_folder() as scratch:
        attempts = list(_attempts(engine, file, Path(scratch)))
        if not (sound := [attempt for attempt in attempts if not attempt[1]["fault"]]):
            copy, answer = attempts[-1]
            fault = answer["fault"].replace(str(copy), copy.name)
            raise InputError(f"{file.name} cannot be updated, even from {answer['since']}. {fault}")
        copy, answer = min(sound, key=lambda attempt: len(attempt[1]["ignored"]))
        with writing(target):
            folder.mkdir(parents=True, exist_ok=True)
            # This avoids leaving a partly written map.
            with tempfile.TemporaryDirectory(prefix=".stavka-", dir=folder) as draft:
                Path(shutil.move(copy, draft)).rename(target)
    notes = [*answer["notes"], *(f"Ignored: {line}" for line in answer["ignored"])]
    return UpdatedMap(target, answer["since"], [note.replace(str(copy), copy.name) for note in notes])


def _attempts(engine: OpenRA, file: MapFile, scratch: Path) -> Iterator[tuple[Path, dict[str, Any]]]:
    """Yield copies updated from earlier and earlier releases, each with the host's answer, until one loads cleanly."""
    for releases in count():
        copy = scratch / str(releases) / file.path.name
        with writing(copy):
            copy.parent.mkdir()
            if file.path.is_dir():
                shutil.copytree(file.path, copy, copy_function=shutil.copyfile)
            else:
                shutil.copyfile(file.path, copy)
        answer = engine.inquire({"update_map": copy, "releases": releases})
        yield copy, answer
        if answer["oldest"] or not (answer["fault"] or answer["ignored"]):
            return
