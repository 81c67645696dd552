"""One match as a user asks for it, and the seats that this comes to."""

import random
from functools import cache
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path
from typing import Self

from pydantic import Field

from bridge.match import AGENT, FACTIONS, MAX_TICKS, STOCK_BOTS, Engine, MatchSpec, Scenario, Seat
from bridge.openra.host import OpenRA
from groundwork.problems import InputError, choose
from operational.doctrine import Doctrine
from operational.library import load_doctrine
from stavka.arrangement import Arrangement
from stavka.results import MatchResult

MOST_SEED = 2**31 - 1
_release = cache(version)
_FORMS = (*STOCK_BOTS, "doctrine:NAME", "socket:PATH")


class Match(Arrangement):
    """The options of `stavka play`, under the same names."""

    openra: Path | None = None
    """A folder, or `auto` for the one that is installed. Without it, the match is in the arena."""
    map: str | None = None
    """By default, the first of the smallest maps with room for everyone."""
    opponent: str = STOCK_BOTS[0]
    seed: int = Field(default=1, ge=0, le=MOST_SEED)
    faction: str | None = None
    spawns: tuple[int, ...] = ()
    """Ours, then each opponent's, from 1. Those left out are drawn."""
    max_ticks: int = Field(default=MAX_TICKS, ge=1, le=10_000_000)
    record: Path | None = None
    replay: Path | None = None
    scenario: Scenario = Scenario()
    skirmish: bool = False
    """In place of a whole match, a short fight between equal armies drawn from the seed."""
    rivals: dict[str, Doctrine] = Field(default_factory=dict)
    """By name, the doctrines of `doctrine:NAME` opponents that need not be read from a file."""

    def settled(self, engine: Engine) -> Self:
        """`loaded`, with its names checked against the game and spelt as the game does."""
        opponents = [_opponent(part) for part in self.opponent.split("+")]
        name = _map(self.map, engine, players=1 + len(opponents))
        room = engine.maps()[name]
        if len(self.spawns) > 1 + len(opponents):
            raise InputError(f"--spawns names {len(self.spawns)} points, for {1 + len(opponents)} players.")
        if len(set(self.spawns).intersection(range(1, room + 1))) < len(self.spawns):
            raise InputError(f"Each player needs a spawn point of its own, from 1 to {room} on {name}.")
        if self.replay and not self.openra:
            raise InputError("--replay saves a file for OpenRA's own viewer, so it needs --openra. Try --record.")
        rivals = [part.removeprefix("doctrine:") for part in opponents if part.startswith("doctrine:")]
        return self.loaded().but(
            map=name,
            opponent="+".join(opponents),
            faction=self.faction and choose("faction", self.faction, FACTIONS),
            rivals={rival: self.rivals.get(rival) or load_doctrine(rival) for rival in rivals},
        )

    def spec(self, engine: Engine) -> MatchSpec:
        """Of a settled match. Ours is the first seat. Giving a faction changes nothing else that is drawn."""
        assert self.map
        draw = random.Random(f"{self.map}/{self.seed}")
        points = range(1, engine.maps()[self.map] + 1)
        factions = [draw.choice(FACTIONS) for _ in points]
        spawns = [*self.spawns, *(point for point in draw.sample(points, len(points)) if point not in self.spawns)]
        seats = [Seat(AGENT, self.faction or factions[0], spawns[0], 1)]
        for index, opponent in enumerate(self.opponent.split("+"), 1):
            kind, _, detail = opponent.partition(":")
            address = str(Path(detail).expanduser()) if kind == "socket" else None
            seats.append(Seat(AGENT if detail else kind, factions[index], spawns[index], 2, address))
        return MatchSpec(self.map, self.seed, tuple(seats), self.max_ticks, self.scenario, replay=self.replay)

    def rival_doctrines(self) -> dict[int, Doctrine]:
        """By seat, of a settled match."""
        parts = [opponent.partition(":") for opponent in self.opponent.split("+")]
        return {seat: self.rivals[name] for seat, (kind, _, name) in enumerate(parts, 1) if kind == "doctrine"}

    @property
    def engine_name(self) -> str:
        return "openra" if self.openra else "arena"

    def fingerprint(self) -> str:
        """Of all that decides how a settled match goes."""
        sources = [plugin.source for plugin in self.plugins]
        rest = self.model_dump_json(exclude={"record", "replay", "openra", "plugins"}, exclude_defaults=True)
        return sha256(ascii((_release("stavka"), self.engine_name, sources, rest)).encode()).hexdigest()[:16]

    def failed(self, error: str) -> MatchResult:
        return MatchResult(
            engine=self.engine_name,
            map=self.map or "",
            seed=self.seed,
            faction=self.faction or "",
            opponent=self.opponent,
            result="error",
            error=error,
        )


def _opponent(written: str) -> str:
    kind, colon, detail = (part.strip() for part in written.partition(":"))
    if not colon:
        return choose("opponent", kind, _FORMS)
    if not detail or kind.casefold() not in ("doctrine", "socket"):
        raise InputError(f"Unknown opponent {written[:80]!r}. Choose from: {', '.join(_FORMS)}.")
    return f"{kind.casefold()}:{detail}"


def usual_maps(engine: Engine) -> dict[str, int]:
    """The spawn points of each map on which the usual game is played: OpenRA also has mini-games."""
    rooms = engine.maps()
    return {name: rooms[name] for name in rooms if not isinstance(engine, OpenRA) or engine.install.maps[name].conquest}


def _map(written: str | None, engine: Engine, players: int) -> str:
    rooms = engine.maps()
    roomy = sorted((name for name in usual_maps(engine) if rooms[name] >= players), key=rooms.__getitem__)
    if not roomy:
        raise InputError(f"That makes {players} players, and no map of the {engine.name} engine has room for them.")
    try:
        name = choose("map", written.removesuffix(".oramap"), rooms) if written else roomy[0]
    except InputError as error:
        hint = " These are the arena's maps; OpenRA's need --openra." if engine.name == "arena" else ""
        raise InputError(f"{error}{hint}") from None
    if rooms[name] < players:
        raise InputError(f"{name} has room for {rooms[name]} players, not {players}. Try {', '.join(roomy[:5])}.")
    return name
