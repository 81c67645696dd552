"""Builds the next records from a player after each step, without changing the player."""

from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any, cast

import numpy as np

from battlefield.actors import COLUMNS, SEEN
from battlefield.arrays import Ints
from battlefield.roles import ARMS
from bridge.commands import Command
from bridge.messages import GameState
from stavka.player import Player
from stavka.recording import container
from stavka.recording.causes import cause_note, causes_of, fight_note, order_state_note, want_note
from stavka.recording.schema import (
    ARMY,
    BASE,
    ORDERS,
    Frame,
    Header,
    Notes,
    OrderStateNote,
    SquadState,
    Table,
    encoded,
    place,
)
from stavka.recording.trees import TreeLog
from strategic.army.missions import MISSIONS
from strategic.army.squad import Squad

SAMPLE_TICKS = 60
_PRIVATE_OPTIONS = {
    "api_base",
    "art",
    "config",
    "history",
    "map_file",
    "memory",
    "openra",
    "plugins",
    "record",
    "replay",
}
"""These options reveal details of the user's machine, so they are left out of recordings, which are meant to be shared.
"""


def header_of(player: Player) -> bytes:
    field, match_info = player.commander.field, player.match_info
    catalogue = field.catalogue
    header: Header = {
        "release": version("stavka"),
        "engine": match_info.engine,
        "map": match_info.map,
        "opponent": match_info.opponent,
        "seed": match_info.seed,
        "lockstep": player.lockstep,
        "options": player.setup.model_dump(mode="json", exclude=_PRIVATE_OPTIONS),
        "plugins": [Path(plugin.path).name for plugin in player.setup.plugins],
        "hello": player.hello_message,
        "columns": list(COLUMNS),
        "kinds": [
            {"role": str(role), "arm": ARMS[arm], "centre": place(offset)}
            for role, arm, offset in zip(catalogue.role, catalogue.arm, catalogue.offset, strict=True)
        ],
        "regions": [{"name": region.name, "centre": place(region.centre)} for region in field.regions.all],
        "region_of_cell": field.regions.of_cell.tolist(),
        "causes": True,
    }
    return container.pack(container.HEADER, encoded(header))


def _squad_state(squad: Squad) -> SquadState:
    asked = vars(squad.fight.fight.intent) if squad.fight and squad.ticked == squad.field.tick else {}
    intent = {key: place(value) if isinstance(value, complex) else value for key, value in asked.items()}
    return {
        "number": squad.number,
        "mission": squad.mission,
        "phase": squad.tree.doing if squad.tree else "",
        "members": list(squad.members),
        "objective": None if squad.objective is None else place(squad.objective),
        "waypoint": None if squad.route.waypoint is None else place(squad.route.waypoint),
        "intent": intent or None,
        "ran": squad.ticked,
    }


class RecordBuilder:
    def __init__(self, player: Player) -> None:
        self._player = player
        self._notes: Notes = {}
        self._trees = TreeLog(self._notes)
        self._frames: list[Frame] = []
        self._tables: list[Ints] = []
        self._grids: list[bytes] = []
        self._plan: object = None
        self._config: object = None
        self._directive: str | None = None
        self._logged = {"doctrines": 0, "events": 0, "calls": 0, "conversation": 0, "orders": 0}
        self._tick = -1
        self._sampled = -SAMPLE_TICKS
        self._timings: list[dict[str, float]] = []
        self._fighting = 0
        self._order_states: list[OrderStateNote] = []
        self._note_changes(0)

    def __len__(self) -> int:
        """The number of frames that have not been written yet."""
        return len(self._frames)

    def add(self, state: GameState, commands: Sequence[Command]) -> None:
        if state.tick <= self._tick:
            return
        if self._player.config is not self._config:  # It arrived after the previous state, and applied to this one.
            self._note_settings(max(0, self._tick))
        tick = self._tick = state.tick
        commander = self._player.commander
        field, squads, first = commander.field, commander.army.roster.squads, not self._frames
        if first:
            self._grids = [field.ore.clip(0, 65535).astype("<u2").tobytes()]
            self._grids.append(np.packbits(field.memory.last_seen >= 0).tobytes())
        self._grids.append(np.packbits(field.memory.visible).tobytes())
        units, buildings, enemies, allies = field.units, field.buildings, field.enemies, field.allies
        self._tables += (units.table, buildings.table, enemies.table, allies.table)
        headquarters = commander.headquarters
        trees = [
            (BASE, headquarters.base_tree),
            (ARMY, headquarters.army_tree),
            (ORDERS, headquarters.orders_tree),
            *[(one.number, one.tree) for one in squads],
        ]
        frame: Frame = {
            "rows": (len(units), len(buildings), len(enemies), len(allies)),
            "squads": [_squad_state(squad) for squad in squads],
            "orders": [{"type": command.type, **vars(command)} for command in commands],
            "ore": state.ore,
            "readings": self._trees.look(tick, trees, everything=first),
        }
        self._frames.append(frame)
        if commands:
            frame["causes"], frame["because"] = causes_of(commander.sent)
        if fights := commander.headquarters.fights:
            ordered = {unit for command in commands for unit in getattr(command, "actor_ids", ())}
            frame["fights"] = [fight_note(number, decisions, ordered) for number, decisions in fights.items()]
        if first or any(reading["owner"] == ORDERS for reading in frame["readings"]):
            order_states = [
                order_state_note(order_state)
                for order_state in headquarters.tracker.order_states.values()
                if order_state.checked
            ]
            if first or order_states != self._order_states:
                frame["dockets"] = self._order_states = order_states
        for posting in commander.army.roster.squad_changes:
            self._note("postings", posting._asdict() | {"cause": cause_note(posting.cause)})
        self._notes.setdefault("ticks", []).append(tick)
        self._timings.append(self._player.timings)
        self._fighting = max(self._fighting, sum([len(decisions.act) for decisions in fights.values()]))
        due = tick - self._sampled >= SAMPLE_TICKS
        if due:
            self._sample(state)
        if due or first:
            frame["outlook"] = self._outlook(state)
        self._note_changes(tick)

    def end(self, result: Table) -> None:
        if self._timings:
            self._sample(self._player.commander.field.state)
        self._notes["results"] = [result]

    def drain(self) -> bytes:
        """Return records for everything gathered since the last call."""
        records = b""
        self._note_changes(max(0, self._tick))
        self._note_talk()
        if self._frames:
            table = np.concatenate(self._tables, dtype="<i4", casting="unsafe")
            table[:, SEEN] -= np.repeat(self._notes["ticks"], [sum(frame["rows"]) for frame in self._frames])
            parts = (encoded(self._frames), b"\n", *self._grids, table.tobytes())
            records = container.pack(container.FRAMES, b"".join(parts))
            self._frames, self._tables = [], []
        if self._notes:
            records += container.pack(container.NOTES, encoded(self._notes))
            cast(Table, self._notes).clear()
        return records

    def _note(self, key: str, entry: Any) -> None:
        cast(Table, self._notes).setdefault(key, []).append(entry)

    def _note_settings(self, tick: int) -> None:
        self._config = self._player.config
        self._note("settings", {"tick": tick, "layers": self._player.config.tables()})
        self._note_plan(tick)

    def _note_plan(self, tick: int) -> None:
        if (plan := self._player.commander.headquarters.plan) is not self._plan:
            self._plan = plan
            self._trees.add_plan(tick, plan)

    def _note_changes(self, tick: int) -> None:
        operations = self._player.operations
        if self._player.config is not self._config:
            self._note_settings(tick)
        self._note_plan(tick)
        if operations.directive != self._directive:
            self._directive = operations.directive
            self._note("directives", {"tick": tick, "text": operations.directive})
        for key, log in (("doctrines", operations.history), ("events", operations.events), ("calls", operations.calls)):
            for entry in log[self._logged[key] :]:
                self._note(key, entry)
            self._logged[key] = len(log)

    def _note_talk(self) -> None:
        """Record new remarks. This also runs between states, since a line can be answered while the game is paused."""
        remarks, changes = self._player.operations.conversation.remarks, self._player.operations.order_log.changes
        for remark in remarks[self._logged["conversation"] :]:
            self._note("conversation", remark)
        for change in changes[self._logged["orders"] :]:
            self._note("orders", change.model_dump(exclude={"since"}) | {"tick": change.since})
        self._logged |= {"conversation": len(remarks), "orders": len(changes)}

    def _sample(self, state: GameState) -> None:
        commander, timings = self._player.commander, self._timings
        field = commander.field
        kills, losses = field.memory.score(state.player)
        sample = {
            "tick": self._tick,
            "money": field.money,
            "income": round(field.income, 3),
            "army": field.army_value,
            "kills": kills,
            "losses": losses,
            "spent": dict(commander.tally.spent),
            "milliseconds": {
                layer: round(1000 * sum([step[layer] for step in timings]) / len(timings), 3) for layer in timings[0]
            },
            "fighting": self._fighting,
        }
        self._note("samples", sample)
        self._sampled, self._timings, self._fighting = self._tick, [], 0

    def _outlook(self, state: GameState) -> Table:
        commander = self._player.commander
        field, assessment, bid_log = commander.field, commander.army.assessment, commander.army.roster.bid_log
        return {
            "rally": place(assessment.rally),
            "enemy": place(assessment.enemy),
            "alarm": assessment.alarm,
            "offensive": commander.status.offensive,
            "wants": [want_note(verdict) for verdict in commander.headquarters.base.production.verdicts],
            "force_plan": [step._asdict() for step in commander.army.force_plan.steps],
            "missions": list(MISSIONS),
            "bids": list(bid_log.bids.values()),
            "takeovers": list(bid_log.takeovers.values()),
            "hotspots": [
                [*place(field.hotspots[region]), round(field.heat[region])]
                for region in np.flatnonzero(field.heat > 50)
            ],
            "queues": [
                {"type": queue.type, "items": queue.items, "progress": queue.current_progress}
                for queue in state.production_queues
                if queue.items
            ],
        }
