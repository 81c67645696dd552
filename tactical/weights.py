"""The tactical config, with a weight for each manoeuvre and term that is registered."""

from functools import cache
from typing import Any

from pydantic import Field, create_model

from groundwork.settings import Section
from tactical.config import TacticalConfig
from tactical.registry import Registry, RegistryEntry, manoeuvre, target_term, tile_term

REGISTRIES: dict[str, Registry[Any, Any]] = {"manoeuvre": manoeuvre, "target": target_term, "tile": tile_term}
"""By the section that holds their weights."""
_POWER = "The power to which each term of a {}'s score is raised; 0 switches it off."
_SECTIONS = {
    "manoeuvre": ("What each manoeuvre scores at its full appeal. A unit takes the highest; 0 switches one off.", 16),
    "target": (_POWER.format("target"), 4),
    "tile": (_POWER.format("tile"), 4),
}
"""The description of each, and its greatest weight."""


def config_model() -> type[TacticalConfig]:
    return _model(tuple(tuple(registry.values()) for registry in REGISTRIES.values()))


@cache
def _model(registered: tuple[tuple[RegistryEntry[Any, Any], ...], ...]) -> type[TacticalConfig]:
    sections: dict[str, Any] = {}
    for (name, (summary, most)), entries in zip(_SECTIONS.items(), registered, strict=True):
        fields: dict[str, Any] = {
            one.name: (
                float,
                Field(one.weight, ge=0, le=most, description=one.reason, json_schema_extra={"tune": True}),
            )
            for one in entries
        }
        sections[name] = (create_model(name.title(), __base__=Section, __doc__=summary, **fields), ...)
    summary = "Whom each unit shoots, and where it stands."
    return create_model("TacticalConfig", __base__=TacticalConfig, __doc__=summary, **sections)
