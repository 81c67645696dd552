"""The options that commands share."""

import inspect
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, is_dataclass
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from groundwork.problems import InputError

if TYPE_CHECKING:
    from stavka.match.options import Match
    from stavka.match.setup import PlayerSetup
    from stavka.visualiser import Live

MOST_SEED = 2**31 - 1
_MAX_SEEDS = 100_000


def option(metavar: str | None, text: str, *names: str, **more: Any) -> Any:
    return typer.Option(*names, metavar=metavar, help=text, **more)


def grouped(command: Callable[..., None]) -> Callable[..., None]:
    """Wrap a command so that each field of its dataclass parameters becomes a command-line option."""
    own = inspect.signature(command).parameters
    groups: dict[str, Any] = {name: one.annotation for name, one in own.items() if is_dataclass(one.annotation)}
    fields = {name: inspect.signature(group).parameters for name, group in groups.items()}
    flat = [one for name, one in own.items() if name not in groups]
    flat += [field for group in fields.values() for field in group.values()]

    @wraps(command)
    def spread(**given: Any) -> None:
        built = {name: group(**{key: given.pop(key) for key in fields[name]}) for name, group in groups.items()}
        command(**given, **built)

    vars(spread)["__signature__"] = inspect.Signature([one.replace(kind=one.KEYWORD_ONLY) for one in flat])
    spread.__annotations__ = {one.name: one.annotation for one in flat}
    return spread


Plugins = Annotated[
    list[Path] | None, option("FILE", "A Python file that adds score terms, squads or staffs. Repeatable.", "--plugin")
]
Json = Annotated[bool, option(None, "Print each result as JSON, and other text to standard error.", "--json")]
Seed = Annotated[int, option("N", "The random seed. The same seed repeats a match.", min=0, max=MOST_SEED)]
Installed = Annotated[Path | None, option("DIR", "OpenRA's folder. By default OPENRA_DIR, or the usual places.")]
Art = Annotated[Path | None, option("DIR", "The folder with the game's art. By default OPENRA_ART, or the game's own.")]
Model = Annotated[str | None, option("NAME", "The litellm name of a language model to plan and read orders.")]
ApiBase = Annotated[str | None, option("URL", "The model's server. Put its key, if any, in STAVKA_API_KEY.")]
Record = Annotated[Path | None, option("FILE", "Record the match in a new file, for `stavka view`.")]
Port = Annotated[int, option("N", "The visualiser's port; 0 takes a free one.", min=0, max=65535)]
NoBrowser = Annotated[bool, option(None, "Print the visualiser's address, and open no browser.", "--no-browser")]


@dataclass(frozen=True)
class StaffOptions:
    directive: Annotated[str, option("TEXT", 'How to play, as in "mass tanks".', show_default=False)] = ""
    model: Model = None
    api_base: ApiBase = None
    staff: Annotated[str | None, option("NAME", "Use a plugin's staff (planner) in place of the built-in one.")] = None
    doctrine: Annotated[str | None, option("NAME|FILE", "Play this doctrine (strategy) unchanged all match.")] = None
    opening: Annotated[str | None, option("NAME|FILE", "Start with this doctrine, and let the staff adapt it.")] = None
    config: Annotated[Path | None, option("DIR", "A folder of config files; see `stavka config init`.")] = None
    plugins: Plugins = None

    def setup(self) -> "PlayerSetup":
        from stavka.match.setup import PlayerSetup

        return PlayerSetup(**self._options())

    def _options(self) -> dict[str, Any]:
        from stavka.plugins.loader import Plugin

        return vars(self) | {"plugins": [Plugin.read(path) for path in self.plugins or ()]}


@dataclass(frozen=True)
class PlayerOptions(StaffOptions):
    difficulty: Annotated[str, option("LEVEL", "easy, medium, hard, brutal or adaptive.")] = "brutal"
    history: Annotated[Path | None, option("FILE", "The file of past results that sets the adaptive level.")] = None
    memory: Annotated[Path | None, option("FILE", "Learn from earlier matches in this file, and add to it.")] = None
    say: Annotated[
        list[str] | None, option("TICK:TEXT", "Give an order or ask a question at that tick. Repeatable.")
    ] = None

    def _options(self) -> dict[str, Any]:
        return super()._options() | {"say": [_scripted(line) for line in self.say or ()]}


def _scripted(line: str) -> tuple[int, str]:
    if not (found := re.fullmatch(r"\s*(\d{1,8}|\d{1,2}(?:[,_]\d{3}){1,2})\s*:\s*(\S.*)", line, re.DOTALL)):
        raise InputError(f'--say takes a tick, a colon and the words, as in "3000:fall back", not {line[:60]!r}.')
    if re.match(r"\d\d\s*:", found[2]):
        raise InputError(f"--say takes a tick, not minutes and seconds as in {line[:60]!r}. A minute is 1500 ticks.")
    return int(re.sub("[,_]", "", found[1])), found[2]


@dataclass(frozen=True)
class GameOptions:
    openra: Annotated[
        Path | None, option("DIR|auto", "Play on real OpenRA, not in the built-in simulator. `auto` finds it.")
    ] = None
    art: Art = None
    faction: Annotated[
        str | None, option("NAME", "england, france, germany, russia or ukraine. By default random.")
    ] = None
    ally: Annotated[str, option("NAME", "Our ally. It takes the same names as --opponent.", show_default=False)] = ""
    free_for_all: Annotated[bool, option(None, "The opponents fight one another too.", "--free-for-all")] = False
    opponent_faction: Annotated[
        str, option("NAME", "One faction for all opponents, or one each, as in russia+random.", show_default=False)
    ] = ""
    ally_faction: Annotated[str, option("NAME", "As --opponent-faction, for allies.", show_default=False)] = ""
    handicap: Annotated[
        int | None, option("N", "Our lobby handicap in per cent: 0 to 95, in steps of 5. By default 0.")
    ] = None
    opponent_handicap: Annotated[int, option("N", "Each opponent's lobby handicap.")] = 0
    options: Annotated[
        list[str] | None, option("NAME=VALUE", "A lobby option, such as explored=on. Repeatable.", "--option")
    ] = None
    spawns: Annotated[
        str | None, option("1,4", "Spawn points: ours, the opponents', then the allies'. By default random.")
    ] = None
    max_ticks: Annotated[
        int, option("N", "End as a timeout at this tick. A second is 25 ticks.", min=1, max=10_000_000)
    ] = 54_000

    def match(self, side: StaffOptions, **more: Any) -> "Match":
        from stavka.match.options import Match

        spawns = re.split(r"[,\s]+", self.spawns.strip(", ")) if self.spawns else []
        if not all(re.fullmatch(r"\d{1,3}", spawn) for spawn in spawns):
            raise InputError(f"--spawns takes numbers such as 1,4, not {self.spawns!r}.")
        parsed = {"spawns": [int(spawn) for spawn in spawns], "options": _lobby_options(self.options or [])}
        return Match(**dict(side.setup()) | vars(self) | parsed | {"handicap": self.handicap or 0} | more)


def _lobby_options(settings: list[str]) -> dict[str, str]:
    options: dict[str, str] = {}
    for setting in settings:
        name, equals, value = (part.strip() for part in setting.partition("="))
        if not equals:
            raise InputError(f"--option takes NAME=VALUE, as in startingcash=10000, not {setting[:60]!r}.")
        if options.setdefault(name, value) != value:
            raise InputError(f"The lobby option {name} is given as both {options[name]} and {value}.")
    return options


@dataclass(frozen=True)
class WatchOptions:
    watch: Annotated[bool, option(None, "Open the visualiser on the running match.", "--watch")] = False
    port: Port = 0
    no_browser: NoBrowser = False

    @contextmanager
    def opened(self, config: Path | None, *, wait: bool = False) -> Iterator[list["Live"]]:
        """Open the visualiser if `--watch` was given. After a normal end, it stays open while someone is viewing it."""
        if not self.watch:
            yield []
            return
        from stavka.visualiser.live import WAIT_SECONDS, Live

        live = Live(config, self.port, not self.no_browser, WAIT_SECONDS * wait)
        try:
            yield [live]
        except BaseException:
            live.close()
            raise
        live.linger()


@dataclass(frozen=True)
class BatchOptions:
    maps: Annotated[str | None, option("a,b", "The maps, folders of maps, or `all`.", "--maps", "--map")] = None
    opponents: Annotated[str, option("a,b", "The opponents, as for `play`.", "--opponents", "--opponent")] = "normal"
    seeds: Annotated[str, option("1-5,9", "The seeds.", "--seeds", "--seed")] = "1-5"
    jobs: Annotated[
        int | None, option("N", "Matches to play at once. By default one for each core.", min=1, max=1024)
    ] = None
    cluster: Annotated[str | None, option("ADDRESS", "Play on the workers of this Dask scheduler.")] = None


def listed(text: str, name: str) -> list[str]:
    if not (items := [item.strip() for item in text.split(",") if item.strip()]):
        raise InputError(f"{name} names nothing.")
    return items


def seeds_in(text: str, name: str = "--seeds") -> list[int]:
    seeds: list[int] = []
    for item in listed(text, name):
        if not (span := re.fullmatch(r"(\d{1,10})(?:\s*(?:[-\u2013]|\.\.)\s*(\d{1,10}))?", item)):
            raise InputError(f"{name} takes numbers and ranges such as 1-5,9, not {item[:40]!r}.")
        first, last = int(span[1]), int(span[2] or span[1])
        if not first <= last <= MOST_SEED:
            raise InputError(f"{name}: a range must run upward and end by {MOST_SEED}, and {item!r} does not.")
        if len(seeds) + last - first >= _MAX_SEEDS:
            raise InputError(f"{name} names more than {_MAX_SEEDS:,} seeds.")
        seeds += range(first, last + 1)
    return list(dict.fromkeys(seeds))
