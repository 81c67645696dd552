"""Lists the settings, and writes them as commented TOML or as the manual's tables."""

import textwrap
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import Any

import tomlkit
from pydantic import BaseModel

from groundwork.files import bounds as bounds_of
from groundwork.files import write_together
from groundwork.problems import InputError
from stavka.config.model import LAYERS, Config, Table

_WIDTH = 110
_PREFACE = """\
# Config

Each layer reads one TOML file from the folder given with `--config DIR`. This page is generated from the layers'
models, with `stavka config manual > docs/config.md`.

```sh
stavka config init mine     # writes the three files, with every default and its meaning
stavka config check mine    # checks them, and lists what differs from the defaults
stavka play --config mine
```

- A file needs only the keys that it changes, and the folder only the files that it uses. Keys that are left out follow
  the defaults of later releases.
- An unknown key, a value out of range or a misnamed file is refused, with the nearest valid spelling or the range.
- Files are UTF-8, of at most 100 kB. A byte-order mark, Windows line ends, `1` for `1.0` and the case of a key make no
  difference.
- Time is in ticks, 25 to a second at normal speed. Distance is in cells.
- [`stavka tune`](tuning.md) searches the settings marked as tuned. A [plugin](plugins.md) can add settings.
"""


@dataclass(frozen=True)
class Setting:
    section: tuple[str, ...]
    section_description: str
    key: str
    value: Any
    description: str
    bounds: tuple[float, float] | None
    whole: bool
    """Whether it is an integer."""
    tunable: bool

    @property
    def name(self) -> str:
        return ".".join((*self.section, self.key))

    @property
    def range(self) -> str:
        return "{:.12g} to {:.12g}".format(*self.bounds) if self.bounds else ""

    @property
    def written(self) -> str:
        return str(tomlkit.item(self.value).as_string())


def settings_of(model: BaseModel, section: tuple[str, ...] = (), described: str = "") -> Iterator[Setting]:
    """Every setting under a model: its own first, then those of its sections."""
    fields = type(model).model_fields
    inner = {key: value for key in fields if isinstance(value := getattr(model, key), BaseModel)}
    values = model.model_dump(mode="json", exclude=set(inner))
    for key, value in values.items():
        field = fields[key]
        limits = bounds_of(field)
        bounds = (limits["ge"], limits["le"]) if set(limits) == {"ge", "le"} else None
        tune = isinstance(field.json_schema_extra, dict) and bool(field.json_schema_extra.get("tune"))
        whole = field.annotation is int
        yield Setting(section, described, key, value, field.description or "", bounds, whole, tune and bool(bounds))
    for key, child in inner.items():
        description = fields[key].description or type(child).__doc__ or ""
        yield from settings_of(child, (*section, key), " ".join(description.split()))


def nested(values: Mapping[str, Any]) -> Table:
    """Tables from dotted names."""
    top: Table = {}
    for name, value in values.items():
        *section, key = name.split(".")
        table = top
        for part in section:
            table = table.setdefault(part, {})
        table[key] = value
    return top


def _comment(text: str) -> list[str]:
    return [f"# {line}" for line in textwrap.wrap(text, _WIDTH)]


def as_toml(config: Config, layer: str, heading: str = "") -> str:
    heading = heading or f"Settings of Stavka's {layer} layer. A key that is left out keeps its default."
    lines = _comment(heading)
    for section, group in groupby(settings_of(getattr(config, layer)), lambda setting: setting.section):
        settings = list(group)
        if section:
            lines += ["", *_comment(settings[0].section_description), f"[{tomlkit.key(section).as_string()}]"]
        for setting in settings:
            lines += _comment(setting.description.rstrip(".") + (f" ({setting.range})" if setting.bounds else ""))
            lines.append(f"{tomlkit.key(setting.key).as_string()} = {setting.written}")
    return "\n".join(lines) + "\n"


def write_files(config: Config, folder: Path, force: bool = False) -> list[Path]:
    paths = [folder / f"{layer}.toml" for layer in LAYERS]
    if not force and (taken := [path for path in paths if path.exists()]):
        raise InputError(f"{taken[0]} exists, so nothing was written. Choose another folder, or add --force.")
    write_together({path: as_toml(config, layer) for layer, path in zip(LAYERS, paths, strict=True)})
    return paths


def as_markdown(config: Config) -> str:
    lines = [_PREFACE]
    for layer in LAYERS:
        lines += [f"## {layer}.toml", ""]
        for section, group in groupby(settings_of(getattr(config, layer)), lambda setting: setting.section):
            settings = list(group)
            if section:
                lines += [f"### [{'.'.join(section)}]", ""]
            if settings[0].section_description:
                lines += [settings[0].section_description, ""]
            lines += ["| Key | Default | Range | Tuned | Meaning |", "|---|---|---|---|---|"]
            for one in settings:
                meaning = " ".join(one.description.split()).replace("|", r"\|")
                lines.append(f"| `{one.key}` | {one.written} | {one.range} | {'yes' * one.tunable} | {meaning} |")
            lines.append("")
    return "\n".join(lines)
