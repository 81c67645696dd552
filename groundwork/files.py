"""Reads and writes users' files, with errors that say what is wrong and where."""

import errno
import json
import os
import re
import secrets
import shutil
import tempfile
import tomllib
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Literal, TypeVar, get_args, get_origin

from pydantic import BaseModel, ValidationError
from pydantic.fields import FieldInfo

from groundwork.problems import InputError, suggestion

MOST_BYTES = 100_000
MOST_NESTING = 16
_MOST_FAULTS = 8
_TOO_DEEP = f"is nested more than {MOST_NESTING} levels deep"
_DEEP_KEY = re.compile(rf"""(?<![\w-])(?:(?:[\w-]++|"[^"\n]*+"|'[^'\n]*+')[ \t]*+\.[ \t]*+){{{MOST_NESTING}}}""")
"""Matches a very long dotted key.

It is checked before parsing, since the parser's time grows with the square of its length.
"""
_BOUNDS = {"gt": "above", "ge": "at least", "lt": "below", "le": "at most"}
_OUT_OF_RANGE = ("greater_than", "greater_than_equal", "less_than", "less_than_equal", "finite_number")
_TRIAL_BYTES = 1 << 14

Model = TypeVar("Model", bound=BaseModel)


class WriteError(InputError):
    """A file cannot be written. The message names it, and the cause."""


@contextmanager
def writing(path: Path | str) -> Iterator[None]:
    """Turns an `OSError`, which on a full disk names no file, into a `WriteError` about `path`."""
    try:
        yield
    except OSError as error:
        raise WriteError(f"{path}: cannot be written: {error.strerror or error}.") from None


def check_writable(path: Path, *, folder: bool = False) -> None:
    """Raise `WriteError` unless this file, or files in this folder, can be written.

    Call it before long work. Parent folders need not exist, and nothing is created or changed.
    """
    with writing(path):
        if not folder and path.exists() and not path.is_file():
            # Opening a pipe would block until it has a reader, and closing it would end that reader.
            if not path.is_fifo():
                with path.open("ab", buffering=0) as device:
                    device.write(b"")
            return
        target = Path(os.path.realpath(path))
        with suppress(FileNotFoundError, NotADirectoryError):
            target.stat()  # A name that is too long, or a loop of links.
        nearest = next((place for place in (target, *target.parents) if place.exists()), target)
        if there := nearest == target and not folder:
            target.open("ab").close()
            nearest = target.parent
        if not nearest.is_dir():
            raise NotADirectoryError(errno.ENOTDIR, f"{nearest} is not a folder")
        # A file that is there can be written in a folder that takes no new ones.
        with suppress(*[PermissionError] * there), tempfile.TemporaryFile(dir=nearest) as trial:
            trial.write(os.urandom(_TRIAL_BYTES))


def write_file(path: Path, content: str | bytes) -> None:
    """Write a file atomically, so that a full disk or a kill leaves the old contents. Creates parent folders."""
    write_together({path: content})


def write_together(contents: Mapping[Path, str | bytes]) -> None:
    """As `write_file`, and no file is replaced until all have been written."""
    drafts: dict[Path, Path] = {}
    try:
        for path, content in contents.items():
            data = content.replace("\n", os.linesep).encode() if isinstance(content, str) else content
            check_writable(path)
            with writing(path):
                target = Path(os.path.realpath(path))
                if path.exists() and not (path.is_file() and os.access(target.parent, os.W_OK)):
                    path.write_bytes(data)
                    continue
                target.parent.mkdir(parents=True, exist_ok=True)
                draft = drafts[target] = target.with_name(f".stavka-{secrets.token_hex(6)}")
                with draft.open("xb") as file:
                    if target.exists():
                        shutil.copymode(target, draft)
                    file.write(data)
                    file.flush()
                    os.fsync(file.fileno())
        for target, draft in drafts.items():
            with writing(target):
                draft.replace(target)
    finally:
        for draft in drafts.values():
            with suppress(OSError):
                draft.unlink()


def write_or_rescue(path: Path, text: str) -> None:
    """Like `write_file`, but if the write fails, the text is saved elsewhere and the error says where."""
    try:
        write_file(path, text)
    except WriteError as error:
        raise WriteError(f"{error} {rescue(path, text)}") from None


def scratch_folder(prefix: str = "stavka-") -> tempfile.TemporaryDirectory[str]:
    """A temporary folder that has room."""
    with writing("the temporary folder (set TMPDIR to choose another)"):
        check_writable(Path(tempfile.gettempdir()), folder=True)
        return tempfile.TemporaryDirectory(prefix=prefix, ignore_cleanup_errors=True)


def rescue(path: Path, text: str) -> str:
    """Save text that could not be written to `path` in the temporary folder.

    Returns a sentence that says where it is, or that contains the text if that also fails.
    """
    with suppress(OSError):
        folder = Path(tempfile.mkdtemp(prefix="stavka-"))
        try:
            write_file(folder / path.name, text)
            return f"The unwritten text was saved in {folder / path.name}."
        except WriteError:
            folder.rmdir()
    return f"The unwritten text follows.\n{text.rstrip()}"


def read_table(path: Path | str) -> dict[str, Any]:
    """The keys and values of a `.toml` or `.json` file."""
    path = Path(path)
    parse = {".toml": _toml, ".json": _json}.get(path.suffix.casefold())
    if parse is None:
        raise InputError(f"{path}: the name must end in .toml or .json.")
    try:
        table = parse(_text(path))
        if not isinstance(table, dict):
            raise ValueError("must hold one object of keys and values")
        if _deeper_than(table, MOST_NESTING):
            raise ValueError(_TOO_DEEP)
    except RecursionError:
        raise InputError(f"{path}: {_TOO_DEEP}.") from None
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}.") from None
    except ValueError as error:
        raise InputError(f"{path}: {error}.") from None
    return table


def _text(path: Path) -> str:
    try:
        with path.open(encoding="utf-8-sig") as file:
            text = file.read(MOST_BYTES + 1)
    except UnicodeDecodeError:
        raise ValueError("is not UTF-8 text. Save it as UTF-8") from None
    if len(text) > MOST_BYTES:
        raise ValueError(f"is larger than the limit of {MOST_BYTES // 1000} kB")
    return text


def _toml(text: str) -> Any:
    if _DEEP_KEY.search(text):
        raise ValueError(_TOO_DEEP)
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        found = re.fullmatch(r"(.*) \(at (?:line (\d+).*|end of document)\)", str(error), re.DOTALL)
        if not found:
            raise
        reason = found[1].replace("Cannot overwrite a value", "this key is given twice")
        raise ValueError(_at_line(text, int(found[2] or text.rstrip().count("\n") + 1), reason)) from None


def _json(text: str) -> Any:
    def once_each(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        for key, count in Counter(key for key, _ in pairs).items():
            if count > 1:
                last = text.rfind(json.dumps(key, ensure_ascii=False))
                raise ValueError(_at_line(text, text.count("\n", 0, last) + 1, f"{key[:80]!r} is given twice"))
        return dict(pairs)

    try:
        return json.loads(text, object_pairs_hook=once_each)
    except json.JSONDecodeError as error:
        dangling = text[: error.pos].rstrip().endswith(",") and text[error.pos :].startswith(("}", "]"))
        reason = "JSON allows no comma before a closing bracket" if dangling else error.msg
        raise ValueError(_at_line(text, error.lineno, reason)) from None


def _at_line(text: str, number: int, reason: str) -> str:
    line = text.split("\n")[number - 1].strip()
    return f"line {number}: {reason[:200]}" + (f", in {line[:80]!r}" if line else "")


def _deeper_than(value: Any, levels: int) -> bool:
    if not isinstance(value, dict | list):
        return False
    parts = value.values() if isinstance(value, dict) else value
    return levels == 0 or any(_deeper_than(part, levels - 1) for part in parts)


def validated(model: type[Model], data: Any, source: str, context: Any = None) -> Model:
    """Validate `data` as a `model`.

    The error has a line for each problem, with the source, the key and how to fix it.
    """
    try:
        return model.model_validate(data, context=context)
    except ValidationError as error:
        faults = [f"{source}: {_explained(model, fault)}" for fault in error.errors()[:_MOST_FAULTS]]
        if (more := error.error_count() - _MOST_FAULTS) > 0:
            faults.append(f"{source}: and {more} more.")
        raise InputError("\n".join(faults)) from None


def _explained(model: type[BaseModel], fault: Mapping[str, Any]) -> str:
    path = [part for part in fault["loc"] if isinstance(part, str)]
    key, given = ".".join(path)[:120], fault["input"]
    section, field = _locate(model, path)
    if fault["type"] == "extra_forbidden":
        elsewhere = [other for other in _keys(model) if other.rpartition(".")[2] == path[-1]]
        hint = f"Did you mean {' or '.join(elsewhere)}?" if elsewhere else suggestion(path[-1], section.model_fields)
        return f"unknown key {key!r}. {hint}"
    if fault["type"] == "missing":
        return f"{key} is missing."
    shown = repr(given)[:80]
    if field and fault["type"] == "literal_error":
        return f"{key} cannot be {shown}. {suggestion(str(given), choices(field))}"
    if field and fault["type"] in _OUT_OF_RANGE and (allowed := _range(field)):
        return f"{key} is {shown}, but must be {allowed}."
    if fault["type"] == "model_type":
        return f"{key or 'the whole'} is {shown}, but must be a table of keys and values."
    reason = fault["msg"].removeprefix("Value error, ")
    reason += "" if reason.endswith((".", "?")) else "."
    return f"{key}: {reason}" if isinstance(given, dict) else f"{key} is {shown}: {reason}"


def _parts(annotation: Any) -> Iterator[Any]:
    yield annotation
    for part in get_args(annotation):
        yield from _parts(part)


def _section(field: FieldInfo) -> type[BaseModel] | None:
    classes = (part for part in _parts(field.annotation) if get_origin(part) is None and isinstance(part, type))
    return next((part for part in classes if issubclass(part, BaseModel)), None)


def _locate(model: type[BaseModel], path: Sequence[str]) -> tuple[type[BaseModel], FieldInfo | None]:
    """The table that holds the last key of the path, and that key's field if it has one."""
    for key in path[:-1]:
        if key in model.model_fields:
            model = _section(model.model_fields[key]) or model
    return model, model.model_fields.get(path[-1]) if path else None


def _keys(model: type[BaseModel]) -> Iterator[str]:
    for name, field in model.model_fields.items():
        yield name
        if section := _section(field):
            yield from (f"{name}.{key}" for key in _keys(section))


def bounds(field: FieldInfo) -> dict[str, float]:
    """A number's limits, under the keys `gt`, `ge`, `lt` and `le`."""
    return {name: getattr(rule, name) for rule in field.metadata for name in _BOUNDS if hasattr(rule, name)}


def choices(field: FieldInfo) -> list[str]:
    """The values that a field, or each item of it, may take; none if it is not a choice."""
    literals = [part for part in _parts(field.annotation) if get_origin(part) is Literal]
    return [str(choice) for literal in literals for choice in get_args(literal)]


def _range(field: FieldInfo) -> str:
    limits = bounds(field)
    if set(limits) == {"ge", "le"}:
        return f"from {limits['ge']} to {limits['le']}"
    return " and ".join(f"{_BOUNDS[name]} {limit}" for name, limit in limits.items())
