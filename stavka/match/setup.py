"""How our player is set up: its staff, doctrine, config, difficulty and plugins."""

from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, NonNegativeInt

from groundwork.problems import InputError, choose
from operational.dialogue.conversation import MOST_LINES, clean_line
from operational.doctrine.library import check_names, load_doctrine
from operational.doctrine.model import Doctrine
from operational.memory.entries import Recollection
from operational.staff import OfflineStaff, Staff
from stavka.config.model import Config, Table
from stavka.match.difficulty import FULL_STRENGTH, difficulty_named
from stavka.plugins.loader import STAFFS, Plugin

_Read = BeforeValidator(lambda plugin: Plugin.read(plugin) if isinstance(plugin, str | Path) else plugin)


class PlayerSetup(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    directive: str = ""
    say: tuple[tuple[NonNegativeInt, str], ...] = ()
    """Orders or questions to give during the match, each with its tick."""
    model: str | None = None
    """Any litellm name."""
    api_base: str | None = None
    staff: str | None = None
    """The name of a staff that a plugin has registered."""
    doctrine: Doctrine | str | Path | None = None
    """A doctrine to play unchanged for the whole match."""
    opening: Doctrine | str | Path | None = None
    """The first doctrine, which the staff then adapts."""
    config: Path | None = None
    settings: dict[str, Table] = {}
    """By layer, changes on top of `config`."""
    difficulty: str = FULL_STRENGTH
    history: Path | None = None
    """Where `adaptive` keeps its results, if not in the user's data folder."""
    memory: Path | None = None
    """The file in which the staff keeps what it learns of each opponent."""
    recalled: Recollection | None = None
    """What was recalled from `memory`, once the match has begun. It lets a recording repeat without that file."""
    plugins: tuple[Annotated[Plugin, _Read], ...] = ()

    def but(self, **changes: Any) -> Self:
        return self.model_validate(dict(self) | changes)

    def loaded(self, *, stock_rules: bool = False) -> Self:
        """A checked copy with its files read in, so that it means the same later and on another machine.

        `stock_rules` says that no map can add unit types, so the names in its orders are checked now.
        """
        if self.doctrine and (clash := [key for key in ("opening", "directive", "model", "staff") if dict(self)[key]]):
            raise InputError(
                f"--doctrine is frozen for the match, so --{clash[0]} would do nothing. "
                "For a doctrine that the staff then adapts, use --opening alone."
            )
        if self.model and self.staff:
            raise InputError("--model and --staff both choose who writes the doctrine. Give one.")
        if self.api_base and not self.model:
            raise InputError("--api-base needs --model, such as openai/NAME for an OpenAI-compatible server.")
        settings = self.load_config().tables()
        if self.staff and not STAFFS:
            raise InputError(f"No plugin has registered the staff {self.staff!r}. Give its file with --plugin.")
        return self.but(
            directive=clean_line(self.directive),
            say=self.script,
            staff=self.staff and choose("staff", self.staff, STAFFS),
            doctrine=None if self.doctrine is None else read_doctrine(self.doctrine, stock_rules=stock_rules),
            opening=None if self.opening is None else read_doctrine(self.opening, stock_rules=stock_rules),
            config=None,
            memory=self.memory and self.memory.expanduser().absolute(),
            settings=settings,
            difficulty=difficulty_named(self.difficulty),
        )

    def load_config(self) -> Config:
        for plugin in self.plugins:
            plugin.load()
        return Config.load(self.config).changed(self.settings)

    @property
    def script(self) -> list[tuple[int, str]]:
        """`say`, checked and in the order of its ticks."""
        if len(self.say) > MOST_LINES:
            raise InputError(f"--say is given {len(self.say)} times; the limit is {MOST_LINES} lines a match.")
        return sorted(((tick, clean_line(text)) for tick, text in self.say), key=lambda line: line[0])

    @property
    def first_doctrine(self) -> Doctrine | None:
        given = self.doctrine or self.opening
        return None if given is None else read_doctrine(given)

    def new_staff(self) -> Staff:
        if self.model:
            from operational.staff.llm.staff import LlmStaff

            return LlmStaff(self.model, self.api_base, self.load_config().operational)
        if self.staff and self.staff not in STAFFS:
            raise InputError(f"This process has no staff {self.staff!r}. Give the file that registers it as a plugin.")
        return STAFFS[self.staff]() if self.staff else OfflineStaff()


def read_doctrine(given: Doctrine | str | Path, *, stock_rules: bool = False) -> Doctrine:
    """With `stock_rules`, a name that the stock rules lack is an `InputError`."""
    if isinstance(given, Doctrine):
        return check_names(given) if stock_rules else given
    return load_doctrine(given, () if stock_rules else None)
