"""The tactical config, with a weight for each manoeuvre and term that is registered."""

from functools import cache
from typing import Any

from pydantic import Field, create_model

from groundwork.settings import Section
from tactical.config import TacticalConfig
from tactical.registry import Registry, RegistryEntry, manoeuvre, target_term, tile_term

REGISTRIES: dict[str, Registry[Any, Any]] = {"manoeuvre": manoeuvre, "target": target_term, "tile": tile_term}
"""By the section that holds their weights."""
_POWER = (
    "How a unit chooses {}. Each option's score is the product of these terms, and each weight is the exponent of its "
    "term. Raise a weight to make that term matter more, or set it to 0 to switch the term off."
)
_PRIORITY = (
    "The priority of each thing that a unit can do in a fight. Of the manoeuvres that apply, a unit takes the one that "
    "scores highest, and this is the most that each can score. 0 switches a manoeuvre off."
)
_SECTIONS = {
    "manoeuvre": (_PRIORITY, 16),
    "target": (_POWER.format("what to shoot"), 4),
    "tile": (_POWER.format("which cell to step to"), 4),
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
    summary = "What each unit shoots at, and where it stands."
    return create_model("TacticalConfig", __base__=TacticalConfig, __doc__=summary, **sections)
