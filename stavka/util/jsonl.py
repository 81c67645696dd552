"""Reads and appends to JSON Lines files, whose last line a crash may have cut off."""

import logging
import os
from collections.abc import Iterable
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from groundwork.files import rescue, writing
from groundwork.problems import InputError

log = logging.getLogger(__name__)

Record = TypeVar("Record", bound=BaseModel)
_MOST_LINE_BYTES = 1 << 20


def read_lines(path: Path, model: type[Record], what: str) -> list[Record]:
    """A line that was cut off as it was written is passed over. Anything else that is no record is refused."""
    opening = f'{{"{next(iter(model.model_fields))}":'
    records = []
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        for number, text in enumerate(iter(lambda: file.readline(_MOST_LINE_BYTES), ""), 1):
            try:
                records += [model.model_validate_json(text)] if text.strip() else []
            except ValidationError as error:
                if error.errors()[0]["type"] != "json_invalid" or not opening.startswith(text.strip()[: len(opening)]):
                    raise InputError(f"{path}, line {number}: this is not {what}.") from None
                log.warning("%s, line %d was cut off, and is passed over.", path, number)
    return records


def append_line(path: Path, record: BaseModel) -> None:
    """Raises `WriteError` if the file will not take it."""
    with writing(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("a+b" if (old := path.is_file()) else "ab") as file:
            if cut_off := old and file.tell() > 0:
                file.seek(-1, os.SEEK_END)
                cut_off = file.read(1) != b"\n"
            file.write(b"\n" * cut_off + record.model_dump_json().encode() + b"\n")


def rescue_lines(path: Path, records: Iterable[BaseModel]) -> str:
    """As `rescue`. The text begins with a line break, so it can be added to a file whose last line was cut off."""
    return rescue(path, "".join(f"\n{record.model_dump_json()}" for record in records) + "\n")
