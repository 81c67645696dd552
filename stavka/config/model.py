"""Loads, merges and validates the three layers' settings."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from difflib import get_close_matches
from functools import cache
from pathlib import Path
from typing import Any, Self

from pydantic import Field, create_model

from groundwork.bundled import bundled
from groundwork.files import read_table, validated
from groundwork.problems import InputError, choose, spelling, suggestion
from groundwork.settings import Section
from operational.config import OperationalConfig
from stavka.config.migrations import migrated
from strategic.config import StrategicConfig
from tactical.config import TacticalConfig
from tactical.weights import config_model

LAYERS = ("operational", "strategic", "tactical")

Table = dict[str, Any]
_TUNED: Table = {"tune": True}
_BY_PLUGIN = "Added by a plugin."


def model_of(layer: str) -> type[Section]:
    """The layer's model, with whatever plugins have added so far."""
    models: dict[str, type[Section]] = {
        "operational": OperationalConfig,
        "strategic": StrategicConfig,
        "tactical": config_model(),
    }
    return _extended(models[layer], tuple(one for one in _ADDED.values() if one.layer == layer))


@dataclass(frozen=True)
class AddedSetting:
    layer: str
    section: str
    key: str
    default: float
    low: float
    high: float
    description: str

    def of(self, config: Section) -> float:
        """Its value in the config of its layer."""
        value: float = getattr(getattr(config, self.section), self.key)
        return value


_ADDED: dict[tuple[str, str], AddedSetting] = {}


def setting(layer: str, name: str, default: float, low: float, high: float, description: str) -> AddedSetting:
    """Add a number to a layer's config, as `section.key`, in a new section. With an `int` default it is whole."""
    layer = choose("layer", layer, LAYERS)
    if not (parts := re.fullmatch(r"([a-z][a-z0-9_]*)\.([a-z][a-z0-9_]*)", name)):
        raise InputError(f"A setting's name is section.key in lower case, such as picket.size, not {name!r}.")
    added = {one.section for one in _ADDED.values() if one.layer == layer}
    if parts[1] in model_of(layer).model_fields.keys() - added:
        raise InputError(f"{layer}.toml already has [{parts[1]}]. Give {name} a section of its own.")
    if not low <= default <= high:
        raise InputError(f"The default of {name} must be from {low} to {high}.")
    _ADDED[layer, name] = AddedSetting(layer, parts[1], parts[2], default, low, high, description)
    return _ADDED[layer, name]


@cache
def _extended(model: type[Section], added: tuple[AddedSetting, ...]) -> type[Section]:
    sections: dict[str, Table] = {}
    for one in added:
        field = Field(one.default, ge=one.low, le=one.high, description=one.description, json_schema_extra=_TUNED)
        sections.setdefault(one.section, {})[one.key] = (type(one.default), field)
    models = {name: create_model(name, __base__=Section, __doc__=_BY_PLUGIN, **keys) for name, keys in sections.items()}
    fields: Table = {name: (section, section()) for name, section in models.items()}
    return create_model(model.__name__, __base__=model, __doc__=model.__doc__, **fields) if added else model


def merged(base: Table, changes: Mapping[str, Any], source: str) -> Table:
    """`base` with `changes` laid over it, table by table. Keys match however they are cased or joined."""
    result, given = dict(base), dict[str, str]()
    for written, value in changes.items():
        key = spelling(written) if spelling(written) in base else written
        if given.setdefault(key, written) != written:
            raise InputError(f"{source}: {given[key]!r} and {written!r} are the same key. Keep one.")
        if isinstance(value, bool) and type(base.get(key)) in (int, float):
            raise InputError(f"{source}: {key} takes a number, not true or false.")
        nested = isinstance(value, Mapping) and isinstance(base.get(key), dict)
        result[key] = merged(base[key], value, source) if nested else value
    return result


def _names_an_addition(given: Table, known: Table) -> bool:
    """Whether it has a section or a score term that is like none of ours, as a plugin's would be."""
    sections = {name: keys for name, keys in given.items() if isinstance(keys, Mapping)}
    names = [(name, known) for name in sections]
    names += [
        (term, known[name])
        for name in ("manoeuvre", "target", "tile")
        if name in known
        for term in sections.get(name, ())
    ]
    return any(not get_close_matches(name, ours, cutoff=0.8) for name, ours in names)


@dataclass(frozen=True)
class Config:
    operational: OperationalConfig
    strategic: StrategicConfig
    tactical: TacticalConfig

    @classmethod
    def load(cls, folder: Path | str | None = None) -> Self:
        """The defaults, changed by whichever of the three files `folder` holds."""
        layers: Table = {name: validated(model_of(name), bundled(name), f"the default {name}.toml") for name in LAYERS}
        config = cls(**layers)
        for layer, path in (files_in(Path(folder)) if folder is not None else {}).items():
            config = config.changed({layer: read_table(path)}, str(path))
        return config

    def changed(self, changes: Mapping[str, Table], source: str = "the settings") -> Self:
        """A copy with these keys changed, by layer, as in `{"strategic": {"offensive": {"blitz": False}}}`."""
        for layer in changes:
            if layer not in LAYERS:
                raise InputError(f"{source}: there is no layer {layer!r}. {suggestion(layer, LAYERS)}")
        config = self
        for layer, table in changes.items():
            config = config._with(layer, migrated(layer, table, self.table(layer), source), source)
        return config

    def _with(self, layer: str, table: Mapping[str, Any], source: str) -> Self:
        whole = merged(self.table(layer), table, source)
        try:
            layers: Table = {layer: validated(model_of(layer), whole, source)}
        except InputError as error:
            if _names_an_addition(whole, self.table(layer)):
                raise InputError(f"{error}\nIf a plugin adds it, give that with --plugin.") from None
            raise
        return replace(self, **layers)

    def table(self, layer: str) -> Table:
        section: Section = getattr(self, layer)
        return section.model_dump(mode="json")

    def tables(self) -> dict[str, Table]:
        return {layer: self.table(layer) for layer in LAYERS}


def files_in(folder: Path) -> dict[str, Path]:
    """By layer, the config files in a folder. A misnamed one is refused: it would silently do nothing."""
    if not folder.is_dir():
        what = "is a file; give the folder that holds it" if folder.exists() else "does not exist"
        raise InputError(f"The config folder {folder} {what}. `stavka config init DIR` writes one.")
    names = [f"{layer}.toml" for layer in LAYERS]
    found: dict[str, Path] = {}
    for path in sorted(folder.iterdir()):
        name = path.name.casefold()
        if name in names:
            if found.setdefault(name.removesuffix(".toml"), path) != path:
                raise InputError(f"{folder} has {name} twice, in different cases. Keep one.")
        elif path.suffix.casefold() in (".toml", ".txt"):
            for meant in get_close_matches(name, names, 1, 0.85):
                if not (folder / meant).exists():
                    raise InputError(f"{path} would not be read. Did you mean {meant}?")
    if not found:
        raise InputError(f"{folder} holds none of {', '.join(names)}. `stavka config init DIR` writes them.")
    return found
