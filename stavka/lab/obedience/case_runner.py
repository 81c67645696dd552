"""Runs one case: the staff reads its lines, its scene is played, and both are checked."""

import traceback
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Literal

from pydantic import ConfigDict

from battlefield.field import Battlefield
from bridge.arena import Arena
from bridge.commands import Command
from bridge.match import AGENT, Engine, MatchSpec, Seat
from bridge.messages import GameEnd, GameState, Hello
from groundwork.problems import InputError
from operational.doctrine.orders import StandingOrder
from operational.operations import Operations
from operational.staff import Staff
from stavka.lab.obedience.cases import Case, stock_catalogue
from stavka.lab.obedience.equivalence import ENEMY_FACTION, OrderComparer
from stavka.lab.obedience.evidence import Evidence
from stavka.lab.obedience.landmarks import Landmarks, NoSuchLandmark
from stavka.lab.obedience.results import CaseResult
from stavka.lab.obedience.scenes import USUAL_ARMY, Scene
from stavka.lab.obedience.staffs import BlockingStaff, OracleStaff
from stavka.match.results import MatchInfo
from stavka.match.setup import PlayerSetup
from stavka.match.skirmish import survey
from stavka.player import Player

Mode = Literal["whole", "read_only", "meant", "control"]
SEED = 1
_MOST_CAP = 200_000
_JUDGE_TICKS = 120
"""Ticks between two tests of whether the checks have a final result."""


@dataclass(frozen=True)
class RunOptions:
    """The options that apply to every case of a run."""

    side: PlayerSetup
    map: str
    mode: Mode = "whole"
    """`control` is `meant` without each case's last line. A check that still passes then is not testing the order."""
    units: int = USUAL_ARMY


class _SetupWithStaff(PlayerSetup):
    model_config = ConfigDict(arbitrary_types_allowed=True)
    witness: BlockingStaff

    def new_staff(self) -> Staff:
        return self.witness


class _Settled(Exception):
    """Raised to end an arena match early. OpenRA would need a restart, so there the match runs on with no commands."""


class _TestedAgent:
    """The agent under test."""

    def __init__(self, player: Player, case: Case, seen: Evidence, may_raise: bool) -> None:
        self._player, self._case, self._seen, self._may_raise = player, case, seen, may_raise
        self.orders: tuple[StandingOrder, ...] | None = None
        self.open = list(case.checks)
        self._next_look = case.tick

    def hello(self, hello: Hello) -> None:
        self._player.hello(hello)

    def step(self, state: GameState) -> Sequence[Command]:
        if not self.open:
            if self._may_raise:
                raise _Settled
            return ()
        commands = self._player.step(state)
        self._seen.note_ours(state, commands)
        if state.tick >= self._next_look:
            self.orders = _user_orders(self._player.operations) if self.orders is None else self.orders
            self._next_look = state.tick + _JUDGE_TICKS
            self.open = [check for check in self.open if not check.settled(self._seen)]
        return commands

    def end(self, end: GameEnd) -> None:
        self._player.end(end)


@dataclass(frozen=True)
class _PassiveOpponent:
    """An opponent that gives no commands, and reports its states as evidence."""

    seen: Evidence

    def hello(self, hello: Hello) -> None:
        """Do nothing: the evidence already has the map."""

    def step(self, state: GameState) -> Sequence[Command]:
        self.seen.note_theirs(state)
        return ()

    def end(self, end: GameEnd) -> None:
        """Do nothing: a case does not depend on who won."""


def _user_orders(operations: Operations) -> tuple[StandingOrder, ...]:
    return tuple(order for order in operations.doctrine.orders if order.by != "staff")


def _with_raised_cap(side: _SetupWithStaff, case: Case, units: int) -> _SetupWithStaff:
    """Raise the army cap for a large starting army. Otherwise nothing would be built, and limits would go untested."""
    if not any(order.kind == "limit" for line in case.lines for order in line.meant):
        return side
    config = side.load_config()
    cap = min(round(config.strategic.attention.army_cap * units / USUAL_ARMY), _MOST_CAP)
    return side.but(config=None, settings=config.changed({"strategic": {"attention": {"army_cap": cap}}}).tables())


class CaseRunner:
    def __init__(self, terms: RunOptions, engine: Engine) -> None:
        self._terms, self._engine = terms, engine
        self._fields: dict[str, Battlefield] = {}

    def examine(self, case: Case, scene: Scene) -> CaseResult:
        """Run one case. Bad input raises `InputError`, and a crash gives a result with an `error`."""
        side = self._side(case, scene)
        try:
            if self._terms.mode == "read_only":
                return self._read(case, scene, side)
            return self._play(case, scene, side)
        except NoSuchLandmark as lack:
            read = self._read(case, scene, side) if self._terms.mode == "whole" else CaseResult(name=case.name)
            return read.model_copy(update={"not_run": str(lack)})
        except InputError:
            raise
        except Exception:
            return CaseResult(name=case.name, obeyed=False, error=traceback.format_exc())

    def _side(self, case: Case, scene: Scene) -> _SetupWithStaff:
        terms = self._terms
        terms.side.load_config()  # Loads the plugins, which may register the staff.
        lines = case.earlier if terms.mode == "control" else case.lines
        staff = OracleStaff(lines) if terms.mode in ("meant", "control") else terms.side.new_staff()
        given = {
            "opening": scene.opening,
            "directive": next((line.text for line in lines if not line.tick), ""),
            "say": [(line.tick, line.text) for line in lines if line.tick],
        }
        return _SetupWithStaff(**dict(terms.side) | given, witness=BlockingStaff(staff, terms.mode == "read_only"))

    def _spec(self, scene: Scene) -> MatchSpec:
        return MatchSpec(self._terms.map, SEED, (Seat(AGENT, scene.faction, 1, 1), Seat("normal", ENEMY_FACTION, 2, 2)))

    def _field(self, scene: Scene) -> Battlefield:
        if scene.faction not in self._fields:
            self._fields[scene.faction] = survey(self._spec(scene), self._engine)
        return self._fields[scene.faction]

    def _read(self, case: Case, scene: Scene, side: _SetupWithStaff) -> CaseResult:
        """Have the staff read the case's lines as it would in a match, on an empty map."""
        field = Battlefield(self._field(scene).hello)
        config = side.load_config().operational
        operations = Operations(config, side.witness, side.directive, scene.opening, script=side.script)
        operations.start()
        for field.tick, _ in side.script:
            operations.update(field)
        operations.close()
        return self._reading(case, scene, side, operations, _user_orders(operations))

    def _play(self, case: Case, scene: Scene, side: _SetupWithStaff) -> CaseResult:
        field, spec = self._field(scene), self._spec(scene)
        landmarks = Landmarks(field, complex(*field.terrain.info.spawns[1]) + 0.5 + 0.5j)
        for place in filter(None, (getattr(check, "where", None) for check in case.checks)):
            landmarks.cells(place)
        scenario = scene.scenario(landmarks, self._terms.units)
        seats = (spec.seats[0], replace(spec.seats[1], bot=AGENT))
        seen = Evidence(landmarks, scenario.actors)
        player = Player(
            _with_raised_cap(side, case, self._terms.units), MatchInfo(self._engine.name, spec.map, AGENT, SEED)
        )
        subject = _TestedAgent(player, case, seen, may_raise=isinstance(self._engine, Arena))
        spec = replace(spec, seats=seats, scenario=scenario, max_ticks=case.ticks + _JUDGE_TICKS // 10)
        with suppress(_Settled):
            if error := self._engine.play(spec, {0: subject, 1: _PassiveOpponent(seen)}).error:
                raise RuntimeError(error)
        player.operations.close()
        found = self._reading(case, scene, side, player.operations, subject.orders or ())
        faults = tuple(filter(None, (check.fault(seen) for check in case.checks)))
        return found.model_copy(update={"obeyed": not faults, "faults": faults, "ticks": seen.snapshots[-1].tick})

    def _reading(
        self, case: Case, scene: Scene, side: _SetupWithStaff, operations: Operations, orders: tuple[StandingOrder, ...]
    ) -> CaseResult:
        replies = [remark for remark in operations.conversation.remarks if remark.kind == "reply"]
        found = CaseResult(name=case.name, orders=orders, reply=replies[-1].text if replies else "")
        if self._terms.mode in ("meant", "control"):
            return found
        if failure := side.witness.failure:
            return found.model_copy(update={"reading": "missed", "admitted": True, "error": failure})
        interpreter = OrderComparer(stock_catalogue(), scene.faction, case.alike, case.vague)
        if any(interpreter.agree(orders, meant) for meant in (case.meant, *case.also)):
            reading = "right"
        else:
            reading = "reversed" if interpreter.reverses(orders, case.meant) else "missed"
        return found.model_copy(update={"reading": reading, "admitted": any(reply.unread for reply in replies)})
