"""Short arena matches, and ways to look inside and alter their recordings."""

import io
import json
import threading
from pathlib import Path
from types import SimpleNamespace

import stavka
from operational.records import ModelCall
from operational.staff import Staff
from operational.staff.llm.reply import advice_from
from stavka.recording import container
from strategic.trees.nodes import Condition
from tactical.explain import explain
from tests.operational.battle import reply

SKIRMISH = stavka.Match(skirmish=True, seed=2, max_ticks=900)
FIRST_FORMAT = Path(__file__).with_name("version-1.stavka")
SHARED = Path(__file__).parents[3] / "shared" / "released"
MARKUP = "<img src=x onerror=alert(1)><b>bold</b>"


class Scripted(Staff):
    source = "llm"

    def advise(self, briefing):
        text = reply(name="wings", rationale=MARKUP, air_weight=0.9, aggression=1.0)
        call = ModelCall(
            tick=briefing.tick, model="scripted", prompt="Advise \ud83d.", reply=text, latency=1.5, cost=0.25
        )
        return advice_from(call, briefing)


def with_model(**options):
    """The caller registers `Scripted`, and takes it away again."""
    return stavka.Match(staff="scripted", directive=f"fly {MARKUP}", max_ticks=900, seed=5, **options)


class Onlooker:
    def begin(self, player):
        pass

    def observe(self, player, state, commands, change):
        pass

    def finish(self, player, result):
        pass


class Witness(Onlooker):
    """Keeps, straight from the commander, what a recording should give back."""

    def __init__(self, path):
        self.path, self.seen = path, {}

    def observe(self, player, state, commands, change):
        field, army = player.commander.field, player.commander.army
        trees = {squad.number: squad.tree for squad in army.roster.squads} | {
            0: player.commander.headquarters.base_tree
        }
        fights = player.commander.headquarters.fights.values() if len(self.seen) % 10 == 0 else ()
        self.seen[state.tick] = SimpleNamespace(
            tables={side: getattr(field, side).table.copy() for side in ("units", "buildings", "enemies")},
            visible=field.memory.visible.copy(),
            explored=field.memory.last_seen >= 0,
            ore=field.ore.ravel().copy(),
            orders=[command.type for command in commands],
            commands=list(commands),
            squads={squad.number: list(squad.members) for squad in army.roster.squads},
            doing={unit: squad.tree and squad.tree.doing for unit, squad in army.roster.owner.items()},
            trees={
                owner: (
                    "".join(node.status.name[0] for _, node in tree.nodes),
                    [node.value for _, node in tree.nodes if isinstance(node, Condition)],
                )
                for owner, tree in trees.items()
                if tree and tree.runs
            },
            scores={one.fight.ours.ids[0]: explain(one, one.fight.ours.ids[0]) for one in fights},
        )

    def a_shot(self):
        """A tick, a unit that has several targets then, and its scores."""
        scored = ((tick, *pair) for tick, seen in self.seen.items() for pair in seen.scores.items())
        return next(shot for shot in scored if len(shot[2].targets) > 1 and shot[2].act == "attack")


class Gate(Onlooker):
    def __init__(self):
        self.reached, self._opened = threading.Event(), threading.Event()
        self.ending, self.tick = False, -1

    def open(self):
        self._opened.set()

    def observe(self, player, state, commands, change):
        self.player, self.tick = player, state.tick
        self.reached.set()
        self._opened.wait(60)
        if self.ending:
            raise RuntimeError("the test is over")


def records_of(data):
    """Each record's kind, JSON and arrays."""
    file, offset, found = io.BytesIO(data), len(container.START), []
    while record := container.read_record(file, offset):
        text, newline, arrays = record.unpacked().partition(b"\n")
        found.append([record.kind, json.loads(text), newline + arrays])
        offset = record.end
    return found


def packed(records):
    parts = (container.pack(kind, json.dumps(content).encode() + arrays) for kind, content, arrays in records)
    return container.START + b"".join(parts)
