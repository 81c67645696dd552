"""The building blocks of each layer's config.

The models hold descriptions and bounds, and `seeds/` holds the defaults.
"""

from typing import Any

from pydantic import BaseModel, ConfigDict, Field


class Section(BaseModel):
    """One table of a config file."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


def knob(low: float, high: float, description: str, *, tune: bool = True) -> Any:
    """A number with its bounds. The tuner searches it unless `tune` is off."""
    return Field(ge=low, le=high, description=description, json_schema_extra={"tune": tune})


def switch(description: str) -> Any:
    return Field(description=description, json_schema_extra={"tune": False})


def between(low: float, high: float, weight: float) -> float:
    """The value that a doctrine's weight picks from a pair of settings: `low` at 0 and `high` at 1."""
    return low + (high - low) * weight
