"""A match's options, how they are checked, and the seats that they produce."""

import random
from functools import cache
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field

from bridge.lobby import changed_options, check_handicap
from bridge.match import AGENT, FACTIONS, MAX_TICKS, STOCK_BOTS, Engine, MatchSpec, Scenario, Seat, Venue
from bridge.openra.host import OpenRA
from groundwork.problems import InputError, choose
from operational.doctrine.model import Doctrine
from stavka.match.difficulty import LEVELS
from stavka.match.results import MatchInfo, MatchResult
from stavka.match.setup import PlayerSetup, read_doctrine

MOST_SEED = 2**31 - 1
_release = cache(version)
_FORMS = (*STOCK_BOTS, AGENT, "level:NAME", "doctrine:NAME", "socket:PATH")
_RANDOM = "random"
_OUR_TEAM, _THEIR_TEAM = 1, 2
_Text = BeforeValidator(lambda value: str(value) if isinstance(value, int | Path) else value)


class Match(PlayerSetup):
    """The options of `stavka play`, under the same names."""

    openra: Path | None = None
    """A folder, or `auto` for the one that is installed. Without it, the match is in the arena."""
    art: Path | None = None
    """The folder with the game's art, if it is not where the game keeps it."""
    map: Annotated[str | None, _Text] = None
    """A name, or on OpenRA a path. By default, the first of the smallest maps with room for everyone."""
    opponent: str = STOCK_BOTS[0]
    ally: str = ""
    """Each of these two is one name, or several joined by `+`."""
    free_for_all: bool = False
    """Whether the opponents fight one another too."""
    seed: int = Field(default=1, ge=0, le=MOST_SEED)
    faction: str | None = None
    opponent_faction: str = ""
    ally_faction: str = ""
    """Each of these two is one faction for all, or one each joined by `+`. Any may be `random`."""
    handicap: int = 0
    opponent_handicap: int = 0
    options: dict[str, Annotated[str, _Text]] = Field(default_factory=dict)
    """Lobby options, by the game's own ids. `settled` drops those that equal the map's defaults."""
    spawns: tuple[int, ...] = ()
    """Spawn points, from 1: ours, each opponent's, then each ally's. Any that are left out are random."""
    max_ticks: int = Field(default=MAX_TICKS, ge=1, le=10_000_000)
    record: Path | None = None
    replay: Path | None = None
    scenario: Scenario = Scenario()
    skirmish: bool = False
    """In place of a whole match, a short fight between equal armies drawn from the seed."""
    rivals: dict[str, Doctrine] = Field(default_factory=dict)
    """By name, the doctrines of `doctrine:NAME` players that need not be read from a file."""
    engine_version: str = ""
    map_file: Path | None = None
    map_digest: str = ""
    """`settled` fills these three in; the last two for a map that does not come with the game."""

    def settled(self, engine: Engine) -> Self:
        """A copy that is ready to play: its files are read in, and its names are checked against the game."""
        opponents = [_player("opponent", part) for part in self.opponent.split("+")]
        allies = [_player("ally", part) for part in self._allies]
        players = 1 + len(opponents) + len(allies)
        venue = _venue(self._map_given, engine, players)
        if len(self.spawns) > players:
            raise InputError(f"--spawns names {len(self.spawns)} points, for {players} players.")
        if len(set(self.spawns).intersection(range(1, venue.spawns + 1))) < len(self.spawns):
            raise InputError(f"Each player needs a spawn point of its own, from 1 to {venue.spawns} on {venue.name}.")
        if self.replay and not self.openra:
            raise InputError("--replay saves a file for OpenRA's own viewer, so it needs --openra. Try --record.")
        if self.skirmish and allies:
            raise InputError("A skirmish is between two armies, so it has no ally. To tune, add --whole-matches.")
        if self.art and not self.openra:
            raise InputError("--art names the folder with OpenRA's art, so it needs --openra.")
        for handicap in (self.handicap, self.opponent_handicap):
            check_handicap(handicap)
        offered = engine.lobby(str(venue.file or venue.name)) if self.options or venue.file else ()
        rivals = [part.removeprefix("doctrine:") for part in (*opponents, *allies) if part.startswith("doctrine:")]
        stock = not self.openra
        return self.loaded(stock_rules=stock).but(
            map=venue.name,
            opponent="+".join(opponents),
            ally="+".join(allies),
            free_for_all=self.free_for_all and len(opponents) > 1,
            faction=self.faction and choose("faction", self.faction, FACTIONS),
            opponent_faction=_factions("opponent", self.opponent_faction, len(opponents)),
            ally_faction=_factions("ally", self.ally_faction, len(allies)),
            options=changed_options(self.options, offered, f"on {venue.name}" if self.openra else "in the arena"),
            rivals={rival: read_doctrine(self.rivals.get(rival, rival), stock_rules=stock) for rival in rivals},
            engine_version=engine.version,
            map_file=venue.file,
            map_digest=venue.digest,
        )

    def spec(self, engine: Engine) -> MatchSpec:
        """The engine's setup for a settled match. The seats are ours, the opponents' and then the allies'.

        Choosing a faction or adding an ally does not change the other random draws.
        """
        assert self._map_given
        draw = random.Random(f"{self.map}/{self.seed}")
        points = range(1, engine.venue(self._map_given).spawns + 1)
        drawn = [draw.choice(FACTIONS) for _ in points]
        spawns = [*self.spawns, *(point for point in draw.sample(points, len(points)) if point not in self.spawns)]
        opponents = len(self.opponent.split("+"))
        factions = [self.faction or _RANDOM, *_each(self.opponent_faction, opponents)]
        factions += _each(self.ally_faction, len(self._allies))
        seats = []
        for index, player in enumerate(self._players):
            kind, _, detail = player.partition(":")
            hostile = 1 <= index <= opponents
            seats.append(
                Seat(
                    bot=AGENT if detail else kind,
                    faction=drawn[index] if factions[index] == _RANDOM else factions[index],
                    spawn=spawns[index],
                    team=_THEIR_TEAM + (index - 1) * self.free_for_all if hostile else _OUR_TEAM,
                    address=str(Path(detail).expanduser()) if kind == "socket" else None,
                    handicap=self.opponent_handicap if hostile else 0 if index else self.handicap,
                    chose_spawn=index < len(self.spawns),
                )
            )
        more: dict[str, Any] = {"replay": self.replay, "options": self.options}
        return MatchSpec(self._map_given, self.seed, tuple(seats), self.max_ticks, self.scenario, **more)

    def other_stavkas(self) -> dict[int, PlayerSetup]:
        """The setup of each other Stavka player that runs in this process, by seat. The match must be settled."""
        parts = [player.partition(":") for player in self._players]
        return {
            seat: PlayerSetup(difficulty=name) if kind == "level" else PlayerSetup(doctrine=self.rivals.get(name))
            for seat, (kind, _, name) in enumerate(parts)
            if seat and kind in (AGENT, "level", "doctrine")
        }

    @property
    def _allies(self) -> list[str]:
        return self.ally.split("+") if self.ally else []

    @property
    def _players(self) -> list[str]:
        return [AGENT, *self.opponent.split("+"), *self._allies]

    @property
    def _map_given(self) -> str | None:
        """A settled match keeps its file, unless it has since been given another map."""
        kept = self.map_file and self.map in (self.map_file.name, self.map_file.stem)
        return str(self.map_file) if kept else self.map

    @property
    def match_info(self) -> MatchInfo:
        stated: dict[str, Any] = {name: value for name, value in self if name in vars(MatchInfo())}
        return MatchInfo(self.engine_name, stated.pop("map") or "", **stated)

    @property
    def engine_name(self) -> str:
        return "openra" if self.openra else "arena"

    def fingerprint(self) -> str:
        """A hash of everything that decides how a settled match goes."""
        sources = [plugin.source for plugin in self.plugins]
        places = {"record", "replay", "openra", "art", "plugins", "map_file"}
        rest = self.model_dump_json(exclude=places, exclude_defaults=True)
        return sha256(ascii((_release("stavka"), self.engine_name, sources, rest)).encode()).hexdigest()[:16]

    def failed(self, error: str) -> MatchResult:
        return MatchResult(**vars(self.match_info), faction=self.faction or "", result="error", error=error)


def _player(side: str, written: str) -> str:
    kind, colon, detail = (part.strip() for part in written.partition(":"))
    if not colon:
        return choose(side, kind, _FORMS)
    if not detail or kind.casefold() not in ("level", "doctrine", "socket"):
        raise InputError(f"Unknown {side} {written[:80]!r}. Choose from: {', '.join(_FORMS)}.")
    return f"{kind.casefold()}:{choose('level', detail, LEVELS) if kind.casefold() == 'level' else detail}"


def _each(factions: str, players: int) -> list[str]:
    names = (factions or _RANDOM).replace(",", "+").split("+")
    return names * players if len(names) == 1 else names


def _factions(side: str, written: str, players: int) -> str:
    """One faction for each player, or an empty string if all are random."""
    if written and not players:
        raise InputError(f"--{side}-faction needs --{side}.")
    names = [choose("faction", name, (*FACTIONS, _RANDOM)) for name in _each(written, players)]
    if len(names) != players:
        raise InputError(
            f"--{side}-faction names {len(names)} factions, and --{side} {players}. Give one, or one each."
        )
    return "+".join(names) if set(names) - {_RANDOM} else ""


def usual_maps(engine: Engine) -> dict[str, int]:
    """The number of spawn points on each ordinary map. OpenRA's mini-games are left out."""
    rooms = engine.maps()
    return {name: rooms[name] for name in rooms if not isinstance(engine, OpenRA) or engine.install.maps[name].conquest}


def _venue(written: str | None, engine: Engine, players: int) -> Venue:
    rooms = usual_maps(engine)
    roomy = sorted((name for name in rooms if rooms[name] >= players), key=rooms.__getitem__)
    venue = engine.venue(written or roomy[0]) if written or roomy else None
    if venue and venue.spawns >= players:
        return venue
    if not venue or not roomy:
        raise InputError(f"That makes {players} players, and no map of the {engine.name} engine has room for them.")
    raise InputError(f"{venue.name} has room for {venue.spawns} players, not {players}. Try {', '.join(roomy[:5])}.")
