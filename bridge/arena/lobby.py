"""The lobby options that the arena supports, and those that must stay at their defaults."""

from collections.abc import Mapping
from dataclasses import dataclass

from bridge.arena.kinds import DATA
from bridge.lobby import OFF, ON, LobbyOption, changed_options
from bridge.messages import LobbyChoice

_LOBBY = DATA["lobby"]
_TECH_LEVELS: dict[str, str] = _LOBBY["tech_levels"]
OFFERED = (
    LobbyOption("startingcash", tuple(map(str, _LOBBY["cash"])), str(_LOBBY["usual_cash"])),
    LobbyOption("startingunits", tuple(_LOBBY["starting_units"]), "none"),
    LobbyOption("techlevel", tuple(_TECH_LEVELS), list(_TECH_LEVELS)[-1]),
    *(LobbyOption(name, (ON, OFF), str(ticked)) for name, ticked in _LOBBY["checkboxes"].items()),
    *(LobbyOption(name, (ON, OFF), str(ticked), locked=True) for name, ticked in _LOBBY["locked"].items()),
)


@dataclass(frozen=True)
class HouseRules:
    """Every option's value in one match."""

    values: Mapping[str, str]

    @classmethod
    def of(cls, given: Mapping[str, str]) -> "HouseRules":
        return cls({option.id: option.default for option in OFFERED} | changed_options(given, OFFERED, "in the arena"))

    def ticked(self, checkbox: str) -> bool:
        return self.values[checkbox] == ON

    @property
    def cash(self) -> int:
        return int(self.values["startingcash"])

    @property
    def granted(self) -> list[str]:
        """The prerequisites of the tech level, and of those below it."""
        return list(_TECH_LEVELS.values())[: list(_TECH_LEVELS).index(self.values["techlevel"]) + 1]

    def escort(self, faction: str) -> list[str]:
        """The units that start beside the construction vehicle."""
        bloc = "soviet" if faction in _LOBBY["soviet"] else "allies"
        return list(_LOBBY["starting_units"][self.values["startingunits"]].get(bloc, ()))

    def told(self) -> list[LobbyChoice]:
        return [LobbyChoice(id=option.id, value=self.values[option.id], default=option.default) for option in OFFERED]
