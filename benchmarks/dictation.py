"""Says lines to the offline staff as in a match, and tells what came of them. JSON goes in and comes out.

`benchmarks.reading` runs this as a script on the code of any checkout, so it uses only what every release has.
"""

import json
import sys
from collections.abc import Sequence
from contextlib import closing
from functools import cache
from typing import Any

from battlefield.field import Battlefield
from bridge.arena import Arena
from bridge.arena.maps import generate
from bridge.commands import Command
from bridge.match import AGENT, MatchSpec, Seat
from bridge.messages import GameEnd, GameState, Hello
from bridge.rules import Site
from groundwork.bundled import bundled
from operational.dialogue.questions import sort_line
from operational.operations import Operations
from operational.staff.offline.staff import OfflineStaff
from stavka import Config

_CONFIG = Config.load().operational
_SEED, _ENEMY_FACTION = 1, "russia"  # As in the obedience benchmark, whose map this also uses.


class _HelloKeeper:
    """An agent that keeps the game's hello, and does nothing."""

    def hello(self, hello: Hello) -> None:
        self.greeting = hello

    def step(self, state: GameState) -> Sequence[Command]:
        return []

    def end(self, end: GameEnd) -> None:
        pass


@cache
def _greeting(faction: str) -> Hello:
    ground, agent = bundled("obedience/maps")["arena"], _HelloKeeper()
    sites = [Site(**site) for site in ground["sites"]]
    game_map = generate(ground["like"], _SEED).model_copy(update={"name": ground["map"], "sites": sites})
    seats = (Seat(AGENT, faction, 1, 1), Seat("normal", _ENEMY_FACTION, 2, 2))
    with closing(Arena([game_map])) as engine:
        if error := engine.play(MatchSpec(ground["map"], _SEED, seats, max_ticks=12), {0: agent}).error:
            raise RuntimeError(error)
    return agent.greeting


def dictate(faction: str, texts: Sequence[str]) -> list[dict[str, Any]]:
    """For each line, the reply and the user's orders that then stand. All are said at tick 0."""
    field, outcomes = Battlefield(_greeting(faction)), []
    field.tick = 0
    with closing(Operations(_CONFIG, OfflineStaff())) as operations:
        for text in texts:
            line = operations.say(text)
            operations.update(field)
            reply = line.reply.result(timeout=0)
            topics, said = sort_line(line.text, from_ally=False)
            orders = [order.model_dump(mode="json") for order in operations.doctrine.orders if order.by == "user"]
            outcomes.append({"orders": orders, "reply": reply.text, "admits": bool(reply.unread or topics or not said)})
    return outcomes


if __name__ == "__main__":
    json.dump([dictate(faction, texts) for faction, texts in json.load(sys.stdin)], sys.stdout)
