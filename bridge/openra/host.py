"""Plays matches on a headless OpenRA, in a child process that serves many of them."""

import dataclasses
import json
import os
import selectors
import subprocess
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from bridge.framing import ProtocolError
from bridge.match import Agent, MatchSpec, Outcome, SeatOutcome
from bridge.openra.build import ASSEMBLY, build, write_mod
from bridge.openra.install import Install
from bridge.server import Server

HANG_SECONDS = 120.0
ACK_TIMEOUT_MS = 10_000


class EngineFailure(Exception):
    """The engine crashed or hung."""


class OpenRA:
    name = "openra"

    def __init__(self, folder: Path) -> None:
        self.install = Install.at(folder)
        self._built = build(self.install)
        self._scratch = tempfile.TemporaryDirectory(prefix="stavka-")
        self._folder = Path(self._scratch.name)
        self._mod = write_mod(self.install, self._built, self._folder)
        self._process: subprocess.Popen[bytes] | None = None

    def maps(self) -> Mapping[str, int]:
        return {name: file.spawns for name, file in self.install.maps.items()}

    def play(self, spec: MatchSpec, agents: Mapping[int, Agent]) -> Outcome:
        server = Server()
        try:
            with tempfile.TemporaryDirectory(prefix="stavka-") as sockets:
                request = dataclasses.asdict(spec) | {"map_path": str(self.install.maps[spec.map].path)}
                for index, seat in enumerate(request["seats"]):
                    if index in agents:
                        seat["address"] = server.listen(Path(sockets, str(index)), lambda i=index: agents[i])
                    else:
                        seat["ack_timeout_ms"] = ACK_TIMEOUT_MS
                answer = self._ask(request, server)
        except (EngineFailure, ProtocolError) as failure:
            self._stop()
            seats = tuple(SeatOutcome("error", seat.faction, seat.spawn) for seat in spec.seats)
            return Outcome(0, seats, error=str(failure))
        except BaseException:
            self._stop()
            raise
        finally:
            server.close()
        answer["seats"] = tuple(SeatOutcome(**seat) for seat in answer["seats"])
        return Outcome(**answer, decode_seconds=sum(connection.decode_seconds for connection in server.connections))

    def _ask(self, request: dict[str, Any], server: Server) -> dict[str, Any]:
        process = self._process or self._start()
        assert process.stdin and process.stdout
        process.stdin.write(json.dumps(request).encode() + b"\n")
        lines: list[bytes] = []
        server.selector.register(process.stdout, selectors.EVENT_READ, lambda: lines.append(process.stdout.readline()))
        while not lines or b'"ready"' in lines[-1]:
            if not server.poll(HANG_SECONDS):
                raise EngineFailure(f"OpenRA hung: nothing came from it for {HANG_SECONDS:.0f} s")
        if not lines[-1]:
            status = process.wait()
            said = (self._folder / "engine.log").read_text(errors="replace").strip()
            raise EngineFailure(f"OpenRA ended with status {status}: {said[-4000:]}")
        server.selector.unregister(process.stdout)
        while server.poll(0):
            pass
        answer: dict[str, Any] = json.loads(lines[-1])["data"]
        return answer

    def _start(self) -> subprocess.Popen[bytes]:
        folders = (self.install.assemblies, self.install.root, self._mod, self._folder)
        with (self._folder / "engine.log").open("wb") as log:
            self._process = subprocess.Popen(
                ["mono", str(self._built / ASSEMBLY), *map(str, folders)],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                bufsize=0,
                cwd=self._folder,
                env={"MONO_GC_PARAMS": "nursery-size=32m", **os.environ},
            )
        return self._process

    def _stop(self) -> None:
        if self._process:
            self._process.kill()
            self._process.communicate()
            self._process = None

    def close(self) -> None:
        self._stop()
        self._scratch.cleanup()
