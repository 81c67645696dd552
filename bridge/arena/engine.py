"""Plays a match: checks its spec, steps the world, and talks to the agents."""

import time
import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import ExitStack, closing
from typing import TypeVar

import numpy as np

from bridge.arena import combat, errands, movement, powers, production, upkeep
from bridge.arena.kinds import Kinds, stock_kinds
from bridge.arena.lobby import OFFERED
from bridge.arena.maps import LAYOUTS, generate
from bridge.arena.opponents import Opponent
from bridge.arena.orders import Console
from bridge.arena.remote import RemoteAgent, RemoteFailure
from bridge.arena.reports import Reports
from bridge.arena.world import NEUTRAL, STEP, Side, World
from bridge.lobby import LobbyOption, check_handicap
from bridge.match import (
    AGENT,
    CENSUS_TICKS,
    FACTIONS,
    STOCK_BOTS,
    Agent,
    Census,
    MatchSpec,
    Outcome,
    SeatOutcome,
    Venue,
)
from bridge.messages import Result
from bridge.rules import ActorType, MapInfo, bundled_catalogue
from groundwork.problems import InputError, choose, suggestion

M = TypeVar("M")
R = TypeVar("R")


class Arena:
    """The practice game. `extra_maps` adds to the generated ones, such as a map from another game's `hello`.

    `rules` replace the bundled catalogue's types of the same names, as a map's own rules do on OpenRA.
    """

    name = "arena"
    version = ""

    def __init__(self, extra_maps: Iterable[MapInfo] = (), rules: Iterable[ActorType] = ()) -> None:
        changed = {kind.name: kind for kind in rules}
        self._kinds = Kinds(changed.get(kind.name, kind) for kind in bundled_catalogue()) if changed else None
        self._extra = {info.name: info for info in extra_maps}

    def maps(self) -> Mapping[str, int]:
        generated = {name: layout.players for name, layout in LAYOUTS.items()}
        return generated | {name: len(info.spawns) for name, info in self._extra.items()}

    def venue(self, written: str) -> Venue:
        try:
            name = choose("map", written.removesuffix(".oramap"), self.maps())
        except InputError as error:
            raise InputError(f"{error} These are the arena's maps; OpenRA's need --openra.") from None
        return Venue(name, self.maps()[name])

    def lobby(self, map: str) -> Sequence[LobbyOption]:
        return OFFERED

    def play(self, spec: MatchSpec, agents: Mapping[int, Agent]) -> Outcome:
        _known("arena map", spec.map, self.maps())
        seed = spec.seed % 2**64
        info = self._extra.get(spec.map) or generate(spec.map, seed)
        kinds = self._kinds or stock_kinds()
        _check(spec, info, kinds, agents)
        with ExitStack() as sockets:
            remote = {
                index: sockets.enter_context(closing(RemoteAgent(seat.address)))
                for index, seat in enumerate(spec.seats)
                if seat.address and index not in agents
            }
            try:
                return ArenaMatch(
                    spec, World(info, spec, kinds, np.random.default_rng(seed)), {**remote, **agents}
                ).play()
            except RemoteFailure as failure:
                return Outcome(
                    0, tuple(SeatOutcome("error", s.faction, s.spawn) for s in spec.seats), error=str(failure)
                )

    def close(self) -> None:
        """The arena holds nothing between matches."""


def _known(what: str, name: str, known: Iterable[str]) -> None:
    if name not in known:
        raise InputError(f"Unknown {what} {name[:80]!r}. {suggestion(name, known)}")


def _check(spec: MatchSpec, info: MapInfo, kinds: Kinds, agents: Mapping[int, Agent]) -> None:
    spawns = [seat.spawn for seat in spec.seats]
    if len(set(spawns) & set(range(1, len(info.spawns) + 1))) < len(spawns):
        raise InputError(f"Each player needs a spawn point of its own, from 1 to {len(info.spawns)} on {info.name}.")
    if len({seat.team or -1 - i for i, seat in enumerate(spec.seats)}) < 2:
        raise InputError("A match needs two teams or more.")
    for index, seat in enumerate(spec.seats):
        check_handicap(seat.handicap)
        _known("faction", seat.faction, FACTIONS)
        _known("bot", seat.bot, (*STOCK_BOTS, AGENT))
        if (seat.bot == AGENT) != (index in agents or bool(seat.address)):
            raise InputError(f"Seat {index} must have an agent or an address if, and only if, its bot is {AGENT!r}.")
    if spec.scenario.collapses or spec.scenario.signals:
        raise InputError("The arena has no bridges, chat or beacons.")
    for placed in spec.scenario.actors:
        _known("arena actor type", placed.type, kinds.index)
        if not NEUTRAL <= placed.seat < len(spec.seats):
            raise InputError(f"The {placed.type} needs one of the match's seats, or -1 to be neutral.")
        if not (0 <= placed.x < info.width and 0 <= placed.y < info.height):
            raise InputError(f"The {placed.type} at {placed.x}, {placed.y} lies off the map.")


class ArenaMatch:
    def __init__(self, spec: MatchSpec, world: World, agents: Mapping[int, Agent]) -> None:
        self.spec, self.world, self.agents = spec, world, dict(sorted(agents.items()))
        self.orders = [Console(world, side) for side in world.players]
        self.reports = {index: Reports(world, world.sides[index]) for index in self.agents}
        self.bots = [Opponent(seat.bot, self.orders[i]) for i, seat in enumerate(spec.seats) if seat.bot != AGENT]
        self._arrivals = sorted(spec.scenario.actors, key=lambda placed: placed.tick)
        self._waited = 0.0
        self._censuses: list[list[Census]] = [[] for _ in world.players]
        kinds = world.kinds
        self._decisive = (
            kinds.vital if world.rules.ticked("shortgame") else kinds.vital | (kinds.prey & (kinds.cost > 0))
        )
        """For each kind, whether owning one keeps a player in the game."""

    def play(self) -> Outcome:
        world, started = self.world, time.perf_counter()
        for index, agent in self.agents.items():
            self._wait(agent.hello, self.reports[index].hello())
        while world.tick < self.spec.max_ticks and len(self._surviving_teams()) > 1:
            self._step()
            if world.tick % CENSUS_TICKS == 0:
                self._take_census()
            self._exchange_messages()
            if self.spec.tick_ms:
                self._wait(time.sleep, max(0, started + world.tick * self.spec.tick_ms / 1000 - time.perf_counter()))
        for index, agent in self.agents.items():
            self._wait(agent.end, self.reports[index].end(self._result(world.sides[index])))
        seats = tuple(
            SeatOutcome(
                self._result(side),
                seat.faction,
                seat.spawn,
                side.tally["kills_cost"],
                side.tally["deaths_cost"],
                side.tally["earned"],
                survived=not side.lost,
                censuses=tuple(self._censuses[side.index]),
            )
            for side, seat in zip(world.players, self.spec.seats, strict=True)
        )
        digest = zlib.crc32(world.actors.place.tobytes() + world.actors.hp.tobytes() + world.ground.ore.tobytes())
        return Outcome(world.tick, seats, time.perf_counter() - started - self._waited, sync_hash=digest)

    def _step(self) -> None:
        world = self.world
        for bot in self.bots:
            bot.think()
        while self._arrivals and self._arrivals[0].tick <= world.tick:
            placed = self._arrivals.pop(0)
            world.create(world.sides[placed.seat], placed.type, complex(placed.x, placed.y), placed.health / 100)
        world.keep_agenda()
        for orders in self.orders:
            orders.resume()
        if world.seen.shape[1] < len(world.row):
            world.look()
        combat.fight(world)
        movement.move(world)
        errands.run(world)
        combat.bury(world)
        production.take_stock(world)
        powers.charge(world, at_once=self.spec.scenario.charged_powers)
        upkeep.pay_rents(world)
        upkeep.heal(world)
        upkeep.harvest(world)
        upkeep.grow_ore(world)
        upkeep.service(world)
        production.produce(world)
        for side in world.players:
            if not side.lost and not self._decisive[world.holdings(side)].any():
                side.lost = True
                world.remove(world.own(side))
        world.tick = min(world.tick + STEP, self.spec.max_ticks)
        world.look()

    def _take_census(self) -> None:
        world = self.world
        for side in world.players:
            earned, kills, losses = (side.tally[key] for key in ("earned", "kills_cost", "deaths_cost"))
            actors = Counter(world.kinds.types[kind].name for kind in world.actors.kind[world.own(side)].tolist())
            self._censuses[side.index].append(Census(world.tick, side.cash + side.ore, earned, kills, losses, actors))

    def _exchange_messages(self) -> None:
        """Send every agent the state before carrying out any agent's commands."""
        playing = [index for index in self.agents if not self.world.sides[index].lost]
        states = [self.reports[index].state(self.orders[index].refusals) for index in playing]
        for index, state in zip(playing, states, strict=True):
            self.orders[index].refusals = []
            for command in self._wait(self.agents[index].step, state):
                self.orders[index].obey(command)

    def _wait(self, call: Callable[[M], R], message: M) -> R:
        """Call a function without counting its time as the engine's."""
        started = time.perf_counter()
        answer = call(message)
        self._waited += time.perf_counter() - started
        return answer

    def _surviving_teams(self) -> set[int]:
        return {side.team for side in self.world.players if not side.lost}

    def _result(self, side: Side) -> Result:
        standing = self._surviving_teams()
        return "loss" if side.team not in standing else "win" if len(standing) == 1 else "timeout"
