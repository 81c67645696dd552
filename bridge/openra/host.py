"""Plays matches on a headless OpenRA, in a child process that serves many of them."""

import dataclasses
import logging
import selectors
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from bridge.framing import ProtocolError
from bridge.lobby import LobbyOption, changed_options, check_handicap
from bridge.match import (
    AGENT,
    CENSUS_TICKS,
    FACTIONS,
    GRADED_AGENTS,
    PERSON,
    STOCK_BOTS,
    Agent,
    Census,
    MatchSpec,
    Outcome,
    Scenario,
    SeatOutcome,
    Venue,
)
from bridge.openra import toolchain, version
from bridge.openra.build import ASSEMBLY, build
from bridge.openra.install import Install
from bridge.openra.process import EngineFailure, HostProcess
from bridge.server import Server
from groundwork.files import check_writable, scratch_folder
from groundwork.problems import InputError, choose

log = logging.getLogger(__name__)

HANG_SECONDS = 120.0
ACK_TIMEOUT_MS = 10_000
"""In lockstep, the wait for each ack of an agent that runs elsewhere."""
_IF_OLD = "If it was made for an earlier OpenRA, try: stavka update-maps MAP --out DIR"


class OpenRA:
    name = "openra"
    bots: tuple[str, ...] = (*STOCK_BOTS, AGENT, *GRADED_AGENTS)

    def __init__(self, folder: Path | None = None, *, art: bool | Path = True) -> None:
        """`art` may name the folder of the game's art.

        With `art=False`, blank art is used even if the real art is installed.
        """
        self.install = Install.find(folder, art if isinstance(art, Path) else None)
        self.version = self.install.edition
        self.art = self.install.art if art else None
        self.hang_seconds = HANG_SECONDS
        self.lean = True
        """Whether the engine skips work that only a display needs. The match is the same either way."""
        self._command = [toolchain.runtime(self.install), str(build(self.install) / ASSEMBLY)]
        self._scratch = scratch_folder()
        self._folder = Path(self._scratch.name)
        self.mod = self._folder / version.MOD
        version.write_mod(self.mod, self.install.manifest, ASSEMBLY, self.art, headless=True)
        self._process: HostProcess | None = None
        self._ticks = 0
        self._lobbies: dict[str, list[LobbyOption]] = {}

    @property
    def pid(self) -> int | None:
        """The id of the engine's process, while it is running."""
        return self._process.pid if self._process else None

    def maps(self) -> Mapping[str, int]:
        return {name: file.spawns for name, file in self.install.maps.items()}

    def venue(self, written: str) -> Venue:
        file = self.install.map_file(written)
        if file in self.install.maps.values():
            return Venue(file.name, file.spawns)
        return Venue(file.name, file.spawns, file.path, file.digest())

    def lobby(self, map: str) -> Sequence[LobbyOption]:
        """Ask the engine for a map's lobby options, since a map's own rules can add, lock and change them."""
        file = self.install.map_file(map)
        if (digest := file.digest()) not in self._lobbies:
            answer = self.inquire({"lobby_of": file.path})
            if ignored := answer["ignored"]:
                log.warning("OpenRA ignores some of the rules of %s. %s\n%s", file.name, ignored[0], _IF_OLD)
            options = answer["options"]
            self._lobbies[digest] = [LobbyOption(**one | {"values": tuple(one["values"])}) for one in options]
        return self._lobbies[digest]

    def inquire(self, request: dict[str, Any]) -> dict[str, Any]:
        """The host's answer to a request about a map."""
        try:
            with closing(Server()) as server:
                return self._run_request(request, server)
        except EngineFailure as failure:
            raise InputError(f"The map could not be read. {failure}") from None

    def play(self, spec: MatchSpec, agents: Mapping[int, Agent]) -> Outcome:
        request = self._request(spec, agents)
        with self._replay_file(spec), tempfile.TemporaryDirectory(prefix="", dir=self._folder) as sockets:
            with closing(Server()) as server:
                for index in agents:
                    address = server.listen(Path(sockets, str(index)), partial(agents.__getitem__, index))
                    request["seats"][index].update(address=address, ack_timeout_ms=0)
                outcome = self._ask(request, server)
            if not outcome.error:
                return outcome
            if spec.replay:
                spec.replay.unlink(missing_ok=True)
            seats = tuple(SeatOutcome("error", seat.faction, seat.spawn) for seat in spec.seats)
            return dataclasses.replace(outcome, seats=seats)

    def play_back(self, replay: Path, map: str | None = None) -> Outcome:
        """Run a replay to its end as the game's viewer would. The outcome has its ticks and sync hash, and no seats.

        `map` is needed only for one that does not come with the game.
        """
        if not replay.is_file():
            raise InputError(f"There is no replay at {replay}.")
        try:
            with closing(Server()) as server:
                return self._ask(
                    {"play_back": replay.resolve(), "map_path": map and self.install.map_file(map).path}, server
                )
        finally:
            self._stop()  # Replaying leaves state in the engine, which must not affect a later match.

    def close(self) -> None:
        self._stop()
        self._scratch.cleanup()

    def _request(self, spec: MatchSpec, agents: Mapping[int, Agent]) -> dict[str, Any]:
        file = self.install.map_file(spec.map)
        name, spawns = file.name, [seat.spawn for seat in spec.seats]
        if len(spawns) < 2 or len(set(spawns)) < len(spawns) or not all(1 <= n <= file.spawns for n in spawns):
            raise InputError(f"{name} takes 2 to {file.spawns} players, each on its own spawn point; not {spawns}.")
        options = changed_options(spec.options, self.lobby(spec.map), f"on {name}") if spec.options else {}
        request = dataclasses.asdict(dataclasses.replace(spec, options={}))
        request["options"] = [{"id": option, "value": value} for option, value in options.items()]
        request["census_ticks"] = CENSUS_TICKS
        request.update(map_path=file.path, replay=spec.replay and spec.replay.resolve(), lean=self.lean)
        for index, seat in enumerate(request["seats"]):
            check_handicap(seat["handicap"])
            seat["bot"] = seat["bot"] if seat["bot"] == PERSON else choose("bot", seat["bot"], self.bots)
            seat["faction"] = choose("faction", seat["faction"], FACTIONS)
            seat["address"] = seat["address"] and Path(seat["address"]).expanduser().absolute()
            seat["ack_timeout_ms"] = ACK_TIMEOUT_MS
            if index in agents and seat["bot"] not in (AGENT, *GRADED_AGENTS):
                raise InputError(f"Seat {index} is the {seat['bot']} bot's, so an agent cannot take it.")
        return request

    @contextmanager
    def _replay_file(self, spec: MatchSpec) -> Iterator[None]:
        """Reserve the replay's file name before the match, and remove the file if it is not completed."""
        if spec.replay is None:
            yield
            return
        if spec.scenario != Scenario():
            raise InputError("A match with a scenario cannot be saved as a replay, which holds only orders.")
        check_writable(spec.replay)
        try:
            spec.replay.parent.mkdir(parents=True, exist_ok=True)
            spec.replay.touch(exist_ok=False)
        except OSError as error:
            raise InputError(f"Cannot save a replay as {spec.replay}: {error.strerror}.") from None
        if not self.art:
            log.warning("This replay is made without the game's art, so the game's viewer may lose sync with it.")
        try:
            yield
        except BaseException:
            spec.replay.unlink(missing_ok=True)
            raise

    def _ask(self, request: dict[str, Any], server: Server) -> Outcome:
        self._ticks = 0
        try:
            answer = self._run_request(request, server)
        except (EngineFailure, ProtocolError) as failure:
            server.finish("error")
            return Outcome(max(self._ticks, server.tick), (), error=str(failure))
        if cause := answer.pop("replay_fault", ""):
            Path(request["replay"]).unlink(missing_ok=True)
            log.warning("%s: cannot be written, so the match has no replay: %s", request["replay"], cause)
        for seat in answer["seats"]:
            seat["censuses"] = tuple(Census(**census) for census in seat["censuses"])
        answer["seats"] = tuple(SeatOutcome(**seat) for seat in answer["seats"])
        return Outcome(**answer, decode_seconds=server.decode_seconds)

    def _run_request(self, request: dict[str, Any], server: Server) -> dict[str, Any]:
        process = self._running()
        answer: dict[str, Any] = {}

        def listen() -> None:
            for message in process.read():
                if message["type"] == "refusal":
                    raise InputError(f"{message['data']['reason']}\n{_IF_OLD}")
                self._ticks = message["data"].get("ticks", 0)
                if message["type"] != "progress":
                    answer.update(message["data"])

        try:
            server.selector.register(process.output, selectors.EVENT_READ, listen)
            process.ask(request)
            # The agents' last messages may come after the outcome.
            while not answer or server.connections:
                if not server.poll(self.hang_seconds):
                    raise EngineFailure(f"OpenRA hung: it made no progress for {self.hang_seconds:g} s.")
        except BaseException:
            self._stop()
            raise
        return answer

    def _running(self) -> HostProcess:
        if self._process and not self._process.alive:
            self._stop()
        if not self._process:
            folders = (self.install.assemblies, self.install.root, self.mod, self._folder)
            self._process = HostProcess([*self._command, *map(str, folders)], self._folder)
        return self._process

    def _stop(self) -> None:
        if self._process:
            self._process.stop()
            self._process = None
